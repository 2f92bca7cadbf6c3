//! `yitu rules diff` and `yitu rules gaps`.

use serde_json::{Value, json};

use crate::audit::{PARSE, TABLE, cafe, with};
use crate::support::{Run, Sandbox, repo};

const REQUESTS: &str = "small\nlarge on the rocks\n大杯加冰\nsmall, iced\nlarge on the rocks\n";
const BASELINE: [&str; 6] = [
    "rules",
    "diff",
    "--pack",
    "coffee",
    "--baseline",
    "accepted.jsonl",
];

/// Teaches one phrase, forgets another, and changes the meaning of a third.
fn edit_rules(sandbox: &Sandbox) {
    let table = sandbox
        .read(TABLE)
        .replace(r#"["iced", "加冰"]"#, r#"["on the rocks", "加冰"]"#)
        .replace(
            r#""大杯"], set: {"size": "large"}"#,
            r#""大杯"], set: {"size": "small"}"#,
        );
    sandbox.write(TABLE, table);
}

fn json(sandbox: &Sandbox, args: &[&str]) -> (i32, Value) {
    let run = sandbox.run(&with(args, &["--format", "json"]));
    (run.code, run.json())
}

fn column(rows: &Value, key: &str) -> Value {
    let rows = rows.as_array().unwrap();
    rows.iter().map(|row| row[key].clone()).collect()
}

#[track_caller]
fn assert_refused((code, result): (i32, Value), kind: &str) {
    let last = result["errors"].as_array().unwrap().last().unwrap();
    assert_eq!((code, &last["type"]), (1, &json!(kind)));
}

#[test]
fn a_version_1_log_still_replays() {
    let sandbox = cafe();
    let log = repo("fixtures/audit/version-1.jsonl");
    let args = ["rules", "diff", log.to_str().unwrap()];
    let (code, diff) = json(&sandbox, &args);
    assert_eq!(
        (code, &diff["requests"], &diff["skipped"]),
        (0, &json!(4), &json!(0))
    );
    edit_rules(&sandbox);
    assert_eq!(sandbox.run(&args).code, 1);
}

#[test]
fn changes_are_shown_with_their_rules_and_the_newly_confident_first() {
    let sandbox = cafe();
    sandbox.run_with_input(&with(&PARSE, &["--batch", "text"]), REQUESTS);
    edit_rules(&sandbox);
    let Run { code, stdout, .. } = sandbox.run(&["rules", "diff", "logs/audit.jsonl"]);
    assert_eq!(code, 1);
    insta::assert_snapshot!(stdout);
}

#[test]
fn a_change_of_threshold_is_found_and_a_renamed_rule_is_no_change() {
    let sandbox = cafe();
    sandbox.run_with_input(&with(&PARSE, &["--batch", "text"]), REQUESTS);
    sandbox.write(TABLE, sandbox.read(TABLE).replace("coffee.", "cup."));
    assert_eq!(sandbox.run(&["rules", "diff", "logs/audit.jsonl"]).code, 0);

    let sandbox = cafe();
    let guess =
        r#"(rules: [(id: "tall", phrases: ["tall"], set: {"size": "large"}, inferred: true)])"#;
    sandbox.write(&TABLE.replace("order.ron", "guess.ron"), guess);
    sandbox.run_with_input(
        &with(&PARSE, &["--batch", "text"]),
        format!("{REQUESTS}tall\n"),
    );
    sandbox.write("lax/coffee/t.ron", "(thresholds: (high: 0.6))");
    let (_, diff) = json(
        &sandbox,
        &["rules", "diff", "logs/audit.jsonl", "--rules", "lax"],
    );
    assert_eq!(column(&diff["changes"], "kind"), json!(["newly_confident"]));
    assert_eq!(diff["changes"][0]["causes"], json!([]));
}

#[test]
fn a_baseline_fails_on_a_change_until_it_is_accepted() {
    let sandbox = cafe();
    sandbox.write("requests.txt", REQUESTS);
    assert_refused(
        json(&sandbox, &with(&BASELINE, &["requests.txt"])),
        "diff_no_baseline",
    );
    assert_eq!(
        sandbox
            .run(&with(&BASELINE, &["requests.txt", "--update"]))
            .code,
        0
    );
    let accepted = sandbox.read("accepted.jsonl");
    assert_eq!(accepted.lines().count(), 4);
    assert_eq!(sandbox.run(&BASELINE).code, 0);

    edit_rules(&sandbox);
    assert_eq!(sandbox.run(&BASELINE).code, 1);
    assert_eq!(sandbox.read("accepted.jsonl"), accepted);
    assert_eq!(sandbox.run(&with(&BASELINE, &["--update"])).code, 0);
    assert_eq!(sandbox.run(&BASELINE).code, 0);
}

#[test]
fn a_list_adds_to_and_drops_from_a_baseline_within_its_own_pack() {
    let sandbox = cafe();
    sandbox
        .write("a.txt", "--e2e\n")
        .write("b.txt", "small\n")
        .write("c.txt", "large\n");
    sandbox.run(&[
        "rules",
        "diff",
        "a.txt",
        "--baseline",
        "accepted.jsonl",
        "--update",
    ]);
    sandbox.run(&with(&BASELINE, &["b.txt", "--update"]));
    let (code, diff) = json(&sandbox, &with(&BASELINE, &["c.txt"]));
    assert_eq!(
        (code, column(&diff["changes"], "kind")),
        (1, json!(["new"]))
    );
    assert_eq!(diff["dropped"], json!(["small"]));
    sandbox.run(&with(&BASELINE, &["c.txt", "--update"]));
    let accepted = sandbox.read("accepted.jsonl");
    assert!(accepted.contains("--e2e") && !accepted.contains("small"));
}

#[test]
fn update_writes_over_nothing_but_a_baseline() {
    let sandbox = cafe();
    sandbox
        .write("requests.txt", REQUESTS)
        .run(&with(&PARSE, &["small"]));
    sandbox.run(&with(&BASELINE, &["requests.txt", "--update"]));
    let conflicted = sandbox.read("accepted.jsonl") + "=======\n";
    for other in [REQUESTS, &sandbox.read("logs/audit.jsonl"), &conflicted] {
        sandbox.write("accepted.jsonl", other);
        let outcome = json(&sandbox, &with(&BASELINE, &["requests.txt", "--update"]));
        assert_refused(outcome, "diff_not_a_baseline");
        assert_eq!(sandbox.read("accepted.jsonl"), other);
    }
}

#[test]
fn no_rule_in_force_leaks_into_the_base() {
    let table =
        |id: &str| format!(r#"(rules: [(id: "{id}", phrases: ["{id}"], set: {{"e2e": true}})])"#);
    let sandbox = Sandbox::new();
    sandbox
        .write(".yitu/rules/sprint/a.ron", table("otter"))
        .write("flag/sprint/a.ron", table("heron"))
        .write("base/sprint/a.ron", table("bison"))
        .write("requests.txt", "bison\notter\nheron\n--e2e\n");
    let args = [
        "rules",
        "diff",
        "requests.txt",
        "--base",
        "base",
        "--rules",
        "flag",
    ];
    let (code, diff) = json(&sandbox, &args);
    assert_eq!(
        (code, column(&diff["changes"], "input")),
        (1, json!(["otter", "heron", "bison"]))
    );
    assert_eq!(
        diff["changes"][1]["causes"][0]["source"],
        "flag/sprint/a.ron:1"
    );
}

#[test]
fn a_list_reads_the_same_however_it_was_saved() {
    let sandbox = cafe();
    let baseline_of = |list: &[u8]| {
        sandbox.run_with_input(&with(&BASELINE, &["-", "--update"]), list);
        let accepted = sandbox.read("accepted.jsonl");
        std::fs::remove_file(sandbox.path("accepted.jsonl")).unwrap();
        accepted
    };
    let clean = baseline_of("small\n大杯\n".as_bytes());
    let utf16 = "\u{feff}small\r\n大杯\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    assert_eq!(baseline_of(&utf16.collect::<Vec<u8>>()), clean);
    for list in [
        "\u{feff}# sizes\r\n\r\n  small \r\n大杯",
        "small\r大杯\r",
        "{\"text\": \"small\", \"id\": 1}\n{\"text\": \"\\u5927\\u676f\"}\n",
    ] {
        assert_eq!(baseline_of(list.as_bytes()), clean, "{list:?}");
    }
}

#[test]
fn a_gate_that_can_compare_nothing_fails() {
    let sandbox = cafe();
    let later = r#"{"version": 2, "input": "small", "reading": []}"#;
    for (content, kind) in [
        ("small\n", "diff_nothing_recorded"),
        ("\n# nothing yet\n", "audit_no_requests"),
        (later, "audit_version"),
    ] {
        sandbox.write("requests", content);
        assert_refused(json(&sandbox, &["rules", "diff", "requests"]), kind);
    }
    let mistyped = ["rules", "diff", "requests", "--pack", "cofee"];
    assert_refused(json(&sandbox, &mistyped), "rules_unknown_pack");
}

#[test]
fn gaps_are_ranked_whatever_their_spelling() {
    let sandbox = cafe();
    let list = "small 少糖\nlarge Oat Milk\nsmall ｏａｔ milk, oat milk\n大杯 燕麥奶\n小杯燕麦奶\nsmall oat-milk\nlarge\n";
    let run = sandbox.run_with_input(
        &["rules", "gaps", "-", "--pack", "coffee", "--top", "2"],
        list,
    );
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn a_chinese_gap_keeps_a_matched_character_that_always_comes_with_it() {
    let sandbox = cafe();
    let fillers = r#"(rules: [(id: "small_words", phrases: ["我", "要", "吧"], cue: Filler)])"#;
    sandbox.write(".yitu/rules/coffee/fillers.ron", fillers);
    sandbox.write("list.txt", "大杯，要放飞自我\n小杯 放飞自我吧\n");
    let (_, gaps) = json(&sandbox, &["rules", "gaps", "list.txt", "--pack", "coffee"]);
    assert_eq!(column(&gaps["gaps"], "phrase"), json!(["放飞自我"]));
}

#[test]
fn a_stub_changes_nothing_until_it_has_a_meaning_and_then_matches_its_phrase() {
    let sandbox = cafe();
    let long = "very ".repeat(600);
    let phrases = [
        "a (b|c) [d] <e> {f} ^g$ h\\",
        "say \"hi\" 'there'",
        "a+b",
        "a*b",
        "x\u{1b}[2J\u{202e}y",
        "（半糖）",
        &long,
    ];
    let line = |phrase: &&str| format!("{}\n", json!({"text": format!("small {phrase}")}));
    sandbox.write("list.jsonl", phrases.iter().map(line).collect::<String>());
    let args = ["rules", "gaps", "list.jsonl", "--pack", "coffee"];
    assert_ne!(json(&sandbox, &args).1["phrases"], 0);

    let screen = sandbox.run(&args).stdout;
    let table = &screen[screen.find("// ").unwrap()..screen.rfind("])").unwrap() + 2];
    let unedited = json(&sandbox, &args).1;
    sandbox.write(".yitu/rules/coffee/gaps.ron", table);
    assert_eq!(json(&sandbox, &args).1, unedited);

    let taught = table.replace(r#"doubt: "unknown_words""#, "cue: Filler");
    sandbox.write(".yitu/rules/coffee/gaps.ron", taught);
    let (code, gaps) = json(&sandbox, &args);
    assert_eq!((code, &gaps["phrases"]), (0, &json!(0)), "{gaps}");
}
