//! The shape of one RON file. `docs/rule-format.md` is its manual.

use std::fmt;

use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde::{Deserialize, Serialize};

use super::located::{Entries, Located};
use super::values::{NumberWord, SlotList};
use super::weighing::{ScopeDraft, TieDraft, VerdictDraft, is_setting};
use crate::pack::item::Scalar;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Table {
    pub version: Option<u32>,
    pub fields: Entries<FieldDraft>,
    pub intents: Entries<IntentDraft>,
    pub classes: Entries<Vec<Located>>,
    /// Word classes given as a regular expression.
    pub shapes: Entries<Located>,
    pub rules: Vec<RuleDraft>,
    /// Ids of rules, checks, scopes and verdicts of lower layers to switch off.
    pub disable: Vec<Located>,
    /// Words that the lower layers no longer know.
    pub forget: Vec<Located>,
    pub checks: Vec<CheckDraft>,
    /// Who may carry a request out, by name.
    pub runners: Entries<RunnerDraft>,
    pub default_runner: Option<Located>,
    /// The kinds of evidence that rules may add, each with what it means.
    pub evidence: Entries<String>,
    pub scopes: Vec<ScopeDraft>,
    pub verdicts: Vec<VerdictDraft>,
    pub fitted: Option<FittedDraft>,
    /// Words that may be mistyped, each with the slips that no keyboard explains.
    pub slips: Entries<Vec<Located>>,
    pub numerals: Entries<i64>,
    pub ordinals: Entries<i64>,
    pub number_words: Entries<NumberWord>,
    pub slot_lists: Entries<SlotList>,
    pub penalties: Entries<f64>,
    pub thresholds: Option<ThresholdsDraft>,
    /// Whether the pack takes the rules of `common`, as well as its classes and numerals.
    pub common_rules: Option<bool>,
    /// Whether `yitu parse` gives the defaults of the fields that a request leaves out.
    pub show_defaults: Option<bool>,
    /// Whether Markdown and quotation marks are notation. If not, they are marks like any other.
    pub markup: Option<bool>,
    pub messages: Entries<Wording>,
    pub lists: Entries<Vec<String>>,
    pub weights: Entries<f64>,
    /// Ids, classes and message keys that no longer exist, each with its successor.
    pub retired: Entries<String>,
}

impl Table {
    /// Everything that is written in the notation of phrases.
    pub fn phrases(&self) -> impl Iterator<Item = &Located> {
        let words = self.fields.iter().flat_map(|(_, field)| field.words.iter());
        let listed = self
            .classes
            .iter()
            .chain(words)
            .flat_map(|(_, phrases)| phrases);
        let keyed = self.slot_lists.iter().filter_map(|(_, list)| match list {
            SlotList::Words(words) => Some(words.iter().map(|(phrase, _)| phrase)),
            _ => None,
        });
        let of_rules = self.rules.iter().flat_map(|rule| &rule.phrases);
        of_rules.chain(listed).chain(keyed.flatten())
    }

    pub fn phrases_mut(&mut self) -> impl Iterator<Item = &mut Located> {
        let words = self
            .fields
            .iter_mut()
            .flat_map(|(_, field)| field.words.iter_mut());
        let listed = self
            .classes
            .iter_mut()
            .chain(words)
            .flat_map(|(_, phrases)| phrases);
        let keyed = self
            .slot_lists
            .iter_mut()
            .filter_map(|(_, list)| match list {
                SlotList::Words(words) => Some(words.iter_mut().map(|(phrase, _)| phrase)),
                _ => None,
            });
        let of_rules = self.rules.iter_mut().flat_map(|rule| &mut rule.phrases);
        of_rules.chain(listed).chain(keyed.flatten())
    }

    /// Whether anything here goes into a compiled pack, rather than into the catalog alone.
    pub fn shapes_a_pack(&self) -> bool {
        let maps = self.fields.len() + self.classes.len() + self.shapes.len() + self.slips.len();
        let numbers = self.numerals.len()
            + self.ordinals.len()
            + self.number_words.len()
            + self.slot_lists.len()
            + self.penalties.len();
        let lists = self.rules.len() + self.disable.len() + self.checks.len() + self.runners.len();
        let weighing = self.evidence.len() + self.scopes.len() + self.verdicts.len();
        let keys = self.lists.iter().map(|(key, _)| key);
        let mut keys = keys.chain(self.weights.iter().map(|(key, _)| key));
        maps + numbers + lists + weighing + self.intents.len() > 0
            || keys.any(|key| is_setting(key))
            || self.fitted.is_some()
            || self.thresholds.is_some()
            || self.default_runner.is_some()
            || self.common_rules.is_some()
            || self.show_defaults.is_some()
            || self.markup.is_some()
            || !self.forget.is_empty()
    }
}

/// A text in both languages. Either stands in for the other where that is missing.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Wording {
    pub en: String,
    pub zh: String,
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ThresholdsDraft {
    pub high: Option<f64>,
    pub medium: Option<f64>,
    /// The least share that fitted weights must give the verdicts' winner, for it to be high.
    pub backing: Option<f64>,
}

/// Weights as `rules fit` writes them. A higher layer's replace them whole.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FittedDraft {
    pub bar: f64,
    /// With none, nothing is high.
    pub high: Option<f64>,
    pub medium: f64,
    /// Each outcome's terms.
    pub weights: Entries<Entries<f64>>,
    /// The declaration of an intent that only these weights name.
    #[serde(skip)]
    pub undeclared: IntentDraft,
}

/// A field. Every part is optional, so that an overlay can change one and keep the rest.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FieldDraft {
    pub kind: Option<Kind>,
    pub default: Option<Literal>,
    pub required: Option<bool>,
    pub min: Option<i64>,
    pub max: Option<i64>,
    /// Values that the field takes besides those of its kind.
    pub keywords: Option<Vec<String>>,
    /// Other ways to say each value of an `Enum`, for the field's slot.
    pub words: Entries<Vec<Located>>,
    /// For a `Name`, the list that it is from. By default, the one of its own name.
    pub list: Option<String>,
    /// What the request is about, rather than how it is to be done.
    pub subject: Option<bool>,
    /// Values that are dear to get wrong, which only plain words may set.
    pub costly: Option<Vec<Literal>>,
    /// The field that takes this one's negated values.
    pub negated_into: Option<String>,
    /// The flag's name, or `""` for no flag.
    pub flag: Option<String>,
    pub config: Option<String>,
    pub config_inverted: Option<bool>,
    pub label: Option<Wording>,
    pub value_labels: Entries<Wording>,
}

/// One thing that a request may ask for. A higher layer adds to its lists, and replaces the rest.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct IntentDraft {
    pub label: Option<Wording>,
    /// The fields that it may have, or `"*"` for any.
    pub fields: Vec<Located>,
    /// Those that it must have.
    pub required: Vec<Located>,
    /// It may be asked as a question.
    pub question: Option<bool>,
    /// It is meant where a request states values and names no intent.
    pub default: Option<bool>,
    pub wins_ties: Option<TieDraft>,
    /// Requests that must have it.
    pub examples: Vec<Example>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Kind {
    Bool,
    Int,
    Enum(Vec<String>),
    /// A whole number that may end in a letter: `6`, `6a`.
    Id,
    /// Numbers joined by `-` or `.`: `3-2`, `1.10`, `2-6a`.
    Key,
    /// Text that fits a regular expression.
    Shape(String),
    /// Any text, as typed.
    Text,
    Decimal,
    /// In seconds.
    Duration,
    Date,
    Time,
    /// One of the names that the caller gives.
    Name,
    /// Whatever the lists of its slots give.
    Any,
    List(Box<Kind>),
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RuleDraft {
    pub id: Located,
    pub reason: String,
    pub phrases: Vec<Located>,
    /// The intent that its phrases ask for.
    pub intent: Option<Located>,
    pub set: Entries<Literal>,
    /// What it sets when negated, where the field's own negation will not do.
    pub negated: Entries<Literal>,
    pub cue: Option<Cue>,
    /// The penalty that these words bring.
    pub doubt: Option<Located>,
    /// The doubt is void where the words are part of an aside.
    pub harmless_in_aside: bool,
    /// The doubt is void where one of these rules, or a rule with one of these cues, matches too.
    pub unless: Vec<Located>,
    /// The doubt holds only where one of these rules matches too, and is not negated.
    pub only_with: Vec<Located>,
    pub evidence: Entries<f64>,
    /// Keys that the context must have, each with the values that will do. None means any.
    pub requires: Entries<Vec<Literal>>,
    /// Values that the context must not have.
    pub excludes: Entries<Vec<Literal>>,
    /// Fields that take the value of a key of the context, which it then requires.
    pub from_context: Entries<String>,
    /// Its values count only where nothing firmer sets the field.
    pub weak: bool,
    /// Its values are a guess, to be shown as one.
    pub inferred: bool,
    /// It only names a thing, so a negation before a list reaches it.
    pub topic: bool,
    pub priority: Priority,
    pub examples: Vec<Example>,
    pub counter_examples: Vec<Located>,
}

impl RuleDraft {
    /// Whether it is as `yitu rules gaps` wrote it, with no meaning yet.
    pub fn is_stub(&self) -> bool {
        let has_meaning = self.cue.is_some() || self.set.len() + self.evidence.len() > 0;
        self.id.starts_with("gap.")
            && self.doubt.as_deref() == Some("unknown_words")
            && !has_meaning
    }
}

/// Points that a rule has in choosing, written as a level's name or as a number.
#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Literal")]
pub(crate) struct Priority(pub i16);

impl TryFrom<Literal> for Priority {
    type Error = String;

    fn try_from(written: Literal) -> Result<Self, String> {
        const LEVELS: [(&str, i16); 5] = [
            ("last", -200),
            ("low", -2),
            ("normal", 0),
            ("high", 2),
            ("first", 60),
        ];
        let points = match written {
            Literal::Int(points) => points.try_into().ok(),
            Literal::Text(name) => LEVELS
                .iter()
                .find(|level| level.0 == name)
                .map(|level| level.1),
            _ => None,
        };
        let expected = || {
            format!(
                "expected a priority: one of {:?}, or a small whole number",
                LEVELS.map(|level| level.0)
            )
        };
        points.map(Self).ok_or_else(expected)
    }
}

/// The part that a phrase with no value of its own plays in a sentence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Cue {
    /// A function word. In a team's own rule it is a `Courtesy` too.
    Filler,
    /// Means nothing, and may be a clause by itself.
    Courtesy,
    /// Puts the subjects of its clause before the others.
    First,
    /// Means nothing, unless it describes a `Subset`.
    Colour,
    /// Ends a clause.
    Break,
    /// Joins a list.
    And,
    /// Joins a list under a negation; elsewhere it leaves a choice open.
    Or,
    /// Negates what follows it, or else what precedes it.
    NotBefore,
    /// Negates what precedes it.
    NotAfter,
    /// Negates whichever neighbour it belongs to.
    Not,
    /// A double negation.
    Keep,
    /// Switches something on, and so ends a negated list.
    Affirm,
    /// Asks for the pack's job to be done.
    Action,
    /// Leads into an order.
    Request,
    /// Says that nothing more is asked for.
    Restrict,
    /// Picks out some of the things in question.
    Subset,
    /// What follows replaces what was said.
    Correct,
    /// A number with no field, which a correction may give one.
    Number,
    /// A function word that ties a name to a numbered thing.
    Label,
    /// Reports a wish, which is not the speaker's own order.
    Source,
    /// Opens a reason, which is an aside.
    Because,
    /// Ends a clause that gave a reason.
    So,
    /// Its clause tells something.
    Remark,
    /// The same, for a word of grammar.
    Chatter,
}

/// What a runner can be told. A higher layer adds to it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RunnerDraft {
    /// Each a `field`, or `field=value`.
    pub takes: Vec<Located>,
    /// Whether it has its own way to choose the next subject, which is then no guess.
    pub chooses: Option<bool>,
    /// The subjects that it cannot work on, each as `field=value`.
    pub refuses: Vec<Located>,
    /// Its own flags, which a request hands on unread. One that ends in `=` has a value.
    pub passes: Vec<String>,
    /// The flag that names a status file to it.
    pub status_flag: Option<String>,
    /// Whether its commands say only where it starts.
    pub runs_on: Option<bool>,
    pub spellings: Vec<SpellingDraft>,
}

/// The commands of one generation of a runner. With no `since` and no `marks`, it always fits.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SpellingDraft {
    /// The first version that has them.
    pub since: Option<Located>,
    /// Paths in a project, any of which shows them to be installed.
    pub marks: Vec<String>,
    /// Whether to take them where nothing shows what is installed.
    pub assumed: bool,
    pub commands: Entries<Located>,
}

/// Values that do not go together.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CheckDraft {
    pub id: Located,
    pub when: Entries<Literal>,
    /// Fields that the request must also state, with any value.
    pub stated: Vec<Located>,
    /// Whether to ask; otherwise it is a reminder.
    pub ask: bool,
    pub says: Wording,
}

/// A value as written.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(
    untagged,
    expecting = "expected true, false, a number, text in double quotes, or a list of these"
)]
pub(crate) enum Literal {
    Bool(bool),
    Int(i64),
    Decimal(f64),
    Text(String),
    List(Vec<Literal>),
}

impl Literal {
    /// `None` for a list.
    pub fn scalar(&self) -> Option<Scalar> {
        match self {
            Self::Bool(value) => Some(Scalar::Bool(*value)),
            Self::Int(value) => Some(Scalar::Int(*value)),
            Self::Decimal(value) => Some(Scalar::number(*value)),
            Self::Text(value) => Some(Scalar::text(value)),
            Self::List(_) => None,
        }
    }
}

/// `"text"`, or `("text", {"field": value})` to state what it must give.
#[derive(Debug, Clone)]
pub(crate) struct Example {
    pub text: Located,
    pub values: Entries<Literal>,
}

impl<'de> Deserialize<'de> for Example {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrPair;
        impl<'de> Visitor<'de> for TextOrPair {
            type Value = Example;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("\"text\" or (\"text\", {\"field\": value})")
            }

            fn visit_str<E>(self, text: &str) -> Result<Example, E> {
                Ok(Example {
                    text: Located::new(text),
                    values: Entries::default(),
                })
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<Example, A::Error> {
                let text = pair
                    .next_element()?
                    .ok_or_else(|| de::Error::invalid_length(0, &self))?;
                Ok(Example {
                    text,
                    values: pair.next_element()?.unwrap_or_default(),
                })
            }
        }
        deserializer.deserialize_any(TextOrPair)
    }
}
