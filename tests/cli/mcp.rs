//! `yitu mcp`, spoken to as a host would. Every result is held against its command's schema.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::schema::assert_fits;
use crate::session::Session;
use crate::support::{Sandbox, repo};

const SECRET: &str = "development_status: {5-9-classified: backlog}";

struct Host<'s> {
    sandbox: &'s Sandbox,
    schemas: HashMap<String, Value>,
    server: Session,
    tools: Vec<Value>,
}

impl<'s> Host<'s> {
    fn start(sandbox: &'s Sandbox, args: &[&str]) -> Self {
        let mut host = Self {
            sandbox,
            schemas: HashMap::new(),
            server: sandbox.start(&[&["mcp"], args].concat()),
            tools: Vec::new(),
        };
        let client = json!({"name": "test", "version": "1"});
        let hello =
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
        assert_eq!(
            host.request("initialize", hello)["result"]["serverInfo"]["name"],
            "yitu"
        );
        host.server
            .say(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
        host.tools = host.request("tools/list", json!({}))["result"]["tools"]
            .as_array()
            .unwrap()
            .clone();
        host
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.server.ask(
            &json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string(),
        )
    }

    #[track_caller]
    fn call(&mut self, name: &str, arguments: Value) -> Value {
        let mut reply = self.request("tools/call", json!({"name": name, "arguments": arguments}));
        let (tool, reply) = (
            self.tools.iter().find(|tool| tool["name"] == name).unwrap(),
            &mut reply["result"],
        );
        let result = reply["structuredContent"].take();
        let schema = self.schemas.entry(name.into()).or_insert_with(|| {
            let command = ["schema", &name.replace('_', "-"), "--no-project-rules"];
            self.sandbox.run(&command).json()
        });
        assert_fits(schema, &result);
        assert_eq!(reply["content"][0]["text"], result.to_string());
        assert_eq!(reply["isError"], result["status"] == "failure");
        if reply["isError"] == false {
            assert_fits(&tool["inputSchema"], &arguments);
        }
        result
    }

    #[track_caller]
    fn refusal(&mut self, name: &str, arguments: Value) -> Value {
        let mut result = self.call(name, arguments);
        assert_eq!(result["status"], "failure", "{result}");
        result["errors"][0].take()
    }
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(repo("fixtures").join(name)).unwrap()
}

#[test]
fn every_tool_is_described_and_read_only() {
    let sandbox = Sandbox::new();
    let host = Host::start(&sandbox, &[]);
    assert_eq!(host.tools.len(), 11);
    for tool in &host.tools {
        assert!(
            tool["description"].as_str().unwrap().len() > 100,
            "{}",
            tool["name"]
        );
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
        assert_eq!(tool["inputSchema"]["type"], "object");
    }
    assert_eq!(host.server.finish(), 0);
}

#[test]
fn a_pending_sprint_goes_on_with_answers_and_confirms_only_what_was_seen() {
    let sandbox = Sandbox::with_stories();
    let mut host = Host::start(&sandbox, &[]);
    let first = host.call(
        "sprint",
        json!({"request": "把 epic5 跑了", "set": ["parallel=2"], "answers": ["改成严格审查"]}),
    );
    assert_eq!(
        [&first["status"], &first["options"]["review_strictness"]],
        ["pending", "strict"]
    );

    let yes = json!({"request": "把 epic5 跑了", "set": ["parallel=2"], "answers": ["改成严格审查", "好的"], "expect": first["proposal"]});
    let confirmed = host.call("sprint", yes.clone());
    assert_eq!(
        (&confirmed["status"], &confirmed["stories"]),
        (&json!("confirmed"), &json!(["5-2", "5-3"]))
    );

    sandbox.write(
        "sprint-status.yaml",
        sandbox.read("sprint-status.yaml") + "  5-4-import: backlog\n",
    );
    assert_eq!(host.call("sprint", yes)["status"], "pending");
    let planned = host.call(
        "sprint",
        json!({"request": "epic5", "yes": true, "template": "sprint-plan"}),
    );
    assert!(planned["document"].as_str().unwrap().contains("5-4"));
}

#[test]
fn a_sprint_takes_a_runner_and_an_earlier_result_and_the_board_is_the_commands() {
    let sandbox = Sandbox::with_stories();
    let mut host = Host::start(&sandbox, &[]);
    let earlier = host.call("sprint", json!({"request": "5-2, strict", "yes": true}));
    let call = json!({"request": "same options for 5-3", "runner": "bso", "previous": earlier});
    assert_eq!(
        host.call("sprint", call)["commands"][0]["command"],
        "/bso:auto-dev-sprint-team 5-3 --review-strictness strict"
    );
    assert_eq!(
        host.call("board", json!({})),
        sandbox.run(&["board", "--format", "json"]).json()
    );
}

#[test]
fn the_other_tools_give_what_their_commands_print_and_write_nothing() {
    let sandbox = Sandbox::new();
    sandbox
        .write("t.yaml", fixture("templates/launch.yaml"))
        .write("v.yaml", fixture("templates/launch.values.yaml"));
    sandbox
        .write("p.json", fixture("decisions/release.json"))
        .write("d.json", fixture("decisions/valid.json"));
    sandbox
        .write("old-tmpl.md", fixture("templates/trip-tmpl.md"))
        .write("doc.md", "# Plan\n");
    let data = |name| serde_json::from_str::<Value>(&sandbox.read(name)).unwrap();
    let cases = [
        (
            "route",
            json!({"message": "thanks", "explain": true}),
            "route thanks --explain",
        ),
        (
            "parse",
            json!({"pack": "sprint", "text": "并行三个"}),
            "parse sprint 并行三个",
        ),
        (
            "decide_plan",
            json!({"problems": data("p.json")["problems"], "answers": ["1"]}),
            "decide plan p.json --answer 1",
        ),
        (
            "decide_plan",
            json!({"problems": "p.json"}),
            "decide plan p.json",
        ),
        (
            "decide_check",
            json!({"decision": data("d.json"), "strict": true}),
            "decide check d.json --strict",
        ),
        (
            "template_check",
            json!({"template": "t.yaml", "strict": true}),
            "template check t.yaml --strict",
        ),
        (
            "template_values",
            json!({"template": "sprint-plan"}),
            "template values sprint-plan",
        ),
        (
            "template_render",
            json!({"template": "t.yaml", "values": {"text": sandbox.read("v.yaml")}}),
            "template render t.yaml --values v.yaml",
        ),
        (
            "template_render",
            json!({"template": "t.yaml"}),
            "template render t.yaml",
        ),
        (
            "template_guard",
            json!({"template": "t.yaml", "role": "dev", "old": "doc.md", "new": "doc.md"}),
            "template guard t.yaml --role dev doc.md doc.md",
        ),
        (
            "template_migrate",
            json!({"template": "old-tmpl.md"}),
            "template migrate old-tmpl.md",
        ),
    ];
    let files = || sandbox.path("").read_dir().unwrap().count();
    let (before, mut host) = (files(), Host::start(&sandbox, &[]));
    for (tool, arguments, line) in cases {
        let args: Vec<&str> = line.split(' ').chain(["--format", "json"]).collect();
        assert_eq!(
            host.call(tool, arguments),
            sandbox.run(&args).json(),
            "{line}"
        );
    }
    assert_eq!(files(), before);
}

#[test]
fn a_route_resumes_from_the_tasks_under_the_root() {
    let (sandbox, fixtures) = (Sandbox::new(), repo("fixtures"));
    let mut host = Host::start(&sandbox, &["--root", fixtures.to_str().unwrap()]);
    let routed = host.call(
        "route",
        json!({"message": "继续支付重构任务", "root": "shop"}),
    );
    assert_eq!(routed["intent"], "resume");
    assert!(routed["resume"]["task"].is_object(), "{routed}");
    let outside = host.refusal("route", json!({"message": "continue", "root": ".."}));
    assert_eq!(outside["type"], "mcp_no_such_folder");
}

#[test]
fn a_bad_call_says_how_to_mend_it_and_the_server_goes_on() {
    let sandbox = Sandbox::with_stories();
    let mut host = Host::start(&sandbox, &["--format", "yaml"]);
    assert_eq!(
        host.refusal("sprint", json!({"request": "epic9"}))["type"],
        "epic_not_found"
    );
    assert_eq!(
        host.refusal("sprint", json!({"request": "epic5", "answers": "yes"}))["field"],
        "answers"
    );
    assert_eq!(
        host.refusal("sprint", json!({"request": "epic5", "audit": "log"}))["field"],
        "audit"
    );
    assert_eq!(
        host.refusal("route", json!({"explain": true})).get("field"),
        None
    );
    assert_eq!(
        host.refusal("route", json!({"message": "x".repeat(100_000)}))["type"],
        "request_too_long"
    );
    let chatty = json!({"request": "epic5", "answers": vec!["m"; 201]});
    assert_eq!(
        host.refusal("sprint", chatty)["type"],
        "mcp_too_many_answers"
    );

    assert_eq!(
        host.request("tools/call", json!({"name": "sprnt"}))["error"]["code"],
        -32602
    );
    assert_eq!(
        host.call("sprint", json!({"request": "epic5"}))["status"],
        "pending"
    );
}

#[test]
fn the_list_of_tools_is_small_in_either_language() {
    for lang in ["en", "zh"] {
        let bytes = json!(Host::start(&Sandbox::new(), &["--lang", lang]).tools)
            .to_string()
            .len();
        assert!(bytes < 20_000, "{lang}: {bytes}");
    }
}

#[test]
fn a_request_that_cannot_be_read_is_told_why_under_its_own_id() {
    let sandbox = Sandbox::new();
    let mut host = Host::start(&sandbox, &[]);
    let call = |arguments: &str| {
        let params = format!(r#"{{"name": "route", "id": 0, "arguments": {arguments}}}"#);
        format!(r#"{{"method": "tools/call", "params": {params}, "jsonrpc": "2.0", "id": "a,}}"}}"#)
    };
    let ping = |rest: &str| format!(r#"{{"id": "a,}}", {rest}"#);
    for (line, code, cause) in [
        (
            call(&format!(r#""{}""#, r#"\"}"#.repeat(400_000))),
            -32600,
            "too large",
        ),
        (
            call(&("[".repeat(500) + &"]".repeat(500))),
            -32600,
            "too deep",
        ),
        (call(r#"{"message": "a",}"#), -32700, "trailing comma"),
        (call("{\"message\": \"a\tb\"}"), -32700, "control character"),
        (ping(r#""method": "pi"#), -32700, "EOF"),
        (ping(r#""method": "ping"}"#), -32600, "`jsonrpc`"),
        (ping(r#""jsonrpc": "2.0"}"#), -32600, "`method`"),
        (
            ping(r#""jsonrpc": "2.0", "method": "ping", "params": 3}"#),
            -32600,
            "`params`",
        ),
    ] {
        let reply = host.server.ask(&line);
        assert_eq!(
            (&reply["id"], &reply["error"]["code"]),
            (&json!("a,}"), &json!(code)),
            "{cause}"
        );
        assert!(
            reply["error"]["message"].as_str().unwrap().contains(cause),
            "{reply}"
        );
    }
    for line in [
        "hello",
        "7",
        "[]",
        r#"{"jsonrpc": "2.0", "id": null, "method": "ping"}"#,
    ] {
        let reply = host.server.ask(line);
        assert!(
            reply["id"].is_null() && reply["error"].is_object(),
            "{reply}"
        );
    }
    let joined = host.server.ask(r#"{"id": 1} {"id": 2}"#);
    assert_eq!([&joined["id"], &host.server.next_json()["id"]], [1, 2]);
    assert_eq!(
        host.request("initialize", json!({}))["error"]["code"],
        -32600
    );
    let halved = host.server.ask(&call(
        r#"{"message": "fix it \ud83d \\ud83d \ud83d\ude00"}"#,
    ));
    assert_eq!(halved["result"]["structuredContent"]["intent"], "fix");
}

#[test]
fn a_batch_gets_one_line_and_nothing_is_lost_at_the_end_of_input() {
    let ping = |id: u8| json!({"jsonrpc": "2.0", "id": id, "method": "ping"});
    let notice = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    let stray = json!({"jsonrpc": "2.0", "id": 9, "result": {}});
    let batch = json!([ping(1), notice, {"id": 2}, ping(3)]);
    let input = format!("{stray}\n\r\n{batch}\r\n[{notice}]\n{}", ping(4));
    let run = Sandbox::new().run_with_input(&["mcp"], input);
    let lines = run
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap());
    let [batch, last]: [Value; 2] = Vec::from_iter(lines).try_into().unwrap();
    assert_eq!(
        [
            &batch[0]["id"],
            &batch[1]["id"],
            &batch[2]["id"],
            &last["id"]
        ],
        [1, 2, 3, 4]
    );
    assert!(batch[1]["error"].is_object() && batch[2]["result"].is_object());
}

#[test]
fn a_workspace_above_the_root_is_not_read() {
    let sandbox = Sandbox::new();
    sandbox
        .write(
            ".devcodex/layout.json",
            r#"{"mode": "workspace-namespace"}"#,
        )
        .write(".devcodex/web/bugs/logo/.memory/sessions.md", "")
        .write("web/index.html", "");
    let message = "resume the logo task";
    let direct = sandbox.run(&["route", "--root", "web", "--format", "json", message]);
    assert_eq!(direct.json()["resume"]["status"], "resolved-active");
    let served = Host::start(&sandbox, &["--root", "web"])
        .call("route", json!({"message": message, "root": "."}));
    assert_eq!(served["resume"]["status"], "not-found");
}

#[test]
fn rules_reload_and_a_broken_edit_keeps_the_last_good_ones() {
    let sandbox = Sandbox::new();
    sandbox
        .write("project/notes.md", "")
        .write("team/notes.md", "");
    let mut host = Host::start(&sandbox, &["--root", "project", "--rules", "team"]);
    let is_lenient = |host: &mut Host| {
        let parsed = host.call(
            "parse",
            json!({"pack": "sprint", "text": "epic 5, zorblat"}),
        );
        parsed["values"]["review_strictness"] == "lenient"
    };
    assert!(!is_lenient(&mut host));
    let table =
        r#"(rules: [(id: "team.z", phrases: ["zorblat"], set: {"review_strictness": "lenient"})])"#;
    sandbox.write("project/.yitu/rules/sprint/team.ron", table);
    crate::session::until(|| is_lenient(&mut host));
    sandbox.write("team/sprint/broken.ron", "(rules: [");
    host.server.stderr_until("last good rules");
    assert!(is_lenient(&mut host));
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_root_is_read() {
    let sandbox = Sandbox::new();
    sandbox
        .write("sprint-status.yaml", SECRET)
        .write(".yitu/rules/sprint/above.ron", "(broken");
    sandbox.write(
        "project/config.yaml",
        "status_file_search_paths: ['..', up, link.yaml]",
    );
    sandbox.write("project/.yitu/templates/notes.md", "");
    for (link, target) in [
        ("link.yaml", "sprint-status.yaml"),
        ("up", ""),
        (".yitu/templates/intent-card.yaml", "sprint-status.yaml"),
    ] {
        std::os::unix::fs::symlink(sandbox.path(target), sandbox.path("project").join(link))
            .unwrap();
    }
    let mut host = Host::start(&sandbox, &["--root", "project"]);
    host.server.stderr_until("above the server's folder");

    let absolute = sandbox.path("sprint-status.yaml");
    for path in [
        "../sprint-status.yaml",
        "../absent.yaml",
        "link.yaml",
        "up/sprint-status.yaml",
        absolute.to_str().unwrap(),
        ".",
        "-",
    ] {
        for (tool, arguments) in [
            ("sprint", json!({"request": "epic5", "status_file": path})),
            ("sprint", json!({"request": "epic5", "config": path})),
            ("route", json!({"message": "fix it", "profile": path})),
            ("route", json!({"message": "fix it", "template": path})),
            ("decide_plan", json!({"problems": path})),
            (
                "template_render",
                json!({"template": "sprint-plan", "values": path}),
            ),
            ("template_migrate", json!({"template": path})),
        ] {
            assert_eq!(
                host.refusal(tool, arguments)["type"],
                "mcp_no_such_file",
                "{tool} {path}"
            );
        }
    }
    assert_eq!(
        host.refusal("template_values", json!({"template": "intent-card"}))["type"],
        "mcp_no_such_file"
    );
    let searched = format!("status_file_search_paths={}", absolute.display());
    for arguments in [
        json!({"request": "epic5", "config": "config.yaml"}),
        json!({"request": "epic5", "set": [searched]}),
    ] {
        assert_eq!(
            host.refusal("sprint", arguments)["type"],
            "status_file_not_found"
        );
    }
}

#[cfg(unix)]
#[test]
fn project_rules_cannot_link_out_of_the_root() {
    for (link, target) in [
        (".yitu/rules", "outer"),
        (".yitu/rules/sprint", "outer/sprint"),
        (".yitu/rules/sprint/a.ron", "outer/sprint/a.ron"),
    ] {
        let sandbox = Sandbox::new();
        let link = sandbox.path("project").join(link);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(
            sandbox.write("outer/sprint/a.ron", SECRET).path(target),
            link,
        )
        .unwrap();
        let run = sandbox.run(&["mcp", "--root", "project", "--format", "json"]);
        assert_eq!((run.code, run.stdout.as_str()), (1, ""));
        assert!(
            run.stderr.contains("leads out") && !run.stderr.contains("classified"),
            "{}",
            run.stderr
        );
    }
}
