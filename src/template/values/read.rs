//! Reading a values file, and checking it against its template.

use indexmap::{IndexMap, IndexSet};

use super::{Entry, Item, Value, Values, find_option};
use crate::base::limits::TEMPLATE_INPUT_BYTES;
use crate::base::yaml::{Kind as Shape, Node};
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::pack::text::source::Source;
use crate::template::Template;
use crate::template::fields::{Fields, rejoined};
use crate::template::findings::{Findings, listed, quoted, refuse_over};
use crate::template::model::{Kind, Section, descendants};
use crate::template::text;

const TOP_FIELDS: [&str; 3] = ["vars", "conditions", "sections"];
const ENTRY_FIELDS: [&str; 12] = [
    "vars",
    "content",
    "items",
    "rows",
    "choice",
    "choices",
    "title",
    "include",
    "each",
    "sections",
    "conditions",
    "unfinished",
];

struct Reader<'a> {
    findings: Findings<'a>,
    conditions: IndexSet<&'a str>,
}

/// Only broken YAML is an error here. Other faults wait in the result, to be listed with what is missing.
pub(in crate::template) fn read(source: &Source, template: &Template) -> Result<Values, Problem> {
    refuse_over(TEMPLATE_INPUT_BYTES, source)?;
    let mut findings = Findings::new(source, &template.rules);
    let node = findings.parse()?;
    let sections = descendants(&template.sections);
    let conditions = sections.iter().filter_map(|it| it.condition.as_deref());
    let mut reader = Reader {
        findings,
        conditions: conditions.collect(),
    };
    let mut variables = text::variables(template.own_texts());
    variables.extend(template.sections.iter().flat_map(|it| it.variables.clone()));

    let fields = reader.findings.map(Some(&node), &source.name);
    reader.findings.only(&fields, &TOP_FIELDS, Severity::Error);
    Ok(Values {
        root: reader.scope(&fields, &variables, &template.sections),
        source: source.clone(),
        problems: reader.findings.finish(),
        is_json: source.text.trim_start().starts_with('{'),
        are_plain: false,
    })
}

impl Reader<'_> {
    /// What the document and a section have in common.
    fn scope(&mut self, fields: &Fields<'_>, used: &IndexSet<String>, below: &[Section]) -> Entry {
        Entry {
            vars: self.vars(fields.get("vars"), used),
            conditions: self.conditions(fields.get("conditions")),
            sections: self.sections(fields.get("sections"), below),
            ..Entry::default()
        }
    }

    fn vars(&mut self, node: Option<&Node>, used: &IndexSet<String>) -> IndexMap<String, Value> {
        let mut vars = IndexMap::new();
        for (name, key, node) in self.findings.map(node, "vars").iter() {
            let name = text::key(name);
            if !used.contains(&name) {
                let message = msg!("template.unused_variable", value = quoted(&name));
                let known = used.iter().map(String::as_str);
                self.findings
                    .unknown(Severity::Warning, key, message, known);
            }
            let options = text::options(&name);
            let mut read = |node| self.value(&name, &options, node);
            let value = match node.list() {
                Some(list) => Some(Value::InTurn(list.iter().map(read).collect(), key.into())),
                None => read(node).map(Value::One),
            };
            vars.extend(value.map(|value| (name, value)));
        }
        vars
    }

    fn value(&mut self, name: &str, options: &[&str], node: &Node) -> Option<String> {
        let value = self.findings.text(Some(node), name)?;
        if !options.is_empty() && find_option(options, &value).is_none() {
            let (value, options) = (quoted(&value), listed(options));
            let message = msg!("template.outside_options", value = value, options = options);
            self.findings.warn(node, message);
        }
        Some(value)
    }

    fn conditions(&mut self, node: Option<&Node>) -> IndexMap<String, bool> {
        let mut decided = IndexMap::new();
        for (name, key, node) in self.findings.map(node, "conditions").iter() {
            if !self.conditions.contains(name) {
                let message = msg!("template.unused_condition", value = quoted(name));
                let known = self.conditions.iter().copied();
                self.findings
                    .unknown(Severity::Warning, key, message, known);
            }
            let flag = self.findings.flag(Some(node), name);
            decided.extend(flag.map(|flag| (name.to_owned(), flag)));
        }
        decided
    }

    fn sections(&mut self, node: Option<&Node>, sections: &[Section]) -> IndexMap<String, Entry> {
        let mut entries = IndexMap::new();
        for (id, key, node) in self.findings.map(node, "sections").iter() {
            let Some(section) = sections.iter().find(|section| section.id == id) else {
                let message = msg!("template.unknown_section", value = quoted(id));
                let ids = sections.iter().map(|section| section.id.as_str());
                self.findings.unknown(Severity::Error, key, message, ids);
                continue;
            };
            entries.insert(id.to_owned(), self.entry(node, section, section.repeatable));
        }
        entries
    }

    /// A section's entry. A bare text or list stands for the field that suits the section.
    fn entry(&mut self, node: &Node, section: &Section, repeats: bool) -> Entry {
        let mut entry = Entry::default();
        match &node.kind {
            Shape::Null => {}
            Shape::Map(_) => entry = self.full_entry(node, section, repeats),
            Shape::List(_) if repeats => entry.each = Some(self.each(node, section)),
            Shape::List(_) if section.kind == Kind::Table => entry.rows = self.rows(node, section),
            Shape::List(_) => entry.items = self.items(node, section),
            _ if !section.options.is_empty() => entry.choice = self.pick(node, &section.options),
            _ => entry.content = self.findings.text(Some(node), "content"),
        }
        entry
    }

    fn full_entry(&mut self, node: &Node, section: &Section, repeats: bool) -> Entry {
        let fields = self.findings.map(Some(node), &section.id);
        self.findings.only(&fields, &ENTRY_FIELDS, Severity::Error);
        let field = |name| fields.get(name);
        let mut entry = Entry {
            include: self.findings.flag(field("include"), "include"),
            title: self.findings.word(&fields, "title"),
            content: self.findings.text(field("content"), "content"),
            items: field("items").and_then(|node| self.items(node, section)),
            rows: field("rows").and_then(|node| self.rows(node, section)),
            choice: field("choice").and_then(|node| self.pick(node, &section.options)),
            choices: self.picks(field("choices"), section),
            unfinished: self.findings.flag(field("unfinished"), "unfinished") == Some(true),
            ..self.scope(&fields, &section.variables, &section.sections)
        };
        let (Some(key), Some(each)) = (fields.key("each"), field("each")) else {
            return entry;
        };
        let name = quoted(&section.id);
        if !repeats {
            let message = msg!("template.not_repeatable", name = name);
            self.findings.error(key, message);
            return entry;
        }
        if entry.has_body() || !entry.sections.is_empty() {
            let message = msg!("template.beside_each", name = name);
            self.findings.error(key, message);
        }
        entry.each = Some(self.each(each, section));
        entry
    }

    fn each(&mut self, node: &Node, section: &Section) -> Vec<Entry> {
        let repeats = self.findings.list(Some(node), "each").iter();
        repeats
            .map(|node| self.entry(node, section, false))
            .collect()
    }

    fn picks(&mut self, node: Option<&Node>, section: &Section) -> IndexMap<String, String> {
        let mut picks = IndexMap::new();
        for (name, key, node) in self.findings.map(node, "choices").iter() {
            match section.choices.get(name) {
                Some(options) => {
                    picks.extend(self.pick(node, options).map(|pick| (name.to_owned(), pick)));
                }
                None => {
                    let message = msg!("template.unknown_choice", value = quoted(name));
                    let known = section.choices.keys().map(String::as_str);
                    self.findings.unknown(Severity::Error, key, message, known);
                }
            }
        }
        picks
    }

    fn pick(&mut self, node: &Node, options: &[String]) -> Option<String> {
        let pick = self.findings.text(Some(node), "choice")?;
        if let Some(option) = find_option(options, &pick) {
            return Some(option.to_owned());
        }
        let message = match options {
            [] => msg!("template.nothing_to_choose"),
            _ => msg!(
                "template.unlisted_choice",
                value = quoted(&pick),
                options = listed(options)
            ),
        };
        let known = options.iter().map(String::as_str);
        self.findings.unknown(Severity::Error, node, message, known);
        Some(pick)
    }

    /// The members of a list that are not blank. A list of blanks was never filled in.
    fn filled(
        &mut self,
        node: &Node,
        field: &str,
        fields: &IndexSet<String>,
        mut read: impl FnMut(&mut Self, &Node) -> Option<Item>,
    ) -> Option<Vec<Item>> {
        let members = self.findings.list(Some(node), field);
        let is_blank = |member: &Node| is_blank(member, fields);
        let filled = members.iter().filter(|member| !is_blank(member));
        let items: Vec<Item> = filled.filter_map(|member| read(self, member)).collect();
        (members.is_empty() || !members.iter().all(is_blank)).then_some(items)
    }

    fn items(&mut self, node: &Node, section: &Section) -> Option<Vec<Item>> {
        let fields = &section.item_fields;
        self.filled(node, "items", fields, |reader, node| match &node.kind {
            Shape::List(_) => reader.items(node, section).map(Item::List),
            Shape::Map(entries) if !fields.is_empty() => {
                let names_a_field = entries.iter().any(|(key, _)| is_field(key, fields));
                if names_a_field || rejoined(node).is_none() {
                    Some(Item::fields(reader.vars(Some(node), fields)))
                } else {
                    reader.findings.member(node, "items").map(Item::Text)
                }
            }
            _ => reader.findings.member(node, "items").map(Item::Text),
        })
    }

    fn rows(&mut self, node: &Node, section: &Section) -> Option<Vec<Item>> {
        let table = section.table.as_ref();
        let fields = &section.row_fields;
        let mut width = table.map(|it| it.columns.len()).filter(|width| *width > 0);
        self.filled(node, "rows", fields, |reader, node| {
            if node.entries().is_some() && !fields.is_empty() {
                return Some(Item::fields(reader.vars(Some(node), fields)));
            }
            let cells = reader.findings.list(Some(node), "rows");
            let (found, expected) = (cells.len(), *width.get_or_insert(cells.len()));
            if found != expected && node.list().is_some() {
                let message = msg!("template.row_width", found = found, expected = expected);
                reader.findings.error(node, message);
            }
            let cells = cells
                .iter()
                .map(|cell| reader.findings.member(cell, "rows"));
            let cells = cells.map(|cell| Item::Text(cell.unwrap_or_default()));
            Some(Item::List(cells.collect()))
        })
    }
}

/// Whether a skeleton's item or row is as it was printed: nothing, or `fields` with nothing.
fn is_blank(node: &Node, fields: &IndexSet<String>) -> bool {
    match &node.kind {
        Shape::Null => true,
        Shape::List(members) => members.iter().all(Node::is_null),
        Shape::Map(entries) => entries
            .iter()
            .all(|(key, value)| value.is_null() && is_field(key, fields)),
        Shape::Text(_) | Shape::Bare(_) => false,
    }
}

fn is_field(key: &Node, fields: &IndexSet<String>) -> bool {
    key.text()
        .is_some_and(|name| fields.contains(&text::key(name)))
}
