//! Confidence: one, less the cost of each open doubt.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Doubt;
use crate::base::by_name::ByName;
use crate::pack::field::FieldId;
use crate::pack::{Pack, Thresholds};

/// How far a reading can be trusted.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// Probably wrong, or incomplete.
    Low,
    /// Plausible, but a person should look.
    Medium,
    /// Safe to act on unasked.
    High,
}

/// A level, and the score that it comes from.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Score {
    /// Where the score stands among the pack's thresholds.
    pub level: Level,
    /// From 0 to 1. It ranks readings; it is not a probability.
    pub score: f64,
}

/// The confidence in a whole reading, and in each field that it states.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Confidence {
    /// Where the score stands among the pack's thresholds.
    pub level: Level,
    /// From 0 to 1. It ranks readings; it is not a probability.
    pub score: f64,
    /// By field name.
    pub fields: ByName<Score>,
}

impl Level {
    /// `high`, `medium` or `low`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

impl Default for Score {
    fn default() -> Self {
        Self::NONE
    }
}

impl Score {
    /// For what a person or a file has settled.
    pub(crate) const CERTAIN: Self = Self {
        level: Level::High,
        score: 1.0,
    };

    /// For what could not be read at all.
    pub(crate) const NONE: Self = Self {
        level: Level::Low,
        score: 0.0,
    };

    pub(crate) fn new(score: f64, thresholds: Thresholds) -> Self {
        let score = super::weigh::rounded(score.clamp(0.0, 1.0));
        let level = match score {
            _ if score >= thresholds.high => Level::High,
            _ if score >= thresholds.medium => Level::Medium,
            _ => Level::Low,
        };
        Self { level, score }
    }

    pub(crate) fn short_of_high(thresholds: Thresholds) -> Self {
        Self {
            level: Level::Medium,
            ..Self::new(thresholds.high - 0.01, thresholds)
        }
    }

    /// The less sure of two.
    pub(crate) fn min(self, other: Self) -> Self {
        Self {
            level: self.level.min(other.level),
            score: self.score.min(other.score),
        }
    }

    pub(crate) fn after<'d>(doubts: impl Iterator<Item = &'d Doubt>, pack: &Pack) -> Self {
        let (mut cost, mut unread, mut is_bound) = (0.0, 0.0_f64, false);
        for doubt in doubts {
            let own = pack.penalty(doubt.cause).cost;
            is_bound |= doubt.is_binding;
            // All that is unread is one question, and is priced once.
            match doubt.cause.is_unread() {
                true => unread = unread.max(own),
                false => cost += own,
            }
        }
        let ceiling = if is_bound {
            pack.thresholds.high - 0.01
        } else {
            1.0
        };
        let score = Self::new(ceiling.min(1.0 - cost - unread), pack.thresholds);
        let most = if is_bound { Level::Medium } else { Level::High };
        Self {
            level: score.level.min(most),
            ..score
        }
    }

    pub(crate) fn of_field<'d>(
        field: FieldId,
        doubts: impl Iterator<Item = &'d Doubt>,
        pack: &Pack,
    ) -> Self {
        Self::after(doubts.filter(|doubt| doubt.field == Some(field)), pack)
    }
}

impl Confidence {
    pub(crate) fn new(whole: Score, fields: impl IntoIterator<Item = (Arc<str>, Score)>) -> Self {
        Self {
            level: whole.level,
            score: whole.score,
            fields: fields.into_iter().collect(),
        }
    }

    /// For a request that could not be read at all.
    pub(crate) fn none() -> Self {
        Self::new(Score::NONE, [])
    }
}
