//! Checking field declarations, and the values that tables give to fields.

use indexmap::IndexSet;

use super::merge::{Draft, Written};
use crate::pack::Shape;
use crate::pack::field::{Field, FieldId};
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::format::table::{FieldDraft, Kind, Literal, Wording};
use crate::pack::intent::{INTENT, IntentId, Intents};
use crate::pack::item::Item;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;
use crate::pack::text::tokens::folded;

/// More would only be a mistake, and a field's id is small.
const MOST_FIELDS: usize = 1000;

pub(super) fn compile(draft: &Draft<'_>, problems: &mut Vec<Problem>) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    // Intents are the values of a field that needs no declaration.
    let (name, value) = (Located::new(INTENT), FieldDraft::default());
    let first = draft.intents.values().flatten().next();
    let undeclared = first
        .filter(|_| !draft.fields.contains_key(INTENT))
        .map(|first| {
            vec![Written {
                file: first.file,
                name: &name,
                value: &value,
            }]
        });
    for layers in draft.fields.values().chain(&undeclared) {
        let Some(top) = layers.last() else { continue };
        if fields.len() == MOST_FIELDS {
            problems.push(top.error(msg!("rules.too_many_fields", limit = MOST_FIELDS)));
            break;
        }
        let field = field(top, layers, draft, problems);
        if let Some(other) = fields
            .iter()
            .find(|other| other.flag.is_some() && other.flag == field.flag)
        {
            problems.push(top.error(msg!(
                "rules.flag_taken",
                name = field.name,
                other = other.name
            )));
        }
        fields.push(field);
    }
    fields
}

fn field(
    top: &Written<'_, FieldDraft>,
    layers: &[Written<'_, FieldDraft>],
    draft: &Draft<'_>,
    problems: &mut Vec<Problem>,
) -> Field {
    // The highest layer that gives a part decides it.
    macro_rules! given {
        ($part:ident) => {
            layers
                .iter()
                .rev()
                .find_map(|layer| layer.value.$part.clone())
        };
    }
    let name = top.name.as_str();
    let mut fault = |message| problems.push(top.error(message));
    let intents = Some(&draft.intents).filter(|intents| name == INTENT && !intents.is_empty());
    let (kind, is_list) = match given!(kind) {
        kind if let Some(intents) = intents => {
            let mut names: IndexSet<String> = intents.keys().map(ToString::to_string).collect();
            if let Some(Kind::Enum(more)) = kind {
                names.extend(more);
            }
            (Kind::Enum(names.into_iter().collect()), false)
        }
        Some(Kind::List(kind)) => (*kind, true),
        kind => (kind.unwrap_or(Kind::Enum(Vec::new())), false),
    };
    if matches!(&kind, Kind::List(_))
        || kind == Kind::Enum(Vec::new())
        || (is_list && kind == Kind::Bool)
    {
        fault(msg!("rules.field_kind", name = name));
    }
    let flag = given!(flag).map_or_else(
        || name.replace('_', "-"),
        |flag| flag.trim_start_matches('-').to_owned(),
    );
    if name.is_empty()
        || ![name, &flag].iter().all(|word| {
            word.chars()
                .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        })
    {
        fault(msg!("rules.field_name", name = name));
    }
    let whole_shape = match &kind {
        Kind::Shape(shape) => Shape::new(0, shape)
            .and_then(|_| Shape::new(0, &format!("^(?:{shape})$")))
            .map_err(|error| fault(msg!("rules.regex", cause = error)))
            .ok(),
        _ => None,
    };
    let negated_into = given!(negated_into).and_then(|other| {
        let id = draft
            .fields
            .get_index_of(other.as_str())
            .map(|index| index as FieldId);
        let unknown = || {
            top.error(msg!("rules.unknown_field", name = other))
                .nearest(nearest(&other, draft.fields.keys().copied()))
        };
        id.ok_or_else(unknown)
            .map_err(|problem| problems.push(problem))
            .ok()
    });
    let value_labels = layers
        .iter()
        .rev()
        .flat_map(|layer| layer.value.value_labels.iter())
        .map(|(value, label)| (value, label));
    let declared = intents
        .into_iter()
        .flat_map(|it| it.values().flatten().rev());
    let intent_labels = declared.filter_map(|it| Some((it.name, it.value.label.as_ref()?)));
    let label = given!(label).unwrap_or_else(|| Wording {
        en: name.into(),
        zh: String::new(),
    });
    let mut field = Field {
        name: name.into(),
        source: top.place(),
        kind,
        is_list,
        whole_shape,
        default: Vec::new(),
        required: given!(required).unwrap_or(false),
        min: given!(min),
        max: given!(max),
        keywords: given!(keywords).unwrap_or_default(),
        subject: given!(subject).unwrap_or(false),
        list: given!(list).unwrap_or_else(|| name.into()),
        costly: Vec::new(),
        negated_into,
        flag: Some(flag).filter(|flag| !flag.is_empty()),
        config: given!(config),
        config_inverted: given!(config_inverted).unwrap_or(false),
        folded_names: [name, &label.en, &label.zh].map(folded),
        label,
        value_labels: value_labels
            .chain(intent_labels)
            .map(|(value, label)| (value.to_string(), label.clone()))
            .collect(),
    };
    let mut checked = |literal: &Literal| {
        let items = items(&field, literal, top.file, top.name);
        items
            .map_err(|problem| problems.push(problem))
            .unwrap_or_default()
    };
    let default = given!(default).iter().flat_map(&mut checked).collect();
    let costly = given!(costly).iter().flatten().flat_map(checked).collect();
    (field.default, field.costly) = (default, costly);
    field
}

/// The id of the field that a table names.
pub(crate) fn find(
    fields: &[Field],
    name: &str,
    file: &File,
    at: &Located,
) -> Result<FieldId, Problem> {
    let names = || fields.iter().map(|field| &*field.name);
    let index = names().position(|known| known == name);
    let unknown = || {
        file.error(at, msg!("rules.unknown_field", name = name))
            .nearest(nearest(name, names()))
    };
    index.map(|index| index as FieldId).ok_or_else(unknown)
}

/// The intent that a table names.
pub(super) fn intent(intents: &Intents, file: &File, name: &Located) -> Result<IntentId, Problem> {
    intents.named(name).ok_or_else(|| {
        let known = intents.all.iter().map(|intent| &*intent.name);
        file.error(name, msg!("rules.unknown_intent", name = name))
            .nearest(nearest(name, known))
    })
}

/// A written value as items of `field`.
pub(crate) fn items(
    field: &Field,
    literal: &Literal,
    file: &File,
    at: &Located,
) -> Result<Vec<Item>, Problem> {
    let members = match literal {
        Literal::List(members) if field.is_list => members.as_slice(),
        _ => std::slice::from_ref(literal),
    };
    let read = |member: &Literal| match member.scalar() {
        Some(value) if field.kind == Kind::Any => Ok(value),
        Some(value) => field.read(&value.to_string()),
        None => Err(field.refusal("[…]")),
    };
    members
        .iter()
        .map(|member| {
            read(member)
                .map(Item::from)
                .map_err(|problem| placed(problem, file, at))
        })
        .collect()
}

/// A field's refusal of a value, as a fault of the table that gave it.
pub(crate) fn placed(problem: Problem, file: &File, at: &Located) -> Problem {
    Problem {
        nearest: problem.nearest,
        ..file.error(at, problem.message)
    }
}
