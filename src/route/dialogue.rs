//! The decisions that a route raises, asked one at a time, and the answers given so far.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Routed, Router};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::decision::{Decision, Round, by_name};
use crate::pack::text::problem::{Problem, msg};
use crate::parse::conversation::{Conversation, Prompt};
use crate::rules::{Messages, Rules};

/// A decision that has been answered.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Settled {
    /// The decision.
    pub decision_id: String,
    /// The option that was chosen.
    pub option_id: String,
}

pub(super) struct Dialogue<'a> {
    rules: &'a Rules,
    unused: Vec<&'a str>,
    open: Vec<Decision>,
    pub settled: Vec<Settled>,
    pub problems: Vec<Problem>,
}

impl<'a> Dialogue<'a> {
    pub fn new(answers: impl Iterator<Item = &'a str>, rules: &'a Rules) -> Self {
        Self {
            rules,
            unused: answers.collect(),
            open: Vec::new(),
            settled: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// The id of the option that the answers choose. With none, the decision stays open.
    pub fn put(&mut self, decision: Option<Decision>) -> Option<String> {
        self.put_with(decision, &[])
    }

    /// The same, where an answer may also name one of `others`, for which the decision has no room.
    pub fn put_with(&mut self, decision: Option<Decision>, others: &[&str]) -> Option<String> {
        let decision = decision?;
        while let Some(answer) = self.next_answer(&decision) {
            let option = by_name(answer).map_or(answer, |(_, option)| option).trim();
            let other = others.iter().find(|id| id.eq_ignore_ascii_case(option));
            let picked = || Some(decision.pick(answer, self.rules)?.option_id.clone());
            let Some(option_id) = other.map(ToString::to_string).or_else(picked) else {
                self.warn("answer.unclear", answer);
                continue;
            };
            self.settled.push(Settled {
                decision_id: decision.decision_id,
                option_id: option_id.clone(),
            });
            return Some(option_id);
        }
        self.open.push(decision);
        None
    }

    /// An answer that names the decision, or the next that names none if this is the one being asked.
    fn next_answer(&mut self, decision: &Decision) -> Option<&'a str> {
        let is_for_it = |answer: &&str| match by_name(answer) {
            Some((name, _)) => name == decision.decision_id,
            None => self.open.is_empty(),
        };
        let index = self.unused.iter().position(is_for_it)?;
        Some(self.unused.remove(index))
    }

    fn warn(&mut self, key: &'static str, answer: &str) {
        let message = msg!(key, value = excerpt(answer, 60));
        self.problems.push(Problem::warning(message));
    }

    /// The decision to ask now. Answers that found no decision become warnings.
    pub fn close(&mut self, messages: Messages<'_>) -> Option<Decision> {
        for answer in std::mem::take(&mut self.unused) {
            self.warn("answer.surplus", answer);
        }
        let round = Round::new(self.settled.len() + 1, self.open.len().checked_sub(1)?);
        Some(self.open.remove(0).in_round(round, messages))
    }
}

/// A message, routed anew after each answer.
pub(crate) struct Routing<'a> {
    router: &'a mut Router,
    message: &'a str,
    pub answers: Vec<String>,
    routed: Option<Routed>,
    /// Why the last line typed settled nothing.
    refusal: Option<Diagnostic>,
}

impl<'a> Routing<'a> {
    pub fn new(router: &'a mut Router, message: &'a str) -> Self {
        Self {
            router,
            message,
            answers: Vec::new(),
            routed: None,
            refusal: None,
        }
    }

    pub fn into_result(self) -> Result<Routed, Error> {
        (self.routed).map_or_else(|| self.router.route(self.message), Ok)
    }

    fn route(&mut self) -> Result<Routed, Error> {
        self.router.route_answered(self.message, &self.answers)
    }
}

impl Conversation for Routing<'_> {
    fn take_given(&mut self, answers: &[String]) -> Result<(), Error> {
        self.answers.extend_from_slice(answers);
        self.routed = Some(self.route()?);
        Ok(())
    }

    fn prompt(&self) -> Option<Prompt> {
        let routed = self.routed.as_ref()?;
        let messages = self.router.rules().messages(routed.lang);
        let question = routed.decision.as_ref()?.screen(messages);
        Some(Prompt::new(question, Vec::from_iter(self.refusal.clone())))
    }

    /// Enter takes the recommendation.
    fn take_typed(&mut self, line: &str, rules: &Rules) -> Result<bool, Error> {
        let asked = self.routed.take().and_then(|routed| routed.decision);
        let recommended = asked.filter(|_| line.trim().is_empty());
        (self.answers).push(recommended.map_or(line.into(), |it| it.recommended_option_id));
        let mut answered = self.route()?;
        let is_refused = answered.answers.len() < self.answers.len();
        self.refusal = answered.warnings.pop().filter(|_| is_refused);
        // By name, an answer holds only for its own decision, which new rules may not raise.
        let by_name = |given: &Settled| format!("{}={}", given.decision_id, given.option_id);
        self.answers = answered.answers.iter().map(by_name).collect();
        self.router.set_rules(rules)?;
        self.take_given(&[]).map(|()| true)
    }
}
