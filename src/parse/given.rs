//! The context of a request as JSON and YAML give it: in a batch line, a file of lists, or a tool's call.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};

use super::value::Value;
use crate::base::error::Error;
use crate::base::files::read_source;
use crate::base::yaml::{self, Node};
use crate::engine::context::{Context, Name, Names};
use crate::pack::item::Scalar;
use crate::pack::text::problem::msg;

/// The keys of a context, with their values.
pub(crate) type Keys = BTreeMap<String, Value>;
/// Lists of names, by list.
pub(crate) type Lists = BTreeMap<String, Vec<Entry>>;

#[derive(Debug, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Entry {
    Text(String),
    Full(FullEntry),
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FullEntry {
    text: String,
    /// What the field gets, in place of the text.
    value: Option<Value>,
    #[serde(default)]
    aliases: Vec<String>,
    #[serde(default)]
    context: Keys,
}

// Serde's own way with untagged enums would say no more of a faulty entry than that it is one.
impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(EntryVisitor)
    }
}

struct EntryVisitor;

impl<'de> Visitor<'de> for EntryVisitor {
    type Value = Entry;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a string, integer or map")
    }

    fn visit_str<E>(self, text: &str) -> Result<Entry, E> {
        Ok(Entry::Text(text.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Entry, E> {
        Ok(Entry::Text(number.to_string()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Entry, E> {
        Ok(Entry::Text(number.to_string()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Entry, A::Error> {
        FullEntry::deserialize(MapAccessDeserializer::new(map)).map(Entry::Full)
    }
}

impl Context {
    /// Takes the lists of a JSON or YAML file, each under its name.
    pub fn lists_from(mut self, path: impl AsRef<Path>) -> Result<Self, Error> {
        let source = read_source(path.as_ref())?;
        let root = yaml::parse(&source)?;
        let malformed = |node: &Node, cause: &dyn Display| {
            node.error(&source, msg!("context.malformed", cause = cause))
        };
        for (list, entries) in root
            .entries()
            .ok_or_else(|| malformed(&root, &"expected a map"))?
        {
            let entries = entries
                .list()
                .or(entries.is_null().then_some(&[]))
                .ok_or_else(|| malformed(entries, &"expected a list"))?;
            let read = |node: &Node| match node.text() {
                Some(text) => Ok(Name::new(text)),
                None => Entry::deserialize(node.to_json())
                    .map(name)
                    .map_err(|cause| malformed(node, &cause)),
            };
            let names = entries.iter().map(read).collect::<Result<Vec<_>, _>>()?;
            let names = Names::checked(names)
                .map_err(|fault| list.error(&source, fault.message).field("lists"))?;
            self = self.list(list.text().unwrap_or_default(), names);
        }
        Ok(self)
    }

    /// This context, under what one request gives.
    pub(crate) fn under(
        mut self,
        now: Option<&str>,
        keys: Keys,
        lists: Lists,
    ) -> Result<Self, Error> {
        for (key, value) in keys {
            self = self.with(key, scalar(&value));
        }
        for (list, entries) in lists {
            self = self.list(list, Names::new(entries.into_iter().map(name))?);
        }
        now.into_iter().try_fold(self, Self::now)
    }
}

fn name(entry: Entry) -> Name {
    match entry {
        Entry::Text(text) => Name::new(text),
        Entry::Full(entry) => Name {
            value: entry
                .value
                .as_ref()
                .map_or_else(|| Scalar::text(&entry.text), scalar),
            text: entry.text,
            aliases: entry.aliases,
            traits: entry
                .context
                .into_iter()
                .map(|(key, value)| (key, scalar(&value)))
                .collect(),
        },
    }
}

fn scalar(value: &Value) -> Scalar {
    match value {
        Value::Bool(value) => Scalar::Bool(*value),
        Value::Int(value) => Scalar::Int(*value),
        _ => value
            .as_f64()
            .map_or_else(|| Scalar::text(&value.to_string()), Scalar::number),
    }
}
