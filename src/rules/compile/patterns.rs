//! Resolving the classes and slots of patterns, and handing each pattern to the index.

use std::collections::BTreeMap;

use super::fields;
use super::index::{Expr, Index, Label};
use super::merge::Draft;
use super::vocabulary::Vocabulary;
use crate::base::problem::{Problem, msg};
use crate::base::suggest::nearest;
use crate::base::tokens::Tokens;
use crate::rules::format::File;
use crate::rules::format::located::Located;
use crate::rules::format::pattern::{self, Node, Pattern};
use crate::rules::format::table::Kind;
use crate::rules::pack::Shape;
use crate::rules::pack::automaton::{Accept, Automaton, Outcome, Part, Slot};
use crate::rules::pack::field::{Field, FieldId};
use crate::rules::pack::item::Scalar;
use crate::rules::pack::lexicon::{Lexicon, Symbol, reserved};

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
enum Derived {
    /// One value of a `Shape` or `Enum` field.
    Member(FieldId),
    /// A list of any of these. Fields of one kind share it, so that a number is read once for all.
    List(Vec<Symbol>),
}

pub(super) struct Patterns<'c, 'a> {
    draft: &'c Draft<'a>,
    fields: &'c [Field],
    problems: &'c mut Vec<Problem>,
    vocabulary: Vocabulary,
    index: Index,
    shapes: Vec<Shape>,
    classes: BTreeMap<&'a str, Symbol>,
    /// Classes that are used and not yet indexed. An unused class costs a request nothing.
    waiting: Vec<&'a str>,
    derived: BTreeMap<Derived, Symbol>,
    /// The classes that the pattern being read uses, and whether it has a slot of its own.
    uses: Uses<'a>,
    class_uses: BTreeMap<&'a str, Uses<'a>>,
}

#[derive(Default)]
struct Uses<'a> {
    classes: Vec<&'a str>,
    slot: bool,
}

/// The file and the pattern in it, for problems to point at.
type At<'p> = (&'p File, &'p Located);

impl<'c, 'a> Patterns<'c, 'a> {
    pub fn new(draft: &'c Draft<'a>, fields: &'c [Field], problems: &'c mut Vec<Problem>) -> Self {
        Self {
            vocabulary: Vocabulary::new(draft, problems),
            draft,
            fields,
            problems,
            index: Index::default(),
            shapes: Vec::new(),
            classes: reserved::CLASSES.into(),
            waiting: reserved::CLASSES.map(|(name, _)| name).into(),
            derived: BTreeMap::new(),
            uses: Uses::default(),
            class_uses: BTreeMap::new(),
        }
    }

    /// Indexes every rule and the classes that it needs. Says of each rule whether it fills a slot.
    pub fn add_rules(&mut self) -> Vec<bool> {
        let mut rule_uses = Vec::new();
        for (id, rule) in (0..).zip(self.draft.rules.values()) {
            rule.value
                .phrases
                .iter()
                .for_each(|phrase| self.add((rule.file, phrase), Outcome::Rule(id)));
            rule_uses.push(std::mem::take(&mut self.uses));
        }
        // A required field is asked for, and the answer may be one of its words.
        for (id, field) in (0..).zip(self.fields) {
            if field.required && !field.choices().is_empty() {
                self.members(id);
            }
        }
        self.uses = Uses::default();
        self.add_waiting_classes();
        rule_uses
            .iter()
            .map(|uses| self.reaches_slot(uses))
            .collect()
    }

    /// The automaton is `None` where the patterns combine in too many ways.
    pub fn finish(mut self) -> (Lexicon, Vec<Shape>, Option<Automaton>) {
        let (index, shapes) = (
            std::mem::take(&mut self.index),
            std::mem::take(&mut self.shapes),
        );
        // What no rule uses is still checked, then left out of the automaton.
        for name in self.draft.classes.keys().chain(self.draft.shapes.keys()) {
            if self.is_own(name) {
                self.class(name);
            }
        }
        self.add_waiting_classes();
        let symbols = self.vocabulary.symbols;
        (
            self.vocabulary.finish(self.draft, self.problems),
            shapes,
            index.determinize(symbols),
        )
    }

    /// Whether a class is written for this pack or by a user. Built-in shared ones are known to be sound.
    fn is_own(&self, name: &str) -> bool {
        let is_shared = |file: &File| file.layer == 0 && file.pack == crate::rules::format::COMMON;
        self.draft
            .classes
            .get(name)
            .is_none_or(|layers| layers.iter().any(|class| !is_shared(class.file)))
    }

    fn add_waiting_classes(&mut self) {
        while let Some(name) = self.waiting.pop() {
            let symbol = self.classes[name];
            for class in self.draft.classes.get(name).into_iter().flatten() {
                class
                    .value
                    .iter()
                    .for_each(|phrase| self.add((class.file, phrase), Outcome::Class(symbol)));
            }
            if let Some(shape) = self.draft.shapes.get(name) {
                match Shape::new(symbol, shape.value) {
                    Ok(compiled) => self.shapes.push(compiled),
                    Err(error) => self
                        .problems
                        .push(shape.error(msg!("rules.regex", cause = error))),
                }
            }
            self.class_uses.insert(name, std::mem::take(&mut self.uses));
        }
    }

    fn reaches_slot(&self, uses: &Uses<'a>) -> bool {
        let (mut seen, mut open) = (std::collections::BTreeSet::new(), vec![uses]);
        while let Some(uses) = open.pop() {
            if uses.slot {
                return true;
            }
            open.extend(
                uses.classes
                    .iter()
                    .filter(|name| seen.insert(**name))
                    .filter_map(|name| self.class_uses.get(name)),
            );
        }
        false
    }

    fn add(&mut self, at: At<'_>, outcome: Outcome) {
        if let Err(problem) = self.try_add(at, outcome) {
            // The rule may well have a slot; one fault is enough to report.
            self.uses.slot = true;
            self.problems.push(problem);
        }
    }

    fn try_add(&mut self, at: At<'_>, outcome: Outcome) -> Result<(), Problem> {
        for Pattern {
            opens_clause,
            closes_clause,
            root,
        } in pattern::parse(at.1).map_err(|message| at.0.error(at.1, message))?
        {
            let expr = self.resolve(&root, at)?;
            self.index.add(
                &expr,
                Accept {
                    outcome,
                    opens_clause,
                    closes_clause,
                },
            );
        }
        Ok(())
    }

    fn resolve(&mut self, node: &Node, at: At<'_>) -> Result<Expr, Problem> {
        let mut resolve_all = |nodes: &[Node]| {
            nodes
                .iter()
                .map(|node| self.resolve(node, at))
                .collect::<Result<Vec<_>, _>>()
        };
        Ok(match node {
            Node::Sequence(parts) => Expr::Sequence(resolve_all(parts)?),
            Node::Choice(options) => Expr::Choice(resolve_all(options)?),
            Node::Literal(text) => Expr::symbol(self.vocabulary.literal(text)),
            Node::Class(name) => Expr::symbol(self.class(name).ok_or_else(|| {
                let known = self
                    .draft
                    .classes
                    .keys()
                    .chain(self.draft.shapes.keys())
                    .copied();
                at.0.error(at.1, msg!("rules.unknown_class", name = name))
                    .nearest(nearest(name, known))
            })?),
            Node::Slot { field, role } => self.slot(field, role.as_deref(), at)?,
        })
    }

    fn class(&mut self, name: &str) -> Option<Symbol> {
        let written = self
            .draft
            .classes
            .get_key_value(name)
            .map(|(name, _)| *name);
        let name =
            written.or_else(|| self.draft.shapes.get_key_value(name).map(|(name, _)| *name))?;
        self.uses.classes.push(name);
        Some(*self.classes.entry(name).or_insert_with(|| {
            self.waiting.push(name);
            self.vocabulary.fresh_symbol()
        }))
    }

    fn slot(&mut self, name: &str, role: Option<&str>, at: At<'_>) -> Result<Expr, Problem> {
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
    fn members(&mut self, id: FieldId) -> Vec<Symbol> {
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
