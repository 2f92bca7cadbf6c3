//! Findings and changes in Markdown, for a job's summary or a comment on a pull request.

use crate::audit::diff::Diff;
use crate::base::diagnostic::Diagnostic;
use crate::base::layout::excerpt;
use crate::base::limits::SUMMARY_ROWS;
use crate::pack::text::problem::msg;
use crate::rules::Messages;
use crate::workbench::report::Findings;

const CELL_CHARS: usize = 300;

pub(super) fn of_findings(
    command: &str,
    failed: bool,
    summary: &str,
    findings: &Findings,
    messages: Messages<'_>,
) -> String {
    let row = |found: &Diagnostic| {
        let severity = found.severity.key();
        let place = found
            .file
            .iter()
            .cloned()
            .chain(found.line.map(|line| line.to_string()));
        let words = std::iter::once(&found.message).chain(&found.suggestion);
        [
            messages.label(severity),
            code(&Vec::from_iter(place).join(":")),
            lines(words),
        ]
    };
    let all = [&findings.errors, &findings.warnings, &findings.notes]
        .into_iter()
        .flatten();
    let head = ["summary.kind", "summary.place", "summary.finding"];
    heading(command, failed, summary) + &table(head, all.map(row), messages)
}

pub(super) fn of_diff(diff: &Diff, failed: bool, messages: Messages<'_>) -> String {
    let place = |source: &Option<String>| code(source.as_deref().unwrap_or_default());
    let defaults = diff
        .defaults
        .iter()
        .map(|default| [code(&default.sentence(messages)), place(&default.source)]);
    let changes = diff.rereadings().map(|change| {
        let differences = change.differences(messages).into_iter();
        let causes = change.causes.iter().take(3);
        [
            change.kind(messages) + &change.times(),
            code(&change.key.input),
            lines(differences.map(|[name, old, new]| format!("{name}: {old} → {new}"))),
            lines(causes.map(|cause| {
                format!(
                    "{} {}",
                    cause.signed(),
                    cause.source.as_deref().unwrap_or_default()
                )
            })),
        ]
    });
    let unexercised = diff
        .unexercised
        .iter()
        .map(|edited| [code(&edited.rule), place(&edited.source)]);
    [
        heading("diff", failed, &diff.summary(messages)),
        table(["summary.default", "summary.place"], defaults, messages),
        table(
            [
                "summary.kind",
                "summary.request",
                "summary.change",
                "summary.rules",
            ],
            changes,
            messages,
        ),
        table(
            ["summary.unexercised", "summary.place"],
            unexercised,
            messages,
        ),
        table(
            ["diff.dropped"],
            diff.dropped.iter().map(|input| [code(input)]),
            messages,
        ),
    ]
    .concat()
}

fn heading(command: &str, failed: bool, summary: &str) -> String {
    format!(
        "### {} `yitu rules {command}`\n\n{summary}\n",
        if failed { "❌" } else { "✅" }
    )
}

/// Nothing, where there is no row.
fn table<const N: usize>(
    head: [&str; N],
    mut rows: impl Iterator<Item = [String; N]>,
    messages: Messages<'_>,
) -> String {
    let line = |cells: [String; N]| format!("| {} |\n", cells.join(" | "));
    let body: String = rows.by_ref().take(SUMMARY_ROWS).map(line).collect();
    if body.is_empty() {
        return body;
    }
    let more = Some(rows.count()).filter(|&count| count > 0);
    let more = more.map(|count| format!("\n{}\n", messages.text(msg!("lint.more", count = count))));
    let (head, rule) = (line(head.map(|key| messages.label(key))), "|---".repeat(N));
    format!("\n{head}{rule}|\n{body}{}", more.unwrap_or_default())
}

fn lines(texts: impl Iterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(texts.map(|text| code(text.as_ref()))).join("<br>")
}

/// Text as a code span, the one place where GitHub makes no link, mention or markup of it.
fn code(text: &str) -> String {
    let text = excerpt(text.trim(), CELL_CHARS);
    if text.is_empty() {
        return text;
    }
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    // A backslash before a bar would undo its escape, and end the cell.
    let text = text.replace("\\|", "\\ |").replace('|', "\\|");
    format!("{fence} {text} {fence}")
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser};

    use super::*;

    #[test]
    fn any_text_is_one_code_span_in_its_cell() {
        for text in [
            "a | b",
            "`` <img src=x> ` @team",
            "a\n\n# b",
            r"a \| [b](c) \",
        ] {
            let table = format!("| a | b |\n|---|---|\n| {} | end |\n", code(text));
            let events = Vec::from_iter(Parser::new_ext(&table, Options::ENABLE_TABLES));
            let texts = events
                .iter()
                .filter(|event| !matches!(event, Event::Start(_) | Event::End(_)));
            assert!(
                matches!(Vec::from_iter(texts)[2..], [Event::Code(_), Event::Text(end)] if &**end == "end"),
                "{events:?}"
            );
        }
    }
}
