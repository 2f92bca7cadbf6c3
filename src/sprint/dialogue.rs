//! Taking answers: decisions first, then confirm, modify or reject.

use std::sync::Arc;

use super::project::Project;
use super::result::{ParseSource, Status};
use super::session::{Phase, Session};
use super::turn::Turn;
use super::wish::Wish;
use crate::base::layout::excerpt;
use crate::base::limits::REQUEST_BYTES;
use crate::engine::{Firmness, Origin, Reading, Statement};
use crate::pack::text::problem::{Problem, Severity, msg};

/// The pack that reads yes, no and modify.
const REPLY_PACK: &str = "reply";

/// The values of the reply pack's one field, which are also the confirmation's option ids.
pub(super) const REPLIES: [(&str, Reply); 3] = [
    ("confirm", Reply::Confirm),
    ("modify", Reply::Modify),
    ("reject", Reply::Reject),
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Reply {
    Confirm,
    Modify,
    Reject,
}

impl Session {
    /// Takes one reply, as it would be typed at the prompt: an option of the pending decision,
    /// yes or no, or a change in prose or flags. An empty, negated or unclear reply never confirms.
    pub fn answer(&mut self, answer: &str) {
        // Whatever follows a yes, other than another yes, shows that the yes was not the last word.
        if self.status() == Status::Confirmed && self.reply(answer) != Some(Reply::Confirm) {
            (self.phase, self.needs_a_yes) = (Phase::Deciding, true);
        }
        if matches!(self.phase, Phase::Ended(_)) {
            let is_worth_saying = self.status() != Status::Failure;
            return self
                .problems
                .extend(is_worth_saying.then(|| {
                    Problem::warning(msg!("answer.surplus", value = excerpt(answer, 60)))
                }));
        }
        self.answers
            .push(answer[..answer.floor_char_boundary(REQUEST_BYTES)].into());
        if let Err(problems) = self.take(answer) {
            self.needs_a_yes = true;
            self.problems
                .extend(problems.into_iter().map(|problem| Problem {
                    severity: Severity::Warning,
                    ..problem
                }));
        }
    }

    pub(crate) fn answer_all(&mut self, answers: &[String]) {
        answers.iter().for_each(|answer| self.answer(answer));
    }

    /// Takes a line typed at a terminal, where Enter alone confirms. The `project` may have changed
    /// while the person thought, and a yes confirms only what they saw. `false` where new rules ask
    /// something else, since "1" would then pick another option.
    pub(crate) fn answer_typed(&mut self, line: &str, project: &Project) -> bool {
        let question = |session: &Self| session.prompt().map(|prompt| prompt.question);
        let (asked, shown) = (question(self), self.result().proposal);
        let has_new_rules = !self.rules().is(project.rules());
        self.reload(project);
        if has_new_rules && question(self) != asked {
            return false;
        }
        self.problems.clear();
        let expected = self.expected.clone();
        self.expected = expected.clone().or(shown);
        match self.phase {
            Phase::Guide(_) => self.answer(line),
            _ if !line.trim().is_empty() => self.answer(line),
            Phase::Deciding if self.open_questions().next().is_none() => self.answer(REPLIES[0].0),
            Phase::Modifying => self.phase = Phase::Deciding,
            _ => {}
        }
        self.expected = expected;
        true
    }

    /// The person has left: Ctrl-C, or the end of input.
    pub(crate) fn abandon(&mut self) {
        self.problems.clear();
        self.phase = Phase::Ended(Status::Rejected);
    }

    /// Reads later answers against other rules and files. What is already decided stays decided.
    fn reload(&mut self, project: &Project) {
        if Arc::ptr_eq(&project.0, &self.project.0) {
            return;
        }
        let mut again = Self {
            lang: self.lang,
            explain: self.explain,
            is_attended: self.is_attended,
            ..Self::new(project, &self.request)
        };
        if self.source == ParseSource::Interactive {
            again.start_guide();
        }
        // No digest is empty, so nothing that is said again can confirm.
        again.expected = Some(String::new());
        again.answer_all(&self.answers);
        if again.status() == Status::Pending {
            *self = Self {
                expected: self.expected.take(),
                problems: Vec::new(),
                ..again
            };
        }
    }

    fn take(&mut self, answer: &str) -> Result<(), Vec<Problem>> {
        if self.phase == Phase::Deciding && self.decide(answer) {
            return Ok(());
        }
        let reply = self.reply(answer);
        match (self.phase, reply) {
            (_, Some(Reply::Reject)) if !self.is_optional_step() => {
                self.phase = Phase::Ended(Status::Rejected)
            }
            (Phase::Guide(step), _) => return self.guide(step, answer, reply),
            (Phase::Rephrasing(turn), _) => return self.modify(answer, Some(turn)),
            (_, Some(Reply::Modify)) if self.is_out_of_modifications() => self.give_up(),
            (_, Some(Reply::Modify)) => self.phase = Phase::Modifying,
            (Phase::Deciding, Some(Reply::Confirm)) if self.open_questions().next().is_none() => {
                self.confirm()
            }
            (Phase::Deciding, Some(Reply::Confirm)) => {
                return self
                    .agree()
                    .then_some(())
                    .ok_or_else(|| vec![self.unclear(answer)]);
            }
            _ => return self.modify(answer, None),
        }
        Ok(())
    }

    /// What an answer says, if it is a plain reply and nothing else.
    fn reply(&self, answer: &str) -> Option<Reply> {
        let rules = &self.loaded().rules;
        let named = |name: &str| {
            REPLIES
                .iter()
                .find(|(known, _)| *known == name)
                .map(|(_, reply)| *reply)
        };
        if self.phase == Phase::Deciding
            && self.open_questions().next().is_none()
            && let Some(picked) = self.confirmation(&self.plan()?).pick(answer, rules)
        {
            return named(&picked.option_id);
        }
        let mut reading = Reading::default();
        reading
            .read(rules.pack(REPLY_PACK).ok()?, answer, Vec::new())
            .ok()?;
        named(
            reading
                .standing()
                .next()
                .filter(|_| reading.doubts.is_empty())?
                .item
                .value
                .as_text()?,
        )
    }

    fn modify(&mut self, answer: &str, replaced: Option<usize>) -> Result<(), Vec<Problem>> {
        let turn = self.read_change(answer)?;
        if self.is_out_of_modifications() {
            self.give_up();
            return Ok(());
        }
        self.wish = match replaced {
            Some(index) => self.wish_with(index, turn)?,
            None => self.wish_after(self.wish.clone(), turn)?,
        };
        self.needs_a_yes |= self.wish.was_retargeted_loosely;
        self.modifications.push(answer.into());
        self.phase = Phase::Deciding;
        Ok(())
    }

    /// The wish with one turn said anew. Every other turn stays, and so do that one's flags for options.
    fn wish_with(&self, index: usize, anew: Turn) -> Result<Wish, Vec<Problem>> {
        let (project, old) = (self.loaded(), &self.wish.turns[index]);
        let mut earlier = std::iter::successors(Some(&self.wish), |wish| wish.before.as_deref());
        let mut wish = earlier
            .find(|wish| wish.turns.len() == index)
            .cloned()
            .unwrap_or_default();
        let flags = old.request.reading.standing().filter(|said| {
            said.origin == Origin::Flag
                && !project.fields.include.has(said.field)
                && !anew.request.states(said.field)
        });
        let mut flags: Vec<&str> = flags.map(|flag| old.request.words(&flag.bytes)).collect();
        flags.dedup();
        let text = format!("{} {}", anew.request.text, flags.join(" "));
        let later = self.wish.turns[index + 1..]
            .iter()
            .map(|turn| (turn.request.text.as_str(), turn.answer));
        for (text, answer) in [(text.trim_end(), anew.answer)].into_iter().chain(later) {
            let (turn, read) = Turn::read(text, project, answer);
            read.map_err(|problem| vec![problem])?;
            wish = self.wish_after(wish, turn)?;
        }
        Ok(wish)
    }

    /// An answer as a turn that changes something. A bare verb changes nothing, whatever it implies.
    pub(super) fn read_change(&self, answer: &str) -> Result<Turn, Vec<Problem>> {
        let (turn, read) = Turn::read(answer, self.loaded(), self.answers.len());
        read.map_err(|problem| vec![problem])?;
        let reading = &turn.request.reading;
        let is_idle = |said: &Statement| {
            said.firmness == Firmness::Weak
                && self.wish.value(said.field, self.loaded()) == Some((&said.item).into())
        };
        if reading.standing().all(is_idle) && turn.passed.is_empty() {
            Err(vec![self.unclear(answer)])
        } else {
            Ok(turn)
        }
    }

    fn unclear(&self, answer: &str) -> Problem {
        let key = if self.open_questions().next().is_some() {
            "answer.unclear"
        } else {
            "sprint.unclear_reply"
        };
        Problem::warning(msg!(key, value = excerpt(answer, 60)))
    }

    fn most_modifications(&self) -> usize {
        self.loaded().rules.weight("sprint.most_modifications") as usize
    }

    fn is_out_of_modifications(&self) -> bool {
        self.modifications.len() >= self.most_modifications()
    }

    fn give_up(&mut self) {
        self.problems.push(Problem::warning(msg!(
            "sprint.too_many_modifications",
            most = self.most_modifications()
        )));
        self.phase = Phase::Ended(Status::Rejected);
    }
}
