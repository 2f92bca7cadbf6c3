//! The layouts that list their stories: a `sprints:` list, and a spec's `stories.yaml`.

use indexmap::IndexMap;

use super::findings::{Finding, Flaw};
use super::keys;
use super::section::Entry;
use crate::base::yaml::Node;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;

pub(super) const SPRINTS: &str = "sprints";
const STORY_IDS: [&str; 2] = ["story_id", "id"];
/// A spec's story has not begun until it has a file, which then holds its state.
const NOT_BEGUN: &str = "backlog";

/// Entries by key. A repeated story keeps its first place and its last value.
struct Lister<'a> {
    source: &'a Source,
    findings: &'a mut Vec<Finding>,
    entries: IndexMap<String, Entry>,
}

/// The stories of every sprint, which holds them directly or in `epics`.
pub(super) fn of_sprints(
    sprints: &Node,
    source: &Source,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Entry>, Problem> {
    let mut lister = Lister::new(source, findings);
    for sprint in lister.members(Some(sprints))? {
        for story in lister.members(sprint.get("stories"))? {
            lister.story(story, None)?;
        }
        for epic in lister.members(sprint.get("epics"))? {
            let id = lister.epic(
                epic,
                text(epic, &["epic_id", "id"]),
                text(epic, &["title", "name"]),
            );
            for story in lister.members(epic.get("stories"))? {
                lister.story(story, id.clone())?;
            }
        }
    }
    match lister.entries.is_empty() {
        true => Err(sprints.error(source, msg!("board.no_section"))),
        false => Ok(lister.entries.into_values().collect()),
    }
}

/// Whether a document is a spec's queue: a list of stories that have no state.
pub(super) fn is_spec(document: &Node) -> bool {
    let first = document.list().and_then(<[Node]>::first);
    first.is_some_and(|story| {
        story.get("id").and(story.get("title")).is_some() && story.get("status").is_none()
    })
}

pub(super) fn of_spec(
    document: &Node,
    source: &Source,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Entry>, Problem> {
    let mut lister = Lister::new(source, findings);
    for story in lister.members(Some(document))? {
        lister.story(story, None)?;
    }
    let unbegun = |entry| Entry {
        state: NOT_BEGUN.into(),
        ..entry
    };
    Ok(lister.entries.into_values().map(unbegun).collect())
}

/// The ids of stories that are listed anywhere under a node, with their lines.
pub(super) fn gather_ids(node: &Node, found: &mut Vec<(String, usize)>) {
    let has_state = node.get("status").is_some();
    let id = text(node, &STORY_IDS[..=usize::from(has_state)]);
    found.extend(id.map(|id| (id.to_owned(), node.line)));
    let values = node.entries().into_iter().flatten().map(|(_, value)| value);
    for inner in values.chain(node.list().into_iter().flatten()) {
        gather_ids(inner, found);
    }
}

fn text<'n>(node: &'n Node, keys: &[&str]) -> Option<&'n str> {
    let value = |key: &&str| Some(node.get(key)?.text()?.trim()).filter(|text| !text.is_empty());
    keys.iter().find_map(value)
}

impl<'a> Lister<'a> {
    fn new(source: &'a Source, findings: &'a mut Vec<Finding>) -> Self {
        Self {
            source,
            findings,
            entries: IndexMap::new(),
        }
    }

    fn members<'n>(&self, list: Option<&'n Node>) -> Result<&'n [Node], Problem> {
        match list.filter(|list| !list.is_null()) {
            Some(node) => node
                .list()
                .ok_or_else(|| node.error(self.source, msg!("board.not_a_list"))),
            None => Ok(&[]),
        }
    }

    /// Declares an epic, and gives its id.
    fn epic(&mut self, at: &Node, name: Option<&str>, title: Option<&str>) -> Option<String> {
        let id = keys::epic_id(&keys::fold(name?)).to_owned();
        let key = format!("epic-{id}");
        self.entries.entry(key.clone()).or_insert_with(|| Entry {
            key,
            line: at.line,
            title: title.map(str::to_owned),
            ..Entry::default()
        });
        Some(id)
    }

    fn story(&mut self, story: &Node, epic: Option<String>) -> Result<(), Problem> {
        let id =
            text(story, &STORY_IDS).ok_or_else(|| story.error(self.source, msg!("board.no_id")))?;
        let entry = Entry {
            key: id.into(),
            line: story.line,
            state: text(story, &["status"]).unwrap_or_default().into(),
            title: text(story, &["title", "name"]).map(str::to_owned),
            listed_in: Some(
                epic.or_else(|| self.epic(story, text(story, &["epic", "epic_id"]), None)),
            ),
        };
        if self.entries.insert(id.into(), entry).is_some() {
            self.findings
                .push(Finding::new(Flaw::RepeatedEntry, id, story.line));
        }
        Ok(())
    }
}
