//! Recognising Markdown's lines, and keeping a user's text from breaking the structure around it.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

pub(super) use crate::base::fence::Fence;

/// Each line with its line end, and the offset where it starts.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |next, line| {
        let start = *next;
        *next += line.len();
        Some((start, line))
    })
}

/// The YAML between the `---` lines that open a file, and the length of the whole block.
pub(super) fn front_matter(text: &str) -> Option<(&str, usize)> {
    let mut lines = lines(text);
    let (_, opening) = lines.next().filter(|(_, line)| line.trim_end() == "---")?;
    let (end, closing) = lines.find(|(_, line)| line.trim_end() == "---")?;
    let matter = &text[opening.len()..end];
    // A blank line after the first `---` makes it a rule.
    (!matter.starts_with('\n')).then_some((matter, end + closing.len()))
}

/// The level and the rest of a `#` heading.
pub(super) fn heading(line: &str) -> Option<(usize, &str)> {
    let marked = line.trim_start_matches(' ');
    let rest = marked.trim_start_matches('#');
    let level = marked.len() - rest.len();
    let spaced = rest.starts_with([' ', '\t']);
    (line.len() - marked.len() < 4 && (1..=6).contains(&level) && spaced).then_some((level, rest))
}

/// What follows the `- ` or `1. ` that a line starts with.
pub(super) fn after_list_marker(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - after_number.len() {
        0 => line.strip_prefix(['-', '*', '+'])?,
        1..=3 => after_number.strip_prefix(['.', ')'])?,
        _ => return None,
    };
    rest.strip_prefix(' ')
}

pub(super) fn is_row(line: &str) -> bool {
    line.trim_start().starts_with('|')
}

/// Drops blank lines at both ends, keeping the first line's indentation.
pub(super) fn trim_blank_lines(text: &str) -> &str {
    let text = text.trim_end();
    let blank = &text[..text.len() - text.trim_start().len()];
    &text[blank.rfind('\n').map_or(0, |end| end + 1)..]
}

/// Starts every line but the first with `margin`.
pub(super) fn hang(text: &str, margin: &str) -> String {
    let mut hung = String::with_capacity(text.len());
    for (start, line) in lines(text) {
        if start > 0 {
            let blank = line.trim().is_empty();
            hung += if blank { margin.trim_end() } else { margin };
        }
        hung += line;
    }
    hung
}

pub(super) fn single_line(text: &str) -> String {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

/// Text that stays in one cell of a table.
pub(super) fn cell(text: &str) -> String {
    let parts = text.trim().split('|').map(|part| {
        // A backslash left single would escape the one that escapes the bar.
        let backslashes = &part[part.trim_end_matches('\\').len()..];
        part.to_owned() + backslashes
    });
    parts.collect::<Vec<_>>().join("\\|").replace('\n', "<br>")
}

/// Keeps Markdown inside a section whose heading is at `level`.
///
/// `before` and `after` stand for the text around it. From the first heading that would end the
/// section, or block that would swallow the rest of the document, block markers are escaped.
pub(super) fn contain<'t>(text: &'t str, level: usize, before: &str, after: &str) -> Cow<'t, str> {
    if !text.lines().any(|line| block_marker(line).is_some()) {
        return text.into();
    }
    if let Some(spaced) = without_tabs(text) {
        return contain(&spaced, level, before, after).into_owned().into();
    }
    let probe = format!("{before}{text}{after}\n\n.");
    let mut breach = None;
    let mut closed_code: Vec<Range<usize>> = Vec::new();
    for (event, range) in Parser::new(&probe).into_offset_iter() {
        let runs_on = range.end == probe.len();
        match event {
            Event::Start(Tag::Heading { level: own, .. }) if own as usize <= level => {
                breach.get_or_insert(range.start);
            }
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) if runs_on => {
                breach.get_or_insert(range.start);
            }
            Event::Start(Tag::CodeBlock(_)) => closed_code.push(range),
            // Only its indentation keeps this from opening a block, and a list above would use that up.
            Event::Text(_) | Event::InlineHtml(_) | Event::Code(_)
                if probe[..range.start].ends_with("    ")
                    && closed_code
                        .last()
                        .is_none_or(|code| code.end <= range.start)
                    && probe[range.start..].starts_with(['#', '<', '`', '~', '=', '-', '>']) =>
            {
                breach.get_or_insert(range.start);
            }
            _ => {}
        }
    }
    let Some(breach) = breach else {
        return text.into();
    };
    let mut escaped = String::with_capacity(text.len());
    for (start, line) in lines(text) {
        let is_loose = |marker: &usize| {
            let at = before.len() + start + marker;
            let next = closed_code.partition_point(|code| code.end <= at);
            at >= breach && !closed_code.get(next).is_some_and(|code| code.contains(&at))
        };
        match block_marker(line).filter(is_loose) {
            Some(marker) => escaped.extend([&line[..marker], "\\", &line[marker..]]),
            None => escaped += line,
        }
    }
    escaped.into()
}

/// As [`contain`], for text that may be joined to a list in what stands `above` it. There, lines
/// indented like code are blocks of the list's last item.
pub(super) fn contain_below(text: String, level: usize, above: &str) -> String {
    const LINES_SEARCHED: usize = 50;
    let is_indented = |line: &str| line.starts_with("    ") && block_marker(line).is_some();
    let mut above = above
        .lines()
        .rev()
        .take(LINES_SEARCHED)
        .take_while(|it| heading(it).is_none());
    if text.lines().any(is_indented) && above.any(|it| after_any_marker(it.trim_start()).is_some())
    {
        return contain(&text, level, "- .\n\n", "").into_owned();
    }
    text
}

/// The text with spaces for the tabs before its block markers, outside code, if it has such tabs.
/// A tab's width depends on its column, so in a list it could turn code into a heading.
fn without_tabs(text: &str) -> Option<String> {
    const TAB_STOP: usize = 4;
    let (mut spaced, mut open) = (String::new(), None);
    for (_, line) in lines(text) {
        let marker = block_marker(line).filter(|_| open.is_none()).unwrap_or(0);
        open = Fence::after(open, line);
        let start = spaced.len();
        for c in line[..marker].chars() {
            match c {
                '\t' => spaced += &" ".repeat(TAB_STOP - (spaced.len() - start) % TAB_STOP),
                _ => spaced.push(c),
            }
        }
        spaced += &line[marker..];
    }
    (spaced != text).then_some(spaced)
}

/// As [`after_list_marker`], for everything that CommonMark takes for one.
fn after_any_marker(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - after_number.len() {
        0 => line.strip_prefix(['-', '*', '+'])?,
        _ => after_number.strip_prefix(['.', ')'])?,
    };
    rest.strip_prefix([' ', '\t'])
}

/// Plain text as Markdown that shows it as it is. Whole code spans do so already, and stay.
pub(super) fn literal(text: &str) -> String {
    let (mut code, mut has_emphasis) = (Vec::new(), false);
    let options = Options::ENABLE_STRIKETHROUGH;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Code(_) if !text[range.clone()].contains('\n') => code.push(range),
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Strikethrough) => has_emphasis = true,
            _ => {}
        }
    }
    let has_link = text.contains("](") || text.contains("]:");
    let mut shown = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let next = text[at + c.len_utf8()..].chars().next().unwrap_or(' ');
        let is_markup = match c {
            '`' | '*' => true,
            '<' => !next.is_whitespace(),
            '&' => next == '#' || next.is_ascii_alphabetic(),
            '_' | '~' => has_emphasis,
            '[' => has_link,
            // A cell doubles the backslashes before a bar by itself.
            '\\' => next.is_ascii_punctuation() && next != '|',
            _ => false,
        };
        let span = code.get(code.partition_point(|span| span.end <= at));
        if is_markup && !span.is_some_and(|span| span.contains(&at)) {
            shown.push('\\');
        }
        shown.push(c);
    }
    shown
}

/// Where a line has a marker that may open a heading, a code block or an HTML block.
fn block_marker(line: &str) -> Option<usize> {
    let mut rest = line.trim_start_matches([' ', '\t', '>']);
    while let Some(item) = after_any_marker(rest).filter(|item| !item.trim().is_empty()) {
        rest = item.trim_start_matches([' ', '\t', '>']);
    }
    let underlines = ['=', '-']
        .into_iter()
        .any(|mark| rest.starts_with(mark) && rest.trim_start_matches(mark).trim().is_empty());
    let opens = rest.starts_with(['#', '<']) || Fence::opened_by(rest).is_some();
    (opens || underlines).then_some(line.len() - rest.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_keeps_its_bars_and_lines_inside() {
        assert_eq!(cell("a|b\\|c\nd\\"), r"a\|b\\\|c<br>d\\");
    }

    #[test]
    fn markdown_that_stays_in_its_section_is_untouched() {
        let text = "### Deeper\n\n```sh\n# comment\n```\n\n---\n\n<br>";
        assert_eq!(contain(text, 2, "", ""), text);
    }

    #[test]
    fn what_would_end_or_swallow_the_section_is_escaped() {
        let cases = [
            ("a\n## B\n```\n# c\n```", "a\n\\## B\n```\n# c\n```"),
            ("a\n===\n===", "a\n\\===\n\\==="),
            ("```\nopen\n# b", "\\```\nopen\n\\# b"),
            ("<!-- hidden", "\\<!-- hidden"),
            ("> # quoted", "> \\# quoted"),
        ];
        for (text, expected) in cases {
            assert_eq!(contain(text, 2, "", ""), expected);
        }
    }
}
