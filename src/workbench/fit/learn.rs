//! The arithmetic: one linear support vector machine for each outcome, by coordinate descent on
//! its dual. It has no bias, so an outcome has only the points that a text's words earn for it.

use rustc_hash::FxHashMap;

use super::Job;
use crate::pack::fitted::{Term, share_of_each};
use crate::pack::text::tokens::Tokens;

/// How far an example may be left short of that: more gives smaller, more even weights.
const SLACK: f64 = 0.25;
/// Lighter weights change next to nothing, and are five in six of them all.
const LIGHTEST: f64 = 0.1;
/// Passes over every example, each followed by passes over those that still pull on the weights.
const ROUNDS: usize = 3;
const PASSES_PER_ROUND: usize = 4;

/// Texts as the numbers of their terms.
pub(super) struct Corpus {
    job: Job,
    /// As a table spells them.
    pub terms: Vec<String>,
    /// The square of each term's rate.
    steps: Vec<f64>,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    terms: Vec<usize>,
    share: f64,
    /// How far a step of 1 along its terms moves its points.
    reach: f64,
    pub outcome: Option<usize>,
}

/// Terms, each with its weight for one outcome.
pub(super) type Weights = Vec<(usize, f64)>;

impl Corpus {
    pub fn of<'e>(examples: impl Iterator<Item = (&'e str, Option<usize>)>, job: Job) -> Self {
        let mut corpus = Self {
            job,
            terms: Vec::new(),
            steps: Vec::new(),
            rows: Vec::new(),
        };
        let mut numbers = FxHashMap::default();
        for (text, outcome) in examples {
            let tokens = Tokens::of(text);
            let number = |term: &Term<'_>| {
                *numbers.entry(term.key).or_insert_with(|| {
                    let rate = if term.is_pair() { job.pair_rate } else { 1.0 };
                    corpus.steps.push(rate * rate);
                    corpus.terms.push(term.text());
                    corpus.terms.len() - 1
                })
            };
            let terms = Vec::from_iter(Term::all(&tokens, 0..tokens.list.len()).iter().map(number));
            let share = share_of_each(terms.len());
            let reach = terms.iter().map(|&term| corpus.steps[term]).sum::<f64>() * share * share;
            corpus.rows.push(Row {
                terms,
                share,
                reach,
                outcome,
            });
        }
        corpus
    }

    /// Fits one outcome to some of the rows.
    pub fn learn(&self, rows: &[&Row], outcome: usize) -> Weights {
        let (mut weights, mut pulls) = (vec![0.0; self.terms.len()], vec![0.0; rows.len()]);
        for pass in 0..ROUNDS * PASSES_PER_ROUND {
            let is_full = pass % PASSES_PER_ROUND == 0;
            for (row, pull) in rows.iter().zip(&mut pulls) {
                if is_full || *pull > 0.0 {
                    self.step(row, outcome, pull, &mut weights);
                }
            }
        }
        let all = weights.into_iter().enumerate();
        all.filter(|(_, weight)| weight.abs() >= LIGHTEST).collect()
    }

    fn step(&self, row: &Row, outcome: usize, pull: &mut f64, weights: &mut [f64]) {
        let (sign, goal) = match row.outcome == Some(outcome) {
            true => (1.0, self.job.own),
            false => (-1.0, -self.job.others),
        };
        let shortfall = goal - sign * row.points(weights) - *pull * SLACK;
        let change = (shortfall / (row.reach + SLACK)).max(-*pull);
        if change != 0.0 {
            *pull += change;
            for &term in &row.terms {
                weights[term] += sign * change * row.share * self.steps[term];
            }
        }
    }

    /// The points that each of some rows has by some weights.
    pub fn points(&self, rows: &[&Row], weights: &Weights) -> Vec<f64> {
        let mut by_term = vec![0.0; self.terms.len()];
        for &(term, weight) in weights {
            by_term[term] = weight;
        }
        rows.iter().map(|row| row.points(&by_term)).collect()
    }
}

impl Row {
    fn points(&self, weights: &[f64]) -> f64 {
        let mut sum = 0.0;
        for &term in &self.terms {
            sum += weights[term];
        }
        sum * self.share
    }
}
