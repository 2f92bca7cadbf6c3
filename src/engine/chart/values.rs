//! The values that matches hold, and whether a match fits the caller's context.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::path::Content;
use super::{Chart, Match, Path};
use crate::engine::calendar::Reckoned;
use crate::engine::context::Name;
use crate::engine::markup;
use crate::pack::Pack;
use crate::pack::automaton::Slot;
use crate::pack::item::Scalar;
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::text::tokens::Tokens;

impl Chart {
    /// The slots that a match filled, in the order said.
    pub fn slots(&self, path: Path) -> impl Iterator<Item = Slot> {
        self.captures.of(path).map(|(slot, _)| slot)
    }

    /// The same, with their likeliest values.
    pub fn values(
        &self,
        path: Path,
        pack: &Pack,
        tokens: &Tokens,
        text: &str,
    ) -> impl Iterator<Item = (Slot, Scalar)> {
        self.readings(path, pack, tokens, text)
            .map(|(slot, reckoned)| match reckoned {
                Reckoned::Sure(value)
                | Reckoned::Open(value, _)
                | Reckoned::OpenRecurring([value, _], _)
                | Reckoned::Recurring(value, _) => (slot, value),
                Reckoned::Impossible => (slot, Scalar::text("")),
            })
    }

    /// The same, with all that each may be.
    pub fn readings(
        &self,
        path: Path,
        pack: &Pack,
        tokens: &Tokens,
        text: &str,
    ) -> impl Iterator<Item = (Slot, Reckoned)> {
        self.captures.of(path).map(|(slot, content)| {
            let value = match content {
                Content::Moment(index) => {
                    return (slot, self.moments[index as usize].value.clone());
                }
                // In a list, 80,443 may as well be two members.
                Content::Grouped(number)
                    if slot.field.is_some_and(|field| pack.field(field).is_list) =>
                {
                    return (
                        slot,
                        Reckoned::Open(Scalar::Int(number), Scalar::Int(number)),
                    );
                }
                Content::Number(number) | Content::Grouped(number) => Scalar::Int(number),
                Content::Decimal(number) => Scalar::number(number),
                Content::Constant(index) | Content::Rival(index) => {
                    pack.automaton.constants[index as usize].value.clone()
                }
                Content::Name { list, place } => self.name(list, place).value.clone(),
                Content::Text {
                    symbol: reserved::TEXT,
                    start,
                    end,
                } => Scalar::text(self.free_text(start as usize..end as usize, tokens, text)),
                Content::Text { symbol, start, end } => {
                    text_value(symbol, start as usize..end as usize, tokens, text)
                }
            };
            (slot, Reckoned::Sure(value))
        })
    }

    /// The tokens of each stretch of free text in a match that no quotation marks bound.
    pub fn bare_texts(&self, path: Path) -> impl Iterator<Item = Range<usize>> {
        self.captures
            .of(path)
            .filter_map(|(_, content)| match content {
                Content::Text {
                    symbol: reserved::TEXT,
                    start,
                    end,
                } => Some(start as usize..end as usize)
                    .filter(|span| self.quotes.exactly(span).is_none()),
                _ => None,
            })
    }

    /// As typed: all that is between its quotation marks, or its words with the markup among them.
    fn free_text<'t>(&self, span: Range<usize>, tokens: &Tokens, text: &'t str) -> &'t str {
        if let Some(bytes) = self.quotes.exactly(&span) {
            return &text[bytes];
        }
        let bytes = tokens.bytes(span);
        // A mark that touches the words is theirs if its partner is among them.
        let is_paired = |mark: char| {
            !mark.is_alphanumeric()
                && text[bytes.clone()].contains(|c| markup::are_partners(mark, c))
        };
        let start = text[..bytes.start].trim_end_matches(is_paired).len();
        &text[start..text.len() - text[bytes.end..].trim_start_matches(is_paired).len()]
    }

    fn name(&self, list: u16, place: u32) -> &Name {
        &self.lists[usize::from(list)].1.all()[place as usize]
    }

    /// Whether two matches hold names or listed words with different values, as two lamps of one name do.
    pub fn name_others(&self, one: Path, other: Path) -> bool {
        let rivals = |path| {
            self.captures
                .of(path)
                .filter_map(|(_, content)| match content {
                    Content::Rival(index) => Some(index),
                    _ => None,
                })
        };
        let mut names = self.names(one).zip(self.names(other));
        names.any(|(one, other)| one.value != other.value) || rivals(one).ne(rivals(other))
    }

    fn names(&self, path: Path) -> impl Iterator<Item = &Name> {
        self.captures
            .of(path)
            .filter_map(|(_, content)| match content {
                Content::Name { list, place } => Some(self.name(list, place)),
                _ => None,
            })
    }

    /// What a key is for a match: as the last of its names has it, or else the caller.
    pub fn trait_of(&self, path: Path, key: &str) -> Option<&Scalar> {
        let named = self.names(path).map(|name| &name.traits);
        let traits = [&self.context.traits].into_iter().chain(named).flatten();
        traits
            .filter(|(known, _)| known == key)
            .last()
            .map(|(_, value)| value)
    }

    /// The key of the context that keeps a match's rule from applying, if any does.
    pub fn unmet<'p>(&self, found: &Match, pack: &'p Pack) -> Option<&'p str> {
        let rule = pack.rule(found.rule);
        let holds = |(key, values): &&(String, Vec<Scalar>)| {
            self.trait_of(found.path, key)
                .is_some_and(|value| values.is_empty() || values.contains(value))
        };
        let lacking = rule.requires.iter().find(|condition| !holds(condition));
        lacking
            .or_else(|| rule.excludes.iter().find(holds))
            .map(|(key, _)| key.as_str())
    }
}

fn text_value(symbol: Symbol, span: Range<usize>, tokens: &Tokens, text: &str) -> Scalar {
    let typed = &text[tokens.bytes(span.clone())];
    match symbol {
        reserved::LETTERED => Scalar::text(tokens.folded_text(span)),
        _ if typed.is_ascii() => Scalar::text(typed),
        reserved::KEY => Scalar::text(tokens.folded_text(span)),
        _ => Scalar::text(&typed.nfkc().collect::<String>()),
    }
}
