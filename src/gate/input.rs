//! Reading a gate's input object, with every fault pointing into its file.

use serde::de::DeserializeOwned;
use serde::de::value::{Error as ValueError, StrDeserializer};

use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::base::limits::DECISION_FINDINGS;
use crate::base::yaml::{self, Node};
use crate::pack::text::problem::{Message, Problem, msg};
use crate::pack::text::source::Source;
use crate::pack::text::suggest::nearest;

const SHOWN_CHARS: usize = 60;

/// A JSON or YAML object of known keys. Faults gather until [`finish`](Self::finish).
pub(super) struct Object<'s> {
    source: &'s Source,
    root: Node,
    problems: Vec<Problem>,
}

impl<'s> Object<'s> {
    pub fn parse(source: &'s Source, keys: &[&str]) -> Result<Self, Problem> {
        let root = yaml::parse(source)?;
        let Some(entries) = root.entries() else {
            let message = msg!("gate.not_an_object", known = keys.join(", "));
            return Err(root.error(source, message));
        };
        let (mut seen, mut problems) = (Vec::new(), Vec::new());
        for (key, _) in entries.iter().take(keys.len() + DECISION_FINDINGS) {
            let name = excerpt(key.text().unwrap_or_default(), SHOWN_CHARS);
            if !keys.contains(&name.as_str()) {
                let message = msg!("gate.unknown_key", name = name, known = keys.join(", "));
                let meant = nearest(&name, keys.iter().copied());
                problems.push(key.error(source, message).nearest(meant));
            } else if seen.contains(&name) {
                problems.push(key.error(source, msg!("gate.repeated_key", name = name)));
            }
            seen.push(name);
        }
        Ok(Self {
            source,
            root,
            problems,
        })
    }

    pub fn node(&self, key: &str) -> Option<&Node> {
        self.root.get(key).filter(|node| !node.is_null())
    }

    /// The text under `key`, or nothing where it is absent.
    pub fn text(&mut self, key: &str) -> String {
        let text = self.node(key).map_or(Some(""), Node::text);
        let text = text.map(|text| text.trim().to_owned());
        text.unwrap_or_else(|| self.fault(key, msg!("gate.not_text", name = key)))
    }

    /// The text under `key`, even an empty one, unless the key is absent or says `null`.
    pub fn given(&mut self, key: &str) -> Option<String> {
        let mut keys = self.root.entries()?.iter().map(|(name, _)| name);
        let line = keys.find(|name| name.text() == Some(key))?.line;
        // YAML takes `key:` for null too, and that is what an unset variable leaves.
        let line = self.source.text.lines().nth(line.saturating_sub(1));
        let is_blank = line.is_some_and(|line| {
            line.split('#')
                .next()
                .unwrap_or(line)
                .trim_end()
                .ends_with(':')
        });
        (is_blank || self.node(key).is_some()).then(|| self.text(key))
    }

    /// The texts under `key`, which may be a list or one text.
    pub fn texts(&mut self, key: &str) -> Vec<String> {
        let items = self.node(key).map_or(&[][..], |node| {
            node.list().unwrap_or(std::slice::from_ref(node))
        });
        let texts = items.iter().filter(|item| !item.is_null());
        let texts: Option<_> = texts
            .map(|item| Some(item.text()?.trim().to_owned()))
            .collect();
        texts.unwrap_or_else(|| self.fault(key, msg!("gate.not_texts", name = key)))
    }

    /// The variant that must be named under `key`.
    pub fn variant<T: DeserializeOwned + Default>(&mut self, key: &str) -> T {
        let name = self.text(key);
        self.named(key, &name).unwrap_or_default()
    }

    pub fn variants<T: DeserializeOwned>(&mut self, key: &str) -> Vec<T> {
        let names = self.texts(key);
        names
            .iter()
            .filter_map(|name| self.named(key, name))
            .collect()
    }

    fn named<T: DeserializeOwned>(&mut self, key: &str, name: &str) -> Option<T> {
        let name = excerpt(name, SHOWN_CHARS);
        T::deserialize(StrDeserializer::<ValueError>::new(&name)).map_or_else(
            |cause| self.fault(key, msg!("gate.unknown_value", name = key, cause = cause)),
            Some,
        )
    }

    /// Notes a fault, and gives a value to go on with.
    fn fault<T: Default>(&mut self, key: &str, message: Message) -> T {
        if self.problems.len() < DECISION_FINDINGS {
            let node = self.root.get(key).unwrap_or(&self.root);
            self.problems
                .push(node.error(self.source, message).field(key));
        }
        T::default()
    }

    pub fn finish<T>(self, read: T) -> Result<T, Error> {
        if self.problems.is_empty() {
            Ok(read)
        } else {
            Err(Error::invalid(self.problems))
        }
    }
}
