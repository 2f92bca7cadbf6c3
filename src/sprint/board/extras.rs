//! What a project's other files add to a board.

use std::path::PathBuf;

use super::index::Found;
use super::keys::{self, Key};
use super::{Board, Class, Epic, Story, entries, state};

impl Board {
    /// Whether it is a spec's `stories.yaml`, whose states are in the stories' own files.
    pub(crate) fn is_spec(&self) -> bool {
        self.spec_states.is_some()
    }

    pub(crate) fn epic_mut(&mut self, id: &str) -> Option<&mut Epic> {
        let key = Key::new(id);
        self.epics.get_mut(self.index.epic(key.id())?)
    }

    /// The one story of this name.
    pub(crate) fn story(&self, name: &str) -> Option<&Story> {
        self.stories.get(self.place(name)?)
    }

    pub(crate) fn story_mut(&mut self, name: &str) -> Option<&mut Story> {
        let place = self.place(name)?;
        self.stories.get_mut(place)
    }

    pub(crate) fn place(&self, name: &str) -> Option<usize> {
        match self.index.story(name) {
            Found::One(place) => Some(*place),
            _ => None,
        }
    }

    pub(crate) fn place_of_full_key(&self, name: &str) -> Option<usize> {
        let is_whole =
            |place: &usize| Key::new(&self.stories[*place].entry_key).id() == Key::new(name).id();
        self.place(name).filter(is_whole)
    }

    /// The story whose number is the longest start of a file's name: `1.2.story`, `1-2-old-slug`.
    pub(crate) fn place_of_file(&self, name: &str) -> Option<usize> {
        let starts = keys::splits(name, &['-', '.', '_']);
        let mut starts = starts.chain([(name, "")]).rev();
        starts
            .find_map(|(start, rest)| self.place(start).filter(|_| !keys::starts_with_digit(rest)))
    }

    /// Gives a story its file, and what that says of it.
    pub(crate) fn attach(
        &mut self,
        place: usize,
        file: PathBuf,
        title: Option<String>,
        state: Option<&str>,
    ) {
        let story = &mut self.stories[place];
        story.file = Some(file);
        story.title = title.or(story.title.take());
        let Some((written, states)) = state.zip(self.spec_states.as_ref()) else {
            return;
        };
        story.state = state::spelling(written);
        story.class = states.class(&story.state);
        let (class, finding) = (story.class, entries::flaw_of_state(story));
        self.findings.extend(finding);
        if let Some(epic) = self.epic_of(&self.stories[place]) {
            // Until now it was counted as not begun.
            self.epics[epic].done += usize::from(class == Class::Done);
            self.epics[epic].incomplete -= usize::from(!class.is_incomplete());
        }
    }
}
