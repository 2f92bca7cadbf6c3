//! What fitted weights make of a text: its intent, or a second opinion on what the rules found.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::confidence::Score;
use super::weigh::Ranking;
use super::{Account, Doubt, Piece, Reading};
use crate::pack::fitted::{Fitted, Term};
use crate::pack::format::table::Cue;
use crate::pack::intent::IntentId;
use crate::pack::text::tokens::{Shape, Tokens};
use crate::pack::{Cause, Pack, Role};

impl Reading {
    /// The terms of the whole text.
    pub fn terms(&self) -> Vec<Term<'_>> {
        Term::all(&self.tokens, 0..self.tokens.list.len())
    }

    /// Whether any word of a piece has a weight.
    pub fn is_weighed(&self, piece: &Piece, fitted: &Fitted) -> bool {
        let terms = Term::all(&self.tokens, piece.tokens.clone());
        terms.iter().any(|term| fitted.row(term).next().is_some())
    }

    /// Takes back the excuse of each remark that shares a word with one of `names`: the names of
    /// what the request is about, which only the caller knows.
    pub fn doubt_remarks_on<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        let mut named = FxHashSet::default();
        for name in names.map(Tokens::of) {
            named.extend(telling(&name, 0..name.list.len()).map(|term| term.key));
        }
        for remark in std::mem::take(&mut self.excused) {
            let is_function_word = |term: &Term<'_>| {
                let at = (self.pieces).partition_point(|it| it.tokens.end <= term.tokens.start);
                !term.is_pair() && self.pieces[at].role.is_filler()
            };
            let is_named = |term: Term<'_>| named.contains(&term.key) && !is_function_word(&term);
            let is_about_one = telling(&self.tokens, remark.clone()).any(is_named);
            match is_about_one {
                true => self.doubt(Cause::ASIDE, self.tokens.bytes(remark), None),
                false => self.excused.push(remark),
            }
        }
    }
}

/// The terms that can name a thing: words, their stems, and pairs of Han characters.
fn telling(tokens: &Tokens, within: Range<usize>) -> impl Iterator<Item = Term<'_>> {
    let terms = Term::all(tokens, within).into_iter();
    terms.filter(|term| match &tokens.list[term.tokens.clone()] {
        [word] => word.shape == Shape::Word && !term.is_pair(),
        pair => pair.iter().all(|token| token.shape == Shape::Han),
    })
}

/// The intents by their weights, and the best if it clears the bar.
pub(super) fn rank(reading: &Reading, fitted: &Fitted, pack: &Pack) -> (Ranking, Option<IntentId>) {
    let points = fitted.points(&reading.terms());
    let order = points.iter().copied().enumerate();
    let mut ranking = Ranking::new(order.filter(|(_, points)| *points > 0.0).collect(), pack);
    let Some(best) = ranking.winner() else {
        return (ranking, None);
    };
    let share = fitted.share(&points, best);
    ranking.confidence = Score::new(share, fitted.thresholds);
    ranking.best_share = Some(share);
    (ranking, Some(best).filter(|&id| points[id] > fitted.bar))
}

/// Words that may forbid, delay or take back a request, where the intent's examples do not use them.
pub(super) fn stray_cues(
    reading: &Reading,
    fitted: &Fitted,
    intent: IntentId,
    pack: &Pack,
) -> Vec<Doubt> {
    // Every word must speak for the intent, since a cue may take in the verb that it is on.
    let is_usual = |piece: &Piece, cause| {
        let mut terms = Term::all(&reading.tokens, piece.tokens.clone());
        terms.retain(|it| !it.is_pair() || it.tokens.len() > 1);
        // Where many intents are asked as questions, a question word speaks for few of them.
        terms.retain(|term| match cause {
            Cause::QUESTION => fitted.row(term).next().is_some(),
            _ => fitted.weight(term, intent) > 0.0,
        });
        let is_covered = |token| terms.iter().any(|term| term.tokens.contains(&token));
        piece.tokens.clone().all(is_covered)
    };
    let doubt = |(index, piece): (usize, &Piece)| {
        let next = reading.pieces.get(index + 1);
        let is_mark = reading.tokens.list[piece.tokens.start].shape == Shape::Mark;
        let cause = match piece.role {
            Role::Cue(Cue::Not | Cue::NotBefore | Cue::Keep) => {
                (next.is_none_or(|next| next.role != Role::Value)).then_some(Cause::LOOSE_NEGATION)
            }
            Role::Cue(Cue::NotAfter) => {
                let before = reading.pieces.get(index.wrapping_sub(1));
                (before.is_none_or(|it| it.role != Role::Value)).then_some(Cause::LOOSE_NEGATION)
            }
            Role::Cue(Cue::Correct) => Some(Cause::UNCLEAR_CORRECTION),
            // One that other words may lift is too slight to count here.
            Role::Doubt if !is_mark => (piece.rule(pack))
                .filter(|rule| rule.unless.is_empty())
                .and_then(|rule| rule.doubt),
            _ => None,
        };
        let cause = cause.filter(|&cause| !is_usual(piece, cause))?;
        Some(Doubt::binding(cause, reading.bytes(index), None))
    };
    reading
        .pieces
        .iter()
        .enumerate()
        .filter_map(doubt)
        .collect()
}

/// For each intent, whether the weights let the verdicts be sure of it.
pub(super) fn backing(reading: &Reading, pack: &Pack) -> Vec<bool> {
    let Some(fitted) = &pack.fitted else {
        return Vec::new();
    };
    let points = fitted.points(&reading.terms());
    let least = pack.backing.unwrap_or(fitted.thresholds.medium);
    let backs = |id: IntentId| !fitted.knows[id] || fitted.share(&points, id) >= least;
    (0..points.len()).map(backs).collect()
}

/// Excuses the asides, if they are all that is in doubt and each is surely a harmless remark.
pub(super) fn excuse(reading: &mut Reading, pack: &Pack) {
    let Some(weights) = pack.remarks.as_ref() else {
        return;
    };
    let is_order = |piece: &Piece| piece.account == Account::Read && piece.role == Role::Value;
    if reading.doubts.is_empty() || !reading.pieces.iter().any(is_order) {
        return;
    }
    let excused = reading.doubts.iter().map(|doubt| {
        let tokens = plain_remark(reading, doubt)?;
        let points = weights.points(&Term::all(&reading.tokens, tokens.clone()));
        (weights.share(&points, 0) >= weights.thresholds.high).then_some(tokens)
    });
    if let Some(excused) = excused.collect() {
        reading.excused = excused;
        reading.doubts.clear();
    }
}

/// The tokens of an aside that holds no value, number or symbol.
fn plain_remark(reading: &Reading, doubt: &Doubt) -> Option<Range<usize>> {
    let Reading { pieces, tokens, .. } = reading;
    let at = |byte: usize| {
        pieces.partition_point(|piece| (tokens.list[piece.tokens.start].start as usize) < byte)
    };
    let own = &pieces[at(doubt.bytes.start)..at(doubt.bytes.end)];
    let is_plain = |piece: &Piece| {
        let shapes = &tokens.list[piece.tokens.clone()];
        match piece.role {
            Role::Value | Role::Cue(Cue::Number) => false,
            Role::Unknown => shapes
                .iter()
                .all(|it| matches!(it.shape, Shape::Word | Shape::Han)),
            _ => piece.matched.is_some(),
        }
    };
    let whole = own.first()?.tokens.start..own.last()?.tokens.end;
    (doubt.cause == Cause::ASIDE && own.iter().all(is_plain)).then_some(whole)
}
