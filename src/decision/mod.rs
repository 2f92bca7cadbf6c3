//! Asking a person one good question at a time.
//!
//! [`plan`] orders a list of problems and gives the next [`Decision`]; [`check`] validates a
//! decision from anywhere. Neither keeps state: call `plan` again with every answer so far.
//!
//! ```
//! use yitu::{Lang, Rules, decision};
//!
//! let problems = r#"{"problems": [{
//!     "id": "lock", "title": "Stale lock file", "question": "Refresh the lock file?",
//!     "options": [{"option_id": "refresh", "description": "Update 12 packages now."},
//!                 {"option_id": "keep", "description": "Keep it; the audit still fails."}],
//!     "recommended_option_id": "refresh", "reason": "The audit blocks the release."}]}"#;
//! let rules = Rules::builtin();
//!
//! let first = decision::plan(problems, &[], None, &rules, None)?;
//! assert!(decision::check(&serde_json::to_string(&first)?, true, &rules, Lang::En).valid);
//! assert_eq!(first.decision.unwrap().decision_id, "lock");
//!
//! let done = decision::plan(problems, &["the second one"], None, &rules, None)?;
//! assert_eq!(done.answers.unwrap()[0].option_id, "keep");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod agenda;
mod check;
mod object;
mod order;
mod pick;
mod problems;
mod reader;
#[cfg(test)]
mod tests;
mod title;
mod topic;

pub(crate) use agenda::Agenda;
pub use agenda::{Answer, Step};
pub(crate) use check::report;
pub use object::{Choice, Decision};
pub(crate) use object::{Draft, Round};
pub(crate) use pick::by_name;
pub(crate) use reader::MOST_OPTIONS;

use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::report::Report;
use crate::pack::text::source::Source;
use crate::rules::Rules;

/// Checks one decision object, given as JSON. With `strict`, warnings are errors.
pub fn check(json: &str, strict: bool, rules: &Rules, lang: Lang) -> Report {
    report(&source("<decision>", json), strict, rules, lang)
}

/// Gives the next decision among the `problems` (JSON or YAML), or all the answers if none is left.
///
/// Each answer is an option's id or number, words such as "the second one", or `ID=OPTION`. An
/// unclear one gives its decision again, with a warning. `iteration` heads `history_append` in
/// place of the round's number. With no `lang`, the result is in the language of the problems.
///
/// # Errors
///
/// [`Error::Invalid`] for a malformed problem, a cycle, an unknown dependency, exclusive problems
/// with more than four options between them, or input past a limit.
pub fn plan(
    problems: &str,
    answers: &[&str],
    iteration: Option<usize>,
    rules: &Rules,
    lang: Option<Lang>,
) -> Result<Step, Error> {
    let mut agenda = Agenda::read(&source("<problems>", problems), rules)?;
    agenda.answer_all(answers)?;
    Ok(agenda.step(iteration, lang.unwrap_or_else(|| agenda.lang())))
}

fn source(name: &str, text: &str) -> Source {
    Source::new(name, text.trim_start_matches('\u{feff}'))
}
