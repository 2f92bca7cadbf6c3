//! The engine for any pack: prose, flags, YAML or JSON in; values, confidence and a trace out.
//!
//! ```
//! use yitu::{Level, Rules, Value, parse::Parser};
//!
//! let mut parser = Parser::new(&Rules::builtin(), "sprint")?;
//! let parsed = parser.parse("epic 4，并行三个, no e2e");
//!
//! assert_eq!(parsed.values.get("parallel"), Some(&Value::Int(3)));
//! assert_eq!(parsed.values.get("e2e"), Some(&Value::Bool(false)));
//! assert_eq!(parsed.confidence.level, Level::High);
//! # Ok::<(), yitu::Error>(())
//! ```

pub(crate) mod conversation;
pub(crate) mod explain;
pub(crate) mod given;
mod intents;
mod line;
pub(crate) mod questions;
pub(crate) mod request;
mod result;
mod screen;
pub(crate) mod trace;
pub(crate) mod value;
mod weights;

pub use intents::Ranked;
use questions::Outcome;
use request::Request;
pub use result::{Parsed, Question, Status};

use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::layout::excerpt;
use crate::engine::Origin;
use crate::engine::context::Context;
use crate::pack::field::FieldId;
use crate::pack::item::Item;
use crate::pack::text::problem::{Problem, msg};
use crate::precise;
use crate::rules::{Messages, Rules};

/// Reads requests with one pack. Keeping it between requests spares their allocations.
#[derive(Debug, Clone)]
pub struct Parser {
    rules: Rules,
    request: Request,
    lang: Option<Lang>,
    explain: bool,
    /// Why the request could not be read, or an answer not be used.
    problems: Vec<Problem>,
    /// An answer asked for the request to be said again, or called it off.
    outcome: Outcome,
    rounds: usize,
}

impl Parser {
    /// A parser for the pack of this name.
    pub fn new(rules: &Rules, pack: &str) -> Result<Self, Error> {
        let request = Request::new(rules.pack(pack)?.clone());
        Ok(Self {
            rules: rules.clone(),
            request,
            lang: None,
            explain: false,
            problems: Vec::new(),
            outcome: Outcome::Settled,
            rounds: 0,
        })
    }

    /// Words messages in `lang`, and not in each request's own language.
    pub fn lang(mut self, lang: Lang) -> Self {
        self.lang = Some(lang);
        self
    }

    /// Adds the trace to each result.
    pub fn explain(mut self, explain: bool) -> Self {
        self.explain = explain;
        self
    }

    /// Reads the requests that follow with this time, these surroundings and these names.
    pub fn set_context(&mut self, context: Context) {
        self.request.reading.chart.context = context;
    }

    /// Reads a request. A request that cannot be read gives [`Status::Failure`], with its errors.
    pub fn parse(&mut self, text: &str) -> Parsed {
        let read = self.request.read(text);
        self.begin(read);
        self.result()
    }

    /// As [`parse`](Self::parse), for a request that a command has read with its own grammar.
    pub(crate) fn adopt(&mut self, request: Request, read: Result<(), Problem>) -> Parsed {
        self.request = request;
        self.begin(read);
        self.result()
    }

    fn begin(&mut self, read: Result<(), Problem>) {
        (self.outcome, self.rounds) = (Outcome::Settled, 0);
        self.problems.clear();
        if let Err(problem) = read {
            self.problems.push(problem);
        }
    }

    /// Answers the decision or question of the last result. An unclear answer gives it again.
    pub fn answer(&mut self, answer: &str) -> Parsed {
        if self.outcome == Outcome::Rephrase {
            return self.parse(answer);
        }
        if self.outcome == Outcome::Settled && !self.problems.iter().any(Problem::is_error) {
            self.problems.clear();
            let refusal = self.take_answer(answer).err();
            self.problems.extend(refusal.map(|problem| Problem {
                severity: crate::Severity::Warning,
                ..problem
            }));
        }
        self.result()
    }

    pub(crate) fn request(&self) -> &Request {
        &self.request
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Reads the next request under `rules`. It costs nothing where they are the ones in use.
    pub fn set_rules(&mut self, rules: &Rules) -> Result<(), Error> {
        if !self.rules.is(rules) {
            let context = self.request.reading.chart.context.clone();
            *self = Self {
                lang: self.lang,
                explain: self.explain,
                ..Self::new(rules, &self.request.pack.name)?
            };
            self.set_context(context);
        }
        Ok(())
    }

    pub(crate) fn messages(&self) -> Messages<'_> {
        self.rules
            .messages(self.lang.unwrap_or_else(|| Lang::of(&self.request.text)))
    }

    fn take_answer(&mut self, answer: &str) -> Result<(), Problem> {
        let unclear = || Problem::warning(msg!("answer.unclear", value = excerpt(answer, 60)));
        let missing = self.request.missing().next();
        if let Some(asking) = self.asking() {
            let effect = asking
                .effect(answer, &self.rules)
                .ok_or_else(unclear)?
                .clone();
            self.outcome = self.request.apply(asking.doubt, &effect);
        } else if let Some(field) = missing {
            let mut items = precise::read_items(&self.request.pack, field, answer)
                .or_else(|problem| self.in_words(field, answer).ok_or(problem))?;
            items
                .iter_mut()
                .try_for_each(|item| self.request.look_up(field, item))?;
            self.request.reading.statements.extend(
                items
                    .into_iter()
                    .map(|item| precise::given(field, item, 0..0, Origin::Answer)),
            );
        } else {
            return Err(Problem::warning(msg!(
                "answer.surplus",
                value = excerpt(answer, 60)
            )));
        }
        self.rounds += 1;
        Ok(())
    }

    /// An answer in the pack's own words: a phrase that states the field, or a value's word or a number alone.
    fn in_words(&self, field: FieldId, answer: &str) -> Option<Vec<Item>> {
        let pack = &self.request.pack;
        let mut said = Request::new(pack.clone());
        said.reading.chart.context = self.request.reading.chart.context.clone();
        said.read(answer).ok()?;
        let reading = &said.reading;
        if reading.doubts.is_empty() && said.states(field) {
            return Some(said.items(field).cloned().collect());
        }
        said.bare_words(field)
    }
}
