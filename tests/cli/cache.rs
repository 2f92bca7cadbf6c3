//! The cache of compiled packs changes how long a start takes, and nothing else.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::support::Sandbox;

const TABLE: &str = ".yitu/rules/sprint/team.ron";
const PARSE: &[&str] = &["parse", "sprint", "epic 2, cowboy mode", "--explain"];

fn table(strictness: &str) -> String {
    let set = format!(r#"{{"review_strictness": "{strictness}"}}"#);
    format!(r#"(rules: [(id: "team.cowboy", phrases: ["cowboy mode"], set: {set})])"#)
}

fn team() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(TABLE, table("lenient"));
    sandbox
}

/// All that a command says, with its cache in `cache/` unless `settings` move it.
fn said(sandbox: &Sandbox, args: &[&str], settings: &[(&str, &str)]) -> String {
    let mut command = sandbox.command(args);
    command
        .env("YITU_CACHE_DIR", "cache")
        .env("YITU_NO_CACHE", "");
    let output = command.envs(settings.iter().copied()).output().unwrap();
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    format!("{}\n{out}\n{err}", output.status)
}

fn kept(sandbox: &Sandbox, cache: &str) -> Vec<(PathBuf, SystemTime)> {
    let files = fs::read_dir(sandbox.path(cache).join("packs"))
        .into_iter()
        .flatten()
        .flatten();
    files
        .map(|file| (file.path(), file.metadata().unwrap().modified().unwrap()))
        .collect()
}

#[test]
fn results_and_warnings_are_the_same_from_no_cache_a_new_a_full_and_a_damaged_one() {
    let sandbox = team();
    sandbox.write(".yitu/rules/notes/a.ron", r#"(classes: {"jot": ["jot"]})"#);
    let expected = said(&sandbox, PARSE, &[("YITU_NO_CACHE", "1")]);
    assert!(
        expected.contains("lenient") && expected.contains("warning"),
        "{expected}"
    );
    assert!(!sandbox.path("cache").exists());

    assert_eq!(said(&sandbox, PARSE, &[]), expected);
    let written = kept(&sandbox, "cache");
    assert_eq!(written.len(), 2, "only the packs that the overlay touches");
    assert_eq!(said(&sandbox, PARSE, &[]), expected);
    assert_eq!(kept(&sandbox, "cache"), written, "a hit writes nothing");

    for (path, _) in &written {
        fs::write(path, "damaged").unwrap();
    }
    assert_eq!(said(&sandbox, PARSE, &[]), expected);
    assert!(
        written
            .iter()
            .any(|(path, _)| fs::read(path).unwrap() != b"damaged")
    );
    assert_eq!(
        said(&sandbox, PARSE, &[("YITU_CACHE_DIR", TABLE)]),
        expected
    );
}

#[test]
fn an_edit_a_move_and_a_fault_all_count_at_once() {
    let sandbox = team();
    assert!(said(&sandbox, PARSE, &[]).contains("lenient"));
    sandbox.write(TABLE, table("strict"));
    assert!(!said(&sandbox, PARSE, &[]).contains("lenient"));

    let moved = TABLE.replace("team", "crew");
    fs::rename(sandbox.path(TABLE), sandbox.path(&moved)).unwrap();
    let as_json = [PARSE, &["--format", "json"]].concat();
    assert!(said(&sandbox, &as_json, &[]).contains("crew.ron"));

    sandbox.write(&moved, table("wild"));
    let refusal = said(&sandbox, PARSE, &[]);
    assert!(
        refusal.contains("error") && refusal.contains("wild"),
        "{refusal}"
    );
    assert_eq!(said(&sandbox, PARSE, &[]), refusal);
}

#[cfg(unix)]
#[test]
fn it_lies_in_the_users_cache_folder_once_there_is_an_overlay() {
    let sandbox = Sandbox::new();
    let home = sandbox.path("home").display().to_string();
    let settings = [
        ("HOME", &*home),
        ("XDG_CACHE_HOME", ""),
        ("YITU_CACHE_DIR", ""),
    ];
    said(&sandbox, PARSE, &settings);
    assert!(!sandbox.path("home").exists());

    said(sandbox.write(TABLE, table("lenient")), PARSE, &settings);
    assert_eq!(
        kept(&sandbox, "home/.cache/yitu").len(),
        2,
        "a pack and an outline"
    );
}

#[cfg(unix)]
#[test]
fn a_limit_on_the_size_of_files_does_not_stop_a_command() {
    let script = r#"ulimit -f 1; YITU_CACHE_DIR=cache "$0" parse sprint cowboy mode"#;
    let sandbox = team();
    let output = sandbox.shell(script).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("lenient"),
        "{output:?}"
    );
}
