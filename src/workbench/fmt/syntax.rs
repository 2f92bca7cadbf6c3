//! A table as brackets, atoms and comments. It knows no key, so it holds any table.

use pest::Parser;
use pest::iterators::Pairs;
use serde::de::IgnoredAny;

use crate::pack::format::is_blank;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/table.pest"]
struct Grammar;

/// What stands between two brackets, or in a whole file.
#[derive(Debug, Clone)]
pub(in crate::workbench) enum Part {
    Item(Item),
    /// A comment on a line of its own.
    Comment(String),
    /// A comment after an item, on its line.
    Remark(String),
    BlankLine,
}

/// A value, and its key as written: `name`, `"name"` or nothing.
#[derive(Debug, Clone, Default)]
pub(in crate::workbench) struct Item {
    pub key: String,
    /// An atom as written, or an opening bracket with any name before it.
    pub head: String,
    pub parts: Vec<Part>,
    /// Where its value begins in the source.
    pub offset: usize,
}

impl Item {
    pub fn closing(&self) -> &'static str {
        match self.head.chars().next_back() {
            Some('(') => ")",
            Some('[') => "]",
            Some('{') => "}",
            _ => "",
        }
    }

    /// Whether it is a class, or the words for a value. `parent` is the key of what holds it.
    pub fn is_vocabulary(&self, parent: &str) -> bool {
        matches!(parent, "classes" | "words") && self.key.ends_with('"')
    }

    pub fn lists_phrases(&self, parent: &str) -> bool {
        self.head == "[" && (self.is_vocabulary(parent) || self.key == "phrases")
    }

    /// The value of a string.
    pub fn text(&self) -> Option<String> {
        ron::from_str(&self.head).ok()
    }
}

pub(in crate::workbench) fn items(parts: &[Part]) -> impl Iterator<Item = &Item> {
    parts.iter().filter_map(|part| match part {
        Part::Item(item) => Some(item),
        _ => None,
    })
}

pub(in crate::workbench) fn parse(source: &Source) -> Result<Vec<Part>, Problem> {
    let fault = |cause: String, (line, column)| {
        Problem::error(msg!("rules.syntax", cause = cause)).at(source, line, column)
    };
    // This comes first because it limits the depth, and the grammar recurses.
    if let (false, Err(error)) = (
        is_blank(&source.text),
        ron::from_str::<IgnoredAny>(&source.text),
    ) {
        let at = (error.span.end.line, error.span.end.col);
        return Err(fault(error.code.to_string(), at));
    }
    let pairs = Grammar::parse(Rule::table, &source.text);
    pairs
        .map(parts)
        .map_err(|error| fault(error.variant.message().into(), (1, 1)))
}

fn parts(pairs: Pairs<'_, Rule>) -> Vec<Part> {
    let (mut parts, mut key, mut line_ends) = (Vec::new(), String::new(), 0);
    for pair in pairs {
        let (text, offset) = (pair.as_str(), pair.as_span().start());
        let part = match pair.as_rule() {
            Rule::space => {
                line_ends = text.matches('\n').count().max(line_ends);
                continue;
            }
            Rule::colon => {
                let last = parts.iter().rposition(|part| matches!(part, Part::Item(_)));
                if let Some(Part::Item(item)) = last.map(|last| parts.remove(last)) {
                    key = item.head;
                    for part in &mut parts[last.unwrap_or(0)..] {
                        if let Part::Remark(text) = part {
                            *part = Part::Comment(std::mem::take(text));
                        }
                    }
                }
                continue;
            }
            Rule::comment => match parts.last() {
                Some(Part::Item(_)) if line_ends == 0 && key.is_empty() => {
                    Part::Remark(text.trim_end().into())
                }
                _ => Part::Comment(text.trim_end().into()),
            },
            Rule::atom | Rule::group => {
                let mut inner = pair.into_inner();
                let opening = inner.next().map(|it| it.as_str().split_whitespace());
                Part::Item(Item {
                    key: key.clone(),
                    head: opening.map_or_else(|| text.into(), String::from_iter),
                    parts: self::parts(inner),
                    offset,
                })
            }
            _ => continue,
        };
        if line_ends > 1 && key.is_empty() && !matches!(parts.last(), None | Some(Part::BlankLine))
        {
            parts.push(Part::BlankLine);
        }
        if matches!(part, Part::Item(_)) {
            key.clear();
        }
        parts.push(part);
        line_ends = 0;
    }
    parts
}
