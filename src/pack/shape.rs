//! A token shape of a pack's own, such as a version or a ticket id.

use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::lexicon::Symbol;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub symbol: Symbol,
    /// Whether what it matches is a value, and not merely a word of a class.
    pub is_value: bool,
    pattern: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Shape {
    pub fn new(symbol: Symbol, pattern: &str) -> Result<Self, regex::Error> {
        Ok(Self {
            symbol,
            is_value: false,
            pattern: pattern.into(),
            compiled: Some(caseless(pattern)?).into(),
        })
    }

    pub fn of_values(self) -> Self {
        Self {
            is_value: true,
            ..self
        }
    }

    /// Compiled on first use. It compiled when the pack did.
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled
            .get_or_init(|| caseless(&self.pattern).ok())
            .as_ref()
    }
}

fn caseless(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).case_insensitive(true).build()
}
