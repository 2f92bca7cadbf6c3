//! Putting values into text, in one pass, so that a value is never read as a variable.

use std::borrow::Cow;

use super::{Outcome, Renderer, STEP_COST};
use crate::template::findings::At;
use crate::template::markdown::{self, Fence};
use crate::template::text::{Piece, Spot, Text, Variable, braced};

impl<'a> Renderer<'a> {
    /// A variable's next value. One that has none stays a placeholder.
    pub(super) fn value(&mut self, name: &'a str, at: At) -> Outcome<Cow<'a, str>> {
        let value = self.scope.take(name).unwrap_or_else(|| {
            self.lacking.entry(name).or_insert(at);
            braced(name).into()
        });
        self.spend(STEP_COST + name.len().max(value.len()))?;
        Ok(value)
    }

    /// Text with each value exactly as given, for a caller that protects the whole.
    pub(super) fn plain(&mut self, text: &'a Text) -> Outcome<String> {
        self.plain_with(text, |value, _| value.to_owned())
    }

    /// Text for a heading or a cell, whose caller keeps it on its line.
    pub(super) fn inline(&mut self, text: &'a Text) -> Outcome<String> {
        let are_plain = self.are_plain;
        self.plain_with(text, |value, before| {
            shown(value, before, are_plain).into_owned()
        })
    }

    /// `adapt` is given each value, and the text before it.
    pub(super) fn plain_with(
        &mut self,
        text: &'a Text,
        adapt: impl Fn(&str, &str) -> String,
    ) -> Outcome<String> {
        self.spend(text.written.len() + 1)?;
        let mut out = String::new();
        for piece in &text.pieces {
            out += &match piece {
                Piece::Literal(literal) => literal.clone(),
                Piece::Fence(fence) => fence.written(),
                Piece::Variable(variable) => adapt(&self.value(&variable.name, text.at)?, &out),
            };
        }
        Ok(out)
    }

    /// Markdown with each value fitted to the cell, heading, code block or item that it stands in.
    pub(super) fn markdown(&mut self, text: &'a Text) -> Outcome<String> {
        self.spend(text.written.len())?;
        let mut out = String::new();
        let mut open: Option<OpenBlock> = None;
        for piece in &text.pieces {
            match piece {
                Piece::Literal(literal) => out += literal,
                Piece::Fence(fence) => match open.take() {
                    Some(block) => block.close(&mut out),
                    None => {
                        let start = out.len();
                        open = Some(OpenBlock {
                            start,
                            fence: *fence,
                        });
                    }
                },
                Piece::Variable(variable) => {
                    let value = self.fitted(variable, text.at, &out)?;
                    if let Some(block) = &mut open {
                        block.fence = block.fence.around(&value);
                    }
                    out += &value;
                }
            }
        }
        if let Some(block) = open {
            out.push('\n');
            block.close(&mut out);
        }
        Ok(out)
    }

    fn fitted(&mut self, variable: &'a Variable, at: At, above: &str) -> Outcome<String> {
        let value = self.value(&variable.name, at)?;
        let value = value.trim_end_matches('\n');
        let value = &*shown(value, above, self.are_plain && variable.spot != Spot::Code);
        match variable.spot {
            Spot::Cell => Ok(markdown::cell(value)),
            Spot::Heading => Ok(markdown::single_line(value)),
            Spot::Code => self.hang(value, &variable.margin),
            Spot::Prose {
                opens_line,
                ends_line,
            } => {
                // Spaces after a list's marker would move the margin of the lines below.
                let is_marked = opens_line && !variable.margin.is_empty();
                let value = if is_marked { value.trim_start() } else { value };
                let after = if ends_line { "" } else { "." };
                // At the start of a line, it may go on with a paragraph or begin a block.
                let befores: &[&str] = if opens_line { &["", ".\n"] } else { &["."] };
                let value = befores.iter().fold(value.to_owned(), |value, before| {
                    markdown::contain(&value, self.level, before, after).into_owned()
                });
                let above = if above.is_empty() { &self.out } else { above };
                let value = markdown::contain_below(value, self.level, above);
                self.hang(&value, &variable.margin)
            }
        }
    }

    /// Markdown that the values give whole, kept inside the current section.
    pub(super) fn supplied(&mut self, text: &str) -> Outcome<String> {
        self.spend(text.len())?;
        let text = shown(markdown::trim_blank_lines(text), "", self.are_plain);
        let text = markdown::contain(&text, self.level, "", "");
        Ok(markdown::contain_below(text.into(), self.level, &self.out))
    }

    pub(super) fn hang(&mut self, text: &str, margin: &str) -> Outcome<String> {
        self.spend(text.matches('\n').count().saturating_mul(margin.len()))?;
        Ok(markdown::hang(text, margin))
    }
}

/// A value as Markdown. A plain one is escaped, unless the text `before` it has opened a code span.
pub(super) fn shown<'v>(value: &'v str, before: &str, is_plain: bool) -> Cow<'v, str> {
    let is_in_code = || {
        let line = before.rsplit('\n').next().unwrap_or_default();
        (line.matches('`').count() - line.matches("\\`").count()) % 2 == 1
    };
    if is_plain && !is_in_code() {
        markdown::literal(value).into()
    } else {
        value.into()
    }
}

/// A code block whose fences are written last, once its values are known.
struct OpenBlock {
    start: usize,
    fence: Fence,
}

impl OpenBlock {
    fn close(self, out: &mut String) {
        let fence = self.fence.written();
        out.insert_str(self.start, &fence);
        *out += &fence;
    }
}
