//! `--audit`, and `yitu audit`: explaining logged requests from the log alone.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::Exit;
use super::context::{Context, Format};
use super::output::{Failure, stdout_error};
use crate::audit::account::Logged;
use crate::audit::log::{Author, Log};
use crate::audit::page::Newest;
use crate::audit::query::{self, Query, Searched};
use crate::audit::requests::Input;
use crate::base::error::Error;
use crate::base::layout::printable;
use crate::base::write::{self, Existing, STDIN};
use crate::pack::text::problem::msg;

/// What every command that reads requests takes.
#[derive(Debug, Clone, Default, Args)]
pub(super) struct LogArgs {
    /// Append a JSON line for each request to this log, for `yitu audit`, `rules diff` and `rules gaps`
    #[arg(long, value_name = "FILE")]
    pub audit: Option<PathBuf>,
    /// Names the person or program that asks, in the audit log [default: $YITU_ACTOR]
    #[arg(long, value_name = "NAME")]
    audit_actor: Option<String>,
    /// Names this session in the audit log [default: a new id for each run]
    #[arg(long, value_name = "ID")]
    pub session_id: Option<String>,
}

impl LogArgs {
    /// The audit log, if one was asked for and it is none of the `inputs`. Append to it before printing a result.
    pub fn open<'a>(
        &self,
        command: &'static str,
        pack: &str,
        inputs: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<Option<Log>, Error> {
        let open = |path| {
            write::spare(inputs, path)?;
            let actor = self
                .audit_actor
                .clone()
                .or_else(|| std::env::var("YITU_ACTOR").ok());
            let actor = actor.filter(|name| !name.is_empty());
            Log::open(
                path,
                Author::new(command, self.session_id.as_deref(), actor),
                pack,
            )
        };
        self.audit.as_deref().map(open).transpose()
    }

    /// With a host's own name for the session, unless the flag gives another.
    pub fn in_session(&self, id: Option<&str>) -> Self {
        Self {
            session_id: self.session_id.clone().or(id.map(Into::into)),
            ..self.clone()
        }
    }
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Print how each logged request was read, and where its values came from
    Show(QueryArgs),
    /// Write the requests to one HTML page, with search and charts, that opens offline
    Report(ReportArgs),
}

#[derive(Debug, Args)]
pub(super) struct QueryArgs {
    /// Audit logs, plain or gzipped; - is stdin
    #[arg(value_name = "LOG", required = true)]
    logs: Vec<PathBuf>,
    /// Only requests that came to this value, or have this status, level, pack, command, actor or session_id (repeatable)
    #[arg(long = "where", value_name = "FIELD=VALUE", value_parser = condition)]
    conditions: Vec<(String, String)>,
    /// Only requests in which this rule applied (repeatable)
    #[arg(long = "rule", value_name = "ID")]
    applied: Vec<String>,
    /// Only requests that hold these words (repeatable)
    #[arg(long = "text", value_name = "WORDS")]
    texts: Vec<String>,
    /// From this time: 2026-03-01, 2026-03-01T09:00, 2026-03-01T09:00Z, or 7d for so long ago
    #[arg(long, value_name = "TIME", value_parser = period)]
    since: Option<(Timestamp, Timestamp)>,
    /// Up to this time, or to the end of this day
    #[arg(long, value_name = "TIME", value_parser = period)]
    until: Option<(Timestamp, Timestamp)>,
}

#[derive(Debug, Args)]
pub(super) struct ReportArgs {
    #[command(flatten)]
    query: QueryArgs,
    /// The page to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace it if it exists
    #[arg(long)]
    force: bool,
}

/// What `audit show` prints. The requests are written as they are found.
#[derive(Serialize, JsonSchema)]
pub(super) struct Shown {
    /// In the order of the logs.
    requests: Vec<Logged>,
    #[serde(flatten)]
    searched: Searched,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Reported {
    /// The page.
    file: String,
    /// How many of the requests are on it: the newest.
    shown: usize,
    #[serde(flatten)]
    searched: Searched,
}

fn condition(text: &str) -> Result<(String, String), &'static str> {
    let (field, value) = text.split_once('=').ok_or("expected FIELD=VALUE")?;
    Ok((field.trim().into(), value.trim().into()))
}

fn period(text: &str) -> Result<(Timestamp, Timestamp), &'static str> {
    query::period(text.trim())
        .ok_or("expected 2026-03-01, 2026-03-01T09:00, 2026-03-01T09:00Z or 7d")
}

pub(super) fn run(command: Command, context: &Context) -> Result<Exit, Error> {
    // The tables add only a team's own wording and masks, and a log is wanted most when they are broken.
    let mut context = context.clone();
    match context.load_rules() {
        Err(error) if context.args.require_rules.is_some() => return Err(error),
        Err(_) => context.say(&context.messages().label("audit.rules_unusable")),
        Ok(()) => {}
    }
    match command {
        Command::Show(args) if context.format() == Format::Text => show(&args, &context),
        Command::Show(args) => show_as_json(&args, &context),
        Command::Report(args) => report(&args, &context),
    }
}

impl QueryArgs {
    fn search(
        &self,
        context: &Context,
        each: impl FnMut(Logged) -> Result<(), Error>,
    ) -> Result<Searched, Error> {
        let query = Query {
            conditions: self.conditions.clone(),
            rules: self.applied.clone(),
            texts: self.texts.clone(),
            since: self.since.map(|(first, _)| first),
            until: self.until.map(|(_, last)| last),
        };
        query.search(open(&self.logs)?, &context.rules, context.lang(), each)
    }
}

/// Unlike a whole result, it stops once the reader has seen enough.
fn stream(text: &str) -> Result<(), Error> {
    io::stdout()
        .write_all(printable(text).as_bytes())
        .map_err(stdout_error)
}

fn show(args: &QueryArgs, context: &Context) -> Result<Exit, Error> {
    let messages = context.messages();
    let searched = args.search(context, |logged| stream(&(logged.screen(messages) + "\n")))?;
    context.report(&searched.warnings);
    context.print_text(&messages.text(msg!(
        "audit.shown",
        matched = searched.matched,
        records = searched.records
    )))?;
    Ok(Exit::Done)
}

/// One document, which is also YAML, and is whole even if a log gives out half way.
fn show_as_json(args: &QueryArgs, context: &Context) -> Result<Exit, Error> {
    let mut has_begun = false;
    let searched = args.search(context, |logged| {
        let lead = if std::mem::replace(&mut has_begun, true) {
            ","
        } else {
            r#"{"requests":["#
        };
        stream(&format!("{lead}\n {}", json!(logged)))
    });
    let (rest, exit) = match searched {
        Ok(searched) if has_begun => (json!(searched), Exit::Done),
        Err(error @ Error::Write { .. }) => return Err(error),
        Err(error) if has_begun => {
            let errors = error.diagnostics(&context.rules, context.lang());
            (json!(Failure::new(&errors)), Exit::Failure)
        }
        searched => {
            let shown = Shown {
                requests: Vec::new(),
                searched: searched?,
            };
            return context.print(&shown, String::new).map(|()| Exit::Done);
        }
    };
    stream(&format!(
        "\n ],{}\n",
        rest.to_string().trim_start_matches('{')
    ))?;
    Ok(exit)
}

fn report(args: &ReportArgs, context: &Context) -> Result<Exit, Error> {
    write::spare(&args.query.logs, &args.output)?;
    let mut newest = Newest::default();
    let mut searched = args.query.search(context, |logged| {
        newest.add(&logged);
        Ok(())
    })?;
    let (messages, shown) = (context.messages(), newest.len());
    let (page, left_out) = newest.page(&searched, &context.rules, context.args.lang);
    write::whole(&args.output, page, Existing::of(args.force))?;
    searched
        .warnings
        .extend(messages.diagnose_all(left_out.as_slice()));
    if context.format() == Format::Text {
        context.report(&searched.warnings);
    }
    if write::is_stream(&args.output) {
        return Ok(Exit::Done);
    }
    let file = args.output.display().to_string();
    let written = messages.text(msg!("audit.reported", count = shown, file = file));
    context.print(
        &Reported {
            file,
            shown,
            searched,
        },
        || written,
    )?;
    Ok(Exit::Done)
}

/// Logs or lists of requests, where `-` is standard input.
pub(super) fn open(files: &[PathBuf]) -> Result<Vec<Input>, Error> {
    let open = |path: &PathBuf| {
        if path == Path::new(STDIN) {
            Input::stored(Path::new("<stdin>"), io::stdin())
        } else {
            Input::open(path)
        }
    };
    files.iter().map(open).collect()
}
