//! `yitu gate`: checks that write nothing, and exit 1 where they do not pass.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::Exit;
use super::context::{Context, read_argument};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::gate::audience::{self, Audience, Surface};
use crate::gate::{Status, Verdict, consistency, document, record, reply};

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Check a confirmation or a change of phase against the recorded state
    Consistency(Box<ConsistencyArgs>),
    /// Settle who a request for documentation is for
    Audience {
        /// The request, as one argument or several words
        #[arg(required_unless_present = "paths")]
        prompt: Vec<String>,
        /// A file or folder that is to be written (repeatable)
        #[arg(long = "path", value_name = "PATH")]
        paths: Vec<String>,
    },
    /// Check that a document keeps to its audience
    Drift {
        /// The document (- for standard input)
        file: PathBuf,
        /// Who it was written for
        #[arg(long, value_enum)]
        audience: Audience,
    },
    /// Check that a document opens with tasks, not with functions or concepts
    Altitude {
        /// The document (- for standard input)
        file: PathBuf,
        /// What kind of page it is
        #[arg(long, value_enum, default_value = "guide")]
        surface: Surface,
    },
    /// Check that the reply to a pain point goes on to three related scenarios
    Scenarios {
        /// The reply (- for standard input)
        file: PathBuf,
        /// What the user said
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        message: String,
    },
    /// Check that a reply which offers a choice recommends one option
    Disambiguation {
        /// The reply (- for standard input)
        file: PathBuf,
    },
    /// Check that a governance decision is complete
    Record {
        /// The decision, as JSON or YAML (- for standard input)
        file: PathBuf,
    },
}

#[derive(Debug, Args)]
#[command(arg_required_else_help = true)]
pub(super) struct ConsistencyArgs {
    /// The input object, as JSON or YAML (- for standard input). Flags win over it
    file: Option<PathBuf>,
    /// What the user said
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    user_text: Option<String>,
    /// What it was taken to mean, such as confirm or continue
    #[arg(long, value_name = "ACTION")]
    semantic_action: Option<String>,
    /// How sure that is: 0 to 1, high, medium or low
    #[arg(long)]
    confidence: Option<String>,
    /// The phase that the work is in
    #[arg(long)]
    phase: Option<String>,
    /// The phase that it should be in
    #[arg(long, value_name = "PHASE")]
    expected_phase: Option<String>,
    /// The open proposal (repeatable, though only one can be confirmed)
    #[arg(long, value_name = "REF")]
    proposal_ref: Vec<String>,
    /// The requirement in hand (likewise)
    #[arg(long, value_name = "REF")]
    requirement_ref: Vec<String>,
    /// The requirement that should be in hand
    #[arg(long, value_name = "REF")]
    expected_requirement_ref: Option<String>,
    /// A hint, which is reported and never decides (repeatable)
    #[arg(long, value_name = "TEXT")]
    route_hint: Vec<String>,
    /// Something earlier, likewise (repeatable)
    #[arg(long, value_name = "REF")]
    history_ref: Vec<String>,
}

pub(super) fn run(command: Command, context: &Context) -> Result<Exit, Error> {
    let rules = &context.rules;
    match command {
        Command::Consistency(args) => guard(*args, context),
        Command::Audience { prompt, paths } => settle_audience(&prompt.join(" "), &paths, context),
        Command::Drift { file, audience } => check_text(&file, context, |body, lang| {
            document::drift(body, audience, rules, lang)
        }),
        Command::Altitude { file, surface } => check_text(&file, context, |body, lang| {
            document::altitude(body, surface, rules, lang)
        }),
        Command::Scenarios { file, message } => {
            check_text(&file, &answering(&message, context), |text, lang| {
                reply::extension(&message, text, rules, lang)
            })
        }
        Command::Disambiguation { file } => check_text(&file, context, |text, lang| {
            reply::disambiguation(text, rules, lang)
        }),
        Command::Record { file } => show(
            &record::check(&read_argument(&file)?, rules, context.lang())?,
            context,
        ),
    }
}

fn guard(args: ConsistencyArgs, context: &Context) -> Result<Exit, Error> {
    let source = args.file.as_deref().map(read_argument).transpose()?;
    let read = source.as_ref().map(consistency::Input::read).transpose()?;
    let input = args.over(read.unwrap_or_default());
    let context = answering(&input.user_text, context);
    let decision = consistency::check(&input, &context.rules, context.lang())?;
    context.print(&decision, || decision.text(context.messages()))?;
    Ok(exit(decision.ok))
}

fn settle_audience(prompt: &str, paths: &[String], context: &Context) -> Result<Exit, Error> {
    let context = answering(prompt, context);
    let found = audience::classify(prompt, paths, &context.rules, context.lang())?;
    context.print(&found, || found.text(context.messages()))?;
    Ok(exit(!found.fail_closed))
}

fn check_text<S: Status>(
    file: &Path,
    context: &Context,
    check: impl FnOnce(&str, Lang) -> Result<Verdict<S>, Error>,
) -> Result<Exit, Error> {
    show(&check(&read_argument(file)?.text, context.lang())?, context)
}

fn show<S: Status>(verdict: &Verdict<S>, context: &Context) -> Result<Exit, Error> {
    context.print(verdict, || verdict.text(context.messages()))?;
    Ok(exit(verdict.ok))
}

/// The context, speaking the language of what the user said, if they said anything.
fn answering(said: &str, context: &Context) -> Context {
    context.speaking(if said.is_empty() {
        context.lang()
    } else {
        Lang::of(said)
    })
}

fn exit(passes: bool) -> Exit {
    if passes { Exit::Done } else { Exit::Failure }
}

impl ConsistencyArgs {
    fn over(self, file: consistency::Input) -> consistency::Input {
        let or = |flags: Vec<String>, read| if flags.is_empty() { read } else { flags };
        consistency::Input {
            user_text: self.user_text.unwrap_or(file.user_text),
            semantic_action: self.semantic_action.unwrap_or(file.semantic_action),
            confidence: self.confidence.unwrap_or(file.confidence),
            phase: self.phase.unwrap_or(file.phase),
            expected_phase: self.expected_phase.or(file.expected_phase),
            proposal_refs: or(self.proposal_ref, file.proposal_refs),
            requirement_refs: or(self.requirement_ref, file.requirement_refs),
            expected_requirement_ref: self
                .expected_requirement_ref
                .or(file.expected_requirement_ref),
            route_hints: or(self.route_hint, file.route_hints),
            history_refs: or(self.history_ref, file.history_refs),
        }
    }
}
