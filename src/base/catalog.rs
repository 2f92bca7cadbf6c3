//! Messages, word lists and weights: the data that the four systems look up by key.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::Diagnostic;
use crate::base::lang::Lang;
use crate::base::layout::shell_word;
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::format::table::Wording;
use crate::pack::format::weighing::is_setting;
use crate::pack::text::problem::{Message, Problem, msg};
use crate::pack::text::suggest::nearest;

// `MESSAGES`, `LISTS` and `WEIGHTS`, each sorted by key.
include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

fn builtin<T: Copy>(table: &[(&str, T)], key: &str) -> Option<T> {
    let index = table.binary_search_by_key(&key, |entry| entry.0).ok()?;
    Some(table[index].1)
}

fn unknown_key<T: Copy>(table: &[(&str, T)], file: &File, key: &Located) -> Option<Problem> {
    let known = || nearest(key, table.iter().map(|entry| entry.0));
    builtin(table, key).is_none().then(|| {
        file.error(key, msg!("rules.unknown_entry", name = key))
            .nearest(known())
    })
}

/// The built-in data, under what overlays have added to it.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Catalog {
    messages: BTreeMap<String, Wording>,
    lists: BTreeMap<String, Vec<String>>,
    weights: BTreeMap<String, f64>,
}

/// Messages under this prefix word penalties, of which a pack may have its own.
const DOUBT_PREFIX: &str = "doubt.";

impl Catalog {
    /// Lays an overlay's entries over what is here. A key that nothing reads is an error.
    pub fn extend(
        &mut self,
        file: &File,
        is_retired: impl Fn(&str) -> bool,
        problems: &mut Vec<Problem>,
    ) {
        for (key, wording) in file.table.messages.iter() {
            problems.extend(
                unknown_key(MESSAGES, file, key)
                    .filter(|_| !key.starts_with(DOUBT_PREFIX) && !is_retired(key)),
            );
            self.messages.insert(key.to_string(), wording.clone());
        }
        let is_known = |key: &str| {
            is_retired(key) || is_setting(key) && key.split('.').next() == Some(&file.pack)
        };
        for (key, words) in file.table.lists.iter() {
            problems.extend(unknown_key(LISTS, file, key).filter(|_| !is_known(key)));
            // A copy of a built-in table adds nothing.
            let known = builtin(LISTS, key).unwrap_or_default();
            let new = words.iter().filter(|word| !known.contains(&word.as_str()));
            self.lists
                .entry(key.to_string())
                .or_default()
                .extend(new.cloned());
        }
        for (key, weight) in file.table.weights.iter() {
            problems.extend(unknown_key(WEIGHTS, file, key).filter(|_| !is_known(key)));
            self.weights.insert(key.to_string(), *weight);
        }
    }

    pub fn list(&self, key: &str) -> Vec<&str> {
        let added = self
            .lists
            .get(key)
            .into_iter()
            .flatten()
            .map(String::as_str);
        let builtin = builtin(LISTS, key);
        debug_assert!(builtin.is_some(), "no list {key}");
        builtin
            .unwrap_or_default()
            .iter()
            .copied()
            .chain(added)
            .collect()
    }

    pub fn weight(&self, key: &str) -> f64 {
        let weight = self
            .weights
            .get(key)
            .copied()
            .or_else(|| builtin(WEIGHTS, key));
        debug_assert!(weight.is_some(), "no weight {key}");
        weight.unwrap_or_default()
    }
}

/// Puts messages into words, in one language.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Messages<'a> {
    pub catalog: &'a Catalog,
    pub lang: Lang,
}

impl<'a> Messages<'a> {
    /// The wording under `key`, with its placeholders unfilled.
    pub fn find(&self, key: &str) -> Option<&'a str> {
        let own = self
            .catalog
            .messages
            .get(key)
            .map(|wording| (wording.en.as_str(), wording.zh.as_str()));
        let in_lang = |(en, zh): (&'a str, &'a str)| if self.lang == Lang::Zh { zh } else { en };
        own.map(in_lang)
            .filter(|text| !text.is_empty())
            .or_else(|| builtin(MESSAGES, key).map(in_lang))
    }

    /// Each built-in message whose key begins with `prefix`: its key, its English, and its wording in force.
    pub fn under(
        self,
        prefix: &str,
    ) -> impl Iterator<Item = (&'static str, &'static str, &'a str)> {
        let under = MESSAGES
            .iter()
            .filter(move |(key, _)| key.starts_with(prefix));
        under.filter_map(move |&(key, (english, _))| Some((key, english, self.find(key)?)))
    }

    /// A message that has no placeholders.
    pub fn label(&self, key: &str) -> String {
        self.text(msg!(key.to_owned()))
    }

    pub fn text(&self, message: impl std::borrow::Borrow<Message>) -> String {
        let message = message.borrow();
        let wording = self.find(&message.key);
        debug_assert!(wording.is_some(), "no message {}", message.key);
        fill(wording.unwrap_or(&message.key), &message.args)
    }

    /// A pack's own wording, in the other language where this one is missing.
    pub fn wording<'w>(&self, wording: &'w Wording) -> &'w str {
        let in_chinese = wording.en.is_empty() || (self.lang == Lang::Zh && !wording.zh.is_empty());
        if in_chinese { &wording.zh } else { &wording.en }
    }

    /// Joins items as a list in running text.
    pub fn join<T: AsRef<str>>(&self, items: impl IntoIterator<Item = T>) -> String {
        let items: Vec<T> = items.into_iter().collect();
        let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
        items.join(&self.label("list.separator"))
    }

    pub fn diagnose(&self, problem: &Problem) -> Diagnostic {
        let Message { key, args } = &problem.message;
        let nearest = problem
            .nearest
            .as_ref()
            .map(|name| self.text(msg!("name.nearest", name = name)));
        let help = self
            .find(&format!("{key}.help"))
            .map(|help| fill(help, args));
        let place = problem.place.as_ref().clone();
        let value = args.iter().find(|(name, _)| *name == "value");
        Diagnostic {
            kind: problem
                .kind
                .map_or_else(|| key.replace('.', "_"), str::to_owned),
            severity: problem.severity,
            message: self.text(&problem.message),
            suggestion: nearest
                .into_iter()
                .chain(help)
                .reduce(|a, b| format!("{a} {b}")),
            file: place.file,
            line: place.line,
            column: place.column,
            field: place.field,
            value: value.map(|(_, value)| value.clone()),
            available_epics: None,
            excerpt: place.excerpt,
        }
    }

    pub fn diagnose_all(&self, problems: &[Problem]) -> Vec<Diagnostic> {
        problems
            .iter()
            .map(|problem| self.diagnose(problem))
            .collect()
    }
}

/// Fills `{name}` in one pass, so that a value is never read as a placeholder.
fn fill(wording: &str, args: &[(&str, String)]) -> String {
    let mut pieces = wording.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let value = |name: &str| args.iter().find(|arg| arg.0 == name).map(|arg| &*arg.1);
        let known = piece.split_once('}').and_then(|(name, rest)| {
            // `{name:shell}` stands in a command that the reader may paste.
            Some(match name.strip_suffix(":shell") {
                Some(name) => (shell_word(value(name)?), rest),
                None => (value(name)?.into(), rest),
            })
        });
        match known {
            Some((value, rest)) => text.extend([&value, rest]),
            None => text.extend(["{", piece]),
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_value_is_never_read_as_a_placeholder() {
        let args = [("a", "{b}".to_owned()), ("b", "2".to_owned())];
        assert_eq!(fill("{a} {b} {c} {{", &args), "{b} 2 {c} {{");
    }

    #[test]
    fn both_languages_have_every_message_with_the_same_placeholders() {
        let placeholder = regex::Regex::new(r"\{[a-z_:]+\}").unwrap();
        let names = |text: &'static str| {
            placeholder
                .find_iter(text)
                .map(|m| m.as_str())
                .collect::<BTreeSet<_>>()
        };
        for (key, (en, zh)) in MESSAGES {
            assert!(!en.is_empty() && !zh.is_empty(), "{key} lacks a language");
            assert_eq!(names(en), names(zh), "{key}");
        }
    }

    #[test]
    fn every_key_that_the_code_names_exists() {
        let named = regex::Regex::new(r#"(?:msg!|\.label)\(\s*"([a-z_]+\.[a-z_.0-9]+)""#).unwrap();
        let mut paths = vec![std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src")];
        while let Some(path) = paths.pop() {
            if path.is_dir() {
                paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
                continue;
            }
            for found in named.captures_iter(&std::fs::read_to_string(&path).unwrap()) {
                assert!(
                    builtin(MESSAGES, &found[1]).is_some(),
                    "{}: no message {}",
                    path.display(),
                    &found[1]
                );
            }
        }
    }
}
