//! The findings of a check, parted by whether they fail it.

use schemars::JsonSchema;
use serde::Serialize;

use super::diagnostic::Diagnostic;
use crate::pack::text::problem::Severity;

/// What a check found.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// Whether there are no errors.
    pub valid: bool,
    /// What must be mended.
    pub errors: Vec<Diagnostic>,
    /// What deserves a look but fails nothing. A strict check counts these among the errors.
    pub warnings: Vec<Diagnostic>,
}

impl Report {
    pub(crate) fn of(diagnostics: Vec<Diagnostic>) -> Self {
        let (errors, warnings): (Vec<_>, _) = diagnostics
            .into_iter()
            .partition(|diagnostic| diagnostic.severity == Severity::Error);
        Self {
            valid: errors.is_empty(),
            errors,
            warnings,
        }
    }

    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        [&self.errors[..], &self.warnings].concat()
    }
}
