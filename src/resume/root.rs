//! The folder that `--root` names, and reading that never leaves it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use schemars::JsonSchema;
use serde::Serialize;

use crate::base::error::Error;
use crate::base::files;
use crate::base::limits::PROJECT_DEPTH;
use crate::base::yaml::{self, Node};
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::pack::text::source::Source;

const STATE_FOLDER: &str = ".devcodex";
const WORKSPACE_MODE: &str = "workspace-namespace";
/// The folders of a project's tasks.
pub(super) const KINDS: [&str; 4] = ["requirements", "bugs", "optimizations", "scenario-tests"];
/// Folders that only a project has.
const PROJECT_MARKS: [&str; 2] = [".memory", "profile"];

/// A project folder, its `.devcodex`, or a workspace. It holds no state, so it never goes stale.
#[derive(Debug, Clone)]
pub(crate) struct Root(PathBuf);

/// How much was searched.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Scope {
    Project,
    Workspace,
}

/// The folder of one project's tasks and memory.
#[derive(Debug, Clone)]
pub(super) struct Project {
    pub name: String,
    pub folder: PathBuf,
}

/// One look into a root. What it has to pass over becomes a warning.
#[derive(Debug)]
pub(super) struct Visit<'r> {
    root: &'r Path,
    pub warnings: Vec<Problem>,
    pub bytes_read: usize,
}

/// A file is there but could not be read, and a warning says why.
#[derive(Debug, Clone, Copy)]
pub(super) struct Unreadable;

impl Root {
    /// Fails unless `path` is a folder that can be read.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let folder = fs::read_dir(path).and_then(|_| fs::canonicalize(path));
        folder.map(Self).map_err(Error::reading(path))
    }

    /// For a project with no state of its own, the folder that a workspace above it keeps for it.
    pub fn in_workspace(self, ceiling: Option<&Path>) -> Self {
        let ceiling = ceiling.map(|path| fs::canonicalize(path).unwrap_or_else(|_| self.0.clone()));
        let is_allowed = |folder: &&Path| ceiling.iter().all(|top| folder.starts_with(top));
        let mut above = self.0.ancestors().take_while(is_allowed);
        let kept = above
            .find(|it| it.join(STATE_FOLDER).exists())
            .and_then(|workspace| {
                let (outer, state) = (Self(workspace.into()), workspace.join(STATE_FOLDER));
                let mut visit = outer.visit();
                let projects = visit.is_workspace(&state).then(|| visit.projects().1)?;
                let holds_this =
                    |project: &&Project| self.0.starts_with(workspace.join(&project.name));
                let project = projects
                    .iter()
                    .filter(holds_this)
                    .max_by_key(|it| it.name.len())?;
                visit.locate(&project.folder).ok().flatten()
            });
        kept.map_or(self, Self)
    }

    /// Whether it keeps any task or daily file, or something that could not be read.
    pub fn is_in_use(&self) -> bool {
        let mut visit = self.visit();
        let is_kept = visit.projects().1.iter().any(|Project { folder, .. }| {
            // Outside the state folder, `requirements/` may well be something else.
            let is_state = folder.iter().any(|name| name == STATE_FOLDER);
            let mut tasks = KINDS
                .iter()
                .flat_map(|kind| visit.folders(&folder.join(kind)));
            tasks.any(|task| is_state || task.join(".memory").exists())
                || folder.join(".memory/clients").exists()
        });
        is_kept || !visit.warnings.is_empty()
    }

    pub(super) fn visit(&self) -> Visit<'_> {
        Visit {
            root: &self.0,
            warnings: Vec::new(),
            bytes_read: 0,
        }
    }
}

impl Visit<'_> {
    pub fn projects(&mut self) -> (Scope, Vec<Project>) {
        let state = self.locate(&self.root.join(STATE_FOLDER)).ok().flatten();
        let is_nested = state.is_some();
        let folder = state.unwrap_or_else(|| self.root.into());
        if self.is_workspace(&folder) {
            return (Scope::Workspace, self.namespaces(&folder));
        }
        let is_state = !is_nested && self.root.ends_with(STATE_FOLDER);
        let name = name_of(self.root.parent().filter(|_| is_state).unwrap_or(self.root));
        (Scope::Project, vec![Project { name, folder }])
    }

    /// A workspace's projects, whose names may have several segments.
    fn namespaces(&mut self, state: &Path) -> Vec<Project> {
        let (mut projects, mut seen) = (Vec::new(), HashSet::new());
        let mut level = vec![(state.to_owned(), false)];
        for _ in 0..PROJECT_DEPTH {
            for (parent, is_in_project) in std::mem::take(&mut level) {
                for folder in self.folders(&parent) {
                    let has = |names: &[&str]| names.iter().any(|it| folder.join(it).exists());
                    let holds_tasks = is_in_project && KINDS.contains(&&*name_of(&folder));
                    if holds_tasks || !seen.insert(fs::canonicalize(&folder).ok()) {
                        continue;
                    }
                    // A project's reports may be filed by kind too.
                    let is_project = has(&PROJECT_MARKS) || !is_in_project && has(&KINDS);
                    level.push((folder.clone(), is_in_project || is_project));
                    let name = relative(&folder, state);
                    projects.extend(is_project.then_some(Project { name, folder }));
                }
            }
        }
        projects
    }

    fn is_workspace(&mut self, folder: &Path) -> bool {
        let layout = self.document(&folder.join("layout.json")).ok().flatten();
        layout.is_some_and(|(_, layout)| {
            layout.get("mode").and_then(Node::text) == Some(WORKSPACE_MODE)
        })
    }

    /// Where `path` really is, if it exists. One that leads out of the root is not followed.
    fn locate(&mut self, path: &Path) -> Result<Option<PathBuf>, Unreadable> {
        match fs::canonicalize(path) {
            Ok(real) if real.starts_with(self.root) => Ok(Some(real)),
            Ok(_) => Err(self.pass_over(path, Problem::warning(msg!("resume.outside_root")))),
            Err(cause) if is_absent(&cause) => Ok(None),
            Err(cause) => Err(self.failed(path, &cause)),
        }
    }

    /// The folders in `path`, in the order of their names, but for hidden ones.
    pub fn folders(&mut self, path: &Path) -> Vec<PathBuf> {
        let Ok(Some(real)) = self.locate(path) else {
            return Vec::new();
        };
        let entries = fs::read_dir(real).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries
            .map_err(|cause| self.failed(path, &cause))
            .unwrap_or_default();
        let mut folders: Vec<_> = entries.iter().map(fs::DirEntry::path).collect();
        folders.sort();
        folders.retain(|folder| {
            !name_of(folder).starts_with('.')
                && matches!(self.locate(folder), Ok(Some(real)) if real.is_dir())
        });
        folders
    }

    /// A text file, if it exists.
    pub fn text(&mut self, path: &Path) -> Result<Option<Source>, Unreadable> {
        let Some(real) = self.locate(path)? else {
            return Ok(None);
        };
        // Reading a pipe would wait for ever.
        if !real.is_file() {
            return Err(self.pass_over(path, Problem::warning(msg!("resume.not_a_file"))));
        }
        let size = real.metadata().map_or(0, |file| file.len());
        self.bytes_read = self.bytes_read.saturating_add(size as usize);
        match files::read_source(&real) {
            Ok(source) => Ok(Some(Source::new(self.relative(path), source.text))),
            Err(error) => {
                for problem in error.problems() {
                    self.pass_over(path, problem);
                }
                Err(Unreadable)
            }
        }
    }

    /// A JSON file, if it exists.
    pub fn document(&mut self, path: &Path) -> Result<Option<(Source, Node)>, Unreadable> {
        let Some(source) = self.text(path)? else {
            return Ok(None);
        };
        let node = yaml::parse(&source).map_err(|problem| self.pass_over(path, problem))?;
        Ok(Some((source, node)))
    }

    fn failed(&mut self, path: &Path, cause: &io::Error) -> Unreadable {
        self.pass_over(
            path,
            Problem::warning(msg!("file.unreadable", cause = cause)),
        )
    }

    pub fn pass_over(&mut self, path: &Path, mut problem: Problem) -> Unreadable {
        problem.severity = Severity::Warning;
        self.warnings.push(problem.in_file(self.relative(path)));
        Unreadable
    }

    pub fn relative(&self, path: &Path) -> String {
        relative(path, self.root)
    }
}

fn is_absent(cause: &io::Error) -> bool {
    matches!(
        cause.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

/// `path` from `folder`, with forward slashes on any system.
pub(super) fn relative(path: &Path, folder: &Path) -> String {
    let parts = path.strip_prefix(folder).unwrap_or(path).iter();
    parts
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
