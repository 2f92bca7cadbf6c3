//! Weighing evidence: scopes scale each clue by its neighbours, and verdicts count the totals.

use std::ops::Range;

use smallvec::SmallVec;

use super::confidence::Score;
use crate::pack::format::weighing::Near;
use crate::pack::intent::IntentId;
use crate::pack::weighing::{Kinds, Scope, Verdict, Weighing};
use crate::pack::{Pack, RuleId};

/// Evidence lighter than this still counts in the totals, but meets no scope's condition.
const PRESENT: f64 = 0.5;
/// Evidence lighter than this is not worth quoting, and breaks no tie.
pub(crate) const NOTABLE: f64 = 0.3;
/// The points from which a row is given as a reason.
const TELLING: f64 = 1.0;
/// The points from which a value of an `Enum` is taken to apply.
pub(crate) const APPLIES: f64 = 0.5;

/// Some clues as the scopes leave them, and their totals.
#[derive(Debug, Clone, Default)]
pub(crate) struct Weighed {
    pub clues: Vec<Clue>,
    pub totals: Totals,
}

impl Weighed {
    pub fn of(clues: &[Clue], pack: &Pack) -> Self {
        let (mut clues, mut totals) = (clues.to_vec(), Totals::default());
        apply_scopes(&mut clues, &pack.weighing);
        for one in clues.iter().flat_map(|clue| &clue.evidence) {
            totals.add(one.kind, one.weight);
        }
        Self { clues, totals }
    }
}

/// A stretch of text that is no filler, and what it is evidence of.
#[derive(Debug, Clone)]
pub(crate) struct Clue {
    pub bytes: Range<usize>,
    pub rule: Option<RuleId>,
    pub clause: u32,
    pub sentence: u32,
    /// A negation reached it, so it is evidence of nothing.
    pub is_negated: bool,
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
fn apply_scopes(clues: &mut [Clue], weighing: &Weighing) {
    let mut first = 0;
    for stage in weighing.scopes.chunk_by(|a, b| a.stage == b.stage) {
        let views = views(clues);
        for (clue, view) in clues.iter_mut().zip(views) {
            let own = clue.evidence.iter().fold(0, |set, one| set | one.kind);
            for (index, scope) in (first..).zip(stage) {
                if own & scope.of != 0
                    && clue.weight(scope.of) > 0.0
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
pub(crate) struct Totals {
    by_kind: [f64; Kinds::BITS as usize],
    /// The kinds that anything has been added to.
    present: Kinds,
    /// For each intent, whether the fitted weights let it be high. Empty where they have no say.
    pub backing: Vec<bool>,
}

impl Default for Totals {
    fn default() -> Self {
        Self {
            by_kind: [0.0; Kinds::BITS as usize],
            present: 0,
            backing: Vec::new(),
        }
    }
}

impl Totals {
    /// Each piece of evidence closes its share of what is left, so repeats never pass 1.
    pub fn add(&mut self, kinds: Kinds, weight: f64) {
        self.present |= kinds;
        for index in members(kinds) {
            self.by_kind[index] += (1.0 - self.by_kind[index]) * weight;
        }
    }

    pub fn strongest(&self, kinds: Kinds) -> f64 {
        members(kinds & self.present)
            .map(|at| self.by_kind[at])
            .fold(0.0, f64::max)
    }

    pub fn shows(&self, kinds: Kinds) -> bool {
        self.strongest(kinds) >= PRESENT
    }

    /// How far a row of the decision table holds.
    fn support(&self, verdict: &Verdict) -> f64 {
        if verdict.when & !self.present != 0 {
            return 0.0;
        }
        let weakest = members(verdict.when).map(|at| self.by_kind[at]);
        weakest.fold(1.0, f64::min) * (1.0 - self.strongest(verdict.unless))
    }

    /// Each row of the decision table that gives an outcome points, and how many.
    pub fn rows<'p>(
        &self,
        pack: &'p Pack,
        outcome: &str,
    ) -> impl Iterator<Item = (&'p Verdict, f64)> {
        let rows = pack.weighing.by_outcome.get(outcome).into_iter().flatten();
        rows.filter_map(move |&(index, points)| {
            let verdict = &pack.weighing.verdicts[index];
            Some((verdict, points * self.support(verdict))).filter(|row| row.1 != 0.0)
        })
    }

    pub fn points(&self, pack: &Pack, outcome: &str) -> f64 {
        self.rows(pack, outcome).map(|(_, points)| points).sum()
    }

    /// The kinds of evidence behind the rows that speak for an outcome.
    pub fn in_favour(&self, pack: &Pack, outcome: &str) -> Kinds {
        let rows = self.rows(pack, outcome).filter(|row| row.1 >= TELLING);
        let kinds = rows.fold(0, |kinds, (verdict, _)| kinds | verdict.when);
        kinds & !pack.weighing.listed("background")
    }

    /// Ranks the pack's intents, but for one that is known to be wrong.
    pub fn ranking(&self, pack: &Pack, ruled_out: Option<IntentId>) -> Ranking {
        let all = pack.intents.all.iter().enumerate();
        let open = all.filter(|(id, _)| Some(*id) != ruled_out);
        let scored = open.map(|(id, intent)| (id, self.points(pack, &intent.name)));
        let mut ranking = Ranking::new(scored.collect(), pack);
        if let [(first, most), (second, fewer), ..] = ranking.order[..]
            && most - fewer <= pack.weighing.tie_points
            && pack.weighing.ties.iter().any(|tie| {
                (tie.over, tie.winner) == (first, second) && self.strongest(tie.when) >= NOTABLE
            })
        {
            ranking.order.swap(0, 1);
            ranking.rate(pack);
        }
        // A phrase that names an intent needs no backing.
        let is_named = |id| {
            pack.weighing
                .said
                .get(id)
                .is_some_and(|&kind| self.shows(kind))
        };
        if ranking
            .winner()
            .is_some_and(|id| self.backing.get(id) == Some(&false) && !is_named(id))
        {
            ranking.confidence = ranking
                .confidence
                .min(Score::short_of_high(pack.thresholds));
        }
        ranking
    }
}

/// Outcomes by their points. A lead of one point makes one e times as likely as another.
#[derive(Debug, Clone, Default)]
pub(crate) struct Ranking {
    /// Each outcome's index, with its points. The winner is first.
    pub order: Vec<(usize, f64)>,
    /// The winner's share of the odds.
    pub confidence: Score,
    /// That share, where fitted weights gave it, with rivals that are not listed.
    pub best_share: Option<f64>,
}

impl Ranking {
    /// An outcome that is given twice has the more points of the two.
    pub fn new(mut order: Vec<(usize, f64)>, pack: &Pack) -> Self {
        // Adding zero turns -0 into 0.
        order.sort_by(|a, b| (b.1 + 0.0).total_cmp(&(a.1 + 0.0)));
        let mut seen = rustc_hash::FxHashSet::default();
        order.retain(|(outcome, _)| seen.insert(*outcome));
        let confidence = Score::NONE;
        let mut ranking = Self {
            order,
            confidence,
            best_share: None,
        };
        ranking.rate(pack);
        ranking
    }

    fn rate(&mut self, pack: &Pack) {
        let share = match self.order[..] {
            // With no rival, it stands against there being none at all.
            [(_, points)] => 1.0 / (1.0 + (-points).exp()),
            _ => self.shares().next().map_or(0.0, |(_, share)| share),
        };
        self.confidence = Score::new(share, pack.thresholds);
    }

    pub fn winner(&self) -> Option<usize> {
        self.order.first().map(|(outcome, _)| *outcome)
    }

    pub fn shares(&self) -> impl Iterator<Item = (usize, f64)> {
        let most = self.order.first().map_or(0.0, |(_, points)| *points);
        let odds = move |&(outcome, points): &(usize, f64)| (outcome, (points - most).exp());
        let listed = || self.order.iter().map(|one| odds(one).1).sum();
        let all: f64 = self.best_share.map_or_else(listed, f64::recip);
        let each = self.order.iter().map(odds);
        each.map(move |(outcome, odds)| (outcome, odds / all))
    }
}

/// To two decimals, as results give it.
pub(crate) fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

fn members(mut kinds: Kinds) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (kinds != 0).then(|| kinds.trailing_zeros() as usize)?;
        kinds &= kinds - 1;
        Some(lowest)
    })
}
