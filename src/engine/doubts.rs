//! Accounting for every word: whatever is unknown, guessed or at odds with the rest raises a doubt.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Doubt, Fate, Origin, Piece, Polarity, Reading, Statement};
use crate::rules::format::table::Cue;
use crate::rules::pack::field::FieldId;
use crate::rules::pack::item::Item;
use crate::rules::pack::{Cause, Check, Pack, Role, Rule, RuleId};

/// Bounds the search for a statement that agrees, so that a long list costs linear time.
const MOST_COMPARED: usize = 32;

/// Whether each rule has the company that its doubt needs: one search of the text, however often it matches.
type Company = FxHashMap<RuleId, bool>;

pub(super) fn raise(reading: &mut Reading, pack: &Pack) {
    if reading.has_slip
        | reading.roles.has(Role::Doubt)
        | reading.roles.has(Role::Unknown)
        | reading.roles.has_any([Cue::Colour, Cue::Or])
    {
        of_pieces(reading, pack);
    }
    for index in 0..reading.statements.len() {
        let statement = &reading.statements[index];
        if let Some(cause) = of_statement(reading, statement, pack) {
            reading.doubt(cause, statement.bytes.clone(), Some(statement.field));
        }
    }
    if let Some(bytes) = options_per_subject(reading, pack) {
        reading.doubt(Cause::OPTIONS_PER_SUBJECT, bytes, None);
    }
    if let Some(bytes) = only_talked_about(reading, pack) {
        reading.doubt(Cause::NO_ORDER, bytes, None);
    }
    if let Some(bytes) = talk_between_subjects(reading, pack) {
        reading.doubt(Cause::UNKNOWN_WORDS, bytes, None);
    }
    conflicts(reading, pack);
    reading.doubts.sort_by_key(|doubt| doubt.bytes.start);
}

#[inline(never)]
fn of_pieces(reading: &mut Reading, pack: &Pack) {
    let mut company = Company::default();
    for index in 0..reading.pieces.len() {
        of_piece(reading, index, pack, &mut company);
    }
}

fn of_piece(reading: &mut Reading, index: usize, pack: &Pack, company: &mut Company) {
    let piece = &reading.pieces[index];
    let cause = match (piece.role, piece.rule(pack)) {
        (Role::Unknown, _) => return unknown_words(reading, index),
        (Role::Cue(Cue::Colour), _)
            if reading
                .pieces
                .get(index + 1)
                .is_some_and(|next| next.is(Cue::Subset)) =>
        {
            return unknown_words(reading, index);
        }
        (Role::Cue(Cue::Or), _)
            if piece.aside.is_none() && leaves_a_choice(&reading.pieces, index) =>
        {
            Cause::OPEN_CHOICE
        }
        (_, Some(rule)) if let Some(cause) = rule.doubt => {
            if !doubt_holds(rule, piece, &reading.pieces, company) {
                return;
            }
            if cause == Cause::UNKNOWN_WORDS {
                return unknown_words(reading, index);
            }
            cause
        }
        (Role::Cue(_), _)
            if !piece.role.is_filler()
                && !piece.is(Cue::Request)
                && piece.aside.is_none()
                && is_slip(reading, piece) =>
        {
            Cause::SLIP
        }
        _ => return,
    };
    reading.doubt(cause, reading.bytes(index), None);
}

fn doubt_holds(rule: &Rule, piece: &Piece, pieces: &[Piece], company: &mut Company) -> bool {
    // "No review" is not the other action that "review" alone would be.
    piece.polarity == Polarity::Plain
        && !(rule.harmless_in_aside && piece.aside.is_some())
        && piece.matched.is_some_and(|(id, _)| {
            *company
                .entry(id)
                .or_insert_with(|| has_company(rule, pieces))
        })
}

fn has_company(rule: &Rule, pieces: &[Piece]) -> bool {
    let matching = |rules: &[RuleId], piece: &Piece| {
        piece.matched.is_some_and(|(rule, _)| rules.contains(&rule))
    };
    let is_company =
        |other: &Piece| other.polarity != Polarity::Negated && matching(&rule.only_with, other);
    (rule.unless.is_empty() || !pieces.iter().any(|other| matching(&rule.unless, other)))
        && (rule.only_with.is_empty() || pieces.iter().any(is_company))
}

/// Unknown words that only fillers part are one doubt, so that one question covers them.
fn unknown_words(reading: &mut Reading, index: usize) {
    let (piece, bytes) = (&reading.pieces[index], reading.bytes(index));
    if piece.aside.is_some() {
        if !reading
            .doubts
            .iter()
            .any(|doubt| doubt.cause == Cause::ASIDE)
        {
            reading.doubt(Cause::ASIDE, bytes, None);
        }
        return;
    }
    let before = reading.pieces[..index]
        .iter()
        .rev()
        .take_while(|other| other.clause == piece.clause);
    let continues = before
        .take(8)
        .find(|other| matches!(other.role, Role::Value | Role::Unknown))
        .is_some_and(|other| other.role == Role::Unknown);
    match reading.doubts.last_mut() {
        Some(last) if continues && last.cause == Cause::UNKNOWN_WORDS => last.bytes.end = bytes.end,
        _ => reading.doubt(Cause::UNKNOWN_WORDS, bytes, None),
    }
}

/// "Epic 4 or 5", as against "no e2e or research".
fn leaves_a_choice(pieces: &[Piece], or: usize) -> bool {
    let next = pieces[or + 1..]
        .iter()
        .take(8)
        .find(|piece| piece.role == Role::Value);
    next.is_some_and(|next| next.polarity == Polarity::Plain)
        && pieces[..or].iter().any(|piece| piece.role == Role::Value)
}

fn is_slip(reading: &Reading, piece: &Piece) -> bool {
    piece
        .matched
        .is_some_and(|(_, index)| reading.chart.matches[index].path.has_slip())
}

fn of_statement(reading: &Reading, statement: &Statement, pack: &Pack) -> Option<Cause> {
    let Origin::Phrase(index) = statement.origin else {
        return None;
    };
    let (piece, field) = (&reading.pieces[index], pack.field(statement.field));
    let guesses = |piece: &Piece| {
        piece.polarity != Polarity::Negated && piece.rule(pack).is_some_and(|rule| rule.inferred)
            || (piece.mentioned && !field.subject)
    };
    let is_sure = |other: &Statement| !matches!(other.origin, Origin::Phrase(other) if guesses(&reading.pieces[other]));
    let mut others = reading.stated(statement.field);
    match statement.fate {
        Fate::Stands if is_slip(reading, piece) => Some(Cause::SLIP),
        Fate::Stands
            if guesses(piece)
                && !others
                    .clone()
                    .take(MOST_COMPARED)
                    .any(|other| other.item == statement.item && is_sure(other)) =>
        {
            Some(Cause::INFERRED)
        }
        // It was only mentioned, but it may have been meant too.
        Fate::Outweighed
            if piece.mentioned
                && field.subject
                && !reading
                    .standing()
                    .take(MOST_COMPARED)
                    .any(|other| other.item == statement.item) =>
        {
            Some(Cause::UNKNOWN_WORDS)
        }
        Fate::Negated if field.is_list || !others.any(|other| other.item != statement.item) => {
            Some(Cause::UNCLEAR_NEGATION)
        }
        _ => None,
    }
}

/// An option may be meant for one subject of several: it stands between two ("epic 2 with e2e,
/// and epic 3"), or after one that is named again ("4-1 and 4-2, 4-1 without review").
fn options_per_subject(reading: &Reading, pack: &Pack) -> Option<Range<usize>> {
    let said = reading
        .statements
        .iter()
        .filter(|statement| matches!(statement.origin, Origin::Phrase(_)));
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
    let is_for_one = |option: &Statement| {
        first.bytes.end <= option.bytes.start
            && (is_named_again || option.bytes.end <= last.bytes.start)
    };
    // "Skip review for epic 8, but keep it for epic 10".
    let contrasts = |piece: &Piece| piece.is(Cue::Affirm) || piece.is(Cue::Keep);
    let is_contrasted = options.clone().next().is_some()
        && reading.pieces.iter().any(|piece| {
            let start = reading.tokens.bytes(piece.tokens.clone()).start;
            contrasts(piece) && first.bytes.end <= start && start < last.bytes.start
        });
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
        .filter_map(|statement| match statement.origin {
            Origin::Phrase(piece) => Some(reading.pieces[piece].clause),
            _ => None,
        });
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
    let is_option =
        |statement: &Statement| !pack.field(statement.field).subject && !statement.is_weak();
    if !reading.roles.has_any(TALK)
        || reading.pieces.iter().any(orders)
        || reading.standing().any(is_option)
    {
        return None;
    }
    let Origin::Phrase(subject) = reading
        .standing()
        .find(|statement| pack.field(statement.field).subject)?
        .origin
    else {
        return None;
    };
    let clause = reading.pieces[subject].clause;
    let talks = |piece: &Piece| piece.clause == clause && TALK.iter().any(|&cue| piece.is(cue));
    let talk = reading.pieces.iter().position(talks)?;
    Some(reading.bytes(subject.min(talk)).start..reading.bytes(subject.max(talk)).end)
}

fn conflicts(reading: &mut Reading, pack: &Pack) {
    let stated = reading.stated_among(0);
    for (index, check) in pack
        .checks
        .iter()
        .enumerate()
        .filter(|(_, check)| check.ask & check.may_hold(stated))
    {
        let stated = |field: FieldId| {
            reading
                .stated(field)
                .next()
                .map(|statement| &statement.item)
        };
        if !check.holds(stated, |field| stated(field).is_some()) {
            continue;
        }
        // What is given precisely is meant as given.
        let in_prose = check
            .fields()
            .flat_map(|field| reading.stated(field))
            .filter(|statement| matches!(statement.origin, Origin::Phrase(_)));
        if let Some(bytes) = in_prose
            .map(|statement| statement.bytes.clone())
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        {
            reading.doubts.push(Doubt {
                cause: Cause::CONFLICT,
                bytes,
                field: check.fields().next(),
                check: Some(index),
                settled: false,
            });
        }
    }
}

impl Check {
    pub fn fields(&self) -> impl Iterator<Item = FieldId> {
        self.when
            .iter()
            .map(|(field, _)| *field)
            .chain(self.stated.iter().copied())
    }

    /// Whether it could hold, given [which of the first fields](Reading::stated_among) are stated.
    pub fn may_hold(&self, stated: u64) -> bool {
        self.needs & !stated == 0
    }

    pub fn holds<'v>(
        &self,
        value: impl Fn(FieldId) -> Option<&'v Item>,
        is_stated: impl Fn(FieldId) -> bool,
    ) -> bool {
        self.when
            .iter()
            .all(|(field, item)| value(*field) == Some(item))
            && self.stated.iter().copied().all(is_stated)
    }
}
