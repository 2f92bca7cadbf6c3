//! Gates: pure checks that write nothing, and what they share with resuming and routing.

pub(crate) mod audience;
pub(crate) mod consistency;
pub(crate) mod document;
pub(crate) mod governance;
pub(crate) mod handoff;
mod input;
mod ledgers;
mod recommendation;
pub(crate) mod record;
pub(crate) mod reply;
mod scenarios;
pub(crate) mod signs;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::Serialize;

use crate::pack::text::problem::{Message, Problem, msg};
use crate::rules::Messages;

/// What a gate found in a document or a reply.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Verdict<S> {
    /// Whether the gate passes. One that does not apply passes.
    pub ok: bool,
    /// What was found.
    pub status: S,
    /// The same, in words.
    pub reason: String,
    /// The words that decided it.
    pub evidence: Vec<String>,
    /// What to do about a failure.
    pub next_step: Option<String>,
}

/// The statuses of one gate.
pub(crate) trait Status: Serialize + Copy {
    fn passes(self) -> bool;
}

impl<S: Status> Verdict<S> {
    fn new(status: S, reason: Message, evidence: Vec<String>, messages: Messages<'_>) -> Self {
        let (reason, next_step) = worded(reason, messages);
        Self {
            ok: status.passes(),
            status,
            reason,
            evidence,
            next_step,
        }
    }

    /// The verdict as people read it.
    pub fn text(&self, messages: Messages<'_>) -> String {
        let mut text = headline(&self.status, &self.reason);
        if !self.evidence.is_empty() {
            let words = messages.join(&self.evidence);
            text += &format!(
                "  {}\n",
                messages.text(msg!("gate.evidence", words = words))
            );
        }
        text + &next_step_line(self.next_step.as_deref(), messages)
    }
}

/// The name that programs know a variant by.
pub(crate) fn id(variant: &impl Serialize) -> String {
    let value = serde_json::to_value(variant).unwrap_or_default();
    value.as_str().unwrap_or_default().to_owned()
}

/// A message in words, with its mend if it has one.
pub(crate) fn worded(message: Message, messages: Messages<'_>) -> (String, Option<String>) {
    let diagnostic = messages.diagnose(&Problem::note(message));
    (diagnostic.message, diagnostic.suggestion)
}

pub(crate) fn headline(status: &impl Serialize, reason: &str) -> String {
    format!("{}: {reason}\n", id(status))
}

pub(crate) fn next_step_line(step: Option<&str>, messages: Messages<'_>) -> String {
    let line = |step: &str| messages.text(msg!("gate.next_step", step = step)) + "\n";
    step.map(line).unwrap_or_default()
}

fn check_size(text: &str, most: usize) -> Result<(), Problem> {
    if text.len() > most {
        return Err(Problem::error(msg!("gate.too_long", limit = most >> 10)));
    }
    Ok(())
}
