//! One try of a rule at some words, and what came of it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::layout::excerpt;
use crate::pack::text::problem::msg;
use crate::rules::Messages;

/// One try of a rule at some words.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Attempt {
    /// What came of it.
    pub verdict: Verdict,
    /// The same in words.
    pub message: String,
    /// The words that it matched.
    #[serde(flatten)]
    pub words: Option<Words>,
    /// The phrase that came furthest, as written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phrase: Option<String>,
    /// What that phrase could have gone on with, in the notation of patterns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expected: Vec<String>,
    /// For a rule that is evidence, its weights and the scopes that scaled them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weighed: Option<String>,
    /// What beat, negated, corrected or disabled it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<Culprit>,
}

/// What came of a try.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Verdict {
    /// It did apply.
    Applied,
    /// A table switches it off.
    Disabled,
    /// No phrase begins anywhere in the request.
    NoMatch,
    /// A phrase began, and stopped.
    Partial,
    /// The context is not what it requires.
    WrongContext,
    /// A higher layer has the same words.
    LowerLayer,
    /// Another rule has more points for the same words.
    Outranked,
    /// Another rule has as many points for the same words.
    Tied,
    /// Another way to part the request explains more of it.
    FewerPoints,
    /// A negation reached it.
    Negated,
    /// A correction replaced its value.
    Corrected,
    /// It is weak, and something firmer was said.
    Outweighed,
    /// Later words say otherwise.
    Contradicted,
    /// A flag or an answer decides the field.
    Overridden,
    /// It is part of a reason or a remark.
    Aside,
    /// A rule that it names under `unless` matched too, or none under `only_with` did.
    Lifted,
    /// It stands in pasted material, such as a log or code.
    Pasted,
}

/// A stretch of the request.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Words {
    /// As typed.
    pub text: String,
    /// The UTF-8 byte offset at which they start.
    pub start: usize,
    /// The offset at which they end.
    pub end: usize,
}

/// What stood in a rule's way.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub(crate) struct Culprit {
    /// Its words in the request.
    #[serde(flatten)]
    pub words: Option<Words>,
    /// The id of its rule.
    pub rule: Option<String>,
    /// Where it is written, as `file:line`.
    pub source: Option<String>,
}

impl Attempt {
    /// Worded by the message that its verdict names.
    pub(super) fn new(
        verdict: Verdict,
        words: Option<Words>,
        by: Option<Culprit>,
        messages: Messages<'_>,
    ) -> Self {
        let quoted = |words: &Option<Words>| words.as_ref().map(|words| excerpt(&words.text, 60));
        let culprit = by.clone().unwrap_or_default();
        let name = serde_json::to_value(verdict).unwrap_or_default();
        let mut message = messages.text(msg!(
            format!("why_not.{}", name.as_str().unwrap_or_default()),
            words = quoted(&words).unwrap_or_default(),
            source = culprit.source.as_deref().unwrap_or_default()
        ));
        if let Some(words) = quoted(&culprit.words).filter(|words| !words.is_empty()) {
            message += &messages.text(match culprit.rule.zip(culprit.source) {
                Some((rule, source)) => msg!(
                    "why_not.by_rule",
                    words = words,
                    rule = rule,
                    source = source
                ),
                None => msg!("why_not.by_words", words = words),
            });
        }
        Self {
            verdict,
            message,
            words,
            phrase: None,
            expected: Vec::new(),
            weighed: None,
            by,
        }
    }
}
