//! A message that asks to carry on, and says more than that. No task that it names is ever swapped for another.

use super::request::{self, Form, Request};
use super::tasks::{Task, Tasks};
use super::{Outcome, Resumer, Resumption, Root, Standing, in_sessions, which_task};
use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::base::limits::TASK_NAME_CHARS;
use crate::pack::text::problem::msg;
use crate::pack::text::tokens::spaced;

impl Resumer<'_> {
    /// Settles what to carry on with. The daily files serve only where the message names nothing else.
    pub fn implied(self, message: &str) -> Result<Resumption, Error> {
        let Some(root) = self.root else {
            return self.carry_on();
        };
        let look_up = |request: &Request<'_>| self.by_name(request);
        let requests = request::in_clauses(message, self.rules)?;
        let found = match &requests[..] {
            [only] => look_up(only)?,
            _ => None,
        };
        if let Some(found) = found
            .clone()
            .filter(|it| it.outcome != Outcome::FallThrough)
        {
            return Ok(found);
        }
        if let Some(held) = self.mentioned(message, root)? {
            return Ok(held);
        }
        let called_a_task = request::called_a_task(message, self.rules)?;
        if let Some(unknown) = called_a_task.as_ref().map(look_up).transpose()?.flatten() {
            return Ok(unknown);
        }
        let daily = self.carry_on()?;
        let Some(request) = requests.iter().find(|request| !request.points_back) else {
            return Ok(daily);
        };
        // No task has that name, but a session in progress may.
        let name = spaced(request.names.last().copied().unwrap_or_default());
        let mut sessions = daily.sessions.clone();
        sessions
            .retain(|session| (session.title.iter()).any(|title| spaced(title).contains(&name)));
        if sessions.is_empty() {
            return Ok(look_up(request)?.unwrap_or(daily));
        }
        Ok(Resumption {
            warnings: daily.warnings,
            ..in_sessions(sessions, self.messages)
        })
    }

    /// Holds a message that has a task's name among its other words, since they may change what is meant.
    fn mentioned(self, message: &str, root: &Root) -> Result<Option<Resumption>, Error> {
        let (messages, mut visit, said) = (self.messages, root.visit(), spaced(message));
        let tasks = Tasks::read(&mut visit, self.rules)?;
        let is_named = |task: &&Task| task.named_in(&said).is_some();
        let (active, over): (Vec<_>, Vec<_>) =
            (tasks.list.iter().filter(is_named)).partition(|task| task.is_active());
        let name = match (active.first(), over.first()) {
            (Some(first), _) => {
                let reason = msg!("resume.mentioned", name = first.candidate.display_name);
                let offered = active.iter().map(|task| &task.candidate);
                return Ok(Some(Resumption {
                    decision: Some(which_task(offered, true, messages)),
                    warnings: messages.diagnose_all(&visit.warnings),
                    ..Resumption::new(Standing::Ambiguous, Form::ContinueName, reason, messages)
                }));
            }
            (None, Some(over)) => over.candidate.place(),
            // Nothing rules a name out, and the search will say why.
            (None, None) if tasks.scan.is_blocked() => excerpt(message, TASK_NAME_CHARS),
            (None, None) => return Ok(None),
        };
        self.by_name(&Request::of(&name, Form::ContinueName))
    }
}
