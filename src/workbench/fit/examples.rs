//! Labelled examples: lines of `{"text", "intent"}`, or the records of an audit log.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, Read};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::base::limits::{FIT_BYTES, FIT_EXAMPLES, LOG_LINE_BYTES};
use crate::base::lines::{self, Lines};
use crate::engine::check_length;
use crate::pack::intent::{INTENT, is_intent_name};
use crate::pack::limits::INTENTS;
use crate::pack::text::problem::{Message, Problem, msg};
use crate::pack::text::tokens::spaced;
use crate::workbench::trial::present;

#[derive(Debug)]
pub(super) struct Example {
    pub text: String,
    /// `None` for what is out of scope.
    pub label: Option<String>,
    /// Other labels that can be defended.
    pub also: Vec<String>,
    pub writer: Option<String>,
    /// The label is only what the rules read, and nobody corrected.
    is_presumed: bool,
}

/// The examples for one pack. A text that comes again keeps its last label.
#[derive(Debug, Default)]
pub(crate) struct Examples {
    /// By their folded words, so that no copy of a text can be tested on another.
    pub(super) by_words: BTreeMap<String, Example>,
    /// Each label under its lower case.
    labels: BTreeMap<String, String>,
    bytes: usize,
    /// Records of another pack, or whose intent was never settled.
    pub(super) unsettled: usize,
    /// Texts that a later line gave another label.
    pub(super) relabelled: usize,
}

/// Other keys are passed over.
#[derive(Deserialize)]
struct Line {
    #[serde(alias = "input")]
    text: String,
    #[serde(default, deserialize_with = "present")]
    intent: Option<Option<String>>,
    #[serde(default)]
    also: Vec<String>,
    writer: Option<String>,
    pack: Option<String>,
    result: Option<Value>,
    #[serde(default)]
    answers: Vec<Value>,
}

impl Examples {
    /// Adds those of a file. A broken line is an error, since its label would be lost.
    pub fn read(&mut self, pack: &str, path: &Path, mut stream: Lines) -> Result<(), Error> {
        let mut bytes = Vec::new();
        for number in 1.. {
            bytes.clear();
            let mut limited = stream.by_ref().take(LOG_LINE_BYTES as u64 + 1);
            let read = limited.read_until(b'\n', &mut bytes);
            if read.map_err(Error::reading(path))? == 0 {
                break;
            }
            self.add_line(pack, &bytes).map_err(|message| {
                let mut problem = Problem::error(message);
                problem.place.line = Some(number);
                problem.in_file(path.display().to_string())
            })?;
        }
        Ok(())
    }

    fn add_line(&mut self, pack: &str, bytes: &[u8]) -> Result<(), Message> {
        if bytes.len() > LOG_LINE_BYTES {
            return Err(msg!("audit.line_too_long", limit = LOG_LINE_BYTES >> 20));
        }
        let text = lines::text(bytes)
            .ok_or_else(|| msg!("fit.undecodable"))?
            .trim();
        if text.is_empty() || text.starts_with("//") || text.starts_with('#') {
            return Ok(());
        }
        let line: Line = serde_json::from_str(text).map_err(|cause| {
            let cause = cause.to_string().replace(" line 1 column ", " column ");
            msg!("fit.bad_line", cause = excerpt(&cause, 200))
        })?;
        let label = match (line.intent, &line.result) {
            (Some(label), _) => label,
            (None, None) => return Err(msg!("fit.no_label")),
            (None, Some(result)) => match settled_intent(result) {
                Some(intent) if line.pack.is_none_or(|own| own == pack) => Some(intent.into()),
                _ => {
                    self.unsettled += 1;
                    return Ok(());
                }
            },
        };
        self.add(Example {
            is_presumed: line.result.is_some() && line.answers.is_empty(),
            text: line.text,
            also: line.also,
            writer: line.writer,
            label,
        })
    }

    fn add(&mut self, example: Example) -> Result<(), Message> {
        check_length(&example.text).map_err(|problem| problem.message)?;
        if let Some(label) = &example.label {
            let first = self
                .labels
                .entry(label.to_lowercase())
                .or_insert_with(|| label.clone());
            if !is_intent_name(label) || first != label {
                return Err(msg!("rules.intent_name", name = excerpt(label, 80)));
            }
        }
        self.bytes += example.text.len();
        if self.labels.len() > INTENTS {
            return Err(msg!("rules.too_many_intents", limit = INTENTS));
        }
        if self.by_words.len() >= FIT_EXAMPLES || self.bytes > FIT_BYTES {
            return Err(msg!(
                "fit.too_many",
                limit = FIT_EXAMPLES,
                size = FIT_BYTES >> 20
            ));
        }
        let words = spaced(&example.text);
        if words.trim().is_empty() {
            return Err(msg!("fit.no_text"));
        }
        if let Some(earlier) = self.by_words.get(&words) {
            if example.is_presumed && !earlier.is_presumed {
                return Ok(());
            }
            self.relabelled += usize::from(earlier.label != example.label);
        }
        self.by_words.insert(words, example);
        Ok(())
    }

    /// The labels in use, sorted.
    pub(super) fn labels(&self) -> Vec<&str> {
        let labels = self.by_words.values().filter_map(|it| it.label.as_deref());
        BTreeSet::from_iter(labels).into_iter().collect()
    }
}

/// The intent that a logged request ended with, if it was sure or a person chose it.
fn settled_intent(result: &Value) -> Option<&str> {
    let is_settled = result["confidence"]["level"] == "high" && result["status"] != "rejected";
    result[INTENT].as_str().filter(|_| is_settled)
}
