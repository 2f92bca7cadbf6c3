//! What is checked beside the intent: tasks under the root, docs audience, records and the hand-off.

use jiff::ZonedDateTime;
use schemars::JsonSchema;
use serde::Serialize;

use super::dialogue::Dialogue;
use super::intent::Intent;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::gate::audience::{self, DocsAudience};
use crate::gate::governance::{self, Intake};
use crate::gate::handoff::Handoff;
use crate::resume::{self, Belonging, Outcome, Resumer, Resumption, Root};
use crate::rules::Rules;

/// The findings that bear on a message. Their decisions and warnings move to the result's own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Checks {
    /// What became of a request to carry on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<Resumption>,
    /// With several active tasks under the root, the one that the message is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub belongs_to: Option<Belonging>,
    /// Who the documentation is for, where some is to be written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub docs: Option<DocsAudience>,
    /// What is to go into the governance ledgers, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub governance: Option<Intake>,
    /// How a host should take the work up. Chat and resume have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub handoff: Option<Handoff>,
}

impl Checks {
    /// The resumption that forbids starting any work, if there is one.
    pub(super) fn hold(&self) -> Option<&Resumption> {
        let resume = self.resume.as_ref();
        resume.filter(|resume| resume.outcome == Outcome::Hold)
    }

    pub(super) fn allow_work(&self) -> bool {
        self.hold().is_none() && self.docs.as_ref().is_none_or(|docs| !docs.fail_closed)
    }

    pub(super) fn take_warnings(&mut self) -> Vec<Diagnostic> {
        let resume = self.resume.iter_mut().map(|found| &mut found.warnings);
        let belonging = self.belongs_to.iter_mut().map(|found| &mut found.warnings);
        resume.chain(belonging).flat_map(std::mem::take).collect()
    }

    /// The name of the task that is resumed, or that the message belongs to.
    pub(super) fn task(&self) -> Option<&str> {
        let resume = self.resume.as_ref();
        let resumed = resume.and_then(|resume| resume.task.as_ref()?.candidate.as_ref());
        let owner = || self.belongs_to.as_ref()?.task.as_ref();
        Some(&resumed.or_else(owner)?.display_name)
    }
}

/// One message, and what the checks need to know.
pub(super) struct Checker<'a> {
    pub message: &'a str,
    /// Something is to be made or altered, whatever the intent of the whole.
    pub orders_a_change: bool,
    pub root: Option<&'a Root>,
    pub rules: &'a Rules,
    pub lang: Lang,
}

impl Checker<'_> {
    /// Checks a request to carry on: one in so many words, or one that `seems` so on the evidence.
    pub fn resume(
        &self,
        seems: bool,
        dialogue: &mut Dialogue<'_>,
    ) -> Result<Option<Resumption>, Error> {
        // Finding the time zone takes a while, and with no root the date is never used.
        let today = self.root.map(|_| ZonedDateTime::now().date());
        let resumer = Resumer {
            root: self.root,
            today: today.unwrap_or_default(),
            rules: self.rules,
            messages: self.rules.messages(self.lang),
        };
        let mut found = match resumer.resume(self.message)? {
            Some(found) if !seems || found.outcome != Outcome::FallThrough => found,
            None if !seems => return Ok(None),
            _ => resumer.implied(self.message)?,
        };
        match dialogue.put(found.decision.take()) {
            Some(option) => resumer.answered(found, &option).map(Some),
            None => Ok(Some(found)),
        }
    }

    /// The checks that follow from the final route, but for the hand-off.
    pub fn after(
        &self,
        intent: Intent,
        resume: Option<Resumption>,
        dialogue: &mut Dialogue<'_>,
    ) -> Result<Checks, Error> {
        let Self {
            message,
            rules,
            lang,
            ..
        } = *self;
        let mut checks = Checks::default();
        let is_new_work = resume.is_none() && intent != Intent::Chat;
        if let Some(root) = self.root.filter(|_| is_new_work) {
            checks.belongs_to = resume::belonging(message, root, rules, lang)?;
        }
        if let Some(belonging) = &mut checks.belongs_to
            && let Some(option) = dialogue.put(belonging.decision.take())
        {
            belonging.settle(&option, rules.messages(lang));
        }
        if intent == Intent::Dev || intent != Intent::Chat && self.orders_a_change {
            checks.docs = audience::of_message(message, rules, lang)?;
        }
        if let Some(docs) = &mut checks.docs
            && let Some(option) = dialogue.put(docs.decision.take())
        {
            docs.settle(&option, rules.messages(lang));
        }
        let mut intake = governance::assess(message, rules, lang)?;
        if let Some(option) = dialogue.put(intake.decision.take()) {
            intake.settle(&option, rules, lang)?;
        }
        checks.governance = (!message.trim().is_empty()).then_some(intake);
        Ok(Checks { resume, ..checks })
    }
}
