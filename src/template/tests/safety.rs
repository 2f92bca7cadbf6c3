//! Whatever a value holds, it stays text; whatever a template holds, nothing panics.

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use super::{input, kinds, parsed, seeded, try_render, with_sections};
use crate::base::yaml;
use crate::pack::text::source::Source;
use crate::template::{Mode, Template};
use crate::{Lang, Rules};

const HOSTILE: &str = r"(\n|\n|\n\n|\r|\t|\t## a|-\t|1000\. | |  |a|\||\\|```|````|~~~|# |## |===|---|- |1\. |> |<!--|<pre>|\{\{x\}\}|/|\.\./|\.|: ){0,8}";

const SECTIONS: &str = r#"
  {id: prose, title: "P {{v}}", template: "a {{v}} b\n{{v}}\n\n- {{v}}"},
  {id: fenced, title: F, template: "```sh\n{{v}}\n```"},
  {id: code, title: C, type: code, template: "{{v}}"},
  {id: cells, title: T, template: "| A | B |\n| - | - |\n| {{v}} | end |"},
  {id: rows, title: R, columns: [A, B]},
  {id: items, title: I, type: numbered-list},
  {id: labelled, title: L, type: checklist, prefix: FR},
  {id: content, title: M},
  {id: last, title: Z, content: end}"#;

proptest! {
    #![proptest_config(seeded(768))]

    #[test]
    fn no_value_changes_the_outline_or_a_table(v in HOSTILE) {
        let sections = json!({"rows": [[v, "end"]], "items": [v, [v], "x"], "labelled": [v], "content": v});
        let values = json!({"vars": {"v": v, "x": "EXPANDED"}, "sections": sections});
        let document = try_render(SECTIONS, &values.to_string(), Mode::Final).unwrap().document;
        let events: Vec<_> = Parser::new_ext(&document, Options::ENABLE_TABLES).collect();
        let is_top = |event: &&Event<'_>| {
            matches!(event, Event::Start(Tag::Heading { level, .. }) if *level as usize <= 2)
        };
        let end_cell = [Event::Start(Tag::TableCell), Event::Text("end".into())];
        prop_assert_eq!(events.iter().filter(is_top).count(), 10, "{}", document);
        prop_assert_eq!(events.windows(2).filter(|it| *it == end_cell).count(), 2, "{}", document);
        prop_assert!(!document.contains("EXPANDED"));
    }

    #[test]
    fn no_value_changes_a_yaml_document_or_leaves_its_folder(v in HOSTILE) {
        let template = parsed(include_str!("../../../fixtures/templates/gate.yaml"));
        let values = json!({"vars": {"release": v, "pass|fail": "pass", "checker": "x"}});
        let rendered = template.render(Some(&input(&values.to_string())), Mode::Final, Lang::En).unwrap();
        let root = yaml::parse(&Source::new("gate.yml", rendered.document)).unwrap();
        let expected = v.replace("\r\n", "\n").replace('\r', "\n");
        prop_assert_eq!(root.get("release").unwrap().text(), Some(&*expected));
        prop_assert_eq!(root.entries().unwrap().len(), 5);
        let filename = rendered.filename.unwrap();
        let name = filename.strip_prefix("gates/").unwrap();
        prop_assert!(!name.contains(['/', '\\', '\n']) && !name.starts_with('.'), "{}", filename);
    }

    #[test]
    fn a_template_that_loads_can_be_drafted_and_has_a_skeleton(
        text in r"(\{\{|\}\}|\{\{a\}\}|\{|\}|\||-|\n|```|~~~|\[\[LLM:|\]\]|- |1\. | |é|#|\\){0,12}",
        kind in "table|code|mermaid|numbered-list|checklist|paragraphs",
        field in "template|title|item_template|placeholder|prefix",
    ) {
        let section = json!({"id": "a", "type": kind, field: text}).to_string();
        if let Ok(template) = Template::parse(&input(&with_sections(&section)), &Rules::builtin()) {
            let skeleton = input(&template.skeleton(Lang::En));
            let draft = template.render(Some(&skeleton), Mode::Draft, Lang::En).unwrap();
            prop_assert_eq!(draft.warnings, []);
        }
    }
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_document() {
    let section = format!(
        "{{id: a, repeatable: true, template: '{}'}}",
        "{{x}}".repeat(1000)
    );
    let values = json!({"vars": {"x": "y".repeat(1000)}, "sections": {"a": vec![json!({}); 1000]}});
    let errors = try_render(&section, &values.to_string(), Mode::Final).unwrap_err();
    assert_eq!(kinds(&errors), ["output_too_large"]);
}
