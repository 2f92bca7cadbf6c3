//! The Intent Expansion Card: what was understood, spelt out so that it can be checked.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use super::checks::Checks;
use super::intent::Intent;
use super::judge::{Judged, Ranking};
use super::profile::Profile;
use crate::engine::confidence::Level;
use crate::engine::weigh::APPLIES;
use crate::gate::id;
use crate::pack::text::problem::msg;
use crate::rules::Messages;

/// Routes ruled out that a card lists.
const ALTERNATIVES: usize = 3;

/// What a message asks for, field by field. A field with no evidence says so.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Card {
    /// The first reading, from the message's own words.
    pub semantic: String,
    /// The project and its root.
    pub project: String,
    /// Whether it carries on existing work.
    pub continuity: String,
    /// The final workflow and its subtype.
    pub action: String,
    /// The modules or subjects that it touches.
    pub domain: String,
    /// Which of source, config, docs, memory, report and deployment it affects.
    pub artifact_impact: String,
    /// The gravest risk that its words show.
    pub risk: Risk,
    /// What the host is asked to do, and where that falls back.
    pub host_capability: String,
    /// How the result should be checked.
    pub validation_route: String,
    /// How sure the route is.
    pub confidence: Level,
    /// The nearest routes that were ruled out.
    pub alternatives: Vec<Alternative>,
}

/// The gravest risk that a message's words show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Risk {
    /// It would destroy data or history.
    Destructive,
    /// It touches secrets, permissions or authentication.
    Security,
    /// It touches production, money or a schema.
    HighRisk,
    /// Nothing in its words shows a risk.
    Normal,
}

impl Risk {
    /// Its id, as JSON has it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Destructive => "destructive",
            Self::Security => "security",
            Self::HighRisk => "high-risk",
            Self::Normal => "normal",
        }
    }

    pub(super) fn of(judged: &Judged<'_>) -> Self {
        let is_shown = |risk: &Self| {
            let kinds = judged.listed(&format!("route.risk.{}", risk.as_str()));
            judged.totals.shows(kinds)
        };
        let gravest_first = [Self::Destructive, Self::Security, Self::HighRisk];
        let risk = gravest_first.into_iter().find(is_shown);
        risk.unwrap_or(Self::Normal)
    }
}

/// A route that was ruled out.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Alternative {
    /// The route.
    pub intent: Intent,
    /// Why it lost.
    pub reason: String,
}

/// What a card is written from.
pub(super) struct Facts<'a> {
    pub judged: &'a Judged<'a>,
    pub ranking: &'a Ranking,
    pub first_reading: Intent,
    pub intent: Intent,
    pub confidence: Level,
    pub profile: &'a Profile,
    /// The entries of the profile that the message names.
    pub named: &'a Profile,
    pub checks: &'a Checks,
    pub root: Option<&'a Path>,
    pub messages: Messages<'a>,
}

impl Facts<'_> {
    pub fn card(&self) -> Card {
        let rivals = self.ranking.rivals(self.intent).take(ALTERNATIVES);
        let subtype = self.judged.subtype(self.intent);
        let action = [Some(self.intent.as_str()), subtype].into_iter().flatten();
        Card {
            semantic: self.semantic(),
            project: self.project(),
            continuity: self.continuity(),
            action: action.collect::<Vec<_>>().join(" / "),
            domain: self.domain(),
            artifact_impact: self.or_unknown(self.artifacts()),
            risk: Risk::of(self.judged),
            host_capability: self.or_unknown(self.host()),
            validation_route: self.validation(),
            confidence: self.confidence,
            alternatives: rivals.map(|rival| self.alternative(rival)).collect(),
        }
    }

    fn or_unknown<T: AsRef<str>>(&self, items: impl IntoIterator<Item = T>) -> String {
        let joined = Some(self.messages.join(items)).filter(|text| !text.is_empty());
        joined.unwrap_or_else(|| self.messages.label("route.no_evidence"))
    }

    fn semantic(&self) -> String {
        let grounds = self.judged.grounds(self.first_reading);
        self.messages.text(msg!(
            "route.card.reading",
            intent = self.first_reading,
            words = self.or_unknown(quoted(&grounds))
        ))
    }

    fn project(&self) -> String {
        let root = self.root.map(|root| root.display().to_string());
        let project = self.or_unknown(self.profile.name.iter().chain(&root));
        match self.messages.join(self.named.all("services")) {
            services if services.is_empty() => project,
            services => self.messages.text(msg!(
                "route.card.crosses",
                project = project,
                services = services
            )),
        }
    }

    fn host(&self) -> Option<String> {
        let handoff = self.checks.handoff.as_ref()?;
        let mode = id(&handoff.selected_portable_decision);
        Some(match handoff.fallback.reason_code {
            Some(code) => {
                self.messages
                    .text(msg!("route.card.host", mode = mode, code = id(&code)))
            }
            None => mode,
        })
    }

    fn continuity(&self) -> String {
        if let Some(name) = self.checks.task() {
            return self.messages.text(msg!("route.card.task", name = name));
        }
        let mut words = self.judged.quote(self.judged.listed("route.continuity"));
        let known = self.named.all("open_bugs").chain(self.named.all("planned"));
        words.extend(known.map(str::to_owned));
        if words.is_empty() {
            return self.or_unknown(words);
        }
        let words = self.messages.join(quoted(&words));
        self.messages
            .text(msg!("route.card.continues", words = words))
    }

    fn domain(&self) -> String {
        let modules: Vec<&str> = self.named.all("modules").collect();
        if modules.is_empty() {
            return self.or_unknown(self.judged.quote(self.judged.listed("route.domain")));
        }
        self.or_unknown(modules)
    }

    fn artifacts(&self) -> Vec<&str> {
        if matches!(self.intent, Intent::Analyze | Intent::Audit) {
            return vec!["report"];
        }
        let mut artifacts = self.judged.rules.list("route.artifacts");
        artifacts.retain(|name| self.judged.points(name) >= APPLIES);
        artifacts.retain(|name| self.intent.changes_files() || *name != "source");
        artifacts
    }

    fn validation(&self) -> String {
        let is_docs = self.checks.docs.is_some() && self.intent == Intent::Dev;
        let general = match is_docs {
            true => self.messages.label("route.validation.docs"),
            false => self
                .intent
                .worded("validation", self.judged.pack, self.messages),
        };
        let own = self.profile.all("validation");
        let own = own.filter(|_| self.intent.changes_files() && !is_docs);
        self.messages
            .join([general.as_str()].into_iter().chain(own))
    }

    fn alternative(&self, intent: Intent) -> Alternative {
        let grounds = self.judged.grounds(intent);
        let reason = if grounds.is_empty() {
            intent.worded("lacks", self.judged.pack, self.messages)
        } else {
            self.messages.text(msg!(
                "route.outweighed",
                words = self.messages.join(quoted(&grounds)),
                winner = self.intent
            ))
        };
        Alternative { intent, reason }
    }
}

pub(super) fn quoted(phrases: &[String]) -> impl Iterator<Item = String> {
    phrases.iter().map(|phrase| format!("“{phrase}”"))
}
