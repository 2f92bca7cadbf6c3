//! What every command is given: the global flags and the rules in force.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::cache;
use super::terminal::Terminal;
use crate::base::error::Error;
use crate::base::files;
use crate::base::lang::Lang;
use crate::base::layout::excerpt;
use crate::base::write::STDIN;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::rules::{Layers, LiveRules, Messages, Rules};

#[derive(Debug, Clone, Default, Args)]
#[command(next_help_heading = "Options of every command")]
pub(super) struct GlobalArgs {
    /// How to print the result [default: text]
    #[arg(long, global = true, value_enum)]
    pub format: Option<Format>,
    /// Language of messages [default: the request's, else the locale's]
    #[arg(long, global = true, value_enum)]
    pub lang: Option<Lang>,
    /// Lay the rule tables in DIR/PACK/ over the built-in ones (repeatable; later wins)
    #[arg(long, global = true, value_name = "DIR")]
    pub rules: Vec<PathBuf>,
    /// Leave out the nearest .yitu/rules/
    #[arg(long, global = true)]
    pub no_project_rules: bool,
    /// Fail unless the rules in force have this digest, as a result's `rules` gives it
    #[arg(long, global = true, value_name = "DIGEST")]
    pub require_rules: Option<String>,
    /// Never wait for a person
    #[arg(long, global = true)]
    pub no_input: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, ValueEnum)]
pub(super) enum Format {
    #[default]
    Text,
    Json,
    Yaml,
}

#[derive(Debug, Clone)]
pub(super) struct Context {
    pub args: GlobalArgs,
    pub rules: Rules,
    /// Where newer rules come from, in a command that watches them.
    pub live: Option<LiveRules>,
    /// The working folder of such a command, by name.
    pub home: Option<PathBuf>,
    /// Where the search for the project's rules starts.
    pub folder: PathBuf,
    /// Whether those rules must lie within that folder.
    pub confined: bool,
}

impl Context {
    pub fn new(args: GlobalArgs) -> Self {
        Self {
            args,
            rules: Rules::builtin(),
            live: None,
            home: None,
            folder: ".".into(),
            confined: false,
        }
    }

    /// The overlays that the flags call for.
    pub fn layers(&self) -> Layers {
        let layers = match (self.args.no_project_rules, self.confined) {
            (true, _) => Layers::new(),
            (false, true) => Layers::new().project(&self.folder).confined(),
            (false, false) => Layers::new().project(&self.folder),
        };
        self.args.rules.iter().fold(layers, Layers::folder)
    }

    /// Lays the overlays over the built-in rules. Broken rules fail the command.
    pub fn load_rules(&mut self) -> Result<(), Error> {
        self.rules = Rules::load_through(&self.layers(), cache::users().as_ref())?;
        self.report(&self.rules.warnings(self.lang()));
        self.require(&self.rules)
    }

    /// Refuses rules other than those of `--require-rules`.
    pub fn require(&self, rules: &Rules) -> Result<(), Error> {
        match self.args.require_rules.as_deref().map(str::trim) {
            Some(pin) if !pin.eq_ignore_ascii_case(rules.digest()) => {
                let message = msg!(
                    "rules.not_required",
                    value = excerpt(pin, 40),
                    found = rules.digest()
                );
                Err(Problem::error(message).into())
            }
            _ => Ok(()),
        }
    }

    pub fn format(&self) -> Format {
        self.args.format.unwrap_or_default()
    }

    /// `--lang`, else the locale's language.
    pub fn lang(&self) -> Lang {
        self.args.lang.unwrap_or_else(locale_lang)
    }

    /// This context, speaking `lang` unless `--lang` says otherwise.
    pub fn speaking(&self, lang: Lang) -> Self {
        let mut context = self.clone();
        context.args.lang.get_or_insert(lang);
        context
    }

    pub fn messages(&self) -> Messages<'_> {
        self.rules.messages(self.lang())
    }

    /// The person's terminal, where one may be waited for.
    pub fn terminal(&self) -> Option<Terminal> {
        let attended = std::io::stdin().is_terminal() && std::io::stderr().is_terminal();
        (attended && !self.args.no_input).then(Terminal::open)
    }
}

/// Reads a file named on the command line, where `-` is standard input.
pub(super) fn read_argument(path: &Path) -> Result<Source, Error> {
    if path == Path::new(STDIN) {
        files::read_stream(std::io::stdin().lock(), Path::new("<stdin>"))
    } else {
        files::read_source(path)
    }
}

fn locale_lang() -> Lang {
    let names = ["LC_ALL", "LC_MESSAGES", "LANG"];
    let locale = names
        .into_iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|value| !value.is_empty());
    if locale.is_some_and(|locale| locale.starts_with("zh")) {
        Lang::Zh
    } else {
        Lang::En
    }
}
