//! How a host should take up a routed message: directly, with a plan first, or under a standing authority.

use schemars::JsonSchema;
use serde::Serialize;

use super::signs::Signs;
use super::{headline, id};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::engine::check_length;
use crate::engine::confidence::Level;
use crate::pack::text::digest;
use crate::pack::text::problem::msg;
use crate::rules::{Messages, Rules};

/// The intents that start no work of their own.
const NOT_HANDED_OFF: [&str; 2] = ["chat", "resume"];

/// What the caller knows that the message may not say.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Circumstances<'a> {
    /// The host's variant, such as `claude-code`.
    pub host: Option<&'a str>,
    /// An authority to work unattended, granted earlier. A message can never grant one.
    pub auto_authority_ref: Option<&'a str>,
    /// The work is destructive, bears on security or is otherwise of high risk.
    pub risky: bool,
    /// The work spans several tasks, modules or projects.
    pub broad: bool,
}

/// The hand-off to a host.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Handoff {
    /// A digest that stands for the message.
    pub instruction_ref_id: String,
    /// The intent, exactly as it was routed.
    pub workflow_intent: String,
    pub selected_portable_decision: Mode,
    pub confidence: Level,
    pub reason_code: Reason,
    pub reason: String,
    /// Given with `auto_authorized`, and only then.
    pub auto_authority_ref: Option<String>,
    pub fallback: Fallback,
}

/// How to go ahead. None of these skips a checkpoint, or enters a host's own plan mode.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mode {
    Direct,
    PlanFirst,
    AutoAuthorized,
}

/// Why a mode was chosen, or why the host's own is not used.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Reason {
    ScopeBoundedDirect,
    ComplexityRequiresPlan,
    AutoAuthorityValid,
    IntentConfidenceLow,
    AutoAuthorityMissing,
    HostVariantUnknown,
    HostUnsupported,
    NativeNotPhase1,
}

/// Whether the portable form of a mode stands in for the host's own.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Fallback {
    pub applied: bool,
    pub reason_code: Option<Reason>,
    /// Always `portable`.
    pub target: &'static str,
    /// Always false.
    pub retryable: bool,
}

/// Chooses how a host takes up a message whose final route is `intent`. Chat and resume have no hand-off.
pub(crate) fn hand_off(
    message: &str,
    intent: &str,
    confidence: Level,
    circumstances: Circumstances<'_>,
    rules: &Rules,
    lang: Lang,
) -> Result<Option<Handoff>, Error> {
    if NOT_HANDED_OFF.contains(&intent) {
        return Ok(None);
    }
    check_length(message)?;
    let signs = Signs::read(message, "handoff", rules)?.affirmed();
    let authority = circumstances.auto_authority_ref.map(str::trim);
    let authority = authority.filter(|name| !name.is_empty());
    let (reason_code, why) = if confidence != Level::High {
        (Reason::IntentConfidenceLow, "unsure")
    } else if circumstances.risky || signs.has("risk") {
        (Reason::ComplexityRequiresPlan, "risky")
    } else if signs.has("plan") {
        (Reason::ComplexityRequiresPlan, "plan_asked")
    } else if authority.is_some() {
        (Reason::AutoAuthorityValid, "authorized")
    } else if signs.has("auto") {
        (Reason::AutoAuthorityMissing, "unauthorized")
    } else if circumstances.broad || signs.has("broad") {
        (Reason::ComplexityRequiresPlan, "broad")
    } else {
        (Reason::ScopeBoundedDirect, "bounded")
    };
    let mode = match reason_code {
        Reason::ScopeBoundedDirect => Mode::Direct,
        Reason::AutoAuthorityValid => Mode::AutoAuthorized,
        _ => Mode::PlanFirst,
    };
    Ok(Some(Handoff {
        instruction_ref_id: format!("instruction:{}", digest::short([message])),
        workflow_intent: intent.to_owned(),
        selected_portable_decision: mode,
        confidence,
        reason_code,
        reason: rules.messages(lang).label(&format!("handoff.{why}")),
        auto_authority_ref: authority
            .filter(|_| mode == Mode::AutoAuthorized)
            .map(str::to_owned),
        fallback: fallback(circumstances.host, mode, rules),
    }))
}

fn fallback(host: Option<&str>, mode: Mode, rules: &Rules) -> Fallback {
    let host = host.unwrap_or_default().trim();
    let is_in = |list| {
        rules
            .list(list)
            .iter()
            .any(|known| known.eq_ignore_ascii_case(host))
    };
    let reason_code = if is_in("handoff.unsupported_hosts") {
        Some(Reason::HostUnsupported)
    } else if is_in("handoff.hosts") {
        (mode != Mode::Direct).then_some(Reason::NativeNotPhase1)
    } else {
        Some(Reason::HostVariantUnknown)
    };
    Fallback {
        applied: reason_code.is_some(),
        reason_code,
        target: "portable",
        retryable: false,
    }
}

impl Handoff {
    /// The hand-off as people read it.
    pub fn text(&self, messages: Messages<'_>) -> String {
        let fallback = self.fallback.reason_code.map(|code| {
            format!(
                "  {}\n",
                messages.text(msg!("handoff.fallback", code = id(&code)))
            )
        });
        headline(&self.selected_portable_decision, &self.reason) + &fallback.unwrap_or_default()
    }
}
