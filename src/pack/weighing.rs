//! A pack's kinds of evidence, scopes and verdicts, with their names resolved.

use serde::{Deserialize, Serialize};

use crate::pack::format::weighing::Near;

/// A set of kinds of evidence: a bit for each of [`Weighing::kinds`].
pub(crate) type Kinds = u128;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Weighing {
    /// Sorted.
    pub kinds: Vec<String>,
    /// By stage, then by id.
    pub scopes: Vec<Scope>,
    /// By id.
    pub verdicts: Vec<Verdict>,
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

    /// The name of the first kind in a set.
    pub fn name(&self, kinds: Kinds) -> &str {
        let name = self.kinds.get(kinds.trailing_zeros() as usize);
        name.map_or("", String::as_str)
    }
}
