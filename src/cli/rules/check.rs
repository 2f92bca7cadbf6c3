//! `yitu rules check` and `yitu rules test`, which report broken tables rather than fail on them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use super::github::CiArgs;
use super::{junit, summary};
use crate::audit::secrets::Secrets;
use crate::base::error::Error;
use crate::cli::context::{Context, Format, read_argument};
use crate::cli::{Exit, flags};
use crate::pack::text::problem::{Problem, Severity};
use crate::rules::Rules;
use crate::workbench::check::lint;
use crate::workbench::report::Findings;
use crate::workbench::scorecard::Scorecard;
use crate::workbench::trial::{CaseFile, Tally, Trial};

#[derive(Debug, Args)]
struct ReportArgs {
    /// Count warnings as errors
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    ci: CiArgs,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct CheckArgs {
    /// Look for likely mistakes only in this pack
    pack: Option<String>,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Debug, Args)]
pub(in crate::cli) struct TestArgs {
    /// Test only this pack
    pack: Option<String>,
    /// Also run this JSONL file of cases, with PACK or else the pack of its folder (repeatable)
    #[arg(long, value_name = "FILE")]
    cases: Vec<PathBuf>,
    /// Write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Serialize, JsonSchema)]
pub(in crate::cli) struct Report {
    status: &'static str,
    #[serde(flatten)]
    tally: Option<Tally>,
    /// How the cases were read, by pack.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    scores: BTreeMap<String, Scorecard>,
    #[serde(flatten)]
    findings: Findings,
}

pub(super) fn check(args: &CheckArgs, context: &Context) -> Result<Exit, Error> {
    let problems = Rules::load(&context.layers())
        .and_then(|rules| {
            context.require(&rules)?;
            let mut problems = lint(&rules, args.pack.as_deref(), own_flags)?;
            problems.extend(Secrets::of(&rules).err());
            Ok(problems)
        })
        .unwrap_or_else(|error| error.problems());
    report("check", problems, None, &args.report, context)
}

pub(super) fn test(args: &TestArgs, context: &Context) -> Result<Exit, Error> {
    let trial = trial(args, context);
    if let Some(path) = &args.junit {
        junit::write(path, trial.as_ref(), context.messages())?;
    }
    match trial {
        Ok(mut trial) => report(
            "test",
            std::mem::take(&mut trial.problems),
            Some(trial),
            &args.report,
            context,
        ),
        Err(error) => report("test", error.problems(), None, &args.report, context),
    }
}

fn trial(args: &TestArgs, context: &Context) -> Result<Trial, Error> {
    let (layers, only) = (context.layers(), args.pack.as_deref());
    let rules = Rules::load(&layers)?;
    context.require(&rules)?;
    let mut cases = CaseFile::beside_tables(&layers, only)?;
    for path in &args.cases {
        let file = CaseFile::new(read_argument(path)?, path, only);
        cases.retain(|other| (&other.pack, &other.source.text) != (&file.pack, &file.source.text));
        cases.push(file);
    }
    Trial::run(&rules, only, &cases)
}

/// The flags that the tool keeps for itself in the commands that read with a pack.
pub(super) fn own_flags(pack: &str) -> Vec<String> {
    ["parse", pack].map(flags::own_flags).concat()
}

fn report(
    command: &str,
    problems: Vec<Problem>,
    trial: Option<Trial>,
    args: &ReportArgs,
    context: &Context,
) -> Result<Exit, Error> {
    let least_failure = if args.strict {
        Severity::Warning
    } else {
        Severity::Error
    };
    let failed = problems
        .iter()
        .any(|problem| problem.severity <= least_failure);
    let messages = context.messages();
    let findings = Findings::new(problems, messages);
    let tally = trial.as_ref().map(|trial| trial.tally);
    let summary = tally.map_or_else(|| findings.summary.clone(), Tally::summary);
    let marks = trial.into_iter().flat_map(|trial| trial.marks);
    let scores = BTreeMap::from_iter(marks.map(|(pack, marks)| (pack, Scorecard::of(&marks))));
    let cards = scores
        .iter()
        .map(|(pack, card)| card.screen(pack, messages) + "\n");
    let cards = String::from_iter(cards);
    let markdown = || {
        summary::of_findings(
            command,
            failed,
            &messages.text(&summary),
            &findings,
            messages,
        )
    };
    args.ci.publish(|| findings.all(), markdown, context)?;
    if !args.ci.github && context.format() == Format::Text {
        context.print_diagnostics(&findings.all())?;
    }
    let (status, exit) = if failed {
        ("failure", Exit::Failure)
    } else {
        ("ok", Exit::Done)
    };
    context.print(
        &Report {
            status,
            tally,
            scores,
            findings,
        },
        || cards + &messages.text(summary),
    )?;
    Ok(exit)
}
