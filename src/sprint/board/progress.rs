//! Where the work stands: the current story, and the current and the next epic.

use super::{Board, Class, Epic, Story};

impl Board {
    /// The first story in progress, else the first in review.
    pub(crate) fn current_story(&self) -> Option<&Story> {
        self.first_in([Class::InProgress, Class::InReview])
    }

    /// The epic under way or, between epics, the one about to start.
    pub(crate) fn current_epic(&self) -> Option<&Epic> {
        let under_way = self.epic_under_way().map(|place| &self.epics[place]);
        under_way.or_else(|| self.next_epic())
    }

    /// The first epic with work left, looking on from the one under way and then from the top.
    pub(crate) fn next_epic(&self) -> Option<&Epic> {
        let (before, after) = match self.epic_under_way() {
            Some(place) => (&self.epics[..place], &self.epics[place + 1..]),
            None => (&[][..], &self.epics[..]),
        };
        after.iter().chain(before).find(|epic| epic.incomplete > 0)
    }

    fn first_in(&self, classes: [Class; 2]) -> Option<&Story> {
        let first = |class| self.stories.iter().find(|story| story.class == class);
        classes.into_iter().find_map(first)
    }

    /// That of the current story, else the last that is partly done: earlier ones hold leftovers.
    fn epic_under_way(&self) -> Option<usize> {
        let partly_done = |epic: &Epic| epic.done > 0 && epic.incomplete > 0;
        let of_story = self.current_story().and_then(|story| self.epic_of(story));
        of_story.or_else(|| self.epics.iter().rposition(partly_done))
    }
}
