//! Resuming: by a task's name, or from the daily files. It only reads, and only inside the root.

mod belonging;
mod checkpoints;
mod daily;
mod implied;
mod request;
mod resolve;
mod root;
mod state;
mod status;
mod tasks;
#[cfg(test)]
mod tests;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use belonging::{Belonging, belonging};
use daily::Session;
pub(crate) use implied::implied;
use request::{Form, Request};
use resolve::Resolution;
pub(crate) use root::Root;
use tasks::{Candidate, TaskStatus, Tasks};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::layout::{one_line, table};
use crate::decision::{Choice, Decision, Draft, Round};
use crate::gate::{headline, id, next_step_line, worded};
use crate::pack::text::problem::{Message, msg};
use crate::rules::{Messages, Rules};

/// A decision has four options at most, and one is always "none of these".
const MOST_OFFERED: usize = 3;
const NEW_WORK: &str = "new";

/// What became of a request to carry on.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Resumption {
    pub outcome: Outcome,
    pub status: Standing,
    /// Whether the files show that there is such work to resume.
    pub verified: bool,
    pub form: Form,
    pub message: String,
    pub next_step: Option<String>,
    /// What the name led to, where one was given and there was a root to search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task: Option<Resolution>,
    /// The unfinished sessions of today and yesterday, the latest first.
    pub sessions: Vec<Session>,
    /// The question to ask, where the user must choose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// Files that had to be passed over.
    pub warnings: Vec<Diagnostic>,
}

/// What routing is to do with the message.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    /// Its intent is `resume`.
    Resume,
    /// It asks to resume what cannot be resumed, so no work may start.
    Hold,
    /// It names no task, and is routed like any other message.
    FallThrough,
}

/// What the files say.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Standing {
    ResolvedActive,
    Ambiguous,
    NotFound,
    Completed,
    Rejected,
    StaleConfirmation,
    ScaleBlocked,
    /// A daily file has a session in progress.
    ActiveSession,
    /// Neither daily file has one.
    NoActiveSession,
    /// There was no root to look in.
    Unverified,
}

/// Checks a message that as a whole asks to carry on, by name or plainly. Any other gives nothing.
///
/// `today` is the local date, which names the daily files.
pub(crate) fn resume(
    message: &str,
    root: Option<&Root>,
    today: Date,
    rules: &Rules,
    lang: Lang,
) -> Result<Option<Resumption>, Error> {
    let Some(request) = request::read(message, rules)? else {
        return Ok(None);
    };
    match (request.form, root) {
        (Form::Plain, _) => {
            let may_name = root.filter(|_| !request.names.is_empty());
            let named = Request {
                form: Form::ContinueSpaceName,
                ..request
            };
            let found = may_name
                .map(|root| by_name(&named, root, rules, lang))
                .transpose()?;
            let is_a_task =
                |found: &Resumption| found.task.as_ref().is_some_and(Resolution::is_matched);
            let found = found.flatten().filter(is_a_task);
            found
                .map_or_else(|| carry_on(root, today, rules, lang), Ok)
                .map(Some)
        }
        (_, Some(root)) => by_name(&request, root, rules, lang),
        (Form::ContinueNameTask, None) => Ok(Some(unverified(request.form, rules.messages(lang)))),
        (_, None) => Ok(None),
    }
}

/// Looks in the daily files, for a message already known to ask to carry on.
fn carry_on(
    root: Option<&Root>,
    today: Date,
    rules: &Rules,
    lang: Lang,
) -> Result<Resumption, Error> {
    let messages = rules.messages(lang);
    let Some(mut visit) = root.map(Root::visit) else {
        return Ok(unverified(Form::Plain, messages));
    };
    let sessions = daily::unfinished(&mut visit, today, rules)?;
    Ok(Resumption {
        warnings: messages.diagnose_all(&visit.warnings),
        ..in_sessions(sessions, messages)
    })
}

fn in_sessions(sessions: Vec<Session>, messages: Messages<'_>) -> Resumption {
    let (status, reason) = match sessions.len() {
        0 => (Standing::NoActiveSession, msg!("resume.no_session")),
        1 => (Standing::ActiveSession, msg!("resume.session")),
        count => (
            Standing::ActiveSession,
            msg!("resume.sessions", count = count),
        ),
    };
    Resumption {
        decision: sessions.is_empty().then(|| what_next(messages)),
        sessions,
        ..Resumption::new(status, Form::Plain, reason, messages)
    }
}

fn unverified(form: Form, messages: Messages<'_>) -> Resumption {
    Resumption::new(
        Standing::Unverified,
        form,
        msg!("resume.unverified"),
        messages,
    )
}

fn by_name(
    request: &Request<'_>,
    root: &Root,
    rules: &Rules,
    lang: Lang,
) -> Result<Option<Resumption>, Error> {
    let (messages, mut visit) = (rules.messages(lang), root.visit());
    let tasks = Tasks::read(&mut visit, rules)?;
    let (task, reason) = resolve::resolve(&request.names, &tasks, rules)?;
    if !task.is_matched() && request.runs_on {
        return Ok(None);
    }
    let mut resumption = Resumption::new(task.status, request.form, reason, messages);
    let may_be_new_work = task.status == Standing::NotFound
        && request.form != Form::ContinueNameTask
        && (request.brings_work || !resolve::is_near_miss(&task.query, &tasks, rules));
    if may_be_new_work {
        resumption = resumption.fallen_through();
    }
    if resumption.outcome == Outcome::Hold {
        let similar = task.suggestions.iter().map(|similar| &similar.candidate);
        let offered = task.candidates.iter().chain(similar);
        let mut offered = offered
            .filter(|task| task.status == TaskStatus::Active)
            .peekable();
        resumption.decision = offered
            .peek()
            .is_some()
            .then(|| which_task(offered, true, messages));
    }
    resumption.task = Some(task);
    resumption.warnings = messages.diagnose_all(&visit.warnings);
    Ok(Some(resumption))
}

/// Asks which task is meant. With no lead, it recommends none of them.
fn which_task<'t>(
    tasks: impl Iterator<Item = &'t Candidate>,
    has_lead: bool,
    messages: Messages<'_>,
) -> Decision {
    let option = |task: &Candidate| {
        let name = one_line(&task.display_name);
        Choice::new(
            task.place(),
            messages.text(msg!("resume.ask.task", name = name, project = task.project)),
        )
    };
    let mut options: Vec<_> = tasks.take(MOST_OFFERED).map(option).collect();
    options.push(Choice::new(NEW_WORK, messages.label("resume.ask.new")));
    let (recommended, reason) = match options.first().filter(|_| has_lead) {
        Some(first) => (first.option_id.clone(), "resume.ask.closest"),
        None => (NEW_WORK.into(), "resume.ask.no_lead"),
    };
    let draft = Draft {
        id: "task".into(),
        title: messages.label("resume.ask.title"),
        question: messages.label("resume.ask.question"),
        options,
        recommended,
        reason: messages.label(reason),
        ..Draft::default()
    };
    Decision::new(draft, Round::new(1, 0), messages)
}

/// Asks what to do where nothing is in progress. It offers no old task of its own accord.
fn what_next(messages: Messages<'_>) -> Decision {
    let draft = Draft {
        id: "resume".into(),
        title: messages.label("resume.idle.title"),
        question: messages.label("resume.idle.question"),
        options: vec![
            Choice::new("name", messages.label("resume.idle.name")),
            Choice::new(NEW_WORK, messages.label("resume.idle.new")),
        ],
        recommended: "name".into(),
        reason: messages.label("resume.idle.reason"),
        ..Draft::default()
    };
    Decision::new(draft, Round::new(1, 0), messages)
}

impl Resumption {
    fn new(status: Standing, form: Form, reason: Message, messages: Messages<'_>) -> Self {
        let outcome = match status {
            Standing::ResolvedActive | Standing::ActiveSession | Standing::Unverified => {
                Outcome::Resume
            }
            _ => Outcome::Hold,
        };
        let (message, next_step) = worded(reason, messages);
        Self {
            outcome,
            status,
            verified: outcome == Outcome::Resume && status != Standing::Unverified,
            form,
            message,
            next_step,
            task: None,
            sessions: Vec::new(),
            decision: None,
            warnings: Vec::new(),
        }
    }

    fn fallen_through(self) -> Self {
        Self {
            outcome: Outcome::FallThrough,
            next_step: None,
            ..self
        }
    }

    /// What is left once its decision has been answered with `option`.
    pub fn answered(
        self,
        option: &str,
        root: &Root,
        rules: &Rules,
        lang: Lang,
    ) -> Result<Self, Error> {
        if self.form == Form::Plain {
            // Either option calls for a new message.
            return Ok(self);
        }
        if option == NEW_WORK {
            return Ok(self.fallen_through());
        }
        let request = Request::of(option, self.form);
        Ok(by_name(&request, root, rules, lang)?.unwrap_or(self))
    }

    /// The result as people read it. Its warnings are left to the caller.
    pub fn text(&self, messages: Messages<'_>) -> String {
        let session = |session: &Session| {
            let place = format!("{}:{}", session.file, session.line);
            vec![
                session.session_id.clone(),
                session.title.clone().unwrap_or_default(),
                place,
            ]
        };
        let mut rows: Vec<_> = self.sessions.iter().map(session).collect();
        rows.extend(self.task.iter().flat_map(|task| task_rows(task, messages)));
        let ending = match &self.decision {
            Some(decision) => format!("\n{}", decision.screen(messages)),
            None => next_step_line(self.next_step.as_deref(), messages),
        };
        headline(&self.status, &one_line(&self.message)) + &table(&rows, 2) + &ending
    }
}

fn task_rows(task: &Resolution, messages: Messages<'_>) -> Vec<Vec<String>> {
    let similar = task.suggestions.iter().map(|similar| &similar.candidate);
    let tasks = task.candidate.iter().chain(&task.candidates).chain(similar);
    let tasks = tasks.map(|task| vec![task.display_name.clone(), id(&task.status), task.place()]);
    let checkpoints = task
        .confirmation_evidence
        .iter()
        .chain(&task.stale_confirmations)
        .map(|row| {
            let finding = match (row.verified, &row.actual_sha256) {
                (true, _) => "resume.artifact.unchanged",
                _ if row.expected_sha256.is_empty() => "resume.artifact.no_digest",
                (false, Some(_)) => "resume.artifact.changed",
                (false, None) => "resume.artifact.missing",
            };
            vec![
                row.phase.clone(),
                messages.label(finding),
                row.artifact_path.clone(),
            ]
        });
    tasks.chain(checkpoints).collect()
}
