//! The tally: the rows that a route was computed from.

use schemars::JsonSchema;
use serde::Serialize;

use super::intent::Intent;
use super::judge::{Judged, Ranking};
use crate::base::by_name::ByName;
use crate::engine::weigh::rounded;

/// How the evidence was counted.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Tally {
    /// How strongly the message shows each kind of evidence, from 0 to 1.
    pub evidence: ByName<f64>,
    /// The points of each intent, the winner first.
    pub points: ByName<f64>,
    /// The rows of the decision table that gave them.
    pub verdicts: Vec<Row>,
}

/// What one row of the decision table gave one intent.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Row {
    /// The intent.
    pub intent: Intent,
    /// The points, which count against it if below 0.
    pub points: f64,
    /// The row's id.
    pub verdict: String,
    /// Where it is written, as `file:line`.
    pub source: String,
    /// Its own account of itself.
    pub reason: String,
}

pub(super) fn tally(judged: &Judged<'_>, ranking: &Ranking) -> Tally {
    let total = |name: &String| {
        let total = rounded(judged.totals.strongest(judged.kind(name)));
        (total > 0.0).then(|| (name.as_str().into(), total))
    };
    let rows = |&(intent, _): &(Intent, f64)| {
        judged
            .totals
            .rows(judged.pack, intent.as_str())
            .map(move |(row, points)| Row {
                intent,
                points: rounded(points),
                verdict: row.id.clone(),
                source: row.source.clone(),
                reason: row.reason.clone(),
            })
    };
    let points = |&(intent, points): &(Intent, f64)| (intent.as_str().into(), rounded(points));
    let kinds = &judged.pack.weighing.kinds;
    Tally {
        evidence: kinds.iter().filter_map(total).collect(),
        points: ranking.order.iter().map(points).collect(),
        verdicts: ranking.order.iter().flat_map(rows).collect(),
    }
}
