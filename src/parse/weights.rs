//! The trace of fitted weights: the words that counted.

use super::request::Request;
use super::trace::{TraceEntry, TraceKind};
use crate::engine::weigh::rounded;
use crate::pack::fitted::{Fitted, HARMLESS, Term, share_of_each};

/// The heaviest terms that are listed for one outcome.
const MOST_LISTED: usize = 8;

impl Request {
    /// The terms that spoke for or against `intent`, and those that excused each remark.
    pub fn trace_weights(&self, intent: Option<&str>) -> Vec<TraceEntry> {
        let (reading, pack) = (&self.reading, &self.pack);
        let mut entries = Vec::new();
        if let Some((fitted, name)) = pack.fitted.as_ref().zip(intent)
            && let Some(id) = pack.intents.named(name)
        {
            entries = self.heaviest(fitted, &reading.terms(), id, name);
        }
        if let Some(weights) = &pack.remarks {
            for tokens in &reading.excused {
                let terms = Term::all(&reading.tokens, tokens.clone());
                entries.extend(self.heaviest(weights, &terms, 0, HARMLESS));
            }
        }
        entries
    }

    fn heaviest(
        &self,
        fitted: &Fitted,
        terms: &[Term<'_>],
        outcome: usize,
        name: &str,
    ) -> Vec<TraceEntry> {
        let share = share_of_each(terms.len());
        let weighed = terms
            .iter()
            .map(|term| (term, fitted.weight(term, outcome) * share));
        let mut weighed = Vec::from_iter(weighed.filter(|(_, points)| *points != 0.0));
        weighed.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        weighed.truncate(MOST_LISTED);
        weighed.sort_by_key(|(term, _)| (term.tokens.start, term.tokens.end));
        let entry = |(term, points): (&Term<'_>, f64)| {
            let bytes = self.reading.tokens.bytes(term.tokens.clone());
            TraceEntry {
                source: Some(fitted.source.clone()),
                detail: Some(format!("{name} {:+} ({})", rounded(points), term.text())),
                ..TraceEntry::new(TraceKind::Weight, &self.text, bytes)
            }
        };
        weighed.into_iter().map(entry).collect()
    }
}
