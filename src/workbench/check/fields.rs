//! Fields whose parts do not go together, and words or labels for values that they do not have.

use rustc_hash::FxHashMap;

use crate::pack::Pack;
use crate::pack::compile::fields::placed;
use crate::pack::compile::merge::Written;
use crate::pack::field::Field;
use crate::pack::format::table::{FieldDraft, Kind};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::tokens::folded;
use crate::precise::flag_names;
use crate::workbench::bench::Bench;
use crate::workbench::grammar::{Class, Grammar};
use crate::workbench::samples::Sampler;

pub(super) fn lint(grammar: &Grammar<'_>, own_flags: &[String]) -> Vec<Problem> {
    let pack = &*grammar.bench.pack;
    let mut problems = Vec::new();
    for ((id, field), layers) in pack.fields_by_id().zip(grammar.bench.draft.fields.values()) {
        let Some(top) = layers.last() else { continue };
        let taken =
            flag_names(pack).filter(|(flag, owner, _)| *owner == id && own_flags.contains(flag));
        problems.extend(taken.map(|(flag, ..)| {
            top.warning(msg!(
                "lint.flag_of_the_tool",
                name = field.name,
                flag = flag
            ))
        }));
        problems.extend(misfits(field, pack).map(|key| top.warning(msg!(key, name = field.name))));

        // A layer that gives the field another kind may leave the values under it behind.
        let kinded = layers.iter().rposition(|layer| layer.value.kind.is_some());
        let layers = &layers[kinded.unwrap_or(0)..];
        problems.extend(layers.iter().flat_map(|layer| unknown_values(field, layer)));
        for layer in layers.iter().filter(|layer| !layer.value.words.is_empty()) {
            let slot = Class::Value {
                field: Some(id),
                nth: false,
            };
            if field.choices().is_empty()
                || !(field.required
                    || pack.intents.all.iter().any(|it| it.needed.contains(&id))
                    || grammar.classes.contains_key(&slot))
            {
                problems.push(layer.warning(msg!("lint.words_unused", name = field.name)));
            }
            problems.extend(shared_words(grammar.bench, field, layer));
        }
    }
    problems
}

/// The keys of the messages for parts that cannot all have an effect.
fn misfits(field: &Field, pack: &Pack) -> impl Iterator<Item = &'static str> {
    let is_counted = matches!(
        field.kind,
        Kind::Int | Kind::Id | Kind::Decimal | Kind::Duration
    );
    let negated_into = field.negated_into.map(|other| &pack.field(other).kind);
    let misfits = [
        (
            field.min.zip(field.max).is_some_and(|(min, max)| min > max),
            "lint.empty_bounds",
        ),
        (
            field.min.or(field.max).is_some() && !is_counted,
            "lint.bounds_unused",
        ),
        (
            field.required && !field.default.is_empty(),
            "lint.required_with_default",
        ),
        (
            field.config_inverted && field.kind != Kind::Bool,
            "lint.inverted_unused",
        ),
        (
            negated_into.is_some_and(|kind| *kind != field.kind),
            "lint.negated_into_kind",
        ),
    ];
    misfits
        .into_iter()
        .filter_map(|(holds, key)| holds.then_some(key))
}

fn unknown_values(field: &Field, layer: &Written<'_, FieldDraft>) -> Vec<Problem> {
    let FieldDraft {
        words,
        value_labels,
        ..
    } = layer.value;
    let named = words.iter().map(|(value, _)| value);
    let named = named.chain(value_labels.iter().map(|(value, _)| value));
    let refused = named.filter_map(|value| Some((value, field.read(value).err()?)));
    refused
        .map(|(value, problem)| placed(problem, layer.file, value))
        .collect()
}

/// One word for two values of an `Enum`, within one layer.
fn shared_words(bench: &Bench<'_>, field: &Field, layer: &Written<'_, FieldDraft>) -> Vec<Problem> {
    let mut grammar = Grammar::new(bench);
    let mut phrases = Vec::new();
    for (value, written) in layer.value.words.iter() {
        phrases.extend(
            written
                .iter()
                .map(|phrase| (value, phrase, grammar.phrase(layer.file, phrase))),
        );
    }
    let mut sampler = Sampler::new(&grammar, phrases.len());
    let names = field
        .choices()
        .iter()
        .filter(|_| layer.value.kind.is_some());
    // Folded text has no spaces, so Chinese words compare equal however they were parted.
    let mut meanings: FxHashMap<String, &str> =
        names.map(|name| (folded(name), name.as_str())).collect();
    let mut problems = Vec::new();
    for (value, phrase, forms) in phrases {
        let mut samples = forms.iter().flat_map(|form| sampler.samples(&form.term));
        let clash = samples.find_map(|sample| {
            let first = *meanings.entry(folded(&sample)).or_insert(value);
            (!first.eq_ignore_ascii_case(value)).then_some((sample, first))
        });
        problems.extend(clash.map(|(words, other)| {
            let message = msg!(
                "lint.two_values",
                words = words,
                name = field.name,
                value = value,
                other = other
            );
            layer.file.error(phrase, message)
        }));
    }
    problems
}
