//! The value of a field, as results give it.

use std::fmt;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::layout::excerpt;
use crate::pack::field::Field;
use crate::pack::item::{Extent, Item, Scalar};
use crate::pack::limits::RANGE_ITEMS;
use crate::rules::Messages;

/// The value of a field. It serializes as plain JSON.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Value {
    /// Of a `Bool` field.
    Bool(bool),
    /// A whole number. A `Duration` is in seconds.
    Int(i64),
    /// A number that is not whole.
    Decimal(serde_json::Number),
    /// Text, a name, a key, a date (`2016-11-20`) or a time (`19:00:00`). In a list, also a range that cannot be spelt out: `3-1..3-4`, `4..`, `last:2`.
    Text(String),
    /// Of a `List` field, without repeats.
    List(Vec<Value>),
}

// Serde's own way with untagged enums words an error for each variant that it passes over.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from_json(serde_json::Value::deserialize(deserializer)?)
    }
}

impl Value {
    fn try_from_json<E: serde::de::Error>(json: serde_json::Value) -> Result<Self, E> {
        use serde_json::Value as Json;
        Ok(match json {
            Json::Bool(value) => Self::Bool(value),
            Json::Number(number) => number.as_i64().map_or(Self::Decimal(number), Self::Int),
            Json::String(text) => Self::Text(text),
            Json::Array(items) => {
                let items = items.into_iter().map(Self::try_from_json);
                Self::List(items.collect::<Result<_, _>>()?)
            }
            Json::Null | Json::Object(_) => {
                return Err(E::custom("expected a text, a number, a boolean or a list"));
            }
        })
    }

    /// The boolean, if it is one.
    pub fn as_bool(&self) -> Option<bool> {
        match self {
            Self::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// The number, if it is one.
    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(*value),
            _ => None,
        }
    }

    /// The number, whole or not, if it is one.
    pub fn as_f64(&self) -> Option<f64> {
        match self {
            Self::Int(value) => Some(*value as f64),
            Self::Decimal(value) => value.as_f64(),
            _ => None,
        }
    }

    /// The text, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Text(value) => Some(value),
            _ => None,
        }
    }

    /// A field's value from its items, or `None` if there are none.
    pub(crate) fn of<'i>(
        field: &Field,
        mut items: impl DoubleEndedIterator<Item = &'i Item>,
    ) -> Option<Self> {
        if !field.is_list {
            return items.next_back().map(Self::from);
        }
        let mut members = Vec::new();
        for item in items {
            match (&item.value, &item.extent) {
                (Scalar::Int(from), Extent::Through(Scalar::Int(to)))
                    if (members.len() as i64) < RANGE_ITEMS =>
                {
                    members.extend((*from..=*to).map(Self::Int))
                }
                _ => members.push(item.into()),
            }
        }
        // Most lists are short and in order, which shows at a glance that they hold no repeat.
        if !members.is_sorted_by(|a, b| a.as_int().zip(b.as_int()).is_some_and(|(a, b)| a < b)) {
            members = IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter(members)
                .into_iter()
                .collect();
        }
        (!members.is_empty()).then_some(Self::List(members))
    }
}

impl From<&Item> for Value {
    fn from(item: &Item) -> Self {
        match (&item.value, &item.extent) {
            (Scalar::Bool(value), Extent::One) => Self::Bool(*value),
            (Scalar::Int(value), Extent::One) => Self::Int(*value),
            (Scalar::Decimal(bits), Extent::One)
                if let Some(value) = serde_json::Number::from_f64(f64::from_bits(*bits)) =>
            {
                Self::Decimal(value)
            }
            (Scalar::Text(value), Extent::One) => Self::Text((**value).into()),
            _ => Self::Text(item.to_string()),
        }
    }
}

/// As a flag would take it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Decimal(value) => value.fmt(f),
            Self::Text(value) => value.fmt(f),
            Self::List(members) => members
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(",")
                .fmt(f),
        }
    }
}

impl Messages<'_> {
    /// A value as the pack labels it for people.
    pub(crate) fn value(&self, field: &Field, value: &Value) -> String {
        let plain = value.to_string();
        match (
            field.value_labels.iter().find(|(known, _)| *known == plain),
            value,
        ) {
            (Some((_, label)), _) => self.wording(label).into(),
            (None, Value::Bool(true)) => self.label("value.yes"),
            (None, Value::Bool(false)) => self.label("value.no"),
            (None, _) => excerpt(&plain, 200),
        }
    }
}
