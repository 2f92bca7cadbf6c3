//! A dialogue over a file of problems: what has been answered, and what to ask next.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::object::{Decision, Round};
use super::pick::by_name;
use super::reader::{Field, Reader, Typing, listed, quoted};
use super::topic::Topic;
use super::{order, problems};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::yaml;
use crate::engine::check_length;
use crate::pack::text::problem::{Message, Problem, msg};
use crate::pack::text::source::Source;
use crate::rules::Rules;

/// Where a plan stands: it has either a `decision` to ask or all its `answers`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Step {
    /// The next decision. Serialised, its fields stand at the top level.
    #[serde(flatten)]
    pub decision: Option<Decision>,
    /// One for each decision, in the order of asking, once none is left.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answers: Option<Vec<Answer>>,
    /// Answers that were not used, and why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Diagnostic>,
}

/// The outcome of one decision.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Answer {
    /// The decision that was answered.
    pub decision_id: String,
    /// The problem whose option was chosen. Of exclusive problems, the others are dropped.
    pub problem_id: String,
    /// The option, by the id that its problem gave it.
    pub option_id: String,
    /// The option's description.
    pub description: String,
}

pub(crate) struct Agenda<'a> {
    rules: &'a Rules,
    /// In the order of asking, which no answer changes.
    topics: Vec<Topic>,
    /// The topic behind each name that `ID=OPTION` may give.
    names: HashMap<String, usize>,
    /// The option chosen for each topic answered, both by index.
    chosen: HashMap<usize, usize>,
    /// The first topic without an answer.
    current: usize,
    warnings: Vec<Problem>,
}

impl<'a> Agenda<'a> {
    pub fn read(source: &Source, rules: &'a Rules) -> Result<Self, Error> {
        let root = yaml::parse(source)?;
        // Strictly, since whatever is accepted here goes into decisions that must pass a strict check.
        let mut reader = Reader::new(source, rules, Typing::Loose, true);
        let entries = problems::read(&mut reader, &Field::root(&root));
        let topics = order::topics(&mut reader, entries);
        if !reader.is_clean() {
            return Err(Error::invalid(reader.finish()));
        }
        let mut names = HashMap::new();
        for (index, topic) in topics.iter().enumerate() {
            names.entry(topic.id()).or_insert(index);
            names.extend(topic.problems().iter().map(|p| (p.id.clone(), index)));
        }
        Ok(Self {
            rules,
            topics,
            names,
            chosen: HashMap::new(),
            current: 0,
            warnings: Vec::new(),
        })
    }

    /// The language that the problems are written in.
    pub fn lang(&self) -> Lang {
        let problems = self.topics.iter().flat_map(Topic::problems);
        let mut langs = problems.flat_map(|p| [Lang::of(&p.title), Lang::of(&p.question)]);
        langs.find(|&lang| lang != Lang::En).unwrap_or_default()
    }

    /// Takes answers in order, up to the first that is unclear: the rest would meet the wrong questions.
    pub fn answer_all(&mut self, answers: &[impl AsRef<str>]) -> Result<(), Error> {
        let mut answers = answers.iter().map(AsRef::as_ref);
        answers.clone().try_for_each(check_length)?;
        let refusal = answers.find_map(|answer| self.answer(answer).err());
        let unread = Some(listed(answers))
            .filter(|unread| !unread.is_empty())
            .map(|unread| msg!("decision.unread_answers", answers = unread));
        self.warnings
            .extend(refusal.into_iter().chain(unread).map(Problem::warning));
        Ok(())
    }

    /// Answers the decision that `ID=OPTION` names, else the current one, or says why it cannot.
    pub fn answer(&mut self, answer: &str) -> Result<(), Message> {
        let named = by_name(answer).and_then(|named| Some((*self.names.get(named.0)?, named)));
        let index = named.map_or(self.current, |(index, _)| index);
        let value = quoted(answer);
        let Some(topic) = self.topics.get(index) else {
            return Err(msg!("decision.surplus_answer", value = value));
        };
        let found = match named {
            Some((_, (name, option))) => topic.find_named(name, option, self.rules),
            None => topic.menu().find(answer, self.rules),
        };
        let id = quoted(&topic.id());
        let Some(option) = found else {
            // What was meant to change an answer must not leave the old one standing.
            self.chosen.remove(&index);
            self.current = self.current.min(index);
            let ids = listed(topic.menu().options.iter().map(|o| o.option_id.as_str()));
            return Err(msg!(
                "decision.unclear_answer",
                value = value,
                id = id,
                ids = ids
            ));
        };
        if self
            .chosen
            .insert(index, option)
            .is_some_and(|earlier| earlier != option)
        {
            let message = msg!("decision.replaced_answer", value = value, id = id);
            self.warnings.push(Problem::warning(message));
        }
        while self.chosen.contains_key(&self.current) {
            self.current += 1;
        }
        Ok(())
    }

    /// The decision to ask now, if any is left.
    pub fn decision(&self, iteration: Option<usize>, lang: Lang) -> Option<Decision> {
        let messages = self.rules.messages(lang);
        let draft = self.topics.get(self.current)?.draft(messages);
        let number = self.chosen.len() + 1;
        let round = Round {
            iteration,
            ..Round::new(number, self.topics.len() - number)
        };
        Some(Decision::new(draft, round, messages))
    }

    pub fn step(&self, iteration: Option<usize>, lang: Lang) -> Step {
        let decision = self.decision(iteration, lang);
        Step {
            answers: decision.is_none().then(|| self.answers()),
            decision,
            warnings: self.rules.messages(lang).diagnose_all(&self.warnings),
        }
    }

    /// The answers so far, in the order of asking.
    pub fn answers(&self) -> Vec<Answer> {
        let answer = |(index, topic): (usize, &Topic)| {
            let (problem, option) = topic.origin(*self.chosen.get(&index)?)?;
            Some(Answer {
                decision_id: topic.id(),
                problem_id: problem.id.clone(),
                option_id: option.option_id.clone(),
                description: option.description.clone(),
            })
        };
        self.topics.iter().enumerate().filter_map(answer).collect()
    }
}
