//! Finding the `gate` pack's evidence in a text, one topic at a time.
//!
//! Evidence is named `TOPIC.SIGN`. Within a topic a longer match hides those inside it, so a
//! neutral phrase can shield a word. Topics never hide each other's matches.

use std::cmp::Reverse;
use std::ops::Range;

use crate::base::layout::excerpt;
use crate::base::limits::REQUEST_BYTES;
use crate::engine::Reading;
use crate::engine::chart::Match;
use crate::pack::Pack;
use crate::pack::text::problem::Problem;
use crate::rules::Rules;

const PACK: &str = "gate";
const MOST_QUOTES: usize = 8;
const QUOTE_CHARS: usize = 60;

/// One piece of evidence.
#[derive(Debug, Clone)]
pub(crate) struct Sign<'a> {
    /// Its name within the topic.
    pub name: &'a str,
    pub text: &'a str,
    pub bytes: Range<usize>,
    pub tokens: Range<usize>,
    pub clause: usize,
    /// A negator stands shortly before it, in the same clause.
    pub negated: bool,
}

/// The evidence on one topic, in the order said.
#[derive(Debug, Clone)]
pub(crate) struct Signs<'a>(Vec<Sign<'a>>);

/// How much of a text came before the part being read.
#[derive(Debug, Clone, Copy, Default)]
struct Before {
    bytes: usize,
    tokens: usize,
    clauses: usize,
}

impl<'a> Signs<'a> {
    /// Reads a text of any length; one longer than a request is read in parts.
    pub fn read(text: &'a str, topic: &str, rules: &'a Rules) -> Result<Self, Problem> {
        let pack: &Pack = rules.pack(PACK)?;
        let reach = rules.weight("gate.negation_reach") as usize;
        let (mut reading, mut signs) = (Reading::default(), Vec::new());
        let mut before = Before::default();
        for part in parts(text) {
            reading.cut(pack, part)?;
            let places = reading.places(reach);
            for found in outermost(&reading, pack, topic) {
                let (tokens, place) = (found.tokens(), places[found.start as usize]);
                let bytes = reading.tokens.bytes(tokens.clone());
                let evidence = evidence(pack, &found, topic).filter(|(_, weight)| *weight > 0.0);
                signs.extend(evidence.map(|(name, _)| Sign {
                    name,
                    text: &part[bytes.clone()],
                    bytes: before.bytes + bytes.start..before.bytes + bytes.end,
                    tokens: before.tokens + tokens.start..before.tokens + tokens.end,
                    clause: before.clauses + place.clause,
                    negated: place.negated,
                }));
            }
            before.bytes += part.len();
            before.tokens += places.len();
            before.clauses += places.last().map_or(0, |last| last.clause + 1);
        }
        Ok(Self(signs))
    }

    /// Without the signs that are negated.
    pub fn affirmed(mut self) -> Self {
        self.0.retain(|sign| !sign.negated);
        self
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Sign<'a>> {
        self.0.iter()
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Sign<'a>> {
        self.iter().filter(move |sign| sign.name == name)
    }

    pub fn first(&self, name: &str) -> Option<&Sign<'a>> {
        self.iter().find(|sign| sign.name == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.first(name).is_some()
    }

    /// The signs of each clause that has any.
    pub fn clauses(&self) -> impl Iterator<Item = &[Sign<'a>]> {
        self.0.chunk_by(|a, b| a.clause == b.clause)
    }

    /// The words behind the signs of one name.
    pub fn quotes(&self, name: &str) -> Vec<String> {
        quotes(self.named(name).map(|sign| sign.text))
    }
}

impl Sign<'_> {
    /// Whether only marks and spaces come before it in `text`, which it was read from.
    pub fn opens(&self, text: &str) -> bool {
        !has_words(&text[..self.bytes.start])
    }
}

/// The stretches of a text between the marks that end its clauses.
pub(crate) fn clauses<'t>(text: &'t str, rules: &Rules) -> Result<Vec<&'t str>, Problem> {
    let mut reading = Reading::default();
    reading.cut(rules.pack(PACK)?, text)?;
    let marks = reading
        .breaks()
        .filter(|end| !has_words(&text[end.clone()]));
    let mut from = 0;
    let before = |end: Range<usize>| text.get(std::mem::replace(&mut from, end.end)..end.start);
    let last = text.len()..text.len();
    Ok(marks.chain([last]).filter_map(before).collect())
}

/// The first few different texts, each short enough to show.
pub(crate) fn quotes<'t>(texts: impl IntoIterator<Item = &'t str>) -> Vec<String> {
    let mut quotes = Vec::new();
    for quote in texts.into_iter().map(|text| excerpt(text, QUOTE_CHARS)) {
        if quotes.len() == MOST_QUOTES {
            break;
        }
        if !quotes.contains(&quote) {
            quotes.push(quote);
        }
    }
    quotes
}

pub(crate) fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// Stretches that the engine takes whole, ending at a line's end, or else a word's, where they can.
fn parts(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let most = &rest[..rest.floor_char_boundary(REQUEST_BYTES)];
        let gap = || most.rfind('\n').or_else(|| most.rfind(' '));
        let gap = (most.len() < rest.len()).then(gap).flatten();
        let part;
        (part, rest) = rest.split_at(gap.map_or(most.len(), |gap| gap + 1));
        (!part.is_empty()).then_some(part)
    })
}

fn evidence<'p>(
    pack: &'p Pack,
    found: &Match,
    topic: &str,
) -> impl Iterator<Item = (&'p str, f64)> {
    let evidence = pack.rule(found.rule).evidence.iter();
    evidence.filter_map(move |(name, weight)| {
        Some((name.strip_prefix(topic)?.strip_prefix('.')?, *weight))
    })
}

/// The topic's matches that no longer one holds. Over the same words, the highest layer wins.
fn outermost(reading: &Reading, pack: &Pack, topic: &str) -> Vec<Match> {
    let rank = |found: &Match| {
        let layer = pack.rule(found.rule).layer;
        (found.start, Reverse(found.path.end), Reverse(layer))
    };
    let mut matches = reading.chart.matches.clone();
    matches.retain(|found| evidence(pack, found, topic).next().is_some());
    matches.sort_by_key(|found| (rank(found), found.rule));
    matches.dedup_by(|found, kept| {
        found.path.end <= kept.path.end && (rank(found) != rank(kept) || found.rule == kept.rule)
    });
    matches
}
