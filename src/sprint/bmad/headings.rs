//! The headings of a Markdown file that give an epic or a story its title.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::base::limits::TITLE_BYTES;
use crate::rules::Rules;

/// What may part an id from its title. A dash does so only beside a space.
const COLONS: [char; 2] = [':', '：'];
const DASHES: [char; 5] = ['-', '–', '—', '·', '|'];

#[derive(Debug, PartialEq)]
pub(super) struct Heading {
    pub is_epic: bool,
    pub id: String,
    pub title: String,
}

/// The words that open such headings.
pub(super) struct Headings<'r> {
    epic: Vec<&'r str>,
    story: Vec<&'r str>,
}

impl<'r> Headings<'r> {
    pub fn new(rules: &'r Rules) -> Self {
        Self {
            epic: rules.list("board.epic_headings"),
            story: rules.list("board.story_headings"),
        }
    }

    /// In the file's order, with true headings before lines that are only bold.
    pub fn of(&self, markdown: &str) -> Vec<Heading> {
        let options = Options::ENABLE_STRIKETHROUGH | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        let (mut headings, mut bold) = (Vec::new(), Vec::new());
        let (mut text, mut in_heading, mut opens_line) = (None::<String>, false, false);
        for event in Parser::new_ext(markdown, options) {
            let was_opening = std::mem::take(&mut opens_line);
            match event {
                Event::Start(Tag::Heading { .. }) => {
                    (text, in_heading) = (Some(String::new()), true)
                }
                Event::End(TagEnd::Heading(_)) => {
                    headings.extend(text.take().and_then(|text| self.read(&text)));
                    in_heading = false;
                }
                Event::Start(Tag::Strong) if was_opening && !in_heading => {
                    text = Some(String::new())
                }
                Event::End(TagEnd::Strong) if !in_heading => {
                    bold.extend(text.take().and_then(|text| self.read(&text)));
                }
                // What is struck out is no longer the story of that number.
                Event::Start(Tag::Strikethrough) => text = None,
                Event::Start(Tag::Paragraph | Tag::Item) | Event::SoftBreak | Event::HardBreak => {
                    opens_line = true
                }
                Event::Text(words) | Event::Code(words) => {
                    text.iter_mut().for_each(|text| text.push_str(&words));
                }
                _ => {}
            }
        }
        headings.into_iter().chain(bold).collect()
    }

    fn read(&self, text: &str) -> Option<Heading> {
        let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
        let after = |words: &[&str]| {
            words.iter().find_map(|word| {
                let (start, rest) = text.split_at_checked(word.len())?;
                let is_whole = !rest.starts_with(|c: char| c.is_ascii_alphabetic());
                (start.eq_ignore_ascii_case(word) && is_whole).then_some(rest)
            })
        };
        let of_epic = after(&self.epic);
        let rest = of_epic.or_else(|| after(&self.story))?;
        let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '-' | '#'));
        let is_id = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-');
        let id =
            rest[..rest.find(|c| !is_id(c)).unwrap_or(rest.len())].trim_end_matches(['.', '-']);
        let rest = rest[id.len()..].trim_start();
        let marked = rest.strip_prefix(|c| COLONS.contains(&c) || DASHES.contains(&c) || c == '.');
        // "Epic 1 Summary" heads a section, where "Story 1.1 Sign in" has only left out its colon.
        let title = tidy(marked.or(of_epic.is_none().then_some(rest))?);
        (!id.is_empty() && !title.is_empty()).then(|| Heading {
            is_epic: of_epic.is_some(),
            id: id.into(),
            title,
        })
    }
}

/// A title on one line, within its limit.
pub(super) fn tidy(title: &str) -> String {
    let title = title.trim_start_matches(DASHES);
    let title = &title[..title.floor_char_boundary(TITLE_BYTES)];
    Vec::from_iter(title.split_whitespace()).join(" ")
}

/// The value of a top-level key in a file's front matter, which may be cut short or not be valid as a whole.
pub(super) fn front_matter(head: &str, key: &str) -> Option<String> {
    let mut lines = head.trim_start().lines();
    lines.next().filter(|line| line.trim_end() == "---")?;
    let mut lines = lines.take_while(|line| line.trim_end() != "---");
    let line = lines.find(|line| {
        line.strip_prefix(key)
            .is_some_and(|rest| rest.starts_with(':'))
    })?;
    let source = crate::pack::text::source::Source::new(key, line);
    let parsed = crate::base::yaml::parse_foreign(&source).ok()?;
    Some(tidy(parsed.get(key)?.text()?)).filter(|value| !value.is_empty())
}
