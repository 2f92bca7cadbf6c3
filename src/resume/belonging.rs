//! Which of several active tasks a message belongs to. It names a task, and passes on nothing of its state.

use std::cmp::Reverse;
use std::collections::HashSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::root::Root;
use super::tasks::{Candidate, Task, Tasks};
use super::which_task;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::decision::Decision;
use crate::engine::check_length;
use crate::gate::signs::Signs;
use crate::gate::worded;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::tokens::{Shape, Tokens, spaced};
use crate::rules::{Messages, Rules};

/// The task that a message belongs to, or the question of which.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Belonging {
    /// Null where a person must say.
    pub task: Option<Candidate>,
    pub reason: String,
    /// Every active task, the likeliest first.
    pub active_tasks: Vec<Candidate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// Files that had to be passed over.
    pub warnings: Vec<Diagnostic>,
}

/// How strongly a message points at a task.
struct Tie<'t> {
    task: &'t Task,
    /// The longest of its names that the message holds, as [`spaced`] gives it.
    named: Option<String>,
    in_project: bool,
    /// The greatest percentage of a name's own words that the message holds.
    shared: usize,
}

/// Says which active task a message belongs to, or asks. With fewer than two there is nothing to say.
pub(crate) fn belonging(
    message: &str,
    root: &Root,
    rules: &Rules,
    lang: Lang,
) -> Result<Option<Belonging>, Error> {
    check_length(message)?;
    let (messages, mut visit) = (rules.messages(lang), root.visit());
    let tasks = Tasks::read(&mut visit, rules)?;
    let active: Vec<_> = tasks.list.iter().filter(|task| task.is_active()).collect();
    if active.len() < 2 && !tasks.scan.is_blocked() {
        return Ok(None);
    }
    let ties = ties(message, &active, rules)?;
    let owner = owner(&ties, rules);
    let (folders, size) = (tasks.scan.max_directories, tasks.scan.max_bytes >> 20);
    let reason = match owner {
        Some((task, key)) => msg!(key, name = task.candidate.display_name),
        None if active.is_empty() => msg!("resume.too_many_tasks", folders = folders, size = size),
        None => msg!("resume.belongs.unclear", count = active.len()),
    };
    let active_tasks: Vec<_> = ties.iter().map(|tie| tie.task.candidate.clone()).collect();
    let has_lead = ties.first().is_some_and(Tie::exists);
    let asks = owner.is_none() && !active.is_empty();
    Ok(Some(Belonging {
        task: owner.map(|(task, _)| task.candidate.clone()),
        reason: worded(reason, messages).0,
        decision: asks.then(|| which_task(active_tasks.iter(), has_lead, messages)),
        active_tasks,
        warnings: messages.diagnose_all(&visit.warnings),
    }))
}

/// The strongest first.
fn ties<'t>(message: &str, tasks: &[&'t Task], rules: &Rules) -> Result<Vec<Tie<'t>>, Problem> {
    let (said, words) = (spaced(message), terms(message));
    let mut ties = Vec::new();
    for &task in tasks {
        let mut shared = 0;
        for name in task.names() {
            let own = terms(&without_common_words(name, rules)?);
            shared = shared.max(100 * own.intersection(&words).count() / own.len().max(1));
        }
        ties.push(Tie {
            task,
            named: task.named_in(&said),
            in_project: said.contains(&spaced(&task.candidate.project)),
            shared,
        });
    }
    // "Login" is not named by "login page", where that is another task.
    let named: HashSet<String> = ties.iter().filter_map(|tie| tie.named.clone()).collect();
    for tie in &mut ties {
        tie.named.take_if(|name| {
            let longer = named
                .iter()
                .filter(|other| other.len() > name.len() && other.contains(&**name));
            let within: usize = longer.map(|other| said.matches(other.trim()).count()).sum();
            within >= said.matches(name.trim()).count()
        });
    }
    ties.sort_by_key(|tie| Reverse((tie.named.is_some(), tie.in_project, tie.shared)));
    Ok(ties)
}

/// The one task that the message points at, and the key of the reason.
fn owner<'t>(ties: &[Tie<'t>], rules: &Rules) -> Option<(&'t Task, &'static str)> {
    let [first, second, ..] = ties else {
        return None;
    };
    let by_project = first.in_project && !second.in_project;
    let key = if first.named.is_some() {
        let is_namesake = second.named == first.named;
        (second.named.is_none() || is_namesake && by_project).then_some("resume.belongs.named")
    } else if by_project {
        Some("resume.belongs.project")
    } else {
        let is_enough = first.shared as f64 >= 100.0 * rules.weight("resume.shared_words");
        (is_enough && second.shared == 0).then_some("resume.belongs.words")
    };
    key.map(|key| (first.task, key))
}

impl Tie<'_> {
    fn exists(&self) -> bool {
        self.named.is_some() || self.shared > 0
    }
}

/// Each word, and each pair of Han characters.
fn terms(text: &str) -> HashSet<String> {
    let tokens = Tokens::of(text);
    let term = |index: usize| match (tokens.list[index].shape, tokens.list.get(index + 1)) {
        (Shape::Word, _) => Some(tokens.text(index)),
        (Shape::Han, Some(next)) if next.shape == Shape::Han && !next.spaced => {
            Some(tokens.folded_text(index..index + 2))
        }
        _ => None,
    };
    (0..tokens.list.len())
        .filter_map(term)
        .map(str::to_owned)
        .collect()
}

/// A name without the words that any task's might have.
fn without_common_words(name: &str, rules: &Rules) -> Result<String, Problem> {
    let (mut kept, mut from) = (String::new(), 0);
    for sign in Signs::read(name, "name", rules)?.named("common") {
        kept.extend([name.get(from..sign.bytes.start).unwrap_or_default(), " "]);
        from = sign.bytes.end;
    }
    Ok(kept + &name[from..])
}

impl Belonging {
    /// Takes the option that its decision was answered with.
    pub fn settle(&mut self, option: &str, messages: Messages<'_>) {
        let chosen = self.active_tasks.iter().find(|task| task.place() == option);
        self.task = chosen.cloned();
        self.reason = messages.text(msg!("route.answered", option = option));
    }
}
