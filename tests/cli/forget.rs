//! `forget`: taking a word back from the lower layers.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::workbench::tea;

const LOWER: &str = r#"(
    classes: {"warm": ["warm|piping hot|热的|滚烫的"]},
    numerals: {"brace": 2},
    rules: [
        (id: "hot", phrases: ["<warm>|[very] steamy [please]|加 (热|温)"], set: {"hot": true}),
        (id: "cups", phrases: ["{cups} cups"]),
        (id: "size", phrases: ["{size}"]),
    ],
)"#;

fn over(table: &str) -> Sandbox {
    let sandbox = tea(LOWER);
    sandbox.write("over/tea/team.ron", table);
    sandbox
}

fn values(sandbox: &Sandbox, text: &str) -> Value {
    let run = sandbox.run(&["parse", "tea", text, "--rules", "over", "--format", "json"]);
    run.json()["values"].clone()
}

#[test]
fn a_word_goes_from_every_wording_that_holds_it_and_from_no_other() {
    for (word, gone, kept) in [
        ("PIPING", "piping hot", "warm"),
        ("燙", "滚烫的", "热的"),
        ("加热", "加热", "加温"),
        ("cups", "two cups", "large"),
        ("brace", "brace cups", "two cups"),
        ("large", "large", "small"),
    ] {
        assert_ne!(values(&over("()"), gone), json!({}), "{gone}");
        let sandbox = over(&format!("(forget: [{word:?}])"));
        assert_eq!(values(&sandbox, gone), json!({}), "{gone}");
        assert_ne!(values(&sandbox, kept), json!({}), "{kept}");
    }
}

#[test]
fn several_words_are_forgotten_only_together() {
    let sandbox = over(r#"(forget: ["very steamy"])"#);
    let unmatched = |text| {
        let run = sandbox.run(&["parse", "tea", text, "--rules", "over", "--format", "json"]);
        run.json()["unmatched"].to_string()
    };
    assert!(unmatched("very steamy").contains("very"));
    assert_eq!(unmatched("steamy please"), "[]");
}

#[test]
fn the_layer_that_forgets_a_word_may_teach_it_anew() {
    let sandbox = over(r#"(forget: ["warm"], classes: {"omit": ["warm"]})"#);
    assert_eq!(values(&sandbox, "warm steamy"), json!({"hot": false}));
}

#[test]
fn check_warns_of_a_word_that_nothing_knew() {
    let sandbox = over(r#"(forget: ["warm", "wram"])"#);
    let run = sandbox.run(&["rules", "check", "tea", "--rules", "over"]);
    assert!(run.stdout.contains("“wram”") && !run.stdout.contains("“warm”"));
}

#[test]
fn a_pattern_that_would_grow_without_end_is_refused() {
    let phrase = "[x] ".repeat(200) + "y";
    let table = format!(r#"(rules: [(id: "x", phrases: ["{phrase}"], cue: Filler)])"#);
    let sandbox = tea(&table);
    sandbox.write("over/tea/team.ron", r#"(forget: ["x x x x x x x y"])"#);
    let run = sandbox.run(&["parse", "tea", "y", "--rules", "over"]);
    assert!(run.stderr.contains("too many ways"), "{}", run.stderr);
}
