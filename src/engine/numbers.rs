//! Reading numbers, ordinals and keys. Which words are numerals is the pack's to say.

use smallvec::SmallVec;

use crate::pack::lexicon::{Numeral, Symbol, reserved};
use crate::pack::text::tokens::{Shape, Tokens};

/// A number or key that starts at a given token.
pub(super) struct Found {
    pub symbol: Symbol,
    pub end: usize,
    /// `None` where the value is the text itself.
    pub value: Option<i64>,
}

const MOST_KEY_PARTS: usize = 4;
const MOST_NUMERALS: usize = 12;

pub(super) struct Numbers<'a> {
    pub text: &'a str,
    pub tokens: &'a Tokens,
    pub numerals: &'a [Option<Numeral>],
}

impl Numbers<'_> {
    /// Everything that starts at `start`. Shorter readings come too: the rest may be another number.
    pub fn read(&self, start: usize, ordinal_ending_follows: bool, mut found: impl FnMut(Found)) {
        match self.tokens.list[start].shape {
            Shape::Digits => {
                let value = Some(self.digits(start));
                found(Found {
                    symbol: reserved::NUMBER,
                    end: start + 1,
                    value,
                });
                if ordinal_ending_follows {
                    found(Found {
                        symbol: reserved::ORDINAL,
                        end: start + 2,
                        value,
                    });
                } else if self.is_letter(start + 1) {
                    found(Found {
                        symbol: reserved::LETTERED,
                        end: start + 2,
                        value: None,
                    });
                }
                self.keys(start, found);
            }
            Shape::Mark if self.is_minus(start) => found(Found {
                symbol: reserved::NUMBER,
                end: start + 2,
                value: Some(-self.digits(start + 1)),
            }),
            Shape::Mark => {}
            Shape::Word | Shape::Han => self.spelt(start, found),
        }
    }

    fn digits(&self, index: usize) -> i64 {
        let token = &self.tokens.list[index];
        match token.first.to_digit(10) {
            Some(digit) if token.folded_end - token.folded_start == 1 => digit.into(),
            _ => self.tokens.text(index).parse().unwrap_or(i64::MAX),
        }
    }

    fn is_attached(&self, index: usize, shape: Shape) -> bool {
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
                value: None,
            });
        }
        if let Some(end) = self.slug_end(end).filter(|_| end > first_end) {
            found(Found {
                symbol: reserved::KEY,
                end,
                value: None,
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

    /// Numerals add up (twenty one, 十二), and a power of ten multiplies what is before it (二十).
    fn spelt(&self, start: usize, mut found: impl FnMut(Found)) {
        let mut terms: SmallVec<[i64; 4]> = SmallVec::new();
        let shape = self.tokens.list[start].shape;
        for index in (start..self.numerals.len()).take(MOST_NUMERALS) {
            let token = self.tokens.list[index];
            let continues =
                index == start || (token.shape == shape && !(shape == Shape::Han && token.spaced));
            let Some(Numeral { value, ordinal }) = self.numerals[index].filter(|_| continues)
            else {
                return;
            };
            let least_scale = if shape == Shape::Han { 10 } else { 100 };
            let mut term = value;
            if value >= least_scale && place(value) == value {
                let kept = terms.iter().take_while(|&&term| term >= value).count();
                term =
                    value.saturating_mul(terms.drain(kept..).fold(0, i64::saturating_add).max(1));
            }
            // English has its own words for the teens, so "ten two" is no number.
            if terms
                .last()
                .is_some_and(|&last| place(last) <= term || (last == 10 && shape != Shape::Han))
            {
                return;
            }
            // A last digit straight after 百 or 千 counts in the next place down: 一百八 is 180.
            let before = self.numerals[index - usize::from(index > start)]
                .map_or(0, |numeral| numeral.value);
            let elided = if shape == Shape::Han && (0..10).contains(&value) && before >= 100 {
                value * (before / 10 - 1)
            } else {
                0
            };
            terms.extend((term != 0).then_some(term));
            let symbol = if ordinal {
                reserved::ORDINAL
            } else {
                reserved::NUMBER
            };
            found(Found {
                symbol,
                end: index + 1,
                value: Some(terms.iter().copied().fold(elided, i64::saturating_add)),
            });
            if ordinal {
                return;
            }
        }
    }
}

/// The highest power of ten that divides `number`.
fn place(number: i64) -> i64 {
    std::iter::successors(Some(1i64), |place| place.checked_mul(10))
        .take_while(|place| number % place == 0)
        .last()
        .unwrap_or(1)
}
