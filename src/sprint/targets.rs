//! From what a turn says of epics and stories to what the status file is asked for.
//!
//! The work is in how they bear on one another: "story 4" needs an epic, and a story beside its
//! own epic narrows that epic. Where that takes a guess, it raises a doubt.

use std::ops::Range;

use super::board::{Board, Epic, Target};
use super::fields::Side;
use super::ground::NEXT;
use super::spec::ALL;
use super::stages::Stages;
use crate::engine::{Polarity, Reading, Statement};
use crate::pack::format::table::Cue;
use crate::pack::item::{Extent, Item, Scalar};

#[derive(Debug, Default)]
pub(super) struct Targets {
    pub list: Vec<Target>,
    /// Those that are to come before the rest, and that neither narrow nor replace them.
    pub leading: Vec<Target>,
    /// The words whose targets are a guess.
    pub guesses: Vec<Range<usize>>,
    /// The words that name a story by a number, with no epic to put it in.
    pub orphan: Option<Range<usize>>,
}

/// How far apart, in statements, a story and its epic may be said.
const NEARBY: usize = 64;

pub(super) struct Resolver<'a> {
    pub reading: &'a Reading,
    pub side: Side,
    pub board: &'a Board,
    /// The epic that a bare story number is in when the turn names none on this side.
    pub outer_epic: Option<String>,
    /// Whether the turn says "only" anywhere.
    pub is_restricted: bool,
    /// Whether earlier turns have named targets.
    pub has_earlier: bool,
    pub stages: &'a Stages,
    pub as_bmad_does: bool,
}

impl Resolver<'_> {
    pub fn resolve(&self) -> Targets {
        let said: Vec<&Statement> = self
            .reading
            .standing()
            .filter(|said| self.side.has(said.field))
            .collect();
        let mut targets = Targets::default();
        let (mut narrowed, mut resolved) = (vec![false; said.len()], Vec::new());
        for (index, statement) in said.iter().enumerate() {
            let leads = self.leads(statement, said[0]);
            let before = leads.then(|| narrowed.clone());
            let (mut found, mut sure) = match statement.field {
                field if field == self.side.epics => (self.epics(&statement.item), true),
                field if field == self.side.stories => self.by_key(&said, index, &mut narrowed),
                _ => self
                    .by_number(&said, index, &mut narrowed)
                    .unwrap_or_else(|| {
                        targets.orphan.get_or_insert(statement.bytes.clone());
                        (Vec::new(), true)
                    }),
            };
            if let Some(before) = before {
                // "Epic 4, 4-2 first" may be a start on that story alone.
                sure = narrowed == before || self.clause_has(said[0], Cue::Action);
                narrowed = before;
                targets.leading.append(&mut found);
            }
            targets
                .guesses
                .extend((!sure).then(|| statement.bytes.clone()));
            resolved.push(found);
        }
        targets.guesses.dedup();
        targets.list = resolved
            .into_iter()
            .zip(narrowed)
            .filter(|(_, narrowed)| !narrowed)
            .flat_map(|(found, _)| found)
            .collect();
        targets
    }

    /// Whether a target is put first among others, as in "run epic 3, 3-2 first".
    fn leads(&self, statement: &Statement, first_said: &Statement) -> bool {
        let is_apart = || {
            let is_with = self.has_between(first_said, statement, Cue::Affirm);
            is_with || !self.clause_has(first_said, Cue::First)
        };
        !self.is_restricted
            && self.clause_has(statement, Cue::First)
            && (self.has_earlier || is_apart())
    }

    fn clause_has(&self, statement: &Statement, cue: Cue) -> bool {
        let pieces = &self.reading.pieces;
        statement.piece().is_some_and(|own| {
            let near = &pieces[own.saturating_sub(NEARBY)..pieces.len().min(own + NEARBY)];
            near.iter()
                .any(|piece| piece.clause == pieces[own].clause && piece.is(cue))
        })
    }

    fn epics(&self, item: &Item) -> Vec<Target> {
        let (all, count) = (self.board.epics(), number(&item.value) as usize);
        let each = |epics: &[Epic]| {
            epics
                .iter()
                .map(|epic| Target::Epic(epic.id.clone()))
                .collect()
        };
        match &item.extent {
            Extent::One if item.value.as_text() == Some(ALL) => vec![Target::All],
            Extent::One => vec![Target::Epic(item.value.to_string())],
            Extent::Through(end) => vec![Target::EpicRange(number(&item.value), number(end))],
            Extent::Onward => {
                let last = all
                    .iter()
                    .map(|epic| number(&Scalar::text(&epic.id)))
                    .max()
                    .unwrap_or(0);
                vec![Target::EpicRange(
                    number(&item.value),
                    last.max(number(&item.value)),
                )]
            }
            Extent::First => each(&all[..count.min(all.len())]),
            Extent::Last => each(&all[all.len().saturating_sub(count)..]),
        }
    }

    fn by_key(
        &self,
        said: &[&Statement],
        index: usize,
        narrowed: &mut [bool],
    ) -> (Vec<Target>, bool) {
        let (statement, key) = (said[index], said[index].item.value.to_string());
        let (epic, rest) = key.split_once(['-', '.']).unwrap_or((&key, ""));
        let target = match &statement.item.extent {
            Extent::Through(Scalar::Int(to)) => Target::StoryRange {
                from: key.clone(),
                to: format!("{epic}-{to}"),
            },
            Extent::Through(to) => Target::StoryRange {
                from: key.clone(),
                to: to.to_string(),
            },
            Extent::Onward => Target::StoriesFrom(key.clone()),
            _ => Target::Story(key.clone()),
        };
        if statement.piece().is_none() || self.is_kept(statement) {
            return (vec![target], true);
        }
        // "7-6 - 1" runs backwards, and so is no range.
        if matches!(statement.item.extent, Extent::Through(Scalar::Int(to)) if to < number(&Scalar::text(rest)).into())
        {
            return (vec![Target::Story(key)], false);
        }
        let epic_number = number(&Scalar::text(epic));
        let epics = || self.epics_near(said, index);
        if let Some(own) = epics()
            .find(|&other| single(said[other]).is_some_and(|id| id == epic_number.to_string()))
        {
            narrowed[own] = true;
            let is_listed_with = |other: usize| {
                said[other].field == self.side.stories && self.are_attached(said[other], said[own])
            };
            return (
                vec![target],
                self.is_restricted || (own.min(index)..=own.max(index)).any(is_listed_with),
            );
        }
        // "Epic 3, stories 1-5" looks like a key, but of an epic that is not in question.
        let has_noun = self.reading.pieces[piece(statement)].tokens.len() > 3;
        let before = index.checked_sub(1).map(|before| said[before]);
        let follows_epic = before.is_some_and(|epic| {
            epic.field == self.side.epics && !self.has_between(epic, statement, Cue::And)
        });
        let follows_numbers = before.is_some_and(|numbers| numbers.field == self.side.numbers);
        let attached = epics().find(|&other| {
            follows_numbers
                || (follows_epic && has_noun && other + 1 == index)
                || self.are_attached(said[other], statement)
        });
        let range_end = rest.parse::<u32>().ok().filter(|&end| {
            key.contains('-') && end > epic_number && statement.item.extent == Extent::One
        });
        if let (Some(owner), Some(end)) = (attached, range_end)
            && let Some(id) = single(said[owner])
        {
            narrowed[owner] = true;

            return (
                vec![Target::StoryRange {
                    from: format!("{id}-{epic_number}"),
                    to: format!("{id}-{end}"),
                }],
                has_noun && self.are_attached(said[owner], statement),
            );
        }
        let is_covered = epics().any(|other| single(said[other]).is_none());
        (
            vec![target],
            !is_covered && attached.is_none() && !(follows_epic && range_end.is_some()),
        )
    }

    fn by_number(
        &self,
        said: &[&Statement],
        index: usize,
        narrowed: &mut [bool],
    ) -> Option<(Vec<Target>, bool)> {
        let (epic, sure) = match self.owner(said, index) {
            Some((owner, sure)) => {
                narrowed[owner] |= !self.is_kept(said[index]);
                (
                    single(said[owner])?,
                    sure && !self.is_singled_out(said[index], said[owner]),
                )
            }
            None => {
                let key = said[..index]
                    .iter()
                    .rev()
                    .take(NEARBY)
                    .find(|other| other.field == self.side.stories);
                let of_key = key.and_then(|key| {
                    Some((
                        key.item
                            .value
                            .as_text()?
                            .split(['-', '.'])
                            .next()?
                            .to_owned(),
                        false,
                    ))
                });
                let number = said[index].item.to_string();
                // `STORY-004`, and the stories of a spec, are numbered through the whole file.
                if of_key.is_none() && self.board.story(&number).is_some() {
                    return Some((vec![Target::Story(number)], true));
                }
                of_key.or_else(|| Some((self.outer_epic.clone()?, true)))?
            }
        };
        let Item { value, extent } = &said[index].item;
        let key = |number: &Scalar| format!("{epic}-{number}");
        let target = match extent {
            Extent::One if value.as_text() == Some(NEXT) => {
                let candidates = self
                    .stages
                    .candidates(self.board, Some(&epic), self.as_bmad_does);
                let next = candidates
                    .first()
                    .map(|story| Target::Story(story.key.clone()));
                return Some((Vec::from_iter(next), true));
            }
            Extent::One if value.as_text() == Some("last") => Target::Last { count: 1, epic },
            Extent::One => Target::Story(key(value)),
            Extent::Through(end) => Target::StoryRange {
                from: key(value),
                to: key(end),
            },
            Extent::Onward => Target::StoriesFrom(key(value)),
            Extent::First => Target::First {
                count: number(value),
                epic,
            },
            Extent::Last => Target::Last {
                count: number(value),
                epic,
            },
        };
        Some((vec![target], sure))
    }

    /// "Epic 3, including 3-1" adds to the epic and does not narrow it.
    fn is_kept(&self, statement: &Statement) -> bool {
        self.reading
            .pieces
            .get(piece(statement))
            .is_some_and(|piece| piece.polarity == Polarity::Kept)
    }

    /// "Run epic 11, be strict on story 4" names the story for the option's sake, not to narrow the epic.
    fn is_singled_out(&self, story: &Statement, epic: &Statement) -> bool {
        let pieces = &self.reading.pieces;
        let clause = |statement: &Statement| pieces.get(piece(statement)).map(|piece| piece.clause);
        let mut beside = self.reading.standing().filter(|other| {
            !self.side.has(other.field) && !other.is_weak() && clause(other) == clause(story)
        });
        let is_ordered = || self.clause_has(epic, Cue::Action);
        clause(story) != clause(epic)
            && beside.any(|option| option.bytes.start < story.bytes.start || is_ordered())
    }

    /// The epic that a story number is in, and whether no other could be meant.
    fn owner(&self, said: &[&Statement], index: usize) -> Option<(usize, bool)> {
        let epics: Vec<usize> = self.epics_near(said, index).collect();
        let same_words = |&&other: &&usize| said[other].bytes == said[index].bytes;
        let attached = |&&other: &&usize| self.are_attached(said[other], said[index]);
        let nearest = epics
            .iter()
            .rfind(|&&other| other < index)
            .or(epics.first());
        let owner = *epics
            .iter()
            .find(same_words)
            .or(epics.iter().find(attached))
            .or(nearest)?;
        // In "epics 3 and 4, story 2" the number may be meant for both.
        let is_in_list = epics
            .iter()
            .any(|&other| other != owner && said[other].bytes == said[owner].bytes);
        Some((
            owner,
            epics.len() == 1 || (attached(&&owner) && !is_in_list),
        ))
    }

    fn epics_near(&self, said: &[&Statement], index: usize) -> impl Iterator<Item = usize> {
        (index.saturating_sub(NEARBY)..said.len().min(index + NEARBY))
            .filter(|&other| said[other].field == self.side.epics)
    }

    /// Whether two statements are of one phrase, with no "and" or comma between them.
    fn are_attached(&self, one: &Statement, other: &Statement) -> bool {
        !self.has_between(one, other, Cue::And) && !self.has_between(one, other, Cue::Break)
    }

    fn has_between(&self, one: &Statement, other: &Statement, cue: Cue) -> bool {
        let between = piece(one).min(piece(other))..piece(one).max(piece(other));
        between.len() > NEARBY
            || self
                .reading
                .pieces
                .get(between)
                .unwrap_or_default()
                .iter()
                .any(|piece| piece.is(cue))
    }
}

fn piece(statement: &Statement) -> usize {
    statement.piece().unwrap_or(0)
}

/// The id of the one epic that a statement names.
fn single(statement: &Statement) -> Option<String> {
    (statement.item.extent == Extent::One && statement.item.value.as_text() != Some(ALL))
        .then(|| statement.item.value.to_string())
}

/// The number that a value starts with: 6 for `6a`.
fn number(value: &Scalar) -> u32 {
    let text = value.to_string();
    text.split(|c: char| !c.is_ascii_digit())
        .next()
        .and_then(|digits| digits.parse().ok())
        .unwrap_or(0)
}
