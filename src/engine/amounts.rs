//! The arithmetic of numbers in words, digits or both. Which word does what is the pack's to say.
//!
//! Numerals add up (twenty one, 十二), and a power of ten multiplies what is before it (二十, 3万).

use smallvec::SmallVec;

use super::numbers::{Found, Numbers, Worth};
use crate::pack::format::values::NumberWord as Word;
use crate::pack::lexicon::reserved;
use crate::pack::text::tokens::Shape;

/// Sums are exact, in units of the fifteenth decimal place.
const PLACES: u32 = 15;
const ONE: i128 = 10_i128.pow(PLACES);
/// Tokens in one number.
const MOST_TOKENS: usize = 48;

/// What was read last.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Last {
    #[default]
    Nothing,
    Digits,
    Numeral,
    Zero,
    Scale(i128),
    And,
    Fraction,
}

/// A number so far.
#[derive(Debug, Clone, Default)]
struct Sum {
    /// From the largest down. They saturate, and a number too large to hold is then refused.
    terms: SmallVec<[i128; 4]>,
    last: Last,
    /// The last power of ten, which a half is a half of.
    scale: Option<i128>,
    /// What a last digit is short of: 一百八 is 180, as the digit counts in the next place down.
    elided: i128,
    is_negative: bool,
    /// Whether it has any form that an id does not take.
    is_rich: bool,
    is_grouped: bool,
}

impl Sum {
    fn total(&self) -> i128 {
        self.terms
            .iter()
            .fold(self.elided, |sum, &term| sum.saturating_add(term))
    }

    fn add(&mut self, term: i128, last: Last) -> Option<()> {
        let fits = self.terms.last().is_none_or(|&before| term < place(before));
        self.terms.extend((term != 0).then_some(term));
        (self.last, self.elided) = (last, 0);
        fits.then_some(())
    }

    fn multiply(&mut self, by: i64) -> Option<()> {
        let scale = i128::from(by) * ONE;
        let larger = self.terms.iter().take_while(|&&term| term >= scale).count();
        // In 万万 and "lakh crore", a power of ten multiplies another that is as large.
        let compounds = matches!(self.last, Last::Scale(before) if before <= scale) && by >= 10_000
            || self.last == Last::Digits && self.terms.len() == 1;
        let kept = larger.min(self.terms.len() - usize::from(compounds && !self.terms.is_empty()));
        let factor = self.terms.drain(kept..).fold(0, i128::saturating_add);
        let is_bare = factor == 0 && !matches!(self.last, Last::Digits | Last::Fraction);
        self.scale = Some(scale);
        self.add(
            if is_bare {
                scale
            } else {
                factor.saturating_mul(by.into())
            },
            Last::Scale(scale),
        )
    }

    fn found(&self, end: usize, is_ordinal: bool) -> Found {
        let total = if self.is_negative {
            -self.total()
        } else {
            self.total()
        };
        let whole = i64::try_from(total / ONE).unwrap_or(i64::MAX);
        let (symbol, worth) = match self {
            _ if total % ONE != 0 && whole != i64::MAX => (
                reserved::DECIMAL,
                Worth::Decimal(format!("{total}e-{PLACES}").parse().unwrap_or_default()),
            ),
            _ if is_ordinal => (reserved::ORDINAL, Worth::Whole(whole)),
            Self {
                is_grouped: true, ..
            } => (reserved::AMOUNT, Worth::Grouped(whole)),
            Self { is_rich: true, .. } => (reserved::AMOUNT, Worth::Whole(whole)),
            _ => (reserved::NUMBER, Worth::Whole(whole)),
        };
        Found { symbol, end, worth }
    }
}

impl Numbers<'_> {
    /// Every number that starts at `start`, but for digits alone.
    pub(super) fn amounts(&self, start: usize, found: &mut impl FnMut(Found)) {
        let (mut sum, mut at) = (Sum::default(), start);
        if let Some(end) = self.sign(start) {
            (sum.is_negative, sum.is_rich, at) = (true, true, end);
        }
        let first = at;
        while at < self.tokens.list.len().min(start + MOST_TOKENS) {
            let word = self.word(at);
            let is_han = self.tokens.list[at].shape == Shape::Han;
            sum.is_rich |= at > first
                && (self.tokens.parts_chinese(at)
                    || self.tokens.list[at].shape != self.tokens.list[first].shape);
            let Some(end) = self.step(&mut sum, at, is_han) else {
                return;
            };
            at = end;
            let is_digits_alone = sum.last == Last::Digits && !sum.is_rich;
            if sum.last != Last::And && !is_digits_alone {
                found(sum.found(at, matches!(word, Some(Word::Ordinal(_)))));
            }
            if matches!(
                word,
                Some(Word::Ordinal(_) | Word::Short(_) | Word::Times(_))
            ) {
                return;
            }
        }
    }

    /// The end of a minus, as a word or as a mark that is no hyphen.
    fn sign(&self, at: usize) -> Option<usize> {
        let token = &self.tokens.list[at];
        let is_hyphen = !token.spaced
            && self
                .tokens
                .list
                .get(at.wrapping_sub(1))
                .is_some_and(|before| matches!(before.shape, Shape::Word | Shape::Digits));
        match self.words[at] {
            Some((Word::Minus, length)) => Some(at + usize::from(length)),
            _ => (token.first == '-'
                && !is_hyphen
                && self
                    .tokens
                    .list
                    .get(at + 1)
                    .is_some_and(|next| !next.spaced))
            .then_some(at + 1),
        }
    }

    /// Takes what stands at a token into the sum, and gives where it ends. `None` if it does not belong.
    fn step(&self, sum: &mut Sum, at: usize, is_han: bool) -> Option<usize> {
        let begins_a_term = matches!(
            sum.last,
            Last::Nothing | Last::Scale(_) | Last::Zero | Last::And
        );
        let Some(word) = self.word(at) else {
            // "Fifty - two" is "fifty-two", as dictation writes it.
            if self.tokens.list[at].first == '-'
                && sum.last == Last::Numeral
                && sum.total() % (10 * ONE) == 0
                && self.tokens.list[at - 1].shape == Shape::Word
            {
                sum.last = Last::And;
                return matches!(self.word(at + 1), Some(Word::Numeral(1..=9))).then_some(at + 1);
            }
            return self.in_digits(sum, at).filter(|_| begins_a_term);
        };
        let least_scale = if is_han { 10 } else { 100 };
        sum.is_rich |= !matches!(word, Word::Numeral(_) | Word::Ordinal(_) | Word::Leading(_));
        match word {
            Word::Numeral(value) | Word::Ordinal(value) | Word::Rare(value)
                if value >= least_scale
                    && place(i128::from(value) * ONE) == i128::from(value) * ONE =>
            {
                // With no digit before it, 百 or 千 is only a rough size: 百八十, 千把.
                let is_rough = is_han
                    && sum.last == Last::Nothing
                    && value >= 100
                    && !matches!(
                        (self.word(at + 1), self.word(at + 2)),
                        (Some(Word::Numeral(10_000..)), _) | (Some(Word::Numeral(1..=9)), None)
                    );
                (!is_rough
                    && sum.last != Last::And
                    && (sum.last != Last::Fraction || value >= 100))
                    .then_some(())?;
                sum.multiply(value)?;
            }
            Word::Numeral(value)
            | Word::Ordinal(value)
            | Word::Rare(value)
            | Word::Leading(value) => {
                // English has its own words for the teens, so "ten two" is no number.
                let follows_tens = sum.last == Last::Numeral
                    && !is_han
                    && sum.terms.last() != Some(&(10 * ONE))
                    && value != 0;
                let leads = sum.last == Last::Nothing
                    || matches!(
                        self.word(at + 1),
                        Some(Word::Numeral(100..) | Word::Rare(100..))
                    );
                let is_stray_zero = sum.last == Last::Zero && sum.terms.is_empty();
                ((begins_a_term || follows_tens)
                    && !is_stray_zero
                    && (leads || !matches!(word, Word::Leading(_))))
                .then_some(())?;
                let before = sum.last;
                sum.add(
                    i128::from(value) * ONE,
                    if value == 0 {
                        Last::Zero
                    } else {
                        Last::Numeral
                    },
                )?;
                sum.elided = elided(before, value.into(), is_han);
                // "A hundred zero" is two numbers, and 一百零 is only the start of one.
                (value != 0 || is_han || before == Last::Nothing).then_some(())?;
            }
            Word::Short(by) if sum.last == Last::Digits && sum.terms.len() <= 1 => {
                sum.multiply(by)?
            }
            Word::Times(by) if sum.last != Last::And => {
                let count = if sum.last == Last::Nothing {
                    ONE
                } else {
                    sum.total()
                };
                (sum.terms, sum.last) = (
                    [count.saturating_mul(by.into())].into_iter().collect(),
                    Last::Fraction,
                );
            }
            Word::And if !matches!(sum.last, Last::Nothing | Last::And | Last::Fraction) => {
                let counts_a_half = |&next: &usize| {
                    matches!(self.word(next), Some(Word::Article | Word::Numeral(1)))
                };
                let half = Some(at + 1)
                    .filter(counts_a_half)
                    .map_or(at + 1, |next| next + 1);
                if self.word(half) == Some(Word::Half) {
                    // "A million and a half" is of the million, unless a power of ten follows.
                    let has_scale = matches!(
                        self.word(half + 1),
                        Some(Word::Numeral(100..) | Word::Rare(100..))
                    );
                    let whole = sum
                        .scale
                        .filter(|_| matches!(sum.last, Last::Scale(_)) && !has_scale);
                    sum.add(whole.unwrap_or(ONE) / 2, Last::Fraction)?;
                    return Some(half + 1);
                }
                matches!(sum.last, Last::Scale(_)).then_some(())?;
                sum.last = Last::And;
            }
            Word::Half if sum.last == Last::Nothing || !is_han && sum.terms[..] == [ONE] => {
                sum.terms.clear();
                sum.add(ONE / 2, Last::Fraction)?;
                return Some(
                    at + 1
                        + usize::from(
                            self.word(at + 1) == Some(Word::Article) && self.word(at + 2).is_some(),
                        ),
                );
            }
            Word::Point
                if !matches!(sum.last, Last::And | Last::Fraction)
                    && (sum.last != Last::Nothing || !is_han) =>
            {
                return self.spelt_fraction(sum, at + 1);
            }
            _ => return None,
        }
        Some(at + 1)
    }

    /// Digits, with their groups and their fraction.
    fn in_digits(&self, sum: &mut Sum, start: usize) -> Option<usize> {
        let tokens = self.tokens;
        let is_mark = |at: usize, mark: char| {
            self.is_attached(at, Shape::Mark) && tokens.list[at].first == mark
        };
        let is_digits = |at: usize| {
            tokens
                .list
                .get(at)
                .is_some_and(|token| token.shape == Shape::Digits)
        };
        let (mut at, mut whole) = (start, String::new());
        if is_digits(at) {
            whole.push_str(tokens.text(at));
            at += 1;
            let may_group = whole.len() <= 3 && !whole.starts_with('0');
            let separator = usize::from(is_mark(at, ','));
            let is_group = |at: usize| {
                is_digits(at + separator)
                    && tokens.text(at + separator).len() == 3
                    && (separator == 0 || is_mark(at, ',') && !tokens.list[at + 1].spaced)
            };
            while may_group && is_group(at) && at < start + MOST_TOKENS {
                whole.push_str(tokens.text(at + separator));
                (at, sum.is_grouped) = (at + separator + 1, true);
            }
        }
        let mut term = whole
            .parse::<i128>()
            .unwrap_or(if whole.is_empty() { 0 } else { i128::MAX })
            .saturating_mul(ONE);
        let opens_bare = at == start
            && tokens.list[at].first == '.'
            && (tokens.list[at].spaced
                || tokens
                    .list
                    .get(at.wrapping_sub(1))
                    .is_none_or(|before| before.shape == Shape::Han || before.first == '-'));
        if (is_mark(at, '.') && at > start || opens_bare) && self.is_attached(at + 1, Shape::Digits)
        {
            term = term.saturating_add(fraction(tokens.text(at + 1))?);
            at += 2;
        } else if at > start && is_digits(at) && is_mark(at + 1, '\u{2044}') && is_digits(at + 2) {
            let [over, under] = [at, at + 2].map(|at| tokens.text(at).parse::<u8>().ok());
            term = term.saturating_add((i128::from(over?) * ONE).checked_div(under?.into())?);
            at += 3;
        } else if at > start && is_mark(at, '\u{2044}') && self.is_attached(at + 1, Shape::Digits) {
            // ¾ is folded to its two numbers around a fraction slash.
            term = term.checked_div(tokens.text(at + 1).parse().ok()?)?;
            at += 2;
        }
        let before = sum.last;
        sum.is_rich |= at > start + 1;
        (at > start).then_some(())?;
        sum.add(term, Last::Digits)?;
        let follows_han = start > 0 && tokens.list[start - 1].shape == Shape::Han;
        sum.elided = elided(
            before,
            term / ONE,
            follows_han && at == start + 1 && whole.len() == 1,
        );
        Some(at)
    }

    /// The digits after a word for the point: 点三三, "point seventy-one".
    fn spelt_fraction(&self, sum: &mut Sum, mut at: usize) -> Option<usize> {
        let (mut digits, mut follows_tens) = (String::new(), false);
        while let Some(Word::Numeral(value @ 0..100) | Word::Rare(value @ 0..100)) = self.word(at)
            && (value < 10 || self.tokens.list[at].shape == Shape::Word)
        {
            if follows_tens && (1..10).contains(&value) {
                digits.pop();
            }
            digits += &value.to_string();
            (at, follows_tens) = (at + 1, value >= 20);
        }
        sum.terms
            .push(fraction(&digits)? + std::mem::take(&mut sum.elided));
        sum.last = Last::Fraction;
        Some(at)
    }
}

/// What some digits are worth after the point. `None` for more places than a sum holds.
fn fraction(digits: &str) -> Option<i128> {
    let spare = PLACES.checked_sub(digits.len().try_into().ok()?)?;
    Some(digits.parse::<i128>().ok()? * 10_i128.pow(spare))
}

fn elided(before: Last, digit: i128, is_han: bool) -> i128 {
    match before {
        Last::Scale(scale) if is_han && scale >= 100 * ONE && (1..10).contains(&digit) => {
            digit * (scale / 10 - ONE)
        }
        _ => 0,
    }
}

/// The highest power of ten that divides `number`.
fn place(number: i128) -> i128 {
    let places = std::iter::successors(Some(1_i128), |place| place.checked_mul(10));
    places
        .take_while(|place| number % place == 0)
        .last()
        .unwrap_or(1)
}
