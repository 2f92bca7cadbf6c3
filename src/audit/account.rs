//! One request as people read it: what was typed, what it came to, and why. A record is all it takes.

use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::corrections::{self, Correction};
use super::reader;
use super::reading::Reading;
use super::requests::Entry;
use super::secrets::Secrets;
pub(crate) use super::steps::Phrases;
use super::steps::Step;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::engine::confidence::Level;
use crate::pack::text::problem::{Problem, msg};
use crate::parse::trace::{TraceEntry, TraceKind};
use crate::parse::value::Value;
use crate::rules::Rules;

/// The keys of a result that are values themselves, and those that hold values by name.
const VALUES: [&str; 6] = [
    "intent",
    "epic_spec",
    "stories",
    "filter",
    "stages",
    "runner",
];
const MAPS_OF_VALUES: [&str; 3] = ["values", "options", "defaults"];

/// A logged request.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Logged {
    #[serde(flatten)]
    pub stamp: Stamp,
    #[serde(skip)]
    pub instant: Timestamp,
    /// Where the record is, as `file:line`.
    pub place: String,
    #[serde(flatten)]
    pub account: Account,
}

/// When a request was served, by what, and for whom. See the record's keys of the same names.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Stamp {
    pub time: String,
    #[serde(default)]
    pub session_id: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actor: Option<String>,
    #[serde(default)]
    pub command: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<Json>,
    #[serde(default)]
    pub rules: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub yitu: Option<String>,
}

/// A request of any pack, and what came of it.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Account {
    /// The pack that read it.
    pub pack: String,
    /// The request.
    pub input: String,
    /// The replies, in order.
    pub answers: Vec<String>,
    /// How it ended. A route is `routed`, or `pending` while it has a question.
    pub status: String,
    /// The confidence at the end.
    pub level: Option<Level>,
    /// The score behind that.
    pub score: Option<f64>,
    /// Every value that it came to, stated or not.
    pub values: Map<String, Json>,
    /// The score of each field that fell short of 1.
    pub scores: Map<String, Json>,
    /// Whether a person was asked about it.
    pub asked: bool,
    /// What lowered the confidence.
    pub doubts: Vec<Doubt>,
    /// Why it failed.
    pub errors: Vec<String>,
    /// What the answers put right.
    pub corrections: Vec<Correction>,
    /// How each stretch was read.
    pub trace: Vec<Step>,
}

/// A penalty, and the words that brought it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Doubt {
    #[serde(rename = "type")]
    pub kind: String,
    pub text: String,
    pub cost: f64,
}

impl Logged {
    /// Secrets that an older record still holds are masked.
    pub fn of(entry: &Entry<'_>, secrets: &Secrets) -> Result<Self, Problem> {
        if !entry.is_audited {
            return Err(entry.warning(msg!("audit.not_a_record")));
        }
        let damaged =
            |cause: serde_json::Error| entry.warning(msg!("audit.damaged", cause = cause));
        let mut record: Json = serde_json::from_str(entry.text).map_err(damaged)?;
        secrets.scrub(&mut record);
        let input = record["input"].as_str().unwrap_or_default();
        let mut account = Account::new(&entry.key.pack, input, &record["result"]);
        account.answers = secrets.mask_each(&entry.key.answers);
        account.asked |= !account.answers.is_empty();
        account.trace = Vec::deserialize(&record["trace"]).map_err(damaged)?;
        if !account.answers.is_empty()
            && let Ok(reading) = Reading::deserialize(&record["reading"])
        {
            account.corrections = corrections::find(&account, &reading);
        }
        let stamp = Stamp::deserialize(&record).map_err(damaged)?;
        let instant = stamp.time.parse().map_err(serde::de::Error::custom);
        Ok(Self {
            instant: instant.map_err(damaged)?,
            stamp,
            place: format!("{}:{}", entry.file.display(), entry.line),
            account,
        })
    }
}

impl Account {
    /// From any command's result, as JSON: a log holds those of earlier releases too.
    fn new(pack: &str, input: &str, result: &Json) -> Self {
        let is_given = |value: &&Json| !value.is_null() && **value != json!([]);
        let own = VALUES
            .iter()
            .filter_map(|&key| Some((key.to_owned(), result.get(key).filter(is_given)?.clone())));
        let named = MAPS_OF_VALUES
            .iter()
            .filter_map(|&key| result[key].as_object().cloned());
        let confidence = &result["confidence"];
        let fields = confidence["fields"].as_object().into_iter().flatten();
        let scores = fields.map(|(name, field)| (name.clone(), field["score"].clone()));
        let asked = !result["decision"].is_null() || !result["question"].is_null();
        let errors = result["errors"].as_array().into_iter().flatten();
        Self {
            pack: pack.into(),
            input: input.into(),
            status: result["status"]
                .as_str()
                .unwrap_or(if asked { "pending" } else { "routed" })
                .into(),
            level: Level::deserialize(&confidence["level"]).ok(),
            score: confidence["score"].as_f64(),
            values: own.chain(named.flatten()).collect(),
            scores: scores.filter(|(_, score)| *score != 1.0).collect(),
            asked,
            doubts: Vec::deserialize(&result["doubts"]).unwrap_or_default(),
            errors: errors
                .filter_map(|error| Some(error["message"].as_str()?.into()))
                .collect(),
            ..Self::default()
        }
    }

    /// A request as `rules` read it now.
    pub fn read(
        rules: &Rules,
        pack: &str,
        text: &str,
        lang: Lang,
        phrases: &mut Phrases,
    ) -> Result<Self, Error> {
        let result = reader::explain(rules, pack, text, lang)?.result;
        let trace: Vec<TraceEntry> = Vec::deserialize(&result["trace"]).unwrap_or_default();
        Ok(Self {
            trace: phrases.steps(rules, pack, &trace),
            ..Self::new(pack, text, &result)
        })
    }

    /// As much as a stored reading tells: its words are found again in order, and what lost is gone.
    pub(super) fn of_reading(pack: &str, input: &str, reading: &Reading) -> Self {
        let locate = |from: &mut usize, kind, words: &str| {
            let start = *from + input[*from..].find(words)?;
            *from = start + words.len();
            Some(TraceEntry::new(kind, input, start..*from))
        };
        let (mut trace, mut from) = (Vec::<TraceEntry>::new(), 0);
        for found in &reading.matches {
            let set = found.effect.split_once(" = ");
            let kind = match (set, found.effect.as_str()) {
                (Some(_), _) => TraceKind::Value,
                (_, "Filler") => TraceKind::Filler,
                _ => TraceKind::Cue,
            };
            // Words that gave several values are listed once for each.
            let last = trace
                .last()
                .filter(|last| set.is_some() && last.text == found.text);
            let entry = last
                .cloned()
                .or_else(|| locate(&mut from, kind, &found.text));
            trace.extend(entry.map(|entry| TraceEntry {
                rule: Some(found.rule.clone()),
                field: set.map(|(field, _)| field.into()),
                value: set.map(|(_, value)| Value::Text(value.into())),
                detail: set.is_none().then(|| found.effect.clone()),
                ..entry
            }));
        }
        from = 0;
        let unmatched = reading.unmatched.iter();
        trace.extend(unmatched.filter_map(|words| locate(&mut from, TraceKind::Unknown, words)));
        Self {
            pack: pack.into(),
            input: input.into(),
            level: Some(reading.level),
            values: Map::from_iter(
                reading
                    .values
                    .iter()
                    .map(|(name, value)| (name.clone(), json!(value))),
            ),
            errors: reading.error.iter().cloned().collect(),
            trace: Vec::from_iter(trace.into_iter().map(|entry| Step {
                entry,
                phrase: None,
            })),
            ..Self::default()
        }
    }

    /// The steps that gave a field its value.
    pub(super) fn origins<'a>(
        &'a self,
        field: &'a str,
    ) -> impl DoubleEndedIterator<Item = &'a Step> {
        let steps = self.trace.iter();
        steps.filter(move |step| step.entry.field.as_deref() == Some(field))
    }

    /// The values that the pack's own defaults gave.
    pub(super) fn defaults(&self) -> IndexMap<String, Value> {
        let is_default = |field: &str| {
            self.origins(field)
                .all(|step| step.entry.detail.as_deref() == Some("default"))
        };
        // A sprint's result works some values out, and traces each default. That of `parse` traces none.
        let is_plain = !self.values.contains_key("epic_spec");
        let traced = self
            .trace
            .iter()
            .filter_map(|step| step.entry.field.clone().zip(step.entry.value.clone()));
        let shown = self
            .values
            .iter()
            .filter(|(field, _)| is_plain && !VALUES.contains(&field.as_str()));
        let shown = shown
            .filter_map(|(field, value)| Some((field.clone(), Value::deserialize(value).ok()?)));
        traced
            .chain(shown)
            .filter(|(field, _)| is_default(field))
            .collect()
    }
}

/// A value as a flag would take it.
pub(super) fn plain(value: &Json) -> String {
    match value {
        Json::String(text) => text.clone(),
        Json::Array(members) => Vec::from_iter(members.iter().map(plain)).join(","),
        other => other.to_string(),
    }
}
