//! How far a pattern has come, and the values that it has met.

use std::ops::Range;

use smallvec::SmallVec;
use unicode_normalization::UnicodeNormalization;

use crate::base::limits::TOKEN_BITS;
use crate::pack::Pack;
use crate::pack::automaton::{Part, Slot};
use crate::pack::item::Scalar;
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::text::tokens::Tokens;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Path {
    pub end: u32,
    /// One more than an index into the [`Captures`]; 0 for none.
    capture: u32,
    /// Its slips, values and skipped words in one number, so that one sum joins two paths.
    counts: u64,
}

const SKIP: u64 = 1;
const VALUE: u64 = SKIP << TOKEN_BITS;
const SLIP: u64 = VALUE << TOKEN_BITS;

impl Path {
    /// Words that are no value.
    pub(super) fn words(end: usize, slip: bool) -> Self {
        Self {
            end: end as u32,
            capture: 0,
            counts: SLIP * u64::from(slip),
        }
    }

    pub(super) fn skipping_to(self, end: u32) -> Self {
        Self {
            end,
            counts: self.counts + SKIP,
            ..self
        }
    }

    pub fn has_slip(self) -> bool {
        self.counts >= SLIP
    }

    pub fn values(self) -> u32 {
        (self.counts % SLIP / VALUE) as u32
    }

    pub fn skips(self) -> u32 {
        (self.counts % VALUE) as u32
    }

    /// No slip is better than some, then fewer values, then fewer skipped words.
    pub(super) fn is_as_good_as(self, other: Self) -> bool {
        (self.has_slip(), self.counts % SLIP) <= (other.has_slip(), other.counts % SLIP)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Content {
    Number(i64),
    /// These tokens, found as this symbol.
    Text {
        symbol: Symbol,
        start: u32,
        end: u32,
    },
    /// An index into the automaton's constants.
    Constant(u32),
}

/// The values of every path. A longer path points at those that it is made of.
#[derive(Debug, Clone, Default)]
pub(super) struct Captures(Vec<Capture>);

#[derive(Debug, Clone, Copy)]
enum Capture {
    Value(Content),
    /// The values of `before`, then those of `next`, which fill `slot`.
    Joined {
        before: u32,
        next: u32,
        slot: Slot,
    },
}

const NO_SLOT: Slot = Slot {
    field: None,
    part: Part::One,
};

impl Captures {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The same words as `path`, as one value.
    pub fn value(&mut self, path: Path, content: Content) -> Path {
        Path {
            end: path.end,
            capture: self.add(Capture::Value(content)),
            counts: path.counts - u64::from(path.values()) * VALUE + VALUE,
        }
    }

    /// One path and then another, whose values may fill a slot.
    #[inline(always)]
    pub fn join(&mut self, before: Path, next: Path, slot: Option<Slot>) -> Path {
        let capture = match slot {
            None if before.capture == 0 || next.capture == 0 => before.capture | next.capture,
            _ => self.add(Capture::Joined {
                before: before.capture,
                next: next.capture,
                slot: slot.unwrap_or(NO_SLOT),
            }),
        };
        Path {
            end: next.end,
            capture,
            counts: before.counts + next.counts,
        }
    }

    #[inline(always)]
    fn add(&mut self, capture: Capture) -> u32 {
        self.0.push(capture);
        self.0.len() as u32
    }

    /// The values of a path, in the order said.
    pub fn of(&self, path: Path) -> impl Iterator<Item = (Slot, Content)> {
        let (mut at, mut slot) = (path.capture, NO_SLOT);
        let mut later: SmallVec<[(u32, Slot); 8]> = SmallVec::new();
        std::iter::from_fn(move || {
            loop {
                if at == 0 {
                    (at, slot) = later.pop()?;
                }
                match self.0[at as usize - 1] {
                    Capture::Value(content) => {
                        at = 0;
                        return Some((slot, content));
                    }
                    Capture::Joined {
                        before,
                        next,
                        slot: own,
                    } => {
                        let own = own.within(slot);
                        if before == 0 {
                            (at, slot) = (next, own);
                        } else {
                            later.push((next, own));
                            at = before;
                        }
                    }
                }
            }
        })
    }
}

impl Slot {
    /// A slot of a list takes its field from the slot that the list fills.
    fn within(self, outer: Self) -> Self {
        Self {
            field: self.field.or(outer.field),
            part: self.part,
        }
    }
}

impl Content {
    pub fn scalar(self, pack: &Pack, tokens: &Tokens, text: &str) -> Scalar {
        match self {
            Self::Constant(index) => pack.automaton.constants[index as usize].1.clone(),
            Self::Number(number) => Scalar::Int(number),
            Self::Text { symbol, start, end } => {
                text_value(symbol, start as usize..end as usize, tokens, text)
            }
        }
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
