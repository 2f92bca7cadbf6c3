//! The simplest matcher that could work: every pattern's tree, walked at every token.
//!
//! It is far slower than the engine's automaton, but it sees where a phrase stops, and it is the
//! reference that the automaton is tested against. Only numbers, shapes and slips, which are no
//! matter of patterns, are taken from the engine.

use std::collections::BTreeSet;

use crate::engine::Reading;
use crate::engine::chart::MOST_SKIPS;
use crate::pack::lexicon::{Spelling, Symbol};
use crate::pack::text::tokens::{Shape, Tokens};
use crate::workbench::grammar::{ClassId, Form, Grammar, Term};

/// The tokens before which something can end.
type Ends = BTreeSet<usize>;

/// A place at which a pattern wanted something that is not there.
#[derive(Debug, Clone, Copy)]
pub(in crate::workbench) struct Stop<'t> {
    /// The token up to which it matched.
    pub at: usize,
    pub wanted: Wanted<'t>,
}

#[derive(Debug, Clone, Copy)]
pub(in crate::workbench) enum Wanted<'t> {
    /// A word, or the rest of a Chinese one.
    Word(&'t str),
    Class(ClassId),
    ClauseStart,
    ClauseEnd,
}

pub(in crate::workbench) struct Naive<'a> {
    grammar: &'a Grammar<'a>,
    reading: &'a Reading,
    /// Where each class can end, by starting token and then by class.
    classes: Vec<Vec<Ends>>,
}

impl<'a> Naive<'a> {
    pub fn new(grammar: &'a Grammar<'a>, reading: &'a Reading) -> Self {
        let tokens = reading.tokens.list.len();
        let mut naive = Self {
            grammar,
            reading,
            classes: vec![vec![Ends::new(); grammar.classes.len()]; tokens + 1],
        };
        // A class may begin with another, or with itself, so each token is gone over until nothing is new.
        for start in (0..tokens).rev() {
            while naive.find_classes(start) {}
        }
        naive
    }

    fn find_classes(&mut self, start: usize) -> bool {
        let mut is_new = false;
        for (id, forms) in self.grammar.classes.values().enumerate().rev() {
            let ends = forms
                .iter()
                .flat_map(|form| self.ends(form, start, &mut |_| {}));
            let ends: Ends = ends.collect();
            is_new |= ends != self.classes[start][id];
            self.classes[start][id] = ends;
        }
        is_new
    }

    /// Where a form that starts at `start` can end. `stopped` hears of every dead end.
    pub fn ends<'t>(
        &self,
        form: &'t Form,
        start: usize,
        stopped: &mut dyn FnMut(Stop<'t>),
    ) -> Ends {
        let tokens = &self.reading.tokens;
        let mut ends = self.walk(&form.term, start, Ends::from([start]), stopped);
        ends.retain(|&at| {
            let wanted =
                if form.opens_clause && !is_clause_edge(tokens, start, start.checked_sub(1)) {
                    Wanted::ClauseStart
                } else if form.closes_clause && !is_clause_edge(tokens, at, Some(at)) {
                    Wanted::ClauseEnd
                } else {
                    return true;
                };
            stopped(Stop { at, wanted });
            false
        });
        ends
    }

    fn walk<'t>(
        &self,
        term: &'t Term,
        start: usize,
        from: Ends,
        stopped: &mut dyn FnMut(Stop<'t>),
    ) -> Ends {
        let mut ends = Ends::new();
        match term {
            _ if from.is_empty() => {}
            Term::Sequence(parts) => {
                return parts
                    .iter()
                    .fold(from, |from, part| self.walk(part, start, from, stopped));
            }
            Term::Choice(options) => {
                for option in options {
                    ends.extend(self.walk(option, start, from.clone(), stopped));
                }
            }
            leaf => {
                for at in from {
                    // Words may be passed over inside a phrase, but not before it.
                    let tries = if at == start { 1 } else { 1 + MOST_SKIPS };
                    let places = std::iter::successors(Some(at), |&place| {
                        self.classes[place][Grammar::SKIPPABLE].last().copied()
                    });
                    let found = places.take(tries).flat_map(|place| self.leaf(leaf, place));
                    let found: Vec<usize> = found.collect();
                    if let Some(stop) = self.stop(leaf, at).filter(|_| found.is_empty()) {
                        stopped(stop);
                    }
                    ends.extend(found);
                }
            }
        }
        ends
    }

    fn leaf(&self, leaf: &Term, at: usize) -> Vec<usize> {
        let pack = &self.grammar.bench.pack;
        let edges = |symbol: Symbol| {
            let edges = self.reading.chart.edges_at(at);
            edges
                .filter(move |(own, _)| *own == symbol)
                .map(|(_, path)| path.end as usize)
        };
        match leaf {
            Term::Word(word) => match self.spell(word, at) {
                (end, "") => vec![end],
                _ => self.slips(word, at),
            },
            Term::Text => (at + 1..=self.reading.tokens.list.len()).collect(),
            Term::Number(symbol) => edges(*symbol).collect(),
            Term::Shape(index) => edges(pack.shapes[*index].symbol).collect(),
            Term::Class(id) => self.classes[at][*id].iter().copied().collect(),
            Term::Sequence(_) | Term::Choice(_) => Vec::new(),
        }
    }

    /// How far the tokens from `at` spell a word, and what is left of it. Chinese is a token a character.
    fn spell<'w>(&self, mut word: &'w str, mut at: usize) -> (usize, &'w str) {
        let tokens = &self.reading.tokens;
        while let Some(token) = tokens.list.get(at)
            && let Some(rest) = word.strip_prefix(tokens.text(at))
            && (token.shape == Shape::Han || rest.is_empty())
        {
            (word, at) = (rest, at + 1);
        }
        (at, word)
    }

    fn slips(&self, word: &str, at: usize) -> Vec<usize> {
        let lexicon = &self.grammar.bench.pack.lexicon;
        let spelling = || {
            let mut han = lexicon.han.literals();
            let is_own = |(text, spelling): &(&str, Spelling)| *text == word && !spelling.slip;
            lexicon
                .words
                .get(word)
                .or_else(|| Some(han.find(is_own)?.1))
        };
        let edges = self.reading.chart.edges_at(at);
        edges
            .filter(|(symbol, path)| {
                path.has_slip() && spelling().is_some_and(|own| own.symbol == *symbol)
            })
            .map(|(_, path)| path.end as usize)
            .collect()
    }

    fn stop<'t>(&self, leaf: &'t Term, at: usize) -> Option<Stop<'t>> {
        let (at, wanted) = match leaf {
            Term::Word(word) => {
                let (at, rest) = self.spell(word, at);
                (at, Wanted::Word(rest))
            }
            Term::Class(id) => (at, Wanted::Class(*id)),
            // Numbers and shapes stand only inside the classes of slots.
            _ => return None,
        };
        Some(Stop { at, wanted })
    }
}

/// Whether a clause can start or end at `gap`, given the token on its far side.
fn is_clause_edge(tokens: &Tokens, gap: usize, outside: Option<usize>) -> bool {
    let outside = outside.and_then(|index| tokens.list.get(index));
    tokens.parts_chinese(gap) || outside.is_none_or(|token| token.shape == Shape::Mark)
}
