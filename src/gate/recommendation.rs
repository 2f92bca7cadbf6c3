//! Whether the recommendations in a reply are for more than one option.

use std::collections::HashSet;

use super::signs::{Sign, Signs, has_words};
use crate::pack::text::problem::Problem;
use crate::rules::Rules;

const BRACKETS: [char; 4] = ['(', '（', '[', '【'];
const BULLETS: [&str; 4] = ["- ", "* ", "+ ", "|"];

/// Two options are marked as recommended, or two are named as such. `signs` are the reply's.
pub(super) fn are_several(reply: &str, signs: &Signs<'_>, rules: &Rules) -> Result<bool, Problem> {
    let picks = Signs::read(reply, "pick", rules)?.affirmed();
    let (mut marks, mut named) = (0, HashSet::new());
    let (mut line, mut number) = (0..0, None);
    for sign in signs.iter() {
        if sign.bytes.start >= line.end {
            let (before, after) = reply.split_at(sign.bytes.start);
            line = before.rfind('\n').map_or(0, |end| end + 1)
                ..before.len() + after.find('\n').unwrap_or(after.len());
            let opens = sign.name == "number" && !has_words(&before[line.start..]);
            number = opens.then_some(sign.bytes.end);
        }
        if sign.name != "recommendation" {
            continue;
        }
        let before = reply[line.start..sign.bytes.start].trim_end_matches(['*', '_', ' ']);
        let after = reply.get(sign.bytes.end..line.end).unwrap_or_default();
        let is_item =
            number.is_some() || BULLETS.iter().any(|it| before.trim_start().starts_with(it));
        let opens_item = number.is_some_and(|end| line.start + before.len() <= end);
        let ends_item = is_item && !has_words(after) && !after.contains([':', '：']);
        marks += usize::from(before.ends_with(BRACKETS) || opens_item || ends_item);
        if !before.ends_with(BRACKETS) {
            named.extend(objects(sign, picks.iter().as_slice(), line.end));
        }
    }
    let labels = named.iter().filter(|(kind, _)| *kind == "label").count();
    Ok(marks > 1 || labels > 1 || named.len() - labels > 1)
}

/// What is recommended: the first option named after `sign` in its clause, and any joined to that by "or".
fn objects<'a>(sign: &Sign<'_>, picks: &[Sign<'a>], line_end: usize) -> Vec<(&'a str, &'a str)> {
    let after = &picks[picks.partition_point(|pick| pick.bytes.start < sign.bytes.end)..];
    let near = after
        .iter()
        .take(3)
        .take_while(|pick| pick.clause == sign.clause && pick.bytes.end <= line_end);
    let option = |pick: &Sign<'a>| match pick.name {
        // "A" is a label, and "a" an article.
        "label" => (pick
            .text
            .rsplit(|c: char| !c.is_ascii_alphanumeric())
            .next())
        .filter(|label| *label != "a")
        .map(|label| ("label", label)),
        "or" => None,
        audience => Some((audience, "")),
    };
    match Vec::from_iter(near)[..] {
        [first, or, second] if or.name == "or" && first.tokens.end == or.tokens.start => {
            [first, second].into_iter().filter_map(option).collect()
        }
        [first, ..] => option(first).into_iter().collect(),
        [] => Vec::new(),
    }
}
