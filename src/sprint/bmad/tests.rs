//! Finding the status file in a project's folders, and reading what is round it.

use std::fs;
use std::path::PathBuf;

use super::*;
use crate::Lang;
use crate::pack::text::problem::Problem;
use crate::sprint::{Overview, Project, Session, Settings};

const USUAL: &str = "repo/docs/sprint-status.yaml";
const BMAD: &str = "repo/_bmad/bmm/config.yaml";

const STATUS: &str = "development_status:\n  epic-2: backlog\n  2-1-a: review\n  2-2-b: backlog\n  2-10-c: backlog\n";

#[derive(Debug)]
struct Located {
    path: PathBuf,
    problems: Vec<Problem>,
}

fn worded(problem: &Problem) -> String {
    Rules::builtin().messages(Lang::En).text(&problem.message)
}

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
        let mut fence = Fence::new(boundary.as_deref());
        let path = locate(&start, &paths, &mut fence, &Rules::builtin())?;
        Ok(Located {
            path,
            problems: fence.warnings,
        })
    }

    fn project(&self) -> Project {
        let settings = Settings::new(self.root.join("repo")).confined();
        Project::open(&settings, &Rules::builtin()).unwrap()
    }

    fn overview(&self) -> Overview {
        self.project().overview(Lang::En).unwrap()
    }

    fn titles(&self) -> Vec<String> {
        let details = Session::new(&self.project(), "all").result().story_details;
        details.into_iter().map(|story| story.title).collect()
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
    assert_eq!(located.problems.len(), 1);
    assert_eq!(located.problems[0].message.key, "board.bmad_config_ignored");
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

#[test]
fn the_last_layer_of_toml_wins_and_a_yaml_that_differs_is_named() {
    let (old, new) = (
        "repo/old/sprint-status.yaml",
        "repo/new/impl/sprint-status.yaml",
    );
    let disk = Disk::with(&[
        (BMAD, "implementation_artifacts: '{project-root}/old'"),
        (
            "repo/_bmad/config.toml",
            "[core]\noutput_folder = 'old'\n[modules.bmm]\nimplementation_artifacts = '{project-root}/{output_folder}/impl'",
        ),
        (
            "repo/_bmad/custom/config.user.toml",
            "\u{feff}core.output_folder = \"{project-root}/new\"\r\n",
        ),
        (old, ""),
        (new, ""),
    ]);
    let located = disk.locate(&[], None).unwrap();
    assert_eq!(located.path, disk.root.join(new));
    let warning = worded(&located.problems[0]);
    assert!(
        warning.contains("to new/impl/sprint-status.yaml, and its YAML config to old/"),
        "{warning}"
    );
}

#[test]
fn a_broken_or_circular_toml_stops_nothing() {
    let broken = ("repo/_bmad/config.toml", "[core]\noutput_folder = ");
    let located = Disk::with(&[broken, (USUAL, "")])
        .locate(&[], None)
        .unwrap();
    assert_eq!(located.problems[0].place.line, Some(2));
    let circular = (
        broken.0,
        "[core]\noutput_folder = '{output_folder}/{output_folder}'",
    );
    assert!(
        Disk::with(&[circular, (USUAL, "")])
            .locate(&[], None)
            .is_ok()
    );
}

#[test]
fn titles_come_from_headings_however_they_are_written() {
    let epics = "## Epic 2 Summary\n\n```\n### Story 2.1: Example\n```\n\n### ~~Story 2.2: Dropped~~\n\n\
        ### 🛒 EPIC 2 — Checkout\n\n#### Story 2.1：*购物车* `v2`\n\n- **Story 2.10: Gift Cards** (later)\n";
    let disk = Disk::with(&[(USUAL, STATUS), ("repo/docs/epics.md", epics)]);
    assert_eq!(disk.titles(), ["购物车 v2", "b", "Gift Cards"]);
    assert_eq!(disk.overview().epics[0].title.as_deref(), Some("Checkout"));
}

#[test]
fn a_storys_own_file_wins_over_a_whole_epics_file_and_that_over_shards() {
    let disk = Disk::with(&[
        (USUAL, STATUS),
        (
            "repo/docs/epics.md",
            "## Story 2.1: Whole\n## Story 2.2: Whole",
        ),
        (
            "repo/docs/epics/02-checkout.md",
            "## Story 2.2: Shard\n## Story E-02.10: Shard",
        ),
        ("repo/docs/epic-2-retro.md", "## Story 2.10: Went well"),
        ("repo/docs/2-2-b-review-notes.md", "# Story 2.2: Notes"),
        ("repo/docs/spec-2-1-a.md", "---\ntitle: 'Own'\n---\n"),
    ]);
    assert_eq!(disk.titles(), ["Own", "Whole", "Shard"]);
    let file = disk.overview().in_review[0].file.clone().unwrap();
    assert!(file.ends_with("spec-2-1-a.md"));
}

#[test]
fn an_unreadable_epics_file_is_a_warning() {
    let disk = Disk::with(&[(USUAL, STATUS)]);
    fs::write(
        disk.root.join("repo/docs/epics.md"),
        b"### Story 2.1: \xb9\xba\xce\xef",
    )
    .unwrap();
    assert_eq!(disk.titles(), ["a", "b", "c"]);
    assert_eq!(disk.overview().warnings[0].kind, "board_file_ignored");
}

#[test]
#[cfg(unix)]
fn no_title_is_read_from_outside_the_boundary() {
    let disk = Disk::with(&[(USUAL, STATUS), ("secret.md", "# Story 2.1: Secret")]);
    for link in ["repo/docs/epics.md", "repo/docs/2-1-a.md"] {
        std::os::unix::fs::symlink(disk.root.join("secret.md"), disk.root.join(link)).unwrap();
    }
    assert_eq!(disk.titles(), ["a", "b", "c"]);
}

#[test]
fn a_specs_stories_take_their_states_from_their_files() {
    let disk = Disk::with(&[
        (
            "repo/_bmad-output/specs/spec-a/stories.yaml",
            "- {id: '1', title: One}\n- {id: '3-2', title: Two}\n- {id: '10', title: Ten}",
        ),
        (
            "repo/_bmad-output/specs/spec-a/stories/1-one.md",
            "---\nstatus: done\n---\n",
        ),
        (
            "repo/_bmad-output/specs/spec-a/stories/3-2-two.md",
            "---\nstatus: 'in-review' # since Monday\n---\n",
        ),
    ]);
    assert_eq!(disk.titles(), ["Two", "Ten"]);
    let next = disk.overview().next.unwrap();
    assert_eq!(
        (next.story.as_deref(), &*next.step),
        (Some("3-2"), "review")
    );
}
