//! The lines that each runner is given.

use crate::sprint::{Project, Session, Settings, Sprint, Status};
use crate::{Layers, Rules};

const STATUS: &str = "development_status:
  epic-1: done
  1-1-a: done
  epic-2: in-progress
  2-1-b: review
  2-2-c: backlog
  2-3-d: ready-for-dev
  epic-odd: backlog
  \"fix $(reboot) it's\": backlog
  --force: backlog
";
const MANIFEST: &str = "_bmad/_config/manifest.yaml";

fn ask(runner: &str, files: &[(&str, &str)], request: &str) -> Sprint {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [(".git", ""), ("sprint-status.yaml", STATUS)]
        .iter()
        .chain(files)
    {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let rules = Rules::load(&Layers::new().project(folder.path())).unwrap();
    let project = Project::open(&Settings::new(folder.path()).runner(runner), &rules).unwrap();
    let mut session = Session::new(&project, request);
    session.confirm_if_sure();
    session.result()
}

fn lines(sprint: &Sprint) -> String {
    let commands = sprint.commands.iter().flatten();
    Vec::from_iter(commands.map(|it| it.command.as_str())).join("; ")
}

fn doubts(sprint: &Sprint) -> Vec<&str> {
    sprint
        .doubts
        .iter()
        .map(|doubt| doubt.kind.as_str())
        .collect()
}

#[test]
fn bmads_commands_are_spelt_for_its_version() {
    for (version, expected) in [
        ("6.12.0", "/bmad-build 2-2; /bmad-code-review 2-2"),
        ("6.10", "/bmad-create-story 2-2; /bmad-dev-story 2-2;"),
        ("6.0.4", "/bmad-bmm-create-story 2-2;"),
        ("6.0.0-Beta.7", "/bmad-bmm-create-story 2-2;"),
        ("6.0.0-alpha.23", "/bmad:bmm:workflows:create-story 2-2;"),
        ("4.44.3", "/BMad:agents:sm *draft 2.2;"),
    ] {
        let manifest = format!("installation:\n  version: {version}\n");
        let sprint = ask("bmad", &[(MANIFEST, &manifest)], "2-2");
        assert!(
            lines(&sprint).starts_with(expected),
            "{version}: {}",
            lines(&sprint)
        );
        assert_eq!(sprint.warnings, []);
    }
}

#[test]
fn with_no_version_the_command_files_decide_and_else_a_note_says_so() {
    let marked = ask(
        "bmad",
        &[(".claude/commands/bmad-bmm-dev-story.md", "")],
        "review 2-1",
    );
    assert_eq!(lines(&marked), "/bmad-bmm-code-review 2-1");
    let bare = ask("bmad", &[], "retro for epic 1");
    assert_eq!(lines(&bare), "/bmad-retrospective 1");
    assert_eq!(bare.warnings[0].kind, "sprint_version_assumed");
}

#[test]
fn a_runner_that_would_do_more_is_not_confirmed_unasked() {
    let newest = (MANIFEST, "installation: {version: 6.11.0}");
    assert_eq!(doubts(&ask("bmad", &[newest], "draft 2-2")), ["runs_on"]);
    let shim = (".claude/skills/bmad-create-story/SKILL.md", "");
    let drafted = ask("bmad", &[newest, shim], "draft 2-2");
    assert_eq!(
        (drafted.status, &*lines(&drafted)),
        (Status::Confirmed, "/bmad-create-story 2-2")
    );

    let started = ask("bmad-assist", &[], "2-1,2-2");
    assert_eq!(
        (started.status, &*lines(&started)),
        (Status::Pending, "bmad-assist run --epic 2 --story 1")
    );
    assert!(started.screen.unwrap().contains("will go on to 2-3"));
}

#[test]
fn a_story_that_the_runner_would_refuse_is_asked_about() {
    let sprint = ask("bmad-loop", &[], "epic 2, dry run");
    assert_eq!(doubts(&sprint), ["not_runnable"]);
    assert_eq!(
        lines(&sprint),
        "bmad-loop run --story 2-2 --dry-run; bmad-loop run --story 2-3 --dry-run"
    );
    assert_eq!(
        (&*sprint.skipped[0].key, &*sprint.skipped[0].reason),
        ("2-1", "not_runnable")
    );
}

#[test]
fn a_key_is_one_word_of_its_command_and_never_a_flag() {
    let sprint = ask("bmad-loop", &[], "epic-odd");
    assert_eq!(
        shlex::split(&lines(&sprint)).unwrap(),
        ["bmad-loop", "run", "--story", "fix $(reboot) it's"]
    );
    assert_eq!(
        (sprint.status, &*sprint.skipped[0].key),
        (Status::Pending, "--force")
    );
}

#[test]
fn bso_gets_one_line_with_the_options_and_its_own_flags() {
    let sprint = ask(
        "bso",
        &[],
        "epic 2 --yolo strict, two at a time --team-name night",
    );
    let expected = "/bso:auto-dev-sprint-team 2-1,2-2,2-3 --review-strictness strict --parallel 2 --yolo --team-name night";
    assert_eq!(
        (sprint.status, &*lines(&sprint)),
        (Status::Confirmed, expected)
    );
    assert_eq!(
        ask("bso", &[], "epic 2, maybe --yolo").status,
        Status::Pending
    );
    assert_eq!(
        ask("bso", &[], "epic 2 --team-name").status,
        Status::Failure
    );
    assert_eq!(ask("bmad", &[], "epic 2 --yolo").status, Status::Failure);
}

#[test]
fn what_the_config_switches_on_and_no_flag_switches_off_is_asked_about() {
    let config = (
        "_bmad/bso/config.yaml",
        "defaults: {story_review_enabled: false}",
    );
    assert!(lines(&ask("bso", &[config], "2-2")).ends_with(" --skip-story-review"));
    assert_eq!(
        doubts(&ask("bso", &[config], "2-2 --no-skip-story-review")),
        ["runner_lacks"]
    );
}

#[test]
fn a_team_spells_its_own_runner() {
    let table = r#"(default_runner: "make", runners: {"make": (takes: ["e2e"], spellings: [(commands: {"story": "make story KEY={full_key} {flags}"})])})"#;
    let sprint = ask(
        "make",
        &[(".yitu/rules/sprint/make.ron", table)],
        "2-2 with e2e",
    );
    assert_eq!(lines(&sprint), "make story KEY=2-2-c --e2e");
}
