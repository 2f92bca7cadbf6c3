//! What a request asks of its runner that the runner, or the state of the stories, does not allow.
//!
//! None of it is ever dropped in silence: each is a doubt that no threshold excuses.

use std::ops::Range;

use super::board::{Board, Filter, Target};
use super::plan::Wish;
use super::project::Loaded;
use super::stages::Stage;
use crate::engine::{Doubt, Statement};
use crate::pack::field::FieldId;
use crate::pack::text::problem::{Problem, msg};
use crate::parse::questions::{Effect, Offer};
use crate::parse::request::Request;

const NEEDS_RUNNER: &str = "needs_runner";
const RUNNER_LACKS: &str = "runner_lacks";
const NOT_READY: &str = "not_ready";
const UNCLEAR_STAGE: &str = "unclear_stage";

impl Wish {
    /// Raises the doubts of the latest turn.
    pub fn doubt_handover(&mut self, project: &Loaded, board: &Board) -> Result<(), Problem> {
        let (fields, pack) = (project.fields, &project.pack);
        let Some(turn) = self.turns.last() else {
            return Ok(());
        };
        let reading = &turn.request.reading;
        let mut raised: Vec<(&str, Range<usize>, Option<FieldId>)> = Vec::new();
        let (stages, said_stages) = (
            self.stages(project),
            Vec::from_iter(reading.stated(fields.stages)),
        );
        for said in reading.standing() {
            let is_option = !fields.is_target(said.field) && said.field != fields.filter;
            let is_usual = match said.field == fields.stages {
                true => stages.is_whole(),
                false => pack.field(said.field).default.contains(&said.item),
            };
            let cause = match &project.runner {
                _ if !is_option
                    || is_usual
                    || raised.iter().any(|(.., field)| *field == Some(said.field)) =>
                {
                    continue;
                }
                None if said.field == fields.stages => NEEDS_RUNNER,
                Some(runner) if !runner.takes(said.field, &said.item) => RUNNER_LACKS,
                _ => continue,
            };
            raised.push((cause, said.bytes.clone(), Some(said.field)));
        }
        let targets: Vec<&Statement> = reading
            .standing()
            .filter(|said| fields.include.has(said.field))
            .collect();
        if let [first, .., last] = said_stages[..]
            && said_stages.iter().any(|said| said.item != first.item)
        {
            let between = first.bytes.end..last.bytes.start;
            let is_for_one = targets
                .iter()
                .any(|said| between.contains(&said.bytes.start))
                && targets.iter().any(|said| said.item != targets[0].item);
            if is_for_one
                || said_stages.iter().any(|said| {
                    pack.field(said.field)
                        .keywords
                        .contains(&said.item.to_string())
                })
            {
                raised.push((UNCLEAR_STAGE, first.bytes.start..last.bytes.end, None));
            }
        }
        let cause_words = targets
            .first()
            .or(said_stages.first())
            .map(|said| said.bytes.clone());
        let is_retargeted = cause_words.is_some();
        if let Some(bytes) = cause_words
            && !stages.is_whole()
            && !self.is_ready(project, board)?
        {
            raised.push((NOT_READY, bytes, Some(fields.stages)));
        }
        let not_ready = pack.cause(NOT_READY);
        let earlier = self
            .turns
            .iter_mut()
            .flat_map(|turn| &mut turn.request.reading.doubts);
        earlier.for_each(|doubt| doubt.settled |= is_retargeted && doubt.cause == not_ready);
        let raised = raised.into_iter().map(|(cause, bytes, field)| Doubt {
            is_binding: true,
            ..Doubt::new(pack.cause(cause), bytes, field)
        });
        if let Some(turn) = self.turns.last_mut() {
            turn.request.reading.doubts.extend(raised);
        }
        Ok(())
    }

    /// Whether every named story is ready for the stages. A retrospective is of whole, finished epics.
    fn is_ready(&self, project: &Loaded, board: &Board) -> Result<bool, Problem> {
        let stages = self.stages(project);
        if stages.has(Stage::Retro) {
            let unfinished = board
                .select(&self.include, &self.exclude, Filter::Incomplete)?
                .stories;
            return Ok(self.include.iter().all(Target::is_whole_epics)
                && unfinished.iter().all(|story| stages.are_ready_for(story)));
        }
        Ok(self
            .named(board)
            .iter()
            .all(|story| stages.are_ready_for(story)))
    }
}

/// The options for one of these doubts, and the key of the reason for the first.
pub(super) fn offers(
    request: &Request,
    doubt: &Doubt,
    label: &str,
) -> Option<(Vec<Offer>, &'static str)> {
    let go_on = match (&*request.pack.penalty(doubt.cause).name, doubt.field) {
        (NEEDS_RUNNER, Some(field)) => {
            Offer::new("whole", msg!("sprint.option.whole"), Effect::Unset(field))
        }
        (RUNNER_LACKS, Some(field)) => Offer::new(
            "drop",
            msg!("option.unset", field = label),
            Effect::Unset(field),
        ),
        (NOT_READY | UNCLEAR_STAGE, _) => Offer::new("keep", msg!("option.keep"), Effect::Keep),
        _ => return None,
    };
    Some((
        vec![Offer::rephrase(), go_on, Offer::cancel()],
        "why.may_matter",
    ))
}
