//! The `yitu` binary, run as users run it. One test program keeps linking quick.

mod audit;
mod board;
mod cache;
mod decide;
mod deploy;
mod document;
mod files;
mod fit;
mod forget;
mod gate;
mod hassil;
mod help;
mod history;
mod hook;
mod imports;
mod intents;
mod limits;
mod lookup;
#[cfg(feature = "mcp")]
mod mcp;
mod missing_rules;
mod overlays;
#[cfg(feature = "web")]
mod playground;
mod pull_request;
mod reload;
mod replay;
mod route;
mod schema;
mod session;
mod sprint;
mod support;
mod template;
#[cfg(target_os = "linux")]
mod terminal;
mod values;
mod watch;
mod why_not;
mod workbench;
