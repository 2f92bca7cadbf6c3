//! Laying the automaton out for matching, with all that can be known beforehand worked out.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::index::{Label, sorted};
use crate::pack::automaton::{
    Accept, Automaton, Filter, Kind, Move, Opening, Outcome, State, transition,
};
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::map::FixedMap;
use crate::pack::pool::{Pool, Span};

/// Giving a word one kind for all its classes copies their transitions. Past so many copies in a
/// pack, a word has a kind for each class instead: slower to match, but no larger than its table.
const MOST_COPIES: usize = 200_000;

/// A state as the subset construction leaves it. The first is the start.
#[derive(Default)]
pub(super) struct Node {
    /// Sorted by label.
    pub transitions: Vec<(Label, State)>,
    pub accepts: Vec<Accept>,
}

/// `None` where it would take more steps than `budget`.
pub(super) fn lay_out(nodes: &[Node], symbols: Symbol, budget: usize) -> Option<Automaton> {
    let mut layout = Layout::new(nodes, symbols, budget);
    let mut openings = IndexSet::<Opening, FxBuildHasher>::default();
    let opening_of = (0..symbols)
        .map(|symbol| Some(openings.insert_full(layout.opening(symbol)?).0 as u32))
        .collect::<Option<Vec<_>>>()?;
    Some(Automaton {
        opening_of,
        openings: openings.into_iter().collect(),
        transitions: layout.transitions(),
        further_kinds: layout.further_kinds.pool,
        moves: layout.moves.pool,
        accepts: layout.accepts.pool,
        constants: Vec::new(),
        scales: Vec::new(),
    })
}

struct Layout<'n> {
    nodes: &'n [Node],
    budget: usize,
    /// For each symbol, its bit.
    bits: Vec<Filter>,
    /// For each state, the symbols that lead on from it.
    onward: Vec<Filter>,
    /// For each symbol, the states after the start that expect it.
    expected_in: Vec<Vec<State>>,
    /// For each kind, the symbols that it counts as.
    kinds: IndexSet<Vec<Symbol>, FxBuildHasher>,
    copies: usize,
    further_kinds: Shared<Kind>,
    moves: Shared<Move>,
    accepts: Shared<Accept>,
}

impl<'n> Layout<'n> {
    fn new(nodes: &'n [Node], symbols: Symbol, budget: usize) -> Self {
        let mut expected_in = vec![Vec::new(); symbols as usize];
        for (state, node) in (0..).zip(nodes).skip(1) {
            node.symbols()
                .for_each(|symbol| expected_in[symbol as usize].push(state));
        }
        let bits = share_out_bits(nodes, &expected_in);
        let onward = |node: &Node| node.symbols().map(|symbol| bits[symbol as usize]).collect();
        Self {
            nodes,
            budget,
            onward: nodes.iter().map(onward).collect(),
            bits,
            expected_in,
            kinds: IndexSet::default(),
            copies: 0,
            further_kinds: Shared::new(),
            moves: Shared::new(),
            accepts: Shared::new(),
        }
    }

    fn opening(&mut self, symbol: Symbol) -> Option<Opening> {
        let (mut members, mut rule, mut moves) = (vec![symbol], None, Vec::new());
        let (nodes, mut next) = (self.nodes, 0);
        while let Some(&member) = members.get(next) {
            next += 1;
            for &(label, target) in nodes[0].following(member) {
                let mut left_to_match = Vec::new();
                for &accept in &nodes[target as usize].accepts {
                    let is_plain = label.slot.is_none() && !accept.is_anchored();
                    match accept.outcome {
                        Outcome::Rule(own) if is_plain && rule.is_none() => rule = Some(own),
                        Outcome::Class(class) if is_plain => {
                            members.extend((!members.contains(&class)).then_some(class))
                        }
                        _ => left_to_match.push(accept),
                    }
                }
                let step = self.step(label, target, &left_to_match);
                moves.extend((step.needs != Filter::default()).then_some(step));
            }
        }
        self.budget = self.budget.checked_sub(members.len() + moves.len())?;
        members.retain(|&member| {
            member < reserved::COUNT || !self.expected_in[member as usize].is_empty()
        });
        let symbols = members
            .iter()
            .map(|&member| self.bits[member as usize])
            .collect();
        let apart = if self.copies > MOST_COPIES && members.len() > 1 {
            members.split_off(1)
        } else {
            Vec::new()
        };
        let further: Vec<Kind> = apart
            .into_iter()
            .map(|class| self.kind(vec![class]))
            .collect();
        Some(Opening {
            symbols,
            kind: self.kind(members),
            further_kinds: self.further_kinds.add(&further),
            rule,
            moves: self.moves.add(&moves),
            needs: moves.iter().map(|step| step.needs).collect(),
        })
    }

    fn kind(&mut self, symbols: Vec<Symbol>) -> Kind {
        let expecting = |&symbol: &Symbol| self.expected_in[symbol as usize].len();
        let copies: usize = symbols.iter().skip(1).map(expecting).sum();
        let (kind, is_new) = self.kinds.insert_full(symbols);
        self.copies += if is_new { copies } else { 0 };
        kind as Kind
    }

    fn transitions(&mut self) -> FixedMap {
        let (nodes, mut transitions) = (self.nodes, Vec::new());
        for (kind, symbols) in (0..).zip(std::mem::take(&mut self.kinds)) {
            let expecting = symbols
                .iter()
                .flat_map(|&symbol| &self.expected_in[symbol as usize]);
            for state in sorted(expecting.copied().collect()) {
                let following = |&symbol| nodes[state as usize].following(symbol);
                let step = |&(label, target): &(Label, State)| {
                    self.step(label, target, &nodes[target as usize].accepts)
                };
                let moves: Vec<Move> = symbols.iter().flat_map(following).map(step).collect();
                transitions.push((transition(state, kind), self.moves.add(&moves).into()));
            }
        }
        FixedMap::of(&transitions)
    }

    fn step(&mut self, label: Label, state: State, accepts: &[Accept]) -> Move {
        let onward = self.onward[state as usize];
        let (rule, others) = match accepts {
            [first, others @ ..]
                if let Outcome::Rule(rule) = first.outcome
                    && !first.is_anchored() =>
            {
                (Some(rule), others)
            }
            _ => (None, accepts),
        };
        Move {
            slot: label.slot,
            state,
            rule,
            accepts: self.accepts.add(others),
            needs: if accepts.is_empty() {
                onward
            } else {
                onward | Filter::ANYTHING
            },
        }
    }
}

/// Gives each expected symbol its bit of a filter, in turn, so that the bits are evenly shared.
fn share_out_bits(nodes: &[Node], expected_in: &[Vec<State>]) -> Vec<Filter> {
    let mut is_class = vec![false; expected_in.len()];
    for accept in nodes.iter().flat_map(|node| &node.accepts) {
        if let Outcome::Class(symbol)
        | Outcome::Constant(symbol, _)
        | Outcome::Scaled(symbol, _)
        | Outcome::Moment(symbol, _) = accept.outcome
        {
            is_class[symbol as usize] = true;
        }
    }
    let (mut classes, mut words) = ((0..).map(Filter::class), (0..).map(Filter::word));
    let bit = |(symbol, states): (Symbol, &Vec<State>)| match symbol {
        ..reserved::COUNT => Some(Filter::reserved(symbol)),
        _ if states.is_empty() => None,
        _ if is_class[symbol as usize] => classes.next(),
        _ => words.next(),
    };
    (0..)
        .zip(expected_in)
        .map(bit)
        .map(Option::unwrap_or_default)
        .collect()
}

impl Node {
    fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.transitions.iter().map(|(label, _)| label.symbol)
    }

    fn following(&self, symbol: Symbol) -> &[(Label, State)] {
        let before = |symbol| {
            self.transitions
                .partition_point(|(label, _)| label.symbol < symbol)
        };
        &self.transitions[before(symbol)..before(symbol + 1)]
    }
}

/// A pool that holds each list once.
struct Shared<T: Clone + 'static> {
    pool: Pool<T>,
    spans: FxHashMap<Box<[T]>, Span>,
}

impl<T: Copy + Eq + Hash> Shared<T> {
    fn new() -> Self {
        Self {
            pool: Pool::default(),
            spans: FxHashMap::default(),
        }
    }

    fn add(&mut self, list: &[T]) -> Span {
        self.spans.get(list).copied().unwrap_or_else(|| {
            let span = self.pool.add(list.iter().copied());
            self.spans.insert(list.into(), span);
            span
        })
    }
}
