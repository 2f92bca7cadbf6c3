//! Reading a request's markup before its words: what is only notation, and what it takes back.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag};

use super::shapes;
use crate::pack::Pack;
use crate::pack::text::tokens::Tokens;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Markup {
    /// A bullet, an item's number, or a mark of emphasis, code or quotation.
    Notation,
    /// Struck out, commented out, block-quoted or ticked off.
    Withdrawn,
    /// What stands between two quotation marks.
    Quoted,
}

pub(crate) type Spans = Vec<(Range<usize>, Markup)>;

const QUOTES: [(char, char); 6] = [
    ('"', '"'),
    ('\'', '\''),
    ('“', '”'),
    ('‘', '’'),
    ('「', '」'),
    ('『', '』'),
];
/// What follows the number of an item.
const ITEM_CLOSERS: [char; 5] = ['、', ')', '）', '.', '．'];
const WITHDRAWING: [(&str, &str); 5] = [
    ("<!--", "-->"),
    ("/*", "*/"),
    ("<del>", "</del>"),
    ("<s>", "</s>"),
    ("<strike>", "</strike>"),
];

/// Fills `spans`, and gives the text with notation and withdrawn words blanked, so that offsets hold.
pub(super) fn read<'t>(text: &'t str, pack: &Pack, spans: &mut Spans) -> Cow<'t, str> {
    spans.clear();
    if !pack.reads_markup || !may_have_markup(text) {
        return text.into();
    }
    markdown(text, spans);
    typed_bullets(text, spans);
    comments(text, spans);
    quotations(text, spans);
    spare_shapes(text, pack, spans);
    // Whatever lies inside withdrawn text goes with it.
    spans.sort_by_key(|(bytes, kind)| (bytes.start, *kind != Markup::Withdrawn));
    let mut withdrawn_to = 0;
    spans.retain(|(bytes, kind)| {
        let is_inside = bytes.end <= withdrawn_to;
        if *kind == Markup::Withdrawn {
            withdrawn_to = withdrawn_to.max(bytes.end);
        }
        !is_inside
    });
    let mut plain = text.as_bytes().to_vec();
    for (bytes, _) in spans.iter().filter(|(_, kind)| *kind != Markup::Quoted) {
        let blanked = plain[bytes.clone()].iter_mut();
        blanked
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    String::from_utf8(plain).map_or(text.into(), Cow::Owned)
}

/// Whether two marks may open and close one stretch.
pub(super) fn are_partners(one: char, other: char) -> bool {
    QUOTES.contains(&(one, other))
        || QUOTES.contains(&(other, one))
        || one == other && matches!(one, '*' | '`')
}

/// Most requests have none, and are spared the Markdown parser.
fn may_have_markup(text: &str) -> bool {
    let opens_plainly = match text.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.len() < text.len() => !rest.starts_with(ITEM_CLOSERS),
        _ => text.starts_with(char::is_alphabetic),
    };
    // A mark that needs a partner counts half.
    let weight = |c: char| match c {
        '*' | '`' | '~' | '"' | '\'' => 1,
        '<' | '\n' | '\r' | '“' | '‘' | '「' | '『' => 2,
        _ => 0,
    };
    !opens_plainly || text.chars().map(weight).sum::<usize>() > 1
}

fn markdown(text: &str, spans: &mut Spans) {
    // An indented request is not a code block.
    let body = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let offset = text.len() - body.len();
    let options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut item = 0..0;
    for (event, bytes) in Parser::new_ext(body, options).into_offset_iter() {
        let bytes = bytes.start + offset..bytes.end + offset;
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong) if !is_inside_a_word(text, &bytes) => {
                both_ends(text, bytes, '*', spans);
            }
            Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                both_ends(text, bytes, '`', spans);
            }
            // One `#` also opens a comment in a shell.
            Event::Start(Tag::Heading { level, .. }) if level > HeadingLevel::H1 => {
                both_ends(text, bytes, '#', spans);
            }
            Event::Start(Tag::Item) => {
                let line = text[bytes.clone()].trim_start();
                let start = bytes.end - line.len();
                let marker = line.find(char::is_whitespace).unwrap_or(line.len());
                // An item with nothing in it is a number or a dash that ends a sentence.
                if !line[marker..].trim().is_empty() {
                    spans.push((start..start + marker, Markup::Notation));
                }
                item = start..start + line.trim_end().len();
            }
            Event::TaskListMarker(true) => spans.push((item.clone(), Markup::Withdrawn)),
            Event::TaskListMarker(false) => spans.push((bytes, Markup::Notation)),
            Event::Start(Tag::Strikethrough) => spans.push((bytes, Markup::Withdrawn)),
            _ => {}
        }
    }
}

fn is_inside_a_word(text: &str, bytes: &Range<usize>) -> bool {
    is_wordlike(text[..bytes.start].chars().next_back())
        && is_wordlike(text[bytes.end..].chars().next())
}

fn is_wordlike(c: Option<char>) -> bool {
    c.is_some_and(|c| c.is_ascii_alphanumeric())
}

fn both_ends(text: &str, bytes: Range<usize>, mark: char, spans: &mut Spans) {
    let whole = text[bytes.clone()].trim_end();
    let (start, end) = (bytes.start, bytes.start + whole.len());
    let opening = whole.len() - whole.trim_start_matches(mark).len();
    let closing = whole.len() - whole.trim_end_matches(mark).len();
    let ends = [start..start + opening, end - closing..end];
    spans.extend(
        ends.into_iter()
            .filter(|end| !end.is_empty())
            .map(|end| (end, Markup::Notation)),
    );
}

/// Block quotes as chat shows them, line by line, and the bullets that Markdown does not know.
fn typed_bullets(text: &str, spans: &mut Spans) {
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        end += line.len();
        let line = line.trim_start();
        let start = end - line.len();
        if line.starts_with(['>', '＞']) {
            spans.push((start..start + line.trim_end().len(), Markup::Withdrawn));
            continue;
        }
        let bullet = |c| matches!(c, '•' | '·' | '●' | '○' | '◦' | '▪' | '①'..='⑳');
        let numbered = || {
            let number = line.trim_start_matches(['(', '（']);
            let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
            rest.strip_prefix(ITEM_CLOSERS)
                .filter(|_| rest.len() < number.len())
        };
        // "3、4" and "3.4" are no item's number.
        let rest = line.strip_prefix(bullet).or_else(|| {
            numbered().filter(|rest| rest.trim_start().starts_with(char::is_alphabetic))
        });
        spans.extend(rest.map(|rest| (start..end - rest.len(), Markup::Notation)));
    }
}

fn comments(text: &str, spans: &mut Spans) {
    for (opener, closer) in WITHDRAWING {
        let mut from = 0;
        while let Some(start) = text[from..].find(opener).map(|at| from + at) {
            let inside = start + opener.len();
            let Some(length) = text[inside..].find(closer) else {
                break;
            };
            from = inside + length + closer.len();
            spans.push((start..from, Markup::Withdrawn));
        }
    }
}

fn quotations(text: &str, spans: &mut Spans) {
    for (opener, closer) in QUOTES {
        let mut open: Option<usize> = None;
        for (at, mark) in text.match_indices([opener, closer]) {
            let end = at + mark.len();
            match open {
                // A mark between letters is an apostrophe.
                _ if is_inside_a_word(text, &(at..end)) => {}
                Some(start) if mark.starts_with(closer) => {
                    let inside = start + opener.len_utf8();
                    spans.extend([
                        (start..inside, Markup::Notation),
                        (inside..at, Markup::Quoted),
                        (at..end, Markup::Notation),
                    ]);
                    open = None;
                }
                _ => open = mark.starts_with(opener).then_some(at),
            }
        }
    }
}

/// A pack's own shape may hold marks, as a quoted title or a glob does.
fn spare_shapes(text: &str, pack: &Pack, spans: &mut Spans) {
    if pack.shapes.is_empty() || spans.is_empty() {
        return;
    }
    let tokens = Tokens::of(text);
    let mut is_spared = vec![false; text.len()];
    for (_, found) in shapes::find(&pack.shapes, &tokens, text) {
        is_spared[tokens.bytes(found)].fill(true);
    }
    spans.retain(|(bytes, kind)| {
        *kind == Markup::Withdrawn || is_spared[bytes.clone()].contains(&false)
    });
}
