//! `yitu rules find`, `show` and `fmt`.

use serde_json::json;

use crate::support::Sandbox;
use crate::workbench::tea;

const TABLE: &str = r#"(classes: {"warm": ["warm|滚烫的|piping (hot|warm)"]},
rules: [(id: "hot", phrases: ["<warm>"], set: {"hot": true})])"#;
const PATH: &str = ".yitu/rules/tea/more.ron";

#[test]
fn find_gives_the_alternatives_that_hold_a_word_and_who_uses_them() {
    let sandbox = tea(TABLE);
    let find = |word| {
        let run = sandbox.run(&["rules", "find", word, "tea", "--format", "json"]);
        run.json()["found"].clone()
    };
    let class = json!([{
        "pack": "tea", "key": "classes", "id": "warm", "source": format!("{PATH}:1"), "layer": 1,
        "text": "piping (hot|warm)", "used_by": ["hot"],
    }]);
    assert_eq!(find("Piping Hot"), class);
    assert_eq!(find("燙")[0]["text"], "滚烫的");
    assert_eq!(find("pip"), json!([]));
}

#[test]
fn show_prints_a_table_that_an_overlay_takes() {
    let sandbox = Sandbox::new();
    let shown = sandbox.run(&["rules", "show", "common.not", "--format", "json"]);
    let found = shown.json()["found"].clone();
    assert!(
        found
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["id"] == "omit")
    );
    sandbox.write(
        ".yitu/rules/common/copy.ron",
        found[0]["text"].as_str().unwrap(),
    );
    let again = sandbox.run(&["rules", "show", "common.not", "--format", "json"]);
    assert_eq!(again.json()["found"][1]["layer"], 1);
    assert_eq!(again.json()["found"][1]["text"], found[0]["text"]);

    let unknown = sandbox.run(&["rules", "show", "common.hegde"]);
    assert_eq!(unknown.code, 1);
    assert!(unknown.stderr.contains("common.hedge"));
}

#[test]
fn fmt_writes_only_when_asked_and_when_every_table_parses() {
    let sandbox = tea(TABLE);
    let fmt = |more: &[&str]| {
        sandbox
            .run(&[&["rules", "fmt", ".yitu/rules"], more].concat())
            .code
    };
    assert_eq!(fmt(&["--check"]), 1);
    sandbox.write(".yitu/rules/tea/torn.ron", "(rules: [");
    assert_eq!((fmt(&[]), sandbox.read(PATH)), (1, TABLE.into()));

    sandbox.write(".yitu/rules/tea/torn.ron", "()");
    assert_eq!((fmt(&[]), fmt(&["--check"])), (0, 0));
    assert!(sandbox.read(PATH).contains("piping (hot|warm)|warm|滚烫的"));
    assert_eq!(sandbox.run(&["rules", "fmt", "nowhere"]).code, 1);
}
