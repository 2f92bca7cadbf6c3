//! `--template`: a command's result as a document.

use std::path::Path;

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::cli::context::Context;
use crate::cli::output::stdout_error;
use crate::pack::text::problem::{Message, msg};
use crate::route::Routed;
use crate::sprint::{Sprint, Status};
use crate::template::{Template, render_result};

/// The template that a result is to fill, if one was named.
pub(in crate::cli) struct Form(pub Option<Template>);

#[derive(Serialize, JsonSchema)]
pub(in crate::cli) struct Documented<T> {
    #[serde(flatten)]
    pub result: T,
    /// With a template, the result as a document. One that waits on an answer opens by saying so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub document: Option<String>,
    /// What the template asks of the result in vain.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub document_warnings: Vec<Diagnostic>,
}

/// How far a result has come.
pub(in crate::cli) enum Standing {
    Settled,
    /// With what its document must say of that, since a template need not show the status.
    Open(Message),
    /// It has nothing to put in a document.
    Void,
}

impl From<&Sprint> for Standing {
    fn from(sprint: &Sprint) -> Self {
        match sprint.status {
            Status::Confirmed => Self::Settled,
            Status::Pending => Self::Open(msg!("document.unconfirmed")),
            Status::Rejected | Status::Redirected | Status::Failure => Self::Void,
        }
    }
}

impl From<&Routed> for Standing {
    fn from(routed: &Routed) -> Self {
        if routed.ready {
            Self::Settled
        } else {
            Self::Open(msg!("document.unsettled"))
        }
    }
}

impl Form {
    /// Call it before any dialogue, so that a broken template wastes nobody's answers.
    pub fn open(path: Option<&Path>, context: &Context) -> Result<Self, Error> {
        path.map(|path| super::load(path, context))
            .transpose()
            .map(Self)
    }

    pub fn fill<T: Serialize>(
        &self,
        result: T,
        standing: Standing,
        context: &Context,
    ) -> Result<Documented<T>, Error> {
        let (template, caveat) = match (&self.0, standing) {
            (Some(template), Standing::Settled) => (template, None),
            (Some(template), Standing::Open(caveat)) => (template, Some(caveat)),
            (None, _) | (_, Standing::Void) => {
                return Ok(Documented {
                    result,
                    document: None,
                    document_warnings: Vec::new(),
                });
            }
        };
        let data = serde_json::to_value(&result).map_err(|cause| stdout_error(cause.into()))?;
        let rendered = render_result(template, &data, caveat, context.lang())?;
        Ok(Documented {
            result,
            document: Some(rendered.document),
            document_warnings: rendered.warnings,
        })
    }
}

impl<T> Documented<T> {
    /// Prints for people. `screen` is told whether it must show the result: where a document does,
    /// the rest of the screen, such as a question or an explanation, goes to stderr.
    pub fn print_text(
        &self,
        screen: impl FnOnce(bool) -> String,
        context: &Context,
    ) -> Result<(), Error> {
        let Some(document) = &self.document else {
            return context.print_screen(&screen(true));
        };
        context.report(&self.document_warnings);
        context.print_document(document)?;
        context.say_screen(&screen(false));
        Ok(())
    }
}
