//! Lists: markers, numbers and prefixes, added only where the text lacks them.

use super::{NOTHING, Outcome, Renderer, Run, STEP_COST};
use crate::template::markdown::{Fence, after_list_marker, contain};
use crate::template::model::{Kind, ListStyle, Section};
use crate::template::text::Text;
use crate::template::values::{Entry, Item};

impl<'a> Renderer<'a> {
    /// The template's own items, or its text made into items.
    pub(super) fn own_list(&mut self, section: &'a Section, run: &mut Run) -> Outcome<String> {
        let pattern = section.body.as_ref().or(section.item_template.as_ref());
        if let Some(pattern) = pattern.filter(|_| section.items.is_empty()) {
            return self.pattern_items(section, pattern, &NOTHING, run);
        }
        let items = section.items.iter().map(|item| {
            let text = self.markdown(item)?;
            self.item(section, &text, run)
        });
        items.collect()
    }

    /// A list given as one text: Markdown with markers of its own, or an item a line.
    pub(super) fn supplied_list(
        &mut self,
        section: &Section,
        content: &str,
        run: &mut Run,
    ) -> Outcome<String> {
        let text = self.supplied(content)?;
        let is_marked = text.lines().any(|line| after_list_marker(line).is_some());
        if is_marked && section.prefix.is_none() {
            return Ok(text);
        }
        self.split_items(section, &text, run)
    }

    pub(super) fn items(
        &mut self,
        section: &'a Section,
        items: &'a [Item],
        run: &mut Run,
    ) -> Outcome<String> {
        let mut list = String::new();
        for item in items {
            list += &match (item, section.item_pattern()) {
                (Item::Fields(fields), Some(pattern)) => {
                    self.pattern_items(section, pattern, fields, run)?
                }
                (Item::Fields(_), None) => continue,
                (Item::Text(text), _) => {
                    let text = self.supplied(text)?;
                    self.item(section, &text, run)?
                }
                (Item::List(nested), _) => self.nested(section, nested, run.items)?,
            };
        }
        Ok(list)
    }

    /// Items under the one numbered `parent`.
    fn nested(
        &mut self,
        section: &'a Section,
        items: &'a [Item],
        parent: usize,
    ) -> Outcome<String> {
        let margin = " ".repeat(match (style(section), &section.prefix) {
            (ListStyle::Numbers, None) => parent.to_string().len() + 2,
            _ => 2,
        });
        let mut run = Run {
            is_nested: true,
            ..Run::default()
        };
        let list = self.items(section, items, &mut run)?;
        Ok(format!("{margin}{}", self.hang(&list, &margin)?))
    }

    fn pattern_items(
        &mut self,
        section: &'a Section,
        pattern: &'a Text,
        fields: &'a Entry,
        run: &mut Run,
    ) -> Outcome<String> {
        self.scope.enter(fields);
        self.scope.count(&section.item_counters, run.items + 1);
        let text = self.markdown(pattern)?;
        self.scope.leave();
        let is_marked = pattern
            .written
            .lines()
            .any(|it| after_list_marker(it).is_some());
        let is_prose = matches!(section.kind, Kind::Prose);
        if is_prose || is_marked && style(section) == ListStyle::Bullets && section.prefix.is_none()
        {
            run.items += 1;
            return Ok(text + if is_marked { "\n" } else { "\n\n" });
        }
        self.split_items(section, &text, run)
    }

    /// Starts an item at each line that looks like the first: unindented, and marked only if that is.
    fn split_items(&mut self, section: &Section, text: &str, run: &mut Run) -> Outcome<String> {
        let is_marked = |line: &str| after_list_marker(line).is_some();
        let first_is_marked = is_marked(text);
        let mut items: Vec<String> = Vec::new();
        let mut in_code = None;
        for line in text.lines() {
            let is_outermost = line.starts_with(|c: char| !c.is_whitespace());
            let was_in_code = in_code.is_some();
            in_code = Fence::after(in_code, line);
            let is_code = was_in_code || in_code.is_some();
            let starts_item = is_outermost && !is_code && is_marked(line) == first_is_marked;
            match items.last_mut() {
                Some(item) if !starts_item => item.extend(["\n", line]),
                _ => items.push(line.to_owned()),
            }
        }
        items.iter().map(|it| self.item(section, it, run)).collect()
    }

    /// One item, with its line end.
    fn item(&mut self, section: &Section, text: &str, run: &mut Run) -> Outcome<String> {
        run.items += 1;
        let (number, text) = (run.items, without_marker(text.trim_end()));
        let text = text.trim_start();
        let label = match section.prefix.as_ref().filter(|_| !run.is_nested) {
            Some(prefix) if !starts_with_label(text, prefix) => format!("{prefix}{number}: "),
            _ => String::new(),
        };
        let is_numbered = section.prefix.is_some() || text.starts_with(&format!("{number}: "));
        let has_box = ["[ ] ", "[x] ", "[X] "]
            .iter()
            .any(|it| text.starts_with(it));
        let (marker, checkbox) = match style(section) {
            ListStyle::Numbers if !is_numbered => (format!("{number}. "), ""),
            ListStyle::Checkboxes if !has_box => ("- ".to_owned(), "[ ] "),
            _ => ("- ".to_owned(), ""),
        };
        self.spend(STEP_COST + label.len())?;
        // Without its own marker and margin, or after a label, a line may open another kind of block.
        let before = if label.is_empty() && checkbox.is_empty() {
            ""
        } else {
            "."
        };
        let mut text = contain(text, self.level, before, "");
        if text.starts_with('-') && text.trim_matches(['-', ' ']).is_empty() {
            // With the marker, these dashes would be a rule.
            text.to_mut().insert(0, '\\');
        }
        let text = self.hang(&text, &" ".repeat(marker.len()))?;
        Ok(format!("{marker}{checkbox}{label}{text}\n"))
    }
}

fn style(section: &Section) -> ListStyle {
    match section.kind {
        Kind::List(style) => style,
        _ => ListStyle::Bullets,
    }
}

/// An item's text without its marker, or the indentation that the marker called for.
fn without_marker(item: &str) -> String {
    let text = after_list_marker(item).unwrap_or(item);
    text.replace(&format!("\n{}", " ".repeat(item.len() - text.len())), "\n")
}

/// Whether a text starts with its own `FR7`, perhaps in bold.
fn starts_with_label(text: &str, prefix: &str) -> bool {
    let number = text.trim_start_matches('*').strip_prefix(prefix);
    let number = number.map(|rest| rest.strip_prefix('-').unwrap_or(rest));
    number.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}
