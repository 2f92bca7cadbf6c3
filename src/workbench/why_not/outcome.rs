//! What became of a rule's matches: which rule took the words, or what undid their value.

use std::cmp::{Ordering, Reverse};

use super::{Attempt, Culprit, Inquiry, Verdict};
use crate::base::layout::excerpt;
use crate::engine::chart::Match;
use crate::engine::choose::own_points;
use crate::engine::{Account, Fate, Origin, Piece, Polarity, Statement};
use crate::pack::format::table::Cue;
use crate::pack::item::Scalar;
use crate::pack::text::problem::msg;
use crate::pack::{Pack, Role, RuleId};

const MOST_ATTEMPTS: usize = 10;

/// One for each stretch that the rule matched, in the order said.
pub(super) fn attempts(rule: RuleId, pack: &Pack, inquiry: Inquiry<'_>) -> Vec<Attempt> {
    let reading = inquiry.reading;
    let won = |found: &Match| {
        let piece = reading
            .pieces
            .binary_search_by_key(&found.tokens().start, |piece| piece.tokens.start);
        piece.ok().filter(|&index| {
            let piece = &reading.pieces[index];
            piece.tokens == found.tokens() && piece.matched.is_some_and(|(own, _)| own == rule)
        })
    };
    let mut matches: Vec<&Match> = reading
        .chart
        .matches
        .iter()
        .filter(|found| found.rule == rule)
        .collect();
    // Of matches that overlap, the one that won speaks for the rest, or else the best.
    matches.sort_by_key(|found| {
        (
            won(found).is_none(),
            Reverse((found.tokens().len(), own_points(found, pack))),
            found.start,
        )
    });
    let mut told: Vec<&Match> = Vec::new();
    for found in matches {
        let is_apart =
            |other: &&Match| other.path.end <= found.start || found.path.end <= other.start;
        if told.len() < MOST_ATTEMPTS && told.iter().all(is_apart) {
            told.push(found);
        }
    }
    told.sort_by_key(|found| found.start);
    let judge = Judge { inquiry, pack };
    let attempt = |found: &Match| {
        let (verdict, by) = won(found).map_or_else(|| judge.lost(found), |piece| judge.won(piece));
        let words = inquiry.words(reading.tokens.bytes(found.tokens()));
        let mut attempt = Attempt::new(verdict, Some(words), by, inquiry.messages);
        if let Some(words) = won(found).and_then(|piece| judge.against_number(piece)) {
            attempt.message += &inquiry
                .messages
                .text(msg!("why_not.against_number", words = words));
        }
        attempt
    };
    told.into_iter().map(attempt).collect()
}

/// Its longest match that the context ruled out.
pub(super) fn unfit(rule: RuleId, pack: &Pack, inquiry: Inquiry<'_>) -> Option<Attempt> {
    let reading = inquiry.reading;
    let own = reading
        .chart
        .unfit
        .iter()
        .filter(|found| found.rule == rule);
    let found = own.max_by_key(|found| found.tokens().len())?;
    let words = inquiry.words(reading.tokens.bytes(found.tokens()));
    let mut attempt = Attempt::new(Verdict::WrongContext, Some(words), None, inquiry.messages);
    let key = reading.chart.unmet(found, pack)?;
    attempt.message += &inquiry.messages.text(msg!("why_not.unmet", name = key));
    Some(attempt)
}

struct Judge<'a> {
    inquiry: Inquiry<'a>,
    pack: &'a Pack,
}

impl Judge<'_> {
    fn lost(&self, found: &Match) -> (Verdict, Option<Culprit>) {
        let (reading, pack, span) = (self.inquiry.reading, self.pack, found.tokens());
        let winners = reading
            .pieces
            .iter()
            .filter(|piece| piece.tokens.start < span.end && span.start < piece.tokens.end);
        let winners = winners.filter_map(|piece| Some(&reading.chart.matches[piece.matched?.1]));
        let layer = |found: &Match| pack.rule(found.rule).layer;
        let rivals = reading.chart.matches[reading.chart.matches_at(span.start)].iter();
        let higher = rivals.filter(|rival| rival.tokens() == span && layer(rival) > layer(found));
        let Some(winner) = winners
            .min_by_key(|winner| Reverse(winner.tokens().len()))
            .or(higher.max_by_key(|rival| layer(rival)))
        else {
            return (Verdict::FewerPoints, None);
        };
        let verdict = match own_points(winner, pack).cmp(&own_points(found, pack)) {
            _ if winner.tokens() != span => Verdict::FewerPoints,
            _ if layer(winner) > layer(found) => Verdict::LowerLayer,
            Ordering::Equal => Verdict::Tied,
            _ => Verdict::Outranked,
        };
        let bytes = reading.tokens.bytes(winner.tokens());
        (
            verdict,
            Some(self.inquiry.culprit(bytes, Some(pack.rule(winner.rule)))),
        )
    }

    fn won(&self, index: usize) -> (Verdict, Option<Culprit>) {
        let reading = self.inquiry.reading;
        let piece = &reading.pieces[index];
        if piece.polarity == Polarity::Negated {
            let negates = [Cue::Not, Cue::NotBefore, Cue::NotAfter];
            return (Verdict::Negated, self.nearest_cue(index, &negates));
        }
        // What became of a clue is told by its weights.
        if reading.is_message && piece.role != Role::Doubt || reading.took_effect(index, self.pack)
        {
            return (Verdict::Applied, None);
        }
        let said = reading.statements_of(index).next();
        let successor = || said.and_then(|said| self.successor(said));
        match said.map(|said| said.fate) {
            Some(Fate::Corrected) => (Verdict::Corrected, successor()),
            Some(Fate::Outweighed) => (Verdict::Outweighed, successor()),
            Some(Fate::Contradicted) => (Verdict::Contradicted, successor()),
            Some(Fate::Overridden) => (Verdict::Overridden, successor()),
            None if let Some(lifter) = self.lifter(piece) => (Verdict::Lifted, Some(lifter)),
            None if piece.account == Account::Read => (Verdict::Lifted, None),
            _ => {
                let excuses = [Cue::Because, Cue::So, Cue::Remark, Cue::Chatter];
                (Verdict::Aside, self.nearest_cue(index, &excuses))
            }
        }
    }

    /// Unread words next to a piece's number, which may be its unit, its sign or its multiplier.
    fn against_number(&self, index: usize) -> Option<String> {
        let reading = self.inquiry.reading;
        let is_number =
            |said: &Statement| matches!(said.item.value, Scalar::Int(_) | Scalar::Decimal(_));
        reading.statements_of(index).find(|said| is_number(said))?;
        let mut neighbours = [Some(index + 1), index.checked_sub(1)]
            .into_iter()
            .flatten();
        let is_unread = |at: &usize| {
            reading
                .pieces
                .get(*at)
                .is_some_and(|it| it.role == Role::Unknown)
        };
        let words = self
            .inquiry
            .words(reading.bytes(neighbours.find(is_unread)?));
        Some(excerpt(&words.text, 60))
    }

    /// The statement that stands in place of one that fell.
    fn successor(&self, fallen: &Statement) -> Option<Culprit> {
        let is_subject = |said: &Statement| self.pack.field(said.field).lists_subjects();
        let mut standing = self.inquiry.reading.standing();
        let said = standing
            .rfind(|said| said.field == fallen.field || is_subject(said) && is_subject(fallen))?;
        Some(match said.origin {
            Origin::Phrase(piece) => self.piece(piece),
            _ => self.inquiry.culprit(said.bytes.clone(), None),
        })
    }

    fn lifter(&self, piece: &Piece) -> Option<Culprit> {
        let mut unless = piece.rule(self.pack)?.unless.iter();
        let lifter = unless.find_map(|&rule| self.inquiry.reading.pieces_of(rule).next())?;
        Some(self.piece(lifter))
    }

    /// The closest of some cues, in the piece's own clause if it has one.
    fn nearest_cue(&self, index: usize, cues: &[Cue]) -> Option<Culprit> {
        let pieces = &self.inquiry.reading.pieces;
        let found = (0..pieces.len())
            .filter(|&other| matches!(pieces[other].role, Role::Cue(cue) if cues.contains(&cue)));
        let distance = |&other: &usize| {
            (
                pieces[other].clause != pieces[index].clause,
                other.abs_diff(index),
            )
        };
        found.min_by_key(distance).map(|cue| self.piece(cue))
    }

    fn piece(&self, index: usize) -> Culprit {
        let reading = self.inquiry.reading;
        self.inquiry
            .culprit(reading.bytes(index), reading.pieces[index].rule(self.pack))
    }
}
