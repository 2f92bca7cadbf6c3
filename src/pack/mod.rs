//! Rule tables as written (`format`), checked and indexed (`compile`), and as they run: a [`Pack`].
//!
//! This tree uses nothing else in the crate, so that `build.rs` can include it.

pub(crate) mod automaton;
mod check;
pub(crate) mod compile;
pub(crate) mod field;
pub(crate) mod fitted;
pub(crate) mod format;
pub(crate) mod han;
pub(crate) mod intent;
pub(crate) mod item;
pub(crate) mod lexicon;
pub(crate) mod limits;
pub(crate) mod map;
pub(crate) mod part;
pub(crate) mod pool;
mod role;
pub(crate) mod runner;
mod shape;
pub(crate) mod text;
pub(crate) mod weighing;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use automaton::Automaton;
pub(crate) use check::Check;
use field::{Field, FieldId};
use fitted::Fitted;
use intent::{IntentId, Intents};
use item::{Item, Scalar};
use lexicon::{Lexicon, Symbol};
pub(crate) use role::{Role, Roles};
pub(crate) use runner::Runner;
pub(crate) use shape::Shape;
use weighing::Weighing;

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Pack {
    pub name: String,
    /// In the order declared, which is the order shown.
    pub fields: Vec<Field>,
    /// The required fields that have no default.
    pub needed: Vec<FieldId>,
    pub intents: Intents,
    /// Sorted by id, so that file order decides nothing.
    pub rules: Vec<Rule>,
    pub checks: Vec<Check>,
    pub runners: Vec<Runner>,
    pub default_runner: Option<String>,
    /// [`Cause::BUILT_IN`] first, then the pack's own.
    pub penalties: Vec<Penalty>,
    pub thresholds: Thresholds,
    pub shows_defaults: bool,
    pub reads_markup: bool,
    /// Whether any rule is an overlay's.
    pub is_overlaid: bool,
    pub weighing: Weighing,
    /// The weights of its intents. Beside verdicts, they are only a second opinion.
    pub fitted: Option<Fitted>,
    /// The least share that they must then give an intent, for it to be high.
    pub backing: Option<f64>,
    /// The weights that may excuse an unread clause.
    pub remarks: Option<Fitted>,
    pub lexicon: Lexicon,
    pub shapes: Vec<Shape>,
    pub automaton: Automaton,
    pub slots: Slots,
    /// Whether any rule depends on the context.
    pub has_conditions: bool,
}

/// What the pack's slots are filled from, beyond words and numbers.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Slots {
    /// The symbols that fill each, by what stands between its braces.
    pub symbols: BTreeMap<String, Vec<Symbol>>,
    /// The lists that the caller gives, each with its symbol.
    pub given: Vec<(String, Symbol)>,
    pub has_text: bool,
    pub has_moments: bool,
}

impl Pack {
    /// The weights that choose its intents, where no verdicts do.
    pub fn choosing_weights(&self) -> Option<&Fitted> {
        self.fitted
            .as_ref()
            .filter(|_| self.weighing.verdicts.is_empty())
    }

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
    /// Whether it is one of `common`'s.
    pub is_common: bool,
    /// The intent among its `sets`.
    pub intent: Option<IntentId>,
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
    /// Keys of the context, each with the values that it may have. None means any.
    pub requires: Vec<(String, Vec<Scalar>)>,
    pub excludes: Vec<(String, Vec<Scalar>)>,
    /// Fields that take the value of a key of the context.
    pub from_context: Vec<(FieldId, String)>,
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

/// Why confidence is lowered: an index into [`Pack::penalties`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cause(pub u16);

impl Cause {
    /// The penalties that the engine itself raises, in the order of the constants below.
    pub const BUILT_IN: [&str; 20] = [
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
        "withdrawn",
        "open_reading",
        "question",
        "close_intents",
        "other_field",
        "open_text",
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
    pub const WITHDRAWN: Self = Self(14);
    pub const OPEN_READING: Self = Self(15);
    pub const QUESTION: Self = Self(16);
    pub const CLOSE_INTENTS: Self = Self(17);
    pub const OTHER_FIELD: Self = Self(18);
    pub const OPEN_TEXT: Self = Self(19);

    /// Whether it is about words that were not read.
    pub fn is_unread(self) -> bool {
        [Self::UNKNOWN_WORDS, Self::ASIDE, Self::WITHDRAWN].contains(&self)
    }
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
