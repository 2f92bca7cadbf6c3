//! Reading numbers, ordinals and keys. Longer numbers are summed in `amounts`.

use crate::pack::format::values::NumberWord;
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::text::tokens::{Shape, Token, Tokens};

/// A number or key that starts at a given token.
pub(super) struct Found {
    pub symbol: Symbol,
    pub end: usize,
    pub worth: Worth,
}

pub(super) enum Worth {
    Whole(i64),
    /// A whole number whose digits are in groups.
    Grouped(i64),
    Decimal(f64),
    /// The value is the text itself.
    AsTyped,
}

/// The longest word of numbers that starts at a token, and how many tokens it has.
pub(super) type WordAt = Option<(NumberWord, u8)>;

const MOST_KEY_PARTS: usize = 4;

pub(super) struct Numbers<'a> {
    pub text: &'a str,
    pub tokens: &'a Tokens,
    pub words: &'a [WordAt],
}

impl Numbers<'_> {
    /// Everything that starts at `start`. Shorter readings come too: the rest may be another number.
    pub fn read(&self, start: usize, ordinal_ending_follows: bool, mut found: impl FnMut(Found)) {
        match self.tokens.list[start].shape {
            Shape::Digits => {
                let value = self.digits(start);
                found(Found {
                    symbol: reserved::NUMBER,
                    end: start + 1,
                    worth: Worth::Whole(value),
                });
                if ordinal_ending_follows {
                    found(Found {
                        symbol: reserved::ORDINAL,
                        end: start + 2,
                        worth: Worth::Whole(value),
                    });
                } else if self.is_letter(start + 1) {
                    found(Found {
                        symbol: reserved::LETTERED,
                        end: start + 2,
                        worth: Worth::AsTyped,
                    });
                }
                self.keys(start, &mut found);
                let may_go_on = |next: &Token| {
                    next.shape == Shape::Digits
                        || !next.spaced && matches!(next.first, ',' | '.' | '\u{2044}')
                };
                if self.word(start + 1).is_none()
                    && !self.tokens.list.get(start + 1).is_some_and(may_go_on)
                {
                    return;
                }
            }
            Shape::Mark if self.is_minus(start) => found(Found {
                symbol: reserved::NUMBER,
                end: start + 2,
                worth: Worth::Whole(-self.digits(start + 1)),
            }),
            Shape::Mark if !matches!(self.tokens.list[start].first, '-' | '.') => return,
            _ => {}
        }
        self.amounts(start, &mut found);
    }

    /// The word of numbers that one token is.
    pub fn word(&self, index: usize) -> Option<NumberWord> {
        self.words
            .get(index)
            .copied()?
            .filter(|(_, length)| *length == 1)
            .map(|(word, _)| word)
    }

    fn digits(&self, index: usize) -> i64 {
        let token = &self.tokens.list[index];
        match token.first.to_digit(10) {
            Some(digit) if token.folded_end - token.folded_start == 1 => digit.into(),
            _ => self.tokens.text(index).parse().unwrap_or(i64::MAX),
        }
    }

    pub fn is_attached(&self, index: usize, shape: Shape) -> bool {
        self.tokens
            .list
            .get(index)
            .is_some_and(|token| token.shape == shape && !token.spaced)
    }

    fn is_letter(&self, index: usize) -> bool {
        self.is_attached(index, Shape::Word)
            && self.tokens.text(index).len() == 1
            && !self.is_attached(index + 1, Shape::Digits)
    }

    fn is_minus(&self, index: usize) -> bool {
        let token = &self.tokens.list[index];
        (token.first == '-') & token.spaced && self.is_attached(index + 1, Shape::Digits)
    }

    fn keys(&self, start: usize, mut found: impl FnMut(Found)) {
        let part_end = |digits: usize| digits + 1 + usize::from(self.is_letter(digits + 1));
        let (mut end, mut dashed) = (part_end(start), false);
        let first_end = end;
        for _ in 1..MOST_KEY_PARTS {
            if !self.is_attached(end, Shape::Mark) || !self.is_attached(end + 1, Shape::Digits) {
                break;
            }
            match self.tokens.list[end].first {
                '-' => dashed = true,
                // After a dash, a dot starts the other end of a range: 3.1-3.5.
                '.' if !dashed => {}
                _ => break,
            }
            end = part_end(end + 1);
            found(Found {
                symbol: reserved::KEY,
                end,
                worth: Worth::AsTyped,
            });
        }
        if let Some(end) = self.slug_end(end).filter(|_| end > first_end) {
            found(Found {
                symbol: reserved::KEY,
                end,
                worth: Worth::AsTyped,
            });
        }
    }

    /// The end of a name that is hyphenated on to a key: 3-2-user-login.
    fn slug_end(&self, key_end: usize) -> Option<usize> {
        let from = self.tokens.list[key_end - 1].end as usize;
        let name = self.text[from..]
            .strip_prefix('-')
            .filter(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()))?;
        let length = name
            .bytes()
            .take(200)
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
            .count();
        Some(
            self.tokens
                .list
                .partition_point(|token| token.end as usize <= from + 1 + length),
        )
    }
}
