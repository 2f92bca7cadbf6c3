//! `yitu route`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::{Sandbox, repo};

const UNCLEAR: &str = "the thing from before";

fn with_overlay(table: &str, message: &str) -> crate::support::Run {
    let sandbox = Sandbox::new();
    sandbox.write(".yitu/rules/route/team.ron", table);
    sandbox.run(&["route", "--format", "json", message])
}

#[test]
fn a_route_is_shown_in_the_messages_language() {
    let sandbox = Sandbox::new();
    assert_snapshot!(
        "english",
        sandbox
            .run(&["route", "the", "cart", "page", "won't", "load"])
            .stdout
    );
    assert_snapshot!(
        "chinese",
        sandbox
            .run(&["route", "修复登录报错，然后更新 README"])
            .stdout
    );
}

#[test]
fn the_brief_card_keeps_both_readings() {
    let profile = repo("fixtures/route/profile.yaml");
    let arguments = [
        "route",
        "--brief",
        "--profile",
        profile.to_str().unwrap(),
        "-",
    ];
    assert_snapshot!(
        Sandbox::new()
            .run_with_input(&arguments, "gift cards don't work\n")
            .stdout
    );
}

#[test]
fn a_decision_comes_with_an_intent_and_exit_0() {
    let sandbox = Sandbox::new();
    let run = sandbox.run(&["route", "--format", "json", UNCLEAR]);
    let result = run.json();
    assert_eq!(
        (run.code, &result["confidence"]["level"]),
        (0, &"low".into())
    );
    assert_eq!(
        result["intent"],
        result["decision"]["recommended_option_id"]
    );

    let answered = sandbox
        .run(&["route", "--format", "json", UNCLEAR, "--answer", "2"])
        .json();
    assert_eq!(
        answered["intent"],
        result["decision"]["options"][1]["option_id"]
    );
    assert!(answered["decision"].is_null());
}

#[test]
fn the_explanation_points_at_words_and_rules() {
    let sandbox = Sandbox::new();
    let result = sandbox
        .run(&[
            "route",
            "--explain",
            "--format",
            "json",
            "别删除，ＦＩＸ一下",
        ])
        .json();
    let entry = |text: &str| {
        result["trace"]
            .as_array()
            .unwrap()
            .iter()
            .find(|entry| entry["text"] == text)
            .unwrap()
    };
    assert_eq!(entry("别")["kind"], "negator");
    assert_eq!(entry("删除")["negated"], true);
    let fix = entry("ＦＩＸ一下");
    assert_eq!(
        (&fix["start"], &fix["end"], &fix["value"]),
        (&12.into(), &27.into(), &"fix".into())
    );
    assert!(
        fix["source"]
            .as_str()
            .unwrap()
            .starts_with("rules/route/fault.ron:")
    );

    let text = sandbox
        .run(&["route", "--explain", "why is `add` broken"])
        .stdout;
    assert!(
        text.contains("set aside: code 1") && text.contains("cause_of_symptom"),
        "{text}"
    );
}

#[test]
fn a_batch_goes_on_after_a_bad_line() {
    let long = format!(r#"{{"text": "{}"}}"#, "a".repeat(70_000));
    let answered = format!(r#"{{"text": "{UNCLEAR}", "answers": ["audit"], "id": 7}}"#);
    let input = [r#"{"text": "hi"}"#, "{", &long, &answered].join("\n");
    let run = Sandbox::new().run_with_input(&["route", "--batch", "jsonl"], input);
    let lines: Vec<Value> = run
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let outcomes = lines
        .iter()
        .map(|line| line.get("intent").unwrap_or(&line["status"]));
    assert_eq!(
        Vec::from_iter(outcomes),
        ["chat", "failure", "failure", "audit"]
    );
    assert_eq!((run.code, &lines[3]["id"]), (0, &7.into()));
}

#[test]
fn todays_daily_file_verifies_a_request_to_carry_on() {
    let sandbox = Sandbox::new();
    let today = jiff::ZonedDateTime::now().strftime("%Y%m%d").to_string();
    let file = format!(".devcodex/.memory/clients/codex/tasks/{today}.md");
    sandbox.write(&file, "## 会话 01\n状态：🔄 进行中\n");
    let result = sandbox
        .run(&["route", "--root", ".", "--format", "json", "继续"])
        .json();
    assert_eq!(
        (&result["intent"], &result["resume"]["verified"]),
        (&"resume".into(), &true.into())
    );
    assert_eq!(sandbox.run(&["route", "--root", "nowhere", "继续"]).code, 1);
}

#[test]
fn an_overlay_changes_words_scopes_and_the_decision_table() {
    for (table, message, intent) in [
        (
            r#"(rules: [(id: "t", phrases: ["拉胯"], evidence: {"symptom": 0.9})])"#,
            "首页拉胯",
            "fix",
        ),
        (
            r#"(rules: [(id: "t", phrases: ["tyre kick"], set: {"intent": "audit"})])"#,
            "tyre kick it",
            "audit",
        ),
        (
            r#"(verdicts: [(id: "t", when: ["document"], adds: {"other": 20})])"#,
            "update the README",
            "other",
        ),
        (
            r#"(disable: ["order.forbidden", "verb.not_leading"])"#,
            "never fix",
            "fix",
        ),
        (
            r#"(scopes: [(id: "t", of: ["repair"], when: [Later(["document"])], times: 0)])"#,
            "fix README, add a logo",
            "dev",
        ),
        (
            r#"(weights: {"route.tie": 20})"#,
            "add a hint, it is sometimes empty",
            "fix",
        ),
    ] {
        assert_eq!(
            with_overlay(table, message).json()["intent"],
            intent,
            "{table}"
        );
    }
}

#[test]
fn a_mistake_in_an_overlay_is_named() {
    for (table, kind) in [
        (
            r#"(rules: [(id: "t", phrases: ["x"], evidence: {"symptum": 1})])"#,
            "rules_unknown_evidence",
        ),
        (
            r#"(rules: [(id: "t", phrases: ["x"], evidence: {"symptom": 5})])"#,
            "rules_not_a_weight",
        ),
        (
            r#"(verdicts: [(id: "t", adds: {"fxi": 1})])"#,
            "rules_unknown_outcome",
        ),
        (
            r#"(verdicts: [(id: "t", adds: {"fix": inf})])"#,
            "rules_endless_points",
        ),
    ] {
        let run = with_overlay(table, "x");
        assert_eq!(
            (run.code, &run.json()["errors"][0]["type"]),
            (1, &kind.into())
        );
    }
}

#[test]
fn an_overlay_moves_a_ledger_and_a_faulty_row_is_named() {
    let sandbox = Sandbox::new();
    let with_row = |row: &str| {
        let table = format!(r#"(lists: {{"record.ledgers": ["{row}"]}})"#);
        sandbox.write(".yitu/rules/gate/team.ron", table);
        sandbox
            .run(&["route", "--format", "json", "you violated our conventions"])
            .json()
    };
    let moved = with_row("record.violation log/breaches.md BR-");
    assert_eq!(moved["governance"]["targetLedgers"][0], "log/breaches.md");
    let faulty = with_row("record.violation log/breaches.md");
    assert_eq!(faulty["errors"][0]["type"], "record_ledgers_bad_row");
}
