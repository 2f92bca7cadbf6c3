//! Front matter: the template's own lines, with values that cannot change their YAML structure.

use super::{Outcome, Renderer};
use crate::base::yaml;
use crate::pack::text::source::Source;
use crate::template::markdown::single_line;
use crate::template::text::Text;

impl<'a> Renderer<'a> {
    pub(super) fn front_matter(&mut self, lines: &'a [Text]) -> Outcome {
        if lines.is_empty() {
            return Ok(());
        }
        self.out += "---\n";
        // The indentation of the key whose `|` or `>` block is open.
        let mut block = None;
        for line in lines {
            let written = line.written.trim_start();
            let indent = line.written.len() - written.len();
            block = block.filter(|outer| indent > *outer || written.is_empty());
            let filled = if block.is_some() || written.starts_with('#') {
                self.plain_with(line, |value, _| single_line(value))?
            } else {
                let (_, scalar, _) = parts(&line.written);
                block = scalar.starts_with(['|', '>']).then_some(indent);
                self.yaml_line(line)?
            };
            self.out.extend([&filled, "\n"]);
        }
        self.out += "---";
        Ok(())
    }

    fn yaml_line(&mut self, line: &'a Text) -> Outcome<String> {
        let (head, scalar, comment) = parts(&line.written);
        let is_flow =
            scalar.starts_with('[') || scalar.starts_with('{') && !scalar.starts_with("{{");
        if is_flow || scalar.starts_with(['\'', '"']) {
            return self.plain_with(line, |value, before| {
                let value = single_line(value);
                match open_quote(before.strip_prefix(head).unwrap_or(before)) {
                    Some('\'') => value.replace('\'', "''"),
                    Some(_) => escaped(&value),
                    None if value.contains([',', '[', ']', '{', '}']) => quoted(&value),
                    None => as_scalar(&value),
                }
            });
        }
        let filled = self.plain_with(line, |value, _| single_line(value))?;
        let own = filled
            .strip_prefix(head)
            .and_then(|it| it.strip_suffix(comment));
        Ok(match own.filter(|own| *own != scalar && !head.is_empty()) {
            Some(own) => format!("{head}{}{comment}", as_scalar(own)),
            None => filled,
        })
    }
}

/// A line's indentation, dashes and key; its value; and its comment.
fn parts(line: &str) -> (&str, &str, &str) {
    let mut rest = line.trim_start();
    while let Some(member) = rest.strip_prefix("- ") {
        rest = member.trim_start();
    }
    let is_key = |key: &str| !key.starts_with(['[', '{']) && open_quote(key).is_none();
    if let Some((_, value)) = rest.split_once(": ").filter(|(key, _)| is_key(key)) {
        rest = value.trim_start();
    }
    let value = rest.split(" #").next().unwrap_or(rest).trim_end();
    (
        &line[..line.len() - rest.len()],
        value,
        &rest[value.len()..],
    )
}

/// The quotation mark that is open at the end of some YAML.
fn open_quote(text: &str) -> Option<char> {
    let (mut open, mut chars) = (None, text.chars());
    while let Some(c) = chars.next() {
        match (open, c) {
            (Some('"'), '\\') => drop(chars.next()),
            (None, '\'' | '"') => open = Some(c),
            _ => open = open.filter(|open| *open != c),
        }
    }
    open
}

/// The text itself if YAML reads it back so, and otherwise in quotes.
fn as_scalar(text: &str) -> String {
    let read = yaml::parse(&Source::new("", format!("k: {text}")));
    if read.is_ok_and(|map| map.get("k").and_then(yaml::Node::text) == Some(text)) {
        return text.to_owned();
    }
    quoted(text)
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Text as it stands between double quotes.
fn escaped(text: &str) -> String {
    let quoted = quoted(text);
    quoted[1..quoted.len() - 1].to_owned()
}
