//! Governance records: finding them in a message, and checking a decision about them.

use serde_json::json;

use super::*;
use crate::Level;
use crate::gate::governance::{Intake, assess};
use crate::gate::record;

fn intake(message: &str) -> Intake {
    assess(message, &Rules::builtin(), Lang::En).unwrap()
}

fn closure(source: &Source) -> String {
    id(&record::check(source, &Rules::builtin(), Lang::En)
        .unwrap()
        .status)
}

#[test]
fn each_record_intent_has_its_ledger() {
    for (messages, intent, ledger, prefix) in [
        (
            [
                "规范写了要先跑测试，你没有遵守",
                "You ignored our commit conventions",
            ],
            "violation",
            "violations",
            "VL-",
        ),
        (
            [
                "这两条規範互相矛盾",
                "The guidelines say nothing about retries",
            ],
            "spec-defect",
            "pending-fixes",
            "PF-",
        ),
        (
            [
                "以后提交前都要跑一遍测试",
                "From now on, always run the linter",
            ],
            "process-improvement",
            "process-improvements",
            "PI-",
        ),
        (
            [
                "这个问题不阻塞发布",
                "That warning is real, but it can wait",
            ],
            "pending-issue",
            "pending-issues",
            "ISSUE-",
        ),
        (
            [
                "上次审查没发现这个空指针",
                "The review didn't catch the leak",
            ],
            "audit-gap",
            "gap-registry",
            "GR-",
        ),
    ] {
        for found in messages.map(intake) {
            let records: Vec<_> = found
                .records
                .iter()
                .map(|r| (id(&r.intent), r.ledger.clone(), r.id_prefix.clone()))
                .collect();
            assert_eq!(
                records,
                [(
                    format!("record.{intent}"),
                    format!("data/{ledger}.md"),
                    prefix.to_owned()
                )],
                "{messages:?}"
            );
            assert_eq!(closure(&source(&json!(found))), "routed");
        }
    }
}

#[test]
fn one_message_may_hold_several_intents() {
    let found = intake("你没按规范写测试，审查也没查出来。以后所有项目都要先补测试，记录一下");
    assert_eq!(
        json!(found.record_intents),
        json!([
            "record.violation",
            "record.process-improvement",
            "record.audit-gap"
        ])
    );
    assert_eq!(
        (found.confidence, &*id(&found.generalization_scope)),
        (Level::High, "cross-project")
    );
}

#[test]
fn a_keyword_alone_records_nothing() {
    for message in [
        "加一个按钮",
        "校验规则缺少邮箱",
        "解决合并冲突",
        "记录一下用户的登录时间",
        "登录以后先跳转首页",
        "a unique constraint was violated",
        "there is no problem, not urgent",
        "this does not violate the rules",
    ] {
        let found = intake(message);
        assert!(!found.matters(), "{message}");
        assert_eq!(closure(&source(&json!(found))), "acknowledged");
    }
}

#[test]
fn a_bare_request_to_record_stays_open() {
    let found = intake("把这个记录一下");
    assert_eq!(json!(found.record_intents), json!(["record.ambiguous"]));
    assert!(is_valid(&found.decision));
    assert_eq!(closure(&source(&json!(found))), "assessed");
}

#[test]
fn a_write_is_proven_for_all_of_its_intents() {
    let decision = json!(intake("You ignored the rules, and the review missed it"));
    for (changes, status) in [
        (
            json!({"writeEvidence": ["added VL-012", "GR-1000"]}),
            "acknowledged",
        ),
        (json!({"writeEvidence": ["VL-012", "GR-07"]}), "routed"),
        (json!({"writeEvidence": ["VL-012", "GAP-007"]}), "invalid"),
        (json!({"targetLedgers": ["violations.md"]}), "invalid"),
        (
            json!({"recordIntents": ["record.violation", "record.none"]}),
            "invalid",
        ),
        (json!({"assessmentVerdict": "uncertain"}), "invalid"),
        (json!({"basis": "short"}), "invalid"),
    ] {
        assert_eq!(
            closure(&changed(decision.clone(), &changes)),
            status,
            "{changes}"
        );
    }
}

#[test]
fn recording_nothing_is_challenged() {
    let decision = json!(intake("hello"));
    for changes in [
        json!({"assessmentVerdict": "accepted"}),
        json!({"existingRuleState": "missing"}),
        json!({"generalizationScope": "cross-project"}),
        json!({"targetLedgers": ["data/violations.md"]}),
        json!({"basis": "too short"}),
        json!({"skipEvidence": null}),
        json!({"skipEvidence": decision["basis"]}),
    ] {
        assert_eq!(
            closure(&changed(decision.clone(), &changes)),
            "invalid",
            "{changes}"
        );
    }
}
