//! The guide, and the other things that only a terminal can do.

use super::{SAMPLE, project, session};
use crate::sprint::{ParseSource, Session, Status};
use crate::{Lang, Value};

fn typed(request: &str, lines: &[&str]) -> Session {
    let mut session = session(request, &[]);
    session.attend();
    for line in lines {
        session.answer_typed(line, &session.project.clone());
    }
    session
}

#[test]
fn it_opens_with_each_epics_progress_in_either_language() {
    for (lang, progress) in [
        (Lang::En, "2/4 done, 2 left"),
        (Lang::Zh, "已完成 2/4，剩余 2"),
    ] {
        let prompt = typed("", &[]).lang(lang).prompt().unwrap();
        assert!(prompt.question.contains(progress), "{}", prompt.question);
        assert!(prompt.line.contains("[epic3]"));
    }
}

#[test]
fn epics_filter_and_options_end_at_the_usual_confirmation() {
    let mut session = typed("", &["4 6", "3", "严格审查, with e2e"]);
    assert_eq!(session.result().decision.unwrap().decision_id, "sprint");
    session.answer("y");
    let sprint = session.result();
    assert_eq!(sprint.status, Status::Confirmed);
    assert_eq!(sprint.parse_source, ParseSource::Interactive);
    assert_eq!(sprint.stories, ["4-3", "4-4", "6-1", "6-2", "6-3"]);
    assert_eq!(sprint.options.get("e2e"), Some(&Value::Bool(true)));
}

#[test]
fn epics_are_numbers_ranges_or_words_and_by_default_the_current_one() {
    for (line, spec) in [
        ("", "epic3"),
        ("2-4", "epic2-epic4"),
        ("２、５", "epic2,epic5"),
        ("all", "all"),
        ("第六个 epic", "epic6"),
    ] {
        let sprint = typed("", &[line, "", ""]).result();
        assert_eq!(sprint.epic_spec.as_deref(), Some(spec), "{line}");
    }
}

#[test]
fn what_stands_beside_the_flag_still_holds() {
    let sprint = typed("epic6 --parallel 2 --interactive", &["", "", "", ""]).result();
    assert_eq!(sprint.status, Status::Confirmed);
    assert_eq!(sprint.epic_spec.as_deref(), Some("epic6"));
    assert_eq!(sprint.options.get("parallel"), Some(&Value::Int(2)));
}

#[test]
fn a_missing_epic_is_asked_for_again() {
    let session = typed("", &["9"]);
    assert_eq!(session.prompt(), typed("", &[]).prompt());
    assert_eq!(session.result().warnings[0].kind, "epic_not_found");
}

#[test]
fn no_cancels_it_except_where_it_means_no_options() {
    assert_eq!(typed("", &["n"]).status(), Status::Rejected);
    assert_eq!(typed("", &["4", "n"]).status(), Status::Rejected);
    assert_eq!(typed("", &["4", "", "n"]).status(), Status::Pending);
}

#[test]
fn enter_confirms_but_answers_no_decision() {
    assert_eq!(typed("epic3", &[""]).status(), Status::Confirmed);
    assert_eq!(typed("epic3", &["m", ""]).status(), Status::Pending);
    assert_eq!(
        typed("epic 4 or epic 5", &["", ""]).status(),
        Status::Pending
    );
}

#[test]
fn leaving_rejects() {
    let mut session = typed("epic3", &[]);
    session.abandon();
    assert_eq!(session.status(), Status::Rejected);
    assert!(session.result().stories.is_empty());
}

#[test]
fn a_yes_confirms_only_the_queue_that_was_shown() {
    let mut session = typed("epic4", &[]);
    let edited = project(&SAMPLE.replace("refunds: backlog", "refunds: done"));
    session.answer_typed("y", &edited);
    let sprint = session.result();
    assert_eq!(sprint.status, Status::Pending);
    assert_eq!(sprint.stories, ["4-2", "4-4"]);
}
