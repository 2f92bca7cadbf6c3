//! From a name to one task, by exact matches only. A similar name is only ever suggested.

use schemars::JsonSchema;
use serde::Serialize;

use super::Standing;
use super::checkpoints::{self, Checkpoint, Confirmation};
use super::root::Scope;
use super::tasks::{
    Candidate, IDENTITY_FILE, SESSIONS_FILE, Scan, Task, TaskStatus, Tasks, normalized,
};
use crate::base::limits::TASK_CHECKPOINTS;
use crate::pack::text::problem::{Message, Problem, msg};
use crate::rules::Rules;

const MOST_LISTED: usize = 5;
const INVALID: &str = "resume.invalid";

/// `TaskResolutionV1`: what a task's name led to.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Resolution {
    /// Always `TaskResolutionV1`.
    pub schema_version: &'static str,
    pub status: Standing,
    pub query: String,
    pub normalized_query: String,
    pub scope: Scope,
    pub scan: Scan,
    pub error_code: Option<&'static str>,
    /// The task, where the name led to exactly one.
    pub candidate: Option<Candidate>,
    /// With `ambiguous`, up to five of the tasks of that name.
    pub candidates: Vec<Candidate>,
    /// With `not-found`, up to five tasks of a similar name.
    pub suggestions: Vec<Suggestion>,
    /// The checkpoints whose artifacts are as they were confirmed.
    pub confirmation_evidence: Vec<Checkpoint>,
    /// The checkpoints whose artifacts have changed or gone.
    pub stale_confirmations: Vec<Checkpoint>,
    /// With `resolved-active`, the files to read before going on, in order, from the project's `.devcodex`.
    pub rehydration: Vec<String>,
    /// The first confirmed row of `sessions.md` whose artifact or digest cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreadable_line: Option<usize>,
}

/// A task whose name is like the one asked for.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Suggestion {
    #[serde(flatten)]
    pub candidate: Candidate,
    /// The edit distance over the longer name's length; 0 where one name holds the other.
    pub match_distance_ratio: f64,
}

/// Resolves the first of `names` that any task has, or else suggests for the last. Gives the reason too.
pub(super) fn resolve(
    names: &[&str],
    tasks: &Tasks,
    rules: &Rules,
) -> Result<(Resolution, Message), Problem> {
    let mut attempts = names
        .iter()
        .map(|name| (*name, matching(&normalized(name), &tasks.list)));
    let unknown = (names.last().copied().unwrap_or_default(), Vec::new());
    let (query, found) = attempts
        .find(|(_, found)| !found.is_empty())
        .unwrap_or(unknown);
    let mut resolution = Resolution::new(query, tasks);
    let (status, key) = match found[..] {
        _ if tasks.scan.is_blocked() => (Standing::ScaleBlocked, "resume.too_many_tasks"),
        [] => {
            resolution.suggestions = suggestions(&resolution.normalized_query, &tasks.list, rules);
            (Standing::NotFound, "resume.not_found")
        }
        [task] => resolution.take_up(task, rules)?,
        _ => {
            let listed = found.iter().take(MOST_LISTED);
            resolution.candidates = listed.map(|task| task.candidate.clone()).collect();
            (Standing::Ambiguous, "resume.ambiguous")
        }
    };
    resolution.status = status;
    resolution.error_code = match status {
        Standing::ScaleBlocked => Some("TASK_INDEX_SCALE_BLOCKED"),
        Standing::NotFound => Some("TASK_NOT_FOUND"),
        Standing::Ambiguous => Some("TASK_AMBIGUOUS"),
        Standing::Completed => Some("TASK_COMPLETED"),
        Standing::Rejected => Some("TASK_REJECTED"),
        Standing::StaleConfirmation if key == INVALID => Some("TASK_IDENTITY_INVALID"),
        Standing::StaleConfirmation => Some("TASK_CONFIRMATION_STALE"),
        _ => None,
    };
    let name = resolution
        .candidate
        .as_ref()
        .map_or(query, |task| &task.display_name);
    let reason = msg!(
        key,
        name = name,
        count = found.len(),
        folders = tasks.scan.max_directories,
        size = tasks.scan.max_bytes >> 20,
        checkpoints = TASK_CHECKPOINTS,
        line = resolution.unreadable_line.unwrap_or_default(),
    );
    Ok((resolution, reason))
}

/// Whether `name` is mostly some task's name, and so more likely a slip than new work.
pub(super) fn is_near_miss(name: &str, tasks: &Tasks, rules: &Rules) -> bool {
    let (query, farthest) = (normalized(name), rules.weight("resume.suggestion_distance"));
    let least = query.chars().count() as f64 * rules.weight("resume.near_miss_share");
    let mut names = tasks.list.iter().flat_map(Task::names).map(normalized);
    names.any(|name| {
        name.chars().count() as f64 >= least && distance(&query, &name, farthest).is_some()
    })
}

/// The tasks of the first tier that has any: the id or place, an active name, an active alias, a finished task's.
fn matching<'t>(query: &str, tasks: &'t [Task]) -> Vec<&'t Task> {
    let is_query = |name: &str| normalized(name) == query;
    let tiers: [&dyn Fn(&Task) -> bool; 4] = [
        &|task| {
            task.candidate.task_id.as_deref().is_some_and(is_query)
                || is_query(&task.candidate.place())
        },
        &|task| task.is_active() && is_query(&task.candidate.display_name),
        &|task| task.is_active() && task.names().any(is_query),
        &|task| task.names().any(is_query),
    ];
    let mut found = tiers
        .iter()
        .map(|tier| tasks.iter().filter(|task| tier(task)).collect::<Vec<_>>());
    found.find(|found| !found.is_empty()).unwrap_or_default()
}

fn suggestions(query: &str, tasks: &[Task], rules: &Rules) -> Vec<Suggestion> {
    let farthest = rules.weight("resume.suggestion_distance");
    let suggestion = |task: &Task| {
        let distances = task
            .names()
            .filter_map(|name| distance(query, &normalized(name), farthest));
        Some(Suggestion {
            match_distance_ratio: (distances.min_by(f64::total_cmp)? * 1000.0).round() / 1000.0,
            candidate: task.candidate.clone(),
        })
    };
    let mut suggestions: Vec<_> = tasks.iter().filter_map(suggestion).collect();
    let is_over = |found: &Suggestion| found.candidate.status != TaskStatus::Active;
    suggestions.sort_by(|a, b| {
        (a.match_distance_ratio.total_cmp(&b.match_distance_ratio))
            .then(is_over(a).cmp(&is_over(b)))
    });
    suggestions.truncate(MOST_LISTED);
    suggestions
}

fn distance(query: &str, name: &str, farthest: f64) -> Option<f64> {
    if !name.is_empty() && (name.contains(query) || query.contains(name)) {
        return Some(0.0);
    }
    let (a, b) = (query.chars().count(), name.chars().count());
    let is_near =
        |edits: usize| Some(edits as f64 / a.max(b) as f64).filter(|ratio| *ratio <= farthest);
    // The lengths alone rule out most names.
    is_near(a.abs_diff(b)).and_then(|_| is_near(strsim::levenshtein(query, name)))
}

/// A status, and the key of its message.
type Outcome = (Standing, &'static str);

impl Resolution {
    fn new(query: &str, tasks: &Tasks) -> Self {
        Self {
            schema_version: "TaskResolutionV1",
            status: Standing::NotFound,
            query: query.to_owned(),
            normalized_query: normalized(query),
            scope: tasks.scope,
            scan: tasks.scan,
            error_code: None,
            candidate: None,
            candidates: Vec::new(),
            suggestions: Vec::new(),
            confirmation_evidence: Vec::new(),
            stale_confirmations: Vec::new(),
            rehydration: Vec::new(),
            unreadable_line: None,
        }
    }

    /// Whether any task has the name.
    pub(super) fn is_matched(&self) -> bool {
        self.candidate.is_some() || !self.candidates.is_empty()
    }

    fn take_up(&mut self, task: &Task, rules: &Rules) -> Result<Outcome, Problem> {
        self.candidate = Some(task.candidate.clone());
        Ok(match (task.candidate.status, &task.sessions) {
            _ if task.has_bad_identity => (Standing::StaleConfirmation, INVALID),
            (TaskStatus::Completed, _) => (Standing::Completed, "resume.completed"),
            (TaskStatus::Rejected, _) => (Standing::Rejected, "resume.rejected"),
            (TaskStatus::Active, Err(_)) => (Standing::StaleConfirmation, "resume.unreadable"),
            (TaskStatus::Active, Ok(sessions)) => {
                self.verify(task, &checkpoints::confirmations(sessions, rules)?)
            }
        })
    }

    fn verify(&mut self, task: &Task, confirmations: &[Confirmation<'_>]) -> Outcome {
        if confirmations.len() > TASK_CHECKPOINTS {
            return (Standing::ScaleBlocked, "resume.too_many_checkpoints");
        }
        let checked = confirmations.iter().map(|row| row.verify(task));
        (self.confirmation_evidence, self.stale_confirmations) =
            checked.partition(|row| row.verified);
        if let Some(row) = confirmations.iter().find(|row| !row.is_readable()) {
            self.unreadable_line = Some(row.line);
            return (Standing::StaleConfirmation, "resume.unreadable_row");
        }
        if !self.stale_confirmations.is_empty() {
            return (Standing::StaleConfirmation, "resume.stale");
        }
        self.rehydrate(task);
        (Standing::ResolvedActive, "resume.resolved")
    }

    fn rehydrate(&mut self, task: &Task) {
        let own = [IDENTITY_FILE, SESSIONS_FILE]
            .into_iter()
            .filter(|file| task.folder.join(file).is_file());
        let own = own.map(|file| format!("{}/{file}", task.candidate.relative_task_path));
        let artifacts = self
            .confirmation_evidence
            .iter()
            .map(|row| row.artifact_path.clone());
        self.rehydration = own.chain(artifacts).collect();
        self.candidate = Some(Candidate {
            task_root: Some(task.folder.display().to_string()),
            ..task.candidate.clone()
        });
    }
}
