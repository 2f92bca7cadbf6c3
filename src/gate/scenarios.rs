//! Gathering the items that a reply offers as scenarios. The steps of its answer are none.

use indexmap::IndexMap;

use super::reply::TOPIC;
use super::signs::{Sign, Signs, has_words};
use crate::base::fence::prose_lines;
use crate::base::layout::is_table_rule;
use crate::pack::text::problem::Problem;
use crate::pack::text::tokens::folded;
use crate::rules::Rules;

pub(super) struct Scenarios<'a> {
    rules: &'a Rules,
    /// By their folded text, so that a repeat counts once.
    found: IndexMap<String, &'a str>,
    /// The last heading or lead-in spoke of scenarios or risks.
    announced: bool,
    /// How far the list's first item is indented. Deeper ones are its details.
    depth: Option<usize>,
}

impl<'a> Scenarios<'a> {
    pub fn of(reply: &'a str, rules: &'a Rules) -> Result<Vec<&'a str>, Problem> {
        let mut scenarios = Self {
            rules,
            found: IndexMap::new(),
            announced: false,
            depth: None,
        };
        let (mut lines, mut in_table) =
            (prose_lines(reply).map(|(_, line)| line).peekable(), false);
        while let Some(line) = lines.next() {
            if lines.next_if(|next| is_table_rule(next.trim())).is_some() {
                scenarios.announced |= Signs::read(line, TOPIC, rules)?.has("scenario");
                in_table = true;
            } else if in_table && line.contains('|') {
                scenarios.row(line);
            } else {
                in_table = false;
                scenarios.line(line)?;
            }
        }
        Ok(scenarios.found.into_values().collect())
    }

    fn row(&mut self, row: &'a str) {
        if self.announced {
            self.add(row.trim_matches(|c: char| !c.is_alphabetic()));
        }
    }

    fn line(&mut self, line: &'a str) -> Result<(), Problem> {
        let indent = line.len() - line.trim_start().len();
        if self.depth.is_some_and(|depth| indent > depth) {
            return Ok(());
        }
        // A list may run on within one line.
        for stretch in line.split([';', '；', '。']).filter(|text| has_words(text)) {
            if self.item(stretch)? {
                self.depth = Some(indent);
                continue;
            }
            self.lead_in(stretch)?;
            if let Some((_, after)) = stretch.split_once([':', '：']) {
                self.item(after)?;
            }
        }
        Ok(())
    }

    fn lead_in(&mut self, text: &str) -> Result<(), Problem> {
        let signs = Signs::read(text, TOPIC, self.rules)?.affirmed();
        let text = text.trim();
        let opens_a_part =
            text.starts_with('#') || text.trim_end_matches('*').ends_with([':', '：']);
        let subject = signs
            .iter()
            .map(|sign| sign.name)
            .rfind(|name| matches!(*name, "scenario" | "steps"));
        if subject.is_some() || opens_a_part {
            (self.announced, self.depth) = (subject == Some("scenario"), None);
        }
        Ok(())
    }

    /// Takes `text` as an item if it is numbered, and says whether it was.
    fn item(&mut self, text: &'a str) -> Result<bool, Problem> {
        let signs = Signs::read(text, TOPIC, self.rules)?;
        let is_decimal = |sign: &Sign<'_>| {
            sign.text.ends_with('.')
                && text[sign.bytes.end..].starts_with(|c: char| c.is_ascii_digit())
        };
        let number = signs
            .first("number")
            .filter(|sign| sign.opens(text) && !is_decimal(sign));
        let circled = || text.trim_start().strip_prefix(|c| ('①'..='⑳').contains(&c));
        let Some(content) = number.map(|sign| &text[sign.bytes.end..]).or_else(circled) else {
            return Ok(false);
        };
        let is_named = (signs.first("scenario")).is_some_and(|sign| sign.opens(text));
        // "## 2. Related risks" heads a part of the reply.
        let is_title =
            text.starts_with('#') || content.trim_end_matches(['*', ' ']).ends_with([':', '：']);
        if is_title && !is_named && signs.has("scenario") {
            return Ok(false);
        }
        if self.announced || is_named {
            self.add(content.trim_matches(|c: char| !c.is_alphanumeric()));
        }
        Ok(true)
    }

    fn add(&mut self, item: &'a str) {
        if item.contains(char::is_alphabetic) {
            self.found.entry(folded(item)).or_insert(item);
        }
    }
}
