//! Choosing the sample project's stories without their numbers.

use crate::Rules;
use crate::sprint::{Project, Session, Settings, Sprint, Status};

fn settings() -> Settings {
    Settings::new(concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/sample"))
}

fn ask_in(settings: &Settings, request: &str, answers: &[&str]) -> Sprint {
    let mut session = Session::new(
        &Project::open(settings, &Rules::builtin()).unwrap(),
        request,
    );
    answers.iter().for_each(|answer| session.answer(answer));
    session.confirm_if_sure();
    session.result()
}

fn ask(request: &str) -> Sprint {
    ask_in(&settings().runner("bmad"), request, &[])
}

#[track_caller]
fn assert_queues(status: Status, cases: &[(&str, &str)]) {
    for (request, stories) in cases {
        let sprint = ask(request);
        assert_eq!(
            (sprint.status, &*sprint.stories.join(" ")),
            (status, *stories),
            "{request}: {:?}",
            sprint.doubts
        );
    }
}

#[test]
fn by_state_by_count_and_in_order() {
    assert_queues(
        Status::Confirmed,
        &[
            ("review everything that is in review", "2-3 4-2 5-2"),
            ("把 epic5 里待审查的做完", "5-2"),
            ("epic 3 except the in-progress ones", "3-3 3-4 3-5"),
            ("do the next three", "3-2 2-3 4-2"),
            ("the next two stories of epic 4", "4-2 4-3"),
            ("跑 epic3，3-2 放最后", "3-3 3-4 3-5 3-2"),
            ("run 3-5 before 3-4", "3-5 3-4"),
            ("把未开始的都跑了，除了 epic3 到 epic6", "7-1 7-2 7-3"),
        ],
    );
}

#[test]
fn a_state_or_count_that_may_not_narrow_the_rest_is_asked_about() {
    for request in [
        "epic 2 and the ones in review",
        "epic 3 and the ones in review",
        "run epic 3, the ones in progress first",
        "run 3-4 and the ready stories",
        "the next three, except 2-3",
        "the next nine stories of epic 4",
        "finish the rest",
    ] {
        assert_eq!(ask(request).status, Status::Pending, "{request}");
    }
    for request in [
        "do not run epic 3's in-progress stories",
        "别跑 epic3 的待办",
        "don't run epic 3, the ones in review",
    ] {
        assert_ne!(ask(request).status, Status::Confirmed, "{request}");
    }
    assert_eq!(ask("the stories are in review").status, Status::Failure);
    assert_eq!(
        ask_in(&settings(), "run the ones in review", &[]).status,
        Status::Pending
    );
}

#[test]
fn a_story_said_to_be_done_is_never_queued() {
    assert_queues(
        Status::Confirmed,
        &[("run epic 4, 4-1 is already done", "4-2 4-3 4-4")],
    );
    assert_queues(
        Status::Pending,
        &[
            ("run epic 4, 4-2 is already done", "4-3 4-4"),
            ("run epic 4 since 4-2 is already done", "4-3 4-4"),
            ("跑 4-1 和 4-3，4-1 已经做完了", "4-3"),
        ],
    );
}

#[test]
fn the_same_is_what_an_earlier_result_says_but_for_what_is_said_now() {
    let earlier = ask_in(&settings(), "4-3 and 4-4, strict review, with e2e", &[]);
    let after = |text: &str, request| {
        ask_in(
            &settings().previous_text("earlier.json", text),
            request,
            &[],
        )
    };
    let text = serde_json::to_string(&earlier).unwrap();
    let again = after(&text, "跟上次一样");
    assert_eq!(
        (again.status, &again.proposal),
        (Status::Confirmed, &earlier.proposal)
    );

    let other = after(&text, "same options for epic 7, no e2e");
    assert_eq!((other.status, other.stories.len()), (Status::Confirmed, 3));
    let options = serde_json::to_value(&other.options).unwrap();
    assert_eq!(
        (&options["review_strictness"], &options["e2e"]),
        (&"strict".into(), &false.into())
    );

    let finished_since = text.replace("4-3-refunds", "4-1-card-payments");
    assert_eq!(
        after(&finished_since, "the same again").status,
        Status::Pending
    );
    assert_eq!(ask("same options for epic 7").doubts[0].kind, "no_previous");
    assert!(
        Project::open(
            &settings().previous_text("earlier.json", "{}"),
            &Rules::builtin()
        )
        .is_err()
    );
}

#[test]
fn by_title_by_part_of_one_by_key_and_by_file() {
    assert_queues(
        Status::Confirmed,
        &[
            ("implement the kitchen tickets story", "3-3"),
            ("把訂單實時追蹤做了", "6-3"),
            ("把实时追踪做了", "6-3"),
            ("do the settlement story", "4-4"),
            ("run stock forecast and order history", "7-2 3-5"),
            ("run the reports epic", "7-1 7-2 7-3"),
            (
                "finish epic 3 except the pickup numbers story",
                "3-2 3-3 3-5",
            ),
            ("run Story 3.4: Pickup Numbers", "3-4"),
            ("跑 5-3-优惠券发放", "5-3"),
            (
                "run @implementation-artifacts/3-3-kitchen-tickets.md",
                "3-3",
            ),
        ],
    );
    for request in [
        "run the wishlist story",
        "run 3-4: Order History",
        "run the deploy pipeline",
        "run 3-4 with stock forecast",
        "run @notes/3-3-kitchen-tickets.md",
    ] {
        assert_ne!(ask(request).status, Status::Confirmed, "{request}");
    }
}

const TITLED: &str = "development_status:
  epic-1: backlog
  1-1-a: {status: backlog, title: Dry Run}
  1-2-b: {status: backlog, title: Add an --e2e flag}
  1-3-c: {status: backlog, title: 严格审查日志}
  1-4-d: {status: backlog, title: Price List}
  1-5-e: {status: backlog, title: Price List Export}
  1-6-f: {status: backlog, title: Skip Onboarding}
  epic-1.5: backlog
  1.5-1-g: backlog
  epic-yard: backlog
  yard-gate-latch: backlog
";

fn titled(request: &str, answers: &[&str]) -> Sprint {
    let mut session = Session::new(&super::project(TITLED), request);
    answers.iter().for_each(|answer| session.answer(answer));
    session.confirm_if_sure();
    session.result()
}

#[test]
fn the_words_of_a_title_set_no_option_and_those_of_an_option_name_no_story() {
    let plain = titled("1-1", &[]).options;
    for (request, story) in [
        ("implement the dry run story", "1-1"),
        ("run 1.1: Dry Run", "1-1"),
        ("run story 1.2: Add an --e2e flag", "1-2"),
        ("实现严格审查日志这个故事", "1-3"),
        ("run epic 1.5", "1.5-1"),
        ("finish epic yard", "yard-gate-latch"),
        ("please run yard-gate-latch", "yard-gate-latch"),
    ] {
        let sprint = titled(request, &[]);
        assert_eq!(
            (sprint.status, &*sprint.stories.join(" "), &sprint.options),
            (Status::Confirmed, story, &plain),
            "{request}"
        );
    }
    let dry = titled("1-4, dry run", &[]);
    assert_eq!(
        (&*dry.stories.join(" "), dry.options.get("dry_run")),
        ("1-4", Some(&crate::Value::Bool(true)))
    );
    for request in ["run 1-1 dry run", "run 1-4 and skip onboarding"] {
        assert_eq!(titled(request, &[]).status, Status::Pending, "{request}");
    }
}

#[test]
fn close_titles_are_a_question() {
    let asked = titled("run the price list story", &[]);
    let options = asked.decision.unwrap().options;
    assert!(
        options
            .iter()
            .map(|option| &option.option_id)
            .eq(["1-4-d", "1-5-e", "rephrase", "cancel"])
    );
    let answered = titled("run the price list story", &["2"]);
    assert_eq!(
        (answered.status, answered.stories),
        (Status::Confirmed, vec!["1-5".to_owned()])
    );
}
