//! A task's status, from its own line in `sessions.md`: not a session's, a checkpoint's or a build's.

use super::state::{self, TOPIC};
use super::tasks::TaskStatus;
use crate::base::fence::prose_lines;
use crate::gate::signs::{Sign, Signs, has_words};
use crate::pack::text::problem::Problem;
use crate::rules::Rules;

const SEPARATORS: [char; 6] = [':', '：', '|', '=', '—', '–'];
/// What parts the fields of a line such as `Owner: Ann | Status: done`.
const FIELD_ENDS: [char; 7] = ['|', '｜', '·', ';', '；', ',', '，'];

/// The first line that is labelled as the task's status decides. With none, it is active.
pub(super) fn of(sessions: &str, rules: &Rules) -> Result<TaskStatus, Problem> {
    let lines = prose_lines(sessions).map(|(_, line)| line.trim());
    let mut lines = lines.filter(|line| !line.is_empty() && !line.starts_with("<!--"));
    // The level of the heading of the session or checkpoint that the lines are under.
    let mut under_a_part = None;
    while let Some(line) = lines.next() {
        let signs = Signs::read(line, TOPIC, rules)?;
        let level = line.len() - line.trim_start_matches('#').len();
        if level > 0 {
            let heads_a_part = |sign: &Sign<'_>| {
                sign.opens(line) && matches!(sign.name, "session" | "part") && level > 1
            };
            under_a_part = (under_a_part.filter(|outer| *outer < level))
                .or(signs.iter().any(heads_a_part).then_some(level));
        }
        let is_label = |sign: &&Sign<'_>| {
            (sign.name == "task_label" || sign.name == "label" && under_a_part.is_none())
                && opens_a_field(sign, line)
        };
        let Some(label) = signs.iter().find(is_label) else {
            continue;
        };
        let value = &line[label.bytes.end..];
        let is_bare = value
            .chars()
            .all(|c| "*_` ".contains(c) || SEPARATORS.contains(&c));
        if is_bare && !line.starts_with('|') {
            return stated(lines.next().unwrap_or_default(), rules);
        }
        // "Status page: done" is about something else.
        let state_follows = signs.iter().any(|sign| {
            let gap = line.get(label.bytes.end..sign.bytes.start);
            gap.is_some_and(|gap| !has_words(gap))
        });
        if !is_bare && (state_follows || state::is_followed_by(label, line, &SEPARATORS)) {
            let value = value.trim_start_matches(['*', '_', '`', ' ', '|']);
            return stated(value.split('|').next().unwrap_or_default(), rules);
        }
    }
    Ok(TaskStatus::Active)
}

/// In a table's row, only the first cell is a label: the others head columns.
fn opens_a_field(label: &Sign<'_>, line: &str) -> bool {
    let before = &line[..label.bytes.start];
    let nearest = (before.chars()).rfind(|c| c.is_alphabetic() || FIELD_ENDS.contains(c));
    let is_of_a_part = line.starts_with('|') && has_words(before);
    !is_of_a_part && nearest.is_none_or(|c| !c.is_alphabetic())
}

/// A task is over where the value opens by saying just that, or says so of no mere part with nothing still going on.
fn stated(value: &str, rules: &Rules) -> Result<TaskStatus, Problem> {
    let signs = Signs::read(value, TOPIC, rules)?.affirmed();
    let is_word = |sign: &Sign<'_>| has_words(sign.text);
    let goes_on = signs
        .iter()
        .find(|sign| matches!(sign.name, "active" | "blocked"));
    for clause in signs.clauses() {
        let part = clause.iter().find(|sign| sign.name == "part");
        for sign in clause {
            let status = match sign.name {
                "completed" => TaskStatus::Completed,
                "rejected" => TaskStatus::Rejected,
                _ => continue,
            };
            let comes_first = |other: &Sign<'_>| sign.bytes.start < other.bytes.start;
            let says_just_that = is_word(sign)
                && sign.opens(value)
                && !(value[sign.bytes.end..].trim_start()).starts_with(char::is_alphanumeric);
            // What follows "abandoned" is the reason, and what follows "done" may be what was done.
            let outranks_a_part = says_just_that || is_word(sign) && status == TaskStatus::Rejected;
            if part.is_none_or(|part| outranks_a_part && comes_first(part))
                && goes_on.is_none_or(|other| says_just_that && comes_first(other))
            {
                return Ok(status);
            }
        }
    }
    Ok(TaskStatus::Active)
}
