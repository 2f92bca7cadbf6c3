//! `yitu parse`: the engine alone, for any pack.

use std::path::PathBuf;

use clap::Args;

use super::arguments::{self, ReadingArgs};
use super::context::{Context, Format};
use super::{Exit, batch, flags};
use crate::audit::log::Exchange;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::layout::excerpt;
use crate::pack::text::problem::{Problem, msg};
use crate::parse::conversation::{Conversation, Parsing, hold};
use crate::parse::{Parsed, Parser, Status};

#[derive(Debug, Args)]
pub(super) struct ParseArgs {
    /// The pack to read with: sprint, or one of your own
    pack: String,
    /// The request: prose, the pack's flags, YAML or JSON
    #[arg(conflicts_with = "batch")]
    text: Vec<String>,
    /// Answer the next decision or question (repeatable)
    #[arg(long = "answer", value_name = "TEXT", allow_hyphen_values = true)]
    answers: Vec<String>,
    /// The local time that relative dates count from, as in 2026-11-07T09:30 [default: the clock's]
    #[arg(long, value_name = "TIME")]
    now: Option<String>,
    /// A key that rules may require, or take a value from (repeatable)
    #[arg(long = "context", value_name = "KEY=VALUE")]
    keys: Vec<String>,
    /// A JSON or YAML file of names, by list (repeatable)
    #[arg(long, value_name = "FILE")]
    lists: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingArgs,
}

impl ParseArgs {
    fn given(&self) -> Result<crate::Context, Error> {
        let mut given = self
            .now
            .as_deref()
            .into_iter()
            .try_fold(crate::Context::new(), crate::Context::now)?;
        for pair in &self.keys {
            let no_value = || Problem::error(msg!("context.pair", value = excerpt(pair, 60)));
            let (key, value) = pair.split_once('=').ok_or_else(no_value)?;
            given = given.set(key.trim(), value.trim());
        }
        self.lists
            .iter()
            .try_fold(given, crate::Context::lists_from)
    }
}

pub(super) fn run(args: &ParseArgs, context: &Context) -> Result<Exit, Error> {
    let mut parser = new_parser(args, context)?;
    let given = args.given()?;
    let mut log = args.reading.log.open("parse", &args.pack, &args.lists)?;
    if let Some(lines) = args.reading.batch {
        let mut is_stale = true;
        return batch::run(lines, context, |context, line, output| {
            parser.set_rules(&context.rules)?;
            if is_stale || line.gives_context() {
                parser.set_context(line.context(&given)?);
                is_stale = line.gives_context();
            }
            let answers = line.answers.as_ref().unwrap_or(&args.answers);
            if answers.is_empty() && log.is_none() {
                return output.add_with(line, |out| parser.parse_to_json(&line.text, out));
            }
            let parsed = read(&mut parser, &line.text, answers)?;
            if let Some(log) = &mut log {
                let exchange = Exchange::new(&line.text, answers).id(line.id.as_ref());
                let exchange = exchange.within(&parser.request().reading.chart.context);
                log.append(&context.rules, exchange, &parsed, &parser.request().trace())?;
            }
            output.add(line, &parsed)
        });
    }
    parser.set_context(given);
    let text = arguments::join(&args.text, &parser.request().pack);
    let context = &context.speaking(Lang::of(&text));
    let mut parsing = Parsing::new(&mut parser, &text);
    hold(&mut parsing, &args.answers, || context.person())?;
    let (answers, request) = (parsing.answers(), parsing.parser.request());
    if let Some(log) = &mut log {
        let exchange = Exchange::new(&text, &answers).within(&request.reading.chart.context);
        log.append(
            parsing.parser.rules(),
            exchange,
            &parsing.parsed,
            &request.trace(),
        )?;
    }
    flags::name_own(&mut parsing.parsed.errors, "parse", &request.pack, context);
    print(&parsing, &args.reading, context)?;
    Ok(match parsing.parsed.status {
        Status::Parsed => Exit::Done,
        Status::Pending => Exit::Pending,
        Status::Rejected => Exit::Rejected,
        Status::Failure => Exit::Failure,
    })
}

fn new_parser(args: &ParseArgs, context: &Context) -> Result<Parser, Error> {
    let parser = Parser::new(&context.rules, &args.pack)?.explain(args.reading.explain);
    Ok(context.args.lang.into_iter().fold(parser, Parser::lang))
}

pub(super) fn read(parser: &mut Parser, text: &str, answers: &[String]) -> Result<Parsed, Error> {
    let mut parsing = Parsing::new(parser, text);
    parsing.take_given(answers)?;
    Ok(parsing.parsed)
}

fn print(parsing: &Parsing<'_>, args: &ReadingArgs, context: &Context) -> Result<(), Error> {
    let Parsing { parser, parsed, .. } = parsing;
    if context.format() == Format::Text {
        context.report(&parsed.errors);
        context.warn(&parsed.warnings);
    }
    let result = args.annotate(parsed, Some(parser.request()), context)?;
    context.print(&result, || result.after(screen(parsing, context), context))
}

fn screen(parsing: &Parsing<'_>, context: &Context) -> String {
    let Parsing { parser, parsed, .. } = parsing;
    match (parsed.status, parsing.question()) {
        (Status::Failure, _) => String::new(),
        (Status::Rejected, _) => context.messages().label("answer.cancelled"),
        (_, None) => parser.screen(parsed),
        (_, Some(question)) => format!(
            "{}\n{}\n{}",
            parser.screen(parsed),
            question.trim_end(),
            context.messages().label("answer.pending")
        ),
    }
}
