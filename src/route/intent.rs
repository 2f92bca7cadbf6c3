//! The routes, and the two tags of a chat.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::pack::Pack;
use crate::pack::text::problem::msg;
use crate::rules::Messages;

/// The workflow that a message calls for: `dev`, `fix`, `analyze`, `audit`, `self-fix`, `chat`,
/// `resume`, `other`, or one that a team's table declares.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "String", into = "String")]
#[non_exhaustive]
pub enum Intent {
    /// Build, refactor, optimise, migrate or document something.
    Dev,
    /// Restore behaviour that is wrong.
    Fix,
    /// Investigate, and give a conclusion.
    Analyze,
    /// Review item by item, until nothing new is found.
    Audit,
    /// Mend a fault in the agent's own rule files.
    SelfFix,
    /// Answer or explain, with no file changed and no task run.
    Chat,
    /// Carry on with interrupted work.
    Resume,
    /// Anything else: running, deploying, git, planning.
    Other,
    /// One that a team's table declares.
    Own(OwnIntent),
}

/// The name of a team's own intent, which [`Intent::as_str`] gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct OwnIntent(&'static str);

impl Intent {
    const BUILT_IN: [Self; 8] = [
        Self::Fix,
        Self::Dev,
        Self::Chat,
        Self::Analyze,
        Self::Audit,
        Self::Other,
        Self::Resume,
        Self::SelfFix,
    ];

    /// Its id, as JSON has it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Dev => "dev",
            Self::Fix => "fix",
            Self::Analyze => "analyze",
            Self::Audit => "audit",
            Self::SelfFix => "self-fix",
            Self::Chat => "chat",
            Self::Resume => "resume",
            Self::Other => "other",
            Self::Own(OwnIntent(name)) => name,
        }
    }

    /// Whether its workflow is known to end in changed files.
    pub fn changes_files(self) -> bool {
        matches!(self, Self::Dev | Self::Fix | Self::SelfFix)
    }

    /// The intent of this id. A team's id is kept for good, once, so that an intent stays `Copy`.
    pub(crate) fn of(id: &str) -> Self {
        static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let built_in = Self::BUILT_IN.into_iter().find(|it| it.as_str() == id);
        built_in.unwrap_or_else(|| {
            let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
            let name = kept
                .get(id)
                .copied()
                .unwrap_or_else(|| id.to_owned().leak());
            kept.insert(name);
            Self::Own(OwnIntent(name))
        })
    }

    pub(super) fn is_own(self) -> bool {
        matches!(self, Self::Own(_))
    }

    /// Its message on a topic. A team's own intents share one, which may hold the label.
    pub(super) fn worded(self, topic: &str, pack: &Pack, messages: Messages<'_>) -> String {
        match pack.intents.named(self.as_str()).filter(|_| self.is_own()) {
            Some(id) => {
                let label = messages.wording(&pack.intents.all[id].label);
                messages.text(msg!(format!("route.{topic}.own"), label = label))
            }
            None => messages.label(&format!("route.{topic}.{self}")),
        }
    }
}

impl From<String> for Intent {
    fn from(id: String) -> Self {
        Self::of(&id)
    }
}

impl From<Intent> for String {
    fn from(intent: Intent) -> Self {
        intent.as_str().into()
    }
}

impl fmt::Display for Intent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// How to answer a chat about the agent's own rules. It names no further workflow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChatTag {
    /// It asks where a rule comes from, or why it is as it is.
    SpecExplanation,
    /// It asks how the rules could be better.
    SpecImprovement,
}

impl ChatTag {
    pub(crate) const ALL: [Self; 2] = [Self::SpecExplanation, Self::SpecImprovement];

    /// Its id, as JSON has it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::SpecExplanation => "spec_explanation",
            Self::SpecImprovement => "spec_improvement",
        }
    }
}
