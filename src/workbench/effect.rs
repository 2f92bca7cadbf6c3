//! What a chosen match came to, once the whole request was read.

use crate::engine::{Fate, Origin, Reading, Statement};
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
            Some(cause) if piece.role == Role::Doubt => {
                let mut doubts = self.doubts.iter();
                doubts.any(|doubt| {
                    doubt.cause == cause && doubt.bytes.contains(&self.bytes(index).start)
                })
            }
            _ => fates.peek().is_none() || fates.any(|fate| fate == Fate::Stands),
        }
    }
}
