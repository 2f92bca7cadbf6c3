//! Noting what the values lack: an error in a final document, a placeholder in a draft.

use super::Renderer;
use crate::base::limits::TEMPLATE_VARIABLES;
use crate::pack::text::problem::{Message, Severity, msg};
use crate::template::findings::{At, listed};
use crate::template::{Missing, Mode};

impl Renderer<'_> {
    /// Reports the current entry's variables that had no value, all in one finding.
    pub(super) fn report_lacking(&mut self) {
        let lacking = std::mem::take(&mut self.lacking);
        if let Some((first, at)) = lacking.first() {
            let names = listed(lacking.keys());
            let message = if self.path.0.is_empty() {
                msg!("template.missing_document_values", names = names)
            } else {
                msg!(
                    "template.missing_values",
                    names = names,
                    section = self.path
                )
            };
            let at = match self.mode {
                Mode::Final => self.findings.locate(*at, &format!("{{{{{first}")),
                Mode::Draft => *at,
            };
            self.report_missing(at, message, lacking.into_keys());
        }
    }

    pub(super) fn report_missing<'n>(
        &mut self,
        at: At,
        message: Message,
        names: impl IntoIterator<Item = &'n str>,
    ) {
        let section = self.path.to_string();
        let room = TEMPLATE_VARIABLES.saturating_sub(self.missing.len());
        self.missing
            .extend(names.into_iter().take(room).map(|name| Missing {
                section: section.clone(),
                name: name.to_owned(),
            }));
        if self.mode == Mode::Final
            && let Some(problem) = self.findings.add(Severity::Error, at, message)
        {
            problem.place.field = Some(section).filter(|section| !section.is_empty());
        }
    }
}
