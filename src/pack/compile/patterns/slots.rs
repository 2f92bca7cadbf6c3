//! What a slot stands for: one value of its field, or a list of them.

use super::{At, Patterns};
use crate::pack::Shape;
use crate::pack::automaton::{Accept, Moment, Outcome, Part, Slot};
use crate::pack::compile::fields;
use crate::pack::compile::index::{Expr, Label};
use crate::pack::field::FieldId;
use crate::pack::format::table::Kind;
use crate::pack::item::Scalar;
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::tokens::Tokens;

/// The classes that join the members of a list, and the ends of a range.
const LIST_AND: &str = "list_and";
const LIST_TO: &str = "list_to";
/// The slot that takes a number for no field.
const ANY_NUMBER: &str = "number";
const SLOT_ROLES: [(&str, Part); 6] = [
    ("past", Part::Past),
    ("one", Part::One),
    ("to", Part::To),
    ("from", Part::From),
    ("first", Part::First),
    ("last", Part::Last),
];
const ORDINAL_ROLE: &str = "nth";
const PERCENT_ROLE: &str = "percent";

/// Classes that the compiler writes for slots.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Derived {
    /// One value of a `Shape` or `Enum` field.
    Member(FieldId),
    /// A list of any of these. Fields of one kind share it, so that a number is read once for all.
    List(Vec<Symbol>),
    /// A duration, a date or a time, by its class.
    Moment(&'static str),
    /// An entry of `slot_lists`.
    Listed(String),
    /// The names that the caller gives under this name.
    Given(String),
    /// Any of these, times the number that has these bits.
    Times(Vec<Symbol>, u64),
    Percent,
}

impl Patterns<'_, '_> {
    pub(super) fn slot(
        &mut self,
        name: &str,
        role: Option<&str>,
        at: At<'_>,
    ) -> Result<Expr, Problem> {
        let unknown_role = || {
            at.0.error(
                at.1,
                msg!(
                    "rules.slot_role",
                    name = name,
                    role = role.unwrap_or_default()
                ),
            )
        };
        if let Some(part) = name.strip_prefix('@') {
            return self.part(part, role).ok_or_else(unknown_role);
        }
        let (written, (name, times)) = (
            name,
            name.split_once('*')
                .map_or((name, None), |(name, times)| (name.trim(), Some(times))),
        );
        let id = match fields::find(self.fields, name, at.0, at.1) {
            Err(_) if written == ANY_NUMBER && role.is_none() => {
                return Ok(Expr::symbol(reserved::NUMBER));
            }
            id => id?,
        };
        self.uses.slot = true;
        let field = &self.fields[usize::from(id)];
        let is_counted = matches!(field.kind, Kind::Int | Kind::Id);
        let has_ranges = field.is_list
            && (is_counted || field.kind == Kind::Key || matches!(field.kind, Kind::Shape(_)));
        let is_number =
            is_counted || matches!(field.kind, Kind::Decimal | Kind::Duration | Kind::Any);
        let part = SLOT_ROLES
            .iter()
            .find(|(known, _)| Some(*known) == role)
            .map(|(_, part)| *part);
        let (mut members, part) = match (role, part) {
            // A length of time that is multiplied is a bare number: `{pause*60} beats`.
            (None, _) if times.is_some() && !is_counted => (reserved::ANY_NUMBER.into(), Part::One),
            (None, _) | (_, Some(Part::One)) => (self.members(id), Part::One),
            (Some(ORDINAL_ROLE), _) if is_counted => (vec![reserved::ORDINAL], Part::One),
            (Some(PERCENT_ROLE), _) if is_number => (vec![self.percent(id)], Part::One),
            (_, Some(Part::Past)) if field.kind == Kind::Date => (self.members(id), Part::Past),
            (_, Some(part)) if has_ranges && part != Part::Past => (self.members(id), part),
            (Some(list), None) => {
                self.check_listed(list, field, at)?;
                (self.listed(list).ok_or_else(unknown_role)?, Part::One)
            }
            _ => return Err(unknown_role()),
        };
        if let Some(times) = times {
            let fits = |times: &f64| {
                times.is_finite() && is_number && (!is_counted || times.fract() == 0.0)
            };
            let bad = || {
                at.0.error(at.1, msg!("rules.slot_times", name = name, value = times))
            };
            members = vec![self.times(
                &members,
                times.trim().parse().ok().filter(fits).ok_or_else(bad)?,
            )];
        }
        if members.is_empty() {
            return Err(at.0.error(at.1, msg!("rules.no_slot", name = name)));
        }
        let key = role.map_or(written.into(), |role| format!("{written}:{role}"));
        self.slots.symbols.insert(key, members.clone());
        let slot = Some(Slot {
            field: Some(id),
            part,
        });
        // Free text has no end at which another member could begin.
        let is_list = field.is_list
            && matches!(role, None | Some(ORDINAL_ROLE))
            && members != [reserved::TEXT];
        Ok(if is_list {
            any_of(&[self.list(&members)], slot)
        } else {
            any_of(&members, slot)
        })
    }

    /// The symbols that are one value of a field.
    pub(super) fn members(&mut self, id: FieldId) -> Vec<Symbol> {
        match &self.fields[usize::from(id)].kind {
            Kind::Id => vec![reserved::NUMBER, reserved::LETTERED],
            Kind::Key => vec![reserved::KEY],
            Kind::Shape(shape) => vec![self.derive(Derived::Member(id), |this, symbol| {
                this.shapes
                    .extend(Shape::new(symbol, shape).map(Shape::of_values))
            })],
            Kind::Enum(_) => vec![self.derive(Derived::Member(id), |this, symbol| {
                this.add_enum_words(id, symbol)
            })],
            Kind::Int => reserved::WHOLE.into(),
            Kind::Decimal => reserved::ANY_NUMBER.into(),
            Kind::Duration => vec![self.moment("time.duration", Moment::Duration)],
            Kind::Date => vec![self.moment("time.date", Moment::Date)],
            Kind::Time => vec![self.moment("time.time", Moment::Time)],
            Kind::Text => vec![self.free_text()],
            Kind::Name => vec![self.given(&self.fields[usize::from(id)].list)],
            Kind::Bool | Kind::Any | Kind::List(_) => Vec::new(),
        }
    }

    /// `member [<list_to> member] [<list_and> list]`.
    fn list(&mut self, members: &[Symbol]) -> Symbol {
        self.derive(Derived::List(members.into()), |this, symbol| {
            let range_end = Slot {
                field: None,
                part: Part::To,
            };
            let has_ranges = members
                .iter()
                .all(|&member| reserved::NUMERIC.contains(&member));
            let mut tail = |joiner, rest| {
                this.class(joiner)
                    .map(|joiner| Expr::optional(vec![Expr::symbol(joiner), rest]))
            };
            let mut parts = vec![any_of(members, None)];
            parts.extend(tail(LIST_TO, any_of(members, Some(range_end))).filter(|_| has_ranges));
            parts.extend(tail(LIST_AND, Expr::symbol(symbol)));
            this.index
                .add(&Expr::Sequence(parts), anywhere(Outcome::Class(symbol)));
        })
    }

    pub(super) fn derive(
        &mut self,
        which: Derived,
        define: impl FnOnce(&mut Self, Symbol),
    ) -> Symbol {
        if let Some(&symbol) = self.derived.get(&which) {
            return symbol;
        }
        let symbol = self.vocabulary.fresh_symbol();
        self.derived.insert(which, symbol);
        define(self, symbol);
        symbol
    }

    /// Each value of an `Enum` is said by its own name, and by its `words`.
    fn add_enum_words(&mut self, id: FieldId, symbol: Symbol) {
        let field = &self.fields[usize::from(id)];
        // Of two values for one word the chart keeps the first, so the highest layer goes first.
        for (rank, layer) in self.draft.fields[usize::from(id)].iter().enumerate().rev() {
            for (value, phrases) in layer.value.words.iter() {
                match field.read(value) {
                    Ok(scalar) => {
                        let outcome = Outcome::Constant(
                            symbol,
                            self.index.constant(Some(id), scalar, rank + 1),
                        );
                        phrases
                            .iter()
                            .for_each(|phrase| self.add((layer.file, phrase), outcome));
                    }
                    Err(problem) => self
                        .problems
                        .push(fields::placed(problem, layer.file, value)),
                }
            }
        }
        for value in field.choices() {
            if self.draft.forgets_value(id, value) {
                continue;
            }
            let outcome = Outcome::Constant(
                symbol,
                self.index.constant(Some(id), Scalar::text(value), 0),
            );
            let name = Tokens::of(value)
                .literals()
                .map(|word| Expr::symbol(self.vocabulary.literal(word)))
                .collect();
            self.index.add(&Expr::Sequence(name), anywhere(outcome));
        }
    }
}

pub(super) fn any_of(symbols: &[Symbol], slot: Option<Slot>) -> Expr {
    let label = |&symbol| Expr::Label(Label { symbol, slot });
    Expr::Choice(symbols.iter().map(label).collect())
}

pub(super) fn anywhere(outcome: Outcome) -> Accept {
    Accept {
        outcome,
        opens_clause: false,
        closes_clause: false,
    }
}
