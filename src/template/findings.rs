//! Collecting the problems of one file, each pointing into it.

use crate::base::layout::excerpt;
use crate::base::limits::TEMPLATE_FINDINGS;
use crate::base::yaml::Node;
use crate::pack::text::problem::{LONGEST_QUOTED_LINE, Message, Problem, Severity, msg};
use crate::pack::text::source::Source;
use crate::pack::text::suggest::nearest;
use crate::rules::Rules;

/// How many lines, or names, are searched to make a message more helpful.
const SEARCHED: usize = 500;

/// A line and column, from 1.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct At {
    pub line: usize,
    pub column: usize,
}

impl At {
    pub fn line(line: usize) -> Self {
        Self { line, column: 1 }
    }
}

impl From<&Node> for At {
    fn from(node: &Node) -> Self {
        Self {
            line: node.line,
            column: node.column,
        }
    }
}

/// A user's text, short enough for a message.
pub(super) fn quoted(text: &str) -> String {
    excerpt(text, 80)
}

/// A user's names, as a list short enough for a message.
pub(super) fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(SEARCHED);
    let mut shown: Vec<_> = shown
        .map(|name| format!("`{}`", quoted(name.as_ref())))
        .collect();
    shown.extend(names.next().map(|_| "…".to_owned()));
    shown.join(", ")
}

/// Refuses a file of more than `limit` bytes.
pub(super) fn refuse_over(limit: usize, source: &Source) -> Result<(), Problem> {
    if source.text.len() > limit {
        let message = msg!("file.too_large", limit = limit >> 20);
        return Err(Problem::error(message).in_file(&source.name));
    }
    Ok(())
}

pub(super) struct Findings<'a> {
    pub source: &'a Source,
    pub rules: &'a Rules,
    /// How much a likely mistake matters.
    pub doubt: Severity,
    problems: Vec<Problem>,
    errors: usize,
    warnings: usize,
}

impl<'a> Findings<'a> {
    pub fn new(source: &'a Source, rules: &'a Rules) -> Self {
        Self {
            source,
            rules,
            doubt: Severity::Warning,
            problems: Vec::new(),
            errors: 0,
            warnings: 0,
        }
    }

    /// Records a problem and lends it back, unless there are too many to show.
    pub fn add(
        &mut self,
        severity: Severity,
        at: impl Into<At>,
        message: Message,
    ) -> Option<&mut Problem> {
        let count = match severity {
            Severity::Error => &mut self.errors,
            _ => &mut self.warnings,
        };
        *count += 1;
        if *count > TEMPLATE_FINDINGS {
            return None;
        }
        let At { line, column } = at.into();
        let problem = Problem::new(severity, message).at(self.source, line, column);
        Some(self.problems.push_mut(problem))
    }

    pub fn error(&mut self, at: impl Into<At>, message: Message) {
        self.add(Severity::Error, at, message);
    }

    pub fn warn(&mut self, at: impl Into<At>, message: Message) {
        self.add(Severity::Warning, at, message);
    }

    pub fn doubt(&mut self, at: impl Into<At>, message: Message) {
        self.add(self.doubt, at, message);
    }

    /// Records that `node` is none of the `known` names, with the nearest of them.
    pub fn unknown<'k>(
        &mut self,
        severity: Severity,
        node: &Node,
        message: Message,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        if let Some(problem) = self.add(severity, node, message) {
            let known = known.into_iter().take(SEARCHED);
            let known = known.filter(|name| name.len() <= SEARCHED);
            problem.nearest = nearest(node.text().unwrap_or_default(), known).map(str::to_owned);
        }
    }

    /// Where `part` stands in the text that starts at `start`, which may run over many lines.
    pub fn locate(&self, start: At, part: &str) -> At {
        if self.errors.max(self.warnings) > TEMPLATE_FINDINGS {
            return start;
        }
        let part = part.lines().next().unwrap_or_default();
        let in_line = |line: usize| {
            let text = self
                .source
                .line(line)
                .filter(|text| text.len() <= LONGEST_QUOTED_LINE)?;
            let column = text[..text.find(part)?].chars().count() + 1;
            Some(At { line, column })
        };
        (start.line..start.line + SEARCHED)
            .find_map(in_line)
            .unwrap_or(start)
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// The problems, in the order of the file.
    pub fn finish(mut self) -> Vec<Problem> {
        let unshown = self.errors + self.warnings - self.problems.len();
        self.problems.sort_by_key(|problem| problem.place.line);
        self.problems.dedup();
        if unshown > 0 {
            let more = Problem::note(msg!("template.more_findings", count = unshown));
            self.problems.push(more.in_file(&self.source.name));
        }
        self.problems
    }
}
