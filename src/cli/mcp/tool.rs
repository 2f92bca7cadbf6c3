//! What the tools have in common: how one is listed, called, and fails.

use std::cell::Cell;
use std::sync::Arc;

use rmcp::model::{self, CallToolResult, JsonObject, ToolAnnotations};
use schemars::{JsonSchema, Schema};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::{Value, json};

use super::audit::Recorder;
use super::root::Root;
use crate::base::error::Error;
use crate::base::layout::excerpt;
use crate::base::limits::MCP_ANSWERS;
use crate::cli::context::Context;
use crate::cli::output::Failure;
use crate::cli::schema::{self, Describe};
use crate::pack::text::problem::{Problem, msg};

/// The arguments of a tool, and the work that they call for.
pub(super) trait Call: DeserializeOwned + JsonSchema {
    type Output: Serialize;

    fn run(self, root: &Root, context: &Context) -> Result<Self::Output, Error>;
}

/// A [`Call`] under its name. Its description is the message `mcp.tool.NAME`.
pub(in crate::cli) struct Tool {
    pub name: &'static str,
    pub input: Describe,
    run: fn(&JsonObject, &Root, &Context) -> Result<Value, Error>,
}

impl Tool {
    pub(super) const fn of<C: Call>(name: &'static str) -> Self {
        Self {
            name,
            input: C::json_schema,
            run: |arguments, root, context| Ok(json!(read::<C>(arguments)?.run(root, context)?)),
        }
    }

    /// Agents pay for this in every conversation, so the schemas of results are left to `yitu schema`.
    pub(super) fn describe(&self, context: &Context) -> model::Tool {
        let (messages, key) = (context.messages(), format!("mcp.tool.{}", self.name));
        let object = |schema: Schema| Arc::new(schema.as_object().cloned().unwrap_or_default());
        let harmless = ToolAnnotations::new()
            .read_only(true)
            .destructive(false)
            .idempotent(true)
            .open_world(false);
        model::Tool::new(
            self.name,
            messages.label(&key),
            object(schema::of_input(self.input)),
        )
        .with_title(messages.label(&format!("{key}.title")))
        .with_annotations(harmless)
    }

    /// Every fault is the tool's error and not the protocol's, so that the agent sees its mend.
    pub(super) fn call(
        &self,
        arguments: &JsonObject,
        root: &Root,
        recorder: &Recorder,
        context: &Context,
    ) -> CallToolResult {
        let failure = |error: Error| {
            json!(Failure::new(
                &error.diagnostics(&context.rules, context.lang())
            ))
        };
        let run = |arguments: &JsonObject| {
            let required = context.require(&context.rules);
            required
                .and_then(|()| (self.run)(arguments, root, context))
                .unwrap_or_else(failure)
        };
        let result = recorder
            .record(self.name, arguments, &context.rules, run)
            .unwrap_or_else(failure);
        let result = context.with_rule_warnings(result);
        if result["status"] == Failure::STATUS {
            CallToolResult::structured_error(result)
        } else {
            CallToolResult::structured(result)
        }
    }
}

fn read<C: Call>(arguments: &JsonObject) -> Result<C, Problem> {
    let answers = arguments.get("answers").and_then(Value::as_array);
    if answers.is_some_and(|answers| answers.len() > MCP_ANSWERS) {
        return Err(
            Problem::error(msg!("mcp.too_many_answers", limit = MCP_ANSWERS)).field("answers"),
        );
    }
    // serde does not say which argument has the wrong type, so note the one in hand.
    let (in_hand, mut rest) = (Cell::new(None), arguments.iter());
    let noted = std::iter::from_fn(|| {
        let next = rest.next().map(|(name, value)| (name.as_str(), value));
        in_hand.set(next.map(|(name, _)| name));
        next
    });
    C::deserialize(MapDeserializer::<_, serde_json::Error>::new(noted)).map_err(|cause| {
        let problem = Problem::error(msg!(
            "mcp.bad_arguments",
            cause = excerpt(&cause.to_string(), 300)
        ));
        in_hand
            .get()
            .map(|name| excerpt(name, 60))
            .into_iter()
            .fold(problem, Problem::field)
    })
}
