//! A message that asks to carry on, and says more than that. No task that it names is ever swapped for another.

use jiff::civil::Date;

use super::request::{self, Form, Request};
use super::tasks::{Task, Tasks};
use super::{Outcome, Resumption, Root, Standing, by_name, carry_on, in_sessions, which_task};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::layout::excerpt;
use crate::base::limits::TASK_NAME_CHARS;
use crate::pack::text::problem::msg;
use crate::pack::text::tokens::spaced;
use crate::rules::Rules;

/// Settles what to carry on with. The daily files serve only where the message names nothing else.
pub(crate) fn implied(
    message: &str,
    root: Option<&Root>,
    today: Date,
    rules: &Rules,
    lang: Lang,
) -> Result<Resumption, Error> {
    let Some(root) = root else {
        return carry_on(None, today, rules, lang);
    };
    let look_up = |request: &Request<'_>| by_name(request, root, rules, lang);
    let requests = request::in_clauses(message, rules)?;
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
    if let Some(held) = mentioned(message, root, rules, lang)? {
        return Ok(held);
    }
    let called_a_task = request::called_a_task(message, rules)?;
    if let Some(unknown) = called_a_task.as_ref().map(look_up).transpose()?.flatten() {
        return Ok(unknown);
    }
    let daily = carry_on(Some(root), today, rules, lang)?;
    let Some(request) = requests.iter().find(|request| !request.points_back) else {
        return Ok(daily);
    };
    // No task has that name, but a session in progress may.
    let name = spaced(request.names.last().copied().unwrap_or_default());
    let mut sessions = daily.sessions.clone();
    sessions.retain(|session| (session.title.iter()).any(|title| spaced(title).contains(&name)));
    if sessions.is_empty() {
        return Ok(look_up(request)?.unwrap_or(daily));
    }
    Ok(Resumption {
        warnings: daily.warnings,
        ..in_sessions(sessions, rules.messages(lang))
    })
}

/// Holds a message that has a task's name among its other words, since they may change what is meant.
fn mentioned(
    message: &str,
    root: &Root,
    rules: &Rules,
    lang: Lang,
) -> Result<Option<Resumption>, Error> {
    let (messages, mut visit, said) = (rules.messages(lang), root.visit(), spaced(message));
    let tasks = Tasks::read(&mut visit, rules)?;
    let is_named = |task: &&Task| {
        let names = task.names().chain(task.candidate.task_id.as_deref());
        (names.map(spaced)).any(|name| name.len() > 1 && said.contains(&name))
    };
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
    by_name(&Request::of(&name, Form::ContinueName), root, rules, lang)
}
