//! From pieces to clues in clauses and sentences, with pasted material set aside.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::pasted::{Material, Pasted};
use super::weigh::{Clue, Evidence};
use super::{Piece, Polarity, Reading};
use crate::pack::Pack;
use crate::pack::format::table::Cue;
use crate::pack::weighing::Kinds;

/// The clues of a message, before any scope has scaled them.
pub(super) fn find(reading: &Reading, pack: &Pack) -> Vec<Clue> {
    let heard_in = |it: Material| match reading.pasted.is_empty() {
        true => 0,
        false => pack.weighing.listed(&format!("heard_in.{}", it.name())),
    };
    let mut list = List {
        pack,
        heard: Material::ALL.map(heard_in),
        stop: pack.weighing.kind("stop"),
        clues: Vec::with_capacity(reading.pieces.len()),
        clause: 0,
        sentence: 0,
    };
    let mut pasted = reading.pasted.iter().peekable();
    let mut open: Option<&Pasted> = None;
    for (index, piece) in reading.pieces.iter().enumerate() {
        let mut bytes = reading.bytes(index);
        let covered = open.as_ref().map_or(0, |open| open.bytes.end);
        if bytes.start >= covered && reading.tokens.parts_chinese(piece.tokens.start) {
            list.clause += 1;
        }
        // Unknown words may run into pasted material, and so may a phrase that begins outside it.
        let limit = pasted.peek().map_or(usize::MAX, |next| next.bytes.start);
        if (covered..limit).contains(&bytes.start) {
            bytes.end = bytes.end.min(limit);
            list.add_piece(piece, bytes);
            continue;
        }
        while let Some(next) = pasted.next_if(|next| next.bytes.start <= bytes.start) {
            list.add_pasted(next);
            open = Some(next);
        }
        match &open {
            Some(open) if bytes.start < open.bytes.end => list.overhear(piece, open.material),
            _ => list.add_piece(piece, bytes),
        }
    }
    pasted.for_each(|last| list.add_pasted(last));
    list.clues
}

struct List<'p> {
    pack: &'p Pack,
    /// For each material, the kinds of evidence that still count inside it.
    heard: [Kinds; Material::ALL.len()],
    /// The evidence that ends a sentence.
    stop: Kinds,
    clues: Vec<Clue>,
    clause: u32,
    sentence: u32,
}

impl List<'_> {
    fn add_piece(&mut self, piece: &Piece, bytes: Range<usize>) {
        if piece.role.is_filler() {
            return;
        }
        let clue = Clue {
            is_negated: piece.polarity == Polarity::Negated,
            rule: piece.matched.map(|(rule, _)| rule),
            ..self.clue(bytes, evidence(piece, self.pack).collect())
        };
        self.clause += u32::from(piece.is(Cue::Break));
        self.sentence += u32::from(clue.is(self.stop));
        self.clues.push(clue);
    }

    fn add_pasted(&mut self, pasted: &Pasted) {
        let kind = self.pack.weighing.kind(pasted.material.name());
        let own = Evidence { kind, weight: 1.0 };
        let clue = self.clue(pasted.bytes.clone(), smallvec![own]);
        self.clues.push(clue);
        // An order after it still leads its clause.
        self.clause += u32::from(pasted.material == Material::Withdrawn);
    }

    /// Adds what counts of a piece to the pasted material that it is in, once for each kind.
    fn overhear(&mut self, piece: &Piece, material: Material) {
        let heard = self.heard[material as usize];
        let Some(clue) = self.clues.last_mut() else {
            return;
        };
        for new in evidence(piece, self.pack).filter(|new| new.kind & heard != 0) {
            match clue.evidence.iter_mut().find(|old| old.kind == new.kind) {
                Some(old) => old.weight = old.weight.max(new.weight),
                None => clue.evidence.push(new),
            }
        }
    }

    fn clue(&self, bytes: Range<usize>, evidence: SmallVec<[Evidence; 2]>) -> Clue {
        Clue {
            bytes,
            rule: None,
            is_negated: false,
            clause: self.clause,
            sentence: self.sentence,
            evidence,
            scaled_by: SmallVec::new(),
        }
    }
}

/// A rule's evidence. One that names an intent outright is evidence of having said so.
fn evidence<'p>(piece: &Piece, pack: &'p Pack) -> impl Iterator<Item = Evidence> + use<'p> {
    let rule = piece
        .rule(pack)
        .filter(|_| piece.polarity != Polarity::Negated);
    rule.into_iter().flat_map(move |rule| {
        let written = rule.evidence.iter();
        let written = written.map(|(name, weight)| (pack.weighing.kind(name), *weight));
        let said = rule.intent.and_then(|id| pack.weighing.said.get(id));
        let all = written.chain(said.map(|&kind| (kind, 1.0)));
        all.map(|(kind, weight)| Evidence { kind, weight })
    })
}
