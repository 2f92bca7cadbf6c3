//! States: how one is spelled, and what it means for selecting.

use crate::rules::Rules;

/// Reported for a story whose state is empty.
const UNKNOWN: &str = "unknown";

/// What a state means, however it is spelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Done,
    Backlog,
    /// Written up, and waiting for a developer.
    Ready,
    InProgress,
    InReview,
    Blocked,
    /// Dropped for good.
    Cancelled,
    /// Dropped for now.
    Deferred,
    /// In no list, and so never taken for done.
    Unknown,
}

impl Class {
    /// As the field `story_states` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Backlog => "backlog",
            Self::Ready => "ready",
            Self::InProgress => "in_progress",
            Self::InReview => "in_review",
            Self::Blocked => "blocked",
            Self::Cancelled | Self::Deferred | Self::Unknown => "other",
        }
    }

    pub fn is_dropped(self) -> bool {
        matches!(self, Self::Cancelled | Self::Deferred)
    }

    pub fn is_incomplete(self) -> bool {
        self != Self::Done && !self.is_dropped()
    }
}

const LISTS: [(Class, &str); 8] = [
    (Class::Done, "board.states.done"),
    (Class::Backlog, "board.states.backlog"),
    (Class::Ready, "board.states.ready"),
    (Class::InProgress, "board.states.in_progress"),
    (Class::InReview, "board.states.in_review"),
    (Class::Blocked, "board.states.blocked"),
    (Class::Cancelled, "board.states.cancelled"),
    (Class::Deferred, "board.states.deferred"),
];

/// The spellings that the rules know.
#[derive(Debug, Clone, Default)]
pub(super) struct States {
    whole: Vec<(String, Class)>,
    /// `blocked-`, from `blocked-*`.
    prefixes: Vec<(String, Class)>,
}

impl States {
    pub fn new(rules: &Rules) -> Self {
        let mut states = Self::default();
        for (class, list) in LISTS {
            for listed in rules.list(list) {
                match listed.strip_suffix("-*") {
                    Some(start) => states.prefixes.push((spelling(start) + "-", class)),
                    None => states.whole.push((spelling(listed), class)),
                }
            }
        }
        states
    }

    pub fn class(&self, state: &str) -> Class {
        let whole = self.whole.iter().find(|(known, _)| known == state);
        let by_prefix = || self.prefixes.iter().find(|(p, _)| state.starts_with(p));
        whole.or_else(by_prefix).map_or(Class::Unknown, |hit| hit.1)
    }
}

/// Tidies a state as written: `Done ✅ (note)` is `done`, and `Won't do` is `wont-do`.
pub(super) fn spelling(written: &str) -> String {
    let is_gap = |c: char| matches!(c, '-' | '_') || c.is_whitespace() && c != '\n';
    let lower = written.to_lowercase().replace(['\'', '’'], "");
    let from_word = lower.trim_start_matches(|c: char| !c.is_alphanumeric());
    let mut runs = from_word.split(|c: char| !(c.is_alphanumeric() || is_gap(c) || c == '.'));
    let words = runs.next().unwrap_or_default().split(is_gap);
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    match words.join("-").trim_end_matches(['-', '.']) {
        "" | "null" => UNKNOWN.into(),
        state => state.into(),
    }
}
