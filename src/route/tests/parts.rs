//! The card, the profile, decisions, and the checks beside the intent.

use serde_json::json;

use super::{assert_routes, fixture, route, router};
use crate::route::{Intent, Profile, Risk, Router};
use crate::{Lang, Level, Rules};

fn in_shop() -> Router {
    router().profile(Profile::open(fixture("route/profile.yaml")).unwrap())
}

fn under_root() -> Router {
    router().root(fixture("shop")).unwrap()
}

#[test]
fn the_card_has_every_field() {
    let message = "the checkout form still crashes on billing-api in production";
    let routed = in_shop().host("codex").route(message).unwrap();
    let card = routed.card.unwrap();
    assert_eq!(card.semantic, "fix: “still”, “crashes”");
    assert!(
        card.project
            .starts_with("shop; it reaches into billing-api")
    );
    assert_eq!(card.continuity, "follows earlier work: “still”");
    assert_eq!(
        (&*card.action, &*card.domain, &*card.artifact_impact),
        ("fix", "checkout", "source")
    );
    assert_eq!((card.risk, card.confidence), (Risk::HighRisk, Level::High));
    assert!(card.host_capability.starts_with("plan_first"));
    assert!(card.validation_route.ends_with("npm test"));
    assert_eq!(card.alternatives.len(), 3);
    assert!(
        card.alternatives
            .iter()
            .all(|rival| rival.intent != Intent::Fix && !rival.reason.is_empty())
    );
}

#[test]
fn a_field_with_no_evidence_says_so() {
    let card = route("rename it").card.unwrap();
    assert_eq!(
        [
            card.project,
            card.continuity,
            card.domain,
            card.artifact_impact
        ],
        ["no evidence"; 4]
    );
}

#[test]
fn the_gravest_risk_that_is_not_forbidden_is_named() {
    for (message, risk) in [
        ("wipe the production database", Risk::Destructive),
        ("add a password reset", Risk::Security),
        ("部署到生产环境", Risk::HighRisk),
        ("seed the data, but don't wipe the database", Risk::Normal),
    ] {
        assert_eq!(route(message).card.unwrap().risk, risk, "{message}");
    }
}

#[test]
fn a_profile_changes_the_route_and_leaves_the_first_reading() {
    for (message, first, last, cause) in [
        (
            "gift cards don't work",
            Intent::Fix,
            Intent::Dev,
            "planned: gift cards",
        ),
        (
            "change the rounding",
            Intent::Dev,
            Intent::Fix,
            "open_bugs: rounding",
        ),
        (
            "fix the typo in prompts/a.md",
            Intent::SelfFix,
            Intent::Fix,
            "source_paths: prompts/",
        ),
        (
            "fix the typo in policy/a.md",
            Intent::Fix,
            Intent::SelfFix,
            "spec_paths: policy/",
        ),
    ] {
        let routed = in_shop().route(message).unwrap();
        assert_eq!(
            (routed.first_reading, routed.intent),
            (first, last),
            "{message}"
        );
        assert_eq!(routed.rerouted_by, [cause]);
    }
}

#[test]
fn a_profile_is_read_as_people_save_it_or_refused_with_the_cause() {
    let saved = Profile::parse("\u{feff}# ours\r\nname: 'shop'  \r\nmodules: cart\r\nplanned:\r\n")
        .unwrap();
    assert_eq!(
        (saved.name.as_deref(), saved.all("modules").count()),
        (Some("shop"), 1)
    );
    for (text, kind) in [
        ("nmae: a", "route_profile_unknown_key"),
        ("name: a\nname: b", "route_profile_repeated"),
        ("modules: [{a: b}]", "route_profile_not_text"),
        ("- a", "route_profile_not_a_map"),
    ] {
        let errors = Profile::parse(text)
            .unwrap_err()
            .diagnostics(&Rules::builtin(), Lang::En);
        assert_eq!(errors[0].kind, kind);
    }
}

#[test]
fn an_answer_settles_a_route_of_low_confidence() {
    let asked = route("the thing from before");
    assert!(asked.decision.is_some() && !asked.ready);
    for answer in ["audit", "intent=audit", " AUDIT "] {
        let routed = router()
            .route_answered("the thing from before", &["eh", answer])
            .unwrap();
        assert_eq!(
            (routed.intent, routed.first_reading),
            (Intent::Audit, asked.intent)
        );
        assert_eq!((routed.confidence.level, routed.ready), (Level::High, true));
        assert_eq!(routed.warnings[0].kind, "answer_unclear");
    }
    let surplus = router().route_answered("fix the build", &["dev"]).unwrap();
    assert_eq!(
        (surplus.intent, &*surplus.warnings[0].kind),
        (Intent::Fix, "answer_surplus")
    );
}

#[test]
fn only_an_active_task_is_resumed() {
    let resumed = under_root().route("继续支付重构任务").unwrap();
    assert_eq!((resumed.intent, resumed.ready), (Intent::Resume, true));
    assert_eq!(resumed.card.unwrap().continuity, "任务“支付重构”");
    for message in [
        "继续登录超时任务",
        "continue the Coupons task",
        "继续支付任务",
        "继续",
    ] {
        let held = under_root().route(message).unwrap();
        assert_eq!(
            (held.first_reading, held.intent, held.ready),
            (Intent::Resume, Intent::Chat, false),
            "{message}"
        );
    }
    assert_ne!(
        under_root().route("继续 epic 4").unwrap().intent,
        Intent::Resume
    );
}

#[test]
fn a_suggested_task_is_resumed_once_it_is_chosen() {
    let routed = under_root().route_answered("继续支付任务", &["1"]).unwrap();
    assert_eq!(
        (routed.intent, routed.checks.task()),
        (Intent::Resume, Some("支付重构"))
    );
}

#[test]
fn a_message_takes_a_tasks_name_and_not_its_route() {
    let routed = under_root().route("支付重构那边一提交就报错").unwrap();
    assert_eq!(
        (routed.intent, routed.checks.task()),
        (Intent::Fix, Some("支付重构"))
    );
}

#[test]
fn decisions_come_one_at_a_time_and_may_be_answered_by_name() {
    let after = |answers: &[&str]| {
        under_root()
            .route_answered("write the docs", answers)
            .unwrap()
    };
    let asked = |answers: &[&str]| {
        after(answers)
            .decision
            .map(|next| (next.decision_id, next.remaining_decisions))
    };
    assert_eq!(asked(&[]), Some(("task".into(), 1)));
    assert_eq!(asked(&["new"]), Some(("docs_audience".into(), 0)));
    assert_eq!(
        asked(&["docs_audience=public-user"]),
        Some(("task".into(), 0))
    );
    let done = json!(after(&["new", "maintainer-dev"]));
    assert_eq!(
        (&done["ready"], &done["docs"]["docsAudience"]),
        (&json!(true), &json!("maintainer-dev"))
    );
}

#[test]
fn the_hand_off_repeats_the_intent_and_chat_has_none() {
    let handoff =
        |router: &mut Router, message| json!(router.route(message).unwrap())["handoff"].take();
    let mode =
        |router: &mut Router, message| handoff(router, message)["selectedPortableDecision"].take();
    assert_eq!(
        handoff(&mut router(), "fix the build")["workflowIntent"],
        "fix"
    );
    assert_eq!(mode(&mut router(), "fix the login crash"), "direct");
    assert_eq!(
        mode(&mut router(), "fix the build and add a footer"),
        "plan_first"
    );
    assert_eq!(mode(&mut router(), "write the docs"), "plan_first");
    assert_eq!(
        mode(&mut router().auto_authority("cp-2"), "fix the login crash"),
        "auto_authorized"
    );
    assert!(handoff(&mut router(), "what is a build?").is_null());
}

#[test]
fn a_record_of_no_clear_kind_is_asked_about() {
    let routed = router().route_answered("记录一下", &["record_intent=record.violation"]);
    assert_eq!(
        json!(routed.unwrap())["governance"]["targetLedgers"],
        json!(["data/violations.md"])
    );
}

#[test]
fn documentation_gets_an_audience_whatever_else_is_asked() {
    for message in [
        "fix the crash, then write the docs",
        "修一下闪退并补充文档",
        "弄一份文档",
        "set up a docs site",
    ] {
        let routed = route(message);
        assert!(routed.checks.docs.is_some() && !routed.ready, "{message}");
    }
    for message in [
        "文档更新失败了",
        "how do I write docs?",
        "add a footer <!-- write the docs -->",
    ] {
        assert_eq!(route(message).checks.docs, None, "{message}");
    }
}

#[test]
fn withdrawn_words_and_words_asked_about_order_nothing() {
    assert_routes(
        Intent::Chat,
        &[
            "<!--\nfix the crash\n-->\nwhat is a mutex?",
            "~~fix the crash~~ what is a mutex?",
            "> Fix the crash.\nwhat is a mutex?",
            "- [x] fix the crash\nwhat is a mutex?",
            "回滚是什么意思",
            "审查啥意思",
            "删除分支到底是什么意思",
        ],
    );
    assert_routes(
        Intent::Dev,
        &[
            "<!-- bug -->add a footer",
            "帮我加个提示说明这个字段是什么意思",
        ],
    );
}
