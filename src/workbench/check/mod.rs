//! Lints: what loads, and yet is probably not what its author meant.

mod claims;
mod crowds;
mod fields;
mod slots;
mod unused;

use super::bench::Bench;
use super::grammar::{Form, Grammar};
use super::samples::Sampler;
use crate::base::error::Error;
use crate::pack::compile::merge::Written;
use crate::pack::format::located::Located;
use crate::pack::text::problem::{Message, Problem, Severity};
use crate::rules::Rules;

/// Each phrase of one rule, with its alternatives.
type Phrases<'r> = Vec<(&'r Located, Vec<Form>)>;

/// Lints every pack, or `only` one. `own_flags` gives the flags that the tool itself takes beside a pack's.
pub(crate) fn lint(
    rules: &Rules,
    only: Option<&str>,
    own_flags: impl Fn(&str) -> Vec<String>,
) -> Result<Vec<Problem>, Error> {
    let mut problems = rules.passed_over().to_vec();
    let mut uses = unused::Uses::default();
    for bench in Bench::each(rules, only)? {
        let mut grammar = Grammar::new(&bench);
        let phrases: Vec<Phrases<'_>> = bench
            .rules()
            .map(|(_, rule)| {
                let phrases = rule.value.phrases.iter();
                phrases
                    .map(|it| (it, grammar.phrase(rule.file, it)))
                    .collect()
            })
            .collect();
        uses.record(&mut grammar);

        let patterns = phrases.iter().flatten().map(|(_, forms)| forms.len());
        let mut sampler = Sampler::new(&grammar, patterns.sum());
        problems.extend(claims::lint(&bench, &phrases, &mut sampler));
        problems.extend(fields::lint(&grammar, &own_flags(&bench.pack.name)));
        problems.extend(slots::lint(&bench));
        problems.extend(super::trial::lint_examples(&bench));
    }
    problems.extend(uses.lint(rules, only));
    problems.extend(super::lookup::idle_forgets(rules, only)?);
    Ok(problems)
}

impl<T> Written<'_, T> {
    pub(super) fn warning(&self, message: Message) -> Problem {
        self.file.problem(Severity::Warning, self.name, message)
    }
}
