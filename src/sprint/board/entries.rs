//! Telling epics, stories and retrospectives apart, and giving each story a key of its own.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::{Finding, Flaw};
use super::keys::{self, Key, Number};
use super::section::Entry;
use super::state::{self, Class, States};
use super::{Epic, Story};
use crate::rules::Rules;

/// The entry of each epic that has one, by id.
type Declared<'a> = IndexMap<&'a str, &'a Entry>;

/// A story whose key may yet change.
struct Draft<'a> {
    entry: &'a Entry,
    key: &'a Key<'a>,
    number: Option<Number>,
    epic_above: Option<&'a str>,
}

pub(super) fn classify(
    entries: &[Entry],
    rules: &Rules,
    findings: &mut Vec<Finding>,
) -> (Vec<Epic>, Vec<Story>) {
    let keys: Vec<Key<'_>> = entries.iter().map(|entry| Key::new(&entry.key)).collect();
    let (declared, mut drafts) = sort_out(entries, &keys, findings);
    for draft in &mut drafts {
        draft.number = Number::read(draft.key.id(), |id| declared.contains_key(id));
    }
    number_parts(&mut drafts);
    let (shared, states) = (shared_keys(&drafts), States::new(rules));
    let is_listed = drafts.iter().any(|draft| draft.entry.listed_in.is_some());
    let finish = |draft: Draft<'_>| draft.finish(&declared, &shared, &states);
    let stories: Vec<Story> = drafts.into_iter().map(finish).collect();
    let mut epics = gather_epics(&declared, &stories, is_listed, findings);
    let is_open = |entry: &Entry| {
        rules
            .list("board.states.open_retro")
            .contains(&&*state::spelling(&entry.state))
    };
    let retros = entries
        .iter()
        .zip(&keys)
        .filter(|(entry, key)| key.is_retrospective() && is_open(entry));
    let awaiting: FxHashSet<&str> = retros.filter_map(|(_, key)| key.looks_back_on()).collect();
    for epic in &mut epics {
        epic.awaits_retro = awaiting.contains(epic.id.as_str());
    }
    for story in &stories {
        findings.extend(flaw_of_key(story, &shared, is_listed));
        findings.extend(flaw_of_state(story));
    }
    (epics, stories)
}

fn sort_out<'a>(
    entries: &'a [Entry],
    keys: &'a [Key<'a>],
    findings: &mut Vec<Finding>,
) -> (Declared<'a>, Vec<Draft<'a>>) {
    // `dm-01` is an epic if some key goes on from it as `dm-01-1` does.
    let ids = keys.iter().map(Key::id);
    let continued: FxHashSet<&str> = ids
        .filter(|id| !keys::starts_with_digit(id))
        .flat_map(|id| keys::splits(id, &['-']))
        .filter_map(|(start, rest)| keys::starts_with_digit(rest).then_some(start))
        .collect();
    let (mut declared, mut drafts, mut epic_above) = (Declared::new(), Vec::new(), None);
    for (place, (entry, key)) in entries.iter().zip(keys).enumerate() {
        let is_story = entry.listed_in.is_some();
        if key.is_retrospective() && !is_story {
            continue;
        }
        match key
            .epic()
            .or_else(|| continued.get(key.id()).copied())
            .filter(|_| !is_story)
        {
            None if is_heading(key, &keys[place + 1..]) => {
                findings.push(Finding::new(Flaw::Heading, &entry.key, entry.line));
            }
            Some(id) => {
                declared.entry(id).or_insert(entry);
                epic_above = Some(id);
            }
            None => drafts.push(Draft {
                entry,
                key,
                number: None,
                epic_above,
            }),
        }
    }
    (declared, drafts)
}

/// Whether a row only heads the numbered stories below it, which its own retrospective closes.
fn is_heading(key: &Key<'_>, below: &[Key<'_>]) -> bool {
    if key.is_story_shaped() {
        return false;
    }
    let stories = below.iter().take_while(|key| key.is_story_shaped()).count();
    let closing = below
        .get(stories)
        .filter(|key| stories > 0 && key.is_retrospective() && key.epic().is_none());
    let rest = closing.and_then(|retro| key.id().strip_prefix(retro.looks_back_on()?));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
}

fn shared_keys(drafts: &[Draft<'_>]) -> FxHashSet<String> {
    let mut seen = FxHashSet::default();
    let keys = drafts.iter().flat_map(|d| &d.number).map(Number::key);
    keys.filter(|key| !seen.insert(key.clone())).collect()
}

/// Tells stories with one number apart by their next segment: `6-4-1` and `6-4-2`.
fn number_parts(drafts: &mut [Draft<'_>]) {
    let shared = shared_keys(drafts);
    let mut with_three_levels = FxHashSet::default();
    for (number, segment) in with_next_segment(drafts) {
        if shared.contains(&number.key()) {
            number.part = Some(segment.into());
            if keys::is_digits(segment) {
                with_three_levels.insert(number.epic.clone());
            }
        }
    }
    // Only in such an epic is a lone digit a part. Elsewhere it starts the name: `4-4-7-day-table`.
    for (number, segment) in with_next_segment(drafts) {
        if keys::is_digits(segment) && with_three_levels.contains(&number.epic) {
            number.part = Some(segment.into());
        }
    }
}

fn with_next_segment<'a>(
    drafts: &'a mut [Draft<'_>],
) -> impl Iterator<Item = (&'a mut Number, &'a str)> {
    drafts.iter_mut().filter_map(|draft| {
        let number = draft.number.as_mut()?;
        let segment = number.next_segment(draft.key.id())?;
        Some((number, segment))
    })
}

impl Draft<'_> {
    fn finish(self, declared: &Declared<'_>, shared: &FxHashSet<String>, states: &States) -> Story {
        let number_key = self.number.as_ref().map(Number::key);
        let (epic, id_length) = match self.number.as_ref().zip(number_key.as_ref()) {
            Some((number, key)) => (Some(number.epic.as_str()), key.len()),
            None if let Some(epic) = &self.entry.listed_in => {
                (epic.as_deref(), self.key.id().len())
            }
            None => {
                let mut starts = keys::splits(self.key.id(), &['-']).map(|(start, _)| start);
                let named = starts.rfind(|start| declared.contains_key(start));
                (named.or(self.epic_above), named.map_or(0, str::len))
            }
        };
        let own_key = number_key.filter(|key| !shared.contains(key));
        let key = own_key.unwrap_or_else(|| self.entry.key.clone());
        let words = || Some(self.key.words_after(id_length)).filter(|words| !words.is_empty());
        let name = self.entry.title.clone().or_else(words);
        let state = state::spelling(&self.entry.state);
        Story {
            name: name.unwrap_or_else(|| key.clone()),
            title: self.entry.title.clone(),
            file: None,
            key,
            entry_key: self.entry.key.clone(),
            epic: epic.map(str::to_owned),
            class: states.class(&state),
            state,
            line: self.entry.line,
            number: self.number,
        }
    }
}

/// Every epic with its stories, in the order that the file first mentions them.
fn gather_epics(
    declared: &Declared<'_>,
    stories: &[Story],
    is_listed: bool,
    findings: &mut Vec<Finding>,
) -> Vec<Epic> {
    let mut members: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut mentions: Vec<(usize, &str)> = declared.iter().map(|(id, e)| (e.line, *id)).collect();
    for (place, story) in stories.iter().enumerate() {
        let Some(id) = story.epic.as_deref() else {
            continue;
        };
        let places = members.entry(id).or_default();
        if places.is_empty() && !declared.contains_key(id) {
            mentions.push((story.line, id));
            let finding = Finding::new(Flaw::NoEpicLine, &story.entry_key, story.line);
            findings.extend((!is_listed).then(|| finding.in_epic(Some(id))));
        }
        places.push(place);
    }
    for (id, entry) in declared.iter().filter(|(id, _)| !members.contains_key(*id)) {
        findings.push(Finding::new(Flaw::EmptyEpic, &entry.key, entry.line).in_epic(Some(id)));
    }
    mentions.sort_by_key(|(line, _)| *line);
    let epic = |(_, id)| Epic {
        title: declared.get(id).and_then(|entry| entry.title.clone()),
        ..tally(id, members.remove(id).unwrap_or_default(), stories)
    };
    mentions.into_iter().map(epic).collect()
}

fn tally(id: &str, places: Vec<usize>, stories: &[Story]) -> Epic {
    let classes = || places.iter().map(|&place| stories[place].class);
    Epic {
        id: id.into(),
        done: classes().filter(|class| *class == Class::Done).count(),
        incomplete: classes().filter(|class| class.is_incomplete()).count(),
        total: places.len(),
        stories: places,
        ..Epic::default()
    }
}

/// The stories of a list need no number, since it says which epic each is in.
fn flaw_of_key(story: &Story, shared: &FxHashSet<String>, is_listed: bool) -> Option<Finding> {
    let flaw = match &story.number {
        Some(number) => shared.contains(&number.key()).then_some(Flaw::SharedNumber),
        None => (!is_listed).then_some(Flaw::Unnumbered),
    };
    Some(Finding::new(flaw?, &story.key, story.line).in_epic(story.epic.as_deref()))
}

pub(super) fn flaw_of_state(story: &Story) -> Option<Finding> {
    let flaw = match story.class {
        Class::Blocked => Flaw::Blocked,
        Class::Cancelled => Flaw::Cancelled,
        Class::Deferred => Flaw::Deferred,
        Class::Unknown => Flaw::UnknownState,
        _ => return None,
    };
    let text = format!("{}: {}", story.key, story.state);
    Some(Finding::new(flaw, text, story.line).in_epic(story.epic.as_deref()))
}
