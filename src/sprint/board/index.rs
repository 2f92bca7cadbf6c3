//! Finding epics and stories by the names that a request gives them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::keys::{self, Key, Number};
use super::{Epic, Story};

/// Names, and the places among the board's epics or stories that they stand for.
#[derive(Debug, Clone, Default)]
pub(super) struct Index {
    epics: FxHashMap<String, usize>,
    epics_by_number: BTreeMap<u32, Vec<usize>>,
    entry_keys: FxHashMap<String, usize>,
    /// Entry keys, folded and without their prefixes.
    ids: FxHashMap<String, Vec<usize>>,
    numbers: FxHashMap<String, Vec<usize>>,
    parts: FxHashMap<String, Vec<usize>>,
    /// Each numbered story's [`Number::rank`], by place.
    pub ranks: Vec<Option<String>>,
}

/// What a story's name stands for.
#[derive(Debug, Clone, Copy)]
pub(super) enum Found<'a> {
    One(&'a usize),
    /// No story has that number, but these are its parts.
    Parts(&'a [usize]),
    /// Several stories answer to it.
    Shared(&'a [usize]),
    Nothing,
}

impl<'a> Found<'a> {
    pub fn places(self) -> &'a [usize] {
        match self {
            Self::One(place) => std::slice::from_ref(place),
            Self::Parts(places) | Self::Shared(places) => places,
            Self::Nothing => &[],
        }
    }
}

impl Index {
    pub fn new(epics: &[Epic], stories: &[Story]) -> Self {
        let mut index = Self::default();
        for (place, epic) in epics.iter().enumerate() {
            index.epics.insert(epic.id.clone(), place);
            if let Some(number) = keys::leading_number(&epic.id) {
                index.epics_by_number.entry(number).or_default().push(place);
            }
        }
        for (place, story) in stories.iter().enumerate() {
            index.entry_keys.insert(story.entry_key.clone(), place);
            let id = Key::new(&story.entry_key).id().to_owned();
            index.ids.entry(id).or_default().push(place);
            index.ranks.push(story.number.as_ref().map(Number::rank));
            if let Some(number) = &story.number {
                index.numbers.entry(number.key()).or_default().push(place);
                for whole in number.wholes() {
                    index.parts.entry(whole).or_default().push(place);
                }
            }
        }
        // `12-s1` is story 1 of its epic, unless another has that number.
        for (place, story) in stories.iter().enumerate() {
            if let Some((epic, number)) = story
                .number
                .as_ref()
                .and_then(|_| story.key.rsplit_once("-s"))
            {
                index
                    .numbers
                    .entry(format!("{epic}-{number}"))
                    .or_insert(vec![place]);
            }
        }
        index
    }

    /// The epic with exactly this id.
    pub fn epic(&self, id: &str) -> Option<usize> {
        self.epics.get(id).copied()
    }

    /// The epics whose leading number is in a range, in file order.
    pub fn epics_numbered(&self, numbers: RangeInclusive<u32>) -> Vec<usize> {
        let groups = self.epics_by_number.range(numbers);
        let mut places: Vec<usize> = groups.flat_map(|(_, group)| group).copied().collect();
        places.sort_unstable();
        places
    }

    pub fn has_epic_numbered(&self, number: u32) -> bool {
        self.epics_by_number.contains_key(&number)
    }

    pub fn story(&self, name: &str) -> Found<'_> {
        if let Some(place) = self.entry_keys.get(name.trim()) {
            return Found::One(place);
        }
        let key = Key::new(name);
        let spellings = spellings(key.id());
        let whole = spellings.iter().find_map(|id| self.numbers.get(id));
        match whole.or_else(|| self.ids.get(key.id())).map(Vec::as_slice) {
            Some([place]) => Found::One(place),
            Some(places) => Found::Shared(places),
            None => {
                let parts = spellings.iter().find_map(|id| self.parts.get(id));
                parts.map_or(Found::Nothing, |places| Found::Parts(places))
            }
        }
    }

    pub fn knows(&self, name: &str) -> bool {
        !self.story(name).places().is_empty()
    }

    /// The number in a story's name, whether or not the file has that story.
    pub fn number(&self, name: &str) -> Option<Number> {
        let key = Key::new(name);
        let mut number = Number::read(key.id(), |id| self.epics.contains_key(id))?;
        number.part = number.next_segment(key.id()).map(str::to_owned);
        Some(number)
    }
}

/// The numbers that dots may stand for: `1.2.3` is `1.2-3`, `1-2.3` or `1-2-3`.
fn spellings(id: &str) -> Vec<String> {
    let hyphenate = |cut: Option<(&str, &str)>| cut.map(|(a, b)| format!("{a}-{b}"));
    let mut spellings = vec![id.to_owned()];
    spellings.extend(hyphenate(id.rsplit_once('.')));
    spellings.extend(hyphenate(id.split_once('.')));
    spellings.push(id.replace('.', "-"));
    spellings
}
