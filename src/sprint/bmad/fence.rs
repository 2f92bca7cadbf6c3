//! Reading a project's files without leaving its bounds, and without failing on any of them.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::base::files;
use crate::base::limits::{PROJECT_FILES, PROJECT_WARNINGS, STORY_HEAD_BYTES};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;

pub(super) const FILE_IGNORED: &str = "board.file_ignored";

#[derive(Debug, Default)]
pub(in crate::sprint) struct Fence {
    /// Nothing outside it is read or named, wherever a link or a config may point.
    boundary: Option<PathBuf>,
    /// The files that were read whole.
    pub read: Vec<PathBuf>,
    pub warnings: Vec<Problem>,
}

impl Fence {
    pub fn new(boundary: Option<&Path>) -> Self {
        Self {
            boundary: boundary.map(resolved),
            ..Self::default()
        }
    }

    /// A folder and those above it, up to the repository's root.
    pub(super) fn upwards<'p>(&self, start: &'p Path) -> Vec<&'p Path> {
        let mut folders = Vec::new();
        for folder in start.ancestors().take_while(|at| self.is_inside(at)) {
            folders.push(folder);
            if folder.join(".git").exists() {
                break;
            }
        }
        folders
    }

    fn is_inside(&self, real: &Path) -> bool {
        self.boundary.as_ref().is_none_or(|b| real.starts_with(b))
    }

    fn allows(&self, path: &Path) -> bool {
        self.boundary.is_none() || path.canonicalize().is_ok_and(|real| self.is_inside(&real))
    }

    /// Whether it is a plain file within the boundary.
    pub(super) fn has_file(&self, path: &Path) -> bool {
        path.is_file() && self.allows(path)
    }

    /// The names in a folder, sorted.
    pub(super) fn names(&mut self, folder: &Path) -> Vec<String> {
        let listing = folder.read_dir().ok().filter(|_| self.allows(folder));
        let entries = listing.into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = names.take(PROJECT_FILES + 1).collect();
        if names.len() > PROJECT_FILES {
            self.past_limit(folder, PROJECT_FILES.to_string());
        }
        names.sort_unstable();
        names
    }

    pub(super) fn past_limit(&mut self, path: &Path, limit: String) {
        let warning = Problem::warning(msg!("board.past_limit", limit = limit));
        self.warn(warning.in_file(shortened(path).display().to_string()));
    }

    /// What a file holds, if it is there. One that cannot be read or parsed gets the warning `ignored`.
    pub(super) fn parse<T>(
        &mut self,
        path: &Path,
        ignored: &'static str,
        parse: impl FnOnce(&Source) -> Result<T, Problem>,
    ) -> Option<T> {
        if !self.has_file(path) {
            return None;
        }
        let path = shortened(path);
        let parsed = files::read_source(&path).and_then(|source| Ok(parse(&source)?));
        if let Err(error) = &parsed {
            let cause = error.problems().into_iter().next();
            let mut warning = Problem::warning(msg!(ignored));
            warning.place = cause.map(|cause| cause.place).unwrap_or_default();
            self.warn(warning.in_file(path.display().to_string()));
        }
        self.read.push(path);
        parsed.ok()
    }

    /// The opening lines of a file.
    pub(super) fn head(&mut self, path: &Path) -> Option<String> {
        let mut bytes = Vec::with_capacity(STORY_HEAD_BYTES);
        let read = std::fs::File::open(path)
            .and_then(|file| file.take(STORY_HEAD_BYTES as u64).read_to_end(&mut bytes));
        if read.is_err() {
            let warning = Problem::warning(msg!(FILE_IGNORED));
            self.warn(warning.in_file(shortened(path).display().to_string()));
        }
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        // The last line may be cut short, and an undecodable one would give a garbled title.
        let is_cut = bytes.len() == STORY_HEAD_BYTES;
        let end = text.rfind(['\n', '\r']).filter(|_| is_cut);
        let lines = text[..end.unwrap_or(text.len())].replace("\r\n", "\n");
        let lines = lines
            .split(['\n', '\r'])
            .filter(|line| !line.contains('\u{fffd}'));
        read.ok().map(|_| Vec::from_iter(lines).join("\n"))
    }

    pub(super) fn warn(&mut self, warning: Problem) {
        if self.warnings.len() < PROJECT_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

pub(super) fn resolved(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    path.canonicalize().unwrap_or(path)
}

/// A path as it would be typed from the working folder.
pub(in crate::sprint) fn shortened(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).into()
}
