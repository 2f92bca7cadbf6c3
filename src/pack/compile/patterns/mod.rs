//! Resolving the classes and slots of patterns, and handing each pattern to the index.

mod lists;
mod slots;

use std::collections::BTreeMap;

use self::slots::Derived;
use super::index::{Expr, Index};
use super::merge::Draft;
use super::vocabulary::Vocabulary;
use crate::pack::automaton::{Accept, Automaton, Outcome};
use crate::pack::field::Field;
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::format::pattern::{self, Node, Pattern};
use crate::pack::intent::Intents;
use crate::pack::lexicon::{Lexicon, Symbol, reserved};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest_at_first;
use crate::pack::{Shape, Slots};

pub(super) struct Patterns<'c, 'a> {
    draft: &'c Draft<'a>,
    fields: &'c [Field],
    problems: &'c mut Vec<Problem>,
    vocabulary: Vocabulary,
    index: Index,
    shapes: Vec<Shape>,
    pub slots: Slots,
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
            slots: Slots::default(),
            classes: reserved::CLASSES.into(),
            waiting: reserved::CLASSES.map(|(name, _)| name).into(),
            derived: BTreeMap::new(),
            uses: Uses::default(),
            class_uses: BTreeMap::new(),
        }
    }

    /// Indexes every rule and the classes that it needs. Says of each rule whether it fills a slot.
    pub fn add_rules(&mut self, intents: &Intents) -> Vec<bool> {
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
            if field.required || intents.all.iter().any(|intent| intent.needed.contains(&id)) {
                let members = self.members(id);
                self.slots.symbols.insert(field.name.to_string(), members);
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
        let is_shared = |file: &File| file.layer == 0 && file.pack == crate::pack::format::COMMON;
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
        let (forgotten, fault) = (&self.draft.forgotten, |message| at.0.error(at.1, message));
        for written in pattern::parse(at.1).map_err(fault)? {
            if forgotten.reaches(at.0.layer) {
                // A rule keeps its slots and so its role, and a forgotten word is not taken for a slip.
                self.resolve(&written.root, at)?;
            }
            let Some(Pattern {
                opens_clause,
                closes_clause,
                root,
            }) = forgotten.left_of(at.0.layer, written).map_err(fault)?
            else {
                continue;
            };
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
                    .nearest(nearest_at_first(self.problems.len(), name, known))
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
        let shape = || self.draft.shapes.get_key_value(name).map(|(name, _)| *name);
        let name = written
            .or_else(shape)
            .or_else(|| self.draft.retired.get(name).copied())?;
        self.uses.classes.push(name);
        Some(*self.classes.entry(name).or_insert_with(|| {
            self.waiting.push(name);
            self.vocabulary.fresh_symbol()
        }))
    }
}
