//! What a sprint request returns.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::board::{Skip, Story};
use super::commands::Command;
use super::plan::Plan;
use super::session::{Phase, Session};
use crate::base::by_name::ByName;
use crate::base::diagnostic::Diagnostic;
use crate::decision::Decision;
use crate::engine::confidence::{Confidence, Score};
use crate::pack::field::FieldId;
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::parse::Question;
use crate::parse::request::Concern;
use crate::parse::trace::TraceEntry;
use crate::parse::value::Value;

/// How a sprint request stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Run the `stories` with the `options`.
    Confirmed,
    /// A person must answer the `decision` or the `question`.
    Pending,
    /// It was called off.
    Rejected,
    /// It asks for the interactive guide.
    Redirected,
    /// See `errors`.
    Failure,
}

/// The form that a request came in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ParseSource {
    /// Prose, with or without flags.
    Nl,
    /// A spec, flags, YAML or JSON, and nothing else.
    Precise,
    /// The interactive guide.
    Interactive,
}

/// A sprint request's result. Only a pending or confirmed one has parameters.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Sprint {
    /// How it stands.
    pub status: Status,
    /// `epicN`, `all`, `epicN-epicM`, or a comma list of these. With named stories, their epics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epic_spec: Option<String>,
    /// The keys of the stories to run, in order.
    pub stories: Vec<String>,
    /// `incomplete`, `all` or `backlog`. It does not apply to named stories.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub filter: Option<String>,
    /// Any of `create`, `dev`, `review` and `retro`, in that order. None is the whole pipeline.
    pub stages: Vec<String>,
    /// Who will do the work, if anyone is named.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runner: Option<String>,
    /// Every option of the pack, a team's own included.
    pub options: ByName<Value>,
    /// The stories to run.
    pub story_details: Vec<StoryDetail>,
    /// With a runner, the lines that carry it out, in running order. Run them only once it is confirmed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<Vec<Command>>,
    /// The stories within the request that will not run.
    pub skipped: Vec<SkippedStory>,
    /// The form that the request came in.
    pub parse_source: ParseSource,
    /// Why it failed.
    pub errors: Vec<Diagnostic>,
    /// Warnings and notes, which do not stop it.
    pub warnings: Vec<Diagnostic>,
    /// How far the reading can be trusted, as a whole and by field.
    pub confidence: Confidence,
    /// The words that no rule matched.
    pub unmatched: Vec<String>,
    /// What lowered the confidence.
    pub doubts: Vec<Concern>,
    /// The answers that changed the request.
    pub modifications: Vec<String>,
    /// The status file that was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status_file: Option<String>,
    /// The caller's name for the session.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// When pending, the next thing to ask: a doubt, or at last the confirmation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// When pending on text rather than on a choice: a change, or the request again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// When pending, the confirmation screen as text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub screen: Option<String>,
    /// A digest of the stories, stages, options and commands, for `expect`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposal: Option<String>,
    /// A digest of the rules in force.
    pub rules: Arc<str>,
    /// Every stretch of the request, and where each value came from. Only when asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<TraceEntry>>,
}

/// A story of the status file.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct StoryDetail {
    /// Such as `5-1`.
    pub key: String,
    /// Its entry's key, as the status file writes it.
    pub full_key: String,
    /// Its title in the status file, or the rest of its entry's key.
    pub name: String,
    /// Its title in its own file or an epics file, or else its `name`.
    pub title: String,
    /// Its own file, if it has one yet.
    pub file: Option<String>,
    /// In the file's own spelling.
    pub current_state: String,
    /// The stage that it waits for: `create`, `dev` or `review`. None once it is done, dropped or blocked.
    pub next_step: Option<String>,
}

impl StoryDetail {
    pub(super) fn of(story: &Story) -> Self {
        Self {
            key: story.key.clone(),
            full_key: story.entry_key.clone(),
            name: story.name.clone(),
            title: story.label().into(),
            file: story.file.as_ref().map(|file| file.display().to_string()),
            current_state: story.state.clone(),
            next_step: story.next_step().map(|stage| stage.name().into()),
        }
    }
}

/// A story that will not run.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SkippedStory {
    /// Such as `5-2`.
    pub key: String,
    /// In the file's own spelling.
    pub current_state: String,
    /// `done`, `dropped`, `not_backlog`, `excluded`, `not_ready` or `not_runnable`.
    pub reason: String,
}

pub(super) fn skip_name(skip: Skip) -> &'static str {
    match skip {
        Skip::Done => "done",
        Skip::Dropped => "dropped",
        Skip::NotBacklog => "not_backlog",
        Skip::Excluded => "excluded",
        Skip::NotReady => "not_ready",
        Skip::NotRunnable => "not_runnable",
    }
}

impl Session {
    /// The result as things stand.
    pub fn result(&self) -> Sprint {
        let plan = self.plan();
        let pending = plan.as_ref().filter(|_| self.status() == Status::Pending);
        let (errors, warnings) = self
            .diagnostics(plan.as_ref())
            .into_iter()
            .partition(|found| found.severity == Severity::Error);
        let stories = || plan.iter().flat_map(|plan| &plan.selection.stories);
        let skipped = |(story, skip): &(&Story, Skip)| SkippedStory {
            key: story.key.clone(),
            current_state: story.state.clone(),
            reason: skip_name(*skip).into(),
        };
        let requests = || self.wish.turns.iter().map(|turn| &turn.request);
        Sprint {
            status: self.status(),
            epic_spec: plan.as_ref().map(|plan| plan.epic_spec.clone()),
            stories: stories().map(|story| story.key.clone()).collect(),
            filter: plan.as_ref().map(|plan| plan.filter.clone()),
            stages: plan
                .iter()
                .flat_map(|plan| &plan.stages.0)
                .map(|stage| stage.name().into())
                .collect(),
            runner: self
                .loaded()
                .runner
                .as_ref()
                .map(|runner| runner.name.clone()),
            options: plan
                .as_ref()
                .map(|plan| plan.options.clone())
                .unwrap_or_default(),
            story_details: stories().map(|story| StoryDetail::of(story)).collect(),
            commands: self
                .loaded()
                .runner
                .as_ref()
                .and(plan.as_ref())
                .map(|plan| plan.commands.clone()),
            skipped: plan
                .iter()
                .flat_map(|plan| &plan.selection.skipped)
                .map(skipped)
                .collect(),
            parse_source: self.source,
            errors,
            warnings,
            confidence: self.confidence(),
            unmatched: requests()
                .flat_map(|request| request.unmatched())
                .map(str::to_owned)
                .collect(),
            doubts: requests().flat_map(|request| request.concerns()).collect(),
            modifications: self.modifications.clone(),
            status_file: self.board().map(|board| board.file().into()),
            session_id: None,
            decision: pending
                .filter(|_| self.question().is_none())
                .map(|plan| self.decision(plan)),
            question: self.question(),
            screen: pending.map(|plan| self.screen(plan)),
            proposal: plan.as_ref().map(Plan::digest),
            rules: self.loaded().rules.shared_digest(),
            trace: self.explain.then(|| self.trace()),
        }
    }

    pub(super) fn question(&self) -> Option<Question> {
        let prompt = match self.phase {
            Phase::Modifying => "sprint.what_to_change",
            Phase::Rephrasing(0) => "answer.say_again",
            Phase::Rephrasing(_) => "sprint.say_change_again",
            _ => return None,
        };
        Some(Question {
            field: None,
            prompt: self.messages().label(prompt),
        })
    }

    fn diagnostics(&self, plan: Option<&Plan<'_>>) -> Vec<Diagnostic> {
        let mut problems = [self.loaded().rules.passed_over(), &self.problems].concat();
        if let Some(plan) = plan {
            problems.extend(self.plan_problems(plan));
            problems.extend(
                plan.selection.stories.is_empty().then(|| {
                    Problem::warning(msg!("sprint.empty_queue", why = self.why_empty(plan)))
                }),
            );
        }
        let mut diagnostics = self.messages().diagnose_all(&problems);
        for missing in diagnostics
            .iter_mut()
            .filter(|found| found.kind == "epic_not_found")
        {
            missing.available_epics = self.board().map(|board| board.available_epics());
        }
        diagnostics
    }

    /// What there is to say of the files, the selection and the options.
    pub(super) fn plan_problems(&self, plan: &Plan<'_>) -> Vec<Problem> {
        let project = self.loaded();
        let stated = |field: FieldId| self.wish.stated(field).next();
        let value = |field: FieldId| {
            stated(field).or(project.config.defaults[usize::from(field)].items.first())
        };
        let holding = project
            .pack
            .checks
            .iter()
            .filter(|check| check.holds(value, |field| stated(field).is_some()));
        let found = [
            &project.config.warnings,
            &plan.selection.problems,
            &plan.notes,
        ]
        .into_iter()
        .flatten()
        .cloned();
        found
            .chain(holding.map(|check| check.reminder(self.messages())))
            .collect()
    }

    fn confidence(&self) -> Confidence {
        if matches!(self.status(), Status::Failure | Status::Redirected) {
            return Confidence::none();
        }
        let (project, fields) = (self.loaded(), self.loaded().fields);
        let targets = [fields.epic_spec, fields.include.stories]
            .map(|id| (project.pack.field(id).name.clone(), self.target_score()));
        let settings = fields.settings(&project.pack).map(|(id, field)| {
            (
                field.name.clone(),
                Score::of_field(id, self.doubts(), &project.pack),
            )
        });
        Confidence::new(self.score(), targets.into_iter().chain(settings))
    }

    /// A doubt about no one field is a doubt about what to run.
    pub(super) fn target_score(&self) -> Score {
        let project = self.loaded();
        Score::after(
            self.doubts().filter(|doubt| {
                doubt
                    .field
                    .is_none_or(|field| project.fields.is_target(field))
            }),
            &project.pack,
        )
    }

    pub(crate) fn trace(&self) -> Vec<TraceEntry> {
        let project = self.loaded();
        let said = self.wish.turns.iter().flat_map(|turn| {
            let answer = (turn.answer > 0).then_some(turn.answer);
            let of_turn = move |entry| TraceEntry {
                answer,
                answer_text: answer.map(|_| turn.request.text.clone()),
                ..entry
            };
            turn.request.trace().into_iter().map(of_turn)
        });
        let unstated = project
            .fields
            .settings(&project.pack)
            .filter(|(id, _)| self.wish.stated(*id).next().is_none());
        let defaults = unstated
            .filter(|_| !self.wish.include.is_empty())
            .filter_map(|(id, field)| {
                let fallback = &project.config.defaults[usize::from(id)];
                Some(TraceEntry::of_setting(
                    field,
                    self.wish.value(id, project)?,
                    fallback.origin,
                    Some(fallback.source.clone()),
                ))
            });
        said.chain(self.decided.iter().cloned())
            .chain(defaults)
            .collect()
    }
}
