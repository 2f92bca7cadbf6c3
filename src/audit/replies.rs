//! What answers to a sprint mean, with no status file: each is put to the confirmation of a stand-in.

use super::reading::{Reading, Reply};
use crate::base::error::Error;
use crate::parse::Parser;
use crate::rules::Rules;
use crate::sprint::{Board, Project, Session};

/// The pack that reads yes, no and modify.
pub(super) const REPLY_PACK: &str = "reply";

pub(super) struct Prompt {
    waiting: Session,
    replies: Parser,
}

impl Prompt {
    pub fn new(rules: &Rules) -> Result<Self, Error> {
        let board = Board::parse(
            "",
            "development_status:\n  epic-1: backlog\n  1-1-a: backlog\n",
            rules,
        )?;
        Ok(Self {
            waiting: Session::new(&Project::of_board(board, rules)?, "epic1"),
            replies: Parser::new(rules, REPLY_PACK)?.explain(true),
        })
    }

    /// Adds an answer to the reading of its request, given how it reads as a change.
    pub fn take(&mut self, answer: &str, as_change: Reading, request: &mut Reading) {
        let mut session = self.waiting.clone();
        session.answer(answer);
        let mut reply = match session.result() {
            result if result.question.is_some() => Reply::new("modify", Default::default()),
            result => Reply::new(result.status, Default::default()),
        };
        if reply.status == Reply::PENDING {
            reply.values = as_change.values;
            request.matches.extend(as_change.matches);
        } else {
            request
                .matches
                .extend(Reading::from(self.replies.parse(answer)).matches);
        }
        request.answers.push(reply);
    }
}
