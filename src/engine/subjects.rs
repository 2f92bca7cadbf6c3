//! Doubts about what a request as a whole does with its subjects.

use std::ops::Range;

use super::{Fate, Piece, Polarity, Reading, Statement};
use crate::rules::format::table::Cue;
use crate::rules::pack::{Cause, Pack, Role};

pub(super) fn doubt(reading: &mut Reading, pack: &Pack) {
    if let Some(bytes) = options_per_subject(reading, pack) {
        reading.doubt(Cause::OPTIONS_PER_SUBJECT, bytes, None);
    }
    if let Some(bytes) = only_talked_about(reading, pack) {
        reading.doubt(Cause::NO_ORDER, bytes, None);
    }
    if let Some(bytes) = talk_between_subjects(reading, pack) {
        reading.doubt(Cause::UNKNOWN_WORDS, bytes, None);
    }
}

/// An option may be meant for one subject of several: it stands between two ("epic 2 with e2e,
/// and epic 3"), after one that is named again ("4-1 and 4-2, 4-1 without review"), or with one
/// that a further order follows ("e2e for 2-1, then run 2-2").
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
        |piece: &Piece| piece.clause > clause && (piece.is(Cue::Action) || piece.is(Cue::Request));
    let between = reading.pieces.get(from..to).unwrap_or_default();
    let is_for_one = |option: &Statement| {
        if option.bytes.start < first.bytes.end {
            let is_with_first = option
                .piece()
                .is_some_and(|piece| reading.pieces[piece].clause == clause);
            return is_with_first && between.iter().any(orders_anew);
        }
        is_named_again || option.bytes.end <= last.bytes.start
    };
    // "Skip review for epic 8, but keep it for epic 10".
    let contrasts = |piece: &Piece| piece.is(Cue::Affirm) || piece.is(Cue::Keep);
    let is_contrasted = options.clone().next().is_some() && between.iter().any(contrasts);
    (is_contrasted || options.any(is_for_one)).then_some(first.bytes.start..last.bytes.end)
}

/// "Epic 4, oh I got mixed up, epic 2": small talk between two subjects may be taking the first back.
fn talk_between_subjects(reading: &Reading, pack: &Pack) -> Option<Range<usize>> {
    if !reading.roles.has(Role::Unknown) {
        return None;
    }
    let mut clauses = reading
        .standing()
        .filter(|statement| pack.field(statement.field).subject)
        .filter_map(|statement| Some(reading.pieces[statement.piece()?].clause));
    let between = clauses.next()? + 1..clauses.next_back()?;
    let is_talk = |piece: &Piece| {
        piece.role == Role::Unknown && piece.aside.is_some() && between.contains(&piece.clause)
    };
    reading
        .pieces
        .iter()
        .position(is_talk)
        .map(|piece| reading.bytes(piece))
}

/// "Epic 3 is late": a subject that is talked about, in a text that asks for nothing.
fn only_talked_about(reading: &Reading, pack: &Pack) -> Option<Range<usize>> {
    const TALK: [Cue; 4] = [Cue::Chatter, Cue::Colour, Cue::Remark, Cue::So];
    let orders = |piece: &Piece| piece.is(Cue::Action) && piece.aside.is_none();
    if !reading.roles.has_any(TALK) || reading.pieces.iter().any(orders) {
        return None;
    }
    let is_subject = |statement: &&Statement| pack.field(statement.field).subject;
    let subject = reading.standing().find(is_subject)?.piece()?;
    // An option is an order in itself, unless a verb tells it of the subject: "epic 3 has e2e".
    let is_told = |option: usize| {
        let span = &reading.pieces[subject.min(option)..=subject.max(option)];
        let tells = |piece: &Piece| piece.is(Cue::Chatter) && piece.aside.is_none();
        span.iter()
            .all(|piece| piece.clause == span[0].clause && piece.polarity == Polarity::Plain)
            && span.iter().any(tells)
    };
    let mut options = reading
        .standing()
        .filter(|statement| !is_subject(statement) && !statement.is_weak());
    if options.any(|option| !option.piece().is_some_and(is_told)) {
        return None;
    }
    let clause = reading.pieces[subject].clause;
    let talks = |piece: &Piece| piece.clause == clause && TALK.iter().any(|&cue| piece.is(cue));
    let talk = reading.pieces.iter().position(talks)?;
    Some(reading.bytes(subject.min(talk)).start..reading.bytes(subject.max(talk)).end)
}
