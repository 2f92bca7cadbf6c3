//! A pack as it runs: checked, indexed and immutable.

pub(crate) mod automaton;
pub(crate) mod field;
pub(crate) mod han;
pub(crate) mod item;
pub(crate) mod lexicon;
pub(crate) mod map;
pub(crate) mod pool;
mod role;
pub(crate) mod weighing;

use std::sync::{Arc, OnceLock};

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

use super::format::table::Wording;
use automaton::Automaton;
use field::{Field, FieldId};
use item::Item;
use lexicon::{Lexicon, Symbol};
pub(crate) use role::{Role, Roles};
use weighing::Weighing;

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Pack {
    pub name: String,
    /// In the order declared, which is the order shown.
    pub fields: Vec<Field>,
    /// The required fields that have no default.
    pub needed: Vec<FieldId>,
    /// Sorted by id, so that file order decides nothing.
    pub rules: Vec<Rule>,
    pub checks: Vec<Check>,
    /// [`Cause::BUILT_IN`] first, then the pack's own.
    pub penalties: Vec<Penalty>,
    pub thresholds: Thresholds,
    pub shows_defaults: bool,
    /// Whether any rule is an overlay's.
    pub is_overlaid: bool,
    pub weighing: Weighing,
    pub lexicon: Lexicon,
    pub shapes: Vec<Shape>,
    pub automaton: Automaton,
}

impl Pack {
    pub fn field(&self, id: FieldId) -> &Field {
        &self.fields[usize::from(id)]
    }

    pub fn field_id(&self, name: &str) -> Option<FieldId> {
        self.fields_by_id()
            .find(|(_, field)| *field.name == *name)
            .map(|(id, _)| id)
    }

    pub fn fields_by_id(&self) -> impl Iterator<Item = (FieldId, &Field)> {
        (0..).zip(&self.fields)
    }

    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id as usize]
    }

    pub fn penalty(&self, cause: Cause) -> &Penalty {
        &self.penalties[usize::from(cause.0)]
    }

    /// The penalty of this name, or the engine's own for a guess.
    pub fn cause(&self, name: &str) -> Cause {
        let index = self
            .penalties
            .iter()
            .position(|penalty| *penalty.name == *name);
        index.map_or(Cause::INFERRED, |index| Cause(index as u16))
    }
}

pub(crate) type RuleId = u32;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Rule {
    pub id: String,
    /// `file:line`.
    pub source: String,
    pub reason: String,
    pub layer: u16,
    pub role: Role,
    /// Its role, and [`Role::Doubt`] too if it raises one.
    pub roles: Roles,
    pub sets: Vec<(FieldId, Item)>,
    pub negated: Vec<(FieldId, Item)>,
    pub doubt: Option<Cause>,
    pub harmless_in_aside: bool,
    pub unless: Vec<RuleId>,
    pub only_with: Vec<RuleId>,
    pub evidence: Vec<(String, f64)>,
    pub weak: bool,
    pub inferred: bool,
    pub topic: bool,
    pub priority: i16,
}

impl Rule {
    /// Whether two rules would do the same to a request, slots aside.
    pub fn means_the_same(&self, other: &Self) -> bool {
        (self.role, &self.sets, self.doubt, &self.evidence)
            == (other.role, &other.sets, other.doubt, &other.evidence)
    }
}

/// Values that do not go together.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Check {
    pub id: String,
    pub when: Vec<(FieldId, Item)>,
    pub stated: Vec<FieldId>,
    /// A bit for each of the first 64 fields that must be stated for it to hold.
    pub needs: u64,
    pub ask: bool,
    pub says: Wording,
}

/// Why confidence is lowered: an index into [`Pack::penalties`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cause(pub u16);

impl Cause {
    /// The penalties that the engine itself raises, in the order of the constants below.
    pub const BUILT_IN: [&str; 14] = [
        "unknown_words",
        "aside",
        "stray_number",
        "loose_negation",
        "unclear_negation",
        "contradiction",
        "ambiguous_phrase",
        "inferred",
        "slip",
        "open_choice",
        "unclear_correction",
        "options_per_subject",
        "conflict",
        "no_order",
    ];
    pub const UNKNOWN_WORDS: Self = Self(0);
    pub const ASIDE: Self = Self(1);
    pub const STRAY_NUMBER: Self = Self(2);
    pub const LOOSE_NEGATION: Self = Self(3);
    pub const UNCLEAR_NEGATION: Self = Self(4);
    pub const CONTRADICTION: Self = Self(5);
    pub const AMBIGUOUS_PHRASE: Self = Self(6);
    pub const INFERRED: Self = Self(7);
    pub const SLIP: Self = Self(8);
    pub const OPEN_CHOICE: Self = Self(9);
    pub const UNCLEAR_CORRECTION: Self = Self(10);
    pub const OPTIONS_PER_SUBJECT: Self = Self(11);
    pub const CONFLICT: Self = Self(12);
    pub const NO_ORDER: Self = Self(13);
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Penalty {
    pub name: Arc<str>,
    pub cost: f64,
}

/// The least scores of the high and medium levels.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Thresholds {
    pub high: f64,
    pub medium: f64,
}

/// A token shape of the pack's own, such as a version or a ticket id.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Shape {
    pub symbol: Symbol,
    /// Whether what it matches is a value, and not merely a word of a class.
    pub is_value: bool,
    pattern: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Shape {
    pub fn new(symbol: Symbol, pattern: &str) -> Result<Self, regex::Error> {
        Ok(Self {
            symbol,
            is_value: false,
            pattern: pattern.into(),
            compiled: Some(caseless(pattern)?).into(),
        })
    }

    pub fn of_values(self) -> Self {
        Self {
            is_value: true,
            ..self
        }
    }

    /// Compiled on first use. It compiled when the pack did.
    pub fn regex(&self) -> Option<&Regex> {
        self.compiled
            .get_or_init(|| caseless(&self.pattern).ok())
            .as_ref()
    }
}

fn caseless(pattern: &str) -> Result<Regex, regex::Error> {
    RegexBuilder::new(pattern).case_insensitive(true).build()
}
