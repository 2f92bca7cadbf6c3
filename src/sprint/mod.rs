//! From a sprint request to a confirmed list of stories.
//!
//! ```
//! use yitu::sprint::{Project, Session, Status};
//! use yitu::{Board, Rules};
//!
//! let rules = Rules::builtin();
//! let status = "development_status: {epic-5: in-progress, 5-1-login: done, 5-2-sync: backlog}";
//! let project = Project::of_board(Board::parse("sprint-status.yaml", status, &rules)?, &rules)?;
//!
//! let mut session = Session::new(&project, "把 epic5 没完成的都跑了，严格审查");
//! assert_eq!(session.result().status, Status::Pending);
//!
//! session.answer("好的");
//! let sprint = session.result();
//! assert_eq!((sprint.status, sprint.stories), (Status::Confirmed, vec!["5-2".to_owned()]));
//! # Ok::<(), yitu::Error>(())
//! ```

mod assignment;
mod bmad;
mod board;
mod brief;
mod commands;
mod config;
mod dialogue;
mod fields;
mod ground;
mod guide;
mod handover;
mod names;
mod narrow;
mod overview;
mod plan;
mod previous;
mod project;
mod questions;
mod result;
mod runner;
mod screen;
mod session;
mod spec;
mod stages;
mod targets;
#[cfg(test)]
mod tests;
mod turn;
mod wish;

pub use board::Board;
pub use commands::Command;
pub use overview::{NextStep, Overview, Progress};
pub use project::{Project, Settings};
pub use result::{ParseSource, SkippedStory, Sprint, Status, StoryDetail};
pub use session::Session;

/// The name of the pack that reads sprint requests.
pub(crate) const PACK: &str = "sprint";
