//! What a request is read against: the rules, the config and the status file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::board::{Board, locate};
use super::config::Config;
use super::fields::Fields;
use super::turn::Turn;
use crate::base::error::Error;
use crate::base::files::read_source;
use crate::base::layout::excerpt;
use crate::pack::field::INVALID;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;
use crate::pack::{Pack, Runner};
use crate::parse::request::Request;
use crate::rules::Rules;

/// Where to find a project's files, and what to override in them.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    folder: PathBuf,
    status_file: Option<PathBuf>,
    config: Option<PathBuf>,
    overrides: Vec<String>,
    runner: Option<String>,
    confined: bool,
}

impl Settings {
    /// Looks for the status file and the config from `folder` up to its repository's root.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            ..Self::default()
        }
    }

    /// Reads this status file, and looks for no other.
    pub fn status_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.status_file = Some(path.into());
        self
    }

    /// Reads this `config.yaml`, and looks for no other.
    pub fn config(mut self, path: impl Into<PathBuf>) -> Self {
        self.config = Some(path.into());
        self
    }

    /// Overrides the config with `KEY=VALUE`, where the key is an option's name or its config key.
    pub fn set(mut self, setting: impl Into<String>) -> Self {
        self.overrides.push(setting.into());
        self
    }

    /// Names who will do the work, in place of the rules' default. Only a runner can run one stage alone.
    pub fn runner(mut self, name: impl Into<String>) -> Self {
        self.runner = Some(name.into());
        self
    }

    /// Keeps every search inside the folder, wherever a link or a config may point.
    pub fn confined(mut self) -> Self {
        self.confined = true;
        self
    }

    fn find_config(&self, rules: &Rules) -> Option<PathBuf> {
        let start = self.folder.canonicalize().ok()?;
        let is_allowed = |path: &PathBuf| {
            // A link that leads nowhere is a config that cannot be read, and not the lack of one.
            path.canonicalize().map_or(path.is_symlink(), |real| {
                real.is_file() && (!self.confined || real.starts_with(&start))
            })
        };
        for folder in start.ancestors() {
            let found = rules
                .list("sprint.configs")
                .into_iter()
                .map(|place| folder.join(place))
                .find(is_allowed);
            if found.is_some() || self.confined || folder.join(".git").exists() {
                return found.map(|path| shortened(&path));
            }
        }
        None
    }
}

/// The rules, defaults and stories that sprint requests are read against. Cloning it is cheap.
#[derive(Debug, Clone)]
pub struct Project(pub(super) Arc<Loaded>);

#[derive(Debug)]
pub(super) struct Loaded {
    pub rules: Rules,
    pub pack: Arc<Pack>,
    pub fields: Fields,
    pub config: Config,
    pub runner: Option<Runner>,
    /// A fault of the config or the status file fails each request that needs them.
    pub board: Result<Board, Vec<Problem>>,
    pub files: Vec<PathBuf>,
}

impl Project {
    /// Reads the config and the status file as they are now.
    ///
    /// A fault in either is no error here: each request that needs them fails with it.
    pub fn open(settings: &Settings, rules: &Rules) -> Result<Self, Error> {
        Self::with(rules, settings.runner.as_deref(), |pack, config, files| {
            if let Some(path) = settings
                .config
                .clone()
                .or_else(|| settings.find_config(rules))
            {
                files.push(path.clone());
                let read = read_source(&path).and_then(|source| Ok(config.read(pack, &source)?));
                read.map_err(|error| {
                    Error::invalid(error.problems().into_iter().map(as_config_error).collect())
                })?;
            }
            settings
                .overrides
                .iter()
                .try_for_each(|setting| config.override_with(pack, setting))?;
            let path = match &settings.status_file {
                Some(path) => path.clone(),
                None => {
                    let boundary = settings.confined.then_some(settings.folder.as_path());
                    let located = locate(&settings.folder, &config.search_paths, boundary, rules)?;
                    config.warnings.extend(located.problems);
                    shortened(&located.path)
                }
            };
            files.push(path.clone());
            Board::read(path, rules)
        })
    }

    /// A project of these stories, with the pack's own defaults.
    pub fn of_board(board: Board, rules: &Rules) -> Result<Self, Error> {
        Self::with(rules, None, |_, _, _| Ok(board))
    }

    /// A project with no status file, for reading requests as the rules alone do.
    pub(crate) fn without_board(rules: &Rules) -> Result<Self, Error> {
        Self::with(rules, None, |_, _, _| Err(Error::invalid(Vec::new())))
    }

    /// A request as a session begins by reading it: specs and flags precisely, the rest as prose.
    pub(crate) fn read(&self, text: &str) -> (Request, Result<(), Problem>) {
        let (turn, read) = Turn::read(text, &self.0, 0);
        (turn.request, read)
    }

    fn with(
        rules: &Rules,
        runner: Option<&str>,
        read: impl FnOnce(&Pack, &mut Config, &mut Vec<PathBuf>) -> Result<Board, Error>,
    ) -> Result<Self, Error> {
        let pack = rules.pack(super::PACK)?.clone();
        let runner = runner.or(pack.default_runner.as_deref());
        let runner = runner.map(|name| find_runner(&pack, name)).transpose()?;
        let (mut config, mut files) = (Config::of_pack(&pack), Vec::new());
        let board = read(&pack, &mut config, &mut files).map_err(|error| error.problems());
        Ok(Self(Arc::new(Loaded {
            rules: rules.clone(),
            fields: Fields::of(&pack),
            pack,
            config,
            runner,
            board,
            files,
        })))
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The files that it was read from.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.0.files
    }
}

fn find_runner(pack: &Pack, name: &str) -> Result<Runner, Problem> {
    let names = || pack.runners.iter().map(|runner| runner.name.as_str());
    let found = pack.runners.iter().find(|runner| runner.name == name);
    found.cloned().ok_or_else(|| {
        let known = names().collect::<Vec<_>>().join(", ");
        let message = msg!(
            "rules.unknown_runner",
            value = excerpt(name, 60),
            known = known
        );
        Problem::error(message)
            .kind(INVALID)
            .field("runner")
            .nearest(nearest(name, names()))
    })
}

fn as_config_error(problem: Problem) -> Problem {
    Problem {
        kind: problem.kind.or(Some("config_invalid")),
        ..problem
    }
}

/// A path as it would be typed from the working folder.
fn shortened(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).into()
}
