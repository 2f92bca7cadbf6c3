//! The two languages that yitu speaks.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The language of messages and screens.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Lang {
    /// English.
    #[default]
    En,
    /// Chinese.
    Zh,
}

impl Lang {
    /// Chinese for any text with a Han character, since mixed text comes from Chinese speakers.
    pub fn of(text: &str) -> Self {
        if text.chars().any(crate::pack::text::script::is_han) {
            Self::Zh
        } else {
            Self::En
        }
    }
}
