//! The tool's own flags, and noticing one that was mistyped and so became part of a request.

use clap::CommandFactory;

use super::Cli;
use super::context::Context;
use crate::base::diagnostic::Diagnostic;
use crate::pack::Pack;
use crate::pack::field::INVALID;
use crate::pack::text::problem::{Problem, msg};
use crate::precise::flag_names;

/// A name may have one slip, and one more for each so many characters.
const CHARS_PER_SLIP: usize = 8;
/// Fewer characters than this are too few to stand for a longer name.
const SHORTEST_PREFIX: usize = 4;

/// The long flags that a command keeps for itself, without their dashes.
pub(super) fn own_flags(command: &str) -> Vec<String> {
    let root = Cli::command();
    let commands = root.find_subcommand(command).into_iter().chain([&root]);
    let arguments = commands.flat_map(clap::Command::get_arguments);
    let flags = arguments.filter_map(clap::Arg::get_long).chain(["help"]);
    flags.map(str::to_owned).collect()
}

/// Where a request's unknown flag is nearly one of the command's own, makes its mend say so.
pub(super) fn name_own(errors: &mut [Diagnostic], command: &str, pack: &Pack, context: &Context) {
    for error in errors
        .iter_mut()
        .filter(|it| it.kind == INVALID && it.field.is_none())
    {
        let rivals = flag_names(pack).map(|(name, ..)| name);
        if let Some(flag) = error
            .value
            .as_ref()
            .and_then(|value| meant(value, command, rivals))
        {
            error.suggestion = Some(context.messages().text(msg!("usage.own_flag", flag = flag)));
        }
    }
}

/// For a command whose requests have no flags, and which takes a mistyped one for a word.
pub(super) fn warn_of_strays(words: &[String], command: &str, context: &Context) {
    for word in words {
        let written = word.split_once('=').map_or(word.as_str(), |(name, _)| name);
        if let Some(flag) = meant(written, command, []).filter(|flag| flag != written) {
            let stray = Problem::warning(msg!("usage.stray_flag", value = written));
            context.report(&[context.messages().diagnose(&stray.nearest(Some(&flag)))]);
        }
    }
}

/// The command's flag that `written` nearly spells, unless one of the `rivals` is as near.
fn meant(written: &str, command: &str, rivals: impl IntoIterator<Item = String>) -> Option<String> {
    let name = written.strip_prefix("--")?.to_lowercase().replace('_', "-");
    let own = own_flags(command).into_iter().map(|flag| (true, flag));
    let flags = own.chain(rivals.into_iter().map(|flag| (false, flag)));
    let near = flags.filter_map(|(is_own, flag)| Some((slips(&name, &flag)?, is_own, flag)));
    let (_, is_own, flag) = near.min()?;
    is_own.then(|| format!("--{flag}"))
}

/// How many slips part `name` from `flag`, if they are few. Stopping short is the most allowed.
fn slips(name: &str, flag: &str) -> Option<usize> {
    let allowed = 1 + flag.len() / CHARS_PER_SLIP;
    let is_prefix = name.len() >= SHORTEST_PREFIX && flag.starts_with(name);
    let count = (name.len() <= flag.len() + allowed).then(|| strsim::osa_distance(name, flag))?;
    (count <= allowed || is_prefix).then_some(count.min(allowed))
}
