//! What format version 2 adds to phrases: `(a;b)` for any order, and `replica[s]` for parts of a word.
//!
//! Both are short for choices that version 1 can spell out, and are spelt out as a table is read.

use crate::pack::limits::{PATTERN_CHARS, PATTERN_DEPTH};
use crate::pack::text::script::is_han;

/// The parts of one group that may come in any order. Five would have 120 orders.
const MOST_UNORDERED: usize = 4;
/// The spellings that the parts of one word may combine to.
const MOST_SPELLINGS: usize = 256;

#[derive(Debug, Clone)]
enum Part {
    /// Characters, an escape, a class or a slot, as written.
    Plain(String),
    /// Alternatives. An optional group has an empty one too.
    Group(Vec<Vec<Part>>),
}

/// A phrase of version 2 in the notation of version 1. `None` where that would be past a limit.
///
/// One whose brackets do not pair is given back as it is, for the pattern's parser to point at.
pub(crate) fn spell_out(phrase: &str) -> Option<String> {
    if differences(phrase).next().is_none() || phrase.len() > 4 * PATTERN_CHARS {
        return Some(phrase.into());
    }
    let mut reader = Reader {
        rest: phrase,
        is_new: false,
        is_too_big: false,
    };
    let options = reader
        .options(0)
        .filter(|_| reader.rest.is_empty() && reader.is_new);
    let written =
        options.map(|options| Vec::from_iter(options.iter().map(|parts| write(parts))).join("|"));
    (!reader.is_too_big).then(|| written.unwrap_or_else(|| phrase.into()))
}

/// A phrase of version 1, written so that it means the same in version 2.
pub(crate) fn upgrade(phrase: &str) -> String {
    let (mut upgraded, mut copied) = (String::new(), 0);
    for (at, mend) in differences(phrase) {
        upgraded.extend([&phrase[copied..at], mend]);
        copied = at;
    }
    upgraded + &phrase[copied..]
}

/// Whether the two versions read a phrase differently.
pub(crate) fn uses_version_2(phrase: &str) -> bool {
    spell_out(phrase).is_none_or(|spelt| spelt != phrase)
}

/// Each place where version 2 would read something new, and what to put before it so that it does not.
fn differences(phrase: &str) -> impl Iterator<Item = (usize, &'static str)> {
    let (mut previous, mut depth, mut is_escaped) = (' ', 0_usize, false);
    phrase.char_indices().filter_map(move |(at, c)| {
        let c = if std::mem::take(&mut is_escaped) {
            ' '
        } else {
            c
        };
        is_escaped = c == '\\';
        let (ends_a_part, opens_a_part) = (matches!(previous, ')' | ']'), matches!(c, '(' | '['));
        let mend = match c {
            ';' if depth > 0 => Some("\\"),
            _ if (ends_a_part || is_letter(previous)) && opens_a_part
                || ends_a_part && is_letter(c) =>
            {
                Some(" ")
            }
            _ => None,
        };
        depth =
            (depth + usize::from(opens_a_part)).saturating_sub(usize::from(matches!(c, ')' | ']')));
        previous = c;
        Some((at, mend?))
    })
}

/// Whether a character is part of a word that only spaces end.
pub(crate) fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !is_han(c) || matches!(c, '\'' | '’')
}

struct Reader<'p> {
    rest: &'p str,
    /// Whether it has met anything that version 1 lacks.
    is_new: bool,
    is_too_big: bool,
}

impl Reader<'_> {
    fn take(&mut self, mark: char) -> bool {
        self.rest
            .strip_prefix(mark)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn options(&mut self, depth: usize) -> Option<Vec<Vec<Part>>> {
        let mut options = Vec::new();
        loop {
            let mut unordered = vec![self.sequence(depth)?];
            while depth > 0 && self.take(';') {
                unordered.push(self.sequence(depth)?);
            }
            self.is_new |= unordered.len() > 1;
            self.is_too_big |= unordered.len() > MOST_UNORDERED;
            options.extend(orders(&unordered[..unordered.len().min(MOST_UNORDERED)]));
            // Groups in any order multiply one another, however deep they lie.
            self.is_too_big |= unordered.len() > 1
                && options
                    .iter()
                    .map(|parts| write(parts).len())
                    .sum::<usize>()
                    > 4 * PATTERN_CHARS;
            if self.is_too_big {
                return None;
            }
            if !self.take('|') {
                return Some(options);
            }
        }
    }

    fn sequence(&mut self, depth: usize) -> Option<Vec<Part>> {
        let mut parts: Vec<Part> = Vec::new();
        while let Some(c) = self.rest.chars().next() {
            let length = match c {
                ')' | ']' | '|' => break,
                ';' if depth > 0 => break,
                '(' | '[' => 0,
                '<' => self.rest.find('>')? + 1,
                '{' => self.rest.find('}')? + 1,
                '\\' => 1 + self.rest[1..].chars().next()?.len_utf8(),
                _ if is_letter(c) => self.rest.find(|c| !is_letter(c)).unwrap_or(self.rest.len()),
                _ => c.len_utf8(),
            };
            let part = if length > 0 {
                let (plain, rest) = self.rest.split_at(length);
                self.rest = rest;
                Part::Plain(plain.into())
            } else {
                self.rest = &self.rest[1..];
                let mut options = (depth < PATTERN_DEPTH).then(|| self.options(depth + 1))??;
                options.extend((c == '[').then(Vec::new));
                self.take(if c == '(' { ')' } else { ']' })
                    .then_some(Part::Group(options))?
            };
            let joined = parts.pop_if(|last| {
                last.touches(true)
                    && (part.touches(false)
                        || part.may_be_empty() && self.rest.starts_with(is_letter))
            });
            parts.push(match joined {
                Some(last) => self.join(&last, &part)?,
                None => part,
            });
        }
        Some(parts)
    }

    /// Every spelling of one part, run together with every spelling of the next.
    fn join(&mut self, first: &Part, second: &Part) -> Option<Part> {
        let spellings = spellings(&[first.clone(), second.clone()]);
        self.is_new = true;
        self.is_too_big |= spellings.is_none();
        let options = spellings?.into_iter().map(|spelling| {
            Vec::from_iter((!spelling.is_empty()).then_some(Part::Plain(spelling)))
        });
        Some(Part::Group(options.collect()))
    }
}

impl Part {
    fn may_be_empty(&self) -> bool {
        matches!(self, Self::Group(options) if options.iter().any(|parts| parts.iter().all(Self::may_be_empty)))
    }

    /// Whether a letter may stand at one of its edges.
    fn touches(&self, at_end: bool) -> bool {
        let Self::Group(options) = self else {
            return matches!(self, Self::Plain(text) if if at_end { text.ends_with(is_letter) } else { text.starts_with(is_letter) });
        };
        options.iter().any(|parts| {
            let mut inwards: Vec<&Self> = parts.iter().collect();
            if at_end {
                inwards.reverse();
            }
            let solid = inwards.iter().position(|part| !part.may_be_empty());
            inwards
                .iter()
                .take(solid.map_or(usize::MAX, |solid| solid + 1))
                .any(|part| part.touches(at_end))
        })
    }
}

fn spellings(parts: &[Part]) -> Option<Vec<String>> {
    parts.iter().try_fold(vec![String::new()], |heads, part| {
        let tails = match part {
            Part::Plain(text) => vec![text.clone()],
            Part::Group(options) => options
                .iter()
                .map(|parts| spellings(parts))
                .collect::<Option<Vec<_>>>()?
                .concat(),
        };
        let joined = heads
            .iter()
            .flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}")));
        (heads.len() * tails.len() <= MOST_SPELLINGS).then(|| joined.collect())
    })
}

fn orders(members: &[Vec<Part>]) -> Vec<Vec<Part>> {
    if members.len() < 2 {
        return members.to_vec();
    }
    let starting_with = |first: usize| {
        let others = [&members[..first], &members[first + 1..]].concat();
        orders(&others)
            .into_iter()
            .map(move |rest| [members[first].clone(), vec![Part::Plain(" ".into())], rest].concat())
    };
    (0..members.len()).flat_map(starting_with).collect()
}

fn write(parts: &[Part]) -> String {
    let written = parts.iter().map(|part| match part {
        Part::Plain(text) => text.clone(),
        Part::Group(options) => format!(
            "({})",
            options
                .iter()
                .map(|parts| write(parts))
                .collect::<Vec<_>>()
                .join("|")
        ),
    });
    written.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_words_and_any_order_are_spelt_out() {
        for (phrase, plain) in [
            ("two replica[s]", "two (replicas|replica)"),
            ("[un]lock(ed|s) it", "(unlocked|unlocks|locked|locks) it"),
            ("turn (on;{room})", "turn (on {room}|{room} on)"),
            ("{n}( |-)hour[s]", "{n}( |-)(hours|hour)"),
            ("[把|将](灯|风扇)打开", "[把|将](灯|风扇)打开"),
            ("a ; b \\(c\\;d\\)", "a ; b \\(c\\;d\\)"),
            ("(a[b", "(a[b"),
        ] {
            assert_eq!(spell_out(phrase).unwrap(), plain);
        }
        assert_eq!(spell_out("(a;b;c;d;e)"), None);
        assert_eq!(spell_out(&"(a|b)".repeat(20)), None);
    }

    #[test]
    fn an_upgraded_phrase_has_nothing_new_in_it() {
        let upgraded = upgrade("replica[s] (a;b)c 副本[数]");
        assert_eq!(upgraded, "replica [s] (a\\;b) c 副本[数]");
        assert!(!uses_version_2(&upgraded));
    }
}
