//! Weights fitted from examples, as they run, and the terms of a text that they are looked up by.

use std::borrow::Cow;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Thresholds;
use super::map::{FixedMap, in_place};
use super::pool::Span;
use super::text::tokens::{Shape, Tokens};

/// The one outcome of `common`'s weights.
pub(crate) const HARMLESS: &str = "harmless";
/// Weights are kept as whole numbers of this fraction of a point.
pub(crate) const STEPS_PER_POINT: f64 = 100.0;
/// The letters of a word that stand for all its forms.
const STEM_LETTERS: usize = 4;

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Fitted {
    /// The table's file.
    pub source: String,
    /// For each outcome, whether the table has it. A team's own intent may be newer.
    pub knows: Vec<bool>,
    /// The points that an outcome must beat, for the text to have any.
    pub bar: f64,
    pub thresholds: Thresholds,
    /// From a term's key to its row.
    pub terms: FixedMap,
    /// Four bytes for each outcome of a row: its index, and its weight.
    #[serde(deserialize_with = "in_place")]
    pub rows: Cow<'static, [u8]>,
}

impl Fitted {
    /// The outcomes that a term speaks for or against, each with its weight.
    pub fn row(&self, term: &Term<'_>) -> impl Iterator<Item = (usize, f64)> {
        let Span { start, length } = self.terms.get(term.key).into();
        let row = self.rows.as_chunks().0.iter().skip(start as usize);
        row.take(length as usize).map(|&[a, b, c, d]| {
            let (outcome, steps) = (u16::from_le_bytes([a, b]), i16::from_le_bytes([c, d]));
            (outcome.into(), f64::from(steps) / STEPS_PER_POINT)
        })
    }

    pub fn weight(&self, term: &Term<'_>, outcome: usize) -> f64 {
        let found = self.row(term).find(|(id, _)| *id == outcome);
        found.map_or(0.0, |(_, weight)| weight)
    }

    /// The points of each outcome.
    pub fn points(&self, terms: &[Term<'_>]) -> Vec<f64> {
        let (mut points, share) = (vec![0.0; self.knows.len()], share_of_each(terms.len()));
        for (outcome, weight) in terms.iter().flat_map(|term| self.row(term)) {
            points[outcome] += weight * share;
        }
        points
    }

    /// An outcome's share of the odds, where having none is a rival too.
    pub fn share(&self, points: &[f64], outcome: usize) -> f64 {
        share(points, self.bar, outcome)
    }
}

pub(crate) fn share(points: &[f64], bar: f64, outcome: usize) -> f64 {
    let odds = |rival: &f64| (rival - points[outcome]).exp();
    1.0 / points.iter().chain([&bar]).map(odds).sum::<f64>()
}

/// How much of its weight each of a text's terms gives. A long text is no surer for its length,
/// and words that the table lacks water down those that it has.
pub(crate) fn share_of_each(terms: usize) -> f64 {
    1.0 / (terms.max(1) as f64).sqrt()
}

/// A word (`cancel`), its stem (`canc*`), or two neighbours (`my order`, `^ cancel`, `order $`).
#[derive(Debug, Clone)]
pub(crate) struct Term<'t> {
    pub key: u64,
    /// Where it first occurs.
    pub tokens: Range<usize>,
    parts: [&'t str; 3],
}

impl<'t> Term<'t> {
    /// The different terms of some tokens. Every number is the word `0`.
    pub fn all(tokens: &'t Tokens, within: Range<usize>) -> Vec<Self> {
        let mut terms = Vec::with_capacity(within.len() * 3 + 1);
        let mut add = |parts: [&'t str; 3], tokens| {
            let key = key_of(&parts);
            terms.push(Self { key, tokens, parts });
        };
        let mut before = "^";
        for at in within.clone() {
            let word = match tokens.list[at].shape {
                Shape::Digits => "0",
                _ => tokens.text(at),
            };
            let pair = at.saturating_sub(1).max(within.start)..at + 1;
            add([word, "", ""], at..at + 1);
            add([before, " ", word], pair);
            if let Some(stem) = word.get(..STEM_LETTERS).filter(|stem| stem.is_ascii()) {
                add([stem, "*", ""], at..at + 1);
            }
            before = word;
        }
        if let Some(last) = within.last() {
            add([before, " ", "$"], last..last + 1);
        }
        terms.sort_by_key(|term| term.key);
        terms.dedup_by_key(|term| term.key);
        terms
    }

    pub fn is_pair(&self) -> bool {
        self.parts[1] == " "
    }

    /// As a table spells it.
    pub fn text(&self) -> String {
        self.parts.concat()
    }
}

/// FNV-1a, which is the same on the machine that builds a pack and on the one that runs it.
pub(crate) fn key_of(parts: &[&str]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_are_folded_words_stems_and_pairs() {
        let tokens = Tokens::of("Cancel 12 訂");
        let mut terms = Vec::from_iter(Term::all(&tokens, 0..3).iter().map(Term::text));
        terms.sort();
        let expected = "0|0 订|^ cancel|canc*|cancel|cancel 0|订|订 $";
        assert_eq!(terms.join("|"), expected);
    }
}
