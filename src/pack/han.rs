//! A pack's Chinese literals. With no boundaries to look them up by, one overlapping Aho-Corasick
//! pass finds them all.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use aho_corasick::Anchored;
use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::nfa::contiguous::NFA;
use serde::{Deserialize, Serialize};

use super::lexicon::Spelling;

/// A scanner for every literal takes longer to build than the rest of a command. Until a pack has
/// met this many characters, each text gets a small one, of the literals that could be in it.
const CHARACTERS_BEFORE_FULL_SCANNER: usize = 500;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Han {
    /// Every literal's text, one after another.
    texts: String,
    /// In the order of their texts.
    literals: Vec<(Range<u32>, Spelling)>,
    #[serde(skip)]
    characters_met: AtomicUsize,
    #[serde(skip)]
    full_scanner: OnceLock<Option<Scanner>>,
}

impl Han {
    pub fn of(mut literals: Vec<(Box<str>, Spelling)>) -> Self {
        literals.sort_by(|a, b| (&a.0, a.1.symbol).cmp(&(&b.0, b.1.symbol)));
        let mut han = Self::default();
        for (text, spelling) in literals {
            let start = han.texts.len() as u32;
            han.texts.push_str(&text);
            han.literals.push((start..han.texts.len() as u32, spelling));
        }
        han
    }

    pub fn literals(&self) -> impl Iterator<Item = (&str, Spelling)> {
        self.literals
            .iter()
            .map(|(text, spelling)| (self.text(text), *spelling))
    }

    /// A scanner that finds every literal in a text of these characters.
    pub fn scanner(&self, characters: impl Iterator<Item = char>) -> Option<Cow<'_, Scanner>> {
        if self.full_scanner.get().is_none() {
            let mut characters: Vec<char> = characters.collect();
            let met = self
                .characters_met
                .fetch_add(characters.len(), Ordering::Relaxed);
            if met + characters.len() < CHARACTERS_BEFORE_FULL_SCANNER {
                characters.sort_unstable();
                characters.dedup();
                return Scanner::of(self.made_of(&characters)).map(Cow::Owned);
            }
        }
        let full = self
            .full_scanner
            .get_or_init(|| Scanner::of(self.literals()));
        full.as_ref().map(Cow::Borrowed)
    }

    /// The literals with no other characters than these, which are sorted.
    fn made_of(&self, characters: &[char]) -> impl Iterator<Item = (&str, Spelling)> {
        let beginning_with = |&first: &char| {
            let from = self
                .literals
                .partition_point(|(text, _)| self.text(text).chars().next() < Some(first));
            let rest = self.literals[from..]
                .iter()
                .map(|(text, spelling)| (self.text(text), *spelling));
            rest.take_while(move |(text, _)| text.starts_with(first))
        };
        let literals = characters.iter().flat_map(beginning_with);
        literals.filter(|(text, _)| text.chars().all(|c| characters.binary_search(&c).is_ok()))
    }

    fn text(&self, bytes: &Range<u32>) -> &str {
        &self.texts[bytes.start as usize..bytes.end as usize]
    }
}

/// Reads from last character to first, so that each step finds the literals that start there.
#[derive(Debug, Clone)]
pub(crate) struct Scanner {
    nfa: NFA,
    start: StateID,
    /// Each literal, and its length in characters.
    literals: Vec<(Spelling, u32)>,
}

impl Scanner {
    fn of<'t>(literals: impl Iterator<Item = (&'t str, Spelling)>) -> Option<Self> {
        let (texts, literals): (Vec<Vec<u8>>, _) = literals
            .map(|(text, spelling)| {
                let mut bytes = Vec::new();
                text.chars()
                    .rev()
                    .for_each(|c| encode(c, |byte| bytes.push(byte)));
                (bytes, (spelling, text.chars().count() as u32))
            })
            .unzip();
        let nfa = NFA::builder().prefilter(false).build(texts).ok()?;
        let start = nfa.start_state(Anchored::No).ok()?;
        Some(Self {
            nfa,
            start,
            literals,
        })
    }

    /// The state after one more character. `None` is the state at the end of a run of Chinese.
    #[inline(always)]
    pub fn step(&self, from: Option<StateID>, c: char) -> StateID {
        let mut state = from.unwrap_or(self.start);
        encode(c, |byte| {
            state = self.nfa.next_state(Anchored::No, state, byte)
        });
        state
    }

    /// The literals that begin with the character last read, and their lengths.
    #[inline(always)]
    pub fn found(&self, state: StateID) -> impl Iterator<Item = (Spelling, u32)> {
        let count = if self.nfa.is_match(state) {
            self.nfa.match_len(state)
        } else {
            0
        };
        (0..count).map(move |index| self.literals[self.nfa.match_pattern(state, index)])
    }
}

/// UTF-16 makes two steps of a common character, where UTF-8 makes three.
#[inline(always)]
fn encode(c: char, mut each: impl FnMut(u8)) {
    for unit in c.encode_utf16(&mut [0; 2]) {
        unit.to_be_bytes().into_iter().for_each(&mut each);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_small_and_the_full_scanner_find_the_same() {
        let texts = ["并行", "行", "不行", "并行跑", "𠀀行", "跑步"];
        let spelt = |(symbol, text): (u32, &str)| {
            (
                text.into(),
                Spelling {
                    symbol,
                    slip: false,
                },
            )
        };
        let han = Han::of((0..).zip(texts).map(spelt).collect());
        let text = "并行跑𠀀行";
        for _ in 0..CHARACTERS_BEFORE_FULL_SCANNER {
            let (scanner, mut state, mut found) =
                (han.scanner(text.chars()).unwrap(), None, Vec::new());
            for c in text.chars().rev() {
                let next = *state.insert(scanner.step(state, c));
                found.extend(
                    scanner
                        .found(next)
                        .map(|(spelling, _)| texts[spelling.symbol as usize]),
                );
            }
            assert_eq!(found, ["行", "𠀀行", "行", "并行跑", "并行"]);
        }
        assert!(han.full_scanner.get().is_some());
    }
}
