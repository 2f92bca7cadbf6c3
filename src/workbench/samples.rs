//! Texts that a pattern matches: all of them, or within a limit some that use each alternative.

use rustc_hash::FxHashMap;

use super::grammar::{Class, ClassId, Grammar, Term};
use crate::base::limits::{LINT_SAMPLES, LINT_SAMPLES_PER_PATTERN};
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::text::script::is_han;

/// Classes that hold classes can be endless, or double in length at each level.
const DEEPEST_CLASS: usize = 12;
const LONGEST_SAMPLE: usize = 400;

pub(super) struct Sampler<'g> {
    grammar: &'g Grammar<'g>,
    /// A term with this many samples may have more.
    pub limit: usize,
    known: FxHashMap<ClassId, Vec<String>>,
    shapes: Vec<Option<&'g str>>,
    depth: usize,
}

impl<'g> Sampler<'g> {
    /// The more `patterns` there are to sample, the fewer samples each gets.
    pub fn new(grammar: &'g Grammar<'g>, patterns: usize) -> Self {
        // A regular expression cannot be run backwards, but an example may hold what it matches.
        let bench = grammar.bench;
        let shapes = bench.pack.shapes.iter().map(|shape| {
            let mut examples = bench.rules().flat_map(|(_, rule)| &rule.value.examples);
            examples.find_map(|example| Some(shape.regex()?.find(&example.text)?.as_str()))
        });
        Self {
            grammar,
            limit: (LINT_SAMPLES / patterns.max(1)).clamp(2, LINT_SAMPLES_PER_PATTERN),
            known: FxHashMap::default(),
            shapes: shapes.collect(),
            depth: 0,
        }
    }

    pub fn samples(&mut self, term: &Term) -> Vec<String> {
        match term {
            Term::Word(word) => vec![word.clone()],
            Term::Text => Vec::new(),
            Term::Number(symbol) => self.number(*symbol).into_iter().map(Into::into).collect(),
            Term::Shape(index) => self.shapes[*index].into_iter().map(Into::into).collect(),
            Term::Class(id) => self.class(*id),
            Term::Sequence(parts) => parts.iter().fold(vec![String::new()], |heads, part| {
                let tails = self.samples(part);
                self.product(&heads, &tails)
            }),
            Term::Choice(options) => {
                let lists = options.iter().map(|option| self.samples(option)).collect();
                self.in_turn(lists)
            }
        }
    }

    /// Numbers that no phrase is likely to spell out.
    fn number(&self, symbol: Symbol) -> Option<&'g str> {
        let ordinals = &self.grammar.bench.draft.ordinals;
        match symbol {
            reserved::ORDINAL => ordinals.keys().next().copied(),
            reserved::LETTERED => Some("37q"),
            reserved::KEY => Some("37-41"),
            reserved::NUMBER => Some("37"),
            _ => None,
        }
    }

    fn class(&mut self, id: ClassId) -> Vec<String> {
        let grammar = self.grammar;
        if let Some((class, forms)) = grammar.classes.get_index(id)
            && !self.known.contains_key(&id)
            && self.depth < DEEPEST_CLASS
        {
            self.depth += 1;
            // A class that holds itself sees the samples found so far.
            self.known.insert(id, Vec::new());
            for (index, form) in forms.iter().take(self.limit).enumerate() {
                // Every list joins its members with the same words, so one way will do.
                let is_joined = matches!(class, Class::List { .. }) && index > 0;
                let samples = self.samples(&form.term);
                let known = self.known.entry(id).or_default();
                // A copy of a table repeats the words of its classes.
                let new = samples.into_iter().filter(|sample| !known.contains(sample));
                let new: Vec<String> = new.take(if is_joined { 1 } else { self.limit }).collect();
                known.extend(new);
                known.truncate(self.limit);
            }
            self.depth -= 1;
        }
        self.known.get(&id).cloned().unwrap_or_default()
    }

    /// Pairs along the diagonals, so that the first few already use every head and every tail.
    fn product(&self, heads: &[String], tails: &[String]) -> Vec<String> {
        let longer = heads.len().max(tails.len());
        let pair = |count: usize| {
            let (along, shifted) = (count % longer, count % longer + count / longer);
            match heads.len() == longer {
                true => join(&heads[along], &tails[shifted % tails.len()]),
                false => join(&heads[shifted % heads.len()], &tails[along]),
            }
        };
        (0..self.limit.min(heads.len() * tails.len()))
            .map(pair)
            .filter(|sample| sample.len() <= LONGEST_SAMPLE)
            .collect()
    }

    /// One from each list in turn, so that a long one does not crowd out the rest.
    fn in_turn(&self, lists: Vec<Vec<String>>) -> Vec<String> {
        let ranked = lists
            .into_iter()
            .flat_map(|list| list.into_iter().enumerate());
        let mut ranked: Vec<(usize, String)> = ranked.collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let samples = ranked.into_iter().map(|(_, sample)| sample);
        samples.take(self.limit).collect()
    }
}

fn join(head: &str, tail: &str) -> String {
    let is_close = head.ends_with(is_han) && tail.starts_with(is_han);
    let gap = if is_close || head.is_empty() || tail.is_empty() {
        ""
    } else {
        " "
    };
    [head, gap, tail].concat()
}
