//! What a log holds for later, and `yitu audit`, which reads it back.

use std::io::Write;

use serde_json::{Value, json};

use crate::audit::with;
use crate::support::Sandbox;

const TEAM: &str = ".yitu/rules/sprint/team.ron";
const COWBOY: &str = r#"(rules: [(id: "team.cowboy", reason: "House slang.", phrases: ["yeehaw|(cowboy|rodeo) mode"],
    set: {"review_strictness": "lenient"})])"#;
pub const SPRINT: [&str; 3] = ["sprint", "--audit", "a.jsonl"];

/// A project whose team has a phrase of its own.
pub fn ranch() -> Sandbox {
    let sandbox = Sandbox::new();
    let status = "development_status: {epic-4: backlog, 4-1-pay: backlog, epic-5: backlog, 5-1-sync: backlog}";
    sandbox
        .write("sprint-status.yaml", status)
        .write(TEAM, COWBOY);
    sandbox
}

fn shown(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    let run = sandbox.run(&with(&["audit", "show", "--format", "json"], args));
    assert_eq!(run.code, 0, "{}", run.stdout);
    run.json()["requests"].as_array().unwrap().clone()
}

#[test]
fn a_run_is_explained_after_its_rules_have_broken() {
    let sandbox = ranch();
    sandbox.run(&with(
        &SPRINT,
        &["epic 5, rodeo mode", "--yes", "--audit-actor", "ann"],
    ));
    sandbox.run(&with(&SPRINT, &["epic 4", "--yes"]));
    sandbox.write(TEAM, "(rules: [");
    let run = sandbox.run(&[
        "audit",
        "show",
        "a.jsonl",
        "--where",
        "review_strictness=lenient",
    ]);
    for part in [
        "ann",
        "by team.cowboy (.yitu/rules/sprint/team.ron:1)",
        "phrase: (cowboy|rodeo) mode",
        "reason: House slang.",
        "1 of 2",
    ] {
        assert!(run.stdout.contains(part), "{part}: {}", run.stdout);
    }
    assert_eq!(
        shown(&sandbox, &["a.jsonl"])[0]["yitu"],
        env!("CARGO_PKG_VERSION")
    );
}

#[test]
fn filters_combine_over_gzipped_and_cut_logs() {
    let sandbox = ranch();
    sandbox.run_with_input(
        &with(&SPRINT, &["--yes", "--batch", "text"]),
        "epic4\nepic 5 yeehaw\nepic 5\n",
    );
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&sandbox.read("a.jsonl").as_bytes()[40..])
        .unwrap();
    let gzip = gzip.finish().unwrap();
    sandbox.write("a.log.1.gz", &gzip);
    for (filters, count) in [
        (&[][..], 5),
        (&["--rule", "team.cowboy"], 2),
        (&["--where", "stories=4-1"], 1),
        (
            &["--where", "epics=5", "--where", "review_strictness=normal"],
            2,
        ),
        (&["--where", "status=confirmed", "--since", "2d"], 5),
        (&["--until", "2001-01-01"], 0),
        (&["--since", "9000-01-01T00:00Z"], 0),
    ] {
        assert_eq!(
            shown(&sandbox, &with(&["a.log.1.gz", "a.jsonl"], filters)).len(),
            count,
            "{filters:?}"
        );
    }
    let mistyped = sandbox.run(&["audit", "show", "a.jsonl", "--where", "strictnes=lenient"]);
    assert!(mistyped.stderr.contains("`strictnes`"));

    sandbox.write("torn.gz", &gzip[..gzip.len() - 4]);
    let torn = sandbox.run(&["audit", "show", "torn.gz", "--format", "json"]);
    assert_eq!((torn.code, &torn.json()["status"]), (1, &json!("failure")));
}

#[test]
fn the_hook_logs_under_its_hosts_session() {
    let sandbox = ranch();
    let event = json!({"prompt": "fix the login bug", "session_id": "s9"}).to_string();
    let logged = sandbox.run_with_input(&["hook", "--audit", "a.jsonl"], &event);
    assert_eq!(
        logged.stdout,
        sandbox.run_with_input(&["hook"], &event).stdout
    );
    let request = &shown(&sandbox, &["a.jsonl", "--where", "intent=fix"])[0];
    assert_eq!(
        [&request["command"], &request["session_id"]],
        ["hook", "s9"]
    );
    assert_ne!(request["trace"], json!([]));
}

#[cfg(feature = "mcp")]
#[test]
fn the_mcp_server_logs_each_reading_with_its_trace() {
    let sandbox = ranch();
    let mut server = sandbox.start(&["mcp", "--audit", "a.jsonl"]);
    let mut call = |method: &str, params: Value| {
        server.ask(
            &json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
        )
    };
    let client = json!({"name": "t", "version": "1"});
    call(
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
    );
    for (tool, arguments) in [
        (
            "sprint",
            json!({"request": "epic 5 yeehaw", "answers": ["y"]}),
        ),
        ("route", json!({"message": "fix the login bug"})),
        ("parse", json!({"pack": "sprint", "text": "yeehaw"})),
    ] {
        let reply = call("tools/call", json!({"name": tool, "arguments": arguments}));
        let result = reply["result"]["structuredContent"].as_object().unwrap();
        assert!(result.contains_key("rules") && !result.contains_key("trace"));
    }
    assert_eq!(
        shown(&sandbox, &["a.jsonl", "--where", "command=mcp"]).len(),
        3
    );
    assert_eq!(
        shown(&sandbox, &["a.jsonl", "--rule", "team.cowboy"])[0]["answers"],
        json!(["y"])
    );
    assert_eq!(sandbox.run(&["rules", "diff", "a.jsonl"]).code, 0);
}

#[test]
fn no_part_of_a_secret_is_stored_and_the_log_still_replays() {
    let sandbox = ranch();
    sandbox.write(
        ".yitu/rules/audit/own.ron",
        r#"(lists: {"audit.secrets": ["ACME-[0-9A-Z]{8}"]})"#,
    );
    let request = format!("epic 5，密钥 ghp_{} and ACME-77QWERTY", "Zq8k".repeat(9));
    sandbox.run(&with(
        &SPRINT,
        &[&request, "--answer", "use password=Zq8kZq8k!"],
    ));
    sandbox.run(&["route", &request, "--audit", "a.jsonl"]);
    sandbox.write("list.txt", &request);
    let baseline = ["rules", "diff", "list.txt", "--baseline", "b.jsonl"];
    let accepted = sandbox.run(&with(&baseline, &["--update"])).stdout;
    let gaps = sandbox.run(&["rules", "gaps", "list.txt"]).stdout;
    for stored in [
        sandbox.read("a.jsonl"),
        sandbox.read("b.jsonl"),
        accepted,
        gaps,
    ] {
        let stored = stored.to_lowercase();
        assert!(
            !stored.contains("zq8") && !stored.contains("qwerty"),
            "{stored}"
        );
    }
    assert_eq!(sandbox.run(&["rules", "diff", "a.jsonl"]).code, 0);
    assert_eq!(sandbox.run(&baseline).code, 0);

    sandbox.write(
        ".yitu/rules/audit/own.ron",
        r#"(lists: {"audit.secrets": ["("]})"#,
    );
    assert_eq!(sandbox.run(&["rules", "check", "reply"]).code, 1);
    assert_eq!(sandbox.run(&with(&SPRINT, &["epic5", "--yes"])).code, 1);
}

#[test]
fn a_pin_fails_under_other_rules_even_in_a_running_batch() {
    let sandbox = ranch();
    let result = sandbox
        .run(&["parse", "sprint", "epic 5", "--format", "json"])
        .json();
    let pinned = [
        "parse",
        "sprint",
        "--require-rules",
        result["rules"].as_str().unwrap(),
    ];
    assert_eq!(
        sandbox
            .run(&with(&pinned, &["epic 5", "--no-project-rules"]))
            .code,
        1
    );
    let mut batch = sandbox.start(&with(&pinned, &["--batch", "text"]));
    assert_eq!(batch.ask("epic 5")["status"], "parsed");
    sandbox.write(TEAM, COWBOY.replace("lenient", "strict"));
    batch.until(|batch| batch.ask("epic 5")["errors"][0]["type"] == "rules_not_required");
}

#[test]
fn a_report_holds_requests_as_data_and_replaces_nothing_unasked() {
    let sandbox = ranch();
    sandbox.run(&with(&SPRINT, &["epic 5 </script><img src=//x>"]));
    let report = |more: &[&str]| {
        sandbox
            .run(&with(&["audit", "report", "a.jsonl", "-o"], more))
            .code
    };
    let codes = [
        &["p.html"][..],
        &["p.html"],
        &["p.html", "--force"],
        &["a.jsonl", "--force"],
    ]
    .map(report);
    assert_eq!(codes, [0, 1, 0, 1]);
    let page = sandbox.read("p.html");
    let data = page
        .split_once(r#"id="data">"#)
        .unwrap()
        .1
        .split_once("</script>")
        .unwrap()
        .0;
    let data: Value = serde_json::from_str(data).unwrap();
    assert_eq!(
        data["items"][0][0]["input"],
        "epic 5 </script><img src=//x>"
    );
}

#[test]
fn corrections_are_ranked_by_rule_and_become_cases() {
    let sandbox = ranch();
    for [request, change] in [
        ["epic 5, yeehaw", "strict review"],
        ["epic 4, cowboy mode", "strict review"],
        ["epic 4, parallel 3", "parallel 2"],
        ["epic 4, strict review", "no research"],
    ] {
        assert_eq!(
            sandbox
                .run(&with(
                    &SPRINT,
                    &[request, "--answer", change, "--answer", "y"]
                ))
                .code,
            0
        );
    }
    let gaps = ["rules", "gaps", "a.jsonl", "--format", "json"];
    let ranked = sandbox.run(&with(&gaps, &["--cases", "out"])).json()["corrections"].clone();
    let first = ["rule", "count", "from", "to"].map(|key| &ranked[0][key]);
    assert_eq!(
        (json!(first), ranked.get(2)),
        (json!(["team.cowboy", 2, "lenient", "strict"]), None)
    );

    let test = [
        "rules",
        "test",
        "sprint",
        "--cases",
        "out/sprint/corrections.jsonl",
        "--format",
        "json",
    ];
    assert_eq!(sandbox.run(&test).json()["failed"], 3);
    sandbox.write(TEAM, COWBOY.replace("lenient", "strict"));
    assert_eq!(sandbox.run(&test).json()["failed"], 1);
    assert_eq!(
        sandbox.run(&gaps).json()["corrections"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}
