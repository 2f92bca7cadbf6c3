//! Where each token stands in running text, for packs whose matches overlap and so are no pieces.
//!
//! Such text is mostly unknown words, so a negation reaches a number of tokens, and not a value.

use std::ops::Range;

use super::{Piece, Reading};
use crate::pack::format::table::Cue;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Place {
    pub clause: usize,
    pub negated: bool,
}

impl Reading {
    /// For each token, its clause and whether it lies within `reach` tokens of a negation there.
    pub fn places(&self, reach: usize) -> Vec<Place> {
        let mut places = Vec::with_capacity(self.tokens.list.len());
        let (mut clause, mut negated_until) = (0, 0);
        for piece in &self.pieces {
            places.extend(piece.tokens.clone().map(|token| Place {
                clause,
                negated: token < negated_until,
            }));
            if self.is_break(piece) {
                (clause, negated_until) = (clause + 1, 0);
            } else if piece.is(Cue::NotBefore) {
                negated_until = piece.tokens.end.saturating_add(reach);
            }
        }
        places
    }

    /// The bytes of each word or mark that ends a clause.
    pub fn breaks(&self) -> impl Iterator<Item = Range<usize>> {
        let breaks = self.pieces.iter().filter(|piece| self.is_break(piece));
        breaks.map(|piece| self.tokens.bytes(piece.tokens.clone()))
    }

    /// The dots of `../README.md` end nothing.
    fn is_break(&self, piece: &Piece) -> bool {
        let next = self.tokens.list.get(piece.tokens.end);
        let is_joined = next.is_some_and(|next| !next.spaced);
        piece.is(Cue::Break) && !(is_joined && self.tokens.text(piece.tokens.start) == ".")
    }
}
