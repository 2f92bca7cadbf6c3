//! Sorting and wrapping lists of phrases. Only the `|` at the top of a phrase is understood.

use super::syntax::{Item, Part, items};
use super::{INDENT, LINE_WIDTH, hugged};
use crate::base::layout::width;

/// Sorts the vocabulary and wraps the long phrases under `item`, whose parent has the key `parent`.
pub(super) fn tidy(item: &mut Item, parent: &str, indent: usize) {
    let indent = indent + if hugged(item).is_some() { 0 } else { INDENT };
    // What is left of a line beside the comma.
    let room = LINE_WIDTH.saturating_sub(indent + 1);
    let is_vocabulary = item.is_vocabulary(parent);
    if item.lists_phrases(parent) {
        // A comment or a blank line heads a group of its own, and a remark stays by its phrase.
        let mut rest = &item.parts[..];
        let mut tidied = Vec::new();
        while !rest.is_empty() {
            let is_free = |at: &usize| {
                matches!(rest[*at], Part::Item(_))
                    && !matches!(rest.get(at + 1), Some(Part::Remark(_)))
            };
            let most = if is_vocabulary { rest.len() } else { 1 };
            let free = (0..most).take_while(is_free).count();
            let group;
            (group, rest) = rest.split_at(free.max(1));
            let is_due =
                free > 0 && (is_vocabulary || items(group).any(|it| width(&it.head) > room));
            let refilled = is_due.then(|| refill(group, is_vocabulary, room)).flatten();
            tidied.extend(refilled.unwrap_or_else(|| group.to_vec()));
        }
        item.parts = tidied;
    }
    for part in &mut item.parts {
        if let Part::Item(child) = part {
            tidy(child, &item.key, indent);
        }
    }
}

/// `None` where a phrase is faulty: it is left for `rules check` to point at.
fn refill(group: &[Part], sort: bool, room: usize) -> Option<Vec<Part>> {
    let phrases: Vec<String> = items(group).map(Item::text).collect::<Option<_>>()?;
    let each = phrases.iter().map(|phrase| alternatives(phrase));
    let mut all = each.collect::<Option<Vec<_>>>()?.concat();
    if sort {
        all.sort_by_cached_key(|&it| {
            (
                it.trim_start_matches(['^', '(', '[', ' ']).to_lowercase(),
                it,
            )
        });
        all.dedup();
    }
    let mut lines: Vec<String> = Vec::new();
    for alternative in all {
        let quoted = format!("{alternative:?}");
        match lines.last_mut() {
            Some(line) if width(line) + width(&quoted) <= room + 1 => {
                line.pop();
                line.extend(["|", &quoted[1..]]);
            }
            _ => lines.push(quoted),
        }
    }
    let phrase = |head| {
        Part::Item(Item {
            head,
            ..Item::default()
        })
    };
    Some(lines.into_iter().map(phrase).collect())
}

/// The alternatives at the top of a phrase, unless its brackets do not pair or one is empty.
pub(in crate::workbench) fn alternatives(phrase: &str) -> Option<Vec<&str>> {
    let (mut depth, mut escaped) = (0usize, false);
    let mut is_sound = true;
    let split = phrase.split(|c| {
        let is_mark = !std::mem::take(&mut escaped);
        match c {
            '\\' if is_mark => escaped = true,
            '(' | '[' | '<' | '{' if is_mark => depth += 1,
            ')' | ']' | '>' | '}' if is_mark => {
                is_sound &= depth > 0;
                depth = depth.saturating_sub(1);
            }
            _ => {}
        }
        is_mark && c == '|' && depth == 0
    });
    let trimmed = split.map(|it| {
        Some(it.trim())
            .filter(|it| !it.ends_with('\\'))
            .unwrap_or(it)
    });
    let all: Vec<&str> = trimmed.collect();
    (is_sound && depth == 0 && !escaped && !all.contains(&"")).then_some(all)
}
