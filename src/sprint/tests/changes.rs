//! The dialogue loses nothing, and asks no more than it must.

use super::session;
use crate::Value;
use crate::sprint::Status;

fn queue(request: &str, answers: &[&str]) -> String {
    session(request, answers).result().stories.join(" ")
}

#[test]
fn rephrasing_a_change_keeps_the_others() {
    let answers = ["dry run", "also zorbly epic 5", "rephrase", "also epic 6"];
    let sprint = session("run epic 4", &answers).result();
    assert_eq!(sprint.epic_spec.unwrap(), "epic4,epic6");
    assert_eq!(sprint.options.get("dry_run"), Some(&Value::Bool(true)));
}

#[test]
fn rephrasing_the_request_keeps_its_flags_and_later_changes() {
    let sprint = session(
        "run zorbly epic 4 --dry-run",
        &["with e2e", "rephrase", "run epic 3"],
    )
    .result();
    assert_eq!(sprint.epic_spec.unwrap(), "epic3");
    for name in ["dry_run", "e2e"] {
        assert_eq!(sprint.options.get(name), Some(&Value::Bool(true)), "{name}");
    }
}

#[test]
fn every_switch_is_set_by_its_name() {
    for name in [
        "e2e",
        "dry_run",
        "skip_story_review",
        "no_research",
        "pre_research",
    ] {
        for (form, value) in [
            ("把 NAME 改成 false", false),
            ("set NAME to on", true),
            ("NAME = 否", false),
        ] {
            let change = form.replace("NAME", name);
            let sprint = session(&format!("epic4 --{name}={}", !value), &[&change, "y"]).result();
            assert_eq!(sprint.status, Status::Confirmed, "{change}");
            assert_eq!(
                sprint.options.get(name),
                Some(&Value::Bool(value)),
                "{change}"
            );
        }
    }
}

#[test]
fn first_reorders_the_queue() {
    assert_eq!(queue("epic3", &["do 3-4 first"]), "3-4 3-2 3-3 3-5");
    assert_eq!(queue("epic3", &["先做 3-5"]), "3-5 3-2 3-3 3-4");
    assert_eq!(queue("run epic 3, 3-3 first", &[]), "3-3 3-2 3-4 3-5");
    assert_eq!(queue("先跑 3-4", &[]), "3-4");
}

#[test]
fn a_place_in_a_change_is_a_row_and_a_bare_number_is_asked_about() {
    assert_eq!(queue("epic3", &["去掉第4个"]), "3-2 3-3 3-4");
    assert_eq!(queue("epic3", &["drop the second one"]), "3-2 3-4 3-5");
    assert_eq!(queue("epic3，去掉第4个", &[]), "3-2 3-3 3-5");
    let bare = session("epic3", &["skip 4"]).result();
    assert_eq!(bare.doubts[0].kind, "unclear_target");
}

#[test]
fn all_unread_words_are_one_decision_for_a_program() {
    let request = "the demo is near, run zorbly epic 4, I am off";
    let decision = session(request, &[]).result().decision.unwrap();
    assert_eq!(
        (&*decision.decision_id, decision.remaining_decisions),
        ("unknown_words", 1)
    );
    assert_eq!(session(request, &["y"]).status(), Status::Pending);
    assert_eq!(
        session(request, &["ignore", "y"]).status(),
        Status::Confirmed
    );
}

#[test]
fn at_a_terminal_unread_words_add_no_step() {
    let mut session = session("run epic 4, refunds are frozen", &[]);
    session.attend();
    assert!(
        session
            .prompt()
            .unwrap()
            .screen
            .contains("^^^^^^^^^^^^^^^^^^")
    );
    session.answer_typed("", &session.project.clone());
    assert_eq!(session.status(), Status::Confirmed);
}

#[test]
fn a_typo_or_a_guess_needs_only_the_confirmation() {
    for request in ["rnu epic 4", "epic 4 in parallel"] {
        assert_eq!(
            session(request, &[]).result().decision.unwrap().decision_id,
            "sprint"
        );
        assert_eq!(session(request, &["y"]).status(), Status::Confirmed);
        assert_eq!(session(request, &["keep", "y"]).status(), Status::Confirmed);
    }
}
