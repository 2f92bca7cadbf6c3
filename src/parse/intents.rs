//! A request's intents as results give them, and the trace of a message that was weighed.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::Parsed;
use super::questions::{Effect, MOST_OPTIONS, Offer, option_id};
use super::request::Request;
use super::trace::{TraceEntry, TraceKind};
use super::value::Value;
use crate::engine::weigh::{Clue, Totals, rounded};
use crate::pack::field::FieldId;
use crate::pack::format::weighing::Near;
use crate::pack::intent::INTENT;
use crate::pack::text::problem::msg;
use crate::pack::weighing::Kinds;
use crate::rules::Messages;

/// A result lists no more intents than this.
const MOST_RANKED: usize = 10;

/// An intent that a request may have.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Ranked {
    /// Its name.
    pub intent: Arc<str>,
    /// Its share of the odds, from 0 to 1. The result's `confidence` says whether to act on it.
    pub score: f64,
}

/// What a pack with intents adds to a result.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Intended {
    /// What the request asks for, or null where no intent fits.
    pub intent: Option<Arc<str>>,
    /// The intents that it may have, the likeliest first.
    pub intents: Vec<Ranked>,
}

impl Parsed {
    /// What the request asks for. `None` where no intent fits, or the pack has none.
    pub fn intent(&self) -> Option<&str> {
        self.intended.as_ref()?.intent.as_deref()
    }

    /// The intents that the request may have, the likeliest first.
    pub fn intents(&self) -> &[Ranked] {
        self.intended.as_ref().map_or(&[], |it| &it.intents)
    }
}

impl Request {
    pub(super) fn intended(&self) -> Option<Intended> {
        let (reading, intents) = (&self.reading, &self.pack.intents);
        intents.field?;
        let intent = reading.intent(&self.pack);
        let ranked = |(id, score): (usize, f64)| Ranked {
            intent: intents.all[id].name.clone(),
            score: rounded(score),
        };
        let shares = reading.intents.shares().take(MOST_RANKED);
        Some(Intended {
            intent: intent.map(|id| intents.all[id].name.clone()),
            intents: match intent.filter(|_| reading.is_intent_given(&self.pack)) {
                Some(given) => vec![ranked((given, 1.0))],
                None => shares.map(ranked).collect(),
            },
        })
    }

    /// The likeliest intents, as the options of a decision.
    pub(super) fn likely_intents(&self, field: FieldId, messages: Messages<'_>) -> Vec<Offer> {
        let intents = &self.pack.intents;
        let offer = |&(id, _): &(usize, f64)| {
            let (item, label) = (intents.item(id), messages.wording(&intents.all[id].label));
            let description = msg!("option.intent", label = label);
            Offer::new(option_id(&item), description, Effect::Set(field, item))
        };
        let likeliest = self.reading.intents.order.iter().take(MOST_OPTIONS - 1);
        let mut offers: Vec<Offer> = likeliest.map(offer).collect();
        let ways_out = [Offer::rephrase(), Offer::cancel()].into_iter();
        let free = ways_out.filter(|way| intents.named(&way.id).is_none());
        offers.extend(free);
        offers
    }

    /// Every clue and filler in order. The clues that gave `intent` its points set that field.
    pub fn trace_clues(&self, totals: &Totals, intent: Option<&str>) -> Vec<TraceEntry> {
        let (reading, clues) = (&self.reading, &self.reading.weighed.clues);
        let decisive = intent.map_or(0, |intent| totals.in_favour(&self.pack, intent));
        let of_clue = |clue: &Clue| match self.of_clue(clue) {
            entry if !clue.is(decisive) => entry,
            entry => TraceEntry {
                kind: TraceKind::Value,
                field: Some(INTENT.into()),
                value: intent.map(|intent| Value::Text(intent.into())),
                ..entry
            },
        };
        let mut entries: Vec<TraceEntry> = clues.iter().map(of_clue).collect();
        for (index, piece) in reading.pieces.iter().enumerate() {
            let bytes = reading.bytes(index);
            let next = clues.get(clues.partition_point(|clue| clue.bytes.end <= bytes.start));
            if piece.role.is_filler() && next.is_none_or(|clue| clue.bytes.start >= bytes.end) {
                let filler = TraceEntry::new(TraceKind::Filler, &self.text, bytes);
                entries.push(filler.by(piece.rule(&self.pack)));
            }
        }
        entries.sort_by_key(|entry| entry.start);
        entries.extend(self.trace_weights(intent));
        entries
    }

    fn of_clue(&self, clue: &Clue) -> TraceEntry {
        let (weighing, rule) = (&self.pack.weighing, clue.rule.map(|id| self.pack.rule(id)));
        let prohibition = weighing.kind("prohibition");
        let kind = match rule {
            None if clue.evidence.is_empty() => TraceKind::Unknown,
            None => TraceKind::Aside,
            Some(rule) if clue.is(prohibition) || rule.role.negates() => TraceKind::Negator,
            Some(_) if clue.is(weighing.kinds(["pause", "stop"])) => TraceKind::Cue,
            Some(_) => TraceKind::Evidence,
        };
        let weights = clue.evidence.iter();
        let weights =
            weights.map(|one| format!("{} {}", weighing.name(one.kind), rounded(one.weight)));
        let scopes = clue.scaled_by.iter().map(|&index| &weighing.scopes[index]);
        let negating = |near: &Near<Kinds>| *near == Near::Earlier(prohibition);
        let scaling = (scopes.clone()).map(|scope| format!("×{} {}", scope.times, scope.id));
        TraceEntry {
            detail: weights.chain(scaling).reduce(|all, one| all + ", " + &one),
            negated: clue.is_negated || scopes.flat_map(|scope| &scope.when).any(negating),
            ..TraceEntry::new(kind, &self.text, clue.bytes.clone()).by(rule)
        }
    }
}
