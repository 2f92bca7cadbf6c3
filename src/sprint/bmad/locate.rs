//! Finding the status file, from the working folder up to the repository's root.

use std::path::{Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::config::Configs;
use super::fence::{Fence, resolved};
use crate::base::layout::excerpt;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::Rules;
use crate::sprint::board::{NOT_FOUND, listing};

/// Looks in the configured paths, then where BMAD's config says, then in the usual places, and at
/// last for a spec's stories. The path is absolute, with any links below the project's folder left unresolved.
pub(in crate::sprint) fn locate(
    working_dir: &Path,
    config_search_paths: &[String],
    fence: &mut Fence,
    rules: &Rules,
) -> Result<PathBuf, Problem> {
    let start = resolved(working_dir);
    let folders = fence.upwards(&start);
    let project = |root: &&Path| (root.to_path_buf(), Configs::read(root, fence, rules));
    let projects: Vec<(PathBuf, Configs)> = folders.iter().map(project).collect();
    let mut search = Search {
        file_names: rules.list("board.file_names"),
        top: folders.last().copied().unwrap_or(&start),
        fence,
        found: IndexMap::new(),
        tried: IndexSet::new(),
    };
    for project in &projects {
        for place in config_search_paths {
            search.look(project, place);
        }
    }
    for project in &projects {
        let keys = rules.list("board.bmad_keys").into_iter();
        for key in keys.filter(|key| project.1.has(key)) {
            search.look(project, &format!("{{{key}}}"));
        }
        for place in rules.list("board.places") {
            search.look(project, place);
        }
    }
    if search.found.is_empty() {
        projects
            .iter()
            .for_each(|project| search.look_for_specs(project, rules));
    }
    search.finish(&start)
}

struct Search<'a> {
    file_names: Vec<&'a str>,
    /// The highest folder searched.
    top: &'a Path,
    fence: &'a mut Fence,
    /// The path that each file was found by, under its real path.
    found: IndexMap<PathBuf, PathBuf>,
    tried: IndexSet<String>,
}

impl Search<'_> {
    /// Tries a place that names a status file, or the folder of one.
    fn look(&mut self, (root, configs): &(PathBuf, Configs), place: &str) {
        let is_first = self.found.is_empty();
        for filled in configs.fill(place) {
            let path = root.join(&filled);
            let inside: Vec<PathBuf> = self.file_names.iter().map(|name| path.join(name)).collect();
            inside
                .into_iter()
                .chain([path])
                .for_each(|path| self.take(path));
            let shown = filled.to_str().filter(|text| !text.is_empty());
            self.tried.insert(excerpt(shown.unwrap_or("."), 100));
        }
        let mut folders = self.found.values().map(|path| path.parent());
        if let (true, Some(by_toml), Some(by_yaml)) =
            (is_first, folders.next(), folders.next_back())
            && by_toml != by_yaml
        {
            let [toml, yaml] = [0, self.found.len() - 1].map(|at| self.shown(&self.found[at]));
            let message = msg!("board.configs_differ", toml = toml, yaml = yaml);
            self.fence.warn(Problem::warning(message));
        }
    }

    fn look_for_specs(&mut self, (root, configs): &(PathBuf, Configs), rules: &Rules) {
        let places = rules.list("board.spec_places").into_iter();
        for folder in places.flat_map(|place| configs.fill(place)) {
            let folder = root.join(folder);
            let specs = self.fence.names(&folder);
            for name in rules.list("board.spec_file_names") {
                specs
                    .iter()
                    .for_each(|spec| self.take(folder.join(spec).join(name)));
            }
        }
    }

    fn take(&mut self, path: PathBuf) {
        if self.fence.has_file(&path) {
            self.found.entry(resolved(&path)).or_insert(path);
        }
    }

    fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.top)
            .unwrap_or(path)
            .display()
            .to_string()
    }

    fn finish(mut self, start: &Path) -> Result<PathBuf, Problem> {
        let mut found = std::mem::take(&mut self.found).into_values();
        let Some(path) = found.next() else {
            return Err(self.not_found(start));
        };
        if found.len() > 0 {
            let list = listing(found.map(|other| self.shown(&other)));
            let message = msg!("board.other_files", file = self.shown(&path), list = list);
            self.fence.warn(Problem::warning(message));
        }
        Ok(path)
    }

    fn not_found(self, start: &Path) -> Problem {
        const MOST_PLACES: usize = 30;
        let list = Vec::from_iter(self.tried.into_iter().take(MOST_PLACES)).join(", ");
        let (from, to) = (start.display(), self.top.display());
        let message = msg!("board.not_found", list = list, from = from, to = to);
        let mut problem = Problem::error(message).kind(NOT_FOUND);
        // A config that could not be read is the likely cause.
        if let Some(broken) = self.fence.warnings.first() {
            problem.message.key = "board.not_found_by_config".into();
            problem.place = broken.place.clone();
        }
        problem
    }
}
