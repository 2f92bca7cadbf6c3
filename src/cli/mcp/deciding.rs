//! The tools of `yitu decide`.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::json;

use super::root::{Document, Root};
use super::tool::Call;
use crate::base::error::Error;
use crate::base::report::Report;
use crate::cli::context::Context;
use crate::cli::schema::shapes::OpenProblem;
use crate::decision::{Agenda, Step, report};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct PlanCall {
    /// The problems as a list, or the path of a file that has them under `problems`.
    #[schemars(schema_with = "list_or_document")]
    problems: Document,
    /// Every reply of the user's so far, in order: an option's id or number, words, or `ID=OPTION`.
    #[serde(default)]
    answers: Vec<String>,
    /// The number that heads `history_append`, if not the round's.
    iteration: Option<usize>,
}

fn list_or_document(generator: &mut SchemaGenerator) -> Schema {
    json_schema!({"anyOf": [Vec::<OpenProblem>::json_schema(generator), Document::json_schema(generator)]})
}

impl Call for PlanCall {
    type Output = Step;

    fn run(self, root: &Root, context: &Context) -> Result<Step, Error> {
        let problems = match self.problems {
            Document::Data(list) if list.is_array() => Document::Data(json!({"problems": list})),
            document => document,
        };
        let mut agenda = Agenda::read(&root.read(problems, "problems")?, &context.rules)?;
        agenda.answer_all(&self.answers)?;
        Ok(agenda.step(self.iteration, context.speaking(agenda.lang()).lang()))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CheckCall {
    /// The decision object itself, the path of a JSON file, or `{"text": "…"}`.
    decision: Document,
    /// Counts warnings as errors.
    #[serde(default)]
    strict: bool,
}

impl Call for CheckCall {
    type Output = Report;

    fn run(self, root: &Root, context: &Context) -> Result<Report, Error> {
        let decision = root.read(self.decision, "decision")?;
        Ok(report(
            &decision,
            self.strict,
            &context.rules,
            context.lang(),
        ))
    }
}
