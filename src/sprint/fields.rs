//! The fields of the sprint pack that select stories and stages. Every other field is an option.

use crate::pack::Pack;
use crate::pack::field::{Field, FieldId};

#[derive(Debug, Clone, Copy)]
pub(super) struct Fields {
    pub epic_spec: FieldId,
    pub include: Side,
    pub exclude: Side,
    pub except_numbers: FieldId,
    pub except_places: FieldId,
    pub filter: FieldId,
    pub stages: FieldId,
    pub states: FieldId,
    pub except_states: FieldId,
    pub next_stories: FieldId,
    pub last_stories: FieldId,
    pub done_stories: FieldId,
    pub same_as: FieldId,
}

/// The fields that name what to run, or those that name what not to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Side {
    pub epics: FieldId,
    pub stories: FieldId,
    pub numbers: FieldId,
    /// For stories and for epics. What they take is handed on to those fields.
    pub names: [FieldId; 2],
}

/// Unlike a slice's `contains`, it compiles to a few comparisons.
fn is_among<const N: usize>(fields: [FieldId; N], field: FieldId) -> bool {
    fields.into_iter().any(|one| one == field)
}

impl Side {
    pub fn has(self, field: FieldId) -> bool {
        is_among([self.epics, self.stories, self.numbers], field) || is_among(self.names, field)
    }
}

impl Fields {
    pub fn of(pack: &Pack) -> Self {
        // An overlay can change a field, but never remove one.
        let id = |name| pack.field_id(name).unwrap_or_default();
        Self {
            epic_spec: id("epic_spec"),
            include: Side {
                epics: id("epics"),
                stories: id("stories"),
                numbers: id("story_numbers"),
                names: ["story_names", "epic_names"].map(id),
            },
            exclude: Side {
                epics: id("except_epics"),
                stories: id("except_stories"),
                numbers: id("except_story_numbers"),
                names: ["except_story_names", "except_epic_names"].map(id),
            },
            except_numbers: id("except_numbers"),
            except_places: id("except_places"),
            filter: id("filter"),
            stages: id("stages"),
            states: id("story_states"),
            except_states: id("except_story_states"),
            next_stories: id("next_stories"),
            last_stories: id("last_stories"),
            done_stories: id("done_stories"),
            same_as: id("same_as"),
        }
    }

    pub fn is_target(self, field: FieldId) -> bool {
        let others = [
            self.epic_spec,
            self.except_numbers,
            self.except_places,
            self.except_states,
            self.last_stories,
            self.done_stories,
            self.same_as,
        ];
        is_among(others, field)
            || self.narrows(field)
            || self.include.has(field)
            || self.exclude.has(field)
    }

    /// Whether it names epics or stories to leave out.
    pub fn excludes(self, field: FieldId) -> bool {
        self.exclude.has(field) || [self.except_numbers, self.except_places].contains(&field)
    }

    /// Whether it picks some of the stories that the other targets bring.
    pub fn narrows(self, field: FieldId) -> bool {
        is_among([self.states, self.next_stories], field)
    }

    /// The filter, then the options.
    pub fn settings(self, pack: &Pack) -> impl Iterator<Item = (FieldId, &Field)> {
        pack.fields_by_id()
            .filter(move |(id, _)| !self.is_target(*id) && *id != self.stages)
    }
}
