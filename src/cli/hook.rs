//! `yitu hook`: a prompt's route, as context for the agent that is about to read it.
//!
//! Claude Code takes stdout on exit 0, discards the prompt on exit 2, and on any other code
//! shows stderr and goes on. So every fault here exits 1, wrong usage included.

use std::io::{self, BufReader, IsTerminal, Read};
use std::path::PathBuf;

use clap::Args;
use encoding_rs_io::DecodeReaderBytesBuilder;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Exit;
use super::context::{Context, Format};
use super::route::RouterArgs;
use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::base::limits::{FILE_BYTES, REQUEST_BYTES};
use crate::base::problem::{Problem, msg};

pub(super) const NAME: &str = "hook";
const EVENT: &str = "UserPromptSubmit";

#[derive(Debug, Args)]
pub(super) struct HookArgs {
    #[command(flatten)]
    router: RouterArgs,
}

/// A `UserPromptSubmit` event. Its other keys are passed over.
#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct Event {
    /// What the user typed.
    prompt: String,
    /// `UserPromptSubmit`.
    hook_event_name: Option<String>,
    /// Where the search for `.yitu/rules/` starts.
    cwd: Option<PathBuf>,
}

/// What the hook prints. It has no `decision`, and so never blocks a prompt.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Reply {
    hook_specific_output: Addition,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Addition {
    /// `UserPromptSubmit`.
    hook_event_name: &'static str,
    /// The route in one paragraph, for the agent.
    additional_context: String,
}

pub(super) fn run(args: &HookArgs, context: &Context) -> Result<Exit, Error> {
    let Some(event) = read_event()?.filter(|event| event.prompt.len() <= REQUEST_BYTES) else {
        // Pasting a long log is nobody's fault, and should not bring up an error.
        let note = Problem::note(msg!("hook.too_long", limit = REQUEST_BYTES >> 10));
        context.report(&[context.messages().diagnose(&note)]);
        return Ok(Exit::Done);
    };
    let mut context = context.clone();
    context.folder = event.cwd.unwrap_or(context.folder);
    context.load_rules()?;
    let routed = args.router.open(&context)?.route(&event.prompt)?;
    context.warn(&routed.warnings);

    let addition = msg!("hook.context", route = routed.brief(&context.rules));
    let reply = Reply {
        hook_specific_output: Addition {
            hook_event_name: EVENT,
            additional_context: context.rules.messages(routed.lang).text(addition),
        },
    };
    context.args.format = Some(Format::Json);
    context.print(&reply, String::new)?;
    Ok(Exit::Done)
}

/// Reads up to the event's last brace, so a stdin left open holds nothing up. `None` past the limit.
fn read_event() -> Result<Option<Event>, Problem> {
    if io::stdin().is_terminal() {
        return Err(Problem::error(msg!("hook.no_event")));
    }
    let mut input = io::stdin().lock().take(FILE_BYTES);
    let text = DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .build(&mut input);
    let read = Event::deserialize(&mut serde_json::Deserializer::from_reader(BufReader::new(
        text,
    )));
    match read {
        Err(_) if input.limit() == 0 => Ok(None),
        Err(cause) => {
            let cause = excerpt(&cause.to_string(), 200);
            Err(Problem::error(msg!("hook.bad_event", cause = cause)))
        }
        Ok(event) => match event.hook_event_name.as_deref() {
            None | Some(EVENT) => Ok(Some(event)),
            Some(other) => Err(Problem::error(msg!(
                "hook.other_event",
                value = excerpt(other, 60)
            ))),
        },
    }
}
