//! What people put right at the prompt, and the rules that had it wrong.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::account::{Account, plain};
use super::reading::{Reading, Reply};
use super::setting::Setting;
use super::steps::{Step, is_answered};
use crate::parse::value::Value;

/// A value that an answer replaced, or gave where some words had not been understood.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Correction {
    /// The field.
    pub field: String,
    /// What the request was read to state.
    pub from: Option<Value>,
    /// What the answer made it.
    pub to: Value,
    /// The rule responsible. With none, no rule knew the words, or the record does not say.
    pub rule: Option<String>,
    /// Where it was written, as `file:line`.
    pub source: Option<String>,
    /// The words that were misread.
    pub words: String,
}

/// The corrections of one rule.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Corrected {
    /// The pack.
    pub pack: String,
    /// How many there were.
    pub count: usize,
    /// The latest of them.
    #[serde(flatten)]
    pub correction: Correction,
    /// Its request.
    pub example: String,
}

/// The corrections in a dialogue, given how its request read before any answer.
pub(super) fn find(account: &Account, first: &Reading) -> Vec<Correction> {
    if [Reply::REJECTED, "failure"].contains(&account.status.as_str()) {
        return Vec::new();
    }
    let correction = |(field, to): (&str, Value)| {
        let from = first.values.get(field).cloned();
        let (culprit, words) = match &from {
            Some(from) if *from == to || is_kept(account, from) => return None,
            Some(_) => {
                let step = culprit(account, first, field);
                (
                    step,
                    step.map_or(&account.input, |step| &step.entry.text).clone(),
                )
            }
            None => (None, first.unmatched.first()?.clone()),
        };
        Some(Correction {
            field: field.into(),
            from,
            to,
            rule: culprit.and_then(|step| step.entry.rule.clone()),
            source: culprit.and_then(|step| step.entry.source.clone()),
            words,
        })
    };
    answered(account, first)
        .into_iter()
        .filter_map(correction)
        .collect()
}

/// Each field that an answer set, as the last such answer left it.
fn answered<'a>(account: &'a Account, first: &Reading) -> IndexMap<&'a str, Value> {
    let mut given: IndexMap<&str, (Option<usize>, Vec<Value>)> = IndexMap::new();
    for entry in account
        .trace
        .iter()
        .map(|step| &step.entry)
        .filter(|entry| is_answered(entry))
    {
        if let Some((field, value)) = entry.field.as_deref().zip(entry.value.clone()) {
            let (answer, members) = given.entry(field).or_default();
            if std::mem::replace(answer, entry.answer) != entry.answer {
                members.clear();
            }
            members.push(value);
        }
    }
    let whole =
        |(field, (_, mut members)): (&'a str, (_, Vec<Value>))| match first.values.get(field) {
            Some(Value::List(_)) => Some((field, Value::List(members))),
            _ => Some((field, members.pop()?)),
        };
    let intent = account
        .values
        .get("intent")
        .filter(|_| first.values.contains_key("intent"));
    let intent = intent.map(|intent| ("intent", Value::Text(plain(intent))));
    given.into_iter().filter_map(whole).chain(intent).collect()
}

/// Whether a list was only added to: a sprint's result still names each of its members.
fn is_kept(account: &Account, stated: &Value) -> bool {
    let Value::List(members) = stated else {
        return false;
    };
    let targets =
        ["epic_spec", "stories"].map(|key| account.values.get(key).map(plain).unwrap_or_default());
    let [epics, stories] = targets
        .each_ref()
        .map(|list| list.replace("-epic", ",epic"));
    members.iter().all(|member| {
        let names = |list: &str, name: String| list.split(',').any(|listed| listed == name);
        names(&epics, format!("epic{member}")) || names(&stories, member.to_string())
    })
}

/// The step of the request itself that spoke for the old value.
fn culprit<'a>(account: &'a Account, first: &Reading, field: &str) -> Option<&'a Step> {
    let own = || {
        account
            .trace
            .iter()
            .filter(|step| step.entry.rule.is_some() && !is_answered(&step.entry))
    };
    let (overridden, end) = (format!("{field} = "), account.values.get(field).map(plain));
    let stated = own().find(
        |Step { entry, .. }| match (&entry.field, &entry.would_set) {
            (Some(set), _) => set == field && entry.value.as_ref().map(Value::to_string) != end,
            (_, Some(set)) => {
                set.starts_with(&overridden) && entry.detail.as_deref() == Some("overridden")
            }
            _ => false,
        },
    );
    // A route's trace marks what speaks for its final intent, and not for its first.
    stated.or_else(|| own().find(|step| first.grounds.first() == Some(&step.entry.text)))
}

/// A line of a file of cases.
#[derive(Serialize)]
struct Case<'a> {
    text: &'a str,
    #[serde(flatten)]
    setting: &'a Setting,
    values: IndexMap<String, Value>,
    note: String,
}

/// The corrections of a whole log.
#[derive(Default)]
pub(super) struct Ranking {
    /// By pack, and by rule or else by the unknown words.
    by_rule: IndexMap<(String, Result<String, String>), Corrected>,
    /// By pack and request.
    cases: BTreeMap<String, IndexMap<String, String>>,
}

impl Ranking {
    /// Leaves out what the rules have since been taught, going by how they read the request `now`.
    pub fn add(&mut self, account: &Account, setting: &Setting, now: &Reading) {
        let (mut values, mut blamed) = (now.values.clone(), IndexSet::new());
        for correction in &account.corrections {
            if values
                .insert(correction.field.clone(), correction.to.clone())
                .as_ref()
                == Some(&correction.to)
            {
                continue;
            }
            let culprit = correction
                .rule
                .clone()
                .ok_or_else(|| correction.words.to_lowercase());
            let key = (account.pack.clone(), culprit);
            let earlier = self.by_rule.get(&key).map_or(0, |known| known.count);
            let corrected = Corrected {
                pack: account.pack.clone(),
                count: earlier + usize::from(blamed.insert(key.clone())),
                correction: correction.clone(),
                example: account.input.clone(),
            };
            self.by_rule.insert(key, corrected);
        }
        if !blamed.is_empty() {
            let note = account.answers.join(" / ");
            let case = json!(Case {
                text: &account.input,
                setting,
                values,
                note
            });
            let cases = self.cases.entry(account.pack.clone()).or_default();
            cases.insert(account.input.clone(), format!("{case}\n"));
        }
    }

    pub fn cases(&self) -> BTreeMap<String, String> {
        let file = |cases: &IndexMap<String, String>| cases.values().map(String::as_str).collect();
        self.cases
            .iter()
            .map(|(pack, cases)| (pack.clone(), file(cases)))
            .collect()
    }

    pub fn ranked(self, most: usize) -> Vec<Corrected> {
        let mut ranked: Vec<Corrected> = self.by_rule.into_values().collect();
        ranked.sort_by_key(|corrected| Reverse(corrected.count));
        ranked.truncate(most);
        ranked
    }
}
