//! Why a rule did not apply to a request: how far it matched, or what beat it.

mod attempt;
pub(super) mod naive;
mod outcome;
mod progress;

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use attempt::{Attempt, Culprit, Verdict, Words};

use super::bench::Bench;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::layout::{excerpt, one_line};
use crate::engine::Reading;
use crate::pack::Rule;
use crate::pack::format::{COMMON, File};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;
use crate::parse::request::Request;
use crate::parse::trace::TraceEntry;
use crate::rules::{Messages, Rules};

/// What came of one rule in one request.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct WhyNot {
    /// The rule's id.
    pub rule: String,
    /// Where it is written, as `file:line`.
    pub source: String,
    /// Where the rule of a lower layer that it replaces is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replaces: Option<String>,
    /// One for each place at which it matched, or else one for its best try.
    pub attempts: Vec<Attempt>,
}

/// A request that has been read, and the words to answer in.
#[derive(Clone, Copy)]
struct Inquiry<'a> {
    text: &'a str,
    reading: &'a Reading,
    messages: Messages<'a>,
}

impl WhyNot {
    pub fn of(id: &str, request: &Request, rules: &Rules, lang: Lang) -> Result<Self, Error> {
        let inquiry = Inquiry {
            text: &request.text,
            reading: &request.reading,
            messages: rules.messages(lang),
        };
        let bench = Bench::of(rules, &request.pack.name)?;
        let mut files = rules.files();
        files.retain(|file| bench.owns(file) || file.pack == COMMON);
        files.sort_by_key(|file| (file.layer, file.pack != COMMON));
        let mut written = files.iter().rev().filter_map(|file| {
            let rule = file.table.rules.iter().find(|rule| *rule.id == *id)?;
            Some(file.place(&rule.id))
        });
        let source = written.next().ok_or_else(|| {
            let known = bench.draft.rules.keys().copied();
            Problem::error(msg!("rules.unknown_rule", name = excerpt(id, 80)))
                .nearest(nearest(id, known))
        })?;
        let attempts = match bench.pack.rule_named(id) {
            None => vec![inquiry.disabled(id, &files)],
            Some(rule) => match outcome::attempts(rule, &bench.pack, inquiry) {
                attempts if attempts.is_empty() => match outcome::unfit(rule, &bench.pack, inquiry)
                {
                    Some(attempt) => vec![attempt],
                    None => vec![progress::best(id, &bench, inquiry)?],
                },
                attempts => attempts,
            },
        };
        let mut why_not = Self {
            rule: id.into(),
            source,
            replaces: written.next(),
            attempts,
        };
        if request.reading.is_message {
            why_not.weigh(&request.trace(), inquiry.messages);
        }
        Ok(why_not)
    }

    /// Adds what became of the rule's evidence.
    fn weigh(&mut self, trace: &[TraceEntry], messages: Messages<'_>) {
        for attempt in &mut self.attempts {
            let Some(words) = attempt
                .words
                .take_if(|_| attempt.verdict == Verdict::Applied)
            else {
                continue;
            };
            let entry = trace.iter().find(|entry| {
                entry.start == words.start && entry.rule.as_ref() == Some(&self.rule)
            });
            let verdict = match entry {
                None => Verdict::Pasted,
                Some(entry) if entry.negated => Verdict::Negated,
                Some(_) => Verdict::Applied,
            };
            *attempt = Attempt::new(verdict, Some(words), None, messages);
            if let Some(weights) = entry.and_then(|entry| entry.detail.clone()) {
                attempt.message += &messages.text(msg!("why_not.weighed", weights = weights));
                attempt.weighed = Some(weights);
            }
        }
    }

    /// For people.
    pub fn screen(&self, messages: Messages<'_>) -> String {
        let heading = msg!("why_not.heading", rule = self.rule, source = self.source);
        let replaces = self.replaces.iter();
        let replaces =
            replaces.map(|source| messages.text(msg!("why_not.replaces", source = source)));
        let lines = replaces.chain(self.attempts.iter().map(|attempt| attempt.message.clone()));
        lines.fold(messages.text(heading), |screen, line| {
            screen + "\n  " + &one_line(&line)
        })
    }
}

impl Inquiry<'_> {
    fn words(&self, bytes: Range<usize>) -> Words {
        Words {
            text: self.text.get(bytes.clone()).unwrap_or_default().into(),
            start: bytes.start,
            end: bytes.end,
        }
    }

    fn disabled(&self, id: &str, files: &[&File]) -> Attempt {
        let switch = |file: &&File| match file.table.disable.iter().find(|off| ***off == *id) {
            Some(off) => Some(file.place(off)),
            None => (file.table.common_rules == Some(false)).then(|| file.source.name.clone()),
        };
        let by = Culprit {
            source: files.iter().rev().find_map(switch),
            ..Culprit::default()
        };
        Attempt::new(Verdict::Disabled, None, Some(by), self.messages)
    }

    fn culprit(&self, bytes: Range<usize>, rule: Option<&Rule>) -> Culprit {
        Culprit {
            words: Some(self.words(bytes)),
            rule: rule.map(|rule| rule.id.clone()),
            source: rule.map(|rule| rule.source.clone()),
        }
    }
}
