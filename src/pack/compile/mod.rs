//! From tables as written to a pack that runs. A pack that compiles cannot fail on a request.
//!
//! `build.rs` runs this same code over the built-in tables, so that they cost nothing at start.

pub(crate) mod fields;
mod fitted;
mod forgotten;
mod index;
mod intents;
mod layout;
pub(crate) mod merge;
mod patterns;
mod rules;
mod runners;
mod vocabulary;
mod weighing;

use super::format::File;
use super::{Cause, Pack, Penalty, Thresholds};
use crate::pack::text::problem::{Problem, msg};
use merge::Draft;
use patterns::Patterns;

/// Compiles the pack `name` from the files of every layer, lowest first.
pub(crate) fn compile(name: &str, files: &[&File]) -> Result<Pack, Vec<Problem>> {
    let mut problems = Vec::new();
    let draft = Draft::merge(name, files, &mut problems);
    let fields = fields::compile(&draft, &mut problems);
    let penalties = penalties(&draft, &mut problems);
    let thresholds = thresholds(&draft, &mut problems);
    let runners = runners::compile(&draft, &fields, &mut problems);
    let intents = intents::compile(&draft, &fields, &mut problems);
    let weighing = weighing::compile(&draft, &fields, &intents, &mut problems);
    let [fitted, remarks] = fitted::compile(&draft, &intents, &mut problems);

    let mut patterns = Patterns::new(&draft, &fields, &mut problems);
    let fills_slots = patterns.add_rules(&intents);
    let slots = std::mem::take(&mut patterns.slots);
    let (lexicon, shapes, automaton) = patterns.finish();

    let mut context = rules::Context {
        draft: &draft,
        fields: &fields,
        intents: &intents,
        penalties: &penalties,
        problems: &mut problems,
    };
    let (rules, checks) = (context.rules(&fills_slots), context.checks());
    match automaton {
        Some(automaton) if problems.is_empty() => Ok(Pack {
            name: name.into(),
            shows_defaults: draft.show_defaults.unwrap_or(true),
            slots,
            has_conditions: rules
                .iter()
                .any(|rule| rule.requires.len() + rule.excludes.len() > 0),
            reads_markup: draft.markup.unwrap_or(true),
            is_overlaid: rules.iter().any(|rule| rule.layer > 0),
            needed: (0..)
                .zip(&fields)
                .filter(|(_, field)| field.required && field.default.is_empty())
                .map(|(id, _)| id)
                .collect(),
            fields,
            intents,
            rules,
            checks,
            runners,
            default_runner: draft.default_runner.map(|(_, name)| name.to_string()),
            penalties,
            thresholds,
            weighing,
            fitted,
            backing: draft.thresholds.iter().rev().find_map(|(_, it)| it.backing),
            remarks,
            lexicon,
            shapes,
            automaton,
        }),
        Some(_) => Err(problems),
        None => Err(problems
            .into_iter()
            .chain([Problem::error(msg!("rules.index_too_big", pack = name))])
            .collect()),
    }
}

fn penalties(draft: &Draft<'_>, problems: &mut Vec<Problem>) -> Vec<Penalty> {
    for (name, cost) in draft
        .penalties
        .iter()
        .filter(|(_, cost)| !(0.0..=1.0).contains(cost.value))
    {
        problems.push(cost.error(msg!(
            "rules.not_a_fraction",
            name = name,
            value = cost.value
        )));
    }
    let own = draft
        .penalties
        .keys()
        .copied()
        .filter(|name| !Cause::BUILT_IN.contains(name));
    let penalty = |name: &str| Penalty {
        name: name.into(),
        cost: draft.penalties.get(name).map_or(1.0, |cost| *cost.value),
    };
    Cause::BUILT_IN
        .into_iter()
        .chain(own)
        .map(penalty)
        .collect()
}

fn thresholds(draft: &Draft<'_>, problems: &mut Vec<Problem>) -> Thresholds {
    let mut thresholds = Thresholds::default();
    for (file, given) in &draft.thresholds {
        thresholds.high = given.high.unwrap_or(thresholds.high);
        thresholds.medium = given.medium.unwrap_or(thresholds.medium);
        if !(0.0 <= thresholds.medium
            && thresholds.medium <= thresholds.high
            && thresholds.high <= 1.0)
        {
            let (line, column) = file
                .source
                .position(file.source.text.find("thresholds").unwrap_or(0));
            let message = msg!(
                "rules.thresholds",
                high = thresholds.high,
                medium = thresholds.medium
            );
            problems.push(Problem::error(message).at(&file.source, line, column));
        }
    }
    thresholds
}
