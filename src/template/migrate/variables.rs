//! Turning a legacy template's placeholders into variables.

use std::collections::HashSet;

use crate::base::layout::width;
use crate::pack::text::problem::{Message, msg};
use crate::template::findings::{At, Findings, quoted};
use crate::template::text::{
    self, Braces, LITERAL_BRACES, braced, is_identifier, snake_case, words,
};

/// Free text up to this size is a name. Anything longer is an instruction.
const NAME_WORDS: usize = 6;
const NAME_WIDTH: usize = 48;
/// How far to look for the end of a placeholder that holds others.
const LONGEST_NESTING: usize = 1000;

pub(super) struct Variables<'v, 'a> {
    pub findings: &'v mut Findings<'a>,
    /// Placeholders already warned of.
    seen: HashSet<String>,
}

impl<'v, 'a> Variables<'v, 'a> {
    pub fn new(findings: &'v mut Findings<'a>) -> Self {
        Self {
            findings,
            seen: HashSet::new(),
        }
    }

    /// `text`, which starts near `line`, with proper variables. Long placeholders join `instructions`.
    pub fn convert(&mut self, text: &str, line: usize, instructions: &mut Vec<String>) -> String {
        let mut converted = String::new();
        let mut done = 0;
        for (mut range, mut braces) in text::braces(text) {
            if range.start < done {
                continue;
            }
            if braces == Braces::Unclosed
                && let Some(inside) = around_others(&text[range.end..])
            {
                (range.end, braces) = (range.end + inside.len() + 2, Braces::Variable(inside));
            }
            converted += &self.bracketed(&text[done..range.start], line);
            let written = &text[range.clone()];
            converted += &match braces {
                Braces::Variable(name) => self.variable(name, written, line, instructions),
                Braces::Block | Braces::Literal => written.to_owned(),
                Braces::Unclosed => {
                    self.warn(written, line, msg!("template.migrate.literal_braces"));
                    LITERAL_BRACES.to_owned()
                }
            };
            done = range.end;
        }
        converted + &self.bracketed(&text[done..], line)
    }

    /// As [`convert`](Self::convert), for YAML, where square brackets are lists.
    pub fn convert_braces(&mut self, yaml: &str, instructions: &mut Vec<String>) -> String {
        let (mut converted, mut done) = (String::new(), 0);
        for (range, _) in text::braces(yaml) {
            converted += &yaml[done..range.start];
            done = range.end;
            converted += &self.convert(&yaml[range], 1, instructions);
        }
        converted + &yaml[done..]
    }

    fn variable(
        &mut self,
        name: &str,
        written: &str,
        line: usize,
        instructions: &mut Vec<String>,
    ) -> String {
        let is_plain = !name.contains('\n') && !name.contains("{{");
        if name
            .split('.')
            .all(|it| !it.is_empty() && is_identifier(it))
            || name.contains('|') && is_plain
        {
            return braced(&text::key(name));
        }
        let count = words(name).count();
        if is_plain && (1..=NAME_WORDS).contains(&count) && width(name) <= NAME_WIDTH {
            return self.renamed(written, line);
        }
        let opening: Vec<_> = words(name).take(NAME_WORDS / 2 + 1).collect();
        let short: String = opening.join("_").chars().take(NAME_WIDTH).collect();
        let variable = braced(if short.is_empty() { "text" } else { &short });
        instructions.push(format!("{variable}: {name}"));
        let message = msg!("template.migrate.became_instruction", name = variable);
        self.warn(written, line, message);
        variable
    }

    fn renamed(&mut self, written: &str, line: usize) -> String {
        let variable = braced(&snake_case(written));
        let message = msg!(
            "template.migrate.renamed",
            value = quoted(written),
            name = variable
        );
        self.warn(written, line, message);
        variable
    }

    /// Converts each `[UPPER CASE]` that is no link, index or checkbox.
    fn bracketed(&mut self, text: &str, line: usize) -> String {
        let mut pieces = text.split('[');
        let mut before = pieces.next().unwrap_or_default();
        let mut converted = before.to_owned();
        for piece in pieces {
            let is_attached =
                before.ends_with(|c: char| c.is_ascii_alphanumeric() || "])!".contains(c));
            let placeholder = piece.split_once(']').filter(|(inside, after)| {
                !is_attached && is_upper_case(inside) && !after.starts_with(['(', '['])
            });
            converted += &match placeholder {
                Some((inside, after)) => self.renamed(&format!("[{inside}]"), line) + after,
                None => format!("[{piece}"),
            };
            before = piece;
        }
        converted
    }

    fn warn(&mut self, written: &str, line: usize, message: Message) {
        if self.seen.insert(written.to_owned()) {
            let at = self.findings.locate(At::line(line.max(1)), written);
            self.findings.warn(at, message);
        }
    }
}

/// What a placeholder holds, where that includes other placeholders.
fn around_others(rest: &str) -> Option<&str> {
    let near = &rest[..rest.floor_char_boundary(LONGEST_NESTING)];
    let (mut open, mut done) = (0, 0);
    for (end, _) in near.match_indices("}}") {
        open += near[done..end].matches("{{").count();
        if open == 0 {
            return (done > 0).then(|| &near[..end]);
        }
        (open, done) = (open - 1, end + 2);
    }
    None
}

fn is_upper_case(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || " _-/'&".contains(c);
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.len() > 1
        && text.chars().all(is_allowed)
}
