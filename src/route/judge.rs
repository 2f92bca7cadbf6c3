//! Weighing some clues: the points of each intent, the winner, and how sure that is.

use indexmap::IndexSet;

use super::intent::{ChatTag, Intent};
use crate::base::layout::excerpt;
use crate::engine::confidence::{Level, Score};
use crate::engine::weigh::{Clue, Totals, apply_scopes};
use crate::pack::Pack;
use crate::pack::weighing::{Kinds, Verdict};
use crate::rules::Rules;

/// Phrases quoted as the evidence for one thing.
const MOST_QUOTED: usize = 4;
/// Evidence lighter than this is not worth quoting.
const QUOTABLE: f64 = 0.3;
/// The points from which a row is given as a reason.
const TELLING: f64 = 1.0;
/// The points from which a tag, a subtype or an artifact is taken to apply.
pub(super) const APPLIES: f64 = 0.5;

/// A message, or one task of it, as the pack weighs it.
#[derive(Debug, Clone)]
pub(super) struct Judged<'a> {
    pub text: &'a str,
    pub pack: &'a Pack,
    pub rules: &'a Rules,
    pub clues: Vec<Clue>,
    pub totals: Totals,
}

impl<'a> Judged<'a> {
    pub fn new(text: &'a str, clues: &[Clue], pack: &'a Pack, rules: &'a Rules) -> Self {
        let mut clues = clues.to_vec();
        apply_scopes(&mut clues, &pack.weighing);
        Self {
            totals: Totals::of(&clues),
            text,
            pack,
            rules,
            clues,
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
        for clue in self.clues.iter().filter(|c| c.weight(kinds) >= QUOTABLE) {
            phrases.insert(excerpt(self.text[clue.bytes.clone()].trim(), 40));
            if phrases.len() == MOST_QUOTED {
                break;
            }
        }
        phrases.into_iter().collect()
    }

    /// Each row of the decision table that gives an outcome points, and how many.
    pub fn rows(&self, outcome: &str) -> impl Iterator<Item = (&'a Verdict, f64)> {
        let verdicts = self.pack.weighing.verdicts.iter();
        verdicts.filter_map(move |verdict| {
            let (_, points) = verdict.adds.iter().find(|(name, _)| name == outcome)?;
            Some((verdict, points * self.totals.support(verdict))).filter(|row| row.1 != 0.0)
        })
    }

    pub fn points(&self, outcome: &str) -> f64 {
        self.rows(outcome).map(|(_, points)| points).sum()
    }

    /// The kinds of evidence behind the rows that speak for an intent.
    pub fn in_favour(&self, intent: Intent) -> Kinds {
        let rows = self.rows(intent.as_str()).filter(|row| row.1 >= TELLING);
        rows.fold(0, |kinds, (verdict, _)| kinds | verdict.when) & !self.listed("route.background")
    }

    pub fn grounds(&self, intent: Intent) -> Vec<String> {
        self.quote(self.in_favour(intent))
    }

    pub fn ranking(&self) -> Ranking {
        self.ranking_without(None)
    }

    /// The ranking where one intent is known to be wrong.
    pub fn ranking_without(&self, ruled_out: Option<Intent>) -> Ranking {
        let open = Intent::ALL
            .into_iter()
            .filter(|intent| Some(*intent) != ruled_out);
        let mut order: Vec<_> = open
            .map(|intent| (intent, self.points(intent.as_str())))
            .collect();
        order.sort_by(|a, b| b.1.total_cmp(&a.1));
        // Fix begins with a search for the cause, so it is the safer of the two to be wrong about.
        let is_tie = matches!(order[..], [(Intent::Dev, dev), (Intent::Fix, fix), ..]
            if dev - fix <= self.rules.weight("route.tie")
                && self.totals.strongest(self.listed("route.signs_of_a_fault")) >= QUOTABLE);
        if is_tie {
            order.swap(0, 1);
        }
        let odds: f64 = order.iter().map(|(_, n)| (n - order[0].1).exp()).sum();
        Ranking {
            confidence: Score::new(1.0 / odds, self.pack.thresholds),
            order,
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
        let subtypes = self.rules.list(&format!("route.subtypes.{intent}"));
        self.best(&subtypes, |name| name)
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
        self.order[0].0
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
