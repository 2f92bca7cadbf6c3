//! `yitu rules diff` and `yitu rules gaps`: replaying a log or a list of requests.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::audit::baseline::Baseline;
use crate::audit::diff::{Diff, Replay};
use crate::audit::gaps;
use crate::audit::requests::Input;
use crate::base::error::Error;
use crate::cli::Exit;
use crate::cli::context::{Context, Format};
use crate::pack::text::problem::{Message, Problem, msg};
use crate::rules::{Layers, Rules};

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
    /// Compare with the built-in rules under this overlay and no other (repeatable)
    #[arg(long, value_name = "DIR", conflicts_with_all = ["baseline", "update"])]
    base: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct GapsArgs {
    /// Audit logs, or lists with a request on each line, as text or {"text": …}; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Replay only this pack's requests, and read a list with it [default for a list: sprint]
    #[arg(long)]
    pack: Option<String>,
    /// How many phrases to show
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
}

pub(super) fn diff(args: &DiffArgs, context: &Context) -> Result<Exit, Error> {
    let replay = Replay::new(&context.rules, args.pack.as_deref(), context.lang())?;
    let inputs = open(&args.files)?;
    let (diff, last_word) = match &args.baseline {
        Some(path) => against_baseline(replay, inputs, path, args.update)?,
        None if args.base.is_empty() => (replay.against_recorded(inputs)?, None),
        None => {
            let base = Rules::load(&args.base.iter().fold(Layers::new(), Layers::folder))?;
            context.report(&base.warnings(context.lang()));
            (replay.against_rules(inputs, &base)?, None)
        }
    };
    if context.format() == Format::Text {
        context.report(&diff.warnings);
    }
    context.print(&diff, || {
        let messages = context.messages();
        let last_word = last_word.map(|message| messages.text(message));
        format!(
            "{}\n{}",
            diff.screen(messages),
            last_word.unwrap_or_default()
        )
    })?;
    let passes = diff.changes.is_empty() || args.update;
    Ok(if passes { Exit::Done } else { Exit::Failure })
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
    if context.format() == Format::Text {
        context.report(&gaps.warnings);
    }
    context.print(&gaps, || gaps.screen(context.messages()))?;
    Ok(Exit::Done)
}

fn open(files: &[PathBuf]) -> Result<Vec<Input>, Error> {
    let open = |path: &PathBuf| {
        if path == Path::new("-") {
            Ok(Input::new("<stdin>", std::io::stdin()))
        } else {
            Input::open(path)
        }
    };
    files.iter().map(open).collect()
}
