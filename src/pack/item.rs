//! One value of a field, or one member of a list field.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Scalar {
    Bool(bool),
    Int(i64),
    /// The bits of a finite number that is not whole.
    Decimal(u64),
    Text(Arc<str>),
}

/// A scalar, or the range that it bounds.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Item {
    pub value: Scalar,
    pub extent: Extent,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Extent {
    One,
    /// From the value through this one.
    Through(Scalar),
    /// From the value to the end.
    Onward,
    /// As many as the value, from the start.
    First,
    /// As many as the value, from the end.
    Last,
}

impl Scalar {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// A whole number where it is one. What is too large to hold is the largest, which no field allows.
    pub fn number(number: f64) -> Self {
        // Rounding takes off what binary fractions add: 0.1 × 3.
        let number = match number.fract() == 0.0 {
            true => number,
            false => format!("{number:.14e}").parse().unwrap_or(number),
        };
        match number.fract() == 0.0 || !number.is_finite() {
            true if number.abs() < i64::MAX as f64 => Self::Int(number as i64),
            true => Self::Int(i64::MAX),
            false => Self::Decimal(number.to_bits()),
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Decimal(bits) => Some(f64::from_bits(*bits)),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl From<Scalar> for Item {
    fn from(value: Scalar) -> Self {
        Self {
            value,
            extent: Extent::One,
        }
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Decimal(bits) => f64::from_bits(*bits).fmt(f),
            Self::Text(value) => value.fmt(f),
        }
    }
}

impl fmt::Display for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = &self.value;
        match &self.extent {
            Extent::One => value.fmt(f),
            Extent::Through(end) => write!(f, "{value}..{end}"),
            Extent::Onward => write!(f, "{value}.."),
            Extent::First => write!(f, "first:{value}"),
            Extent::Last => write!(f, "last:{value}"),
        }
    }
}
