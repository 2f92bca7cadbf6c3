//! `yitu decide`: checking a decision, and asking about a list of problems one round at a time.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::Exit;
use super::context::{Context, Format, read_argument};
use crate::base::error::Error;
use crate::base::layout::table;
use crate::decision::{Agenda, Answer, Step, report};
use crate::pack::text::problem::{Problem, msg};
use crate::parse::conversation::{Conversation, Prompt, hold};
use crate::rules::{Messages, Rules};

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Validate one decision object
    Check {
        /// The decision, as JSON (- for standard input)
        file: PathBuf,
        /// Count warnings as errors
        #[arg(long)]
        strict: bool,
    },
    /// Put problems in order and ask about one at a time
    Plan(PlanArgs),
}

#[derive(Debug, Args)]
pub(super) struct PlanArgs {
    /// The problems, as JSON or YAML (- for standard input)
    file: PathBuf,
    /// Answer the next decision by option id, number or words, or any decision as ID=OPTION (repeatable)
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    answers: Vec<String>,
    /// The number that heads history_append [default: the round's]
    #[arg(long, value_name = "N")]
    iteration: Option<usize>,
}

pub(super) fn run(command: Command, context: &Context) -> Result<Exit, Error> {
    match command {
        Command::Check { file, strict } => check(&file, strict, context),
        Command::Plan(args) => plan(&args, context),
    }
}

fn check(file: &Path, strict: bool, context: &Context) -> Result<Exit, Error> {
    let source = read_argument(file)?;
    let report = report(&source, strict, &context.rules, context.lang());
    if context.format() == Format::Text {
        context.print_diagnostics(&[&report.errors[..], &report.warnings].concat())?;
    }
    let summary = match (report.errors.len(), report.warnings.len()) {
        (0, 0) => msg!("decision.check.clean", file = source.name),
        (0, count) => msg!("decision.check.valid", file = source.name, warnings = count),
        (errors, warnings) => msg!(
            "decision.check.invalid",
            file = source.name,
            errors = errors,
            warnings = warnings
        ),
    };
    context.print(&report, || context.messages().text(summary))?;
    Ok(if report.valid {
        Exit::Done
    } else {
        Exit::Failure
    })
}

fn plan(args: &PlanArgs, context: &Context) -> Result<Exit, Error> {
    let agenda = Agenda::read(&read_argument(&args.file)?, &context.rules)?;
    let context = &context.speaking(agenda.lang());
    let mut deciding = Deciding::new(agenda, context.messages());
    let attended = hold(&mut deciding, &args.answers, || context.person())?;
    let agenda = deciding.agenda;
    let step = agenda.step(args.iteration, context.lang());
    if context.format() == Format::Text {
        context.report(&step.warnings);
    }
    let messages = context.messages();
    context.print(&step, || match &step {
        Step {
            decision: Some(decision),
            ..
        } if !attended => decision.screen(messages) + &messages.label("decision.plan.pending"),
        _ => outcome(&agenda.answers(), step.answers.is_some(), messages),
    })?;
    Ok(if step.decision.is_some() {
        Exit::Pending
    } else {
        Exit::Done
    })
}

fn outcome(answers: &[Answer], complete: bool, messages: Messages<'_>) -> String {
    let heading = match (complete, answers.is_empty()) {
        (true, true) => msg!("decision.plan.empty"),
        (true, false) => msg!("decision.plan.done"),
        (false, true) => msg!("decision.plan.left"),
        (false, false) => msg!("decision.plan.left_midway"),
    };
    let row = |answer: &Answer| {
        let named = format!("{}={}", answer.problem_id, answer.option_id);
        vec![named, answer.description.clone()]
    };
    let rows: Vec<_> = answers.iter().map(row).collect();
    format!("{}\n{}", messages.text(heading), table(&rows, 2))
}

/// A file of problems. Its questions are its own, so no edit to the rules changes them.
struct Deciding<'a> {
    agenda: Agenda<'a>,
    messages: Messages<'a>,
    refusal: Option<Problem>,
}

impl<'a> Deciding<'a> {
    fn new(agenda: Agenda<'a>, messages: Messages<'a>) -> Self {
        Self {
            agenda,
            messages,
            refusal: None,
        }
    }
}

impl Conversation for Deciding<'_> {
    fn take_given(&mut self, answers: &[String]) -> Result<(), Error> {
        self.agenda.answer_all(answers)
    }

    fn prompt(&self) -> Option<Prompt> {
        let decision = self.agenda.decision(None, self.messages.lang)?;
        let count = decision.options.len();
        Some(Prompt {
            screen: decision.screen(self.messages),
            notices: self.messages.diagnose_all(self.refusal.as_slice()),
            question: String::new(),
            line: (self.messages).text(msg!("decision.plan.prompt", count = count)),
        })
    }

    fn take_typed(&mut self, line: &str, _: &Rules) -> Result<bool, Error> {
        let answered = (!line.trim().is_empty()).then(|| self.agenda.answer(line));
        self.refusal = answered.and_then(Result::err).map(Problem::warning);
        Ok(true)
    }
}
