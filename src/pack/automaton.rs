//! Every pattern of a pack as one deterministic automaton over symbols.
//!
//! A word class is a symbol like any other, so it is stored once however many rules use it, and
//! the cost of matching follows the input, not the number of rules.

use std::ops::BitOr;

use serde::{Deserialize, Serialize};

use super::RuleId;
use super::field::FieldId;
use super::item::Scalar;
use super::lexicon::{Symbol, reserved};
use super::map::FixedMap;
use super::part::TimePart;
use super::pool::{Pool, Span};

pub(crate) type State = u32;
/// Symbols that do the same inside a pattern, through whichever classes they belong to.
pub(crate) type Kind = u32;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Automaton {
    /// For each symbol, the index of its opening.
    pub opening_of: Vec<u32>,
    pub openings: Vec<Opening>,
    /// The [`Span`] of moves for each [`transition`]. The start state has openings instead.
    pub transitions: FixedMap,
    pub further_kinds: Pool<Kind>,
    pub moves: Pool<Move>,
    pub accepts: Pool<Accept>,
    pub constants: Vec<Constant>,
    pub scales: Vec<Scale>,
}

/// A value that words stand for.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Constant {
    /// Its field, if the words are a field's own.
    pub field: Option<FieldId>,
    pub value: Scalar,
    /// Of two values for the same words the higher wins, and equals are a question.
    pub rank: usize,
}

/// Everything that one symbol sets going by itself, through however many classes. It is worked
/// out once here, and not for each word of each request.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Opening {
    pub kind: Kind,
    /// In a very large pack, the classes that `kind` leaves out.
    pub further_kinds: Span,
    /// Itself and its classes, where some pattern expects them after its start.
    pub symbols: Filter,
    /// A rule of which it is a whole phrase. Any other is among the moves.
    pub rule: Option<RuleId>,
    /// The patterns that it begins, or that it completes only in some places or with a value.
    pub moves: Span,
    /// What any of those moves needs next.
    pub needs: Filter,
}

/// One step of a pattern.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Move {
    pub slot: Option<Slot>,
    pub state: State,
    /// A rule that has matched on coming here.
    pub rule: Option<RuleId>,
    /// Any other patterns that end here.
    pub accepts: Span,
    /// The symbols that lead on from here, and [`Filter::ANYTHING`] if a pattern ends.
    pub needs: Filter,
}

/// A set of symbols that may seem to hold more than it does, which spares most searches.
/// About the reserved symbols it is exact.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Filter {
    /// Classes and numbers are few and met often, so they are kept apart from the many words.
    pub classes: u64,
    pub words: u64,
}

impl Filter {
    /// Stands for whatever comes next, the end of the text included.
    pub const ANYTHING: Self = Self {
        classes: 1 << 63,
        words: 0,
    };

    pub const fn reserved(symbol: Symbol) -> Self {
        Self {
            classes: 1 << symbol,
            words: 0,
        }
    }

    /// For the class that is so many among those that patterns expect.
    pub fn class(place: u32) -> Self {
        Self::reserved(reserved::COUNT + place % (63 - reserved::COUNT))
    }

    pub fn word(place: u32) -> Self {
        Self {
            classes: 0,
            words: 1 << (place % 64),
        }
    }

    pub fn meets(self, other: Self) -> bool {
        self.classes & other.classes | self.words & other.words != 0
    }

    pub fn without(self, other: Self) -> Self {
        Self {
            classes: self.classes & !other.classes,
            words: self.words & !other.words,
        }
    }
}

impl BitOr for Filter {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            classes: self.classes | other.classes,
            words: self.words | other.words,
        }
    }
}

impl FromIterator<Filter> for Filter {
    fn from_iter<I: IntoIterator<Item = Self>>(filters: I) -> Self {
        filters.into_iter().fold(Self::default(), Self::bitor)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Slot {
    /// `None` for `{number}`, and inside a list, whose members go where the list does.
    pub field: Option<FieldId>,
    pub part: Part,
}

/// What a slot's value is to its field.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Part {
    One,
    /// The end of a range that the value before it began.
    To,
    From,
    First,
    Last,
    /// A date with no year, or a weekday, is the last one and not the next.
    Past,
    /// It goes into a duration, a date or a time, and to no field.
    Of(TimePart),
}

/// The numbers that a slot takes, and what it multiplies them by.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Scale {
    pub min: f64,
    pub max: f64,
    pub step: Option<f64>,
    pub times: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Moment {
    Duration,
    Date,
    Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Accept {
    pub outcome: Outcome,
    pub opens_clause: bool,
    pub closes_clause: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Outcome {
    Rule(RuleId),
    Class(Symbol),
    /// A word for a value: its class, and an index into `constants`.
    Constant(Symbol, u32),
    /// A number, if it is on the scale at this index.
    Scaled(Symbol, u32),
    /// Parts that may make a duration, a date or a time.
    Moment(Symbol, Moment),
}

impl Accept {
    pub fn is_anchored(self) -> bool {
        self.opens_clause || self.closes_clause
    }
}

pub(crate) fn transition(state: State, kind: Kind) -> u64 {
    u64::from(state) << 32 | u64::from(kind)
}

impl Automaton {
    pub fn opening(&self, symbol: Symbol) -> &Opening {
        &self.openings[self.opening_of[symbol as usize] as usize]
    }

    pub fn following(&self, state: State, kind: Kind) -> &[Move] {
        &self.moves[self.transitions.get(transition(state, kind)).into()]
    }
}
