//! What stands where rules should be, and cannot be read as rules.

use std::fs;
use std::path::Path;

use super::is_table;
use crate::pack::format::is_blank;
use crate::pack::text::problem::{Problem, msg};

/// No link's target is longer.
const LONGEST_TARGET: u64 = 4096;

/// A link that leads nowhere, or the file that git writes for a link where it can make none.
pub(super) fn broken_link(path: &Path) -> Option<Problem> {
    let message = match path.read_link() {
        Ok(target) if !path.exists() => msg!("rules.dangling_link", target = target.display()),
        _ => msg!("rules.link_as_text", target = target_in(path)?),
    };
    Some(Problem::error(message).in_file(path.display().to_string()))
}

/// The same for a file that was read as `text`. A table is not looked at again.
pub(super) fn link_as_text(path: &Path, text: &str) -> Option<Problem> {
    let may_be_one = !text.contains('\n') && !is_blank(text);
    may_be_one.then(|| broken_link(path))?
}

/// The text of a file that holds a path and nothing else, not even a line end.
fn target_in(path: &Path) -> Option<String> {
    let metadata = fs::metadata(path).ok()?;
    let is_small = metadata.is_file() && (1..=LONGEST_TARGET).contains(&metadata.len());
    let text = is_small.then(|| fs::read_to_string(path).ok())??;
    let is_path = text.starts_with("../")
        || text.contains('/') && !text.contains([' ', '(']) && !text.starts_with("//")
        || path.with_file_name(&text).exists();
    (is_path && !text.contains('\n')).then_some(text)
}

/// A table saved as `.ron.txt`, or a folder of tables one level too deep.
pub(super) fn looks_like_rules(path: &Path) -> bool {
    let holds_tables = fs::read_dir(path)
        .is_ok_and(|entries| entries.flatten().any(|entry| is_table(&entry.path())));
    holds_tables || path.to_string_lossy().ends_with(".ron.txt")
}
