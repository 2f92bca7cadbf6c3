//! A project's profile: the facts that can turn a first reading into another route.

use std::path::Path;

use super::judge::Judged;
use crate::base::error::Error;
use crate::base::files;
use crate::base::limits::PROFILE_ENTRIES;
use crate::base::yaml::{self, Node};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::pack::text::suggest::nearest;
use crate::pack::text::tokens::spaced;

/// The lists of a profile whose entries, when a message names one, are evidence of this kind.
const EVIDENCE: [(&str, &str); 4] = [
    ("spec_paths", "spec"),
    ("source_paths", "product"),
    ("open_bugs", "open_bug"),
    ("planned", "unbuilt"),
];
const OTHER_KEYS: [&str; 4] = ["name", "modules", "services", "validation"];

/// What is known of a project. `docs/routing.md` describes the file.
#[derive(Debug, Clone, Default)]
pub struct Profile {
    pub(super) name: Option<String>,
    entries: Vec<Entry>,
}

#[derive(Debug, Clone)]
struct Entry {
    key: &'static str,
    text: String,
    words: String,
}

impl Profile {
    /// Reads a profile from a YAML or JSON file.
    ///
    /// # Errors
    ///
    /// [`Error::Read`] for an unreadable file, and [`Error::Invalid`] for a malformed one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::read(&files::read_source(path.as_ref())?)?)
    }

    /// Reads a profile from YAML or JSON text.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for an unknown or repeated key, or a value that is no text.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let source = Source::new("<profile>", text.trim_start_matches('\u{feff}'));
        Ok(Self::read(&source)?)
    }

    fn read(source: &Source) -> Result<Self, Problem> {
        let root = yaml::parse(source)?;
        let pairs = root.entries().or(root.is_null().then_some(&[]));
        let pairs = pairs.ok_or_else(|| root.error(source, msg!("route.profile.not_a_map")))?;
        let (mut profile, mut seen) = (Self::default(), Vec::new());
        for (name, value) in pairs {
            let key = known_key(name, source)?;
            if seen.contains(&key) {
                return Err(name.error(source, msg!("route.profile.repeated", name = key)));
            }
            seen.push(key);
            let alone = std::slice::from_ref(value);
            let items = value.list().filter(|_| key != "name").unwrap_or(alone);
            for item in items.iter().filter(|item| !item.is_null()) {
                profile.add(key, item, source)?;
            }
        }
        let name = profile.all("name").next().map(str::to_owned);
        Ok(Self { name, ..profile })
    }

    fn add(&mut self, key: &'static str, item: &Node, source: &Source) -> Result<(), Problem> {
        let text = item.text().map(str::trim).filter(|text| !text.is_empty());
        let not_text = || item.error(source, msg!("route.profile.not_text", name = key));
        let text = text.ok_or_else(not_text)?;
        if self.entries.len() == PROFILE_ENTRIES {
            let message = msg!("route.profile.too_long", limit = PROFILE_ENTRIES);
            return Err(item.error(source, message));
        }
        self.entries.push(Entry {
            key,
            text: text.into(),
            words: words(text),
        });
        Ok(())
    }

    pub(super) fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        let of_key = self.entries.iter().filter(move |entry| entry.key == key);
        of_key.map(|entry| entry.text.as_str())
    }

    /// The entries that a text names.
    pub(super) fn named_in(&self, text: &str) -> Self {
        let words = words(text);
        let is_named = |entry: &&Entry| words.contains(&entry.words);
        Self {
            name: None,
            entries: self.entries.iter().filter(is_named).cloned().collect(),
        }
    }

    /// Adds its entries to the evidence, and gives the ones that counted.
    pub(super) fn inform(&self, judged: &mut Judged<'_>) -> Vec<String> {
        let mut counted = Vec::new();
        for (key, kind) in EVIDENCE {
            for entry in self.all(key) {
                judged.totals.add(judged.kind(kind), 1.0);
                // The weights know only the words, and so are no check on this.
                judged.totals.backing.clear();
                counted.push(format!("{key}: {entry}"));
            }
        }
        counted
    }
}

fn known_key(name: &Node, source: &Source) -> Result<&'static str, Problem> {
    let keys = || OTHER_KEYS.into_iter().chain(EVIDENCE.map(|(key, _)| key));
    let text = name.text().unwrap_or_default();
    keys().find(|key| *key == text).ok_or_else(|| {
        let known = keys().collect::<Vec<_>>().join(", ");
        let message = msg!("route.profile.unknown_key", name = text, known = known);
        name.error(source, message).nearest(nearest(text, keys()))
    })
}

/// A text as it is compared, whichever way its paths are written.
fn words(text: &str) -> String {
    spaced(&text.trim_start_matches("./").replace('\\', "/"))
}
