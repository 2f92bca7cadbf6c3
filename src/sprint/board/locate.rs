//! Finding the status file, from the working folder up to the repository's root.

use std::path::{Component, Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::NOT_FOUND;
use super::findings::listing;
use crate::base::error::Error;
use crate::base::files;
use crate::base::layout::excerpt;
use crate::base::yaml;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::Rules;

const PROJECT_ROOT: &str = "{project-root}";
const OUTPUT_FOLDER: &str = "output_folder";
const DEFAULT_OUTPUT_FOLDER: &str = "_bmad-output";

#[derive(Debug)]
pub(crate) struct Located {
    /// Absolute, with any links below the project's folder left unresolved.
    pub path: PathBuf,
    pub problems: Vec<Problem>,
}

/// Looks in the configured paths, then where BMAD's config says, then in the usual places.
///
/// Nothing outside `boundary` is read or named, wherever a link or a config may point.
pub(crate) fn locate(
    working_dir: &Path,
    config_search_paths: &[String],
    boundary: Option<&Path>,
    rules: &Rules,
) -> Result<Located, Problem> {
    let start = resolved(working_dir);
    let mut search = Search {
        rules,
        boundary: boundary.map(resolved),
        found: IndexMap::new(),
        tried: IndexSet::new(),
        problems: Vec::new(),
    };
    let folders = search.folders(&start);
    let projects: Vec<Project<'_>> = folders.iter().map(|at| search.project(at)).collect();
    for project in &projects {
        for place in config_search_paths {
            search.look(project, place);
        }
    }
    for project in &projects {
        let named = project.settings.values().map(String::as_str);
        for place in named.chain(rules.list("board.places")) {
            search.look(project, place);
        }
    }
    search.finish(&start, folders.last().unwrap_or(&start.as_path()))
}

/// A folder taken for the project's root, and the folders that BMAD's config there names.
struct Project<'a> {
    root: &'a Path,
    settings: IndexMap<&'a str, String>,
}

impl Project<'_> {
    /// Fills in a place's placeholders, to give a path that is absolute or starts from the root.
    fn fill(&self, place: &str) -> PathBuf {
        let output = self.settings.get(OUTPUT_FOLDER).map(String::as_str);
        let output = output.unwrap_or(DEFAULT_OUTPUT_FOLDER);
        let place = place
            .trim()
            .replacen(&format!("{{{OUTPUT_FOLDER}}}"), output, 1);
        let place = place.replace(PROJECT_ROOT, ".").replace('\\', "/");
        let parts = Path::new(&place).components();
        parts.filter(|part| *part != Component::CurDir).collect()
    }
}

struct Search<'a> {
    rules: &'a Rules,
    boundary: Option<PathBuf>,
    /// The path that each file was found by, under its real path.
    found: IndexMap<PathBuf, PathBuf>,
    tried: IndexSet<String>,
    problems: Vec<Problem>,
}

impl<'a> Search<'a> {
    fn folders<'p>(&self, start: &'p Path) -> Vec<&'p Path> {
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

    /// The real path of a plain file within the boundary.
    fn real_file(&self, path: &Path) -> Option<PathBuf> {
        let real = path.is_file().then(|| path.canonicalize().ok())??;
        self.is_inside(&real).then_some(real)
    }

    fn project(&mut self, root: &'a Path) -> Project<'a> {
        let mut configs = Vec::new();
        for name in self.rules.list("board.bmad_configs") {
            let path = root.join(name);
            match self.real_file(&path).map(|_| read_config(&path)) {
                Some(Ok(config)) => configs.push(config),
                Some(Err(error)) => self
                    .problems
                    .extend(error.problems().into_iter().map(ignored)),
                None => {}
            }
        }
        let setting = |key| {
            let folder = configs.iter().find_map(|config| config.get(key)?.text())?;
            Some((key, folder.to_owned()))
        };
        let keys = self.rules.list("board.bmad_keys").into_iter();
        let settings = keys.filter_map(setting).collect();
        Project { root, settings }
    }

    /// Tries a place that names a status file, or the folder of one.
    fn look(&mut self, project: &Project<'_>, place: &str) {
        let filled = project.fill(place);
        let path = project.root.join(&filled);
        let names = self.rules.list("board.file_names");
        for path in names
            .iter()
            .map(|name| path.join(name))
            .chain([path.clone()])
        {
            if let Some(real) = self.real_file(&path) {
                self.found.entry(real).or_insert(path);
            }
        }
        let shown = filled.to_str().filter(|text| !text.is_empty());
        self.tried.insert(excerpt(shown.unwrap_or("."), 100));
    }

    fn finish(mut self, start: &Path, top: &Path) -> Result<Located, Problem> {
        let mut found = std::mem::take(&mut self.found).into_values();
        let Some(path) = found.next() else {
            return Err(self.not_found(start, top));
        };
        if found.len() > 0 {
            let shown = |path: &Path| path.strip_prefix(top).unwrap_or(path).display().to_string();
            let list = listing(found.map(|other| shown(&other)));
            let message = msg!("board.other_files", file = shown(&path), list = list);
            self.problems.push(Problem::warning(message));
        }
        let problems = self.problems;
        Ok(Located { path, problems })
    }

    fn not_found(self, start: &Path, top: &Path) -> Problem {
        const MOST_PLACES: usize = 30;
        let list = Vec::from_iter(self.tried.into_iter().take(MOST_PLACES)).join(", ");
        let (from, to) = (start.display(), top.display());
        let message = msg!("board.not_found", list = list, from = from, to = to);
        let mut problem = Problem::error(message).kind(NOT_FOUND);
        // A config that could not be read is the likely cause.
        if let Some(broken) = self.problems.into_iter().next() {
            problem.message.key = "board.not_found_by_config".into();
            problem.place = broken.place;
        }
        problem
    }
}

fn resolved(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    path.canonicalize().unwrap_or(path)
}

fn read_config(path: &Path) -> Result<yaml::Node, Error> {
    Ok(yaml::parse_foreign(&files::read_source(path)?)?)
}

fn ignored(cause: Problem) -> Problem {
    Problem {
        place: cause.place,
        ..Problem::warning(msg!("board.bmad_config_ignored"))
    }
}
