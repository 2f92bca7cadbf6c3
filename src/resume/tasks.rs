//! Finding the tasks under a root, each with its names and its status.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

use super::root::{KINDS, Project, Scope, Unreadable, Visit, name_of};
use super::status;
use crate::base::limits::{PROJECT_SCAN, WORKSPACE_SCAN};
use crate::base::yaml::Node;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::tokens::spaced;
use crate::rules::Rules;

pub(super) const IDENTITY_FILE: &str = ".memory/task.json";
pub(super) const SESSIONS_FILE: &str = ".memory/sessions.md";

/// Whether a task is still being worked on.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TaskStatus {
    Active,
    Completed,
    Rejected,
}

/// A task as results name it. It carries no route and no checkpoint.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Candidate {
    pub task_id: Option<String>,
    pub display_name: String,
    pub project: String,
    /// `requirements`, `bugs`, `optimizations` or `scenario-tests`.
    pub kind: &'static str,
    pub status: TaskStatus,
    /// It has no `task.json`, and is named after its folder.
    pub legacy: bool,
    /// Its folder, from the project's `.devcodex`.
    pub relative_task_path: String,
    /// Its folder in full, once it is resolved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_root: Option<String>,
}

#[derive(Debug, Clone)]
pub(super) struct Task {
    pub candidate: Candidate,
    pub aliases: Vec<String>,
    pub folder: PathBuf,
    pub project_folder: PathBuf,
    pub has_bad_identity: bool,
    pub sessions: Result<String, Unreadable>,
}

/// Every task under a root, unless there is too much to read.
#[derive(Debug)]
pub(super) struct Tasks {
    pub scope: Scope,
    pub list: Vec<Task>,
    pub scan: Scan,
}

/// How much a search read, and how much it may.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Scan {
    pub directories: usize,
    pub bytes: usize,
    pub max_directories: usize,
    pub max_bytes: usize,
}

impl Scan {
    pub(super) fn is_blocked(self) -> bool {
        self.directories > self.max_directories || self.bytes > self.max_bytes
    }
}

impl Tasks {
    pub fn read(visit: &mut Visit<'_>, rules: &Rules) -> Result<Self, Problem> {
        let (scope, projects) = visit.projects();
        let (max_directories, max_bytes) = match scope {
            Scope::Project => PROJECT_SCAN,
            Scope::Workspace => WORKSPACE_SCAN,
        };
        let mut folders = Vec::new();
        for (project, kind) in projects
            .iter()
            .flat_map(|project| KINDS.map(|kind| (project, kind)))
        {
            let found = visit.folders(&project.folder.join(kind));
            folders.extend(found.into_iter().map(|folder| (project, kind, folder)));
        }
        let mut scan = Scan {
            directories: folders.len(),
            bytes: 0,
            max_directories,
            max_bytes,
        };
        let mut list = Vec::new();
        for (project, kind, folder) in folders {
            if !scan.is_blocked() {
                list.push(Task::read(project, kind, folder, visit));
                scan.bytes = visit.bytes_read;
            }
        }
        if scan.is_blocked() {
            list.clear();
        }
        for task in list.iter_mut().filter(|task| task.is_active()) {
            task.candidate.status =
                status::of(task.sessions.as_deref().unwrap_or_default(), rules)?;
        }
        Ok(Self { scope, list, scan })
    }
}

impl Task {
    fn read(project: &Project, kind: &'static str, folder: PathBuf, visit: &mut Visit<'_>) -> Self {
        let is_archived = folder.join(".archived").symlink_metadata().is_ok();
        let sessions = visit.text(&folder.join(SESSIONS_FILE));
        let mut task = Self {
            candidate: Candidate {
                task_id: None,
                display_name: name_of(&folder),
                project: project.name.clone(),
                kind,
                status: if is_archived {
                    TaskStatus::Completed
                } else {
                    TaskStatus::Active
                },
                legacy: true,
                relative_task_path: format!("{kind}/{}", name_of(&folder)),
                task_root: None,
            },
            aliases: Vec::new(),
            project_folder: project.folder.clone(),
            has_bad_identity: false,
            sessions: sessions.map(|file| file.map(|file| file.text).unwrap_or_default()),
            folder,
        };
        task.has_bad_identity = task
            .identify(&task.folder.join(IDENTITY_FILE), visit)
            .is_err();
        task.candidate.legacy &= !task.has_bad_identity;
        task
    }

    /// Takes what names a faulty file does give, so that asking for the task reports the fault.
    fn identify(&mut self, path: &Path, visit: &mut Visit<'_>) -> Result<(), Unreadable> {
        let Some((source, identity)) = visit.document(path)? else {
            return Ok(());
        };
        let text = |key| {
            identity
                .get(key)
                .and_then(Node::text)
                .map(str::trim)
                .filter(|text| !text.is_empty())
        };
        let aliases = identity
            .get("aliases")
            .and_then(Node::list)
            .unwrap_or_default();
        self.aliases = aliases
            .iter()
            .filter_map(Node::text)
            .map(str::to_owned)
            .collect();
        self.candidate.legacy = false;
        self.candidate.task_id = text("taskId").map(str::to_owned);
        if let Some(name) = text("displayName") {
            self.candidate.display_name = name.to_owned();
        }
        let names: BTreeSet<_> = self
            .names()
            .map(normalized)
            .filter(|name| !name.is_empty())
            .collect();
        let is_a_list = identity
            .get("aliases")
            .is_none_or(|node| node.list().is_some());
        let revision = text("identityRevision").and_then(|number| number.parse::<u64>().ok());
        let checks = [
            (
                "schemaVersion",
                text("schemaVersion") == Some("TaskIdentityV1"),
            ),
            ("taskId", text("taskId").is_some_and(is_uuid)),
            ("displayName", text("displayName").is_some()),
            ("aliases", is_a_list && names.len() == aliases.len() + 1),
            ("createdAt", text("createdAt").is_some()),
            ("identityRevision", revision >= Some(1)),
        ];
        checks
            .iter()
            .find(|check| !check.1)
            .map_or(Ok(()), |(key, _)| {
                let node = identity.get(key).unwrap_or(&identity);
                Err(visit.pass_over(
                    path,
                    node.warning(&source, msg!("resume.bad_identity", name = key)),
                ))
            })
    }

    /// Its display name, then its aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.candidate.display_name)
            .chain(&self.aliases)
            .map(String::as_str)
    }

    /// The longest of its names, or its id, that a text holds. Both are as [`spaced`] gives them.
    pub fn named_in(&self, said: &str) -> Option<String> {
        let names = self.names().chain(self.candidate.task_id.as_deref());
        let held = names
            .map(spaced)
            .filter(|it| it.len() > 1 && said.contains(it));
        held.max_by_key(String::len)
    }

    pub fn is_active(&self) -> bool {
        self.candidate.status == TaskStatus::Active
    }
}

impl Candidate {
    /// Where it is, which no other task shares.
    pub(super) fn place(&self) -> String {
        format!("{}/{}", self.project, self.relative_task_path)
    }
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|b| b == b'-' || b.is_ascii_hexdigit())
}

/// The form in which names are compared: NFKC, single spaces, and ASCII in lower case.
pub(super) fn normalized(name: &str) -> String {
    let name: String = name.nfkc().collect();
    name.split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .to_ascii_lowercase()
}
