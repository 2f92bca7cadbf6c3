//! How often a pack is right, how often at each level, and what it takes for what.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::engine::confidence::Level;
use crate::pack::text::problem::msg;
use crate::rules::Messages;

/// The confusions that are listed.
const MOST_CONFUSIONS: usize = 5;

/// How one labelled text was read.
#[derive(Debug)]
pub(crate) struct Mark {
    pub is_right: bool,
    pub level: Level,
    /// The intent that it has and the one that it was given, where it has a label.
    pub intents: Option<[Option<String>; 2]>,
}

/// How a set of labelled texts was read.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Scorecard {
    #[serde(flatten)]
    pub all: Count,
    pub high: Count,
    pub medium: Count,
    pub low: Count,
    /// The commonest mistakes of intent, most first.
    pub confusions: Vec<Confusion>,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub(crate) struct Count {
    pub cases: usize,
    pub right: usize,
}

/// One intent that was read as another. Null is no intent.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Confusion {
    pub expected: Option<String>,
    pub found: Option<String>,
    pub count: usize,
}

impl Scorecard {
    pub fn of(marks: &[Mark]) -> Self {
        let count = |level: Option<Level>| {
            let marks = marks
                .iter()
                .filter(|it| level.is_none_or(|level| it.level == level));
            Count {
                cases: marks.clone().count(),
                right: marks.filter(|mark| mark.is_right).count(),
            }
        };
        let mut pairs = BTreeMap::new();
        let wrong = marks.iter().filter(|mark| !mark.is_right);
        for pair in wrong.filter_map(|mark| mark.intents.as_ref()) {
            *pairs.entry(pair).or_insert(0) += 1;
        }
        pairs.retain(|[expected, found], _| expected != found);
        let mut confusions = Vec::from_iter(pairs.into_iter().map(|(pair, count)| {
            let [expected, found] = pair.clone();
            Confusion {
                expected,
                found,
                count,
            }
        }));
        confusions.sort_by_key(|confusion| std::cmp::Reverse(confusion.count));
        confusions.truncate(MOST_CONFUSIONS);
        Self {
            all: count(None),
            high: count(Some(Level::High)),
            medium: count(Some(Level::Medium)),
            low: count(Some(Level::Low)),
            confusions,
        }
    }

    /// For people, under a title.
    pub fn screen(&self, title: &str, messages: Messages<'_>) -> String {
        let line = |name: &str, Count { cases, right }| {
            let share = format!("{:.1}", 100.0 * right as f64 / cases.max(1) as f64);
            messages.text(msg!(
                "score.count",
                name = name,
                right = right,
                cases = cases,
                share = share
            ))
        };
        let levels = [
            (Level::High, self.high),
            (Level::Medium, self.medium),
            (Level::Low, self.low),
        ];
        let levels = levels.into_iter().filter(|(_, count)| count.cases > 0);
        let levels = levels.map(|(level, count)| line(level.as_str(), count));
        let name = |intent: &Option<String>| {
            intent
                .clone()
                .unwrap_or_else(|| messages.label("score.none"))
        };
        let confusions = self.confusions.iter().map(|it| {
            let (expected, found) = (name(&it.expected), name(&it.found));
            messages.text(msg!(
                "score.confusion",
                expected = expected,
                found = found,
                count = it.count
            ))
        });
        let rows = levels.chain(confusions);
        rows.fold(line(title, self.all), |all, row| all + "\n  " + &row)
    }
}
