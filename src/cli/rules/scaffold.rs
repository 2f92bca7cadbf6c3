//! `yitu rules export` and `yitu rules new`: writing tables to start from.

use std::path::{Path, PathBuf};

use clap::Args;
use same_file::is_same_file;
use schemars::JsonSchema;
use serde::Serialize;

use crate::base::error::Error;
use crate::base::layout::shell_word;
use crate::base::write::{self, Existing};
use crate::cli::Exit;
use crate::cli::context::Context;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::Layers;
use crate::rules::layers::PROJECT_FOLDER;
use crate::workbench::scaffold::{self, NewFile};

#[derive(Debug, Args)]
pub(in crate::cli) struct ExportArgs {
    /// The folder to write PACK/*.ron into
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct NewArgs {
    /// The pack's name. A built-in pack's name starts an overlay on it
    name: String,
    /// The folder of packs to write into [default: the last --rules, else the project's .yitu/rules]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    force: bool,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::cli) struct Written {
    pub files: Vec<String>,
}

pub(super) fn export(args: &ExportArgs, context: &Context) -> Result<Exit, Error> {
    let written = write_all(&args.folder, &scaffold::builtin_tables()?, args.force)?;
    let (count, folder) = (written.files.len(), as_argument(&args.folder));
    let done = msg!("workbench.exported", count = count, folder = folder);
    context.print(&written, || context.messages().text(done))?;
    Ok(Exit::Done)
}

pub(super) fn new(args: &NewArgs, context: &Context) -> Result<Exit, Error> {
    let folder = args
        .folder
        .clone()
        .or_else(|| context.layers().folders().pop());
    let folder = folder.unwrap_or_else(|| PROJECT_FOLDER.into());
    let (files, is_overlay) = (
        scaffold::starter(&args.name)?,
        scaffold::is_builtin(&args.name),
    );
    // The starter's fields would become part of a pack that is already there.
    let own = folder.join(&args.name);
    if !is_overlay
        && !args.force
        && own
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_some())
    {
        let taken = Problem::error(msg!("workbench.pack_exists", name = args.name));
        return Err(taken.in_file(own.display().to_string()).into());
    }
    let written = write_all(&folder, &files, args.force)?;
    let nearest = Layers::new().project(&context.folder).folders().pop();
    let flag = match nearest.is_some_and(|it| is_same_file(it, &folder).unwrap_or(false)) {
        true => String::new(),
        false => format!(" --rules {}", shell_word(&as_argument(&folder))),
    };
    let key = if is_overlay {
        "workbench.new_overlay"
    } else {
        "workbench.new_pack"
    };
    let messages = context.messages();
    let done = msg!(
        key,
        files = messages.join(&written.files),
        name = args.name,
        flag = flag
    );
    context.print(&written, || messages.text(done))?;
    Ok(Exit::Done)
}

/// A folder's name, in a form that no flag has.
fn as_argument(folder: &Path) -> String {
    let name = folder.display().to_string();
    if name.starts_with('-') {
        format!("./{name}")
    } else {
        name
    }
}

/// Writes none of the files if one is in the way, so that old and new are never mixed unasked.
pub(super) fn write_all(folder: &Path, files: &[NewFile], force: bool) -> Result<Written, Error> {
    let paths = || files.iter().map(|file| folder.join(&file.path));
    let existing = match paths().find(|path| path.symlink_metadata().is_ok()) {
        _ if force => Existing::Replace,
        Some(path) => return Err(Error::Exists { path }),
        None => Existing::Keep,
    };
    for (path, file) in paths().zip(files) {
        write::whole(&path, &file.text, existing)?;
    }
    let files = paths().map(|path| path.display().to_string()).collect();
    Ok(Written { files })
}
