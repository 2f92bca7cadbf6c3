//! Each doubt as a decision with concrete options, and what choosing one does to the reading.

use std::ops::Range;

use indexmap::IndexSet;

use super::request::Request;
use super::value::Value;
use crate::base::layout::excerpt;
pub(crate) use crate::decision::MOST_OPTIONS;
use crate::decision::{Choice, Decision, Draft, Round};
use crate::engine::chart::Match;
use crate::engine::confidence::{Level, Score};
use crate::engine::{Doubt, Fate, Origin};
use crate::pack::Cause;
use crate::pack::automaton::Part;
use crate::pack::field::FieldId;
use crate::pack::item::{Item, Scalar};
use crate::pack::text::problem::{Message, msg};
use crate::precise::given;
use crate::rules::{Messages, Rules};

/// Stretches of unread words that one question quotes.
const MOST_QUOTED: usize = 3;

/// What choosing an option does.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Effect {
    /// The reading stands as shown.
    Keep,
    /// The field takes this value.
    Set(FieldId, Item),
    /// The doubted words mean these values, and not what they were read as.
    Reread(Vec<(FieldId, Item)>),
    /// The field is as if the request had not mentioned it.
    Unset(FieldId),
    Rephrase,
    Cancel,
}

/// Where an answer leaves the request.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Outcome {
    Settled,
    /// The next answer is a new request.
    Rephrase,
    Cancel,
}

/// A decision about one doubt, with the effect of each option.
#[derive(Debug)]
pub(crate) struct Asking {
    /// Its index among the reading's doubts.
    pub doubt: usize,
    pub decision: Decision,
    effects: Vec<Effect>,
}

/// An option before it is worded.
pub(crate) struct Offer {
    pub id: String,
    pub description: Message,
    pub effect: Effect,
}

impl Offer {
    pub fn new(id: impl Into<String>, description: Message, effect: Effect) -> Self {
        Self {
            id: id.into(),
            description,
            effect,
        }
    }

    pub fn rephrase() -> Self {
        Self::new("rephrase", msg!("option.rephrase"), Effect::Rephrase)
    }

    pub fn cancel() -> Self {
        Self::new("cancel", msg!("option.cancel"), Effect::Cancel)
    }
}

impl Asking {
    pub fn effect(&self, answer: &str, rules: &Rules) -> Option<&Effect> {
        let picked = self.decision.pick(answer, rules)?;
        self.decision
            .options
            .iter()
            .zip(&self.effects)
            .find(|(option, _)| *option == picked)
            .map(|(_, effect)| effect)
    }

    /// Whether the recommendation is simply to keep the reading, so that "yes" means just that.
    pub fn recommends_keeping(&self) -> bool {
        self.effects.first() == Some(&Effect::Keep)
            && self.decision.options[0].option_id == self.decision.recommended_option_id
    }
}

impl Request {
    pub fn ask(&self, index: usize, round: Round, messages: Messages<'_>) -> Asking {
        let doubt = &self.reading.doubts[index];
        let is_guess = doubt.cause == Cause::SLIP
            || (doubt.field.is_some() && doubt.cause != Cause::UNCLEAR_NEGATION);
        let (offers, reason) = match doubt.field {
            Some(field) if doubt.cause == Cause::CONTRADICTION => {
                (self.values_said(field, messages), "why.said_last")
            }
            Some(field)
                if doubt.cause == Cause::OPEN_READING && !self.pack.field(field).is_list =>
            {
                (self.values_said(field, messages), "why.likely")
            }
            Some(field) if doubt.cause == Cause::CLOSE_INTENTS => {
                (self.likely_intents(field, messages), "why.likely")
            }
            _ if let Some(check) = doubt.check => {
                (self.sides_of_check(check, messages), "why.conflict")
            }
            _ if doubt.cause == Cause::AMBIGUOUS_PHRASE => (self.meanings(doubt), "why.ambiguous"),
            _ if is_guess => (self.guess(doubt, messages), "why.likely"),
            _ => self.not_understood(doubt),
        };
        self.ask_with(index, offers, reason, round, messages)
    }

    /// A decision among `offers`, of which the first is recommended for the reason under the key `reason`.
    pub fn ask_with(
        &self,
        index: usize,
        mut offers: Vec<Offer>,
        reason: &str,
        round: Round,
        messages: Messages<'_>,
    ) -> Asking {
        let doubt = &self.reading.doubts[index];
        let cause = if doubt.cause.is_unread() {
            Cause::UNKNOWN_WORDS
        } else {
            doubt.cause
        };
        let name = &self.pack.penalty(cause).name;
        let described = self
            .together_with(doubt)
            .take(MOST_QUOTED)
            .map(|doubt| messages.text(self.describe(doubt, messages)));
        offers.truncate(MOST_OPTIONS);
        let title = messages
            .find(&format!("doubt.{name}.title"))
            .map_or_else(|| messages.label("doubt.other.title"), str::to_owned);
        let draft = Draft {
            id: doubt
                .field
                .map_or(&**name, |field| &self.pack.field(field).name)
                .into(),
            title,
            question: messages.text(msg!(
                "doubt.question_text",
                doubt = described.collect::<Vec<_>>().join(" ")
            )),
            options: offers
                .iter()
                .map(|offer| Choice::new(&offer.id, messages.text(&offer.description)))
                .collect(),
            recommended: offers
                .first()
                .map(|offer| offer.id.clone())
                .unwrap_or_default(),
            reason: messages.label(reason),
            ..Draft::default()
        };
        let effects = offers.into_iter().map(|offer| offer.effect).collect();
        Asking {
            doubt: index,
            decision: Decision::new(draft, round, messages),
            effects,
        }
    }

    /// The doubts that one decision covers: all that is unread, or else the one.
    fn together_with<'d>(&'d self, doubt: &'d Doubt) -> impl Iterator<Item = &'d Doubt> {
        let open = self.reading.open_doubts();
        open.filter(move |other| doubt.is_asked_with(other))
    }

    fn values_said(&self, id: FieldId, messages: Messages<'_>) -> Vec<Offer> {
        let said = self.reading.statements.iter().rev().filter(|said| {
            said.field == id && matches!(said.fate, Fate::Stands | Fate::Contradicted | Fate::Open)
        });
        let (field, mut ids) = (self.pack.field(id), IndexSet::new());
        let offers = said
            .filter(|said| ids.insert(option_id(&said.item)))
            .take(MOST_OPTIONS)
            .map(|said| {
                let (label, value) = (
                    messages.wording(&field.label),
                    messages.value(field, &(&said.item).into()),
                );
                let description = msg!(
                    "option.set",
                    field = label,
                    reading = value,
                    words = excerpt(self.words(&said.bytes), 40)
                );
                Offer::new(
                    option_id(&said.item),
                    description,
                    Effect::Set(id, said.item.clone()),
                )
            });
        offers
            .collect::<Vec<_>>()
            .into_iter()
            .chain(
                [Offer::cancel()]
                    .into_iter()
                    .filter(|offer| !ids.contains(&offer.id)),
            )
            .collect()
    }

    fn sides_of_check(&self, check: usize, messages: Messages<'_>) -> Vec<Offer> {
        let mut fields: IndexSet<FieldId> = self.pack.checks[check].fields().collect();
        // The first is recommended, and a required field has no default to fall back on.
        fields.sort_by_key(|&id| self.pack.field(id).required);
        let unset = fields.into_iter().take(MOST_OPTIONS - 1).map(|id| {
            let field = self.pack.field(id);
            let label = messages.wording(&field.label);
            let description = if field.required && field.default.is_empty() {
                msg!("option.say_anew", field = label)
            } else {
                msg!("option.unset", field = label)
            };
            Offer::new(
                format!("drop_{}", field.name),
                description,
                Effect::Unset(id),
            )
        });
        unset
            .chain([
                Offer::new("keep", msg!("option.keep_both"), Effect::Keep),
                Offer::cancel(),
            ])
            .collect()
    }

    fn meanings(&self, doubt: &Doubt) -> Vec<Offer> {
        let reading = &self.reading;
        let same_words = reading
            .chart
            .matches
            .iter()
            .filter(|found| reading.tokens.bytes(found.tokens()) == doubt.bytes);
        let is_simple = |path| reading.chart.slots(path).all(|slot| slot.part == Part::One);
        let mut meanings: Vec<(&Match, Vec<(FieldId, Item)>)> = Vec::new();
        for found in same_words.clone().filter(|found| is_simple(found.path)) {
            let (rule, chart) = (self.pack.rule(found.rule), &reading.chart);
            let is_another = |other: &Match| chart.name_others(found.path, other.path);
            let is_known =
                |(known, _): &(&Match, _)| known.rule == found.rule && !is_another(known);
            let is_whole =
                !rule.sets.is_empty() && (found.path.values() == 0 || rule.intent.is_some());
            if meanings.len() < MOST_OPTIONS - 2
                && !meanings.iter().any(is_known)
                && (is_whole || same_words.clone().any(is_another))
            {
                let filled = chart.values(found.path, &self.pack, &reading.tokens, &self.text);
                let filled = filled.filter_map(|(slot, value)| Some((slot.field?, value.into())));
                meanings.push((found, rule.sets.iter().cloned().chain(filled).collect()));
            }
        }
        let mut ids = IndexSet::new();
        let offers = meanings
            .into_iter()
            .enumerate()
            .map(|(place, (found, values))| {
                let rule = self.pack.rule(found.rule);
                let sets = values
                    .iter()
                    .map(|(field, item)| format!("{} = {item}", self.pack.field(*field).name));
                let description = msg!(
                    "option.meaning",
                    reading = Vec::from_iter(sets).join(", "),
                    source = rule.source
                );
                let id = match ids.insert(&rule.id) {
                    true => format!("rule_{}", rule.id),
                    false => format!("rule_{}_{}", rule.id, place + 1),
                };
                Offer::new(id, description, Effect::Reread(values))
            });
        let mut offers: Vec<Offer> = offers.collect();
        // Two cuts of the words, rather than two rules for them.
        if offers.is_empty() {
            return vec![
                Offer::rephrase(),
                Offer::new("keep", msg!("option.keep"), Effect::Keep),
                Offer::cancel(),
            ];
        }
        offers.extend([Offer::rephrase(), Offer::cancel()]);
        offers
    }

    fn guess(&self, doubt: &Doubt, messages: Messages<'_>) -> Vec<Offer> {
        let mut offers = vec![Offer::new("keep", msg!("option.keep"), Effect::Keep)];
        if let Some((id, field)) = doubt.field.map(|id| (id, self.pack.field(id))) {
            let label = messages.wording(&field.label);
            if let Some(value) = Value::of(field, self.items(id)) {
                offers[0].description = msg!(
                    "option.keep_value",
                    field = label,
                    reading = messages.value(field, &value)
                );
            }
            offers.extend((!field.is_list).then(|| {
                Offer::new(
                    "drop",
                    msg!("option.unset", field = label),
                    Effect::Unset(id),
                )
            }));
        }
        offers.extend([Offer::rephrase(), Offer::cancel()]);
        offers
    }

    /// Going on is never the recommendation here: the words may have been the point of the request.
    fn not_understood(&self, doubt: &Doubt) -> (Vec<Offer>, &'static str) {
        let words = self
            .together_with(doubt)
            .take(MOST_QUOTED + 1)
            .map(|doubt| self.words(&doubt.bytes));
        let words = excerpt(&words.collect::<Vec<_>>().join(" … "), 60);
        let go_on = Offer::new("ignore", msg!("option.ignore", words = words), Effect::Keep);
        match Score::after([doubt].into_iter(), &self.pack).level {
            Level::Low => (
                vec![Offer::cancel(), Offer::rephrase(), go_on],
                "why.not_a_request",
            ),
            _ => (
                vec![Offer::rephrase(), go_on, Offer::cancel()],
                "why.may_matter",
            ),
        }
    }

    /// Carries out the option chosen for a doubt. An answer is a statement like any other, so it is traced.
    pub fn apply(&mut self, doubt: usize, effect: &Effect) -> Outcome {
        let set = match effect {
            Effect::Rephrase => return Outcome::Rephrase,
            Effect::Cancel => return Outcome::Cancel,
            Effect::Keep | Effect::Unset(_) => Vec::new(),
            Effect::Set(field, item) => vec![(*field, item.clone())],
            Effect::Reread(values) => values.clone(),
        };
        let doubt = self.reading.doubts[doubt].clone();
        let overridden = |field: FieldId, bytes: &Range<usize>| match effect {
            Effect::Set(id, _) | Effect::Unset(id) => field == *id,
            Effect::Reread(_) => *bytes == doubt.bytes,
            _ => false,
        };
        let reading = &mut self.reading;
        for statement in reading
            .statements
            .iter_mut()
            .filter(|said| said.fate == Fate::Stands && overridden(said.field, &said.bytes))
        {
            statement.fate = Fate::Overridden;
        }
        reading.statements.extend(
            set.into_iter()
                .map(|(field, item)| given(field, item, 0..0, Origin::Answer)),
        );
        // Doubts about a value that is gone go with it.
        for other in &mut reading.doubts {
            other.settled |= doubt.is_asked_with(other)
                || other
                    .field
                    .is_some_and(|field| overridden(field, &other.bytes));
        }
        reading.doubt_other_fields(&self.pack);
        Outcome::Settled
    }
}

impl Doubt {
    fn is_asked_with(&self, other: &Self) -> bool {
        self == other || self.cause.is_unread() && other.cause.is_unread()
    }
}

/// Digits alone would be taken for a position.
pub(super) fn option_id(item: &Item) -> String {
    match &item.value {
        Scalar::Bool(value) => value.to_string(),
        Scalar::Text(text) if text.starts_with(char::is_alphabetic) => item.to_string(),
        _ => format!("use_{item}"),
    }
}
