//! Everything that a board's stories and epics are called, and where a request's words spell one.

use std::ops::Range;

use crate::base::limits::SPRINT_NAMES;
use crate::pack::text::tokens::{Tokens, folded};
use crate::sprint::board::Board;

/// What opens a flag.
const DASHES: &str = "--";

/// A story or an epic, by its place on the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Story(usize),
    Epic(usize),
}

#[derive(Debug)]
struct Name {
    /// Its folded tokens, with nothing between them.
    whole: String,
    /// A key or an id, which is never said in part.
    is_key: bool,
    subject: Subject,
    text: String,
}

/// Sorted, so that a request's words are looked up and never compared one by one.
#[derive(Debug, Default)]
pub(in crate::sprint) struct Lookup(Vec<Name>);

/// Some tokens of a request, and what they may be the name of.
#[derive(Debug, Clone)]
pub(super) struct Found {
    pub tokens: Range<usize>,
    pub subjects: Vec<Subject>,
    pub form: Form,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Form {
    Key,
    Title,
    Part,
}

impl Lookup {
    pub fn new(board: &Board) -> Self {
        let mut names = Vec::new();
        let mut add = |text: &str, is_key, subject| {
            // Numbers alone are the grammar's to read.
            if text.contains(char::is_alphabetic) {
                names.push(Name {
                    whole: folded(&text.replace(DASHES, " ")),
                    is_key,
                    subject,
                    text: text.into(),
                });
            }
        };
        for (place, story) in board.stories().iter().enumerate() {
            let subject = Subject::Story(place);
            let is_code = story
                .entry_key
                .contains(|c: char| c.is_ascii_digit() || c == '-' || c == '_');
            add(&story.entry_key, is_code, subject);
            for title in story
                .title
                .iter()
                .chain([&story.name])
                .filter(|title| **title != story.key)
            {
                add(title, false, subject);
            }
        }
        for (place, epic) in board.epics().iter().enumerate() {
            epic.title
                .iter()
                .for_each(|title| add(title, false, Subject::Epic(place)));
            if epic.id.contains('.') || !epic.id.starts_with(|c: char| c.is_ascii_digit()) {
                for joint in [" ", "-"] {
                    add(
                        &format!("epic{joint}{}", epic.id),
                        true,
                        Subject::Epic(place),
                    );
                }
            }
        }
        names.sort_unstable_by(|a, b| {
            (&a.whole, !a.is_key, a.subject).cmp(&(&b.whole, !b.is_key, b.subject))
        });
        names.dedup_by(|a, b| (&a.whole, a.subject) == (&b.whole, b.subject));
        Self(names)
    }

    /// Blanks the dashes of any flag that is only part of a title, as in "Add a --dry-run flag".
    pub fn disarm_flags(&self, text: &mut String) {
        let is_dashed =
            |name: &&Name| !name.is_key && name.text.contains(DASHES) && name.text.contains(' ');
        for name in self.0.iter().filter(is_dashed).take(SPRINT_NAMES) {
            if let Some(start) = text
                .to_ascii_lowercase()
                .find(&name.text.to_ascii_lowercase())
            {
                let title = start..start + name.text.len();
                let blanked = text[title.clone()].replace(DASHES, "  ");
                text.replace_range(title, &blanked);
            }
        }
    }

    /// The longest whole name that starts at a token.
    pub(super) fn whole_at(&self, tokens: &Tokens, start: usize) -> Option<Found> {
        let (mut names, mut longest) = (&self.0[..], None);
        for end in start + 1..=tokens.list.len() {
            let words = tokens.folded_text(start..end);
            names = &names[names.partition_point(|name| *name.whole < *words)..];
            let Some(first) = names.first().filter(|name| name.whole.starts_with(words)) else {
                break;
            };
            if first.whole == words {
                longest = Some((
                    end,
                    &names[..names.partition_point(|name| name.whole == words)],
                ));
            }
        }
        let (end, names) = longest?;
        let is_key = names[0].is_key;
        let alike = names.iter().take_while(|name| name.is_key == is_key);
        Some(Found {
            tokens: start..end,
            subjects: alike.map(|name| name.subject).collect(),
            form: if is_key { Form::Key } else { Form::Title },
        })
    }

    /// The longest stretch round some tokens that is part of a title, and every title that has it.
    pub(super) fn part_round(&self, tokens: &Tokens, seed: Range<usize>) -> Option<Found> {
        let words = tokens.folded_text(seed.clone());
        let mut found: Option<Found> = None;
        for name in self
            .0
            .iter()
            .filter(|name| !name.is_key && name.whole.contains(words))
        {
            let title = Tokens::of(&name.text.replace(DASHES, " "));
            let same = |own: usize, other: usize| {
                own < title.list.len()
                    && other < tokens.list.len()
                    && title.text(own) == tokens.text(other)
            };
            let run = |at: usize| {
                let after = (0..)
                    .take_while(|step| same(at + step, seed.start + step))
                    .count();
                let before = (1..=at.min(seed.start))
                    .take_while(|step| same(at - step, seed.start - step))
                    .count();
                (after >= seed.len()).then_some(seed.start - before..seed.start + after)
            };
            let Some(run) = (0..title.list.len()).filter_map(run).max_by_key(Range::len) else {
                continue;
            };
            match &mut found {
                Some(best) if best.tokens.len() > run.len() => {}
                Some(best) if best.tokens.len() == run.len() => best.subjects.push(name.subject),
                _ => {
                    found = Some(Found {
                        tokens: run,
                        subjects: vec![name.subject],
                        form: Form::Part,
                    })
                }
            }
        }
        found.map(|mut found| {
            found.subjects.sort_unstable();
            found.subjects.dedup();
            found
        })
    }
}
