//! Filling a template by asking a person, section by section, and saving every answer at once.

mod answers;
mod questions;
#[cfg(test)]
mod tests;

use super::fields::yes_or_no;
use super::model::Section;
use super::values::{Entry, Needs, Path, Step, Uses, Values};
use super::{Input, Template, render};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::pack::text::problem::{Message, msg};
use crate::rules::Messages;

/// The other side of the interview: a terminal, and somewhere to keep the answers.
pub(crate) trait Desk {
    fn tell(&mut self, text: &str);
    /// One answer, or `None` if the person has left.
    fn ask(&mut self, prompt: &str) -> Option<String>;
    /// The values file, if someone else has saved it since it was last read or kept.
    fn edits(&mut self) -> Result<Option<Input>, Error>;
    /// Keeps the values file as it now stands.
    fn save(&mut self, values: &str) -> Result<(), Error>;
}

/// How an interview ended.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Ending {
    /// `yolo` is whether it ended in that mode.
    Finished {
        yolo: bool,
    },
    Interrupted,
}

enum Stop {
    Left,
    Failed(Error),
}

type Asked<T = ()> = Result<T, Stop>;

struct Interview<'a> {
    template: &'a Template,
    messages: Messages<'a>,
    desk: &'a mut dyn Desk,
    root: &'a mut Entry,
    is_json: bool,
    document: Uses<'a>,
    path: Path<'a>,
    above: Vec<&'a Section>,
    yolo: bool,
    /// The heading and instructions to show before the next question, if there is one.
    briefing: Vec<String>,
    questions: usize,
}

/// Asks for whatever `values` lacks, and adds it. In `yolo` mode nothing pauses for review.
pub(crate) fn interview(
    template: &Template,
    values: &mut Values,
    yolo: bool,
    desk: &mut dyn Desk,
    lang: Lang,
) -> Result<Ending, Error> {
    let messages = template.rules.messages(lang);
    let mut interview = Interview {
        template,
        messages,
        desk,
        root: &mut values.root,
        is_json: values.is_json,
        document: Needs::of_document(template),
        path: Path::default(),
        above: Vec::new(),
        yolo,
        briefing: vec![messages.text(msg!("template.fill.opening", name = template.header.name))],
        questions: 0,
    };
    match interview.whole_document() {
        Ok(()) => Ok(Ending::Finished {
            yolo: interview.yolo,
        }),
        Err(Stop::Left) => Ok(Ending::Interrupted),
        Err(Stop::Failed(error)) => Err(error),
    }
}

impl<'a> Interview<'a> {
    fn whole_document(&mut self) -> Asked {
        for name in self.document.keys().copied().collect::<Vec<_>>() {
            self.variable(name, &[])?;
        }
        self.sections(&self.template.sections)?;
        if self.take_edits() {
            self.record(|_| {})?;
        }
        Ok(())
    }

    fn sections(&mut self, sections: &'a [Section]) -> Asked {
        for section in sections {
            let unshown = self.briefing.len();
            self.path.0.push(Step::Section(&section.id));
            self.brief(section);
            if self.is_included(section)? {
                if section.repeatable {
                    self.repeats(section)?;
                } else {
                    self.reviewed(section)?;
                }
            }
            self.path.0.pop();
            self.briefing.truncate(unshown);
        }
        Ok(())
    }

    fn brief(&mut self, section: &Section) {
        let marks = "#".repeat(2 + self.above.iter().flat_map(|it| &it.title).count());
        let title = section
            .title
            .iter()
            .map(|it| format!("\n{marks} {}", it.written));
        let example = |text: &String| {
            self.messages
                .text(msg!("template.fill.example", text = text))
        };
        let examples = section.examples.iter().map(example);
        let lines = title
            .chain(section.instruction.iter().cloned())
            .chain(examples);
        self.briefing.extend(lines.collect::<Vec<_>>());
    }

    fn is_included(&mut self, section: &Section) -> Asked<bool> {
        let include = self.entry().include;
        let (None, Some(condition)) = (include, &section.condition) else {
            return Ok(include.unwrap_or(true));
        };
        if let Some(decided) = self.innermost(|entry| entry.conditions.get(condition).copied()) {
            return Ok(decided);
        }
        let holds = self.confirm(msg!("template.fill.condition", condition = condition), None)?;
        // Inside a repeat, the answer may differ from one repeat to the next.
        if self.above.iter().any(|outer| outer.repeatable) {
            self.record(|entry| entry.include = Some(holds))?;
        } else {
            self.root.conditions.insert(condition.clone(), holds);
            self.record(|_| {})?;
        }
        Ok(holds)
    }

    fn repeats(&mut self, section: &'a Section) -> Asked {
        let entry = self.entry();
        if entry.is_blank() && !entry.unfinished {
            // A skeleton's blank repeat does not say how many there are.
            *entry = Entry::default();
        }
        if entry.each.is_none()
            && (entry.has_body() || !entry.vars.is_empty() || !entry.sections.is_empty())
        {
            return self.reviewed(section);
        }
        let is_open = entry.each.is_none() || entry.unfinished;
        for index in 0.. {
            if index >= self.entry().each.as_ref().map_or(0, Vec::len) {
                let question = msg!(
                    "template.fill.repeat",
                    name = section.id,
                    number = index + 1
                );
                if !is_open || !self.confirm(question, Some(index == 0))? {
                    break;
                }
                self.record(|entry| {
                    entry.unfinished = true;
                    entry.each.get_or_insert_default().push(Entry::default());
                })?;
            }
            self.path.0.push(Step::Repeat(index));
            self.reviewed(section)?;
            self.path.0.pop();
        }
        if is_open {
            self.record(|entry| {
                entry.unfinished = false;
                entry.each.get_or_insert_default();
            })?;
        }
        Ok(())
    }

    /// One section or repeat, and then its pause.
    fn reviewed(&mut self, section: &'a Section) -> Asked {
        loop {
            let questions = self.questions;
            self.own_questions(section)?;
            self.above.push(section);
            self.sections(&section.sections)?;
            self.above.pop();
            let pauses = section.elicit && !self.yolo && self.questions > questions;
            if !pauses || self.is_accepted(section)? {
                return Ok(());
            }
            self.record(|entry| {
                *entry = Entry {
                    include: entry.include,
                    ..Entry::default()
                };
            })?;
            self.brief(section);
        }
    }

    /// Shows the section as it will look, and waits.
    fn is_accepted(&mut self, section: &Section) -> Asked<bool> {
        let preview = render::preview(self.template, self.root, &self.path).unwrap_or_default();
        let preview: String = preview
            .lines()
            .map(|line| format!("  │ {line}\n"))
            .collect();
        self.desk.tell(&format!("\n{preview}"));
        let prompts = match &*section.review_prompts {
            [] => &*self.template.header.review_prompts,
            own => own,
        };
        if !prompts.is_empty() {
            let label = self.messages.label("template.fill.consider");
            self.desk
                .tell(&format!("{label}\n  - {}", prompts.join("\n  - ")));
        }
        loop {
            let answer = self
                .ask(msg!("template.fill.review"))?
                .trim()
                .to_lowercase();
            let is = |key| self.template.rules.list(key).contains(&answer.as_str());
            if is("template.fill.quit") {
                return Err(Stop::Left);
            } else if is("template.fill.redo") {
                return Ok(false);
            }
            self.yolo = is("template.fill.yolo");
            if self.yolo || answer.is_empty() || is("template.yes") {
                return Ok(true);
            }
        }
    }

    /// Asks until the answer is yes or no. Enter gives the `default`, if there is one.
    fn confirm(&mut self, question: Message, default: Option<bool>) -> Asked<bool> {
        let keys = match default {
            Some(true) => "Y/n",
            Some(false) => "y/N",
            None => "y/n",
        };
        let question = self.messages.text(question);
        loop {
            let answer = self.ask(msg!(
                "template.fill.confirm",
                question = question,
                keys = keys
            ))?;
            let default = default.filter(|_| answer.trim().is_empty());
            if let Some(flag) = yes_or_no(&self.template.rules, &answer).or(default) {
                return Ok(flag);
            }
        }
    }

    fn tell(&mut self, text: &str) {
        for line in std::mem::take(&mut self.briefing) {
            self.desk.tell(&line);
        }
        self.desk.tell(text);
    }

    fn ask(&mut self, prompt: Message) -> Asked<String> {
        self.tell("");
        self.questions += 1;
        self.desk.ask(&self.messages.text(prompt)).ok_or(Stop::Left)
    }
}
