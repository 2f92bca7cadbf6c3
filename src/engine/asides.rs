//! Telling reasons and small talk from instructions.
//!
//! Unknown words are cheap only on positive evidence that they ask for nothing. Without it they
//! may be the very restriction that the parameters cannot express.

use super::chart::Chart;
use super::{Aside, Piece, Reading};
use crate::rules::format::table::Cue;
use crate::rules::pack::{Pack, Role};

pub(super) fn mark(reading: &mut Reading, pack: &Pack) {
    use Cue::{Because, Chatter, Label, Remark, So, Source};
    let Reading {
        pieces,
        chart,
        roles,
        ..
    } = reading;
    if roles.has_any([Because, Remark, So, Source, Label, Chatter]) {
        mark_clauses(pieces, chart, pack);
    }
    mark_preamble(pieces, pack);
}

#[inline(never)]
fn mark_clauses(pieces: &mut [Piece], chart: &Chart, pack: &Pack) {
    let mut previous: &mut [Piece] = &mut [];
    for clause in pieces.chunk_by_mut(|a, b| a.clause == b.clause) {
        let mut index = 0;
        while let Some(piece) = clause.get(index) {
            index = match piece.role {
                Role::Cue(Cue::Because) => mark_reason_after(clause, index, pack),
                Role::Cue(Cue::Remark) => mark_remark(clause, index, pack),
                Role::Cue(Cue::So) => {
                    // After a comma, the reason is the clause before.
                    mark_reason_before(
                        if index == 0 {
                            previous
                        } else {
                            &mut clause[..index]
                        },
                        pack,
                    );
                    index + 1
                }
                Role::Cue(Cue::Source)
                    if !clause[..index].iter().any(|piece| {
                        asks(piece, pack) || piece.is(Cue::Subset) || piece.role == Role::Doubt
                    }) =>
                {
                    excuse(&mut clause[..index], Aside::Chatter);
                    index + 1
                }
                Role::Cue(Cue::Label) => {
                    mark_name(clause, index, chart, pack);
                    index + 1
                }
                _ => index + 1,
            };
        }
        mark_chatter(clause, chart, pack);
        previous = clause;
    }
}

/// People lead up to an order with why they give it. Its restrictions come with it, or after it.
fn mark_preamble(pieces: &mut [Piece], pack: &Pack) {
    let Some(first_value) = pieces.iter().position(|piece| piece.role == Role::Value) else {
        return;
    };
    let clause = pieces[first_value].clause;
    if clause == pieces[0].clause {
        return;
    }
    let (preamble, order) =
        pieces.split_at_mut(pieces.partition_point(|piece| piece.clause < clause));
    let is_order = order.iter().any(|piece| piece.is(Cue::Action))
        || order.iter().filter(|piece| is_value(piece, pack)).count() > 1;
    for clause in preamble
        .chunk_by_mut(|a, b| a.clause == b.clause)
        .filter(|_| is_order)
    {
        // One word alone is a label, not a sentence.
        let is_sentence = clause
            .iter()
            .filter(|piece| !piece.is(Cue::Break))
            .map(|piece| piece.tokens.len())
            .sum::<usize>()
            > 1;
        if is_sentence
            && !clause.iter().any(|piece| {
                asks(piece, pack)
                    || piece.is(Cue::Subset)
                    || piece.is(Cue::Affirm)
                    || piece.role == Role::Doubt
            })
        {
            excuse(clause, Aside::Chatter);
        }
    }
}

/// A weak value is a common word, as much at home in a remark as in a request.
fn is_value(piece: &Piece, pack: &Pack) -> bool {
    piece.role == Role::Value
        && piece
            .rule(pack)
            .is_some_and(|rule| !rule.weak || rule.inferred)
}

fn orders(piece: &Piece) -> bool {
    matches!(
        piece.role,
        Role::Cue(Cue::Action | Cue::Request | Cue::Source | Cue::Restrict)
    )
}

fn instructs(piece: &Piece, pack: &Pack) -> bool {
    is_value(piece, pack) || orders(piece)
}

fn asks(piece: &Piece, pack: &Pack) -> bool {
    instructs(piece, pack)
        || matches!(
            piece.role,
            Role::Cue(Cue::Number | Cue::Not | Cue::NotBefore | Cue::NotAfter)
        )
}

fn is_loose(piece: &Piece, pack: &Pack) -> bool {
    piece.role == Role::Unknown || piece.rule(pack).is_some_and(|rule| rule.doubt.is_some())
}

/// Whether a piece identifies a subject, by its number or the like.
fn names_subject(piece: &Piece, chart: &Chart, pack: &Pack) -> bool {
    let slots = piece
        .matched
        .into_iter()
        .flat_map(|(_, index)| chart.slots(chart.matches[index].path));
    slots
        .filter_map(|slot| slot.field)
        .any(|field| pack.field(field).subject)
}

fn excuse(pieces: &mut [Piece], aside: Aside) {
    for piece in pieces {
        piece.aside = piece.aside.max(Some(aside));
    }
}

/// A clause that tells something is small talk if it asks for nothing. If it only names a value
/// among words that are not understood, that value is more likely talked about than asked for.
fn mark_chatter(clause: &mut [Piece], chart: &Chart, pack: &Pack) {
    let open = || clause.iter().filter(|piece| piece.aside.is_none());
    if !clause.iter().any(|piece| piece.is(Cue::Chatter)) {
        return;
    }
    if !open().any(|piece| asks(piece, pack) || piece.is(Cue::Subset)) {
        return excuse(clause, Aside::Chatter);
    }
    if mark_description(clause, chart, pack) {
        return;
    }
    let open = || clause.iter().filter(|piece| piece.aside.is_none());
    if open().any(|piece| is_loose(piece, pack))
        && !open().any(|piece| orders(piece) || piece.is(Cue::Affirm))
    {
        clause
            .iter_mut()
            .filter(|piece| piece.role == Role::Value)
            .for_each(|piece| piece.mentioned = true);
    }
}

/// "Epic 7 is the login flow", "I messed up epic 4": a clause that gives no order describes its
/// subject, on whichever side of it there is a verb. Returns whether it does.
fn mark_description(clause: &mut [Piece], chart: &Chart, pack: &Pack) -> bool {
    let is_order = |piece: &Piece| {
        !names_subject(piece, chart, pack)
            && (asks(piece, pack) || piece.is(Cue::Subset) || piece.role == Role::Doubt)
    };
    if clause.iter().any(is_order) {
        return false;
    }
    let tells =
        |piece: &Piece| piece.is(Cue::Chatter) && piece.rule(pack).is_some_and(|rule| !rule.topic);
    let mut describes = false;
    for side in clause
        .split_mut(|piece| is_value(piece, pack))
        .filter(|side| side.iter().any(tells))
    {
        excuse(side, Aside::Chatter);
        describes = true;
    }
    clause
        .iter_mut()
        .filter(|piece| piece.role == Role::Value)
        .for_each(|piece| piece.mentioned |= describes);
    describes
}

/// "购物车那个 epic3": a name for something that its number already identifies cannot narrow it.
fn mark_name(clause: &mut [Piece], label: usize, chart: &Chart, pack: &Pack) {
    let named = clause[label + 1..]
        .iter()
        .take(3)
        .find(|piece| !piece.role.is_filler());
    if named.is_some_and(|named| names_subject(named, chart, pack)) {
        let is_name =
            |piece: &&mut Piece| piece.role == Role::Unknown || piece.role.is_passed_over();
        clause[..label]
            .iter_mut()
            .rev()
            .take_while(is_name)
            .for_each(|piece| piece.aside = Some(Aside::Chatter));
    }
}

/// A reason runs to the clause's end, or to a value. Returns where it ended.
fn mark_reason_after(clause: &mut [Piece], cue: usize, pack: &Pack) -> usize {
    let is_beside_action = |index: usize| {
        clause[index - 1..]
            .iter()
            .filter(|piece| !piece.role.is_filler())
            .take(3)
            .any(|piece| piece.is(Cue::Action))
    };
    let ends_it = |&index: &usize| {
        is_value(&clause[index], pack)
            || (clause[index].role == Role::Value && is_beside_action(index))
    };
    let end = (cue + 1..clause.len())
        .find(ends_it)
        .unwrap_or(clause.len());
    // The words that lead into the value belong to it, not to the reason.
    let leads_in = |piece: &&Piece| {
        end < clause.len()
            && (piece.role.is_passed_over() || piece.is(Cue::Affirm) || asks(piece, pack))
    };
    let lead = end - clause[cue..end].iter().rev().take_while(leads_in).count();
    let is_asked_for = clause[lead..end]
        .iter()
        .any(|piece| !piece.role.is_passed_over());
    let reason_end = (lead..end)
        .find(|&index| !clause[index].role.is_passed_over())
        .unwrap_or(end);
    if !clause[cue..reason_end]
        .iter()
        .any(|piece| piece.is(Cue::Restrict))
    {
        excuse(&mut clause[cue..reason_end], Aside::Reason);
    }
    if let Some(value) = clause.get_mut(end) {
        value.mentioned = !is_asked_for;
    }
    end
}

/// What comes before "so" is a reason, back to the last value that was asked for.
fn mark_reason_before(reason: &mut [Piece], pack: &Pack) {
    let ordered = reason.iter().position(orders).unwrap_or(reason.len());
    let asked_for = (ordered..reason.len())
        .rfind(|&index| is_value(&reason[index], pack) || reason[index].is(Cue::Restrict));
    for piece in &mut reason[asked_for.map_or(0, |last| last + 1)..] {
        if is_value(piece, pack) {
            piece.mentioned = true;
        } else {
            piece.aside = Some(Aside::Reason);
        }
    }
}

/// A remark spreads both ways, up to anything that instructs. Returns where it ended.
fn mark_remark(clause: &mut [Piece], cue: usize, pack: &Pack) -> usize {
    let about = clause[..cue]
        .iter()
        .rposition(|piece| instructs(piece, pack));
    let end = (cue..clause.len())
        .find(|&index| instructs(&clause[index], pack) || clause[index].is(Cue::So));
    let remark = about.map_or(0, |about| about + 1)..end.unwrap_or(clause.len());
    // "The stories of epic 4 that are urgent" is no remark on them: it picks some out.
    let is_in_order = about.is_some() || end.is_some_and(|end| !clause[end].is(Cue::So));
    if !(is_in_order
        && clause[remark.clone()]
            .iter()
            .any(|piece| piece.is(Cue::Subset)))
    {
        excuse(&mut clause[remark.clone()], Aside::Reason);
        if let Some(value) = about
            .map(|about| &mut clause[about])
            .filter(|piece| piece.role == Role::Value)
        {
            value.mentioned = true;
        }
    }
    remark.end
}
