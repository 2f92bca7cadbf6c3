//! Finding a pack's own token shapes, such as versions and ticket ids.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::pack::Shape;
use crate::pack::text::tokens::{self, Tokens};

/// Each shape in a text and its tokens, in the order of their starts.
pub(super) fn find<'p>(
    shapes: &'p [Shape],
    tokens: &Tokens,
    text: &str,
) -> Vec<(&'p Shape, Range<usize>)> {
    let mut found = Vec::new();
    let mut narrow = None;
    for shape in shapes.iter().filter(|it| tokens.hold(&it.opening)) {
        let (plain, spans) = narrow.get_or_insert_with(|| narrowed(tokens, text));
        for hit in shape
            .regex()
            .iter()
            .flat_map(|regex| regex.find_iter(plain))
        {
            let first = spans.binary_search_by_key(&hit.start(), |span| span.start);
            let last = spans.binary_search_by_key(&hit.end(), |span| span.end);
            if let (Ok(first), Ok(last)) = (first, last)
                && first <= last
                && !is_cut_short(&plain[hit.end()..])
            {
                found.push((shape, first..last + 1));
            }
        }
    }
    found.sort_by_key(|(_, tokens)| tokens.start);
    found
}

/// The text with its case, spaces and hyphens, and only its width folded; and each token's bytes in that.
fn narrowed(tokens: &Tokens, text: &str) -> (String, Vec<Range<usize>>) {
    let (mut plain, mut spans, mut copied) = (String::new(), Vec::new(), 0);
    for token in &tokens.list {
        let bytes = (token.start as usize).max(copied)..token.end as usize;
        plain.push_str(&text[copied..bytes.start]);
        let start = plain.len();
        match &text[bytes.clone()] {
            word if word.is_ascii() || token.shape == tokens::Shape::Han => plain.push_str(word),
            wide => plain.extend(wide.nfkc()),
        }
        spans.push(start..plain.len());
        copied = bytes.end;
    }
    (plain, spans)
}

/// Whether what follows a shape is more of the same word, as `.4` is after `1.2.3`.
fn is_cut_short(rest: &str) -> bool {
    rest.strip_prefix(['.', '-', '_'])
        .unwrap_or(rest)
        .starts_with(|c: char| c.is_ascii_alphanumeric())
}
