//! Tables, given as `columns` and `rows` or written out in Markdown.

use super::Reader;
use crate::base::layout::is_table_rule;
use crate::base::yaml::Node;
use crate::pack::text::problem::msg;
use crate::template::fields::Fields;
use crate::template::findings::At;
use crate::template::markdown::{is_row, trim_blank_lines};
use crate::template::model::{Kind, Section, Table};
use crate::template::text::{self, Text};

impl Reader<'_> {
    pub(super) fn table(&mut self, fields: &Fields<'_>, section: &mut Section) {
        let columns = self.cells(fields.get("columns"), "columns");
        if columns.is_empty() {
            section.table = section.body.as_ref().and_then(written_table);
        }
        if section.table.is_none() && section.kind == Kind::Table {
            let mut table = Table {
                columns,
                ..Table::default()
            };
            if !table.columns.is_empty() {
                adopt_body(&mut table, section);
            }
            section.table = Some(table);
        }
        let rows = self.findings.list(fields.get("rows"), "rows");
        if let Some(table) = &mut section.table {
            for row in rows {
                self.rows(row, table);
            }
            self.limit_width(section.at, table.columns.len());
            let has_variables = |row: &Vec<Text>| row.iter().any(Text::has_variables);
            table.pattern = table.rows.iter().position(has_variables);
            section.row_fields = match table.row_pattern() {
                Some(row) => text::variables(row),
                None => table
                    .columns
                    .iter()
                    .map(|it| text::key(&it.written))
                    .collect(),
            };
        }
    }

    /// One row, or a `{category, items}` group of them.
    fn rows(&mut self, node: &Node, table: &mut Table) {
        if node.entries().is_some() {
            let group = self.findings.map(Some(node), "rows");
            self.known_fields(&group, &["category", "items"], &[]);
            if let Some(category) = self.text_field(&group, "category") {
                let bold = format!("**{}**", category.written);
                table.rows.push(vec![Text::new(bold, category.at)]);
            }
            for row in self.findings.list(group.get("items"), "items") {
                self.rows(row, table);
            }
            return;
        }
        let cells = self.cells(Some(node), "rows");
        let (found, expected) = (cells.len(), table.columns.len());
        if expected == 0 {
            table.columns = cells;
            return;
        }
        if found != expected && node.list().is_some() {
            let message = msg!("template.row_width", found = found, expected = expected);
            self.findings.error(node, message);
        }
        table.rows.push(cells);
    }

    fn cells(&mut self, list: Option<&Node>, field: &str) -> Vec<Text> {
        let cells = self.findings.list(list, field).iter().map(|cell| {
            let written = self.findings.member(cell, field).unwrap_or_default();
            self.text(&written, cell.into())
        });
        cells.collect()
    }
}

/// Beside `columns`, a template is the table's rows or else the text above it.
fn adopt_body(table: &mut Table, section: &mut Section) {
    for text in [section.body.take(), section.item_template.take()] {
        match text {
            Some(text) if text.written.lines().all(is_row) => {
                let mut lines: Vec<&str> = text.written.lines().collect();
                if let Some(rule) = lines.iter().position(|line| is_table_rule(line)) {
                    lines.drain(..=rule);
                }
                let rows = lines.into_iter().map(|line| split_row(line, text.at));
                table.rows.extend(rows);
            }
            text => section.lead.extend(text),
        }
    }
}

/// The first table in a Markdown text.
fn written_table(text: &Text) -> Option<Table> {
    let lines: Vec<&str> = text.written.lines().collect();
    let header = lines
        .array_windows()
        .position(|[header, rule]| is_row(header) && is_table_rule(rule))?;
    let (above, [columns, rule, rest @ ..]) = lines.split_at(header) else {
        return None;
    };
    let (rows, below) = rest.split_at(rest.iter().take_while(|line| is_row(line)).count());
    let prose = |lines: &[&str]| {
        let prose = Text::new(trim_blank_lines(&lines.join("\n")), text.at);
        (!prose.written.is_empty()).then_some(prose)
    };
    Some(Table {
        columns: split_row(columns, text.at),
        pattern: None,
        rule: Some(rule.trim().to_owned()),
        rows: rows.iter().map(|row| split_row(row, text.at)).collect(),
        above: prose(above),
        below: prose(below),
    })
}

/// Splits at the bars that are neither escaped nor inside a variable.
fn split_row(line: &str, at: At) -> Vec<Text> {
    let line = line.trim();
    let variables: Vec<_> = text::braces(line).map(|(range, _)| range).collect();
    let is_border = |bar: &usize| {
        let next = variables.partition_point(|range| range.end <= *bar);
        !line[..*bar].ends_with('\\') && !variables.get(next).is_some_and(|it| it.contains(bar))
    };
    let bars = line.match_indices('|').map(|(bar, _)| bar);
    let mut borders: Vec<usize> = bars.filter(is_border).collect();
    if borders.last().is_some_and(|last| last + 1 < line.len()) {
        borders.push(line.len());
    }
    borders
        .array_windows()
        .map(|[left, right]| Text::new(line[left + 1..*right].trim().replace("\\|", "|"), at))
        .collect()
}
