//! One request or modification: classified, read, and checked against the status file.

use std::ops::Range;

use super::board::Ambiguity;
use super::names::Mentions;
use super::project::Loaded;
use super::spec::{self, Spec};
use super::{assignment, handover};
use crate::engine::{Fate, Statement, check_length};
use crate::pack::text::problem::Problem;
use crate::parse::request::Request;
use crate::precise::Split;

#[derive(Debug, Clone)]
pub(super) struct Turn {
    pub request: Request,
    /// Whether it held no prose.
    pub precise: bool,
    /// Whether it is empty, or holds `--interactive`.
    pub wants_guide: bool,
    /// Which answer it was, from 1. The request itself is 0.
    pub answer: usize,
    /// The runner's own flags, each with any value.
    pub passed: Vec<Vec<String>>,
    /// Words that fit the titles of several stories.
    pub close_titles: Vec<(Range<usize>, Ambiguity)>,
}

impl Turn {
    /// The turn is given with its error too, for the failure to say what was read.
    pub fn read(text: &str, project: &Loaded, answer: usize) -> (Self, Result<(), Problem>) {
        let mut turn = Self {
            request: Request::new(project.pack.clone()),
            precise: true,
            wants_guide: false,
            answer,
            passed: Vec::new(),
            close_titles: Vec::new(),
        };
        let read = turn.read_in(text, project);
        (turn, read)
    }

    fn read_in(&mut self, text: &str, project: &Loaded) -> Result<(), Problem> {
        let strangers = self.read_words(text, project)?;
        let Ok(board) = &project.board else {
            return self.refuse_strangers(&strangers, project);
        };
        if !self.precise
            && let Some(mentions) = Mentions::find(self, project, board)
        {
            self.request.reading.chart.context = mentions.context();
            self.read_words(text, project)?;
            mentions.resolve(self, project, board);
        }
        self.refuse_strangers(&strangers, project)?;
        self.ground(project, board)
    }

    /// Gives the odd items of a list that is nearly a spec.
    fn read_words(&mut self, text: &str, project: &Loaded) -> Result<Vec<String>, Problem> {
        let (mut own, mut strangers) = (String::new(), Vec::new());
        let passed = check_length(text).and_then(|()| {
            text.clone_into(&mut own);
            if let (true, Ok(board)) = (text.contains("--"), &project.board) {
                project.lookup(board).disarm_flags(&mut own);
            }
            handover::take_own_flags(&mut own, project)
        });
        let split = passed.and_then(|passed| {
            let mut split = Split::of(&project.pack, &own)?;
            self.passed = passed;
            expand_epic_spec(&mut split, project)?;
            strangers = take_spec(&mut split, project);
            self.precise = !split.has_prose();
            assignment::take(&mut split, project, self.answer > 0);
            self.wants_guide = split.interactive || text.trim().is_empty();
            Ok(split)
        });
        self.request.read_split(text, split).map(|()| strangers)
    }

    /// In `3-1,abc` or `epicX`, a word that prose cannot explain either is a malformed key.
    fn refuse_strangers(&self, strangers: &[String], project: &Loaded) -> Result<(), Problem> {
        let mut standing = self.request.reading.standing();
        let has_target = standing.any(|said| project.fields.is_target(said.field));
        // Prose takes `epicX` for a slip of "epic", which explains nothing without a number.
        let is_unexplained = |stranger: &&String| {
            stranger.is_ascii()
                && (!has_target && is_epic_like(stranger)
                    || self.request.unmatched().any(|words| words == *stranger))
        };
        match strangers.iter().take(20).find(is_unexplained) {
            Some(stranger) if is_epic_like(stranger) => Err(spec::malformed_spec(stranger)),
            Some(stranger) => Err(spec::malformed_key(stranger)),
            None => Ok(()),
        }
    }
}

/// An `epic_spec` flag or key stands for the epics or stories that it lists.
fn expand_epic_spec(split: &mut Split<'_>, project: &Loaded) -> Result<(), Problem> {
    let fields = project.fields;
    let specs: Vec<Statement> = split
        .given
        .extract_if(.., |given| given.field == fields.epic_spec)
        .collect();
    for given in specs {
        let text = given.item.to_string();
        let spec =
            Spec::read(&text, fields.include, project.board.as_ref().ok()).filter(Spec::is_precise);
        let listed = spec.ok_or_else(|| spec::malformed_spec(&text))?.statements;
        add_listed(
            split,
            listed.into_iter().map(|listed| Statement {
                bytes: given.bytes.clone(),
                origin: given.origin,
                ..listed
            }),
            project,
        );
    }
    Ok(())
}

/// Takes prose that is a spec and nothing else. Of a list that only nearly is, gives the odd items.
fn take_spec(split: &mut Split<'_>, project: &Loaded) -> Vec<String> {
    let Some(spec) = Spec::read(
        &split.prose,
        project.fields.include,
        project.board.as_ref().ok(),
    ) else {
        return Vec::new();
    };
    if spec.is_precise() {
        add_listed(split, spec.statements.into_iter(), project);
        split.prose = "".into();
        return Vec::new();
    }
    let lists_stories = spec
        .statements
        .iter()
        .any(|listed| listed.field == project.fields.include.stories);
    let lists_epics =
        spec.statements.is_empty() && spec.strangers.iter().all(|word| is_epic_like(word));
    if lists_stories || lists_epics {
        spec.strangers
    } else {
        Vec::new()
    }
}

fn is_epic_like(word: &str) -> bool {
    word.to_lowercase().starts_with("epic")
}

/// A `stories` flag or key is the whole list, whatever epics are named beside it.
fn add_listed(split: &mut Split<'_>, listed: impl Iterator<Item = Statement>, project: &Loaded) {
    let side = project.fields.include;
    let has_stories = split.given.iter().any(|given| given.field == side.stories);
    let outweigh = |listed: Statement| {
        if has_stories && listed.field == side.epics {
            Statement {
                fate: Fate::Overridden,
                ..listed
            }
        } else {
            listed
        }
    };
    split.given.splice(0..0, listed.map(outweigh));
}
