//! Bringing a table of format version 1 up to date, with its meaning unchanged.

use super::syntax::{Item, Part, items};
use crate::pack::format::{VERSION, notation};

/// A table with no phrase and no version reads the same in every version, and is left as it is.
pub(super) fn upgrade(table: &mut Item) {
    let version = items(&table.parts)
        .find(|item| item.key == "version")
        .map(|item| item.head.clone());
    if version.as_ref().is_some_and(|version| version != "1") {
        return;
    }
    let has_phrases = upgrade_under(table, "");
    let stated = children(table).find(|item| item.key == "version");
    match stated {
        Some(item) => item.head = VERSION.to_string(),
        None if has_phrases => {
            let (key, head) = ("version".into(), VERSION.to_string());
            let first = table
                .parts
                .iter()
                .take_while(|part| matches!(part, Part::Remark(_)))
                .count();
            table.parts.insert(
                first,
                Part::Item(Item {
                    key,
                    head,
                    ..Item::default()
                }),
            );
        }
        None => {}
    }
}

fn upgrade_under(item: &mut Item, parent: &str) -> bool {
    let mut has_phrases = false;
    if item.head == "Words(" {
        for entry in children(item).flat_map(children) {
            has_phrases |= upgrade_string(&mut entry.key);
        }
    } else if item.lists_phrases(parent) {
        for phrase in children(item) {
            has_phrases |= upgrade_string(&mut phrase.head);
        }
    } else {
        let key = item.key.clone();
        for child in children(item) {
            has_phrases |= upgrade_under(child, &key);
        }
    }
    has_phrases
}

fn upgrade_string(written: &mut String) -> bool {
    let Ok(phrase) = ron::from_str::<String>(written) else {
        return false;
    };
    if notation::uses_version_2(&phrase) {
        *written = format!("{:?}", notation::upgrade(&phrase));
    }
    true
}

fn children(item: &mut Item) -> impl Iterator<Item = &mut Item> {
    item.parts.iter_mut().filter_map(|part| match part {
        Part::Item(item) => Some(item),
        _ => None,
    })
}
