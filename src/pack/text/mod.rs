//! Text as tables and requests hold it: folding, places in a source, and the problems found there.

pub(crate) mod digest;
pub(crate) mod problem;
pub(crate) mod script;
pub(crate) mod simplified;
pub(crate) mod source;
pub(crate) mod suggest;
pub(crate) mod tokens;
