//! `yitu schema`: JSON Schemas of results and inputs, generated from their types.

mod catalog;
mod request;
pub(super) mod shapes;

use clap::Args;
use schemars::generate::SchemaSettings;
use schemars::transform::{RestrictFormats, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Serialize;
use serde_json::{Map, json};

use super::Exit;
use super::context::{Context, Format};
use super::output::Failure;
use crate::base::error::Error;
use crate::base::layout::{excerpt, table};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;

/// A type's `json_schema`.
pub(super) type Describe = fn(&mut SchemaGenerator) -> Schema;

#[derive(Debug, Args)]
pub(super) struct SchemaArgs {
    /// A command, for the schema of its result, or another name from the list [default: print the list]
    name: Vec<String>,
}

/// Every schema there is.
#[derive(Serialize, JsonSchema)]
struct Index {
    schemas: Vec<Listed>,
}

#[derive(Serialize, JsonSchema)]
struct Listed {
    name: String,
    description: String,
}

pub(super) fn run(args: &SchemaArgs, context: &Context) -> Result<Exit, Error> {
    let entries = catalog::entries(&context.rules);
    let about = |entry: &catalog::Entry| context.messages().text(&entry.about);
    if args.name.is_empty() {
        let listed = |entry: &catalog::Entry| Listed {
            name: entry.name.clone(),
            description: about(entry),
        };
        let index = Index {
            schemas: entries.iter().map(listed).collect(),
        };
        let row = |listed: &Listed| vec![listed.name.clone(), listed.description.clone()];
        context.print(&index, || {
            table(&Vec::from_iter(index.schemas.iter().map(row)), 0)
        })?;
        return Ok(Exit::Done);
    }
    let name = args.name.join(" ").replace(' ', "-");
    let entry = entries
        .iter()
        .find(|entry| entry.name == name)
        .ok_or_else(|| {
            Problem::error(msg!("schema.unknown", value = excerpt(&name, 60))).nearest(nearest(
                &name,
                entries.iter().map(|entry| entry.name.as_str()),
            ))
        })?;
    let mut schema = entry.schema(&context.rules)?;
    schema.insert("title".into(), name.into());
    schema.insert("description".into(), about(entry).into());
    let mut context = context.clone();
    context.args.format = context
        .args
        .format
        .filter(|format| *format != Format::Text)
        .or(Some(Format::Json));
    context.print(&schema, String::new)?;
    Ok(Exit::Done)
}

/// The schema of something that yitu reads.
pub(super) fn of_input(describe: impl FnOnce(&mut SchemaGenerator) -> Schema) -> Schema {
    generate(SchemaSettings::draft2020_12().for_deserialize(), describe)
}

/// The schema of something that yitu writes. A field that is left out when empty is not required.
fn of_output(describe: impl FnOnce(&mut SchemaGenerator) -> Schema) -> Schema {
    generate(SchemaSettings::draft2020_12().for_serialize(), describe)
}

/// The schema of a command's output: one of its `results`, or the failure that any command may give.
fn of_result(results: &[Describe]) -> Schema {
    of_output(|generator| {
        let mut cases: Vec<Schema> = results.iter().map(|describe| describe(generator)).collect();
        let mut schema = match &mut cases[..] {
            [only] => lift_properties(only),
            _ => json_schema!({"type": "object"}),
        };
        cases.push(generator.subschema_for::<Failure<'_>>());
        schema.insert("anyOf".into(), json!(cases));
        schema
    })
}

/// Moves a result's fields to the top, where readers and code generators look for them.
fn lift_properties(result: &mut Schema) -> Schema {
    let mut properties = result
        .remove("properties")
        .unwrap_or_else(|| Map::new().into());
    if let Some(status) = properties.get_mut("status") {
        *status = json!({"anyOf": [status.take(), {"const": Failure::STATUS}]});
    }
    json_schema!({"type": "object", "properties": properties})
}

fn generate(
    settings: SchemaSettings,
    describe: impl FnOnce(&mut SchemaGenerator) -> Schema,
) -> Schema {
    let mut schema = json_schema!({"$schema": settings.meta_schema});
    let mut generator = settings.into_generator();
    schema
        .ensure_object()
        .append(describe(&mut generator).ensure_object());
    let definitions = generator.take_definitions(true);
    if !definitions.is_empty() {
        schema.insert("$defs".into(), definitions.into());
    }
    // Strict validators refuse Rust's own formats, such as `uint`.
    RestrictFormats::default().transform(&mut schema);
    schema
}
