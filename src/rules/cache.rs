//! Compiled packs kept on disk, so that a start with an overlay need not compile them again.
//!
//! A pack's file is named by a digest of all that went into it, and so is never out of date. It
//! holds a checksum, and then the bytes that `build.rs` would embed. Every fault here is a miss.

mod private;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::fs::{self, DirEntry};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::builtin;
use crate::base::limits::{CACHE_BYTES, CACHE_PACKS, CACHED_PACK_BYTES};
use crate::pack::Pack;
use crate::pack::format::File;
use crate::pack::text::digest;

/// Only files that end so are ever deleted.
const ENDING: &str = ".yitu-pack";
/// A pack's last use is noted no more often, so that most starts write nothing.
const USE_NOTED_EVERY: Duration = Duration::from_secs(60 * 60);

/// A folder of compiled packs that nobody else can read or write.
#[derive(Debug, Clone)]
pub(crate) struct Cache {
    folder: PathBuf,
}

/// The place in a cache of one pack under one set of tables.
#[derive(Debug)]
pub(super) struct Entry {
    cache: Cache,
    key: String,
}

impl Cache {
    /// A cache inside `folder`. Nothing is made until there is a pack to keep.
    pub fn within(folder: &Path) -> Self {
        Self {
            folder: folder.join("packs"),
        }
    }

    /// The entry for `pack` under `overlays`, whose texts have the digest `texts`.
    pub(super) fn entry(&self, pack: &str, overlays: &[File], texts: &str) -> Entry {
        // Layers decide which rule wins, and traces name each rule's file.
        let place = |File { layer, source, .. }: &File| {
            format!("{layer} {} {}", source.text.len(), source.name)
        };
        let whole = [builtin::BUILD, texts, pack].map(str::to_owned);
        Entry {
            cache: self.clone(),
            key: digest::short(whole.into_iter().chain(overlays.iter().map(place))),
        }
    }

    /// Deletes the packs used longest ago, until no more than `packs` and `bytes` are left.
    fn trim(&self, packs: usize, bytes: u64) -> io::Result<()> {
        let measured = |file: DirEntry| {
            let is_ours = file.file_name().to_str()?.ends_with(ENDING);
            let data = file.metadata().ok().filter(|_| is_ours)?;
            Some((Reverse(data.modified().ok()?), data.len(), file.path()))
        };
        let listed = fs::read_dir(&self.folder)?.flatten();
        let mut files: Vec<_> = listed.filter_map(measured).collect();
        files.sort();
        let mut total = 0_u64;
        for (newer, (_, size, path)) in files.into_iter().enumerate() {
            total = total.saturating_add(size);
            if newer >= packs || total > bytes {
                // Another process may be trimming too.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

impl Entry {
    /// Whether the pack is known to compile: no other is ever written.
    pub fn exists(&self) -> bool {
        private::is_private(&self.cache.folder) && self.path().is_file()
    }

    /// The pack, if its file is whole. A pack borrows its bytes for good, so they are never freed.
    pub fn read(&self) -> Option<Pack> {
        let path = self.path();
        let data = path.symlink_metadata().ok()?;
        if !data.is_file() || data.len() > CACHED_PACK_BYTES {
            return None;
        }
        let bytes = fs::read(&path).ok()?;
        let (stated, pack) = bytes.split_first_chunk()?;
        if *stated != self.checksum(pack) {
            return None;
        }
        let age = data.modified().ok().and_then(|time| time.elapsed().ok());
        if age.is_none_or(|age| age > USE_NOTED_EVERY) {
            let file = fs::File::options().write(true).open(&path);
            let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        }
        let start = stated.len();
        postcard::from_bytes(&bytes.leak()[start..]).ok()
    }

    /// Keeps `pack`, if that can be done.
    pub fn write(&self, pack: &Pack) {
        let _ = self.try_write(pack);
    }

    fn try_write(&self, pack: &Pack) -> io::Result<()> {
        let folder = &self.cache.folder;
        private::make(folder)?;
        let bytes = postcard::to_allocvec(pack).map_err(io::Error::other)?;
        let checksum = self.checksum(&bytes);
        let size = (checksum.len() + bytes.len()) as u64;
        if size > CACHED_PACK_BYTES.min(private::largest_file()) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.cache.trim(CACHE_PACKS - 1, CACHE_BYTES - size)?;
        // With that ending, what a killed process leaves is trimmed in its turn.
        let mut file = tempfile::Builder::new()
            .suffix(ENDING)
            .tempfile_in(folder)?;
        file.write_all(&checksum)?;
        file.write_all(&bytes)?;
        file.persist(self.path())?;
        Ok(())
    }

    fn path(&self) -> PathBuf {
        self.cache.folder.join(format!("{}{ENDING}", self.key))
    }

    /// It covers the key too, so one pack cannot pass for another.
    fn checksum(&self, bytes: &[u8]) -> [u8; 16] {
        xxh3_128_with_seed(bytes, xxh3_64(self.key.as_bytes())).to_le_bytes()
    }
}
