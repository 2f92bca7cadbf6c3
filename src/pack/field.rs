//! A declared field, and which values it takes.

use std::sync::Arc;

use jiff::civil::{Date, Time};
use jiff::{Span, SpanRelativeTo, Unit};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::Shape;
use super::item::{Extent, Item, Scalar};
use crate::pack::format::table::{Kind, Wording};
use crate::pack::limits::RANGE_ITEMS;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;

pub(crate) type FieldId = u16;

/// The `type` of every error in a request's flags, keys and values.
pub(crate) const INVALID: &str = "parameter_validation_error";

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Field {
    pub name: Arc<str>,
    /// `file:line`.
    pub source: String,
    /// The kind of one value: never `List`.
    pub kind: Kind,
    pub is_list: bool,
    /// With `Shape`, the expression anchored at both ends.
    pub whole_shape: Option<Shape>,
    pub default: Vec<Item>,
    pub required: bool,
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub keywords: Vec<String>,
    /// With `Name`, the list that it is from.
    pub list: String,
    pub subject: bool,
    /// The values that only plain words may set.
    pub costly: Vec<Item>,
    pub negated_into: Option<FieldId>,
    /// Without its dashes.
    pub flag: Option<String>,
    pub config: Option<String>,
    pub config_inverted: bool,
    pub label: Wording,
    /// Its name and labels, as a request would have them.
    pub folded_names: [String; 3],
    pub value_labels: Vec<(String, Wording)>,
}

impl Field {
    /// Reads one value as a flag, a file or a rule spells it.
    pub fn read(&self, written: &str) -> Result<Scalar, Problem> {
        let text: String = written.trim().nfkc().collect();
        let mut named = self.keywords.iter().chain(self.choices());
        let value = match &self.kind {
            _ if let Some(name) = named.find(|name| name.eq_ignore_ascii_case(&text)) => {
                Some(Scalar::text(name))
            }
            Kind::Bool => read_bool(&text).map(Scalar::Bool),
            Kind::Int => text.parse().ok().map(Scalar::Int),
            Kind::Id => text
                .parse()
                .ok()
                .map(Scalar::Int)
                .or_else(|| is_id(&text).then(|| Scalar::text(&text.to_lowercase()))),
            Kind::Key => (!text.is_empty() && !text.contains(char::is_whitespace))
                .then(|| Scalar::text(&text)),
            Kind::Shape(_) => self
                .whole_shape
                .as_ref()
                .and_then(Shape::regex)
                .filter(|shape| shape.is_match(&text))
                .map(|_| Scalar::text(&text)),
            Kind::Text | Kind::Name => Some(Scalar::text(written.trim())),
            Kind::Decimal => read_number(&text),
            Kind::Duration => read_number(&text)
                .or_else(|| read_duration(&text))
                .filter(|seconds| seconds.as_number() >= Some(0.0)),
            Kind::Date => text
                .parse::<Date>()
                .ok()
                .map(|date| Scalar::text(&date.to_string())),
            Kind::Time => text
                .parse::<Time>()
                .ok()
                .map(|time| Scalar::text(&time.to_string())),
            Kind::Any => read_number(&text).or_else(|| Some(Scalar::text(written.trim()))),
            Kind::Enum(_) | Kind::List(_) => None,
        };
        value
            .filter(|value| self.is_in_bounds(value))
            .ok_or_else(|| self.refusal(written))
    }

    /// The same, or for a list of numbers or keys a range: `2..5`, `2..`.
    pub fn read_item(&self, written: &str) -> Result<Item, Problem> {
        let has_ranges = self.is_list && matches!(self.kind, Kind::Int | Kind::Id | Kind::Key);
        let item = match written.split_once("..").filter(|_| has_ranges) {
            None => self.read(written)?.into(),
            Some((from, "")) => Item {
                value: self.read(from)?,
                extent: Extent::Onward,
            },
            Some((from, to)) => Item {
                value: self.read(from)?,
                extent: Extent::Through(self.read(to)?),
            },
        };
        self.check(&item).map(|()| item)
    }

    /// [`allows`](Self::allows), with the reason where it does not.
    pub fn check(&self, item: &Item) -> Result<(), Problem> {
        match &item.extent {
            _ if self.allows(item) => Ok(()),
            Extent::Through(end) if self.is_in_bounds(&item.value) && self.is_in_bounds(end) => {
                let message = msg!(
                    "value.bad_range",
                    field = self.name,
                    value = item,
                    limit = RANGE_ITEMS
                );
                Err(Problem::error(message).kind(INVALID).field(&*self.name))
            }
            _ => Err(self.refusal(&item.to_string())),
        }
    }

    /// Whether an item's numbers are within the field's bounds, and its range within the limit.
    pub fn allows(&self, item: &Item) -> bool {
        let Extent::Through(end) = &item.extent else {
            return self.is_in_bounds(&item.value);
        };
        let length = item
            .value
            .as_int()
            .zip(end.as_int())
            .map_or(0, |(from, to)| to.saturating_sub(from));
        self.is_in_bounds(&item.value)
            && self.is_in_bounds(end)
            && (0..RANGE_ITEMS).contains(&length)
    }

    fn is_in_bounds(&self, value: &Scalar) -> bool {
        // A number too long to read is held as the largest one.
        let bounds = self.min.unwrap_or(i64::MIN)..=self.max.unwrap_or(i64::MAX - 1);
        match value {
            Scalar::Int(number) => bounds.contains(number),
            _ => value.as_number().is_none_or(|number| {
                (*bounds.start() as f64..=*bounds.end() as f64).contains(&number)
            }),
        }
    }

    /// Says that `value` will not do, and what would.
    pub fn refusal(&self, value: &str) -> Problem {
        let (field, shown) = (&self.name, value.chars().take(80).collect::<String>());
        let message = match &self.kind {
            Kind::Bool => msg!("value.not_bool", field = field, value = shown),
            Kind::Enum(choices) => msg!(
                "value.not_listed",
                field = field,
                value = shown,
                known = choices.join(", ")
            ),
            Kind::Shape(shape) => msg!(
                "value.wrong_shape",
                field = field,
                value = shown,
                shape = shape
            ),
            Kind::Int | Kind::Id => {
                let bound =
                    |bound: Option<i64>| bound.map(|bound| bound.to_string()).unwrap_or_default();
                match (self.min, self.max) {
                    (None, None) => msg!("value.not_number", field = field, value = shown),
                    (min, max) => msg!(
                        "value.out_of_range",
                        field = field,
                        value = shown,
                        min = bound(min),
                        max = bound(max)
                    ),
                }
            }
            Kind::Decimal | Kind::Duration | Kind::Date | Kind::Time => {
                let bound =
                    |bound: Option<i64>| bound.map(|bound| bound.to_string()).unwrap_or_default();
                let bounds = self
                    .min
                    .or(self.max)
                    .map(|_| format!(" ({}..{})", bound(self.min), bound(self.max)));
                let key = format!("value.not_{:?}", self.kind).to_lowercase();
                msg!(
                    key,
                    field = field,
                    value = shown,
                    bounds = bounds.unwrap_or_default()
                )
            }
            Kind::Key | Kind::Text | Kind::Name | Kind::Any | Kind::List(_) => {
                msg!("value.unusable", field = field, value = shown)
            }
        };
        let nearest = nearest(value, self.choices().iter().map(String::as_str));
        Problem::error(message)
            .kind(INVALID)
            .field(&**field)
            .nearest(nearest)
    }

    /// Lists of subjects are alternatives to one another: epics or stories, hosts or groups.
    pub fn lists_subjects(&self) -> bool {
        self.subject & self.is_list
    }

    /// The values of an `Enum`.
    pub fn choices(&self) -> &[String] {
        match &self.kind {
            Kind::Enum(choices) => choices,
            _ => &[],
        }
    }
}

/// YAML's spellings of a boolean.
pub(crate) fn read_bool(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

fn read_number(text: &str) -> Option<Scalar> {
    let whole = text.parse().ok().map(Scalar::Int);
    whole.or_else(|| {
        text.parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Scalar::number)
    })
}

/// `90m`, `1h 30m`, `2 days` or `PT1H`, in seconds.
fn read_duration(text: &str) -> Option<Scalar> {
    let span: Span = text.parse().ok()?;
    let seconds = span.total((Unit::Second, SpanRelativeTo::days_are_24_hours()));
    seconds.ok().map(Scalar::number)
}

fn is_id(text: &str) -> bool {
    let digits = text.strip_suffix(|c: char| c.is_ascii_alphabetic());
    digits.is_some_and(|digits| digits.parse::<u32>().is_ok())
}
