//! Deciding where a request names a story or an epic, by what the rules alone made of its words.
//!
//! A title is ordinary words, so "with e2e tests" is no story, even where one is called that. Words
//! that the rules know are taken for a title only where something marks them as one.

use std::ops::Range;
use std::path::{Component, Path, PathBuf};

use super::lookup::{Form, Found, Lookup, Subject};
use crate::base::limits::{SPRINT_NAMES, SPRINT_PARTIAL_NAMES};
use crate::engine::markup::Markup;
use crate::engine::{Firmness, Piece, Reading, Statement};
use crate::pack::Role;
use crate::pack::format::table::Cue;
use crate::pack::text::tokens::Shape;
use crate::sprint::board::{Board, Class};
use crate::sprint::project::Loaded;

/// Words that are part of more titles than this name none of them.
const MOST_ALIKE: usize = 8;
/// How many fillers and marks may part a title from its noun or its key.
const REACH: usize = 3;

#[derive(Debug, Clone)]
pub(super) struct Mention {
    pub bytes: Range<usize>,
    /// The likeliest first, and all of one kind.
    pub subjects: Vec<Subject>,
    pub is_sure: bool,
    /// It only repeats the key that stands before it.
    pub is_label: bool,
}

pub(super) struct Finder<'a> {
    pub reading: &'a Reading,
    pub text: &'a str,
    pub project: &'a Loaded,
    pub board: &'a Board,
    pub lookup: &'a Lookup,
}

impl Finder<'_> {
    pub fn mentions(&self) -> Vec<Mention> {
        let tokens = &self.reading.tokens;
        let mut mentions = self.files();
        let is_free = |mentions: &[Mention], bytes: &Range<usize>| {
            mentions
                .iter()
                .all(|taken| taken.bytes.end <= bytes.start || bytes.end <= taken.bytes.start)
        };
        let mut wholes = Vec::new();
        for start in 0..tokens.list.len() {
            if wholes
                .last()
                .is_none_or(|last: &Found| last.tokens.end <= start)
                && wholes.len() < SPRINT_NAMES
            {
                wholes.extend(self.lookup.whole_at(tokens, start));
            }
        }
        let unknown = self
            .reading
            .pieces
            .iter()
            .filter(|piece| piece.role == Role::Unknown);
        let parts = unknown
            .take(SPRINT_PARTIAL_NAMES)
            .filter_map(|piece| self.lookup.part_round(tokens, piece.tokens.clone()));
        let mut found: Vec<Found> = wholes.into_iter().chain(parts).collect();
        // "Order history" is part of one title before it is the whole of another, "Order".
        found.sort_by_key(|found| std::cmp::Reverse(found.tokens.len()));
        for found in found {
            if is_free(&mentions, &tokens.bytes(found.tokens.clone())) {
                mentions.extend(self.judge(found));
            }
        }
        mentions
    }

    /// Each path that leads to a story's file.
    fn files(&self) -> Vec<Mention> {
        let ends = self.text.match_indices(".md").take(SPRINT_NAMES);
        let mention = |(at, ending): (usize, &str)| {
            let bounds = |c: char| c.is_whitespace() || "@\"'`(“（，：、".contains(c);
            let word = self.text[..at].rsplit(bounds).next()?;
            // Chinese may run straight into a path.
            let words = [word, word.trim_start_matches(|c: char| !c.is_ascii())];
            words.into_iter().find_map(|word| {
                let bytes = at - word.len()..at + ending.len();
                let subjects = vec![Subject::Story(self.story_at(&self.text[bytes.clone()])?)];
                Some(Mention {
                    bytes,
                    subjects,
                    is_sure: true,
                    is_label: false,
                })
            })
        };
        ends.filter_map(mention).collect()
    }

    fn story_at(&self, path: &str) -> Option<usize> {
        let path = path.replace('\\', "/");
        let is_step =
            |part: &Component<'_>| !matches!(part, Component::CurDir | Component::ParentDir);
        let path: PathBuf = Path::new(&path)
            .components()
            .skip_while(|part| !is_step(part))
            .collect();
        let is_it = |file: &PathBuf| {
            file.file_name() == path.file_name()
                && std::path::absolute(file).is_ok_and(|file| file.ends_with(&path))
        };
        self.board
            .stories()
            .iter()
            .position(|story| story.file.as_ref().is_some_and(is_it))
    }

    fn judge(
        &self,
        Found {
            tokens: span,
            mut subjects,
            form,
        }: Found,
    ) -> Option<Mention> {
        let (reading, bytes) = (self.reading, self.reading.tokens.bytes(span.clone()));
        let mention = |subjects, is_sure, is_label| {
            Some(Mention {
                bytes: bytes.clone(),
                subjects,
                is_sure,
                is_label,
            })
        };
        let pieces = self.pieces_over(&span);
        let covered = &reading.pieces[pieces.clone()];
        if form == Form::Key {
            let is_read = matches!(covered, [piece] if piece.role == Role::Value)
                && matches!(subjects[..], [Subject::Story(_)]);
            return mention(subjects, true, false).filter(|_| !is_read && self.is_whole_key(&span));
        }
        let is_plain = covered.iter().all(|piece| piece.role != Role::Unknown);
        let has_meaning = covered.iter().any(Self::means_something);
        let is_long = span
            .clone()
            .map(|at| {
                if reading.tokens.list[at].shape == Shape::Han {
                    1
                } else {
                    2
                }
            })
            .sum::<usize>()
            >= 4;
        let is_quoted = reading.markup.iter().any(|(quoted, kind)| {
            *kind == Markup::Quoted
                && quoted.start <= bytes.start
                && bytes.end <= quoted.end
                && quoted.len() <= bytes.len() + 2 * '“'.len_utf8()
        });
        if let Some((labelled, is_marked)) = self.labelled(span.start, &subjects) {
            let is_sure = (form == Form::Title || is_long)
                && (is_marked || is_quoted || !is_plain && !has_meaning);
            return mention(vec![labelled], is_sure, true);
        }
        let is_target = |said: &&Statement| {
            said.firmness > Firmness::Weak && self.project.fields.is_target(said.field)
        };
        let targets: Vec<&Statement> = reading.standing().filter(is_target).collect();
        let noun = self.noun(&span, &targets);
        if let Some(is_epic) = noun {
            subjects.retain(|subject| matches!(subject, Subject::Epic(_)) == is_epic);
        }
        let is_marked = noun.is_some() || is_quoted;
        let cuts_a_target = targets.iter().any(|said| {
            let overlaps = said.bytes.start < bytes.end && bytes.start < said.bytes.end;
            overlaps
                && (is_plain && !is_quoted
                    || said.bytes.start < bytes.start
                    || bytes.end < said.bytes.end)
        });
        let is_alone = targets
            .iter()
            .all(|said| bytes.start <= said.bytes.start && said.bytes.end <= bytes.end);
        let is_listed = self.is_listed(pieces);
        let is_too_slight = form == Form::Part
            && (subjects.len() > MOST_ALIKE
                || span.len() == 1 && reading.tokens.text(span.start).chars().count() < 3);
        let is_unlikely = !is_marked && !is_alone && (is_plain || !is_listed);
        // With no noun, a bare command such as "code review" is likelier than a story of that name.
        let is_a_command = is_plain
            && !is_marked
            && reading
                .standing()
                .any(|said| self.project.fields.include.has(said.field));
        if subjects.is_empty() || cuts_a_target || is_too_slight || is_unlikely || is_a_command {
            return None;
        }
        if form == Form::Title && !is_quoted {
            subjects.extend(self.longer_titles(&span, &subjects, noun));
        }
        let is_story = |subject: &Subject| matches!(subject, Subject::Story(_));
        let (kind, count) = (is_story(&subjects[0]), subjects.len());
        subjects.retain(|subject| is_story(subject) == kind);
        subjects.sort_by_key(|subject| !self.is_open(*subject));
        let is_sure = subjects.len() == count
            && match is_marked {
                true => is_quoted || is_alone || !is_plain,
                false => {
                    !is_plain
                        && !has_meaning
                        && (form == Form::Title || is_long)
                        && kind
                        && self.is_open(subjects[0])
                }
            };
        mention(subjects, is_sure, false)
    }

    /// The unfinished stories, and epics, whose titles hold a whole other title.
    fn longer_titles(
        &self,
        span: &Range<usize>,
        known: &[Subject],
        noun: Option<bool>,
    ) -> Vec<Subject> {
        let longer = self.lookup.part_round(&self.reading.tokens, span.clone());
        let mut longer = longer.map(|found| found.subjects).unwrap_or_default();
        longer.truncate(MOST_ALIKE);
        let fits = |subject: &Subject| {
            noun.is_none_or(|is_epic| matches!(subject, Subject::Epic(_)) == is_epic)
        };
        longer
            .retain(|subject| !known.contains(subject) && fits(subject) && self.is_open(*subject));
        longer
    }

    fn is_open(&self, subject: Subject) -> bool {
        match subject {
            Subject::Story(place) => Class::is_incomplete(self.board.stories()[place].class),
            Subject::Epic(place) => self.board.epics()[place].incomplete > 0,
        }
    }

    /// A negation, a warning word or a value, which may have been meant as such.
    fn means_something(piece: &Piece) -> bool {
        piece.role.negates()
            || piece.role == Role::Doubt
            || piece.is(Cue::Correct)
            || piece.role == Role::Value
    }

    fn pieces_over(&self, tokens: &Range<usize>) -> Range<usize> {
        let pieces = &self.reading.pieces;
        pieces.partition_point(|piece| piece.tokens.end <= tokens.start)
            ..pieces.partition_point(|piece| piece.tokens.start < tokens.end)
    }

    /// `6-wall-board` is no key in `6-wall-board-2`.
    fn is_whole_key(&self, span: &Range<usize>) -> bool {
        let bytes = self.reading.tokens.bytes(span.clone());
        let (before, after) = (&self.text[..bytes.start], &self.text[bytes.end..]);
        let after = after.strip_prefix(".md").unwrap_or(after);
        let (joints, is_more) = (['-', '_', '.'], |c: char| c.is_ascii_alphanumeric());
        !after
            .strip_prefix(joints)
            .unwrap_or(after)
            .starts_with(is_more)
            && !before
                .strip_suffix(joints)
                .unwrap_or(before)
                .ends_with(is_more)
    }

    /// The subject whose own key stands just before a token, and whether a mark parts them: `2.4: Gift Cards`.
    fn labelled(&self, start: usize, subjects: &[Subject]) -> Option<(Subject, bool)> {
        let (tokens, fields) = (&self.reading.tokens, self.project.fields);
        let marks = tokens.list[..start].iter().rev().take(REACH);
        let marks = marks
            .take_while(|token| matches!(token.first, ':' | '-' | '—' | '(' | '"'))
            .count();
        let end = tokens.list[..start - marks].last()?.end as usize;
        let said = self
            .reading
            .statements
            .iter()
            .rfind(|said| said.bytes.end == end && fields.is_target(said.field))?;
        let name = said.item.to_string();
        let is_named = |subject: &&Subject| match **subject {
            Subject::Story(place) => self.board.place(&name) == Some(place),
            Subject::Epic(place) => {
                [fields.include.epics, fields.exclude.epics].contains(&said.field)
                    && self.board.epics()[place].id == name
            }
        };
        Some((*subjects.iter().find(is_named)?, marks > 0))
    }

    /// Whether the word for an epic, or else that for a story, stands beside some tokens and is not part of another target.
    fn noun(&self, span: &Range<usize>, targets: &[&Statement]) -> Option<bool> {
        let (tokens, rules) = (&self.reading.tokens, &self.project.rules);
        let is_idle = |at: &usize| {
            self.reading.pieces[self.pieces_over(&(*at..at + 1))]
                .iter()
                .all(|piece| piece.role.is_filler())
        };
        let gap =
            |side: &mut dyn Iterator<Item = usize>| side.take(REACH).take_while(is_idle).count();
        let ends = span.start - gap(&mut (0..span.start).rev())..=span.start;
        let starts = span.end..=span.end + gap(&mut (span.end..tokens.list.len()));
        let after = starts.flat_map(|start| (1..=2).map(move |length| start..start + length));
        let before = ends.flat_map(|end| (1..=2.min(end)).map(move |length| end - length..end));
        let mut beside = after
            .chain(before)
            .filter(|noun| noun.end <= tokens.list.len());
        beside.find_map(|noun| {
            let (word, start) = (
                tokens.folded_text(noun.clone()),
                tokens.bytes(noun.clone()).start,
            );
            let is_story = rules.list("board.story_headings").contains(&word);
            let is_taken = targets.iter().any(|said| said.bytes.contains(&start));
            (!is_taken && (is_story || rules.list("board.epic_headings").contains(&word)))
                .then_some(!is_story)
        })
    }

    /// Whether it is joined to the other targets, put before them, taken out of them or said to be done.
    fn is_listed(&self, own: Range<usize>) -> bool {
        let pieces = &self.reading.pieces;
        let joins = |piece: &Piece| {
            [Cue::And, Cue::First].iter().any(|cue| piece.is(*cue)) || piece.role.negates()
        };
        let speaks = |piece: &&Piece| !piece.role.is_filler();
        let before = pieces[..own.start].iter().rev().take(REACH).find(speaks);
        let after = pieces[own.end..].iter().take(REACH).find(speaks);
        before.is_some_and(|piece| joins(piece) || piece.is(Cue::Request))
            || after.is_some_and(|piece| joins(piece) || piece.is(Cue::Remark))
    }
}
