//! The audit log, and what it tells: why a request read as it did, what a change to the rules
//! would do, and what to teach them.
//!
//! `log` appends records, with `secrets` masked, and `requests` reads them back, or a plain list.
//! An `account` is a record as people read it, in a terminal or on the `page`. A `reading` is what
//! the rules alone make of a request: `replay` compares two, and `gaps` counts what they leave over.

pub(crate) mod account;
pub(crate) mod baseline;
mod causes;
mod corrections;
pub(crate) mod diff;
pub(crate) mod gaps;
pub(crate) mod log;
pub(crate) mod page;
pub(crate) mod query;
pub(crate) mod reader;
pub(crate) mod reading;
pub(crate) mod replay;
mod replies;
pub(crate) mod requests;
pub(crate) mod revision;
mod screens;
pub(crate) mod secrets;
pub(crate) mod setting;
mod steps;

/// The format of records and baselines that this release writes, and the highest that it reads.
const VERSION: u32 = 1;
