//! `yitu rules import hassil`.

use serde_json::{Value, json};

use crate::support::Sandbox;

const GARDEN: &str = r#"
language: en
skip_words: [kindly]
expansion_rules:
  the: "[the|my]"
  water: "(water|sprinkle)"
  bed: "bed"
  loop: "again <loop>"
lists:
  litres: {range: {from: 0, to: 20, fractions: halves}}
  note: {wildcard: true}
  flow: {values: [{in: "gent(le|ly)", out: 1}, {in: "hard", out: 9}]}
intents:
  Water:
    data:
      - sentences: ["<water> (<the> {name} <bed>s;{flow})", "give {name} {litres:amount} litre[s]", "<loop>"]
        requires_context: {kind: plant}
        slots: {tool: hose}
        response: done
      - sentences: ["<water> here for {1..9:minutes}"]
        requires_context: {area: {slot: true}}
  Note:
    data:
      - sentences: ["note down {note}"]
"#;
const IMPORT: [&str; 10] = [
    "rules",
    "import",
    "hassil",
    "garden.yaml",
    "--name",
    "garden",
    "--out",
    ".yitu/rules",
    "--format",
    "json",
];

#[test]
fn an_imported_document_reads_its_sentences() {
    let sandbox = Sandbox::new();
    sandbox.write("garden.yaml", GARDEN).run(&IMPORT);
    sandbox.write(
        "lists.yaml",
        "name: [{text: rose, context: {kind: plant}}, {text: shed}]",
    );
    let read = |text: &str| -> Value {
        let args = [
            "parse",
            "garden",
            text,
            "--lists",
            "lists.yaml",
            "--context",
            "area=Yard",
            "--format",
            "json",
        ];
        let got = sandbox.run(&args).json();
        json!([got["intent"], got["values"], got["confidence"]["level"]])
    };
    let watered = json!(["Water", {"name": "rose", "flow": 1, "tool": "hose"}, "high"]);
    assert_eq!(read("kindly sprinkle my rose beds gently"), watered);
    assert_eq!(read("water gentle rose beds"), watered);
    assert_eq!(read("give rose 2.5 litres")[1]["amount"], 2.5);
    assert_eq!(
        read("water here for five")[1],
        json!({"minutes": 5, "area": "Yard"})
    );
    assert_eq!(
        read("note down give rose 2 litres"),
        json!(["Note", {"note": "give rose 2 litres"}, "high"])
    );
    assert_eq!(read("give shed 2 litres")[0], Value::Null);
    assert_ne!(read("do not water here for five")[2], "high");
    assert!(
        sandbox
            .read(".yitu/rules/garden/sentences.ron")
            .contains("<water> here for")
    );
    assert_eq!(
        sandbox
            .run(&["rules", "fmt", "--check", ".yitu/rules"])
            .code,
        0
    );
}

#[test]
fn what_is_left_out_is_named_and_nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    let warnings = sandbox.write("garden.yaml", GARDEN).run(&IMPORT).json()["warnings"].to_string();
    assert!(
        warnings.contains("`response`") && warnings.contains("<loop>"),
        "{warnings}"
    );

    sandbox.write(".yitu/rules/garden/pack.ron", "// mine");
    assert_eq!(sandbox.run(&IMPORT).code, 1);
    assert_eq!(sandbox.read(".yitu/rules/garden/pack.ron"), "// mine");
}
