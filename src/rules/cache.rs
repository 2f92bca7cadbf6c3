//! Compiled packs kept on disk, so that a start with an overlay need not compile them again.
//!
//! A file is named by a digest of all that went into it, and so is never out of date. It holds a
//! checksum and then, for a pack, the bytes that `build.rs` would embed. Every fault here is a miss.

mod private;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::fs::{self, DirEntry};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use super::builtin;
use super::overlays::{Overlays, Unparsed};
use crate::base::limits::{CACHE_BYTES, CACHE_FILE_BYTES, CACHE_FILES};
use crate::pack::text::digest;

/// Only files that end so are ever deleted.
const ENDING: &str = ".yitu-pack";
/// A file's last use is noted no more often, so that most starts write nothing.
const USE_NOTED_EVERY: Duration = Duration::from_secs(60 * 60);

/// A folder of compiled packs that nobody else can read or write.
#[derive(Debug, Clone)]
pub(crate) struct Cache {
    folder: PathBuf,
}

/// The part of a cache that is for one set of tables, in this build.
#[derive(Debug)]
pub(super) struct Shelf {
    cache: Cache,
    key: String,
}

/// One file of a cache.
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

    /// The shelf for `overlays`, whose texts have the digest `texts`.
    pub(super) fn shelf(&self, overlays: &Overlays, texts: &str) -> Shelf {
        // Layers decide which rule wins, and traces name each rule's file.
        let places = overlays
            .tables
            .iter()
            .map(|Unparsed { layer, source, .. }| {
                format!("{layer} {} {}", source.text.len(), source.name)
            });
        let whole = [builtin::BUILD, texts].map(str::to_owned);
        Shelf {
            cache: self.clone(),
            key: digest::short(whole.into_iter().chain(places)),
        }
    }

    /// Deletes the files used longest ago, until no more than `count` and `bytes` are left.
    fn trim(&self, count: usize, bytes: u64) -> io::Result<()> {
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
            if newer >= count || total > bytes {
                // Another process may be trimming too.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

impl Shelf {
    /// Where the compiled pack `name` is kept.
    pub fn pack(&self, name: &str) -> Entry {
        self.entry("pack", name)
    }

    /// Where the rest is kept: the overlays' messages, lists and weights, and their packs' names.
    pub fn outline(&self) -> Entry {
        self.entry("outline", "")
    }

    fn entry(&self, kind: &str, name: &str) -> Entry {
        Entry {
            cache: self.cache.clone(),
            key: digest::short([self.key.as_str(), kind, name]),
        }
    }
}

impl Entry {
    /// Whether it was written. For a pack, that shows that it compiles.
    pub fn exists(&self) -> bool {
        private::is_private(&self.cache.folder) && self.path().is_file()
    }

    /// What was written, if it is whole. A pack borrows its bytes for good, so they are never freed.
    pub fn read<T: Deserialize<'static>>(&self) -> Option<T> {
        let path = self.path();
        let data = path.metadata().ok()?;
        if !self.exists() || data.len() > CACHE_FILE_BYTES {
            return None;
        }
        let bytes = fs::read(&path).ok()?;
        let (stated, content) = bytes.split_first_chunk()?;
        if *stated != self.checksum(content) {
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

    /// Keeps `content`, if that can be done.
    pub fn write(&self, content: &impl Serialize) {
        let _ = self.try_write(content);
    }

    fn try_write(&self, content: &impl Serialize) -> io::Result<()> {
        let folder = &self.cache.folder;
        private::make(folder)?;
        let bytes = postcard::to_allocvec(content).map_err(io::Error::other)?;
        let checksum = self.checksum(&bytes);
        let size = (checksum.len() + bytes.len()) as u64;
        if size > CACHE_FILE_BYTES.min(private::largest_file()) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.cache.trim(CACHE_FILES - 1, CACHE_BYTES - size)?;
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

    /// It covers the key too, so one file cannot pass for another.
    fn checksum(&self, bytes: &[u8]) -> [u8; 16] {
        xxh3_128_with_seed(bytes, xxh3_64(self.key.as_bytes())).to_le_bytes()
    }
}
