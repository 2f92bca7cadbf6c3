//! A legacy template as a flat run of headings, text and markers.

use super::marker::{self, Marker};
use crate::pack::text::problem::msg;
use crate::template::findings::{At, Findings};
use crate::template::markdown::{self, Fence};

#[derive(Debug)]
pub(super) struct Token {
    pub line: usize,
    pub kind: TokenKind,
}

#[derive(Debug)]
pub(super) enum TokenKind {
    Heading(usize, String),
    /// One line, with its line end.
    Text(String),
    Marker(Marker),
}

struct Scanner<'s, 'a> {
    findings: &'s mut Findings<'a>,
    tokens: Vec<Token>,
    /// The current line, less its markers.
    pending: String,
    line: usize,
    has_marker: bool,
    /// The line's instructions and examples, which belong after it in case it is a heading.
    notes: Vec<Token>,
    code: Option<Code>,
}

/// The code block that the scanner is in.
struct Code {
    fence: Fence,
    opening: String,
    /// A repeat or condition has cut it, and the next piece needs its own opening.
    is_cut: bool,
    was_cut: bool,
}

/// Scans the source of `findings` from the offset `start`.
pub(super) fn scan(start: usize, findings: &mut Findings<'_>) -> Vec<Token> {
    let source = findings.source;
    let mut scanner = Scanner {
        findings,
        tokens: Vec::new(),
        pending: String::new(),
        line: source.line_of(start),
        has_marker: false,
        notes: Vec::new(),
        code: None,
    };
    let mut at = start;
    while let Some(c) = source.text[at..].chars().next() {
        let found =
            matches!(c, '[' | '@' | '<' | '^').then(|| marker::at_start(&source.text[at..]));
        if let Some(found) = found.flatten() {
            let line = source.line_of(at);
            if found.is_unclosed {
                let end = source.line_of(at + found.length.saturating_sub(1));
                let message = msg!("template.migrate.unclosed_text", line = end);
                scanner.findings.warn(At::line(line), message);
            }
            scanner.marker(found.marker, line);
            at += found.length;
            continue;
        }
        at += c.len_utf8();
        if c == '\n' {
            scanner.end_line();
            scanner.line = source.line_of(at);
        } else {
            scanner.pending.push(c);
        }
    }
    scanner.end_line();
    scanner.tokens
}

impl Scanner<'_, '_> {
    fn push(&mut self, kind: TokenKind) {
        let line = self.line;
        self.tokens.push(Token { line, kind });
    }

    fn marker(&mut self, marker: Marker, line: usize) {
        let is_note = matches!(marker, Marker::Instruction(_) | Marker::Example(_));
        let kind = TokenKind::Marker(marker);
        self.has_marker = true;
        if is_note {
            self.notes.push(Token { line, kind });
            return;
        }
        self.end_line();
        self.cut_code(line);
        self.tokens.push(Token { line, kind });
        self.has_marker = true;
    }

    /// Each piece of a code block becomes a section, so each needs both fences.
    fn cut_code(&mut self, line: usize) {
        let Some(code) = self.code.as_mut().filter(|code| !code.is_cut) else {
            return;
        };
        code.is_cut = true;
        let closing = code.fence.written() + "\n";
        if !std::mem::replace(&mut code.was_cut, true) {
            let message = msg!("template.migrate.code_split");
            self.findings.warn(At::line(line), message);
        }
        self.push(TokenKind::Text(closing));
    }

    fn end_line(&mut self) {
        let mut line = std::mem::take(&mut self.pending);
        let had_marker = std::mem::take(&mut self.has_marker);
        if had_marker {
            line.truncate(line.trim_end().len());
        }
        if !(had_marker && line.is_empty()) {
            self.take_line(line + "\n");
        }
        self.tokens.append(&mut self.notes);
    }

    fn take_line(&mut self, line: String) {
        let Some(mut code) = self.code.take() else {
            self.code = Fence::opened_by(&line).map(|fence| Code {
                fence,
                opening: line.trim_start().to_owned(),
                is_cut: false,
                was_cut: false,
            });
            return self.push(match markdown::heading(&line) {
                Some((level, title)) if !title.trim().is_empty() => {
                    TokenKind::Heading(level, without_closing_marks(title).to_owned())
                }
                _ => TokenKind::Text(line),
            });
        };
        let closes = code.fence.is_closed_by(&line);
        if code.is_cut && !closes && !line.trim().is_empty() {
            code.is_cut = false;
            self.push(TokenKind::Text(code.opening.clone()));
        }
        if !code.is_cut {
            self.push(TokenKind::Text(line));
        }
        self.code = Some(code).filter(|_| !closes);
    }
}

/// A title less the optional `##` after it. The one in `C#` stays.
fn without_closing_marks(title: &str) -> &str {
    let title = title.trim();
    let bare = title.trim_end_matches('#');
    if bare.ends_with(' ') {
        bare.trim_end()
    } else {
        title
    }
}
