//! Each way that tables change on disk. Tests wait for a condition, never for a time.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use super::{Layers, LiveRules, PATROL, Rules};
use crate::parse::Parser;

const DEADLINE: Duration = Duration::from_secs(60);

struct Disk(tempfile::TempDir);

struct Watched {
    live: LiveRules,
    reports: Receiver<Result<(), String>>,
}

fn table(phrase: &str) -> String {
    format!(r#"(rules: [(id: "team.{phrase}", phrases: ["{phrase}"], set: {{"e2e": true}})])"#)
}

fn knows(rules: &Rules, phrase: &str) -> bool {
    let parsed = Parser::new(rules, "sprint").unwrap().parse(phrase);
    parsed.values.get("e2e").is_some()
}

impl Disk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn teach(&self, name: &str, phrase: &str) {
        fs::write(self.path(name), table(phrase)).unwrap();
    }

    /// Makes or turns a link in one step.
    #[cfg(unix)]
    fn link(&self, name: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.path("link.tmp")).unwrap();
        fs::rename(self.path("link.tmp"), self.path(name)).unwrap();
    }

    fn watch(&self, folder: &str) -> Watched {
        Watched::new(Layers::new().folder(self.path(folder)))
    }
}

impl Watched {
    fn new(layers: Layers) -> Self {
        let (sender, reports) = channel();
        let live = LiveRules::watch(layers, move |reload| {
            let _ = sender.send(reload.map(drop).map_err(ToString::to_string));
        });
        let live = live.unwrap();
        Self { live, reports }
    }

    #[track_caller]
    fn until(&self, condition: impl Fn(&Rules) -> bool) {
        while !condition(&self.live.current()) {
            let _ = self.reports.recv_timeout(DEADLINE).expect("no reload");
        }
    }

    #[track_caller]
    fn learns(&self, phrase: &str) {
        self.until(|rules| knows(rules, phrase));
    }

    #[track_caller]
    fn next_fault(&self) -> String {
        let mut reports = std::iter::repeat_with(|| self.reports.recv_timeout(DEADLINE).unwrap());
        reports.find_map(Result::err).unwrap()
    }
}

#[test]
fn saves_in_place_and_by_rename_are_seen_again_and_again() {
    let disk = Disk::new();
    disk.teach("r/sprint/a.ron", "otter");
    let watched = disk.watch("r");
    for (in_place, by_rename) in [("heron", "bison"), ("zebra", "koala")] {
        disk.teach("r/sprint/a.ron", in_place);
        watched.learns(in_place);
        disk.teach("r/sprint/.a.swp", by_rename);
        fs::rename(disk.path("r/sprint/.a.swp"), disk.path("r/sprint/a.ron")).unwrap();
        watched.learns(by_rename);
    }
    assert!(!knows(&watched.live.current(), "otter"));
}

#[test]
fn a_save_that_keeps_the_size_and_time_is_seen() {
    let disk = Disk::new();
    disk.teach("r/sprint/a.ron", "otter");
    let watched = disk.watch("r");
    disk.teach("r/sprint/a.ron", "heron");
    watched.learns("heron");
    let path = disk.path("r/sprint/a.ron");
    let time = fs::metadata(&path).unwrap().modified().unwrap();
    disk.teach("r/sprint/a.ron", "bison");
    let file = fs::File::options().write(true).open(path).unwrap();
    file.set_modified(time).unwrap();
    watched.learns("bison");
}

#[test]
fn a_folder_swapped_for_one_of_the_same_size_and_time_is_seen() {
    let disk = Disk::new();
    for (name, phrase) in [("r/sprint/a.ron", "otter"), ("new/sprint/a.ron", "heron")] {
        disk.teach(name, phrase);
        let file = fs::File::options().write(true).open(disk.path(name));
        file.unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    let layers = Layers::new().folder(disk.path("r"));
    let before = super::Survey::of(&layers);
    fs::rename(disk.path("r"), disk.path("old")).unwrap();
    fs::rename(disk.path("new"), disk.path("r")).unwrap();
    assert_ne!(super::Survey::of(&layers), before);
}

#[test]
fn a_project_folder_may_appear_give_way_to_a_nearer_one_and_go() {
    let disk = Disk::new();
    let watched = Watched::new(Layers::new().project(disk.path("app/src")));
    disk.teach(".yitu/rules/sprint/a.ron", "otter");
    watched.learns("otter");
    disk.teach("app/.yitu/rules/sprint/a.ron", "heron");
    watched.until(|rules| knows(rules, "heron") && !knows(rules, "otter"));
    fs::remove_dir_all(disk.path("app/.yitu")).unwrap();
    watched.learns("otter");
    fs::remove_file(disk.path(".yitu/rules/sprint/a.ron")).unwrap();
    watched.until(|rules| rules.digest() == Rules::builtin().digest());
}

#[test]
fn a_named_folder_may_be_removed_and_made_again() {
    let disk = Disk::new();
    disk.teach("r/sprint/a.ron", "otter");
    let watched = disk.watch("r");
    fs::rename(disk.path("r"), disk.path("old")).unwrap();
    assert!(watched.next_fault().contains("Cannot read"));
    assert!(knows(&watched.live.current(), "otter"));
    for phrase in ["heron", "bison"] {
        disk.teach("r/sprint/a.ron", phrase);
        watched.learns(phrase);
    }
}

#[test]
fn a_broken_edit_is_reported_once_and_the_last_good_rules_serve() {
    let disk = Disk::new();
    disk.teach("r/sprint/a.ron", "otter");
    let watched = disk.watch("r");
    let spoil = || fs::write(disk.path("r/sprint/a.ron"), "(rules: [\n(id: ").unwrap();
    spoil();
    assert!(watched.next_fault().contains("a.ron:2"));
    spoil();
    assert!(watched.reports.recv_timeout(2 * PATROL).is_err());
    assert!(knows(&watched.live.current(), "otter"));

    // Going back to the rules that still serve is news too.
    disk.teach("r/sprint/a.ron", "otter");
    assert_eq!(watched.reports.recv_timeout(DEADLINE), Ok(Ok(())));
}

#[test]
fn tables_that_have_not_changed_are_not_reloaded() {
    let disk = Disk::new();
    disk.teach("r/sprint/a.ron", "otter");
    let watched = disk.watch("r");
    let first = watched.live.current();
    disk.teach("r/sprint/.a.swp", "otter");
    fs::rename(disk.path("r/sprint/.a.swp"), disk.path("r/sprint/a.ron")).unwrap();
    disk.teach("r/sprint/notes.txt", "heron");
    assert!(watched.reports.recv_timeout(2 * PATROL).is_err());
    assert!(watched.live.current().is(&first));
}

#[cfg(unix)]
#[test]
fn linked_files_and_folders_are_followed_when_edited_or_turned() {
    let disk = Disk::new();
    disk.teach("team/words.txt", "otter");
    disk.link("v1/sprint/a.ron", "../../team/words.txt");
    disk.link("current", "v1");
    let watched = disk.watch("current");
    disk.teach("team/words.txt", "heron");
    watched.learns("heron");
    disk.teach("v2/sprint/a.ron", "bison");
    disk.link("current", "v2");
    watched.learns("bison");
    disk.teach("v2/sprint/a.ron", "zebra");
    watched.learns("zebra");
}

#[cfg(unix)]
#[test]
fn a_config_map_swap_is_one_change_for_every_reader() {
    let disk = Disk::new();
    let publish = |version: &str, phrases: [&str; 2]| {
        disk.teach(&format!("r/sprint/{version}/a.ron"), phrases[0]);
        disk.teach(&format!("r/sprint/{version}/b.ron"), phrases[1]);
        disk.link("r/sprint/..data", version);
    };
    publish("..v1", ["otter", "heron"]);
    disk.link("r/sprint/a.ron", "..data/a.ron");
    disk.link("r/sprint/b.ron", "..data/b.ron");
    let watched = disk.watch("r");
    let (live, start) = (watched.live.clone(), Instant::now());
    let reader = std::thread::spawn(move || {
        while !knows(&live.current(), "koala") && start.elapsed() < DEADLINE {
            let rules = live.current();
            assert_eq!(knows(&rules, "otter"), knows(&rules, "heron"));
            assert_eq!(knows(&rules, "bison"), knows(&rules, "zebra"));
        }
    });
    for (old, new, phrases) in [
        ("..v1", "..v2", ["bison", "zebra"]),
        ("..v2", "..v3", ["koala", "lemur"]),
    ] {
        publish(new, phrases);
        fs::remove_dir_all(disk.path(&format!("r/sprint/{old}"))).unwrap();
        assert_eq!(watched.reports.recv_timeout(DEADLINE), Ok(Ok(())));
        assert!(knows(&watched.live.current(), phrases[1]));
    }
    reader.join().unwrap();
}

#[test]
fn watching_ends_with_the_last_handle() {
    let Watched { live, reports } = Watched::new(Layers::new());
    drop(live);
    let end = reports.recv_timeout(DEADLINE);
    assert_eq!(end, Err(RecvTimeoutError::Disconnected));
}

#[test]
fn rules_that_are_broken_from_the_start_are_refused() {
    let disk = Disk::new();
    fs::write(disk.path("r/sprint/a.ron"), "(rules: [").unwrap();
    let live = LiveRules::watch(Layers::new().folder(disk.path("r")), |_| {});
    assert!(matches!(live, Err(crate::Error::Rules(_))));
}
