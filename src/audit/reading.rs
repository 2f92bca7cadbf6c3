//! What the rules alone make of a request: no status file or config has a part in it.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::engine::confidence::Level;
use crate::pack::intent::INTENT;
use crate::parse::Parsed;
use crate::parse::trace::{TraceEntry, TraceKind};
use crate::parse::value::Value;
use crate::route::Routed;
use crate::rules::Rules;

/// One request as one set of rules reads it. It names no file or line, so it stays true as tables move.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Reading {
    /// What the request states.
    pub values: IndexMap<String, Value>,
    /// How far that can be trusted.
    pub level: Level,
    /// The type of the error, if it could not be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The rules that it came from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub matches: Vec<Match>,
    /// The words that no rule matched.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unmatched: Vec<String>,
    /// For a route, the words that speak for its intent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub grounds: Vec<String>,
    /// What the pack gives where the request says nothing. The first release kept none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defaults: Option<IndexMap<String, Value>>,
    /// What each answer does.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<Reply>,
}

/// What the rules make of one answer.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Reply {
    /// Where it leaves the request: a result's `status`, or `modify`.
    pub status: String,
    /// The values that it gives.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub values: IndexMap<String, Value>,
}

impl Reply {
    pub const CONFIRMED: &str = "confirmed";
    pub const REJECTED: &str = "rejected";
    pub const PENDING: &str = "pending";

    pub(super) fn new(status: impl Serialize, values: IndexMap<String, Value>) -> Self {
        let status = serde_json::json!(status)
            .as_str()
            .unwrap_or_default()
            .into();
        Self { status, values }
    }
}

/// What one rule did with some words.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Match {
    /// The rule's id.
    pub rule: String,
    /// The words.
    pub text: String,
    /// `field = value`, or else the part that the words played.
    pub effect: String,
}

impl Reading {
    /// Whether a caller would act on both alike. Which rules matched makes no difference to that.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.agrees_but_for_defaults(other) && self.defaults == other.defaults
    }

    pub fn agrees_but_for_defaults(&self, other: &Self) -> bool {
        (&self.values, self.level, &self.error, &self.answers)
            == (&other.values, other.level, &other.error, &other.answers)
    }

    /// Whether its last answer is a yes.
    pub fn is_confirmed(&self) -> bool {
        (self.answers.last()).is_some_and(|reply| reply.status == Reply::CONFIRMED)
    }

    pub(super) fn failed(error: &Error, rules: &Rules) -> Self {
        let first = error.diagnostics(rules, Lang::En).into_iter().next();
        Self {
            values: IndexMap::new(),
            level: Level::Low,
            error: first.map(|diagnostic| diagnostic.kind),
            matches: Vec::new(),
            unmatched: Vec::new(),
            grounds: Vec::new(),
            defaults: None,
            answers: Vec::new(),
        }
    }
}

impl From<Parsed> for Reading {
    fn from(parsed: Parsed) -> Self {
        let intent = parsed
            .intent()
            .map(|it| (INTENT.into(), Value::Text(it.into())));
        let values = parsed.values.iter();
        let values = values.map(|(name, value)| (name.into(), value.clone()));
        Self {
            values: intent.into_iter().chain(values).collect(),
            level: parsed.confidence.level,
            error: parsed.errors.into_iter().next().map(|error| error.kind),
            matches: Match::all(parsed.trace.unwrap_or_default()),
            unmatched: parsed.unmatched,
            grounds: Vec::new(),
            defaults: None,
            answers: Vec::new(),
        }
    }
}

impl From<Routed> for Reading {
    fn from(routed: Routed) -> Self {
        let mut trace = routed.trace.unwrap_or_default();
        // A clue's effect is its evidence, which stays the same whichever intent wins.
        trace.iter_mut().for_each(|entry| entry.field = None);
        let unknown = trace
            .iter()
            .filter(|entry| entry.kind == TraceKind::Unknown);
        Self {
            values: [(INTENT.into(), Value::Text(routed.intent.as_str().into()))].into(),
            level: routed.confidence.level,
            error: None,
            unmatched: unknown.map(|entry| entry.text.clone()).collect(),
            matches: Match::all(trace),
            grounds: routed.evidence,
            defaults: None,
            answers: Vec::new(),
        }
    }
}

impl Match {
    fn all(trace: Vec<TraceEntry>) -> Vec<Self> {
        trace.into_iter().filter_map(Self::of).collect()
    }

    fn of(entry: TraceEntry) -> Option<Self> {
        let effect = match (entry.kind, entry.field.zip(entry.value), entry.detail) {
            (TraceKind::Lost, ..) => return None,
            (_, Some((field, value)), _) => format!("{field} = {value}"),
            (_, None, Some(detail)) => detail,
            (kind, None, None) => format!("{kind:?}"),
        };
        Some(Self {
            rule: entry.rule?,
            text: entry.text,
            effect,
        })
    }
}
