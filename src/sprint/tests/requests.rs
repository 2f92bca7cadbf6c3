//! The labelled requests of `fixtures/requests`: none is confirmed wrongly, and each miss is named.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::project;
use crate::sprint::{Session, Sprint, Status};

const SIDE: usize = 12;

#[derive(Deserialize)]
struct Case {
    text: String,
    /// A [`Label`], or `"ask"`.
    want: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Label {
    /// Numbers, or `"all"`.
    epics: Value,
    stories: Option<Vec<String>>,
    except_epics: Vec<usize>,
    except_stories: Vec<String>,
    filter: Option<String>,
    options: Map<String, Value>,
}

/// Every epic has stories in every state, so that no two filters give the same queue.
fn state(epic: usize, story: usize) -> &'static str {
    const CYCLE: [&str; 7] = [
        "done",
        "backlog",
        "review",
        "backlog",
        "ready-for-dev",
        "done",
        "in-progress",
    ];
    CYCLE[(epic + story) % CYCLE.len()]
}

pub(super) fn board() -> String {
    let mut yaml = String::from("development_status:\n");
    for epic in 1..=SIDE {
        yaml += &format!("  epic-{epic}: in-progress\n");
        for story in 1..=SIDE {
            yaml += &format!("  {epic}-{story}-task: {}\n", state(epic, story));
        }
    }
    yaml
}

fn sets() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/requests");
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut sets: Vec<_> = paths
        .filter(|path| path.extension().unwrap() == "jsonl")
        .collect();
    sets.sort();
    sets
}

impl Label {
    fn filter(&self) -> &str {
        self.filter.as_deref().unwrap_or("incomplete")
    }

    fn stories_of_epics(&self) -> Vec<String> {
        let epics = Vec::<usize>::deserialize(&self.epics).unwrap_or_else(|_| (1..=SIDE).collect());
        let passes = |&(epic, story): &(usize, usize)| match self.filter() {
            "all" => true,
            "backlog" => state(epic, story) == "backlog",
            _ => state(epic, story) != "done",
        };
        epics
            .into_iter()
            .filter(|epic| !self.except_epics.contains(epic))
            .flat_map(|epic| (1..=SIDE).map(move |story| (epic, story)))
            .filter(passes)
            .map(|(epic, story)| format!("{epic}-{story}"))
            .collect()
    }

    fn is_met_by(&self, sprint: &Sprint) -> bool {
        let mut stories = self
            .stories
            .clone()
            .unwrap_or_else(|| self.stories_of_epics());
        stories.retain(|key| !self.except_stories.contains(key));
        let mut options = json!({
            "review_strictness": "normal", "skip_story_review": false, "e2e": false, "parallel": 1,
            "dry_run": false, "no_research": false, "pre_research": false,
            "max_review_rounds": 10, "max_story_review_rounds": 3,
        });
        options
            .as_object_mut()
            .unwrap()
            .extend(self.options.clone());
        let asked = options["parallel"].as_u64().unwrap();
        options["parallel"] = json!(asked.min(stories.len() as u64).max(1));
        sprint.stories == stories
            && sprint.stages.is_empty()
            && json!(sprint.options) == options
            && (self.stories.is_some() || sprint.filter.as_deref() == Some(self.filter()))
    }
}

#[test]
fn labelled_requests_are_never_confirmed_wrongly() {
    let (project, mut report) = (project(&board()), String::new());
    for set in sets() {
        let (mut all, mut unasked, mut misread) = (0, 0, String::new());
        for line in std::fs::read_to_string(&set).unwrap().lines() {
            let case: Case = serde_json::from_str(line).unwrap();
            let mut session = Session::new(&project, &case.text);
            session.confirm_if_sure();
            let label = (case.want != "ask").then(|| Label::deserialize(&case.want).unwrap());
            let is_right = label
                .as_ref()
                .is_some_and(|label| label.is_met_by(&session.result()));
            let is_confirmed = session.status() == Status::Confirmed;
            assert!(is_right || !is_confirmed, "confirmed wrongly: {line}");
            all += 1;
            unasked += usize::from(is_confirmed);
            if label.is_some() && !is_right {
                writeln!(misread, "  misread: {:?}", case.text).unwrap();
            }
        }
        let name = set.file_name().unwrap().display();
        writeln!(
            report,
            "{name}: {unasked} of {all} confirmed unasked\n{misread}"
        )
        .unwrap();
    }
    insta::assert_snapshot!(report);
}
