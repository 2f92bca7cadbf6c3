//! YAML (and so JSON) as a tree that keeps lines, repeated keys and each scalar's own spelling.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::granit_parser::{Event, Parser, ScalarStyle};
use serde_saphyr::{DuplicateKeyPolicy, Error, NonFiniteFloatPolicy, Options, Spanned};

use super::layout::excerpt;
use super::limits::{FILE_BYTES, YAML_ALIASED, YAML_DEPTH, YAML_NODES};
use crate::pack::text::problem::{Message, Problem, msg};
use crate::pack::text::source::Source;

/// A value and where it stands.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Node {
    pub line: usize,
    pub column: usize,
    pub kind: Kind,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Kind {
    Null,
    Text(String),
    /// An unquoted number or boolean, as written: `1.10` stays `1.10`.
    Bare(String),
    List(Vec<Node>),
    /// Entries in file order, repeats included.
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// Any scalar but null, as text.
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Text(text) | Kind::Bare(text) => Some(text),
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&[(Node, Node)]> {
        match &self.kind {
            Kind::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The last value under `key`, if this is a map.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let mut entries = self.entries()?.iter();
        entries
            .rfind(|(name, _)| name.text() == Some(key))
            .map(|(_, value)| value)
    }

    /// As JSON. Of a key that is repeated, the last value counts.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.kind {
            Kind::Null => serde_json::Value::Null,
            Kind::Text(text) => text.as_str().into(),
            Kind::Bare(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
            Kind::List(members) => members.iter().map(Self::to_json).collect(),
            Kind::Map(entries) => entries
                .iter()
                .map(|(key, value)| (key.text().unwrap_or_default(), value.to_json()))
                .collect(),
        }
    }

    pub fn is_null(&self) -> bool {
        self.kind == Kind::Null
    }

    pub fn error(&self, source: &Source, message: Message) -> Problem {
        Problem::error(message).at(source, self.line, self.column)
    }

    pub fn warning(&self, source: &Source, message: Message) -> Problem {
        Problem::warning(message).at(source, self.line, self.column)
    }
}

/// Parses a file of one document. An empty file is null.
pub(crate) fn parse(source: &Source) -> Result<Node, Problem> {
    only(parse_all(source)?, source)
}

/// As [`parse`], for a file that is mostly another program's, and may use that program's tags.
/// A tagged value becomes a map from the tag, so it cannot pass for text.
pub(crate) fn parse_foreign(source: &Source) -> Result<Node, Problem> {
    let mut options = options();
    (options.reject_unsupported_tags, options.local_tags_as_maps) = (false, true);
    only(documents(source, options)?, source)
}

fn only(documents: Vec<Node>, source: &Source) -> Result<Node, Problem> {
    let mut documents = documents.into_iter();
    let first = documents.next().unwrap_or(Node {
        line: 1,
        column: 1,
        kind: Kind::Null,
    });
    match documents.next() {
        Some(second) => Err(second.error(source, msg!("yaml.several_documents"))),
        None => Ok(first),
    }
}

/// Parses every document that is not empty.
pub(crate) fn parse_all(source: &Source) -> Result<Vec<Node>, Problem> {
    let documents = documents(source, options())?;
    bare_tag(source).map_or(Ok(documents), Err)
}

/// A lone `!` before unquoted text, which is a tag that every parser accepts and drops.
fn bare_tag(source: &Source) -> Option<Problem> {
    let mut events = source
        .text
        .contains("! ")
        .then(|| Parser::new_from_str(&source.text))?;
    events.find_map(|event| match event.ok()? {
        (
            Event::Scalar {
                style: ScalarStyle::Plain { .. },
                tag: Some(tag),
                ..
            },
            span,
        ) if tag.to_string() == "!" => {
            let problem = Problem::error(msg!("yaml.tag", value = "!"));
            Some(problem.at(source, span.start.line(), span.start.col() + 1))
        }
        _ => None,
    })
}

fn documents(source: &Source, options: Options) -> Result<Vec<Node>, Problem> {
    let documents: Vec<Spanned<Raw>> =
        serde_saphyr::from_multiple_with_options(&source.text, options)
            .map_err(|error| refusal(source, &error))?;
    let nodes = documents.into_iter().map(|raw| node(raw, &source.text));
    Ok(nodes.filter(|node| !node.is_null()).collect())
}

fn options() -> Options {
    let mut options = Options::default();
    options.duplicate_keys = DuplicateKeyPolicy::PassThrough;
    options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
    options.emit_comments = false;
    options.with_snippet = false;
    // Otherwise `!important text` would lose its first word.
    options.reject_unsupported_tags = true;
    options.alias_limits.max_total_replayed_events = YAML_ALIASED;
    options.budget = serde_saphyr::budget! {
        max_depth: YAML_DEPTH,
        max_nodes: YAML_NODES,
        max_anchors: YAML_NODES,
        max_merge_keys: YAML_NODES,
        enforce_alias_anchor_ratio: false,
        max_total_scalar_bytes: FILE_BYTES as usize,
    };
    options
}

fn refusal(source: &Source, error: &Error) -> Problem {
    let (line, column) = error
        .location()
        .map_or((1, 1), |at| (at.line() as usize, at.column() as usize));
    let is_fence = |line: &usize| source.line(*line).is_some_and(|it| it.starts_with("```"));
    if let Some(line) = [1, line].into_iter().find(is_fence) {
        return Problem::error(msg!("yaml.fenced")).at(source, line, 1);
    }
    if let Some((line, column)) = odd_space(source).filter(|(odd, _)| *odd <= line) {
        return Problem::error(msg!("yaml.odd_space")).at(source, line, column);
    }
    let message = match error.original_error() {
        Error::Budget { .. } | Error::AliasReplayLimitExceeded { .. } => {
            msg!(
                "yaml.too_complex",
                depth = YAML_DEPTH,
                nodes = YAML_NODES,
                aliased = YAML_ALIASED
            )
        }
        Error::UnsupportedTag { tag, .. } => msg!("yaml.tag", value = excerpt(tag, 60)),
        _ => {
            let cause = error.to_string();
            msg!(
                "yaml.invalid",
                cause = cause.split(" at line ").next().unwrap_or(&cause)
            )
        }
    };
    Problem::error(message).at(source, line, column)
}

/// The line and column where a no-break or full-width space indents a key or follows its colon.
/// YAML takes it for a letter.
pub(crate) fn odd_space(source: &Source) -> Option<(usize, usize)> {
    let is_odd = |c: char| c.is_whitespace() && !c.is_ascii();
    source.text.lines().zip(1..).find_map(|(text, line)| {
        let (key, value) = text.split_once(':')?;
        let name = key.trim_start().trim_start_matches("- ");
        let is_in_key = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-');
        let is_key = !name.is_empty() && name.chars().all(is_in_key);
        if !is_key || !(key.contains(is_odd) || value.starts_with(is_odd)) {
            return None;
        }
        Some((line, text.chars().position(is_odd)? + 1))
    })
}

fn node(raw: Spanned<Raw>, text: &str) -> Node {
    let kind = match raw.value {
        Raw::Null => Kind::Null,
        Raw::Text(text) => Kind::Text(text),
        Raw::Bare(parsed) => {
            let span = raw.defined.span();
            let bytes = span.byte_offset().zip(span.byte_len());
            let written =
                bytes.and_then(|(start, len)| text.get(start as usize..(start + len) as usize));
            Kind::Bare(written.map_or(parsed, str::to_owned))
        }
        Raw::List(items) => Kind::List(items.into_iter().map(|item| node(item, text)).collect()),
        Raw::Map(entries) => Kind::Map(
            entries
                .into_iter()
                .map(|(k, v)| (node(k, text), node(v, text)))
                .collect(),
        ),
    };
    Node {
        line: raw.referenced.line() as usize,
        column: raw.referenced.column() as usize,
        kind,
    }
}

enum Raw {
    Null,
    Text(String),
    Bare(String),
    List(Vec<Spanned<Raw>>),
    Map(Vec<(Spanned<Raw>, Spanned<Raw>)>),
}

impl<'de> Deserialize<'de> for Raw {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RawVisitor)
    }
}

struct RawVisitor;

macro_rules! visit_bare {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, value: $type) -> Result<Raw, E> {
            Ok(Raw::Bare(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for RawVisitor {
    type Value = Raw;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML value")
    }

    visit_bare!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_unit<E>(self) -> Result<Raw, E> {
        Ok(Raw::Null)
    }

    fn visit_none<E>(self) -> Result<Raw, E> {
        Ok(Raw::Null)
    }

    fn visit_str<E>(self, text: &str) -> Result<Raw, E> {
        Ok(Raw::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| seq.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Raw::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Raw, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Raw::Map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<Node, Problem> {
        parse(&Source::new("a.yaml", text))
    }

    #[test]
    fn scalars_keep_their_spelling_and_keys_their_repeats() {
        let root = parsed("名: é\n1.10: 007\nb: &x 1.50\nb: *x\nc: No\nd:\n").unwrap();
        let entries: Vec<_> = root
            .entries()
            .unwrap()
            .iter()
            .map(|(k, v)| (k.line, k.text().unwrap(), v.text()))
            .collect();
        let expected = [
            (2, "1.10", Some("007")),
            (3, "b", Some("1.50")),
            (4, "b", Some("1.50")),
            (5, "c", Some("No")),
            (6, "d", None),
        ];
        assert_eq!(entries[1..], expected);
    }

    #[test]
    fn a_syntax_error_names_its_line() {
        assert_eq!(parsed("a: 1\nb: c: d\n").unwrap_err().place.line, Some(2));
    }

    #[test]
    fn what_came_with_a_paste_is_named() {
        let cause = |text| parsed(text).unwrap_err().message.key;
        assert_eq!(cause("```yaml\na: 1\n```\n"), "yaml.fenced");
        assert_eq!(cause("a:\n  b:\u{a0}1\n  c: 2\n"), "yaml.odd_space");
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let level = |n: usize| {
            format!(
                "a{n}: &a{n} [{}]\n",
                vec![format!("*a{}", n - 1); 9].join(", ")
            )
        };
        let bomb = "a0: &a0 [x, x]\n".to_owned() + &(1..12).map(level).collect::<String>();
        assert_eq!(parsed(&bomb).unwrap_err().message.key, "yaml.too_complex");
    }
}
