//! What a caller knew at the time of a request, kept so that a replay reads it the same way.

use jiff::ZonedDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use crate::base::error::Error;
use crate::engine::context::{Context, Name, Traits};
use crate::pack::Pack;
use crate::pack::format::table::Kind;
use crate::pack::item::{Item, Scalar};
use crate::pack::text::tokens::folded;
use crate::parse::given::{Keys, Lists};
use crate::parse::value::Value;

/// The time of a request that has none. By the clock, "tomorrow" would be a change every day.
const STAND_IN_NOW: &str = "2025-01-15T12:00:00";

/// As a batch line gives it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub(crate) struct Setting {
    #[serde(skip_serializing_if = "Option::is_none")]
    now: Option<String>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    context: Map<String, Json>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    lists: Map<String, Json>,
}

impl Setting {
    /// A list of requests may use the same keys for something of its own.
    pub fn new(now: Option<&Json>, context: Option<&Json>, lists: Option<&Json>) -> Self {
        let map = |json: Option<&Json>| json.and_then(Json::as_object).cloned().unwrap_or_default();
        Self {
            now: now.and_then(Json::as_str).map(Into::into),
            context: map(context),
            lists: map(lists),
        }
    }

    /// Of long lists, only the names that stand in what was `said`.
    pub(super) fn of(context: &Context, pack: Option<&Pack>, said: &str) -> Self {
        let said = std::cell::LazyCell::new(|| folded(said));
        let is_said = |name: &&Name| {
            name.aliases
                .iter()
                .chain([&name.text])
                .any(|text| said.contains(&folded(text)))
        };
        let entry = |name: &Name| json!({"text": name.text, "value": value(&name.value), "aliases": name.aliases, "context": keys(&name.traits)});
        let lists = context.lists.iter().map(|(list, names)| {
            (
                list.clone(),
                names.all().iter().filter(is_said).map(entry).collect(),
            )
        });
        let has_dates =
            pack.is_some_and(|pack| pack.fields.iter().any(|field| field.kind == Kind::Date));
        let now = context
            .now
            .or_else(|| has_dates.then(|| ZonedDateTime::now().datetime()));
        Self {
            now: now.map(|now| format!("{now:.0}")),
            context: keys(&context.traits),
            lists: lists.collect(),
        }
    }

    /// For a replay.
    pub(super) fn context(&self) -> Result<Context, Error> {
        let context = self.as_given()?;
        if context.now.is_some() {
            Ok(context)
        } else {
            context.now(STAND_IN_NOW)
        }
    }

    pub fn as_given(&self) -> Result<Context, Error> {
        let keys = Keys::deserialize(json!(self.context)).unwrap_or_default();
        let lists = Lists::deserialize(json!(self.lists)).unwrap_or_default();
        Context::new().under(self.now.as_deref(), keys, lists)
    }
}

fn value(scalar: &Scalar) -> Json {
    json!(Value::from(&Item::from(scalar.clone())))
}

fn keys(traits: &Traits) -> Map<String, Json> {
    traits
        .iter()
        .map(|(key, scalar)| (key.clone(), value(scalar)))
        .collect()
}
