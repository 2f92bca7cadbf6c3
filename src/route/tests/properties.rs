//! What holds for any message.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{fixture, route, router};
use crate::base::limits::REQUEST_BYTES;
use crate::route::Intent;
use crate::{Lang, Level, Rules};

const PARTS: &[&str] = &[
    "fix",
    "add",
    "why",
    "should",
    "still",
    "review",
    "continue",
    "write the docs",
    "x",
    "it",
    "and",
    "also",
    "继续",
    "把",
    "了",
    "不要",
    "报错",
    "看看",
    "记一下",
    "任务",
    "支付",
    "ＡＤＤ",
    "é\u{301}",
    "🔄",
    "㍿",
    "\u{1b}[2J",
    " ",
    " ",
    "\n",
    "\r\n",
    ",",
    "。",
    "?",
    "1.",
    "`",
    "```",
    "\"",
    "“",
    "”",
    "{name}",
    "<b>",
    "a/b.md",
    "@",
    "http://a",
    "TypeError: ",
    "at f (a.js:1)",
    "RULES.md",
];

fn message() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(PARTS), 0..12).prop_map(|parts| parts.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn low_confidence_brings_a_decision_and_every_decision_is_strictly_valid(
        message in message(),
        lang in prop::sample::select(&[Lang::En, Lang::Zh][..]),
        has_root: bool,
    ) {
        let mut router = router().lang(lang);
        if has_root {
            router = router.root(fixture("shop")).unwrap();
        }
        let (mut routed, mut answers) = (router.route(&message).unwrap(), Vec::new());
        prop_assert!(routed.confidence.level != Level::Low || routed.decision.is_some());
        while let Some(decision) = routed.decision {
            prop_assert_eq!(decision.strict_findings(&Rules::builtin()), []);
            prop_assert!(answers.len() < 5);
            answers.push(decision.recommended_option_id);
            routed = router.route_answered(&message, &answers).unwrap();
        }
    }

    #[test]
    fn offsets_point_at_the_words_as_typed(message in message()) {
        let routed = router().explain(true).route(&message).unwrap();
        for entry in routed.trace.as_ref().unwrap() {
            prop_assert_eq!(message.get(entry.start..entry.end), Some(&*entry.text));
            prop_assert!(!entry.text.is_empty());
        }
        for task in &routed.tasks {
            prop_assert_eq!(&message[task.start..task.end], &task.text);
        }
        prop_assert!(!routed.brief(&Rules::builtin()).contains(char::is_control));
    }

    #[test]
    fn dev_never_beats_fix_by_a_hair_where_something_is_wrong(message in message()) {
        let tally = router().explain(true).route(&message).unwrap().tally.unwrap();
        let points: Vec<_> = tally.points.iter().collect();
        if let [("dev", dev), ("fix", fix), ..] = points[..] {
            let symptom = tally.evidence.get("symptom").copied().unwrap_or_default();
            prop_assert!(dev - fix > 0.29 || symptom <= 0.3);
        }
    }
}

#[test]
fn a_long_log_is_one_clue_and_a_longer_message_is_refused() {
    let log = "2026-03-03 10:00:00 ERROR could not add user, why?!\n".repeat(1200);
    let routed = router()
        .explain(true)
        .route(&format!("保存时出现这个\n{log}"))
        .unwrap();
    assert_eq!(routed.intent, Intent::Fix);
    let trace = serde_json::json!(routed.trace);
    let entries = trace.as_array().unwrap().iter();
    assert!(entries.filter(|entry| entry["kind"] != "weight").count() < 10);
    assert!(router().route(&"a".repeat(REQUEST_BYTES + 1)).is_err());
    assert_eq!(route("").confidence.level, Level::Low);
}
