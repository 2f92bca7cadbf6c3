//! The gates, and the readings of a message that share their pack.

mod audience;
mod consistency;
mod documents;
mod handoff;
mod records;

use super::id;
use super::signs::Signs;
use crate::base::limits::REQUEST_BYTES;
use crate::engine::Reading;
use crate::pack::text::source::Source;
use crate::{Lang, Rules};

fn is_valid(decision: &impl serde::Serialize) -> bool {
    let json = serde_json::to_string(decision).unwrap();
    crate::decision::check(&json, true, &Rules::builtin(), Lang::En).valid
}

fn source(value: &serde_json::Value) -> Source {
    Source::new("input.json", value.to_string())
}

/// `base`, with the keys of `changes` replaced.
fn changed(mut base: serde_json::Value, changes: &serde_json::Value) -> Source {
    base.as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    source(&base)
}

#[test]
fn every_rule_has_a_reason_and_wins_in_its_examples() {
    let rules = Rules::builtin();
    let pack = rules.pack("gate").unwrap();
    let files = rules.files();
    for rule in files
        .iter()
        .filter(|file| file.pack == "gate")
        .flat_map(|file| &file.table.rules)
    {
        let fires = |text: &str| {
            let mut reading = Reading::default();
            reading.read(pack, text, Vec::new()).unwrap();
            reading
                .pieces
                .iter()
                .filter_map(|piece| piece.rule(pack))
                .any(|won| won.id == *rule.id)
        };
        assert!(
            !rule.reason.is_empty() && !rule.examples.is_empty(),
            "{}",
            rule.id
        );
        let missed = rule
            .examples
            .iter()
            .map(|example| &example.text)
            .filter(|text| !fires(text));
        let wrong: Vec<_> = missed
            .chain(rule.counter_examples.iter().filter(|text| fires(text)))
            .collect();
        assert!(wrong.is_empty(), "{}: {wrong:?}", rule.id);
    }
}

#[test]
fn a_text_longer_than_a_request_is_read_in_parts() {
    let rules = Rules::builtin();
    for padding in ["x\n", "x ", "文"] {
        let text = padding.repeat(REQUEST_BYTES) + "\n快速開始";
        let signs = Signs::read(&text, "page", &rules).unwrap();
        assert_eq!(
            &text[signs.first("quick_start").unwrap().bytes.clone()],
            "快速開始"
        );
    }
}
