//! Routing a message to a workflow: dev, fix, analyze, audit, self-fix, chat, resume, other or a team's own.
//!
//! The engine ranks the intents of the `route` pack. A [`Router`] holds that ranking against the
//! project's profile and tasks, and adds the card and the checks.
//!
//! ```
//! use yitu::Rules;
//! use yitu::route::{Intent, Router};
//!
//! let rules = Rules::builtin();
//! let mut router = Router::new(&rules)?;
//!
//! assert_eq!(router.route("保存按钮点了没反应")?.intent, Intent::Fix);
//! assert_eq!(router.route("How do I add a column?")?.intent, Intent::Chat);
//!
//! let routed = router.route("Could you add a column for the due date?")?;
//! assert!(routed.brief(&rules).starts_with("Intent: dev"));
//! # Ok::<(), yitu::Error>(())
//! ```

mod ask;
mod card;
mod checks;
mod dialogue;
mod explain;
mod intent;
mod judge;
mod profile;
mod questions;
mod result;
mod router;
mod screen;
mod tasks;
#[cfg(test)]
mod tests;

pub use card::{Alternative, Card, Risk};
pub(crate) use dialogue::Routing;
pub use dialogue::Settled;
pub use explain::{Row, Tally};
pub use intent::{ChatTag, Intent, OwnIntent};
pub use profile::Profile;
pub use questions::{Finding, Leaning, Questions};
pub use result::Routed;
pub use router::Router;
pub use tasks::Task;

/// The name of the pack that reads messages.
pub(crate) const PACK: &str = "route";
