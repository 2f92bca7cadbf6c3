//! A trace for people: the request underlined, then each stretch and each field accounted for.

use unicode_segmentation::UnicodeSegmentation;

use super::request::Request;
use super::trace::{TraceEntry, TraceKind};
use crate::base::layout::{excerpt, table, visible, width};
use crate::engine::confidence::Score;
use crate::pack::field::FieldId;
use crate::pack::text::problem::msg;
use crate::rules::Messages;

/// Underlines are drawn under lines no wider than this.
const LINE_WIDTH: usize = 100;

/// The request with each span underlined, and a row for each span that did something.
pub(crate) fn spans(text: &str, trace: &[TraceEntry], messages: Messages<'_>) -> String {
    let typed = || trace.iter().filter(|entry| !entry.text.is_empty());
    let listed = typed().filter(|entry| {
        entry.kind != TraceKind::Filler || entry.text.contains(char::is_alphanumeric)
    });
    let rows: Vec<Vec<String>> = listed.map(|entry| row(entry, messages)).collect();
    format!(
        "{}\n{}",
        underlined(
            text,
            typed().filter(|entry| entry.kind != TraceKind::Lost || entry.would_set.is_some())
        ),
        table(&rows, 2)
    )
}

fn mark(kind: TraceKind) -> char {
    match kind {
        TraceKind::Value | TraceKind::Evidence | TraceKind::Weight => '^',
        TraceKind::Negator | TraceKind::Cue => '~',
        TraceKind::Filler | TraceKind::Aside => '.',
        TraceKind::Doubt => '!',
        TraceKind::Unknown => '?',
        TraceKind::Lost => 'x',
    }
}

fn underlined<'t>(text: &str, entries: impl Iterator<Item = &'t TraceEntry>) -> String {
    let mut marks = vec![' '; text.len()];
    for entry in entries {
        let free = marks
            .iter_mut()
            .take(entry.end)
            .skip(entry.start)
            .filter(|old| **old == ' ' || **old == mark(TraceKind::Lost));
        free.for_each(|old| *old = mark(entry.kind));
    }
    let (mut drawn, mut line, mut under) = (String::new(), String::new(), String::new());
    for (at, c) in text.grapheme_indices(true).chain([(text.len(), "\n")]) {
        if c.ends_with('\n') || under.len() >= LINE_WIDTH {
            drawn += &format!(
                "  {}\n  {}\n",
                std::mem::take(&mut line).trim_end(),
                std::mem::take(&mut under).trim_end()
            );
        }
        if !c.ends_with('\n') {
            let shown = visible(c);
            under.extend(std::iter::repeat_n(marks[at], width(&shown)));
            line += &shown;
        }
    }
    drawn
}

fn row(entry: &TraceEntry, messages: Messages<'_>) -> Vec<String> {
    let detail = entry.detail.as_deref().unwrap_or_default();
    let mut meaning = match (entry.kind, &entry.field, &entry.value) {
        (_, Some(field), Some(value)) => format!("{field} = {value}"),
        (TraceKind::Lost, ..) => {
            let why = messages
                .find(&format!("explain.lost.{detail}"))
                .unwrap_or(detail);
            messages.text(msg!(
                "explain.lost",
                reading = entry.would_set.as_deref().unwrap_or("-"),
                why = why
            ))
        }
        (TraceKind::Evidence, ..) => messages.text(msg!("explain.evidence", detail = detail)),
        (TraceKind::Weight, ..) => messages.text(msg!("explain.weight", detail = detail)),
        (TraceKind::Negator, ..) => messages.label("explain.negator"),
        (TraceKind::Cue, ..) => messages.text(msg!("explain.cue", detail = detail)),
        (TraceKind::Doubt, ..) => messages.text(msg!("explain.doubt", detail = detail)),
        (TraceKind::Aside, ..) if entry.rule.is_none() && !detail.is_empty() => {
            messages.text(msg!("explain.pasted", detail = detail))
        }
        (TraceKind::Aside, ..) => messages.label("explain.aside"),
        (TraceKind::Unknown, ..) => messages.label("explain.unknown"),
        (TraceKind::Filler | TraceKind::Value, ..) => messages.label("explain.filler"),
    };
    if entry.negated {
        meaning += &messages.label("explain.negated");
    }
    let rule = [&entry.rule, &entry.source].map(|part| part.clone().unwrap_or_default());
    [mark(entry.kind).into(), excerpt(&entry.text, 40), meaning]
        .into_iter()
        .chain(rule)
        .collect()
}

/// Where a field's value came from.
pub(crate) fn origin(field: &str, trace: &[TraceEntry], messages: Messages<'_>) -> String {
    let mut origins: Vec<String> = Vec::new();
    for entry in trace
        .iter()
        .filter(|entry| entry.field.as_deref() == Some(field))
    {
        let [rule, source] =
            [&entry.rule, &entry.source].map(|part| part.as_deref().unwrap_or_default());
        // The detail of a clue is its evidence.
        let detail = entry
            .rule
            .as_ref()
            .map_or(entry.detail.as_deref(), |_| Some("phrase"));
        let key = format!("explain.from.{}", detail.unwrap_or("phrase"));
        let key = messages
            .find(&key)
            .map_or("explain.from.phrase".into(), |_| key);
        origins.push(messages.text(msg!(
            key,
            words = excerpt(&entry.text, 40),
            rule = rule,
            source = source
        )));
    }
    origins.dedup();
    origins.truncate(5);
    messages.join(origins)
}

/// A score with its level, as `0.70 medium`.
pub(crate) fn score(score: Score, messages: Messages<'_>) -> String {
    format!(
        "{:.2} {}",
        score.score,
        messages.label(&format!("level.{}", score.level.as_str()))
    )
}

impl Request {
    /// The penalties behind a field's score, as `-0.30 slip`.
    pub fn penalties_of(&self, field: FieldId) -> String {
        let own = self
            .reading
            .open_doubts()
            .filter(|doubt| doubt.field == Some(field));
        let penalties = own.map(|doubt| self.pack.penalty(doubt.cause));
        penalties
            .take(5)
            .map(|penalty| format!("-{:.2} {}", penalty.cost, penalty.name))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// A row for each open doubt: its cost, its name, and what caused it.
    pub fn penalty_rows(&self, messages: Messages<'_>) -> impl Iterator<Item = Vec<String>> {
        self.reading.open_doubts().map(move |doubt| {
            let penalty = self.pack.penalty(doubt.cause);
            vec![
                format!("-{:.2}", penalty.cost),
                penalty.name.to_string(),
                messages.text(self.describe(doubt, messages)),
            ]
        })
    }
}

/// The whole score, and the penalties that made it.
pub(crate) fn verdict(whole: Score, penalties: &[Vec<String>], messages: Messages<'_>) -> String {
    format!(
        "{}\n{}",
        messages.text(msg!("explain.confidence", score = score(whole, messages))),
        table(penalties, 2)
    )
}
