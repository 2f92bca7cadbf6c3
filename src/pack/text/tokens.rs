//! Folding text once (width, case, Traditional forms) and cutting it into tokens that keep their offsets.
//!
//! Requests and patterns go through the same function, so they cannot disagree about a word.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::script::is_han;
use super::simplified::simplified;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A run of letters, in a script that spaces its words.
    Word,
    Digits,
    /// One Han character.
    Han,
    /// One mark or emoji. A line break is the mark `;`.
    Mark,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token {
    /// Bytes of the input.
    pub start: u32,
    pub end: u32,
    /// Bytes of the folded text.
    pub folded_start: u32,
    pub folded_end: u32,
    /// Its first character, folded.
    pub first: char,
    pub shape: Shape,
    /// Whether white space comes before it.
    pub spaced: bool,
}

/// Lets eight bytes be read at any token, for [`Tokens::packed`].
const PADDING: &str = "        ";

#[derive(Debug, Clone, Default)]
pub(crate) struct Tokens {
    /// Every token's folded text, with nothing between, and then [`PADDING`].
    folded: String,
    pub list: Vec<Token>,
    pub has_han: bool,
    spaced: bool,
}

impl Tokens {
    pub fn of(text: &str) -> Self {
        let mut tokens = Self::default();
        tokens.cut(text);
        tokens
    }

    /// Replaces the tokens with those of `text`, reusing the buffers.
    pub fn cut(&mut self, text: &str) {
        self.folded.clear();
        self.list.clear();
        (self.has_han, self.spaced) = (false, false);
        let (bytes, mut at) = (text.as_bytes(), 0);
        while let Some(&byte) = bytes.get(at) {
            let (start, folded_start) = (at, self.folded.len());
            // Nearly all text is ASCII or common Chinese, which need no Unicode tables.
            if byte.is_ascii_alphabetic() {
                at = self.add_letters(text, start);
            } else if byte.is_ascii_digit() {
                at += 1;
                self.folded.push(char::from(byte));
                self.close(Shape::Digits, char::from(byte), start..at, folded_start);
            } else {
                let c = text[at..].chars().next().unwrap_or_default();
                at += c.len_utf8();
                if ('\u{4e00}'..='\u{9fff}').contains(&c) {
                    let c = simplified(c);
                    self.folded.push(c);
                    self.close(Shape::Han, c, start..at, folded_start);
                } else if let Some(plain) = plain_form(c) {
                    self.add(plain, start..at, &text[at..]);
                } else {
                    at = self.add_grapheme(text, start);
                }
            }
            let is_space = bytes.get(at) == Some(&b' ');
            self.spaced |= is_space;
            at += usize::from(is_space);
        }
        self.folded.push_str(PADDING);
    }

    /// Adds a run of ASCII letters, and gives where it ends.
    #[inline(always)]
    fn add_letters(&mut self, text: &str, start: usize) -> usize {
        let (bytes, folded_start, mut end) = (text.as_bytes(), self.folded.len(), start);
        let lower = |letter: u8| char::from(letter & 0x7f | 0x20);
        while let Some(&letter) = bytes.get(end).filter(|byte| byte.is_ascii_alphabetic()) {
            self.folded.push(lower(letter));
            end += 1;
        }
        let is_accented = starts_with_accent(&bytes[end..]);
        if is_accented {
            self.folded.pop();
            end -= 1;
        }
        if end > start {
            self.close(Shape::Word, lower(bytes[start]), start..end, folded_start);
        }
        if is_accented {
            self.add_grapheme(text, end)
        } else {
            end
        }
    }

    /// Adds one character of any kind with its accents, and gives where it ends.
    #[cold]
    fn add_grapheme(&mut self, text: &str, start: usize) -> usize {
        let grapheme = text[start..].graphemes(true).next().unwrap_or_default();
        let end = start + grapheme.len();
        // 1½ and 2² are not 11/2 and 22.
        self.spaced |= grapheme.starts_with(char::is_numeric)
            && self
                .list
                .last()
                .is_some_and(|last| last.shape == Shape::Digits);
        let folded = grapheme.nfkc().flat_map(char::to_lowercase);
        for c in folded.filter(|&c| !is_invisible(c)) {
            self.add(c, start..end, &text[end..]);
        }
        end
    }

    fn add(&mut self, c: char, bytes: Range<usize>, rest: &str) {
        let in_word = || {
            !self.spaced
                && self
                    .list
                    .last()
                    .is_some_and(|last| last.shape == Shape::Word)
        };
        let between_letters = || in_word() && rest.starts_with(|c: char| c.is_ascii_alphabetic());
        let (shape, c) = match c {
            '\n' => (Shape::Mark, ';'),
            ' ' | '_' => return self.spaced = true,
            '0'..='9' => (Shape::Digits, c),
            '\'' if between_letters() => return,
            '-' if between_letters() => return self.spaced = true,
            _ if is_han(c) => (Shape::Han, simplified(c)),
            _ if c.is_whitespace() => return self.spaced = true,
            _ if c.is_alphanumeric() => (Shape::Word, c),
            _ => (Shape::Mark, c),
        };
        let folded_start = self.folded.len();
        self.folded.push(c);
        self.close(shape, c, bytes, folded_start);
    }

    /// Makes a token of what was just folded, or lengthens the run before it.
    #[inline(always)]
    fn close(&mut self, shape: Shape, first: char, bytes: Range<usize>, folded_start: usize) {
        let (end, folded_end) = (bytes.end as u32, self.folded.len() as u32);
        let spaced = std::mem::take(&mut self.spaced);
        self.has_han |= shape == Shape::Han;
        match self.list.last_mut() {
            Some(last)
                if !spaced
                    && last.shape == shape
                    && matches!(shape, Shape::Word | Shape::Digits) =>
            {
                (last.end, last.folded_end) = (end, folded_end);
            }
            _ => {
                let (start, folded_start) = (bytes.start as u32, folded_start as u32);
                self.list.push(Token {
                    start,
                    end,
                    folded_start,
                    folded_end,
                    first,
                    shape,
                    spaced,
                });
            }
        }
    }

    /// A token's folded text, [`packed`].
    #[inline(always)]
    pub fn packed(&self, token: &Token) -> Option<u64> {
        let (start, end) = (token.folded_start as usize, token.folded_end as usize);
        let bytes = self.folded.as_bytes().get(start..)?.first_chunk()?;
        let spare = bytes.len().checked_sub(end - start)?;
        Some(u64::from_le_bytes(*bytes) & u64::MAX.wrapping_shr(8 * spare as u32))
    }

    /// The folded text of one token.
    #[inline(always)]
    pub fn text(&self, index: usize) -> &str {
        self.folded_text(index..index + 1)
    }

    /// The folded text of some tokens, with nothing between them.
    #[inline(always)]
    pub fn folded_text(&self, tokens: Range<usize>) -> &str {
        &self.folded[self.list[tokens.start].folded_start as usize
            ..self.list[tokens.end - 1].folded_end as usize]
    }

    /// Whether the folded text has these letters anywhere.
    pub fn hold(&self, letters: &str) -> bool {
        self.folded.contains(letters)
    }

    /// The Han characters, folded.
    pub fn han(&self) -> impl Iterator<Item = char> {
        let han = self.list.iter().filter(|token| token.shape == Shape::Han);
        han.map(|token| token.first)
    }

    /// The bytes of the input that some tokens cover.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.list[tokens.start].start as usize..self.list[tokens.end - 1].end as usize
    }

    /// Chinese needs no spaces, so one between two characters parts two clauses. Whether one comes before this token.
    pub fn parts_chinese(&self, index: usize) -> bool {
        let Some([before, token]) = self.list.get(index.wrapping_sub(1)..index + 1) else {
            return false;
        };
        token.spaced & (token.shape == Shape::Han) & (before.shape == Shape::Han)
    }

    /// The units that the lexicon holds: each word, number and mark, and each unspaced run of Han.
    pub fn literals(&self) -> impl Iterator<Item = &str> {
        let runs = self
            .list
            .chunk_by(|a, b| a.shape == Shape::Han && b.shape == Shape::Han && !b.spaced);
        runs.map(|run| {
            &self.folded[run[0].folded_start as usize..run[run.len() - 1].folded_end as usize]
        })
    }
}

/// Whether the bytes begin with a combining accent, U+0300 to U+036F.
fn starts_with_accent(bytes: &[u8]) -> bool {
    matches!(bytes, [0xcc, ..] | [0xcd, ..=0xaf, ..])
}

/// A text of up to eight bytes as one number, which is hashed and compared with no loop.
pub(crate) fn packed(text: &str) -> Option<u64> {
    let mut bytes = [0; 8];
    bytes
        .get_mut(..text.len())?
        .copy_from_slice(text.as_bytes());
    Some(u64::from_le_bytes(bytes))
}

/// Folded tokens with nothing between them.
pub(crate) fn folded(text: &str) -> String {
    let mut folded = Tokens::of(text).folded;
    folded.truncate(folded.len() - PADDING.len());
    folded
}

/// Folded tokens with a space round each, so that one text holds another only at word boundaries.
pub(crate) fn spaced(text: &str) -> String {
    let tokens = Tokens::of(text);
    (0..tokens.list.len()).fold(" ".to_owned(), |spaced, index| {
        spaced + tokens.text(index) + " "
    })
}

/// The folded form of a character that needs no Unicode tables.
fn plain_form(c: char) -> Option<char> {
    match c {
        '\0'..='\u{7f}' | '\u{3001}' | '\u{3002}' => Some(c),
        '\u{ff01}'..='\u{ff5e}' => {
            char::from_u32(c as u32 - 0xfee0).map(|c| c.to_ascii_lowercase())
        }
        '\u{2018}' | '\u{2019}' | '\u{2bc}' | '\u{b4}' => Some('\''),
        '\u{201c}' | '\u{201d}' => Some('"'),
        '\u{2010}'..='\u{2013}' | '\u{2212}' => Some('-'),
        _ => None,
    }
}

fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(text: &str) -> String {
        let tokens = Tokens::of(text);
        (0..tokens.list.len())
            .map(|index| tokens.text(index))
            .collect::<Vec<_>>()
            .join("|")
    }

    #[test]
    fn boundaries_follow_the_script() {
        assert_eq!(cut("跑epic5吧, story 1 2"), "跑|epic|5|吧|,|story|1|2");
        assert_eq!(cut("Don’t dry-run 3-2\nx"), "dont|dry|run|3|-|2|;|x");
    }

    #[test]
    fn width_case_and_traditional_forms_fold() {
        assert_eq!(cut("\u{feff}ＥＰＩＣ４，兩個②"), "epic|4|,|两|个|2");
        assert_eq!(cut("Re\u{301}sume\u{301}"), "résumé");
    }

    #[test]
    fn offsets_are_those_of_the_input() {
        assert_eq!(Tokens::of("並行 ２").bytes(2..3), 7..10);
    }
}
