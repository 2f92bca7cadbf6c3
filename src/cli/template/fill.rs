//! `yitu template fill`: the interview at a terminal, and what happens without one.

use std::path::{Path, PathBuf};

use clap::Args;
use schemars::JsonSchema;
use serde::Serialize;

use super::answers::Answers;
use super::destination::Destination;
use super::load;
use crate::base::error::Error;
use crate::cli::Exit;
use crate::cli::context::{Context, Format};
use crate::cli::terminal::Terminal;
use crate::pack::text::problem::msg;
use crate::template::{self, Desk, Ending, Input, Missing, Mode, Template, Values};

#[derive(Debug, Args)]
pub(in crate::cli) struct FillArgs {
    /// The template
    file: PathBuf,
    /// Keep the answers in this file, and go on from those it has [default: ID.values.yaml]
    #[arg(long, value_name = "FILE")]
    values: Option<PathBuf>,
    /// Never pause for review, and leave placeholders for whatever is not answered
    #[arg(long)]
    yolo: bool,
    /// Pause for review even if the template's workflow.mode is yolo
    #[arg(long, conflicts_with = "yolo")]
    interactive: bool,
    /// Write the document even if answers are missing, with placeholders
    #[arg(long)]
    draft: bool,
    #[command(flatten)]
    destination: Destination,
}

/// What programs get when a person has yet to answer.
#[derive(Serialize, JsonSchema)]
pub(in crate::cli) struct Pending<'a> {
    status: &'static str,
    values_file: String,
    missing: &'a [Missing],
}

struct TerminalDesk<'a> {
    terminal: Terminal,
    context: &'a Context,
    answers: Answers<'a>,
}

impl Desk for TerminalDesk<'_> {
    fn tell(&mut self, text: &str) {
        self.context.say(text);
    }

    fn ask(&mut self, prompt: &str) -> Option<String> {
        self.terminal.ask(prompt)
    }

    fn edits(&mut self) -> Result<Option<Input>, Error> {
        self.answers.edits()
    }

    fn save(&mut self, values: &str) -> Result<(), Error> {
        if let Some(copy) = self.answers.save(values)? {
            let message = msg!("template.fill.backed_up", file = copy.display());
            self.tell(&self.context.messages().text(message));
        }
        Ok(())
    }
}

pub(super) fn run(args: &FillArgs, context: &Context) -> Result<Exit, Error> {
    let template = load(&args.file, context)?;
    let answers = &args
        .values
        .clone()
        .unwrap_or_else(|| template.values_filename().into());
    let mut file = Answers::new(answers);
    let saved = file.edits()?;
    let mut values = template.values(saved.as_ref())?;
    values.is_json |= answers
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("json"));
    // Faults in the file come first: saving would drop whatever was not understood.
    template.render_values(&values, Mode::Draft, context.lang())?;
    if saved.is_some() {
        let file = answers.display();
        context.say(
            &context
                .messages()
                .text(msg!("template.fill.resuming", file = file)),
        );
    }

    let mut yolo = args.yolo || template.is_yolo() && !args.interactive;
    if let Some(terminal) = context.terminal() {
        file.is_handwritten = saved.is_some_and(|it| it.0.text != values.to_file());
        let mut desk = TerminalDesk {
            terminal,
            context,
            answers: file,
        };
        match template::interview(&template, &mut values, yolo, &mut desk, context.lang())? {
            Ending::Finished {
                yolo: ended_in_yolo,
            } => yolo = ended_in_yolo,
            Ending::Interrupted => return pending(&template, &values, answers, context),
        }
    }

    let rendered = match template.render_values(&values, Mode::Final, context.lang()) {
        Ok(rendered) => rendered,
        Err(_) if yolo || args.draft => {
            template.render_values(&values, Mode::Draft, context.lang())?
        }
        Err(missing) => {
            if context.format() == Format::Text {
                context.report(&missing.diagnostics(&context.rules, context.lang()));
            }
            return pending(&template, &values, answers, context);
        }
    };
    if !rendered.missing.is_empty() {
        let count = rendered.missing.len();
        context.say(
            &context
                .messages()
                .text(msg!("template.fill.placeholders", count = count)),
        );
    }
    // With no name for the file, the document is printed rather than lost.
    let save = args.destination.is_unset() && rendered.filename.is_some();
    let destination = args
        .destination
        .resolved(save, || template.filename(&values))?;
    let (text, inputs) = (&rendered.document, [&*args.file, answers]);
    destination.deliver(&rendered, text, &rendered.warnings, &inputs, context)
}

fn pending(
    template: &Template,
    values: &Values,
    answers: &Path,
    context: &Context,
) -> Result<Exit, Error> {
    let draft = template.render_values(values, Mode::Draft, context.lang())?;
    let result = Pending {
        status: "pending",
        values_file: answers.display().to_string(),
        missing: &draft.missing,
    };
    let message = msg!("template.fill.pending", file = result.values_file);
    context.print(&result, || context.messages().text(message))?;
    Ok(Exit::Pending)
}
