//! Checking a table of fitted weights, and indexing it by term.

use super::merge::Draft;
use crate::pack::Thresholds;
use crate::pack::fitted::{Fitted, HARMLESS, STEPS_PER_POINT, key_of};
use crate::pack::format::File;
use crate::pack::format::table::FittedDraft;
use crate::pack::intent::Intents;
use crate::pack::limits::FITTED_WEIGHT;
use crate::pack::map::FixedMap;
use crate::pack::pool::Pool;
use crate::pack::text::problem::{Problem, msg};

/// The weights of the pack's intents, and those of `common` for remarks.
pub(super) fn compile(
    draft: &Draft<'_>,
    intents: &Intents,
    problems: &mut Vec<Problem>,
) -> [Option<Fitted>; 2] {
    let names = Vec::from_iter(intents.all.iter().map(|intent| &*intent.name));
    let tables = [(draft.fitted, &names[..]), (draft.remarks, &[HARMLESS])];
    tables.map(|(table, outcomes)| Some(index(table?, outcomes, draft, problems)))
}

fn index(
    (file, table): (&File, &FittedDraft),
    outcomes: &[&str],
    draft: &Draft<'_>,
    problems: &mut Vec<Problem>,
) -> Fitted {
    let (mut knows, mut weights) = (vec![false; outcomes.len()], Vec::new());
    let is_in_range = |weight: f64| weight.abs() <= FITTED_WEIGHT;
    for (name, terms) in table.weights.iter() {
        let Some(outcome) = outcomes.iter().position(|known| *known == name.as_str()) else {
            problems.push(file.error(name, msg!("fit.unknown_outcome", name = name)));
            continue;
        };
        knows[outcome] = true;
        if let Some((term, _)) = terms.iter().find(|(_, weight)| !is_in_range(*weight)) {
            let message = msg!("fit.weight_range", name = term, limit = FITTED_WEIGHT);
            problems.push(file.error(term, message));
        }
        let kept = terms
            .iter()
            .filter(|(term, _)| !draft.forgotten.covers(file.layer, term));
        weights.extend(kept.map(|(term, weight)| {
            let steps = (weight * STEPS_PER_POINT).round() as i16;
            (key_of(&[&term.to_lowercase()]), outcome as u16, steps)
        }));
    }
    let (high, medium) = (table.high.unwrap_or(f64::INFINITY), table.medium);
    if !((0.0..=high.min(1.0)).contains(&medium) && is_in_range(table.bar)) {
        problems.push(Problem::error(msg!("fit.settings")).in_file(&file.source.name));
    }
    weights.sort_unstable();
    let mut rows = Pool::default();
    let entries = Vec::from_iter(weights.chunk_by(|a, b| a.0 == b.0).map(|row| {
        let bytes =
            |&(_, outcome, steps): &(_, u16, i16)| [outcome.to_le_bytes(), steps.to_le_bytes()];
        let span = rows.add(row.iter().map(bytes));
        (row[0].0, span.into())
    }));
    Fitted {
        source: file.source.name.clone(),
        knows,
        bar: table.bar,
        thresholds: Thresholds { high, medium },
        terms: FixedMap::of(&entries),
        rows: rows.into_vec().into_flattened().into_flattened().into(),
    }
}
