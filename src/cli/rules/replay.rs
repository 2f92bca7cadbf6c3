//! `yitu rules diff` and `yitu rules gaps`: replaying a log or a list of requests.

use std::path::{Path, PathBuf};

use clap::Args;

use super::github::{self, CiArgs};
use super::summary;
use crate::audit::baseline::Baseline;
use crate::audit::diff::Diff;
use crate::audit::replay::Replay;
use crate::audit::requests::Input;
use crate::audit::revision::{self, Places};
use crate::audit::{gaps, page};
use crate::base::error::Error;
use crate::base::write::{self, Existing};
use crate::cli::Exit;
use crate::cli::audit::open;
use crate::cli::context::{Context, Format};
use crate::pack::text::problem::{Message, Problem, Severity, msg};

#[derive(Debug, Args)]
pub(in crate::cli) struct DiffArgs {
    /// Audit logs, or lists with a request on each line, as text or {"text": …}; - is stdin
    #[arg(value_name = "FILE", required_unless_present = "baseline")]
    files: Vec<PathBuf>,
    /// Replay only this pack's requests, and read a list with it [default for a list: sprint]
    #[arg(long)]
    pack: Option<String>,
    /// Compare with the readings accepted in this file; with no list, replay its own requests
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept the changes: write the readings to the baseline, and exit 0
    #[arg(long, requires = "baseline")]
    update: bool,
    /// Compare with the rules of a git revision, another checkout, or an overlay (repeatable)
    #[arg(long, value_name = "REV|DIR", conflicts_with_all = ["baseline", "update"])]
    base: Vec<PathBuf>,
    /// Also fail on a changed rule that no request exercises
    #[arg(long)]
    strict: bool,
    /// Write the changes to this file as a page, before beside after
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "html")]
    force: bool,
    #[command(flatten)]
    ci: CiArgs,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct GapsArgs {
    /// Audit logs, or lists with a request on each line, as text or {"text": …}; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Replay only this pack's requests, and read a list with it [default for a list: sprint]
    #[arg(long)]
    pack: Option<String>,
    /// How many phrases to show, and how many corrected rules
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Write the corrected requests as cases for `rules test`, to DIR/PACK/corrections.jsonl
    #[arg(long, value_name = "DIR")]
    cases: Option<PathBuf>,
    /// Replace those files if they exist
    #[arg(long, requires = "cases")]
    force: bool,
}

pub(super) fn diff(args: &DiffArgs, context: &Context) -> Result<Exit, Error> {
    let replay = Replay::new(&context.rules, args.pack.as_deref(), context.lang())?;
    for written in args.html.iter().chain(&args.ci.summary) {
        write::spare(args.files.iter().chain(&args.baseline), written)?;
    }
    let places = Places {
        project: !context.args.no_project_rules,
        folders: &context.args.rules,
    };
    let base = (!args.base.is_empty())
        .then(|| revision::load(&args.base, &places))
        .transpose()?;
    let inputs = open(&args.files)?;
    let (diff, last_word) = match (&args.baseline, &base) {
        (Some(path), _) => against_baseline(replay, inputs, path, args.update)?,
        (None, Some(base)) => {
            context.report(&base.warnings(context.lang()));
            (replay.against_rules(inputs, base)?, None)
        }
        (None, None) => (replay.against_recorded(inputs)?, None),
    };
    let has_faults = !diff.changes.is_empty() || args.strict && !diff.unexercised.is_empty();
    let (fails, messages) = (has_faults && !args.update, context.messages());
    if let Some(path) = &args.html {
        let (page, left_out) =
            page::of_diff(&diff, base.as_ref(), &context.rules, context.args.lang);
        write::whole(path, page, Existing::of(args.force))?;
        context.report(&messages.diagnose_all(left_out.as_slice()));
    }
    let severity = if fails {
        Severity::Error
    } else {
        Severity::Note
    };
    let markdown = || summary::of_diff(&diff, fails, messages);
    args.ci.publish(
        || github::of_diff(&diff, severity, messages),
        markdown,
        context,
    )?;
    if context.format() == Format::Text {
        context.report(&diff.warnings);
    }
    context.print(&diff, || {
        // The runner would obey a command that stood in a request.
        let screen = if args.ci.github {
            diff.summary(messages)
        } else {
            diff.screen(messages)
        };
        let last_word = last_word.map(|message| messages.text(message));
        format!("{screen}\n{}", last_word.unwrap_or_default())
    })?;
    Ok(if fails { Exit::Failure } else { Exit::Done })
}

fn against_baseline(
    replay: Replay<'_>,
    inputs: Vec<Input>,
    path: &Path,
    update: bool,
) -> Result<(Diff, Option<Message>), Error> {
    let file = path.display().to_string();
    let baseline = match path.try_exists() {
        Ok(false) if update && !inputs.is_empty() => Baseline::default(),
        Ok(false) => {
            return Err(Problem::error(msg!("diff.no_baseline"))
                .in_file(file)
                .into());
        }
        _ => Baseline::read(Input::open(path)?)?,
    };
    let (diff, accepted) = replay.against_baseline(inputs, baseline)?;
    let last_word = if update {
        accepted.write(path)?;
        Some(msg!("diff.updated", file = file))
    } else {
        (!diff.changes.is_empty()).then(|| msg!("diff.accept"))
    };
    Ok((diff, last_word))
}

pub(super) fn gaps(args: &GapsArgs, context: &Context) -> Result<Exit, Error> {
    let (inputs, pack) = (open(&args.files)?, args.pack.as_deref());
    let gaps = gaps::find(&context.rules, inputs, pack, args.top, context.lang())?;
    if let Some(folder) = &args.cases {
        for (pack, cases) in &gaps.cases {
            let path = folder.join(pack).join("corrections.jsonl");
            write::spare(&args.files, &path)?;
            write::whole(&path, cases, Existing::of(args.force))?;
            let written = msg!(
                "gaps.cases_written",
                count = cases.lines().count(),
                file = path.display()
            );
            context.say(&context.messages().text(written));
        }
        if gaps.cases.is_empty() {
            context.say(&context.messages().label("gaps.no_cases"));
        }
    }
    if context.format() == Format::Text {
        context.report(&gaps.warnings);
    }
    context.print(&gaps, || gaps.screen(context.messages()))?;
    Ok(Exit::Done)
}
