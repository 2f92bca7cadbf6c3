//! The overlays' tables: read at every start, but parsed only when something needs them.

use std::sync::{Arc, OnceLock};

use super::builtin;
use crate::pack::format::File;
use crate::pack::text::digest;
use crate::pack::text::problem::Problem;
use crate::pack::text::source::Source;

/// One table, not yet parsed.
#[derive(Debug)]
pub(super) struct Unparsed {
    pub pack: String,
    pub layer: u16,
    pub source: Arc<Source>,
}

#[derive(Debug, Default)]
pub(super) struct Overlays {
    /// Lowest layer first.
    pub tables: Vec<Unparsed>,
    parsed: OnceLock<(Vec<File>, Vec<Problem>)>,
}

impl Overlays {
    pub fn new(tables: Vec<Unparsed>) -> Self {
        let parsed = OnceLock::new();
        Self { tables, parsed }
    }

    #[cfg(test)]
    pub fn of_files(files: Vec<File>) -> Self {
        let unparsed = |file: &File| Unparsed {
            pack: file.pack.clone(),
            layer: file.layer,
            source: file.source.clone(),
        };
        Self {
            tables: files.iter().map(unparsed).collect(),
            parsed: (files, Vec::new()).into(),
        }
    }

    /// A digest of the built-in tables with these over them.
    pub fn digest(&self) -> String {
        let texts = self.tables.iter();
        let texts = texts.flat_map(|table| [table.pack.as_str(), &table.source.text]);
        digest::short(std::iter::once(builtin::DIGEST).chain(texts))
    }

    /// The tables that parse.
    pub fn files(&self) -> &[File] {
        &self.parsed().0
    }

    /// Why the others do not.
    pub fn faults(&self) -> &[Problem] {
        &self.parsed().1
    }

    fn parsed(&self) -> &(Vec<File>, Vec<Problem>) {
        self.parsed.get_or_init(|| {
            let (mut files, mut faults) = (Vec::new(), Vec::new());
            for table in &self.tables {
                match File::parse(&table.pack, table.layer, table.source.clone()) {
                    Ok(file) => files.push(file),
                    Err(problem) => faults.push(problem),
                }
            }
            (files, faults)
        })
    }
}
