//! `--batch`: one JSON line out for each line in, without waiting for more input.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};

use clap::ValueEnum;
use memchr::{memchr, memrchr};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use super::Exit;
use super::context::Context;
use super::output::{Failure, stdout_error};
use crate::base::error::Error;
use crate::base::layout::printable;
use crate::base::limits::REQUEST_BYTES;
use crate::base::lines;
use crate::pack::text::problem::{Problem, msg};
use crate::parse::given::{Keys, Lists};

/// JSON may spell each byte of a request with six.
const LINE_BYTES: usize = 8 * REQUEST_BYTES;
const BUFFER_BYTES: usize = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Lines {
    /// A request a line
    Text,
    /// A JSON object a line: {"text", "id"?, "answers"?, "expect"?}, and for parse "now", "context" and "lists"
    Jsonl,
}

/// One line of `--batch jsonl`. Other keys are the caller's own, and are passed over.
#[derive(Debug, Default, Deserialize, JsonSchema)]
pub(super) struct Line {
    /// The request.
    pub text: String,
    /// Any value; the result carries it back.
    pub id: Option<serde_json::Value>,
    /// Replies, in order, as with `--answer`.
    #[serde(alias = "answer")]
    pub answers: Option<Vec<String>>,
    /// The digest that the proposal must still have, as with `--expect`.
    #[serde(alias = "expected")]
    pub expect: Option<String>,
    /// For `parse`: the local time that relative dates count from, as with `--now`.
    #[schemars(with = "Option<String>")]
    pub now: Option<Box<RawValue>>,
    /// For `parse`: keys that rules may require or take a value from, as with `--context`.
    #[schemars(with = "Option<Keys>")]
    pub context: Option<Box<RawValue>>,
    /// For `parse`: names, by list, as with `--lists`.
    #[schemars(with = "Option<Lists>")]
    pub lists: Option<Box<RawValue>>,
}

impl Line {
    pub fn gives_context(&self) -> bool {
        self.now.is_some() || self.context.is_some() || self.lists.is_some()
    }

    /// The context that it gives, over `base`. To other commands, these keys are the caller's own.
    pub fn context(&self, base: &crate::Context) -> Result<crate::Context, Error> {
        fn read<T: DeserializeOwned + Default>(
            key: &str,
            raw: Option<&RawValue>,
        ) -> Result<T, Problem> {
            let bad = |cause: serde_json::Error| {
                Problem::error(msg!("batch.bad_line", cause = cause)).field(key)
            };
            raw.map_or_else(
                || Ok(T::default()),
                |raw| serde_json::from_str(raw.get()).map_err(bad),
            )
        }
        let now: Option<String> = read("now", self.now.as_deref())?;
        let (keys, lists) = (
            read("context", self.context.as_deref())?,
            read("lists", self.lists.as_deref())?,
        );
        base.clone().under(now.as_deref(), keys, lists)
    }
}

/// Answers each line of stdin with `serve`, whose context holds the rules as last saved.
///
/// An error is that line's result. A failed write, as of the audit log, also ends the stream.
pub(super) fn run(
    lines: Lines,
    context: &Context,
    mut serve: impl FnMut(&Context, &Line, &mut Output) -> Result<(), Error>,
) -> Result<Exit, Error> {
    let mut context = context.watching()?;
    let mut input = lines::of(io::stdin().lock());
    let mut output = Output::default();
    let (mut bytes, mut line) = (Vec::new(), Line::default());
    while next_lines(&mut input, &mut bytes).map_err(Error::reading("<stdin>"))? {
        context.refresh();
        for bytes in split_lines(&bytes) {
            context.take_up_rules();
            let decoded = decode(lines, bytes, &mut line).map_err(Error::from);
            let decoded = decoded.and_then(|()| context.require(&context.rules));
            if let Err(error) = decoded.and_then(|()| serve(&context, &line, &mut output)) {
                let errors = error.diagnostics(&context.rules, context.lang());
                output.add(
                    &line,
                    &context.with_rule_warnings(json!(Failure::new(&errors))),
                )?;
                if matches!(error, Error::Write { .. }) {
                    context.report(&errors);
                    return output.flush().map(|()| Exit::Failure);
                }
            }
            if output.0.len() >= BUFFER_BYTES {
                output.flush()?;
            }
        }
        output.flush()?;
    }
    Ok(Exit::Done)
}

/// Waits for a line, and takes any others that have come whole with it. Of a line that is too
/// long it keeps enough to show that. `false` at the end of input.
fn next_lines(input: &mut BufReader<impl Read>, bytes: &mut Vec<u8>) -> io::Result<bool> {
    bytes.clear();
    input
        .by_ref()
        .take(LINE_BYTES as u64 + 1)
        .read_until(b'\n', bytes)?;
    if bytes.ends_with(b"\n") {
        let whole = memrchr(b'\n', input.buffer()).map_or(0, |end| end + 1);
        bytes.extend_from_slice(&input.buffer()[..whole]);
        input.consume(whole);
    } else if bytes.len() > LINE_BYTES {
        input.skip_until(b'\n')?;
    }
    Ok(!bytes.is_empty())
}

fn split_lines(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let last = memchr(b'\n', bytes).or(bytes.len().checked_sub(1))?;
        bytes.split_off(..=last)
    })
}

fn decode(lines: Lines, bytes: &[u8], line: &mut Line) -> Result<(), Problem> {
    line.id = None;
    if bytes.len() > LINE_BYTES {
        return Err(Problem::error(msg!(
            "request.too_long",
            limit = REQUEST_BYTES >> 10
        )));
    }
    let text = lines::text(bytes).ok_or_else(|| Problem::error(msg!("batch.undecodable")))?;
    match lines {
        Lines::Text => text.clone_into(&mut line.text),
        Lines::Jsonl => {
            let parsed = serde_json::from_str(text)
                .map_err(|cause| Problem::error(msg!("batch.bad_line", cause = cause)));
            let id = || {
                serde_json::from_str::<serde_json::Value>(text)
                    .ok()
                    .and_then(|value| value.get("id").cloned())
            };
            *line = parsed.inspect_err(|_| line.id = id())?;
        }
    }
    Ok(())
}

/// The lines that have yet to be printed.
#[derive(Default)]
pub(super) struct Output(Vec<u8>);

impl Output {
    pub fn add(&mut self, request: &Line, result: &impl Serialize) -> Result<(), Error> {
        self.add_with(request, |out| serde_json::to_writer(out, result))
    }

    /// Adds the JSON object that `write` gives, with the request's id as its first key.
    pub fn add_with(
        &mut self,
        request: &Line,
        write: impl FnOnce(&mut Vec<u8>) -> serde_json::Result<()>,
    ) -> Result<(), Error> {
        let start = self.0.len();
        if let Err(cause) = write(&mut self.0) {
            self.0.truncate(start);
            return Err(stdout_error(cause.into()));
        }
        if let Some(id) = &request.id {
            self.0
                .splice(start..=start, format!(r#"{{"id":{id},"#).bytes());
        }
        self.0.push(b'\n');
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Error> {
        let mut stdout = io::stdout().lock();
        if stdout.is_terminal() {
            self.0 = printable(&String::from_utf8_lossy(&self.0))
                .as_bytes()
                .into();
        }
        let written = stdout.write_all(&self.0).and_then(|()| stdout.flush());
        self.0.clear();
        written.map_err(stdout_error)
    }
}
