//! Warning of the ids, classes and message keys in a team's tables that no longer exist.

use std::collections::{BTreeMap, BTreeSet};

use super::builtin;
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::text::problem::{Problem, Severity, msg};

/// An old export has hundreds. The changelog's table has them all.
const MOST_NAMED: usize = 5;

/// Each retired name, and its successor.
pub(super) fn successors() -> BTreeMap<&'static str, &'static str> {
    builtin::RETIRED.iter().copied().collect()
}

/// One warning for each table that holds any.
pub(super) fn warnings(overlays: &[File], successors: &BTreeMap<&str, &str>) -> Vec<Problem> {
    let declared = |file: &'_ File| -> Vec<String> {
        let classes = file.table.classes.iter().map(|(name, _)| name.to_string());
        classes
            .chain(file.table.shapes.iter().map(|(name, _)| name.to_string()))
            .collect()
    };
    let declared: BTreeSet<String> = overlays.iter().flat_map(declared).collect();
    let used: BTreeSet<&str> = overlays
        .iter()
        .flat_map(classes_used)
        .map(|(name, _)| name)
        .collect();
    let warning = |file: &File| {
        let table = &file.table;
        let ids = table.rules.iter().flat_map(|rule| {
            [&rule.id]
                .into_iter()
                .chain(&rule.unless)
                .chain(&rule.only_with)
        });
        let keys = table
            .messages
            .iter()
            .map(|(key, _)| key)
            .chain(table.lists.iter().map(|(key, _)| key))
            .chain(table.weights.iter().map(|(key, _)| key));
        // A class that a team both declares and uses is simply its own.
        let extended = table
            .classes
            .iter()
            .map(|(name, _)| name)
            .filter(|name| !used.contains(name.as_str()));
        let named = ids
            .chain(&table.disable)
            .chain(keys)
            .chain(extended)
            .map(|name| (name.as_str(), name));
        let borrowed = classes_used(file).filter(|(name, _)| !declared.contains(*name));
        let retired: BTreeMap<&str, &Located> = named
            .chain(borrowed)
            .filter(|(name, _)| successors.contains_key(name))
            .collect();
        let (_, first) = retired.first_key_value()?;
        let listed = retired
            .keys()
            .take(MOST_NAMED)
            .map(|name| format!("`{name}` → `{}`", successors[name]));
        let more = (retired.len() > MOST_NAMED).then(|| "…".to_owned());
        let message = msg!(
            "rules.retired",
            list = listed.chain(more).collect::<Vec<_>>().join(", ")
        );
        Some(file.problem(Severity::Warning, first, message))
    };
    overlays.iter().filter_map(warning).collect()
}

/// Each `<class>` in a table's phrases, with the phrase.
fn classes_used(file: &File) -> impl Iterator<Item = (&str, &Located)> {
    let table = &file.table;
    let words = table
        .fields
        .iter()
        .flat_map(|(_, field)| field.words.iter());
    let lists = table
        .classes
        .iter()
        .chain(words)
        .flat_map(|(_, phrases)| phrases);
    let phrases = table
        .rules
        .iter()
        .flat_map(|rule| &rule.phrases)
        .chain(lists);
    phrases.flat_map(|phrase| {
        let opened = phrase.split('<').skip(1);
        opened.filter_map(move |rest| Some((rest.split_once('>')?.0, phrase)))
    })
}
