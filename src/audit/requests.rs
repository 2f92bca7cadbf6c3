//! Reading requests a line at a time: from an audit log, a baseline, JSON lines or plain text.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use schemars::JsonSchema;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::VERSION;
use super::reading::Reading;
use super::secrets::Secrets;
use super::setting::Setting;
use crate::base::error::Error;
use crate::base::files;
use crate::base::limits::{LOG_FINDINGS, LOG_LINE_BYTES};
use crate::base::lines;
use crate::pack::text::problem::{Message, Problem, msg};

/// The pack of a request that names none.
pub(crate) const DEFAULT_PACK: &str = crate::sprint::PACK;

/// A stream of lines, and the name that people know it by.
pub(crate) struct Input {
    name: PathBuf,
    stream: Box<dyn BufRead>,
    /// A plain request may itself be JSON, so a stream is taken for JSON lines only once something shows it.
    is_json: bool,
}

/// A request to a pack: all that its reading depends on, but for the rules.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
pub(crate) struct Key {
    /// The pack that reads it.
    pub pack: String,
    /// The request.
    pub input: String,
    /// The answers that followed it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answers: Vec<String>,
    #[serde(flatten)]
    pub setting: Setting,
}

impl Key {
    pub fn new(pack: &str, input: &str) -> Self {
        Self {
            pack: pack.into(),
            input: input.into(),
            ..Self::default()
        }
    }

    pub(super) fn masked(&self, secrets: &Secrets) -> Self {
        Self {
            input: secrets.mask(&self.input),
            answers: secrets.mask_each(&self.answers),
            ..self.clone()
        }
    }

    pub(super) fn unanswered(&self) -> Self {
        Self {
            answers: Vec::new(),
            ..self.clone()
        }
    }
}

/// One request, with the reading that was recorded for it, if any.
#[derive(Debug)]
pub(crate) struct Entry<'a> {
    pub key: Key,
    pub reading: Option<Reading>,
    /// The whole line.
    pub text: &'a str,
    /// Whether it is a record of an audit log.
    pub is_audited: bool,
    pub file: &'a Path,
    pub line: usize,
}

/// The lines that held no request.
#[derive(Debug, Default)]
pub(crate) struct Skipped {
    pub count: usize,
    /// A warning for each of the first few.
    pub problems: Vec<Problem>,
}

/// What any JSON line may hold. Other keys are passed over.
#[derive(Default, Deserialize)]
struct Line {
    pack: Option<String>,
    input: Option<String>,
    text: Option<String>,
    #[serde(default, alias = "answer", deserialize_with = "texts")]
    answers: Vec<String>,
    now: Option<Json>,
    context: Option<Json>,
    lists: Option<Json>,
    reading: Option<Reading>,
    time: Option<IgnoredAny>,
}

/// A list may use the same key for something of its own.
fn texts<'de, D: serde::Deserializer<'de>>(json: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::deserialize(Json::deserialize(json)?).unwrap_or_default())
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
    #[serde(rename = "reading")]
    _reading: IgnoredAny,
}

/// Hands `each` every request of `inputs`, or only those of `pack`. Finding none is an error.
pub(crate) fn for_each(
    inputs: Vec<Input>,
    pack: Option<&str>,
    mut each: impl FnMut(Entry<'_>) -> Result<(), Error>,
) -> Result<Skipped, Error> {
    let (mut skipped, mut any) = (Skipped::default(), false);
    let names: Vec<String> = inputs
        .iter()
        .map(|input| input.name.display().to_string())
        .collect();
    for input in inputs {
        input.read(pack.unwrap_or(DEFAULT_PACK), &mut skipped, |entry| {
            if pack.is_some_and(|pack| pack != entry.key.pack) {
                return Ok(());
            }
            any = true;
            each(entry)
        })?;
    }
    if !any {
        // A gate that checked nothing must not pass.
        let nothing = Problem::error(msg!("audit.no_requests")).in_file(names.join(", "));
        skipped.problems.push(nothing);
        return Err(Error::invalid(skipped.problems));
    }
    Ok(skipped)
}

impl Input {
    /// Takes UTF-8, or what a BOM says.
    pub fn new(name: impl Into<PathBuf>, stream: impl Read + 'static) -> Self {
        let name = name.into();
        Self {
            is_json: name.extension().is_some_and(|end| end == "jsonl"),
            name,
            stream: Box::new(lines::of(stream)),
        }
    }

    pub fn open(path: &Path) -> Result<Self, Error> {
        Self::stored(path, files::open(path)?)
    }

    /// A stream that may be read ahead: it may be gzipped, or a log whose first line was cut.
    pub fn stored(name: &Path, stream: impl Read + 'static) -> Result<Self, Error> {
        const GZIP: [u8; 2] = [0x1f, 0x8b];
        let mut stream = BufReader::new(stream);
        let start = stream.fill_buf().map_err(Error::reading(name))?;
        let mut input = if start.starts_with(&GZIP) {
            Self::new(name, MultiGzDecoder::new(stream))
        } else {
            Self::new(name, stream)
        };
        let [mut first, mut second] = [Vec::new(), Vec::new()];
        input.next_line(&mut first, 1)?;
        input.next_line(&mut second, 2)?;
        input.is_json |= serde_json::from_slice::<Versioned>(&second).is_ok();
        first.extend(second);
        input.stream = Box::new(Cursor::new(first).chain(input.stream));
        Ok(input)
    }

    /// Hands `each` every request, as one of `pack` unless it names its own.
    pub fn read(
        mut self,
        pack: &str,
        skipped: &mut Skipped,
        mut each: impl FnMut(Entry<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (mut bytes, mut number) = (Vec::new(), 0);
        while self.next_line(&mut bytes, number + 1)? {
            number += 1;
            let here = |problem| at(problem, &self.name, number);
            match decode(&bytes, &mut self.is_json) {
                Ok(Some(line)) => each(line.entry(pack, &bytes, &self.name, number))?,
                Ok(None) => {}
                Err(problem) if problem.is_error() => return Err(here(problem).into()),
                Err(problem) => skipped.add(here(problem)),
            }
        }
        Ok(())
    }

    fn next_line(&mut self, bytes: &mut Vec<u8>, number: usize) -> Result<bool, Error> {
        bytes.clear();
        let mut limited = self.stream.by_ref().take(LOG_LINE_BYTES as u64 + 1);
        let read = limited.read_until(b'\n', bytes);
        let length = read.map_err(Error::reading(&self.name))?;
        if length > LOG_LINE_BYTES {
            let message = msg!("audit.line_too_long", limit = LOG_LINE_BYTES >> 20);
            return Err(at(Problem::error(message), &self.name, number).into());
        }
        Ok(length > 0)
    }
}

/// A line's request, or `None` for a blank or a comment. A warning costs this line alone.
fn decode(bytes: &[u8], is_json: &mut bool) -> Result<Option<Line>, Problem> {
    let text = lines::text(bytes).ok_or_else(|| Problem::warning(msg!("audit.undecodable")))?;
    let text = text.trim();
    if text.is_empty() || text == "#" || text.starts_with("# ") {
        return Ok(None);
    }
    if !*is_json && text != "{" && !text.starts_with("{\"") && !text.starts_with("{ \"") {
        return Ok(Some(Line::plain(text)));
    }
    if let Ok(Versioned { version, .. }) = serde_json::from_str(text)
        && version > VERSION
    {
        let message = msg!("audit.version", version = version, known = VERSION);
        return Err(Problem::error(message));
    }
    match serde_json::from_str::<Line>(text) {
        Ok(line) if line.input.is_some() || line.text.is_some() => {
            *is_json = true;
            Ok(Some(line))
        }
        Ok(_) if *is_json => Err(Problem::warning(msg!("audit.no_text"))),
        Ok(_) => Ok(Some(Line::plain(text))),
        Err(cause) => Err(Problem::warning(msg!("audit.damaged", cause = cause))),
    }
}

impl Line {
    fn plain(text: &str) -> Self {
        Self {
            text: Some(text.into()),
            ..Self::default()
        }
    }

    fn entry<'a>(self, pack: &str, bytes: &'a [u8], file: &'a Path, line: usize) -> Entry<'a> {
        Entry {
            key: Key {
                pack: self.pack.unwrap_or_else(|| pack.into()),
                input: self.input.or(self.text).unwrap_or_default(),
                answers: self.answers,
                setting: Setting::new(
                    self.now.as_ref(),
                    self.context.as_ref(),
                    self.lists.as_ref(),
                ),
            },
            reading: self.reading,
            text: lines::text(bytes).unwrap_or_default(),
            is_audited: self.time.is_some(),
            file,
            line,
        }
    }
}

impl Entry<'_> {
    pub(super) fn warning(&self, message: Message) -> Problem {
        at(Problem::warning(message), self.file, self.line)
    }

    pub(super) fn error(&self, message: Message) -> Error {
        at(Problem::error(message), self.file, self.line).into()
    }
}

impl Skipped {
    pub(super) fn join(&mut self, other: Self) {
        self.count += other.count;
        self.problems.extend(other.problems);
        self.problems.truncate(LOG_FINDINGS);
    }

    pub(super) fn add(&mut self, problem: Problem) {
        self.count += 1;
        if self.problems.len() < LOG_FINDINGS {
            self.problems.push(problem);
        }
    }
}

fn at(mut problem: Problem, file: &Path, line: usize) -> Problem {
    problem.place.line = Some(line);
    problem.in_file(file.display().to_string())
}
