//! Rules that claim the same words: ties, rules that never win, and phrases taken over.
//!
//! Samples of every phrase go through the engine itself, so the lint cannot disagree with it.

use indexmap::{IndexMap, IndexSet};

use super::Phrases;
use super::crowds::Crowds;
use crate::base::limits::RULE_FINDINGS;
use crate::engine::Reading;
use crate::engine::chart::Match;
use crate::engine::choose::{differ, own_points};
use crate::pack::RuleId;
use crate::pack::format::located::Located;
use crate::pack::format::{COMMON, File};
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::workbench::bench::Bench;
use crate::workbench::grammar::Form;
use crate::workbench::samples::Sampler;

/// Stands beside a sample, so that a rival tied to the edge of a clause does not seem to win everywhere.
const UNKNOWN_WORD: &str = "qzq";
const MOST_QUOTED: usize = 5;

/// Words that two rules both match.
struct Overlap<'b> {
    rule: RuleId,
    other: RuleId,
    at: (&'b File, &'b Located),
    words: IndexSet<String>,
}

struct Contest<'b> {
    bench: &'b Bench<'b>,
    reading: Reading,
    /// By the two rules, in the order of their ids.
    overlaps: IndexMap<(RuleId, RuleId), Overlap<'b>>,
    /// How many of those are within one layer.
    ties: usize,
}

pub(super) fn lint<'b>(
    bench: &'b Bench<'b>,
    phrases: &[Phrases<'b>],
    sampler: &mut Sampler<'_>,
) -> Vec<Problem> {
    let mut contest = Contest {
        bench,
        reading: Reading::default(),
        overlaps: IndexMap::new(),
        ties: 0,
    };
    let (mut problems, mut crowds) = (Vec::new(), Crowds::default());
    for ((id, rule), phrases) in bench.rules().zip(phrases) {
        // Rules that all share a phrase overlap in pairs, far past what can be listed.
        if contest.ties > RULE_FINDINGS {
            break;
        }
        let forms = phrases.iter().flat_map(|(_, forms)| forms);
        let samples: Vec<Vec<String>> = forms.map(|form| sampler.samples(&form.term)).collect();
        let all: Vec<&str> = samples.iter().flatten().map(String::as_str).collect();
        let mut is_read = crowds.admit(id, &all, &bench.pack).into_iter();
        let mut samples = samples.into_iter().map(|mut samples| {
            let count = samples.len();
            samples.retain(|_| is_read.next() == Some(true));
            let are_all = samples.len() == count && (1..sampler.limit).contains(&count);
            (samples, are_all)
        });
        let beaten = phrases.iter().filter_map(|(phrase, forms)| {
            let winner = contest.phrase(id, (rule.file, phrase), forms.iter().zip(&mut samples))?;
            Some((*phrase, bench.pack.rule(winner)))
        });
        let beaten: Vec<_> = beaten.collect();
        // The rules of `common` are meant to give way to a pack's own.
        match beaten.first().filter(|_| bench.owns(rule.file)) {
            Some((_, winner)) if beaten.len() == phrases.len() => {
                problems.push(rule.warning(msg!(
                    "lint.rule_never_wins",
                    rule = rule.name,
                    other = winner.id,
                    source = winner.source
                )))
            }
            Some(_) => problems.extend(beaten.iter().map(|(phrase, winner)| {
                let message = msg!(
                    "lint.phrase_never_wins",
                    other = winner.id,
                    source = winner.source
                );
                rule.file.problem(Severity::Warning, phrase, message)
            })),
            None => {}
        }
    }
    problems.extend(
        contest
            .overlaps
            .values()
            .map(|overlap| overlap.problem(bench)),
    );
    problems
}

impl<'b> Contest<'b> {
    /// Tries the samples of each form of a phrase, given whether they are all that it has. If every
    /// wording loses within its layer, gives a rule that won.
    fn phrase<'f>(
        &mut self,
        rule: RuleId,
        at: (&'b File, &'b Located),
        forms: impl Iterator<Item = (&'f Form, (Vec<String>, bool))>,
    ) -> Option<RuleId> {
        let (mut winner, mut may_win) = (None, false);
        for (form, (samples, are_all)) in forms {
            may_win |= !are_all;
            for sample in samples {
                let beaten_by = self.sample(rule, at, form, &sample);
                may_win |= beaten_by.is_none();
                winner = winner.or(beaten_by);
            }
        }
        winner.filter(|_| !may_win)
    }

    /// Notes the rivals for one sample, and gives the rule of the same layer that takes it, if any.
    fn sample(
        &mut self,
        rule: RuleId,
        at: (&'b File, &'b Located),
        form: &Form,
        sample: &str,
    ) -> Option<RuleId> {
        let pack = &*self.bench.pack;
        let [before, after] = [form.opens_clause, form.closes_clause]
            .map(|tied| if tied { "" } else { UNKNOWN_WORD });
        let text = format!("{before} {sample} {after}");
        self.reading.cut(pack, &text).ok()?;
        let Reading {
            tokens,
            chart,
            pieces,
            ..
        } = &self.reading;
        let span =
            usize::from(!before.is_empty())..tokens.list.len() - usize::from(!after.is_empty());
        let claims = chart.matches[chart.matches_at(span.start)].iter();
        let claims = claims.filter(|found| found.tokens() == span);
        let rank = |found: &Match| (pack.rule(found.rule).layer, own_points(found, pack));
        let own = claims.clone().filter(|found| found.rule == rule);
        let own = own.max_by_key(|found| rank(found))?;

        let is_top = claims.clone().all(|other| rank(other) <= rank(own));
        for other in claims.filter(|other| is_top && differ(own, other, chart, pack)) {
            let is_taken_over = rank(other).0 < rank(own).0 && !gives_way(other.rule, self.bench);
            if rank(other) == rank(own) || is_taken_over {
                let pair = (rule.min(other.rule), rule.max(other.rule));
                let overlap = self.overlaps.entry(pair).or_insert_with(|| Overlap {
                    rule,
                    other: other.rule,
                    at,
                    words: IndexSet::new(),
                });
                self.ties += usize::from(overlap.words.is_empty() && !is_taken_over);
                if overlap.words.len() <= MOST_QUOTED {
                    overlap.words.insert(sample.into());
                }
            }
        }

        let mut chosen = pieces
            .iter()
            .filter_map(|piece| Some((piece, piece.matched?.0)));
        let (piece, winner) = chosen.find(|(piece, _)| piece.tokens.end > span.start)?;
        let is_at_least_tied = winner == rule || (is_top && piece.tokens == span);
        (!is_at_least_tied && pack.rule(winner).layer <= rank(own).0).then_some(winner)
    }
}

/// Whether a rule only keeps common words from counting as unknown, so that taking them changes nothing else.
fn gives_way(rule: RuleId, bench: &Bench<'_>) -> bool {
    let rule = bench.pack.rule(rule);
    let written = bench.draft.rules.get(rule.id.as_str());
    rule.role.is_filler() && written.is_some_and(|written| written.file.pack == COMMON)
}

impl Overlap<'_> {
    fn problem(&self, bench: &Bench<'_>) -> Problem {
        let [rule, other] = [self.rule, self.other].map(|id| bench.pack.rule(id));
        let mut words: Vec<&str> = self.words.iter().map(String::as_str).collect();
        if let Some(last) = words.get_mut(MOST_QUOTED) {
            *last = "…";
        }
        let (severity, key) = match rule.layer > other.layer {
            true => (Severity::Note, "lint.taken_over"),
            false if self.rule == self.other => (Severity::Error, "lint.two_readings"),
            false => (Severity::Error, "lint.two_meanings"),
        };
        let message = msg!(
            key,
            words = words.join(" | "),
            rule = rule.id,
            other = other.id,
            source = other.source
        );
        self.at.0.problem(severity, self.at.1, message)
    }
}
