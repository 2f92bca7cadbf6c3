//! What is in force: each pack's intents, fields, rules, checks and classes, and where each is written.

use schemars::JsonSchema;
use serde::Serialize;

use super::bench::Bench;
use crate::base::error::Error;
use crate::pack::compile::merge::Written;
use crate::pack::field::{Field, FieldId};
use crate::pack::format::table::Kind;
use crate::pack::{Pack, Role, Rule};
use crate::parse::value::Value;
use crate::rules::Rules;

/// The rules in force.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Listing {
    /// `common` first, whose rules and classes are part of the others too.
    pub packs: Vec<PackListing>,
    /// A digest of the rules in force.
    pub rules: String,
}

/// What one pack's own tables declare.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct PackListing {
    /// The name of its folder.
    pub name: String,
    /// In the order declared.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub intents: Vec<IntentEntry>,
    /// In the order declared.
    pub fields: Vec<FieldEntry>,
    /// By id.
    pub rules: Vec<RuleEntry>,
    /// The rules that are switched off.
    pub disabled: Vec<Entry>,
    /// By id.
    pub checks: Vec<Entry>,
    /// Classes and shapes, once for each table that adds to one.
    pub classes: Vec<Entry>,
}

/// Something that a table declares.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Entry {
    /// Its id or name.
    pub id: String,
    /// `file:line`.
    pub source: String,
    /// 0 for the built-in tables. Overlays count up from 1.
    pub layer: u16,
}

/// An intent, at the highest layer that declares it.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct IntentEntry {
    #[serde(flatten)]
    pub entry: Entry,
    /// The fields that it takes.
    pub fields: Vec<String>,
    /// Those that a request must state.
    pub required: Vec<String>,
}

/// A field, at the highest layer that declares it.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct FieldEntry {
    #[serde(flatten)]
    pub entry: Entry,
    /// As a table writes it.
    pub kind: String,
    /// With its dashes.
    pub flag: Option<String>,
    /// Its value where a request does not state it.
    pub default: Option<Value>,
    /// Whether a request must state it.
    pub required: bool,
}

/// A rule in force.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct RuleEntry {
    #[serde(flatten)]
    pub entry: Entry,
    /// Its cue, doubt, evidence and fixed values. Slots show in its phrases.
    pub effect: String,
    /// As written.
    pub phrases: Vec<String>,
}

impl Listing {
    /// Every pack, or `only` one.
    pub fn of(rules: &Rules, only: Option<&str>) -> Result<Self, Error> {
        Ok(Self {
            packs: Bench::each(rules, only)?
                .iter()
                .map(PackListing::of)
                .collect(),
            rules: rules.digest().into(),
        })
    }
}

impl PackListing {
    fn of(bench: &Bench<'_>) -> Self {
        let (pack, draft) = (&bench.pack, &bench.draft);
        let fields = pack.fields.iter().zip(draft.fields.values());
        let rules = bench.rules().filter(|(_, rule)| bench.owns(rule.file));
        let rules = rules.map(|(id, rule)| RuleEntry {
            entry: Entry::of(rule),
            effect: effect(pack.rule(id), pack),
            phrases: rule.value.phrases.iter().map(ToString::to_string).collect(),
        });
        let mut classes = own(draft.classes.values().flatten(), bench);
        classes.extend(own(draft.shapes.values(), bench));
        let disabled = draft.disabled.values();
        let disabled = disabled.filter(|rule| !draft.rules.contains_key(rule.name.as_str()));
        let name = |&id: &FieldId| pack.field(id).name.to_string();
        let intent = |(index, layers): (usize, &Vec<_>)| {
            let intent = pack.intents.all.get(index)?;
            let fields = pack.fields_by_id().map(|(id, _)| id);
            let own =
                |&id: &FieldId| Some(id) != pack.intents.field && pack.intents.takes(index, id);
            Some(IntentEntry {
                entry: Entry::of(layers.last()?),
                fields: fields.filter(own).map(|id| name(&id)).collect(),
                required: intent.needed.iter().map(name).collect(),
            })
        };
        Self {
            name: pack.name.clone(),
            intents: draft
                .intents
                .values()
                .enumerate()
                .filter_map(intent)
                .collect(),
            fields: fields
                .filter_map(|(field, layers)| {
                    Some(FieldEntry::of(field, Entry::of(layers.last()?)))
                })
                .collect(),
            rules: rules.collect(),
            disabled: disabled.map(Entry::of).collect(),
            checks: own(draft.checks.values(), bench),
            classes,
        }
    }
}

fn own<'w, T: 'w>(all: impl Iterator<Item = &'w Written<'w, T>>, bench: &Bench<'_>) -> Vec<Entry> {
    all.filter(|written| bench.owns(written.file))
        .map(Entry::of)
        .collect()
}

impl Entry {
    fn of<T>(written: &Written<'_, T>) -> Self {
        Self {
            id: written.name.to_string(),
            source: written.place(),
            layer: written.file.layer,
        }
    }
}

impl FieldEntry {
    fn of(field: &Field, entry: Entry) -> Self {
        let kind = match &field.kind {
            Kind::Enum(values) => format!("Enum({})", values.join("|")),
            Kind::Shape(regex) => format!("Shape({regex})"),
            kind => format!("{kind:?}"),
        };
        Self {
            entry,
            kind: if field.is_list {
                format!("List({kind})")
            } else {
                kind
            },
            flag: field.flag.as_ref().map(|flag| format!("--{flag}")),
            default: Value::of(field, field.default.iter()),
            required: field.required,
        }
    }
}

fn effect(rule: &Rule, pack: &Pack) -> String {
    let cue = match rule.role {
        Role::Cue(cue) if rule.intent.is_none() => Some(format!("cue: {cue:?}")),
        _ => None,
    };
    let doubt = rule
        .doubt
        .map(|cause| format!("doubt: {}", pack.penalty(cause).name));
    let sets = rule
        .sets
        .iter()
        .map(|(field, item)| format!("{} = {item}", pack.field(*field).name));
    let evidence = rule
        .evidence
        .iter()
        .map(|(name, weight)| format!("{name} {weight:+}"));
    let parts: Vec<String> = cue
        .into_iter()
        .chain(doubt)
        .chain(sets)
        .chain(evidence)
        .collect();
    parts.join(", ")
}
