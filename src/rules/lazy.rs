//! A pack that is unpacked only when it is asked for, from wherever its bytes lie.

use std::sync::{Arc, OnceLock};

use super::builtin::{self, Embedded};
use super::cache::Entry;
use super::overlays::Overlays;
use crate::pack::format::File;
use crate::pack::text::problem::Problem;
use crate::pack::{Pack, compile};

#[derive(Debug)]
pub(super) enum LazyPack {
    Compiled(Arc<Pack>),
    Embedded(&'static Embedded, OnceLock<Option<Arc<Pack>>>),
    Cached(Entry, OnceLock<Option<Arc<Pack>>>),
}

impl LazyPack {
    pub fn embedded(embedded: &'static Embedded) -> Self {
        Self::Embedded(embedded, OnceLock::new())
    }

    pub fn cached(entry: Entry) -> Self {
        Self::Cached(entry, OnceLock::new())
    }

    /// The pack `name` under `overlays`: compiled now, unless the cache has it.
    pub fn overlaid(
        name: &str,
        overlays: &Overlays,
        entry: Option<Entry>,
    ) -> Result<Self, Vec<Problem>> {
        match entry {
            Some(entry) if entry.exists() => Ok(Self::cached(entry)),
            entry => Ok(Self::Compiled(
                compiled(name, overlays, entry.as_ref())?.into(),
            )),
        }
    }

    /// The pack. A cached one that turns out damaged or gone is compiled again from `overlays`.
    pub fn get(&self, name: &str, overlays: &Overlays) -> Option<&Arc<Pack>> {
        let unpacked = match self {
            Self::Compiled(pack) => return Some(pack),
            Self::Embedded(embedded, ready) => {
                ready.get_or_init(|| embedded.unpack().map(Arc::new))
            }
            Self::Cached(entry, ready) => ready.get_or_init(|| {
                let again = || compiled(name, overlays, Some(entry)).ok();
                entry.read().or_else(again).map(Arc::new)
            }),
        };
        unpacked.as_ref()
    }
}

fn compiled(name: &str, overlays: &Overlays, entry: Option<&Entry>) -> Result<Pack, Vec<Problem>> {
    let files: Vec<&File> = builtin::files().iter().chain(overlays.files()).collect();
    let pack = compile::compile(name, &files)?;
    if let Some(entry) = entry {
        entry.write(&pack);
    }
    Ok(pack)
}
