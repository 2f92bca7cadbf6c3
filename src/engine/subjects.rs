//! Doubts about what a request as a whole does with its subjects.

use std::ops::Range;

use super::{Account, Fate, Piece, Polarity, Reading, Statement};
use crate::pack::format::table::Cue;
use crate::pack::{Cause, Pack};

pub(super) fn doubt(reading: &mut Reading, pack: &Pack) {
    if let Some(bytes) = options_per_subject(reading, pack) {
        reading.doubt(Cause::OPTIONS_PER_SUBJECT, bytes, None);
    }
    if let Some(bytes) = negated_order(reading, pack) {
        reading.doubt(Cause::LOOSE_NEGATION, bytes, None);
    }
}

/// An option may be meant for one subject of several: it stands between two ("epic 2 with e2e,
/// and epic 3"), after one that is named again ("4-1 and 4-2, 4-1 without review"), or in one
/// order of two ("e2e for 2-1, then run 2-2").
fn options_per_subject(reading: &Reading, pack: &Pack) -> Option<Range<usize>> {
    let said = reading
        .statements
        .iter()
        .filter(|statement| statement.piece().is_some());
    let subjects = said.clone().filter(|statement| {
        statement.fate == Fate::Stands
            && !statement.is_weak()
            && pack.field(statement.field).lists_subjects()
    });
    let (first, last) = (subjects.clone().next()?, subjects.clone().next_back()?);
    let same = |other: &Statement| (other.field, &other.item) == (last.field, &last.item);
    if subjects.clone().all(same) {
        return None;
    }
    let is_named_again = subjects.filter(|other| same(other)).count() > 1;
    let mut options = said.filter(|statement| {
        matches!(statement.fate, Fate::Stands | Fate::Outweighed)
            && !pack.field(statement.field).is_list
    });
    let (from, to) = (first.piece()?, last.piece()?);
    let clause = reading.pieces[from].clause;
    let orders_anew =
        |piece: &Piece| piece.is(Cue::Action) || piece.clause > clause && piece.is(Cue::Request);
    let between = reading.pieces.get(from..to).unwrap_or_default();
    let is_for_one = |option: &Statement| {
        let is_with = |subject: usize| {
            let own = option.piece().map(|piece| reading.pieces[piece].clause);
            own == Some(reading.pieces[subject].clause) && between.iter().any(orders_anew)
        };
        if option.bytes.start < first.bytes.end {
            return is_with(from);
        }
        is_named_again || option.bytes.end <= last.bytes.start || is_with(to)
    };
    // "Skip review for epic 8, but keep it for epic 10".
    let contrasts = |piece: &Piece| piece.is(Cue::Affirm) || piece.is(Cue::Keep);
    let is_contrasted = options.clone().next().is_some() && between.iter().any(contrasts);
    (is_contrasted || options.any(is_for_one)).then_some(first.bytes.start..last.bytes.end)
}

/// "Don't canary the api": with no other verb, what is negated before the subject is the order itself.
fn negated_order(reading: &Reading, pack: &Pack) -> Option<Range<usize>> {
    let pieces = &reading.pieces;
    let negator = pieces
        .iter()
        .position(|piece| piece.role.negates() && piece.account == Account::Read)?;
    let negated =
        (negator..pieces.len()).find(|&index| pieces[index].polarity != Polarity::Plain)?;
    let mut subjects = reading
        .standing()
        .filter(|said| pack.field(said.field).subject)
        .filter_map(Statement::piece);
    let subject = subjects.next()?;
    let mut others = pieces[..negator].iter().chain(&pieces[negated..]);
    let is_ordered = others.any(|piece| piece.is(Cue::Action) && piece.account == Account::Read);
    (subject >= negated && pieces[subject].clause == pieces[negator].clause && !is_ordered)
        .then(|| reading.bytes(negator).start..reading.bytes(subject).end)
}
