//! The rule author's tools: checking, testing, listing and starting rule tables.

mod bench;
pub(crate) mod check;
mod effect;
mod grammar;
pub(crate) mod list;
pub(crate) mod report;
mod samples;
pub(crate) mod scaffold;
pub(crate) mod trial;
pub(crate) mod why_not;
pub(crate) mod written;

#[cfg(test)]
mod properties;
