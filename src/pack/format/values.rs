//! What a table says of values: the words of numbers, and the lists that slots are filled from.

use serde::{Deserialize, Serialize};

use super::located::Entries;
use super::table::Literal;

/// What a word does in a number.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum NumberWord {
    /// An entry of `numerals`: any number may hold it.
    Numeral(i64),
    /// An entry of `ordinals`.
    Ordinal(i64),
    /// A numeral that only an amount may hold, and no id.
    Rare(i64),
    /// A numeral that stands alone or before a power of ten, and is never a last digit.
    Leading(i64),
    /// Multiplies the digits right before it: the k of 2k.
    Short(i64),
    /// Multiplies all that is before it, and ends the number: dozen.
    Times(i64),
    Point,
    And,
    Half,
    /// May stand before a half.
    Article,
    Minus,
    /// Turns a date with no year, or a weekday, to the past.
    Since,
}

/// Where `{field:list}` takes its value from.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum SlotList {
    /// Phrases, each with the value that it gives.
    Words(Entries<Literal>),
    /// The numbers from `min` to `max`, `step` apart. The value is the number `times` this.
    Range {
        min: f64,
        max: f64,
        #[serde(default)]
        step: Option<f64>,
        #[serde(default)]
        times: Option<f64>,
    },
    /// Free text.
    Text,
    /// The names that the caller gives under this list's name.
    Given,
}
