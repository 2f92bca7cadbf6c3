//! `yitu template`: checking, filling, rendering, guarding and migrating BMad templates.

mod answers;
mod destination;
mod fill;
mod form;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use schemars::JsonSchema;
use serde::Serialize;

use super::Exit;
use super::context::{Context, Format, read_argument};
use crate::base::error::Error;
use crate::base::report::Report;
use crate::pack::text::problem::{Message, msg};
use crate::pack::text::source::Source;
use crate::template::{self, Input, Mode, Strictness, Template};
pub(super) use destination::Delivered;
use destination::Destination;
pub(super) use fill::Pending;
pub(super) use form::{Documented, Form, Standing};

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Validate templates
    Check(CheckArgs),
    /// Print a commented, blank values file for a template
    Values(FileArgs),
    /// Make a document from a template and its values
    Render(RenderArgs),
    /// Make a document by answering questions at a terminal
    Fill(fill::FillArgs),
    /// Report the edits to a document that a role may not make
    Guard(GuardArgs),
    /// Convert a legacy Markdown template to YAML
    Migrate(FileArgs),
    /// Print a built-in template (sprint-plan or intent-card), to copy and change
    Show(FileArgs),
}

#[derive(Debug, Args)]
pub(super) struct FileArgs {
    /// The template (- for standard input)
    file: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Debug, Args)]
pub(super) struct CheckArgs {
    /// The templates (- for standard input)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Hold to the letter of the BMad specification
    #[arg(long)]
    strict: bool,
    /// Also check that these values fill the template
    #[arg(long, value_name = "FILE")]
    values: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub(super) struct RenderArgs {
    /// The template (- for standard input), or sprint-plan or intent-card
    file: PathBuf,
    /// The values, as YAML or JSON (- for standard input)
    #[arg(long, value_name = "FILE")]
    values: Option<PathBuf>,
    /// Leave a placeholder for each missing value
    #[arg(long)]
    draft: bool,
    /// Write to the template's own output.filename, under the working folder or under -o
    #[arg(long)]
    save: bool,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Debug, Args)]
pub(super) struct GuardArgs {
    /// The template that the document was made from
    template: PathBuf,
    /// Who made the edits, as the template's owner and editors name them
    #[arg(long)]
    role: String,
    /// The document before (- for standard input)
    old: PathBuf,
    /// The document after (- for standard input)
    new: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Skeleton {
    /// A blank values file in YAML, with the template's instructions and choices as comments.
    pub values: String,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Shown {
    /// The template's text.
    template: String,
}

pub(super) fn run(command: Command, context: &Context) -> Result<Exit, Error> {
    match command {
        Command::Check(args) => check(&args, context),
        Command::Values(args) => {
            let values = load(&args.file, context)?.skeleton(context.lang());
            let result = Skeleton { values };
            args.destination
                .deliver(&result, &result.values, &[], &[&args.file], context)
        }
        Command::Render(args) => render(&args, context),
        Command::Fill(args) => fill::run(&args, context),
        Command::Guard(args) => guard(&args, context),
        Command::Migrate(args) => migrate(&args, context),
        Command::Show(args) => {
            let template = read_template(&args.file, context)?.text;
            let result = Shown { template };
            args.destination
                .deliver(&result, &result.template, &[], &[&args.file], context)
        }
    }
}

/// Reads a template named on the command line: a file, `-`, or a built-in template's name.
fn read_template(path: &Path, context: &Context) -> Result<Source, Error> {
    let folder = std::env::current_dir().unwrap_or_default();
    template::named(path, &folder, context.lang()).unwrap_or_else(|| read_argument(path))
}

/// The file that an argument stands for, which for a built-in name may be the project's own version.
fn file_of(path: &Path, context: &Context) -> PathBuf {
    let folder = std::env::current_dir().unwrap_or_default();
    let named = template::named(path, &folder, context.lang()).and_then(Result::ok);
    named.map_or_else(|| path.into(), |source| source.name.into())
}

fn load(path: &Path, context: &Context) -> Result<Template, Error> {
    Template::parse(&Input(read_template(path, context)?), &context.rules)
}

fn input(path: &Path) -> Result<Input, Error> {
    read_argument(path).map(Input)
}

fn check(args: &CheckArgs, context: &Context) -> Result<Exit, Error> {
    let values = args.values.as_deref().map(input).transpose()?;
    let strictness = Strictness::of(args.strict);
    let (rules, lang) = (&context.rules, context.lang());
    let mut diagnostics = Vec::new();
    for file in &args.files {
        diagnostics.extend(match read_template(file, context).map(Input) {
            Ok(it) => template::check(&it, values.as_ref(), strictness, rules, lang).diagnostics(),
            Err(error) => error.diagnostics(rules, lang),
        });
    }
    let report = Report::of(diagnostics);
    let summary = msg!(
        "template.checked",
        files = args.files.len(),
        errors = report.errors.len(),
        warnings = report.warnings.len()
    );
    print_report(&report, summary, context)
}

fn guard(args: &GuardArgs, context: &Context) -> Result<Exit, Error> {
    let template = load(&args.template, context)?;
    let (old, new) = (input(&args.old)?, input(&args.new)?);
    let report = template.guard(&args.role, &old, &new, context.lang())?;
    let summary = match report.errors.len() {
        0 => msg!("template.edits_allowed", role = args.role),
        count => msg!("template.edits_forbidden", role = args.role, count = count),
    };
    print_report(&report, summary, context)
}

fn print_report(report: &Report, summary: Message, context: &Context) -> Result<Exit, Error> {
    if context.format() == Format::Text {
        context.print_diagnostics(&report.diagnostics())?;
    }
    context.print(report, || context.messages().text(summary))?;
    Ok(if report.valid {
        Exit::Done
    } else {
        Exit::Failure
    })
}

fn render(args: &RenderArgs, context: &Context) -> Result<Exit, Error> {
    let template = load(&args.file, context)?;
    let values = template.values(args.values.as_deref().map(input).transpose()?.as_ref())?;
    let mode = if args.draft { Mode::Draft } else { Mode::Final };
    let rendered = template.render_values(&values, mode, context.lang());
    let destination = args
        .destination
        .resolved(args.save, || template.filename(&values));
    match (rendered, destination) {
        (Ok(it), Ok(destination)) => {
            let inputs = [Some(&*args.file), args.values.as_deref()];
            let inputs = Vec::from_iter(inputs.into_iter().flatten());
            destination.deliver(&it, &it.document, &it.warnings, &inputs, context)
        }
        (Err(first), Err(second)) => Err(Error::invalid(
            [first.problems(), second.problems()].concat(),
        )),
        (Err(error), _) | (_, Err(error)) => Err(error),
    }
}

fn migrate(args: &FileArgs, context: &Context) -> Result<Exit, Error> {
    let migrated = template::migrate(&input(&args.file)?, &context.rules, context.lang())?;
    let (text, warnings) = (&migrated.template, &migrated.warnings);
    args.destination
        .deliver(&migrated, text, warnings, &[&args.file], context)
}
