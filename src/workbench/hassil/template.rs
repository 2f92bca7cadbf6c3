//! Hassil's templates in the notation of phrases. The two differ in little but their slots.

use super::{Import, Scope};
use crate::base::layout::excerpt;
use crate::pack::format::{notation, pattern};
use crate::pack::limits::{PATTERN_CHARS, PATTERN_DEPTH};
use crate::pack::text::problem::{Message, msg};

/// An expansion rule. It is translated when it is first used.
#[derive(Clone)]
pub(super) enum Expansion<'d> {
    Waiting(&'d str),
    Done {
        phrase: String,
        /// Its class, once it has one.
        class: Option<String>,
    },
}

/// The phrase that matches these words and nothing else.
pub(super) fn plain(words: &str) -> String {
    pattern::escape(words)
}

/// Fails as a table with this phrase would.
fn check(phrase: &str) -> Result<(), Message> {
    let spelt = notation::spell_out(phrase).ok_or_else(|| msg!("rules.too_many_spellings"))?;
    pattern::parse(&spelt).map(drop)
}

impl<'d> Import<'d> {
    pub(super) fn sentence(
        &mut self,
        template: &str,
        scopes: &mut [Scope<'d>],
    ) -> Result<String, Message> {
        let phrase = self.translate(template, scopes, 0)?;
        check(&phrase).map(|()| phrase)
    }

    fn translate(
        &mut self,
        template: &str,
        scopes: &mut [Scope<'d>],
        depth: usize,
    ) -> Result<String, Message> {
        let (mut phrase, mut rest) = (String::new(), template.trim());
        while let Some(at) = rest.find(['<', '{', '\\', '^', '$']) {
            let (before, (mark, after)) = (&rest[..at], rest[at..].split_at(1));
            phrase += before;
            rest = after;
            let reference = match mark {
                "<" => after.split_once('>'),
                "{" => after.split_once('}'),
                _ => None,
            };
            match reference {
                Some((name, after)) if mark == "<" => {
                    rest = after;
                    let is_in_a_word = phrase
                        .trim_end_matches([')', ']'])
                        .ends_with(notation::is_letter)
                        || after
                            .trim_start_matches(['(', '['])
                            .starts_with(notation::is_letter);
                    phrase += &self.expansion(name, is_in_a_word, scopes, depth)?;
                }
                Some((inside, after)) => {
                    rest = after;
                    phrase += &self.slot(inside, scopes)?;
                }
                None if mark == "\\" => {
                    let length = after.chars().next().map_or(0, char::len_utf8);
                    phrase.extend([mark, &after[..length]]);
                    rest = &after[length..];
                }
                None => phrase += &plain(mark),
            }
            if phrase.len() > 4 * PATTERN_CHARS {
                return Err(msg!(
                    "rules.pattern_too_big",
                    length = PATTERN_CHARS,
                    depth = PATTERN_DEPTH
                ));
            }
        }
        Ok(phrase + rest)
    }

    /// A class, or the rule's own words where a class could not stand: as part of a word, or as nothing.
    fn expansion(
        &mut self,
        name: &str,
        is_in_a_word: bool,
        scopes: &mut [Scope<'d>],
        depth: usize,
    ) -> Result<String, Message> {
        let level = scopes
            .iter()
            .rposition(|scope| scope.expansions.contains_key(name));
        let Some(level) = level.filter(|_| depth < PATTERN_DEPTH) else {
            return Err(msg!(
                "import.expansion",
                name = excerpt(name, 60),
                depth = PATTERN_DEPTH
            ));
        };
        let (phrase, mut class) = match scopes[level].expansions[name].clone() {
            Expansion::Waiting(template) => (
                self.translate(template, &mut scopes[..=level], depth + 1)?,
                None,
            ),
            Expansion::Done { phrase, class } => (phrase, class),
        };
        if class.is_none() && !is_in_a_word && check(&phrase).is_ok() {
            let name = self.free_name(name);
            self.tables.classes.push((name.clone(), phrase.clone()));
            class = Some(name);
        }
        let written = match &class {
            Some(class) if !is_in_a_word => format!("<{class}>"),
            _ => format!("({phrase})"),
        };
        scopes[level].expansions[name] = Expansion::Done { phrase, class };
        Ok(written)
    }
}
