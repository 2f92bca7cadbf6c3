//! Tables laid over the built-in ones, and over one another.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::workbench::findings;

const TABLE: &str = ".yitu/rules/sprint/team.ron";

fn cowboy(strictness: &str) -> String {
    format!(
        r#"(rules: [(id: "team.{strictness}", phrases: ["cowboy mode", "放飞自我"], set: {{"review_strictness": "{strictness}"}})])"#
    )
}

fn with(table: impl AsRef<[u8]>) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(TABLE, table);
    sandbox
}

fn parse(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox
        .run(&[&["parse", "sprint", "--format", "json"], args].concat())
        .json()
}

#[test]
fn a_new_field_gets_phrases_a_flag_and_a_default() {
    let sandbox = with(
        r#"(show_defaults: true, fields: {"yolo": (kind: Bool, default: false)},
            rules: [(id: "team.yolo", phrases: ["全自动"], set: {"yolo": true})])"#,
    );
    assert_eq!(parse(&sandbox, &["epic5 全自動"])["values"]["yolo"], true);
    assert_eq!(
        parse(&sandbox, &["epic5，不要全自动"])["values"]["yolo"],
        false
    );
    assert_eq!(
        parse(&sandbox, &["epic5", "--yolo"])["values"]["yolo"],
        true
    );
    assert_eq!(parse(&sandbox, &["epic5"])["defaults"]["yolo"], false);
}

#[test]
fn a_field_keeps_the_parts_that_an_overlay_does_not_give() {
    let sandbox = with(r#"(show_defaults: true, fields: {"parallel": (max: 4, default: 2)})"#);
    assert_eq!(parse(&sandbox, &["epic5"])["defaults"]["parallel"], 2);
    assert_eq!(parse(&sandbox, &["--parallel 4"])["status"], "parsed");
    for request in ["--parallel 5", "--parallel 0"] {
        assert_eq!(parse(&sandbox, &[request])["status"], "failure");
    }
}

#[test]
fn a_class_keeps_its_words_and_gains_more() {
    let sandbox = with(r#"(classes: {"omit": ["nix"]})"#);
    for request in ["epic 5, nix e2e", "epic 5, skip e2e"] {
        assert_eq!(parse(&sandbox, &[request])["values"]["e2e"], false);
    }
}

#[test]
fn a_rule_is_replaced_by_its_id_or_switched_off() {
    let sandbox = with(
        r#"(rules: [(id: "common.hedge", phrases: ["mayhap"], doubt: "question")], disable: ["common.halt"])"#,
    );
    let doubt = |request| parse(&sandbox, &[request])["doubts"][0]["type"].clone();
    assert_eq!(doubt("mayhap epic 5"), "question");
    assert_eq!(doubt("perhaps epic 5"), "unknown_words");
    assert_eq!(doubt("postpone epic 5"), "unknown_words");
}

#[test]
fn thresholds_penalties_and_messages_are_the_overlays() {
    let sandbox = with(
        r#"(version: 1, thresholds: (high: 0.95), penalties: {"unknown_words": 0.1},
            messages: {"doubt.unknown_words": (en: "Eh? {words}")})"#,
    );
    let confidence = &parse(&sandbox, &["epic 5 zebra"])["confidence"];
    assert_eq!(
        (&confidence["score"], &confidence["level"]),
        (&json!(0.9), &json!("medium"))
    );
    let screen = |lang| {
        sandbox
            .run(&["parse", "sprint", "epic 5 zebra", "--lang", lang])
            .stdout
    };
    assert!(screen("en").contains("Eh? zebra"));
    assert!(screen("zh").contains("没有看懂"));
}

#[test]
fn the_later_layer_wins_and_the_trace_says_so() {
    let sandbox = with(cowboy("lenient"));
    sandbox
        .write("a/sprint/x.ron", cowboy("normal"))
        .write("b/sprint/x.ron", cowboy("strict"));
    let read = |flags: &[&str]| {
        parse(
            &sandbox,
            &[&["epic5 放飞自我", "--explain"], flags].concat(),
        )
    };
    let strictness = |flags: &[&str]| read(flags)["values"]["review_strictness"].clone();
    assert_eq!(strictness(&[]), "lenient");
    assert_eq!(strictness(&["--rules", "a", "--rules", "b"]), "strict");
    assert_eq!(strictness(&["--rules", "b", "--rules", "a"]), "normal");
    assert_eq!(strictness(&["--no-project-rules"]), Value::Null);
    assert_ne!(read(&[])["rules"], read(&["--no-project-rules"])["rules"]);

    let trace = read(&["--rules", "a"])["trace"].clone();
    let lost = trace
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["rule"] == "team.lenient");
    assert_eq!(lost.unwrap()["detail"], "lower_layer");
}

#[test]
fn the_later_layer_wins_a_word_of_an_enum() {
    let sandbox = Sandbox::new();
    let pack = r#"(fields: {"size": (kind: Enum(["small", "large"]), words: {"small": ["regular"]})},
        rules: [(id: "size", phrases: ["{size}"])])"#;
    sandbox.write("a/tea/x.ron", pack);
    sandbox.write(
        "b/tea/x.ron",
        r#"(fields: {"size": (words: {"large": ["regular"]})})"#,
    );
    let run = sandbox.run(&[
        "parse", "tea", "regular", "--rules", "a", "--rules", "b", "--format", "json",
    ]);
    assert_eq!(run.json()["values"]["size"], "large");
}

#[test]
fn project_rules_are_found_from_a_folder_below() {
    let sandbox = with(cowboy("lenient"));
    sandbox.write("src/deep/file", "");
    let mut command = sandbox.command(&["parse", "sprint", "cowboy mode"]);
    let output = command
        .current_dir(sandbox.path("src/deep"))
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("lenient"));
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let table = format!("// ours\n{} \n", cowboy("lenient"));
    let utf16 = format!("\u{feff}{table}");
    let utf16 = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        format!("\u{feff}{}", table.replace('\n', "\r\n")).into_bytes(),
        utf16,
    ] {
        assert_eq!(
            parse(&with(saved), &["放飞自我"])["values"]["review_strictness"],
            "lenient"
        );
    }
}

#[test]
fn each_fault_of_a_table_names_its_line_and_fails_any_command() {
    let rule = |body: &str| format!("rules: [(id: \"a\", {body})]");
    let phrase = |phrase: &str| rule(&format!("phrases: [\"{phrase}\"], set: {{\"e2e\": true}}"));
    let faults = [
        ("rules_syntax", "rules: [(id: ".into()),
        ("rules_unknown_key", "rulez: []".into()),
        ("rules_version", "version: 3, novelty: 1".into()),
        (
            "rules_unknown_entry",
            r#"messages: {"no.such": (en: "x")}"#.into(),
        ),
        ("rules_unknown_rule", r#"disable: ["common.hegde"]"#.into()),
        (
            "rules_unknown_field",
            rule(r#"phrases: ["x"], set: {"e3e": true}"#),
        ),
        (
            "value_not_listed",
            rule(r#"phrases: ["x"], set: {"filter": "al"}"#),
        ),
        (
            "rules_unknown_penalty",
            rule(r#"phrases: ["x"], doubt: "qestion""#),
        ),
        ("rules_no_phrases", rule("cue: Filler")),
        ("rules_no_effect", rule(r#"phrases: ["x"]"#)),
        (
            "rules_cue_with_values",
            rule(r#"phrases: ["x"], cue: Not, set: {"e2e": true}"#),
        ),
        (
            "rules_no_id",
            r#"rules: [(phrases: ["x"], cue: Filler)]"#.into(),
        ),
        (
            "rules_duplicate",
            r#"numerals: {"dozen": 12, "dozen": 13}"#.into(),
        ),
        (
            "rules_duplicate",
            rule(r#"phrases: ["x"], cue: Filler), (id: "a", phrases: ["y"], cue: Filler"#),
        ),
        ("rules_unknown_class", phrase("<omitt> x")),
        ("rules_pattern_syntax", phrase("(a|b")),
        ("rules_pattern_empty", phrase("[a]")),
        ("rules_pattern_too_big", phrase(&"(".repeat(20_000))),
        ("rules_no_slot", phrase("{e2e}")),
        ("rules_slot_role", phrase("{parallel:last}")),
        ("rules_field_kind", r#"fields: {"x": ()}"#.into()),
        ("rules_field_name", r#"fields: {"a b": (kind: Int)}"#.into()),
        (
            "rules_flag_taken",
            r#"fields: {"x": (kind: Int, flag: "parallel")}"#.into(),
        ),
        ("rules_regex", r#"shapes: {"x": "("}"#.into()),
        ("rules_not_one_word", r#"numerals: {"a dozen": 12}"#.into()),
        ("rules_not_a_fraction", r#"penalties: {"slip": 2.0}"#.into()),
        ("rules_thresholds", "thresholds: (high: 0.1)".into()),
        ("rules_empty_check", r#"checks: [(id: "c")]"#.into()),
    ];
    for (kind, line) in faults {
        let run = with(format!("(\n{line})")).run(&["rules", "check", "--format", "json"]);
        assert_eq!(
            (run.code, findings(&run, "errors")),
            (1, vec![(kind.into(), 2)])
        );
    }
    let run = with("(\nrulez: [])").run(&["parse", "sprint", "epic5"]);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.contains("team.ron:2") && run.stderr.contains("Did you mean `rules`?"));
}

#[test]
fn a_table_in_the_wrong_place_is_never_passed_over_in_silence() {
    for (path, severity, kind) in [
        ("team/x.ron", "errors", "rules_outside_pack"),
        ("team/sprnt/x.ron", "errors", "rules_pack_without_fields"),
        ("team/sprint/x.ron.txt", "warnings", "rules_not_read"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(path, cowboy("lenient"));
        let report = sandbox
            .run(&["rules", "check", "--rules", "team", "--format", "json"])
            .json();
        let mut found = report[severity].as_array().unwrap().iter();
        assert!(
            found.any(|found| found["type"] == kind && found["file"] == path),
            "{report}"
        );
    }
}
