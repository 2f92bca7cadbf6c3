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
