//! Finding overlay folders, and reading the tables in them.

mod strays;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use strays::{broken_link, link_as_text, looks_like_rules};

use super::overlays::{Overlays, Unparsed};
use crate::base::error::Error;
use crate::base::files::{read_source, read_stream};
use crate::base::write::is_stream;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;

/// Where a project keeps its overlay.
pub(crate) const PROJECT_FOLDER: &str = ".yitu/rules";
/// The key of the warning about a table with nothing in it.
pub(super) const EMPTY_TABLE: &str = "rules.empty_table";

/// The folders of rule tables to lay over the built-in ones. A later folder wins.
///
/// Each holds `<pack>/*.ron`.
#[derive(Debug, Clone, Default)]
pub struct Layers {
    project: Option<PathBuf>,
    confined: bool,
    folders: Vec<PathBuf>,
    /// Tables given as text, each with its pack.
    texts: Vec<(String, String)>,
    /// The working folder that relative paths start from, by name: it may be deleted and made again.
    home: Option<PathBuf>,
    /// Temporary folders, each with what stands for it in the names of its tables.
    copies: Vec<(PathBuf, String)>,
}

impl Layers {
    /// No overlay.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the nearest `.yitu/rules/` at or above `working_folder`, if there is one, as the lowest overlay.
    pub fn project(mut self, working_folder: impl Into<PathBuf>) -> Self {
        self.project = Some(working_folder.into());
        self.at_home()
    }

    /// Keeps the project's overlay inside the working folder: none above it, and no link out of it.
    pub(crate) fn confined(mut self) -> Self {
        self.confined = true;
        self
    }

    /// Adds a folder, which must exist, over those before it.
    pub fn folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self.at_home()
    }

    /// Adds a table to `pack` from its RON text. Such tables are one layer, over every folder.
    ///
    /// ```
    /// use yitu::{Layers, Rules};
    ///
    /// let table = r#"(
    ///     fields: {"iced": (kind: Bool)},
    ///     rules: [(id: "tea.iced", phrases: ["iced|加冰"], set: {"iced": true})],
    /// )"#;
    /// let rules = Rules::load(&Layers::new().table("tea", table))?;
    /// assert!(rules.packs().any(|pack| pack == "tea"));
    /// # Ok::<(), yitu::Error>(())
    /// ```
    pub fn table(mut self, pack: impl Into<String>, text: impl Into<String>) -> Self {
        self.texts.push((pack.into(), text.into()));
        self
    }

    /// Names the tables under the temporary folder `root` as `name:path`.
    pub(crate) fn naming(mut self, root: &Path, name: String) -> Self {
        self.copies.push((root.into(), name));
        self
    }

    fn at_home(mut self) -> Self {
        self.home = self.home.or_else(|| std::env::current_dir().ok());
        self
    }

    /// The folders as they stand now, lowest first.
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        let is_home = std::env::current_dir().ok() == self.home;
        let named = self.folders.iter().map(|folder| match &self.home {
            Some(home) if !is_home => home.join(folder),
            _ => folder.clone(),
        });
        // Traces read better, and compare across machines, with a short path.
        let project = self.project_folder().map(|found| match &self.home {
            Some(home) if is_home => found.strip_prefix(home).unwrap_or(&found).into(),
            _ => found,
        });
        project.into_iter().chain(named).collect()
    }

    /// Where the search for the project's overlay starts.
    pub(super) fn working_folder(&self) -> Option<PathBuf> {
        let home = self.home.as_deref().unwrap_or(Path::new(""));
        Some(home.join(self.project.as_ref()?).components().collect())
    }

    /// The nearest overlay, even one that cannot be read: passing it over would drop its rules.
    pub(super) fn project_folder(&self) -> Option<PathBuf> {
        let is_there = |overlay: &PathBuf| match overlay.symlink_metadata() {
            Ok(_) => true,
            Err(cause) => overlay.parent().is_some_and(|parent| {
                let is_shut = cause.kind() != io::ErrorKind::NotFound && parent.is_dir();
                is_shut || broken_link(parent).is_some()
            }),
        };
        self.working_folder()?
            .ancestors()
            .take(if self.confined { 1 } else { usize::MAX })
            .map(|folder| folder.join(PROJECT_FOLDER))
            .find(is_there)
    }

    /// What there is to say of where the project's overlay was looked for, or found.
    fn check_project(&self) -> Option<Problem> {
        let start = self.working_folder()?;
        if start.is_relative() {
            return Some(Problem::error(msg!("rules.no_working_folder")));
        }
        let found = self.project_folder()?;
        let mut passed = start
            .ancestors()
            .take_while(|it| it.join(PROJECT_FOLDER) != found);
        let root = passed.find(|folder| folder.join(".git").exists())?;
        let problem = Problem::warning(msg!("rules.above_repository", root = root.display()));
        Some(problem.in_file(found.display().to_string()))
    }

    /// Reads every table. What cannot be read, or would be passed over, goes into `problems`.
    pub(super) fn read(&self, problems: &mut Vec<Problem>) -> Overlays {
        problems.extend(self.check_project());
        let (mut files, folders) = (Vec::new(), self.folders());
        let of_project = folders.len() - self.folders.len();
        let top = u16::try_from(folders.len() + 1).unwrap_or(u16::MAX);
        for (layer, folder) in (1..).zip(folders) {
            let is_confined = self.confined && usize::from(layer) <= of_project;
            let boundary = self.working_folder().filter(|_| is_confined);
            let boundary = boundary.as_deref();
            if let Some(broken) = folder.ancestors().take(2).find_map(broken_link) {
                problems.push(broken);
                continue;
            }
            for path in entries_within(boundary, &folder, problems) {
                if path.is_dir() {
                    read_pack(&path, layer, boundary, &mut files, problems);
                } else if is_table(&path) {
                    problems.push(
                        Problem::error(msg!("rules.outside_pack"))
                            .in_file(path.display().to_string()),
                    );
                } else if path.extension().is_none() {
                    problems.extend(broken_link(&path));
                }
            }
        }
        for (root, name) in &self.copies {
            for file in &mut files {
                if let Ok(path) = Path::new(&file.source.name).strip_prefix(root) {
                    let name = format!("{name}:{}", path.display());
                    file.source = Arc::new(Source::new(name, &file.source.text));
                }
            }
        }
        for (number, (pack, text)) in (1..).zip(&self.texts) {
            let name = format!("<{pack} table {number}>");
            let source = read_stream(text.as_bytes(), Path::new(&name));
            match source {
                Ok(source) => files.push(Unparsed {
                    pack: pack.clone(),
                    layer: top,
                    source: Arc::new(source),
                }),
                Err(error) => problems.extend(error.problems()),
            }
        }
        Overlays::new(files)
    }
}

fn read_pack(
    folder: &Path,
    layer: u16,
    boundary: Option<&Path>,
    files: &mut Vec<Unparsed>,
    problems: &mut Vec<Problem>,
) {
    let pack = folder.file_name().unwrap_or_default().to_string_lossy();
    for path in entries_within(boundary, folder, problems) {
        let warning = |message| Problem::warning(message).in_file(path.display().to_string());
        if !is_table(&path) {
            problems.extend(looks_like_rules(&path).then(|| warning(msg!("rules.not_read"))));
        } else if is_stream(&path) {
            // Reading a pipe would wait for ever.
            problems.push(warning(msg!("rules.not_read")));
        } else {
            match read_source(&path) {
                Ok(source) if source.text.trim().is_empty() => {
                    problems.push(warning(msg!(EMPTY_TABLE)));
                }
                Ok(source) if let Some(link) = link_as_text(&path, &source.text) => {
                    problems.push(link);
                }
                Ok(source) => files.push(Unparsed {
                    pack: pack.to_string(),
                    layer,
                    source: Arc::new(source),
                }),
                Err(error) => {
                    problems.extend(broken_link(&path).map_or(error.problems(), |it| vec![it]))
                }
            }
        }
    }
}

/// The visible entries of `folder`. A link that leads out of `boundary` is an error, and is not followed.
fn entries_within(
    boundary: Option<&Path>,
    folder: &Path,
    problems: &mut Vec<Problem>,
) -> Vec<PathBuf> {
    let Some(boundary) = boundary.and_then(|folder| folder.canonicalize().ok()) else {
        return visible_entries(folder, problems);
    };
    let is_inside = |path: &Path, problems: &mut Vec<Problem>| {
        let escapes = path
            .canonicalize()
            .is_ok_and(|real| !real.starts_with(&boundary));
        let problem =
            || Problem::error(msg!("rules.outside_root")).in_file(path.display().to_string());
        problems.extend(escapes.then(problem));
        !escapes
    };
    if !is_inside(folder, problems) {
        return Vec::new();
    }
    let mut entries = visible_entries(folder, problems);
    entries.retain(|path| is_inside(path, problems));
    entries
}

pub(crate) fn is_table(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
}

/// Hidden entries are editors' swap files, and the `..data` folders of a mounted ConfigMap.
pub(crate) fn visible_entries(folder: &Path, problems: &mut Vec<Problem>) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.collect::<Result<Vec<_>, _>>());
    let entries = entries.map_err(|source| {
        problems.extend(
            Error::Read {
                path: folder.into(),
                source,
            }
            .problems(),
        )
    });
    let visible = entries
        .into_iter()
        .flatten()
        .filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<PathBuf> = visible.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
