//! Hassil's lists as `slot_lists`, and the kinds of the fields that they fill.

use serde_json::Value;

use super::tables::{literal, map};
use super::{Import, Scope, template};
use crate::base::layout::excerpt;
use crate::base::yaml::Node;
use crate::pack::text::problem::{Message, msg};

/// A list. It is translated when it is first used.
#[derive(Clone)]
pub(super) enum List {
    Waiting(Node),
    Done(String, Kind),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Bool,
    Decimal,
    Text,
    Name,
    Any,
    /// A list of any values.
    Several,
}

impl Kind {
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Bool(_) => Some(Self::Bool),
            Value::Number(_) => Some(Self::Decimal),
            Value::String(_) => Some(Self::Text),
            Value::Array(members) => {
                let is_plain = |member| Self::of(member).is_some_and(|kind| kind != Self::Several);
                members.iter().all(is_plain).then_some(Self::Several)
            }
            Value::Null | Value::Object(_) => None,
        }
    }

    /// The kind that holds the values of both.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            _ if self == other => self,
            (Self::Several, _) | (_, Self::Several) => Self::Several,
            (Self::Text | Self::Name, Self::Text | Self::Name) => Self::Text,
            _ => Self::Any,
        }
    }
}

impl<'d> Import<'d> {
    /// `{list}`, `{list:slot}` or `{0..9:slot}`, as `{slot:list}`.
    pub(super) fn slot(
        &mut self,
        inside: &str,
        scopes: &mut [Scope<'d>],
    ) -> Result<String, Message> {
        let (list, slot) = inside.split_once(':').unwrap_or((inside, inside));
        let (list, slot) = (list.trim(), slot.trim());
        let unfit = || msg!("import.slot", name = excerpt(inside, 60));
        if slot.is_empty()
            || !slot
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c))
        {
            return Err(unfit());
        }
        let level = scopes
            .iter()
            .rposition(|scope| scope.lists.contains_key(list));
        let (name, kind) = match level.map(|level| (level, scopes[level].lists[list].clone())) {
            Some((_, List::Done(name, kind))) => (name, kind),
            Some((level, List::Waiting(node))) => {
                let (written, kind) = self.list(&node, &mut scopes[..=level]).ok_or_else(unfit)?;
                let name = self.free_name(list);
                self.tables.lists.insert(name.clone(), written);
                scopes[level].lists[list] = List::Done(name.clone(), kind);
                (name, kind)
            }
            None if let Some((min, max)) = list.split_once("..") => {
                let (max, step) = max.split_once(',').unwrap_or((max, "1"));
                let [min, max, step] =
                    [min, max, step].map(|number| number.trim().parse::<i32>().ok().map(f64::from));
                let name = list
                    .replace("..", "_to_")
                    .replace(',', "_by_")
                    .replace(' ', "");
                self.tables
                    .lists
                    .insert(name.clone(), range(min, max, step, None).ok_or_else(unfit)?);
                (name, Kind::Decimal)
            }
            // A list that the document lacks is the caller's to give.
            None => {
                self.taken.insert(list.into());
                self.tables.lists.insert(list.into(), "Given".into());
                (list.into(), Kind::Name)
            }
        };
        self.tables.takes(slot, kind);
        Ok(format!("{{{slot}:{name}}}"))
    }

    fn list(&mut self, list: &Node, scopes: &mut [Scope<'d>]) -> Option<(String, Kind)> {
        if let Some(bounds) = list.get("range") {
            let number = |key| bounds.get(key)?.to_json().as_f64();
            let step = match bounds.get("fractions").and_then(Node::text) {
                Some("halves") => Some(0.5),
                Some("tenths") => Some(0.1),
                _ => number("step"),
            };
            return Some((
                range(number("from"), number("to"), step, number("multiplier"))?,
                Kind::Decimal,
            ));
        }
        let Some(values) = list.get("values") else {
            return (list.get("wildcard")?.to_json() == true).then(|| ("Text".into(), Kind::Text));
        };
        let (mut words, mut kinds) = (Vec::new(), Vec::new());
        for entry in values.list()? {
            match self.listed(entry, scopes) {
                Ok((phrase, value, kind)) => {
                    words.push((phrase, value));
                    kinds.push(kind);
                }
                Err(cause) => self.leave_out(entry, cause),
            }
        }
        let kind = kinds.into_iter().reduce(Kind::or)?;
        let words = words.iter().map(|(phrase, value)| (phrase, literal(value)));
        Some((format!("Words({})", map(words)), kind))
    }

    fn listed(
        &mut self,
        entry: &Node,
        scopes: &mut [Scope<'d>],
    ) -> Result<(String, Value, Kind), Message> {
        if let Some(text) = entry.text() {
            return Ok((template::plain(text), text.into(), Kind::Text));
        }
        let said = entry.get("in").and_then(Node::text);
        let value = entry.get("out").map(Node::to_json).unwrap_or_default();
        let kind = Kind::of(&value).filter(|kind| *kind != Kind::Several);
        let (said, kind) = said.zip(kind).ok_or_else(|| msg!("import.value"))?;
        if let Some(context) = entry.get("context") {
            self.leave_out(context, msg!("import.value_context"));
        }
        // With the lists in scope, one could lead back to itself.
        let mut words_only = Vec::from_iter(scopes.iter().map(|scope| Scope {
            expansions: if said.contains('<') {
                scope.expansions.clone()
            } else {
                Default::default()
            },
            ..Scope::default()
        }));
        Ok((self.sentence(said, &mut words_only)?, value, kind))
    }
}

fn range(
    min: Option<f64>,
    max: Option<f64>,
    step: Option<f64>,
    times: Option<f64>,
) -> Option<String> {
    let keys = [
        ("min", Some(min?)),
        ("max", Some(max?)),
        ("step", step.filter(|it| *it != 1.0)),
        ("times", times),
    ];
    let keys = keys
        .into_iter()
        .filter_map(|(key, number)| Some(format!("{key}: {}", number?)));
    Some(format!("Range({})", keys.collect::<Vec<_>>().join(", ")))
}
