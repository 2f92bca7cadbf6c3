//! What a caller knows at the time of a request: the time, its surroundings, and the names in use.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::civil::DateTime;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::base::limits::{LIST_NAMES, NAME_BYTES};
use crate::pack::item::Scalar;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::tokens::Tokens;

/// Keys and their values.
pub(crate) type Traits = Vec<(String, Scalar)>;

/// The time, the surroundings and the lists of names that a request is read with. Cloning it is cheap.
#[derive(Debug, Clone, Default)]
pub struct Context {
    pub(crate) now: Option<DateTime>,
    pub(crate) traits: Traits,
    pub(crate) lists: BTreeMap<String, Names>,
}

impl Context {
    /// With no names, and with the time of the clock.
    pub fn new() -> Self {
        Self::default()
    }

    /// Counts relative dates from this local time, written as `2016-11-07T00:00:00`.
    pub fn now(mut self, now: &str) -> Result<Self, Error> {
        let bad = |_| Problem::error(msg!("context.now", value = excerpt(now, 60))).field("now");
        self.now = Some(now.parse().map_err(bad)?);
        Ok(self)
    }

    /// Sets a key that rules may require, or take a value from.
    pub fn set(self, key: impl Into<String>, value: &str) -> Self {
        self.with(key.into(), Scalar::text(value))
    }

    pub(crate) fn with(mut self, key: String, value: Scalar) -> Self {
        self.traits.retain(|(known, _)| *known != key);
        self.traits.push((key, value));
        self
    }

    /// Gives the names of one list, in place of any that it had.
    pub fn list(mut self, name: impl Into<String>, names: Names) -> Self {
        self.lists.insert(name.into(), names);
        self
    }
}

/// One entry of a list.
#[derive(Debug, Clone)]
pub struct Name {
    pub(crate) text: String,
    pub(crate) value: Scalar,
    pub(crate) aliases: Vec<String>,
    pub(crate) traits: Traits,
}

impl Name {
    /// A name whose value is its own text.
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self {
            value: Scalar::text(&text),
            text,
            aliases: Vec::new(),
            traits: Vec::new(),
        }
    }

    /// Gives this value in place of the text.
    pub fn value(mut self, value: &str) -> Self {
        self.value = Scalar::text(value);
        self
    }

    /// Adds another way to say it.
    pub fn alias(mut self, alias: impl Into<String>) -> Self {
        self.aliases.push(alias.into());
        self
    }

    /// Sets a key of the context for the phrase that holds this name.
    pub fn set(mut self, key: impl Into<String>, value: &str) -> Self {
        self.traits.push((key.into(), Scalar::text(value)));
        self
    }
}

/// A list of names, indexed once for any number of requests. Cloning it is cheap.
#[derive(Debug, Clone, Default)]
pub struct Names(Arc<Index>);

#[derive(Debug, Default)]
struct Index {
    names: Vec<Name>,
    /// By their folded words, run together.
    by_words: FxHashMap<Box<str>, SmallVec<[u32; 2]>>,
    longest: usize,
}

impl Names {
    /// Fails on a name with no word in it, and past the limits of a list.
    pub fn new(names: impl IntoIterator<Item = Name>) -> Result<Self, Error> {
        Ok(Self::checked(names)?)
    }

    pub(crate) fn checked(names: impl IntoIterator<Item = Name>) -> Result<Self, Problem> {
        let (mut index, mut tokens, mut count) = (Index::default(), Tokens::default(), 0);
        for (place, name) in (0..).zip(names) {
            for text in std::iter::once(&name.text).chain(&name.aliases) {
                count += 1;
                let fault = |message| Err(Problem::error(message).field("lists"));
                if count > LIST_NAMES {
                    return fault(msg!("context.too_big", names = LIST_NAMES));
                }
                if text.len() > NAME_BYTES {
                    return fault(msg!(
                        "context.long_name",
                        place = place + 1,
                        bytes = NAME_BYTES
                    ));
                }
                tokens.cut(text);
                if tokens.list.is_empty() {
                    return fault(msg!("context.empty_name", place = place + 1));
                }
                let words = tokens.folded_text(0..tokens.list.len());
                index.longest = index.longest.max(words.len());
                let places = index.by_words.entry(words.into()).or_default();
                places.extend((places.last() != Some(&place)).then_some(place));
            }
            index.names.push(name);
        }
        Ok(Self(Arc::new(index)))
    }

    pub(crate) fn all(&self) -> &[Name] {
        &self.0.names
    }

    /// The names that go by these folded words.
    pub(crate) fn called(&self, words: &str) -> impl Iterator<Item = (u32, &Name)> {
        let places = self.0.by_words.get(words).into_iter().flatten();
        places.map(|&place| (place, &self.0.names[place as usize]))
    }

    pub(crate) fn longest(&self) -> usize {
        self.0.longest
    }
}
