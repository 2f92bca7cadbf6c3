//! Case files: one JSON object a line, with a request and all that it must give.

use std::mem::take;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::Trial;
use super::expected;
use crate::base::error::Error;
use crate::base::files::read_source;
use crate::base::layout::excerpt;
use crate::base::write::is_stream;
use crate::engine::confidence::Level;
use crate::engine::context::Context;
use crate::pack::intent::INTENT;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::parse::given::{Keys, Lists};
use crate::parse::value::Value;
use crate::parse::{Parsed, Parser, Status};
use crate::rules::layers::visible_entries;
use crate::rules::{Layers, Rules};
use crate::workbench::scorecard::Mark;

/// Cases for one pack.
#[derive(Debug)]
pub(crate) struct CaseFile {
    pub pack: String,
    pub source: Source,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    text: String,
    /// Its intent, or `null` where none may fit.
    #[serde(default, deserialize_with = "present")]
    intent: Option<Option<String>>,
    /// Other intents that can be defended.
    #[serde(default)]
    also: Vec<String>,
    /// Every value that the text states. `null` is as good as leaving a field out. A case with an
    /// `intent` may leave them all unchecked.
    values: Option<IndexMap<String, Option<Value>>>,
    level: Option<Level>,
    status: Option<Status>,
    #[serde(default)]
    answers: Vec<String>,
    /// As in a batch line, like `context` and `lists`.
    now: Option<String>,
    #[serde(default)]
    context: Keys,
    #[serde(default)]
    lists: Lists,
    #[serde(rename = "note", alias = "id", alias = "writer")]
    #[schemars(with = "Option<String>")]
    _note: Option<serde::de::IgnoredAny>,
}

/// Tells a `null` from a key that is left out.
pub(crate) fn present<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<Option<Option<String>>, D::Error> {
    Option::deserialize(from).map(Some)
}

impl CaseFile {
    /// The `<pack>/*.jsonl` files of every overlay, or those of `only` one pack.
    pub fn beside_tables(layers: &Layers, only: Option<&str>) -> Result<Vec<Self>, Error> {
        // Loading the tables has reported any folder that cannot be read.
        let entries = |folder: PathBuf| visible_entries(&folder, &mut Vec::new());
        let paths = layers
            .folders()
            .into_iter()
            .flat_map(entries)
            .flat_map(entries);
        paths
            .filter(|path| {
                path.extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case("jsonl"))
            })
            .filter(|path| !is_stream(path))
            .filter(|path| only.is_none_or(|only| folder_name(path) == only))
            .map(|path| Ok(Self::new(read_source(&path)?, &path, None)))
            .collect()
    }

    /// Cases for `pack`, or else for the pack that their folder is named after.
    pub fn new(source: Source, path: &Path, pack: Option<&str>) -> Self {
        let pack = pack.map_or_else(|| folder_name(path), str::to_owned);
        Self { pack, source }
    }
}

fn folder_name(path: &Path) -> String {
    let path = std::path::absolute(path).unwrap_or_default();
    let name = path.parent().and_then(Path::file_name);
    name.unwrap_or_default().to_string_lossy().into_owned()
}

pub(super) fn run(file: &CaseFile, rules: &Rules, trial: &mut Trial) -> Result<(), Error> {
    let mut parser = Parser::new(rules, &file.pack).map_err(|_| {
        Problem::error(msg!("test.pack_unknown", name = file.pack)).in_file(&file.source.name)
    })?;
    for (number, line) in (1..).zip(file.source.text.lines()) {
        let body = line.trim();
        if body.is_empty() || body.starts_with("//") || body.starts_with('#') {
            continue;
        }
        let faults = match serde_json::from_str::<Case>(body) {
            Ok(mut case) => {
                let marks = trial.marks.entry(file.pack.clone()).or_default();
                let faults = case
                    .faults(&mut parser, marks)
                    .unwrap_or_else(|problem| vec![problem]);
                trial.exercise(&parser.request().reading, &parser.request().pack);
                faults
            }
            Err(error) => vec![bad_line(&error)],
        };
        let place = |fault: Problem| fault.at(&file.source, number, 1);
        trial.count(
            &file.source.name,
            body,
            faults.into_iter().map(place).collect(),
        );
    }
    Ok(())
}

/// serde counts lines within the one that it was given, which would only mislead.
fn bad_line(error: &serde_json::Error) -> Problem {
    let cause = error.to_string().replace(" line 1 column ", " column ");
    Problem::error(msg!("test.bad_case", cause = excerpt(&cause, 200)))
}

impl Case {
    fn faults(
        &mut self,
        parser: &mut Parser,
        marks: &mut Vec<Mark>,
    ) -> Result<Vec<Problem>, Problem> {
        let pack = parser.request().pack.clone();
        let are_checked = self.values.is_some() || self.intent.is_none();
        let fields = pack.fields_by_id().map(|(id, _)| (id, None));
        let mut wanted: IndexMap<_, _> = fields
            .filter(|(id, _)| are_checked && Some(*id) != pack.intents.field)
            .collect();
        if let Some(intent) = &self.intent {
            let intent = intent.clone().map(Value::Text);
            wanted.extend([expected::read(&pack, INTENT, intent.as_ref())?]);
        }
        for (name, value) in self.values.iter().flatten() {
            wanted.extend([expected::read(&pack, name, value.as_ref())?]);
        }
        match Context::new().under(
            self.now.as_deref(),
            take(&mut self.context),
            take(&mut self.lists),
        ) {
            Ok(context) => parser.set_context(context),
            Err(error) => return Ok(error.problems()),
        }
        let first = parser.parse(&self.text);
        let parsed = self
            .answers
            .iter()
            .fold(first, |_, answer| parser.answer(answer));
        if let Some(error) = parsed
            .errors
            .first()
            .filter(|_| self.status != Some(Status::Failure))
        {
            let text = excerpt(&self.text, 80);
            return Err(Problem::error(msg!(
                "test.refused",
                text = text,
                cause = error.message
            )));
        }
        let found = parsed.intent().map(str::to_owned);
        if found.as_ref().is_some_and(|it| self.also.contains(it)) {
            wanted.retain(|id, _| Some(*id) != pack.intents.field);
        }
        let faults = wanted
            .into_iter()
            .filter_map(|one| expected::compare(parser.request(), &one));
        let faults: Vec<Problem> = faults.collect();
        marks.push(Mark {
            is_right: faults.is_empty(),
            level: parsed.confidence.level,
            intents: self.intent.clone().map(|expected| [expected, found]),
        });
        Ok(match faults.is_empty() {
            true => self
                .wrong_outcome(&parsed, &pack.name)
                .into_iter()
                .collect(),
            false => faults,
        })
    }

    fn wrong_outcome(&self, parsed: &Parsed, pack: &str) -> Option<Problem> {
        let level = parsed.confidence.level;
        let (key, expected, found) = match (self.status, self.level) {
            (Some(status), _) if status != parsed.status => (
                "test.wrong_status",
                format!("{status:?}"),
                format!("{:?}", parsed.status),
            ),
            (_, Some(wanted)) if wanted != level => (
                "test.wrong_level",
                wanted.as_str().into(),
                level.as_str().into(),
            ),
            _ => return None,
        };
        Some(Problem::error(msg!(
            key,
            text = excerpt(&self.text, 80),
            expected = expected.to_lowercase(),
            found = found.to_lowercase(),
            pack = pack
        )))
    }
}
