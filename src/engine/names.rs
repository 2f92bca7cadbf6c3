//! Words that a pack knows without a rule: its own name, and a field's name beside that field's value.

use super::Reading;
use crate::pack::format::table::Cue;
use crate::pack::{Pack, Role};

/// How many fillers may part a name from its value.
const REACH: usize = 3;

/// In "deploy to the staging environment", the first word is the pack's verb and the last says nothing new.
pub(super) fn recognise(reading: &mut Reading, pack: &Pack) {
    if !reading.roles.has(Role::Unknown) {
        return;
    }
    for index in 0..reading.pieces.len() {
        let piece = &reading.pieces[index];
        if piece.role != Role::Unknown {
            continue;
        }
        let words = reading.tokens.folded_text(piece.tokens.clone());
        let cue = if words.eq_ignore_ascii_case(&pack.name) {
            Cue::Action
        } else if names_a_neighbour(reading, index, words, pack) {
            Cue::Filler
        } else {
            continue;
        };
        reading.roles.add(Role::Cue(cue));
        let piece = &mut reading.pieces[index];
        (piece.role, piece.matched) = (Role::Cue(cue), None);
    }
}

fn names_a_neighbour(reading: &Reading, index: usize, words: &str, pack: &Pack) -> bool {
    let (before, after) = (&reading.pieces[..index], &reading.pieces[index + 1..]);
    let before = before
        .iter()
        .rev()
        .take(REACH)
        .find(|piece| !piece.role.is_filler());
    let after = after
        .iter()
        .take(REACH)
        .find(|piece| !piece.role.is_filler());
    let matches = before
        .into_iter()
        .chain(after)
        .filter_map(|piece| piece.matched);
    let slots =
        matches.flat_map(|(_, found)| reading.chart.slots(reading.chart.matches[found].path));
    let mut fields = slots.filter_map(|slot| slot.field).map(|id| pack.field(id));
    fields.any(|field| field.folded_names.iter().any(|name| name == words))
}
