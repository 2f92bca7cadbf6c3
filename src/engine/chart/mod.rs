//! Matching every pattern at every token, through the pack's one automaton.
//!
//! Tokens are taken from last to first, so that whatever follows a token is already known. A word
//! class that matches becomes an edge like a word's, and is tried in its turn.
//!
//! This is half the cost of a request, which is why its functions say where they are inlined.

mod moments;
mod path;
mod quotes;
mod seeds;
mod values;
mod walk;

use std::ops::Range;

use self::moments::Made;
use self::path::Captures;
pub(crate) use self::path::Path;
use self::quotes::Quotes;
use self::seeds::Seeds;
use self::walk::Walk;
use super::at_least;
use super::context::{Context, Names};
use super::markup::Spans;
use super::numbers::WordAt;
use crate::pack::automaton::{Filter, Kind};
use crate::pack::lexicon::Symbol;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::tokens::Tokens;
use crate::pack::{Pack, RuleId};

/// How many skippable words in a row a phrase passes over.
pub(crate) const MOST_SKIPS: usize = 3;

#[derive(Debug, Clone, Default)]
pub(crate) struct Chart {
    /// Every match of every rule, by descending start.
    pub matches: Vec<Match>,
    /// What patterns may go on with, by descending start.
    edges: Vec<Edge>,
    /// One for each token, and one for the end of the text. Any more are left from a longer text.
    columns: Vec<Column>,
    captures: Captures,
    /// Matches that the context rules out.
    pub unfit: Vec<Match>,
    pub context: Context,
    /// The context's lists that the pack has slots for.
    lists: Vec<(Symbol, Names)>,
    moments: Vec<Made>,
    quotes: Quotes,
    pub(super) number_words: Vec<WordAt>,
    /// The classes, numbers and shapes found at the token in hand.
    queue: Vec<(Symbol, Path)>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Match {
    pub rule: RuleId,
    pub start: u32,
    pub path: Path,
}

/// A word, number or shape, or a class that a pattern matched. A class of just one of those has no
/// edge: it is part of that one's kind.
#[derive(Debug, Clone, Copy)]
struct Edge {
    symbol: Symbol,
    kind: Kind,
    path: Path,
}

/// What starts at one token.
#[derive(Debug, Clone, Default)]
struct Column {
    edges: Range<u32>,
    matches: Range<u32>,
    /// The symbols that its edges count as.
    symbols: Filter,
    /// The same, and of the edges that skipping leads to.
    reach: Filter,
    /// The end of the longest skippable word here, or 0.
    skip_to: u32,
}

impl Column {
    const EMPTY: Self = Self {
        edges: 0..0,
        matches: 0..0,
        symbols: Filter::ANYTHING,
        reach: Filter::ANYTHING,
        skip_to: 0,
    };
}

impl Chart {
    pub(super) fn build(
        &mut self,
        pack: &Pack,
        tokens: &Tokens,
        text: &str,
        markup: &Spans,
    ) -> Result<(), Problem> {
        self.lists.clear();
        let given =
            pack.slots.given.iter().filter_map(|(name, symbol)| {
                Some((*symbol, self.context.lists.get(name)?.clone()))
            });
        self.lists.extend(given);
        if pack.slots.has_text {
            self.quotes.find(markup, tokens);
        }
        let han = &pack.lexicon.han;
        let scanner = tokens.has_han.then(|| han.scanner(tokens.han())).flatten();
        let mut buffer = std::mem::take(&mut self.number_words);
        let numerals = at_least(&mut buffer, tokens.list.len());
        let mut seeds = Seeds::new(pack, tokens, text, scanner.as_deref(), numerals);
        let mut walk = Walk::new(self, pack, tokens);
        for (start, token) in tokens.list.iter().enumerate().rev() {
            walk.begin(start);
            seeds.open(token, &mut walk);
            if !walk.finish() {
                return Err(Problem::error(msg!("request.too_complex")));
            }
        }
        buffer.truncate(tokens.list.len());
        self.number_words = buffer;
        Ok(())
    }

    /// The indexes of the matches that start at a token.
    pub fn matches_at(&self, token: usize) -> Range<usize> {
        let matches = &self.columns[token].matches;
        matches.start as usize..matches.end as usize
    }

    /// The symbol and the path of each [`Edge`] that starts at a token.
    pub fn edges_at(&self, token: usize) -> impl Iterator<Item = (Symbol, Path)> {
        let edges = &self.columns[token].edges;
        let edges = &self.edges[edges.start as usize..edges.end as usize];
        edges.iter().map(|edge| (edge.symbol, edge.path))
    }
}

impl Match {
    pub fn tokens(&self) -> Range<usize> {
        self.start as usize..self.path.end as usize
    }
}
