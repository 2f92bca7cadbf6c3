//! The rules responsible for a changed reading.

use std::collections::HashSet;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::reading::Match;
use crate::pack::Pack;

/// A rule whose part in a reading has changed.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Cause {
    /// How it has changed.
    pub kind: CauseKind,
    /// What it does now, or did if it is gone.
    #[serde(flatten)]
    pub matched: Match,
    /// Where it is written, as `file:line`, if it is still in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CauseKind {
    /// It matches these words, and did not.
    Gained,
    /// It matched these words, and does not.
    Lost,
    /// It matches the same words to another effect.
    Altered,
}

/// A team's own rules come first, and those that are gone: a built-in one has mostly just made way or stepped in.
pub(super) fn find(before: &[Match], after: &[Match], packs: &[&Pack]) -> Vec<Cause> {
    fn reach(matches: &[Match]) -> HashSet<(&str, &str)> {
        let pairs = matches.iter().map(|found| (&*found.rule, &*found.text));
        pairs.collect()
    }
    let (reached, reaches) = (reach(before), reach(after));
    let (before, after) = (
        IndexSet::<_>::from_iter(before),
        IndexSet::<_>::from_iter(after),
    );
    let mut causes = Vec::new();
    for &matched in after.symmetric_difference(&before) {
        let words = (&*matched.rule, &*matched.text);
        let kind = match (reached.contains(&words), reaches.contains(&words)) {
            (false, _) => CauseKind::Gained,
            (_, false) => CauseKind::Lost,
            _ if after.contains(matched) => CauseKind::Altered,
            _ => continue,
        };
        let rule = packs
            .iter()
            .find_map(|pack| Some(pack.rule(pack.rule_named(&matched.rule)?)));
        let cause = Cause {
            kind,
            matched: matched.clone(),
            source: rule.map(|rule| rule.source.clone()),
        };
        causes.push((rule.is_some_and(|rule| rule.layer == 0), cause));
    }
    causes.sort_by_key(|(is_built_in, cause)| (*is_built_in, cause.kind));
    causes.into_iter().map(|(_, cause)| cause).collect()
}
