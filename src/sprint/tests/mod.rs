//! The sprint system, through its sessions.

mod changes;
mod choosing;
mod commands;
mod decisions;
mod evidence;
mod guide;
mod properties;
mod requests;
mod stages;

use super::{Board, Project, Session};
use crate::Rules;

const SAMPLE: &str = include_str!(
    "../../../fixtures/sample/_bmad-output/implementation-artifacts/sprint-status.yaml"
);

fn project(status: &str) -> Project {
    let rules = Rules::builtin();
    let board = Board::parse("sprint-status.yaml", status, &rules).unwrap();
    Project::of_board(board, &rules).unwrap()
}

/// A traced session on the sample, after these answers.
fn session(request: &str, answers: &[&str]) -> Session {
    let mut session = Session::new(&project(SAMPLE), request).explain(true);
    answers.iter().for_each(|answer| session.answer(answer));
    session
}
