//! The gate on a change to the rules: what it sees, its bases, and what it writes for CI.

use std::process::Command;

use serde_json::{Value, json};

use crate::audit::{TABLE, cafe, with};
use crate::history::{SPRINT, ranch};
use crate::support::{Sandbox, repo};

const LIST: [&str; 5] = ["rules", "diff", "list.txt", "--pack", "coffee"];

fn diff(sandbox: &Sandbox, args: &[&str]) -> (i32, Value) {
    let run = sandbox.run(&with(args, &["--format", "json"]));
    (run.code, run.json())
}

fn shrink_large(sandbox: &Sandbox) {
    let table = sandbox
        .read(TABLE)
        .replace(r#"{"size": "large"}"#, r#"{"size": "small"}"#);
    sandbox.write(TABLE, table);
}

#[test]
fn a_changed_default_is_named_once_even_against_a_first_release_log() {
    let sandbox = cafe();
    sandbox.write("list.txt", "small\nlarge\nlarge iced\n");
    let baseline = with(&LIST, &["--baseline", "b.jsonl"]);
    sandbox.run(&with(&baseline, &["--update"]));
    sandbox.write("new/coffee/d.ron", r#"(fields: {"iced": (default: true)})"#);
    let run = sandbox.run(&with(&baseline, &["--rules", "new"]));
    assert_eq!((run.code, run.stdout.matches("iced").count()), (1, 1));
    assert!(
        run.stdout
            .contains("iced false → true. Requests that take it: 2.")
    );

    let log = repo("fixtures/audit/version-1.jsonl");
    let (code, old) = diff(
        &sandbox,
        &["rules", "diff", log.to_str().unwrap(), "--rules", "new"],
    );
    assert_eq!((code, &old["defaults"][0]["after"]), (1, &json!(true)));
}

#[test]
fn an_answer_that_now_confirms_comes_first_with_its_rule() {
    let sandbox = ranch();
    assert_eq!(
        sandbox
            .run(&with(&SPRINT, &["epic5", "--answer", "nope"]))
            .code,
        4
    );
    let mut old: Value = serde_json::from_str(&sandbox.read("a.jsonl")).unwrap();
    old["reading"]
        .as_object_mut()
        .unwrap()
        .retain(|key, _| key != "defaults" && key != "answers");
    sandbox.write("old.jsonl", old.to_string());
    sandbox.write(
        "new/reply/a.ron",
        r#"(rules: [(id: "team.nope", phrases: ["nope"], set: {"reply": "confirm"})])"#,
    );
    for log in ["a.jsonl", "old.jsonl"] {
        assert_eq!(diff(&sandbox, &["rules", "diff", log]).0, 0);
        let (code, found) = diff(&sandbox, &["rules", "diff", log, "--rules", "new"]);
        let change = &found["changes"][0];
        assert_eq!((code, &change["kind"]), (1, &json!("newly_confident")));
        assert_eq!(change["causes"][0]["source"], "new/reply/a.ron:1");
    }
}

#[test]
fn striking_a_request_off_the_list_hides_no_change() {
    let sandbox = cafe();
    let baseline = with(&LIST, &["--baseline", "b.jsonl"]);
    sandbox
        .write("list.txt", "small\nlarge\n")
        .run(&with(&baseline, &["--update"]));
    sandbox.write("list.txt", "small\n");
    assert_eq!(diff(&sandbox, &baseline).0, 0);
    shrink_large(&sandbox);
    let (code, found) = diff(&sandbox, &baseline);
    assert_eq!((code, &found["changes"][0]["input"]), (1, &json!("large")));
}

#[test]
fn a_base_may_be_a_revision_or_a_checkout_and_names_what_went_untried() {
    let sandbox = cafe();
    let git = |args: &str| {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=t",
            "-c",
            "user.email=t@example.com",
            "-c",
            "commit.gpgsign=false",
        ]);
        let output = git
            .args(args.split(' '))
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        output.stdout
    };
    sandbox
        .write("list.txt", "large\n")
        .write("other.txt", "small\n");
    for step in ["init -q", "add .", "commit -qm first", "clone -q . copy"] {
        git(step);
    }
    let against = |base| diff(&sandbox, &with(&LIST, &["--base", base]));
    assert_eq!([against("HEAD").0, against("copy").0], [0, 0]);
    shrink_large(&sandbox);
    let status = git("status --porcelain");
    for base in ["HEAD", "copy", "copy/.yitu", "copy/.yitu/rules"] {
        assert_eq!(
            against(base).1["changes"][0]["kind"],
            "confidently_different",
            "{base}"
        );
    }
    assert_eq!(git("status --porcelain"), status);
    assert_eq!(
        against("no-such-branch").1["errors"][0]["type"],
        "diff_no_base"
    );
    sandbox.write("notes/a.txt", "");
    assert_eq!(
        against("notes").1["errors"][0]["type"],
        "diff_base_has_no_rules"
    );

    let other = [
        "rules",
        "diff",
        "other.txt",
        "--pack",
        "coffee",
        "--base",
        "HEAD",
    ];
    let (code, found) = diff(&sandbox, &other);
    let untried =
        json!([{"pack": "coffee", "rule": "coffee.large", "source": format!("{TABLE}:10")}]);
    assert_eq!((code, &found["unexercised"]), (0, &untried));
    assert_eq!(diff(&sandbox, &with(&other, &["--strict"])).0, 1);
}

#[test]
fn each_command_annotates_and_adds_to_the_jobs_summary() {
    let sandbox = cafe();
    let baseline = with(&LIST, &["--baseline", "b.jsonl"]);
    sandbox
        .write("list.txt", "large | <b>\n")
        .run(&with(&baseline, &["--update"]));
    shrink_large(&sandbox);
    let in_job = |args: &[&str]| {
        let mut command = sandbox.command(&with(args, &["--github"]));
        String::from_utf8(
            command
                .env("GITHUB_STEP_SUMMARY", "job.md")
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap()
    };
    in_job(&["rules", "check", "coffee"]);
    in_job(&["rules", "test", "coffee"]);
    assert!(in_job(&baseline).starts_with(&format!("::error file={TABLE},line=10,")));
    let summary = sandbox.read("job.md");
    assert_eq!(summary.matches("### ").count(), 3);
    assert!(
        summary.contains(r"| ` large \| <b> ` | ` size: large → small ` |"),
        "{summary}"
    );
}

#[test]
fn junit_has_a_case_for_each_test_and_replaces_only_its_own_kind() {
    let sandbox = cafe();
    let cases = [
        json!({"text": "small", "values": {"size": "small"}}),
        json!({"text": "<&\u{1}", "values": {"size": "small"}}),
    ];
    sandbox.write(
        ".yitu/rules/coffee/cases.jsonl",
        cases.map(|case| format!("{case}\n")).concat(),
    );
    let test = |file| diff(&sandbox, &["rules", "test", "coffee", "--junit", file]).1;
    test("junit.xml");
    let tests = test("junit.xml")["passed"].as_u64().unwrap() + 1;
    let xml = sandbox.read("junit.xml");
    assert!(
        xml.contains(&format!(r#"tests="{tests}" failures="1""#)),
        "{xml}"
    );
    assert!(xml.contains("&lt;&amp;") && !xml.contains('\u{1}'));
    sandbox.write("notes.txt", "mine");
    assert_eq!(test("notes.txt")["errors"][0]["type"], "file_exists");
}

#[test]
fn a_request_replays_with_its_own_time_and_names() {
    let sandbox = Sandbox::new();
    let table = r#"(fields: {"day": (kind: Date), "room": (kind: Name)},
        rules: [(id: "book", phrases: ["{room} {day}"])])"#;
    sandbox.write(".yitu/rules/book/t.ron", table);
    let line = json!({"text": "hall tomorrow", "now": "2016-11-07T00:00:00", "lists": {"room": ["Hall", "Attic"]}});
    let batch = ["parse", "book", "--batch", "jsonl", "--audit", "a.jsonl"];
    let parsed = sandbox.run_with_input(&batch, line.to_string()).json();
    assert_eq!(
        parsed["values"],
        json!({"day": "2016-11-08", "room": "Hall"})
    );
    let record: Value = serde_json::from_str(&sandbox.read("a.jsonl")).unwrap();
    assert_eq!(record["reading"]["values"], parsed["values"]);
    assert!(!record.to_string().contains("Attic"));
    assert_eq!(diff(&sandbox, &["rules", "diff", "a.jsonl"]).0, 0);
}
