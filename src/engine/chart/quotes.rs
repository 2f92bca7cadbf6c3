//! The stretches of a request that free text may be.

use std::ops::Range;

use crate::base::limits::TEXT_TOKENS;
use crate::engine::markup::{Markup, Spans};
use crate::pack::text::tokens::{Shape, Token, Tokens};

/// Marks that part free text from what is around it.
const PARTING: [char; 6] = [',', '.', ';', ':', '。', '、'];

/// The outermost quotations in order, as tokens and as bytes. Free text takes one whole or not at all.
#[derive(Debug, Clone, Default)]
pub(super) struct Quotes(Vec<(Range<usize>, Range<usize>)>);

impl Quotes {
    pub fn find(&mut self, markup: &Spans, tokens: &Tokens) {
        self.0.clear();
        let at = |byte: usize| {
            tokens
                .list
                .partition_point(|token| (token.start as usize) < byte)
        };
        for (bytes, _) in markup.iter().filter(|(_, kind)| *kind == Markup::Quoted) {
            let span = at(bytes.start)..at(bytes.end);
            if !span.is_empty() && self.0.last().is_none_or(|(last, _)| last.end <= span.start) {
                self.0.push((span, bytes.clone()));
            }
        }
    }

    fn around(&self, token: usize) -> Option<&(Range<usize>, Range<usize>)> {
        let found = self
            .0
            .get(self.0.partition_point(|(span, _)| span.end <= token));
        found.filter(|(span, _)| span.start <= token)
    }

    /// The bytes between the marks, if these tokens are one quotation.
    pub fn exactly(&self, span: &Range<usize>) -> Option<Range<usize>> {
        self.around(span.start)
            .filter(|(own, _)| own == span)
            .map(|(_, bytes)| bytes.clone())
    }

    /// The tokens at which free text that starts at `start` may end.
    pub fn ends(&self, start: usize, tokens: &Tokens) -> Vec<usize> {
        let parts = |token: &Token| token.shape == Shape::Mark && PARTING.contains(&token.first);
        match self.around(start) {
            Some((span, _)) => return Vec::from_iter((span.start == start).then_some(span.end)),
            None if tokens.list.get(start).is_none_or(parts) => return Vec::new(),
            None => {}
        }
        // Past the limit it may still run to the end of the request.
        let last = tokens
            .list
            .iter()
            .rposition(|token| !parts(token))
            .map_or(0, |last| last + 1);
        let near = start + 1..=last.min(start + TEXT_TOKENS);
        let ends = near.chain((last > start + TEXT_TOKENS).then_some(last));
        ends.filter(|&end| {
            self.around(end - 1)
                .map_or(!parts(&tokens.list[end - 1]), |(span, _)| span.end == end)
        })
        .collect()
    }
}
