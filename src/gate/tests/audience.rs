//! The audience of a request for documentation.

use super::*;
use crate::gate::audience::{self, DocsAudience};

fn audience(prompt: &str, paths: &[&str]) -> DocsAudience {
    let paths: Vec<_> = paths.iter().map(|path| path.to_string()).collect();
    audience::classify(prompt, &paths, &Rules::builtin(), Lang::En).unwrap()
}

#[test]
fn writing_docs_is_told_from_mentioning_them() {
    let asks = |message| {
        audience::of_message(message, &Rules::builtin(), Lang::En)
            .unwrap()
            .is_some()
    };
    for message in [
        "写文档",
        "readme更新一下，要面向用户",
        "将README的内容改成英文版的",
        "Update the ../README.md for the TUI",
        "put more detail in the readme",
        "The README is stale, so rewrite it",
        "Document the retry flags",
        "don't forget to update the changelog",
        "add a section to docs/guide/login.md",
    ] {
        assert!(asks(message), "{message}");
    }
    for message in [
        "文档在哪里",
        "根据接口文档修改登录代码",
        "界面中添加上传本地文档的功能",
        "不要改 README",
        "read the README and add a test",
        "fix the README parser",
        "update @apps/docs/ to sync",
        "add a button, don't update the docs",
    ] {
        assert!(!asks(message), "{message}");
    }
}

#[test]
fn users_get_the_most_particular_surface() {
    for (prompt, surface) in [
        ("寫一份使用手冊", "guide"),
        ("write the client's user guide", "guide"),
        (
            "a quick start for the README, not for contributors",
            "readme",
        ),
        ("the README and the CLI reference", "reference"),
        ("API 参考和升级指南", "migration"),
        ("an upgrade guide and release notes", "changelog"),
        ("changelog and self-hosting docs", "operations"),
    ] {
        let found = audience(prompt, &[]);
        assert_eq!(
            (&*id(&found.docs_audience), &*id(&found.docs_surface)),
            ("public-user", surface),
            "{prompt}"
        );
        assert_eq!(
            (found.fail_closed, found.recommended_audience),
            (false, None)
        );
        assert_eq!(
            found.skills.contains(&"readme-authoring"),
            surface == "readme"
        );
    }
}

#[test]
fn maintainers_are_told_by_words_or_folders() {
    for (prompt, paths) in [
        ("补一份贡献指南", &[][..]),
        ("docs for new engineers on how to install dependencies", &[]),
        ("write an ADR", &[]),
        ("write the docs", &["docs\\internal\\guide\\queue.md"]),
    ] {
        let found = audience(prompt, paths);
        assert_eq!(
            (&*id(&found.docs_surface), &found.skills[..]),
            ("maintainer", &["maintainer-docs-site-authoring"][..]),
            "{prompt}"
        );
    }
}

#[test]
fn an_unclear_audience_fails_closed_with_one_recommendation_first() {
    for (prompt, signal) in [
        ("把文档站写一下", "phrase:vague-site"),
        ("write the client docs", "phrase:vague-docs"),
        ("quadratic", "none"),
    ] {
        let found = audience(prompt, &[]);
        assert_eq!(
            (&*found.status, found.fail_closed, &found.signals[..]),
            ("ambiguous", true, &[signal][..])
        );
        assert_eq!(id(&found.recommended_audience), "public-user");
        assert!(is_valid(&found.decision));
        assert_eq!(found.decision.unwrap().options[0].option_id, "public-user");
    }
}

#[test]
fn two_audiences_are_two_tasks() {
    for found in [
        audience("写用户手册和贡献指南", &[]),
        audience("user guide", &["CONTRIBUTING.md"]),
    ] {
        assert_eq!(
            (&*found.status, found.fail_closed, found.skills.len()),
            ("multi-audience", true, 2)
        );
        assert_eq!(
            (&*id(&found.docs_surface), found.recommended_audience),
            ("other", None)
        );
    }
}
