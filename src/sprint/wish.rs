//! The turns so far, merged into one wish.

use std::sync::Arc;

use indexmap::IndexSet;

use super::board::{Ambiguity, Board, Filter, Story, Target};
use super::project::Loaded;
use super::stages::Stages;
use super::targets::Resolver;
use super::turn::Turn;
use crate::base::layout::excerpt;
use crate::base::limits::SPRINT_RANGES;
use crate::engine::{Doubt, Fate, Firmness, Statement};
use crate::pack::field::{FieldId, INVALID};
use crate::pack::format::table::Cue;
use crate::pack::item::{Extent, Item, Scalar};
use crate::pack::lexicon::reserved;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::{Cause, Role};
use crate::parse::value::Value;

pub(super) const NOT_UNDERSTOOD: &str = "nl_parse_failed";
pub(super) const AMBIGUOUS_STORY: &str = "ambiguous_story";
pub(super) const UNKNOWN_STORY: &str = "unknown_story";
const CLOSE_TITLES: &str = "close_titles";

/// What has been asked for. Options stay in the turns that state them.
#[derive(Debug, Clone, Default)]
pub(super) struct Wish {
    pub turns: Vec<Turn>,
    /// The wish as it stood before its last turn.
    pub before: Option<Arc<Wish>>,
    pub include: Vec<Target>,
    pub exclude: Vec<Target>,
    /// Those that are to come after the rest.
    pub trailing: Vec<Target>,
    /// The last turn changed the targets in words that do not say how much of the rest is to stay.
    pub was_retargeted_loosely: bool,
    /// Each with the turn and the doubt that ask about it.
    pub ambiguities: Vec<(usize, usize, Ambiguity)>,
}

impl Wish {
    /// Lays a turn over what was said before. On an error the wish is of no further use.
    pub fn add(&mut self, mut turn: Turn, project: &Loaded, board: &Board) -> Result<(), Problem> {
        let (fields, pack) = (project.fields, &project.pack);
        self.before = Some(Arc::new(self.clone()));
        let has_earlier = !self.include.is_empty();
        if has_earlier {
            // Once there is a target, a bare "all" or a bare stage is about its stories.
            let is_vague = |said: &&mut Statement| {
                said.firmness == Firmness::Weak && fields.include.has(said.field)
            };
            let reading = &mut turn.request.reading;
            for said in reading.statements.iter_mut().filter(is_vague) {
                said.fate = Fate::Outweighed;
                let guess = Doubt::new(Cause::INFERRED, said.bytes.clone(), Some(said.field));
                reading.doubts.retain(|doubt| *doubt != guess);
            }
        }
        check_ranges(&turn, project)?;
        if has_earlier {
            self.exclude_rows(&mut turn, project, board)?;
        }
        let stages = match turn.request.states(fields.stages) {
            true => Stages::of(turn.request.items(fields.stages)),
            false => self.stages(project),
        };
        let pieces = &turn.request.reading.pieces;
        let is_restricted = pieces.iter().any(|piece| piece.is(Cue::Restrict));
        let resolve = |turn: &Turn, side, outer_epic| {
            Resolver {
                reading: &turn.request.reading,
                side,
                board,
                outer_epic,
                is_restricted,
                has_earlier,
                stages: &stages,
                as_bmad_does: project.runner_chooses(),
            }
            .resolve()
        };
        let include = resolve(&turn, fields.include, only_epic(&self.include, board));
        let key = |target: &Target| match target {
            Target::Story(name) if let Some(story) = board.story(name) => story.key.clone(),
            _ => target.to_string().replace('.', "-"),
        };
        let (named, excluded) = (
            include
                .list
                .iter()
                .chain(&include.leading)
                .map(key)
                .collect::<IndexSet<_>>(),
            self.exclude.len(),
        );
        self.exclude
            .retain(|excluded| !named.contains(&key(excluded)));
        // To name what was excluded is to put it back.
        let replaces =
            !include.list.is_empty() && self.exclude.len() == excluded && !adds(&turn, project);
        self.was_retargeted_loosely =
            !self.include.is_empty() && !turn.precise && is_loose(&turn, &include.list, replaces);
        if replaces {
            self.include.clear();
            self.trailing.clear();
        }
        self.include.extend(include.list);
        self.trailing
            .retain(|target| !include.leading.contains(target));
        self.include.splice(0..0, include.leading);
        self.narrow(&mut turn, &stages, project, board)?;
        for item in turn.request.items(fields.last_stories) {
            let target = match &item.extent {
                Extent::Through(to) => Target::StoryRange {
                    from: item.value.to_string(),
                    to: to.to_string(),
                },
                _ => Target::Story(item.value.to_string()),
            };
            self.include.push(target.clone());
            self.trailing.push(target);
        }
        let only_epic = only_epic(&self.include, board);
        let mut guesses = include.guesses;
        guesses.extend(key_or_range(&turn, project));
        for said in &mut turn.request.reading.statements {
            if [fields.except_numbers, fields.except_places].contains(&said.field) {
                let is_one_epic = only_epic.is_some();
                let is_guess = !is_one_epic && said.field == fields.except_places;
                guesses.extend(is_guess.then(|| said.bytes.clone()));
                said.field = if is_one_epic {
                    fields.exclude.numbers
                } else {
                    fields.exclude.epics
                };
            }
        }
        let exclude = resolve(&turn, fields.exclude, only_epic);
        if let Some(words) = include.orphan.or(exclude.orphan) {
            return Err(Problem::error(msg!(
                "sprint.story_without_epic",
                words = excerpt(turn.request.words(&words), 60)
            ))
            .kind(NOT_UNDERSTOOD));
        }
        for bytes in guesses.into_iter().chain(exclude.guesses) {
            turn.request.reading.doubt(
                pack.cause("unclear_target"),
                bytes,
                Some(fields.include.stories),
            );
        }
        let excluded = [exclude.list, exclude.leading].concat();
        self.exclude.extend(excluded.iter().cloned());
        let left_out = self.left_out(&mut turn, project, board)?;
        self.exclude.extend(left_out);
        self.override_earlier(|field| {
            if fields.is_target(field) {
                replaces && fields.include.has(field)
            } else {
                turn.request.states(field)
            }
        });
        if !turn.request.reading.excused.is_empty()
            && let Ok(queue) = board.select(&self.include, &self.exclude, Filter::All)
        {
            let names = queue.stories.iter().map(|story| story.label());
            turn.request.reading.doubt_remarks_on(names);
        }
        for (bytes, ambiguity) in std::mem::take(&mut turn.close_titles) {
            let doubts = &mut turn.request.reading.doubts;
            self.ambiguities
                .push((self.turns.len(), doubts.len(), ambiguity));
            doubts.push(Doubt::binding(
                pack.cause(CLOSE_TITLES),
                bytes,
                Some(fields.include.stories),
            ));
        }
        self.turns.push(turn);
        if !self.include.is_empty() {
            self.doubt_selection(&excluded, project, board)?;
        }
        self.doubt_handover(project, board)
    }

    /// Once a queue has been shown, "the fourth one" is its fourth row, and a bare 4 may be.
    fn exclude_rows(
        &self,
        turn: &mut Turn,
        project: &Loaded,
        board: &Board,
    ) -> Result<(), Problem> {
        let (fields, queue) = (project.fields, self.plan(project, board)?.selection.stories);
        let reading = &mut turn.request.reading;
        for said in reading
            .statements
            .iter_mut()
            .filter(|said| said.fate == Fate::Stands)
        {
            let row = |number: &Scalar| {
                queue.get(usize::try_from(number.as_int()?).ok()?.checked_sub(1)?)
            };
            let (is_place, row) = (said.field == fields.except_places, row(&said.item.value));
            match row {
                Some(story) if is_place && said.item.extent == Extent::One => {
                    (said.field, said.item) =
                        (fields.exclude.stories, Scalar::text(&story.key).into());
                }
                _ if is_place
                    || said.field == fields.except_numbers
                        && row.is_some_and(|story| {
                            !story.key.ends_with(&format!("-{}", said.item))
                        }) =>
                {
                    let cause = project.pack.cause("unclear_target");
                    reading.doubts.push(Doubt::new(
                        cause,
                        said.bytes.clone(),
                        Some(fields.exclude.stories),
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn stages(&self, project: &Loaded) -> Stages {
        Stages::of(self.stated(project.fields.stages))
    }

    /// The stories that are named, rather than brought by their epic.
    pub fn named<'b>(&self, board: &'b Board) -> Vec<&'b Story> {
        let named = self
            .include
            .iter()
            .filter(|target| !target.is_whole_epics());
        let selection = board.select(
            &named.cloned().collect::<Vec<_>>(),
            &self.exclude,
            Filter::All,
        );
        // With no story to show for them, unknown names are the whole selection's to report.
        selection
            .map(|selection| selection.stories)
            .unwrap_or_default()
    }

    fn override_earlier(&mut self, is_restated: impl Fn(FieldId) -> bool) {
        for reading in self.turns.iter_mut().map(|turn| &mut turn.request.reading) {
            let restated = reading
                .statements
                .iter_mut()
                .filter(|said| said.fate == Fate::Stands && is_restated(said.field));
            restated.for_each(|said| said.fate = Fate::Overridden);
            reading
                .doubts
                .iter_mut()
                .for_each(|doubt| doubt.settled |= doubt.field.is_some_and(&is_restated));
        }
    }

    /// What only the status file can show: a name that fits several stories, or an exclusion that makes no sense.
    fn doubt_selection(
        &mut self,
        just_excluded: &[Target],
        project: &Loaded,
        board: &Board,
    ) -> Result<(), Problem> {
        let selection = board.select(&self.include, &self.exclude, Filter::All)?;
        let (index, fields) = (self.turns.len() - 1, project.fields);
        let reading = &mut self.turns[index].request.reading;
        let excluding = reading
            .standing()
            .find(|said| fields.exclude.has(said.field) && said.piece().is_some());
        let is_idle = selection
            .idle_exclusions
            .iter()
            .any(|idle| just_excluded.contains(idle));
        let is_also_named = index == 0
            && (selection.stories.is_empty()
                || just_excluded
                    .iter()
                    .any(|excluded| self.include.contains(excluded)));
        if let Some(bytes) = excluding
            .map(|said| said.bytes.clone())
            .filter(|_| is_idle || is_also_named)
        {
            reading.doubt(
                if is_idle {
                    project.pack.cause("idle_exclusion")
                } else {
                    Cause::UNCLEAR_NEGATION
                },
                bytes,
                None,
            );
        }
        let is_unknown =
            |target: &Target| matches!(target, Target::Story(name) if !board.knows(name));
        let naming = reading
            .standing()
            .find(|said| fields.include.has(said.field));
        if let Some(said) = naming.filter(|_| self.include.iter().all(is_unknown)) {
            reading.doubts.push(Doubt::binding(
                project.pack.cause(UNKNOWN_STORY),
                said.bytes.clone(),
                Some(fields.include.stories),
            ));
        }
        for ambiguity in selection.ambiguous {
            if self
                .ambiguities
                .iter()
                .all(|(.., known)| *known != ambiguity)
            {
                let naming = reading
                    .standing()
                    .find(|said| said.item.to_string() == ambiguity.key)
                    .map(|said| said.bytes.clone());
                let doubt = Doubt::new(
                    project.pack.cause(AMBIGUOUS_STORY),
                    naming.unwrap_or_default(),
                    Some(fields.include.stories),
                );
                self.ambiguities
                    .push((index, reading.doubts.len(), ambiguity));
                reading.doubts.push(doubt);
            }
        }
        Ok(())
    }

    /// What the latest turn to speak of a field says.
    pub fn stated(&self, field: FieldId) -> impl DoubleEndedIterator<Item = &Item> {
        self.turns
            .iter()
            .flat_map(move |turn| turn.request.items(field))
    }

    pub fn value(&self, field: FieldId, project: &Loaded) -> Option<Value> {
        let declared = project.pack.field(field);
        Value::of(declared, self.stated(field)).or_else(|| {
            Value::of(
                declared,
                project.config.defaults[usize::from(field)].items.iter(),
            )
        })
    }
}

/// The one epic that some targets are all in.
fn only_epic(targets: &[Target], board: &Board) -> Option<String> {
    targets.first()?;
    let selection = board.select(targets, &[], Filter::All).ok()?;
    (selection.epics.len() == 1).then(|| selection.epics[0].id.clone())
}

/// "Epic 3 story 3-5" is read as stories 3 to 5, and is as likely the key 3-5.
fn key_or_range(turn: &Turn, project: &Loaded) -> Option<std::ops::Range<usize>> {
    let (reading, side) = (&turn.request.reading, project.fields.include);
    let epic = reading.stated(side.epics).next()?.item.value.to_string();
    let (tokens, plurals) = (&reading.tokens, project.rules.list("sprint.plural_words"));
    let opens_a_key = |at: usize| {
        let mut edges = reading.chart.edges_at(at);
        tokens.text(at) == epic
            && edges.any(|(symbol, _)| symbol == reserved::KEY)
            && !(at > 0 && plurals.contains(&tokens.text(at - 1)))
    };
    let mut pieces = reading.stated(side.numbers).filter_map(|said| said.piece());
    let piece = pieces.find(|&piece| reading.pieces[piece].tokens.clone().any(opens_a_key))?;
    Some(reading.bytes(piece))
}

/// "Swap epic 4 for epic 6" and "5-3 first" name new targets, but may not mean them to be the only ones.
fn is_loose(turn: &Turn, named: &[Target], replaces: bool) -> bool {
    let reading = &turn.request.reading;
    let swaps = reading
        .statements
        .iter()
        .any(|said| said.fate == Fate::Corrected);
    let names_stories = !named.iter().all(Target::is_whole_epics);
    let says_only = reading.pieces.iter().any(|piece| piece.is(Cue::Restrict));
    !named.is_empty() && (swaps || (names_stories && !(replaces && says_only)))
}

/// Whether a modification adds to the targets ("also epic 6") rather than replacing them.
fn adds(turn: &Turn, project: &Loaded) -> bool {
    let reading = &turn.request.reading;
    let words = project.rules.list("sprint.adding_words");
    let first_value = reading
        .pieces
        .iter()
        .position(|piece| piece.role == Role::Value);
    reading.pieces.iter().enumerate().any(|(index, piece)| {
        let leads = first_value.is_some_and(|first| index < first)
            && (piece.is(Cue::And) || piece.is(Cue::Keep));
        leads || words.contains(&reading.tokens.folded_text(piece.tokens.clone()))
    })
}

/// Each range is a pass over the status file.
fn check_ranges(turn: &Turn, project: &Loaded) -> Result<(), Problem> {
    let said = turn.request.reading.standing();
    let ranges =
        said.filter(|said| project.fields.is_target(said.field) && said.item.extent != Extent::One);
    if ranges.count() > SPRINT_RANGES {
        let message = msg!("sprint.too_many_ranges", limit = SPRINT_RANGES);
        return Err(Problem::error(message).kind(INVALID).field("epic_spec"));
    }
    Ok(())
}
