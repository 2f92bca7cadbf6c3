//! The interactive guide: epics, filter and options in turn, ending at the usual confirmation.

use unicode_normalization::UnicodeNormalization;

use super::board::Board;
use super::dialogue::Reply;
use super::overview::Progress;
use super::result::Status;
use super::session::{Phase, Session};
use super::wish::Wish;
use crate::base::layout::{excerpt, table};
use crate::decision::{Choice, Decision, Draft, Round};
use crate::pack::text::problem::{Problem, msg};
use crate::parse::value::Value;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Step {
    Epics,
    Filter,
    Options,
}

impl Session {
    /// Turns a redirected request into the guide. What the request said beside `--interactive` still holds.
    pub(super) fn start_guide(&mut self) {
        if self.status() != Status::Redirected {
            return;
        }
        let project = self.project.clone();
        let mut wish = Wish::default();
        let started = project
            .0
            .board
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|board| {
                self.wish
                    .turns
                    .iter()
                    .try_for_each(|turn| wish.add(turn.clone(), &project.0, board))
                    .map_err(|problem| vec![problem])
            });
        match started {
            Ok(()) => (self.wish, self.phase) = (wish, Phase::Guide(Step::Epics)),
            Err(problems) => {
                (self.problems, self.phase) = (problems, Phase::Ended(Status::Failure))
            }
        }
    }

    /// At "any options?", no means none.
    pub(super) fn is_optional_step(&self) -> bool {
        self.phase == Phase::Guide(Step::Options)
    }

    pub(super) fn guide(
        &mut self,
        step: Step,
        answer: &str,
        reply: Option<Reply>,
    ) -> Result<(), Vec<Problem>> {
        let is_default = answer.trim().is_empty() || reply.is_some();
        let (change, next) = match step {
            Step::Epics if is_default => (
                self.default_epics()
                    .filter(|_| self.wish.include.is_empty()),
                Phase::Guide(Step::Filter),
            ),
            Step::Epics => (Some(as_epics(answer)), Phase::Guide(Step::Filter)),
            Step::Filter if is_default => (None, Phase::Guide(Step::Options)),
            Step::Filter => {
                let picked = self
                    .filter_decision()
                    .pick(answer, &self.loaded().rules)
                    .map(|picked| format!("--filter {}", picked.option_id));
                (
                    Some(picked.unwrap_or_else(|| answer.into())),
                    Phase::Guide(Step::Options),
                )
            }
            Step::Options => ((!is_default).then(|| answer.to_owned()), Phase::Deciding),
        };
        if let Some(change) = change {
            self.wish = self.wish_after(self.wish.clone(), self.read_change(&change)?)?;
        }
        if !self.wish.include.is_empty() {
            self.phase = next;
        }
        Ok(())
    }

    fn default_epics(&self) -> Option<String> {
        let named = self.plan().map(|plan| plan.epic_spec);
        named.or_else(|| Some(self.board()?.current_epic()?.spec()))
    }

    /// What to show at a step, and the prompt.
    pub(super) fn guide_screen(&self, step: Step) -> (String, String) {
        let messages = self.messages();
        match step {
            Step::Epics => {
                let progress = self
                    .board()
                    .map(|board| self.progress(board))
                    .unwrap_or_default();
                let prompt = self.default_epics().map_or_else(
                    || msg!("guide.epics.prompt"),
                    |epics| msg!("guide.epics.prompt_with_default", epics = epics),
                );
                (
                    format!("{progress}\n{}", messages.label("guide.epics.hint")),
                    messages.text(prompt),
                )
            }
            Step::Filter => (
                self.filter_decision().screen(messages),
                messages.label("guide.filter.prompt"),
            ),
            Step::Options => {
                let rows = self
                    .plan()
                    .map(|plan| self.option_rows(&plan))
                    .unwrap_or_default();
                (
                    format!(
                        "{}\n{}\n{}",
                        messages.label("guide.options.title"),
                        table(&rows, 2),
                        messages.label("guide.options.hint")
                    ),
                    messages.label("guide.options.prompt"),
                )
            }
        }
    }

    fn progress(&self, board: &Board) -> String {
        let messages = self.messages();
        let rows: Vec<_> = board
            .epics()
            .iter()
            .map(|epic| Progress::of(epic).row(messages))
            .collect();
        format!(
            "{}\n{}",
            messages.text(msg!("guide.epics.title", file = board.file())),
            table(&rows, 2)
        )
    }

    pub(super) fn filter_decision(&self) -> Decision {
        let (messages, project) = (self.messages(), self.loaded());
        let field = project.pack.field(project.fields.filter);
        let option = |filter: &String| {
            let selected = serde_json::from_value(filter.clone().into())
                .ok()
                .zip(self.board());
            let selected = selected.and_then(|(filter, board)| {
                board
                    .select(&self.wish.include, &self.wish.exclude, filter)
                    .ok()
            });
            let (label, count) = (
                messages.value(field, &Value::Text(filter.clone())),
                selected.map_or(0, |selected| selected.stories.len()),
            );
            Choice::new(
                filter,
                messages.text(msg!("guide.filter.option", filter = label, count = count)),
            )
        };
        let draft = Draft {
            id: field.name.to_string(),
            title: messages.label("guide.filter.title"),
            question: messages.text(msg!(
                "guide.filter.question",
                epics = excerpt(&self.default_epics().unwrap_or_default(), 80)
            )),
            options: field.choices().iter().map(option).collect(),
            recommended: self
                .wish
                .value(project.fields.filter, project)
                .map(|filter| filter.to_string())
                .unwrap_or_default(),
            reason: messages.label("guide.filter.reason"),
            ..Draft::default()
        };
        Decision::new(draft, Round::new(1, 0), messages)
    }
}

/// Here bare numbers are epics, and `2-4` is a range of them. Anything else is a request like any other.
fn as_epics(answer: &str) -> String {
    let plain: String = answer.nfkc().collect();
    let items: Vec<&str> = plain
        .split([' ', ',', '\u{3001}'])
        .filter(|item| !item.is_empty())
        .collect();
    let is_numbers = |item: &&str| {
        item.splitn(2, ['-', '~'])
            .all(|end| end.parse::<u32>().is_ok())
    };
    if !items.iter().all(is_numbers) {
        return answer.into();
    }
    items
        .iter()
        .map(|item| format!("epic{}", item.replace(['-', '~'], "-epic")))
        .collect::<Vec<_>>()
        .join(",")
}
