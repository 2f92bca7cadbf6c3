//! `yitu rules fmt`: putting tables into their one layout.

use std::path::{Path, PathBuf};

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::error::{Error, Problems};
use crate::base::files::read_source;
use crate::base::write::{self, Existing};
use crate::cli::Exit;
use crate::cli::context::Context;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::layers::{is_table, visible_entries};
use crate::workbench::fmt::format;

#[derive(Debug, Args)]
pub(in crate::cli) struct FmtArgs {
    /// A folder of packs, one pack's folder, or one table
    #[arg(value_name = "DIR", required = true)]
    paths: Vec<PathBuf>,
    /// Change nothing, and exit 1 if a table is not formatted
    #[arg(long)]
    check: bool,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::cli) struct Formatted {
    /// How many tables were read.
    tables: usize,
    /// Those that were rewritten, or with `--check` would be.
    files: Vec<String>,
}

pub(super) fn run(args: &FmtArgs, context: &Context) -> Result<Exit, Error> {
    let (mut problems, mut changes, mut count) = (Vec::new(), Vec::new(), 0);
    for root in &args.paths {
        let paths = tables(root, 2, &mut problems);
        if paths.is_empty() && problems.is_empty() {
            let none = Problem::error(msg!("workbench.fmt.no_tables"));
            problems.push(none.in_file(root.display().to_string()));
        }
        count += paths.len();
        for path in paths {
            match read_source(&path).and_then(|source| Ok((format(&source)?, source))) {
                Ok((text, source)) => changes.extend((text != source.text).then_some((path, text))),
                Err(error) => problems.extend(error.problems()),
            }
        }
    }
    if !problems.is_empty() {
        return Err(Error::Rules(Problems(problems)));
    }
    let mut files = Vec::new();
    for (path, text) in changes {
        if !args.check {
            write::whole(&path, text, Existing::Replace)?;
        }
        files.push(path.display().to_string());
    }
    let fails = args.check && !files.is_empty();
    let key = match (fails, files.is_empty()) {
        (true, _) => "workbench.fmt.unformatted",
        (_, true) => "workbench.fmt.clean",
        _ => "workbench.fmt.done",
    };
    let summary = context
        .messages()
        .text(msg!(key, count = files.len(), all = count));
    let screen = [&files[..], &[summary]].concat().join("\n");
    context.print(
        &Formatted {
            tables: count,
            files,
        },
        || screen,
    )?;
    Ok(if fails { Exit::Failure } else { Exit::Done })
}

/// The tables at `path` and down to `depth` folders under it, which is as deep as tables are read.
fn tables(path: &Path, depth: usize, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    if !path.is_dir() || depth == 0 {
        let is_one = is_table(path) && !path.is_dir() && !write::is_stream(path);
        return Vec::from_iter(is_one.then(|| path.into()));
    }
    let entries = visible_entries(path, problems);
    entries
        .iter()
        .flat_map(|entry| tables(entry, depth - 1, problems))
        .collect()
}
