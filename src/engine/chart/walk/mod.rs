//! The work at one token: every pattern that can start there, followed as far as it goes.

use super::path::{Content, Path};
use super::{Chart, Column, Edge, MOST_SKIPS, Match};
use crate::base::limits::{LIST_MEMBERS, MATCH_STEPS, MATCH_STEPS_PER_TOKEN};
use crate::engine::at_least;
use crate::pack::automaton::{Accept, Automaton, Filter, Move, Opening, Outcome, Part, Slot};
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::text::tokens::{Shape, Tokens};
use crate::pack::{Pack, RuleId};

mod computed;

use self::computed::TEXT;

/// Ends a class that holds both itself and a name or a part.
const MOST_DISTINCT_EDGES: usize = 256;

pub(super) struct Walk<'a> {
    chart: &'a mut Chart,
    pack: &'a Pack,
    automaton: &'a Automaton,
    tokens: &'a Tokens,
    /// The token in hand.
    pub start: usize,
    /// What has been found at `start` so far.
    column: Column,
    /// How many of the chart's `queue` have been opened.
    opened: usize,
    /// Whether there are names, rival values or parts of times to match.
    has_open_values: bool,
    /// Below 0, the text is past the limit and the work stops.
    steps_left: isize,
}

impl<'a> Walk<'a> {
    pub fn new(chart: &'a mut Chart, pack: &'a Pack, tokens: &'a Tokens) -> Self {
        let count = tokens.list.len();
        chart.matches.clear();
        chart.unfit.clear();
        chart.moments.clear();
        chart.edges.clear();
        chart.captures.clear();
        // A token with nothing to skip looks at the first column, which is empty until the very end.
        let columns = at_least(&mut chart.columns, count + 1);
        (columns[0], columns[count]) = (Column::EMPTY, Column::EMPTY);
        Self {
            has_open_values: pack.slots.has_moments || !chart.lists.is_empty(),
            chart,
            pack,
            automaton: &pack.automaton,
            tokens,
            start: 0,
            column: Column::EMPTY,
            opened: 0,
            steps_left: (MATCH_STEPS + MATCH_STEPS_PER_TOKEN * count) as isize,
        }
    }

    pub fn begin(&mut self, start: usize) {
        (self.start, self.opened) = (start, 0);
        self.chart.queue.clear();
        let text = if self.pack.slots.has_text {
            TEXT
        } else {
            Filter::default()
        };
        (self.column.symbols, self.column.skip_to) = (Filter::ANYTHING | text, 0);
    }

    /// Stores the column, and says whether the work is still within the limit.
    pub fn finish(&mut self) -> bool {
        if self.pack.has_conditions {
            self.set_aside_unfit();
        }
        let (chart, column) = (&mut *self.chart, &mut self.column);
        column.edges = column.edges.end..chart.edges.len() as u32;
        column.matches = column.matches.end..chart.matches.len() as u32;
        let beyond = chart.columns[column.skip_to as usize].reach;
        let reach = column.symbols | beyond;
        chart.columns[self.start] = Column {
            reach,
            ..column.clone()
        };
        self.steps_left >= 0
    }

    /// Whether a word of a reserved class starts at the token in hand.
    pub fn has_here(&self, class: Symbol) -> bool {
        self.column.symbols.meets(Filter::reserved(class))
    }

    /// The same, of the token after it.
    pub fn has_next(&self, class: Symbol) -> bool {
        self.chart.columns[self.start + 1]
            .symbols
            .meets(Filter::reserved(class))
    }

    /// Adds a number or a shape, which may be a value, to what waits to be opened.
    pub fn queue(&mut self, symbol: Symbol, end: usize, value: Option<Content>) {
        let words = Path::words(end, false);
        let path = value.map_or(words, |value| self.chart.captures.value(words, value));
        self.chart.queue.push((symbol, path));
    }

    /// Opens all that waits, and the classes that this adds in their turn.
    #[inline(always)]
    pub fn open_queued(&mut self) {
        if self.opened < self.chart.queue.len() {
            self.open_rest()
        }
    }

    #[inline(never)]
    fn open_rest(&mut self) {
        while let Some(&(symbol, path)) = self.chart.queue.get(self.opened)
            && self.steps_left >= 0
        {
            self.opened += 1;
            self.open(symbol, path);
        }
    }

    /// Makes an edge of something found, and follows each pattern that it begins.
    #[inline(always)]
    pub fn open(&mut self, symbol: Symbol, path: Path) {
        let opening = self.automaton.opening(symbol);
        let Opening { kind, symbols, .. } = *opening;
        self.chart.edges.push(Edge { symbol, kind, path });
        if !opening.further_kinds.is_empty() {
            self.add_further_edges(symbol, opening, path);
        }
        self.column.symbols = self.column.symbols | symbols;
        let is_skippable = symbols.meets(Filter::reserved(reserved::SKIPPABLE));
        self.column.skip_to = self.column.skip_to.max(path.end * u32::from(is_skippable));
        self.add_match(opening.rule, path);
        let reach = self.chart.columns[path.end as usize].reach;
        if opening.needs.meets(reach) {
            self.start_patterns(opening, path, reach);
        }
    }

    #[cold]
    fn add_further_edges(&mut self, symbol: Symbol, opening: &Opening, path: Path) {
        let kinds = self.automaton.further_kinds[opening.further_kinds].iter();
        self.chart
            .edges
            .extend(kinds.map(|&kind| Edge { symbol, kind, path }));
    }

    /// Adding a match and taking it back is quicker than a branch that cannot be predicted.
    #[inline(always)]
    fn add_match(&mut self, rule: Option<RuleId>, path: Path) {
        let matches = &mut self.chart.matches;
        matches.push(Match {
            rule: rule.unwrap_or_default(),
            start: self.start as u32,
            path,
        });
        matches.truncate(matches.len() - usize::from(rule.is_none()));
    }

    #[inline(never)]
    fn start_patterns(&mut self, opening: &Opening, path: Path, reach: Filter) {
        self.take_any(
            &self.automaton.moves[opening.moves],
            Path::default(),
            path,
            reach,
        );
    }

    /// Goes over an edge by each move that can end, or go on with something in `reach`.
    #[inline(always)]
    fn take_any(&mut self, moves: &[Move], before: Path, edge: Path, reach: Filter) {
        self.steps_left -= moves.len() as isize;
        for step in moves {
            if step.needs.meets(reach) {
                let path = self.chart.captures.join(before, edge, step.slot);
                self.add_match(step.rule, path);
                for accept in &self.automaton.accepts[step.accepts] {
                    self.accept(accept, path);
                }
                if step.needs.without(Filter::ANYTHING).meets(reach) && self.steps_left >= 0 {
                    self.go_on(step, path);
                }
            }
        }
    }

    fn go_on(&mut self, step: &Move, mut path: Path) {
        let automaton = self.automaton;
        let mut may_be_text = step.needs.meets(TEXT);
        for _ in 0..=MOST_SKIPS {
            if may_be_text {
                let kind = automaton.opening(reserved::TEXT).kind;
                self.take_text(automaton.following(step.state, kind), path);
                // Words at the edge of free text are its own, and are not passed over.
                may_be_text = self
                    .tokens
                    .list
                    .get(path.end as usize)
                    .is_some_and(|token| token.shape == Shape::Mark);
            }
            let column = &self.chart.columns[path.end as usize];
            let (edges, skip_to) = (column.edges.clone(), column.skip_to);
            self.steps_left -= edges.len() as isize;
            for index in edges {
                let edge = &self.chart.edges[index as usize];
                let (moves, next) = (automaton.following(step.state, edge.kind), edge.path);
                let reach = self.chart.columns[next.end as usize].reach;
                self.take_any(moves, path, next, reach);
            }
            if skip_to == 0 || path.ends_in_text {
                return;
            }
            path = path.skipping_to(skip_to);
        }
    }

    #[inline(never)]
    fn accept(&mut self, accept: &Accept, path: Path) {
        let end = path.end as usize;
        if (accept.opens_clause && !self.is_boundary(self.start, self.start.wrapping_sub(1)))
            || (accept.closes_clause && !self.is_boundary(end, end))
        {
            return;
        }
        match accept.outcome {
            Outcome::Rule(rule) => self.add_match(Some(rule), path),
            Outcome::Class(symbol) => self.find(symbol, path),
            Outcome::Constant(symbol, index) => self.find_constant(symbol, index, path),
            Outcome::Scaled(symbol, index) => self.find_scaled(symbol, index, path),
            Outcome::Moment(symbol, moment) => self.find_moment(symbol, moment, path),
        }
    }

    /// Whether a clause ends at the gap before one token, given the token on its far side.
    #[inline(never)]
    fn is_boundary(&self, gap: usize, outside: usize) -> bool {
        self.tokens
            .list
            .get(outside)
            .is_none_or(|token| token.shape == Shape::Mark)
            || self.tokens.parts_chinese(gap)
    }

    /// A word for a value knows its field, since it may be a whole answer with no phrase around it.
    #[cold]
    fn find_constant(&mut self, symbol: Symbol, index: u32, words: Path) {
        let field = self.automaton.constants[index as usize].field;
        let content = match self.has_rival(symbol, index, words) {
            true => Content::Rival(index),
            false => Content::Constant(index),
        };
        self.has_open_values |= matches!(content, Content::Rival(_));
        let slot = field.map(|_| Slot {
            field,
            part: Part::One,
        });
        let captures = &mut self.chart.captures;
        let value = captures.value(words, content);
        let path = captures.join(Path::default(), value, slot);
        self.find(symbol, path);
    }

    /// Whether the same words have been found to stand for other values only, of the same rank.
    fn has_rival(&self, symbol: Symbol, index: u32, words: Path) -> bool {
        let constant = |index: u32| &self.automaton.constants[index as usize];
        let same_words = self.chart.queue.iter().filter(|(known, other)| {
            (*known, other.end, other.has_slip()) == (symbol, words.end, words.has_slip())
        });
        let mut others = same_words
            .flat_map(|(_, other)| self.chart.captures.of(*other))
            .filter_map(|(_, content)| match content {
                Content::Constant(other) | Content::Rival(other) => Some(constant(other)),
                _ => None,
            })
            .peekable();
        let own = constant(index);
        others.peek().is_some()
            && others.all(|other| other.rank == own.rank && other.value != own.value)
    }

    /// One edge for each span of a class is enough, and ends a class that holds itself.
    fn find(&mut self, symbol: Symbol, path: Path) {
        // Two names or parts for the same words may differ in whether anything comes of them.
        let may_fail = |(slot, content): (Slot, Content)| {
            matches!(content, Content::Name { .. } | Content::Rival(_))
                || matches!(slot.part, Part::Of(_))
        };
        let is_distinct = self.has_open_values
            && self.chart.queue.len() < MOST_DISTINCT_EDGES
            && self.chart.captures.of(path).any(may_fail);
        let found = &mut self.chart.queue;
        // A comparison here is far cheaper than a step elsewhere.
        self.steps_left -= 1 + found.len() as isize / 8;
        let is_known = |&(known, other): &(Symbol, Path)| {
            known == symbol && other.end == path.end && other.is_as_good_as(path) && !is_distinct
        };
        if path.values() <= LIST_MEMBERS && !found.iter().any(is_known) {
            found.push((symbol, path));
        }
    }
}
