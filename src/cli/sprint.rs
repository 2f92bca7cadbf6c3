//! `yitu sprint`: one request with its dialogue, or a batch of them.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::arguments::{self, ReadingArgs};
use super::board::ProjectArgs;
use super::context::{Context, Format};
use super::fresh::Fresh;
use super::template::Form;
use super::{Exit, batch, flags};
use crate::audit::log::Exchange;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::parse::conversation::{Conversation, Prompt, hold};
use crate::rules::Rules;
use crate::sprint::{PACK, Project, Session, Settings, Sprint, Status};

#[derive(Debug, Args)]
pub(super) struct SprintArgs {
    /// What to run: prose, a spec such as epic3 or 3-1,3-2, the request's flags, YAML or JSON
    #[arg(conflicts_with = "batch")]
    request: Vec<String>,
    #[command(flatten)]
    project: ProjectArgs,
    /// Override a default of the config (repeatable)
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// An earlier result in JSON or YAML, for "same options" and "the same again" to refer to
    #[arg(long, value_name = "FILE")]
    previous: Option<PathBuf>,
    /// Print only the runner's commands, and nothing unless the request is confirmed
    #[arg(long, conflicts_with_all = ["batch", "template"])]
    emit: bool,
    /// Confirm without asking, but only at high confidence
    #[arg(long, short)]
    yes: bool,
    /// Reply as at the prompt: y, n, an option, or a change (repeatable, in order)
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    answers: Vec<String>,
    /// Confirm only if the proposal still has this digest
    #[arg(long, value_name = "DIGEST")]
    expect: Option<String>,
    /// Pick epics, filter and options step by step
    #[arg(long, conflicts_with = "batch")]
    interactive: bool,
    /// Print the result as a document, through this template or the built-in sprint-plan
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    template: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
}

pub(super) fn run(args: &SprintArgs, context: &Context) -> Result<Exit, Error> {
    let mut project = Fresh::open(args.settings(), &context.rules)?;
    let inputs = project
        .project
        .files()
        .iter()
        .chain(&args.project.status_file)
        .chain(&args.template);
    let mut log = args.reading.log.open("sprint", PACK, inputs)?;
    let mut audited = |session: &Session, request: &str, id: Option<&serde_json::Value>| {
        let sprint = args.result(session);
        if let Some(log) = &mut log {
            let exchange = Exchange::new(request, session.answers()).id(id);
            log.append(session.rules(), exchange, &sprint, &session.trace())?;
        }
        Ok::<_, Error>(sprint)
    };
    if let Some(lines) = args.reading.batch {
        return batch::run(lines, context, |context, line, output| {
            let answers = line.answers.as_ref().unwrap_or(&args.answers);
            let replies = args.replies(answers, line.expect.as_ref());
            let session = replies
                .session(project.current(&context.rules)?, &line.text, context)
                .explain(args.reading.explain);
            output.add(line, &audited(&session, &line.text, line.id.as_ref())?)
        });
    }
    let mut request = arguments::join(&args.request, context.rules.pack(PACK)?);
    if args.interactive {
        request = format!("{request} --interactive").trim_start().into();
    }
    let replies = args.replies(&args.answers, None);
    let mut session =
        (replies.open(&project.project, &request, context)).explain(args.reading.explain);
    let context = &context.speaking(session.messages().lang);
    let form = Form::open(args.template.as_deref(), context)?;
    let mut sprinting = Sprinting {
        session: &mut session,
        project: &mut project,
    };
    let person = || if args.yes { Ok(None) } else { context.person() };
    let attended = hold(&mut sprinting, &args.answers, person)?;
    if args.yes {
        session.confirm_if_sure();
    }
    let mut sprint = audited(&session, &request, None)?;
    flags::name_own(&mut sprint.errors, PACK, context.rules.pack(PACK)?, context);
    if args.emit {
        emit(&session, &sprint, attended, context)?;
    } else {
        print(&session, &sprint, &args.reading, &form, attended, context)?;
    }
    Ok(match session.status() {
        Status::Confirmed => Exit::Done,
        Status::Pending => Exit::Pending,
        Status::Rejected => Exit::Rejected,
        Status::Redirected => Exit::Redirected,
        Status::Failure => Exit::Failure,
    })
}

impl SprintArgs {
    fn settings(&self) -> Settings {
        let settings = self
            .overrides
            .iter()
            .fold(Settings::new("."), Settings::set);
        let settings = self.previous.iter().fold(settings, Settings::previous);
        self.project.over(if self.emit {
            settings.or_usual_runner()
        } else {
            settings
        })
    }

    fn replies<'a>(&'a self, answers: &'a [String], expect: Option<&'a String>) -> Replies<'a> {
        Replies {
            answers,
            expect: expect.or(self.expect.as_ref()),
            yes: self.yes,
        }
    }

    fn result(&self, session: &Session) -> Sprint {
        Sprint {
            session_id: self.reading.log.session_id.clone(),
            ..session.result()
        }
    }
}

/// What a caller with no terminal says of a request.
pub(super) struct Replies<'a> {
    pub answers: &'a [String],
    pub expect: Option<&'a String>,
    pub yes: bool,
}

impl Replies<'_> {
    /// A session that has taken them.
    pub fn session(self, project: &Project, request: &str, context: &Context) -> Session {
        let mut session = self.open(project, request, context);
        session.answer_all(self.answers);
        if self.yes {
            session.confirm_if_sure();
        }
        session
    }

    /// A session that has yet to take them.
    fn open(&self, project: &Project, request: &str, context: &Context) -> Session {
        let session = Session::new(project, request);
        let has_language = session.has_prose() || Lang::of(request) == Lang::Zh;
        let answered_in = self
            .answers
            .iter()
            .map(|answer| Lang::of(answer))
            .find(|lang| *lang == Lang::Zh);
        let lang = context
            .args
            .lang
            .or(has_language.then(|| Lang::of(request)))
            .or(answered_in)
            .unwrap_or_else(|| context.lang());
        (self.expect.into_iter()).fold(session.lang(lang), Session::expect)
    }
}

/// A session whose files may change while the person thinks.
struct Sprinting<'a> {
    session: &'a mut Session,
    project: &'a mut Fresh,
}

impl Conversation for Sprinting<'_> {
    fn take_given(&mut self, answers: &[String]) -> Result<(), Error> {
        self.session.answer_all(answers);
        Ok(())
    }

    fn prompt(&self) -> Option<Prompt> {
        let mut prompt = self.session.prompt()?;
        let explanation = self.session.explanation().map(|text| text + "\n");
        if !prompt.screen.is_empty() {
            prompt.screen = format!("{}{}\n", explanation.unwrap_or_default(), prompt.screen);
        }
        prompt.notices = self.session.notices();
        Some(prompt)
    }

    fn take_typed(&mut self, line: &str, rules: &Rules) -> Result<bool, Error> {
        Ok(self
            .session
            .answer_typed(line, self.project.current(rules)?))
    }

    fn waits(&self) -> bool {
        matches!(self.session.status(), Status::Pending | Status::Redirected)
    }

    fn attend(&mut self) {
        self.session.attend();
    }

    fn abandon(&mut self) {
        self.session.abandon();
    }
}

fn print(
    session: &Session,
    sprint: &Sprint,
    args: &ReadingArgs,
    form: &Form,
    attended: bool,
    context: &Context,
) -> Result<(), Error> {
    #[derive(Serialize)]
    struct Returned<T> {
        r#return: T,
    }
    let result = args.annotate(sprint, session.first_request(), context)?;
    let result = form.fill(result, sprint.into(), context)?;
    match context.format() {
        Format::Yaml => context.print(&Returned { r#return: result }, String::new),
        Format::Json => context.print(&result, String::new),
        _ => {
            context.report(&[&sprint.errors[..], &session.notices()].concat());
            let screen = |whole: bool| {
                let explanation = session.explanation().filter(|_| !whole && !attended);
                let outcome =
                    explanation.unwrap_or_default() + &session.outcome(whole && !attended);
                result.result.after(outcome, context)
            };
            result.print_text(screen, context)
        }
    }
}

/// Whatever is not a command goes to stderr, so that stdout can be run as it is.
fn emit(
    session: &Session,
    sprint: &Sprint,
    attended: bool,
    context: &Context,
) -> Result<(), Error> {
    if sprint.status != Status::Confirmed {
        context.report(&[&sprint.errors[..], &session.notices()].concat());
        context.say_screen(&session.outcome(!attended));
        return Ok(());
    }
    if !attended {
        context.warn(&sprint.warnings);
    }
    let commands = sprint.commands.iter().flatten();
    context.print_text(
        &commands
            .map(|it| format!("{}\n", it.command))
            .collect::<String>(),
    )
}
