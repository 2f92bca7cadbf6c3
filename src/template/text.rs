//! Text with `{{variables}}`, each knowing what kind of Markdown surrounds it.

use std::ops::Range;

use indexmap::IndexSet;

use super::findings::At;
use super::markdown::{self, Fence};
use crate::base::layout::is_table_rule;

/// How a template writes two opening braces that start no variable.
pub(super) const LITERAL_BRACES: &str = r#"{{"{{"}}"#;

/// A multi-line value is indented at most this far.
const WIDEST_MARGIN: usize = 80;

#[derive(Debug, Clone)]
pub(super) struct Text {
    pub written: String,
    pub at: At,
    pub pieces: Vec<Piece>,
}

#[derive(Debug, Clone)]
pub(super) enum Piece {
    Literal(String),
    Variable(Variable),
    /// Either end of a code block, which grows if a value holds a fence.
    Fence(Fence),
}

#[derive(Debug, Clone)]
pub(super) struct Variable {
    pub name: String,
    pub spot: Spot,
    /// What starts the later lines of a value, to keep them in their list item or quotation.
    pub margin: String,
}

/// Where in Markdown a variable stands.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Spot {
    Prose { opens_line: bool, ends_line: bool },
    Heading,
    Cell,
    Code,
}

/// What a `{{` turns out to start.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Braces<'t> {
    Variable(&'t str),
    /// Another engine's `{{#if}}`, `{{else}}` or `{{/if}}`, which stays as it is.
    Block,
    Literal,
    Unclosed,
}

/// Finds every `{{`, and what it encloses.
pub(super) fn braces(text: &str) -> impl Iterator<Item = (Range<usize>, Braces<'_>)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let run = next + text[next..].find("{{")?;
        // In `{{{x}}}` the outer braces are text.
        let inside = text.len() - text[run..].trim_start_matches('{').len();
        let (start, rest) = (inside - 2, &text[inside..]);
        let before_next = &rest[..rest.find("{{").unwrap_or(rest.len())];
        let (end, braces) = match before_next.split_once("}}") {
            _ if text[start..].starts_with(LITERAL_BRACES) => {
                (start + LITERAL_BRACES.len(), Braces::Literal)
            }
            Some((name, _)) if !name.trim().is_empty() => {
                (inside + name.len() + 2, enclosed(name.trim()))
            }
            _ => (inside, Braces::Unclosed),
        };
        next = end;
        Some((start..end, braces))
    })
}

fn enclosed(name: &str) -> Braces<'_> {
    let tag = name.strip_prefix(['#', '/']);
    if name == "else" || tag.is_some_and(|tag| tag.starts_with(char::is_alphabetic)) {
        Braces::Block
    } else {
        Braces::Variable(name)
    }
}

/// A variable's key: its name without padding, at the ends or around bars.
pub(super) fn key(name: &str) -> String {
    name.split('|').map(str::trim).collect::<Vec<_>>().join("|")
}

/// Each variable of some texts, once.
pub(super) fn variables<'t>(texts: impl IntoIterator<Item = &'t Text>) -> IndexSet<String> {
    let names = texts.into_iter().flat_map(Text::names);
    names.map(str::to_owned).collect()
}

pub(super) fn braced(name: &str) -> String {
    format!("{{{{{name}}}}}")
}

/// The options of a variable such as `{{high|low}}`. Any other has none.
pub(super) fn options(key: &str) -> Vec<&str> {
    if key.contains('|') {
        key.split('|').collect()
    } else {
        Vec::new()
    }
}

/// Whether a name is one word, perhaps with `_` and `-`.
pub(super) fn is_identifier(name: &str) -> bool {
    name.chars()
        .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
}

/// The runs of letters and digits, in lower case.
pub(super) fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

pub(super) fn snake_case(text: &str) -> String {
    words(text).collect::<Vec<_>>().join("_")
}

/// The first `{A|B}`: a choice left for a model to make, and no variable.
pub(super) fn single_brace_choice(literal: &str) -> Option<&str> {
    let mut braced = literal.match_indices('{').filter_map(|(start, _)| {
        let end = start + 1 + literal[start + 1..].find(['{', '}'])?;
        literal.get(start..=end).filter(|text| text.ends_with('}'))
    });
    braced.find(|text| text.contains('|'))
}

impl Text {
    pub fn new(written: impl Into<String>, at: At) -> Self {
        let written: String = written.into();
        let mut pieces = Vec::new();
        let mut done = 0;
        for (range, piece) in marks(&written) {
            pieces.push(Piece::Literal(written[done..range.start].to_owned()));
            pieces.push(piece);
            done = range.end;
        }
        pieces.push(Piece::Literal(written[done..].to_owned()));
        Self {
            written,
            at,
            pieces,
        }
    }

    /// The name of each variable, as often as it occurs.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Variable(variable) => Some(variable.name.as_str()),
            _ => None,
        })
    }

    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Literal(literal) => Some(literal.as_str()),
            _ => None,
        })
    }

    pub fn has_variables(&self) -> bool {
        self.names().next().is_some()
    }

    pub fn single_brace_choice(&self) -> Option<&str> {
        self.literals().find_map(single_brace_choice)
    }
}

/// The variables, escapes and fences of a text, in order.
fn marks(text: &str) -> Vec<(Range<usize>, Piece)> {
    let mut marks: Vec<(Range<usize>, Piece)> = Vec::new();
    let mut found = braces(text).peekable();
    let (mut open, mut in_table) = (None, false);
    for (start, line) in markdown::lines(text) {
        let after = Fence::after(open, line);
        let indent = line.len() - line.trim_start().len();
        let is_free = marks.last().is_none_or(|(last, _)| last.end <= start);
        if let Some(fence) = Fence::opened_by(line).filter(|_| after != open && is_free) {
            let range = start + indent..start + indent + fence.length;
            marks.push((range, Piece::Fence(fence)));
        }
        in_table = is_table_rule(line) || in_table && line.contains('|');
        let whole_line = match open {
            Some(_) => Some(Spot::Code),
            None if in_table || markdown::is_row(line) => Some(Spot::Cell),
            None if after.is_some() || markdown::heading(line).is_some() => Some(Spot::Heading),
            None => None,
        };
        let lead = if open.is_some() { indent } else { lead(line) };
        let (text_start, text_end) = (start + lead, start + line.trim_end().len());
        while let Some((range, braces)) = found.next_if(|(at, _)| at.start < start + line.len()) {
            let prose = Spot::Prose {
                opens_line: range.start <= text_start,
                ends_line: range.end >= text_end,
            };
            let piece = match braces {
                Braces::Variable(name) => Piece::Variable(Variable {
                    name: key(name),
                    spot: whole_line.unwrap_or(prose),
                    margin: margin(&line[..lead]),
                }),
                Braces::Literal => Piece::Literal("{{".into()),
                Braces::Block | Braces::Unclosed => continue,
            };
            marks.push((range, piece));
        }
        open = after;
    }
    marks
}

/// The length of the indentation, quotation marks and list marker before a line's text.
fn lead(line: &str) -> usize {
    let rest = line.trim_start_matches([' ', '\t', '>']);
    line.len() - markdown::after_list_marker(rest).unwrap_or(rest).len()
}

fn margin(lead: &str) -> String {
    let blank = |c| if matches!(c, '>' | '\t') { c } else { ' ' };
    lead.chars().take(WIDEST_MARGIN).map(blank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_are_told_apart() {
        let text = r#"{{ a }} {"y": {{y}}} {{{z}}} {{#if}} {{"{{"}} {{open {{b}} {{}}"#;
        let found: Vec<_> = braces(text).map(|(_, braces)| braces).collect();
        let expected = [
            Braces::Variable("a"),
            Braces::Variable("y"),
            Braces::Variable("z"),
            Braces::Block,
            Braces::Literal,
            Braces::Unclosed,
            Braces::Variable("b"),
            Braces::Unclosed,
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn padding_is_no_part_of_a_key() {
        let text = Text::new("{{ High | Very low }}", At::default());
        assert_eq!(text.names().collect::<Vec<_>>(), ["High|Very low"]);
    }
}
