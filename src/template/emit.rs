//! Writing YAML for people to edit: with comments, blank values and long text as blocks.

use super::markdown::hang;
use crate::base::layout::printable;

#[derive(Debug, Clone)]
pub(super) enum Yaml {
    /// Written as it is: a number, a boolean, or nothing, for a person to fill in.
    Bare(String),
    Text(String),
    List(Vec<Yaml>),
    Map(Vec<Field>),
}

#[derive(Debug, Clone)]
pub(super) struct Field {
    key: String,
    value: Yaml,
    above: Vec<String>,
    beside: Option<String>,
}

impl Field {
    pub fn new(key: impl Into<String>, value: impl Into<Yaml>) -> Self {
        Self {
            key: key.into(),
            value: value.into(),
            above: Vec::new(),
            beside: None,
        }
    }

    pub fn blank(key: impl Into<String>) -> Self {
        Self::new(key, Yaml::BLANK)
    }

    /// A field for a map, unless the map is empty.
    pub fn group(key: &str, fields: Vec<Field>) -> Option<Self> {
        (!fields.is_empty()).then(|| Self::new(key, Yaml::Map(fields)))
    }

    pub fn comments_above(mut self, comments: Vec<String>) -> Self {
        self.above = comments;
        self
    }

    pub fn comment_beside(mut self, comment: impl Into<Option<String>>) -> Self {
        self.beside = comment.into();
        self
    }
}

impl From<&String> for Yaml {
    fn from(text: &String) -> Self {
        Self::Text(text.clone())
    }
}

impl From<&str> for Yaml {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<bool> for Yaml {
    fn from(flag: bool) -> Self {
        Self::Bare(flag.to_string())
    }
}

impl Yaml {
    pub const BLANK: Self = Self::Bare(String::new());

    /// The same values, without their comments. A blank is null.
    pub fn into_json(self) -> serde_json::Value {
        match self {
            Self::Bare(bare) => bare.parse().unwrap_or_default(),
            Self::Text(text) => text.into(),
            Self::List(members) => members.into_iter().map(Self::into_json).collect(),
            Self::Map(fields) => fields
                .into_iter()
                .map(|it| (it.key, it.value.into_json()))
                .collect(),
        }
    }

    /// The whole file, under some comments.
    pub fn document(&self, comments: &[String]) -> String {
        let mut out = String::new();
        write_comments(&mut out, comments, 0);
        match self {
            Self::Map(fields) if !fields.is_empty() => write_fields(&mut out, fields, 0),
            _ => out += "{}\n",
        }
        out
    }
}

fn write_comments(out: &mut String, comments: &[String], indent: usize) {
    for line in comments.iter().flat_map(|comment| comment.lines()) {
        *out += format!("{:indent$}# {}", "", comment_line(line)).trim_end();
        out.push('\n');
    }
}

fn comment_line(line: &str) -> String {
    printable(line).replace(|c| c == '\n' || needs_escape(c), " ")
}

fn write_fields(out: &mut String, fields: &[Field], indent: usize) {
    /// YAML wants `? ` before a key much longer than this.
    const LONGEST_PLAIN_KEY: usize = 1000;
    for field in fields {
        write_comments(out, &field.above, indent);
        *out += &match scalar(&field.key) {
            key if key.len() <= LONGEST_PLAIN_KEY => format!("{:indent$}{key}:", ""),
            key => format!("{0:indent$}? {key}\n{0:indent$}:", ""),
        };
        write_value(out, &field.value, field.beside.as_deref(), indent + 2);
    }
}

/// Writes what follows a `key:` or a `-`.
fn write_value(out: &mut String, value: &Yaml, comment: Option<&str>, indent: usize) {
    let opening = match value {
        Yaml::Bare(bare) => bare.clone(),
        Yaml::Text(text) if suits_block(text) && text.ends_with('\n') => "|".into(),
        Yaml::Text(text) if suits_block(text) => "|-".into(),
        Yaml::Text(text) => scalar(text),
        Yaml::List(members) if members.is_empty() => "[]".into(),
        Yaml::Map(fields) if fields.is_empty() => "{}".into(),
        Yaml::List(_) | Yaml::Map(_) => String::new(),
    };
    if !opening.is_empty() {
        out.extend([" ", &opening]);
    }
    if let Some(comment) = comment {
        out.extend(["  # ", &comment_line(comment)]);
    }
    out.push('\n');
    let margin = " ".repeat(indent);
    match value {
        Yaml::Text(text) if suits_block(text) => {
            out.extend([&margin, &block_lines(text, &margin), "\n"]);
        }
        Yaml::List(members) => {
            for member in members {
                write_member(out, member, indent);
            }
        }
        Yaml::Map(fields) => write_fields(out, fields, indent),
        Yaml::Text(_) | Yaml::Bare(_) => {}
    }
}

fn write_member(out: &mut String, member: &Yaml, indent: usize) {
    let start = out.len();
    match member {
        Yaml::Map(fields) if fields.first().is_some_and(|first| first.above.is_empty()) => {
            write_fields(out, fields, indent + 2);
            out.replace_range(start + indent..=start + indent, "-");
        }
        _ => {
            *out += &format!("{:indent$}-", "");
            write_value(out, member, None, indent + 2);
        }
    }
}

fn block_lines(text: &str, margin: &str) -> String {
    hang(text.trim_end_matches('\n'), margin)
}

/// Whether a literal block gives back exactly this text.
fn suits_block(text: &str) -> bool {
    let body = text.strip_suffix('\n').unwrap_or(text);
    let is_only_spaces = |line: &str| !line.is_empty() && line.trim().is_empty();
    body.contains('\n')
        && !body.starts_with(char::is_whitespace)
        && !body.ends_with('\n')
        && !body.lines().any(is_only_spaces)
        && !body.contains(needs_escape)
}

fn needs_escape(c: char) -> bool {
    let is_special = matches!(
        c,
        '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}'
    );
    is_special || c.is_control() && c != '\n' && c != '\t'
}

/// One line that reads back as this text, quoted where need be.
fn scalar(text: &str) -> String {
    let options = serde_saphyr::ser_options! { prefer_block_scalars: false };
    let written = serde_saphyr::to_string_with_options(&text, options).unwrap_or_default();
    written.trim_end_matches('\n').to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::yaml;
    use crate::pack::text::source::Source;

    proptest! {
        #![proptest_config(crate::template::tests::seeded(512))]

        #[test]
        fn any_text_reads_back_as_key_value_and_member(
            text in "([a-c#:'\"|>{\\[*&!%@ \t\r\n\\\\\0\u{85}\u{2028}\u{feff}中-]|---|null|<<|1.10|no){0,8}",
        ) {
            let list = Yaml::List(vec![Yaml::from(&text)]);
            let field = Field::new(&text, &text).comments_above(vec![text.clone()]);
            let fields = vec![field.comment_beside(text.clone()), Field::new("list", list)];
            let written = Yaml::Map(fields).document(&[]);
            let root = yaml::parse(&Source::new("a.yaml", &written)).unwrap();
            prop_assert_eq!(root.get(&text).unwrap().text(), Some(&*text), "{}", written);
            prop_assert_eq!(root.get("list").unwrap().list().unwrap()[0].text(), Some(&*text));
        }
    }
}
