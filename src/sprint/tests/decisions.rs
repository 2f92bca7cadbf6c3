//! Each doubt is one decision, whose answer counts and is traced.

use super::{project, session};
use crate::sprint::{Session, Sprint, Status};
use crate::{Level, Value};

const CONTRADICTION: &str = "epic 4, strict but high only";

/// The pending decision's id, and those of its options.
fn offered(sprint: &Sprint) -> (&str, Vec<&str>) {
    let decision = sprint.decision.as_ref().unwrap();
    let options = decision.options.iter().map(|option| &*option.option_id);
    (&decision.decision_id, options.collect())
}

fn is_traced(sprint: &Sprint, detail: &str) -> bool {
    let mut trace = sprint.trace.iter().flatten();
    trace.any(|entry| entry.detail.as_deref() == Some(detail))
}

fn answered<'s>(sprint: &'s Sprint, field: &str) -> Option<&'s str> {
    let entry = sprint.trace.iter().flatten().find(|entry| {
        entry.field.as_deref() == Some(field) && entry.detail.as_deref() == Some("answer")
    });
    entry?.value.as_ref()?.as_str()
}

fn strictness(sprint: &Sprint) -> &str {
    let value = sprint.options.get("review_strictness");
    value.and_then(Value::as_str).unwrap()
}

#[test]
fn a_contradiction_offers_each_value_and_takes_the_one_picked() {
    assert_eq!(
        offered(&session(CONTRADICTION, &[]).result()),
        ("review_strictness", vec!["lenient", "strict", "cancel"])
    );
    for answer in ["strict", "2", "第二个", "review_strictness=strict"] {
        let sprint = session(CONTRADICTION, &[answer]).result();
        assert_eq!(strictness(&sprint), "strict", "{answer}");
        assert_eq!(answered(&sprint, "review_strictness"), Some("strict"));
        assert!(is_traced(&sprint, "review_strictness=strict"), "{answer}");
        assert_eq!(offered(&sprint).0, "sprint");
    }
}

#[test]
fn a_yes_does_not_settle_a_contradiction() {
    let mut session = session(CONTRADICTION, &["yes", "yes"]);
    session.confirm_if_sure();
    assert_eq!(offered(&session.result()).0, "review_strictness");
}

#[test]
fn an_inferred_value_is_kept_or_dropped() {
    let request = "epic 4 stirct review";
    let asked = session(request, &[]).result();
    assert!(asked.screen.unwrap().contains("[inferred]"));
    for (option, value) in [("keep", "strict"), ("drop", "normal")] {
        let sprint = session(request, &[option]).result();
        assert_eq!(strictness(&sprint), value);
        assert_eq!(sprint.confidence.level, Level::High);
        assert!(is_traced(&sprint, &format!("review_strictness={option}")));
    }
}

#[test]
fn a_number_that_two_stories_share_runs_the_one_picked() {
    let project = project("development_status: {epic-1: backlog, 1-1-cat: todo, 1-1-dog: todo}");
    let mut session = Session::new(&project, "1-1").explain(true);
    session.confirm_if_sure();
    assert_eq!(session.status(), Status::Pending);
    assert!(session.result().stories.is_empty());

    session.answer("1-1-dog");
    let sprint = session.result();
    assert_eq!(sprint.stories, ["1-1-dog"]);
    assert_eq!(answered(&sprint, "stories"), Some("1-1-dog"));
}

#[test]
fn words_not_understood_are_ignored_or_rephrased_or_end_it() {
    let request = "epic 4, zorbly";
    let asked = session(request, &[]).result();
    assert_eq!(asked.unmatched, ["zorbly"]);
    assert_eq!(offered(&asked).1, ["rephrase", "ignore", "cancel"]);

    let ignored = session(request, &["ignore", "y"]).result();
    assert_eq!(ignored.status, Status::Confirmed);
    assert!(is_traced(&ignored, "unknown_words=ignore"));
    assert!(session(request, &["rephrase"]).result().question.is_some());
    assert_eq!(
        session(request, &["rephrase", "6-1"]).result().stories,
        ["6-1"]
    );
    assert_eq!(session(request, &["cancel"]).status(), Status::Rejected);
}

#[test]
fn doubts_come_one_at_a_time_and_the_gravest_first() {
    let request = "zorbly epic 4, strict but high only, we said";
    let answers = ["strict", "ignore"];
    for (round, id) in ["review_strictness", "unknown_words", "sprint"]
        .iter()
        .enumerate()
    {
        let decision = session(request, &answers[..round])
            .result()
            .decision
            .unwrap();
        assert_eq!(decision.decision_id, *id);
        assert_eq!(decision.remaining_decisions, 2 - round);
    }
}

#[test]
fn an_option_that_is_only_told_or_may_be_for_one_target_is_asked_about() {
    let level = |request| session(request, &[]).result().confidence.level;
    for request in [
        "epic 4 has e2e",
        "epic4 是严格审查吧",
        "e2e for epic 4, and also run epic 5",
    ] {
        assert_ne!(level(request), Level::High, "{request}");
    }
    for request in ["epic 4 with e2e", "e2e for epic 4, epic 5"] {
        assert_eq!(level(request), Level::High, "{request}");
    }
}

#[test]
fn a_decision_is_in_the_language_of_the_request() {
    let sprint = session("epic4 严格审查，只修 high", &[]).result();
    assert_eq!(sprint.decision.unwrap().decision_title, "参数互相矛盾");
}

#[test]
fn next_and_current_are_proposed_and_never_confirmed_unasked() {
    for (request, stories) in [
        ("run the next epic", "4-2 4-3 4-4"),
        ("跑当前的 epic", "3-2 3-3 3-4 3-5"),
        ("跑下一个 story", "2-4"),
        ("run the current story", "3-2"),
    ] {
        let mut session = session(request, &[]);
        session.confirm_if_sure();
        assert_eq!(session.status(), Status::Pending, "{request}");
        assert_eq!(session.result().stories.join(" "), stories, "{request}");

        session.answer("yes");
        assert_eq!(session.status(), Status::Confirmed, "{request}");
    }
}

#[test]
fn there_is_no_next_story_when_all_are_done() {
    let project = project("development_status: {epic-1: done, 1-1-cat: done}");
    let sprint = Session::new(&project, "run the next story").result();
    assert_eq!(sprint.errors[0].kind, "epic_not_found");
}
