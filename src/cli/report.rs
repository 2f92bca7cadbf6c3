//! Diagnostics for people, each pointing into its source.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::base::diagnostic::Diagnostic;
use crate::base::layout::{excerpt, one_line, printable};
use crate::pack::text::problem::{LONGEST_QUOTED_LINE, Severity};
use crate::rules::Messages;

/// Renders in colour; the stream strips it where it is no terminal.
pub(super) fn render(diagnostics: &[Diagnostic], messages: Messages<'_>) -> String {
    diagnostics
        .iter()
        .map(|diagnostic| render_one(diagnostic, messages) + "\n")
        .collect()
}

fn render_one(diagnostic: &Diagnostic, messages: Messages<'_>) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level
        .with_name(messages.label(diagnostic.severity.key()))
        .primary_title(printable(&diagnostic.message));
    let mut group = Group::with_title(title);
    let path = diagnostic
        .file
        .as_deref()
        .map(|file| excerpt(file, LONGEST_QUOTED_LINE));
    let quoted = diagnostic.excerpt.as_deref().map(one_line);
    match (path, diagnostic.line, quoted) {
        (Some(path), Some(line), Some(quoted)) => {
            let word = word_at(&quoted, diagnostic.column.unwrap_or(1));
            let snippet = Snippet::source(quoted).line_start(line).path(path);
            group = group.element(snippet.annotation(AnnotationKind::Primary.span(word)));
        }
        (Some(path), Some(line), None) => group = group.element(Origin::path(path).line(line)),
        (Some(path), None, _) => group = group.element(Origin::path(path)),
        (None, ..) => {}
    }
    if let Some(mend) = &diagnostic.suggestion {
        group = group.element(
            Level::HELP
                .with_name(messages.label("severity.help"))
                .message(printable(mend)),
        );
    }
    Renderer::styled().render(&[group])
}

/// The bytes of the word or quoted string that starts at `column`.
fn word_at(line: &str, column: usize) -> std::ops::Range<usize> {
    let start = line
        .char_indices()
        .nth(column.saturating_sub(1))
        .map_or(line.len(), |(at, _)| at);
    let rest = &line[start..];
    let length = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"').map(|end| end + 2),
        None => rest.find([' ', ',', ':']),
    };
    start..start + length.unwrap_or(rest.len())
}
