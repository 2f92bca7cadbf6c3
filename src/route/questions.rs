//! The three questions: their answers, and the words that bear them out.

use schemars::JsonSchema;
use serde::Serialize;

use super::intent::Intent;
use super::judge::Judged;

/// The answers to the three questions. If any points to a change, the intent is one that changes files.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Questions {
    /// Is the final purpose a change, or a conclusion?
    pub purpose: Finding,
    /// Is analysis the means to a change, or the end?
    pub analysis: Finding,
    /// Must any file be changed, made or deleted?
    pub files: Finding,
}

/// The answer to one question.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// Which way it points.
    pub points_to: Leaning,
    /// The phrases that say so, as typed. With none, the answer only follows from the intent.
    pub evidence: Vec<String>,
}

/// Which way an answer points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Leaning {
    /// A change is the purpose, analysis is its means, or files must change.
    Change,
    /// A conclusion is the purpose, analysis is the end, or no file need change.
    Analysis,
    /// The message asks for no such thing either way.
    Neither,
}

impl Leaning {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Change => "change",
            Self::Analysis => "analysis",
            Self::Neither => "neither",
        }
    }
}

impl Questions {
    /// `None` for chat and resume, which are settled before the questions are put, and for a team's own.
    pub(super) fn of(intent: Intent, judged: &Judged<'_>) -> Option<Self> {
        let leaning = match intent {
            Intent::Chat | Intent::Resume | Intent::Own(_) => return None,
            Intent::Dev | Intent::Fix | Intent::SelfFix => Leaning::Change,
            Intent::Analyze | Intent::Audit => Leaning::Analysis,
            Intent::Other => Leaning::Neither,
        };
        let answer = |question: &str| {
            let key = format!("route.question.{question}.{}", leaning.as_str());
            Finding {
                points_to: leaning,
                evidence: judged.quote(judged.listed(&key)),
            }
        };
        let mut analysis = answer("analysis");
        if leaning == Leaning::Change && analysis.evidence.is_empty() {
            analysis.points_to = Leaning::Neither;
        }
        Some(Self {
            purpose: answer("purpose"),
            analysis,
            files: answer("files"),
        })
    }

    pub(super) fn each(&self) -> [(&'static str, &Finding); 3] {
        [
            ("purpose", &self.purpose),
            ("analysis", &self.analysis),
            ("files", &self.files),
        ]
    }
}
