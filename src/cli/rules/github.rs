//! Diagnostics as GitHub Actions workflow commands, which show beside the lines of a pull request.

use crate::base::diagnostic::Diagnostic;
use crate::pack::text::problem::Severity;

pub(super) fn annotations(diagnostics: &[Diagnostic]) -> String {
    diagnostics
        .iter()
        .map(|diagnostic| annotation(diagnostic) + "\n")
        .collect()
}

fn annotation(diagnostic: &Diagnostic) -> String {
    let command = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let properties = [
        (
            "file",
            diagnostic
                .file
                .as_deref()
                .map(|file| file.trim_start_matches("./").into()),
        ),
        ("line", diagnostic.line.map(|line| line.to_string())),
        ("col", diagnostic.column.map(|column| column.to_string())),
        ("title", Some(diagnostic.kind.clone())),
    ];
    let properties = properties.into_iter().filter_map(|(name, value)| {
        let value = escape(&value?).replace(':', "%3A").replace(',', "%2C");
        Some(format!("{name}={value}"))
    });
    let lines = std::iter::once(&diagnostic.message).chain(&diagnostic.suggestion);
    format!(
        "::{command} {}::{}",
        properties.collect::<Vec<_>>().join(","),
        escape(&lines.cloned().collect::<Vec<_>>().join("\n"))
    )
}

fn escape(text: &str) -> String {
    text.replace('%', "%25")
        .replace('\r', "%0D")
        .replace('\n', "%0A")
}
