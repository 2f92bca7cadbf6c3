//! Parsers that only the command reaches, opened to the targets in `fuzz/`.

use super::{fmt, hassil};
use crate::pack::text::source::Source;

/// What `rules fmt` makes of a table, unless it refuses it.
pub fn format_table(text: &str) -> Option<String> {
    fmt::format(&Source::new("table.ron", text)).ok()
}

/// The tables that `rules import hassil` makes of a document, unless it refuses it.
pub fn import_hassil(text: &str, pack: &str) -> Option<Vec<String>> {
    let (files, _) = hassil::import(&Source::new("sentences.yaml", text), pack).ok()?;
    Some(files.into_iter().map(|file| file.text).collect())
}
