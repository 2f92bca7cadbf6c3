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
    /// Letters that every match begins with, folded. A text without them is spared the regex.
    pub opening: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Shape {
    pub fn new(symbol: Symbol, pattern: &str) -> Result<Self, regex::Error> {
        Ok(Self {
            symbol,
            is_value: false,
            pattern: pattern.into(),
            opening: opening(pattern),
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

fn opening(pattern: &str) -> String {
    let rest = pattern.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let letters = pattern.len() - rest.len();
    let sure = match rest.starts_with(['?', '*', '{']) {
        _ if rest.contains('|') => 0,
        true => letters.saturating_sub(1),
        false => letters,
    };
    pattern[..sure].to_ascii_lowercase()
}

fn caseless(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).case_insensitive(true).build()
}

#[cfg(test)]
mod tests {
    use super::opening;

    #[test]
    fn an_opening_has_only_the_letters_that_every_match_has() {
        let patterns = [r"INC-\d+", r"ids?\d", r"v{0,1}\d", r"bug\d|task\d", r"\d+"];
        assert_eq!(patterns.map(opening), ["inc", "id", "", "", ""]);
    }
}
