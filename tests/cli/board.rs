//! `yitu board`, and what the hook knows of the board.

use serde_json::json;

use crate::support::{Sandbox, repo};

const SAMPLE: &str = "fixtures/sample/_bmad-output/implementation-artifacts/sprint-status.yaml";

#[test]
fn the_sample_is_shown_with_its_titles_and_next_command() {
    let sample = repo(SAMPLE).display().to_string();
    let run = Sandbox::new().run(&["board", "--status-file", &sample]);
    insta::assert_snapshot!(run.stdout.replace(&sample, "sprint-status.yaml"));
}

#[test]
fn the_next_step_follows_bmads_order() {
    let sandbox = Sandbox::new();
    let mut status = "development_status:\n  epic-1-retrospective: optional\n  10-1-a: review\n  9-1-b: review\n  \
        1-1-c: backlog\n  1-2-d: ready-for-dev\n  1-3-e: deferred\n  11-1-f: contexted\n"
        .to_owned();
    for (state, story, step) in [
        ("contexted", json!("11-1"), "dev"),
        ("review", json!("9-1"), "review"),
        ("ready-for-dev", json!("1-2"), "dev"),
        ("backlog", json!("1-1"), "create"),
        ("optional", json!(null), "retro"),
    ] {
        let board = sandbox
            .write("sprint-status.yaml", &status)
            .run(&["board", "--format", "json"])
            .json();
        assert_eq!(
            (&board["next"]["story"], &board["next"]["step"]),
            (&story, &step.into())
        );
        status = status.replace(&format!(": {state}"), ": done");
    }
    let board = sandbox
        .write("sprint-status.yaml", &status)
        .run(&["board", "--format", "json"])
        .json();
    assert!(board["next"].is_null());
}

#[test]
fn the_hook_adds_a_queue_only_to_an_order_for_stories() {
    let (sandbox, project) = (Sandbox::new(), repo("fixtures/sample"));
    let context = |prompt: &str| {
        let event = json!({"prompt": prompt, "cwd": project});
        sandbox.run_with_input(&["hook"], event.to_string()).stdout
    };
    let order = context("finish epic 4");
    assert!(
        order.contains("4-2, 4-3, 4-4") && order.contains("/bmad-code-review 4-2"),
        "{order}"
    );
    for prompt in [
        "why is epic 4 so slow?",
        "do not run epic 4",
        "fix the crash in 4-2",
        "4.2",
    ] {
        assert!(!context(prompt).contains("queue"), "{prompt}");
    }
}
