//! Finding the file in a project's folders.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::sprint::board::locate::{Located, locate};

const USUAL: &str = "repo/docs/sprint-status.yaml";
const BMAD: &str = "repo/_bmad/bmm/config.yaml";

/// A temporary folder that holds the repository `repo`.
struct Disk {
    root: PathBuf,
    _folder: tempfile::TempDir,
}

impl Disk {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for (name, text) in [("repo/.git", ""), ("repo/app/src/main.rs", "")]
            .iter()
            .chain(files)
        {
            let path = root.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self {
            root,
            _folder: folder,
        }
    }

    fn locate(&self, paths: &[&str], boundary: Option<&str>) -> Result<Located, Problem> {
        let paths: Vec<String> = paths.iter().map(|&path| path.into()).collect();
        let boundary = boundary.map(|folder| self.root.join(folder));
        let start = self.root.join("repo/app/src");
        locate(&start, &paths, boundary.as_deref(), &Rules::builtin())
    }
}

#[test]
fn the_config_comes_first_then_bmads_then_the_usual_places() {
    let bmad =
        "output_folder: '{project-root}/out'\nimplementation_artifacts: '{output_folder}/impl'";
    let (by_bmad, own) = ("repo/out/impl/sprint-status.yaml", "repo/out/board.yaml");
    let disk = Disk::with(&[(BMAD, bmad), (USUAL, ""), (by_bmad, ""), (own, "")]);
    for (paths, expected) in [
        (&["nowhere", "{output_folder}/board.yaml"][..], own),
        (&["{project-root}\\docs"], USUAL),
        (&["./docs/sprint-status.yaml"], USUAL),
        (&["nowhere"], by_bmad),
    ] {
        assert_eq!(
            disk.locate(paths, None).unwrap().path,
            disk.root.join(expected)
        );
    }
}

#[test]
fn the_nearest_file_wins_and_the_others_are_named() {
    let near = "repo/app/sprint-status.yaml";
    let disk = Disk::with(&[(USUAL, ""), (near, "")]);
    let located = disk.locate(&[], None).unwrap();
    assert_eq!(located.path, disk.root.join(near));
    assert!(worded(&located.problems[0]).ends_with("and not docs/sprint-status.yaml."));
}

#[test]
fn a_file_found_by_two_routes_is_one_file() {
    let disk = Disk::with(&[(USUAL, "")]);
    assert_eq!(disk.locate(&["app/../docs"], None).unwrap().problems, []);
}

#[test]
fn the_search_stops_at_the_repository_and_says_where_it_looked() {
    let disk = Disk::with(&[("sprint-status.yaml", "")]);
    let problem = disk.locate(&["plans/now.yaml"], None).unwrap_err();
    assert_eq!(problem.kind, Some("status_file_not_found"));
    let places = "plans/now.yaml, _bmad-output/implementation-artifacts, docs/sprint-artifacts";
    assert!(worded(&problem).contains(places));
}

#[test]
fn a_broken_bmad_config_is_pointed_at() {
    let broken = (BMAD, "a: 1\nb: c: d\n");
    let located = Disk::with(&[broken, (USUAL, "")])
        .locate(&[], None)
        .unwrap();
    assert_eq!(kinds(&located.problems), ["bmad_config_ignored"]);
    let problem = Disk::with(&[broken]).locate(&[], None).unwrap_err();
    assert_eq!(problem.message.key, "board.not_found_by_config");
    assert_eq!(problem.place.line, Some(2));
}

#[test]
fn nothing_outside_the_boundary_is_found() {
    let config = ("repo/app/_bmad/bmm/config.yaml", "output_folder: ../docs");
    let disk = Disk::with(&[(USUAL, ""), config]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../docs", disk.root.join("repo/app/docs")).unwrap();
    let absolute = disk.root.join(USUAL);
    let paths = ["../docs", absolute.to_str().unwrap()];
    assert!(disk.locate(&paths, Some("repo")).is_ok());
    assert!(disk.locate(&paths, Some("repo/app")).is_err());
}
