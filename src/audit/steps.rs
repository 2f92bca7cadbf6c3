//! A trace that explains itself after the tables have changed.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::parse::trace::{TraceEntry, TraceKind};
use crate::rules::Rules;
use crate::workbench::written::Phrasebook;

/// Phrases that a long-running command keeps in mind.
const REMEMBERED: usize = 20_000;

/// An entry of a trace, with the rule's own words.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Step {
    #[serde(flatten)]
    pub entry: TraceEntry,
    /// The rule's phrase that matched, as written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
}

/// Whether an answer gave it, and not the request.
pub(super) fn is_answered(entry: &TraceEntry) -> bool {
    entry.answer.is_some() || entry.detail.as_deref() == Some("answer")
}

/// Function words speak for themselves, and a rule that never won its words did nothing.
fn is_telling(entry: &TraceEntry) -> bool {
    match entry.kind {
        TraceKind::Value | TraceKind::Evidence | TraceKind::Doubt | TraceKind::Negator => true,
        TraceKind::Lost => !matches!(
            entry.detail.as_deref(),
            Some("fewer_points" | "lower_layer")
        ),
        _ => false,
    }
}

/// The phrases found so far under one set of rules, by pack, rule and words.
#[derive(Debug, Default)]
pub(crate) struct Phrases(HashMap<[String; 3], Option<String>>);

impl Phrases {
    pub fn steps(&mut self, rules: &Rules, pack: &str, trace: &[TraceEntry]) -> Vec<Step> {
        if self.0.len() > REMEMBERED {
            self.0.clear();
        }
        let mut book = None;
        let step = |entry: &TraceEntry| {
            let phrase = entry
                .rule
                .as_ref()
                .filter(|_| is_telling(entry))
                .and_then(|rule| {
                    let known = self
                        .0
                        .entry([pack.into(), rule.clone(), entry.text.clone()]);
                    let find = || {
                        let book = book.get_or_insert_with(|| Phrasebook::of(rules, pack).ok());
                        book.as_ref()?.phrase(rule, &entry.text)
                    };
                    known.or_insert_with(find).clone()
                });
            Step {
                entry: entry.clone(),
                phrase,
            }
        };
        trace.iter().map(step).collect()
    }
}
