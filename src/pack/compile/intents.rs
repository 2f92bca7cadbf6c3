//! Checking intents, and resolving the fields that they list.

use std::collections::BTreeSet;

use super::fields;
use super::merge::{Draft, Written};
use crate::pack::field::{Field, FieldId};
use crate::pack::format::table::{IntentDraft, Wording};
use crate::pack::intent::{INTENT, Intent, Intents, is_intent_name};
use crate::pack::limits::INTENTS;
use crate::pack::text::problem::{Problem, msg};

/// Among an intent's `fields`, it stands for them all.
const ANY_FIELD: &str = "*";

pub(super) fn compile(draft: &Draft<'_>, fields: &[Field], problems: &mut Vec<Problem>) -> Intents {
    let found = (0..).zip(fields).find(|(_, field)| *field.name == *INTENT);
    // With verdicts, the values of an `Enum` of that name are intents without more ado.
    let Some((id, field)) = found.filter(|(_, field)| {
        !draft.intents.is_empty()
            || !(draft.verdicts.is_empty() || field.choices().is_empty() || field.is_list)
    }) else {
        return Intents::default();
    };
    check_declarations(draft, problems);
    let intent = |name: &String| {
        let layers = draft.intents.get(name.as_str());
        intent(name, layers.map_or(&[], Vec::as_slice), fields, problems)
    };
    let mut all: Vec<Intent> = field.choices().iter().take(INTENTS).map(intent).collect();
    let listed: BTreeSet<FieldId> = all.iter().flat_map(|it| it.fields.clone()).collect();
    let others = (0..).zip(fields).filter(|(other, _)| *other != id);
    let shared = others.clone().map(|(other, _)| other);
    let shared: Vec<FieldId> = shared.filter(|other| !listed.contains(other)).collect();
    for (other, _) in others.filter(|(_, field)| field.required && field.default.is_empty()) {
        let takers = all.iter_mut();
        takers
            .filter(|intent| !listed.contains(&other) || intent.fields.contains(&other))
            .for_each(|intent| intent.needed.push(other));
    }
    for Intent { needed, .. } in &mut all {
        needed.sort_unstable();
        needed.dedup();
    }
    Intents {
        field: Some(id),
        all,
        shared,
    }
}

fn check_declarations(draft: &Draft<'_>, problems: &mut Vec<Problem>) {
    let (mut names, mut default) = (BTreeSet::new(), None);
    for (index, layers) in draft.intents.values().enumerate() {
        let Some(top) = layers.last() else { continue };
        let name = top.name.as_str();
        if index == INTENTS {
            return problems.push(top.error(msg!("rules.too_many_intents", limit = INTENTS)));
        }
        // A flag or an answer names an intent in any case.
        if !is_intent_name(name) || !names.insert(name.to_lowercase()) {
            problems.push(top.error(msg!("rules.intent_name", name = name)));
        }
        if given(layers, |it| it.default) == Some(true)
            && let Some(other) = default.replace(name)
        {
            problems.push(top.error(msg!("rules.two_defaults", name = name, other = other)));
        }
    }
}

/// The highest layer that gives a part decides it.
fn given<T>(
    layers: &[Written<'_, IntentDraft>],
    part: impl Fn(&IntentDraft) -> Option<T>,
) -> Option<T> {
    layers.iter().rev().find_map(|layer| part(layer.value))
}

fn intent(
    name: &str,
    layers: &[Written<'_, IntentDraft>],
    fields: &[Field],
    problems: &mut Vec<Problem>,
) -> Intent {
    let mut intent = Intent {
        name: name.into(),
        label: given(layers, |it| it.label.clone()).unwrap_or_else(|| Wording {
            en: name.into(),
            zh: String::new(),
        }),
        fields: Vec::new(),
        needed: Vec::new(),
        takes_any: false,
        is_question: given(layers, |it| it.question).unwrap_or(false),
        is_default: given(layers, |it| it.default).unwrap_or(false),
    };
    for Written { file, value, .. } in layers {
        let optional = value.fields.iter().map(|field| (field, false));
        for (field, is_required) in optional.chain(value.required.iter().map(|it| (it, true))) {
            if !is_required && **field == *ANY_FIELD {
                intent.takes_any = true;
                continue;
            }
            match fields::find(fields, field, file, field) {
                Ok(id) => {
                    intent
                        .fields
                        .extend((!intent.fields.contains(&id)).then_some(id));
                    intent.needed.extend(is_required.then_some(id));
                }
                Err(problem) => problems.push(problem),
            }
        }
    }
    intent
}
