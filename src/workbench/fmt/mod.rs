//! The one layout of a table. It keeps every comment, blank line and meaning.

mod migrate;
pub(super) mod phrases;
pub(super) mod syntax;
#[cfg(test)]
mod tests;

use crate::base::layout::width;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use syntax::{Item, Part};

const LINE_WIDTH: usize = 120;
const INDENT: usize = 4;
/// Keys that share a line with no other, once their record takes several.
const OWN_LINE: [&str; 4] = ["reason", "phrases", "en", "zh"];

/// The table in its canonical layout, and in the latest format version.
pub(crate) fn format(source: &Source) -> Result<String, Problem> {
    let mut file = syntax::parse(source)?;
    for part in &mut file {
        if let Part::Item(table) = part {
            migrate::upgrade(table);
        }
    }
    let text = print(file);
    let formatted = Source::new(&source.name, text);
    match syntax::parse(&formatted) {
        Ok(_) => Ok(formatted.text),
        Err(_) => Err(Problem::error(msg!("workbench.fmt.cannot")).in_file(&source.name)),
    }
}

pub(super) fn print(file: Vec<Part>) -> String {
    let mut out = String::new();
    for part in file {
        match part {
            Part::Item(mut table) => {
                phrases::tidy(&mut table, "", 0);
                out += "\n";
                write_item(&mut out, &table, 0);
            }
            other => write_note(&mut out, &other, 0),
        }
    }
    out.strip_prefix('\n')
        .map_or(String::new(), |text| format!("{text}\n"))
}

fn write_note(out: &mut String, part: &Part, indent: usize) {
    match part {
        Part::Comment(text) => *out += &format!("\n{:indent$}{text}", ""),
        Part::Remark(text) => *out += &format!(" {text}"),
        _ => out.push('\n'),
    }
}

fn opening(item: &Item) -> String {
    let colon = if item.key.is_empty() { "" } else { ": " };
    [&item.key, colon, &item.head].concat()
}

/// The item on one line, unless it holds a comment or a line break.
fn flat(item: &Item) -> Option<String> {
    let inner = item.parts.iter().map(|part| match part {
        Part::Item(item) => flat(item),
        _ => None,
    });
    let inner = inner.collect::<Option<Vec<_>>>()?.join(", ");
    (!item.head.contains('\n')).then(|| opening(item) + &inner + item.closing())
}

/// The same, if it also fits with a comma on the last line of `out`.
fn fitting(out: &str, item: &Item, gap: usize) -> Option<String> {
    let used = width(out.rsplit('\n').next().unwrap_or(out)) + gap;
    flat(item).filter(|flat| used + width(flat) < LINE_WIDTH)
}

/// The only item of `(rules: [` or `Enum([`, which take one indent and not two.
fn hugged(item: &Item) -> Option<&Item> {
    match &item.parts[..] {
        [Part::Item(only)] if item.closing() == ")" && !only.parts.is_empty() => Some(only),
        _ => None,
    }
}

fn write_item(out: &mut String, item: &Item, indent: usize) {
    if let Some(flat) = fitting(out, item, 0) {
        return out.push_str(&flat);
    }
    *out += &opening(item);
    if let Some(only) = hugged(item) {
        write_item(out, only, indent);
    } else if !item.parts.is_empty() {
        // A rule is a block. The brackets of a smaller record, such as a message, get no line of their own.
        let fits = |it: &Item| it.parts.is_empty() || fitting("", it, indent + INDENT).is_some();
        let is_plain =
            |part: &Part| matches!(part, Part::Item(it) if it.key != "phrases" && fits(it));
        let is_small = item.closing() == ")" && indent > 0 && item.parts.iter().all(is_plain);
        write_lines(out, item, indent + INDENT, is_small && item.key.is_empty());
        match is_small {
            true => drop(out.pop()),
            false => *out += &format!("\n{:indent$}", ""),
        }
    }
    *out += item.closing();
}

/// Writes each part of a group, with a comma. With `is_open`, the first may follow the bracket.
fn write_lines(out: &mut String, group: &Item, indent: usize, mut is_open: bool) {
    // Plain values share the lines of a list, and short keys those of a record inside the table.
    let may_share = |item: &Item| match group.closing() {
        "]" => item.parts.is_empty() && group.key != "phrases",
        ")" => indent > INDENT && !OWN_LINE.contains(&item.key.as_str()),
        _ => false,
    };
    for (at, part) in group.parts.iter().enumerate() {
        let Part::Item(item) = part else {
            write_note(out, part, indent);
            is_open = false;
            continue;
        };
        let has_remark = matches!(group.parts.get(at + 1), Some(Part::Remark(_)));
        let shares = may_share(item) && !has_remark;
        match fitting(out, item, 2).filter(|_| is_open && shares) {
            Some(flat) => out.extend([if at == 0 { "" } else { " " }, &flat]),
            None => {
                *out += &format!("\n{:indent$}", "");
                is_open = shares && fitting(out, item, 0).is_some();
                write_item(out, item, indent);
            }
        }
        out.push(',');
    }
}
