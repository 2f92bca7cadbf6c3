//! Weighing evidence: scopes scale each clue by its neighbours, and verdicts count the totals.

use std::ops::Range;

use smallvec::SmallVec;

use crate::pack::RuleId;
use crate::pack::format::weighing::Near;
use crate::pack::weighing::{Kinds, Scope, Verdict, Weighing};

/// Evidence lighter than this still counts in the totals, but meets no scope's condition.
const PRESENT: f64 = 0.5;

/// A stretch of text that is no filler, and what it is evidence of.
#[derive(Debug, Clone)]
pub(crate) struct Clue {
    pub bytes: Range<usize>,
    pub rule: Option<RuleId>,
    pub clause: u32,
    pub sentence: u32,
    pub evidence: SmallVec<[Evidence; 2]>,
    /// The scopes that scaled it, as indexes into the pack's.
    pub scaled_by: SmallVec<[usize; 2]>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Evidence {
    /// A set of one.
    pub kind: Kinds,
    /// From 0 to 1.
    pub weight: f64,
}

impl Clue {
    /// The kinds that it is clearly evidence of.
    pub fn kinds(&self) -> Kinds {
        let present = self.evidence.iter().filter(|one| one.weight >= PRESENT);
        present.fold(0, |set, one| set | one.kind)
    }

    pub fn is(&self, kinds: Kinds) -> bool {
        self.kinds() & kinds != 0
    }

    /// Its heaviest evidence of any of these kinds.
    pub fn weight(&self, kinds: Kinds) -> f64 {
        let of_kinds = self.evidence.iter().filter(|one| one.kind & kinds != 0);
        of_kinds.map(|one| one.weight).fold(0.0, f64::max)
    }

    fn scale(&mut self, index: usize, scope: &Scope) {
        for one in &mut self.evidence {
            if one.kind & scope.of != 0 {
                one.weight *= scope.times;
            }
        }
        self.scaled_by.push(index);
    }
}

/// Scales the clues by every scope that holds. Within a stage, order decides nothing.
pub(crate) fn apply_scopes(clues: &mut [Clue], weighing: &Weighing) {
    let mut first = 0;
    for stage in weighing.scopes.chunk_by(|a, b| a.stage == b.stage) {
        let views = views(clues);
        for (clue, view) in clues.iter_mut().zip(views) {
            for (index, scope) in (first..).zip(stage) {
                if clue.weight(scope.of) > 0.0
                    && scope.when.iter().all(|near| view.has(near))
                    && !scope.unless.iter().any(|near| view.has(near))
                {
                    clue.scale(index, scope);
                }
            }
        }
        first += stage.len();
    }
}

/// What lies on one side of a clue.
#[derive(Debug, Clone, Copy, Default)]
struct Side {
    /// `None` at the edge of the clause.
    neighbour: Option<Kinds>,
    clause: Kinds,
    sentence: Kinds,
    text: Kinds,
}

struct View {
    own: Kinds,
    left: Side,
    right: Side,
}

fn views(clues: &[Clue]) -> Vec<View> {
    let (left, right) = (sides(clues.iter()), sides(clues.iter().rev()));
    let both = left.into_iter().zip(right.into_iter().rev());
    let view = |(clue, (left, right)): (&Clue, _)| View {
        own: clue.kinds(),
        left,
        right,
    };
    clues.iter().zip(both).map(view).collect()
}

/// For each clue, what has been passed on the way to it.
fn sides<'c>(clues: impl Iterator<Item = &'c Clue>) -> Vec<Side> {
    let (mut side, mut place) = (Side::default(), (0, 0));
    let pass = |clue: &Clue| {
        if clue.clause != place.0 {
            (side.neighbour, side.clause) = (None, 0);
        }
        if clue.sentence != place.1 {
            side.sentence = 0;
        }
        let (seen, own) = (side, clue.kinds());
        place = (clue.clause, clue.sentence);
        side = Side {
            neighbour: Some(own),
            clause: seen.clause | own,
            sentence: seen.sentence | own,
            text: seen.text | own,
        };
        seen
    };
    clues.map(pass).collect()
}

impl View {
    fn has(&self, near: &Near<Kinds>) -> bool {
        let Self { own, left, right } = *self;
        let found = match *near {
            Near::Opens => return left.neighbour.is_none(),
            Near::Own(kinds) => kinds & own,
            Near::Previous(kinds) => kinds & left.neighbour.unwrap_or(0),
            Near::Next(kinds) => kinds & right.neighbour.unwrap_or(0),
            Near::Earlier(kinds) => kinds & left.clause,
            Near::Later(kinds) => kinds & right.clause,
            Near::Sentence(kinds) => kinds & (left.sentence | right.sentence),
            Near::Before(kinds) => kinds & left.text,
            Near::After(kinds) => kinds & right.text,
        };
        found != 0
    }
}

/// How strongly a text shows each kind of evidence, from 0 to 1.
#[derive(Debug, Clone)]
pub(crate) struct Totals([f64; Kinds::BITS as usize]);

impl Totals {
    pub fn of(clues: &[Clue]) -> Self {
        let mut totals = Self([0.0; Kinds::BITS as usize]);
        for one in clues.iter().flat_map(|clue| &clue.evidence) {
            totals.add(one.kind, one.weight);
        }
        totals
    }

    /// Each piece of evidence closes its share of what is left, so repeats never pass 1.
    pub fn add(&mut self, kinds: Kinds, weight: f64) {
        for index in members(kinds) {
            self.0[index] += (1.0 - self.0[index]) * weight;
        }
    }

    pub fn strongest(&self, kinds: Kinds) -> f64 {
        members(kinds).map(|at| self.0[at]).fold(0.0, f64::max)
    }

    pub fn shows(&self, kinds: Kinds) -> bool {
        self.strongest(kinds) >= PRESENT
    }

    /// How far a row of the decision table holds.
    pub fn support(&self, verdict: &Verdict) -> f64 {
        let weakest = members(verdict.when).map(|at| self.0[at]);
        weakest.fold(1.0, f64::min) * (1.0 - self.strongest(verdict.unless))
    }
}

fn members(mut kinds: Kinds) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (kinds != 0).then(|| kinds.trailing_zeros() as usize)?;
        kinds &= kinds - 1;
        Some(lowest)
    })
}
