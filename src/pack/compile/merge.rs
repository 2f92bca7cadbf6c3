//! Laying the tables of every layer over one another, into one draft of a pack.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;

use super::forgotten::Forgotten;
use crate::pack::format::located::{Entries, Located};
use crate::pack::format::table::{
    CheckDraft, FieldDraft, FittedDraft, IntentDraft, RuleDraft, RunnerDraft, ThresholdsDraft,
};
use crate::pack::format::values::{NumberWord, SlotList};
use crate::pack::format::weighing::{ScopeDraft, VerdictDraft, is_setting};
use crate::pack::format::{COMMON, File};
use crate::pack::text::problem::{Message, Problem, msg};
use crate::pack::text::suggest::nearest_at_first;

/// Something from a table, with the file and the name that it stands under.
#[derive(Debug)]
pub(crate) struct Written<'a, T> {
    pub file: &'a File,
    pub name: &'a Located,
    pub value: &'a T,
}

impl<T> Written<'_, T> {
    pub fn error(&self, message: Message) -> Problem {
        self.file.error(self.name, message)
    }

    pub fn place(&self) -> String {
        self.file.place(self.name)
    }
}

/// Things that a higher layer replaces, by name.
type Replaced<'a, T> = BTreeMap<&'a str, Written<'a, T>>;
/// Things that every layer adds to, by name.
type Extended<'a, T> = BTreeMap<&'a str, Vec<Written<'a, T>>>;

#[derive(Debug, Default)]
pub(crate) struct Draft<'a> {
    /// Each field's declarations, lowest layer first.
    pub fields: IndexMap<&'a str, Vec<Written<'a, FieldDraft>>>,
    /// Each intent's declarations, likewise.
    pub intents: IndexMap<&'a str, Vec<Written<'a, IntentDraft>>>,
    /// The lists that the engine reads, without the pack's name.
    pub lists: BTreeMap<String, Vec<String>>,
    pub tie_points: f64,
    pub classes: Extended<'a, Vec<Located>>,
    pub slips: Extended<'a, Vec<Located>>,
    pub shapes: Replaced<'a, Located>,
    pub rules: Replaced<'a, RuleDraft>,
    /// The rules that a higher layer switched off.
    pub disabled: Replaced<'a, RuleDraft>,
    /// Every id that a table switches off.
    pub switched_off: BTreeSet<&'a str>,
    pub forgotten: Forgotten,
    pub checks: Replaced<'a, CheckDraft>,
    /// The ids of the built-in rules.
    pub built_in: BTreeSet<&'a str>,
    /// Names that no longer exist. A table that uses one still loads.
    pub retired: BTreeSet<&'a str>,
    pub runners: Extended<'a, RunnerDraft>,
    pub default_runner: Option<(&'a File, &'a Located)>,
    pub evidence: Replaced<'a, String>,
    pub scopes: Replaced<'a, ScopeDraft>,
    pub verdicts: Replaced<'a, VerdictDraft>,
    /// The weights of the pack's intents.
    pub fitted: Option<(&'a File, &'a FittedDraft)>,
    /// Those of `common`.
    pub remarks: Option<(&'a File, &'a FittedDraft)>,
    pub numerals: Replaced<'a, i64>,
    pub ordinals: Replaced<'a, i64>,
    pub number_words: Replaced<'a, NumberWord>,
    pub slot_lists: Extended<'a, SlotList>,
    pub penalties: Replaced<'a, f64>,
    pub thresholds: Vec<(&'a File, ThresholdsDraft)>,
    pub show_defaults: Option<bool>,
    pub markup: Option<bool>,
}

impl<'a> Draft<'a> {
    pub fn merge(pack: &str, files: &[&'a File], problems: &mut Vec<Problem>) -> Self {
        let mut own: Vec<&File> = files
            .iter()
            .copied()
            .filter(|file| file.pack == pack || file.pack == COMMON)
            .collect();
        own.sort_by_key(|file| (file.layer, file.pack != COMMON, &file.source.name));
        let takes_common_rules = own
            .iter()
            .rev()
            .find_map(|file| file.table.common_rules)
            .unwrap_or(true);
        let mut draft = Self::default();
        for file in own {
            draft.add_tables(file, problems);
            draft.add_settings(pack, file);
            if takes_common_rules || file.pack != COMMON {
                draft.add_rules(file, problems);
                draft.add_weights(file, problems);
            }
        }
        if let Some((file, fitted)) = draft.fitted {
            for (name, _) in fitted.weights.iter() {
                let value = &fitted.undeclared;
                draft
                    .intents
                    .entry(name)
                    .or_insert_with(|| vec![Written { file, name, value }]);
            }
        }
        for numerals in [&mut draft.numerals, &mut draft.ordinals] {
            numerals.retain(|word, it| !draft.forgotten.covers(it.file.layer, word));
        }
        draft
    }

    fn add_tables(&mut self, file: &'a File, problems: &mut Vec<Problem>) {
        let table = &file.table;
        self.forgotten.add(file, problems);
        for field in entries(file, &table.fields) {
            let layers = self.fields.entry(field.name).or_default();
            problems.extend(layers.last().and_then(|earlier| repeated(earlier, &field)));
            layers.push(field);
        }
        for intent in entries(file, &table.intents) {
            let layers = self.intents.entry(intent.name).or_default();
            problems.extend(layers.last().and_then(|earlier| repeated(earlier, &intent)));
            layers.push(intent);
        }
        entries(file, &table.classes)
            .for_each(|class| self.classes.entry(class.name).or_default().push(class));
        entries(file, &table.slips)
            .for_each(|slips| self.slips.entry(slips.name).or_default().push(slips));
        entries(file, &table.runners)
            .for_each(|runner| self.runners.entry(runner.name).or_default().push(runner));
        self.default_runner = table
            .default_runner
            .as_ref()
            .map(|name| (file, name))
            .or(self.default_runner);
        self.retired
            .extend(table.retired.iter().map(|(name, _)| name.as_str()));
        replace(&mut self.shapes, entries(file, &table.shapes), problems);
        replace(&mut self.evidence, entries(file, &table.evidence), problems);
        replace(&mut self.numerals, entries(file, &table.numerals), problems);
        entries(file, &table.slot_lists)
            .for_each(|list| self.slot_lists.entry(list.name).or_default().push(list));
        replace(
            &mut self.number_words,
            entries(file, &table.number_words),
            problems,
        );
        replace(&mut self.ordinals, entries(file, &table.ordinals), problems);
        replace(
            &mut self.penalties,
            entries(file, &table.penalties),
            problems,
        );
        self.show_defaults = table.show_defaults.or(self.show_defaults);
        self.markup = table.markup.or(self.markup);
        self.thresholds
            .extend(table.thresholds.map(|thresholds| (file, thresholds)));
    }

    fn add_weights(&mut self, file: &'a File, problems: &mut Vec<Problem>) {
        let Some(table) = &file.table.fitted else {
            return;
        };
        let slot = match file.pack == COMMON {
            true => &mut self.remarks,
            false => &mut self.fitted,
        };
        if let Some((earlier, _)) = slot.replace((file, table))
            && earlier.layer == file.layer
        {
            let message = msg!("fit.twice", first = earlier.source.name);
            problems.push(Problem::error(message).in_file(&file.source.name));
        }
    }

    fn add_settings(&mut self, pack: &str, file: &File) {
        let own = |key: &Located| {
            let name = key.strip_prefix(pack)?.strip_prefix('.')?;
            is_setting(key).then(|| name.to_owned())
        };
        for (key, words) in file.table.lists.iter() {
            if let Some(name) = own(key) {
                self.lists.entry(name).or_default().extend_from_slice(words);
            }
        }
        let mut weights = file.table.weights.iter();
        if let Some((_, points)) = weights.find(|(key, _)| own(key).is_some()) {
            self.tie_points = *points;
        }
    }

    fn add_rules(&mut self, file: &'a File, problems: &mut Vec<Problem>) {
        let table = &file.table;
        if file.layer == 0 {
            self.built_in
                .extend(table.rules.iter().map(|rule| rule.id.as_str()));
        }
        let rules = rows(file, &table.rules, |row| &row.id);
        replace(&mut self.rules, rules, problems);
        // In force, a stub would take its words from the phrases around them.
        for stub in table.rules.iter().filter(|rule| rule.is_stub()) {
            self.disabled
                .extend(self.rules.remove_entry(stub.id.as_str()));
        }
        let checks = rows(file, &table.checks, |row| &row.id);
        replace(&mut self.checks, checks, problems);
        let scopes = rows(file, &table.scopes, |row| &row.id);
        replace(&mut self.scopes, scopes, problems);
        let verdicts = rows(file, &table.verdicts, |row| &row.id);
        replace(&mut self.verdicts, verdicts, problems);
        for id in &table.disable {
            self.switched_off.insert(id);
            if let Some(rule) = self.rules.remove(id.as_str()) {
                self.disabled.insert(id, rule);
            } else if self.checks.remove(id.as_str()).is_none()
                && self.scopes.remove(id.as_str()).is_none()
                && self.verdicts.remove(id.as_str()).is_none()
                && !self.disabled.contains_key(id.as_str())
                && !self.retired.contains(id.as_str())
                && !(id.strip_prefix("said.")).is_some_and(|name| self.intents.contains_key(name))
            {
                let weighing = self.scopes.keys().chain(self.verdicts.keys());
                let ids = self.rules.keys().chain(self.checks.keys()).chain(weighing);
                let known = nearest_at_first(problems.len(), id, ids.copied());
                problems.push(
                    file.error(id, msg!("rules.unknown_rule", name = id))
                        .nearest(known),
                );
            }
        }
    }
}

fn entries<'a, T>(file: &'a File, map: &'a Entries<T>) -> impl Iterator<Item = Written<'a, T>> {
    map.iter()
        .map(move |(name, value)| Written { file, name, value })
}

fn rows<'a, T>(
    file: &'a File,
    list: &'a [T],
    id: fn(&T) -> &Located,
) -> impl Iterator<Item = Written<'a, T>> {
    list.iter().map(move |value| Written {
        file,
        name: id(value),
        value,
    })
}

fn replace<'a, T>(
    map: &mut Replaced<'a, T>,
    newer: impl Iterator<Item = Written<'a, T>>,
    problems: &mut Vec<Problem>,
) {
    for written in newer {
        match map.entry(written.name) {
            Entry::Vacant(vacant) => drop(vacant.insert(written)),
            Entry::Occupied(mut earlier) => {
                problems.extend(repeated(earlier.get(), &written));
                earlier.insert(written);
            }
        }
    }
}

/// Within one layer and folder, only file order could choose between two things of one name.
fn repeated<T>(earlier: &Written<'_, T>, later: &Written<'_, T>) -> Option<Problem> {
    let is_repeat =
        (earlier.file.layer, &earlier.file.pack) == (later.file.layer, &later.file.pack);
    is_repeat.then(|| {
        later.error(msg!(
            "rules.duplicate",
            name = later.name,
            first = earlier.place()
        ))
    })
}
