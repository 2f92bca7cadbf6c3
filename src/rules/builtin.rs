//! The tables under `rules/`, as `build.rs` embedded them.

use std::sync::{Arc, LazyLock};

use crate::pack::Pack;
use crate::pack::format::File;
use crate::pack::text::source::Source;

// `PACKS`, `TABLES` (folder, path, text), `RETIRED` (name, successor), `DIGEST` (of the tables) and
// `BUILD` (of the tables and their compiler).
include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

/// A compiled pack.
#[derive(Debug)]
pub(super) struct Embedded {
    pub name: &'static str,
    bytes: &'static [u8],
}

impl Embedded {
    pub fn unpack(&self) -> Option<Pack> {
        postcard::from_bytes(self.bytes).ok()
    }
}

/// Each table's folder and source, not yet parsed.
pub(crate) fn sources() -> impl Iterator<Item = (&'static str, Source)> {
    TABLES
        .iter()
        .map(|&(pack, name, text)| (pack, Source::new(name, text)))
}

/// The tables as written, parsed on first use: only compiling and the workbench need them.
pub(super) fn files() -> &'static [File] {
    // Each one parsed when the crate was built.
    static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
        sources()
            .filter_map(|(pack, source)| File::parse(pack, 0, Arc::new(source)).ok())
            .collect()
    });
    &FILES
}
