//! `yitu rules import`: tables from another tool's sentences.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use schemars::JsonSchema;
use serde::Serialize;

use super::scaffold::{Written, write_all};
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::cli::Exit;
use crate::cli::context::{Context, Format, read_argument};
use crate::pack::text::problem::msg;
use crate::workbench::{hassil, scaffold};

#[derive(Debug, Args)]
pub(in crate::cli) struct ImportArgs {
    /// The tool whose file it is
    from: Tool,
    /// The document, in YAML or JSON
    file: PathBuf,
    /// The name of the pack to write
    #[arg(long, value_name = "PACK")]
    name: String,
    /// The folder of packs to write into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Tool {
    /// Home Assistant's sentence templates
    Hassil,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::cli) struct Imported {
    #[serde(flatten)]
    written: Written,
    /// What the tables lack of the document.
    warnings: Vec<Diagnostic>,
}

pub(super) fn run(args: &ImportArgs, context: &Context) -> Result<Exit, Error> {
    scaffold::check_new_name(&args.name)?;
    let (files, left_out) = match args.from {
        Tool::Hassil => hassil::import(&read_argument(&args.file)?, &args.name)?,
    };
    // An import that is run again, and changes nothing, has nothing to overwrite.
    let is_repeat = files.iter().all(|file| {
        let path = args.out.join(&file.path);
        path.is_file() && std::fs::read(path).is_ok_and(|bytes| bytes == file.text.as_bytes())
    });
    let messages = context.messages();
    let imported = Imported {
        written: write_all(&args.out, &files, args.force || is_repeat)?,
        warnings: messages.diagnose_all(&left_out),
    };
    if context.format() == Format::Text {
        context.report(&imported.warnings);
    }
    let done = msg!(
        "import.done",
        files = messages.join(&imported.written.files),
        count = left_out.len()
    );
    context.print(&imported, || messages.text(done))?;
    Ok(Exit::Done)
}
