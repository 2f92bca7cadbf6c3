//! The readings that changed.

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::causes::{self, Cause};
use super::reading::Reading;
use super::replies::REPLY_PACK;
use super::requests::Key;
use crate::base::diagnostic::Diagnostic;
use crate::engine::confidence::Level;
use crate::parse::value::Value;
use crate::rules::Rules;
use crate::workbench::written::EditedRule;

/// What the rules in force read differently.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Diff {
    /// How many requests were replayed.
    pub requests: usize,
    /// The changed readings, those that would now be acted on unasked first.
    pub changes: Vec<Change>,
    /// The defaults that have changed. Each request that takes one is among the `changes`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub defaults: Vec<DefaultChange>,
    /// The rules that differ from the base, or else from the built-in ones, and that no request exercised.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unexercised: Vec<EditedRule>,
    /// The baseline's requests that the list no longer has. They are replayed until it is updated.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<String>,
    /// How many lines held no request.
    pub skipped: usize,
    /// The first few of those lines.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Diagnostic>,
    /// A digest of the rules in force.
    pub rules: String,
}

/// One request that reads differently.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Change {
    /// What the change means for a caller.
    pub kind: ChangeKind,
    #[serde(flatten)]
    pub key: Key,
    /// How many times it was met.
    pub count: usize,
    /// The old reading. Absent for a request that the baseline lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Reading>,
    /// The reading now.
    pub after: Reading,
    /// The rules that act differently on it. With none, a field, penalty or threshold has changed.
    pub causes: Vec<Cause>,
}

/// From the most to the least in need of a look.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ChangeKind {
    /// A person would have been asked and now will not be, or an answer now confirms.
    NewlyConfident,
    /// Confident both times, of different values.
    ConfidentlyDifferent,
    /// A person will now be asked.
    NoLongerConfident,
    /// A person is asked both times.
    Changed,
    /// The baseline has no reading for it.
    New,
}

/// A default that is not what it was.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct DefaultChange {
    /// The pack.
    pub pack: String,
    /// The field.
    pub field: String,
    /// The old default, if it had one.
    pub before: Option<Value>,
    /// The default now, if it has one.
    pub after: Option<Value>,
    /// How many requests take it.
    pub count: usize,
    /// Where the field is written, as `file:line`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

impl Diff {
    /// The changes that `defaults` does not account for.
    pub fn rereadings(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| {
            let before = change.before.as_ref();
            before.is_none_or(|old| !old.agrees_but_for_defaults(&change.after))
        })
    }
}

impl Change {
    pub(super) fn new(key: Key, before: Option<Reading>, after: Reading, rules: &Rules) -> Self {
        let was_confident = before.as_ref().map(|old| old.level == Level::High);
        let is_newly_confirmed = after.is_confirmed() && !before.iter().any(Reading::is_confirmed);
        let kind = match (was_confident, after.level == Level::High) {
            (None, _) => ChangeKind::New,
            _ if is_newly_confirmed => ChangeKind::NewlyConfident,
            (Some(false), true) => ChangeKind::NewlyConfident,
            (Some(true), true) => ChangeKind::ConfidentlyDifferent,
            (Some(true), false) => ChangeKind::NoLongerConfident,
            (Some(false), false) => ChangeKind::Changed,
        };
        let packs = [&key.pack, REPLY_PACK].map(|name| rules.pack(name).ok().map(|pack| &**pack));
        let packs = Vec::from_iter(packs.into_iter().flatten());
        let causes = before
            .as_ref()
            .map(|old| causes::find(&old.matches, &after.matches, &packs));
        Self {
            kind,
            key,
            count: 0,
            causes: causes.unwrap_or_default(),
            before,
            after,
        }
    }

    /// The fields that neither reading states, each with its old and new default where they differ.
    pub(super) fn defaults(&self) -> Vec<(&String, [Option<&Value>; 2])> {
        let Some(before) = &self.before else {
            return Vec::new();
        };
        let sides = [before, &self.after];
        let fields = sides
            .iter()
            .flat_map(|side| &side.defaults)
            .flat_map(IndexMap::keys);
        let fields = IndexSet::<_>::from_iter(fields).into_iter();
        fields
            .filter(|&field| sides.iter().all(|side| !side.values.contains_key(field)))
            .map(|field| (field, sides.map(|side| side.defaults.as_ref()?.get(field))))
            .filter(|(_, [old, new])| old != new)
            .collect()
    }
}

impl DefaultChange {
    pub(super) fn among(changes: &[Change], rules: &Rules) -> Vec<Self> {
        let mut counts = IndexMap::<_, usize>::new();
        for change in changes {
            for default in change.defaults() {
                *counts.entry((&change.key.pack, default)).or_default() += change.count;
            }
        }
        let source = |pack: &str, field: &str| {
            let pack = rules.pack(pack).ok()?;
            Some(pack.field(pack.field_id(field)?).source.clone())
        };
        let counts = counts.into_iter();
        counts
            .map(|((pack, (field, [before, after])), count)| Self {
                pack: pack.clone(),
                field: field.clone(),
                before: before.cloned(),
                after: after.cloned(),
                count,
                source: source(pack, field),
            })
            .collect()
    }
}
