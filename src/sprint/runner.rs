//! What a request asks of its runner that the runner, or the state of the stories, does not allow.
//!
//! None of it is ever dropped in silence: each is a doubt that no threshold excuses.

use std::ops::Range;

use super::board::{Board, Filter, Skip, Target};
use super::names::UNSURE_NAME;
use super::narrow::SAID_DONE;
use super::previous::NO_PREVIOUS;
use super::project::Loaded;
use super::stages::Stage;
use super::wish::{UNKNOWN_STORY, Wish};
use crate::engine::{Doubt, Statement};
use crate::pack::field::FieldId;
use crate::pack::item::Scalar;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::{Cause, Pack};
use crate::parse::questions::{Effect, Offer};
use crate::parse::request::Request;

const NEEDS_RUNNER: &str = "needs_runner";
const RUNNER_LACKS: &str = "runner_lacks";
const NOT_READY: &str = "not_ready";
const UNCLEAR_STAGE: &str = "unclear_stage";
const LACKS_SETTING: &str = "runner_lacks_setting";
const NOT_RUNNABLE: &str = "not_runnable";
const RUNS_ON: &str = "runs_on";

/// A penalty's name, with the words and the field that it is about.
type Raised = (&'static str, Range<usize>, Option<FieldId>);

/// Whether a doubt leaves the request's meaning clear, and is only about who carries it out.
pub(super) fn is_about_the_runner(cause: Cause, pack: &Pack) -> bool {
    [
        RUNNER_LACKS,
        LACKS_SETTING,
        NOT_READY,
        NOT_RUNNABLE,
        RUNS_ON,
    ]
    .contains(&&*pack.penalty(cause).name)
}

/// Whether the confirmation screen says all that there is to ask.
pub(super) fn needs_only_saying(cause: Cause, pack: &Pack) -> bool {
    [RUNS_ON, SAID_DONE, UNSURE_NAME].contains(&&*pack.penalty(cause).name)
}

impl Wish {
    /// Raises the doubts of the latest turn.
    pub fn doubt_handover(&mut self, project: &Loaded, board: &Board) -> Result<(), Problem> {
        let (fields, pack) = (project.fields, &project.pack);
        let Some(turn) = self.turns.last() else {
            return Ok(());
        };
        let reading = &turn.request.reading;
        let mut raised: Vec<Raised> = Vec::new();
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
            // A runner that reads the config too has no flag to switch off what that switches on.
            let fallback = &project.config.defaults[usize::from(said.field)];
            let cannot_undo = is_usual
                && said.item.value == Scalar::Bool(false)
                && !fallback.is_override()
                && !fallback.items.contains(&said.item);
            let cause = match &project.runner {
                Some(runner) if cannot_undo && runner.takes(said.field, &said.item) => RUNNER_LACKS,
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
        if let Some(runner) = project.runner.as_ref().filter(|_| self.turns.len() == 1) {
            for (id, field) in fields.settings(pack).filter(|(id, _)| *id != fields.filter) {
                let fallback = &project.config.defaults[usize::from(id)];
                let is_lacked = fallback.items != field.default
                    && !fallback.items.iter().all(|item| runner.takes(id, item));
                if fallback.is_override() && is_lacked && self.stated(id).next().is_none() {
                    raised.push((LACKS_SETTING, 0..0, Some(id)));
                }
            }
        }
        let was_changed = cause_words.is_some()
            || reading
                .standing()
                .any(|said| fields.is_target(said.field) || said.field == fields.filter);
        let last = self.turns.len() - 1;
        self.raise(last, raised, pack);
        match was_changed {
            true => self.doubt_queue(last, cause_words.unwrap_or_default(), project, board),
            false => Ok(()),
        }
    }

    /// Replaces the doubts on what the runner makes of the queue, which has changed by these words of a turn.
    pub fn doubt_queue(
        &mut self,
        turn: usize,
        bytes: Range<usize>,
        project: &Loaded,
        board: &Board,
    ) -> Result<(), Problem> {
        let (pack, stages) = (&project.pack, Some(project.fields.stages));
        let (of_queue, mut lacks_stage) = (
            [NOT_READY, NOT_RUNNABLE, RUNS_ON].map(|name| pack.cause(name)),
            false,
        );
        for doubt in self
            .turns
            .iter_mut()
            .flat_map(|turn| &mut turn.request.reading.doubts)
        {
            doubt.settled |= of_queue.contains(&doubt.cause);
            lacks_stage |=
                !doubt.settled && (doubt.cause, doubt.field) == (pack.cause(RUNNER_LACKS), stages);
        }
        let mut raised = Vec::new();
        if !self.stages(project).is_whole() && !self.is_ready(project, board)? {
            raised.push((NOT_READY, bytes.clone(), stages));
        }
        if project.runner.is_some() && !self.include.is_empty() {
            let plan = self.plan(project, board)?;
            let leaves_some = plan
                .selection
                .skipped
                .iter()
                .any(|(_, skip)| *skip == Skip::NotRunnable);
            raised
                .extend((leaves_some && !lacks_stage).then(|| (NOT_RUNNABLE, bytes.clone(), None)));
            raised.extend(plan.overruns.then_some((RUNS_ON, bytes, stages)));
        }
        self.raise(turn, raised, pack);
        Ok(())
    }

    fn raise(&mut self, turn: usize, raised: Vec<Raised>, pack: &Pack) {
        let doubts = raised
            .into_iter()
            .map(|(cause, bytes, field)| Doubt::binding(pack.cause(cause), bytes, field));
        self.turns[turn].request.reading.doubts.extend(doubts);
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
        (LACKS_SETTING | NO_PREVIOUS | NOT_RUNNABLE, _) => {
            Offer::new("ignore", msg!("sprint.option.without"), Effect::Keep)
        }
        (NOT_READY | UNCLEAR_STAGE | RUNS_ON | SAID_DONE | UNSURE_NAME, _) => {
            Offer::new("keep", msg!("option.keep"), Effect::Keep)
        }
        (UNKNOWN_STORY, _) => {
            return Some((vec![Offer::rephrase(), Offer::cancel()], "sprint.why.empty"));
        }
        _ => return None,
    };
    Some((
        vec![Offer::rephrase(), go_on, Offer::cancel()],
        "why.may_matter",
    ))
}
