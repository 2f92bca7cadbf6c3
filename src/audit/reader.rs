//! Reading requests of any pack, each as its own command would, with nothing but the rules.

use std::collections::hash_map::{Entry, HashMap};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::reading::{Reading, Reply};
use super::replies::Prompt;
use super::requests::Key;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::parse::value::Value;
use crate::parse::{Parsed, Parser};
use crate::route::{self, Router};
use crate::rules::Rules;
use crate::sprint::{self, Project};
use crate::workbench::why_not::WhyNot;

/// Reads requests under one set of rules.
#[derive(Debug)]
pub(crate) struct Reader {
    rules: Rules,
    engines: HashMap<String, Engine>,
}

/// One request accounted for in full. It serializes as its command's result.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Explained {
    #[serde(flatten)]
    pub result: serde_json::Value,
    /// Why it could not be read, and reminders.
    #[serde(skip)]
    pub diagnostics: Vec<Diagnostic>,
    #[serde(skip)]
    pub screen: String,
}

#[derive(Debug)]
enum Engine {
    /// Sprint has a project too, for it reads specs with a grammar of its own.
    Values(Box<Parser>, Option<Project>),
    Intent(Box<Router>),
}

impl Reader {
    pub fn new(rules: &Rules) -> Self {
        Self {
            rules: rules.clone(),
            engines: HashMap::new(),
        }
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// A pack that these rules lack gives a failed reading, for its loss is a change like any other.
    pub fn read(&mut self, key: &Key) -> Reading {
        let pack = key.pack.as_str();
        let engine = match self.engines.entry(pack.into()) {
            Entry::Occupied(known) => Ok(known.into_mut()),
            Entry::Vacant(new) => {
                Engine::new(&self.rules, pack, Lang::En).map(|made| new.insert(made))
            }
        };
        let mut reading = engine
            .and_then(|engine| engine.read_answered(key, &self.rules))
            .unwrap_or_else(|error| Reading::failed(&error, &self.rules));
        reading.defaults = Some(self.defaults(pack, &reading));
        reading
    }

    /// All of them, whether or not the pack shows them: a changed default changes every run.
    fn defaults(&self, pack: &str, reading: &Reading) -> IndexMap<String, Value> {
        let Ok(pack) = self.rules.pack(pack) else {
            return IndexMap::new();
        };
        let of_fields = pack.fields.iter().filter_map(|field| {
            Some((
                field.name.to_string(),
                Value::of(field, field.default.iter())?,
            ))
        });
        let runner = pack.default_runner.clone();
        let all = of_fields.chain(runner.map(|name| ("runner".into(), Value::Text(name))));
        all.filter(|(name, _)| !reading.values.contains_key(name))
            .collect()
    }
}

/// Explains a request in `lang`.
pub(crate) fn explain(
    rules: &Rules,
    pack: &str,
    text: &str,
    lang: Lang,
) -> Result<Explained, Error> {
    match Engine::new(rules, pack, lang)? {
        Engine::Values(mut parser, project) => {
            let parsed = parse(&mut parser, project.as_ref(), text);
            let screen = parsed.errors.is_empty().then(|| parser.screen(&parsed));
            Ok(Explained {
                result: json!(parsed),
                screen: screen.unwrap_or_default(),
                diagnostics: [parsed.errors, parsed.warnings].concat(),
            })
        }
        Engine::Intent(mut router) => {
            let (routed, messages) = (router.route(text)?, rules.messages(lang));
            let explanation = routed.explanation(text, messages).into_iter();
            Ok(Explained {
                result: json!(routed),
                screen: Vec::from_iter(explanation.chain(routed.summary(messages))).join("\n"),
                diagnostics: routed.warnings,
            })
        }
    }
}

/// What came of the rule `id` in a request.
pub(crate) fn why_not(
    rules: &Rules,
    pack: &str,
    text: &str,
    id: &str,
    lang: Lang,
) -> Result<WhyNot, Error> {
    match Engine::new(rules, pack, lang)? {
        Engine::Values(mut parser, project) => {
            parse(&mut parser, project.as_ref(), text);
            WhyNot::of(id, parser.request(), rules, lang)
        }
        Engine::Intent(mut router) => {
            router.route(text)?;
            WhyNot::of(id, router.request(), rules, lang)
        }
    }
}

impl Engine {
    fn new(rules: &Rules, pack: &str, lang: Lang) -> Result<Self, Error> {
        if pack == route::PACK {
            return Ok(Self::Intent(
                Router::new(rules)?.lang(lang).explain(true).into(),
            ));
        }
        let parser = Parser::new(rules, pack)?.lang(lang).explain(true);
        let project = (pack == sprint::PACK).then(|| Project::without_board(rules));
        Ok(Self::Values(parser.into(), project.transpose()?))
    }

    fn read(&mut self, text: &str) -> Result<Reading, Error> {
        match self {
            Self::Values(parser, project) => Ok(parse(parser, project.as_ref(), text).into()),
            Self::Intent(router) => router.route(text).map(Reading::from),
        }
    }

    fn read_answered(&mut self, key: &Key, rules: &Rules) -> Result<Reading, Error> {
        let Key {
            input: text,
            answers,
            ..
        } = key;
        if let Self::Values(parser, None) = self {
            parser.set_context(key.setting.context()?);
        }
        let mut reading = self.read(text)?;
        match self {
            _ if answers.is_empty() => {}
            Self::Values(_, Some(_)) => {
                let mut prompt = Prompt::new(rules)?;
                for answer in answers {
                    prompt.take(answer, self.read(answer)?, &mut reading);
                }
            }
            Self::Values(parser, None) => reading.answers.extend(answers.iter().map(|answer| {
                let parsed = parser.answer(answer);
                Reply::new(parsed.status, Reading::from(parsed).values)
            })),
            // A route takes its answers all at once.
            Self::Intent(router) => {
                let routed = router.route_answered(text, answers)?;
                let status = routed
                    .decision
                    .as_ref()
                    .map_or("routed", |_| Reply::PENDING);
                reading
                    .answers
                    .push(Reply::new(status, Reading::from(routed).values));
            }
        }
        Ok(reading)
    }
}

fn parse(parser: &mut Parser, project: Option<&Project>, text: &str) -> Parsed {
    match project.map(|project| project.read(text)) {
        Some((request, read)) => parser.adopt(request, read),
        None => parser.parse(text),
    }
}
