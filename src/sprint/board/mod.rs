//! BMAD's `sprint-status.yaml`: reading its epics and stories, and selecting from them.

mod entries;
mod extras;
mod findings;
mod index;
mod keys;
mod lists;
mod progress;
mod range;
mod section;
mod select;
mod state;
mod target;
#[cfg(test)]
mod tests;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

pub(super) use findings::listing;
use findings::{Finding, Flaw};
use index::Index;
pub(crate) use select::{Ambiguity, Filter, Selection, Skip};
pub(crate) use state::Class;
pub(crate) use target::Target;

use crate::base::error::Error;
use crate::base::files;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::rules::Rules;

/// The folder of story files, beside a status file.
pub(super) const STORIES_FOLDER: &str = "stories";
pub(super) const NOT_FOUND: &str = "status_file_not_found";
const INVALID: &str = "status_file_invalid";

/// The epics and stories of one `sprint-status.yaml`.
///
/// ```
/// use yitu::{Board, Rules};
///
/// let text = "
/// development_status:
///   epic-1: in-progress
///   1-1-sign-in: done
///   1-2a-reset-password: backlog
///   epic-1-retrospective: optional
/// ";
/// let board = Board::parse("sprint-status.yaml", text, &Rules::builtin())?;
/// assert!(board.keys().eq(["1-1", "1-2a"]));
/// # Ok::<(), yitu::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Board {
    source: Source,
    epics: Vec<Epic>,
    stories: Vec<Story>,
    index: Index,
    findings: Vec<Finding>,
    /// For a spec's stories, whose states are read later.
    spec_states: Option<state::States>,
}

/// An epic that has a line of its own, or that its stories' numbers imply.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Epic {
    /// In lower case, without leading zeros: `3`, `2.5`, `6a`, `quality`.
    pub id: String,
    pub title: Option<String>,
    /// Whether the file lists its retrospective as yet to be held.
    pub awaits_retro: bool,
    /// How many of its stories are done.
    pub done: usize,
    /// How many are neither done nor dropped.
    pub incomplete: usize,
    pub total: usize,
    /// Their places among the board's stories.
    stories: Vec<usize>,
}

impl Epic {
    /// As a request names it: `epic3`, `epic-quality`.
    pub fn spec(&self) -> String {
        keys::epic_spec(&self.id)
    }

    /// Its place in the order of numbers.
    pub fn rank(&self) -> (Option<u32>, &str) {
        (keys::leading_number(&self.id), &self.id)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Story {
    /// Its number (`2-6a`), or its entry key where it has no number of its own.
    pub key: String,
    /// The key as the file writes it.
    pub entry_key: String,
    /// The id of its epic.
    pub epic: Option<String>,
    /// Its title in the status file, or else the rest of its key.
    pub name: String,
    pub title: Option<String>,
    pub file: Option<PathBuf>,
    /// The state in the file's own spelling, tidied.
    pub state: String,
    pub class: Class,
    pub line: usize,
    number: Option<keys::Number>,
}

impl Story {
    /// What people call it.
    pub fn label(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.name)
    }

    /// Its number within its epic, where that is the whole of it.
    pub fn number_in_epic(&self) -> Option<&str> {
        let number = self
            .number
            .as_ref()
            .filter(|number| number.part.is_none() && number.key() == self.key);
        number.map(|number| number.story.as_str())
    }

    /// Its place in the order of numbers. Those with no number come last, all alike.
    pub fn rank(&self) -> ([u32; 2], &str) {
        let numbers = self
            .number
            .as_ref()
            .map(|number| [&number.epic, &number.story]);
        let numbers =
            numbers.map(|parts| parts.map(|part| keys::leading_number(part).unwrap_or(u32::MAX)));
        numbers.map_or(([u32::MAX; 2], ""), |numbers| (numbers, &self.key))
    }
}

impl Board {
    /// Reads a status file.
    ///
    /// # Errors
    /// If the file is missing or unreadable, or is broken so that stories could be lost.
    pub fn read(path: impl AsRef<Path>, rules: &Rules) -> Result<Self, Error> {
        Self::load(files::read_source(path.as_ref()), rules)
    }

    /// Reads the text of a status file. Messages call it `name`.
    ///
    /// # Errors
    /// If the text is broken so that stories could be lost.
    pub fn parse(name: &str, text: &str, rules: &Rules) -> Result<Self, Error> {
        Self::load(files::read_stream(text.as_bytes(), Path::new(name)), rules)
    }

    /// The path or name that it was read under.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// The key of each story, in file order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.stories.iter().map(|story| story.key.as_str())
    }

    /// In file order.
    pub(crate) fn epics(&self) -> &[Epic] {
        &self.epics
    }

    /// In file order.
    pub(crate) fn stories(&self) -> &[Story] {
        &self.stories
    }

    /// Whether a name is some story's number or entry key.
    pub(crate) fn knows(&self, name: &str) -> bool {
        self.index.knows(name)
    }

    /// What to offer after `epic_not_found`.
    pub(crate) fn available_epics(&self) -> Vec<String> {
        self.epics.iter().map(Epic::spec).collect()
    }

    fn load(source: Result<Source, Error>, rules: &Rules) -> Result<Self, Error> {
        let source = source.map_err(as_status_error)?;
        let mut findings = Vec::new();
        let section = section::read(&source, &mut findings).map_err(invalid)?;
        let (epics, stories) = entries::classify(&section.entries, rules, &mut findings);
        let index = Index::new(&epics, &stories);
        let strays = section.outside.iter().filter(|(key, _)| !index.knows(key));
        findings.extend(strays.map(|(key, line)| Finding::new(Flaw::OutsideSection, key, *line)));
        Ok(Self {
            source,
            epics,
            stories,
            index,
            findings,
            spec_states: section.is_spec.then(|| state::States::new(rules)),
        })
    }
}

fn as_status_error(error: Error) -> Error {
    match error {
        Error::Read { path, source } if source.kind() == ErrorKind::NotFound => {
            let missing = Problem::error(msg!("board.missing")).kind(NOT_FOUND);
            missing.in_file(path.display().to_string()).into()
        }
        Error::Invalid(problems) => Error::invalid(problems.0.into_iter().map(invalid).collect()),
        other => other,
    }
}

fn invalid(mut problem: Problem) -> Problem {
    problem.place.line.get_or_insert(1);
    problem.kind(INVALID)
}
