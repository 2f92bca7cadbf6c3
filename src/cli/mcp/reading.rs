//! The tools that read what a person typed: `sprint`, `route` and `parse`; and `board`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::root::{Document, Root};
use super::tool::Call;
use crate::base::error::Error;
use crate::cli::board::ProjectArgs;
use crate::cli::context::Context;
use crate::cli::parse::read;
use crate::cli::route::RouterArgs;
use crate::cli::sprint::Replies;
use crate::cli::template::{Documented, Form, Standing};
use crate::parse::given::{Keys, Lists};
use crate::parse::{Parsed, Parser};
use crate::route::Routed;
use crate::sprint::{Overview, Project, Settings, Sprint};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct SprintCall {
    /// The user's own words, or a spec such as `epic3` or `3-1,3-2` with flags such as `--parallel 2`.
    request: String,
    /// Every reply of the user's so far, in order: an option's id, yes, no, or a change in words.
    #[serde(default)]
    answers: Vec<String>,
    /// The `proposal` that the user last saw. If it has changed since, a yes does not confirm.
    expect: Option<String>,
    /// Confirms without asking, at high confidence only. Set it only if the user said not to ask.
    #[serde(default)]
    yes: bool,
    /// The path of sprint-status.yaml, if it is in none of the usual places.
    status_file: Option<String>,
    /// The path of the config.yaml with the defaults, likewise.
    config: Option<String>,
    /// Who will do the work: `bmad`, `bmad-loop`, `bmad-assist` or `bso`. It adds `commands`, and one stage alone needs it.
    runner: Option<String>,
    /// An earlier result of this tool, or its path, for "same options" and "the same again" to refer to.
    previous: Option<Document>,
    /// Overrides of the config, each as `KEY=VALUE`.
    #[serde(default)]
    set: Vec<String>,
    /// Also gives the result as a `document`, through this template or the built-in `sprint-plan`.
    template: Option<Document>,
    /// Adds a `trace` of how each word was read.
    #[serde(default)]
    explain: bool,
}

impl Call for SprintCall {
    type Output = Documented<Sprint>;

    fn run(self, root: &Root, context: &Context) -> Result<Self::Output, Error> {
        let settings = settings(self.status_file, self.config, self.runner, root)?;
        let mut settings = self.set.iter().fold(settings, Settings::set);
        if let Some(previous) = self.previous {
            let source = root.read(previous, "previous")?;
            settings = settings.previous_text(&source.name, &source.text);
        }
        let replies = Replies {
            answers: &self.answers,
            expect: self.expect.as_ref(),
            yes: self.yes,
        };
        let project = Project::open(&settings, &context.rules)?;
        let session = replies
            .session(&project, &self.request, context)
            .explain(self.explain);
        let (sprint, context) = (session.result(), &context.speaking(session.messages().lang));
        let standing = Standing::from(&sprint);
        form(self.template, root, context)?.fill(sprint, standing, context)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct BoardCall {
    /// The path of sprint-status.yaml, if it is in none of the usual places.
    status_file: Option<String>,
    /// The path of the config.yaml that says where that is, likewise.
    config: Option<String>,
    /// Whose command to give for the next step. BMAD's own by default.
    runner: Option<String>,
}

impl Call for BoardCall {
    type Output = Overview;

    fn run(self, root: &Root, context: &Context) -> Result<Overview, Error> {
        let settings = settings(self.status_file, self.config, self.runner, root)?;
        Project::open(&settings.or_usual_runner(), &context.rules)?.overview(context.lang())
    }
}

fn settings(
    status_file: Option<String>,
    config: Option<String>,
    runner: Option<String>,
    root: &Root,
) -> Result<Settings, Error> {
    let project = ProjectArgs {
        status_file: status_file.map(|path| root.file(path)).transpose()?,
        config: config.map(|path| root.file(path)).transpose()?,
        runner,
    };
    Ok(project.over(Settings::new(root.path()).confined()))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct RouteCall {
    /// The user's message, as typed.
    message: String,
    /// Every reply of the user's so far to this message's decisions, in order.
    #[serde(default)]
    answers: Vec<String>,
    /// The folder of tasks and daily files: `.` where the project has a `.devcodex`. Without it,
    /// a request to carry on is `resume`, unverified.
    root: Option<String>,
    /// The path of a project profile to check the first reading against.
    profile: Option<String>,
    /// The host that the work is handed to, such as `claude-code`.
    host: Option<String>,
    /// Also gives the result as a `document`, through this template or the built-in `intent-card`.
    template: Option<Document>,
    /// Adds a `trace` of how each word was read, and a `tally` of the evidence.
    #[serde(default)]
    explain: bool,
}

impl Call for RouteCall {
    type Output = Documented<Routed>;

    fn run(self, root: &Root, context: &Context) -> Result<Self::Output, Error> {
        let project = RouterArgs {
            root: self.root.map(|path| root.folder(path)).transpose()?,
            profile: self.profile.map(|path| root.file(path)).transpose()?,
            host: self.host,
            // An agent cannot grant itself the right to work unattended.
            auto_authority: None,
        };
        let mut router = project.open(context)?.explain(self.explain);
        let routed = router.route_answered(&self.message, &self.answers)?;
        let (standing, context) = (Standing::from(&routed), &context.speaking(routed.lang));
        form(self.template, root, context)?.fill(routed, standing, context)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ParseCall {
    /// The rule pack to read with: `sprint`, or one of the project's own.
    pack: String,
    /// Prose, the pack's flags, YAML or JSON.
    text: String,
    /// Every reply of the user's so far, in order.
    #[serde(default)]
    answers: Vec<String>,
    /// Adds a `trace` of how each word was read.
    #[serde(default)]
    explain: bool,
    /// The local time that relative dates count from, as in `2026-11-07T09:30:00`.
    now: Option<String>,
    /// Keys that rules may require, or take a value from.
    #[serde(default)]
    context: Keys,
    /// The names in use, by list.
    #[serde(default)]
    lists: Lists,
}

impl Call for ParseCall {
    type Output = Parsed;

    fn run(self, _: &Root, context: &Context) -> Result<Parsed, Error> {
        let parser = Parser::new(&context.rules, &self.pack)?.explain(self.explain);
        let mut parser = context.args.lang.into_iter().fold(parser, Parser::lang);
        parser.set_context(crate::Context::new().under(
            self.now.as_deref(),
            self.context,
            self.lists,
        )?);
        read(&mut parser, &self.text, &self.answers)
    }
}

fn form(template: Option<Document>, root: &Root, context: &Context) -> Result<Form, Error> {
    let template = template.map(|template| root.template(template, context));
    template.transpose().map(Form)
}
