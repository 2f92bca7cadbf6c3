//! `yitu schema`: real results and inputs, held against their schemas.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{Sandbox, repo};

/// A command line, with `_` for a space inside an argument and `@` for the fixtures' folder.
const RUNS: &[&str] = &[
    "sprint epic5",
    "sprint 把_epic5_跑了，严格审查 --answer 好的 --explain --session-id s --audit audit.jsonl",
    "sprint epic_5,_frontend_ones --template sprint-plan",
    "sprint epic5 --answer modify",
    "sprint epic5 --answer no",
    "sprint --interactive",
    "sprint epic9",
    "sprint epic5 --runner bmad",
    "board",
    "route fix_the_crash,_then_add_a_column --explain --audit audit.jsonl",
    "route continue --root @shop",
    "route 继续支付重构任务 --root @shop",
    "route fix_the_payments_refund --root @shop --host claude-code",
    "route write_the_docs",
    "route thanks --template intent-card",
    "route the_payment_thing --answer what",
    "parse sprint epic_4,_e2e,_no_e2e,_blorp --explain --audit audit.jsonl",
    "parse sprint --parallel 0",
    "parse coffee 加冰 --rules @audit/rules",
    "rules new lunch packs",
    "rules list lunch --rules packs",
    "rules check lunch --rules packs",
    "rules test lunch --rules packs",
    "rules find large lunch --rules packs",
    "rules show common.not",
    "rules fmt packs",
    "rules fit common @remarks/terse.jsonl --out fitted",
    "rules export exported",
    "rules import hassil @hassil/garden.yaml --name garden --out imported",
    "rules diff audit.jsonl --baseline accepted.jsonl --update",
    "rules gaps audit.jsonl",
    "audit show audit.jsonl",
    "audit report audit.jsonl -o audit.html",
    "gate consistency @gates/confirmation.json",
    "gate consistency @gates/confirmation.json --phase CP2",
    "gate audience add_a_quick_start_to_the_README",
    "gate audience write_the_docs",
    "gate drift @gates/inventory.md --audience public-user",
    "gate altitude @gates/inventory.md",
    "gate scenarios @gates/reply.md --message Why_does_the_upload_fail?",
    "gate disambiguation @gates/reply.md",
    "gate record @gates/record.json",
    "decide check @decisions/faulty.json",
    "decide plan @decisions/release.json --answer what",
    "decide plan @decisions/release.json --answer 1 --answer 1 --answer 1",
    "template check @templates/launch.yaml --strict",
    "template values @templates/launch.yaml",
    "template render @templates/launch.yaml --draft -o draft.md",
    "template fill @templates/launch.yaml",
    "template guard @templates/launch.yaml --role dev draft.md @gates/reply.md",
    "template migrate @templates/trip-tmpl.md",
    "template show intent-card",
    "schema",
];

#[track_caller]
pub fn assert_fits(schema: &Value, instance: &Value) {
    let validator = jsonschema::options()
        .should_ignore_unknown_formats(false)
        .build(schema)
        .unwrap();
    if let Err(error) = validator.validate(instance) {
        panic!("{}: {error} at {}", schema["title"], error.instance_path());
    }
}

impl Sandbox {
    fn schema(&self, name: &str) -> Value {
        self.run(&["schema", name]).json()
    }

    fn schema_names(&self) -> Vec<String> {
        let index = self.run(&["schema", "--format", "json"]).json();
        let listed = index["schemas"].as_array().unwrap().iter();
        listed
            .map(|it| it["name"].as_str().unwrap().into())
            .collect()
    }

    fn result_of(&self, line: &str, more: &[&str]) -> Value {
        let argument = |word: &str| match word.strip_prefix('@') {
            Some(fixture) => repo("fixtures").join(fixture).display().to_string(),
            None => word.replace('_', " "),
        };
        let words: Vec<String> = line.split(' ').map(argument).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        self.run(&[&words, more, &["--format", "json"]].concat())
            .json()
    }
}

#[test]
fn every_commands_result_and_failure_fit_its_schema() {
    let sandbox = Sandbox::with_stories();
    let names = sandbox.schema_names();
    let mut tried = BTreeSet::from(["hook", "rules-watch"].map(String::from));
    for line in RUNS {
        let words: Vec<&str> = line.split(' ').take(2).collect();
        let own = [words[0].into(), words.join("-")];
        let (result, failure) = (
            sandbox.result_of(line, &[]),
            sandbox.result_of(line, &["--rules", "absent", "--no-input"]),
        );
        for name in own.iter().filter(|name| names.contains(name)) {
            let schema = sandbox.schema(name);
            assert_fits(&schema, &result);
            assert_fits(&schema, &failure);
            assert!(
                !jsonschema::is_valid(&schema, &json!({"warnings": 1, "errors": 1})),
                "{name}"
            );
            tried.insert(name.clone());
        }
        let schema = sandbox.schema(own.iter().rfind(|name| names.contains(name)).unwrap());
        if let Some(described) = schema["properties"].as_object() {
            let mut keys = result.as_object().unwrap().keys();
            assert_eq!(
                keys.find(|key| !described.contains_key(*key)),
                None,
                "{line}: {result}"
            );
        }
    }
    for name in names {
        let schema = sandbox.schema(&name);
        jsonschema::meta::validate(&schema).unwrap();
        let is_result = schema["description"].as_str().unwrap().ends_with("as JSON");
        assert_eq!(tried.contains(&name), is_result, "{name}");
    }
    for line in sandbox.read("audit.jsonl").lines() {
        assert_fits(
            &sandbox.schema("audit-record"),
            &serde_json::from_str(line).unwrap(),
        );
    }
}

#[test]
fn what_is_read_from_stdin_and_its_answer_fit() {
    let sandbox = Sandbox::with_stories();
    let event = json!({"prompt": "fix it", "session_id": "s"});
    assert_fits(&sandbox.schema("hook-event"), &event);
    assert_fits(
        &sandbox.schema("hook"),
        &sandbox.run_with_input(&["hook"], event.to_string()).json(),
    );

    let line = json!({"text": "epic5", "id": 7, "answers": ["yes"]});
    assert_fits(&sandbox.schema("batch-line"), &line);
    let mut batch = sandbox.start(&["sprint", "--batch", "jsonl"]);
    assert_fits(&sandbox.schema("sprint"), &batch.ask(&line.to_string()));
    assert_fits(&sandbox.schema("failure"), &batch.ask("{"));

    let mut watch = sandbox.start(&["rules", "watch", "reply", "--format", "json"]);
    for update in [watch.next_json(), watch.ask("yes")] {
        assert_fits(&sandbox.schema("rules-watch"), &update);
    }
}

#[test]
fn the_fixtures_fit_the_input_schemas() {
    let sandbox = Sandbox::new();
    let cases = std::fs::read_to_string(repo("examples/deploy/cases.jsonl")).unwrap();
    let schema = sandbox.schema("case");
    cases
        .lines()
        .for_each(|line| assert_fits(&schema, &serde_json::from_str(line).unwrap()));
    for (name, file) in [
        ("problems", "decisions/release.json"),
        ("consistency-input", "gates/confirmation.json"),
        ("record-input", "gates/record.json"),
    ] {
        let text = std::fs::read_to_string(repo("fixtures").join(file)).unwrap();
        assert_fits(&sandbox.schema(name), &serde_json::from_str(&text).unwrap());
    }
    assert_fits(
        &sandbox.schema("decision"),
        &sandbox.result_of("decide plan @decisions/release.json", &[]),
    );
}

#[test]
fn each_reader_knows_every_key_of_its_schema() {
    let sandbox = Sandbox::new();
    for (name, keys, line) in [
        (
            "problems",
            "/properties/problems/items/properties",
            "decide plan in.json",
        ),
        ("profile", "/properties", "route hello --profile in.json"),
        (
            "consistency-input",
            "/properties",
            "gate consistency in.json",
        ),
        ("record-input", "/properties", "gate record in.json"),
    ] {
        let schema = sandbox.schema(name);
        let keys = schema.pointer(keys).unwrap().as_object().unwrap().keys();
        let keys = keys.map(String::as_str).chain(["zzz"]);
        let input = Value::from_iter(keys.map(|key| (key, Value::Null)));
        let input = if name == "problems" {
            json!({"problems": [input]})
        } else {
            input
        };
        sandbox.write("in.json", input.to_string());
        let errors = sandbox.result_of(line, &[])["errors"].take();
        let is_unknown = |error: &&Value| error["type"].as_str().unwrap().ends_with("unknown_key");
        let unknown: Vec<_> = errors
            .as_array()
            .unwrap()
            .iter()
            .filter(is_unknown)
            .collect();
        assert!(
            unknown.len() == 1 && unknown[0].to_string().contains("zzz"),
            "{name}: {errors}"
        );
    }
}

#[test]
fn a_request_schema_agrees_with_the_pack_in_force() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".yitu/rules/sprint/yolo.ron",
        r#"(fields: {"yolo": (kind: Bool, default: false)})"#,
    );
    let schema = sandbox.schema("sprint-request");
    for (request, is_sound) in [
        (
            json!({"epic_spec": "epic5", "options": {"parallel": 2, "yolo": true}}),
            true,
        ),
        (
            json!({"epics": [1, "2a", "4..6", "next"], "stories": "3-1", "filter": "all"}),
            true,
        ),
        (json!({"parallel": 0}), false),
        (json!({"options": {"review_strictness": "harsh"}}), false),
        (json!({"paralel": 2}), false),
    ] {
        assert_eq!(
            jsonschema::is_valid(&schema, &request),
            is_sound,
            "{request}"
        );
        assert_eq!(
            sandbox.run(&["parse", "sprint", &request.to_string()]).code != 1,
            is_sound,
            "{request}"
        );
    }
}

#[test]
fn a_name_may_be_spelt_as_its_command_and_a_wrong_one_gets_the_nearest() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.run(&["schema", "decide", "plan"]).json(),
        sandbox.schema("decide-plan")
    );
    let run = sandbox.run(&["schema", "sprnt"]);
    assert!(
        run.code == 1 && run.stderr.contains("`sprint`"),
        "{}",
        run.stderr
    );
}
