//! The result of routing a message.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::card::Card;
use super::checks::Checks;
use super::dialogue::Settled;
use super::explain::Tally;
use super::intent::{ChatTag, Intent};
use super::questions::Questions;
use super::tasks::Task;
use crate::base::diagnostic::Diagnostic;
use crate::base::lang::Lang;
use crate::decision::Decision;
use crate::engine::confidence::Score;
use crate::parse::trace::TraceEntry;

/// Where a message should go, and why.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Routed {
    /// The final route. It is given even where `decision` asks about it.
    pub intent: Intent,
    /// What it means, for people.
    #[serde(skip)]
    pub(crate) meaning: String,
    /// How sure the route is.
    pub confidence: Score,
    /// The next likeliest intent, where the route is not high.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runner_up: Option<Intent>,
    /// The route from the message's words alone, before a profile, a root or an answer had a say.
    pub first_reading: Intent,
    /// What made the final route differ from the first reading.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rerouted_by: Vec<String>,
    /// The phrases that speak for the route, as typed.
    pub evidence: Vec<String>,
    /// The kind of `dev` or `other` work, where the words say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtype: Option<String>,
    /// For a chat about the agent's own rules, how to answer it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chat_tag: Option<ChatTag>,
    /// The three questions, which `chat` and `resume` skip.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub questions: Option<Questions>,
    /// The independent tasks in order, if there are two or more.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tasks: Vec<Task>,
    /// How to go about those tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub advice: Option<String>,
    /// The Intent Expansion Card, for every intent but `chat`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub card: Option<Card>,
    #[serde(flatten)]
    pub(crate) checks: Checks,
    /// Whether the workflow may start: nothing is left to ask, and no check stands in the way.
    pub ready: bool,
    /// The decisions that have been answered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Settled>,
    /// What to ask the user before starting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// Answers that could not be used, and files under the root that had to be passed over.
    pub warnings: Vec<Diagnostic>,
    /// The language of its texts.
    pub lang: Lang,
    /// A digest of the rules in force.
    pub rules: Arc<str>,
    /// With `explain`, how each stretch of the message was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace: Option<Vec<TraceEntry>>,
    /// With `explain`, how the evidence was counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tally: Option<Tally>,
}
