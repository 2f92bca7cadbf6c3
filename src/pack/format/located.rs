//! Texts that remember where they were written, and maps that keep their order and repeats.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

/// A string of a rule table.
///
/// `ron` gives no positions for values, but it lends strings out of the source, and the address
/// of a loan is a position.
#[derive(Clone, Default)]
pub(crate) struct Located {
    text: String,
    address: usize,
}

impl Located {
    pub fn new(text: &str) -> Self {
        Self {
            text: text.into(),
            address: text.as_ptr().addr(),
        }
    }

    /// The offset of the opening quote in `source`, which must be the very text that was parsed.
    pub fn offset_in(&self, source: &str) -> usize {
        let lent = self
            .address
            .checked_sub(source.as_ptr().addr())
            .filter(|&offset| offset <= source.len());
        // A string with escapes is a copy, so it is looked for.
        lent.map(|offset| offset.saturating_sub(1))
            .or_else(|| source.find(&format!("{:?}", self.text)))
            .unwrap_or(0)
    }

    /// Gives it other words, and keeps its place.
    pub fn rewrite(&mut self, text: String) {
        self.text = text;
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl Deref for Located {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

/// Without its place, so that two copies of a rule look the same.
impl fmt::Debug for Located {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(f)
    }
}

impl fmt::Display for Located {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for Located {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Text;
        impl Visitor<'_> for Text {
            type Value = Located;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("text in double quotes")
            }

            fn visit_str<E>(self, text: &str) -> Result<Located, E> {
                Ok(Located::new(text))
            }
        }
        deserializer.deserialize_str(Text)
    }
}

/// A RON map, in the order written.
#[derive(Debug, Clone)]
pub(crate) struct Entries<V>(Vec<(Located, V)>);

impl<V> Default for Entries<V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<V> Deref for Entries<V> {
    type Target = [(Located, V)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<V> DerefMut for Entries<V> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Entries<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Map<V>(PhantomData<V>);
        impl<'de, V: Deserialize<'de>> Visitor<'de> for Map<V> {
            type Value = Entries<V>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a map such as {\"name\": value}")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Entries)
            }
        }
        deserializer.deserialize_map(Map(PhantomData))
    }
}
