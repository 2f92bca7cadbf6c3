//! Rules that cannot be used are never taken for no rules.

use std::fs;

use serde_json::Value;

use crate::support::Sandbox;

const TABLE: &str = ".yitu/rules/sprint/team.ron";
const STRICT: &str = r#"(fields: {"review_strictness": (default: "strict")})"#;
const BATCH: [&str; 4] = ["sprint", "--batch", "text", "--yes"];

fn confirm(sandbox: &Sandbox) -> Value {
    sandbox
        .run(&["sprint", "epic4", "--yes", "--format", "json"])
        .json()
}

fn warns(result: &Value, kind: &str) -> bool {
    let warnings = result["warnings"].as_array();
    warnings.is_some_and(|all| all.iter().any(|it| it["type"] == kind))
}

fn is_strict(result: &Value) -> bool {
    result["options"]["review_strictness"] == "strict"
}

#[test]
fn a_link_that_is_broken_or_checked_out_as_text_fails_at_any_depth() {
    for place in [".yitu", ".yitu/rules", ".yitu/rules/sprint", TABLE] {
        let sandbox = Sandbox::with_stories();
        sandbox.write(place, "../shared/rules");
        assert_eq!(
            confirm(&sandbox)["errors"][0]["type"],
            "rules_link_as_text",
            "{place}"
        );
        #[cfg(unix)]
        {
            fs::remove_file(sandbox.path(place)).unwrap();
            std::os::unix::fs::symlink("nowhere", sandbox.path(place)).unwrap();
            assert_eq!(
                confirm(&sandbox)["errors"][0]["type"],
                "rules_dangling_link",
                "{place}"
            );
        }
    }
}

#[test]
fn notes_beside_the_packs_are_no_links() {
    let sandbox = Sandbox::with_stories();
    sandbox
        .write(TABLE, STRICT)
        .write(".yitu/rules/README", "See docs/rules.");
    assert!(is_strict(&confirm(&sandbox)));
}

#[test]
fn an_overlay_in_a_mistyped_folder_is_named() {
    let with = |folder: &str, table: &str| {
        confirm(Sandbox::with_stories().write(&format!(".yitu/rules/{folder}/a.ron"), table))
    };
    let (penalty, field) = (
        r#"(penalties: {"aside": 0.3})"#,
        r#"(fields: {"yolo": (kind: Bool)})"#,
    );
    let error = &with("sprints", penalty)["errors"][0];
    assert!(error["suggestion"].as_str().unwrap().contains("`sprint`"));
    assert!(warns(&with("team", penalty), "rules_pack_without_fields"));
    assert!(warns(&with("Sprint", field), "rules_pack_nearly_named"));
    assert!(!warns(&with("router", field), "rules_pack_nearly_named"));
}

#[test]
fn rules_above_the_repository_are_named_in_every_result_and_once_on_the_screen() {
    let sandbox = Sandbox::with_stories();
    sandbox.write(TABLE, STRICT).write("inner/.git", "");
    assert!(!warns(&confirm(&sandbox), "rules_above_repository"));
    let sprint = ["sprint", "epic4", "--status-file", "../sprint-status.yaml"];
    for args in [
        &sprint[..],
        &["route", "fix it"],
        &["parse", "sprint", "epic 4"],
    ] {
        let run = |format| {
            let mut command = sandbox.command(&[args, &["--format", format]].concat());
            command.current_dir(sandbox.path("inner")).output().unwrap()
        };
        let result = serde_json::from_slice(&run("json").stdout).unwrap();
        assert!(warns(&result, "rules_above_repository"), "{args:?}");
        let said = String::from_utf8(run("text").stderr).unwrap();
        assert_eq!(said.matches("above the repository").count(), 1, "{said}");
    }
}

#[test]
fn the_last_good_rules_say_so_until_the_table_is_whole_again() {
    let sandbox = Sandbox::with_stories();
    sandbox.write(TABLE, STRICT);
    let commands = [
        &BATCH[..],
        &["route", "--batch", "text"],
        &["parse", "sprint", "--batch", "text"],
    ];
    let mut batches = commands.map(|args| sandbox.start(args));
    for batch in &mut batches {
        assert!(!warns(&batch.ask("epic4"), "live_stale"));
    }
    for (table, is_stale) in [
        ("", true),
        (STRICT, false),
        ("(fields: {", true),
        (STRICT, false),
    ] {
        sandbox.write(TABLE, table);
        for batch in &mut batches {
            batch.until(|batch| warns(&batch.ask("epic4"), "live_stale") == is_stale);
        }
        assert!(is_strict(&batches[0].ask("epic4")));
    }
}

#[test]
fn a_table_that_is_empty_from_the_start_is_named() {
    assert!(warns(
        &confirm(Sandbox::with_stories().write(TABLE, "\n")),
        "rules_empty_table"
    ));
}

#[test]
fn results_say_when_the_projects_rules_have_gone() {
    let sandbox = Sandbox::with_stories();
    let mut batch = sandbox.write(TABLE, STRICT).start(&BATCH);
    assert!(is_strict(&batch.ask("epic4")));
    fs::rename(sandbox.path(".yitu"), sandbox.path("away")).unwrap();
    batch.until(|batch| warns(&batch.ask("epic4"), "live_folder_gone"));
    fs::rename(sandbox.path("away"), sandbox.path(".yitu")).unwrap();
    batch.until(|batch| !warns(&batch.ask("epic4"), "live_folder_gone"));
    assert!(is_strict(&batch.ask("epic4")));
}

#[cfg(all(unix, feature = "mcp"))]
#[test]
fn a_server_keeps_its_rules_while_the_project_is_cloned_again() {
    use serde_json::json;

    let sandbox = Sandbox::new();
    let clone = |table: &str| {
        sandbox.write(&format!("new/{TABLE}"), table);
        sandbox.write("new/s.yaml", "development_status: {4-1-a: backlog}");
        fs::rename(sandbox.path("new"), sandbox.path("p")).unwrap();
    };
    let request = |method: &str, params: Value| {
        json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string()
    };
    let call = |name: &str, arguments: Value| {
        request("tools/call", json!({"name": name, "arguments": arguments}))
    };
    let sprint = call(
        "sprint",
        json!({"request": "epic4", "status_file": "s.yaml"}),
    );
    let values = call("template_values", json!({"template": "intent-card"}));

    clone(STRICT);
    let mut server = sandbox.start(&["mcp", "--root", "p"]);
    let client = json!({"name": "test", "version": "1"});
    server.ask(&request(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
    ));
    server.say(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
    assert!(is_strict(
        &server.ask(&sprint)["result"]["structuredContent"]
    ));

    fs::rename(sandbox.path("p"), sandbox.path("old")).unwrap();
    fs::remove_dir_all(sandbox.path("old")).unwrap();
    server.until(|it| {
        warns(
            &it.ask(&values)["result"]["structuredContent"],
            "live_stale",
        )
    });
    clone(&STRICT.replace("\"strict\"", "\"lenient\""));
    server.until(|it| {
        it.ask(&sprint)["result"]["structuredContent"]["options"]["review_strictness"] == "lenient"
    });
}

#[cfg(unix)]
#[test]
fn a_pipe_among_the_tables_is_named_and_stops_nothing() {
    let sandbox = Sandbox::with_stories();
    let mut batch = sandbox.write(TABLE, "()").start(&BATCH);
    let mut mkfifo = std::process::Command::new("mkfifo");
    let pipes = ["a.ron", "a.jsonl"].map(|name| sandbox.path(".yitu/rules/sprint").join(name));
    assert!(mkfifo.args(pipes).status().unwrap().success());
    batch.until(|batch| warns(&batch.ask("epic4"), "rules_not_read"));
    sandbox.write(TABLE, STRICT);
    batch.until(|batch| is_strict(&batch.ask("epic4")));
    assert_eq!(sandbox.run(&["rules", "test", "reply"]).code, 0);
}

#[test]
fn a_rule_that_disagrees_with_a_crowd_is_still_found() {
    let rule = |id: &str, phrase: &str, on: bool| {
        format!(r#"(id: "{id}", phrases: ["{phrase}"], set: {{"on": {on}}}),"#)
    };
    let crowd: String = (100..200)
        .map(|n| rule(&format!("m{n}"), &format!("lamp [w{n}]"), true))
        .collect();
    let errors = |rival: String| {
        let sandbox = Sandbox::new();
        sandbox.write(
            "r/p/a.ron",
            format!(r#"(fields: {{"on": (kind: Bool)}}, rules: [{crowd}{rival}])"#),
        );
        let report = sandbox
            .run(&["rules", "check", "p", "--rules", "r", "--format", "json"])
            .json();
        report["errors"].as_array().unwrap().len()
    };
    assert_eq!(errors(String::new()), 0);
    assert_eq!(errors(rule("a", "lamp w190", false)), 1);
    assert_eq!(errors(rule("z", "lamp w190", false)), 1);
    assert_eq!(errors(rule("z", "lamp", false)), 100);
}
