//! The hand-off to a host.

use super::*;
use crate::Level;
use crate::gate::handoff::{Circumstances, Handoff, hand_off};

fn handed(
    message: &str,
    intent: &str,
    level: Level,
    circumstances: Circumstances<'_>,
) -> Option<Handoff> {
    hand_off(
        message,
        intent,
        level,
        circumstances,
        &Rules::builtin(),
        Lang::En,
    )
    .unwrap()
}

#[test]
fn the_hand_off_follows_confidence_risk_authority_and_breadth() {
    for (message, level, authority, mode, code) in [
        (
            "加一个按钮",
            Level::High,
            None,
            "direct",
            "SCOPE_BOUNDED_DIRECT",
        ),
        (
            "add a button, don't drop the table",
            Level::High,
            None,
            "direct",
            "SCOPE_BOUNDED_DIRECT",
        ),
        (
            "加一个按钮",
            Level::Medium,
            Some("grant-7"),
            "plan_first",
            "INTENT_CONFIDENCE_LOW",
        ),
        (
            "重构整个项目",
            Level::High,
            None,
            "plan_first",
            "COMPLEXITY_REQUIRES_PLAN",
        ),
        (
            "drop the users table",
            Level::High,
            Some("grant-7"),
            "plan_first",
            "COMPLEXITY_REQUIRES_PLAN",
        ),
        (
            "重构整个项目",
            Level::High,
            Some("grant-7"),
            "auto_authorized",
            "AUTO_AUTHORITY_VALID",
        ),
        (
            "全自动加个按钮，不用问我",
            Level::High,
            Some(" "),
            "plan_first",
            "AUTO_AUTHORITY_MISSING",
        ),
    ] {
        let circumstances = Circumstances {
            auto_authority_ref: authority,
            ..Circumstances::default()
        };
        let found = handed(message, "self-fix", level, circumstances).unwrap();
        assert_eq!(
            (
                &*id(&found.selected_portable_decision),
                &*id(&found.reason_code)
            ),
            (mode, code),
            "{message}"
        );
        assert_eq!(
            found.auto_authority_ref.is_some(),
            mode == "auto_authorized"
        );
        assert_eq!(found.workflow_intent, "self-fix");
    }
}

#[test]
fn chat_and_resume_are_not_handed_off() {
    for intent in ["chat", "resume"] {
        assert_eq!(
            handed("继续", intent, Level::High, Circumstances::default()),
            None
        );
    }
}

#[test]
fn a_host_changes_only_the_fallback() {
    for (host, risky, code) in [
        (Some("claude-code"), false, ""),
        (Some("cursor"), true, "NATIVE_NOT_PHASE1"),
        (Some("chatgpt-plain"), false, "HOST_UNSUPPORTED"),
        (Some("other"), false, "HOST_VARIANT_UNKNOWN"),
        (None, true, "HOST_VARIANT_UNKNOWN"),
    ] {
        let found = handed(
            "add a button",
            "dev",
            Level::High,
            Circumstances {
                host,
                risky,
                ..Circumstances::default()
            },
        )
        .unwrap();
        assert_eq!(
            (&*id(&found.fallback.reason_code), found.fallback.applied),
            (code, !code.is_empty())
        );
        assert_eq!(
            id(&found.selected_portable_decision),
            if risky { "plan_first" } else { "direct" }
        );
    }
}
