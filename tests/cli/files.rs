//! Users' files: nothing is lost by a write, and what people save is read or refused with its cause.

use serde_json::{Value, json};

use crate::support::Sandbox;

const TEMPLATE: &str =
    "template: {id: t, name: T, version: 1}\nsections: [{id: a, title: A, template: '{{v}}'}]\n";

fn json_of(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run(&[args, &["--format", "json"]].concat()).json()
}

fn with_template() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("t.yaml", TEMPLATE)
        .write("v.yaml", "vars: {v: x}");
    sandbox
}

#[test]
fn an_audit_log_is_never_added_to_another_kind_of_file() {
    let sandbox = Sandbox::with_stories();
    let baseline = r#"{"version":1,"pack":"sprint","input":"all","reading":{}}"#;
    sandbox
        .write("notes.md", "mine\n")
        .write("base.jsonl", baseline)
        .write("c.yaml", "");
    for (file, kind) in [
        ("sprint-status.yaml", "file_is_input"),
        ("./c.yaml", "file_is_input"),
        ("notes.md", "audit_not_a_log"),
        ("base.jsonl", "audit_not_a_log"),
    ] {
        let before = sandbox.read(file);
        let result = json_of(
            &sandbox,
            &["sprint", "all", "--config", "c.yaml", "--audit", file],
        );
        assert_eq!(result["errors"][0]["type"], kind, "{file}");
        assert_eq!(sandbox.read(file), before);
    }
}

#[test]
fn force_does_not_replace_a_commands_own_input() {
    let sandbox = with_template();
    sandbox.write("old.md", "# Old\n");
    sandbox.write(".yitu/templates/intent-card.yaml", TEMPLATE);
    std::fs::hard_link(sandbox.path("v.yaml"), sandbox.path("alias.yaml")).unwrap();
    for (command, file) in [
        (&["render", "t.yaml", "--values", "v.yaml"][..], "./t.yaml"),
        (&["render", "t.yaml", "--values", "v.yaml"], "alias.yaml"),
        (&["fill", "t.yaml", "--values", "v.yaml"], "v.yaml"),
        (&["values", "t.yaml"], "t.yaml"),
        (&["migrate", "old.md"], "old.md"),
        (
            &["values", "intent-card"],
            ".yitu/templates/intent-card.yaml",
        ),
    ] {
        let before = sandbox.read(file);
        let args = [&["template"], command, &["--force", "-o", file]].concat();
        assert_eq!(
            json_of(&sandbox, &args)["errors"][0]["type"],
            "file_is_input",
            "{args:?}"
        );
        assert_eq!(sandbox.read(file), before);
    }
    let mut piped = sandbox.command(&["template", "migrate", "-", "--force", "-o", "old.md"]);
    piped.stdin(std::fs::File::open(sandbox.path("old.md")).unwrap());
    assert_eq!(piped.output().unwrap().status.code(), Some(1));
    assert_eq!(sandbox.read("old.md"), "# Old\n");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    const RENDER: &str = "\"$0\" template render t.yaml --values v.yaml";
    const DOCUMENT: &str = "# T\n\n## A\n\nx\n";

    /// Runs a shell script in which `$0` is the binary.
    fn shell(sandbox: &Sandbox, script: &str) -> std::process::Output {
        sandbox.shell(script).output().unwrap()
    }

    #[test]
    fn a_new_log_is_private() {
        let sandbox = Sandbox::new();
        shell(&sandbox, "umask 022; \"$0\" route 'fix it' --audit a.jsonl");
        let mode = sandbox
            .path("a.jsonl")
            .metadata()
            .unwrap()
            .permissions()
            .mode();
        assert_eq!(mode & 0o777, 0o600);
    }

    #[test]
    fn a_redirected_descriptor_is_added_to() {
        let sandbox = with_template();
        sandbox.write("b.md", "earlier\n");
        let grouped = format!("{{ echo one; {RENDER} -o /dev/stdout --force; echo two; }} > a.md");
        shell(
            &sandbox,
            &format!("{grouped}; {RENDER} -o /dev/fd/3 3>> b.md"),
        );
        assert_eq!(sandbox.read("a.md"), format!("one\n{DOCUMENT}two\n"));
        assert_eq!(sandbox.read("b.md"), format!("earlier\n{DOCUMENT}"));
    }

    #[test]
    fn a_link_is_written_through_even_before_its_file_exists() {
        let sandbox = with_template();
        symlink("real.md", sandbox.path("link.md")).unwrap();
        shell(&sandbox, &format!("{RENDER} -o link.md --force"));
        assert!(sandbox.path("link.md").is_symlink());
        assert_eq!(sandbox.read("real.md"), DOCUMENT);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_write_that_is_killed_leaves_the_old_file_and_no_other() {
        let sandbox = with_template();
        sandbox.write("v.yaml", format!("vars: {{v: {}}}", "x".repeat(9000)));
        sandbox.write("out/a.md", "old");
        let killed = shell(
            &sandbox,
            &format!("ulimit -c 0; ulimit -f 1; {RENDER} -o out/a.md --force"),
        );
        assert!(!killed.status.success());
        assert_eq!(sandbox.read("out/a.md"), "old");
        assert_eq!(sandbox.path("out").read_dir().unwrap().count(), 1);
    }

    #[test]
    fn suggested_commands_run_whatever_the_folder_is_called() {
        for folder in ["My Rules", "it's $(here)", "-r", "other/.yitu/rules"] {
            let sandbox = Sandbox::new();
            let said = sandbox.run(&["rules", "new", "--", "bar", folder]).stdout;
            let commands: Vec<_> = said
                .lines()
                .filter_map(|it| it.strip_prefix("  yitu"))
                .collect();
            assert_eq!(commands.len(), 2, "{said}");
            for command in commands {
                assert!(
                    shell(&sandbox, &format!("\"$0\"{command}"))
                        .status
                        .success(),
                    "{command}"
                );
            }
        }
    }
}

#[test]
fn a_batch_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let run = |bytes: &[u8]| {
        sandbox
            .run_with_input(&["parse", "sprint", "--batch", "text"], bytes)
            .stdout
    };
    let text = "上 epic 3\n\n跑 epic5\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let clean = run(text.as_bytes());
    assert_eq!(clean.lines().count(), 3);
    assert_eq!(run(text.replace('\n', "\r").as_bytes()), clean);
    assert_eq!(run(marked.as_bytes()), clean);
    assert_eq!(run(&utf16(&marked, u16::to_le_bytes)), clean);
    assert_eq!(run(&utf16(&marked, u16::to_be_bytes)), clean);
    assert!(run(&utf16("epic 3", u16::to_le_bytes)).contains("batch_undecodable"));
}

#[test]
fn a_batch_answers_a_first_line_that_is_shorter_than_a_bom() {
    let mut batch =
        Sandbox::new().start(&["parse", "sprint", "--batch", "text", "--no-project-rules"]);
    assert_eq!(batch.ask("q")["unmatched"], json!(["q"]));
}

#[test]
fn a_config_key_is_read_in_any_case_and_a_slip_in_one_is_named() {
    let sandbox = Sandbox::with_stories();
    let with = |config: &str| {
        json_of(
            sandbox.write("c.yaml", config),
            &["sprint", "epic4", "--config", "c.yaml"],
        )
    };
    for config in [
        "Defaults: {REVIEW_STRICTNESS: strict}",
        "defaults: {reviewStrictness: strict}",
        "defaults.review-strictness: strict\nsecret: !env TOKEN",
    ] {
        assert_eq!(
            with(config)["options"]["review_strictness"],
            "strict",
            "{config}"
        );
    }
    let warning = &with("defaults:\n  review_strictnes: strict")["warnings"][0];
    assert_eq!(
        (&warning["type"], &warning["line"]),
        (&json!("sprint_config_misspelt"), &json!(2))
    );
    assert_eq!(
        with("defaults: {review_strictness: !not strict}")["status"],
        "failure"
    );
}

#[test]
fn a_value_that_starts_with_an_exclamation_mark_is_refused_until_it_is_quoted() {
    let sandbox = with_template();
    let render = |value: &str| {
        sandbox.write("v.yaml", format!("vars:\n  v: {value}\n"));
        json_of(
            &sandbox,
            &["template", "render", "t.yaml", "--values", "v.yaml"],
        )
    };
    for value in ["!urgent call back", "!urgent", "! call back", "!!wow there"] {
        let error = &render(value)["errors"][0];
        assert_eq!(
            (&error["type"], &error["line"]),
            (&json!("yaml_tag"), &json!(2)),
            "{value}"
        );
    }
    assert_eq!(
        render("'!urgent call'")["document"],
        "# T\n\n## A\n\n!urgent call\n"
    );
    assert_eq!(render("!!str 12")["document"], "# T\n\n## A\n\n12\n");
}

#[test]
fn one_anchor_may_serve_a_thousand_stories() {
    let stories: String = (2..=1000).map(|n| format!("  1-{n}-a: *open\n")).collect();
    let status = format!("note: !later on\ndevelopment_status:\n  1-1-a: &open backlog\n{stories}");
    let result = json_of(
        Sandbox::new().write("sprint-status.yaml", status),
        &["sprint", "epic1"],
    );
    assert_eq!(result["stories"].as_array().unwrap().len(), 1000);
}

#[test]
fn an_explanation_underlines_whole_characters_and_shows_invisible_ones() {
    let text = "👨‍👩‍👧 \u{200b} epic 3";
    let shown = Sandbox::new()
        .run(&["parse", "sprint", "--explain", text])
        .stdout;
    let mut lines = shown
        .lines()
        .skip_while(|line| !line.ends_with("\\u200b epic 3"));
    let under = lines.nth(1).unwrap_or_else(|| panic!("{shown}"));
    assert_eq!(under.find('^'), Some("  .. \\u200b ".len()), "{shown}");
}
