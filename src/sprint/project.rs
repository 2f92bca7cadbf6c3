//! What a request is read against: the rules, the config and the status file.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::bmad::{Fence, Install, locate, shortened};
use super::board::Board;
use super::config::Config;
use super::fields::Fields;
use super::names::Lookup;
use super::previous::{Given, Previous};
use super::turn::Turn;
use crate::base::error::Error;
use crate::base::files::read_source;
use crate::base::layout::excerpt;
use crate::pack::field::INVALID;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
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
    needs_runner: bool,
    previous: Option<Given>,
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

    /// Where no runner is named, here or by the rules, takes the one that chooses its own next story: BMAD's commands.
    pub fn or_usual_runner(mut self) -> Self {
        self.needs_runner = true;
        self
    }

    /// Reads an earlier result, in JSON or YAML, for "same options" and "the same again" to refer to.
    pub fn previous(mut self, path: impl Into<PathBuf>) -> Self {
        self.previous = Some(Given::File(path.into()));
        self
    }

    /// The same, from the result's text. Messages call it `name`.
    pub fn previous_text(mut self, name: &str, text: &str) -> Self {
        self.previous = Some(Given::Text(Source::new(name, text)));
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
    pub install: Install,
    pub previous: Option<Previous>,
    /// Whether the status file was given, and so is not one that a runner would find.
    pub names_status_file: bool,
    /// A fault of the config or the status file fails each request that needs them.
    pub board: Result<Board, Vec<Problem>>,
    pub files: Vec<PathBuf>,
    /// Made when prose first needs it.
    lookup: OnceLock<Lookup>,
}

impl Project {
    /// Reads the config and the status file as they are now.
    ///
    /// A fault in either is no error here: each request that needs them fails with it.
    pub fn open(settings: &Settings, rules: &Rules) -> Result<Self, Error> {
        let mut project = Loaded::new(settings, rules)?;
        project.board = project
            .read_files(settings)
            .map_err(|error| error.problems());
        Ok(Self(Arc::new(project)))
    }

    /// A project of these stories, with the pack's own defaults.
    pub fn of_board(board: Board, rules: &Rules) -> Result<Self, Error> {
        let mut project = Loaded::new(&Settings::default(), rules)?;
        project.board = Ok(board);
        Ok(Self(Arc::new(project)))
    }

    /// A project with no status file, for reading requests as the rules alone do.
    pub(crate) fn without_board(rules: &Rules) -> Result<Self, Error> {
        Ok(Self(Arc::new(Loaded::new(&Settings::default(), rules)?)))
    }

    /// A request as a session begins by reading it: specs and flags precisely, the rest as prose.
    pub(crate) fn read(&self, text: &str) -> (Request, Result<(), Problem>) {
        let (turn, read) = Turn::read(text, &self.0, 0);
        (turn.request, read)
    }

    /// Whether its status file was found and read.
    pub(crate) fn has_board(&self) -> bool {
        self.0.board.is_ok()
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The files that it was read from.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.0.files
    }
}

impl Loaded {
    fn new(settings: &Settings, rules: &Rules) -> Result<Self, Error> {
        let pack = rules.pack(super::PACK)?.clone();
        let named = settings
            .runner
            .as_deref()
            .or(pack.default_runner.as_deref());
        let usual = || {
            pack.runners
                .iter()
                .find(|runner| runner.chooses && settings.needs_runner)
                .cloned()
        };
        let previous = settings.previous.as_ref();
        Ok(Self {
            rules: rules.clone(),
            fields: Fields::of(&pack),
            config: Config::of_pack(&pack),
            runner: named
                .map(|name| find_runner(&pack, name))
                .transpose()?
                .or_else(usual),
            install: Install::default(),
            previous: previous
                .map(|given| Previous::read(given, &pack))
                .transpose()?,
            names_status_file: settings.status_file.is_some(),
            board: Err(Vec::new()),
            lookup: OnceLock::new(),
            files: match previous {
                Some(Given::File(path)) => vec![path.clone()],
                _ => Vec::new(),
            },
            pack,
        })
    }

    pub fn lookup(&self, board: &Board) -> &Lookup {
        self.lookup.get_or_init(|| Lookup::new(board))
    }

    fn read_files(&mut self, settings: &Settings) -> Result<Board, Error> {
        let (rules, pack, config) = (&self.rules, &self.pack, &mut self.config);
        if let Some(path) = settings
            .config
            .clone()
            .or_else(|| settings.find_config(rules))
        {
            self.files.push(path.clone());
            let read = read_source(&path).and_then(|source| Ok(config.read(pack, &source)?));
            read.map_err(|error| {
                Error::invalid(error.problems().into_iter().map(as_config_error).collect())
            })?;
        }
        for setting in &settings.overrides {
            config.override_with(pack, setting)?;
        }
        let mut fence = Fence::new(settings.confined.then_some(&settings.folder));
        let path = match &settings.status_file {
            Some(path) => path.clone(),
            None => shortened(&locate(
                &settings.folder,
                &config.search_paths,
                &mut fence,
                rules,
            )?),
        };
        self.files.push(path.clone());
        let mut board = Board::read(&path, rules)?;
        if path.is_file() {
            self.install = Install::read(&path, &settings.folder, &mut board, &mut fence, rules);
        }
        config.warnings.append(&mut fence.warnings);
        self.files.append(&mut fence.read);
        Ok(board)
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
