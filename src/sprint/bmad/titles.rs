//! Giving a board's epics and stories their titles, and its stories their files.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::fence::{FILE_IGNORED, Fence, shortened};
use super::headings::{Headings, front_matter};
use crate::base::limits::EPICS_BYTES;
use crate::rules::Rules;
use crate::sprint::board::Board;

/// A Markdown file's name, in lower case and without its ending.
fn stem(name: &str) -> Option<String> {
    Some(name.to_lowercase().strip_suffix(".md")?.to_owned())
}

/// Reads the epics files of these folders, whole ones before shards. The first title found stands.
pub(super) fn read_epics(folders: &[PathBuf], board: &mut Board, fence: &mut Fence, rules: &Rules) {
    let (wanted, unwanted) = (
        rules.list("board.epic_file_words"),
        rules.list("board.other_file_words"),
    );
    let has = |name: &str, words: &[&str]| {
        let name = name.to_lowercase();
        words.iter().any(|word| name.contains(word))
    };
    let is_shard = |name: &str| name.contains(|c: char| c.is_ascii_digit());
    let mut files = IndexSet::new();
    for folder in IndexSet::<_>::from_iter(folders) {
        let mut names = fence.names(folder);
        names.retain(|name| has(name, &wanted) && !has(name, &unwanted));
        names.sort_by_key(|name| (stem(name).is_none(), is_shard(name), name.len()));
        for name in names {
            let path = folder.join(&name);
            let shards = fence
                .names(&path)
                .into_iter()
                .filter(|name| !has(name, &unwanted));
            let paths = shards.map(|shard| path.join(shard)).chain([path.clone()]);
            files.extend(paths.filter(|path| path.to_str().and_then(stem).is_some()));
        }
    }
    let (headings, mut bytes) = (Headings::new(rules), 0);
    for file in files {
        bytes += file.metadata().map_or(0, |data| data.len());
        if bytes > EPICS_BYTES && fence.has_file(&file) {
            return fence.past_limit(&file, format!("{} MiB", EPICS_BYTES >> 20));
        }
        let found = fence.parse(&file, FILE_IGNORED, |source| Ok(headings.of(&source.text)));
        for heading in found.into_iter().flatten() {
            let title = match heading.is_epic {
                true => board.epic_mut(&heading.id).map(|epic| &mut epic.title),
                false => board.story_mut(&heading.id).map(|story| &mut story.title),
            };
            title.map(|title| title.get_or_insert(heading.title));
        }
    }
}

/// Finds each story's file. Its title is nearer to the work than an epics file's, and so replaces it.
pub(super) fn read_stories(
    folders: &[PathBuf],
    board: &mut Board,
    fence: &mut Fence,
    rules: &Rules,
) {
    let (headings, prefixes) = (
        Headings::new(rules),
        rules.list("board.story_file_prefixes"),
    );
    let unwanted = rules.list("board.other_file_words");
    let mut by_number = Vec::new();
    for folder in IndexSet::<_>::from_iter(folders) {
        for name in fence.names(folder) {
            let Some(stem) = stem(&name) else { continue };
            let plain = prefixes.iter().find_map(|prefix| stem.strip_prefix(prefix));
            let (plain, path) = (plain.unwrap_or(&stem), folder.join(&name));
            if let Some(place) = board.place_of_full_key(plain) {
                attach(board, place, &path, &headings, fence);
            } else if !unwanted.iter().any(|word| plain.contains(word)) {
                by_number.extend(board.place_of_file(plain).map(|place| (place, path)));
            }
        }
    }
    for (place, path) in by_number {
        attach(board, place, &path, &headings, fence);
    }
}

fn attach(
    board: &mut Board,
    place: usize,
    path: &Path,
    headings: &Headings<'_>,
    fence: &mut Fence,
) {
    if board.stories()[place].file.is_some() || !fence.has_file(path) {
        return;
    }
    let head = fence.head(path).unwrap_or_default();
    let own = headings
        .of(&head)
        .into_iter()
        .find(|heading| !heading.is_epic);
    let title = own.map(|heading| heading.title);
    let title = title.or_else(|| front_matter(&head, "title"));
    let state = board
        .is_spec()
        .then(|| front_matter(&head, "status").unwrap_or_default());
    board.attach(place, shortened(path), title, state.as_deref());
}
