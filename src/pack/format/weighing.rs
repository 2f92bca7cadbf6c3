//! The tables that weigh evidence: scopes, which read it in context, and verdicts, which count it.

use serde::{Deserialize, Serialize};

use super::located::{Entries, Located};

/// The `lists` and `weights` that the engine reads, each under the name of its pack and a dot.
const SETTINGS: [&str; 12] = [
    "background",
    "code_openings",
    "error_endings",
    "heard_in.code",
    "heard_in.link",
    "heard_in.log",
    "heard_in.path",
    "heard_in.quote",
    "heard_in.withdrawn",
    "log_marks",
    "log_openings",
    "tie",
];

pub(crate) fn is_setting(key: &str) -> bool {
    key.split_once('.')
        .is_some_and(|(_, name)| SETTINGS.contains(&name))
}

/// An intent wins `over` another that leads it narrowly, `when` there is any of some evidence.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TieDraft {
    pub over: Located,
    pub when: Vec<Located>,
}

/// Scales some kinds of evidence by the words around them.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ScopeDraft {
    pub id: Located,
    /// For the table's reader only.
    #[serde(default, rename = "reason")]
    _reason: String,
    /// Its conditions see the evidence as the stages before this one left it.
    #[serde(default)]
    pub stage: u8,
    pub of: Vec<Located>,
    /// All of these must hold.
    #[serde(default)]
    pub when: Vec<Near<Vec<Located>>>,
    /// None of these may hold.
    #[serde(default)]
    pub unless: Vec<Near<Vec<Located>>>,
    pub times: f64,
}

/// Where, seen from one phrase, any of some kinds of evidence is found.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Near<Kinds> {
    /// Nothing but fillers comes before the phrase in its clause.
    Opens,
    /// In the phrase itself.
    Own(Kinds),
    /// In the phrase just before it in its clause, fillers aside.
    Previous(Kinds),
    /// In the phrase just after it.
    Next(Kinds),
    /// Anywhere before it in its clause.
    Earlier(Kinds),
    /// Anywhere after it in its clause.
    Later(Kinds),
    /// In any other phrase of its sentence.
    Sentence(Kinds),
    /// Anywhere before it in the text.
    Before(Kinds),
    /// Anywhere after it in the text.
    After(Kinds),
}

impl<Kinds> Near<Kinds> {
    pub fn map<T>(&self, change: impl FnOnce(&Kinds) -> T) -> Near<T> {
        match self {
            Self::Opens => Near::Opens,
            Self::Own(kinds) => Near::Own(change(kinds)),
            Self::Previous(kinds) => Near::Previous(change(kinds)),
            Self::Next(kinds) => Near::Next(change(kinds)),
            Self::Earlier(kinds) => Near::Earlier(change(kinds)),
            Self::Later(kinds) => Near::Later(change(kinds)),
            Self::Sentence(kinds) => Near::Sentence(change(kinds)),
            Self::Before(kinds) => Near::Before(change(kinds)),
            Self::After(kinds) => Near::After(change(kinds)),
        }
    }
}

/// One row of a decision table over the evidence of a whole text.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct VerdictDraft {
    pub id: Located,
    #[serde(default)]
    pub reason: String,
    /// The row holds as strongly as the weakest of these,
    #[serde(default)]
    pub when: Vec<Located>,
    /// and gives way as far as the strongest of these is there.
    #[serde(default)]
    pub unless: Vec<Located>,
    /// Points for values of the pack's `Enum` fields.
    pub adds: Entries<f64>,
}
