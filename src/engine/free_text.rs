//! Where free text ends.
//!
//! In choosing, a `Text` slot takes as little as it can, or it would beat every other reading. It is
//! then widened over the known words beside it: a title may well end in "not" or in a service's name.

use std::cmp::Reverse;
use std::ops::Range;

use super::chart::Match;
use super::choose::own_points;
use super::{Doubt, Piece, Reading};
use crate::pack::format::table::{Cue, Kind};
use crate::pack::text::tokens::Shape;
use crate::pack::{Cause, Pack, Role};

pub(super) fn widen(reading: &mut Reading, pack: &Pack) {
    if pack.slots.has_text {
        widen_each(reading, pack);
        read_as_one(reading, pack);
        doubt_afterthoughts(reading, pack);
    }
}

/// Bare text may have run on into words about the request: "…, never mind", 开工单了吗.
fn doubt_afterthoughts(reading: &mut Reading, pack: &Pack) {
    let mut found = Vec::new();
    for piece in &reading.pieces {
        let Some((_, own)) = piece.matched else {
            continue;
        };
        for text in reading.chart.bare_texts(reading.chart.matches[own].path) {
            found.extend(afterthought(
                reading,
                pack,
                piece.tokens.start..text.start,
                text,
            ));
        }
    }
    let doubt = |tokens| Doubt::new(Cause::OPEN_TEXT, reading.tokens.bytes(tokens), None);
    let doubts = Vec::from_iter(found.into_iter().map(doubt));
    reading.doubts.extend(doubts);
}

/// The words of a bare text that may be about the request, if any.
fn afterthought(
    reading: &Reading,
    pack: &Pack,
    lead: Range<usize>,
    text: Range<usize>,
) -> Option<Range<usize>> {
    let tokens = &reading.tokens;
    let rules_at = |at: usize| {
        let matches = reading.chart.matches[reading.chart.matches_at(at)].iter();
        matches.map(|found| pack.rule(found.rule))
    };
    let asks = rules_at(text.end.checked_sub(1)?).any(|rule| rule.doubt == Some(Cause::QUESTION));
    // Chinese has no space to show that the phrase is over: 开工单没用.
    let runs_on = !lead.is_empty()
        && tokens.list[text.start - 1].shape == Shape::Han
        && !tokens.list[text.start].spaced
        && rules_at(text.start).any(|rule| {
            rule.role.negates() || matches!(rule.role, Role::Doubt | Role::Cue(Cue::Subset))
        });
    if asks || runs_on || goes_on_with_the_request(reading, pack, &text) {
        return Some(text);
    }
    // After a colon, only a clause of its own is a condition on the request.
    let is_announced = !lead.is_empty() && tokens.list[text.start - 1].shape == Shape::Mark;
    let is_break = |at: usize| rules_at(at).any(|rule| rule.role == Role::Cue(Cue::Break));
    let condition =
        (text.start + usize::from(is_announced || lead.is_empty())..text.end).find(|&at| {
            (!is_announced || is_break(at - 1))
                && rules_at(at).any(|rule| {
                    rule.role == Role::Doubt
                        && !rule.harmless_in_aside
                        && rule.doubt != Some(Cause::UNKNOWN_WORDS)
                })
        });
    let condition = condition.map(|at| at..text.end);
    condition.or_else(|| objection(reading, pack, lead, text))
}

/// Whether a text holds a correction or a further order, or has a date or a time at its edge.
fn goes_on_with_the_request(reading: &Reading, pack: &Pack, text: &Range<usize>) -> bool {
    let chart = &reading.chart;
    let at = |token: usize| {
        let matches = chart.matches[chart.matches_at(token)].iter();
        matches.filter(|found| found.tokens().end <= text.end)
    };
    let role = |found: &Match| pack.rule(found.rule).role;
    let intent = reading.pieces.iter().find_map(|piece| piece.intent(pack));
    let is_a_moment = |found: &Match| {
        let mut fields = chart.slots(found.path).filter_map(|slot| slot.field);
        pack.rule(found.rule).intent.is_none()
            && fields.any(|field| {
                matches!(pack.field(field).kind, Kind::Date | Kind::Time)
                    && intent.is_none_or(|intent| pack.intents.takes(intent, field))
            })
            && !found
                .tokens()
                .all(|token| reading.tokens.list[token].shape == Shape::Digits)
    };
    text.clone().flat_map(at).any(|found| {
        let Range { start, end } = found.tokens();
        let mut next = at(end);
        match role(found) {
            Role::Value => (start == text.start || end == text.end) && is_a_moment(found),
            _ if start == text.start => false,
            Role::Cue(Cue::Correct) => end == text.end,
            Role::Cue(Cue::Break) => next.any(|it| role(it) == Role::Cue(Cue::Correct)),
            Role::Cue(Cue::Request | Cue::And) => {
                next.any(|it| pack.rule(it.rule).intent.is_some())
            }
            _ => false,
        }
    })
}

/// The first clause of a text that only negates, corrects or doubts.
///
/// A word of the phrase's `lead` is no matter: "open a ticket …, don't open it".
fn objection(
    reading: &Reading,
    pack: &Pack,
    lead: Range<usize>,
    text: Range<usize>,
) -> Option<Range<usize>> {
    let (chart, tokens) = (&reading.chart, &reading.tokens);
    let (mut start, mut at) = (text.start, text.start);
    let (mut has_matter, mut objects) = (false, false);
    while at < text.end {
        let matches = chart.matches[chart.matches_at(at)].iter();
        let known = matches.map(|found| (found.tokens().end, pack.rule(found.rule).role));
        let known = known.filter(|&(end, role)| end <= text.end && role != Role::Value);
        let (end, role) = known
            .max_by_key(|&(end, _)| end)
            .unwrap_or((at + 1, Role::Unknown));
        let is_said_again = || {
            lead.clone()
                .any(|word| tokens.text(word) == tokens.text(at))
        };
        has_matter |=
            role == Role::Unknown && tokens.list[at].shape != Shape::Mark && !is_said_again();
        objects |= role.negates() || role == Role::Doubt || role == Role::Cue(Cue::Correct);
        at = end;
        if at == text.end || role == Role::Cue(Cue::Break) || tokens.parts_chinese(at) {
            // Function words alone are no text either.
            if !has_matter && (objects || start == text.start) {
                return Some(start..at);
            }
            (start, has_matter, objects) = (at, false, false);
        }
    }
    None
}

/// Where one phrase with free text spans every order, it is the reading: "in 5 minutes, lights off".
///
/// It replaces a phrase that leaves more to its text. It also replaces several orders, but then its
/// text may be an order of its own, which is a doubt.
fn read_as_one(reading: &mut Reading, pack: &Pack) {
    let (chart, pieces) = (&reading.chart, &reading.pieces);
    let counts = |piece: &Piece| !piece.role.is_filler() && !piece.is(Cue::Break);
    let Some((first, last)) = pieces
        .iter()
        .position(counts)
        .zip(pieces.iter().rposition(counts))
    else {
        return;
    };
    let tokens = pieces[first].tokens.start..pieces[last].tokens.end;
    let points = |found: usize| own_points(&chart.matches[found], pack);
    let spanning = chart
        .matches_at(tokens.start)
        .filter(|&found| chart.matches[found].tokens() == tokens);
    let best = spanning.max_by_key(|&found| (points(found), Reverse(chart.matches[found].rule)));
    let Some(best) =
        best.filter(|&best| chart.bare_texts(chart.matches[best].path).next().is_some())
    else {
        return;
    };
    let orders = pieces
        .iter()
        .filter(|piece| piece.intent(pack).is_some())
        .count();
    let is_better = first == last
        && pieces[first]
            .matched
            .is_some_and(|(_, own)| points(best) > points(own));
    if is_better || orders > 1 {
        let (rule, bytes) = (
            chart.matches[best].rule,
            reading.tokens.bytes(tokens.clone()),
        );
        let piece = Piece {
            tokens,
            role: pack.rule(rule).role,
            matched: Some((rule, best)),
            ..pieces[first].clone()
        };
        reading.roles.add_all(pack.rule(rule).roles);
        reading.pieces.splice(first..=last, [piece]);
        reading
            .doubts
            .retain(|doubt| !bytes.contains(&doubt.bytes.start));
        reading
            .doubts
            .extend((orders > 1).then(|| Doubt::new(Cause::OPEN_TEXT, bytes, None)));
    }
}

fn widen_each(reading: &mut Reading, pack: &Pack) {
    let mut index = 0;
    while let Some(piece) = reading.pieces.get(index) {
        let texts = piece
            .matched
            .into_iter()
            .flat_map(|(_, found)| reading.chart.bare_texts(reading.chart.matches[found].path));
        let (opens, closes) = texts.fold((false, false), |(opens, closes), text| {
            (
                opens | (text.start == piece.tokens.start),
                closes | (text.end == piece.tokens.end),
            )
        });
        let first = if opens {
            first_taken(reading, index, pack)
        } else {
            index
        };
        let last = if closes {
            last_taken(reading, index, pack)
        } else {
            index
        };
        index = if first < last && take(reading, index, first..last + 1) {
            first + 1
        } else {
            index + 1
        };
    }
}

/// Text that ends a phrase runs on to a phrase with words of its own, or to a break.
fn last_taken(reading: &Reading, own: usize, pack: &Pack) -> usize {
    let after = &reading.pieces[own + 1..];
    let leads_in = |piece: &Piece| {
        piece.role.is_filler()
            || piece.role.negates()
            || piece.is(Cue::Affirm)
            || piece.is(Cue::And)
    };
    let mut taken = after.len();
    for (index, piece) in after.iter().enumerate() {
        let is_last_break = || {
            piece.is(Cue::Break)
                && after[index + 1..].iter().all(|rest| {
                    rest.is(Cue::Break) || rest.is(Cue::Courtesy) || rest.is(Cue::Request)
                })
        };
        let parts_a_value = || {
            piece.is(Cue::Break)
                && after[index + 1..]
                    .iter()
                    .find(|next| !leads_in(next))
                    .is_some_and(|next| states(next, pack))
        };
        if is_last_break() || parts_a_value() {
            taken = index;
            break;
        }
        if states(piece, pack) && is_anchored(reading, piece) {
            taken = index
                - after[..index]
                    .iter()
                    .rev()
                    .take_while(|piece| leads_in(piece))
                    .count();
            break;
        }
    }
    own + taken
}

/// Text that opens a phrase takes in the bare values before it.
fn first_taken(reading: &Reading, own: usize, pack: &Pack) -> usize {
    let is_bare = |piece: &Piece| states(piece, pack) && !is_anchored(reading, piece);
    let before = (0..own).rev().take_while(|&index| {
        reading.pieces[index].role.is_filler() || is_bare(&reading.pieces[index])
    });
    before
        .filter(|&index| is_bare(&reading.pieces[index]))
        .last()
        .unwrap_or(own)
}

fn states(piece: &Piece, pack: &Pack) -> bool {
    piece.role == Role::Value && piece.rule(pack).is_some()
}

/// Whether a piece has a slot and words around it, as "in 30 minutes" has and "api" has not.
fn is_anchored(reading: &Reading, piece: &Piece) -> bool {
    let chart = &reading.chart;
    let has_slot = piece
        .matched
        .is_some_and(|(_, found)| chart.matches[found].path.values() > 0);
    let mut edges = chart.edges_at(piece.tokens.start);
    has_slot && !edges.any(|(_, path)| path.values() > 0 && path.end as usize == piece.tokens.end)
}

/// Makes some pieces one, by the match of the same rule that spans them. Says whether there is one.
fn take(reading: &mut Reading, own: usize, pieces: Range<usize>) -> bool {
    let Some((rule, narrow)) = reading.pieces[own].matched else {
        return false;
    };
    let tokens =
        reading.pieces[pieces.start].tokens.start..reading.pieces[pieces.end - 1].tokens.end;
    let chart = &reading.chart;
    let inner_ends = |found: usize| {
        let (found, mut texts) = (
            &chart.matches[found],
            chart.bare_texts(chart.matches[found].path),
        );
        let first = texts.next().unwrap_or_default();
        let ends = [first.start, texts.last().map_or(first.end, |last| last.end)];
        ends.map(|end| {
            Some(end).filter(|end| ![found.tokens().start, found.tokens().end].contains(end))
        })
    };
    let same = |&found: &usize| {
        chart.matches[found].rule == rule
            && chart.matches[found].tokens() == tokens
            && inner_ends(found) == inner_ends(narrow)
    };
    let Some(wide) = chart.matches_at(tokens.start).find(same) else {
        return false;
    };
    let bytes = reading.tokens.bytes(tokens.clone());
    reading
        .doubts
        .retain(|doubt| !bytes.contains(&doubt.bytes.start));
    let piece = Piece {
        tokens,
        matched: Some((rule, wide)),
        ..reading.pieces[own].clone()
    };
    reading.pieces.splice(pieces, [piece]);
    true
}
