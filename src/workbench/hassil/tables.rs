//! The tables of an import, as they are gathered and written.

use std::collections::BTreeSet;
use std::path::Path;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::lists::Kind;
use crate::pack::format::{COMMON, VERSION};
use crate::pack::text::problem::Problem;
use crate::pack::text::source::Source;
use crate::rules::Rules;
use crate::workbench::fmt::format;
use crate::workbench::scaffold::NewFile;

#[derive(Default)]
pub(super) struct Tables {
    fields: IndexMap<String, Kind>,
    pub skip_words: Vec<String>,
    pub classes: Vec<(String, String)>,
    /// Each as it is written.
    pub lists: IndexMap<String, String>,
    pub rules: Vec<Rule>,
}

#[derive(Default)]
pub(super) struct Rule {
    pub id: String,
    pub intent: String,
    pub phrases: Vec<String>,
    pub set: Vec<(String, Value)>,
    pub requires: Vec<(String, Value)>,
    pub excludes: Vec<(String, Value)>,
    pub from_context: Vec<(String, Value)>,
}

/// The names of `common`'s classes and lists, which every pack has.
pub(super) fn common_names() -> BTreeSet<String> {
    let rules = Rules::builtin();
    let mut names = BTreeSet::new();
    for file in rules.files().into_iter().filter(|file| file.pack == COMMON) {
        let table = &file.table;
        names.extend(table.classes.iter().map(|(name, _)| name.to_string()));
        names.extend(table.shapes.iter().map(|(name, _)| name.to_string()));
        names.extend(table.slot_lists.iter().map(|(name, _)| name.to_string()));
    }
    names
}

impl Tables {
    /// Notes a kind of value that a field must hold.
    pub fn takes(&mut self, field: &str, kind: Kind) {
        let known = self.fields.entry(field.into()).or_insert(kind);
        *known = known.or(kind);
    }

    pub fn files(&self, pack: &str) -> Result<Vec<NewFile>, Problem> {
        let file = |(name, body): (&str, String)| {
            let text = format(&Source::new(name, format!("(version: {VERSION}, {body})")))?;
            Ok(NewFile {
                path: Path::new(pack).join(name),
                text,
            })
        };
        let bodies = [
            ("pack.ron", self.declarations()),
            ("words.ron", self.words()),
            ("sentences.ron", self.sentences()),
        ];
        bodies.into_iter().map(file).collect()
    }

    fn declarations(&self) -> String {
        let fields = self.fields.iter().map(|(name, kind)| match kind {
            Kind::Several => (name, r#"(kind: List(Any), flag: "")"#.into()),
            kind => (name, format!(r#"(kind: {kind:?}, flag: "")"#)),
        });
        let intents: IndexSet<_> = self.rules.iter().map(|rule| &rule.intent).collect();
        let intents = intents
            .into_iter()
            .map(|name| (name, r#"(fields: ["*"])"#.into()));
        // Its sentences are whole, with their own negations and questions.
        format!(
            "common_rules: false, fields: {}, intents: {}",
            map(fields),
            map(intents)
        )
    }

    fn words(&self) -> String {
        let skippable = "skippable".to_owned();
        let skipped = (!self.skip_words.is_empty()).then(|| (&skippable, texts(&self.skip_words)));
        let classes = self
            .classes
            .iter()
            .map(|(name, phrase)| (name, texts(std::slice::from_ref(phrase))));
        let lists = self.lists.iter().map(|(name, list)| (name, list.clone()));
        format!(
            "classes: {}, slot_lists: {}",
            map(skipped.into_iter().chain(classes)),
            map(lists)
        )
    }

    fn sentences(&self) -> String {
        let skipped = r#"(id: "skip_words", cue: Courtesy, phrases: ["<skippable>|?"])"#.to_owned();
        let rules = [skipped]
            .into_iter()
            .chain(self.rules.iter().map(Rule::written));
        format!("rules: [{}]", rules.collect::<Vec<_>>().join(", "))
    }
}

impl Rule {
    fn written(&self) -> String {
        let mut keys = vec![format!(
            "id: {}, intent: {}",
            quoted(&self.id),
            quoted(&self.intent)
        )];
        let maps = [
            ("set", &self.set),
            ("requires", &self.requires),
            ("excludes", &self.excludes),
            ("from_context", &self.from_context),
        ];
        for (key, entries) in maps.into_iter().filter(|(_, entries)| !entries.is_empty()) {
            keys.push(format!(
                "{key}: {}",
                map(entries.iter().map(|(name, value)| (name, literal(value))))
            ));
        }
        format!("({}, phrases: {})", keys.join(", "), texts(&self.phrases))
    }
}

pub(super) fn map<'k>(entries: impl Iterator<Item = (&'k String, String)>) -> String {
    let entries = entries.map(|(key, value)| format!("{}: {value}", quoted(key)));
    format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
}

pub(super) fn literal(value: &Value) -> String {
    match value {
        Value::String(text) => quoted(text),
        Value::Array(members) => format!(
            "[{}]",
            members.iter().map(literal).collect::<Vec<_>>().join(", ")
        ),
        other => other.to_string(),
    }
}

fn texts(texts: &[String]) -> String {
    literal(&texts.into())
}

/// RON reads Rust's escapes.
fn quoted(text: &str) -> String {
    format!("{text:?}")
}
