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
use request::{Form, Request};
use resolve::Resolution;
pub(crate) use root::Root;
use tasks::{Candidate, TaskStatus, Tasks};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::layout::{one_line, table};
use crate::decision::{Choice, Decision};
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

/// What a request to carry on is checked against.
#[derive(Clone, Copy)]
pub(crate) struct Resumer<'a> {
    pub root: Option<&'a Root>,
    /// The local date, which names the daily files.
    pub today: Date,
    pub rules: &'a Rules,
    pub messages: Messages<'a>,
}

impl Resumer<'_> {
    /// Checks a message that as a whole asks to carry on, by name or plainly. Any other gives nothing.
    pub fn resume(self, message: &str) -> Result<Option<Resumption>, Error> {
        let Some(mut request) = request::read(message, self.rules)? else {
            return Ok(None);
        };
        if request.form != Form::Plain {
            return self.by_name(&request);
        }
        request.form = Form::ContinueSpaceName;
        let found = (!request.names.is_empty()).then(|| self.by_name(&request));
        let is_a_task = |it: &Resumption| it.task.as_ref().is_some_and(Resolution::is_matched);
        let found = found.transpose()?.flatten().filter(is_a_task);
        found.map_or_else(|| self.carry_on(), Ok).map(Some)
    }

    /// What is left of `asked` once its decision has been answered with `option`.
    pub fn answered(self, asked: Resumption, option: &str) -> Result<Resumption, Error> {
        Ok(match asked.form {
            // Either option calls for a new message.
            Form::Plain => asked,
            _ if option == NEW_WORK => asked.fallen_through(),
            form => self.by_name(&Request::of(option, form))?.unwrap_or(asked),
        })
    }

    /// Looks in the daily files, for a message already known to ask to carry on.
    fn carry_on(self) -> Result<Resumption, Error> {
        let Some(mut visit) = self.root.map(Root::visit) else {
            return Ok(self.unverified(Form::Plain));
        };
        let sessions = daily::unfinished(&mut visit, self.today, self.rules)?;
        Ok(Resumption {
            warnings: self.messages.diagnose_all(&visit.warnings),
            ..in_sessions(sessions, self.messages)
        })
    }

    fn unverified(self, form: Form) -> Resumption {
        let reason = msg!("resume.unverified");
        Resumption::new(Standing::Unverified, form, reason, self.messages)
    }

    fn by_name(self, request: &Request<'_>) -> Result<Option<Resumption>, Error> {
        let says_task = request.form == Form::ContinueNameTask;
        let Some(mut visit) = self.root.map(Root::visit) else {
            return Ok(says_task.then(|| self.unverified(request.form)));
        };
        let tasks = Tasks::read(&mut visit, self.rules)?;
        let (task, reason) = resolve::resolve(&request.names, &tasks, self.rules)?;
        if !task.is_matched() && request.runs_on {
            return Ok(None);
        }
        let mut resumption = Resumption::new(task.status, request.form, reason, self.messages);
        let may_be_new_work = task.status == Standing::NotFound
            && !says_task
            && (request.brings_work || !resolve::is_near_miss(&task.query, &tasks, self.rules));
        if may_be_new_work {
            resumption = resumption.fallen_through();
        }
        let similar = task.suggestions.iter().map(|similar| &similar.candidate);
        let offered = task.candidates.iter().chain(similar);
        let offered = offered.filter(|task| task.status == TaskStatus::Active);
        if resumption.outcome == Outcome::Hold && offered.clone().next().is_some() {
            resumption.decision = Some(which_task(offered, true, self.messages));
        }
        resumption.task = Some(task);
        resumption.warnings = self.messages.diagnose_all(&visit.warnings);
        Ok(Some(resumption))
    }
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
    let last = options.len() - 1;
    let (recommended, reason) = if has_lead {
        (0, "closest")
    } else {
        (last, "no_lead")
    };
    Decision::worded(
        "task",
        ["resume.ask", reason],
        options,
        recommended,
        messages,
    )
}

/// Asks what to do where nothing is in progress. It offers no old task of its own accord.
fn what_next(messages: Messages<'_>) -> Decision {
    let option = |id| Choice::new(id, messages.label(&format!("resume.idle.{id}")));
    let options = ["name", NEW_WORK].map(option).into();
    Decision::worded("resume", ["resume.idle", "reason"], options, 0, messages)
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
        let ending = next_step_line(self.next_step.as_deref(), messages);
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
