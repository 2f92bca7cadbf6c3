//! What `yitu rules watch` prints.

use std::io::Write;

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::reader::Explained;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::layout::printable;
use crate::cli::context::{Context, Format};
use crate::cli::output::stdout_error;
use crate::cli::report;
use crate::pack::text::problem::msg;
use crate::rules::Messages;
use crate::workbench::report::Findings;
use crate::workbench::trial::Tally;

/// More findings than this would push the rest off the screen.
const FINDINGS_SHOWN: usize = 3;
const DIVIDER_WIDTH: usize = 40;

/// What there is to show after a save or a request.
#[derive(Default, Serialize, JsonSchema)]
pub(in crate::cli) struct Update {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Explained>,
    /// Why the request has no result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<Diagnostic>,
    /// Where the playground is, once it is listening.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// The findings of `rules check` and `rules test` together.
#[derive(Serialize, JsonSchema)]
pub(in crate::cli) struct Review {
    pub loaded: bool,
    #[serde(flatten)]
    pub tally: Option<Tally>,
    #[serde(flatten)]
    pub findings: Findings,
}

impl Update {
    /// In one write, since two threads print.
    pub fn print(&self, context: &Context) -> Result<(), Error> {
        let (text, mut stdout) = (self.render(context), anstream::stdout().lock());
        let written = stdout.write_all(text.as_bytes());
        written.and_then(|()| stdout.flush()).map_err(stdout_error)
    }

    /// Programs get a line of JSON, which is also a YAML document.
    pub fn render(&self, context: &Context) -> String {
        let json = || printable(&serde_json::json!(self).to_string()).into_owned();
        match context.format() {
            Format::Text => self.screen(context.messages()),
            Format::Json => format!("{}\n", json()),
            Format::Yaml => format!("--- {}\n", json()),
        }
    }

    fn screen(&self, messages: Messages<'_>) -> String {
        let review = self.review.iter().map(|review| review.screen(messages));
        let result = self.result.iter().map(|result| {
            report::render(&result.diagnostics, messages) + &printable(&result.screen)
        });
        let parts = review
            .chain(result)
            .chain(
                self.url
                    .iter()
                    .map(|url| messages.text(msg!("watch.serving", url = url))),
            )
            .chain([report::render(&self.errors, messages)]);
        let parts = parts.filter(|part| !part.is_empty());
        parts
            .map(|part| format!("{}\n\n", part.trim_end()))
            .collect()
    }
}

impl Review {
    fn screen(&self, messages: Messages<'_>) -> String {
        let Findings {
            errors,
            warnings,
            summary,
            ..
        } = &self.findings;
        let gravest = errors.iter().chain(warnings).take(FINDINGS_SHOWN);
        let more = (errors.len() + warnings.len() > FINDINGS_SHOWN).then(|| msg!("watch.more"));
        let kept = (!self.loaded).then(|| msg!("live.kept"));
        let lines = [
            Some(summary.clone()),
            self.tally.map(Tally::summary),
            more,
            kept,
        ];
        let lines = lines
            .into_iter()
            .flatten()
            .map(|line| messages.text(line) + "\n");
        format!(
            "{}\n{}{}",
            "─".repeat(DIVIDER_WIDTH),
            report::render(&Vec::from_iter(gravest.cloned()), messages),
            printable(&String::from_iter(lines))
        )
    }
}
