//! A hassil document, as Home Assistant writes its sentences, turned into tables.

mod lists;
mod tables;
mod template;

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde_json::Value;

use super::scaffold::NewFile;
use crate::base::yaml::{self, Node};
use crate::pack::limits::INTENTS;
use crate::pack::text::problem::{Message, Problem, Severity, msg};
use crate::pack::text::source::Source;
use lists::{Kind, List};
use tables::{Rule, Tables};
use template::Expansion;

/// The tables of a pack, and a warning for each thing that they lack.
pub(crate) fn import(source: &Source, pack: &str) -> Result<(Vec<NewFile>, Vec<Problem>), Problem> {
    let root = yaml::parse(source)?;
    let mut import = Import {
        source,
        taken: tables::common_names(),
        tables: Tables::default(),
        left_out: Vec::new(),
        passed_over: IndexMap::new(),
    };
    import.document(&root)?;
    if import.tables.rules.is_empty() {
        let none = || root.error(source, msg!("import.no_sentences"));
        return Err(import
            .left_out
            .into_iter()
            .next()
            .map_or_else(none, |cause| Problem {
                severity: Severity::Error,
                ..cause
            }));
    }
    let intents = BTreeSet::from_iter(import.tables.rules.iter().map(|rule| &rule.intent));
    if intents.len() > INTENTS {
        return Err(root.error(source, msg!("rules.too_many_intents", limit = INTENTS)));
    }
    let passed_over = import.passed_over.iter().map(|(key, (node, count))| {
        node.warning(
            source,
            msg!("import.key_left_out", name = key, count = count),
        )
    });
    let left_out = passed_over.chain(import.left_out).collect();
    Ok((import.tables.files(pack)?, left_out))
}

struct Import<'d> {
    source: &'d Source,
    /// The names of classes and lists that are in use.
    taken: BTreeSet<String>,
    tables: Tables,
    left_out: Vec<Problem>,
    /// Keys that tables have no place for, each with its first use and their number.
    passed_over: IndexMap<&'d str, (&'d Node, usize)>,
}

/// The expansion rules and lists of the document, or of one group of sentences.
#[derive(Default)]
struct Scope<'d> {
    expansions: IndexMap<&'d str, Expansion<'d>>,
    lists: IndexMap<&'d str, List>,
}

impl<'d> Import<'d> {
    fn document(&mut self, root: &'d Node) -> Result<(), Problem> {
        let known = [
            "language",
            "intents",
            "lists",
            "expansion_rules",
            "skip_words",
            "settings",
        ];
        self.pass_over(root, &known)?;
        // Spaces never count in Chinese, and the filter changes no result.
        let is_chinese = root
            .get("language")
            .and_then(Node::text)
            .is_some_and(|it| it.starts_with("zh"));
        let settings = ["filter_with_regex", "ignore_whitespace"];
        if let Some(node) = root.get("settings") {
            self.pass_over(node, &settings[..1 + usize::from(is_chinese)])?;
        }
        for word in self.members(root.get("skip_words"))? {
            self.tables
                .skip_words
                .push(template::plain(self.text(word)?));
        }
        let mut scopes = vec![self.scope(root)?];
        for (name, intent) in self.entries(root.get("intents"))? {
            self.pass_over(intent, &["data"])?;
            for (group, number) in self.members(intent.get("data"))?.iter().zip(1..) {
                scopes.push(self.scope(group)?);
                self.group(self.text(name)?, number, group, &mut scopes)?;
                scopes.pop();
            }
        }
        Ok(())
    }

    fn scope(&self, node: &'d Node) -> Result<Scope<'d>, Problem> {
        let mut scope = Scope::default();
        for (name, template) in self.entries(node.get("expansion_rules"))? {
            scope
                .expansions
                .insert(self.text(name)?, Expansion::Waiting(self.text(template)?));
        }
        for (name, list) in self.entries(node.get("lists"))? {
            scope
                .lists
                .insert(self.text(name)?, List::Waiting(list.clone()));
        }
        Ok(scope)
    }

    fn group(
        &mut self,
        intent: &str,
        number: usize,
        group: &'d Node,
        scopes: &mut [Scope<'d>],
    ) -> Result<(), Problem> {
        let known = [
            "sentences",
            "slots",
            "requires_context",
            "excludes_context",
            "expansion_rules",
            "lists",
        ];
        self.pass_over(group, &known)?;
        let mut rule = Rule {
            id: format!("{intent}.{number}"),
            intent: intent.into(),
            ..Rule::default()
        };
        for sentence in self.members(group.get("sentences"))? {
            match self.sentence(self.text(sentence)?, scopes) {
                Ok(phrase) => rule.phrases.push(phrase),
                Err(cause) => self.leave_out(sentence, cause),
            }
        }
        for (slot, value) in self.entries(group.get("slots"))? {
            match Kind::of(&value.to_json()) {
                Some(kind) => {
                    self.tables.takes(self.text(slot)?, kind);
                    rule.set.push((self.text(slot)?.into(), value.to_json()));
                }
                None => self.leave_out(value, msg!("import.value")),
            }
        }
        for (key, wanted) in self.entries(group.get("requires_context"))? {
            let (key, wanted) = (self.text(key)?, wanted.to_json());
            let slot = match wanted.get("slot") {
                Some(Value::Bool(true)) => Some(key),
                slot => slot.and_then(Value::as_str),
            };
            if let Some(slot) = slot {
                self.tables.takes(slot, Kind::Name);
                rule.from_context.push((slot.into(), key.into()));
            }
            let values = allowed(&wanted);
            if slot.is_none() || values != Value::Array(Vec::new()) {
                rule.requires.push((key.into(), values));
            }
        }
        for (key, refused) in self.entries(group.get("excludes_context"))? {
            rule.excludes
                .push((self.text(key)?.into(), allowed(&refused.to_json())));
        }
        self.tables
            .rules
            .extend((!rule.phrases.is_empty()).then_some(rule));
        Ok(())
    }

    /// A name like `wanted` that nothing has: one that `common` has would add to its entry.
    fn free_name(&mut self, wanted: &str) -> String {
        let numbered = (2..).map(|number: usize| format!("{wanted}_{number}"));
        let mut names = std::iter::once(wanted.into()).chain(numbered);
        names
            .find(|name| self.taken.insert(name.clone()))
            .unwrap_or_default()
    }

    fn leave_out(&mut self, node: &Node, cause: Message) {
        self.left_out
            .push(node.warning(self.source, cause).kind("not_carried_over"));
    }

    fn pass_over(&mut self, node: &'d Node, known: &[&str]) -> Result<(), Problem> {
        for (key, _) in self.entries(Some(node))? {
            let name = self.text(key)?;
            if !known.contains(&name) {
                self.passed_over.entry(name).or_insert((key, 0)).1 += 1;
            }
        }
        Ok(())
    }

    fn text<'n>(&self, node: &'n Node) -> Result<&'n str, Problem> {
        node.text()
            .ok_or_else(|| node.error(self.source, msg!("import.expected_text")))
    }

    fn members<'n>(&self, node: Option<&'n Node>) -> Result<&'n [Node], Problem> {
        let read = |node: &'n Node| {
            node.list()
                .ok_or_else(|| node.error(self.source, msg!("import.expected_list")))
        };
        node.filter(|node| !node.is_null()).map_or(Ok(&[]), read)
    }

    fn entries<'n>(&self, node: Option<&'n Node>) -> Result<&'n [(Node, Node)], Problem> {
        let read = |node: &'n Node| {
            node.entries()
                .ok_or_else(|| node.error(self.source, msg!("import.expected_map")))
        };
        node.filter(|node| !node.is_null()).map_or(Ok(&[]), read)
    }
}

/// The values that a condition names, as a list.
fn allowed(condition: &Value) -> Value {
    match condition {
        Value::Object(keys) => allowed(keys.get("value").unwrap_or(&Value::Null)),
        Value::Null => Value::Array(Vec::new()),
        Value::Array(_) => condition.clone(),
        one => Value::Array(vec![one.clone()]),
    }
}
