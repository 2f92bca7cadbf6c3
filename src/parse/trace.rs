//! The trace: the reading's own data, written out on demand.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::request::Request;
use super::value::Value;
use crate::engine::chart::Match;
use crate::engine::markup::Markup;
use crate::engine::{Account, Fate, Origin, Piece, Polarity, Statement};
use crate::pack::field::Field;
use crate::pack::{Cause, Role, Rule};

/// One stretch of a request and what it did, or where a value came from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TraceEntry {
    /// What the entry is. Only `value` entries have a `field`.
    pub kind: TraceKind,
    /// The words, as typed. Empty for a value that no words gave.
    pub text: String,
    /// The UTF-8 byte offset at which they start.
    pub start: usize,
    /// The offset at which they end.
    pub end: usize,
    /// The field that they set.
    pub field: Option<String>,
    /// Its value. For a list, this entry's share of it.
    pub value: Option<Value>,
    /// The id of the rule that matched.
    pub rule: Option<String>,
    /// Where the rule or the default is written, as `file:line`.
    pub source: Option<String>,
    /// For a value, what gave it: `phrase`, `flag`, `key`, `answer`, `implied`, `override`, `config` or `default`.
    /// For a cue, which one. For a reading that lost, why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The rule's own account of itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What a reading that lost would have set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub would_set: Option<String>,
    /// Whether a negation reached these words.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub negated: bool,
    /// For words of a later answer, its number from 1. The offsets are then into `answer_text`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<usize>,
    /// That answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer_text: Option<String>,
}

/// What a [`TraceEntry`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TraceKind {
    /// It set a field.
    Value,
    /// It was weighed as evidence.
    Evidence,
    /// It has a fitted weight, which `detail` gives.
    Weight,
    /// It negates.
    Negator,
    /// It joins, parts, corrects or otherwise shapes the sentence.
    Cue,
    /// It means nothing.
    Filler,
    /// It is part of a clause that only tells something, and was not read.
    Aside,
    /// A rule matched it in order to raise a doubt.
    Doubt,
    /// No rule matched it.
    Unknown,
    /// A reading that did not stand.
    Lost,
}

impl TraceEntry {
    pub(crate) fn new(kind: TraceKind, text: &str, bytes: Range<usize>) -> Self {
        Self {
            kind,
            text: text.get(bytes.clone()).unwrap_or_default().into(),
            start: bytes.start,
            end: bytes.end,
            field: None,
            value: None,
            rule: None,
            source: None,
            detail: None,
            reason: None,
            would_set: None,
            negated: false,
            answer: None,
            answer_text: None,
        }
    }

    /// A value that came from outside the request.
    pub(crate) fn of_setting(
        field: &Field,
        value: Value,
        detail: &str,
        source: Option<String>,
    ) -> Self {
        Self {
            field: Some(field.name.to_string()),
            value: Some(value),
            source,
            ..Self::new(TraceKind::Value, "", 0..0)
        }
        .detailed(detail)
    }

    pub(crate) fn by(self, rule: Option<&Rule>) -> Self {
        let reason = rule
            .map(|rule| rule.reason.clone())
            .filter(|reason| !reason.is_empty());
        Self {
            rule: rule.map(|rule| rule.id.clone()),
            source: rule.map(|rule| rule.source.clone()),
            reason,
            ..self
        }
    }

    fn detailed(self, detail: impl Into<String>) -> Self {
        Self {
            detail: Some(detail.into()),
            ..self
        }
    }
}

impl Request {
    /// Every stretch of the request in order, each followed by the readings that lost to it.
    pub fn trace(&self) -> Vec<TraceEntry> {
        let reading = &self.reading;
        let intent = reading
            .intent(&self.pack)
            .map(|id| &*self.pack.intents.all[id].name);
        if reading.is_message && self.pack.choosing_weights().is_none() {
            let mut entries = self.trace_clues(&reading.weighed.totals, intent);
            let wordless = reading.statements.iter().filter(|it| it.piece().is_none());
            entries.extend(wordless.map(|statement| self.of_statement(statement)));
            return entries;
        }
        let mut entries: Vec<TraceEntry> = reading
            .statements
            .iter()
            .map(|statement| self.of_statement(statement))
            .collect();
        let mut speaks = vec![false; reading.pieces.len()];
        for statement in &reading.statements {
            if let Some(piece) = statement.piece() {
                speaks[piece] = true;
            }
        }
        for (piece, speaks) in reading.pieces.iter().zip(speaks) {
            let is_weighed = reading.is_message
                && piece
                    .rule(&self.pack)
                    .is_none_or(|rule| rule.is_common && !rule.role.negates());
            entries.extend((!speaks && !is_weighed).then(|| self.of_piece(piece)));
            entries.extend(self.losers_to(piece));
        }
        entries.extend(reading.markup.iter().filter_map(|(bytes, markup)| {
            let entry = |kind| TraceEntry::new(kind, &self.text, bytes.clone());
            match markup {
                Markup::Notation => Some(entry(TraceKind::Filler)),
                Markup::Withdrawn => Some(
                    entry(TraceKind::Doubt).detailed(&*self.pack.penalty(Cause::WITHDRAWN).name),
                ),
                Markup::Quoted => None,
            }
        }));
        entries.extend(self.trace_weights(intent.filter(|_| reading.intents.best_share.is_some())));
        entries.sort_by_key(|entry| (entry.text.is_empty(), entry.start));
        entries
    }

    fn of_statement(&self, statement: &Statement) -> TraceEntry {
        let (field, value) = (
            self.pack.field(statement.field),
            Value::from(&statement.item),
        );
        let (piece, origin) = match statement.origin {
            Origin::Phrase(piece) => (Some(&self.reading.pieces[piece]), "phrase"),
            Origin::Flag => (None, "flag"),
            Origin::Key => (None, "key"),
            Origin::Answer => (None, "answer"),
            Origin::Implied => (None, "implied"),
        };
        let mut entry = TraceEntry::new(TraceKind::Lost, &self.text, statement.bytes.clone())
            .by(piece.and_then(|piece| piece.rule(&self.pack)));
        entry.negated = piece.is_some_and(|piece| piece.polarity == Polarity::Negated);
        let fate = match statement.fate {
            Fate::Stands => {
                return TraceEntry {
                    kind: TraceKind::Value,
                    field: Some(field.name.to_string()),
                    value: Some(value),
                    ..entry
                }
                .detailed(origin);
            }
            Fate::Negated => "negated",
            Fate::Corrected => "corrected",
            Fate::Outweighed => "outweighed",
            Fate::Contradicted => "contradicted",
            Fate::Open => "open",
            Fate::Overridden => "overridden",
            Fate::Aside => "aside",
            Fate::Invalid => "invalid",
        };
        TraceEntry {
            would_set: Some(format!("{} = {value}", field.name)),
            ..entry
        }
        .detailed(fate)
    }

    fn of_piece(&self, piece: &Piece) -> TraceEntry {
        let kind = match piece.role {
            _ if piece.account == Account::Aside => TraceKind::Aside,
            _ if piece.account == Account::Unread => TraceKind::Unknown,
            role if role.is_filler() => TraceKind::Filler,
            role if role.negates() => TraceKind::Negator,
            Role::Cue(_) => TraceKind::Cue,
            Role::Value => TraceKind::Evidence,
            Role::Doubt => TraceKind::Doubt,
            Role::Unknown => TraceKind::Unknown,
        };
        let rule = piece.rule(&self.pack);
        let mut entry = TraceEntry::new(
            kind,
            &self.text,
            self.reading.tokens.bytes(piece.tokens.clone()),
        )
        .by(rule);
        entry.negated = piece.polarity == Polarity::Negated;
        match (piece.role, rule.and_then(|rule| rule.doubt)) {
            (_, Some(cause)) => entry.detailed(&*self.pack.penalty(cause).name),
            (Role::Cue(cue), _) if kind != TraceKind::Filler => entry.detailed(format!("{cue:?}")),
            _ => entry,
        }
    }

    /// The value rules that wanted the same words, or words across its end. Those wholly inside it go without saying.
    fn losers_to(&self, piece: &Piece) -> Vec<TraceEntry> {
        let (chart, winner) = (&self.reading.chart, piece.rule(&self.pack));
        let starting_here = piece
            .tokens
            .clone()
            .flat_map(|token| &chart.matches[chart.matches_at(token)]);
        let contends = |found: &&Match| {
            found.tokens() == piece.tokens || found.tokens().end > piece.tokens.end
        };
        let mut losers: Vec<&Match> = starting_here.filter(contends).collect();
        losers.retain(|found| Some(found.rule) != piece.matched.map(|(rule, _)| rule));
        losers.retain(|found| {
            self.pack.rule(found.rule).role == Role::Value
                || winner.is_some_and(|winner| winner.layer > self.pack.rule(found.rule).layer)
        });
        losers.sort_by_key(|found| (found.rule, found.start));
        losers.dedup_by_key(|found| found.rule);
        let entry = |found: &Match| {
            let rule = self.pack.rule(found.rule);
            let is_lower = found.tokens() == piece.tokens
                && winner.is_some_and(|winner| winner.layer > rule.layer);
            let entry = TraceEntry::new(
                TraceKind::Lost,
                &self.text,
                self.reading.tokens.bytes(found.tokens()),
            )
            .by(Some(rule));
            TraceEntry {
                would_set: self.would_set(found),
                ..entry
            }
            .detailed(if is_lower {
                "lower_layer"
            } else {
                "fewer_points"
            })
        };
        losers.into_iter().map(entry).collect()
    }

    /// What a match would set, as `field = value`.
    pub fn would_set(&self, found: &Match) -> Option<String> {
        let filled =
            self.reading
                .chart
                .values(found.path, &self.pack, &self.reading.tokens, &self.text);
        let filled = filled.filter_map(|(slot, value)| Some((slot.field?, value.to_string())));
        let fixed = self
            .pack
            .rule(found.rule)
            .sets
            .iter()
            .map(|(field, item)| (*field, item.to_string()));
        let sets = filled
            .chain(fixed)
            .take(8)
            .map(|(field, value)| format!("{} = {value}", self.pack.field(field).name));
        sets.reduce(|all, one| all + ", " + &one)
    }
}
