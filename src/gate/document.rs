//! Two checks of a finished document: whether it keeps to its audience, and how high it flies.

use schemars::JsonSchema;
use serde::Serialize;

use super::audience::{Audience, Surface};
use super::signs::{Sign, Signs, quotes};
use super::{Status, Verdict, check_size};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::limits::GATED_BYTES;
use crate::pack::text::problem::{Message, msg};
use crate::rules::Rules;

const TOPIC: &str = "page";

/// Whether a document keeps to its audience.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Drift {
    Ok,
    #[serde(rename = "drift-maintainer-on-user")]
    MaintainerOnUser,
    #[serde(rename = "drift-no-dev-path")]
    NoDevPath,
    NotApplicable,
}

/// Whether a document opens with what its reader wants to do.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Altitude {
    Ok,
    OkReferenceDense,
    FunctionInventoryAsGuide,
    ConceptDumpNoTask,
    NotApplicable,
}

impl Status for Drift {
    fn passes(self) -> bool {
        matches!(self, Self::Ok | Self::NotApplicable)
    }
}

impl Status for Altitude {
    fn passes(self) -> bool {
        !matches!(
            self,
            Self::FunctionInventoryAsGuide | Self::ConceptDumpNoTask
        )
    }
}

/// Checks that a document written for `audience` gives that audience a way in.
pub(crate) fn drift(
    body: &str,
    audience: Audience,
    rules: &Rules,
    lang: Lang,
) -> Result<Verdict<Drift>, Error> {
    check_size(body, GATED_BYTES)?;
    let body = body.trim_start();
    let signs = Signs::read(body, TOPIC, rules)?;
    let opening = opening(body, rules.weight("gate.drift.opening_chars"));
    let mut checklists = signs.named("release_checklist");
    let leads_with_checklist = checklists.any(|sign| starts_a_line(sign, opening));
    let (status, key, shown) = match audience {
        _ if body.is_empty() => (Drift::NotApplicable, "gate.empty", ""),
        Audience::PublicUser if leads_with_checklist => (
            Drift::MaintainerOnUser,
            "gate.drift.checklist",
            "release_checklist",
        ),
        Audience::PublicUser if signs.has("maintainer") && !signs.has("usage") => {
            (Drift::MaintainerOnUser, "gate.drift.no_usage", "maintainer")
        }
        Audience::PublicUser => (Drift::Ok, "gate.drift.ok", "usage"),
        Audience::MaintainerDev if signs.has("dev_path") => {
            (Drift::Ok, "gate.drift.ok", "dev_path")
        }
        Audience::MaintainerDev => (Drift::NoDevPath, "gate.drift.no_dev_path", ""),
        Audience::Ambiguous | Audience::Multi => {
            (Drift::NotApplicable, "gate.drift.no_audience", "")
        }
    };
    Ok(Verdict::new(
        status,
        msg!(key),
        signs.quotes(shown),
        rules.messages(lang),
    ))
}

/// Checks that a user's document opens with tasks, rather than with functions or concepts.
pub(crate) fn altitude(
    body: &str,
    surface: Surface,
    rules: &Rules,
    lang: Lang,
) -> Result<Verdict<Altitude>, Error> {
    check_size(body, GATED_BYTES)?;
    let text = opening(body.trim(), rules.weight("gate.altitude.opening_chars"));
    let head = Head {
        text,
        signs: Signs::read(text, TOPIC, rules)?,
        calls: calls(text),
        rules,
    };
    let (status, reason, evidence) = match surface {
        _ if text.is_empty() => (Altitude::NotApplicable, msg!("gate.empty"), Vec::new()),
        Surface::Guide | Surface::Readme => head.as_guide(),
        Surface::Reference => head.as_reference(),
        _ => (
            Altitude::NotApplicable,
            msg!("gate.altitude.other_surface"),
            Vec::new(),
        ),
    };
    Ok(Verdict::new(status, reason, evidence, rules.messages(lang)))
}

/// The opening of a document.
struct Head<'a> {
    text: &'a str,
    signs: Signs<'a>,
    calls: Vec<&'a str>,
    rules: &'a Rules,
}

type Finding = (Altitude, Message, Vec<String>);

impl Head<'_> {
    fn as_guide(&self) -> Finding {
        let has_task = self.signs.has("task");
        if !has_task && self.reaches(self.calls.len(), "inventory_calls") {
            return inventory("gate.altitude.inventory", &self.calls);
        }
        if let Some(calls) = self.bare_quick_start() {
            return inventory("gate.altitude.bare_quick_start", &calls);
        }
        let is_abstract = self.signs.has("architecture")
            && self.reaches(self.text.chars().count(), "concept_chars")
            && !self.reaches(self.calls.len(), "concrete_calls");
        if is_abstract && !has_task {
            let (reason, words) = (
                msg!("gate.altitude.concepts"),
                self.signs.quotes("architecture"),
            );
            return (Altitude::ConceptDumpNoTask, reason, words);
        }
        (
            Altitude::Ok,
            msg!("gate.altitude.ok"),
            self.signs.quotes("task"),
        )
    }

    fn as_reference(&self) -> Finding {
        let is_explained = self.signs.has("purpose") || self.signs.has("task");
        if !is_explained && self.reaches(self.calls.len(), "reference_calls") {
            inventory("gate.altitude.bare_reference", &self.calls)
        } else if self.reaches(self.calls.len(), "inventory_calls") {
            (
                Altitude::OkReferenceDense,
                msg!("gate.altitude.dense"),
                Vec::new(),
            )
        } else {
            (Altitude::Ok, msg!("gate.altitude.ok"), Vec::new())
        }
    }

    /// The calls of a quick start that lists them where the reader has installed nothing.
    fn bare_quick_start(&self) -> Option<Vec<&str>> {
        let reach = self.rules.weight("gate.altitude.quick_start_chars");
        let sections = self.signs.named("quick_start");
        let mut lists = sections.map(|sign| calls(opening(&self.text[sign.bytes.end..], reach)));
        let list = lists.find(|calls| self.reaches(calls.len(), "inventory_calls"));
        list.filter(|_| !self.signs.has("install"))
    }

    fn reaches(&self, count: usize, threshold: &str) -> bool {
        count as f64 >= self.rules.weight(&format!("gate.altitude.{threshold}"))
    }
}

fn inventory(key: &'static str, calls: &[&str]) -> Finding {
    let (reason, names) = (
        msg!(key, count = calls.len()),
        quotes(calls.iter().copied()),
    );
    (Altitude::FunctionInventoryAsGuide, reason, names)
}

fn opening(text: &str, characters: f64) -> &str {
    let cut = text.char_indices().nth(characters as usize);
    cut.map_or(text, |(at, _)| &text[..at])
}

/// Whether a sign lies in `opening`, after nothing on its line but marks and numbering.
fn starts_a_line(sign: &Sign<'_>, opening: &str) -> bool {
    let line = (opening.get(..sign.bytes.start)).and_then(|before| before.rsplit('\n').next());
    line.is_some_and(|before| !before.contains(char::is_alphabetic))
}

/// The names that are called, as in `open(path)`. A plural's `(s)` and a gloss in Chinese are no calls.
fn calls(text: &str) -> Vec<&str> {
    let called = |(at, _): (usize, &str)| {
        let (before, after) = text.split_at(at);
        let name = before
            .rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            .next()?;
        let has_arguments =
            after[1..].starts_with(|c: char| c.is_ascii()) && !after.starts_with("(s)");
        (has_arguments && name.starts_with(|c: char| !c.is_ascii_digit())).then_some(name)
    };
    text.match_indices('(').filter_map(called).collect()
}
