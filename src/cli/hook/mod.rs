//! `yitu hook`: a prompt's route and any sprint that it asks for, as context for the agent that is about to read it.
//!
//! Hosts take stdout on exit 0, discard the prompt on exit 2, and on any other code show stderr
//! and go on. So every fault here exits 1, wrong usage included.

mod event;
mod typed;

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use super::Exit;
use super::audit::LogArgs;
use super::context::{Context, Format};
use super::route::RouterArgs;
use crate::audit::log::Exchange;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::limits::{HOOK_SPRINT_BYTES, REQUEST_BYTES};
use crate::pack::text::problem::{Problem, msg};
use crate::sprint::{Project, Session, Settings};
pub(super) use event::Event;
use event::Kind;

pub(super) const NAME: &str = "hook";

#[derive(Debug, Args)]
pub(super) struct HookArgs {
    #[command(flatten)]
    router: RouterArgs,
    #[command(flatten)]
    log: LogArgs,
    /// Whose command to give for a sprint request [default: the rules' default runner, else bmad]
    #[arg(long, value_name = "NAME")]
    runner: Option<String>,
}

/// What the hook prints. It has no `decision`, and so never blocks a prompt.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Reply {
    /// True, for Cursor, which waits to be told.
    #[serde(skip_serializing_if = "Option::is_none")]
    r#continue: Option<bool>,
    /// Absent where the user typed nothing to route.
    #[serde(skip_serializing_if = "Option::is_none")]
    hook_specific_output: Option<Addition>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Addition {
    /// The event that is answered.
    hook_event_name: Kind,
    /// The route in one paragraph, for the agent.
    additional_context: String,
}

pub(super) fn run(args: &HookArgs, context: &Context) -> Result<Exit, Error> {
    let Some(event) = Event::read()? else {
        note_length(context);
        return Ok(Exit::Done);
    };
    let mut context = context.clone();
    context.folder = event.folder().unwrap_or(context.folder);
    context.load_rules()?;
    let kind = event.kind()?;
    let addition = |additional_context| Addition {
        hook_event_name: kind,
        additional_context,
    };
    let reply = Reply {
        r#continue: (kind == Kind::BeforeSubmitPrompt).then_some(true),
        hook_specific_output: route(&event, args, &context)?.map(addition),
    };
    if reply.r#continue.is_some() || reply.hook_specific_output.is_some() {
        context.args.format = Some(Format::Json);
        context.print(&reply, String::new)?;
    }
    Ok(Exit::Done)
}

/// The route of what the user typed, in words for the agent.
fn route(event: &Event, args: &HookArgs, context: &Context) -> Result<Option<String>, Error> {
    let prompt = event.users_prompt();
    let Some(prose) = prompt.and_then(|prompt| typed::prose(prompt, &context.rules)) else {
        return Ok(None);
    };
    if prose.len() > REQUEST_BYTES {
        note_length(context);
        return Ok(None);
    }
    // One setting serves all of a user's projects, and most of them keep no tasks.
    let router = args.router.open(context)?.without_unused_root();
    let log = args.log.in_session(event.session_id.as_deref());
    let log = log.open(NAME, crate::route::PACK, &args.router.profile)?;
    let mut routed = router.explain(log.is_some()).route(&prose)?;
    if let Some(mut log) = log {
        let (trace, _) = (routed.trace.take().unwrap_or_default(), routed.tally.take());
        log.append(&context.rules, Exchange::new(&prose, &[]), &routed, &trace)?;
    }
    context.warn(&routed.warnings);
    let addition = msg!("hook.context", route = routed.brief(&context.rules));
    let addition = context.rules.messages(routed.lang).text(addition);
    let parts = std::iter::once(addition).chain(sprint(&prose, routed.lang, args, context)?);
    Ok(Some(Vec::from_iter(parts).join(" ")))
}

/// The proposed queue and its first command, where the prompt asks for stories of the event's project.
fn sprint(
    prose: &str,
    lang: Lang,
    args: &HookArgs,
    context: &Context,
) -> Result<Option<String>, Error> {
    if prose.len() > HOOK_SPRINT_BYTES {
        return Ok(None);
    }
    let settings = Settings::new(&context.folder).or_usual_runner();
    let project = Project::open(
        &args.runner.iter().fold(settings, Settings::runner),
        &context.rules,
    )?;
    let session = project
        .has_board()
        .then(|| Session::new(&project, prose).lang(lang));
    Ok(session.and_then(|session| session.brief()))
}

/// Pasting a long log is nobody's fault, and should not bring up an error.
fn note_length(context: &Context) {
    let note = Problem::note(msg!("hook.too_long", limit = REQUEST_BYTES >> 10));
    context.report(&[context.messages().diagnose(&note)]);
}
