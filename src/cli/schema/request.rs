//! The schema of a YAML or JSON request, from the fields that its pack declares.

use schemars::{Schema, json_schema};
use serde_json::{Map, Value as Json, json};

use crate::base::lang::Lang;
use crate::pack::Pack;
use crate::pack::field::Field;
use crate::pack::format::table::Kind;
use crate::rules::Rules;

/// No field is required: one that is missing is asked for. Any may also stand under `options`.
pub(super) fn of(pack: &Pack) -> Schema {
    let named = |field: &Field| (field.name.to_string(), of_field(field));
    let fields: Map<String, Json> = pack.fields.iter().map(named).collect();
    let object = |fields| json_schema!({"type": "object", "properties": fields, "additionalProperties": false});
    let mut outer = fields.clone();
    outer.entry("options").or_insert(object(fields).into());
    super::of_input(|_| object(outer))
}

fn of_field(field: &Field) -> Json {
    let mut forms = vec![of_value(field)];
    if !field.keywords.is_empty() {
        forms.push(json!({"enum": field.keywords}));
    }
    if field.is_list && matches!(field.kind, Kind::Int | Kind::Id) {
        forms.push(json!({"type": "string", "pattern": r"^\w+\.\.\w*$"}));
    }
    if field.is_list {
        forms.push(json!({"type": "array", "items": {"anyOf": forms}}));
    }
    let mut schema = match &forms[..] {
        [only] => only.clone(),
        _ => json!({"anyOf": forms}),
    };
    schema["title"] = Rules::builtin()
        .messages(Lang::En)
        .wording(&field.label)
        .into();
    schema
}

fn of_value(field: &Field) -> Json {
    let mut number = json!({"type": "integer"});
    for (name, bound) in [("minimum", field.min), ("maximum", field.max)] {
        if let Some(bound) = bound {
            number[name] = bound.into();
        }
    }
    match &field.kind {
        Kind::Bool => json!({"type": "boolean"}),
        Kind::Int => number,
        Kind::Id => json!({"anyOf": [number, {"type": "string", "pattern": "^[0-9]+[A-Za-z]?$"}]}),
        Kind::Enum(choices) => json!({"enum": choices}),
        // A shape is in Rust's dialect of regular expressions, which a validator may not read.
        Kind::Shape(shape) => json!({"type": "string", "description": shape}),
        Kind::Decimal => {
            number["type"] = "number".into();
            number
        }
        Kind::Duration | Kind::Any => json!({"type": ["number", "string"]}),
        Kind::Date => json!({"type": "string", "format": "date"}),
        Kind::Key | Kind::Text | Kind::Time | Kind::Name | Kind::List(_) => {
            json!({"type": "string"})
        }
    }
}
