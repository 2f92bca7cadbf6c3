//! The tables under `rules/`, as `build.rs` embedded them.

use std::sync::{Arc, LazyLock};

use super::format::File;
use super::pack::Pack;
use super::pack::automaton::Part::*;
use super::pack::automaton::{Filter, Move, Opening, Slot};
use super::pack::pool::{Pool, Span};
use crate::base::source::Source;

// `PACKS`, `TABLES` (folder, path, text) and `DIGEST`.
include!(concat!(env!("OUT_DIR"), "/builtin.rs"));

/// A compiled pack. Its largest parts are statics, which take no time to load.
#[derive(Debug)]
pub(super) struct Embedded {
    pub name: &'static str,
    bytes: &'static [u8],
    opening_of: &'static [u32],
    openings: &'static [Opening],
    moves: &'static [Move],
}

impl Embedded {
    pub fn unpack(&self) -> Option<Pack> {
        let mut pack: Pack = postcard::from_bytes(self.bytes).ok()?;
        pack.automaton.opening_of = self.opening_of.into();
        pack.automaton.openings = self.openings.into();
        pack.automaton.moves = Pool(self.moves.into());
        Some(pack)
    }
}

/// Each table's folder and source, not yet parsed.
pub(crate) fn sources() -> impl Iterator<Item = (&'static str, Source)> {
    TABLES
        .iter()
        .map(|&(pack, name, text)| (pack, Source::new(name, text)))
}

/// The tables as written, parsed on first use: only overlays and the workbench need them.
pub(super) fn files() -> &'static [File] {
    // Each one parsed when the crate was built.
    static FILES: LazyLock<Vec<File>> = LazyLock::new(|| {
        sources()
            .filter_map(|(pack, source)| File::parse(pack, 0, Arc::new(source)).ok())
            .collect()
    });
    &FILES
}
