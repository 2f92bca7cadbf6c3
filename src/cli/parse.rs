//! `yitu parse`: the engine alone, for any pack.

use clap::Args;

use super::arguments::{self, ReadingArgs};
use super::context::{Context, Format};
use super::terminal::Terminal;
use super::{Exit, batch, flags};
use crate::audit::log::Exchange;
use crate::base::error::Error;
use crate::base::lang::Lang;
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
    #[command(flatten)]
    reading: ReadingArgs,
}

pub(super) fn run(args: &ParseArgs, context: &Context) -> Result<Exit, Error> {
    let mut parser = new_parser(args, context)?;
    let mut log = args.reading.log.open("parse", &args.pack, [])?;
    if let Some(lines) = args.reading.batch {
        return batch::run(lines, context, |context, line, output| {
            parser.set_rules(&context.rules)?;
            let answers = line.answers.as_ref().unwrap_or(&args.answers);
            if answers.is_empty() && log.is_none() {
                return output.add_with(line, |out| parser.parse_to_json(&line.text, out));
            }
            let parsed = read(&mut parser, &line.text, answers);
            if let Some(log) = &mut log {
                let exchange = Exchange::new(&line.text, answers).id(line.id.as_ref());
                log.append(&context.rules, exchange, &parsed, &parser.request().trace())?;
            }
            output.add(line, &parsed)
        });
    }
    let text = arguments::join(&args.text, &parser.request().pack);
    let context = &mut context.speaking(Lang::of(&text));
    let mut answers = args.answers.clone();
    let mut parsed = read(&mut parser, &text, &answers);
    if let Some(terminal) = (parsed.status == Status::Pending && answers.is_empty())
        .then(|| context.terminal())
        .flatten()
    {
        answers = converse(&mut parser, &mut parsed, terminal, context)?;
    }
    if let Some(log) = &mut log {
        let exchange = Exchange::new(&text, &answers);
        log.append(&context.rules, exchange, &parsed, &parser.request().trace())?;
    }
    flags::name_own(&mut parsed.errors, "parse", &parser.request().pack, context);
    print(&parser, &parsed, &args.reading, context)?;
    Ok(match parsed.status {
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

pub(super) fn read(parser: &mut Parser, text: &str, answers: &[String]) -> Parsed {
    let first = parser.parse(text);
    answers
        .iter()
        .fold(first, |_, answer| parser.answer(answer))
}

/// Asks until nothing is pending. Gives the answers that the result rests on.
fn converse(
    parser: &mut Parser,
    parsed: &mut Parsed,
    mut terminal: Terminal,
    context: &mut Context,
) -> Result<Vec<String>, Error> {
    *context = context.watching_at(&mut terminal)?;
    let (text, mut asked) = (parser.request().text.clone(), Vec::new());
    while let Some(question) = next_question(parsed, context) {
        context.warn(&parsed.warnings);
        context.say(&question);
        let Some(answer) = terminal.ask("> ") else {
            break;
        };
        *parsed = parser.answer(&answer);
        asked.push((question, answer));
        if parsed.status != Status::Rejected && context.refresh() {
            parser.set_rules(&context.rules)?;
            *parsed = parser.parse(&text);
            // An answer holds only for the question that it was given to, which new rules may not ask.
            asked.retain(|(question, answer)| {
                let holds = next_question(parsed, context).as_ref() == Some(question);
                if holds {
                    *parsed = parser.answer(answer);
                }
                holds
            });
        }
    }
    Ok(asked.into_iter().map(|(_, answer)| answer).collect())
}

fn next_question(parsed: &Parsed, context: &Context) -> Option<String> {
    let decision = parsed
        .decision
        .as_ref()
        .map(|decision| decision.screen(context.messages()));
    decision.or_else(|| {
        parsed
            .question
            .as_ref()
            .map(|question| question.prompt.clone())
    })
}

fn print(
    parser: &Parser,
    parsed: &Parsed,
    args: &ReadingArgs,
    context: &Context,
) -> Result<(), Error> {
    if context.format() == Format::Text {
        context.report(&parsed.errors);
        context.warn(&parsed.warnings);
    }
    let result = args.annotate(parsed, Some(parser.request()), context)?;
    context.print(&result, || {
        result.after(screen(parser, parsed, context), context)
    })
}

fn screen(parser: &Parser, parsed: &Parsed, context: &Context) -> String {
    match (parsed.status, next_question(parsed, context)) {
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
