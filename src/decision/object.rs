//! The decision object, and how one is made and shown.

use schemars::JsonSchema;
use serde::Serialize;

use super::title;
use crate::base::layout::{one_line, table};
use crate::pack::text::problem::msg;
use crate::rules::Messages;

/// The `next_agent` of every decision.
pub(super) const NEXT_AGENT: &str = "USER";
/// What `history_append` starts with, before the number and a colon.
pub(super) const HISTORY_HEADING: &str = "## Iteration ";

/// One question for a person, with two to four options and a recommendation.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Decision {
    /// Always `USER`.
    pub next_agent: String,
    /// The name to answer it by, as `DECISION_ID=OPTION`.
    pub decision_id: String,
    /// At most ten Chinese characters or words.
    pub decision_title: String,
    /// How things stand, and what there is to decide.
    pub question: String,
    /// What can be done.
    pub options: Vec<Choice>,
    /// The id of one of the options.
    pub recommended_option_id: String,
    /// Why that option is recommended.
    pub reason: String,
    /// How many decisions wait after this one.
    pub remaining_decisions: usize,
    /// Background. A title that had to be shortened is here in full.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// What depends on the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impact: Option<String>,
    /// A Markdown entry for the project's history.
    pub history_append: String,
}

/// One option of a [`Decision`].
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Choice {
    /// Its name, unique within the decision.
    pub option_id: String,
    /// What would be done, and with what effect.
    pub description: String,
}

impl Choice {
    pub(crate) fn new(option_id: impl Into<String>, description: impl Into<String>) -> Self {
        Self {
            option_id: option_id.into(),
            description: description.into(),
        }
    }
}

/// What a decision says, before it has a place in a dialogue.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Draft {
    pub id: String,
    pub title: String,
    pub question: String,
    pub options: Vec<Choice>,
    /// The id of one of the options.
    pub recommended: String,
    pub reason: String,
    pub context: Option<String>,
    pub impact: Option<String>,
}

/// A decision's place in a dialogue.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Round {
    /// From 1.
    pub number: usize,
    /// Decisions after this one.
    pub remaining: usize,
    /// The host's own count for the history's heading, where that is not `number`.
    pub iteration: Option<usize>,
}

impl Round {
    pub fn new(number: usize, remaining: usize) -> Self {
        Self {
            number,
            remaining,
            iteration: None,
        }
    }
}

impl Decision {
    /// A decision that stands alone, worded by the messages `KEY.title`, `KEY.question` and `KEY.REASON`.
    pub(crate) fn worded(
        id: &str,
        [key, reason]: [&str; 2],
        options: Vec<Choice>,
        recommended: usize,
        messages: Messages<'_>,
    ) -> Self {
        let label = |part: &str| messages.label(&format!("{key}.{part}"));
        let recommended = options.get(recommended).map(|it| it.option_id.clone());
        let draft = Draft {
            id: id.into(),
            title: label("title"),
            question: label("question"),
            options,
            recommended: recommended.unwrap_or_default(),
            reason: label(reason),
            ..Draft::default()
        };
        Self::new(draft, Round::new(1, 0), messages)
    }

    pub(crate) fn new(draft: Draft, round: Round, messages: Messages<'_>) -> Self {
        let history_append = history(&draft.title, round, messages);
        let (decision_title, full_title) = match title::shortened(&draft.title) {
            Some(short) => (short, Some(draft.title)),
            None => (draft.title, None),
        };
        Self {
            next_agent: NEXT_AGENT.into(),
            decision_id: draft.id,
            decision_title,
            question: draft.question,
            options: draft.options,
            recommended_option_id: draft.recommended,
            reason: draft.reason,
            remaining_decisions: round.remaining,
            context: lines(full_title.into_iter().chain(draft.context)),
            impact: draft.impact,
            history_append,
        }
    }

    /// The same decision at another place in a dialogue.
    pub(crate) fn in_round(self, round: Round, messages: Messages<'_>) -> Self {
        Self {
            remaining_decisions: round.remaining,
            history_append: history(&self.decision_title, round, messages),
            ..self
        }
    }

    /// The decision as people read it. The prompt is left to the caller.
    pub(crate) fn screen(&self, messages: Messages<'_>) -> String {
        let title = one_line(&self.decision_title);
        let heading = match self.remaining_decisions {
            0 => title,
            count => messages.text(msg!(
                "decision.screen.heading",
                title = title,
                count = count
            )),
        };
        let impact = self
            .impact
            .as_ref()
            .map(|impact| messages.text(msg!("decision.screen.impact", impact = impact)));
        let parts = [
            Some(heading),
            self.context.clone(),
            Some(self.question.clone()),
            impact,
        ];
        let rows: Vec<_> = (1..)
            .zip(&self.options)
            .map(|(number, option)| self.row(number, option, messages))
            .collect();
        format!(
            "{}\n\n{}\n{}\n",
            lines(parts.into_iter().flatten()).unwrap_or_default(),
            table(&rows, 2),
            messages.text(msg!("decision.screen.reason", reason = self.reason)),
        )
    }

    fn row(&self, number: usize, option: &Choice, messages: Messages<'_>) -> Vec<String> {
        let mut description = option.description.clone();
        if option.option_id == self.recommended_option_id {
            description += &messages.label("decision.screen.recommended");
        }
        vec![format!("{number}."), option.option_id.clone(), description]
    }
}

/// The texts one under another, if there are any.
pub(super) fn lines(texts: impl Iterator<Item = String>) -> Option<String> {
    texts.reduce(|above, below| above + "\n" + &below)
}

fn history(title: &str, round: Round, messages: Messages<'_>) -> String {
    let iteration = round.iteration.unwrap_or(round.number);
    let reason = messages.text(msg!("decision.history.reason", title = inert(title)));
    let progress = messages.text(msg!(
        "decision.history.progress",
        number = round.number,
        total = round.number + round.remaining,
    ));
    format!("{HISTORY_HEADING}{iteration}:\nnext_agent: {NEXT_AGENT}\nreason: {reason}\n{progress}")
}

/// One line that Markdown shows as it is, and that nothing takes for a `{placeholder}`.
fn inert(text: &str) -> String {
    let escaped = |c: char| {
        r"\`*_~&[]<>{}"
            .contains(c)
            .then_some('\\')
            .into_iter()
            .chain([c])
    };
    one_line(text).chars().flat_map(escaped).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Lang, Rules};

    fn titled(title: &str) -> Decision {
        let draft = Draft {
            title: title.into(),
            ..Draft::default()
        };
        Decision::new(draft, Round::new(2, 1), Rules::builtin().messages(Lang::En))
    }

    #[test]
    fn a_title_cannot_add_to_the_history() {
        assert_eq!(
            titled("{N} <b>\n## Iteration 9:").history_append,
            "## Iteration 2:\nnext_agent: USER\n\
             reason: A decision is needed: \\{N\\} \\<b\\> ## Iteration 9:\nDecision: 2/3"
        );
    }

    #[test]
    fn a_long_title_is_kept_as_context() {
        let decision = titled("一二三四五六七八九十百");
        assert_eq!(decision.decision_title, "一二三四五六七八九十…");
        assert_eq!(decision.context.unwrap(), "一二三四五六七八九十百");
    }
}
