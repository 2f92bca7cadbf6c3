//! Near ties between cuts: `do not | start` against `do | not start`.
//!
//! Where another cut of the same words scores almost as well and means something else, the points
//! are no ground for choosing, and the request is in doubt.

use std::ops::Range;

use smallvec::SmallVec;

use super::Reading;
use super::chart::Match;
use crate::pack::field::FieldId;
use crate::pack::format::table::Cue;
use crate::pack::item::Scalar;
use crate::pack::{Cause, Pack, Role};

/// Two cuts that have not met again after so many matches are compared as far as they have come.
const MOST_MATCHES: usize = 16;

/// What a match does to a request. Verbs and function words do nothing that a cut could change.
#[derive(PartialEq)]
enum Effect {
    Sets(FieldId, Scalar),
    Negates(Cue),
    Doubts(Cause),
}

pub(super) fn raise(reading: &mut Reading, pack: &Pack, text: &str) {
    for index in 0..reading.pieces.len() {
        if let Some(tokens) = rival_cut(reading, index, pack, text) {
            reading.doubt(Cause::AMBIGUOUS_PHRASE, reading.tokens.bytes(tokens), None);
        }
    }
}

/// The tokens that a near tie is about, if one begins at this piece.
fn rival_cut(reading: &Reading, piece: usize, pack: &Pack, text: &str) -> Option<Range<usize>> {
    let Reading {
        chart,
        ranking,
        tokens,
        ..
    } = reading;
    let chosen = &chart.matches[reading.pieces[piece].matched?.1];
    let rivals = &chart.matches[chart.matches_at(chosen.start as usize)];
    let mut rivals = rivals.iter().filter(|rival| {
        rival.path.end != chosen.path.end && ranking.is_near(rival, tokens, chart, pack)
    });
    rivals.find_map(|rival| {
        let cut = |first| SmallVec::<[&Match; 8]>::from_slice(&[first]);
        let mut cuts = [chosen, rival].map(|first| (first.tokens().end, cut(first)));
        for _ in 0..MOST_MATCHES {
            if cuts[0].0 == cuts[1].0 {
                break;
            }
            let (end, matches) = &mut cuts[usize::from(cuts[1].0 < cuts[0].0)];
            let next = ranking.first_at(*end, chart);
            *end = next.map_or(*end + 1, |next| next.tokens().end);
            matches.extend(next);
        }
        let [(end, ours), (_, theirs)] = cuts;
        // A phrase beats the fragments that it is made of.
        if end == chosen.tokens().end {
            return None;
        }
        let [ours, theirs] = [ours, theirs].map(|cut| effects(&cut, reading, pack, text));
        let covers =
            |all: &[Effect], some: &[Effect]| some.iter().all(|effect| all.contains(effect));
        (!covers(&ours, &theirs) || !covers(&theirs, &ours)).then_some(chosen.tokens().start..end)
    })
}

fn effects(cut: &[&Match], reading: &Reading, pack: &Pack, text: &str) -> Vec<Effect> {
    let mut effects = Vec::new();
    for found in cut {
        let rule = pack.rule(found.rule);
        let slots = reading
            .chart
            .values(found.path, pack, &reading.tokens, text);
        effects.extend(slots.filter_map(|(slot, value)| Some(Effect::Sets(slot.field?, value))));
        // A weak value gives way to whatever the other cut states.
        let fixed = rule.sets.iter().filter(|_| !rule.weak);
        effects.extend(fixed.map(|(field, item)| Effect::Sets(*field, item.value.clone())));
        effects.extend(match rule.role {
            Role::Cue(Cue::Keep) => Some(Effect::Negates(Cue::Keep)),
            role if role.negates() => Some(Effect::Negates(Cue::Not)),
            Role::Doubt => rule.doubt.map(Effect::Doubts),
            _ => None,
        });
    }
    effects
}
