//! Giving each literal its symbol, and indexing numerals and slips.

use rustc_hash::FxHashMap;

use super::merge::Draft;
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::format::values::NumberWord;
use crate::pack::han::Han;
use crate::pack::lexicon::{Lexicon, SHARED, Spelling, Symbol, Words, near_forms, reserved};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::script::is_han;
use crate::pack::text::tokens::Tokens;

pub(super) struct Vocabulary {
    /// Every literal so far. The lexicon gets them when it is finished.
    words: FxHashMap<Box<str>, Spelling>,
    /// `None` where two words share a form.
    near: FxHashMap<Box<str>, Option<Symbol>>,
    lexicon: Lexicon,
    pub symbols: Symbol,
}

impl Vocabulary {
    pub fn new(draft: &Draft<'_>, problems: &mut Vec<Problem>) -> Self {
        let mut vocabulary = Self {
            words: FxHashMap::default(),
            near: FxHashMap::default(),
            lexicon: Lexicon::default(),
            symbols: reserved::COUNT,
        };
        let numerals = draft
            .numerals
            .values()
            .map(|word| (word.file, word.name, NumberWord::Numeral(*word.value)));
        let ordinals = draft
            .ordinals
            .values()
            .map(|word| (word.file, word.name, NumberWord::Ordinal(*word.value)));
        let others = draft
            .number_words
            .values()
            .map(|word| (word.file, word.name, *word.value));
        let mut words: Vec<_> = numerals.chain(ordinals).chain(others).collect();
        words.sort_by_key(|(file, ..)| file.layer);
        for (file, name, word) in words {
            let Some(literal) = one_literal(file, name, problems) else {
                continue;
            };
            let symbol = vocabulary.literal(&literal);
            let numerals = &mut vocabulary.lexicon.numerals;
            numerals.resize(vocabulary.symbols as usize, None);
            numerals[symbol as usize] = Some(word);
        }
        vocabulary
    }

    pub fn fresh_symbol(&mut self) -> Symbol {
        self.symbols += 1;
        self.symbols - 1
    }

    pub fn literal(&mut self, text: &str) -> Symbol {
        if let Some(known) = self.words.get(text) {
            return known.symbol;
        }
        let symbol = self.fresh_symbol();
        self.words.insert(
            text.into(),
            Spelling {
                symbol,
                slip: false,
            },
        );
        symbol
    }

    pub fn finish(mut self, draft: &Draft<'_>, problems: &mut Vec<Problem>) -> Lexicon {
        let han = self.words.extract_if(|text, _| text.starts_with(is_han));
        let mut han: Vec<(Box<str>, Spelling)> = han.collect();
        for written in draft.slips.values().flatten() {
            let Some(word) = one_literal(written.file, written.name, problems) else {
                continue;
            };
            let slips: Vec<String> = written
                .value
                .iter()
                .filter(|slip| !draft.forgotten.covers(written.file.layer, slip))
                .filter_map(|slip| one_literal(written.file, slip, problems))
                .collect();
            if word.starts_with(is_han) {
                han.extend(han_slips(&han, &word, &slips));
            } else {
                self.add_slips(&word, slips);
            }
        }
        self.lexicon.han = Han::of(han);
        self.lexicon.words = Words::of(self.words);
        self.lexicon.near = Words::of(self.near.into_iter().map(|(form, meant)| {
            let (symbol, slip) = (meant.unwrap_or(SHARED), true);
            (form, Spelling { symbol, slip })
        }));
        self.lexicon
    }

    fn add_slips(&mut self, word: &str, slips: Vec<String>) {
        let Some(&Spelling { symbol, .. }) = self.words.get(word) else {
            return;
        };
        for slip in slips {
            self.words
                .entry(slip.into())
                .or_insert(Spelling { symbol, slip: true });
        }
        near_forms(word, |form| {
            let meant = self.near.entry(form.into()).or_insert(Some(symbol));
            // A form that is itself a word stands for that word.
            let as_word = self
                .words
                .get(form)
                .filter(|spelling| !spelling.slip)
                .map(|spelling| spelling.symbol);
            *meant = meant.filter(|&other| other == symbol).or(as_word);
        });
    }
}

/// Each literal that holds `word`, spelt with each of its slips.
fn han_slips(
    literals: &[(Box<str>, Spelling)],
    word: &str,
    slips: &[String],
) -> Vec<(Box<str>, Spelling)> {
    let holders = literals
        .iter()
        .filter(|(text, spelling)| !spelling.slip && text.contains(word));
    let mistype = |(text, spelling): &(Box<str>, Spelling), slip: &String| {
        (
            text.replace(word, slip).into(),
            Spelling {
                slip: true,
                ..*spelling
            },
        )
    };
    holders
        .flat_map(|holder| {
            slips
                .iter()
                .filter(|slip| slip.starts_with(is_han))
                .map(move |slip| mistype(holder, slip))
        })
        .collect()
}

fn one_literal(file: &File, text: &Located, problems: &mut Vec<Problem>) -> Option<String> {
    let tokens = Tokens::of(text);
    let mut literals = tokens.literals();
    let (Some(literal), None) = (literals.next(), literals.next()) else {
        problems.push(file.error(text, msg!("rules.not_one_word", name = text)));
        return None;
    };
    Some(literal.into())
}
