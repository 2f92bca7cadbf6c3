//! A task's confirmed checkpoints, and whether their artifacts are still what was confirmed.

use std::fs;
use std::path::PathBuf;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;

use super::root::relative;
use super::tasks::Task;
use crate::base::fence::prose_lines;
use crate::base::files;
use crate::gate::signs::{Signs, has_words};
use crate::pack::text::digest;
use crate::pack::text::problem::Problem;
use crate::rules::Rules;

const BARS: [char; 2] = ['|', '｜'];
const DIGEST_DIGITS: usize = 64;
/// As many as this, with a letter and a digit among them, were meant as a digest.
const SHORTEST_DIGEST: usize = 7;

/// One confirmation, checked against its artifact.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Checkpoint {
    /// Such as `CP1`.
    pub phase: String,
    /// From the project's `.devcodex`, or as written where no such file is there.
    pub artifact_path: String,
    /// Empty where the row holds none that can be read.
    pub expected_sha256: String,
    /// Null where the artifact is missing, unreadable or outside the root.
    pub actual_sha256: Option<String>,
    pub verified: bool,
}

/// A confirmed row of the table.
#[derive(Debug)]
pub(super) struct Confirmation<'t> {
    phase: String,
    artifact: &'t str,
    sha256: &'t str,
    pub line: usize,
}

/// `CP1`, from a cell that opens with it.
fn phase(cell: &str) -> Option<String> {
    let cell = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
    let (letters, rest) = cell.split_at_checked(2)?;
    let rest = rest.trim_start_matches([' ', '-']);
    let number = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    (letters.eq_ignore_ascii_case("cp") && !number.is_empty()).then(|| format!("CP{number}"))
}

/// The run of hexadecimal digits that a cell gives as a digest, whole or not.
fn digest_in(cell: &str) -> Option<&str> {
    let is_mixed = |run: &str| {
        run.contains(|c: char| c.is_ascii_digit())
            && run.contains(|c: char| c.is_ascii_alphabetic())
    };
    cell.split(|c: char| !c.is_ascii_alphanumeric())
        .find(|run| {
            run.len() >= DIGEST_DIGITS / 2
                || run.len() >= SHORTEST_DIGEST
                    && is_mixed(run)
                    && run.bytes().all(|b| b.is_ascii_hexdigit())
        })
}

/// The path in a cell, if it has an extension. Of a link, that is the label, or else the target.
fn path_in(cell: &str) -> Option<&str> {
    let link = cell
        .strip_prefix('[')
        .and_then(|link| link.split_once("]("));
    let forms = link.map_or([cell; 2], |(label, to)| {
        [label.trim_matches('`'), to.trim_end_matches(')')]
    });
    forms.into_iter().find(|path| {
        let extension = path.rsplit_once('.').map(|(_, extension)| extension);
        extension.is_some_and(|it| it.starts_with(|c: char| c.is_ascii_alphabetic()))
    })
}

/// The confirmations in force. A later one of the same artifact replaces an earlier.
pub(super) fn confirmations<'t>(
    sessions: &'t str,
    rules: &Rules,
) -> Result<Vec<Confirmation<'t>>, Problem> {
    let mut latest = IndexMap::new();
    for (number, line) in prose_lines(sessions) {
        if let Some(row) = Confirmation::of(number, line, rules)? {
            latest.insert((row.phase.clone(), row.artifact), row);
        }
    }
    Ok(latest.into_values().collect())
}

impl<'t> Confirmation<'t> {
    /// Cells are known by what they hold, in any order. A row that binds neither a file nor a digest confirms nothing to check.
    fn of(number: usize, line: &'t str, rules: &Rules) -> Result<Option<Self>, Problem> {
        // Outside a table, only a whole digest makes a line a row, and its words are the cells.
        let is_table = line.contains(BARS);
        if !is_table && digest_in(line).is_none_or(|digest| digest.len() < DIGEST_DIGITS) {
            return Ok(None);
        }
        let cells = line.split(|c: char| BARS.contains(&c) || !is_table && c.is_whitespace());
        let cells = cells.map(|cell| cell.trim().trim_matches(['`', '*']));
        let cells: Vec<_> = cells.filter(|cell| !matches!(*cell, "" | ">")).collect();
        let mut phases = cells.iter().take(2).enumerate();
        let Some((at, phase)) = phases.find_map(|(at, cell)| Some((at, phase(cell)?))) else {
            return Ok(None);
        };
        let (mut is_confirmed, mut others) = (None, Vec::new());
        for &cell in &cells[at + 1..] {
            let signs = Signs::read(cell, "checkpoint", rules)?;
            match signs
                .iter()
                .next()
                .filter(|_| is_confirmed.is_none() && path_in(cell).is_none())
            {
                Some(sign) => is_confirmed = Some(sign.name == "confirmed" && !sign.negated),
                None => others.push(cell),
            }
        }
        let path = others.iter().find_map(|cell| path_in(cell));
        let digests = others.iter().filter_map(|cell| digest_in(cell));
        let digest = digests.rev().max_by_key(|digest| digest.len());
        let binds = digest.is_some() || path.is_some() && is_confirmed.is_some();
        let is_whole = |digest: &&str| {
            digest.len() == DIGEST_DIGITS && digest.bytes().all(|b| b.is_ascii_hexdigit())
        };
        let is_name = |cell: &&str| has_words(cell) && digest_in(cell).is_none();
        Ok((binds && is_confirmed != Some(false)).then(|| Self {
            phase,
            artifact: path
                .or(others.first().copied().filter(is_name))
                .unwrap_or_default(),
            sha256: digest.filter(is_whole).unwrap_or_default(),
            line: number,
        }))
    }

    pub fn is_readable(&self) -> bool {
        !self.artifact.is_empty() && !self.sha256.is_empty()
    }

    pub fn verify(&self, task: &Task) -> Checkpoint {
        let inside = fs::canonicalize(&task.project_folder).ok();
        let file = inside.and_then(|inside| Some((self.find(task, &inside)?, inside)));
        let bytes = file
            .as_ref()
            .and_then(|(file, _)| files::read_bytes(file).ok());
        let actual_sha256 = bytes.map(|bytes| digest::sha256(&bytes));
        let expected_sha256 = self.sha256.to_ascii_lowercase();
        Checkpoint {
            phase: self.phase.clone(),
            artifact_path: file.map_or_else(
                || self.artifact.into(),
                |(file, inside)| relative(&file, &inside),
            ),
            verified: actual_sha256.as_ref() == Some(&expected_sha256),
            expected_sha256,
            actual_sha256,
        }
    }

    fn find(&self, task: &Task, inside: &std::path::Path) -> Option<PathBuf> {
        let written = self.artifact.replace('\\', "/");
        let bases = [
            &task.folder.join(".memory"),
            &task.folder,
            &task.project_folder,
        ];
        let mut files = bases
            .into_iter()
            .filter_map(|base| fs::canonicalize(base.join(&written)).ok());
        files.find(|file| file.starts_with(inside) && file.is_file())
    }
}
