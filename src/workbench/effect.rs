//! What a chosen match came to, once the whole request was read.

use crate::engine::{Fate, Origin, Reading, Statement};
use crate::pack::weighing::Weighing;
use crate::pack::{Pack, Role, RuleId};

impl Reading {
    /// The indexes of the pieces that a rule won.
    pub(super) fn pieces_of(&self, rule: RuleId) -> impl Iterator<Item = usize> {
        let pieces = self.pieces.iter().enumerate();
        pieces.filter_map(move |(index, piece)| (piece.matched?.0 == rule).then_some(index))
    }

    pub(super) fn statements_of(&self, piece: usize) -> impl Iterator<Item = &Statement> + Clone {
        let statements = self.statements.iter();
        statements.filter(move |statement| statement.origin == Origin::Phrase(piece))
    }

    /// Whether one of a piece's values stands, or its doubt was raised. Any other piece acts by being there.
    pub(super) fn took_effect(&self, index: usize, pack: &Pack) -> bool {
        let piece = &self.pieces[index];
        let mut fates = self.statements_of(index).map(|said| said.fate).peekable();
        match piece.rule(pack).and_then(|rule| rule.doubt) {
            // Doubts are raised only by reading a request to its end.
            Some(cause) if piece.role == Role::Doubt && !pack.only_weighs() => {
                let mut doubts = self.doubts.iter();
                doubts.any(|doubt| {
                    doubt.cause == cause && doubt.bytes.contains(&self.bytes(index).start)
                })
            }
            _ => fates.peek().is_none() || fates.any(|fate| fate == Fate::Stands),
        }
    }
}

impl Pack {
    /// Whether its rules are evidence for a system that weighs the pieces itself.
    pub(super) fn only_weighs(&self) -> bool {
        let Weighing {
            kinds, verdicts, ..
        } = &self.weighing;
        let has_evidence =
            !kinds.is_empty() || self.rules.iter().any(|rule| !rule.evidence.is_empty());
        has_evidence && (self.fields.is_empty() || !verdicts.is_empty())
    }
}
