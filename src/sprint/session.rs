//! One sprint request, from its text through any answers to its end.

use super::board::Board;
use super::guide::Step;
use super::plan::Plan;
use super::project::{Loaded, Project};
use super::result::{ParseSource, Status};
use super::turn::Turn;
use super::wish::{NOT_UNDERSTOOD, Wish};
use crate::base::lang::Lang;
use crate::base::layout::excerpt;
use crate::engine::Doubt;
use crate::engine::confidence::{Level, Score};
use crate::pack::Cause;
use crate::pack::field::{Field, INVALID};
use crate::pack::text::problem::{Problem, msg};
use crate::parse::request::Request;
use crate::parse::trace::TraceEntry;
use crate::rules::{Messages, Rules};

/// A sprint request and the dialogue about it. It never waits: give it answers, and ask for its result.
#[derive(Debug, Clone)]
pub struct Session {
    pub(super) project: Project,
    pub(super) request: String,
    pub(super) wish: Wish,
    pub(super) phase: Phase,
    pub(super) source: ParseSource,
    pub(super) lang: Lang,
    pub(super) explain: bool,
    pub(super) expected: Option<String>,
    pub(super) answers: Vec<String>,
    pub(super) modifications: Vec<String>,
    /// The answer to each decision so far, as the trace gives it.
    pub(super) decided: Vec<TraceEntry>,
    /// Why it failed, or what became of the latest answer.
    pub(super) problems: Vec<Problem>,
    /// Some answer was not understood, or it or the rules may have been misread, so only a clear yes may confirm.
    pub(super) needs_a_yes: bool,
    /// A person has the screen before them.
    pub(super) is_attended: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Guide(Step),
    /// Waiting on the next decision, or at last on the confirmation.
    Deciding,
    /// Waiting to be told what to change.
    Modifying,
    /// Waiting for this turn to be said again.
    Rephrasing(usize),
    Ended(Status),
}

impl Session {
    /// Reads a request: prose, flags, a spec such as `epic3`, YAML or JSON.
    pub fn new(project: &Project, request: &str) -> Self {
        let (turn, read) = Turn::read(request, &project.0, 0);
        let mut session = Self {
            project: project.clone(),
            request: turn.request.text.clone(),
            wish: Wish::default(),
            phase: Phase::Deciding,
            source: if turn.precise {
                ParseSource::Precise
            } else {
                ParseSource::Nl
            },
            lang: Lang::of(&turn.request.text),
            explain: false,
            expected: None,
            answers: Vec::new(),
            modifications: Vec::new(),
            decided: Vec::new(),
            problems: Vec::new(),
            needs_a_yes: project.rules().has_an_empty_table(),
            is_attended: false,
        };
        if read.is_ok() && turn.wants_guide {
            (session.phase, session.source) =
                (Phase::Ended(Status::Redirected), ParseSource::Interactive);
            session.wish.turns.push(turn);
            return session;
        }
        match read
            .map_err(|problem| vec![problem])
            .and_then(|()| session.wish_after(Wish::default(), turn.clone()))
        {
            Ok(wish) => session.wish = wish,
            Err(problems) => {
                session.wish.turns.push(turn);
                (session.phase, session.problems) = (Phase::Ended(Status::Failure), problems);
            }
        }
        session
    }

    /// Words the result in `lang`, and not in the request's own language.
    pub fn lang(mut self, lang: Lang) -> Self {
        self.lang = lang;
        self
    }

    /// Adds the trace to the result.
    pub fn explain(mut self, explain: bool) -> Self {
        self.explain = explain;
        self
    }

    /// Lets it be confirmed only while its `proposal` has this digest.
    pub fn expect(mut self, digest: impl Into<String>) -> Self {
        self.expected = Some(digest.into());
        self
    }

    /// Confirms without asking, but only at high confidence.
    pub fn confirm_if_sure(&mut self) {
        if self.phase == Phase::Deciding && !self.needs_a_yes && self.score().level == Level::High {
            self.confirm();
        }
    }

    /// Where it stands. [`Status::Pending`] until it is confirmed or rejected.
    pub fn status(&self) -> Status {
        if let Phase::Ended(status) = self.phase {
            status
        } else {
            Status::Pending
        }
    }

    /// Puts it before a person at a terminal.
    pub(crate) fn attend(&mut self) {
        self.is_attended = true;
        self.start_guide();
    }

    /// Whether the request held prose, and so has a language of its own.
    pub(crate) fn has_prose(&self) -> bool {
        self.source == ParseSource::Nl
    }

    /// Every reply that it has taken.
    pub(crate) fn answers(&self) -> &[String] {
        &self.answers
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.loaded().rules
    }

    /// The request as it was read, without the modifications that followed.
    pub(crate) fn first_request(&self) -> Option<&Request> {
        self.wish.turns.first().map(|turn| &turn.request)
    }

    pub(crate) fn messages(&self) -> Messages<'_> {
        self.loaded().rules.messages(self.lang)
    }

    pub(super) fn confirm(&mut self) {
        let digest = || self.plan().map(|plan| plan.digest());
        match &self.expected {
            Some(expected) if digest().as_deref() != Some(expected.trim()) => {
                let stale = Problem::warning(msg!(
                    "sprint.proposal_changed",
                    value = excerpt(expected, 40)
                ));
                self.problems
                    .extend((!self.problems.contains(&stale)).then_some(stale));
            }
            _ => self.phase = Phase::Ended(Status::Confirmed),
        }
    }

    /// The wish with one more turn, if that leaves something to plan.
    pub(super) fn wish_after(&self, mut wish: Wish, turn: Turn) -> Result<Wish, Vec<Problem>> {
        let project = self.loaded();
        let names_target = turn.request.reading.standing().any(|said| {
            project.fields.include.has(said.field) || said.field == project.fields.last_stories
        });
        if wish.include.is_empty() && !names_target {
            return Err(vec![self.no_target(&turn)]);
        }
        let board = project.board.as_ref().map_err(Clone::clone)?;
        let missing = self.no_target(&turn);
        wish.add(turn, project, board)
            .and_then(|()| wish.plan(project, board).map(drop))
            .map_err(|problem| vec![problem])?;
        let is_absent =
            |(id, field): &(_, &Field)| field.required && wish.value(*id, project).is_none();
        if let Some((_, field)) = project.fields.settings(&project.pack).find(is_absent) {
            return Err(vec![
                Problem::error(msg!("sprint.required", field = field.name))
                    .kind(INVALID)
                    .field(&*field.name),
            ]);
        }
        if wish.include.is_empty() {
            Err(vec![missing])
        } else {
            Ok(wish)
        }
    }

    fn no_target(&self, turn: &Turn) -> Problem {
        let request = &turn.request;
        let excluded = request
            .reading
            .standing()
            .find(|said| self.loaded().fields.exclude.has(said.field));
        let withdrawn = request
            .reading
            .doubts
            .iter()
            .find(|doubt| doubt.cause == Cause::WITHDRAWN);
        let problem = match excluded {
            None if let Some(doubt) = withdrawn => Problem::error(msg!(
                "sprint.only_withdrawn",
                words = excerpt(request.words(&doubt.bytes), 60)
            )),
            Some(said) => Problem::error(msg!(
                "sprint.only_exclusions",
                words = excerpt(request.words(&said.bytes), 60)
            )),
            None => Problem::error(msg!(
                "sprint.no_target",
                request = excerpt(request.text.trim(), 80)
            )),
        };
        problem
            .kind(if turn.precise && !request.reading.statements.is_empty() {
                INVALID
            } else {
                NOT_UNDERSTOOD
            })
            .field("epic_spec")
    }

    pub(super) fn loaded(&self) -> &Loaded {
        &self.project.0
    }

    pub(super) fn board(&self) -> Option<&Board> {
        self.loaded().board.as_ref().ok()
    }

    /// `None` once it has failed, or been rejected or redirected.
    pub(super) fn plan(&self) -> Option<Plan<'_>> {
        let is_live = matches!(self.status(), Status::Pending | Status::Confirmed)
            && !self.wish.include.is_empty();
        self.wish
            .plan(self.loaded(), self.board().filter(|_| is_live)?)
            .ok()
    }

    pub(super) fn doubts(&self) -> impl Iterator<Item = &Doubt> + Clone {
        self.wish
            .turns
            .iter()
            .flat_map(|turn| turn.request.reading.open_doubts())
    }

    pub(super) fn score(&self) -> Score {
        Score::after(self.doubts(), &self.loaded().pack)
    }
}
