//! What a pull request shows: GitHub Actions annotations beside its lines, and the job's summary.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::audit::diff::Diff;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::base::limits::SUMMARY_ROWS;
use crate::base::write;
use crate::cli::context::Context;
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::rules::Messages;

#[derive(Debug, Args)]
pub(super) struct CiArgs {
    /// Print GitHub Actions annotations, and add to the job's summary
    #[arg(long, conflicts_with = "format")]
    pub github: bool,
    /// Add a summary in Markdown to this file [default with --github: $GITHUB_STEP_SUMMARY]
    #[arg(long, value_name = "FILE")]
    pub summary: Option<PathBuf>,
}

impl CiArgs {
    pub fn publish(
        &self,
        findings: impl FnOnce() -> Vec<Diagnostic>,
        markdown: impl FnOnce() -> String,
        context: &Context,
    ) -> Result<(), Error> {
        let of_job =
            std::env::var_os("GITHUB_STEP_SUMMARY").filter(|path| self.github && !path.is_empty());
        if let Some(path) = self.summary.clone().or(of_job.map(PathBuf::from)) {
            let added = write::log(&path).and_then(|mut file| writeln!(file, "{}", markdown()));
            added.map_err(|source| Error::Write { path, source })?;
        }
        if self.github {
            context.print_text(&annotations(&findings()))?;
        }
        Ok(())
    }
}

/// A finding for each change, at the rule or the field that is most to blame.
pub(super) fn of_diff(diff: &Diff, severity: Severity, messages: Messages<'_>) -> Vec<Diagnostic> {
    let finding = |severity, message, source: Option<&String>| {
        let mut finding = messages.diagnose(&Problem::new(severity, message));
        // A built-in table is no file of the repository.
        let place = source.and_then(|source| source.rsplit_once(':'));
        if let Some((file, line)) = place.filter(|(file, _)| Path::new(file).exists()) {
            (finding.file, finding.line) = (Some(file.into()), line.parse().ok());
        }
        finding
    };
    let defaults = diff.defaults.iter().map(|default| {
        let message = msg!(
            "diff.default_changed",
            sentence = default.sentence(messages)
        );
        finding(severity, message, default.source.as_ref())
    });
    let changes = diff.rereadings().map(|change| {
        let differences = change.differences(messages).into_iter();
        let differences = differences.map(|[name, old, new]| format!("{name}: {old} → {new}"));
        let causes = change.causes.iter().take(3).map(|cause| cause.signed());
        let message = msg!(
            "diff.reading_changed",
            kind = change.kind(messages),
            input = excerpt(&change.key.input, 200),
            differences = messages.join(differences.chain(causes))
        );
        finding(
            severity,
            message,
            change.causes.iter().find_map(|cause| cause.source.as_ref()),
        )
    });
    let unexercised = diff.unexercised.iter().map(|edited| {
        let message = msg!("diff.rule_unexercised", rule = edited.rule);
        finding(Severity::Warning, message, edited.source.as_ref())
    });
    let mut findings = defaults.chain(changes).chain(unexercised);
    let mut listed = Vec::from_iter(findings.by_ref().take(SUMMARY_ROWS));
    let more = Some(findings.count()).filter(|&count| count > 0);
    listed
        .extend(more.map(|count| finding(Severity::Note, msg!("lint.more", count = count), None)));
    listed
}

/// A file as the repository names it, since a job may run in one of its folders.
fn from_workspace(file: &str) -> String {
    let within = || {
        let root = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?)
            .canonicalize()
            .ok()?;
        let real = Path::new(file).canonicalize().ok()?;
        Some(real.strip_prefix(root).ok()?.display().to_string())
    };
    within().unwrap_or_else(|| file.trim_start_matches("./").into())
}

fn annotations(diagnostics: &[Diagnostic]) -> String {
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
        ("file", diagnostic.file.as_deref().map(from_workspace)),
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
