//! What one round is about: a problem, or several exclusive ones merged.

use std::collections::HashSet;

use super::object::{Choice, Draft, lines};
use super::pick::Menu;
use crate::pack::text::problem::msg;
use crate::rules::{Messages, Rules};

pub(super) struct Topic {
    /// Most urgent first. The first one's recommendation is the topic's.
    problems: Vec<Draft>,
    /// The options of all of them in turn, under ids that differ.
    options: Vec<Choice>,
    recommended: String,
}

impl Topic {
    pub fn new(problems: Vec<Draft>) -> Self {
        let options = merged_options(&problems);
        let recommended = each_option(&problems)
            .zip(&options)
            .find(|((problem, own), _)| own.option_id == problem.recommended)
            .map(|(_, merged)| merged.option_id.clone());
        Self {
            problems,
            options,
            recommended: recommended.unwrap_or_default(),
        }
    }

    pub fn id(&self) -> String {
        self.joined(|problem| &problem.id, "+")
    }

    pub fn problems(&self) -> &[Draft] {
        &self.problems
    }

    pub fn menu(&self) -> Menu<'_> {
        Menu {
            options: &self.options,
            recommended: &self.recommended,
        }
    }

    /// The index that `NAME=OPTION` picks. A problem's name means its own options and their own ids.
    pub fn find_named(&self, name: &str, option: &str, rules: &Rules) -> Option<usize> {
        let mut before = 0;
        for problem in &self.problems {
            if problem.id == name {
                let own = Menu {
                    options: &problem.options,
                    recommended: &problem.recommended,
                };
                return Some(before + own.find_named(option, rules)?);
            }
            before += problem.options.len();
        }
        self.menu().find_named(option, rules)
    }

    /// The option at an index as it was written, and the problem that it belongs to.
    pub fn origin(&self, index: usize) -> Option<(&Draft, &Choice)> {
        each_option(&self.problems).nth(index)
    }

    pub fn draft(&self, messages: Messages<'_>) -> Draft {
        let [lead, _, ..] = self.problems.as_slice() else {
            return self.problems.first().cloned().unwrap_or_default();
        };
        let questions = self.problems.iter().map(
            |Draft {
                 title, question, ..
             }| {
                messages.text(msg!(
                    "decision.merged.problem",
                    title = title,
                    question = question
                ))
            },
        );
        let question = std::iter::once(messages.label("decision.merged.question")).chain(questions);
        let options = each_option(&self.problems).zip(&self.options);
        let options = options.map(|((problem, _), option)| {
            let description = msg!(
                "decision.merged.option",
                description = option.description,
                title = problem.title
            );
            Choice::new(&option.option_id, messages.text(description))
        });
        Draft {
            id: self.id(),
            title: self.joined(|problem| &problem.title, " / "),
            question: lines(question).unwrap_or_default(),
            options: options.collect(),
            recommended: self.recommended.clone(),
            reason: lead.reason.clone(),
            context: lines(self.problems.iter().filter_map(|p| p.context.clone())),
            impact: lines(self.problems.iter().filter_map(|p| p.impact.clone())),
        }
    }

    fn joined(&self, part: impl Fn(&Draft) -> &str, separator: &str) -> String {
        Vec::from_iter(self.problems.iter().map(part)).join(separator)
    }
}

fn each_option(problems: &[Draft]) -> impl Iterator<Item = (&Draft, &Choice)> {
    problems
        .iter()
        .flat_map(|problem| problem.options.iter().map(move |option| (problem, option)))
}

/// An id that two problems share becomes `PROBLEM.OPTION`, and so on until it is free.
fn merged_options(problems: &[Draft]) -> Vec<Choice> {
    let written = || each_option(problems).map(|(_, option)| option.option_id.clone());
    let mut taken: HashSet<String> = written().collect();
    let merge = |(problem, option): (&Draft, &Choice)| {
        let mut id = option.option_id.clone();
        if written().filter(|other| *other == id).count() > 1 {
            while !taken.insert(id.clone()) {
                id = format!("{}.{id}", problem.id);
            }
        }
        Choice::new(id, &option.description)
    };
    each_option(problems).map(merge).collect()
}
