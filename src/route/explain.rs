//! The trace and the tally: the clues and the rows that a route was computed from.

use schemars::JsonSchema;
use serde::Serialize;

use super::intent::Intent;
use super::judge::{Judged, Ranking};
use crate::base::by_name::ByName;
use crate::engine::Reading;
use crate::engine::weigh::Clue;
use crate::pack::format::weighing::Near;
use crate::pack::weighing::Kinds;
use crate::parse::trace::{TraceEntry, TraceKind};
use crate::parse::value::Value;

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

fn rounded(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * 100.0).round() / 100.0 + 0.0
}

pub(super) fn tally(judged: &Judged<'_>, ranking: &Ranking) -> Tally {
    let total = |name: &String| {
        let total = rounded(judged.totals.strongest(judged.kind(name)));
        (total > 0.0).then(|| (name.as_str().into(), total))
    };
    let rows = |&(intent, _): &(Intent, f64)| {
        judged.rows(intent.as_str()).map(move |(row, points)| Row {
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

/// Every clue and filler in order. The clues that gave `intent` its points set that field.
pub(super) fn trace(judged: &Judged<'_>, reading: &Reading, intent: Intent) -> Vec<TraceEntry> {
    let decisive = judged.in_favour(intent);
    let of_clue = |clue: &Clue| match entry(judged, clue) {
        entry if !clue.is(decisive) => entry,
        entry => TraceEntry {
            kind: TraceKind::Value,
            field: Some("intent".into()),
            value: Some(Value::Text(intent.as_str().into())),
            ..entry
        },
    };
    let mut entries: Vec<TraceEntry> = judged.clues.iter().map(of_clue).collect();
    for (index, piece) in reading.pieces.iter().enumerate() {
        let bytes = reading.bytes(index);
        let next = judged.clues.partition_point(|c| c.bytes.end <= bytes.start);
        let is_free = (judged.clues.get(next)).is_none_or(|clue| clue.bytes.start >= bytes.end);
        if piece.role.is_filler() && is_free {
            let filler = TraceEntry::new(TraceKind::Filler, judged.text, bytes);
            entries.push(filler.by(piece.rule(judged.pack)));
        }
    }
    entries.sort_by_key(|entry| entry.start);
    entries
}

fn entry(judged: &Judged<'_>, clue: &Clue) -> TraceEntry {
    let (weighing, rule) = (
        &judged.pack.weighing,
        clue.rule.map(|id| judged.pack.rule(id)),
    );
    let kind = match rule {
        None if clue.evidence.is_empty() => TraceKind::Unknown,
        None => TraceKind::Aside,
        Some(_) if clue.is(judged.kind("prohibition")) => TraceKind::Negator,
        Some(_) if clue.is(judged.kind("pause") | judged.kind("stop")) => TraceKind::Cue,
        Some(_) => TraceKind::Evidence,
    };
    let weights = clue.evidence.iter();
    let weights = weights.map(|one| format!("{} {}", weighing.name(one.kind), rounded(one.weight)));
    let scopes = clue.scaled_by.iter().map(|&index| &weighing.scopes[index]);
    let negating = |near: &Near<Kinds>| *near == Near::Earlier(judged.kind("prohibition"));
    let scaling = (scopes.clone()).map(|scope| format!("×{} {}", scope.times, scope.id));
    TraceEntry {
        detail: weights.chain(scaling).reduce(|all, one| all + ", " + &one),
        negated: scopes.flat_map(|scope| &scope.when).any(negating),
        ..TraceEntry::new(kind, judged.text, clue.bytes.clone()).by(rule)
    }
}
