//! The BMAD project round a status file: its config, its version, and the titles and files of its stories.
//!
//! All of it is extra. What is missing is passed over, and what cannot be read is a warning.

mod config;
mod fence;
mod headings;
mod locate;
#[cfg(test)]
mod tests;
mod titles;

use std::path::{Path, PathBuf};

use config::Configs;
pub(super) use fence::{Fence, shortened};
pub(super) use locate::locate;

use super::board::Board;
use crate::base::yaml;
use crate::pack::runner::read_version;
use crate::rules::Rules;

/// What a project has installed.
#[derive(Debug, Clone, Default)]
pub(super) struct Install {
    /// The project's folder. A board that was not read from a file has none.
    root: Option<PathBuf>,
    pub version: Option<semver::Version>,
}

impl Install {
    /// Reads the project that holds a status file, and gives its board the titles and files.
    pub fn read(
        status_file: &Path,
        working_dir: &Path,
        board: &mut Board,
        fence: &mut Fence,
        rules: &Rules,
    ) -> Self {
        let Some(folder) = fence::resolved(status_file).parent().map(Path::to_owned) else {
            return Self::default();
        };
        let root = find_root(&folder, &fence::resolved(working_dir), fence, rules);
        let configs = Configs::read(&root, fence, rules);
        let places = |list: &str| {
            let places = rules.list(list).into_iter();
            let filled = places.flat_map(|place| configs.fill(place));
            filled.map(|place| root.join(place)).collect::<Vec<_>>()
        };
        let own = [folder.clone(), folder.join(super::board::STORIES_FOLDER)];
        // The ids of a spec's stories mean nothing outside its folder.
        if board.is_spec() {
            titles::read_stories(&own[1..], board, fence, rules);
        } else {
            titles::read_epics(
                &[places("board.epic_places"), vec![folder]].concat(),
                board,
                fence,
                rules,
            );
            titles::read_stories(
                &[own.into(), places("board.story_places")].concat(),
                board,
                fence,
                rules,
            );
        }
        Self {
            version: version(&root, fence, rules),
            root: Some(root),
        }
    }

    /// Whether the project has this file or folder.
    pub fn has(&self, path: &str) -> bool {
        let root = self.root.as_ref();
        root.is_some_and(|root| root.join(path).symlink_metadata().is_ok())
    }

    /// A path as the project's own tools, which run in its folder, would be given it.
    pub fn within(&self, path: &Path) -> String {
        let real = fence::resolved(path);
        let inner = self
            .root
            .as_ref()
            .and_then(|root| real.strip_prefix(root).ok());
        match inner.unwrap_or(&real).display().to_string() {
            own if own.is_empty() => ".".into(),
            path => path,
        }
    }
}

/// The nearest folder at or above the status file's that BMAD or git marks as a project's.
fn find_root(folder: &Path, working_dir: &Path, fence: &Fence, rules: &Rules) -> PathBuf {
    let marks = rules.list("board.root_marks");
    let is_marked = |at: &&Path| marks.iter().any(|mark| at.join(mark).exists());
    let marked = fence.upwards(folder).into_iter().find(is_marked);
    let around = folder.starts_with(working_dir).then_some(working_dir);
    marked.or(around).unwrap_or(folder).into()
}

fn version(root: &Path, fence: &mut Fence, rules: &Rules) -> Option<semver::Version> {
    rules.list("board.manifests").into_iter().find_map(|name| {
        let manifest = fence.parse(&root.join(name), fence::FILE_IGNORED, yaml::parse_foreign)?;
        let install = manifest.get("installation").unwrap_or(&manifest);
        read_version(install.get("version")?.text()?)
    })
}
