//! Turns what people type, in Chinese, English or both, into validated, confidence-scored parameters.
//!
//! It works by rule: offline, with no model, and the same answer every time. Where a request is
//! unclear it gives a question to ask, and not a guess.
//!
//! ```
//! use yitu::sprint::{Project, Session, Status};
//! use yitu::{Board, Rules, Value};
//!
//! let rules = Rules::builtin();
//! let status = "development_status: {5-1-login: done, 5-2-sync: backlog, 5-3-export: backlog}";
//! let project = Project::of_board(Board::parse("sprint-status.yaml", status, &rules)?, &rules)?;
//!
//! let mut session = Session::new(&project, "把 epic5 没完成的都跑了，并行两个, no e2e");
//! session.confirm_if_sure();
//!
//! let sprint = session.result();
//! assert_eq!(sprint.status, Status::Confirmed);
//! assert_eq!(sprint.stories, ["5-2", "5-3"]);
//! assert_eq!(sprint.options.get("parallel"), Some(&Value::Int(2)));
//! # Ok::<(), yitu::Error>(())
//! ```
//!
//! # Where to start
//!
//! | To | Use |
//! |---|---|
//! | Turn a sprint request into stories and options | [`sprint::Session`], on a [`sprint::Project`] |
//! | Find the workflow that a message calls for | [`route::Router`] |
//! | Read requests of your own kind | [`parse::Parser`], with a pack of your own |
//! | Ask a person one question at a time | [`decision::plan`] |
//! | Check and render BMad templates | [`template::Template`] |
//!
//! None of them prints, waits for a person or writes a file. Each result is plain data with
//! `serde::Serialize` and `schemars::JsonSchema`, and serializes as the `yitu` command's JSON.
//!
//! # Rules
//!
//! Every word that yitu knows is in a RON table. [`Rules::builtin`] has those embedded in the
//! library, and [`Rules::load`] lays your own [`Layers`] over them, to add phrases or whole packs.
//! [`LiveRules`] follows edits to them. [`Rules`] is cheap to clone and can be shared by threads;
//! give each thread its own parser or router.
//!
//! A request that lacks something stays pending until it is answered:
//!
//! ```
//! use yitu::parse::{Parser, Status};
//! use yitu::{Layers, Rules, Value};
//!
//! // examples/deploy/*.ron declares the fields of a deployment, and the phrases for them.
//! let rules = Rules::load(&Layers::new().folder("examples"))?;
//! let mut parser = Parser::new(&rules, "deploy")?;
//!
//! let parsed = parser.parse("deploy api v2.1.0");
//! assert_eq!(parsed.status, Status::Pending);
//! assert_eq!(parsed.question.unwrap().field.as_deref(), Some("environment"));
//!
//! let parsed = parser.answer("预发");
//! assert_eq!(parsed.values.get("environment").and_then(Value::as_str), Some("staging"));
//! # Ok::<(), yitu::Error>(())
//! ```
//!
//! # Errors
//!
//! A sprint or parse request that cannot be served is a result, with a failure status and its
//! `errors`. Anything else is an [`Error`]. Both come as [`Diagnostic`]s: where, what, and how to
//! mend it, in either [`Lang`].
//!
//! ```
//! use yitu::{Lang, Rules, parse::Parser};
//!
//! let rules = Rules::builtin();
//! let error = Parser::new(&rules, "sprnt").unwrap_err();
//!
//! let found = &error.diagnostics(&rules, Lang::Zh)[0];
//! assert_eq!(found.kind, "rules_unknown_pack");
//! assert!(found.suggestion.as_ref().unwrap().contains("`sprint`"));
//! ```
//!
//! # Features
//!
//! `cli` builds the `yitu` command, `mcp` adds its MCP server, `web` its playground, and `template` is
//! the module of that name. All are on by default. A library that needs none depends on it with
//! `default-features = false`.

// Some reports and renderers are reached only through the command line.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod audit;
mod base;
pub mod decision;
mod engine;
mod gate;
mod pack;
pub mod parse;
mod precise;
mod resume;
pub mod route;
mod rules;
pub mod sprint;
#[cfg(feature = "template")]
pub mod template;
mod workbench;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

pub use base::by_name::ByName;
pub use base::diagnostic::Diagnostic;
pub use base::error::{Error, Problems};
pub use base::lang::Lang;
pub use base::report::Report;
pub use engine::confidence::{Confidence, Level, Score};
pub use engine::context::{Context, Name, Names};
pub use pack::text::problem::Severity;
pub use parse::request::Concern;
pub use parse::trace::{TraceEntry, TraceKind};
pub use parse::value::Value;
pub use rules::{Layers, LiveRules, Rules};
pub use sprint::Board;
#[cfg(fuzzing)]
#[doc(hidden)]
pub use workbench::fuzzing;
