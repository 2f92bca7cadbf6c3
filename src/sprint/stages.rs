//! The stages of a story's pipeline, and which stories are ready for each.

use super::board::{Board, Class, Epic, Selection, Skip, Story};
use crate::pack::item::Item;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Create,
    Dev,
    Review,
    Retro,
}

impl Stage {
    const ALL: [Self; 4] = [Self::Create, Self::Dev, Self::Review, Self::Retro];

    /// As the field `stages` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Dev => "dev",
            Self::Review => "review",
            Self::Retro => "retro",
        }
    }

    /// The states that are ready for it, the likeliest first.
    fn takes(self) -> &'static [Class] {
        match self {
            Self::Create => &[Class::Backlog],
            Self::Dev => &[Class::Ready, Class::InProgress],
            Self::Review => &[Class::InReview],
            Self::Retro => &[Class::Done],
        }
    }
}

/// Some stages, in the pipeline's order. None is the whole pipeline.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Stages(pub Vec<Stage>);

impl Stages {
    pub fn of<'i>(items: impl Iterator<Item = &'i Item>) -> Self {
        let names: Vec<&str> = items.filter_map(|item| item.value.as_text()).collect();
        Self(
            Stage::ALL
                .into_iter()
                .filter(|stage| names.contains(&stage.name()))
                .collect(),
        )
    }

    pub fn is_whole(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, stage: Stage) -> bool {
        self.0.contains(&stage)
    }

    pub fn are_ready_for(&self, story: &Story) -> bool {
        self.is_whole()
            || self
                .0
                .iter()
                .any(|stage| stage.takes().contains(&story.class))
    }

    /// Of the stories that whole epics brought, keeps those that are ready. The `named` ones stay.
    pub fn narrow(&self, selection: &mut Selection<'_>, named: &[&Story]) {
        let named: std::collections::BTreeSet<&str> =
            named.iter().map(|story| story.entry_key.as_str()).collect();
        let stays =
            |story: &Story| self.are_ready_for(story) || named.contains(story.entry_key.as_str());
        let left = selection.stories.extract_if(.., |story| !stays(story));
        selection
            .skipped
            .extend(left.map(|story| (story, Skip::NotReady)));
    }

    /// The stages that a story has yet to go through. One that is ready for none of them is given them all.
    pub fn left_for(&self, story: &Story) -> Vec<Stage> {
        let first = match story.next_step() {
            Some(next) if self.are_ready_for(story) => next,
            None if self.is_whole() && (story.file.is_some() || story.class == Class::Done) => {
                Stage::Dev
            }
            _ => Stage::Create,
        };
        let asked = if self.is_whole() {
            &Stage::ALL[..3]
        } else {
            &self.0[..]
        };
        asked
            .iter()
            .copied()
            .filter(|stage| *stage >= first)
            .collect()
    }

    /// The stories that "the next one" may be, the likeliest first.
    pub fn candidates<'b>(
        &self,
        board: &'b Board,
        epic: Option<&str>,
        as_bmad_does: bool,
    ) -> Vec<&'b Story> {
        let in_scope = board
            .stories()
            .iter()
            .filter(|story| epic.is_none() || story.epic.as_deref() == epic);
        // A spec's stories are listed in running order, and each is finished before the next.
        let mut stories = match board.is_spec() && self.is_whole() {
            true => in_scope
                .filter(|story| story.next_step().is_some())
                .collect(),
            false => self.in_turn(in_scope.collect(), as_bmad_does),
        };
        let class = stories.first().map(|story| story.class);
        stories.retain(|story| Some(story.class) == class);
        stories
    }

    /// Those of some stories that may be taken up, in the order that they would be.
    pub fn in_turn<'b>(&self, mut stories: Vec<&'b Story>, as_bmad_does: bool) -> Vec<&'b Story> {
        const RESUMING: &[Class] = &[
            Class::InProgress,
            Class::InReview,
            Class::Ready,
            Class::Backlog,
        ];
        let classes = match self.0.first() {
            Some(stage) => stage.takes(),
            None if as_bmad_does => RESUMING,
            None => &[Class::Ready, Class::Backlog],
        };
        // A stage's own command goes by the file's order, and BMAD's status by number.
        if self.is_whole() && as_bmad_does {
            stories.sort_by_key(|story| story.rank());
        }
        let turn = |story: &&Story| classes.iter().position(|class| *class == story.class);
        stories.retain(|story| turn(story).is_some());
        stories.sort_by_key(turn);
        stories
    }

    /// The epic that a retrospective with no target looks back on.
    pub fn epic_to_look_back_on(board: &Board) -> Option<&Epic> {
        let worked_on = board.epics().iter().filter(|epic| epic.done > 0);
        worked_on.max_by_key(|epic| epic.rank())
    }
}
