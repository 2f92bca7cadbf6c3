//! The figures for the model-labelled messages that the rules were fitted to.

use serde::Deserialize;

use super::{Intent, fixture, router};
use crate::Level;

#[derive(Deserialize)]
struct Case {
    text: String,
    intent: Intent,
    /// Other labels that can be defended.
    also: Vec<Intent>,
}

#[test]
fn the_messages_of_each_intent_keep_their_figures() {
    let (mut router, mut report) = (router(), String::new());
    for set in [
        "dev", "fix", "analyze", "audit", "self-fix", "chat", "resume", "other",
    ] {
        let lines = std::fs::read_to_string(fixture(&format!("route/{set}.jsonl")));
        let (mut all, mut right, mut sure, mut sure_and_right) = (0, 0, 0, 0);
        for line in lines.unwrap().lines() {
            let case: Case = serde_json::from_str(line).unwrap();
            let routed = router.route(&case.text).unwrap();
            let is_right = routed.intent == case.intent || case.also.contains(&routed.intent);
            let is_sure = routed.confidence.level == Level::High;
            all += 1;
            right += usize::from(is_right);
            sure += usize::from(is_sure);
            sure_and_right += usize::from(is_sure && is_right);
        }
        report += &format!("{set}: {right} of {all} right, {sure_and_right} of {sure} high\n");
        assert!(
            sure_and_right * 100 >= sure * 96,
            "set {set}: {sure_and_right} of {sure} sure ones right"
        );
    }
    insta::assert_snapshot!(report);
}
