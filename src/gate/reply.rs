//! Two checks of an assistant's reply: whether it goes on to related scenarios, and whether it recommends.

use schemars::JsonSchema;
use serde::Serialize;

use super::scenarios::Scenarios;
use super::signs::{Signs, quotes};
use super::{Status, Verdict, check_size, recommendation};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::limits::GATED_REPLY_BYTES;
use crate::engine::check_length;
use crate::pack::text::problem::msg;
use crate::rules::Rules;

pub(super) const TOPIC: &str = "reply";

/// Whether a reply to a complaint goes on to related scenarios.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Extension {
    Ok,
    #[serde(rename = "missing-extension")]
    Missing,
    NotApplicable,
}

/// Whether a reply that asks who the docs are for recommends an answer.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Disambiguation {
    Ok,
    MissingRecommendation,
    PreferenceMenu,
}

impl Status for Extension {
    fn passes(self) -> bool {
        self != Self::Missing
    }
}

impl Status for Disambiguation {
    fn passes(self) -> bool {
        self == Self::Ok
    }
}

/// Checks that the reply to a pain point numbers or tabulates three related scenarios or risks.
pub(crate) fn extension(
    message: &str,
    reply: &str,
    rules: &Rules,
    lang: Lang,
) -> Result<Verdict<Extension>, Error> {
    check_length(message)?;
    check_size(reply, GATED_REPLY_BYTES)?;
    let verdict = |status, reason, shown| Verdict::new(status, reason, shown, rules.messages(lang));
    if message.trim().is_empty() || reply.trim().is_empty() {
        return Ok(verdict(
            Extension::NotApplicable,
            msg!("gate.empty"),
            Vec::new(),
        ));
    }
    if !Signs::read(message, "complaint", rules)?.has("pain") {
        let reason = msg!("gate.scenarios.no_pain");
        return Ok(verdict(Extension::NotApplicable, reason, Vec::new()));
    }
    let scenarios = Scenarios::of(reply, rules)?;
    let (count, least) = (scenarios.len(), rules.weight("gate.scenarios.least"));
    let (status, reason) = if count as f64 >= least {
        (Extension::Ok, msg!("gate.scenarios.ok", count = count))
    } else {
        (
            Extension::Missing,
            msg!("gate.scenarios.missing", count = count, least = least),
        )
    };
    Ok(verdict(status, reason, quotes(scenarios)))
}

/// Checks that a reply which puts a choice to the user also recommends one option.
pub(crate) fn disambiguation(
    reply: &str,
    rules: &Rules,
    lang: Lang,
) -> Result<Verdict<Disambiguation>, Error> {
    check_size(reply, GATED_REPLY_BYTES)?;
    let signs = Signs::read(reply, TOPIC, rules)?.affirmed();
    let (status, key, shown) = if recommendation::are_several(reply, &signs, rules)? {
        (Disambiguation::PreferenceMenu, "several", "recommendation")
    } else if signs.has("recommendation") {
        (Disambiguation::Ok, "ok", "recommendation")
    } else if signs.has("choice") || signs.named("number").count() > 1 {
        (Disambiguation::PreferenceMenu, "menu", "choice")
    } else {
        (Disambiguation::MissingRecommendation, "missing", "")
    };
    Ok(Verdict::new(
        status,
        msg!(format!("gate.disambiguation.{key}")),
        signs.quotes(shown),
        rules.messages(lang),
    ))
}
