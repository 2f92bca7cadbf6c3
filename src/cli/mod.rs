//! The command line: arguments, terminal, batch and hosts. The only code that prints.

mod arguments;
mod audit;
mod batch;
mod board;
mod cache;
mod context;
mod decide;
mod flags;
mod fresh;
mod gate;
mod hangup;
mod help;
mod hook;
#[cfg(feature = "mcp")]
mod mcp;
mod output;
mod paint;
mod parse;
mod reload;
mod report;
mod route;
mod rules;
mod schema;
mod sprint;
mod template;
mod terminal;
mod translation;
mod why_not;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::base::error::Error;
use context::{Context, GlobalArgs};

/// Turns what people type, in Chinese, English or both, into validated parameters. Offline.
#[derive(Debug, Parser)]
#[command(name = "yitu", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Turn a sprint request into a confirmed list of stories
    Sprint(sprint::SprintArgs),
    /// Show each epic's progress, the stories in hand, and the next step
    Board(board::ProjectArgs),
    /// Say which workflow a message calls for: dev, fix, analyze, audit, self-fix, chat, resume or other
    Route(route::RouteArgs),
    /// Read a request with any pack, and print the values that it states
    Parse(parse::ParseArgs),
    /// Check, test, list and start rule tables
    #[command(subcommand)]
    Rules(rules::Command),
    /// Explain logged requests, in the terminal or on a page
    #[command(subcommand)]
    Audit(audit::Command),
    /// Check a confirmation, a document or a reply, and write nothing
    #[command(subcommand)]
    Gate(gate::Command),
    /// Check a decision, or ask about problems one at a time
    #[command(subcommand)]
    Decide(decide::Command),
    /// Check, fill, render, guard and migrate BMad templates
    #[command(subcommand)]
    Template(template::Command),
    /// Serve sprint, board, route, parse, decide and template as MCP tools, over stdio
    #[cfg(feature = "mcp")]
    Mcp(mcp::McpArgs),
    /// Add a prompt's route to its context, as a hook of Claude Code, Codex or Gemini CLI
    Hook(hook::HookArgs),
    /// Print the JSON Schema of a result or an input
    Schema(schema::SchemaArgs),
    /// Print a completion script, with the sprint flags of the rules in force
    Completions(help::CompletionsArgs),
}

impl Command {
    /// Whether a host reads its stdout, which must then hold nothing but the host's protocol.
    fn serves_a_host(&self) -> bool {
        match self {
            #[cfg(feature = "mcp")]
            Self::Mcp(_) => true,
            other => matches!(other, Self::Hook(_)),
        }
    }

    /// Whether the overlays must load before it runs. A host first says whose project it is.
    fn needs_rules(&self) -> bool {
        match self {
            Self::Rules(command) => command.needs_rules(),
            Self::Audit(_) => false,
            other => !other.serves_a_host(),
        }
    }
}

/// How a command ended.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Exit {
    Done = 0,
    Failure = 1,
    Usage = 2,
    Pending = 3,
    Rejected = 4,
    Redirected = 5,
}

/// Runs the `yitu` command with this process's arguments.
pub fn main() -> ExitCode {
    let root = Cli::command();
    let arguments = arguments::reorder(&root, std::env::args_os());
    let matches = root.try_get_matches_from(&arguments);
    let mut cli = match matches.and_then(|matches| Cli::from_arg_matches(&matches)) {
        Ok(cli) => cli,
        Err(said) => return ExitCode::from(help::show(said, &arguments) as u8),
    };
    cli.global.format.take_if(|_| cli.command.serves_a_host());
    let mut context = Context::new(cli.global);
    let loaded = if cli.command.needs_rules() {
        context.load_rules()
    } else {
        Ok(())
    };
    let exit = loaded
        .and_then(|()| run(cli.command, &context))
        .unwrap_or_else(|error| context.fail(&error));
    // Freeing the rules piece by piece only delays the end of the process.
    std::mem::forget(context);
    ExitCode::from(exit as u8)
}

fn run(command: Command, context: &Context) -> Result<Exit, Error> {
    match command {
        Command::Sprint(args) => sprint::run(&args, context),
        Command::Board(args) => board::run(&args, context),
        Command::Route(args) => route::run(&args, context),
        Command::Parse(args) => parse::run(&args, context),
        Command::Rules(command) => rules::run(command, context),
        Command::Audit(command) => audit::run(command, context),
        Command::Gate(command) => gate::run(command, context),
        Command::Decide(command) => decide::run(command, context),
        Command::Template(command) => template::run(command, context),
        #[cfg(feature = "mcp")]
        Command::Mcp(args) => mcp::run(&args, context),
        Command::Hook(args) => hook::run(&args, context),
        Command::Schema(args) => schema::run(&args, context),
        Command::Completions(args) => help::completions(&args, context),
    }
}
