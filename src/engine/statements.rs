//! Turning the chosen pieces into statements: one value for one field each.

use super::calendar::Reckoned;
use super::markup::Markup;
use super::{Account, Fate, Firmness, Origin, Piece, Polarity, Reading, Statement};
use crate::pack::automaton::Part;
use crate::pack::field::FieldId;
use crate::pack::format::table::{Cue, Kind};
use crate::pack::format::values::NumberWord;
use crate::pack::item::{Extent, Item, Scalar};
use crate::pack::text::tokens::Shape;
use crate::pack::{Cause, Pack, Role};

pub(super) fn collect(reading: &mut Reading, pack: &Pack, text: &str) {
    let mut statements = std::mem::take(&mut reading.statements);
    let mut correcting = false;
    for index in 0..reading.pieces.len() {
        let first = statements.len();
        match reading.pieces[index].role {
            Role::Value => {
                correcting = false;
                add_piece(reading, index, pack, text, &mut statements);
            }
            Role::Cue(Cue::Correct) => {
                correcting = true;
                add_piece(reading, index, pack, text, &mut statements);
            }
            Role::Cue(Cue::Number) if reading.pieces[index].account == Account::Read => {
                let corrected = correcting
                    .then(|| corrected_number(reading, index, pack, text, &statements))
                    .flatten();
                if corrected.is_none() {
                    reading.doubt(Cause::STRAY_NUMBER, reading.bytes(index), None);
                }
                statements.extend(corrected);
                correcting = false;
            }
            // A verb may imply a value, as "rerun" does, unless the verb is negated.
            Role::Cue(Cue::Action)
                if reading.pieces[index].polarity != Polarity::Negated
                    && !follows_negation(&reading.pieces[..index]) =>
            {
                add_piece(reading, index, pack, text, &mut statements)
            }
            _ => {}
        }
        let said = &mut statements[first..];
        let is_costly = |said: &Statement| pack.field(said.field).costly.contains(&said.item);
        if said.iter().any(is_costly)
            && reading.pieces[index].account == Account::Read
            && !is_plain(reading, index, pack)
        {
            reading.pieces[index].account = Account::Unread;
            said.iter_mut().for_each(|said| said.fate = Fate::Aside);
        }
    }
    reading.statements = statements;
}

/// Adds what flags and keys give, but for flags in withdrawn text.
pub(super) fn add_given(reading: &mut Reading, given: Vec<Statement>) {
    let withdrawn = reading
        .markup
        .iter()
        .filter(|(_, kind)| *kind == Markup::Withdrawn);
    let withdrawn: Vec<_> = withdrawn.map(|(bytes, _)| bytes).collect();
    reading.statements.extend(given.into_iter().map(|mut said| {
        let around =
            withdrawn.get(withdrawn.partition_point(|bytes| bytes.end <= said.bytes.start));
        if around.is_some_and(|bytes| bytes.start <= said.bytes.start) {
            said.fate = Fate::Aside;
        }
        said
    }));
}

/// Whether a piece is firm enough for a costly value. One character of a longer word is not, nor is
/// a common word that unread ones run on from, or a negation that reaches across them.
fn is_plain(reading: &Reading, index: usize, pack: &Pack) -> bool {
    let (piece, tokens) = (&reading.pieces[index], &reading.tokens.list);
    let are_joined = |right: usize| {
        let pair = tokens.get(right.wrapping_sub(1)..right + 1);
        pair.is_some_and(|pair| {
            pair.iter().all(|token| token.shape == Shape::Han) && !pair[1].spaced
        })
    };
    let is_part_of_a_word =
        piece.tokens.len() == 1 && (are_joined(piece.tokens.start) || are_joined(piece.tokens.end));
    let is_unread = |other: usize| {
        reading
            .pieces
            .get(other)
            .is_some_and(|other| other.account == Account::Unread)
    };
    let is_loose = match piece.polarity {
        Polarity::Plain => {
            piece.role == Role::Value
                && piece.rule(pack).is_some_and(|rule| rule.weak)
                && is_unread(index + 1)
                && are_joined(piece.tokens.end)
        }
        _ => is_unread(index.wrapping_sub(1)),
    };
    !is_part_of_a_word && !is_loose
}

fn follows_negation(before: &[Piece]) -> bool {
    let lead =
        before.iter().rev().take(8).find(|piece| {
            !piece.role.is_filler() && !piece.is(Cue::Request) && !piece.is(Cue::Affirm)
        });
    lead.is_some_and(|lead| lead.is(Cue::Not) || lead.is(Cue::NotBefore))
}

fn add_piece(
    reading: &Reading,
    index: usize,
    pack: &Pack,
    text: &str,
    statements: &mut Vec<Statement>,
) {
    let piece = &reading.pieces[index];
    let Some((rule, found)) = piece.matched else {
        return;
    };
    let (rule, first) = (pack.rule(rule), statements.len());
    let is_mention = piece.account != Account::Read;
    // A subject that an aside names is the best guess where no order names one.
    let fate = if is_mention && !piece.names_a_subject(&reading.chart, pack) {
        Fate::Aside
    } else {
        Fate::Stands
    };
    let state = |field: FieldId, item: Item| {
        let firmness = match piece.polarity {
            Polarity::Plain if rule.weak => Firmness::Weak,
            Polarity::Plain if is_mention => Firmness::Mentioned,
            _ => Firmness::Firm,
        };
        Statement {
            field,
            item,
            bytes: reading.bytes(index),
            origin: Origin::Phrase(index),
            fate,
            firmness,
        }
    };
    if piece.polarity == Polarity::Negated && !rule.negated.is_empty() {
        return statements.extend(
            rule.negated
                .iter()
                .map(|(field, item)| state(*field, item.clone())),
        );
    }
    let path = reading.chart.matches[found].path;
    for (slot, reckoned) in reading.chart.readings(path, pack, &reading.tokens, text) {
        let Some(field) = slot.field else { continue };
        let is_past = || slot.part == Part::Past || looks_back(reading, piece);
        let reckoned = match reckoned {
            Reckoned::Recurring(_, last) if is_past() => Reckoned::Sure(last),
            Reckoned::OpenRecurring(_, [one, other]) if is_past() => Reckoned::Open(one, other),
            reckoned => reckoned,
        };
        let value = match reckoned {
            Reckoned::Sure(value) | Reckoned::Recurring(value, _) => value,
            Reckoned::Open(value, other) | Reckoned::OpenRecurring([value, other], _) => {
                statements.push(Statement {
                    fate: Fate::Open,
                    ..state(field, other.into())
                });
                value
            }
            Reckoned::Impossible => {
                let words = Scalar::text(&text[reading.bytes(index)]);
                let fate = if fate == Fate::Stands {
                    Fate::Invalid
                } else {
                    fate
                };
                statements.push(Statement {
                    fate,
                    ..state(field, words.into())
                });
                continue;
            }
        };
        let extent = match (slot.part, statements[first..].last_mut()) {
            (Part::To, Some(from)) => {
                from.item.extent = Extent::Through(value);
                continue;
            }
            (Part::One | Part::To | Part::Past | Part::Of(_), _) => Extent::One,
            (Part::From, _) => Extent::Onward,
            (Part::First, _) => Extent::First,
            (Part::Last, _) => Extent::Last,
        };
        statements.push(state(field, Item { value, extent }));
    }
    statements.extend(
        rule.sets
            .iter()
            .map(|(field, item)| state(*field, item.clone())),
    );
    for (field, key) in &rule.from_context {
        let said = reading
            .chart
            .trait_of(path, key)
            .map(|value| state(*field, value.clone().into()));
        statements.extend(said.map(|said| Statement {
            firmness: Firmness::Weak,
            ..said
        }));
    }
    if piece.polarity == Polarity::Negated {
        statements[first..]
            .iter_mut()
            .for_each(|statement| negate(statement, pack));
    }
}

/// "Since Monday" is the last Monday, and not the next.
fn looks_back(reading: &Reading, piece: &Piece) -> bool {
    let words = &reading.chart.number_words;
    let mut near = piece.tokens.start.saturating_sub(2)..words.len().min(piece.tokens.end + 1);
    near.any(|at| matches!(words[at], Some((NumberWord::Since, _))))
}

/// Each field says what its negation means.
fn negate(statement: &mut Statement, pack: &Pack) {
    match (
        pack.field(statement.field).negated_into,
        &mut statement.item.value,
    ) {
        (Some(other), _) => statement.field = other,
        (None, Scalar::Bool(value)) => *value = !*value,
        (None, _) => statement.fate = Fate::Negated,
    }
}

/// A bare number after a correction replaces the number just said: "parallel 4, no, 2".
#[inline(never)]
fn corrected_number(
    reading: &Reading,
    index: usize,
    pack: &Pack,
    text: &str,
    said: &[Statement],
) -> Option<Statement> {
    let last = said
        .last()
        .filter(|last| last.item.value.as_int().is_some() && last.item.extent == Extent::One)
        // The number would lack its unit.
        .filter(|last| pack.field(last.field).kind != Kind::Duration)?;
    let path = reading.chart.matches[reading.pieces[index].matched?.1].path;
    let (_, value) = reading
        .chart
        .values(path, pack, &reading.tokens, text)
        .next()?;
    Some(Statement {
        item: value.into(),
        bytes: reading.bytes(index),
        origin: Origin::Phrase(index),
        ..last.clone()
    })
}
