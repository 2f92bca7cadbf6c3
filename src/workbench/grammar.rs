//! A pack's patterns as plain trees, with every slot spelt out as a class.
//!
//! The engine runs one automaton, which cannot say what a single phrase matches or expects. These
//! trees can. They are built apart from the compiler's, so that each is a check on the other.

use indexmap::IndexMap;

use super::bench::Bench;
use crate::pack::field::FieldId;
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::format::pattern::{self, Node};
use crate::pack::format::table::Kind;
use crate::pack::format::values::SlotList;
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::text::tokens::Tokens;

/// The classes that a list slot uses without naming them.
pub(super) const LIST_CLASSES: [&str; 2] = ["list_and", "list_to"];

/// An index into [`Grammar::classes`].
pub(super) type ClassId = usize;

#[derive(Debug, Clone)]
pub(super) enum Term {
    Word(String),
    /// A number, key, time or name, by the symbol of the engine's edge.
    Number(Symbol),
    /// An index into the pack's shapes.
    Shape(usize),
    /// Any words.
    Text,
    Class(ClassId),
    Sequence(Vec<Term>),
    Choice(Vec<Term>),
}

/// One alternative of a phrase.
#[derive(Debug, Clone)]
pub(super) struct Form {
    pub opens_clause: bool,
    pub closes_clause: bool,
    pub term: Term,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Class {
    Named(String),
    /// One value of a field, or a number for no field.
    Value {
        field: Option<FieldId>,
        nth: bool,
    },
    List {
        field: FieldId,
        nth: bool,
    },
    /// A slot whose values the engine works out, by what stands between its braces.
    Computed(String),
}

pub(super) struct Grammar<'b> {
    pub bench: &'b Bench<'b>,
    /// The classes that the phrases read so far can reach.
    pub classes: IndexMap<Class, Vec<Form>>,
    defined: usize,
}

impl<'b> Grammar<'b> {
    /// The words that may stand inside any phrase. Every grammar begins with them.
    pub const SKIPPABLE: ClassId = 0;

    pub fn new(bench: &'b Bench<'b>) -> Self {
        let mut grammar = Self {
            bench,
            classes: IndexMap::new(),
            defined: 0,
        };
        grammar.add("skippable");
        grammar
    }

    /// The alternatives of a phrase of `file`. The classes that it reaches are added.
    pub fn phrase(&mut self, file: &File, phrase: &str) -> Vec<Form> {
        let forms = self.forms(file, phrase);
        self.define_waiting();
        forms
    }

    /// Adds a class by its name, with the classes that it reaches.
    pub fn add(&mut self, name: &str) {
        self.class(Class::Named(name.into()));
        self.define_waiting();
    }

    /// A class as a pattern would name it.
    pub fn notation(&self, id: ClassId) -> String {
        let slot = |field: Option<FieldId>, nth: bool| {
            let name = field.map_or("number", |field| &self.bench.pack.field(field).name);
            format!("{{{name}{}}}", if nth { ":nth" } else { "" })
        };
        match self.classes.get_index(id).map(|(class, _)| class) {
            Some(Class::Named(name)) => format!("<{name}>"),
            Some(&Class::Value { field, nth }) => slot(field, nth),
            Some(&Class::List { field, nth }) => slot(Some(field), nth),
            Some(Class::Computed(slot)) => format!("{{{slot}}}"),
            None => String::new(),
        }
    }

    fn class(&mut self, class: Class) -> Term {
        let entry = self.classes.entry(class);
        let id = entry.index();
        entry.or_default();
        Term::Class(id)
    }

    fn define_waiting(&mut self) {
        while let Some((class, _)) = self.classes.get_index(self.defined) {
            let forms = match class.clone() {
                Class::Named(name) => self.written(&name),
                Class::Value { field, nth } => self.value(field, nth),
                Class::List { field, nth } => self.list(field, nth),
                Class::Computed(slot) => self.computed(&slot),
            };
            self.classes[self.defined] = forms;
            self.defined += 1;
        }
    }

    fn forms(&mut self, file: &File, phrase: &str) -> Vec<Form> {
        let forgotten = &self.bench.draft.forgotten;
        let patterns = pattern::parse(phrase).into_iter().flatten();
        patterns
            .filter_map(|pattern| forgotten.left_of(file.layer, pattern).ok()?)
            .map(|pattern| Form {
                opens_clause: pattern.opens_clause,
                closes_clause: pattern.closes_clause,
                term: self.term(pattern.root),
            })
            .collect()
    }

    fn all_forms<'p>(
        &mut self,
        lists: impl Iterator<Item = (&'p File, &'p Vec<Located>)>,
    ) -> Vec<Form> {
        let phrases = lists.flat_map(|(file, list)| list.iter().map(move |phrase| (file, phrase)));
        phrases
            .flat_map(|(file, phrase)| self.forms(file, phrase))
            .collect()
    }

    fn term(&mut self, node: Node) -> Term {
        let mut terms = |nodes: Vec<Node>| nodes.into_iter().map(|node| self.term(node)).collect();
        match node {
            Node::Literal(word) => Term::Word(word),
            Node::Sequence(parts) => Term::Sequence(terms(parts)),
            Node::Choice(options) => Term::Choice(terms(options)),
            Node::Class(name) => self.class(Class::Named(name)),
            Node::Slot { field, role } => {
                let pack = &self.bench.pack;
                let nth = role.as_deref() == Some("nth");
                let is_spelt = |id: FieldId| {
                    let has_list = role.as_deref().is_some_and(|role| {
                        role == "percent" || self.bench.draft.slot_lists.contains_key(role)
                    });
                    !has_list
                        && matches!(
                            pack.field(id).kind,
                            Kind::Int | Kind::Id | Kind::Key | Kind::Enum(_) | Kind::Shape(_)
                        )
                };
                let slot = role
                    .as_ref()
                    .map_or(field.clone(), |role| format!("{field}:{role}"));
                self.class(match pack.field_id(&field) {
                    id if !id.is_some_and(is_spelt)
                        && (pack.slots.symbols.contains_key(&slot) || slot.starts_with('@')) =>
                    {
                        Class::Computed(slot)
                    }
                    Some(field) if pack.field(field).is_list && (nth || role.is_none()) => {
                        Class::List { field, nth }
                    }
                    field => Class::Value { field, nth },
                })
            }
        }
    }

    fn written(&mut self, name: &str) -> Vec<Form> {
        let draft = &self.bench.draft;
        let layers = draft.classes.get(name).into_iter().flatten();
        let mut forms = self.all_forms(layers.map(|class| (class.file, class.value)));
        let shape = draft.shapes.get(name);
        forms.extend(shape.and_then(|shape| self.shape(shape.value)));
        forms
    }

    fn shape(&self, regex: &str) -> Option<Form> {
        let mut shapes = self.bench.pack.shapes.iter();
        let index = shapes.position(|shape| shape.regex().is_some_and(|own| own.as_str() == regex));
        index.map(|index| Term::Shape(index).into())
    }

    fn value(&mut self, field: Option<FieldId>, nth: bool) -> Vec<Form> {
        let bench = self.bench;
        let symbols: &[Symbol] = match field.map(|id| (id, &bench.pack.field(id).kind)) {
            _ if nth => &[reserved::ORDINAL],
            Some((_, Kind::Shape(regex))) => return self.shape(regex).into_iter().collect(),
            Some((id, Kind::Enum(values))) => {
                let layers = bench.draft.fields[usize::from(id)].iter();
                let words =
                    layers.flat_map(|layer| layer.value.words.iter().map(|it| (layer.file, &it.1)));
                let words = self.all_forms(words);
                let names = values
                    .iter()
                    .filter(|it| !bench.draft.forgets_value(id, it));
                let names = names.map(|value| Term::plain(value).into());
                return names.chain(words).collect();
            }
            Some((_, Kind::Id)) => &[reserved::NUMBER, reserved::LETTERED],
            Some((_, Kind::Int)) => &reserved::WHOLE,
            Some((_, Kind::Key)) => &[reserved::KEY],
            _ => &[reserved::NUMBER],
        };
        let number = |&symbol| Term::Number(symbol).into();
        symbols.iter().map(number).collect()
    }

    fn computed(&mut self, slot: &str) -> Vec<Form> {
        let bench = self.bench;
        let list = slot
            .split_once(':')
            .and_then(|(_, list)| bench.draft.slot_lists.get(list));
        let mut forms = Vec::new();
        for layer in list.into_iter().flatten() {
            if let SlotList::Words(words) = layer.value {
                forms.extend(
                    words
                        .iter()
                        .flat_map(|(phrase, _)| self.forms(layer.file, phrase)),
                );
            }
        }
        let symbols = bench
            .pack
            .slots
            .symbols
            .get(slot)
            .filter(|_| forms.is_empty());
        forms.extend(symbols.into_iter().flatten().map(|&symbol| match symbol {
            reserved::TEXT => Term::Text.into(),
            symbol => Form::from(Term::Number(symbol)),
        }));
        forms
    }

    /// One value, then the longer forms: a range, and either with more of the list after it.
    fn list(&mut self, id: FieldId, nth: bool) -> Vec<Form> {
        let field = Some(id);
        let value = self.class(Class::Value { field, nth });
        let rest = self.class(Class::List { field: id, nth });
        let [and, to] = LIST_CLASSES.map(|name| self.class(Class::Named(name.into())));
        let mut heads = vec![value.clone()];
        if matches!(
            self.bench.pack.field(id).kind,
            Kind::Int | Kind::Id | Kind::Key
        ) {
            heads.push(Term::Sequence(vec![value.clone(), to, value]));
        }
        let longer = Term::Sequence(vec![Term::Choice(heads.clone()), and, rest]);
        heads.into_iter().chain([longer]).map(Form::from).collect()
    }
}

impl Term {
    /// Text taken word for word, with no notation in it.
    fn plain(text: &str) -> Self {
        let tokens = Tokens::of(text);
        Self::Sequence(
            tokens
                .literals()
                .map(|word| Self::Word(word.into()))
                .collect(),
        )
    }
}

impl From<Term> for Form {
    fn from(term: Term) -> Self {
        Self {
            opens_clause: false,
            closes_clause: false,
            term,
        }
    }
}
