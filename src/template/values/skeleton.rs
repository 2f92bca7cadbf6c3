//! The commented, blank values file for a template.

use indexmap::IndexSet;

use super::{Needs, Slot, Uses};
use crate::base::lang::Lang;
use crate::pack::text::problem::{Message, msg};
use crate::rules::Messages;
use crate::template::Template;
use crate::template::emit::{Field, Yaml};
use crate::template::findings::quoted;
use crate::template::markdown::hang;
use crate::template::model::{Kind, Section, descendants};
use crate::template::text::Text;

struct Skeleton<'a> {
    messages: Messages<'a>,
    document: Uses<'a>,
    above: Vec<&'a Section>,
}

pub(in crate::template) fn skeleton(template: &Template, lang: Lang) -> String {
    let mut skeleton = Skeleton {
        messages: template.rules.messages(lang),
        document: Needs::of_document(template),
        above: Vec::new(),
    };
    let sections = descendants(&template.sections).into_iter();
    let conditions: IndexSet<_> = sections.flat_map(|it| &it.condition).collect();
    let yes_or_no = skeleton.messages.label("template.skeleton.condition");
    let conditions = conditions
        .into_iter()
        .map(|condition| Field::blank(condition).comment_beside(yes_or_no.clone()));
    let fields = [
        Field::group(
            "vars",
            skeleton
                .document
                .keys()
                .copied()
                .map(Field::blank)
                .collect(),
        ),
        Field::group("conditions", conditions.collect()),
        skeleton.sections(&template.sections),
    ];
    let opening = msg!("template.skeleton.opening", name = template.header.name);
    Yaml::Map(fields.into_iter().flatten().collect()).document(&[skeleton.messages.text(opening)])
}

impl<'a> Skeleton<'a> {
    fn sections(&mut self, sections: &'a [Section]) -> Option<Field> {
        let fields = sections.iter().map(|section| {
            let entry = self.entry(section);
            let value = match section.repeatable {
                true => {
                    let each = Field::new("each", Yaml::List(vec![Yaml::Map(entry)]));
                    let hint = self.messages.label("template.skeleton.each");
                    Yaml::Map(vec![each.comment_beside(hint)])
                }
                false if entry.is_empty() => Yaml::BLANK,
                false => Yaml::Map(entry),
            };
            Field::new(&section.id, value).comments_above(self.guidance(section))
        });
        Field::group("sections", fields.collect())
    }

    /// The heading, condition, instructions, text and examples of a section.
    fn guidance(&self, section: &Section) -> Vec<String> {
        let labelled = |key: &str, text: &str| {
            let break_or_space = if text.contains('\n') { "\n" } else { " " };
            let label = self.messages.label(key);
            hang(&format!("{label}{break_or_space}{}", text.trim_end()), "  ")
        };
        let title = section
            .title
            .iter()
            .map(|it| format!("== {} ==", it.written));
        let condition = section.condition.iter();
        let texts = section.lead.iter().chain(&section.body);
        let texts = texts.chain(&section.items).chain(&section.item_template);
        let texts: Vec<&str> = texts.map(|text| text.written.as_str()).collect();
        let texts = (!texts.is_empty()).then(|| texts.join("\n"));
        let counters = section.repeat_counters.iter();
        let counters = counters.chain(
            section
                .item_counters
                .iter()
                .filter(|_| section.kind != Kind::Prose),
        );
        let examples = section.examples.iter();
        title
            .chain(condition.map(|it| labelled("template.skeleton.only_if", it)))
            .chain(section.instruction.iter().cloned())
            .chain(texts.map(|it| labelled("template.skeleton.text", &it)))
            .chain(counters.map(|it| labelled("template.skeleton.counter", it)))
            .chain(examples.map(|it| labelled("template.skeleton.example", it)))
            .collect()
    }

    fn entry(&mut self, section: &'a Section) -> Vec<Field> {
        let needs = Needs::of(section, &self.above, &self.document);
        let open_title = section.title.as_ref().and_then(Text::single_brace_choice);
        let title = open_title.map(|choice| {
            let hint = msg!("template.skeleton.title", choice = choice);
            Field::blank("title").comment_beside(self.messages.text(hint))
        });
        let vars = needs.vars.iter().map(|(name, uses)| {
            let hint = msg!("template.skeleton.in_turn", count = uses.len());
            Field::blank(*name).comment_beside((uses.len() > 1).then(|| self.messages.text(hint)))
        });
        let choices = section.choices.iter();
        let choices = choices.map(|(name, options)| self.choice(name, options));
        let mut fields = vec![
            title,
            Field::group("vars", vars.collect()),
            Field::group("choices", choices.collect()),
            self.slot(section, &needs.slot),
        ];
        self.above.push(section);
        fields.push(self.sections(&section.sections));
        self.above.pop();
        fields.into_iter().flatten().collect()
    }

    fn choice(&self, key: &str, options: &[String]) -> Field {
        let hint = msg!("template.skeleton.choice", options = options.join(" | "));
        Field::blank(key).comment_beside(self.messages.text(hint))
    }

    fn slot(&self, section: &Section, slot: &Slot) -> Option<Field> {
        let list_of = |fields: &[String]| {
            Yaml::List(vec![match fields {
                [] => Yaml::BLANK,
                _ => Yaml::Map(fields.iter().map(Field::blank).collect()),
            }])
        };
        let (field, hint) = match slot {
            Slot::Filled => return None,
            Slot::Choice => return Some(self.choice("choice", &section.options)),
            Slot::Content => (Field::blank("content"), content_hint(&section.kind)),
            Slot::Items(fields) => (
                Field::new("items", list_of(fields)),
                msg!("template.skeleton.items"),
            ),
            Slot::Rows(fields) => {
                let columns = section.table.iter().flat_map(|table| &table.columns);
                let columns: Vec<_> = columns.map(|column| quoted(&column.written)).collect();
                let hint = msg!("template.skeleton.rows", columns = columns.join(", "));
                (Field::new("rows", list_of(fields)), hint)
            }
        };
        Some(field.comment_beside(self.messages.text(hint)))
    }
}

fn content_hint(kind: &Kind) -> Message {
    match kind {
        Kind::Code { language } => msg!("template.skeleton.code", language = language),
        Kind::Diagram { opening } => {
            let language = format!("mermaid {}", opening.as_deref().unwrap_or_default());
            msg!("template.skeleton.code", language = language.trim_end())
        }
        _ => msg!("template.skeleton.content"),
    }
}
