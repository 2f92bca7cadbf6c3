//! `--help`, completions, and mistyped flags.

use crate::support::{Sandbox, repo};

const YOLO: &str = r#"(fields: {
    "yolo": (kind: Bool, default: false),
    "mood": (kind: Enum(["calm", "$(date)"]), default: "calm"),
    "clash": (kind: Bool, default: false, flag: "explain"),
})"#;

#[test]
fn help_has_the_flags_of_the_rules_in_force() {
    let sandbox = Sandbox::new();
    sandbox.write("team/sprint/yolo.ron", YOLO);
    let plain = sandbox.run(&["help", "sprint"]).stdout;
    assert!(
        plain.contains("--parallel <N>")
            && plain.contains("Examples:")
            && !plain.contains("--yolo"),
        "{plain}"
    );
    for args in [
        &["sprint", "--help", "--rules", "team"][..],
        &["--rules", "team", "parse", "sprint", "-h"],
    ] {
        let run = sandbox.run(args);
        assert!(
            run.code == 0 && run.stdout.contains("--no-yolo"),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
    let examples = repo("examples");
    let deploy = sandbox.run(&[
        "parse",
        "deploy",
        "-h",
        "--rules",
        examples.to_str().unwrap(),
    ]);
    let flags = deploy
        .stdout
        .split("\n\n")
        .find(|part| part.starts_with("Flags of"));
    insta::assert_snapshot!(flags.unwrap());
}

#[test]
fn help_speaks_the_language_of_the_flag_or_else_the_locale() {
    let sandbox = Sandbox::new();
    let help = |locale: &str, args: &[&str]| {
        let output = sandbox
            .command(args)
            .env("LC_ALL", locale)
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    for args in [
        &["--help"][..],
        &["sprint", "-h"],
        &["help", "gate"],
        &["rules"],
    ] {
        let chinese = help("zh_CN.UTF-8", args);
        assert!(
            chinese.contains("用法：") && chinese.contains("从不等待"),
            "{chinese}"
        );
    }
    for args in [
        &["--help", "--lang", "zh"][..],
        &["rules", "new", "--lang", "zh", "-h"],
    ] {
        assert!(help("C", args).contains("用法："), "{args:?}");
    }
    assert!(help("zh_CN.UTF-8", &["--lang", "en", "--help"]).contains("Usage:"));
}

#[test]
fn help_survives_broken_rules_and_an_unknown_pack() {
    let sandbox = Sandbox::new();
    let unknown = sandbox.run(&["parse", "sprnt", "--help"]);
    assert!(
        unknown.code == 0 && unknown.stderr.contains("`sprint`"),
        "{}",
        unknown.stderr
    );
    sandbox.write(".yitu/rules/sprint/broken.ron", "(rules: [");
    let run = sandbox.run(&["sprint", "--help"]);
    assert!(
        run.code == 0 && run.stdout.contains("--parallel") && run.stderr.contains("broken.ron")
    );
}

#[test]
fn completions_offer_a_teams_flags_and_no_code() {
    let sandbox = Sandbox::new();
    sandbox.write(".yitu/rules/sprint/yolo.ron", YOLO);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = sandbox.run(&["completions", shell]).stdout;
        assert!(
            script.contains("yolo") && script.contains("status-file"),
            "{shell}"
        );
        assert!(!script.contains("$(date)"), "{shell}");
    }
}

#[test]
fn a_mistyped_flag_is_named_whoever_owns_it() {
    let cases: [(&[&str], &str); 7] = [
        (
            &["sprint", "epic5", "--stauts-file", "s.yaml"],
            "--status-file",
        ),
        (&["sprint", "epic5", "--status=s.yaml"], "--status-file"),
        (&["sprint", "epic5 --yes"], "--yes"),
        (&["sprint", "epic5", "--paralel", "2"], "--parallel"),
        (
            &["sprint", "epic5", "--strict"],
            "--review-strictness strict",
        ),
        (&["sprint", "epic5", "--max-review"], "--max-review-rounds"),
        (&["parse", "sprint", "epic5", "--expalin"], "--explain"),
    ];
    let sandbox = Sandbox::with_stories();
    for (args, meant) in cases {
        let run = sandbox.run(args);
        assert_eq!(run.code, 1, "{args:?}");
        assert!(
            run.stderr.contains(&format!("Did you mean `{meant}`?")),
            "{}",
            run.stderr
        );
    }
    let route = sandbox.run(&["route", "fix the crash", "--expalin"]);
    assert!(
        route.code == 0 && route.stderr.contains("`--explain`"),
        "{}",
        route.stderr
    );
    assert_eq!(
        sandbox
            .run(&["route", "fix", "the", "--verbose", "flag"])
            .stderr,
        ""
    );
}

#[cfg(unix)]
#[test]
fn every_example_runs() {
    let sandbox = Sandbox::with_stories();
    for (name, fixture) in [
        ("problems.json", "decisions/release.json"),
        ("decision.json", "decisions/valid.json"),
        ("prd.yaml", "templates/launch.yaml"),
        ("values.yaml", "templates/launch.values.yaml"),
    ] {
        std::fs::copy(repo("fixtures").join(fixture), sandbox.path(name)).unwrap();
    }
    sandbox
        .write("requests.txt", "run epic 5\n")
        .write("README.md", "# Quick start\n\n1. Install it.\n");
    let overview = sandbox.run(&["--help"]).stdout;
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1);
    let commands = listed.map_while(|line| line.split_whitespace().next());
    // The workbench's examples test every rule, which its own tests do.
    for command in commands.filter(|command| !["help", "rules"].contains(command)) {
        let helps = ["en", "zh"].map(|lang| sandbox.run(&[command, "-h", "--lang", lang]).stdout);
        let examples = helps.iter().flat_map(|help| {
            help.trim_end()
                .rsplit("\n\n")
                .next()
                .unwrap()
                .lines()
                .skip(1)
        });
        for example in examples.collect::<indexmap::IndexSet<_>>() {
            let script = format!(r#"yitu() {{ "$0" "$@"; }}; {example}"#);
            let output = sandbox.shell(&script).output().unwrap();
            assert!(
                matches!(output.status.code(), Some(0 | 3)),
                "{example}: {output:?}"
            );
        }
    }
}
