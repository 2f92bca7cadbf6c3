//! Rule tables as they are written: RON files, and the pattern notation inside them.

pub(crate) mod located;
pub(crate) mod notation;
pub(crate) mod pattern;
pub(crate) mod table;
pub(crate) mod values;
pub(crate) mod weighing;
pub(crate) mod word;

use std::sync::Arc;

use ron::extensions::Extensions;
use serde::Deserialize;

use crate::pack::text::problem::{Message, Problem, Severity, msg};
use crate::pack::text::source::Source;
use crate::pack::text::suggest::nearest;
use located::Located;
use table::Table;

/// The format version that this release writes, and the highest that it reads.
pub(crate) const VERSION: u32 = 2;

/// The folder whose tables are part of every pack.
pub(crate) const COMMON: &str = "common";

/// One RON file, parsed.
#[derive(Debug)]
pub(crate) struct File {
    /// The name of its folder.
    pub pack: String,
    /// 0 for the built-in tables; overlays count up from 1.
    pub layer: u16,
    pub source: Arc<Source>,
    pub table: Table,
}

impl File {
    pub fn parse(pack: &str, layer: u16, source: Arc<Source>) -> Result<Self, Problem> {
        let options = ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME);
        let parsed = if is_blank(&source.text) {
            Ok(Table::default())
        } else {
            options.from_str::<Table>(&source.text)
        };
        // A later format may not parse at all, and then its version is the news.
        let version = match &parsed {
            Ok(table) => table.version,
            Err(_) => options
                .from_str::<Versioned>(&source.text)
                .ok()
                .and_then(|table| table.version),
        };
        if let Some(version) = version.filter(|version| !(1..=VERSION).contains(version)) {
            let (line, column) = source.position(source.text.find("version").unwrap_or(0));
            let message = msg!("rules.version", version = version, known = VERSION);
            return Err(Problem::error(message).at(&source, line, column));
        }
        let table = parsed.map_err(|error| syntax_problem(&error, &source))?;
        let mut file = Self {
            pack: pack.into(),
            layer,
            source,
            table,
        };
        if version == Some(VERSION) {
            let too_big =
                file.table
                    .phrases_mut()
                    .find_map(|phrase| match notation::spell_out(phrase) {
                        Some(plain) => {
                            phrase.rewrite(plain);
                            None
                        }
                        None => Some(phrase.clone()),
                    });
            if let Some(phrase) = too_big {
                return Err(file.error(&phrase, msg!("rules.too_many_spellings")));
            }
        }
        Ok(file)
    }

    /// The line and column of a text of this file's table.
    pub fn position(&self, text: &Located) -> (usize, usize) {
        self.source.position(text.offset_in(&self.source.text))
    }

    /// `file:line`, as traces give it.
    pub fn place(&self, text: &Located) -> String {
        format!(
            "{}:{}",
            self.source.name,
            self.source.line_of(text.offset_in(&self.source.text))
        )
    }

    pub fn problem(&self, severity: Severity, text: &Located, message: Message) -> Problem {
        let (line, column) = self.position(text);
        Problem::new(severity, message).at(&self.source, line, column)
    }

    pub fn error(&self, text: &Located, message: Message) -> Problem {
        self.problem(Severity::Error, text, message)
    }
}

/// Whether a table holds nothing but line comments, which RON itself refuses.
pub(crate) fn is_blank(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim);
    lines.all(|line| line.is_empty() || line.starts_with("//"))
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

fn syntax_problem(error: &ron::error::SpannedError, source: &Source) -> Problem {
    let (problem, at) = match &error.code {
        ron::Error::NoSuchStructField {
            expected, found, ..
        }
        | ron::Error::NoSuchEnumVariant {
            expected, found, ..
        } => {
            let message = msg!(
                "rules.unknown_key",
                name = found,
                known = expected.join(", ")
            );
            (
                Problem::error(message).nearest(nearest(found, expected.iter().copied())),
                error.span.start,
            )
        }
        cause => (
            Problem::error(msg!("rules.syntax", cause = cause)),
            error.span.end,
        ),
    };
    problem.at(source, at.line, at.col)
}
