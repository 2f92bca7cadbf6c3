//! Where a project stands: each epic's progress, the work in hand, and the next step.

use schemars::JsonSchema;
use serde::Serialize;

use super::board::{Board, Class, Epic, Filter, Story, Target};
use super::commands::Speller;
use super::project::{Loaded, Project};
use super::result::StoryDetail;
use super::stages::{Stage, Stages};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::layout::{excerpt, one_line, table};
use crate::pack::text::problem::msg;
use crate::rules::Messages;

const BAR_WIDTH: usize = 12;

/// A project's board.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Overview {
    /// The status file that was read.
    pub status_file: String,
    /// The version of BMAD that the project has installed, if it says.
    pub bmad_version: Option<String>,
    /// In the file's order.
    pub epics: Vec<Progress>,
    /// How many stories are done, in epics or not.
    pub done: usize,
    /// How many stories there are.
    pub total: usize,
    /// The stories being developed.
    pub in_progress: Vec<StoryDetail>,
    /// The stories waiting for a code review.
    pub in_review: Vec<StoryDetail>,
    /// The stories that cannot go on.
    pub blocked: Vec<StoryDetail>,
    /// What BMAD would do next. None where nothing is left.
    pub next: Option<NextStep>,
    /// What is odd about the project's files.
    pub warnings: Vec<Diagnostic>,
}

/// How far an epic has come.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Progress {
    /// As a request names it: `epic3`.
    pub epic: String,
    /// From the epics file.
    pub title: Option<String>,
    /// How many of its stories are done.
    pub done: usize,
    /// How many are neither done nor dropped.
    pub incomplete: usize,
    /// How many it has.
    pub total: usize,
}

/// The step that comes next.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NextStep {
    /// The story's key. A retrospective has none.
    pub story: Option<String>,
    /// The epic, as a request names it.
    pub epic: Option<String>,
    /// The title of the story, or of the epic looked back on.
    pub title: Option<String>,
    /// `create`, `dev`, `review` or `retro`.
    pub step: String,
    /// The runner's line for it, if it has one.
    pub command: Option<String>,
}

impl Project {
    /// Where the project stands, with warnings worded in `lang`.
    ///
    /// # Errors
    /// If the config or the status file is missing or broken.
    pub fn overview(&self, lang: Lang) -> Result<Overview, Error> {
        let project = &*self.0;
        let board = project
            .board
            .as_ref()
            .map_err(|problems| Error::invalid(problems.clone()))?;
        let of_class = |class| {
            board
                .stories()
                .iter()
                .filter(move |story| story.class == class)
        };
        let details = |class| of_class(class).map(StoryDetail::of).collect();
        let findings = board.select(&[Target::All], &[], Filter::All)?.problems;
        let warnings = [
            project.rules.passed_over(),
            &project.config.warnings,
            &findings,
        ]
        .concat();
        Ok(Overview {
            status_file: board.file().into(),
            bmad_version: project.install.version.as_ref().map(ToString::to_string),
            epics: board.epics().iter().map(Progress::of).collect(),
            done: of_class(Class::Done).count(),
            total: board.stories().len(),
            in_progress: details(Class::InProgress),
            in_review: details(Class::InReview),
            blocked: details(Class::Blocked),
            next: next_step(project, board),
            warnings: project.rules.messages(lang).diagnose_all(&warnings),
        })
    }
}

/// A retrospective waits until no story of any epic is open.
fn next_step(project: &Loaded, board: &Board) -> Option<NextStep> {
    let (speller, whole) = (Speller::new(project, board), Stages::default());
    let speller = speller.map(|speller| speller.with_flags([]));
    let epic_of = |story: &Story| {
        board
            .epics()
            .iter()
            .find(|epic| story.epic.as_ref() == Some(&epic.id))
    };
    if let Some(story) = whole.candidates(board, None, true).first() {
        return Some(NextStep {
            story: Some(story.key.clone()),
            epic: epic_of(story).map(Epic::spec),
            title: Some(story.label().into()),
            step: story.next_step()?.name().into(),
            command: speller
                .and_then(|speller| speller.next(story))
                .map(|next| next.command),
        });
    }
    let awaiting = board.epics().iter().filter(|epic| epic.awaits_retro);
    let epic = awaiting.min_by_key(|epic| epic.rank())?;
    let story = board
        .stories()
        .iter()
        .find(|story| story.epic.as_ref() == Some(&epic.id));
    let command = speller
        .zip(story)
        .and_then(|(speller, story)| speller.of_stage(story, Stage::Retro, &whole));
    Some(NextStep {
        story: None,
        epic: Some(epic.spec()),
        title: epic.title.clone(),
        step: Stage::Retro.name().into(),
        command: command.map(|retro| retro.command),
    })
}

impl Progress {
    pub(super) fn of(epic: &Epic) -> Self {
        Self {
            epic: epic.spec(),
            title: epic.title.clone(),
            done: epic.done,
            incomplete: epic.incomplete,
            total: epic.total,
        }
    }

    /// What was dropped will never be done, and so takes no part of the bar.
    pub(super) fn row(&self, messages: Messages<'_>) -> Vec<String> {
        let filled = (self.done * BAR_WIDTH)
            .checked_div(self.done + self.incomplete)
            .unwrap_or(0);
        vec![
            excerpt(&self.epic, 40),
            excerpt(self.title.as_deref().unwrap_or_default(), 40),
            format!("[{}{}]", "#".repeat(filled), "-".repeat(BAR_WIDTH - filled)),
            messages.text(msg!(
                "guide.epics.progress",
                done = self.done,
                total = self.total,
                left = self.incomplete
            )),
        ]
    }
}

impl Overview {
    pub(crate) fn screen(&self, messages: Messages<'_>) -> String {
        let section =
            |title: String, rows: Vec<Vec<String>>| format!("{title}\n{}", table(&rows, 2));
        let title = msg!(
            "board.screen.title",
            file = one_line(&self.status_file),
            done = self.done,
            total = self.total
        );
        let mut sections = vec![section(
            messages.text(title),
            self.epics.iter().map(|epic| epic.row(messages)).collect(),
        )];
        let groups = [
            ("in_progress", &self.in_progress),
            ("in_review", &self.in_review),
            ("blocked", &self.blocked),
        ];
        for (name, stories) in groups
            .into_iter()
            .filter(|(_, stories)| !stories.is_empty())
        {
            let rows = stories
                .iter()
                .map(|story| vec![excerpt(&story.key, 60), excerpt(&story.title, 60)]);
            sections.push(section(
                messages.label(&format!("board.screen.{name}")),
                rows.collect(),
            ));
        }
        sections.push(match &self.next {
            None => messages.label("board.screen.nothing_next") + "\n",
            Some(next) => {
                let subject = [
                    next.story.as_ref().or(next.epic.as_ref()),
                    next.title.as_ref(),
                ];
                let subject =
                    Vec::from_iter(subject.into_iter().flatten().map(|text| excerpt(text, 60)))
                        .join(" ");
                let step = messages.text(msg!(
                    format!("board.screen.next.{}", next.step),
                    subject = subject
                ));
                let lines = std::iter::once(step).chain(next.command.clone());
                section(
                    messages.label("board.screen.next"),
                    lines.map(|line| vec![line]).collect(),
                )
            }
        });
        sections.join("\n")
    }
}
