//! `yitu board`: where a BMAD project stands.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use super::context::{Context, Format};
use crate::base::error::Error;
use crate::sprint::{Project, Settings};

/// Which files make the project, and who does its work.
#[derive(Debug, Args)]
pub(super) struct ProjectArgs {
    /// The status file [default: looked for from here up to the repository's root]
    #[arg(long, value_name = "FILE")]
    pub status_file: Option<PathBuf>,
    /// The config.yaml with the defaults [default: _bmad/bso/config.yaml, if there is one]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Who will do the work: bmad, bmad-loop, bmad-assist, bso or your own
    #[arg(long, value_name = "NAME")]
    pub runner: Option<String>,
}

impl ProjectArgs {
    pub fn over(&self, settings: Settings) -> Settings {
        let settings = self
            .status_file
            .iter()
            .fold(settings, Settings::status_file);
        let settings = self.config.iter().fold(settings, Settings::config);
        self.runner.iter().fold(settings, Settings::runner)
    }
}

pub(super) fn run(args: &ProjectArgs, context: &Context) -> Result<Exit, Error> {
    let settings = args.over(Settings::new(".").or_usual_runner());
    let overview = Project::open(&settings, &context.rules)?.overview(context.lang())?;
    if context.format() == Format::Text {
        context.warn(&overview.warnings);
        context.print_screen(&overview.screen(context.messages()))?;
    } else {
        context.print(&overview, String::new)?;
    }
    Ok(Exit::Done)
}
