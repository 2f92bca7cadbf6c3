//! The sessions that today's and yesterday's daily files leave unfinished. `SUMMARY.md` is never read.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use super::root::{Visit, name_of};
use super::state;
use crate::base::fence::prose_lines;
use crate::base::layout::excerpt;
use crate::gate::signs::Signs;
use crate::pack::text::problem::Problem;
use crate::rules::Rules;

/// Each state, and whether it leaves a session to resume.
const STATES: [(&str, bool); 4] = [
    ("completed", false),
    ("rejected", false),
    ("blocked", false),
    ("active", true),
];
const COLONS: [char; 2] = [':', '：'];
const TITLE_CHARS: usize = 200;

/// A session that is still in progress.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Session {
    /// As in its heading, such as `02a`.
    pub session_id: String,
    pub title: Option<String>,
    /// The day of its file, as `YYYY-MM-DD`.
    pub date: String,
    pub project: String,
    pub agent: String,
    /// Its file, from the root.
    pub file: String,
    /// The line of its heading.
    pub line: usize,
}

/// A session's part of a file.
struct Entry<'t> {
    id: &'t str,
    title: &'t str,
    line: usize,
    is_active: bool,
}

/// Today's before yesterday's, and within a file the last first.
pub(super) fn unfinished(
    visit: &mut Visit<'_>,
    today: Date,
    rules: &Rules,
) -> Result<Vec<Session>, Problem> {
    let mut agents = Vec::new();
    for project in visit.projects().1 {
        let folders = visit.folders(&project.folder.join(".memory/clients"));
        agents.extend(
            folders
                .into_iter()
                .map(|folder| (project.name.clone(), folder)),
        );
    }
    let days = [Some(today), today.yesterday().ok()].into_iter().flatten();
    let mut sessions = Vec::new();
    for (day, (project, agent)) in days.flat_map(|day| agents.iter().map(move |agent| (day, agent)))
    {
        let path = agent.join(format!("tasks/{}.md", day.strftime("%Y%m%d")));
        let Ok(Some(file)) = visit.text(&path) else {
            continue;
        };
        let active = entries(&file.text, rules)?
            .into_iter()
            .filter(|entry| entry.is_active);
        sessions.extend(active.rev().map(|entry| Session {
            session_id: excerpt(entry.id, TITLE_CHARS),
            title: (!entry.title.is_empty()).then(|| excerpt(entry.title, TITLE_CHARS)),
            date: day.to_string(),
            project: project.clone(),
            agent: name_of(agent),
            file: file.name.clone(),
            line: entry.line,
        }));
    }
    Ok(sessions)
}

/// The sessions of one file. One whose heading comes again goes on from there.
fn entries<'t>(text: &'t str, rules: &Rules) -> Result<Vec<Entry<'t>>, Problem> {
    let (mut entries, mut current) = (indexmap::IndexMap::new(), None);
    for (number, line) in prose_lines(text) {
        let line = line.trim();
        if let Some(heading) = line
            .strip_prefix("##")
            .filter(|rest| !rest.starts_with('#'))
        {
            current = Entry::headed(heading, number, rules)?.map(|entry| {
                let id = entry.id;
                entries.entry(id).or_insert(entry);
                id
            });
        } else if let Some(entry) = current.and_then(|id| entries.get_mut(id)) {
            entry.is_active = state_on(line, rules)?.unwrap_or(entry.is_active);
        }
    }
    Ok(entries.into_values().collect())
}

impl<'t> Entry<'t> {
    fn headed(heading: &'t str, line: usize, rules: &Rules) -> Result<Option<Self>, Problem> {
        let signs = Signs::read(heading, state::TOPIC, rules)?;
        let word = signs.first("session").filter(|word| word.opens(heading));
        let rest = word.map_or("", |word| {
            heading[word.bytes.end..]
                .trim_start()
                .trim_start_matches('#')
        });
        let title = rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        Ok(rest
            .starts_with(|c: char| c.is_ascii_digit())
            .then(|| Self {
                id: &rest[..rest.len() - title.len()],
                title: title
                    .trim_start_matches(|c: char| c.is_whitespace() || "-–—:：·".contains(c)),
                line,
                is_active: false,
            }))
    }
}

/// Whether a state line says that its session goes on. A table's row and prose are no state lines.
fn state_on(line: &str, rules: &Rules) -> Result<Option<bool>, Problem> {
    if !line.contains(COLONS) || line.starts_with('|') {
        return Ok(None);
    }
    let signs = Signs::read(line, state::TOPIC, rules)?;
    let label = signs.first("session_label");
    let label =
        label.filter(|label| label.opens(line) && state::is_followed_by(label, line, &COLONS));
    label.map_or(Ok(None), |label| state::after(label, line, &STATES, rules))
}
