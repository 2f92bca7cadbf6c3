//! Choosing among the stories of some epics: by state, by count, and by what is said to be done.
//!
//! Each comes down to stories by key, so the result names exactly what will run.

use std::ops::Range;

use super::board::{Board, Class, Filter, Story, Target, listing};
use super::project::Loaded;
use super::spec::ALL;
use super::stages::Stages;
use super::turn::Turn;
use super::wish::Wish;
use crate::base::layout::excerpt;
use crate::engine::{Doubt, Fate, Firmness, Reading, Statement};
use crate::pack::field::FieldId;
use crate::pack::format::table::Cue;
use crate::pack::item::Scalar;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::tokens::folded;
use crate::pack::{Cause, Role};

pub(super) const SAID_DONE: &str = "said_done";
const UNCLEAR_TARGET: &str = "unclear_target";

impl Turn {
    /// A state or a count needs no epic: with none, it is looked for in all of them.
    pub(super) fn imply_scope(&mut self, project: &Loaded) {
        let (fields, reading) = (project.fields, &mut self.request.reading);
        let narrowing = reading
            .standing()
            .find(|said| fields.narrows(said.field))
            .cloned();
        if narrowing.is_some() {
            // A bare command takes the next story only where nothing else says which.
            let is_vague = |said: &&mut Statement| {
                said.firmness == Firmness::Weak && fields.include.has(said.field)
            };
            reading
                .statements
                .iter_mut()
                .filter(is_vague)
                .for_each(|said| said.fate = Fate::Outweighed);
        }
        let is_target = |said: &Statement| fields.include.has(said.field);
        // A target that was negated or withdrawn was still what the state was said of.
        let had_target = |said: &Statement| {
            is_target(said) && (said.fate == Fate::Stands || narrowing.is_none())
        };
        if reading.statements.iter().any(had_target) {
            return;
        }
        let is_state = |said: &&Statement| {
            said.piece().is_some() && !said.is_weak() && said.item.value.as_text() != Some(ALL)
        };
        let by_filter = reading.stated(fields.filter).find(is_state).cloned();
        let Some(said) = narrowing.clone().or(by_filter) else {
            return;
        };
        // In "do not run epic 2's backlog", the state is of what is left out.
        let clause = |said: &Statement| said.piece().map(|piece| reading.pieces[piece].clause);
        let exclusions = || {
            reading
                .standing()
                .filter(|other| fields.excludes(other.field))
        };
        if exclusions()
            .any(|other| clause(other) == clause(&said) && other.bytes.start <= said.bytes.start)
        {
            return;
        }
        // "The rest" is the rest of something, where "the unfinished ones" need not be.
        let words = folded(
            self.request
                .text
                .get(said.bytes.clone())
                .unwrap_or_default(),
        );
        let is_plain = project
            .rules
            .list("sprint.plain_states")
            .iter()
            .any(|plain| words.contains(plain));
        let is_ordered = reading
            .pieces
            .iter()
            .any(|piece| piece.is(Cue::Action) && Some(piece.clause) == clause(&said));
        let is_sure = match narrowing {
            Some(_) => is_ordered || exclusions().next().is_none(),
            None => is_ordered && is_plain,
        };
        if !is_sure {
            reading.doubt(
                Cause::INFERRED,
                said.bytes.clone(),
                Some(fields.include.epics),
            );
        }
        reading.statements.push(Statement {
            field: fields.include.epics,
            item: Scalar::text(ALL).into(),
            firmness: Firmness::Weak,
            ..said
        });
    }
}

impl Wish {
    /// Replaces the targets by those of their stories that the turn's states and count pick.
    pub(super) fn narrow(
        &mut self,
        turn: &mut Turn,
        stages: &Stages,
        project: &Loaded,
        board: &Board,
    ) -> Result<(), Problem> {
        let (fields, request) = (project.fields, &turn.request);
        let Some(said) = request
            .reading
            .standing()
            .find(|said| fields.narrows(said.field))
            .cloned()
        else {
            return Ok(());
        };
        let count = request
            .items(fields.next_stories)
            .find_map(|item| item.value.as_int());
        let mut stories = board
            .select(&self.include, &self.exclude, Filter::Incomplete)?
            .stories;
        if request.states(fields.states) {
            stories.retain(|story| is_among(story, turn, fields.states));
        }
        if let Some(count) = count {
            let is_backlog = request
                .items(fields.filter)
                .any(|item| item.value.as_text() == Some(Class::Backlog.name()));
            stories.retain(|story| {
                !is_among(story, turn, fields.except_states)
                    && (!is_backlog || story.class == Class::Backlog)
            });
            if !request.states(fields.states) {
                stories = stages.in_turn(stories, project.runner_chooses());
            }
            stories.truncate(usize::try_from(count).unwrap_or(usize::MAX));
        }
        let is_clear = is_one_description(&request.reading, &said, project);
        if stories.is_empty() && is_clear {
            let message = msg!(
                "sprint.none_like_that",
                words = excerpt(request.words(&said.bytes), 60),
                list = listing(self.include.iter().map(Target::to_string))
            );
            return Err(Problem::error(message).kind("epic_not_found"));
        }
        // With no runner, whoever reads the result may go by its epics and filter, which cannot say this.
        let is_guess = match count {
            Some(count) => !project.runner_chooses() || stories.len() as i64 != count,
            None => project.runner.is_none(),
        };
        // Where it may not narrow what was named, what was named is the likelier reading.
        if !stories.is_empty() && (is_clear || self.include == [Target::All]) {
            self.include = stories
                .iter()
                .map(|story| Target::Story(story.key.clone()))
                .collect();
        }
        let cause = match (is_clear, is_guess) {
            (false, _) => project.pack.cause(UNCLEAR_TARGET),
            (_, true) => Cause::INFERRED,
            _ => return Ok(()),
        };
        turn.request
            .reading
            .doubt(cause, said.bytes, Some(said.field));
        Ok(())
    }

    /// The stories that a turn leaves out by their state, or by saying that they are done.
    pub(super) fn left_out(
        &self,
        turn: &mut Turn,
        project: &Loaded,
        board: &Board,
    ) -> Result<Vec<Target>, Problem> {
        let fields = project.fields;
        // A reason is not read, but what it says is done is still left out.
        let is_done = |said: &&Statement| {
            said.field == fields.done_stories && matches!(said.fate, Fate::Stands | Fate::Aside)
        };
        let is_needed = turn.request.states(fields.except_states)
            || turn
                .request
                .reading
                .statements
                .iter()
                .any(|said| is_done(&said));
        if !is_needed || self.include.is_empty() {
            return Ok(Vec::new());
        }
        let reached = board.select(&self.include, &[], Filter::All)?.stories;
        let mut left: Vec<&Story> = reached
            .iter()
            .copied()
            .filter(|story| is_among(story, turn, fields.except_states))
            .collect();
        let reading = &mut turn.request.reading;
        let done: Vec<(Option<&Story>, Range<usize>)> = reading
            .statements
            .iter()
            .filter(is_done)
            .map(|said| (board.story(&said.item.to_string()), said.bytes.clone()))
            .collect();
        let reached: std::collections::HashSet<&str> =
            reached.iter().map(|story| story.key.as_str()).collect();
        for (story, bytes) in done {
            let within = story.filter(|story| reached.contains(story.key.as_str()));
            left.extend(within);
            let is_named = within.is_some_and(|story| self.include.iter().any(|target| matches!(target, Target::Story(name) if board.story(name) == Some(story))));
            let is_rerun = within.is_some()
                && reading
                    .stated(fields.filter)
                    .any(|said| said.item.value.as_text() == Some(ALL));
            if is_named || is_rerun || story.is_none_or(|story| story.class != Class::Done) {
                reading
                    .doubts
                    .push(Doubt::binding(project.pack.cause(SAID_DONE), bytes, None));
            }
        }
        Ok(left
            .into_iter()
            .map(|story| Target::Story(story.key.clone()))
            .collect())
    }
}

fn is_among(story: &Story, turn: &Turn, states: FieldId) -> bool {
    let mut items = turn.request.items(states);
    items.any(|item| item.value.as_text() == Some(story.class.name()))
}

/// Whether the state or count narrows the other targets. "Epic 3 and the ones in review" may add to
/// them, "the ones in review first" may order them, and "the next three but 2-4" may be two or three.
fn is_one_description(reading: &Reading, narrowing: &Statement, project: &Loaded) -> bool {
    let fields = project.fields;
    let Some(own) = narrowing.piece() else {
        return true;
    };
    let pieces = &reading.pieces;
    let is_first = pieces
        .iter()
        .any(|piece| piece.is(Cue::First) && piece.clause == pieces[own].clause);
    let fits = |other: &Statement| {
        let Some(at) = other.piece().filter(|&at| at != own) else {
            return true;
        };
        let between = &pieces[own.min(at) + 1..own.max(at)];
        let is_apart = pieces[at].clause != pieces[own].clause;
        let adds = between.iter().any(|piece| {
            matches!(piece.role, Role::Cue(Cue::And | Cue::Affirm | Cue::Keep))
                || is_apart && matches!(piece.role, Role::Cue(Cue::Request | Cue::Action))
        });
        let is_restricted = || pieces.iter().any(|piece| piece.is(Cue::Restrict));
        let trails = || pieces[own.max(at)..].iter().any(|piece| piece.is(Cue::And));
        match other.field {
            field if field == fields.include.epics => {
                !adds && !(is_apart && (is_first || trails() || !is_restricted() && at > own))
            }
            field if field == fields.filter => {
                other.is_weak()
                    || !adds
                        && (narrowing.field == fields.next_stories
                            || other.item.value.as_text() != Some(Class::Backlog.name()))
            }
            field if field == fields.states => narrowing.field == field || !adds,
            field if field == fields.next_stories => !adds,
            field if fields.excludes(field) => narrowing.field != fields.next_stories,
            field => !fields.include.has(field),
        }
    };
    let has_strays = pieces
        .iter()
        .any(|piece| piece.clause == pieces[own].clause && piece.role == Role::Unknown);
    !has_strays && reading.standing().all(fits)
}
