//! Accounting for every clause as a whole: it is an order or an option, a courtesy, or unread.
//!
//! Nothing is taken for harmless because nothing was found against it. A word that no rule knows
//! may be the very veto or restriction that the parameters cannot express.

use super::chart::Chart;
use super::{Account, Piece, Reading};
use crate::pack::format::table::Cue;
use crate::pack::text::tokens::{Shape, Tokens};
use crate::pack::{Cause, Pack, Role};

/// Marks that only punctuate. Any other symbol is a word, harmless only where a rule lists it.
const PUNCTUATION: [char; 7] = [',', '.', ';', ':', '!', '。', '、'];

pub(super) fn account(reading: &mut Reading, pack: &Pack) {
    let Reading {
        pieces,
        tokens,
        chart,
        ..
    } = reading;
    for index in 0..pieces.len() {
        // 重启的网关 is a thing that was restarted, and no order.
        let describes = pieces[index].is(Cue::Subset)
            && index > 0
            && pieces[index - 1].is(Cue::Action)
            && pieces[index - 1].intent(pack).is_some()
            && !tokens.list[pieces[index].tokens.start].spaced;
        if describes || is_unread(&pieces[index..], tokens, pack) {
            pieces[index].account = Account::Unread;
        }
    }
    let judge = Judge {
        tokens,
        chart,
        pack,
    };
    let is_alone = {
        let mut valued = pieces.iter().filter(|piece| judge.states(piece));
        let first = valued.next().map(|piece| piece.clause);
        valued.all(|piece| Some(piece.clause) == first)
    };
    let is_complete = pieces.iter().any(|piece| piece.is(Cue::Action))
        && pieces
            .iter()
            .any(|piece| piece.names_a_subject(chart, pack));
    let (mut start, mut was_ordered) = (0, false);
    while let Some(first) = pieces.get(start) {
        let length = pieces[start..]
            .iter()
            .take_while(|piece| piece.clause == first.clause)
            .count();
        let end = start + length;
        let clause = &pieces[start..end];
        let is_aside = if clause.iter().any(|piece| piece.account == Account::Unread) {
            judge.only_tells(clause, is_alone)
        } else {
            !judge.stands_alone(clause, was_ordered) && !is_fragment(pieces, start, end)
        };
        let clause = &mut pieces[start..end];
        if is_aside {
            let words = clause.iter_mut().filter(|piece| !piece.is(Cue::Break));
            words.for_each(|piece| piece.account = Account::Aside);
        } else {
            was_ordered |= clause.iter().any(|piece| piece.is(Cue::Action));
            if is_complete && clause.iter().any(|piece| piece.account == Account::Unread) {
                // A common word among unread ones is likelier to be one of them than a value.
                let common = clause
                    .iter_mut()
                    .filter(|piece| judge.is_common_word(piece));
                common.for_each(|piece| piece.account = Account::Unread);
            }
        }
        start = end;
    }
}

/// Whether the first of some pieces is words that no rule accounts for.
fn is_unread(pieces: &[Piece], tokens: &Tokens, pack: &Pack) -> bool {
    let (piece, next) = (&pieces[0], pieces.get(1));
    let own = &tokens.list[piece.tokens.clone()];
    // "-e2e" and "!e2e" may well be negations, and "+2" is a change.
    let is_sign = || {
        let is_number = |at: usize| {
            tokens
                .list
                .get(at)
                .is_some_and(|it| it.shape == Shape::Digits)
        };
        let signs = |mark| matches!(mark, '-' | '!') || mark == '+' && is_number(piece.tokens.end);
        matches!(own, [mark] if signs(mark.first) && (mark.spaced || piece.tokens.start == 0))
            && next.is_some_and(|next| {
                next.role == Role::Value && !tokens.list[next.tokens.start].spaced
            })
    };
    // "50+" is no exact amount.
    let is_open_ended = || {
        let before = tokens.list.get(piece.tokens.start.wrapping_sub(1));
        matches!(own, [mark] if mark.first == '+' && !mark.spaced)
            && before.is_some_and(|before| before.shape == Shape::Digits)
            && tokens
                .list
                .get(piece.tokens.end)
                .is_none_or(|after| after.spaced || after.shape == Shape::Mark)
    };
    match piece.role {
        Role::Unknown => true,
        Role::Cue(Cue::Because | Cue::Remark | Cue::Source | Cue::Chatter) => true,
        Role::Cue(Cue::Colour) => next.is_some_and(|next| next.is(Cue::Subset)),
        _ if is_sign() || is_open_ended() => true,
        _ => match piece.rule(pack) {
            Some(rule) => {
                rule.doubt == Some(Cause::UNKNOWN_WORDS)
                    && rule.unless.is_empty()
                    && rule.only_with.is_empty()
            }
            None => own
                .iter()
                .any(|token| token.shape == Shape::Mark && !PUNCTUATION.contains(&token.first)),
        },
    }
}

/// Function words that only a space parts from the rest of their Chinese sentence.
fn is_fragment(pieces: &[Piece], start: usize, end: usize) -> bool {
    let runs_on = |last: usize| pieces.get(last).is_some_and(|piece| !piece.ends_a_clause());
    let leads_on = end < pieces.len() && runs_on(end - 1);
    let is_idle = |piece: &Piece| {
        piece.role.is_filler()
            || piece.is(Cue::Break)
            || piece.is(Cue::Restrict)
            || piece.is(Cue::Affirm)
    };
    (leads_on || runs_on(start.wrapping_sub(1))) && pieces[start..end].iter().all(is_idle)
}

struct Judge<'a> {
    tokens: &'a Tokens,
    chart: &'a Chart,
    pack: &'a Pack,
}

impl Judge<'_> {
    fn states(&self, piece: &Piece) -> bool {
        piece.role == Role::Value
            || piece.is(Cue::Action)
                && piece
                    .rule(self.pack)
                    .is_some_and(|rule| !rule.sets.is_empty())
    }

    fn is_common_word(&self, piece: &Piece) -> bool {
        piece.role == Role::Value && piece.rule(self.pack).is_some_and(|rule| rule.weak)
    }

    /// Whether a clause of known words is complete. Function words alone are not: "that's it".
    fn stands_alone(&self, clause: &[Piece], was_ordered: bool) -> bool {
        // These raise their own doubt where they have nothing to work on.
        let speaks = |piece: &Piece| {
            piece.role.negates()
                || piece.intent(self.pack).is_some()
                || matches!(
                    piece.role,
                    Role::Value | Role::Doubt | Role::Cue(Cue::Correct | Cue::Number | Cue::Or)
                )
        };
        let is_courteous = |piece: &Piece| {
            matches!(
                piece.role,
                Role::Cue(
                    Cue::Courtesy | Cue::Request | Cue::And | Cue::Break | Cue::So | Cue::First
                )
            ) || piece.matched.is_none()
        };
        // A second verb with nothing of its own may order something else, or report.
        let orders = || !was_ordered && clause.iter().any(|piece| piece.is(Cue::Action));
        clause.iter().any(speaks) || clause.iter().all(is_courteous) || orders()
    }

    /// Whether a clause with unread words tells something, rather than being an order that has a stray word.
    fn only_tells(&self, clause: &[Piece], is_alone: bool) -> bool {
        let has = |cue| clause.iter().any(|piece| piece.is(cue));
        if !clause.iter().any(|piece| self.states(piece)) || has(Cue::Because) && !is_alone {
            return true;
        }
        // A subject with a verb or an option beside it is an order, whatever else the clause holds.
        let orders = |stretch: &[Piece]| {
            let mut verbs = stretch.iter().filter(|piece| {
                piece.is(Cue::Action)
                    || piece.role == Role::Value
                        && piece.rule(self.pack).is_some_and(|rule| {
                            !rule.weak && !piece.names_a_subject(self.chart, self.pack)
                        })
            });
            verbs.next().is_some()
                && stretch
                    .iter()
                    .any(|piece| piece.names_a_subject(self.chart, self.pack))
        };
        if is_alone
            || clause
                .split(|piece| piece.account == Account::Unread)
                .any(orders)
        {
            return false;
        }
        let size = |piece: &Piece| -> usize {
            let tokens = self.tokens.list[piece.tokens.clone()].iter();
            // A Chinese word is about two characters.
            tokens
                .map(|token| if token.shape == Shape::Word { 2 } else { 1 })
                .sum()
        };
        let unread = clause
            .iter()
            .filter(|piece| piece.account == Account::Unread);
        let asked = clause
            .iter()
            .filter(|piece| self.states(piece) || piece.role.negates());
        let is_bare_mention = asked
            .clone()
            .all(|piece| piece.names_a_subject(self.chart, self.pack))
            && !has(Cue::And);
        is_bare_mention
            || has(Cue::Chatter)
            || has(Cue::Remark)
            || unread.map(size).sum::<usize>() >= asked.map(size).sum()
    }
}
