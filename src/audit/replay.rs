//! Replaying requests under the rules in force, beside how they used to read.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use super::account::Logged;
use super::baseline::Baseline;
use super::diff::{Change, DefaultChange, Diff};
use super::reader::Reader;
use super::reading::{Reading, Reply};
use super::requests::{self, Entry, Input, Key, Skipped};
use super::secrets::Secrets;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::pack::text::problem::{Problem, msg};
use crate::parse::trace::TraceKind;
use crate::rules::Rules;
use crate::workbench::written;

/// A comparison that is ready to run. Only changes are kept, so a log may be of any length.
pub(crate) struct Replay<'a> {
    reader: Reader,
    secrets: Secrets,
    /// The only pack to replay, and that of a request that names none.
    pack: Option<&'a str>,
    lang: Lang,
    requests: usize,
    /// By request and old outcome: a log may hold one request as several sets of rules read it.
    changes: IndexMap<(Key, Option<String>), Change>,
    /// The ids of the rules that matched, then or now.
    exercised: HashSet<String>,
}

impl<'a> Replay<'a> {
    pub fn new(rules: &Rules, pack: Option<&'a str>, lang: Lang) -> Result<Self, Error> {
        pack.map(|name| rules.pack(name)).transpose()?;
        Ok(Self {
            reader: Reader::new(rules),
            secrets: Secrets::of(rules)?,
            pack,
            lang,
            requests: 0,
            changes: IndexMap::new(),
            exercised: HashSet::new(),
        })
    }

    /// Against the readings that the inputs themselves record.
    pub fn against_recorded(mut self, inputs: Vec<Input>) -> Result<Diff, Error> {
        let skipped = requests::for_each(inputs, self.pack, |mut entry| {
            let recorded = entry.reading.take();
            let mut before = recorded.ok_or_else(|| entry.error(msg!("diff.nothing_recorded")))?;
            let after = self.reader.read(&entry.key);
            if before.defaults.is_none() {
                self.complete(&mut before, &after, &entry);
            }
            self.compare(entry.key, Some(before), after);
            Ok(())
        })?;
        Ok(self.finish(&skipped, &Rules::builtin()))
    }

    /// Against what other rules make of the same requests.
    pub fn against_rules(mut self, inputs: Vec<Input>, base: &Rules) -> Result<Diff, Error> {
        let mut old = Reader::new(base);
        let skipped = requests::for_each(inputs, self.pack, |entry| {
            let key = entry.key.masked(&self.secrets);
            let (before, after) = (old.read(&key), self.reader.read(&key));
            self.compare(key, Some(before), after);
            Ok(())
        })?;
        Ok(self.finish(&skipped, base))
    }

    /// Against a baseline: its own requests, and those of the inputs. Also gives the baseline that accepts the changes.
    pub fn against_baseline(
        mut self,
        inputs: Vec<Input>,
        Baseline(baseline): Baseline,
    ) -> Result<(Diff, Baseline), Error> {
        let only = self.pack;
        let in_scope = |key: &Key| only.is_none_or(|pack| pack == key.pack);
        let known: IndexSet<Key> = baseline
            .keys()
            .filter(|key| in_scope(key))
            .cloned()
            .collect();
        let mut listed = IndexSet::new();
        let mut skipped = if inputs.is_empty() && !known.is_empty() {
            listed.clone_from(&known);
            Skipped::default()
        } else {
            requests::for_each(inputs, only, |entry| {
                listed.insert(entry.key);
                Ok(())
            })?
        };
        let stored =
            IndexSet::<_>::from_iter(listed.iter().map(|key| self.as_stored(key, &baseline)));
        // Striking a request off the list must not hide what has become of it.
        for key in stored.union(&known) {
            let after = self.reader.read(key);
            let before = baseline.get(key).map(|old| Reading {
                defaults: old.defaults.clone().or_else(|| after.defaults.clone()),
                ..old.clone()
            });
            self.compare(key.clone(), before, after);
        }
        if known.iter().any(|key| baseline[key].defaults.is_none()) {
            skipped
                .problems
                .push(Problem::warning(msg!("diff.no_defaults")));
        }

        let listed = IndexSet::<_>::from_iter(listed.iter().map(|key| key.masked(&self.secrets)));
        let mut accepted = baseline;
        accepted.retain(|key, _| !in_scope(key) || listed.contains(key));
        for key in listed {
            let reading = self.reader.read(&key);
            accepted.insert(key, reading);
        }
        let dropped = known
            .difference(&stored)
            .map(|key| self.secrets.mask(&key.input));
        let diff = Diff {
            dropped: dropped.collect(),
            ..self.finish(&skipped, &Rules::builtin())
        };
        Ok((diff, Baseline(accepted)))
    }

    /// A line may date from before its secret was known for one, or from when only the words were kept.
    fn as_stored(&self, key: &Key, baseline: &IndexMap<Key, Reading>) -> Key {
        let bare = Key::new(&key.pack, &key.input);
        match baseline.get(&bare) {
            _ if baseline.contains_key(key) => key.clone(),
            Some(old) if old.defaults.is_none() => bare,
            _ => key.masked(&self.secrets),
        }
    }

    /// A reading of the first release has no defaults or answers, but the rest of its record shows some.
    fn complete(&mut self, before: &mut Reading, after: &Reading, entry: &Entry<'_>) {
        let mut defaults = after.defaults.clone().unwrap_or_default();
        before.answers.clone_from(&after.answers);
        let mut is_reread = false;
        if let Ok(Logged { account, .. }) = Logged::of(entry, &self.secrets) {
            defaults.extend(account.defaults());
            // An answer in the trace settled a doubt or made a change, and so was no yes or no.
            let is_traced = account.trace.iter().any(|step| {
                step.entry.answer == Some(entry.key.answers.len())
                    && step.entry.kind != TraceKind::Unknown
            });
            let has_ended = [Reply::CONFIRMED, Reply::REJECTED].contains(&account.status.as_str());
            is_reread = has_ended
                && !is_traced
                && (account.status == Reply::CONFIRMED) != after.is_confirmed();
            if let Some(last) = before.answers.last_mut().filter(|_| is_reread) {
                *last = Reply::new(account.status, IndexMap::new());
            }
        }
        defaults.retain(|field, _| !before.values.contains_key(field));
        before.defaults = Some(defaults);
        if !is_reread && !entry.key.answers.is_empty() {
            // The rules that read the answers are not new: they were never recorded.
            let own = self.reader.read(&entry.key.unanswered()).matches.len();
            before
                .matches
                .extend(after.matches.iter().skip(own).cloned());
        }
    }

    fn compare(&mut self, key: Key, before: Option<Reading>, after: Reading) {
        self.requests += 1;
        let matches = before
            .iter()
            .chain([&after])
            .flat_map(|reading| &reading.matches);
        self.exercised
            .extend(matches.map(|found| found.rule.clone()));
        if before.as_ref().is_some_and(|old| old.agrees_with(&after)) {
            return;
        }
        let masked = key.masked(&self.secrets);
        let shown = |reading: Reading| {
            if masked == key {
                return reading;
            }
            let mut line = json!({"input": key.input, "answers": key.answers, "reading": reading});
            self.secrets.scrub(&mut line);
            serde_json::from_value(line["reading"].take()).unwrap_or(Reading {
                matches: Vec::new(),
                unmatched: Vec::new(),
                ..reading
            })
        };
        let (before, after) = (before.map(shown), shown(after));
        let outcome = |old: &Reading| {
            format!(
                "{:?}",
                (
                    &old.values,
                    old.level,
                    &old.error,
                    &old.defaults,
                    &old.answers
                )
            )
        };
        let slot = self
            .changes
            .entry((masked.clone(), before.as_ref().map(outcome)));
        slot.or_insert_with(|| Change::new(masked, before, after, self.reader.rules()))
            .count += 1;
    }

    fn finish(self, skipped: &Skipped, base: &Rules) -> Diff {
        let rules = self.reader.rules();
        let mut changes: Vec<Change> = self.changes.into_values().collect();
        changes.sort_by_key(|change| (change.kind, std::cmp::Reverse(change.count)));
        let mut unexercised = written::edited(base, rules, self.pack);
        unexercised.retain(|edited| !self.exercised.contains(&edited.rule));
        Diff {
            requests: self.requests,
            defaults: DefaultChange::among(&changes, rules),
            changes,
            unexercised,
            dropped: Vec::new(),
            skipped: skipped.count,
            warnings: rules.messages(self.lang).diagnose_all(&skipped.problems),
            rules: rules.digest().into(),
        }
    }
}
