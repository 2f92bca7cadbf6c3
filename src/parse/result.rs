//! What parsing returns.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Parser;
use super::intents::Intended;
use super::questions::{Asking, Outcome};
use super::request::Concern;
use super::trace::TraceEntry;
use super::value::Value;
use crate::base::by_name::ByName;
use crate::base::diagnostic::Diagnostic;
use crate::decision::{Decision, Round};
use crate::engine::confidence::{Confidence, Score};
use crate::pack::Cause;
use crate::pack::text::problem::{Problem, msg};

/// How far a request has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// Read. Look at `confidence` before acting on it.
    Parsed,
    /// A `decision` or a `question` waits for an answer.
    Pending,
    /// An answer called it off.
    Rejected,
    /// See `errors`.
    Failure,
}

/// One request, as a pack reads it.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Parsed {
    /// How far it has come.
    pub status: Status,
    #[serde(flatten)]
    pub(crate) intended: Option<Intended>,
    /// Only what the request, and the answers about it, state.
    pub values: ByName<Value>,
    /// The pack's defaults for the other fields.
    #[serde(default, skip_serializing_if = "ByName::is_empty")]
    pub defaults: ByName<Value>,
    /// How far the values can be trusted.
    pub confidence: Confidence,
    /// The words that no rule matched.
    pub unmatched: Vec<String>,
    /// What lowered the confidence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Concern>,
    /// A choice between readings, when pending.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Box<Decision>>,
    /// A value to type, when pending.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Question>,
    /// Reminders, and answers that could not be used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Diagnostic>,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Diagnostic>,
    /// A digest of the rules in force.
    pub rules: Arc<str>,
    /// Every stretch of the request, and what it did. Only when asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<TraceEntry>>,
}

/// A request for something to be typed.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Question {
    /// The required field that has no value. Absent where the whole request is to be said again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// What to ask.
    pub prompt: String,
}

impl Parser {
    pub(super) fn result(&self) -> Parsed {
        let request = &self.request;
        let failed = self.problems.iter().any(Problem::is_error);
        let is_open = !failed && self.outcome != Outcome::Cancel;
        let decision = self
            .asking()
            .filter(|_| is_open && self.outcome == Outcome::Settled)
            .map(|asking| Box::new(asking.decision));
        let question = (is_open && decision.is_none())
            .then(|| self.question())
            .flatten();
        let status = match self.outcome {
            _ if failed => Status::Failure,
            Outcome::Cancel => Status::Rejected,
            _ if decision.is_some() || question.is_some() => Status::Pending,
            _ => Status::Parsed,
        };
        let problems = self.rules.passed_over().iter().chain(&self.problems);
        let reminders = request.holding_checks();
        let reminders = reminders.map(|check| check.reminder(self.messages()));
        let problems = problems
            .cloned()
            .chain(reminders)
            .chain(request.lacking_lists());
        let (errors, warnings) = problems
            .map(|problem| self.messages().diagnose(&problem))
            .partition(|found| found.severity == crate::Severity::Error);
        Parsed {
            status,
            intended: request.intended(),
            values: request.values(),
            defaults: request.defaults(),
            confidence: Confidence::new(self.score(), request.field_scores()),
            unmatched: request.unmatched().map(str::to_owned).collect(),
            doubts: request.concerns().collect(),
            decision,
            question,
            warnings,
            errors,
            rules: self.rules.shared_digest(),
            trace: self.explain.then(|| request.trace()),
        }
    }

    /// Whether a request that has just been read is `parsed`, with no warning.
    pub(super) fn is_plainly_parsed(&self) -> bool {
        self.problems.is_empty()
            && self.rules.passed_over().is_empty()
            && self.conflicts().next().is_none()
            && self.request.missing().next().is_none()
            && self.request.holding_checks().next().is_none()
    }

    /// A request that states nothing, or lacks something required, cannot be acted on at all.
    pub(super) fn score(&self) -> Score {
        let request = &self.request;
        if request.reading.standing().next().is_none() || request.missing().next().is_some() {
            return Score::NONE;
        }
        request.score()
    }

    /// The indexes of the open doubts that are choices between readings. Others only lower the confidence.
    fn conflicts(&self) -> impl Iterator<Item = usize> {
        let causes = [
            Cause::CONTRADICTION,
            Cause::CONFLICT,
            Cause::OPEN_READING,
            Cause::AMBIGUOUS_PHRASE,
            Cause::CLOSE_INTENTS,
        ];
        let doubts = self.request.reading.doubts.iter().enumerate();
        doubts
            .filter(move |(_, doubt)| !doubt.settled && causes.contains(&doubt.cause))
            .map(|(index, _)| index)
    }

    pub(super) fn asking(&self) -> Option<Asking> {
        let mut conflicts = self.conflicts();
        let doubt = conflicts.next()?;
        Some(self.request.ask(
            doubt,
            Round::new(self.rounds + 1, conflicts.count()),
            self.messages(),
        ))
    }

    fn question(&self) -> Option<Question> {
        if self.outcome == Outcome::Rephrase {
            return Some(Question {
                field: None,
                prompt: self.messages().label("answer.say_again"),
            });
        }
        let (field, messages) = (
            self.request.pack.field(self.request.missing().next()?),
            self.messages(),
        );
        let label = messages.wording(&field.label);
        let prompt = match field.choices() {
            [] => msg!("answer.type_value", field = label),
            choices => msg!(
                "answer.type_choice",
                field = label,
                choices = messages.join(choices)
            ),
        };
        Some(Question {
            field: Some(field.name.to_string()),
            prompt: messages.text(prompt),
        })
    }
}
