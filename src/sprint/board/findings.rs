//! What is odd about a status file, gathered into one short warning for each kind.

use std::collections::BTreeMap;

use crate::base::layout::excerpt;
use crate::pack::text::problem::{Message, Problem, msg};
use crate::pack::text::source::Source;

/// A message names this many items, and counts the rest.
const MOST_LISTED: usize = 8;
const LONGEST_ITEM: usize = 100;

/// In the order shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flaw {
    NoEntries,
    InvalidElsewhere,
    RepeatedSection,
    RepeatedEntry,
    Heading,
    OutsideSection,
    EmptyEpic,
    NoEpicLine,
    SharedNumber,
    Unnumbered,
    Blocked,
    Cancelled,
    Deferred,
    UnknownState,
}

impl Flaw {
    /// Whether it is shown whichever epics were requested.
    fn concerns_the_file(self) -> bool {
        self <= Self::OutsideSection
    }

    fn message(self, list: String) -> Message {
        match self {
            Self::NoEntries => msg!("board.no_entries"),
            Self::InvalidElsewhere => msg!("board.invalid_elsewhere", list = list),
            Self::RepeatedSection => msg!("board.repeated_section", list = list),
            Self::RepeatedEntry => msg!("board.repeated_entry", list = list),
            Self::Heading => msg!("board.heading", list = list),
            Self::OutsideSection => msg!("board.outside_section", list = list),
            Self::EmptyEpic => msg!("board.empty_epic", list = list),
            Self::NoEpicLine => msg!("board.no_epic_line", list = list),
            Self::SharedNumber => msg!("board.shared_number", list = list),
            Self::Unnumbered => msg!("board.unnumbered", list = list),
            Self::Blocked => msg!("board.blocked", list = list),
            Self::Cancelled => msg!("board.cancelled", list = list),
            Self::Deferred => msg!("board.deferred", list = list),
            Self::UnknownState => msg!("board.unknown_state", list = list),
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Finding {
    flaw: Flaw,
    /// The key at fault, with its state where that is the point.
    subject: String,
    line: usize,
    epic: Option<String>,
}

impl Finding {
    pub fn new(flaw: Flaw, subject: impl Into<String>, line: usize) -> Self {
        Self {
            flaw,
            subject: subject.into(),
            line,
            epic: None,
        }
    }

    pub fn in_epic(mut self, epic: Option<&str>) -> Self {
        self.epic = epic.map(str::to_owned);
        self
    }

    fn describe(&self) -> String {
        format!("{} (L{})", excerpt(&self.subject, 80), self.line)
    }
}

/// The warnings on the whole file and on the requested epics, each pointing at its first entry.
pub(super) fn warnings<'a>(
    findings: &'a [Finding],
    source: &Source,
    is_requested: impl Fn(Option<&'a str>) -> bool,
) -> Vec<Problem> {
    let mut groups: BTreeMap<Flaw, Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        if finding.flaw.concerns_the_file() || is_requested(finding.epic.as_deref()) {
            groups.entry(finding.flaw).or_default().push(finding);
        }
    }
    let warning = |(flaw, group): (Flaw, Vec<&Finding>)| {
        let line = group.first().map_or(1, |finding| finding.line);
        let list = listing(group.into_iter().map(Finding::describe));
        Problem::warning(flaw.message(list)).at(source, line, first_column(source, line))
    };
    groups.into_iter().map(warning).collect()
}

fn first_column(source: &Source, line: usize) -> usize {
    let text = source.line(line).unwrap_or_default();
    text.chars().take_while(|c| c.is_whitespace()).count() + 1
}

/// `a, b, c … (+12)`: of bounded length, and the same in either language.
pub(in crate::sprint) fn listing<T: AsRef<str>>(items: impl ExactSizeIterator<Item = T>) -> String {
    let more = items.len().saturating_sub(MOST_LISTED);
    let shown = items.take(MOST_LISTED);
    let shown: Vec<_> = shown.map(|i| excerpt(i.as_ref(), LONGEST_ITEM)).collect();
    match more {
        0 => shown.join(", "),
        _ => format!("{} … (+{more})", shown.join(", ")),
    }
}
