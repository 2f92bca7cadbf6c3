//! Checking a turn against the status file: its keys, and what "next" and "current" are today.

use super::board::Board;
use super::project::Loaded;
use super::spec;
use super::stages::{Stage, Stages};
use super::turn::Turn;
use crate::base::layout::excerpt;
use crate::engine::{Doubt, Fate, Statement};
use crate::pack::Cause;
use crate::pack::field::INVALID;
use crate::pack::item::{Extent, Scalar};
use crate::pack::text::problem::{Problem, msg};
use crate::parse::request::Request;

pub(super) const NEXT: &str = "next";
pub(super) const CURRENT: &str = "current";

impl Turn {
    pub fn ground(&mut self, project: &Loaded, board: &Board) -> Result<(), Problem> {
        self.recall(project, board)?;
        self.imply_scope(project);
        let fields = project.fields;
        let stages = Stages::of(self.request.items(fields.stages));
        let Request { reading, text, .. } = &mut self.request;
        for statement in reading
            .statements
            .iter_mut()
            .filter(|statement| statement.fate == Fate::Stands)
        {
            let sides = [fields.include, fields.exclude];
            let Some(side) = sides.into_iter().find(|side| side.has(statement.field)) else {
                continue;
            };
            let words = text.get(statement.bytes.clone()).unwrap_or_default();
            let nothing = || {
                let message = msg!(
                    "sprint.nothing_there",
                    words = excerpt(words, 60),
                    file = board.file()
                );
                Problem::error(message).kind("epic_not_found")
            };
            let is_epic = statement.field == side.epics;
            match statement.item.value.as_text() {
                _ if statement.field == side.numbers => {}
                Some(which @ (NEXT | CURRENT)) if is_epic => {
                    let epic = match which {
                        NEXT => board.next_epic(),
                        _ if stages.has(Stage::Retro) => Stages::epic_to_look_back_on(board),
                        _ => board.current_epic(),
                    };
                    statement.item.value = spec::epic_id(&epic.ok_or_else(nothing)?.id);
                }
                Some(CURRENT) => {
                    statement.item.value =
                        Scalar::text(&board.current_story().ok_or_else(nothing)?.key);
                }
                Some(NEXT) => {
                    let candidates = stages.candidates(board, None, project.runner_chooses());
                    statement.item.value =
                        Scalar::text(&candidates.first().ok_or_else(nothing)?.key);
                    let guess = Doubt::new(
                        Cause::INFERRED,
                        statement.bytes.clone(),
                        Some(statement.field),
                    );
                    reading.doubts.retain(|doubt| *doubt != guess);
                    // BMAD's own review offers the stories in review, and asks.
                    let is_open = stages.0.first() == Some(&Stage::Review) && candidates.len() > 1;
                    reading
                        .doubts
                        .extend((is_open || !project.runner_chooses()).then_some(guess));
                }
                // "Epic 2.5" is a story's number, unless the file has such an epic.
                Some(key)
                    if !is_epic
                        && !board.knows(key)
                        && key.contains('.')
                        && board.epics().iter().any(|epic| epic.id == key) =>
                {
                    statement.field = side.epics;
                }
                _ if !is_epic => check_keys(statement, project.pack.field(side.epics).max, board)?,
                _ => {}
            }
        }
        Ok(())
    }
}

impl Loaded {
    pub fn runner_chooses(&self) -> bool {
        self.runner.as_ref().is_some_and(|runner| runner.chooses)
    }
}

fn check_keys(statement: &Statement, most: Option<i64>, board: &Board) -> Result<(), Problem> {
    let end = if let Extent::Through(end) = &statement.item.extent {
        Some(end)
    } else {
        None
    };
    for value in std::iter::once(&statement.item.value).chain(end) {
        let key = value.to_string();
        let mut numbers = key
            .split(|c: char| !c.is_ascii_digit())
            .filter(|digits| !digits.is_empty());
        let most = most.unwrap_or(i64::MAX);
        match value {
            _ if board.knows(&key) => {}
            Scalar::Text(_) if !spec::is_story_key(&key) => return Err(spec::malformed_key(&key)),
            _ if numbers.any(|digits| !digits.parse().is_ok_and(|number: i64| number <= most)) => {
                return Err(Problem::error(msg!(
                    "sprint.number_too_big",
                    value = excerpt(&key, 60),
                    most = most
                ))
                .kind(INVALID)
                .field("stories"));
            }
            _ => {}
        }
    }
    Ok(())
}
