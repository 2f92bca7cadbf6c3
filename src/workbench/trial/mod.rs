//! Testing the rules: the examples in the tables, and files of cases.

mod cases;
mod examples;
mod expected;

use std::collections::{BTreeMap, BTreeSet};

pub(super) use cases::present;
pub(crate) use cases::{Case, CaseFile};
pub(super) use examples::lint as lint_examples;

use super::bench::Bench;
use super::scorecard::Mark;
use crate::base::error::Error;
use crate::engine::Reading;
use crate::pack::Pack;
use crate::pack::text::problem::{Message, Problem, Severity, msg};
use crate::rules::Rules;

/// How the examples and cases came out.
#[derive(Debug, Clone, Copy, Default, serde::Serialize, schemars::JsonSchema)]
pub(crate) struct Tally {
    /// Read as they should be.
    pub passed: usize,
    /// Read otherwise.
    pub failed: usize,
    /// Examples that a higher layer reads otherwise.
    pub overridden: usize,
    /// Rules that no example or case exercises.
    pub unexercised: usize,
}

impl Tally {
    pub fn summary(self) -> Message {
        msg!(
            "test.summary",
            passed = self.passed,
            failed = self.failed,
            overridden = self.overridden,
            unexercised = self.unexercised
        )
    }
}

/// How one example or case came out.
#[derive(Debug)]
pub(crate) struct Outcome {
    /// Its rule, or its file of cases.
    pub owner: String,
    pub text: String,
    pub faults: Vec<Problem>,
}

#[derive(Debug, Default)]
pub(crate) struct Trial {
    pub tally: Tally,
    pub outcomes: Vec<Outcome>,
    pub problems: Vec<Problem>,
    /// How the cases were read, by pack.
    pub marks: BTreeMap<String, Vec<Mark>>,
    /// The `file:line` and id of each rule that won some words.
    exercised: BTreeSet<(String, String)>,
}

impl Trial {
    /// Runs the examples of every pack, or of `only` one, and then the cases.
    pub fn run(rules: &Rules, only: Option<&str>, cases: &[CaseFile]) -> Result<Self, Error> {
        let mut trial = Self::default();
        let benches = Bench::each(rules, only)?;
        for bench in &benches {
            examples::run(bench, rules, &mut trial);
        }
        for file in cases {
            cases::run(file, rules, &mut trial)?;
        }
        benches
            .iter()
            .for_each(|bench| trial.note_unexercised(bench));
        Ok(trial)
    }

    /// Counts one example or case, given what was wrong with it.
    fn count(&mut self, owner: &str, text: &str, faults: Vec<Problem>) {
        *match faults.first().map(|fault| fault.severity) {
            None => &mut self.tally.passed,
            Some(Severity::Note) => &mut self.tally.overridden,
            Some(_) => &mut self.tally.failed,
        } += 1;
        self.problems.extend_from_slice(&faults);
        let (owner, text) = (owner.into(), text.into());
        self.outcomes.push(Outcome {
            owner,
            text,
            faults,
        });
    }

    fn exercise(&mut self, reading: &Reading, pack: &Pack) {
        let winners = reading.pieces.iter().filter_map(|piece| piece.rule(pack));
        self.exercised
            .extend(winners.map(|rule| (rule.source.clone(), rule.id.clone())));
    }

    fn note_unexercised(&mut self, bench: &Bench<'_>) {
        for (_, rule) in bench.rules().filter(|(_, rule)| bench.owns(rule.file)) {
            let is_exercised = self
                .exercised
                .contains(&(rule.place(), rule.name.to_string()));
            if rule.value.examples.is_empty() && !is_exercised {
                self.tally.unexercised += 1;
                self.problems
                    .push(rule.warning(msg!("test.unexercised", rule = rule.name)));
            }
        }
    }
}
