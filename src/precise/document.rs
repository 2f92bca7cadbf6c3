//! A request written as YAML or JSON: field names as keys, at the top or under `options`.

use std::ops::Range;

use super::{given, read_items};
use crate::base::layout::excerpt;
use crate::base::yaml::{self, Kind, Node};
use crate::engine::{Origin, Statement};
use crate::pack::Pack;
use crate::pack::field::INVALID;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::pack::text::suggest::nearest;

const OPTIONS: &str = "options";

/// The statements of a document, or `None` for a text that is no document.
pub(super) fn read(pack: &Pack, text: &str) -> Result<Option<Vec<Statement>>, Problem> {
    let body = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if body.starts_with('{') {
        return statements(pack, text).map(Some);
    }
    if !text.contains(':') {
        return Ok(None);
    }
    let mut lines = body
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#') && *line != "---");
    let is_known =
        |line: &str| key_of(line).is_some_and(|key| key == OPTIONS || pack.field_id(key).is_some());
    let Some(first) = lines
        .clone()
        .next()
        .and_then(key_of)
        .filter(|_| lines.clone().any(is_known))
    else {
        return Ok(None);
    };
    // One line such as "parallel: 2, epic 5" may as well be prose. A name with `_` cannot.
    let may_be_prose = !first.contains('_') && lines.nth(1).is_none();
    statements(pack, text)
        .map(Some)
        .or_else(|problem| if may_be_prose { Ok(None) } else { Err(problem) })
}

fn key_of(line: &str) -> Option<&str> {
    let (key, _) = line.split_once(':')?;
    Some(key).filter(|key| key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

fn statements(pack: &Pack, text: &str) -> Result<Vec<Statement>, Problem> {
    let source = Source::new("<request>", text);
    let root =
        yaml::parse(&source).map_err(|problem| problem.kind("input_classification_error"))?;
    let mut reader = Reader {
        pack,
        source: &source,
        statements: Vec::new(),
        seen: Vec::new(),
    };
    reader.read_map(&root, true)?;
    Ok(reader.statements)
}

struct Reader<'a> {
    pack: &'a Pack,
    source: &'a Source,
    statements: Vec<Statement>,
    seen: Vec<u16>,
}

impl Reader<'_> {
    fn read_map(&mut self, map: &Node, is_top: bool) -> Result<(), Problem> {
        let entries = map.entries().ok_or_else(|| {
            map.error(self.source, msg!("request.not_a_map"))
                .kind("input_classification_error")
        })?;
        for (key, value) in entries {
            let name = key.text().unwrap_or_default();
            match self
                .pack
                .field_id(&name.replace('-', "_"))
                .or_else(|| self.pack.field_id(name))
            {
                Some(id) if self.seen.contains(&id) => {
                    return Err(key
                        .error(self.source, msg!("request.repeated_key", name = name))
                        .kind(INVALID));
                }
                Some(id) => self
                    .read_field(id, key, value)
                    .map_err(|problem| problem.at(self.source, value.line, value.column))?,
                None if is_top && name == OPTIONS && value.is_null() => {}
                None if is_top && name == OPTIONS => self.read_map(value, false)?,
                None => return Err(self.unknown(key, name)),
            }
        }
        Ok(())
    }

    fn read_field(&mut self, id: u16, key: &Node, value: &Node) -> Result<(), Problem> {
        self.seen.push(id);
        let field = self.pack.field(id);
        let members = match &value.kind {
            Kind::Null => &[],
            Kind::List(members) if field.is_list => members.as_slice(),
            _ => std::slice::from_ref(value),
        };
        let bytes = self.bytes(key);
        for member in members {
            let written = member.text().ok_or_else(|| {
                field.refusal(self.source.line(member.line).unwrap_or_default().trim())
            })?;
            let items = read_items(self.pack, id, written)?;
            self.statements.extend(
                items
                    .into_iter()
                    .map(|item| given(id, item, bytes.clone(), Origin::Key)),
            );
        }
        Ok(())
    }

    /// Where a key stands in the request.
    fn bytes(&self, key: &Node) -> Range<usize> {
        let (text, name) = (&self.source.text, key.text().unwrap_or_default());
        let line_start: usize = text
            .split_inclusive('\n')
            .take(key.line.saturating_sub(1))
            .map(str::len)
            .sum();
        let column = text[line_start..]
            .char_indices()
            .nth(key.column.saturating_sub(1))
            .map_or(0, |(at, _)| at);
        let start = text[line_start + column..]
            .find(name)
            .map(|at| line_start + column + at);
        start.map_or(0..0, |start| start..start + name.len())
    }

    fn unknown(&self, key: &Node, name: &str) -> Problem {
        let known: Vec<&str> = self
            .pack
            .fields
            .iter()
            .filter(|field| field.flag.is_some())
            .map(|field| &*field.name)
            .collect();
        let message = msg!(
            "request.unknown_key",
            value = excerpt(name, 60),
            known = known.join(", ")
        );
        key.error(self.source, message)
            .kind(INVALID)
            .nearest(nearest(name, known.into_iter().chain([OPTIONS])))
    }
}
