//! Cutting a document at its headings into the template's sections.

use pulldown_cmark::{Event, Parser, Tag};

use super::titles::{EXACT, Titles};
use crate::base::limits::GUARDED_HEADINGS;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::template::markdown::front_matter;
use crate::template::model::{Access, Section};

/// A titled section, with the permissions that it has or inherits.
pub(super) struct Guarded<'t> {
    pub section: &'t Section,
    pub roles: Option<Vec<&'t str>>,
    pub readonly: bool,
    /// Whether a document may do without it.
    pub is_optional: bool,
    pub children: Siblings<'t>,
}

/// The sections under one heading.
pub(super) struct Siblings<'t> {
    pub list: Vec<Guarded<'t>>,
    titles: Titles,
}

impl<'t> Siblings<'t> {
    pub fn tree(sections: &'t [Section]) -> Self {
        Self::new(Guarded::below(sections, None, false, false))
    }

    fn new(list: Vec<Guarded<'t>>) -> Self {
        let sections = list.iter().map(|guarded| guarded.section);
        let titles = sections.filter_map(|it| Some((it.title.as_ref()?, it.repeatable)));
        Self {
            titles: Titles::new(titles),
            list,
        }
    }
}

impl<'t> Guarded<'t> {
    fn below(
        sections: &'t [Section],
        roles: Option<&[&'t str]>,
        readonly: bool,
        is_optional: bool,
    ) -> Vec<Self> {
        let mut guarded = Vec::new();
        for section in sections {
            let roles = own_roles(&section.access).or(roles.map(<[_]>::to_vec));
            let readonly = section.access.readonly.unwrap_or(readonly);
            let is_optional = is_optional || section.repeatable || section.condition.is_some();
            let children = Self::below(&section.sections, roles.as_deref(), readonly, is_optional);
            match &section.title {
                None => guarded.extend(children),
                Some(_) => guarded.push(Self {
                    section,
                    roles,
                    readonly,
                    is_optional,
                    children: Siblings::new(children),
                }),
            }
        }
        guarded
    }

    pub fn is_protected(&self) -> bool {
        self.roles.is_some() || self.readonly
    }
}

pub(super) fn own_roles(access: &Access) -> Option<Vec<&str>> {
    let mut roles: Vec<&str> = access.owner.as_deref().into_iter().collect();
    let editors = access.editors.iter().flatten().map(|editor| editor.trim());
    roles.extend(editors.filter(|editor| Some(*editor) != access.owner.as_deref()));
    (access.owner.is_some() || access.editors.is_some()).then_some(roles)
}

/// One section of a document.
#[derive(Default)]
pub(super) struct Part<'d> {
    /// Its place among the [`Guarded`] siblings.
    pub index: usize,
    pub heading: &'d str,
    pub line: usize,
    /// Its own lines with their numbers, apart from blank ones and those of its children.
    pub lines: Vec<(usize, &'d str)>,
    pub children: Vec<Part<'d>>,
}

impl Part<'_> {
    pub fn text(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|(_, line)| *line)
    }
}

struct Heading<'d> {
    level: usize,
    text: &'d str,
    first_line: usize,
    last_line: usize,
}

/// A part that is still taking lines.
struct Open<'d, 'g> {
    part: Part<'d>,
    level: usize,
    expected: &'g Siblings<'g>,
}

/// The document as a tree. A heading that the template lacks is text of the section around it.
pub(super) fn outline<'d>(document: &'d Source, top: &Siblings<'_>) -> Result<Part<'d>, Problem> {
    let mut headings = headings(document)?.into_iter().peekable();
    let mut enclosing = Vec::new();
    let mut open = Open {
        part: Part::default(),
        level: 0,
        expected: top,
    };
    let mut heading_end = 0;
    for (line, number) in document.text.lines().zip(1..) {
        if let Some(heading) = headings.next_if(|heading| heading.first_line <= number) {
            close(&mut open, &mut enclosing, heading.level);
            if let Some(next) = open.child(&heading) {
                enclosing.push(std::mem::replace(&mut open, next));
                heading_end = heading.last_line;
            }
        }
        if number > heading_end && !line.trim().is_empty() {
            open.part.lines.push((number, line.trim_end()));
        }
    }
    close(&mut open, &mut enclosing, 0);
    Ok(open.part)
}

/// Ends the parts that a heading at `level` ends.
fn close<'d, 'g>(open: &mut Open<'d, 'g>, enclosing: &mut Vec<Open<'d, 'g>>, level: usize) {
    while open.level >= level
        && let Some(parent) = enclosing.pop()
    {
        let done = std::mem::replace(open, parent);
        open.part.children.push(done.part);
    }
}

impl<'d, 'g> Open<'d, 'g> {
    /// The section that a heading starts.
    fn child(&self, heading: &Heading<'d>) -> Option<Self> {
        let previous = self.part.children.last().map(|part| part.index);
        let (index, fit) = self.expected.titles.find(heading.text, previous)?;
        // The document's own title may well resemble a section's.
        let is_title = heading.level == 1 && (fit != EXACT || heading.first_line == 1);
        (!is_title).then(|| Self {
            part: Part {
                index,
                heading: heading.text,
                line: heading.first_line,
                ..Part::default()
            },
            level: heading.level,
            expected: &self.expected.list[index].children,
        })
    }
}

/// The real headings: none in code, quotations, lists, comments or front matter.
fn headings(document: &Source) -> Result<Vec<Heading<'_>>, Problem> {
    let mut headings = Vec::new();
    let mut depth = 0_usize;
    let start = front_matter(&document.text).map_or(0, |(_, length)| length);
    for (event, range) in Parser::new(&document.text[start..]).into_offset_iter() {
        let range = start + range.start..start + range.end;
        match event {
            Event::Start(Tag::Heading { level, .. }) if depth == 0 => {
                let written = document.text[range.clone()].lines().next();
                headings.push(Heading {
                    level: level as usize,
                    text: written.unwrap_or_default().trim_matches(['#', ' ', '\t']),
                    first_line: document.line_of(range.start),
                    last_line: document.line_of(range.end.saturating_sub(1)),
                });
                depth += 1;
            }
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        if headings.len() > GUARDED_HEADINGS {
            let message = msg!("template.too_many_headings", limit = GUARDED_HEADINGS);
            return Err(Problem::error(message).in_file(&document.name));
        }
    }
    Ok(headings)
}
