//! Nesting headings, repeats and conditions into sections.

use super::marker::{Block, Marker};
use super::scan::{Token, TokenKind};
use crate::base::limits::{LEGACY_DEPTH, TEMPLATE_SECTIONS};
use crate::pack::text::problem::{Message, msg};
use crate::template::findings::{At, Findings, quoted};

/// A section in the making.
#[derive(Debug, Default)]
pub(super) struct Draft {
    pub line: usize,
    /// The level that the heading had.
    pub level: usize,
    pub title: Option<String>,
    pub text: String,
    pub instructions: Vec<String>,
    pub examples: Vec<String>,
    /// What the repeat marker said.
    pub repeat: Option<String>,
    pub condition: Option<String>,
    pub children: Vec<Draft>,
}

/// What ends an open section.
#[derive(Debug, Clone, Copy, PartialEq)]
enum End {
    /// A heading of this level or above.
    Heading(usize),
    Closer(Block),
    /// A block with no closer ends with its first heading's section.
    FirstChild,
}

struct Builder<'b, 'a> {
    findings: &'b mut Findings<'a>,
    root: Draft,
    closed: usize,
    open: Vec<(Draft, End)>,
}

/// The whole document as a draft, whose title is the first heading if that is at level 1.
pub(super) fn build(tokens: &[Token], findings: &mut Findings<'_>) -> Draft {
    let is_paired = pair(tokens);
    let next_levels = next_levels(tokens);
    let mut builder = Builder {
        findings,
        root: Draft::default(),
        closed: 0,
        open: Vec::new(),
    };
    for ((token, is_paired), next_level) in tokens.iter().zip(is_paired).zip(next_levels) {
        builder.take(token, is_paired, next_level);
        if let Some(message) = builder.breached_limit() {
            builder.findings.error(At::line(token.line), message);
            break;
        }
    }
    builder.close_to(0);
    builder.root
}

/// Whether a repeat's marker says `for each …`, which stands after what it repeats.
fn looks_back(label: &str) -> bool {
    label.starts_with("for ")
}

/// For each token, whether it opens or closes a block whose other end exists.
fn pair(tokens: &[Token]) -> Vec<bool> {
    let mut is_paired = vec![false; tokens.len()];
    let (mut repeats, mut conditions) = (Vec::new(), Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        let TokenKind::Marker(marker) = &token.kind else {
            continue;
        };
        let opener = match marker {
            Marker::Open(Block::Repeat, label) if repeats.is_empty() || !looks_back(label) => {
                repeats.push(index);
                None
            }
            Marker::Open(Block::Condition, label) => {
                conditions.push((index, label));
                None
            }
            Marker::Close(Block::Repeat, _) => repeats.pop(),
            Marker::Close(Block::Condition, label) => {
                let mut near = conditions.iter().rev().take(LEGACY_DEPTH);
                let unclosed = near.position(|(_, open)| *open == label).unwrap_or(0);
                conditions.truncate(conditions.len() - unclosed);
                conditions.pop().map(|(index, _)| index)
            }
            _ => None,
        };
        if let Some(opener) = opener {
            (is_paired[opener], is_paired[index]) = (true, true);
        }
    }
    is_paired
}

/// For each token, the level of the heading that comes before any more text does.
fn next_levels(tokens: &[Token]) -> Vec<Option<usize>> {
    let levels = tokens.iter().rev().scan(None, |level, token| {
        match &token.kind {
            TokenKind::Heading(own, _) => *level = Some(*own),
            TokenKind::Text(text) if !text.trim().is_empty() => *level = None,
            TokenKind::Marker(Marker::Close(..)) => *level = None,
            _ => {}
        }
        Some(*level)
    });
    let mut levels: Vec<_> = levels.collect();
    levels.reverse();
    levels
}

impl Builder<'_, '_> {
    fn current(&mut self) -> &mut Draft {
        self.open.last_mut().map_or(&mut self.root, |it| &mut it.0)
    }

    fn breached_limit(&self) -> Option<Message> {
        if self.open.len() > LEGACY_DEPTH {
            return Some(msg!("template.migrate.too_deep", limit = LEGACY_DEPTH));
        }
        (self.closed > TEMPLATE_SECTIONS)
            .then(|| msg!("template.too_many_sections", limit = TEMPLATE_SECTIONS))
    }

    fn take(&mut self, token: &Token, is_paired: bool, next_level: Option<usize>) {
        let (line, at) = (token.line, At::line(token.line));
        match &token.kind {
            TokenKind::Heading(level, title) => self.heading(*level, title, line),
            TokenKind::Text(text) => self.text(text, line),
            TokenKind::Marker(Marker::Instruction(text)) => {
                self.current().instructions.push(text.clone());
            }
            TokenKind::Marker(Marker::Example(text)) => self.current().examples.push(text.clone()),
            TokenKind::Marker(Marker::Open(Block::Repeat, label))
                if !is_paired && looks_back(label) && self.repeat_above(label, at) => {}
            TokenKind::Marker(Marker::Open(block, label)) => {
                let end = match (is_paired, next_level) {
                    (true, _) => End::Closer(*block),
                    (false, Some(_)) => End::FirstChild,
                    (false, None) => End::Heading(usize::MAX),
                };
                if !is_paired {
                    self.findings
                        .warn(at, msg!("template.migrate.unclosed_block"));
                }
                self.close_for_heading(next_level);
                self.open_block(*block, label, line, end);
            }
            TokenKind::Marker(Marker::Close(block, label)) if is_paired => {
                self.close_block(*block, label, at);
            }
            TokenKind::Marker(Marker::Close(..) | Marker::StrayEnd) => {
                self.findings
                    .warn(at, msg!("template.migrate.stray_closer"));
            }
        }
    }

    fn heading(&mut self, level: usize, title: &str, line: usize) {
        let is_first = self.root.title.is_none() && self.root.children.is_empty();
        if level == 1 && is_first && self.open.is_empty() {
            (self.root.title, self.root.line) = (Some(title.to_owned()), line);
            return;
        }
        self.close_for_heading(Some(level));
        let section = Draft {
            line,
            level,
            title: Some(title.to_owned()),
            ..Draft::default()
        };
        self.open.push((section, End::Heading(level)));
    }

    /// Text after a nested section gets an untitled section, to keep its place.
    fn text(&mut self, text: &str, line: usize) {
        let section = self.current();
        if section.children.is_empty() {
            section.text += text;
        } else if !text.trim().is_empty() {
            let untitled = Draft {
                line,
                text: text.to_owned(),
                ..Draft::default()
            };
            self.open.push((untitled, End::Heading(usize::MAX)));
        }
    }

    fn open_block(&mut self, block: Block, label: &str, line: usize, end: End) {
        self.close_loose_text();
        let label = Some(label.to_owned());
        let section = Draft {
            line,
            repeat: label.clone().filter(|_| block == Block::Repeat),
            condition: label.filter(|_| block == Block::Condition),
            ..Draft::default()
        };
        self.open.push((section, end));
    }

    fn close_loose_text(&mut self) {
        let is_loose =
            |it: &Draft| it.title.is_none() && it.repeat.is_none() && it.condition.is_none();
        if self
            .open
            .last()
            .is_some_and(|(section, _)| is_loose(section))
        {
            self.close_to(self.open.len() - 1);
        }
    }

    /// Makes the section above repeat: the nearest whose heading has a variable, else the nearest.
    fn repeat_above(&mut self, label: &str, at: At) -> bool {
        let nearest = |wanted: &str| {
            self.open.iter().rposition(|(section, _)| {
                section.repeat.is_none()
                    && section.title.as_ref().is_some_and(|it| it.contains(wanted))
            })
        };
        let Some(index) = nearest("{{").or(nearest("")) else {
            return false;
        };
        let section = &mut self.open[index].0;
        section.repeat = Some(label.to_owned());
        let title = quoted(section.title.as_deref().unwrap_or_default());
        let message = msg!("template.migrate.repeats_above", title = title);
        self.findings.warn(at, message);
        self.close_to(index);
        true
    }

    fn close_block(&mut self, block: Block, label: &str, at: At) {
        let ends_here = |(_, end): &(Draft, End)| *end == End::Closer(block);
        let Some(index) = self.open.iter().rposition(ends_here) else {
            return; // An overlapping block has ended it, with a warning.
        };
        let (section, inner) = (&self.open[index].0, &self.open[index + 1..]);
        let opened = section.condition.as_ref().or(section.repeat.as_ref());
        let overlaps = inner.iter().any(|(_, end)| matches!(end, End::Closer(_)));
        if overlaps || !label.is_empty() && opened.is_some_and(|opened| opened != label) {
            let message = msg!("template.migrate.mismatched_closer", line = section.line);
            self.findings.warn(at, message);
        }
        self.close_to(index);
    }

    /// Closes the sections that a heading at `level` ends. It ends none outside an open block.
    fn close_for_heading(&mut self, level: Option<usize>) {
        let Some(level) = level else {
            return;
        };
        while let Some((section, end)) = self.open.last() {
            match *end {
                End::Heading(own) if own >= level => {}
                End::FirstChild if !section.children.is_empty() => {}
                _ => return,
            }
            self.close_to(self.open.len() - 1);
        }
    }

    /// Closes all but the outermost `depth` sections.
    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some((section, _)) = self.open.pop()
        {
            self.closed += 1;
            self.current().children.push(section.unwrapped());
        }
    }
}

impl Draft {
    /// A block around a single section becomes a property of that section.
    fn unwrapped(mut self) -> Self {
        let [only] = self.children.as_slice() else {
            return self;
        };
        // Repeats share a fixed heading, so one that is meant to recur keeps its wrapper.
        let has_varying_title = only.title.as_ref().is_some_and(|it| it.contains("{{"));
        let can_repeat = only.repeat.is_none() && has_varying_title;
        let is_wrapper = self.title.is_none() && self.text.trim().is_empty();
        if !is_wrapper || only.condition.is_some() || self.repeat.is_some() && !can_repeat {
            return self;
        }
        let only = self.children.remove(0);
        Self {
            instructions: [self.instructions, only.instructions].concat(),
            examples: [self.examples, only.examples].concat(),
            repeat: self.repeat.or(only.repeat),
            condition: self.condition,
            ..only
        }
    }
}
