//! Replaying requests under the rules in force, and finding the readings that changed.

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::baseline::{Baseline, Key};
use super::causes::{self, Cause};
use super::reader::Reader;
use super::reading::Reading;
use super::requests::{self, Entry, Input, Skipped};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::engine::confidence::Level;
use crate::pack::text::problem::msg;
use crate::rules::Rules;

/// What the rules in force read differently.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Diff {
    /// How many requests were replayed.
    pub requests: usize,
    /// The changed readings, those that would now be acted on unasked first.
    pub changes: Vec<Change>,
    /// The baseline's requests that the list no longer has.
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
    /// The pack that read it.
    pub pack: String,
    /// The request.
    pub input: String,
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
    /// A person would have been asked, and now will not be.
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

/// A comparison that is ready to run. Only changes are kept, so a log may be of any length.
pub(crate) struct Replay<'a> {
    reader: Reader,
    /// The only pack to replay, and that of a request that names none.
    pack: Option<&'a str>,
    lang: Lang,
    requests: usize,
    /// By request and old outcome: a log may hold one request as several sets of rules read it.
    changes: IndexMap<(Key, Option<String>), Change>,
}

impl<'a> Replay<'a> {
    pub fn new(rules: &Rules, pack: Option<&'a str>, lang: Lang) -> Result<Self, Error> {
        pack.map(|name| rules.pack(name)).transpose()?;
        Ok(Self {
            reader: Reader::new(rules),
            pack,
            lang,
            requests: 0,
            changes: IndexMap::new(),
        })
    }

    /// Against the readings that the inputs themselves record.
    pub fn against_recorded(self, inputs: Vec<Input>) -> Result<Diff, Error> {
        self.against(inputs, |entry| {
            let recorded = entry.reading.take();
            recorded.ok_or_else(|| entry.error(msg!("diff.nothing_recorded")))
        })
    }

    /// Against what other rules make of the same requests.
    pub fn against_rules(self, inputs: Vec<Input>, base: &Rules) -> Result<Diff, Error> {
        let mut base = Reader::new(base);
        self.against(inputs, |entry| Ok(base.read(&entry.pack, &entry.input)))
    }

    /// Against a baseline: its own requests, unless there are inputs. Also gives the baseline that accepts the changes.
    pub fn against_baseline(
        mut self,
        inputs: Vec<Input>,
        Baseline(mut baseline): Baseline,
    ) -> Result<(Diff, Baseline), Error> {
        let only = self.pack;
        let in_scope = |key: &&Key| only.is_none_or(|pack| pack == key.0);
        let known: IndexSet<Key> = baseline.keys().filter(in_scope).cloned().collect();
        let mut listed = IndexSet::new();
        let skipped = if inputs.is_empty() && !known.is_empty() {
            listed.clone_from(&known);
            Skipped::default()
        } else {
            requests::for_each(inputs, only, |entry| {
                listed.insert((entry.pack, entry.input));
                Ok(())
            })?
        };
        for key in &listed {
            let after = self.reader.read(&key.0, &key.1);
            let before = baseline.insert(key.clone(), after.clone());
            self.compare(key.clone(), before, after);
        }
        baseline.retain(|key, _| listed.contains(key) || !known.contains(key));
        let dropped = known.difference(&listed).map(|(_, input)| input.clone());
        let diff = Diff {
            dropped: dropped.collect(),
            ..self.finish(&skipped)
        };
        Ok((diff, Baseline(baseline)))
    }

    fn against(
        mut self,
        inputs: Vec<Input>,
        mut before: impl FnMut(&mut Entry<'_>) -> Result<Reading, Error>,
    ) -> Result<Diff, Error> {
        let skipped = requests::for_each(inputs, self.pack, |mut entry| {
            let before = before(&mut entry)?;
            let after = self.reader.read(&entry.pack, &entry.input);
            self.compare((entry.pack, entry.input), Some(before), after);
            Ok(())
        })?;
        Ok(self.finish(&skipped))
    }

    fn compare(&mut self, key: Key, before: Option<Reading>, after: Reading) {
        self.requests += 1;
        if before.as_ref().is_some_and(|old| old.agrees_with(&after)) {
            return;
        }
        let outcome = |old: &Reading| format!("{:?}", (&old.values, old.level, &old.error));
        let slot = self
            .changes
            .entry((key.clone(), before.as_ref().map(outcome)));
        slot.or_insert_with(|| Change::new(key, before, after, self.reader.rules()))
            .count += 1;
    }

    fn finish(self, skipped: &Skipped) -> Diff {
        let rules = self.reader.rules();
        let mut changes: Vec<Change> = self.changes.into_values().collect();
        changes.sort_by_key(|change| (change.kind, std::cmp::Reverse(change.count)));
        Diff {
            requests: self.requests,
            changes,
            dropped: Vec::new(),
            skipped: skipped.count,
            warnings: rules.messages(self.lang).diagnose_all(&skipped.problems),
            rules: rules.digest().into(),
        }
    }
}

impl Change {
    fn new((pack, input): Key, before: Option<Reading>, after: Reading, rules: &Rules) -> Self {
        let was_confident = before.as_ref().map(|old| old.level == Level::High);
        let kind = match (was_confident, after.level == Level::High) {
            (Some(false), true) => ChangeKind::NewlyConfident,
            (Some(true), true) => ChangeKind::ConfidentlyDifferent,
            (Some(true), false) => ChangeKind::NoLongerConfident,
            (Some(false), false) => ChangeKind::Changed,
            (None, _) => ChangeKind::New,
        };
        let causes = before
            .as_ref()
            .map(|old| causes::find(&old.matches, &after.matches, rules.pack(&pack).ok()));
        Self {
            kind,
            pack,
            input,
            count: 0,
            causes: causes.unwrap_or_default(),
            before,
            after,
        }
    }
}
