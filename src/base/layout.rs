//! Laying out text for a terminal: wide characters aligned, control characters made visible.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Whether a character acts on a terminal, or reorders the text around it.
pub(crate) fn is_unsafe(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || c.is_control() && c != '\n' && c != '\t'
}

fn spelled(c: char) -> String {
    format!("\\u{:04x}", c as u32)
}

/// Spells out control characters as `\u001b`, which is also how JSON and YAML write them.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let spell = |c: char| if is_unsafe(c) { spelled(c) } else { c.into() };
    text.chars().map(spell).collect::<String>().into()
}

/// [`printable`], with line breaks and tabs as spaces.
pub(crate) fn one_line(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    printable(text).replace(['\n', '\t', '\u{2028}', '\u{2029}'], " ")
}

/// One character as a reader sees it, spelled out if it would take no room.
pub(crate) fn visible(grapheme: &str) -> String {
    match one_line(grapheme) {
        shown if width(&shown) > 0 => shown,
        _ => grapheme.chars().map(spelled).collect(),
    }
}

/// One line of at most `most` characters, with an ellipsis where it was cut.
pub(crate) fn excerpt(text: &str, most: usize) -> String {
    let may_be_cut = Some(text).filter(|text| text.len() > most);
    match may_be_cut.and_then(|text| text.grapheme_indices(true).nth(most)) {
        Some((cut, _)) => one_line(&text[..cut]) + "…",
        None => one_line(text),
    }
}

/// Text as one word of a POSIX shell's command line.
pub(crate) fn shell_word(text: &str) -> Cow<'_, str> {
    // Only a NUL cannot be quoted, and no argument holds one.
    shlex::try_quote(text).unwrap_or(text.into())
}

/// Columns that `text` takes in a terminal.
pub(crate) fn width(text: &str) -> usize {
    text.width()
}

/// Aligns rows in columns two spaces apart, each line after `indent` spaces.
pub(crate) fn table(rows: &[Vec<String>], indent: usize) -> String {
    let shown = |cell: &String| {
        let cell = one_line(cell);
        (width(&cell), cell)
    };
    let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(shown))));
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in &rows {
        for (most, (width, _)) in widths.iter_mut().zip(row) {
            *most = *width.max(most);
        }
    }
    let mut text = String::new();
    for row in &rows {
        let (start, mut gap) = (text.len(), indent);
        for ((width, cell), column) in row.iter().zip(&widths).filter(|(_, column)| **column > 0) {
            text.extend(std::iter::repeat_n(' ', gap));
            text += cell;
            gap = column - width + 2;
        }
        text.truncate(start + text[start..].trim_end().len());
        text.push('\n');
    }
    text
}

/// Whether this is the `| --- | :-: |` under the header of a Markdown table.
pub(crate) fn is_table_rule(line: &str) -> bool {
    line.chars().all(|c| "|-: \t\n".contains(c)) && line.contains('|') && line.contains('-')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_characters_align() {
        let rows = [
            vec!["用户".into(), "a".into()],
            vec!["x".into(), "b".into()],
        ];
        assert_eq!(table(&rows, 1), " 用户  a\n x     b\n");
    }

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\u{1b}[2J\u{9b}\n"), "a\\u001b[2J\\u009b\n");
    }
}
