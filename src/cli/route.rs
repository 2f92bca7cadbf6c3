//! `yitu route`: which workflow a message calls for.

use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::ReadingArgs;
use super::context::{Context, Format, read_argument};
use super::output::Failure;
use super::template::Form;
use super::{Exit, batch, flags};
use crate::audit::log::{Exchange, Log};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::parse::conversation::hold;
use crate::route::{PACK, Profile, Routed, Router, Routing};

#[derive(Debug, Args)]
pub(super) struct RouteArgs {
    /// The message, or - to read it from stdin
    #[arg(conflicts_with = "batch", required_unless_present = "batch")]
    message: Vec<String>,
    #[command(flatten)]
    router: RouterArgs,
    /// Show the card in a few lines
    #[arg(long)]
    brief: bool,
    /// Answer the next decision (repeatable)
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    answers: Vec<String>,
    /// Print the result as a document, through this template or the built-in intent-card
    #[arg(long, value_name = "FILE", conflicts_with_all = ["batch", "brief"])]
    template: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
}

/// What `route`, the hook and the MCP tool are told of the project.
#[derive(Debug, Args)]
pub(super) struct RouterArgs {
    /// The folder of tasks and daily files, which is only read
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// Check the first reading against this project profile (YAML)
    #[arg(long, value_name = "FILE")]
    pub profile: Option<PathBuf>,
    /// The host that work is handed to, such as claude-code
    #[arg(long, value_name = "VARIANT")]
    pub host: Option<String>,
    /// An authority to work unattended, granted earlier
    #[arg(long, value_name = "REF")]
    pub auto_authority: Option<String>,
}

pub(super) fn run(args: &RouteArgs, context: &Context) -> Result<Exit, Error> {
    let mut router = new_router(args, context)?;
    let inputs = args.router.profile.iter().chain(&args.template);
    let mut log = args.reading.log.open("route", PACK, inputs)?;
    if let Some(lines) = args.reading.batch {
        return batch::run(lines, context, |context, line, output| {
            router.set_rules(&context.rules)?;
            let answers = line.answers.as_ref().unwrap_or(&args.answers);
            let routed = router.route_answered(&line.text, answers);
            let exchange = Exchange::new(&line.text, answers).id(line.id.as_ref());
            output.add(
                line,
                &audited(routed, exchange, log.as_mut(), args, context)?,
            )
        });
    }
    let message = match args.message.as_slice() {
        [dash] if dash == "-" => read_argument(Path::new(dash))?.text.to_string(),
        words => words.join(" "),
    };
    let context = &mut context.speaking(Lang::of(&message));
    flags::warn_of_strays(&args.message, PACK, context);
    let form = Form::open(args.template.as_deref(), context)?;
    let mut routing = Routing::new(&mut router, &message);
    let held = hold(&mut routing, &args.answers, || context.person());
    let answers = std::mem::take(&mut routing.answers);
    let routed = held.and_then(|_| routing.into_result());
    context.rules = router.rules().clone();
    let exchange = Exchange::new(&message, &answers);
    let routed = audited(routed, exchange, log.as_mut(), args, context)?;
    if context.format() == Format::Text {
        context.warn(&routed.warnings);
    }
    let result = args
        .reading
        .annotate(&routed, Some(router.request()), context)?;
    let result = form.fill(result, (&routed).into(), context)?;
    let screen = |whole| {
        result
            .result
            .after(screen(&routed, &message, whole, args, context), context)
    };
    match context.format() {
        Format::Text => result.print_text(screen, context)?,
        _ => context.print(&result, String::new)?,
    }
    Ok(Exit::Done)
}

fn new_router(args: &RouteArgs, context: &Context) -> Result<Router, Error> {
    let explain = args.reading.explain || args.reading.log.audit.is_some();
    Ok(args.router.open(context)?.explain(explain))
}

impl RouterArgs {
    pub fn open(&self, context: &Context) -> Result<Router, Error> {
        let profile = self.profile.as_ref().map(Profile::open).transpose()?;
        let router = Router::new(&context.rules)?.profile(profile.unwrap_or_default());
        let router = context.args.lang.into_iter().fold(router, Router::lang);
        let router = self.host.iter().fold(router, Router::host);
        let router = self
            .auto_authority
            .iter()
            .fold(router, Router::auto_authority);
        let ceiling = context.confined.then_some(context.folder.as_path());
        (self.root.iter()).try_fold(router, |router, root| router.root_within(root, ceiling))
    }
}

/// Records the outcome if there is a log, and gives it as it is to be shown.
fn audited(
    mut outcome: Result<Routed, Error>,
    exchange: Exchange<'_>,
    log: Option<&mut Log>,
    args: &RouteArgs,
    context: &Context,
) -> Result<Routed, Error> {
    match (log, &mut outcome) {
        (Some(log), Ok(routed)) => {
            let trace = routed.trace.clone().unwrap_or_default();
            if !args.reading.explain {
                (routed.trace, routed.tally) = (None, None);
            }
            log.append(&context.rules, exchange, routed, &trace)?;
        }
        (Some(log), Err(error)) => {
            let errors = error.diagnostics(&context.rules, context.lang());
            log.append(&context.rules, exchange, &Failure::new(&errors), &[])?;
        }
        (None, _) => {}
    }
    outcome
}

/// Unless `whole`, it leaves out the route itself.
fn screen(
    routed: &Routed,
    message: &str,
    whole: bool,
    args: &RouteArgs,
    context: &Context,
) -> String {
    let messages = context.messages();
    let route = if args.brief {
        routed.summary(messages).join("\n") + "\n"
    } else {
        routed.screen(messages)
    };
    let question = (routed.decision.as_ref())
        .map(|decision| decision.screen(messages) + &messages.label("answer.pending"));
    let parts = [
        routed.explanation(message, messages),
        whole.then_some(route),
        question,
    ];
    Vec::from_iter(parts.into_iter().flatten()).join("\n")
}
