//! Values taken from a command's JSON result, by the names that the template uses.

use std::collections::VecDeque;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::{Entry, Item, Value, Values};
use crate::pack::text::problem::msg;
use crate::template::Template;
use crate::template::findings::{Findings, quoted};
use crate::template::model::{Kind, Section, Table, descendants};
use crate::template::text::{Text, is_identifier, snake_case};

/// Data by snake_case name: `options.parallel` is `options_parallel` and, if that is free, `parallel`.
struct Names<'d>(IndexMap<String, &'d Json>);

impl<'d> Names<'d> {
    fn of(data: &'d Json) -> Self {
        let mut full = IndexMap::new();
        let mut bare = Vec::new();
        // Breadth first, so that the outermost owner of a name keeps it.
        let mut objects = VecDeque::from([(String::new(), data)]);
        while let Some((prefix, object)) = objects.pop_front() {
            for (key, value) in object.as_object().into_iter().flatten() {
                let name = snake_case(key);
                full.entry(format!("{prefix}{name}")).or_insert(value);
                objects.push_back((format!("{prefix}{name}_"), value));
                bare.push((name, value));
            }
        }
        if !data.is_object() {
            bare.push(("item".to_owned(), data));
        }
        for (name, value) in bare {
            full.entry(name).or_insert(value);
        }
        Self(full)
    }

    fn get(&self, name: &str) -> Option<&'d Json> {
        self.0.get(&snake_case(name)).copied()
    }

    /// Those of the `wanted` variables that the data has.
    fn vars<'n>(&self, wanted: impl IntoIterator<Item = &'n str>) -> IndexMap<String, Value> {
        let var = |name: &str| Some((name.to_owned(), Value::One(text(self.get(name)?))));
        wanted.into_iter().filter_map(var).collect()
    }
}

pub(in crate::template) fn from_data(template: &Template, data: &Json) -> Values {
    let names = Names::of(data);
    let mut root = scope(&names, &template.sections);
    let own = template.own_texts().into_iter().flat_map(Text::names);
    root.vars.extend(names.vars(own));
    root.sections = entries(&template.sections, &[&names]);

    // A result leaves out the fields that do not apply, so an absent name means no.
    let mut findings = Findings::new(&template.source, &template.rules);
    for section in descendants(&template.sections) {
        let Some(condition) = &section.condition else {
            continue;
        };
        if !root.conditions.contains_key(condition) && !is_identifier(condition) {
            let message = msg!("template.condition_not_in_data", value = quoted(condition));
            findings.warn(section.at, message);
        }
        root.conditions.entry(condition.clone()).or_insert(false);
    }
    Values {
        problems: findings.finish(),
        root,
        are_plain: true,
        ..Values::default()
    }
}

/// The variables and conditions that `names` settles for `sections`.
fn scope(names: &Names<'_>, sections: &[Section]) -> Entry {
    let variables = sections.iter().flat_map(|section| &section.variables);
    let conditions = descendants(sections).into_iter();
    let conditions = conditions.filter_map(|section| {
        let condition = section.condition.clone()?;
        let holds = holds(names.get(&condition)?);
        Some((condition, holds))
    });
    Entry {
        vars: names.vars(variables.map(String::as_str)),
        conditions: conditions.collect(),
        ..Entry::default()
    }
}

/// `scopes` holds the result, then the list member of each enclosing repeat.
fn entries(sections: &[Section], scopes: &[&Names<'_>]) -> IndexMap<String, Entry> {
    let entries = sections.iter();
    let entries = entries.map(|section| (section.id.clone(), entry(section, scopes)));
    entries.collect()
}

fn entry(section: &Section, scopes: &[&Names<'_>]) -> Entry {
    let mut entry = Entry::default();
    let data = scopes.iter().rev().find_map(|names| names.get(&section.id));
    let has_own_body = section.body.is_some() || !section.sections.is_empty();
    match data {
        Some(Json::Array(members)) if section.repeatable => {
            let repeats = members.iter().map(|it| repeat(section, it, scopes));
            entry.each = Some(repeats.collect());
            return entry;
        }
        Some(Json::Array(members)) if section.kind == Kind::Table => {
            entry.rows = Some(members.iter().map(|it| row(section, it)).collect());
        }
        Some(Json::Object(fields)) if section.table.as_ref().is_some_and(is_for_pairs) => {
            let pair = |(name, it): (&String, _)| {
                Item::List([name.clone(), text(it)].map(Item::Text).into())
            };
            entry.rows = Some(fields.iter().map(pair).collect());
        }
        Some(Json::Array(members)) if section.kind != Kind::Prose || !has_own_body => {
            entry.items = Some(members.iter().map(|it| item(section, it)).collect());
        }
        Some(data) if !has_own_body => entry.content = Some(text(data)),
        _ => {}
    }
    entry.sections = entries(&section.sections, scopes);
    entry
}

/// Two columns and no rows of its own: room for an object's names and values.
fn is_for_pairs(table: &Table) -> bool {
    table.columns.len() == 2 && table.rows.is_empty()
}

fn repeat(section: &Section, member: &Json, scopes: &[&Names<'_>]) -> Entry {
    let names = Names::of(member);
    let has_no_text = section.variables.is_empty() && section.sections.is_empty();
    Entry {
        content: has_no_text.then(|| text(member)),
        sections: entries(&section.sections, &[scopes, &[&names]].concat()),
        ..scope(&names, std::slice::from_ref(section))
    }
}

fn item(section: &Section, member: &Json) -> Item {
    match section.item_pattern() {
        Some(pattern) if member.is_object() || pattern.names().any(|name| name == "item") => {
            Item::fields(Names::of(member).vars(pattern.names()))
        }
        _ => Item::Text(text(member)),
    }
}

fn row(section: &Section, member: &Json) -> Item {
    let vars = Names::of(member).vars(section.row_fields.iter().map(String::as_str));
    match member {
        Json::Array(cells) => Item::List(cells.iter().map(|it| Item::Text(text(it))).collect()),
        _ if member.is_object() || !vars.is_empty() => Item::fields(vars),
        _ => Item::List(vec![Item::Text(text(member))]),
    }
}

fn holds(data: &Json) -> bool {
    match data {
        Json::Null => false,
        Json::Bool(flag) => *flag,
        Json::Number(number) => number.as_f64() != Some(0.0),
        Json::String(text) => !text.is_empty(),
        Json::Array(members) => !members.is_empty(),
        Json::Object(fields) => !fields.is_empty(),
    }
}

fn text(data: &Json) -> String {
    match data {
        Json::Null => String::new(),
        Json::String(text) => text.replace("\r\n", "\n").replace('\r', "\n"),
        Json::Array(members) => members.iter().map(text).collect::<Vec<_>>().join(", "),
        Json::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(key, it)| format!("{key}: {}", text(it)));
            fields.collect::<Vec<_>>().join("; ")
        }
        Json::Bool(_) | Json::Number(_) => data.to_string(),
    }
}
