//! The values that fill a template: a tree of entries that mirrors its sections.

mod data;
mod needs;
mod read;
mod skeleton;
mod write;

use std::fmt;

use indexmap::IndexMap;

pub(super) use data::from_data;
pub(super) use needs::{Needs, Slot, Uses};
pub(super) use read::read;
pub(super) use skeleton::skeleton;

use super::findings::At;
use super::text;
use crate::pack::text::problem::Problem;
use crate::pack::text::source::Source;

/// Values, with where they came from and what was wrong with them.
#[derive(Debug, Clone)]
pub(crate) struct Values {
    pub(super) source: Source,
    pub(super) root: Entry,
    pub(super) problems: Vec<Problem>,
    /// Whether they are kept as JSON.
    pub is_json: bool,
    /// Whether they are plain text, which must not be read as Markdown.
    pub(super) are_plain: bool,
}

impl Default for Values {
    fn default() -> Self {
        Self {
            source: Source::new("", ""),
            root: Entry::default(),
            problems: Vec::new(),
            is_json: false,
            are_plain: false,
        }
    }
}

impl Values {
    /// These values as `fill` saves them.
    pub fn to_file(&self) -> String {
        self.root.to_file(self.is_json)
    }
}

/// What is given for the document, a section, one repeat, or one item.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Entry {
    pub vars: IndexMap<String, Value>,
    pub conditions: IndexMap<String, bool>,
    pub include: Option<bool>,
    pub title: Option<String>,
    pub content: Option<String>,
    pub items: Option<Vec<Item>>,
    pub rows: Option<Vec<Item>>,
    pub choice: Option<String>,
    pub choices: IndexMap<String, String>,
    pub each: Option<Vec<Entry>>,
    pub sections: IndexMap<String, Entry>,
    /// `fill` stopped part of the way through this entry's lines or repeats.
    pub unfinished: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Value {
    /// The same at every occurrence.
    One(String),
    /// One for each occurrence, in order.
    InTurn(Vec<Option<String>>, At),
}

/// A list's item or a table's row.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum Item {
    Text(String),
    /// Items under the one before, or a row's cells.
    List(Vec<Item>),
    /// Variables for the template's pattern.
    Fields(Box<Entry>),
}

impl Item {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn fields(vars: IndexMap<String, Value>) -> Self {
        Self::Fields(Box::new(Entry {
            vars,
            ..Entry::default()
        }))
    }
}

impl Entry {
    /// A variable of this entry itself, if it has a single value.
    pub fn text(&self, name: &str) -> Option<&str> {
        match self.vars.get(&text::key(name))? {
            Value::One(text) => Some(text),
            Value::InTurn(..) => None,
        }
    }

    /// Whether nothing at all is given, as in a skeleton.
    pub fn is_blank(&self) -> bool {
        let decides =
            self.include.is_some() || !self.conditions.is_empty() || !self.choices.is_empty();
        let has_text = self.has_body() || self.title.is_some() || !self.vars.is_empty();
        let mut below = self.each.iter().flatten().chain(self.sections.values());
        !decides
            && !has_text
            && !self.each.as_ref().is_some_and(Vec::is_empty)
            && below.all(Self::is_blank)
    }

    /// Adds what an edited file gives. What it lacks stays, since the editor may have opened it
    /// before the last answers were saved.
    pub fn take_up(&mut self, edited: Self) {
        self.vars.extend(edited.vars);
        self.conditions.extend(edited.conditions);
        self.choices.extend(edited.choices);
        self.include = edited.include.or(self.include);
        self.title = edited.title.or(self.title.take());
        self.choice = edited.choice.or(self.choice.take());
        let is_older = |old: &String| self.content.as_ref().is_some_and(|it| it.starts_with(old));
        self.content = edited
            .content
            .filter(|it| !is_older(it))
            .or(self.content.take());
        for (own, edited) in [
            (&mut self.items, edited.items),
            (&mut self.rows, edited.rows),
        ] {
            let is_older = |old: &Vec<Item>| {
                own.as_ref()
                    .is_some_and(|it| old.len() < it.len() && it.starts_with(old))
            };
            *own = edited.filter(|it| !is_older(it)).or(own.take());
        }
        for (index, repeat) in edited.each.into_iter().flatten().enumerate() {
            match self.each.get_or_insert_default() {
                repeats if index < repeats.len() => repeats[index].take_up(repeat),
                repeats => repeats.push(repeat),
            }
        }
        for (id, section) in edited.sections {
            self.sections.entry(id).or_default().take_up(section);
        }
    }

    /// Whether this replaces the template's own body.
    pub fn has_body(&self) -> bool {
        self.content.is_some()
            || self.items.is_some()
            || self.rows.is_some()
            || self.choice.is_some()
    }
}

/// The way from the document to one entry. It displays as `epics[2].stories[1].criteria`.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Path<'t>(pub Vec<Step<'t>>);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Step<'t> {
    Section(&'t str),
    /// A repeat's index, from 0.
    Repeat(usize),
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|step| match step {
            (0, Step::Section(id)) => write!(f, "{id:.100}"),
            (_, Step::Section(id)) => write!(f, ".{id:.100}"),
            (_, Step::Repeat(index)) => write!(f, "[{}]", index + 1),
        })
    }
}

/// The option that `pick` names, whatever its case.
pub(super) fn find_option<'o, T: AsRef<str>>(options: &'o [T], pick: &str) -> Option<&'o str> {
    let (pick, all) = (pick.trim(), || options.iter().map(AsRef::as_ref));
    all()
        .find(|option| *option == pick)
        .or_else(|| all().find(|option| option.eq_ignore_ascii_case(pick)))
}
