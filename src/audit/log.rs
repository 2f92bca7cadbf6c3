//! Appending one whole line a request to a log that other processes share.

use std::fs::File;
use std::io::{self, BufRead, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::VERSION;
use super::reader::Reader;
use super::reading::Reading;
use super::requests::Key;
use super::secrets::Secrets;
use super::setting::Setting;
use super::steps::{Phrases, Step, is_answered};
use crate::base::error::Error;
use crate::base::limits::FILE_BYTES;
use crate::base::lines;
use crate::base::write;
use crate::engine::context::Context;
use crate::pack::text::digest;
use crate::pack::text::problem::{Problem, msg};
use crate::parse::trace::TraceEntry;
use crate::parse::value::Value;
use crate::rules::Rules;

/// The log of one run of one command.
#[derive(Debug)]
pub(crate) struct Log {
    path: PathBuf,
    author: Author,
    pack: String,
    scribe: Option<Scribe>,
}

/// Who the records are from.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Author {
    session_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    actor: Option<String>,
    command: &'static str,
}

impl Author {
    pub fn new(command: &'static str, session_id: Option<&str>, actor: Option<String>) -> Self {
        let this_run =
            || digest::short([Timestamp::now().to_string(), std::process::id().to_string()]);
        Self {
            session_id: session_id.map_or_else(this_run, str::to_owned),
            actor,
            command,
        }
    }
}

/// What writing records takes from one set of rules.
#[derive(Debug)]
struct Scribe {
    reader: Reader,
    secrets: Secrets,
    phrases: Phrases,
}

impl Scribe {
    fn new(rules: &Rules) -> Result<Self, Error> {
        Ok(Self {
            reader: Reader::new(rules),
            secrets: Secrets::of(rules)?,
            phrases: Phrases::default(),
        })
    }
}

/// One request, and the replies to what was asked about it.
#[derive(Debug)]
pub(crate) struct Exchange<'a> {
    id: Option<&'a serde_json::Value>,
    input: &'a str,
    answers: &'a [String],
    context: Option<&'a Context>,
}

impl<'a> Exchange<'a> {
    pub fn new(input: &'a str, answers: &'a [String]) -> Self {
        Self {
            id: None,
            input,
            answers,
            context: None,
        }
    }

    /// The time, surroundings and names that it was read with.
    pub fn within(self, context: &'a Context) -> Self {
        Self {
            context: Some(context),
            ..self
        }
    }

    /// The caller's own name for the request.
    pub fn id(self, id: Option<&'a serde_json::Value>) -> Self {
        Self { id, ..self }
    }
}

/// One line of the log. `docs/audit.md` is its manual.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Record<'a> {
    version: u32,
    time: String,
    yitu: &'a str,
    #[serde(flatten)]
    author: &'a Author,
    pack: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a serde_json::Value>,
    input: &'a str,
    answers: &'a [String],
    #[serde(flatten)]
    setting: &'a Setting,
    modifications: Vec<Modification<'a>>,
    result: serde_json::Value,
    trace: Vec<Step>,
    rules: &'a str,
    reading: Reading,
}

/// A value that an answer gave, and not the request.
#[derive(Serialize, JsonSchema)]
struct Modification<'a> {
    field: &'a str,
    value: &'a Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    answer: Option<&'a str>,
}

impl<'a> Modification<'a> {
    fn of(entry: &'a TraceEntry) -> Option<Self> {
        Some(Self {
            field: entry.field.as_deref().filter(|_| is_answered(entry))?,
            value: entry.value.as_ref()?,
            answer: entry.answer_text.as_deref(),
        })
    }
}

impl Log {
    /// Makes the file if need be, so that a log that cannot be kept fails before anyone is asked anything.
    pub fn open(path: &Path, author: Author, pack: &str) -> Result<Self, Error> {
        let log = Self {
            path: path.into(),
            author,
            pack: pack.into(),
            scribe: None,
        };
        write::spare([write::STDIN], path)?;
        let file = write::log(path).map_err(|source| log.failure(source))?;
        if !write::is_stream(path) && !is_log(file) {
            let problem = Problem::error(msg!("audit.not_a_log"));
            return Err(problem.in_file(path.display().to_string()).into());
        }
        Ok(log)
    }

    /// For a host that serves several packs.
    pub fn of_pack(&mut self, pack: &str) -> &mut Self {
        self.pack = pack.into();
        self
    }

    /// Records a request that was served under `rules`.
    pub fn append(
        &mut self,
        rules: &Rules,
        exchange: Exchange<'_>,
        result: &impl Serialize,
        trace: &[TraceEntry],
    ) -> Result<(), Error> {
        let current = self.scribe.take().filter(|it| it.reader.rules().is(rules));
        let mut scribe = current.map_or_else(|| Scribe::new(rules), Ok)?;
        let line = self.line(&mut scribe, exchange, result, trace);
        self.scribe = Some(scribe);
        let written = line.and_then(|line| self.write(&line));
        written.map_err(|source| self.failure(source))
    }

    fn line(
        &self,
        Scribe {
            reader,
            secrets,
            phrases,
        }: &mut Scribe,
        exchange: Exchange<'_>,
        result: &impl Serialize,
        trace: &[TraceEntry],
    ) -> io::Result<Vec<u8>> {
        let mut result = serde_json::to_value(result)?;
        // The trace has a place of its own, whether or not the result was to show it.
        result
            .as_object_mut()
            .map(|result| result.shift_remove("trace"));
        // Read as it is stored, so that a replay agrees.
        let mut key = Key {
            answers: exchange.answers.into(),
            ..Key::new(&self.pack, exchange.input)
        }
        .masked(secrets);
        if let Some(context) = exchange.context {
            let pack = reader.rules().pack(&self.pack).ok().map(|pack| &**pack);
            key.setting = Setting::of(
                context,
                pack,
                &[&key.input, " ", &key.answers.join(" ")].concat(),
            );
        }
        let mut record = serde_json::to_value(Record {
            version: VERSION,
            time: format!("{:.3}", Timestamp::now()),
            yitu: env!("CARGO_PKG_VERSION"),
            author: &self.author,
            pack: &self.pack,
            id: exchange.id,
            input: exchange.input,
            answers: exchange.answers,
            setting: &key.setting,
            modifications: trace.iter().filter_map(Modification::of).collect(),
            result,
            trace: phrases.steps(reader.rules(), &self.pack, trace),
            reading: reader.read(&key),
            rules: reader.rules().digest(),
        })?;
        let reading = record["reading"].take();
        secrets.scrub(&mut record);
        record["reading"] = reading;
        let mut line = serde_json::to_vec(&record)?;
        line.push(b'\n');
        Ok(line)
    }

    fn write(&self, line: &[u8]) -> io::Result<()> {
        // Opened for each line, the log may be rotated under a running batch. Closing unlocks it.
        let mut file = write::log(&self.path)?;
        if write::is_stream(&self.path) {
            return file.write_all(line);
        }
        file.lock()?;
        if ends_mid_line(&mut file)? {
            file.write_all(b"\n")?;
        }
        file.write_all(line)
    }

    fn failure(&self, source: io::Error) -> Error {
        Error::Write {
            path: self.path.clone(),
            source,
        }
    }
}

/// Whether a file is empty, or begins with a record: whole, torn, or after a line that was cut.
fn is_log(file: File) -> bool {
    #[derive(Deserialize)]
    struct Stamped {
        #[serde(rename = "time")]
        _time: IgnoredAny,
        #[serde(rename = "reading")]
        _reading: IgnoredAny,
    }
    let opening = format!(r#"{{"version":{VERSION},"time":""#);
    let opens = |line: &Vec<u8>| opening.bytes().zip(line).all(|(own, found)| own == *found);
    let is_record = |line: &Vec<u8>| {
        lines::text(line).is_some_and(|it| serde_json::from_str::<Stamped>(it).is_ok())
    };
    let lines = lines::of(file.take(FILE_BYTES))
        .split(b'\n')
        .map_while(Result::ok);
    let first: Vec<_> = lines
        .filter(|line| !line.trim_ascii().is_empty())
        .take(2)
        .collect();
    first.iter().all(opens) || first.iter().any(is_record)
}

/// A writer that died, or ran out of room, leaves a line unfinished.
fn ends_mid_line(file: &mut File) -> io::Result<bool> {
    if file.metadata()?.len() == 0 {
        return Ok(false);
    }
    let mut last = [0];
    file.seek(SeekFrom::End(-1))?;
    file.read_exact(&mut last)?;
    Ok(last != *b"\n")
}
