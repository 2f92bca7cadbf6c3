//! `yitu mcp --audit`: a record of each call that reads what a person typed.

use std::sync::{Mutex, PoisonError};

use rmcp::model::JsonObject;
use serde::Deserialize;
use serde_json::Value;

use crate::audit::log::{Exchange, Log};
use crate::audit::setting::Setting;
use crate::base::error::Error;
use crate::cli::audit::LogArgs;
use crate::rules::Rules;

/// Each such tool, and the argument that holds the words.
const READERS: [(&str, &str); 3] = [
    ("sprint", "request"),
    ("route", "message"),
    ("parse", "text"),
];

pub(super) struct Recorder(Option<Mutex<Log>>);

impl Recorder {
    /// Before the server enters its root, so that the path means what it did in the shell.
    pub fn open(args: &LogArgs) -> Result<Self, Error> {
        let mut args = args.clone();
        args.audit = args
            .audit
            .map(|path| std::path::absolute(&path).unwrap_or(path));
        Ok(Self(args.open("mcp", "", [])?.map(Mutex::new)))
    }

    /// The result of `run`, once it is in the log.
    pub fn record(
        &self,
        tool: &str,
        arguments: &JsonObject,
        rules: &Rules,
        run: impl Fn(&JsonObject) -> Value,
    ) -> Result<Value, Error> {
        let text = |name: &str| arguments.get(name).and_then(Value::as_str);
        let reader = READERS.iter().find(|(name, _)| *name == tool);
        let Some((log, input)) = self
            .0
            .as_ref()
            .zip(reader.and_then(|(_, words)| text(words)))
        else {
            return Ok(run(arguments));
        };
        let is_unexplained = arguments
            .get("explain")
            .is_none_or(|explain| explain == false);
        let mut explained = arguments.clone();
        if is_unexplained {
            explained.insert("explain".into(), true.into());
        }
        let mut result = run(&explained);
        let trace = Vec::deserialize(&result["trace"]).unwrap_or_default();
        if let Some(result) = result.as_object_mut().filter(|_| is_unexplained) {
            result.retain(|key, _| key != "trace" && key != "tally");
        }
        // A call for a pack that does not exist is no request, and could not be replayed.
        let pack = text("pack").unwrap_or(tool);
        if rules.pack(pack).is_ok() {
            let answers = arguments
                .get("answers")
                .and_then(|all| Vec::deserialize(all).ok());
            let answers: Vec<String> = answers.unwrap_or_default();
            let [now, keys, lists] = ["now", "context", "lists"].map(|name| arguments.get(name));
            let context = Setting::new(now, keys, lists)
                .as_given()
                .unwrap_or_default();
            let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
            log.of_pack(pack).append(
                rules,
                Exchange::new(input, &answers).within(&context),
                &result,
                &trace,
            )?;
        }
        Ok(result)
    }
}
