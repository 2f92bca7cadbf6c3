//! Tables: the template's header over its own rows or the values'.

use std::sync::LazyLock;

use super::substitute::shown;
use super::{NOTHING, Outcome, Renderer, Run, STEP_COST};
use crate::template::markdown::cell;
use crate::template::model::{Section, Table};
use crate::template::text::Text;
use crate::template::values::{Entry, Item};

/// The table of a section that describes none. The first row given is its header.
static UNDESCRIBED: LazyLock<Table> = LazyLock::new(Table::default);

impl<'a> Renderer<'a> {
    pub(super) fn table(
        &mut self,
        section: &'a Section,
        supplied: Option<&'a [Item]>,
        run: &mut Run,
    ) -> Outcome<String> {
        let table = section.table.as_ref().unwrap_or(&UNDESCRIBED);
        let has_text_between = !section.sections.is_empty() || table.below.is_some();
        let needs_header = !run.is_continued || has_text_between;
        let mut text = String::new();
        if let Some(above) = table.above.as_ref().filter(|_| needs_header) {
            text = self.markdown(above)? + "\n\n";
        }
        let mut rows = Vec::new();
        if needs_header && !table.columns.is_empty() {
            rows.push(self.cells(&table.columns)?);
        }
        match supplied {
            Some(supplied) => {
                for row in supplied {
                    rows.push(self.supplied_row(section, table, row, run)?);
                }
            }
            None => {
                for row in &table.rows {
                    rows.push(self.pattern_row(section, row, &NOTHING, run)?);
                }
            }
        }
        let width = table.columns.len().max(rows.first().map_or(0, Vec::len));
        for (index, mut cells) in rows.into_iter().enumerate() {
            self.spend(3 * width)?;
            cells.resize(width.max(cells.len()), String::new());
            text += &format!("| {} |\n", cells.join(" | "));
            if index == 0 && needs_header {
                let plain_rule = || "| --- ".repeat(width) + "|";
                text += &(table.rule.clone().unwrap_or_else(plain_rule) + "\n");
            }
        }
        if let Some(below) = &table.below {
            text += &format!("\n{}", self.markdown(below)?);
        }
        Ok(text)
    }

    fn supplied_row(
        &mut self,
        section: &'a Section,
        table: &'a Table,
        row: &'a Item,
        run: &mut Run,
    ) -> Outcome<Vec<String>> {
        match (row, table.row_pattern()) {
            (Item::Fields(fields), Some(pattern)) => {
                self.pattern_row(section, pattern, fields, run)
            }
            (Item::Fields(fields), None) => {
                let cells = table.columns.iter().map(|column| {
                    let text = fields.text(&column.written).unwrap_or_default();
                    self.supplied_cell(text)
                });
                cells.collect()
            }
            (Item::List(cells), _) => {
                run.items += 1;
                let cells = cells.iter().filter_map(Item::text);
                cells.map(|text| self.supplied_cell(text)).collect()
            }
            (Item::Text(text), _) => Ok(vec![self.supplied_cell(text)?]),
        }
    }

    fn supplied_cell(&mut self, text: &str) -> Outcome<String> {
        self.spend(STEP_COST + text.len())?;
        Ok(cell(&shown(text, "", self.are_plain)))
    }

    fn pattern_row(
        &mut self,
        section: &'a Section,
        pattern: &'a [Text],
        fields: &'a Entry,
        run: &mut Run,
    ) -> Outcome<Vec<String>> {
        run.items += 1;
        self.scope.enter(fields);
        self.scope.count(&section.item_counters, run.items);
        let cells = self.cells(pattern)?;
        self.scope.leave();
        Ok(cells)
    }

    fn cells(&mut self, texts: &'a [Text]) -> Outcome<Vec<String>> {
        let cells = texts.iter().map(|text| Ok(cell(&self.inline(text)?)));
        cells.collect()
    }
}
