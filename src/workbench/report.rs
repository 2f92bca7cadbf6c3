//! What checking or testing the rules found.

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::diagnostic::Diagnostic;
use crate::base::limits::RULE_FINDINGS;
use crate::pack::text::problem::{Message, Problem, Severity, msg};
use crate::rules::Messages;

/// Findings about rule tables, each list in the order of files and lines.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Findings {
    /// What must be mended.
    pub errors: Vec<Diagnostic>,
    /// What is probably a mistake.
    pub warnings: Vec<Diagnostic>,
    /// What an overlay changes in the layers under it.
    pub notes: Vec<Diagnostic>,
    /// Counts those past the limit too.
    #[serde(skip)]
    pub summary: Message,
}

impl Findings {
    pub fn new(mut problems: Vec<Problem>, messages: Messages<'_>) -> Self {
        problems.sort_by(|a, b| order(a).cmp(&order(b)));
        // A finding in `common` is met once for each pack.
        problems.dedup();
        let worded = |severity: Severity| {
            let mut found = problems.iter().filter(|found| found.severity == severity);
            let listed = found.by_ref().take(RULE_FINDINGS);
            let mut listed: Vec<Diagnostic> =
                listed.map(|found| messages.diagnose(found)).collect();
            let more = Some(found.count()).filter(|&count| count > 0);
            let more = more.map(|count| Problem::new(severity, msg!("lint.more", count = count)));
            listed.extend(more.map(|more| messages.diagnose(&more)));
            listed
        };
        let count = |severity| {
            problems
                .iter()
                .filter(|found| found.severity == severity)
                .count()
        };
        Self {
            summary: msg!(
                if problems.is_empty() {
                    "lint.clean"
                } else {
                    "lint.summary"
                },
                errors = count(Severity::Error),
                warnings = count(Severity::Warning),
                notes = count(Severity::Note)
            ),
            errors: worded(Severity::Error),
            warnings: worded(Severity::Warning),
            notes: worded(Severity::Note),
        }
    }

    /// The gravest last, where a terminal leaves them in sight.
    pub fn all(&self) -> Vec<Diagnostic> {
        [&self.notes[..], &self.warnings, &self.errors].concat()
    }
}

fn order(problem: &Problem) -> impl Ord {
    let Problem { place, message, .. } = problem;
    (
        &place.file,
        place.line,
        place.column,
        &message.key,
        &message.args,
    )
}
