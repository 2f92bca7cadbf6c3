//! What programs depend on: exit codes, YAML, batches and pipes.

use std::io::Write;

use serde_json::{Value, json};

use super::{STATUS, finish_refunds, result, sample, stories, text};

#[test]
fn each_status_has_its_exit_code_and_the_status_file_is_only_read() {
    let project = sample();
    let before = project.read(STATUS);
    for (args, code) in [
        (&["epic3", "--yes"][..], 0),
        (&["epic9"], 1),
        (&["epic3", "--format", "xml"], 2),
        (&["epic3"], 3),
        (&["epic3", "--answer", "n"], 4),
        (&[], 5),
        (&["--interactive"], 5),
        (&["epic3 --interactive", "--yes"], 5),
    ] {
        assert_eq!(text(&project, args).code, code, "{args:?}");
    }
    assert_eq!(project.read(STATUS), before);
}

#[test]
fn yaml_is_the_json_under_return() {
    let project = sample();
    for request in ["跑 epic5", "epic9"] {
        let args = [request, "--session-id", "monday"];
        let yaml = text(&project, &[&args[..], &["--format", "yaml"]].concat()).stdout;
        let read: Value = serde_saphyr::from_str(&yaml).unwrap();
        assert_eq!(read, json!({"return": result(&project, &args)}));
        assert_eq!(read["return"]["session_id"], "monday");
    }
}

#[test]
fn a_batch_answers_every_line_in_order() {
    let lines = r#"{"id": 1, "text": "epic4", "answers": ["y"]}
not json
{"id": 3, "text": "epic9"}
{"id": 4, "text": "epic4", "answers": ["y"], "expect": "stale"}
"#;
    let run = sample().run_with_input(&["sprint", "--batch", "jsonl"], lines);
    let outcome = |line| {
        let sprint: Value = serde_json::from_str(line).unwrap();
        json!([sprint["id"], sprint["status"]])
    };
    assert_eq!(
        run.stdout.lines().map(outcome).collect::<Value>(),
        json!([
            [1, "confirmed"],
            [null, "failure"],
            [3, "failure"],
            [4, "pending"]
        ])
    );
    assert_eq!(run.code, 0);
}

#[test]
fn a_batch_sees_an_edit_to_the_status_file() {
    let project = sample();
    let mut batch = project.start(&["sprint", "--batch", "text", "--yes"]);
    assert_eq!(stories(&batch.ask("epic4")), "4-2 4-3 4-4");
    finish_refunds(&project);
    batch.until(|batch| stories(&batch.ask("epic4")) == "4-2 4-4");
    assert_eq!(batch.finish(), 0);
}

#[test]
fn a_closed_pipe_is_no_error_and_confirms_nothing() {
    let project = sample();
    for (args, code) in [
        (&["sprint", "all", "--yes"][..], 0),
        (&["sprint", "all", "--format", "json"], 3),
        (&["sprint", "--batch", "text"], 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child = project.command(args).stdout(writer).spawn().unwrap();
        let _unread = child.stdin.take().unwrap().write_all(b"epic3\nepic4\n");
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{args:?}");
        assert_eq!(output.status.code(), Some(code), "{args:?}");
    }
}

#[test]
fn a_long_list_of_keys_in_prose_is_read_whole() {
    let keys: Vec<String> = (1..=300).map(|story| format!("1-{story}")).collect();
    let run = sample().run(&[
        "parse",
        "sprint",
        &format!("run {}", keys.join(", ")),
        "--format",
        "json",
    ]);
    assert_eq!(run.json()["values"]["stories"], serde_json::json!(keys));
    assert_eq!(run.json()["confidence"]["level"], "high");
}
