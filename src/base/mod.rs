//! What every system shares: messages, errors, limits, files, YAML and text layout.

pub(crate) mod by_name;
pub(crate) mod catalog;
pub(crate) mod diagnostic;
pub(crate) mod error;
pub(crate) mod fence;
pub(crate) mod files;
pub(crate) mod lang;
pub(crate) mod layout;
pub(crate) mod limits;
pub(crate) mod lines;
pub(crate) mod report;
pub(crate) mod write;
pub(crate) mod yaml;
