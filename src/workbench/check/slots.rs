//! Slots and phrases that cannot match what their author meant.

use crate::pack::format::values::SlotList;
use crate::pack::format::{File, VERSION, notation};
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::workbench::bench::Bench;

pub(super) fn lint(bench: &Bench<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for slot in bench.pack.slots.symbols.keys() {
        let found = slot.split_once(':').and_then(|(field, list)| {
            let list = bench.draft.slot_lists.get(list)?.last()?;
            Some((bench.pack.field(bench.pack.field_id(field)?), list))
        });
        let Some((field, list)) = found else { continue };
        let is_void = match *list.value {
            SlotList::Range {
                min,
                max,
                step,
                times,
            } => {
                let [first, last] = [min, max].map(|end| end * times.unwrap_or(1.0));
                let is_too_low = field
                    .min
                    .is_some_and(|least| first.max(last) < least as f64);
                let is_too_high = field.max.is_some_and(|most| first.min(last) > most as f64);
                min > max || step.is_some_and(|step| step <= 0.0) || is_too_low || is_too_high
            }
            SlotList::Words(ref words) => words.is_empty(),
            SlotList::Text | SlotList::Given => false,
        };
        problems.extend(
            is_void.then(|| list.warning(msg!("lint.void_slot", name = format!("{{{slot}}}")))),
        );
    }
    let own = bench
        .files
        .iter()
        .filter(|file| file.layer > 0 && bench.owns(file));
    problems.extend(own.flat_map(|file| newer_notation(file)));
    problems
}

fn newer_notation(file: &File) -> impl Iterator<Item = Problem> {
    let phrases = file
        .table
        .phrases()
        .filter(|_| file.table.version != Some(VERSION));
    phrases
        .filter(|phrase| notation::uses_version_2(phrase))
        .map(|phrase| {
            let message = msg!("lint.older_notation", pattern = notation::upgrade(phrase));
            file.problem(Severity::Warning, phrase, message)
        })
}
