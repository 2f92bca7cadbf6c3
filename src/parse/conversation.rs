//! The one loop of questions and answers, and how `parse` takes part in it.
//!
//! A program gives all its answers at once, and a person is asked one question at a time.

use super::{Parsed, Parser, Status};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::rules::Rules;

/// What a person is shown before one answer.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Prompt {
    /// What the question is about. It is shown again only when it has changed.
    pub screen: String,
    /// What became of the answer before.
    pub notices: Vec<Diagnostic>,
    pub question: String,
    /// What the typed line opens with.
    pub line: String,
}

impl Prompt {
    pub fn new(question: String, notices: Vec<Diagnostic>) -> Self {
        Self {
            question,
            notices,
            line: "> ".into(),
            ..Self::default()
        }
    }
}

/// A request, and the answers about it so far.
pub(crate) trait Conversation {
    /// Takes a program's answers, in order.
    fn take_given(&mut self, answers: &[String]) -> Result<(), Error>;

    /// What to ask a person. `None` once nothing is pending.
    fn prompt(&self) -> Option<Prompt>;

    /// Takes the line typed at the last prompt, under the `rules` now in force. An answer holds only
    /// for the question that it was given to, so this is `false` where new rules ask another.
    fn take_typed(&mut self, line: &str, rules: &Rules) -> Result<bool, Error>;

    /// Whether there is anything to ask a person.
    fn waits(&self) -> bool {
        self.prompt().is_some()
    }

    /// A person is about to be asked.
    fn attend(&mut self) {}

    /// The person has left: Ctrl-C, or the end of input.
    fn abandon(&mut self) {}
}

/// Whoever sits at the terminal.
pub(crate) trait Person {
    /// The line typed, or `None` if they have left.
    fn ask(&mut self, prompt: &Prompt) -> Option<String>;

    /// The rules as last saved.
    fn rules(&mut self) -> &Rules;

    /// Says whether their answer was taken.
    fn acknowledge(&mut self, was_taken: bool);
}

/// Takes the `given` answers. With none, it puts each question to the person that `find` gives, if
/// any. Gives whether a person was asked.
pub(crate) fn hold<P: Person>(
    conversation: &mut impl Conversation,
    given: &[String],
    find: impl FnOnce() -> Result<Option<P>, Error>,
) -> Result<bool, Error> {
    conversation.take_given(given)?;
    let waits = given.is_empty() && conversation.waits();
    let Some(mut person) = waits.then(find).transpose()?.flatten() else {
        return Ok(false);
    };
    conversation.attend();
    while let Some(prompt) = conversation.prompt() {
        let Some(line) = person.ask(&prompt) else {
            conversation.abandon();
            break;
        };
        let was_taken = conversation.take_typed(&line, person.rules())?;
        person.acknowledge(was_taken);
    }
    Ok(true)
}

/// A request to any pack.
pub(crate) struct Parsing<'a> {
    pub parser: &'a mut Parser,
    pub parsed: Parsed,
    text: &'a str,
    /// Each answer that the result rests on, after its question if a person typed it.
    answered: Vec<(Option<String>, String)>,
}

impl<'a> Parsing<'a> {
    pub fn new(parser: &'a mut Parser, text: &'a str) -> Self {
        Self {
            parsed: parser.parse(text),
            parser,
            text,
            answered: Vec::new(),
        }
    }

    pub fn answers(&self) -> Vec<String> {
        self.answered.iter().map(|it| it.1.clone()).collect()
    }

    /// The pending decision or question, for people.
    pub fn question(&self) -> Option<String> {
        match (&self.parsed.decision, &self.parsed.question) {
            (Some(decision), _) => Some(decision.screen(self.parser.messages())),
            (_, question) => question.as_ref().map(|it| it.prompt.clone()),
        }
    }

    fn take(&mut self, question: Option<String>, answer: &str) {
        self.parsed = self.parser.answer(answer);
        self.answered.push((question, answer.into()));
    }
}

impl Conversation for Parsing<'_> {
    fn take_given(&mut self, answers: &[String]) -> Result<(), Error> {
        answers.iter().for_each(|answer| self.take(None, answer));
        Ok(())
    }

    fn prompt(&self) -> Option<Prompt> {
        Some(Prompt::new(self.question()?, self.parsed.warnings.clone()))
    }

    fn take_typed(&mut self, line: &str, rules: &Rules) -> Result<bool, Error> {
        self.take(self.question(), line);
        let mut holds = true;
        if self.parsed.status != Status::Rejected && !self.parser.rules.is(rules) {
            self.parser.set_rules(rules)?;
            self.parsed = self.parser.parse(self.text);
            for (question, answer) in std::mem::take(&mut self.answered) {
                holds = self.question() == question;
                if holds {
                    self.take(question, &answer);
                }
            }
        }
        Ok(holds || self.question().is_none())
    }
}
