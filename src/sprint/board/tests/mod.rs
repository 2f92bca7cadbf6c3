//! The board as its callers use it: text or folders in, stories and problems out.

mod reading;
mod selecting;

use super::{Board, Filter, Selection, Target};
use crate::pack::text::problem::Problem;
use crate::{Lang, Rules};

fn parsed(text: &str) -> Board {
    Board::parse("status.yaml", text, &Rules::builtin()).unwrap()
}

/// A board of these comma-separated entries, from line 2. A bare key is in the backlog.
fn board(entries: &str) -> Board {
    let line = |entry: &str| match entry.contains(':') {
        true => format!("  {}\n", entry.trim()),
        false => format!("  {}: backlog\n", entry.trim()),
    };
    let lines: String = entries.split(',').map(line).collect();
    parsed(&format!("development_status:\n{lines}"))
}

fn everything(board: &Board) -> Selection<'_> {
    board.select(&[Target::All], &[], Filter::All).unwrap()
}

fn keys(selection: &Selection<'_>) -> String {
    let keys: Vec<&str> = selection.stories.iter().map(|s| s.key.as_str()).collect();
    keys.join(" ")
}

/// Each problem's message key, without its area.
fn kinds(problems: &[Problem]) -> Vec<&str> {
    let keys = problems.iter().map(|problem| &problem.message.key);
    keys.map(|key| key.trim_start_matches("board.")).collect()
}

fn worded(problem: &Problem) -> String {
    Rules::builtin().messages(Lang::En).text(&problem.message)
}
