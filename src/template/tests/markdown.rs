//! Markdown templates and their front matter, and plain text in a Markdown document.

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser};
use serde_json::json;

use super::{input, parsed, seeded, with_sections};
use crate::base::yaml;
use crate::pack::text::problem::msg;
use crate::pack::text::source::Source;
use crate::template::markdown::front_matter;
use crate::template::{Input, Mode, Strictness, Template, check, migrate, render_result};
use crate::{Lang, Rules};

fn migrated(markdown: &str) -> Template {
    parsed(
        &migrate(&input(markdown), &Rules::builtin(), Lang::En)
            .unwrap()
            .template,
    )
}

#[test]
fn a_markdown_template_is_pointed_to_migrate() {
    for (name, text, command) in [
        (
            "my spec.md",
            "---\nstatus: draft\n---\n# Title\n",
            "migrate 'my spec.md'",
        ),
        ("<stdin>", "# Title\n\nA: b\n\n```\nx\n```\n", "migrate -"),
    ] {
        let input = Input::text(name, text).unwrap();
        let report = check(
            &input,
            None,
            Strictness::Lenient,
            &Rules::builtin(),
            Lang::En,
        );
        assert_eq!(report.errors.len(), 1);
        assert!(report.errors[0].to_string().contains(command), "{report:?}");
    }
}

#[test]
fn front_matter_survives_as_it_was_written() {
    let matter = "---\n# for the router\nstage: 'draft' # draft | done\nname: '{name}'\ntags: [API]\n\ndate: {{date}}\n---\n";
    let template = migrated(&format!("{matter}\n# Plan\n\nText\n"));
    let draft = template.render(None, Mode::Draft, Lang::En).unwrap();
    assert_eq!(draft.document, format!("{matter}\n# Plan\n\nText\n"));

    let noticed = render_result(
        &template,
        &json!({"date": "today"}),
        Some(msg!("document.unconfirmed")),
        Lang::En,
    );
    assert!(
        noticed
            .unwrap()
            .document
            .contains("date: today\n---\n\n> NOT CONFIRMED")
    );
}

#[test]
fn front_matter_for_an_agent_stays_out_of_the_document() {
    let template =
        migrated("---\ndefaultOutput: a.md\nsmAgent:\n  rule: Ask\nstage: new\n---\n# T\nText\n");
    let draft = template.render(None, Mode::Final, Lang::En).unwrap();
    assert_eq!(draft.document, "---\nstage: new\n---\n\n# T\n\nText\n");
    assert!(template.skeleton(Lang::En).contains("rule: Ask"));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn no_value_changes_the_keys_of_front_matter(v in r#"[ab'"\\:#,!&*|>\[\]{}-]([ab'"\\:#,\[\]{} -]{0,5}[ab:'])?"#) {
        let matter = "a: '{{v}}'\nb: \"{{v}}\" # c\nc: {{v}} # d\nd: [{{v}}, 'x']\ne:\n  - {{v}}\nf: |-\n  {{v}}\n";
        let values = input(&json!({"vars": {"v": v}}).to_string());
        let rendered = migrated(&format!("---\n{matter}---\n# T\nx\n")).render(Some(&values), Mode::Final, Lang::En);
        let document = rendered.unwrap().document;
        let root = yaml::parse(&Source::new("", front_matter(&document).unwrap().0)).unwrap();
        prop_assert_eq!(root.entries().unwrap().len(), 6);
        for (_, node) in root.entries().unwrap() {
            let node = node.list().map_or(node, |list| &list[0]);
            prop_assert_eq!(node.text(), Some(&*v), "{}", document);
        }
    }

    #[test]
    fn a_results_text_is_shown_as_it_was_typed(v in r"a(<b>|<!--|\*|__|~~|&lt;|\[x\]\(y\)|!|\\|\||a| ){0,6}z") {
        let sections = "{id: p, template: '{{v}}'}, {id: l, type: bullet-list}, {id: t, columns: [A], rows: [['{{v}}']]}, {id: h, title: '{{v}}', content: x}";
        let template = parsed(&with_sections(sections));
        let document = render_result(&template, &json!({"v": v, "l": [v]}), None, Lang::En).unwrap().document;
        let events = Parser::new_ext(&document, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
        let shown: String = events.map(|event| match event {
            Event::Text(text) => text.into_string(),
            _ => "\n".into(),
        }).collect();
        // A table takes a backslash before a bar for its own.
        let least = if v.contains("\\|") { 0 } else { 4 };
        prop_assert!(shown.lines().filter(|line| *line == v).count() >= least, "{}", document);
        prop_assert!(!Parser::new(&document).any(|it| matches!(it, Event::InlineHtml(_) | Event::Html(_))));
    }
}

#[test]
fn a_results_text_in_code_is_not_escaped() {
    let template = parsed(&with_sections("{id: a, template: '`{{v}}` {{w}}'}"));
    let rendered = render_result(
        &template,
        &json!({"v": "<a>", "w": "`<b>` <c>"}),
        None,
        Lang::En,
    );
    assert_eq!(rendered.unwrap().document, "# T\n\n`<a>` `<b>` \\<c>\n");
}
