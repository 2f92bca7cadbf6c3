//! Help and completions, which know the examples and a pack's own flags.
//!
//! Both are added to the command only once they are asked for, so an ordinary start pays nothing.

use std::ffi::OsString;
use std::io::Write;

use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, CommandFactory, FromArgMatches};
use clap_complete::Shell;

use super::context::{Context, GlobalArgs};
use super::flags::own_flags;
use super::translation::translate;
use super::{Cli, Exit, hook};
use crate::base::error::Error;
use crate::base::layout::one_line;
use crate::pack::Pack;
use crate::pack::field::Field;
use crate::pack::format::table::Kind;
use crate::pack::text::problem::msg;
use crate::parse::value::Value;
use crate::precise::flag_names;
use crate::rules::Messages;
use crate::sprint;

#[derive(Debug, Args)]
pub(super) struct CompletionsArgs {
    /// The shell to complete in
    shell: Shell,
}

pub(super) fn completions(args: &CompletionsArgs, context: &Context) -> Result<Exit, Error> {
    let pack = context.rules.pack(sprint::PACK)?;
    let mut root = with_flags(Cli::command(), sprint::PACK, pack, context.messages());
    let (name, mut script) = (root.get_name().to_owned(), Vec::new());
    clap_complete::generate(args.shell, &mut root, name, &mut script);
    context.print_document(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Done)
}

/// Prints what clap has to say in place of running a command.
pub(super) fn show(said: clap::Error, arguments: &[OsString]) -> Exit {
    let understood = understood(arguments);
    let mut context = context_of(&understood);
    let said = match said.kind() {
        ErrorKind::DisplayHelp => {
            let fuller = in_full(&understood, &mut context).try_get_matches_from(arguments);
            fuller.err().unwrap_or(said)
        }
        _ => said,
    };
    let help = || translate(&said.render().ansi().to_string(), context.messages());
    // Help that cannot be printed has nowhere to be reported.
    let _ = match said.kind() {
        ErrorKind::DisplayHelp => anstream::stdout().write_all(help().as_bytes()),
        ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            anstream::stderr().write_all(help().as_bytes())
        }
        _ => said.print(),
    };
    // A wrong flag before `hook` hides the command from clap.
    let may_be_hook = understood
        .subcommand_name()
        .is_none_or(|name| name == hook::NAME)
        && arguments.iter().any(|argument| argument == hook::NAME);
    match (said.use_stderr(), may_be_hook) {
        (false, _) => Exit::Done,
        (true, true) => Exit::Failure,
        (true, false) => Exit::Usage,
    }
}

/// As much of the arguments as makes sense, leaving out the call for help.
fn understood(arguments: &[OsString]) -> ArgMatches {
    let asks_for_help =
        |argument: &OsString| ["-h", "--help", "help"].iter().any(|it| argument == it);
    let rest = arguments.iter().filter(|argument| !asks_for_help(argument));
    let lenient = Cli::command().ignore_errors(true);
    lenient.try_get_matches_from(rest).unwrap_or_default()
}

/// The global flags, or without a command just the language.
fn context_of(understood: &ArgMatches) -> Context {
    let global = understood
        .subcommand()
        .and_then(|_| GlobalArgs::from_arg_matches(understood).ok());
    Context::new(global.unwrap_or_else(|| GlobalArgs {
        lang: understood.try_get_one("lang").ok().flatten().copied(),
        ..GlobalArgs::default()
    }))
}

/// The command with its examples, and with the flags of the pack that it would read with.
fn in_full(understood: &ArgMatches, context: &mut Context) -> Command {
    let reader = match understood.subcommand() {
        Some((sprint::PACK, _)) => Some((sprint::PACK, sprint::PACK)),
        Some((name @ "parse", args)) => args
            .get_one::<String>("pack")
            .map(|pack| (name, pack.as_str())),
        _ => None,
    };
    let mut root = Cli::command();
    if let Some((command, pack)) = reader {
        // Help is wanted most when something is wrong, so a fault costs it only what is at fault.
        let report = |context: &Context, error: Error| {
            context.report(&error.diagnostics(&context.rules, context.lang()));
        };
        context
            .load_rules()
            .unwrap_or_else(|error| report(context, error));
        match context.rules.pack(pack) {
            Ok(pack) => root = with_flags(root, command, pack, context.messages()),
            Err(problem) => report(context, problem.into()),
        }
    }
    with_examples(root, "examples", context.messages())
}

/// Gives each command the message that its path names, such as `examples.yitu.rules.test`.
fn with_examples(command: Command, parent: &str, messages: Messages<'_>) -> Command {
    let key = format!("{parent}.{}", command.get_name());
    let command = command.mut_subcommands(|inner| with_examples(inner, &key, messages));
    match messages.find(&key) {
        Some(examples) => {
            let lines: String = examples
                .trim()
                .lines()
                .map(|line| format!("\n  {}", one_line(line.trim())))
                .collect();
            let style = *command.get_styles().get_header();
            let heading = messages.label("help.examples");
            command.after_help(format!("{style}{heading}:{style:#}{lines}"))
        }
        None => command,
    }
}

fn with_flags(root: Command, command: &str, pack: &Pack, messages: Messages<'_>) -> Command {
    let mut taken = own_flags(command);
    let heading = messages.text(msg!("help.request_flags", pack = pack.name));
    let mut flags: Vec<_> = flag_names(pack).collect();
    // As in a request, a field's own flag wins over another's opposite.
    flags.sort_by_key(|&(_, _, opposite)| opposite);
    flags.retain(|(name, ..)| {
        let is_free = !taken.contains(name);
        taken.push(name.clone());
        is_free
    });
    let arguments = flags.into_iter().map(|(name, id, opposite)| {
        let argument = Arg::new(format!("--{name}"))
            .long(name)
            .help_heading(heading.clone());
        described(
            argument.display_order(2 * usize::from(id) + usize::from(opposite)),
            pack.field(id),
            opposite,
            messages,
        )
    });
    root.mut_subcommand(command, |command| command.args(arguments))
}

fn described(argument: Arg, field: &Field, opposite: bool, messages: Messages<'_>) -> Arg {
    let label = messages.wording(&field.label);
    let help = match Value::of(field, field.default.iter()) {
        _ if opposite => msg!(
            "help.flag.opposite",
            flag = field.flag.as_deref().unwrap_or_default()
        ),
        _ if field.required => msg!("help.flag.required", label = label),
        Some(default) => msg!("help.flag.default", label = label, default = default),
        None => msg!("help.flag.plain", label = label),
    };
    let argument = argument.help(one_line(&messages.text(help)));
    let placeholder = match field.kind {
        Kind::Bool => return argument.action(ArgAction::SetTrue),
        Kind::Int | Kind::Id | Kind::Decimal => "N",
        Kind::Duration => "DURATION",
        Kind::Date => "YYYY-MM-DD",
        Kind::Time => "HH:MM",
        Kind::Key => "KEY",
        _ => "VALUE",
    };
    let more = if field.is_list { ",..." } else { "" };
    let argument = argument.value_name(format!("{placeholder}{more}"));
    // A completion script expands the words that it offers.
    let is_plain = |word: &String| {
        word.chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    match field.choices() {
        choices @ [_, ..] if choices.iter().all(is_plain) => {
            argument.value_parser(PossibleValuesParser::new(choices.iter().cloned()))
        }
        _ => argument,
    }
}
