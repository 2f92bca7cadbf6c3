//! `yitu hook`, as its hosts call it.

use serde_json::json;

use crate::support::{Run, Sandbox};

const SYMPTOM: &str = r#"{"hook_event_name": "UserPromptSubmit", "prompt": "修复登录页的报错"}"#;

fn context_of(run: &Run) -> String {
    assert_eq!(run.code, 0, "{}", run.stderr);
    let reply = run.json();
    let context = &reply["hookSpecificOutput"]["additionalContext"];
    let expected = json!({"hookEventName": "UserPromptSubmit", "additionalContext": context});
    assert_eq!(reply, json!({"hookSpecificOutput": expected}));
    context.as_str().unwrap().into()
}

#[test]
fn the_route_is_added_however_the_event_is_encoded() {
    let sandbox = Sandbox::new();
    let marked = format!("\u{feff}{SYMPTOM}\r\n");
    let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for event in [SYMPTOM.as_bytes(), marked.as_bytes(), &wide] {
        let context = context_of(&sandbox.run_with_input(&["hook", "--format", "yaml"], event));
        assert!(context.contains("意图：fix"), "{context}");
    }
}

#[test]
fn an_unsure_route_has_its_runner_up_and_no_question() {
    let event = r#"{"prompt": "hmm the thing"}"#;
    let context = context_of(&Sandbox::new().run_with_input(&["hook"], event));
    assert!(context.contains(" low. Runner-up: fix."), "{context}");
    assert!(!context.contains("ask"), "{context}");
}

#[test]
fn it_does_not_wait_for_stdin_to_close() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.start(&["hook"]);
    hook.say(SYMPTOM);
    hook.stdout_until("additionalContext");
}

#[test]
fn the_rules_are_those_of_the_events_folder() {
    let sandbox = Sandbox::new();
    let table = r#"(messages: {"hook.context": (en: "Ours. {route}", zh: "")})"#;
    sandbox.write("shop/.yitu/rules/host/ours.ron", table);
    let event = json!({"prompt": "add a due date column", "cwd": sandbox.path("shop")});
    let context = context_of(&sandbox.run_with_input(&["hook"], event.to_string()));
    assert!(context.starts_with("Ours. Intent: dev"), "{context}");
}

#[test]
fn no_fault_blocks_the_prompt_or_reaches_the_agent() {
    let sandbox = Sandbox::new();
    sandbox.write("rules/route/broken.ron", "(rules: [");
    let deep = format!(r#"{{"prompt": {}"#, "[".repeat(100_000));
    let cases: [(&[&str], &[u8]); 12] = [
        (&["hook", "--bogus"], SYMPTOM.as_bytes()),
        (&["--bogus", "hook"], SYMPTOM.as_bytes()),
        (&["--rules", "hook"], SYMPTOM.as_bytes()),
        (&["--rules", "rules", "hook", "word"], SYMPTOM.as_bytes()),
        (&["hook", "--lang", "fr"], SYMPTOM.as_bytes()),
        (
            &["hook", "--rules", "rules", "--format", "json"],
            SYMPTOM.as_bytes(),
        ),
        (&["hook", "--profile", "absent.yaml"], SYMPTOM.as_bytes()),
        (&["hook"], b""),
        (&["hook"], b"{\"prompt\": \"\xff"),
        (&["hook"], br#"{"prompt": 1}"#),
        (&["hook"], br#"{"prompt": "x", "hook_event_name": "Stop"}"#),
        (&["hook"], deep.as_bytes()),
    ];
    for (args, event) in cases {
        let run = sandbox.run_with_input(args, event);
        assert_eq!((run.code, run.stdout.as_str()), (1, ""), "{args:?}");
        assert!(run.stderr.starts_with("error"), "{args:?}: {}", run.stderr);
    }
    assert_eq!(sandbox.run(&["schema", "hook", "--bogus"]).code, 2);
}

#[test]
fn a_huge_prompt_goes_on_without_a_route() {
    for bytes in [100 << 10, 17 << 20] {
        let event = format!(r#"{{"prompt": "{}"}}"#, "x".repeat(bytes));
        let run = Sandbox::new().run_with_input(&["hook"], event);
        assert_eq!((run.code, run.stdout.as_str()), (0, ""));
        assert!(run.stderr.contains("64 KiB"), "{}", run.stderr);
    }
}

#[test]
fn each_host_is_answered_in_its_own_terms() {
    let sandbox = Sandbox::new();
    let reply =
        |event: serde_json::Value| sandbox.run_with_input(&["hook"], event.to_string()).json();
    let gemini = reply(json!({"hook_event_name": "BeforeAgent", "prompt": "fix the build"}));
    assert_eq!(gemini["hookSpecificOutput"]["hookEventName"], "BeforeAgent");

    let table = r#"(lists: {"hook.host_tags": ["memo"]})"#;
    sandbox.write("shop/.yitu/rules/host/ours.ron", table);
    let cursor = reply(json!({
        "hook_event_name": "beforeSubmitPrompt", "workspace_roots": [sandbox.path("shop")],
        "prompt": "<memo>fix the build</memo>",
    }));
    assert_eq!(cursor, json!({"continue": true}));
}

#[test]
fn only_what_the_user_typed_is_routed() {
    let run =
        |event: serde_json::Value| Sandbox::new().run_with_input(&["hook"], event.to_string());
    let reminder = format!(
        "<system-reminder>{}</system-reminder>",
        "Fix it. ".repeat(10_000)
    );
    let context = context_of(&run(json!({"prompt": format!("{reminder}\nthanks!")})));
    assert!(context.contains("Intent: chat"), "{context}");
    for event in [
        json!({"prompt": reminder}),
        json!({"prompt": "/deploy staging"}),
        json!({"prompt": "fix the build", "agent_id": "a7"}),
    ] {
        let run = run(event);
        assert_eq!((run.code, &*run.stdout, &*run.stderr), (0, "", ""));
    }
}

#[test]
fn half_an_emoji_is_passed_over() {
    for event in [
        &br#"{"prompt": "fix the build \ud83d", "title": "\udc00"}"#[..],
        b"{\"prompt\": \"fix the build \xf0\x9f\"}",
    ] {
        let context = context_of(&Sandbox::new().run_with_input(&["hook"], event));
        assert!(context.contains("Intent: fix"), "{context}");
    }
}

#[test]
fn carrying_on_is_held_up_only_where_tasks_are_kept() {
    let sandbox = Sandbox::new();
    let is_held = |prompt: &str| {
        let event = json!({"prompt": prompt}).to_string();
        !context_of(&sandbox.run_with_input(&["hook", "--root", "."], event))
            .contains("Intent: resume")
    };
    sandbox.write("requirements/dev/base.txt", "");
    assert!(!is_held("continue") && !is_held("resume the export task"));
    sandbox.write(".devcodex/bugs/logo/notes.md", "");
    assert!(is_held("continue") && is_held("resume the export task"));
}
