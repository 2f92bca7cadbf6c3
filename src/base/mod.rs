//! What every system shares: errors, limits, files, YAML and text layout.

pub(crate) mod by_name;
pub(crate) mod diagnostic;
pub(crate) mod digest;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod lang;
pub(crate) mod layout;
pub(crate) mod limits;
pub(crate) mod lines;
pub(crate) mod problem;
pub(crate) mod report;
pub(crate) mod script;
pub(crate) mod simplified;
pub(crate) mod source;
pub(crate) mod suggest;
pub(crate) mod tokens;
pub(crate) mod write;
pub(crate) mod yaml;
