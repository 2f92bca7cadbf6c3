//! What a slot stands for: one value of its field, or a list of them.

use super::{At, Patterns};
use crate::pack::Shape;
use crate::pack::automaton::{Accept, Outcome, Part, Slot};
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
const SLOT_ROLES: [(&str, Part); 5] = [
    ("one", Part::One),
    ("to", Part::To),
    ("from", Part::From),
    ("first", Part::First),
    ("last", Part::Last),
];
const ORDINAL_ROLE: &str = "nth";

/// Classes that the compiler writes for slots.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Derived {
    /// One value of a `Shape` or `Enum` field.
    Member(FieldId),
    /// A list of any of these. Fields of one kind share it, so that a number is read once for all.
    List(Vec<Symbol>),
}

impl Patterns<'_, '_> {
    pub(super) fn slot(
        &mut self,
        name: &str,
        role: Option<&str>,
        at: At<'_>,
    ) -> Result<Expr, Problem> {
        let id = match fields::find(self.fields, name, at.0, at.1) {
            Err(_) if name == ANY_NUMBER && role.is_none() => {
                return Ok(Expr::symbol(reserved::NUMBER));
            }
            id => id?,
        };
        self.uses.slot = true;
        let field = &self.fields[usize::from(id)];
        if matches!(field.kind, Kind::Bool | Kind::Text) {
            return Err(at.0.error(at.1, msg!("rules.no_slot", name = name)));
        }
        let is_counted = matches!(field.kind, Kind::Int | Kind::Id);
        let part = SLOT_ROLES
            .iter()
            .find(|(known, _)| Some(*known) == role)
            .map(|(_, part)| *part);
        let (members, part) = match (role, part) {
            (None, _) | (_, Some(Part::One)) => (self.members(id), Part::One),
            (Some(ORDINAL_ROLE), _) if is_counted => (vec![reserved::ORDINAL], Part::One),
            (_, Some(part)) if field.is_list && !matches!(field.kind, Kind::Enum(_)) => {
                (self.members(id), part)
            }
            (Some(role), _) => {
                return Err(at
                    .0
                    .error(at.1, msg!("rules.slot_role", name = name, role = role)));
            }
        };
        let slot = Some(Slot {
            field: Some(id),
            part,
        });
        Ok(
            if field.is_list && matches!(role, None | Some(ORDINAL_ROLE)) {
                any_of(&[self.list(&members)], slot)
            } else {
                any_of(&members, slot)
            },
        )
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
            _ => vec![reserved::NUMBER],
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

    fn derive(&mut self, which: Derived, define: impl FnOnce(&mut Self, Symbol)) -> Symbol {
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
        for layer in self.draft.fields[usize::from(id)].iter().rev() {
            for (value, phrases) in layer.value.words.iter() {
                match field.read(value) {
                    Ok(scalar) => {
                        let outcome = Outcome::Constant(symbol, self.index.constant(id, scalar));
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
            let outcome = Outcome::Constant(symbol, self.index.constant(id, Scalar::text(value)));
            let name = Tokens::of(value)
                .literals()
                .map(|word| Expr::symbol(self.vocabulary.literal(word)))
                .collect();
            self.index.add(&Expr::Sequence(name), anywhere(outcome));
        }
    }
}

fn any_of(symbols: &[Symbol], slot: Option<Slot>) -> Expr {
    let label = |&symbol| Expr::Label(Label { symbol, slot });
    Expr::Choice(symbols.iter().map(label).collect())
}

fn anywhere(outcome: Outcome) -> Accept {
    Accept {
        outcome,
        opens_clause: false,
        closes_clause: false,
    }
}
