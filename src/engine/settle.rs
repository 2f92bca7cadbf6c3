//! Deciding which statements stand, where several speak of one field.
//!
//! In order: a correction replaces what it corrects, a flag overrides prose, a firm statement
//! outweighs a weak one, and what still disagrees is a contradiction, in which the last stands.

use smallvec::{SmallVec, smallvec};

use super::{Fate, Firmness, Piece, Reading, Statement};
use crate::pack::field::FieldId;
use crate::pack::format::table::Cue;
use crate::pack::item::Extent;
use crate::pack::{Cause, Pack, Role};

/// How many pieces after a correction are looked at, to see what it does.
const REACH: usize = 12;

pub(super) fn settle(reading: &mut Reading, pack: &Pack) {
    if reading.roles.has_any([Cue::Correct]) {
        correct(reading, pack);
    }
    if may_compete(&reading.statements, pack) {
        let is_given = |statement: &Statement| statement.piece().is_none();
        prefer(reading, pack, Fate::Overridden, is_given);
        prefer(reading, pack, Fate::Outweighed, |statement| {
            statement.firmness
        });
        contradict(reading, pack);
    }
    for statement in &mut reading.statements {
        if statement.fate == Fate::Stands && !pack.field(statement.field).allows(&statement.item) {
            statement.fate = Fate::Invalid;
        }
    }
}

/// Fields compete in groups: each field alone, but the lists of subjects as one.
fn group(field: FieldId, pack: &Pack) -> usize {
    if pack.field(field).lists_subjects() {
        0
    } else {
        usize::from(field) + 1
    }
}

/// False only where no two statements are of one group.
fn may_compete(statements: &[Statement], pack: &Pack) -> bool {
    let mut seen = 0u64;
    statements.iter().any(|statement| {
        let before = seen;
        seen |= 1 << (group(statement.field, pack) % 64);
        seen == before
    })
}

/// A value for each [`group`].
struct ByGroup<'p, T>(&'p Pack, SmallVec<[T; 24]>);

impl<'p, T: Clone + Default> ByGroup<'p, T> {
    fn new(pack: &'p Pack) -> Self {
        Self(pack, smallvec![T::default(); pack.fields.len() + 1])
    }

    fn of(&mut self, field: FieldId) -> &mut T {
        &mut self.1[group(field, self.0)]
    }
}

fn stands(statement: &&mut Statement) -> bool {
    statement.fate == Fate::Stands
}

/// In each group, the statements that `rank` lower than another meet `fate`.
#[inline(never)]
fn prefer<R: Ord + Copy + Default>(
    reading: &mut Reading,
    pack: &Pack,
    fate: Fate,
    rank: impl Fn(&Statement) -> R,
) {
    let mut highest = ByGroup::<R>::new(pack);
    for statement in reading.standing() {
        let highest = highest.of(statement.field);
        *highest = rank(statement).max(*highest);
    }
    for statement in reading.statements.iter_mut().filter(stands) {
        if rank(statement) < *highest.of(statement.field) {
            statement.fate = fate;
        }
    }
}

/// How many statements the attempt last met has made.
#[derive(Clone, Copy, Default)]
struct Tally {
    attempt: usize,
    count: usize,
    has_range: bool,
}

impl Tally {
    /// Counts a statement of `attempt`, and gives that attempt's count so far.
    fn add(&mut self, attempt: usize) -> usize {
        if attempt != self.attempt {
            *self = Self {
                attempt,
                ..Self::default()
            };
        }
        self.count += 1;
        self.count
    }
}

#[inline(never)]
fn correct(reading: &mut Reading, pack: &Pack) {
    let cues: Vec<usize> = (0..reading.pieces.len())
        .filter(|&index| reading.pieces[index].is(Cue::Correct))
        .collect();
    // Statements between the same two corrections are of one attempt.
    let attempt = |statement: &Statement| {
        let piece = statement.piece()?;
        Some(cues.partition_point(|&cue| cue <= piece))
    };
    // "Epic 7, or rather all stories": a weak subject replaces none.
    let corrects = |statement: &&Statement| {
        statement.firmness > Firmness::Weak || !pack.field(statement.field).subject
    };
    let mut latest = ByGroup::<Tally>::new(pack);
    for (statement, attempt) in reading
        .standing()
        .filter(corrects)
        .filter_map(|statement| Some((statement, attempt(statement)?)))
    {
        let tally = latest.of(statement.field);
        tally.add(attempt);
        tally.has_range |= statement.item.extent != Extent::One;
    }
    let mut replaced = ByGroup::<Tally>::new(pack);
    let mut unclear = Vec::new();
    let Reading {
        statements,
        pieces,
        chart,
        ..
    } = reading;
    let path = |piece: &Piece| Some(chart.matches[piece.matched?.1].path);
    for statement in statements.iter_mut().filter(stands) {
        let last = *latest.of(statement.field);
        let Some(attempt) = attempt(statement).filter(|&attempt| attempt < last.attempt) else {
            continue;
        };
        statement.fate = Fate::Corrected;
        let seen = replaced.of(statement.field).add(attempt);
        let cue = cues[last.attempt - 1];
        // "3-1 and 3-2, sorry, 3-3" may replace one or both, and "3-1 to 3-5, no, 3-6" one end.
        let is_list = pack.field(statement.field).is_list;
        let is_partial = is_list
            && (seen == last.count + 1 || statement.item.extent != Extent::One && !last.has_range);
        let after = &pieces[cue..pieces.len().min(cue + REACH)];
        let earlier = statement.piece().and_then(|piece| path(&pieces[piece]));
        let mut later = after.iter().filter_map(path);
        let leans = earlier.is_some_and(|earlier| later.any(|it| chart.leans_on(it, earlier)));
        let extends = is_list && leads_with(after, &[Cue::Affirm, Cue::Keep]);
        if is_partial || extends || leans || seen == 1 && adds(after) {
            unclear.push((cue, statement.field));
        }
    }
    for (cue, field) in unclear {
        reading.doubt(Cause::UNCLEAR_CORRECTION, reading.bytes(cue), Some(field));
    }
    // "Epic 5... never mind" takes something back, and puts nothing in its place.
    let mut attempts = reading.statements.iter().filter_map(attempt);
    let (first, last) = (attempts.clone().next(), attempts.next_back());
    let replaces = reading
        .statements
        .iter()
        .any(|statement| statement.fate == Fate::Corrected);
    if let Some(&cue) = cues.last().filter(|_| {
        first.is_some_and(|first| first < cues.len()) && (last < Some(cues.len()) || !replaces)
    }) {
        reading.doubt(Cause::UNCLEAR_CORRECTION, reading.bytes(cue), None);
    }
}

/// Whether one of these cues comes before any value.
fn leads_with(pieces: &[Piece], cues: &[Cue]) -> bool {
    let mut lead = pieces.iter().take_while(|it| it.role != Role::Value);
    lead.any(|piece| cues.iter().any(|&cue| piece.is(cue)))
}

/// Whether what follows a correction adds to what was said: "sorry, and 3-3", "wait, 3-3 too".
fn adds(after: &[Piece]) -> bool {
    let Some(value) = after.iter().find(|it| it.role == Role::Value) else {
        return false;
    };
    let clause = after.iter().rev().filter(|it| it.clause == value.clause);
    let mut trailing = clause.take_while(|it| it.role != Role::Value);
    leads_with(after, &[Cue::And]) || trailing.any(|it| it.is(Cue::And) || it.is(Cue::First))
}

#[inline(never)]
fn contradict(reading: &mut Reading, pack: &Pack) {
    let mut last_said: SmallVec<[Option<usize>; 24]> = smallvec![None; pack.fields.len()];
    for index in (0..reading.statements.len()).rev() {
        let Statement { field, fate, .. } = reading.statements[index];
        if fate != Fate::Stands || pack.field(field).is_list {
            continue;
        }
        let last = *last_said[usize::from(field)].get_or_insert(index);
        let (earlier, later) = (&reading.statements[index], &reading.statements[last]);
        if earlier.item == later.item {
            continue;
        }
        let bytes = earlier.bytes.start..later.bytes.end;
        reading.statements[index].fate = Fate::Contradicted;
        if !reading
            .doubts
            .iter()
            .any(|doubt| doubt.cause == Cause::CONTRADICTION && doubt.field == Some(field))
        {
            reading.doubt(Cause::CONTRADICTION, bytes, Some(field));
        }
    }
}
