//! Taking typed fields out of YAML, with an error for each one of the wrong type.

use indexmap::IndexMap;

use super::findings::{At, Findings, quoted};
use crate::base::yaml::{self, Kind, Node};
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::rules::Rules;

/// A map's key and value nodes, by name.
#[derive(Default)]
pub(super) struct Fields<'n>(IndexMap<&'n str, (&'n Node, &'n Node)>);

impl<'n> Fields<'n> {
    /// A field's value, unless it was left blank.
    pub fn get(&self, name: &str) -> Option<&'n Node> {
        let (_, value) = self.0.get(name)?;
        (!value.is_null()).then_some(value)
    }

    pub fn key(&self, name: &str) -> Option<&'n Node> {
        self.0.get(name).map(|(key, _)| *key)
    }

    /// Each name with its key and its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'n str, &'n Node, &'n Node)> {
        self.0
            .iter()
            .map(|(name, (key, value))| (*name, *key, *value))
    }
}

/// Reads yes or no, in any of the rules' spellings.
pub(super) fn yes_or_no(rules: &Rules, word: &str) -> Option<bool> {
    let word = word.trim().to_lowercase();
    let is = |key| rules.list(key).contains(&word.as_str());
    is("template.yes")
        .then_some(true)
        .or_else(|| is("template.no").then_some(false))
}

/// The line that YAML took for a map, because it holds an unquoted colon.
pub(super) fn rejoined(node: &Node) -> Option<String> {
    let [(key, value)] = node.entries()? else {
        return None;
    };
    match value.kind {
        Kind::Null => Some(format!("{}:", key.text()?)),
        _ => Some(format!("{}: {}", key.text()?, value.text()?)),
    }
}

impl Findings<'_> {
    /// Parses the file, naming a cause of trouble that cannot be seen in it.
    pub fn parse(&mut self) -> Result<Node, Problem> {
        let parsed = yaml::parse(self.source);
        let Some((line, column)) = yaml::odd_space(self.source) else {
            return parsed;
        };
        let at = At { line, column };
        let message = msg!("template.odd_space");
        match parsed {
            Err(problem) if problem.place.line >= Some(at.line) => {
                Err(Problem::error(message).at(self.source, at.line, at.column))
            }
            parsed => {
                self.warn(at, message);
                parsed
            }
        }
    }

    /// The fields of a map. A blank is an empty map.
    pub fn map<'n>(&mut self, node: Option<&'n Node>, field: &str) -> Fields<'n> {
        let mut fields = Fields::default();
        let Some(node) = node.filter(|node| !node.is_null()) else {
            return fields;
        };
        if node.entries().is_none() {
            self.error(node, msg!("template.expected_map", name = quoted(field)));
        }
        for (key, value) in node.entries().unwrap_or_default() {
            let Some(name) = key.text() else {
                self.error(key, msg!("template.expected_key", name = quoted(field)));
                continue;
            };
            if let Some((first, _)) = fields.0.insert(name.trim(), (key, value)) {
                let (name, line) = (quoted(name), first.line);
                self.error(key, msg!("template.repeated_key", name = name, line = line));
            }
        }
        fields
    }

    /// The members of a list. A blank is an empty list.
    pub fn list<'n>(&mut self, node: Option<&'n Node>, field: &str) -> &'n [Node] {
        let Some(node) = node.filter(|node| !node.is_null()) else {
            return &[];
        };
        node.list().unwrap_or_else(|| {
            self.error(node, msg!("template.expected_list", name = field));
            &[]
        })
    }

    /// Any scalar as it was spelled, with every line end as `\n`.
    pub fn text(&mut self, node: Option<&Node>, field: &str) -> Option<String> {
        let node = node.filter(|node| !node.is_null())?;
        if node.text().is_none() {
            self.error(node, msg!("template.expected_text", name = quoted(field)));
        }
        Some(node.text()?.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// A field's text, trimmed, unless that leaves nothing.
    pub fn word(&mut self, fields: &Fields<'_>, field: &str) -> Option<String> {
        let text = self.text(fields.get(field), field)?;
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    /// A member of a list of texts, where an unquoted colon is a common slip.
    pub fn member(&mut self, node: &Node, field: &str) -> Option<String> {
        match rejoined(node) {
            Some(line) => {
                self.doubt(node, msg!("template.accidental_map", value = quoted(&line)));
                Some(line)
            }
            None => self.text(Some(node), field),
        }
    }

    pub fn texts(&mut self, node: Option<&Node>, field: &str) -> Vec<String> {
        let members = self.list(node, field).iter();
        members
            .filter_map(|member| self.member(member, field))
            .collect()
    }

    pub fn flag(&mut self, node: Option<&Node>, field: &str) -> Option<bool> {
        let node = node.filter(|node| !node.is_null())?;
        let flag = node.text().and_then(|word| yes_or_no(self.rules, word));
        if flag.is_none() {
            self.error(node, msg!("template.expected_flag", name = quoted(field)));
        }
        flag
    }

    /// Reports each field that is not among the `known`.
    pub fn only(&mut self, fields: &Fields<'_>, known: &[&str], severity: Severity) {
        for (name, key, _) in fields.iter().filter(|(name, ..)| !known.contains(name)) {
            let (value, names) = (quoted(name), known.join(", "));
            let message = msg!("template.unknown_field", value = value, known = names);
            self.unknown(severity, key, message, known.iter().copied());
        }
    }
}
