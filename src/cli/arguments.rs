//! Letting a request's words and flags stand anywhere among the tool's own flags.
//!
//! A pack's flags are not known until its rules are loaded, and a request may begin with `--`, so
//! clap cannot tell the two apart. Whatever is not one of the tool's flags goes behind a `--`.

use std::ffi::OsString;

use clap::{Args, Command};

use super::audit::LogArgs;
use super::batch::Lines;
use crate::pack::Pack;
use crate::precise::takes_value;

/// The commands that take a request.
const TAKE_REQUESTS: [&str; 3] = ["sprint", "parse", "route"];

/// What `sprint`, `route` and `parse` share.
#[derive(Debug, Clone, Default, Args)]
pub(super) struct ReadingArgs {
    /// Show how each word was read, and where each value came from
    #[arg(long)]
    pub explain: bool,
    /// Say how far this rule matched, or what beat it
    #[arg(long, value_name = "RULE", conflicts_with = "batch")]
    pub why_not: Option<String>,
    /// Read one request a line from stdin, and write one JSON line for each
    #[arg(long, value_enum, value_name = "LINES")]
    pub batch: Option<Lines>,
    #[command(flatten)]
    pub log: LogArgs,
}

pub(super) fn reorder(
    root: &Command,
    arguments: impl IntoIterator<Item = OsString>,
) -> Vec<OsString> {
    let mut arguments = arguments.into_iter();
    let mut own: Vec<OsString> = arguments.next().into_iter().collect();
    let (mut command, mut request) = (None, Vec::new());
    while let Some(argument) = arguments.next() {
        let text = argument.to_string_lossy().into_owned();
        match (flag_value_count(root, command, &text), command) {
            (Some(values), _) => {
                own.extend(std::iter::once(argument).chain(arguments.by_ref().take(values)))
            }
            (None, Some(_)) if text == "--" => request.extend(arguments.by_ref()),
            (None, Some(_)) => request.push(argument),
            (None, None) => {
                own.push(argument);
                command = root
                    .find_subcommand(&text)
                    .filter(|_| TAKE_REQUESTS.contains(&text.as_str()));
                if command.is_none() {
                    own.extend(arguments.by_ref());
                }
            }
        }
    }
    own.extend(
        command
            .map(|_| "--".into())
            .into_iter()
            .filter(|_: &OsString| !request.is_empty()),
    );
    own.extend(request);
    own
}

/// If `argument` is a flag of the tool's, how many of the next arguments belong to it.
fn flag_value_count(root: &Command, command: Option<&Command>, argument: &str) -> Option<usize> {
    if ["-h", "--help"].contains(&argument) {
        return Some(0);
    }
    let (name, value) = argument
        .split_once('=')
        .map_or((argument, None), |(name, value)| (name, Some(value)));
    let mut flags = root
        .get_arguments()
        .chain(command.into_iter().flat_map(Command::get_arguments));
    let is_named = |flag: &&clap::Arg| {
        let as_long = name
            .strip_prefix("--")
            .is_some_and(|long| flag.get_long() == Some(long));
        as_long
            || flag
                .get_short()
                .is_some_and(|short| name == format!("-{short}"))
    };
    flags
        .find(is_named)
        .map(|flag| usize::from(value.is_none() && flag.get_action().takes_values()))
}

/// A request given as several arguments. A flag's value keeps its spaces.
pub(super) fn join(words: &[String], pack: &Pack) -> String {
    let before = std::iter::once("").chain(words.iter().map(String::as_str));
    let quoted = |(word, before): (&String, &str)| {
        if word.contains(' ') && takes_value(pack, before) {
            format!("\"{word}\"")
        } else {
            word.clone()
        }
    };
    words
        .iter()
        .zip(before)
        .map(quoted)
        .collect::<Vec<_>>()
        .join(" ")
}
