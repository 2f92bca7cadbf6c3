//! The top-level modules form layers: no circle of imports joins them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Adds each word after `crate::` in the code at `path`, tests aside.
fn gather(path: &Path, used: &mut BTreeSet<String>) {
    if path.file_stem().is_some_and(|name| name == "tests") {
        return;
    }
    if let Ok(entries) = path.read_dir() {
        return entries.for_each(|entry| gather(&entry.unwrap().path(), used));
    }
    let text = fs::read_to_string(path).unwrap();
    let code = text.split("\nmod tests {").next().unwrap();
    let code = code.lines().filter(|it| !it.trim_start().starts_with("//"));
    for rest in code.flat_map(|line| line.split("crate::").skip(1)) {
        used.insert(rest.chars().take_while(char::is_ascii_lowercase).collect());
    }
}

#[test]
fn no_module_comes_back_to_itself() {
    let mut uses = BTreeMap::<String, BTreeSet<String>>::new();
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let entries = source.read_dir().unwrap().map(|it| it.unwrap().path());
    for folder in entries.filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        let used = uses.entry(name.into()).or_default();
        gather(&folder, used);
        used.remove(name);
    }
    assert!(uses["engine"].contains("pack"));
    // Take away, one by one, each module that uses none of those left.
    while let Some((lowest, _)) = uses
        .iter()
        .find(|(_, used)| used.iter().all(|other| !uses.contains_key(other)))
    {
        uses.remove(&lowest.clone());
    }
    assert!(uses.is_empty(), "a circle among {uses:?}");
}
