//! A template once it has been read and checked.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::findings::At;
use super::markdown::after_list_marker;
use super::text::Text;

/// The level of a top section's heading. The document's title is above it.
pub(super) const TOP_LEVEL: usize = 2;
/// Markdown has no deeper heading.
pub(super) const DEEPEST_LEVEL: usize = 6;

/// What a template says of the document as a whole.
#[derive(Debug, Clone, Default)]
pub(super) struct Header {
    pub id: String,
    pub name: String,
    pub title: Option<Text>,
    pub filename: Option<Text>,
    /// The lines between the `---` that open the document.
    pub front_matter: Vec<Text>,
    /// Whether `fill` runs through without pausing.
    pub yolo: bool,
    /// The template's own prompts for a pause.
    pub review_prompts: Arc<[String]>,
}

/// The body of a template whose output is YAML.
#[derive(Debug, Clone)]
pub(super) enum Data {
    /// A number, boolean or null, as written.
    Bare(String),
    Text(Text),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

impl Data {
    pub fn texts(&self) -> Vec<&Text> {
        match self {
            Self::Bare(_) => Vec::new(),
            Self::Text(text) => vec![text],
            Self::List(members) => members.iter().flat_map(Self::texts).collect(),
            Self::Map(entries) => entries.iter().flat_map(|(_, data)| data.texts()).collect(),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub(super) struct Section {
    pub id: String,
    pub at: At,
    pub title: Option<Text>,
    pub kind: Kind,
    /// Fixed text above the body, which values never replace.
    pub lead: Vec<Text>,
    pub body: Option<Text>,
    pub items: Vec<Text>,
    pub item_template: Option<Text>,
    pub prefix: Option<String>,
    pub table: Option<Table>,
    pub placeholder: Option<Text>,
    /// The options for the section's own body.
    pub options: Vec<String>,
    /// Named decisions, whose picks become variables.
    pub choices: IndexMap<String, Vec<String>>,
    pub condition: Option<String>,
    pub repeatable: bool,
    pub elicit: bool,
    pub instruction: Vec<String>,
    pub examples: Vec<String>,
    pub review_prompts: Arc<[String]>,
    pub access: Access,
    pub sections: Vec<Section>,
    /// Variables that, given no value, count this section's repeats.
    pub repeat_counters: IndexSet<String>,
    /// Variables that, given no value, count this section's items or rows.
    pub item_counters: IndexSet<String>,
    /// The keys of an item that is given as a map.
    pub item_fields: IndexSet<String>,
    /// The keys of a row that is given as a map: the pattern's variables, else the columns.
    pub row_fields: IndexSet<String>,
    /// The variables of the heading, which mean the same in the sections below it.
    pub title_variables: IndexSet<String>,
    /// Every variable in this section and those below it.
    pub variables: IndexSet<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Kind {
    #[default]
    Prose,
    List(ListStyle),
    Table,
    Code {
        language: String,
    },
    /// `opening` is the first line of a diagram that lacks one.
    Diagram {
        opening: Option<String>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum ListStyle {
    Bullets,
    Numbers,
    Checkboxes,
}

#[derive(Debug, Clone, Default)]
pub(super) struct Table {
    pub columns: Vec<Text>,
    /// The template's own line under the header, which sets the alignment.
    pub rule: Option<String>,
    pub rows: Vec<Vec<Text>>,
    /// The first row that has variables.
    pub pattern: Option<usize>,
    /// Text around a table that is written in Markdown.
    pub above: Option<Text>,
    pub below: Option<Text>,
}

impl Table {
    /// The row that each map of values fills.
    pub fn row_pattern(&self) -> Option<&[Text]> {
        self.rows.get(self.pattern?).map(Vec::as_slice)
    }
}

/// Who may write a section.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Access {
    pub owner: Option<String>,
    pub editors: Option<Vec<String>>,
    pub readonly: Option<bool>,
}

impl Section {
    /// Whether each repeat has a heading of its own. Otherwise they share one.
    pub fn has_varying_title(&self) -> bool {
        !self.title_variables.is_empty()
    }

    /// The text that each map of values fills to make an item.
    pub fn item_pattern(&self) -> Option<&Text> {
        let body = self.body.as_ref().filter(|body| body.has_variables());
        self.item_template.as_ref().or(body)
    }

    /// Whether the section is a list whose template describes one item, for as many as are given.
    pub fn is_open_list(&self) -> bool {
        let is_one_item = |text: &Text| {
            let is_marked = after_list_marker(&text.written).is_some();
            text.written.lines().skip(1).all(|line| {
                line.starts_with(' ') || !is_marked && after_list_marker(line).is_some()
            })
        };
        let is_pattern = |body: &Text| body.has_variables() && is_one_item(body);
        matches!(self.kind, Kind::List(_))
            && self.items.is_empty()
            && self.body.as_ref().is_none_or(is_pattern)
    }

    /// Every text of this section that can reach the document.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        let table = self.table.iter().flat_map(|table| {
            let cells = table.columns.iter().chain(table.rows.iter().flatten());
            cells.chain(&table.above).chain(&table.below)
        });
        (self.title.iter().chain(&self.lead).chain(&self.body))
            .chain(&self.items)
            .chain(&self.item_template)
            .chain(&self.placeholder)
            .chain(table)
    }
}

/// Every section, each before its children.
pub(super) fn descendants(sections: &[Section]) -> Vec<&Section> {
    sections
        .iter()
        .flat_map(|section| std::iter::once(section).chain(descendants(&section.sections)))
        .collect()
}
