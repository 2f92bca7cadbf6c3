//! Reading the state of a session from the line that gives it.

use crate::gate::signs::{Sign, Signs};
use crate::pack::text::problem::Problem;
use crate::rules::Rules;

pub(super) const TOPIC: &str = "state";

/// The state that follows `label` on its line, among `states` in their order of precedence.
///
/// A mark outranks a word, and one that opens the value outranks all, so that `🔄 CP1 done` is
/// still going on.
pub(super) fn after<S: Copy>(
    label: &Sign<'_>,
    line: &str,
    states: &[(&str, S)],
    rules: &Rules,
) -> Result<Option<S>, Problem> {
    let value = &line[label.bytes.end..];
    let signs = Signs::read(value, TOPIC, rules)?.affirmed();
    let first_word = value.find(char::is_alphanumeric).unwrap_or(value.len());
    let ranked = signs.iter().filter_map(|sign| {
        let precedence = states.iter().position(|(name, _)| *name == sign.name)?;
        let is_mark = !sign.text.contains(char::is_alphanumeric);
        let leads = (sign.bytes.start < first_word).then_some(sign.bytes.start);
        Some((leads.unwrap_or(usize::MAX), !is_mark, precedence))
    });
    Ok(ranked.min().map(|(.., precedence)| states[precedence].1))
}

/// Whether `label` is followed by one of `marks`, with only emphasis between.
pub(super) fn is_followed_by(label: &Sign<'_>, line: &str, marks: &[char]) -> bool {
    line[label.bytes.end..]
        .trim_start_matches(['*', '_', '`', ' ', '\t'])
        .starts_with(marks)
}
