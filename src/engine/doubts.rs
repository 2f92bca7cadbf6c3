//! Whatever is guessed, at odds with the rest, or named by a rule raises a doubt.

use rustc_hash::FxHashMap;

use super::{Account, Doubt, Fate, Piece, Polarity, Reading, Statement, subjects, unread};
use crate::pack::field::FieldId;
use crate::pack::format::table::Cue;
use crate::pack::{Cause, Pack, Role, Rule, RuleId};

/// Bounds the search for a statement that agrees, so that a long list costs linear time.
const MOST_COMPARED: usize = 32;

/// Whether each rule has the company that its doubt needs: one search of the text, however often it matches.
type Company = FxHashMap<RuleId, bool>;

pub(super) fn raise(reading: &mut Reading, pack: &Pack) {
    // In a message, a question or a stray word is only more evidence, or none.
    if reading.is_message {
        reading.doubts.retain(|doubt| doubt.field.is_some());
        of_pieces(reading, pack);
        if pack.choosing_weights().is_none() {
            return;
        }
    } else if reading.roles.has(Role::Doubt) | reading.roles.has_any([Cue::Or]) {
        of_pieces(reading, pack);
    }
    for index in 0..reading.statements.len() {
        let statement = &reading.statements[index];
        if let Some(cause) = of_statement(reading, statement, pack) {
            reading.doubt(cause, statement.bytes.clone(), Some(statement.field));
        }
    }
    if !reading.is_message {
        subjects::doubt(reading, pack);
    }
    conflicts(reading, pack);
    if !reading.is_message {
        unread::raise(reading);
    }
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
    let is_read = piece.account == Account::Read;
    let cause = match piece.rule(pack) {
        rule if reading.is_message && rule.is_none_or(|rule| rule.is_common) => return,
        Some(rule)
            if let Some(cause) = rule.doubt
                && doubt_holds(rule, piece, &reading.pieces, company) =>
        {
            cause
        }
        _ if piece.is(Cue::Or) && is_read && leaves_a_choice(&reading.pieces, index) => {
            Cause::OPEN_CHOICE
        }
        _ if is_read
            && is_slip(reading, piece)
            && piece.role != Role::Value
            && !piece.role.is_filler()
            && !piece.is(Cue::Request) =>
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
        && (piece.account == Account::Read
            || !rule.harmless_in_aside && rule.doubt != Some(Cause::UNKNOWN_WORDS))
        && piece.matched.is_some_and(|(id, _)| {
            *company
                .entry(id)
                .or_insert_with(|| has_company(rule, pieces))
        })
}

fn has_company(rule: &Rule, pieces: &[Piece]) -> bool {
    let is_among = |rules: &[RuleId], piece: &Piece| {
        piece.account == Account::Read
            && piece.polarity != Polarity::Negated
            && piece.matched.is_some_and(|(rule, _)| rules.contains(&rule))
    };
    let lifts = |other: &Piece| {
        other.account == Account::Read
            && other
                .matched
                .is_some_and(|(id, _)| rule.unless.contains(&id))
    };
    (rule.unless.is_empty() || !pieces.iter().any(lifts))
        && (rule.only_with.is_empty()
            || pieces.iter().any(|other| is_among(&rule.only_with, other)))
}

/// "Epic 4 or 5", as against "no e2e or research".
fn leaves_a_choice(pieces: &[Piece], or: usize) -> bool {
    let next = pieces[or + 1..]
        .iter()
        .take(8)
        .find(|piece| piece.role == Role::Value);
    next.is_none_or(|next| next.polarity == Polarity::Plain)
}

fn is_slip(reading: &Reading, piece: &Piece) -> bool {
    piece
        .matched
        .is_some_and(|(_, index)| reading.chart.matches[index].path.has_slip())
}

fn of_statement(reading: &Reading, statement: &Statement, pack: &Pack) -> Option<Cause> {
    let index = statement.piece()?;
    let (piece, field) = (&reading.pieces[index], pack.field(statement.field));
    let guesses = |piece: &Piece| {
        piece.polarity != Polarity::Negated && piece.rule(pack).is_some_and(|rule| rule.inferred)
    };
    let is_sure = |other: &Statement| {
        other
            .piece()
            .is_none_or(|other| !guesses(&reading.pieces[other]))
    };
    let mut others = reading.stated(statement.field);
    match statement.fate {
        Fate::Open if others.clone().any(|other| other.origin == statement.origin) => {
            Some(Cause::OPEN_READING)
        }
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
        Fate::Stands if field.is_list && ends_in_a_count(reading, index) => Some(Cause::INFERRED),
        // "3pm, no 4pm": a negator that is itself a guess may be a correction.
        Fate::Negated if reading.pieces[..index].last().is_some_and(guesses) => {
            Some(Cause::UNCLEAR_NEGATION)
        }
        Fate::Negated if field.is_list || !others.any(|other| other.item != statement.item) => {
            Some(Cause::UNCLEAR_NEGATION)
        }
        _ => None,
    }
}

/// "Epic 5, 3 stories": the number after a list's only comma may count what follows it.
fn ends_in_a_count(reading: &Reading, index: usize) -> bool {
    let (piece, tokens) = (&reading.pieces[index], &reading.tokens.list);
    let is_comma = |at: usize| tokens[at].first == ',';
    let mut commas = piece.tokens.clone().filter(|&at| is_comma(at));
    let next = reading.pieces.get(index + 1);
    next.is_some_and(|next| next.is(Cue::Subset))
        && commas
            .next()
            .is_some_and(|first| first + 2 == piece.tokens.end)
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
            .filter(|statement| statement.piece().is_some());
        if let Some(bytes) = in_prose
            .map(|statement| statement.bytes.clone())
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        {
            reading.doubts.push(Doubt {
                check: Some(index),
                ..Doubt::new(Cause::CONFLICT, bytes, check.fields().next())
            });
        }
    }
}
