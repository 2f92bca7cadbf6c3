//! The decisions of a sprint: one for each doubt, then the confirmation.

use super::board::{Ambiguity, Target};
use super::dialogue::REPLIES;
use super::plan::Plan;
use super::result::Status;
use super::runner;
use super::session::{Phase, Session};
use crate::base::layout::excerpt;
use crate::decision::{Choice, Decision, Draft, Round};
use crate::engine::confidence::Level;
use crate::engine::{Doubt, Origin};
use crate::pack::Cause;
use crate::pack::item::Scalar;
use crate::pack::text::problem::msg;
use crate::parse::questions::{Asking, Effect, MOST_OPTIONS, Offer, Outcome};
use crate::parse::trace::{TraceEntry, TraceKind};
use crate::precise::given;

/// A turn, and a doubt of that turn.
type Place = (usize, usize);

impl Session {
    /// The doubts that could be asked about. At high confidence there are none.
    fn open_doubts(&self) -> impl Iterator<Item = (Place, &Doubt)> {
        let is_sure = self.score().level == Level::High;
        let turns = self.wish.turns.iter().enumerate().filter(move |_| !is_sure);
        turns.flat_map(|(turn, said)| {
            let doubts = said.request.reading.doubts.iter().enumerate();
            let mut has_unread = false;
            // All the unread words of a turn are one question.
            doubts
                .filter(|(_, doubt)| !doubt.settled)
                .filter(move |(_, doubt)| {
                    !(doubt.cause.is_unread() && std::mem::replace(&mut has_unread, true))
                })
                .map(move |(index, doubt)| ((turn, index), doubt))
        })
    }

    /// Whether the confirmation, which shows the doubt, is question enough.
    fn is_only_marked(&self, doubt: &Doubt) -> bool {
        [Cause::SLIP, Cause::INFERRED].contains(&doubt.cause)
            || runner::needs_only_saying(doubt.cause, &self.loaded().pack)
            || self.is_attended && doubt.cause.is_unread()
    }

    /// The doubts to put to a person before the confirmation.
    pub(super) fn open_questions(&self) -> impl Iterator<Item = Place> {
        let asked = self
            .open_doubts()
            .filter(|(_, doubt)| !self.is_only_marked(doubt));
        asked.map(|(place, _)| place)
    }

    /// The gravest doubt first: its answer may make the others moot.
    fn next_question(&self) -> Option<Place> {
        let cost = |&(turn, doubt): &Place| {
            self.loaded()
                .pack
                .penalty(self.wish.turns[turn].request.reading.doubts[doubt].cause)
                .cost
        };
        self.open_questions()
            .min_by(|a, b| cost(b).total_cmp(&cost(a)))
    }

    pub(super) fn decision(&self, plan: &Plan<'_>) -> Decision {
        self.next_question().map_or_else(
            || self.confirmation(plan),
            |place| self.asking(place).decision,
        )
    }

    fn ambiguity(&self, place: Place) -> Option<&Ambiguity> {
        self.wish
            .ambiguities
            .iter()
            .find(|(turn, doubt, _)| (*turn, *doubt) == place)
            .map(|(.., ambiguity)| ambiguity)
    }

    fn asking(&self, place @ (turn, doubt): Place) -> Asking {
        // The others, and the confirmation, remain.
        let (request, round) = (
            &self.wish.turns[turn].request,
            Round::new(self.decided.len() + 1, self.open_questions().count()),
        );
        let Some(ambiguity) = self.ambiguity(place) else {
            let (messages, raised) = (self.messages(), &request.reading.doubts[doubt]);
            let label = raised
                .field
                .map(|field| messages.wording(&request.pack.field(field).label));
            return match runner::offers(request, raised, label.unwrap_or_default()) {
                Some((offers, reason)) => request.ask_with(doubt, offers, reason, round, messages),
                None => request.ask(doubt, round, messages),
            };
        };
        let stories = self.loaded().fields.include.stories;
        let candidate = |key: &String| {
            let title = self
                .board()
                .and_then(|board| board.story(key))
                .map_or("", |story| story.label());
            Offer::new(
                key,
                msg!("sprint.option.story", key = key, title = excerpt(title, 60)),
                Effect::Set(stories, Scalar::text(key).into()),
            )
        };
        let mut offers: Vec<Offer> = ambiguity
            .candidates
            .iter()
            .take(MOST_OPTIONS - 1)
            .map(candidate)
            .collect();
        offers.extend([Offer::rephrase(), Offer::cancel()]);
        let mut asking = request.ask_with(
            doubt,
            offers,
            if self
                .board()
                .is_some_and(|board| board.story(&ambiguity.key).is_some())
            {
                "why.likely"
            } else {
                "sprint.why.first_in_file"
            },
            round,
            self.messages(),
        );
        let said = Some(request.words(&request.reading.doubts[doubt].bytes))
            .filter(|words| !words.is_empty());
        let said = said.unwrap_or(&ambiguity.key);
        let list = excerpt(&self.messages().join(&ambiguity.candidates), 400);
        asking.decision.context = Some(self.messages().text(msg!(
            "sprint.ambiguous_context",
            key = excerpt(said, 60),
            list = list
        )));
        asking
    }

    /// Takes an answer that picks an option of the next decision or, by name, of any open doubt.
    pub(super) fn decide(&mut self, answer: &str) -> bool {
        const MOST_SEARCHED: usize = 50;
        let is_an_id = |place: Place| {
            self.asking(place)
                .decision
                .options
                .iter()
                .any(|option| option.option_id == answer.trim())
        };
        let by_name = self.open_doubts().take(MOST_SEARCHED);
        let by_name = by_name.filter(|&(place, doubt)| {
            answer.contains('=') || self.is_only_marked(doubt) && is_an_id(place)
        });
        let effect = |place: Place| {
            Some((
                place,
                self.asking(place)
                    .effect(answer, &self.loaded().rules)?
                    .clone(),
            ))
        };
        let picked = self
            .next_question()
            .into_iter()
            .chain(by_name.map(|(place, _)| place))
            .find_map(effect);
        picked
            .map(|(place, effect)| self.carry_out(place, &effect))
            .is_some()
    }

    /// Takes a plain yes, where the next decision only asks whether a guess is right.
    pub(super) fn agree(&mut self) -> bool {
        let guess = self
            .next_question()
            .filter(|&place| self.asking(place).recommends_keeping());
        guess
            .map(|place| self.carry_out(place, &Effect::Keep))
            .is_some()
    }

    /// The latest answer, and the option that it picked. A plain yes picks the recommended one.
    fn traced_answer(&self, place: Place) -> TraceEntry {
        let answer = self.answers.last().map_or("", String::as_str);
        let decision = self.asking(place).decision;
        let option = decision
            .pick(answer, self.rules())
            .map_or(&decision.recommended_option_id, |picked| &picked.option_id);
        TraceEntry {
            detail: Some(format!("{}={option}", decision.decision_id)),
            answer: Some(self.answers.len()),
            answer_text: Some(answer.into()),
            ..TraceEntry::new(TraceKind::Cue, answer, 0..answer.len())
        }
    }

    fn carry_out(&mut self, place @ (turn, doubt): Place, effect: &Effect) {
        self.decided.push(self.traced_answer(place));
        let queue = |session: &Self| {
            let plan = session.plan()?;
            Some((
                Vec::from_iter(plan.selection.stories.iter().map(|story| story.key.clone())),
                plan.stages,
            ))
        };
        let before = queue(self);
        let vague = self
            .ambiguity(place)
            .map(|ambiguity| Target::Story(ambiguity.key.clone()));
        let request = &mut self.wish.turns[turn].request;
        let outcome = match (vague, effect) {
            (Some(vague), Effect::Set(field, key)) => {
                let named = self
                    .wish
                    .include
                    .iter_mut()
                    .chain(&mut self.wish.exclude)
                    .filter(|target| **target == vague);
                named.for_each(|target| *target = Target::Story(key.to_string()));
                request
                    .reading
                    .statements
                    .push(given(*field, key.clone(), 0..0, Origin::Answer));
                request.apply(doubt, &Effect::Keep)
            }
            _ => request.apply(doubt, effect),
        };
        if let (true, Ok(board)) = (queue(self) != before, &self.project.0.board) {
            let bytes = self.wish.turns[turn].request.reading.doubts[doubt]
                .bytes
                .clone();
            self.needs_a_yes |= self
                .wish
                .doubt_queue(turn, bytes, &self.project.0, board)
                .is_err();
        }
        self.phase = match outcome {
            Outcome::Settled => Phase::Deciding,
            Outcome::Rephrase => Phase::Rephrasing(turn),
            Outcome::Cancel => Phase::Ended(Status::Rejected),
        };
    }

    pub(super) fn confirmation(&self, plan: &Plan<'_>) -> Decision {
        let (messages, count) = (self.messages(), plan.selection.stories.len());
        let option = |(id, _): &(&str, _)| {
            Choice::new(
                *id,
                messages.text(msg!(format!("sprint.option.{id}"), count = count)),
            )
        };
        let (recommended, reason) = if count == 0 {
            (REPLIES[1].0, "sprint.why.empty")
        } else if self.doubts().next().is_some() {
            (REPLIES[0].0, "sprint.why.as_marked")
        } else {
            (REPLIES[0].0, "sprint.why.as_asked")
        };
        let draft = Draft {
            id: "sprint".into(),
            title: messages.label("sprint.confirm.title"),
            question: messages.text(msg!(
                "sprint.confirm.question",
                count = count,
                epics = excerpt(&plan.epic_spec, 80)
            )),
            options: REPLIES.iter().map(option).collect(),
            recommended: recommended.into(),
            reason: messages.label(reason),
            ..Draft::default()
        };
        Decision::new(draft, Round::new(self.decided.len() + 1, 0), messages)
    }
}
