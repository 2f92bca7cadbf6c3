//! Building the automaton: each pattern as linked positions, then the subset construction over all.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::layout::{self, Node};
use crate::pack::automaton::{Accept, Automaton, Constant, Scale, Slot};
use crate::pack::field::FieldId;
use crate::pack::item::Scalar;
use crate::pack::lexicon::Symbol;
use crate::pack::limits::INDEX_STEPS_PER_WORD;

/// What a pattern expects next, and the slot that it fills.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label {
    pub symbol: Symbol,
    pub slot: Option<Slot>,
}

/// A pattern with its names resolved.
pub(super) enum Expr {
    Label(Label),
    Sequence(Vec<Expr>),
    Choice(Vec<Expr>),
}

impl Expr {
    pub fn symbol(symbol: Symbol) -> Self {
        Self::Label(Label { symbol, slot: None })
    }

    pub fn optional(parts: Vec<Self>) -> Self {
        Self::Choice(vec![Self::Sequence(parts), Self::Sequence(Vec::new())])
    }
}

/// Indexes into `Index::positions`, sorted.
type Positions = Vec<u32>;

enum Position {
    /// Expects a label, and then any of these positions.
    Expect(Label, Positions),
    Accept(Accept),
}

#[derive(Default)]
pub(super) struct Index {
    positions: Vec<Position>,
    starts: Positions,
    /// Patterns with one outcome share their end, which keeps a long word list to one state.
    ends: FxHashMap<Accept, u32>,
    constants: Vec<Constant>,
    scales: Vec<Scale>,
}

impl Index {
    pub fn add(&mut self, expr: &Expr, accept: Accept) {
        let end = *self.ends.entry(accept).or_insert_with(|| {
            self.positions.push(Position::Accept(accept));
            self.positions.len() as u32 - 1
        });
        let starts = self.link(expr, vec![end]);
        self.starts.extend(starts);
    }

    pub fn scale(&mut self, scale: Scale) -> u32 {
        self.scales.push(scale);
        self.scales.len() as u32 - 1
    }

    pub fn constant(&mut self, field: Option<FieldId>, value: Scalar, rank: usize) -> u32 {
        self.constants.push(Constant { field, value, rank });
        self.constants.len() as u32 - 1
    }

    /// The positions at which `expr` can begin, given those that follow it.
    fn link(&mut self, expr: &Expr, next: Positions) -> Positions {
        match expr {
            Expr::Label(label) => {
                self.positions.push(Position::Expect(*label, next));
                vec![self.positions.len() as u32 - 1]
            }
            Expr::Sequence(parts) => parts
                .iter()
                .rev()
                .fold(next, |next, part| self.link(part, next)),
            Expr::Choice(options) => sorted(
                options
                    .iter()
                    .flat_map(|option| self.link(option, next.clone()))
                    .collect(),
            ),
        }
    }

    /// `None` where the patterns combine in more ways than the limit allows.
    pub fn determinize(self, symbols: Symbol) -> Option<Automaton> {
        let mut budget = 1_000_000 + INDEX_STEPS_PER_WORD * self.positions.len();
        let mut nodes = Vec::new();
        let mut sets = IndexSet::<Positions, FxBuildHasher>::default();
        sets.insert(sorted(self.starts));
        while let Some(set) = sets.get_index(nodes.len()) {
            let mut node = Node::default();
            let mut steps: Vec<(Label, u32)> = Vec::new();
            for &position in set {
                match &self.positions[position as usize] {
                    Position::Expect(label, next) => {
                        steps.extend(next.iter().map(|&next| (*label, next)))
                    }
                    Position::Accept(accept) => node.accepts.push(*accept),
                }
            }
            budget = budget.checked_sub(steps.len())?;
            for same in sorted(steps).chunk_by(|a, b| a.0 == b.0) {
                let (target, _) = sets.insert_full(same.iter().map(|step| step.1).collect());
                node.transitions.push((same[0].0, target as u32));
            }
            nodes.push(node);
        }
        Some(Automaton {
            constants: self.constants,
            scales: self.scales,
            ..layout::lay_out(&nodes, symbols, budget)?
        })
    }
}

pub(super) fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}
