//! Putting problems into rounds: exclusive ones together, each after what it depends on.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use super::problems::Entry;
use super::reader::{FEWEST_OPTIONS, Field, MOST_OPTIONS, Reader, composed, listed, quoted};
use super::topic::Topic;
use crate::pack::text::problem::{Severity, msg};

/// The problems of one round, most urgent first.
type Group<'a> = Vec<Entry<'a>>;

/// That one group waits for another.
#[derive(Clone)]
struct Dependency<'a> {
    /// The index of the group waited for.
    on: usize,
    /// The ids of the problem that waits, and of the one that it waits for.
    ids: [&'a str; 2],
    place: &'a Field<'a>,
}

/// The topics in the order of asking. They are complete only if the reader has noted nothing.
pub(super) fn topics(reader: &mut Reader<'_>, mut entries: Vec<Entry<'_>>) -> Vec<Topic> {
    check_ids(reader, &entries);
    if !reader.is_clean() {
        return Vec::new();
    }
    entries.sort_by(|a, b| a.priority.total_cmp(&b.priority));
    let groups = grouped(entries);
    let dependencies = dependencies(reader, &groups);
    let order = ordered(&dependencies);
    check_cycle(reader, &dependencies, &order);
    let mut topics: Vec<_> = groups.iter().map(|group| topic(reader, group)).collect();
    order
        .iter()
        .filter_map(|&index| topics[index].take())
        .collect()
}

fn check_ids(reader: &mut Reader<'_>, entries: &[Entry<'_>]) {
    let mut seen = HashSet::new();
    for Entry { draft, place, .. } in entries {
        if !seen.insert(composed(&draft.id)) {
            reader.error(
                place,
                msg!("decision.repeated_id", value = quoted(&draft.id)),
            );
        }
    }
}

/// Gathers each exclusive group at the place of its first problem.
fn grouped(entries: Vec<Entry<'_>>) -> Vec<Group<'_>> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    let mut named = HashMap::new();
    for entry in entries {
        let index = entry
            .group
            .map(|name| *named.entry(composed(name)).or_insert(groups.len()));
        match index.and_then(|index| groups.get_mut(index)) {
            Some(group) => group.push(entry),
            None => groups.push(vec![entry]),
        }
    }
    groups
}

fn topic(reader: &mut Reader<'_>, group: &[Entry<'_>]) -> Option<Topic> {
    let lead = group.first()?;
    let count: usize = group.iter().map(|entry| entry.draft.options.len()).sum();
    if !(FEWEST_OPTIONS..=MOST_OPTIONS).contains(&count) {
        let message = msg!(
            "decision.merge_size",
            value = quoted(lead.group.unwrap_or_default()),
            ids = listed(group.iter().map(|entry| entry.draft.id.as_str())),
            count = count,
            fewest = FEWEST_OPTIONS,
            most = MOST_OPTIONS,
        );
        reader.error(&lead.place, message);
        return None;
    }
    Some(Topic::new(
        group.iter().map(|entry| entry.draft.clone()).collect(),
    ))
}

/// What each group waits for.
fn dependencies<'a>(reader: &mut Reader<'_>, groups: &'a [Group<'a>]) -> Vec<Vec<Dependency<'a>>> {
    let entries = || {
        let groups = groups.iter().enumerate();
        groups.flat_map(|(index, group)| group.iter().map(move |entry| (index, entry)))
    };
    let group_of: HashMap<_, _> = entries()
        .map(|(index, entry)| (composed(&entry.draft.id), index))
        .collect();
    let mut dependencies = vec![Vec::new(); groups.len()];
    for (index, entry) in entries() {
        for (place, wanted) in &entry.depends_on {
            let id = entry.draft.id.as_str();
            if let Some(&on) = group_of.get(&composed(wanted)) {
                let ids = [id, wanted];
                dependencies[index].push(Dependency { on, ids, place });
            } else {
                let message = msg!(
                    "decision.unknown_dependency",
                    id = quoted(id),
                    value = quoted(wanted)
                );
                let others = group_of
                    .keys()
                    .map(String::as_str)
                    .filter(|&other| other != id);
                reader.unknown(Severity::Error, place, message, others);
            }
        }
    }
    dependencies
}

/// Always the earliest group that waits for nothing more. Those held up by a cycle are left out.
fn ordered(dependencies: &[Vec<Dependency<'_>>]) -> Vec<usize> {
    let mut dependants = vec![Vec::new(); dependencies.len()];
    for (index, waits) in dependencies.iter().enumerate() {
        waits
            .iter()
            .for_each(|wait| dependants[wait.on].push(index));
    }
    let mut unmet: Vec<usize> = dependencies.iter().map(Vec::len).collect();
    let free = (0..unmet.len()).filter(|&index| unmet[index] == 0);
    let mut ready: BinaryHeap<_> = free.map(Reverse).collect();
    let mut order = Vec::new();
    while let Some(Reverse(index)) = ready.pop() {
        order.push(index);
        for &dependant in &dependants[index] {
            unmet[dependant] -= 1;
            if unmet[dependant] == 0 {
                ready.push(Reverse(dependant));
            }
        }
    }
    order
}

fn check_cycle(reader: &mut Reader<'_>, dependencies: &[Vec<Dependency<'_>>], order: &[usize]) {
    let cycle = cycle(dependencies, &order.iter().copied().collect());
    if let Some(first) = cycle.first() {
        let steps: Vec<_> = cycle.iter().map(|wait| wait.ids.join(" → ")).collect();
        let steps = listed(steps.iter().map(String::as_str));
        reader.error(first.place, msg!("decision.cycle", steps = steps));
    }
}

/// Each group left out of the order waits for another such, so following them must come round.
fn cycle<'d, 'a>(
    dependencies: &'d [Vec<Dependency<'a>>],
    placed: &HashSet<usize>,
) -> Vec<&'d Dependency<'a>> {
    let (mut path, mut visited) = (Vec::new(), HashMap::new());
    let mut next = (0..dependencies.len()).find(|index| !placed.contains(index));
    while let Some(index) = next {
        if let Some(start) = visited.insert(index, path.len()) {
            return path.split_off(start);
        }
        let wait = dependencies[index]
            .iter()
            .find(|wait| !placed.contains(&wait.on));
        path.extend(wait);
        next = wait.map(|wait| wait.on);
    }
    Vec::new()
}
