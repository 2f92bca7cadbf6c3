//! How far a rule that matched nowhere came, and what it wanted next.

use indexmap::IndexSet;

use super::naive::{Naive, Stop, Wanted};
use super::{Attempt, Inquiry, Verdict};
use crate::base::layout::excerpt;
use crate::base::limits::WHY_NOT_TOKENS;
use crate::pack::text::problem::{Problem, msg};
use crate::workbench::bench::Bench;
use crate::workbench::grammar::Grammar;

const MOST_EXPECTED: usize = 8;

/// The longest stretch that some phrase matched.
#[derive(Default)]
struct Furthest<'p> {
    tokens: std::ops::Range<usize>,
    phrase: Option<&'p str>,
    expected: IndexSet<String>,
}

pub(super) fn best(id: &str, bench: &Bench<'_>, inquiry: Inquiry<'_>) -> Result<Attempt, Problem> {
    let tokens = inquiry.reading.tokens.list.len();
    if tokens > WHY_NOT_TOKENS {
        return Err(Problem::error(msg!(
            "why_not.too_long",
            limit = WHY_NOT_TOKENS
        )));
    }
    let mut grammar = Grammar::new(bench);
    let phrases = bench
        .draft
        .rules
        .get(id)
        .into_iter()
        .flat_map(|rule| rule.value.phrases.iter().map(|it| (rule.file, it)));
    let phrases: Vec<_> = phrases
        .map(|(file, phrase)| (phrase, grammar.phrase(file, phrase)))
        .collect();
    let naive = Naive::new(&grammar, inquiry.reading);
    let mut furthest = Furthest::default();
    for start in 0..tokens {
        for (phrase, forms) in &phrases {
            for form in forms {
                naive.ends(form, start, &mut |stop| {
                    furthest.hear(start, stop, phrase, &grammar)
                });
            }
        }
    }
    Ok(furthest.attempt(inquiry))
}

impl<'p> Furthest<'p> {
    fn hear(&mut self, start: usize, stop: Stop<'_>, phrase: &'p str, grammar: &Grammar<'_>) {
        let tokens = start..stop.at;
        if tokens.len() > self.tokens.len() {
            (self.tokens, self.phrase) = (tokens.clone(), Some(phrase));
            self.expected.clear();
        }
        if tokens == self.tokens && self.expected.len() <= MOST_EXPECTED {
            self.expected.insert(match stop.wanted {
                Wanted::Word(word) => word.into(),
                Wanted::Class(id) => grammar.notation(id),
                Wanted::ClauseStart => "^".into(),
                Wanted::ClauseEnd => "$".into(),
            });
        }
    }

    fn attempt(self, inquiry: Inquiry<'_>) -> Attempt {
        let (tokens, messages) = (&inquiry.reading.tokens, inquiry.messages);
        let mut expected: Vec<String> = self.expected.into_iter().collect();
        let more = expected
            .drain(MOST_EXPECTED.min(expected.len())..)
            .map(|_| "…".into());
        let more: Vec<String> = more.collect();
        let wanted = expected.iter().map(|wanted| match wanted.as_str() {
            "^" => messages.label("why_not.clause_start"),
            "$" => messages.label("why_not.clause_end"),
            word => format!("`{word}`"),
        });
        let wanted = messages.join(wanted.chain(more));
        let (mut attempt, sequel) = match self.phrase {
            None => (
                Attempt::new(Verdict::NoMatch, None, None, messages),
                msg!("why_not.begins_with", expected = wanted),
            ),
            Some(phrase) => {
                let bytes = tokens.bytes(self.tokens);
                let rest = inquiry.text.get(bytes.end..).unwrap_or_default().trim();
                let key = if rest.is_empty() {
                    "why_not.wanted_at_end"
                } else {
                    "why_not.wanted"
                };
                (
                    Attempt::new(Verdict::Partial, Some(inquiry.words(bytes)), None, messages),
                    msg!(
                        key,
                        phrase = excerpt(phrase, 60),
                        expected = wanted,
                        rest = excerpt(rest, 20)
                    ),
                )
            }
        };
        if !expected.is_empty() {
            attempt.message += &messages.text(sequel);
        }
        Attempt {
            phrase: self.phrase.map(Into::into),
            expected,
            ..attempt
        }
    }
}
