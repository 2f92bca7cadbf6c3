//! The rule author's tools: checking, testing, formatting, searching and starting rule tables.

mod bench;
pub(crate) mod check;
mod effect;
pub(crate) mod fit;
pub(crate) mod fmt;
#[cfg(fuzzing)]
pub mod fuzzing;
mod grammar;
pub(crate) mod hassil;
pub(crate) mod list;
pub(crate) mod lookup;
pub(crate) mod report;
mod samples;
pub(crate) mod scaffold;
pub(crate) mod scorecard;
pub(crate) mod trial;
pub(crate) mod why_not;
pub(crate) mod written;

#[cfg(test)]
mod properties;
