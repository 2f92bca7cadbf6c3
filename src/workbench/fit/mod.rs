//! Fitting a table of weights to labelled examples. The same examples, in any order, give the same bytes.

mod calibrate;
mod examples;
mod learn;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fmt::Write;
use std::thread;

use calibrate::{Calibration, HeldOut};
use examples::Example;
pub(crate) use examples::Examples;
use learn::{Corpus, Row, Weights};
use schemars::JsonSchema;
use serde::Serialize;

use super::scorecard::{Mark, Scorecard};
use crate::base::limits::{FIT_LEAST_EXAMPLES, FIT_WEIGHTS};
use crate::pack::fitted::{HARMLESS, key_of};
use crate::pack::format::{COMMON, VERSION};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;

/// The table's file, in its pack's folder.
pub(crate) const FILE: &str = "weights.ron";
/// The parts that the examples are cut into, each to be read by weights fitted to the others.
const FOLDS: usize = 5;
/// Weights that a table keeps for each example, beyond the first few thousand. More only cost time.
const WEIGHTS_PER_EXAMPLE: usize = 3;
const WEIGHTS_AT_LEAST: usize = 5_000;

/// What weights are fitted for. The figures are those that did best on held-out examples.
#[derive(Clone, Copy)]
struct Job {
    /// The points that an outcome's own examples are fitted to reach, and all others to stay under.
    own: f64,
    others: f64,
    /// The points of having no outcome.
    bar: f64,
    /// How fast a pair learns, beside a word.
    pair_rate: f64,
    /// How often `high` must be right.
    high_right: f64,
    /// The share of the null examples that may be given an outcome at `high`.
    strays: f64,
}

impl Job {
    /// A text is of no intent until its words earn it one.
    const INTENTS: Self = Self {
        own: 2.0,
        others: 0.0,
        bar: 0.35,
        pair_rate: 0.5,
        high_right: 0.98,
        strays: 0.04,
    };
    /// Words must be able to speak against a remark as well, and pairs carry much of its sense.
    const REMARKS: Self = Self {
        own: 1.0,
        others: -1.0,
        bar: 0.0,
        pair_rate: 1.0,
        high_right: 0.9,
        strays: 0.01,
    };
}

/// What fitting came to.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Fit {
    #[serde(skip)]
    pub table: String,
    pub intents: usize,
    /// Weights in the table.
    pub weights: usize,
    /// The least score of `high`. Null where no score was right often enough.
    pub high: Option<f64>,
    pub medium: f64,
    /// Logged requests that were left out: another pack's, or with no settled intent.
    pub unsettled: usize,
    /// Texts that had two labels, and kept the last.
    pub relabelled: usize,
    /// Each example, as read by weights that were fitted without it.
    pub held_out: Scorecard,
}

impl Examples {
    /// How often [`fit`](Self::fit) will report progress.
    pub fn steps(&self) -> usize {
        self.labels().len() * (FOLDS + 1)
    }

    /// Fits the intents of `pack`. For `common`, it fits which remarks are harmless.
    pub fn fit(&self, pack: &str, progress: &(dyn Fn() + Sync)) -> Result<Fit, Problem> {
        let labels = self.labels();
        self.check(pack, &labels)?;
        let outcome = |label: &str| labels.binary_search(&label).ok();
        // Descent needs the labels mixed, and an order that depends on nothing but the texts.
        let mut examples = Vec::from_iter(&self.by_words);
        examples.sort_by_cached_key(|(words, _)| key_of(&[words]).swap_bytes());
        let examples = Vec::from_iter(examples.into_iter().map(|(_, example)| example));
        let labelled = examples
            .iter()
            .map(|it| (&*it.text, it.label.as_deref().and_then(outcome)));
        let job = if pack == COMMON {
            Job::REMARKS
        } else {
            Job::INTENTS
        };
        let corpus = Corpus::of(labelled, job);

        let mut held_out =
            Vec::from_iter(examples.iter().zip(&corpus.rows).map(|(it, row)| HeldOut {
                points: Vec::new(),
                outcome: row.outcome,
                also: it.also.iter().filter_map(|label| outcome(label)).collect(),
            }));
        let folds = folds(&examples);
        for fold in 0..FOLDS {
            let (tested, fitted): (Vec<usize>, _) =
                (0..folds.len()).partition(|&at| folds[at] == fold);
            let rows = |which: &[usize]| Vec::from_iter(which.iter().map(|&at| &corpus.rows[at]));
            let tested_rows = rows(&tested);
            for weights in learn_all(&corpus, &rows(&fitted), labels.len(), progress) {
                for (&at, points) in tested.iter().zip(corpus.points(&tested_rows, &weights)) {
                    held_out[at].points.push(points);
                }
            }
        }
        let (calibration, guesses) = Calibration::of(&held_out, job);
        let marks = Vec::from_iter(examples.iter().zip(&guesses).map(|(example, guess)| Mark {
            is_right: guess.is_right,
            level: calibration.level(guess),
            intents: Some([
                example.label.clone(),
                guess.outcome.map(|id| labels[id].into()),
            ]),
        }));

        let weights = learn_all(
            &corpus,
            &Vec::from_iter(&corpus.rows),
            labels.len(),
            progress,
        );
        Ok(Fit {
            table: table(&labels, &weights, &corpus, &calibration)?,
            intents: labels.len(),
            weights: weights.iter().map(Vec::len).sum(),
            high: Some(calibration.thresholds.high).filter(|high| high.is_finite()),
            medium: calibration.thresholds.medium,
            unsettled: self.unsettled,
            relabelled: self.relabelled,
            held_out: Scorecard::of(&marks),
        })
    }

    fn check(&self, pack: &str, labels: &[&str]) -> Result<(), Problem> {
        let mut counts = BTreeMap::new();
        for example in self.by_words.values() {
            *counts.entry(example.label.as_deref()).or_insert(0) += 1;
        }
        let mut named = counts
            .iter()
            .filter_map(|(label, &count)| Some(((*label)?, count)));
        let message = match (labels, named.find(|(_, count)| *count < FIT_LEAST_EXAMPLES)) {
            ([], _) => msg!("fit.no_examples"),
            _ if pack == COMMON && labels != [HARMLESS] => msg!("fit.remark_labels"),
            ([name], _) if counts.len() == 1 => msg!("fit.one_label", name = name),
            (_, Some((name, count))) => {
                msg!(
                    "fit.too_few",
                    name = name,
                    count = count,
                    least = FIT_LEAST_EXAMPLES
                )
            }
            _ => return Ok(()),
        };
        Err(Problem::error(message))
    }
}

/// Each example's fold. Where enough writers are named, none is tested on weights fitted to them.
fn folds(examples: &[&Example]) -> Vec<usize> {
    let mut writers = Vec::from_iter(examples.iter().map(|example| &example.writer));
    writers.sort();
    writers.dedup();
    let mut dealt = BTreeMap::new();
    let fold = |example: &&Example| match writers.binary_search(&&example.writer) {
        Ok(writer) if writers.len() >= FOLDS && example.writer.is_some() => writer % FOLDS,
        _ => {
            let count = dealt.entry(example.label.clone()).or_insert(0);
            *count += 1;
            *count % FOLDS
        }
    };
    examples.iter().map(fold).collect()
}

/// The weights of every outcome. They are independent, so the cores share them.
fn learn_all(
    corpus: &Corpus,
    rows: &[&Row],
    outcomes: usize,
    progress: &(dyn Fn() + Sync),
) -> Vec<Weights> {
    let mut all = vec![Weights::new(); outcomes];
    let each = outcomes.div_ceil(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for (part, slots) in all.chunks_mut(each).enumerate() {
            scope.spawn(move || {
                for (outcome, slot) in (part * each..).zip(slots) {
                    *slot = corpus.learn(rows, outcome);
                    progress();
                }
            });
        }
    });
    let most = WEIGHTS_AT_LEAST + WEIGHTS_PER_EXAMPLE * rows.len();
    keep_heaviest(&mut all, most.min(FIT_WEIGHTS));
    all
}

fn keep_heaviest(weights: &mut [Weights], most: usize) {
    let mut sizes = Vec::from_iter(weights.iter().flatten().map(|(_, weight)| weight.abs()));
    if sizes.len() > most {
        let (_, &mut dropped, _) = sizes.select_nth_unstable_by(most, |a, b| b.total_cmp(a));
        for terms in weights {
            terms.retain(|(_, weight)| weight.abs() > dropped);
        }
    }
}

fn table(
    labels: &[&str],
    weights: &[Weights],
    corpus: &Corpus,
    calibration: &Calibration,
) -> Result<String, Problem> {
    let Calibration {
        scale,
        bar,
        thresholds,
    } = calibration;
    let high = match thresholds.high {
        high if high.is_finite() => format!("high: {high:.2}, "),
        _ => String::new(),
    };
    let mut text = format!(
        "// Written by `yitu rules fit`.\n(\nversion: {VERSION},\nfitted: (\nbar: {bar:.2}, {high}medium: {:.2},\nweights: {{\n",
        thresholds.medium
    );
    // Writing to a string cannot fail.
    for (label, terms) in labels.iter().zip(weights) {
        let mut terms = Vec::from_iter(
            terms
                .iter()
                .map(|&(term, weight)| (&corpus.terms[term], weight)),
        );
        terms.sort_by_key(|(term, _)| *term);
        let _ = writeln!(text, "{label:?}: {{");
        for (term, weight) in terms {
            let _ = writeln!(text, "{term:?}: {:.1},", weight * scale);
        }
        text += "},\n";
    }
    super::fmt::format(&Source::new(FILE, text + "},\n),\n)\n"))
}
