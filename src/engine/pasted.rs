//! Finding what a message shows rather than says: code, logs, paths, links, quotations and what is struck out.

use std::borrow::Cow;
use std::ops::Range;

use crate::pack::text::script::is_han;
use crate::pack::weighing::Weighing;

const FENCE: &str = "```";
/// What opens and closes a stretch that may run over several lines.
const SPANS: [(&str, &str); 3] = [(FENCE, FENCE), ("<!--", "-->"), ("~~", "~~")];
const TICKS: [&str; 2] = ["[x] ", "[X] "];
const QUOTES: [(char, char, Material); 7] = [
    ('`', '`', Material::Code),
    ('"', '"', Material::Quote),
    ('“', '”', Material::Quote),
    ('‘', '’', Material::Quote),
    ('「', '」', Material::Quote),
    ('【', '】', Material::Quote),
    ('《', '》', Material::Quote),
];
/// A quotation mark with no partner this near is a stray one.
const LONGEST_QUOTE: usize = 300;
/// How far into a line a log's own mark may stand.
const LOG_HEAD: usize = 48;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Material {
    Code,
    /// Program output: a log line, a stack trace, the name of an exception.
    Log,
    Path,
    Link,
    Quote,
    /// Commented out, struck out or ticked off.
    Withdrawn,
}

impl Material {
    pub const ALL: [Self; 6] = [
        Self::Code,
        Self::Log,
        Self::Path,
        Self::Link,
        Self::Quote,
        Self::Withdrawn,
    ];

    /// The kind of evidence that it is.
    pub fn name(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Log => "log",
            Self::Path => "path",
            Self::Link => "link",
            Self::Quote => "quote",
            Self::Withdrawn => "withdrawn",
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Pasted {
    pub bytes: Range<usize>,
    pub material: Material,
}

/// In order, and never overlapping.
pub(super) fn find(text: &str, weighing: &Weighing) -> Vec<Pasted> {
    let mut finder = Finder {
        text,
        log_marks: weighing.list("log_marks"),
        log_openings: weighing.list("log_openings"),
        error_endings: weighing.list("error_endings"),
        code_openings: weighing.list("code_openings"),
        has_own_lines: text
            .lines()
            .any(|line| !line.trim().is_empty() && marked(line).is_none()),
        found: Vec::new(),
    };
    let mut start = 0;
    for span in spans(text) {
        finder.lines(start..span.start);
        start = span.end;
        if text[span.start..].starts_with(FENCE) {
            finder.fenced(span);
        } else {
            finder.add(span, Material::Withdrawn);
        }
    }
    finder.lines(start..text.len());
    finder.found
}

/// The message with spaces in place of what is withdrawn.
pub(crate) fn in_force<'t>(text: &'t str, pasted: &[Pasted]) -> Cow<'t, str> {
    let mut text = Cow::from(text);
    for Pasted { bytes, .. } in pasted
        .iter()
        .filter(|it| it.material == Material::Withdrawn)
    {
        text.to_mut()
            .replace_range(bytes.clone(), &" ".repeat(bytes.len()));
    }
    text
}

/// Fences, comments and what is struck out. A fence that is never closed runs to the end.
fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let last_closes = SPANS.map(|(_, close)| text.rfind(close));
    let mut covered = 0;
    text.match_indices(['`', '<', '~'])
        .filter_map(move |(start, _)| {
            let rest = text.get(start..).filter(|_| start >= covered)?;
            let kind = SPANS.iter().position(|(open, _)| rest.starts_with(open))?;
            let (open, close) = SPANS[kind];
            let inside = &rest[open.len()..];
            let is_closed = last_closes[kind].is_some_and(|last| last >= start + open.len());
            let length = is_closed.then(|| inside.find(close)).flatten();
            // Tildes also draw lines and soften a sentence, and any mark may be quoted as code.
            let is_markup = |length: &usize| {
                let is_edge = |c: char| c.is_whitespace() || "~,，。!！".contains(c);
                let words = &inside[..*length];
                let is_struck = || {
                    !(words.is_empty() || words.starts_with(is_edge) || words.contains('\n'))
                        && text[..start]
                            .chars()
                            .next_back()
                            .is_none_or(|c| !c.is_alphanumeric())
                };
                !text[..start].ends_with('`') && (open != close || is_struck())
            };
            let length = match open {
                FENCE => length.unwrap_or(inside.len()),
                _ => length.filter(is_markup)?,
            };
            covered = text.len().min(start + open.len() + length + close.len());
            Some(start..covered)
        })
}

/// What a line is by its Markdown: a block quotation, or an item that is ticked off.
fn marked(line: &str) -> Option<Material> {
    let line = line.trim_start();
    let item = line.trim_start_matches(|c: char| c.is_ascii_digit() || "-*+.) ".contains(c));
    let is_ticked = TICKS.iter().any(|tick| item.starts_with(tick));
    let quote = line.starts_with("> ").then_some(Material::Quote);
    quote.or(is_ticked.then_some(Material::Withdrawn))
}

struct Finder<'a> {
    text: &'a str,
    log_marks: &'a [String],
    log_openings: &'a [String],
    error_endings: &'a [String],
    code_openings: &'a [String],
    /// Some line is neither quoted nor ticked off. Where all are, they are the message.
    has_own_lines: bool,
    found: Vec<Pasted>,
}

impl Finder<'_> {
    /// Lines of one material that follow one another are one stretch.
    fn add(&mut self, bytes: Range<usize>, material: Material) {
        let is_block = matches!(material, Material::Code | Material::Log);
        match self.found.last_mut() {
            Some(last)
                if is_block
                    && last.material == material
                    && self.text[last.bytes.end..bytes.start].trim().is_empty() =>
            {
                last.bytes.end = bytes.end;
            }
            _ => self.found.push(Pasted { bytes, material }),
        }
    }

    fn fenced(&mut self, bytes: Range<usize>) {
        let mut lines = self.text[bytes.clone()].lines();
        let is_log = lines.any(|line| self.is_log(line.trim_matches(['`', ' ', '\t'])));
        self.add(
            bytes,
            if is_log {
                Material::Log
            } else {
                Material::Code
            },
        );
    }

    fn lines(&mut self, bytes: Range<usize>) {
        // People type round an error on its own line, so a lone line is never taken whole.
        let has_lines = self.text.trim().contains('\n');
        let mut start = bytes.start;
        for line in self.text[bytes].split_inclusive('\n') {
            let (mut prose, end) = (start, start + line.len());
            if let Some(material) = self.material(line.trim()).filter(|_| has_lines) {
                let own_words = line.find(is_han).filter(|_| material == Material::Log);
                prose += line[..own_words.unwrap_or(line.len())].trim_end().len();
                self.add(start..prose, material);
            }
            self.prose(prose..end);
            start = end;
        }
    }

    fn material(&self, line: &str) -> Option<Material> {
        if let Some(marked) = marked(line).filter(|_| self.has_own_lines && !self.is_log(line)) {
            return Some(marked);
        }
        if !line.starts_with(|c: char| !is_han(c)) || line.ends_with(['?', '？']) {
            return None;
        }
        // The box of a list's item is no code.
        let line = line.strip_prefix("- [ ] ").unwrap_or(line);
        let marks = line.matches(['{', '}', '(', ')', '[', ']', '<', '>', '=', ';']);
        let is_code = line.ends_with(['{', '}'])
            || self.code_openings.iter().any(|word| line.starts_with(word))
            || marks.count() * 10 > line.len() && !line.contains(is_han);
        let code = is_code.then_some(Material::Code);
        self.is_log(line).then_some(Material::Log).or(code)
    }

    fn is_log(&self, line: &str) -> bool {
        let head = &line[..line.floor_char_boundary(LOG_HEAD)];
        let head = head.split(is_han).next().unwrap_or_default();
        let stamp = head.trim_start_matches('[').bytes().take(8);
        let is_stamped = stamp.filter(|b| b"0123456789-:/".contains(b)).count() == 8;
        let is_frame = |word: &String| line.starts_with(word) && line.contains([':', '(', ',']);
        is_stamped
            || self.log_openings.iter().any(is_frame)
            || self.log_marks.iter().any(|mark| head.contains(mark))
    }

    fn prose(&mut self, bytes: Range<usize>) {
        let mut at = bytes.start;
        while let Some(first) = self.text[at..bytes.end].chars().next() {
            let rest = &self.text[at..bytes.end];
            let run = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
            let name = rest[..run].trim_end_matches(['.', ':', '-']);
            let found = quotation(rest).or_else(|| link(rest));
            match found.or_else(|| Some((name.len(), self.name(name, &rest[run..])?))) {
                Some((length, material)) => {
                    self.add(at..at + length, material);
                    at += length;
                }
                None => at += run.max(first.len_utf8()),
            }
        }
    }

    /// What a run of letters and joining marks is, if it is no plain word.
    fn name(&self, name: &str, after: &str) -> Option<Material> {
        let is_error = |ending: &String| name.len() > ending.len() && name.ends_with(ending);
        let is_word = |part: &str| part.chars().all(|c| c.is_ascii_alphabetic());
        // "3.Add" is an item of a list, and "done.Now" lacks a space.
        let has_extension = name.rsplit_once('.').is_some_and(|(stem, extension)| {
            let is_item = stem.parse::<u8>().is_ok() && is_word(extension);
            !is_item && !extension.starts_with(|c: char| c.is_ascii_uppercase())
        });
        // "and/or" and "commit/push" are words.
        let has_folder = name.split_once('/').is_some_and(|(folder, file)| {
            folder.is_empty()
                || file.is_empty() && folder.len() > 1
                || !is_word(folder)
                || !is_word(file)
        });
        if !name.contains(|c: char| c.is_ascii_alphanumeric()) {
            None
        } else if self.error_endings.iter().any(is_error) {
            Some(Material::Log)
        } else if !name.contains(|c: char| c.is_ascii_alphabetic()) {
            has_extension.then_some(Material::Quote)
        } else if after.starts_with("()") || name.starts_with("--") {
            Some(Material::Code)
        } else if name.starts_with('@') || has_extension || has_folder || name.contains('\\') {
            Some(Material::Path)
        } else {
            (name.contains('_') || name.contains("::")).then_some(Material::Code)
        }
    }
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-./\\@:".contains(c)
}

fn quotation(text: &str) -> Option<(usize, Material)> {
    let (open, close, material) = QUOTES.into_iter().find(|pair| text.starts_with(pair.0))?;
    let near = &text[open.len_utf8()..text.floor_char_boundary(LONGEST_QUOTE)];
    let length = open.len_utf8() + near.find(close)? + close.len_utf8();
    Some((length, material))
}

fn link(text: &str) -> Option<(usize, Material)> {
    (text.starts_with("http://") || text.starts_with("https://")).then(|| {
        let end = text.find(|c: char| !c.is_ascii_graphic());
        let link = text[..end.unwrap_or(text.len())].trim_end_matches(['.', ',', '?', ')']);
        (link.len(), Material::Link)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<(&str, &str)> {
        let all = find(
            text,
            &crate::Rules::builtin().pack("route").unwrap().weighing,
        );
        let shown = |one: Pasted| (one.material.name(), &text[one.bytes]);
        all.into_iter().map(shown).collect()
    }

    #[test]
    fn names_are_set_aside_and_words_are_not() {
        assert_eq!(
            found("1.Fix and/or drop run_all in @src/a.ts:9, “继续” at https://x.io/?a=1."),
            [
                ("code", "run_all"),
                ("path", "@src/a.ts:9"),
                ("quote", "“继续”"),
                ("link", "https://x.io/?a=1"),
            ]
        );
    }

    #[test]
    fn a_stack_trace_is_one_stretch_that_ends_at_the_writers_own_words() {
        let trace = "TypeError: x is null\r\n  at add (a.js:1)\r\n  at run (a.js:9)";
        assert_eq!(found(&format!("see\r\n{trace} 怎么办")), [("log", trace)]);
    }

    #[test]
    fn what_is_commented_out_struck_out_ticked_off_or_quoted_is_set_aside() {
        assert_eq!(
            found("<!-- a\n``` -->see ~~that~~ this\n- [x] done\n- [ ] open\n> said"),
            [
                ("withdrawn", "<!-- a\n``` -->"),
                ("withdrawn", "~~that~~"),
                ("withdrawn", "- [x] done"),
                ("quote", "> said"),
            ]
        );
        for text in [
            "好的~~修一下吧~~",
            "an open <!-- hides nothing",
            "> fix the build\n> and the tests",
        ] {
            assert_eq!(found(text), [], "{text}");
        }
    }

    #[test]
    fn an_open_fence_runs_to_the_end_and_a_stray_quote_hides_nothing() {
        assert_eq!(found("5\" wide ```fix(a)"), [("code", "```fix(a)")]);
    }
}
