//! Every literal of a pack, as a symbol.
//!
//! A word in a spaced script is looked up whole. Chinese is [scanned](super::han).

use serde::{Deserialize, Serialize};

use super::fitted::key_of;
use super::format::values::NumberWord;
use super::han::Han;
use super::map::FixedMap;
use crate::pack::text::tokens::packed;

/// A literal, a word class or a type of slot.
pub(crate) type Symbol = u32;

/// The symbols that the engine gives or reads itself.
pub(crate) mod reserved {
    use super::Symbol;

    pub const NUMBER: Symbol = 0;
    pub const ORDINAL: Symbol = 1;
    /// A number with a letter after it.
    pub const LETTERED: Symbol = 2;
    pub const KEY: Symbol = 3;
    /// The class of words that may stand inside any phrase.
    pub const SKIPPABLE: Symbol = 4;
    /// The class of words that begin with a numeral and are no number.
    pub const NOT_A_NUMBER: Symbol = 5;
    /// The class of endings that make digits an ordinal.
    pub const ORDINAL_ENDING: Symbol = 6;
    /// A whole number in a form that no id takes: 2,500, 3万, two hundred and six.
    pub const AMOUNT: Symbol = 7;
    /// A number that is not whole.
    pub const DECIMAL: Symbol = 8;
    /// Free text.
    pub const TEXT: Symbol = 9;
    pub const COUNT: Symbol = 10;

    pub const WHOLE: [Symbol; 2] = [NUMBER, AMOUNT];
    pub const ANY_NUMBER: [Symbol; 3] = [NUMBER, AMOUNT, DECIMAL];

    pub const NUMERIC: [Symbol; 5] = [NUMBER, AMOUNT, ORDINAL, LETTERED, KEY];
    pub const CLASSES: [(&str, Symbol); 3] = [
        ("skippable", SKIPPABLE),
        ("not_a_number", NOT_A_NUMBER),
        ("ordinal_ending", ORDINAL_ENDING),
    ];
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Lexicon {
    /// Words, numbers and marks.
    pub words: Words,
    pub han: Han,
    /// By symbol. The numerals have the lowest symbols after the reserved ones.
    pub numerals: Vec<Option<NumberWord>>,
    /// The words that may be mistyped, under themselves and each form with one letter less.
    /// Where two words share a form it stands for [`SHARED`], and mends to neither.
    pub near: Words,
}

pub(crate) const SHARED: Symbol = reserved::ORDINAL;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct Words(FixedMap);

/// A word that is too long to be its own key has a hash of 64 bits.
fn key(word: &str) -> u64 {
    packed(word).unwrap_or_else(|| key_of(&[word]))
}

impl Words {
    pub fn of(words: impl IntoIterator<Item = (Box<str>, Spelling)>) -> Self {
        let entry = |(word, Spelling { symbol, slip }): (Box<str>, _)| {
            (key(&word), u64::from(symbol) << 1 | u64::from(slip))
        };
        Self(FixedMap::of(&Vec::from_iter(words.into_iter().map(entry))))
    }

    pub fn get(&self, word: &str) -> Option<Spelling> {
        self.get_packed(key(word))
    }

    #[inline(always)]
    pub fn get_packed(&self, word: u64) -> Option<Spelling> {
        let found = self.0.get(word);
        // A word is never a reserved symbol, and so never 0.
        (found != 0).then_some(Spelling {
            symbol: (found >> 1) as Symbol,
            slip: found & 1 == 1,
        })
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Spelling {
    pub symbol: Symbol,
    /// Whether this is a known slip for the literal, not the literal itself.
    pub slip: bool,
}

/// Shorter words are too like one another to mend.
pub(crate) const SHORTEST_MENDED_WORD: usize = 4;
const LONGEST_MENDED_WORD: usize = 24;

impl Lexicon {
    pub fn numeral(&self, symbol: Symbol) -> Option<NumberWord> {
        *self.numerals.get(symbol as usize)?
    }

    /// The one word that an unknown word is a slip for: a letter added, dropped, changed or moved.
    pub fn mend(&self, word: &str) -> Option<Symbol> {
        let mut meant = None;
        let mut agreed = true;
        near_forms(word, |form| {
            if let Some(Spelling { symbol, .. }) = self.near.get(form) {
                agreed &= symbol != SHARED && meant.is_none_or(|meant| meant == symbol);
                meant = Some(symbol);
            }
        });
        meant.filter(|_| agreed)
    }
}

/// A word and its forms with one letter less. The first letter stays: a slip there is more often another word.
pub(crate) fn near_forms(word: &str, mut each: impl FnMut(&str)) {
    if !(SHORTEST_MENDED_WORD..=LONGEST_MENDED_WORD).contains(&word.len()) || !word.is_ascii() {
        return;
    }
    each(word);
    let mut form = [0; LONGEST_MENDED_WORD];
    form[..word.len()].copy_from_slice(word.as_bytes());
    for dropped in (1..word.len()).rev() {
        each(std::str::from_utf8(&form[..word.len() - 1]).unwrap_or_default());
        form[dropped - 1] = word.as_bytes()[dropped];
    }
}
