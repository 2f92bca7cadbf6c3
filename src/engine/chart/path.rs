//! How far a pattern has come, and the values that it has met.

use smallvec::SmallVec;

use crate::pack::automaton::{Part, Slot};
use crate::pack::lexicon::Symbol;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Path {
    pub end: u32,
    /// One more than an index into the [`Captures`]; 0 for none.
    capture: u32,
    /// What its skipped words, free text and names add to its points.
    pub points: i32,
    values: u8,
    /// How many of its values are the first of a slot.
    slots: u8,
    slip: bool,
    pub(super) ends_in_text: bool,
}

/// So a phrase as written beats one that passes over a word.
const SKIPPED_WORD: i32 = -1;

impl Path {
    /// Words that are no value.
    pub(super) fn words(end: usize, slip: bool) -> Self {
        Self {
            end: end as u32,
            slip,
            ..Self::default()
        }
    }

    pub(super) fn skipping_to(self, end: u32) -> Self {
        Self {
            end,
            ..self.earning(SKIPPED_WORD)
        }
    }

    pub(super) fn earning(self, points: i32) -> Self {
        Self {
            points: self.points + points,
            ..self
        }
    }

    pub fn has_slip(self) -> bool {
        self.slip
    }

    pub fn values(self) -> u32 {
        self.values.into()
    }

    /// The members of its lists, but for the first of each.
    pub fn further_values(self) -> i32 {
        self.values.saturating_sub(self.slots.max(1)).into()
    }

    /// No slip is better than some, then fewer values, then more points.
    pub(super) fn is_as_good_as(self, other: Self) -> bool {
        (self.slip, self.values, -self.points) <= (other.slip, other.values, -other.points)
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Content {
    Number(i64),
    /// A number whose digits are in groups.
    Grouped(i64),
    Decimal(f64),
    /// An index into the chart's moments.
    Moment(u32),
    /// A place in one of the chart's lists.
    Name {
        list: u16,
        place: u32,
    },
    /// These tokens, found as this symbol.
    Text {
        symbol: Symbol,
        start: u32,
        end: u32,
    },
    /// An index into the automaton's constants.
    Constant(u32),
    /// The same, for words that have just been found to stand for another value as well.
    Rival(u32),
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
            capture: self.add(Capture::Value(content)),
            values: 1,
            slots: 0,
            ..path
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
            points: before.points + next.points,
            values: before.values.saturating_add(next.values),
            // The end of a range is a further value of the slot before it.
            slots: before.slots.saturating_add(next.slots.max(u8::from(
                slot.is_some_and(|slot| slot.field.is_some() && slot.part != Part::To),
            ))),
            slip: before.slip | next.slip,
            ends_in_text: next.ends_in_text,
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
