//! The decision that goes with a route of low confidence.

use super::card::quoted;
use super::intent::Intent;
use super::judge::{Judged, Ranking};
use crate::decision::{Choice, Decision, Draft, Round};
use crate::pack::intent::INTENT;
use crate::pack::text::problem::msg;
use crate::parse::questions::MOST_OPTIONS;
use crate::rules::Messages;

pub(super) fn decision(judged: &Judged<'_>, ranking: &Ranking, messages: Messages<'_>) -> Decision {
    let winner = ranking.winner();
    let option = |&(intent, _): &(Intent, f64)| {
        let description = intent.worded("option", judged.pack, messages);
        Choice::new(intent.as_str(), description)
    };
    let grounds = judged.grounds(winner);
    let (question, reason) = if grounds.is_empty() {
        (msg!("route.ask.no_evidence"), msg!("route.ask.usual"))
    } else {
        let words = messages.join(quoted(&grounds));
        (
            msg!("route.ask.mixed"),
            msg!("route.ask.because", words = words),
        )
    };
    let options = ranking.order.iter().take(MOST_OPTIONS);
    let draft = Draft {
        id: INTENT.into(),
        title: messages.label("route.ask.title"),
        question: messages.text(question),
        options: options.map(option).collect(),
        recommended: winner.as_str().into(),
        reason: messages.text(reason),
        ..Draft::default()
    };
    Decision::new(draft, Round::new(1, 0), messages)
}
