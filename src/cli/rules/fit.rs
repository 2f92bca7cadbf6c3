//! `yitu rules fit`: weights from labelled examples.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::ProgressBar;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::error::Error;
use crate::base::write::{self, Existing};
use crate::base::{files, lines};
use crate::cli::Exit;
use crate::cli::context::Context;
use crate::pack::text::problem::{Problem, msg};
use crate::workbench::fit::{Examples, FILE, Fit};
use crate::workbench::scaffold::check_name;

#[derive(Debug, Args)]
pub(in crate::cli) struct FitArgs {
    /// The pack to fit, new or existing. `common` fits which remarks are harmless
    pack: String,
    /// Lines of {"text", "intent"}, with null for out of scope, or audit logs; `-` is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The folder to write PACK/weights.ron into
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    force: bool,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::cli) struct Fitted {
    /// The table that was written.
    file: String,
    #[serde(flatten)]
    fit: Fit,
}

pub(super) fn run(args: &FitArgs, context: &Context) -> Result<Exit, Error> {
    check_name(&args.pack)?;
    let path = args.out.join(&args.pack).join(FILE);
    write::spare(&args.files, &path)?;
    if !args.force && path.symlink_metadata().is_ok() {
        return Err(Error::Exists { path });
    }
    let mut examples = Examples::default();
    for file in &args.files {
        let stream = match file == Path::new(write::STDIN) {
            true => lines::of(io::stdin()),
            false => lines::of(files::open(file)?),
        };
        examples.read(&args.pack, file, stream)?;
    }
    // It draws on stderr, and only on a terminal.
    let bar = ProgressBar::new(examples.steps() as u64);
    let fit = examples.fit(&args.pack, &|| bar.inc(1));
    bar.finish_and_clear();
    let (fit, messages) = (fit?, context.messages());
    write::whole(&path, &fit.table, Existing::of(args.force))?;

    let warnings = [
        (fit.unsettled > 0).then(|| msg!("fit.unsettled", count = fit.unsettled)),
        (fit.relabelled > 0).then(|| msg!("fit.relabelled", count = fit.relabelled)),
        fit.high.is_none().then(|| msg!("fit.never_high")),
    ];
    let warnings = Vec::from_iter(warnings.into_iter().flatten().map(Problem::warning));
    context.report(&messages.diagnose_all(&warnings));
    let file = path.display().to_string();
    let done = msg!(
        "fit.done",
        file = file,
        intents = fit.intents,
        weights = fit.weights
    );
    let score = fit
        .held_out
        .screen(&messages.label("fit.held_out"), messages);
    context.print(&Fitted { file, fit }, || {
        score + "\n" + &messages.text(done)
    })?;
    Ok(Exit::Done)
}
