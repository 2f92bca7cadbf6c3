//! A proposal in one paragraph, for an agent that is about to read the same request.

use super::board::listing;
use super::runner::is_about_the_runner;
use super::session::Session;
use crate::pack::Cause;
use crate::pack::format::table::Cue;
use crate::pack::text::problem::msg;

impl Session {
    /// `None` unless the text plainly orders some stories to be run.
    pub(crate) fn brief(&self) -> Option<String> {
        let (project, messages) = (self.loaded(), self.messages());
        let (plan, request) = (self.plan()?, self.first_request()?);
        let is_ordered = request
            .reading
            .pieces
            .iter()
            .any(|piece| piece.is(Cue::Action))
            || !plan.stages.is_whole();
        let is_mild = |cause| {
            [Cause::SLIP, Cause::INFERRED].contains(&cause)
                || is_about_the_runner(cause, &project.pack)
        };
        if !is_ordered || !self.doubts().all(|doubt| is_mild(doubt.cause)) {
            return None;
        }
        let keys = plan.selection.stories.iter().map(|story| &story.key);
        let mut sentences = vec![match keys.len() {
            0 => msg!("sprint.empty_queue", why = self.why_empty(&plan)),
            count => msg!("hook.queue", count = count, list = listing(keys)),
        }];
        sentences.extend(
            plan.commands
                .first()
                .map(|next| msg!("hook.next_command", command = next.command)),
        );
        sentences.extend(
            self.doubts()
                .take(3)
                .map(|doubt| request.describe(doubt, messages)),
        );
        Some(Vec::from_iter(sentences.iter().map(|sentence| messages.text(sentence))).join(" "))
    }
}
