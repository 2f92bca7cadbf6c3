//! A pack's kinds of evidence, scopes and verdicts, with their names resolved.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::intent::IntentId;
use crate::pack::format::weighing::Near;

/// A set of kinds of evidence: a bit for each of [`Weighing::kinds`].
pub(crate) type Kinds = u128;

/// The points of an intent that a phrase names outright.
pub(crate) const SAID_POINTS: f64 = 12.0;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Weighing {
    /// Whether the pack's rules are evidence, so that it weighs a message as a whole.
    pub applies: bool,
    /// Sorted.
    pub kinds: Vec<String>,
    /// By stage, then by id.
    pub scopes: Vec<Scope>,
    /// By id.
    pub verdicts: Vec<Verdict>,
    /// For each outcome, the indexes of the verdicts that give it points, and how many.
    pub by_outcome: BTreeMap<String, Vec<(usize, f64)>>,
    /// For each intent, the kind of evidence that a phrase which names it is.
    pub said: Vec<Kinds>,
    pub ties: Vec<Tie>,
    /// The lead that still counts as a tie.
    pub tie_points: f64,
    /// The pack's `lists` that the engine reads, without the pack's name.
    pub lists: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tie {
    pub winner: IntentId,
    pub over: IntentId,
    pub when: Kinds,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scope {
    pub id: String,
    pub stage: u8,
    pub of: Kinds,
    pub when: Vec<Near<Kinds>>,
    pub unless: Vec<Near<Kinds>>,
    pub times: f64,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Verdict {
    pub id: String,
    /// `file:line`.
    pub source: String,
    pub reason: String,
    pub when: Kinds,
    pub unless: Kinds,
    pub adds: Vec<(String, f64)>,
}

impl Weighing {
    /// The set of just this kind, or the empty set if the pack has none of the name.
    pub fn kind(&self, name: &str) -> Kinds {
        let index = self.kinds.binary_search_by(|kind| kind.as_str().cmp(name));
        index.map_or(0, |index| 1 << index)
    }

    pub fn kinds<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Kinds {
        names.into_iter().fold(0, |set, name| set | self.kind(name))
    }

    pub fn list(&self, name: &str) -> &[String] {
        self.lists.get(name).map_or(&[], Vec::as_slice)
    }

    /// The kinds that one of the [`lists`](Self::lists) names.
    pub fn listed(&self, name: &str) -> Kinds {
        self.kinds(self.list(name).iter().map(String::as_str))
    }

    /// Whether code, logs and the like are told apart in a message, which the pack asks for by
    /// saying what is heard in any of them.
    pub fn reads_pasted(&self) -> bool {
        self.applies && self.lists.keys().any(|name| name.starts_with("heard_in."))
    }

    /// The name of the first kind in a set.
    pub fn name(&self, kinds: Kinds) -> &str {
        let name = self.kinds.get(kinds.trailing_zeros() as usize);
        name.map_or("", String::as_str)
    }
}
