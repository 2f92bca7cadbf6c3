//! Where a template command's text goes: standard output, or a file that is never replaced unasked.

use std::path::{Path, PathBuf, is_separator};

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::write::{self, Existing};
use crate::cli::Exit;
use crate::cli::context::{Context, Format};
use crate::pack::text::problem::msg;

#[derive(Debug, Clone, Args)]
pub(super) struct Destination {
    /// Write to this file (- for standard output). For a document, a folder gets the template's own file name
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

/// A result, with the file that it went to.
#[derive(Serialize, JsonSchema)]
pub(in crate::cli) struct Delivered<'a, T> {
    #[serde(flatten)]
    result: &'a T,
    #[serde(skip_serializing_if = "Option::is_none")]
    written: Option<String>,
}

impl Destination {
    fn path(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| *path != Path::new("-"))
    }

    pub fn is_unset(&self) -> bool {
        self.output.is_none()
    }

    /// With the template's own file name added, if `save` asks for it or the output is a folder.
    pub fn resolved(
        &self,
        save: bool,
        filename: impl FnOnce() -> Result<String, Error>,
    ) -> Result<Self, Error> {
        let is_folder =
            |path: &Path| path.is_dir() || path.to_string_lossy().ends_with(is_separator);
        if !save && !self.path().is_some_and(is_folder) {
            return Ok(self.clone());
        }
        Ok(Self {
            output: Some(self.path().unwrap_or(Path::new("")).join(filename()?)),
            force: self.force,
        })
    }

    /// Writes or prints `text`. Programs get the whole `result`, which holds the `warnings`.
    /// Not even `--force` replaces one of the `inputs` that it was made from.
    pub fn deliver(
        &self,
        result: &impl Serialize,
        text: &str,
        warnings: &[Diagnostic],
        inputs: &[&Path],
        context: &Context,
    ) -> Result<Exit, Error> {
        if let Some(path) = self.path() {
            write::spare(inputs.iter().map(|it| super::file_of(it, context)), path)?;
            write::whole(path, text, Existing::of(self.force))?;
        }
        let written = self.path().map(|path| path.display().to_string());
        if context.format() != Format::Text {
            context.print(&Delivered { result, written }, String::new)?;
            return Ok(Exit::Done);
        }
        context.report(warnings);
        match written {
            Some(file) => context.say(
                &context
                    .messages()
                    .text(msg!("template.written", file = file)),
            ),
            None => context.print_document(text)?,
        }
        Ok(Exit::Done)
    }
}
