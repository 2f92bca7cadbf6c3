//! The consistency guard, row by row.

use serde_json::{Value, json};

use super::*;
use crate::gate::consistency::{Consistency, Input, check};

fn input(changes: &Value) -> Source {
    let agreeing = json!({
        "userText": "确认", "semanticAction": "confirm", "confidence": 0.9, "phase": "CP1", "expectedPhase": "CP1",
        "proposalRef": "p1", "requirementRef": "r1", "expectedRequirementRef": "r1",
    });
    changed(agreeing, changes)
}

fn decided(changes: &Value) -> Consistency {
    check(
        &Input::read(&input(changes)).unwrap(),
        &Rules::builtin(),
        Lang::En,
    )
    .unwrap()
}

#[track_caller]
fn fails(changes: Value, status: &str, code: &str) {
    let found = decided(&changes);
    assert_eq!(
        (&*id(&found.status), found.error_code),
        (status, Some(code)),
        "{changes}"
    );
    assert!(!found.ok && found.selected.is_none() && found.next_step.is_some());
}

#[test]
fn agreeing_state_is_matched() {
    let found = decided(&json!({}));
    assert_eq!(
        (found.ok, &*id(&found.status), found.error_code),
        (true, "matched", None)
    );
    assert_eq!(found.selected.unwrap().binding, "short-confirmation");
    let explicit = decided(&json!({"userText": "确认第二版方案", "proposalRef": ["p1", "p1"]}));
    assert_eq!(explicit.selected.unwrap().binding, "explicit-intent");
}

#[test]
fn missing_or_several_references_need_clarifying() {
    for key in ["semanticAction", "phase", "proposalRef", "requirementRef"] {
        fails(json!({key: null}), "clarify", "INTENT_STATE_MISSING");
    }
    fails(
        json!({"proposalRef": ["p1", "p2"]}),
        "clarify",
        "INTENT_STATE_MISSING",
    );
}

#[test]
fn a_short_confirmation_needs_both_references_whatever_the_action() {
    let unbound = |text| json!({"userText": text, "semanticAction": "dev", "proposalRef": " "});
    for text in [
        " OK ",
        "y",
        "確認。",
        "ｙｅｓ",
        "好的",
        "可以",
        "同意",
        "继续",
    ] {
        fails(unbound(text), "clarify", "INTENT_STATE_MISSING");
    }
    assert!(decided(&unbound("ok, add a button")).ok);
}

#[test]
fn a_confirmation_is_bound_however_its_action_is_spelt() {
    for action in ["Confirm.", "ｃｏｎｔｉｎｕｅ", "confirm-cp1"] {
        let unbound =
            json!({"userText": "就按这个来", "semanticAction": action, "proposalRef": null});
        fails(unbound, "clarify", "INTENT_STATE_MISSING");
    }
}

#[test]
fn another_requirement_is_blocked() {
    fails(
        json!({"requirementRef": "r2"}),
        "blocked",
        "INTENT_REQUIREMENT_MISMATCH",
    );
}

#[test]
fn another_phase_is_blocked() {
    fails(json!({"phase": "CP2"}), "blocked", "INTENT_PHASE_MISMATCH");
}

#[test]
fn low_confidence_needs_clarifying() {
    for confidence in [
        json!(0.59),
        json!(-1),
        json!(1.01),
        json!(80),
        json!("low"),
        json!("0.9"),
        json!("NaN"),
        json!(null),
    ] {
        fails(
            json!({"confidence": confidence}),
            "clarify",
            "INTENT_LOW_CONFIDENCE",
        );
    }
    for confidence in [json!(0.6), json!(1), json!("medium"), json!("High")] {
        assert!(
            decided(&json!({"confidence": confidence})).ok,
            "{confidence}"
        );
    }
}

#[test]
fn the_first_failure_decides() {
    fails(
        json!({"proposalRef": null, "requirementRef": "r2"}),
        "clarify",
        "INTENT_STATE_MISSING",
    );
    fails(
        json!({"requirementRef": "r2", "phase": "CP2"}),
        "blocked",
        "INTENT_REQUIREMENT_MISMATCH",
    );
    fails(
        json!({"phase": "CP2", "confidence": 0}),
        "blocked",
        "INTENT_PHASE_MISMATCH",
    );
}

#[test]
fn hints_and_history_come_last_and_decide_nothing() {
    let found = decided(&json!({"historyRefs": ["r1"], "routeHints": ["CP1"], "phase": "CP2"}));
    let sources: Vec<_> = found.evidence.iter().map(|row| row.source).collect();
    assert_eq!(
        sources,
        [
            "user-current",
            "confirmed-requirement-or-proposal",
            "phase",
            "route-hint",
            "history"
        ]
    );
    assert_eq!(
        (found.ok, &found.ignored[..]),
        (false, &found.evidence[3..])
    );
}

#[test]
fn a_mistyped_key_never_switches_a_check_off() {
    let error = Input::read(&input(&json!({"expectedPhaze": "CP2", "phase": ["CP1"]})))
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("Did you mean `expectedPhase`?")
            && error.contains("`phase` is not a single value"),
        "{error}"
    );
}

#[test]
fn an_empty_expectation_switches_no_check_off() {
    for key in ["expectedPhase", "expectedRequirementRef"] {
        fails(json!({key: " "}), "clarify", "INTENT_STATE_MISSING");
        assert!(decided(&json!({key: null})).ok);
    }
    let unset = Input::read(&Source::new("input.yaml", "phase: CP1\nexpectedPhase:\n"));
    assert_eq!(unset.unwrap().expected_phase.as_deref(), Some(""));
}
