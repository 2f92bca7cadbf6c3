//! Looking up variables and conditions, innermost entry first.

use std::borrow::Cow;

use indexmap::{IndexMap, IndexSet};

use crate::pack::text::problem::{Message, msg};
use crate::template::findings::{At, quoted};
use crate::template::values::{Entry, Value};

pub(super) struct Scope<'a> {
    frames: Vec<Frame<'a>>,
    leftovers: Vec<(At, Message)>,
}

struct Frame<'a> {
    entry: &'a Entry,
    /// How many of each list's values have been taken.
    taken: IndexMap<&'a str, usize>,
    /// The variables that count here, and the count.
    counters: Option<(&'a IndexSet<String>, usize)>,
}

impl<'a> Scope<'a> {
    pub fn new(root: &'a Entry) -> Self {
        let mut scope = Self {
            frames: Vec::new(),
            leftovers: Vec::new(),
        };
        scope.enter(root);
        scope
    }

    pub fn enter(&mut self, entry: &'a Entry) {
        self.frames.push(Frame {
            entry,
            taken: IndexMap::new(),
            counters: None,
        });
    }

    /// Gives `counters` a value until the innermost entry is left.
    pub fn count(&mut self, counters: &'a IndexSet<String>, position: usize) {
        if let Some(frame) = self.frames.last_mut() {
            frame.counters = Some((counters, position));
        }
    }

    pub fn leave(&mut self) {
        let Some(frame) = self.frames.pop() else {
            return;
        };
        for (name, used) in frame.taken {
            if let Some(Value::InTurn(values, at)) = frame.entry.vars.get(name)
                && used < values.len()
            {
                let (name, given) = (quoted(name), values.len());
                let message = msg!(
                    "template.leftover_values",
                    name = name,
                    given = given,
                    used = used
                );
                self.leftovers.push((*at, message));
            }
        }
    }

    /// Ends every entry, and tells of the lists that were not used up.
    pub fn leftovers(mut self) -> Vec<(At, Message)> {
        while !self.frames.is_empty() {
            self.leave();
        }
        self.leftovers
    }

    pub fn condition(&self, condition: &str) -> Option<bool> {
        let mut frames = self.frames.iter().rev();
        frames.find_map(|frame| frame.entry.conditions.get(condition).copied())
    }

    pub fn pick(&self, choice: &str) -> Option<&'a String> {
        let mut frames = self.frames.iter().rev();
        frames.find_map(|frame| frame.entry.choices.get(choice))
    }

    /// The value for the next occurrence of a variable.
    pub fn take(&mut self, name: &str) -> Option<Cow<'a, str>> {
        for frame in self.frames.iter_mut().rev() {
            let entry = frame.entry;
            if let Some(pick) = entry.choices.get(name) {
                return Some(pick.into());
            }
            match entry.vars.get_key_value(name) {
                Some((_, Value::One(value))) => return Some(value.into()),
                Some((name, Value::InTurn(values, _))) => {
                    let taken = frame.taken.entry(name).or_default();
                    *taken += 1;
                    return values.get(*taken - 1)?.as_deref().map(Cow::from);
                }
                None => {}
            }
        }
        self.counter(name).map(|count| count.to_string().into())
    }

    /// `epic_number` belongs to the outermost repeat that claims it, a bare `number` to the innermost.
    fn counter(&self, name: &str) -> Option<usize> {
        let counters = self.frames.iter().filter_map(|frame| frame.counters);
        let mut claims = counters.filter(|(names, _)| names.contains(name));
        let claim = if name.contains(['_', '-']) {
            claims.next()
        } else {
            claims.next_back()
        };
        claim.map(|(_, position)| position)
    }
}
