//! `--audit`: one whole line a request.

use serde_json::{Value, json};

use crate::support::{Sandbox, repo};

pub const PARSE: [&str; 4] = ["parse", "coffee", "--audit", "logs/audit.jsonl"];
pub const TABLE: &str = ".yitu/rules/coffee/order.ron";

/// A project with a pack of its own.
pub fn cafe() -> Sandbox {
    let sandbox = Sandbox::new();
    let table = std::fs::read(repo("fixtures/audit/rules/coffee/order.ron")).unwrap();
    sandbox.write(TABLE, table);
    sandbox
}

pub fn with<'a>(first: &[&'a str], more: &[&'a str]) -> Vec<&'a str> {
    [first, more].concat()
}

fn one_story() -> Sandbox {
    let sandbox = Sandbox::new();
    let status = "development_status: {epic-5: backlog, 5-1-sync: backlog}";
    sandbox.write("status.yaml", status);
    sandbox
}

fn records(sandbox: &Sandbox) -> Vec<Value> {
    let log = sandbox.read("logs/audit.jsonl");
    let record = |line| serde_json::from_str(line).unwrap();
    log.lines().map(record).collect()
}

#[test]
fn a_record_holds_the_whole_exchange() {
    let sandbox = cafe();
    let more = [
        "iced",
        "--answer",
        "large",
        "--session-id",
        "s1",
        "--format",
        "json",
    ];
    let result = sandbox.run(&with(&PARSE, &more)).json();
    let [record] = &records(&sandbox)[..] else {
        panic!("not one record");
    };
    let header = [
        "version",
        "session_id",
        "command",
        "pack",
        "input",
        "answers",
    ];
    assert_eq!(
        json!(header.map(|key| &record[key])),
        json!([1, "s1", "parse", "coffee", "iced", ["large"]])
    );
    record["time"]
        .as_str()
        .unwrap()
        .parse::<jiff::Timestamp>()
        .unwrap();
    assert_eq!(
        record["modifications"],
        json!([{"field": "size", "value": "large"}])
    );
    assert_eq!(record["result"], result);
    assert_eq!(record["rules"], result["rules"]);
    assert_eq!(record["trace"][0]["rule"], "coffee.iced");
    assert_eq!(record["reading"]["values"], json!({"iced": true}));
    assert!(result.get("trace").is_none());
}

#[test]
fn a_batch_records_each_request_under_one_session() {
    let sandbox = cafe();
    let lines = "{\"text\": \"large\\n\", \"id\": 7}\n{\"text\": \"--sise small\"}\n";
    for _ in 0..2 {
        sandbox.run_with_input(&with(&PARSE, &["--batch", "jsonl", "--explain"]), lines);
    }
    let records = records(&sandbox);
    assert_eq!(
        (&records[0]["id"], &records[0]["input"]),
        (&json!(7), &json!("large\n"))
    );
    assert!(records[0]["result"].get("trace").is_none());
    assert_eq!(records[1]["result"]["status"], "failure");
    assert_eq!(records[0]["session_id"], records[1]["session_id"]);
    assert_ne!(records[0]["session_id"], records[2]["session_id"]);
}

#[test]
fn a_sprint_is_recorded_with_its_changes_and_replays_with_no_status_file() {
    let sandbox = one_story();
    let sprint = [
        "sprint",
        "--status-file",
        "status.yaml",
        "--audit",
        "logs/audit.jsonl",
    ];
    let answers = ["epic5", "--answer", "严格审查", "--answer", "y"];
    assert_eq!(sandbox.run(&with(&sprint, &answers)).code, 0);
    sandbox.run_with_input(
        &with(&sprint, &["--yes", "--batch", "text"]),
        "5-1\nnext epic\n",
    );

    let records = records(&sandbox);
    assert_eq!(records[0]["answers"], json!(["严格审查", "y"]));
    assert_eq!(
        records[0]["modifications"],
        json!([{"field": "review_strictness", "value": "strict", "answer": "严格审查"}])
    );
    assert_eq!(records[1]["result"]["status"], "confirmed");
    assert_eq!(records[1]["reading"]["values"], json!({"stories": ["5-1"]}));
    assert_eq!(records[2]["reading"]["values"], json!({"epics": ["next"]}));
    std::fs::remove_file(sandbox.path("status.yaml")).unwrap();
    assert_eq!(sandbox.run(&["rules", "diff", "logs/audit.jsonl"]).code, 0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_sprint_that_cannot_be_recorded_is_not_confirmed() {
    let sandbox = one_story();
    let sprint = [
        "sprint",
        "--status-file",
        "status.yaml",
        "--yes",
        "--audit",
        "/dev/full",
    ];
    for more in [["epic5", "--format=json"], ["--batch", "text"]] {
        let run = sandbox.run_with_input(&with(&sprint, &more), "epic5\nepic5\n");
        assert_eq!((run.code, &run.json()["status"]), (1, &json!("failure")));
    }
}

#[test]
fn a_route_is_recorded_with_its_trace_and_replays_by_intent() {
    let sandbox = Sandbox::new();
    let route = ["route", "--audit", "logs/audit.jsonl", "--format", "json"];
    let result = sandbox.run(&with(&route, &["fix the login bug"])).json();
    assert_eq!(
        result,
        sandbox
            .run(&["route", "fix the login bug", "--format", "json"])
            .json()
    );
    let lines = format!("zorble the login\n{}\n", "x".repeat(70_000));
    sandbox.run_with_input(&with(&route, &["--batch", "text"]), lines);

    let records = records(&sandbox);
    assert_eq!(records[0]["result"], result);
    assert_ne!(records[0]["trace"], json!([]));
    assert_eq!(records[0]["reading"]["values"], json!({"intent": "fix"}));
    assert_eq!(records[2]["result"]["status"], "failure");
    assert_eq!(sandbox.run(&["rules", "diff", "logs/audit.jsonl"]).code, 0);

    let gaps = sandbox
        .run(&["rules", "gaps", "logs/audit.jsonl", "--format", "json"])
        .json();
    let stub = gaps["gaps"][0]["stub"].as_str().unwrap();
    assert!(stub.contains("zorble"), "{stub}");
    let table = format!("(rules: [{stub}])");
    sandbox.write(".yitu/rules/route/team.ron", &table);
    assert_eq!(sandbox.run(&["route", "zorble"]).code, 0);
    let taught = table.replace(r#"doubt: "unknown_words""#, r#"evidence: {"repair": 1.0}"#);
    sandbox.write(".yitu/rules/route/team.ron", taught);
    let diff = sandbox
        .run(&["rules", "diff", "logs/audit.jsonl", "--format", "json"])
        .json();
    assert_eq!(
        diff["changes"][0]["after"]["values"]["intent"], "fix",
        "{diff}"
    );
    assert_eq!(
        diff["changes"][0]["causes"][0]["source"],
        ".yitu/rules/route/team.ron:1"
    );
}

#[test]
fn concurrent_writers_never_interleave() {
    let sandbox = cafe();
    let lines = format!("large {}\n", "iced ".repeat(200)).repeat(20);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| sandbox.run_with_input(&with(&PARSE, &["--batch", "text"]), &lines));
        }
    });
    assert_eq!(records(&sandbox).len(), 80);
}

#[test]
fn a_torn_line_costs_no_other_line() {
    let sandbox = cafe();
    sandbox.run(&with(&PARSE, &["大杯"]));
    let whole = sandbox.read("logs/audit.jsonl");
    // After the first byte, inside a key, inside a character, and before the last brace.
    for cut in [1, 5, whole.find('杯').unwrap() + 1, whole.len() - 2] {
        sandbox.write("audit.log", &whole.as_bytes()[..cut]);
        sandbox.run(&["parse", "coffee", "small", "--audit", "audit.log"]);
        let run = sandbox.run(&["rules", "diff", "audit.log", "--format", "json"]);
        let diff = run.json();
        assert_eq!(
            (run.code, &diff["requests"]),
            (0, &json!(1)),
            "cut at {cut}"
        );
        assert_eq!(diff["warnings"][0]["line"], 1);
    }
}

#[test]
fn a_log_that_cannot_be_opened_fails_the_command() {
    let sandbox = cafe();
    sandbox.write("logs", "a file where the folder should be");
    let run = sandbox.run(&with(&PARSE, &["large", "--format", "json"]));
    assert_eq!((run.code, &run.json()["status"]), (1, &json!("failure")));
    assert_eq!(run.json()["errors"][0]["file"], "logs/audit.jsonl");
}

#[test]
fn a_batch_follows_a_rotated_log_and_stops_at_a_failed_write() {
    let sandbox = cafe();
    let mut session = sandbox.start(&with(&PARSE, &["--batch", "text", "--format", "json"]));
    session.ask("large");
    std::fs::rename(sandbox.path("logs"), sandbox.path("old")).unwrap();
    session.ask("small");
    assert_eq!(records(&sandbox)[0]["input"], "small");

    std::fs::remove_dir_all(sandbox.path("logs")).unwrap();
    sandbox.write("logs", "");
    let last = session.ask("large");
    assert_eq!(
        (&last["status"], last.get("values")),
        (&json!("failure"), None)
    );
    assert_eq!(session.finish(), 1);
}
