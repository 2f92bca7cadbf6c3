//! Getting the `development_status` entries out of a file that may not be valid YAML elsewhere.

use indexmap::IndexMap;

use super::findings::{Finding, Flaw};
use super::keys::Key;
use super::lists;
use crate::base::layout::excerpt;
use crate::base::yaml::{self, Kind, Node};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;

const SECTION: &str = "development_status";

pub(super) struct Section {
    pub entries: Vec<Entry>,
    /// Story-shaped keys elsewhere in the file, with their lines.
    pub outside: Vec<(String, usize)>,
    pub is_spec: bool,
}

#[derive(Default)]
pub(super) struct Entry {
    pub key: String,
    pub line: usize,
    pub state: String,
    pub title: Option<String>,
    /// For a story of a list, the id of the epic that it is said to be in, if any.
    pub listed_in: Option<Option<String>>,
}

pub(super) fn read(source: &Source, findings: &mut Vec<Finding>) -> Result<Section, Problem> {
    refuse_conflict(source)?;
    let mut outside = Vec::new();
    let documents = match yaml::parse_all(source) {
        Err(error) if is_local(&error) && source.text.contains(SECTION) => {
            let alone = isolate(source, &mut outside).ok_or_else(|| error.clone())?;
            let line = error.place.line.unwrap_or(1);
            let text = source.line(line).unwrap_or_default().trim();
            findings.push(Finding::new(Flaw::InvalidElsewhere, text, line));
            yaml::parse_all(&alone).map_err(|error| blame_unindented(error, &alone))?
        }
        Err(error) if error.message.key == "yaml.invalid" && !may_list(source) => {
            return Err(no_section(source));
        }
        parsed => parsed?,
    };
    let mut sections = Vec::new();
    for pair @ (key, _) in documents.iter().filter_map(Node::entries).flatten() {
        match key.text() {
            Some(SECTION) => sections.push(pair),
            _ => gather_story_keys(pair, &mut outside),
        }
    }
    let (entries, is_spec) = match &documents[..] {
        [document] if lists::is_spec(document) => {
            (lists::of_spec(document, source, findings)?, true)
        }
        [document] if let (Some(sprints), []) = (document.get(lists::SPRINTS), &sections[..]) => {
            let others = document.entries().into_iter().flatten();
            let others = others.filter(|(key, _)| key.text() != Some(lists::SPRINTS));
            others.for_each(|(_, value)| lists::gather_ids(value, &mut outside));
            (lists::of_sprints(sprints, source, findings)?, false)
        }
        _ => (join(&sections, source, findings)?, false),
    };
    Ok(Section {
        entries,
        outside,
        is_spec,
    })
}

/// Whether a file looks like one of the layouts that list their stories.
fn may_list(source: &Source) -> bool {
    let mut keys = source.text.lines().filter_map(key_of);
    keys.any(|key| key == lists::SPRINTS || key == "- id")
}

/// Whether a fault may spoil no more than its own part of the file.
fn is_local(error: &Problem) -> bool {
    error.message.key != "yaml.too_complex"
}

fn no_section(source: &Source) -> Problem {
    Problem::error(msg!("board.no_section")).at(source, 1, 1)
}

fn refuse_conflict(source: &Source) -> Result<(), Problem> {
    let is_marker = |line: &str| line.starts_with("<<<<<<< ") || line.starts_with(">>>>>>> ");
    match source.text.lines().position(is_marker) {
        Some(index) => Err(Problem::error(msg!("board.conflict")).at(source, index + 1, 1)),
        None => Ok(()),
    }
}

/// The file with every line outside the section blank, if some line opens the section.
fn isolate(source: &Source, outside: &mut Vec<(String, usize)>) -> Option<Source> {
    let mut text = String::with_capacity(source.text.len());
    let (mut inside, mut seen) = (false, false);
    for (index, line) in source.text.lines().enumerate() {
        if key_of(line) == Some(SECTION) {
            (inside, seen) = (true, true);
        } else if ends_section(line) {
            inside = false;
        }
        if inside {
            text += line;
        } else if let Some(key) = key_of(line.trim_start_matches([' ', '\t', '-']))
            && Key::new(key).is_story_shaped()
        {
            outside.push((key.into(), index + 1));
        }
        text.push('\n');
    }
    seen.then(|| Source::new(&source.name, text))
}

/// An unindented entry is valid YAML until the next indented one, which the parser then blames.
fn blame_unindented(error: Problem, section: &Source) -> Problem {
    let is_blank = |text: &str| text.trim().is_empty() || text.trim().starts_with('#');
    let mut above = (1..error.place.line.unwrap_or(1)).rev();
    let previous = above.find_map(|n| Some(n).zip(section.line(n).filter(|text| !is_blank(text))));
    match previous {
        Some((line, text)) if !text.starts_with([' ', '\t']) && key_of(text) != Some(SECTION) => {
            Problem::error(msg!("board.unindented")).at(section, line, 1)
        }
        _ => error,
    }
}

/// What stands before a line's colon, indentation included.
fn key_of(line: &str) -> Option<&str> {
    let (key, _) = line.split_once(':')?;
    Some(key.trim_end().trim_matches(['"', '\'']))
}

fn ends_section(line: &str) -> bool {
    let is_key = line.starts_with(|c: char| c.is_ascii_alphabetic()) && line.contains(':');
    let is_epic = || line.to_ascii_lowercase().starts_with("epic-");
    line.starts_with("---") || line.starts_with("...") || is_key && !is_epic()
}

fn gather_story_keys((key, value): &(Node, Node), found: &mut Vec<(String, usize)>) {
    if let Some(text) = key.text().filter(|key| Key::new(key).is_story_shaped()) {
        found.push((text.into(), key.line));
    }
    gather_below(value, found);
}

fn gather_below(node: &Node, found: &mut Vec<(String, usize)>) {
    match &node.kind {
        Kind::Map(pairs) => pairs.iter().for_each(|p| gather_story_keys(p, found)),
        Kind::List(items) => items.iter().for_each(|item| gather_below(item, found)),
        _ => {}
    }
}

/// The entries of all the sections. A repeated one keeps its first place and its last value.
fn join(
    sections: &[&(Node, Node)],
    source: &Source,
    findings: &mut Vec<Finding>,
) -> Result<Vec<Entry>, Problem> {
    let ((first, _), repeats) = sections.split_first().ok_or_else(|| no_section(source))?;
    let repeats = repeats.iter().map(|(heading, _)| heading.line);
    findings.extend(repeats.map(|line| Finding::new(Flaw::RepeatedSection, SECTION, line)));
    let mut pairs = IndexMap::new();
    for (heading, body) in sections.iter().filter(|(_, body)| !body.is_null()) {
        let not_a_map = || heading.error(source, msg!("board.not_a_map"));
        for (key, value) in body.entries().ok_or_else(not_a_map)? {
            let text = key.text().map(str::trim).filter(|text| !text.is_empty());
            let text = text.ok_or_else(|| key.error(source, msg!("board.no_key")))?;
            if pairs.insert(text, (key, value)).is_some() {
                findings.push(Finding::new(Flaw::RepeatedEntry, text, key.line));
            }
        }
    }
    if pairs.is_empty() {
        findings.push(Finding::new(Flaw::NoEntries, SECTION, first.line));
    }
    let read = |(text, (key, value)): (&str, (&Node, &Node))| match nests_stories(value) {
        true => Err(key.error(source, msg!("board.nested", key = excerpt(text, 80)))),
        false => Ok(entry(text, key.line, value)),
    };
    pairs.into_iter().map(read).collect()
}

fn nests_stories(value: &Node) -> bool {
    let holds_stories = |(key, value): &(Node, Node)| match key.text() {
        Some("stories") => matches!(value.kind, Kind::List(_) | Kind::Map(_)),
        key => key.is_some_and(|key| Key::new(key).is_story_shaped()),
    };
    value.list().is_some() || value.entries().into_iter().flatten().any(holds_stories)
}

fn entry(key: &str, line: usize, value: &Node) -> Entry {
    let field = |name| {
        let text = value.get(name)?.text()?.trim();
        (!text.is_empty()).then_some(text)
    };
    let state = value.text().or_else(|| field("status"));
    Entry {
        key: key.into(),
        line,
        state: state.unwrap_or_default().into(),
        title: field("title").or_else(|| field("name")).map(str::to_owned),
        listed_in: None,
    }
}
