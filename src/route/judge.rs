//! A weighed message, in the terms of routing.

use indexmap::IndexSet;

use super::intent::{ChatTag, Intent};
use crate::base::layout::excerpt;
use crate::engine::confidence::{Level, Score};
use crate::engine::weigh::{APPLIES, Clue, NOTABLE, Totals, Weighed};
use crate::pack::Pack;
use crate::pack::weighing::Kinds;
use crate::rules::Rules;

/// Phrases quoted as the evidence for one thing.
const MOST_QUOTED: usize = 4;

/// A message, or one task of it, as the engine has weighed it.
#[derive(Debug, Clone)]
pub(super) struct Judged<'a> {
    pub text: &'a str,
    pub pack: &'a Pack,
    pub rules: &'a Rules,
    pub clues: &'a [Clue],
    /// Its own copy, to which a profile adds.
    pub totals: Totals,
}

impl<'a> Judged<'a> {
    pub fn new(text: &'a str, weighed: &'a Weighed, pack: &'a Pack, rules: &'a Rules) -> Self {
        Self {
            totals: weighed.totals.clone(),
            clues: &weighed.clues,
            text,
            pack,
            rules,
        }
    }

    pub fn kind(&self, name: &str) -> Kinds {
        self.pack.weighing.kind(name)
    }

    /// The kinds of evidence in the list under `key`.
    pub fn listed(&self, key: &str) -> Kinds {
        self.pack.weighing.kinds(self.rules.list(key))
    }

    /// The first few phrases that are evidence of these kinds, as typed.
    pub fn quote(&self, kinds: Kinds) -> Vec<String> {
        let mut phrases = IndexSet::new();
        for clue in self.clues.iter().filter(|c| c.weight(kinds) >= NOTABLE) {
            phrases.insert(excerpt(self.text[clue.bytes.clone()].trim(), 40));
            if phrases.len() == MOST_QUOTED {
                break;
            }
        }
        phrases.into_iter().collect()
    }

    pub fn points(&self, outcome: &str) -> f64 {
        self.totals.points(self.pack, outcome)
    }

    pub fn grounds(&self, intent: Intent) -> Vec<String> {
        self.quote(self.totals.in_favour(self.pack, intent.as_str()))
    }

    pub fn ranking(&self) -> Ranking {
        self.ranking_without(None)
    }

    /// The ranking where one intent is known to be wrong.
    pub fn ranking_without(&self, ruled_out: Option<Intent>) -> Ranking {
        let intents = &self.pack.intents;
        let ruled_out = ruled_out.and_then(|intent| intents.named(intent.as_str()));
        let ranking = self.totals.ranking(self.pack, ruled_out);
        let named = |&(id, points): &(usize, f64)| (Intent::of(&intents.all[id].name), points);
        Ranking {
            order: ranking.order.iter().map(named).collect(),
            confidence: ranking.confidence,
        }
    }

    /// Of some outcomes, the one with the most points, if any has some.
    fn best<'n, T: Copy>(&self, outcomes: &[T], name: impl Fn(T) -> &'n str) -> Option<T> {
        let scored = outcomes.iter().map(|&one| (one, self.points(name(one))));
        let best = scored.rev().max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|best| best.1 >= APPLIES).map(|best| best.0)
    }

    pub fn tag(&self) -> Option<ChatTag> {
        self.best(&ChatTag::ALL, ChatTag::as_str)
    }

    pub fn subtype(&self, intent: Intent) -> Option<&'a str> {
        let key = (!intent.is_own()).then(|| format!("route.subtypes.{intent}"))?;
        self.best(&self.rules.list(&key), |name| name)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Ranking {
    /// With their points, the winner first.
    pub order: Vec<(Intent, f64)>,
    pub confidence: Score,
}

impl Ranking {
    pub fn winner(&self) -> Intent {
        self.order.first().map_or(Intent::Other, |first| first.0)
    }

    /// Whether an intent wins, and clearly enough that nobody need be asked.
    pub fn is_sure_of(&self, intent: Intent) -> bool {
        self.winner() == intent && self.confidence.level != Level::Low
    }

    /// The best of the intents other than `chosen`.
    pub fn rivals(&self, chosen: Intent) -> impl Iterator<Item = Intent> {
        let intents = self.order.iter().map(|(intent, _)| *intent);
        intents.filter(move |intent| *intent != chosen)
    }
}
