//! Tables for an author to start from: copies of the built-in ones, or a starter.

use std::path::{Path, PathBuf};

use crate::base::write::is_device_name;
use crate::pack::format::COMMON;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::rules::{Rules, builtin};

const STARTER_PACK: &str = include_str!("../../rules/workbench/starter-pack.txt");
const STARTER_CASES: &str = include_str!("../../rules/workbench/starter-cases.txt");
const STARTER_OVERLAY: &str = include_str!("../../rules/workbench/starter-overlay.txt");
/// Stands for the pack's name in them.
const PLACEHOLDER: &str = "@PACK@";

/// A file to be written, by its path inside a folder of packs.
#[derive(Debug)]
pub(crate) struct NewFile {
    pub path: PathBuf,
    pub text: String,
}

/// Every built-in table, formatted.
pub(crate) fn builtin_tables() -> Result<Vec<NewFile>, Problem> {
    let copy = |(_, source): (&str, Source)| {
        Ok(NewFile {
            path: source.name.trim_start_matches("rules/").into(),
            text: super::fmt::format(&source)?,
        })
    };
    builtin::sources().map(copy).collect()
}

pub(crate) fn is_builtin(name: &str) -> bool {
    name == COMMON || Rules::builtin().packs().any(|pack| pack == name)
}

/// Refuses a name that is not free for a pack.
pub(crate) fn check_new_name(name: &str) -> Result<(), Problem> {
    match is_builtin(name) {
        true => Err(Problem::error(msg!("import.builtin", name = name))),
        false => check_name(name),
    }
}

/// Refuses a name that could not be a folder's everywhere.
pub(crate) fn check_name(name: &str) -> Result<(), Problem> {
    let is_plain = |c: char| c.is_alphanumeric() || "_-".contains(c);
    if !name.starts_with(char::is_alphanumeric)
        || !name.chars().all(is_plain)
        || is_device_name(name)
    {
        return Err(Problem::error(msg!("workbench.pack_name", value = name)));
    }
    Ok(())
}

/// A small pack that works, or under a built-in pack's name an overlay for it.
pub(crate) fn starter(name: &str) -> Result<Vec<NewFile>, Problem> {
    check_name(name)?;
    let files: &[(&str, &str)] = match is_builtin(name) {
        true => &[("team.ron", STARTER_OVERLAY)],
        false => &[("pack.ron", STARTER_PACK), ("cases.jsonl", STARTER_CASES)],
    };
    let file = |(file, text): &(&str, &str)| NewFile {
        path: Path::new(name).join(file),
        text: text.replace(PLACEHOLDER, name),
    };
    Ok(files.iter().map(file).collect())
}
