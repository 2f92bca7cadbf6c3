//! What people see.

use insta::assert_snapshot;
use regex::Regex;

use super::{STATUS, result, sample, text};
use crate::support::{Sandbox, repo};

fn screen(args: &[&str]) -> String {
    let run = text(&sample(), args);
    // Rules move about their files.
    let line = Regex::new(r"\.ron:\d+").unwrap();
    line.replace_all(&(run.stderr + &run.stdout), ".ron:N")
        .into()
}

#[test]
fn confirmation_in_english() {
    assert_snapshot!(screen(&["run epic 5 except 5-4, strict review, with e2e"]));
}

#[test]
fn confirmation_in_chinese() {
    assert_snapshot!(screen(&["把 epic5 没完成的都跑了，严格审查", "--yes"]));
}

#[test]
fn a_contradiction_is_marked_and_asked_about() {
    assert_snapshot!(screen(&["epic 4, strict but high only"]));
}

#[test]
fn a_guess_is_marked_on_the_confirmation() {
    assert_snapshot!(screen(&["跑下一个 epic"]));
}

#[test]
fn unread_words_are_marked_and_stop_yes() {
    assert_snapshot!(screen(&["run epic 4, refunds are frozen", "--yes"]));
}

#[test]
fn an_empty_queue_is_explained() {
    assert_snapshot!(screen(&["epic1"]));
}

#[test]
fn explain_gives_each_span_and_the_origin_of_each_value() {
    let request = "epic 3, no wait, epic 4, no e2e --dry-run";
    assert_snapshot!(screen(&[
        request,
        "--set",
        "parallel=2",
        "--explain",
        "--yes"
    ]));
}

#[test]
fn the_language_is_the_flags_else_the_requests() {
    assert!(screen(&["epic3", "--lang", "zh"]).starts_with("Sprint 执行参数确认"));
    assert!(screen(&["跑 epic3", "--lang", "en"]).starts_with("Sprint to confirm"));
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let project = sample();
    let status = "development_status:\n  epic-1: backlog\n  1-1-a: {status: \"to\\bdo\", title: \"\\e[2Jgone\\r\"}\n";
    project.write(STATUS, status);
    let colours = Regex::new("\x1b\\[[0-9;]*m|\n").unwrap();
    let request = "epic 1 \x1b]0;title\x07\r\u{9b}";
    for args in [
        &[request, "--explain", "--answer", "\x1b[1m"][..],
        &["\x1b[2J\x07"],
    ] {
        let mut command = project.command(&[&["sprint"], args].concat());
        // With colour on, nothing is stripped on the way out.
        let output = command.env("CLICOLOR_FORCE", "1").output().unwrap();
        let shown = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(
            !colours.replace_all(&shown, "").contains(char::is_control),
            "{shown:?}"
        );
    }
    let sprint = result(&project, &["epic1"]);
    assert!(
        sprint["story_details"][0]["name"]
            .as_str()
            .unwrap()
            .contains("gone")
    );
}

/// The first block of Markdown in this language.
fn block<'p>(page: &'p str, language: &str) -> &'p str {
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

fn readmes() -> [String; 2] {
    ["README.md", "README.zh.md"].map(|name| {
        std::fs::read_to_string(repo(name))
            .unwrap()
            .replace("\r\n", "\n")
    })
}

#[test]
fn the_readmes_show_what_their_command_prints() {
    for page in readmes() {
        let command = block(&page, "sh").strip_prefix("cargo run -q -- sprint \"");
        let (request, flags) = command.unwrap().split_once('"').unwrap();
        let mut command = Sandbox::new().command(&["sprint", request, "--no-project-rules"]);
        command.args(flags.split_whitespace()).current_dir(repo(""));
        let output = command.output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty());
        assert_eq!(
            String::from_utf8(output.stdout).unwrap(),
            block(&page, "text")
        );
    }
}

#[test]
fn the_readmes_teach_a_phrase() {
    for page in readmes() {
        let project = sample();
        project.write(".yitu/rules/sprint/team.ron", block(&page, "ron"));
        let (_, rest) = page.split_once("`yitu sprint \"").unwrap();
        let sprint = result(&project, &[rest.split_once('"').unwrap().0, "--yes"]);
        assert_eq!(sprint["status"], "confirmed");
        assert_eq!(sprint["options"]["review_strictness"], "lenient");
    }
}
