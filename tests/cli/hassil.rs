//! `yitu rules import hassil`.

use serde_json::{Value, json};

use crate::support::Sandbox;

const GARDEN: &str = include_str!("../../fixtures/hassil/garden.yaml");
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
        json!(["Note", {"note": "give rose 2 litres"}, "medium"])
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

#[test]
fn an_import_may_be_repeated_but_replaces_no_edit() {
    let sandbox = Sandbox::new();
    sandbox.write("garden.yaml", GARDEN).run(&IMPORT);
    assert_eq!(sandbox.run(&IMPORT).code, 0);
    sandbox.write(".yitu/rules/garden/words.ron", "()");
    assert_eq!(sandbox.run(&IMPORT).code, 1);
}
