//! What patterns are made of: the literals, shapes and numbers that start at each token.

use std::ops::Range;

use aho_corasick::automaton::StateID;

use super::path::{Content, Path};
use super::walk::Walk;
use crate::engine::numbers::{Numbers, WordAt, Worth};
use crate::engine::shapes;
use crate::pack::han::Scanner;
use crate::pack::lexicon::{Lexicon, Spelling, Symbol, reserved};
use crate::pack::text::tokens::{Shape, Token, Tokens};
use crate::pack::{self, Pack};

pub(super) struct Seeds<'a> {
    lexicon: &'a Lexicon,
    tokens: &'a Tokens,
    text: &'a str,
    /// `None` for a text with no Chinese.
    scanner: Option<&'a Scanner>,
    /// The scanner's state, inside a run of Chinese.
    scanned: Option<StateID>,
    shapes: Vec<(&'a pack::Shape, Range<usize>)>,
    /// For each token so far, the word of numbers that it starts.
    numerals: &'a mut [WordAt],
}

impl<'a> Seeds<'a> {
    pub fn new(
        pack: &'a Pack,
        tokens: &'a Tokens,
        text: &'a str,
        scanner: Option<&'a Scanner>,
        numerals: &'a mut [WordAt],
    ) -> Self {
        Self {
            lexicon: &pack.lexicon,
            tokens,
            text,
            scanner,
            scanned: None,
            shapes: shapes::find(&pack.shapes, tokens, text),
            numerals,
        }
    }

    /// Opens all that starts at the walk's token. Tokens must come from last to first.
    #[inline(always)]
    pub fn open(&mut self, token: &Token, walk: &mut Walk<'_>) {
        let start = walk.start;
        while let Some((shape, span)) = self.shapes.pop_if(|(_, span)| span.start == start) {
            let content = shape.is_value.then(|| text(shape.symbol, &span));
            walk.queue(shape.symbol, span.end, content);
        }
        self.numerals[start] = None;
        let scanned = self.scanned.take();
        if token.shape != Shape::Han {
            if let Some(spelling) = self.look_up(start, token) {
                self.open_literal(spelling, 1, walk);
            }
        } else if let Some(scanner) = self.scanner {
            let scanned = *self.scanned.insert(scanner.step(scanned, token.first));
            for (spelling, length) in scanner.found(scanned) {
                self.open_literal(spelling, length as usize, walk);
            }
        }
        walk.queue_names();
        walk.open_queued();
        walk.open_text();
        if self.numerals[start].is_some() | matches!(token.shape, Shape::Digits | Shape::Mark) {
            self.open_numbers(token, walk);
        }
    }

    #[inline(always)]
    fn look_up(&self, index: usize, token: &Token) -> Option<Spelling> {
        let (lexicon, tokens) = (self.lexicon, self.tokens);
        let known = match tokens.packed(token) {
            Some(packed) => lexicon.words.get_packed(packed),
            None => lexicon.words.get(tokens.text(index)),
        };
        if known.is_some() || token.shape != Shape::Word {
            return known;
        }
        let symbol = lexicon.mend(tokens.text(index))?;
        Some(Spelling { symbol, slip: true })
    }

    #[inline(always)]
    fn open_literal(
        &mut self,
        Spelling { symbol, slip }: Spelling,
        length: usize,
        walk: &mut Walk<'_>,
    ) {
        if let Some(numeral) = self.lexicon.numeral(symbol)
            && !slip
            && self.numerals[walk.start].is_none_or(|(_, known)| usize::from(known) < length)
        {
            self.numerals[walk.start] = Some((numeral, length.min(u8::MAX.into()) as u8));
        }
        walk.open(symbol, Path::words(walk.start + length, slip));
    }

    #[inline(never)]
    fn open_numbers(&self, token: &Token, walk: &mut Walk<'_>) {
        let start = walk.start;
        let is_spelt = matches!(token.shape, Shape::Word | Shape::Han);
        if is_spelt && walk.has_here(reserved::NOT_A_NUMBER) {
            return;
        }
        let numbers = Numbers {
            text: self.text,
            tokens: self.tokens,
            words: self.numerals,
        };
        numbers.read(start, walk.has_next(reserved::ORDINAL_ENDING), |found| {
            let content = match found.worth {
                Worth::Whole(number) => Content::Number(number),
                Worth::Grouped(number) => Content::Grouped(number),
                Worth::Decimal(number) => Content::Decimal(number),
                Worth::AsTyped => text(found.symbol, &(start..found.end)),
            };
            walk.queue(found.symbol, found.end, Some(content));
        });
        walk.open_queued();
    }
}

fn text(symbol: Symbol, tokens: &Range<usize>) -> Content {
    Content::Text {
        symbol,
        start: tokens.start as u32,
        end: tokens.end as u32,
    }
}
