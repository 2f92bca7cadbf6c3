use tempfile::TempDir;

use super::*;
use crate::Lang;
use crate::pack::Pack;
use crate::rules::lazy::LazyPack;
use crate::rules::{Layers, Rules};

const TEA: &str = r#"(
    common_rules: false,
    fields: {"iced": (kind: Bool)},
    rules: [(id: "tea.iced", phrases: ["iced|加冰"], set: {"iced": true})],
)"#;

fn entry(folder: &TempDir, pack: &str) -> Entry {
    Cache::within(folder.path())
        .shelf(&Overlays::default(), "")
        .pack(pack)
}

/// A cache with the tea pack written under the name `pack`.
fn kept(folder: &TempDir, pack: &str) -> Entry {
    let rules = Rules::load(&Layers::new().table("tea", TEA)).unwrap();
    let entry = entry(folder, pack);
    entry.write(rules.pack("tea").unwrap());
    entry
}

#[test]
fn every_pack_of_the_examples_reads_back() {
    let folder = TempDir::new().unwrap();
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");
    let rules = Rules::load(&Layers::new().folder(examples)).unwrap();
    for name in rules.packs() {
        let pack = rules.pack(name).unwrap();
        let entry = entry(&folder, name);
        assert!(!entry.exists());
        entry.write(pack);
        let told = |pack: &Pack| format!("{:?}", (&pack.rules, &pack.automaton));
        assert_eq!(told(&entry.read().unwrap()), told(pack), "{name}");
    }
}

#[test]
fn recalled_rules_keep_their_messages_and_tables_and_outlast_the_cache() {
    let folder = TempDir::new().unwrap();
    let wording = r#"(messages: {"help.examples": (en: "Try")})"#;
    let layers = Layers::new().table("tea", TEA).table("messages", wording);
    let cache = Cache::within(folder.path());
    let [first, second] = [(); 2].map(|()| Rules::load_through(&layers, Some(&cache)).unwrap());
    assert!(matches!(second.set.packs["tea"], LazyPack::Cached(..)));
    fs::remove_dir_all(&cache.folder).unwrap();

    assert_eq!(second.messages(Lang::En).label("help.examples"), "Try");
    assert_eq!(second.digest(), first.digest());
    assert_eq!(second.pack("tea").unwrap().field_id("iced"), Some(0));
    assert_eq!(second.files().len(), first.files().len());
}

#[test]
fn a_file_that_is_cut_changed_or_misplaced_is_a_miss() {
    let folder = TempDir::new().unwrap();
    let (entry, other) = (kept(&folder, "tea"), kept(&folder, "coffee"));
    let whole = fs::read(entry.path()).unwrap();
    let reads = |bytes: &[u8]| {
        fs::write(entry.path(), bytes).unwrap();
        entry.read::<Pack>().is_some()
    };
    for at in (0..whole.len()).step_by(whole.len() / 50).chain(1..20) {
        let mut changed = whole.clone();
        changed[at] ^= 1;
        assert!(!reads(&changed) && !reads(&whole[..at]), "at {at}");
    }
    assert!(!reads(&[&whole[..], &[0]].concat()));
    assert!(!reads(&fs::read(other.path()).unwrap()));
    assert!(reads(&whole));
}

#[test]
fn trimming_drops_the_packs_used_longest_ago_and_nothing_else() {
    let folder = TempDir::new().unwrap();
    let entries = ["a", "b", "c", "d"].map(|pack| kept(&folder, pack));
    for (entry, hours) in entries.iter().zip(2..) {
        let file = fs::File::options().write(true).open(entry.path()).unwrap();
        let long_ago = SystemTime::now() - USE_NOTED_EVERY * hours;
        file.set_modified(long_ago).unwrap();
    }
    let cache = &entries[0].cache;
    let notes = cache.folder.join("notes.txt");
    fs::write(&notes, "mine").unwrap();
    entries[3].read::<Pack>().unwrap();
    let left = || entries.each_ref().map(Entry::exists);

    cache.trim(3, u64::MAX).unwrap();
    assert_eq!(left(), [true, true, false, true]);
    let size = entries[0].path().metadata().unwrap().len();
    cache.trim(3, 2 * size - 1).unwrap();
    assert_eq!(left(), [false, false, false, true]);
    cache.trim(0, 0).unwrap();
    assert!(notes.exists());
}

#[cfg(unix)]
#[test]
fn a_folder_that_others_can_open_is_neither_read_nor_written() {
    use std::os::unix::fs::PermissionsExt;
    let folder = TempDir::new().unwrap();
    let entry = kept(&folder, "tea");
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(
        [&entry.cache.folder, &entry.path()].map(|it| mode(it)),
        [0o700, 0o600]
    );

    fs::set_permissions(&entry.cache.folder, fs::Permissions::from_mode(0o775)).unwrap();
    assert!(!entry.exists() && entry.read::<Pack>().is_none());
    assert!(!kept(&folder, "coffee").path().exists());
}
