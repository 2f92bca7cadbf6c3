//! Requests for one stage, and what a runner cannot do.

use crate::Rules;
use crate::sprint::{Project, Session, Settings, Sprint, Status};

const STATUS: &str = "development_status:
  epic-1: done
  1-1-a: done
  epic-2: in-progress
  2-1-b: review
  2-2-c: backlog
  2-3-d: ready-for-dev
  2-4-e: in-progress
  2-5-f: backlog
  epic-3: backlog
  3-1-g: backlog
";

fn ask(runner: Option<&str>, request: &str, answers: &[&str]) -> Sprint {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("sprint-status.yaml"), STATUS).unwrap();
    let settings = runner
        .into_iter()
        .fold(Settings::new(folder.path()), Settings::runner);
    let mut session = Session::new(
        &Project::open(&settings, &Rules::builtin()).unwrap(),
        request,
    );
    answers.iter().for_each(|answer| session.answer(answer));
    session.confirm_if_sure();
    session.result()
}

#[test]
fn a_stage_is_read_from_words_and_from_the_commands_of_every_generation() {
    for (request, stages, stories) in [
        ("just code review epic 2", "review", "2-1"),
        ("起草 story 2.5", "create", "2-5"),
        ("draft the stories of epic 2", "create", "2-2 2-5"),
        ("@sm *draft", "create", "2-2"),
        ("/BMad:agents:qa *review 2.1", "review", "2-1"),
        ("/bmad:bmm:workflows:dev-story", "dev", "2-3"),
        ("/bmad-bmm-create-story 3.1", "create", "3-1"),
        ("develop-story 2.4", "dev", "2-4"),
        ("/bmad-code-review", "review", "2-1"),
        ("/bmad-retrospective", "retro", "1-1"),
        ("create story 2.2 and dev story 2.2", "create dev", "2-2"),
        ("develop story 2.2", "", "2-2"),
        ("/bmad-build 2.2", "", "2-2"),
        ("next story", "", "2-4"),
    ] {
        let sprint = ask(Some("bmad"), request, &[]);
        assert_eq!(
            sprint.status,
            Status::Confirmed,
            "{request}: {:?}",
            sprint.doubts
        );
        assert_eq!(
            (&*sprint.stages.join(" "), &*sprint.stories.join(" ")),
            (stages, stories),
            "{request}"
        );
    }
}

#[test]
fn what_cannot_be_done_as_said_is_asked_about() {
    for (runner, request, doubt) in [
        ("bmad", "review 2-2", "not_ready"),
        ("bmad", "retro for epic 2", "not_ready"),
        ("bmad", "implement 2-3 and review it", "unclear_stage"),
        ("bmad", "review 2-1 and draft 2-2", "unclear_stage"),
        ("bmad", "@qa 2.1", "unclear_stage"),
        ("bmad", "split story 2.3", "other_action"),
        ("bmad", "mark 2-1 done", "other_action"),
        ("bmad-loop", "epic 2 with e2e", "runner_lacks"),
        ("bso", "review 2-1", "runner_lacks"),
    ] {
        let sprint = ask(Some(runner), request, &[]);
        assert_eq!(sprint.status, Status::Pending, "{request}");
        assert!(
            sprint.doubts.iter().any(|found| found.kind == doubt),
            "{request}: {:?}",
            sprint.doubts
        );
    }
    assert_eq!(
        ask(Some("bmad-loop"), "epic 3, no e2e, serial", &[]).status,
        Status::Confirmed
    );
}

#[test]
fn with_no_runner_one_stage_is_never_confirmed() {
    let asked = ask(None, "review 2-1", &["y", "keep", "ignore"]);
    assert!(asked.decision.unwrap().question.contains("--runner"));
    let whole = ask(None, "review 2-1", &["whole"]);
    assert_eq!((whole.status, whole.stages.len()), (Status::Confirmed, 0));
}

#[test]
fn an_unknown_runner_is_refused_with_the_nearest() {
    let rules = Rules::builtin();
    let error = Project::open(&Settings::new(".").runner("bmad-lop"), &rules).unwrap_err();
    assert!(error.to_string().contains("`bmad-loop`"), "{error}");
}
