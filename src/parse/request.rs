//! One request as a pack understands it, whichever form it came in.

use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::value::Value;
use crate::base::by_name::ByName;
use crate::base::layout::excerpt;
use crate::base::limits::REQUEST_BYTES;
use crate::engine::calendar::Reckoned;
use crate::engine::confidence::Score;
use crate::engine::{Account, Doubt, Fate, Reading};
use crate::pack::field::{Field, FieldId, INVALID};
use crate::pack::format::table::{Cue, Kind};
use crate::pack::item::Item;
use crate::pack::text::problem::{Message, Problem, msg};
use crate::pack::text::suggest::nearest;
use crate::pack::text::tokens::folded;
use crate::pack::{Check, Pack, Role};
use crate::precise::Split;
use crate::rules::Messages;

#[derive(Debug, Clone)]
pub(crate) struct Request {
    pub pack: Arc<Pack>,
    pub text: String,
    pub reading: Reading,
}

/// Words that lowered the confidence.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Concern {
    /// The name of the penalty.
    #[serde(rename = "type")]
    pub kind: String,
    /// The words.
    pub text: String,
    /// The field that they bear on, if it is one field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// What they took off the score.
    pub cost: f64,
}

impl Request {
    pub fn new(pack: Arc<Pack>) -> Self {
        Self {
            pack,
            text: String::new(),
            reading: Reading::default(),
        }
    }

    pub fn read(&mut self, text: &str) -> Result<(), Problem> {
        let split = Split::of(&self.pack, text);
        self.read_split(text, split)
    }

    /// Reads a text in which nothing is a flag or a key.
    pub fn read_prose(&mut self, text: &str) -> Result<(), Problem> {
        self.reading.read(&self.pack, text, Vec::new())?;
        text.clone_into(&mut self.text);
        Ok(())
    }

    /// Reads a request whose precise parts are already taken out. A failure leaves it empty.
    pub fn read_split(
        &mut self,
        text: &str,
        split: Result<Split<'_>, Problem>,
    ) -> Result<(), Problem> {
        self.text.clear();
        self.text
            .push_str(&text[..text.floor_char_boundary(REQUEST_BYTES)]);
        let read = split
            .and_then(|mut split| {
                split
                    .given
                    .iter_mut()
                    .try_for_each(|said| self.look_up(said.field, &mut said.item))?;
                self.reading.read(&self.pack, &split.prose, split.given)
            })
            .and_then(|()| self.validate());
        if read.is_err() {
            self.reading.forget();
        }
        read
    }

    /// A name that is given precisely must be in its list too, and may be an alias.
    pub fn look_up(&self, id: FieldId, item: &mut Item) -> Result<(), Problem> {
        let field = self.pack.field(id);
        let Some(names) = self
            .reading
            .chart
            .context
            .lists
            .get(&field.list)
            .filter(|_| field.kind == Kind::Name)
        else {
            return Ok(());
        };
        let written = item.to_string();
        let mut by_value = names
            .all()
            .iter()
            .filter(|name| name.value.to_string() == written);
        let name = by_value
            .next()
            .or_else(|| Some(names.called(&folded(&written)).next()?.1));
        let unknown = || {
            let message = msg!(
                "value.not_named",
                field = field.name,
                value = excerpt(&written, 80),
                list = field.list
            );
            let known = names.all().iter().map(|name| name.text.as_str());
            Problem::error(message)
                .kind(INVALID)
                .field(&*field.name)
                .nearest(nearest(&written, known))
        };
        item.value = name.ok_or_else(unknown)?.value.clone();
        Ok(())
    }

    fn validate(&self) -> Result<(), Problem> {
        let Some(invalid) = self
            .reading
            .statements
            .iter()
            .find(|statement| statement.fate == Fate::Invalid)
        else {
            return Ok(());
        };
        let field = self.pack.field(invalid.field);
        // A number too long to hold is best shown in the words that gave it.
        let is_overlong = invalid.item.to_string().contains(&i64::MAX.to_string());
        if is_overlong || field.allows(&invalid.item) {
            Err(field.refusal(self.words(&invalid.bytes)))
        } else {
            field.check(&invalid.item)
        }
    }

    pub fn words(&self, bytes: &Range<usize>) -> &str {
        self.text.get(bytes.clone()).unwrap_or_default()
    }

    pub fn items(&self, field: FieldId) -> impl DoubleEndedIterator<Item = &Item> + Clone {
        self.reading.stated(field).map(|statement| &statement.item)
    }

    pub fn states(&self, field: FieldId) -> bool {
        self.items(field).next().is_some()
    }

    /// The values of a field that the text names with nothing but idle words around, and so with no phrase.
    pub fn bare_words(&self, field: FieldId) -> Option<Vec<Item>> {
        let symbols = self.pack.slots.symbols.get(&*self.pack.field(field).name)?;
        let Reading {
            tokens,
            chart,
            pieces,
            ..
        } = &self.reading;
        let idle = [Cue::Break, Cue::Request, Cue::Affirm].map(Role::Cue);
        let mut said = pieces
            .iter()
            .filter(|piece| !piece.role.is_filler() && !idle.contains(&piece.role));
        let (first, last) = (said.clone().next(), said.next_back());
        let latest_start = first.map_or(tokens.list.len(), |piece| piece.tokens.start + 1);
        let earliest_end = last.map_or(0, |piece| piece.tokens.end);
        let edges = (0..latest_start).flat_map(|start| chart.edges_at(start));
        let mut paths = edges
            .filter(|(symbol, _)| symbols.contains(symbol))
            .map(|(_, path)| path)
            .filter(|path| !path.has_slip() && path.end as usize >= earliest_end);
        let path = paths.find(|&path| path.values() > 0)?;
        let sure = |(_, reckoned)| match reckoned {
            Reckoned::Sure(value) | Reckoned::Recurring(value, _) => Some(value.into()),
            _ => None,
        };
        chart
            .readings(path, &self.pack, tokens, &self.text)
            .map(sure)
            .collect()
    }

    /// The fields that it states, in the pack's order. The intent is given apart.
    pub(super) fn stated_fields(&self) -> impl Iterator<Item = (FieldId, &Field)> {
        let (mut block, mut stated) = (0, self.reading.stated_among(0));
        std::iter::from_fn(move || {
            while stated == 0 {
                block += 1;
                self.pack.fields.get(usize::from(block) * 64)?;
                stated = self.reading.stated_among(block);
            }
            let id = block * 64 + stated.trailing_zeros() as FieldId;
            stated &= stated - 1;
            Some((id, self.pack.field(id)))
        })
        .filter(|(id, _)| Some(*id) != self.pack.intents.field)
    }

    /// Only what the text states.
    pub fn values(&self) -> ByName<Value> {
        self.stated_fields()
            .filter_map(|(id, field)| Some((field.name.clone(), Value::of(field, self.items(id))?)))
            .collect()
    }

    /// The defaults of the fields that it does not state, if the pack shows them.
    pub fn defaults(&self) -> ByName<Value> {
        if !self.pack.shows_defaults {
            return ByName::default();
        }
        let (intents, intent) = (&self.pack.intents, self.reading.intent(&self.pack));
        let is_taken = |id| intent.map_or(intents.field.is_none(), |it| intents.takes(it, id));
        let fields = self.pack.fields_by_id();
        fields
            .filter(|(id, _)| is_taken(*id) && !self.states(*id))
            .filter_map(|(_, field)| {
                Some((field.name.clone(), Value::of(field, field.default.iter())?))
            })
            .collect()
    }

    /// The required fields with no value.
    pub fn missing(&self) -> impl Iterator<Item = FieldId> {
        let intents = &self.pack.intents;
        let needed: &[FieldId] = match self.reading.intent(&self.pack) {
            Some(id) => &intents.all[id].needed,
            None if intents.field.is_some() => &[],
            None => &self.pack.needed,
        };
        needed.iter().copied().filter(|&id| !self.states(id))
    }

    /// A warning for each missing name that no words could have given, for want of its list.
    pub fn lacking_lists(&self) -> impl Iterator<Item = Problem> {
        let lists = &self.reading.chart.context.lists;
        let fields = self.missing().map(|id| self.pack.field(id));
        let lacking = fields.filter(|it| it.kind == Kind::Name && !lists.contains_key(&it.list));
        lacking.map(|it| Problem::warning(msg!("context.no_list", field = it.name, list = it.list)))
    }

    pub fn score(&self) -> Score {
        let score = Score::after(self.reading.open_doubts(), &self.pack);
        score.min(self.reading.intent_score(&self.pack))
    }

    pub fn field_score(&self, field: FieldId) -> Score {
        let score = Score::of_field(field, self.reading.open_doubts(), &self.pack);
        match self.pack.intents.field == Some(field) {
            true => score.min(self.reading.intent_score(&self.pack)),
            false => score,
        }
    }

    pub fn field_scores(&self) -> impl Iterator<Item = (Arc<str>, Score)> {
        self.stated_fields()
            .map(|(id, field)| (field.name.clone(), self.field_score(id)))
    }

    /// Each stretch of words that no rule matched.
    pub fn unmatched(&self) -> impl Iterator<Item = &str> {
        let weights = self.pack.choosing_weights();
        let unknown = self.reading.pieces.iter().filter(move |piece| {
            piece.role == Role::Unknown
                && !weights.is_some_and(|it| self.reading.is_weighed(piece, it))
                || piece.matched.is_none() && piece.account == Account::Unread
        });
        unknown.map(|piece| self.words(&self.reading.tokens.bytes(piece.tokens.clone())))
    }

    pub fn concerns(&self) -> impl Iterator<Item = Concern> {
        self.reading.open_doubts().map(|doubt| Concern {
            kind: self.pack.penalty(doubt.cause).name.to_string(),
            text: self.words(&doubt.bytes).into(),
            field: doubt
                .field
                .map(|field| self.pack.field(field).name.to_string()),
            cost: self.pack.penalty(doubt.cause).cost,
        })
    }

    /// A doubt in words, naming the words that caused it.
    pub fn describe(&self, doubt: &Doubt, messages: Messages<'_>) -> Message {
        let field = doubt.field.map(|field| self.pack.field(field));
        let label = field
            .map(|field| messages.wording(&field.label))
            .unwrap_or_default();
        let value = doubt
            .field
            .and_then(|id| Value::of(self.pack.field(id), self.items(id)));
        let says = doubt
            .check
            .map(|check| messages.wording(&self.pack.checks[check].says))
            .unwrap_or_default();
        let own = format!("doubt.{}", self.pack.penalty(doubt.cause).name);
        // Some wordings name the field, which a doubt about a cue does not have.
        let fits = messages
            .find(&own)
            .is_some_and(|wording| field.is_some() || !wording.contains("{field}"));
        let words = excerpt(self.words(&doubt.bytes), 80);
        let reading = value.map(|value| value.to_string()).unwrap_or_default();
        msg!(
            if fits { own } else { "doubt.other".to_owned() },
            words = words,
            field = label,
            reading = reading,
            says = says
        )
    }

    /// The pack's checks that the stated values, or else the defaults, meet.
    pub fn holding_checks(&self) -> impl Iterator<Item = &Check> {
        let value = |field: FieldId| {
            self.items(field)
                .next()
                .or(self.pack.field(field).default.first())
        };
        let stated = self.reading.stated_among(0);
        self.pack.checks.iter().filter(move |check| {
            check.may_hold(stated) && check.holds(value, |field| self.states(field))
        })
    }
}

impl Check {
    pub(crate) fn reminder(&self, messages: Messages<'_>) -> Problem {
        Problem::warning(msg!(
            "request.reminder",
            says = messages.wording(&self.says)
        ))
    }
}
