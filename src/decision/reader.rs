//! Reading typed fields from a tree, and noting each fault with its place.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use super::object::Choice;
use crate::base::layout::excerpt;
use crate::base::limits::DECISION_FINDINGS;
use crate::base::yaml::{Kind, Node};
use crate::pack::text::problem::{Message, Problem, Severity, msg};
use crate::pack::text::source::Source;
use crate::pack::text::suggest::nearest;
use crate::rules::Rules;

/// How many options a decision offers.
pub(super) const FEWEST_OPTIONS: usize = 2;
pub(crate) const MOST_OPTIONS: usize = 4;

/// A value, and the path of keys that leads to it.
#[derive(Debug, Clone)]
pub(super) struct Field<'a> {
    pub node: &'a Node,
    path: String,
}

impl<'a> Field<'a> {
    pub fn root(node: &'a Node) -> Self {
        let path = String::new();
        Self { node, path }
    }

    /// The value under `key`, unless it is absent or null.
    pub fn get(&self, key: &str) -> Option<Self> {
        let node = self.node.get(key).filter(|node| !node.is_null())?;
        Some(self.child(key, node))
    }

    fn child(&self, key: &str, node: &'a Node) -> Self {
        let dot = if self.path.is_empty() { "" } else { "." };
        let path = format!("{}{dot}{key}", self.path);
        Self { node, path }
    }
}

/// Whether `id: 7` is text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Typing {
    /// No: other programs read the file, and expect a string.
    Exact,
    Loose,
}

/// Each method that gives `None` has noted why.
pub(super) struct Reader<'a> {
    source: &'a Source,
    rules: &'a Rules,
    typing: Typing,
    strict: bool,
    problems: Vec<Problem>,
    /// The gravest finding that there was no room for.
    unlisted: Option<Severity>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source, rules: &'a Rules, typing: Typing, strict: bool) -> Self {
        Self {
            source,
            rules,
            typing,
            strict,
            problems: Vec::new(),
            unlisted: None,
        }
    }

    pub fn is_clean(&self) -> bool {
        self.problems.is_empty()
    }

    /// The findings, in file order.
    pub fn finish(mut self) -> Vec<Problem> {
        self.problems
            .sort_by_key(|p| (p.place.line, p.place.column));
        let more = msg!("decision.more_findings", limit = DECISION_FINDINGS);
        let more = self.unlisted.map(|severity| Problem::new(severity, more));
        self.problems.into_iter().chain(more).collect()
    }

    pub fn error(&mut self, field: &Field<'_>, message: Message) {
        self.note(Severity::Error, field, message);
    }

    pub fn warn(&mut self, field: &Field<'_>, message: Message) {
        self.note(Severity::Warning, field, message);
    }

    /// Notes that `name` is none of the `known` ones, and which of them was probably meant.
    pub fn unknown<'k>(
        &mut self,
        severity: Severity,
        field: &Field<'_>,
        message: Message,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        if let Some(problem) = self.note(severity, field, message) {
            let name = field.node.text().unwrap_or_default();
            problem.nearest = nearest(name, known).map(quoted);
        }
    }

    fn note(
        &mut self,
        level: Severity,
        field: &Field<'_>,
        message: Message,
    ) -> Option<&mut Problem> {
        let severity = if self.strict { Severity::Error } else { level };
        if self.problems.len() == DECISION_FINDINGS {
            self.unlisted = self.unlisted.into_iter().chain([severity]).min();
            return None;
        }
        let Node { line, column, .. } = *field.node;
        let mut problem = Problem::new(severity, message).at(self.source, line, column);
        problem.place.field = Some(field.path.clone()).filter(|path| !path.is_empty());
        self.problems.push(problem);
        self.problems.last_mut()
    }

    /// Checks that `field` is an object with only the `known` keys, each once.
    pub fn object(&mut self, field: &Field<'_>, known: &[&str]) -> Option<()> {
        let keys = known.join(", ");
        let Some(entries) = field.node.entries() else {
            self.error(field, msg!("decision.not_an_object", keys = keys));
            return None;
        };
        let mut seen = HashSet::new();
        for (node, _) in entries {
            let key = quoted(node.text().unwrap_or_default());
            let at = field.child(&key, node);
            if !known.contains(&key.as_str()) {
                let message = msg!("decision.unknown_key", key = key, keys = keys);
                self.unknown(Severity::Warning, &at, message, known.iter().copied());
            } else if !seen.insert(node.text()) {
                self.error(&at, msg!("decision.repeated_key", key = key));
            }
        }
        Some(())
    }

    pub fn required<'n>(&mut self, object: &Field<'n>, key: &str) -> Option<Field<'n>> {
        let field = object.get(key);
        if field.is_none() {
            self.missing(Severity::Error, object, key);
        }
        field
    }

    pub fn missing(&mut self, severity: Severity, object: &Field<'_>, key: &str) {
        let at = object.child(key, object.node);
        self.note(severity, &at, msg!("decision.missing_key", key = key));
    }

    pub fn list<'n>(&mut self, field: &Field<'n>) -> Option<Vec<Field<'n>>> {
        let Some(items) = field.node.list() else {
            self.error(field, msg!("decision.not_a_list", key = field.path));
            return None;
        };
        let item = |(index, node)| Field {
            node,
            path: format!("{}[{index}]", field.path),
        };
        Some(items.iter().enumerate().map(item).collect())
    }

    /// Text without the blanks round it, which may leave nothing.
    fn trimmed<'n>(&mut self, field: &Field<'n>) -> Option<&'n str> {
        let typed = self.typing == Typing::Loose || matches!(field.node.kind, Kind::Text(_));
        let text = field.node.text().filter(|_| typed);
        if text.is_none() {
            self.error(field, msg!("decision.not_text", key = field.path));
        }
        text.map(str::trim)
    }

    /// Text that is not blank.
    pub fn text<'n>(&mut self, field: &Field<'n>) -> Option<&'n str> {
        let text = self.trimmed(field)?;
        if text.is_empty() {
            self.error(field, msg!("decision.blank", key = field.path));
            return None;
        }
        Some(text)
    }

    pub fn required_text<'n>(
        &mut self,
        object: &Field<'n>,
        key: &str,
    ) -> Option<(Field<'n>, &'n str)> {
        let field = self.required(object, key)?;
        let text = self.text(&field)?;
        Some((field, text))
    }

    /// The text under `key`, where blank is as good as absent.
    pub fn optional_text<'n>(&mut self, object: &Field<'n>, key: &str) -> Option<&'n str> {
        self.trimmed(&object.get(key)?)
            .filter(|text| !text.is_empty())
    }

    /// The `options` and `recommended_option_id` of a decision or a problem.
    pub fn menu(&mut self, object: &Field<'_>, fewest: usize) -> Option<(Vec<Choice>, String)> {
        let options = self.options(object, fewest);
        let (field, recommended) = self.required_text(object, "recommended_option_id")?;
        let options = options?;
        let ids = || options.iter().map(|option| option.option_id.as_str());
        let wanted = composed(recommended);
        let Some(id) = ids().find(|id| composed(id) == wanted).map(str::to_owned) else {
            let message = msg!(
                "decision.unknown_recommendation",
                value = quoted(recommended),
                ids = listed(ids()),
            );
            self.unknown(Severity::Error, &field, message, ids());
            return None;
        };
        Some((options, id))
    }

    fn options(&mut self, object: &Field<'_>, fewest: usize) -> Option<Vec<Choice>> {
        let field = self.required(object, "options")?;
        let items = self.list(&field)?;
        if !(fewest..=MOST_OPTIONS).contains(&items.len()) {
            let message = msg!(
                "decision.option_count",
                count = items.len(),
                fewest = fewest,
                most = MOST_OPTIONS,
            );
            self.error(&field, message);
        }
        let mut seen = HashSet::new();
        let options: Vec<_> = items
            .iter()
            .map(|item| self.option(item, &mut seen))
            .collect();
        let options: Option<Vec<_>> = options.into_iter().collect();
        options.filter(|options| !options.is_empty())
    }

    fn option(&mut self, item: &Field<'_>, seen: &mut HashSet<String>) -> Option<Choice> {
        self.object(item, &["option_id", "description"])?;
        let id = self.required_text(item, "option_id");
        if let Some((field, id)) = &id
            && !seen.insert(composed(id))
        {
            self.error(field, msg!("decision.repeated_id", value = quoted(id)));
        }
        let (field, description) = self.required_text(item, "description")?;
        if is_lettered_strategy(description, self.rules) {
            self.warn(&field, msg!("decision.abstract_option"));
        }
        Some(Choice::new(id?.1, description))
    }
}

/// Whether a description opens like "Strategy A", the mark of several problems bundled as one.
fn is_lettered_strategy(description: &str, rules: &Rules) -> bool {
    let description = description.to_lowercase();
    let words = rules.list("decision.strategy_words").into_iter();
    words
        .filter_map(|word| description.strip_prefix(word))
        .any(|rest| {
            let mut label = rest
                .trim_start()
                .chars()
                .take_while(char::is_ascii_alphanumeric);
            label.next().is_some() && label.next().is_none()
        })
}

/// An id as it is compared: `é` is the same whether it was saved as one character or two.
pub(super) fn composed(id: &str) -> String {
    id.nfc().collect()
}

/// A user's text, short enough to stand in a message.
pub(super) fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    excerpt(text, MOST_CHARACTERS)
}

/// Ids for a message: the first few, if there are many.
pub(super) fn listed<'t>(ids: impl Iterator<Item = &'t str>) -> String {
    const MOST_IDS: usize = 20;
    let shown = |(index, id)| {
        if index < MOST_IDS {
            quoted(id)
        } else {
            "…".into()
        }
    };
    Vec::from_iter(ids.take(MOST_IDS + 1).enumerate().map(shown)).join(", ")
}
