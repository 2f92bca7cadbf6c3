//! Where the tables are and when they changed, found without reading them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::SyncSender;
use std::time::SystemTime;

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::rules::Layers;
use crate::rules::layers::{is_table, visible_entries};

/// The working folder, each overlay folder, its packs, and what is in them. It never goes deeper.
#[derive(Debug, PartialEq)]
pub(super) struct Survey(Vec<Entry>);

#[derive(Debug, PartialEq)]
struct Entry {
    path: PathBuf,
    /// Where its links lead, if anywhere.
    real: Option<PathBuf>,
    stamp: Option<Stamp>,
}

/// What changes when a table is written, or another takes its place.
#[derive(Debug, PartialEq)]
struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// An archive can set the time above, but not these.
    #[cfg(unix)]
    inode: (u64, i64, i64),
    #[cfg(not(unix))]
    created: Option<SystemTime>,
}

impl From<fs::Metadata> for Stamp {
    fn from(table: fs::Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            size: table.len(),
            modified: table.modified().ok(),
            #[cfg(unix)]
            inode: (table.ino(), table.ctime(), table.ctime_nsec()),
            #[cfg(not(unix))]
            created: table.created().ok(),
        }
    }
}

impl Survey {
    pub fn of(layers: &Layers) -> Self {
        // What cannot be listed is the loader's to report.
        let inside = |folders: &[PathBuf]| -> Vec<PathBuf> {
            let list = |folder: &PathBuf| visible_entries(folder, &mut Vec::new());
            folders.iter().flat_map(list).collect()
        };
        let overlays = layers.folders();
        let packs = inside(&overlays);
        let tables = inside(&packs);
        let paths = layers
            .working_folder()
            .into_iter()
            .chain(overlays)
            .chain(packs)
            .chain(tables);
        Self(paths.map(Entry::of).collect())
    }

    /// Rings `bell` whenever a table is written, moved or removed, while the watcher is kept.
    ///
    /// A folder that cannot be watched is still surveyed, so its edits only arrive later.
    pub fn watch(&self, bell: SyncSender<()>) -> Option<RecommendedWatcher> {
        let tables: BTreeSet<PathBuf> = self.real_tables().map(Path::to_owned).collect();
        // Editors replace a file, and a watch on the file would go with the old one.
        let folders: BTreeSet<&Path> = self.real_tables().filter_map(Path::parent).collect();
        if folders.is_empty() {
            return None;
        }
        let on_event = move |event: notify::Result<Event>| {
            let matters = |path: &PathBuf| is_table(path) || tables.contains(path);
            if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(matters)) {
                // If it is full, it is ringing already.
                let _ = bell.try_send(());
            }
        };
        // Reads are left out, or each reload would set off the next.
        let changes = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(on_event, changes).ok()?;
        for folder in folders {
            let _ = watcher.watch(folder, RecursiveMode::NonRecursive);
        }
        Some(watcher)
    }

    fn real_tables(&self) -> impl Iterator<Item = &Path> {
        let tables = self.0.iter().filter(|entry| entry.stamp.is_some());
        tables.filter_map(|entry| entry.real.as_deref())
    }
}

impl Entry {
    fn of(path: PathBuf) -> Self {
        let metadata = is_table(&path).then(|| fs::metadata(&path).ok()).flatten();
        Self {
            real: fs::canonicalize(&path).ok(),
            stamp: metadata.filter(fs::Metadata::is_file).map(Stamp::from),
            path,
        }
    }
}
