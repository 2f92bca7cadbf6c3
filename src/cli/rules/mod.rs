//! `yitu rules`: the rule author's workbench.

mod check;
mod fit;
mod fmt;
mod github;
mod import;
mod junit;
mod list;
mod lookup;
mod replay;
mod scaffold;
mod summary;
mod watch;

use clap::Subcommand;

use super::Exit;
use super::context::Context;
use crate::base::error::Error;
pub(super) use {
    check::Report, fit::Fitted, fmt::Formatted, import::Imported, scaffold::Written, watch::Update,
};

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Show the packs in force, with their fields and rules and where each is written
    List(list::ListArgs),
    /// Show the rules and classes that know a word
    Find(lookup::FindArgs),
    /// Print a rule, a class or any other entry as it is written, with the classes that it uses
    Show(lookup::ShowArgs),
    /// Put tables into one layout, with their word classes sorted
    Fmt(fmt::FmtArgs),
    /// Find errors and likely mistakes in the tables
    Check(check::CheckArgs),
    /// Run the examples in the tables, and files of cases
    Test(check::TestArgs),
    /// Fit weights to labelled sentences, which alone make a working pack
    Fit(fit::FitArgs),
    /// Explain requests as you type them; check, test and explain again on each save
    Watch(watch::WatchArgs),
    /// Start a pack of your own, or an overlay on a built-in one
    New(scaffold::NewArgs),
    /// Write the built-in tables into a folder, to read or to copy from
    Export(scaffold::ExportArgs),
    /// Turn another tool's sentence templates into a pack
    Import(import::ImportArgs),
    /// Replay a log or a list of requests, and show the readings that the rules have changed
    Diff(replay::DiffArgs),
    /// Rank the phrases of a log or a list that no rule matches, and what people corrected
    Gaps(replay::GapsArgs),
}

impl Command {
    /// Whether the overlays must load before it runs. The others load them, or do without.
    pub fn needs_rules(&self) -> bool {
        !matches!(
            self,
            Self::Check(_)
                | Self::Test(_)
                | Self::Watch(_)
                | Self::New(_)
                | Self::Export(_)
                | Self::Fmt(_)
                | Self::Import(_)
                | Self::Fit(_)
        )
    }
}

pub(super) fn run(command: Command, context: &Context) -> Result<Exit, Error> {
    match command {
        Command::List(args) => list::run(&args, context),
        Command::Find(args) => lookup::find(&args, context),
        Command::Show(args) => lookup::show(&args, context),
        Command::Fmt(args) => fmt::run(&args, context),
        Command::Check(args) => check::check(&args, context),
        Command::Test(args) => check::test(&args, context),
        Command::Fit(args) => fit::run(&args, context),
        Command::Watch(args) => watch::run(&args, context),
        Command::New(args) => scaffold::new(&args, context),
        Command::Export(args) => scaffold::export(&args, context),
        Command::Import(args) => import::run(&args, context),
        Command::Diff(args) => replay::diff(&args, context),
        Command::Gaps(args) => replay::gaps(&args, context),
    }
}
