//! Finding the edits between two versions of a document that a role may not make.

mod outline;
mod titles;

use std::collections::{HashMap, VecDeque};

use indexmap::IndexSet;

use outline::{Guarded, Part, Siblings, outline, own_roles};

use super::findings::{At, Findings, listed, quoted, refuse_over};
use super::model::descendants;
use super::values::Values;
use super::{Mode, Template, render};
use crate::base::limits::TEMPLATE_INPUT_BYTES;
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::pack::text::source::Source;
use crate::pack::text::suggest::nearest;

struct Guard<'a> {
    role: &'a str,
    in_old: Findings<'a>,
    in_new: Findings<'a>,
    /// The template's positions of the sections that either version has.
    found: IndexSet<(usize, usize)>,
}

/// One section in the old version, in the new one, and in the template's bare draft.
#[derive(Clone, Copy)]
struct Versions<'a> {
    old: Option<&'a Part<'a>>,
    new: Option<&'a Part<'a>>,
    draft: Option<&'a Part<'a>>,
}

/// An error for each forbidden edit, and a warning wherever the check can see less than it should.
pub(super) fn guard(
    template: &Template,
    role: &str,
    old: &Source,
    new: &Source,
) -> Result<Vec<Problem>, Problem> {
    refuse_over(TEMPLATE_INPUT_BYTES, old)?;
    refuse_over(TEMPLATE_INPUT_BYTES, new)?;
    let tree = Siblings::tree(&template.sections);
    let draft = render::document(template, &Values::default(), Mode::Draft);
    let draft = Source::new(&template.source.name, draft.document);
    let parts = [
        outline(old, &tree)?,
        outline(new, &tree)?,
        outline(&draft, &tree)?,
    ];
    let mut guard = Guard {
        role: role.trim(),
        in_old: Findings::new(old, &template.rules),
        in_new: Findings::new(new, &template.rules),
        found: IndexSet::new(),
    };
    let [old, new, draft] = parts.each_ref().map(Some);
    guard.children(&tree.list, Versions { old, new, draft });

    let mut in_template = Findings::new(&template.source, &template.rules);
    guard.warn_of_absent(&tree.list, &mut in_template);
    warn_of_blind_spots(template, guard.role, &mut in_template);
    Ok([guard.in_new, guard.in_old, in_template]
        .into_iter()
        .flat_map(Findings::finish)
        .collect())
}

impl Guard<'_> {
    fn children(&mut self, siblings: &[Guarded<'_>], parent: Versions<'_>) {
        let [old, new, drafts] = [parent.old, parent.new, parent.draft]
            .map(|part| part.map_or(&[][..], |part| &part.children));
        // Reversed, so that the first of a section's parts is the one that stays.
        let drafts: HashMap<_, _> = drafts.iter().rev().map(|it| (it.index, it)).collect();
        for (index, old, new) in pair(old, new) {
            let Some(guarded) = siblings.get(index) else {
                continue;
            };
            let At { line, column } = guarded.section.at;
            self.found.insert((line, column));
            let draft = drafts.get(&index).copied();
            let versions = Versions { old, new, draft };
            self.judge(guarded, versions);
            self.children(&guarded.children.list, versions);
        }
    }

    fn judge(&mut self, guarded: &Guarded<'_>, Versions { old, new, draft }: Versions<'_>) {
        let is_unwritten = |part: &Part<'_>| {
            part.lines.is_empty() || draft.is_some_and(|draft| draft.text().eq(part.text()))
        };
        let (findings, part, line) = match (old, new) {
            (Some(old), Some(new)) => match first_change(old, new) {
                Some(line) => (&mut self.in_new, new, line),
                None => return,
            },
            // Whoever creates a document lays out everyone's headings.
            (None, Some(new)) if is_unwritten(new) => return,
            (None, Some(new)) => (&mut self.in_new, new, new.line),
            (Some(old), None) => (&mut self.in_old, old, old.line),
            (None, None) => return,
        };
        let (section, role) = (quoted(part.heading), quoted(self.role));
        let excludes =
            |roles: &&Vec<&str>| !roles.iter().any(|it| it.eq_ignore_ascii_case(self.role));
        let message = match guarded.roles.as_ref().filter(excludes).map(listed) {
            _ if guarded.readonly && old.is_some_and(|old| !is_unwritten(old)) => {
                msg!("template.readonly_edit", section = section)
            }
            Some(roles) if roles.is_empty() => msg!("template.readonly_edit", section = section),
            Some(roles) if new.is_none() => {
                msg!(
                    "template.forbidden_removal",
                    section = section,
                    role = role,
                    roles = roles
                )
            }
            Some(roles) => {
                msg!(
                    "template.forbidden_edit",
                    section = section,
                    role = role,
                    roles = roles
                )
            }
            None => return,
        };
        if let Some(problem) = findings.add(Severity::Error, At::line(line), message) {
            problem.place.field = Some(guarded.section.id.clone());
        }
    }

    /// A protected section that neither version has may be there under another heading.
    fn warn_of_absent(&self, siblings: &[Guarded<'_>], findings: &mut Findings<'_>) {
        for guarded in siblings {
            let at = guarded.section.at;
            let is_found = self.found.contains(&(at.line, at.column));
            if guarded.is_protected() && !guarded.is_optional && !is_found {
                let name = quoted(&guarded.section.id);
                findings.warn(at, msg!("template.heading_not_found", name = name));
            }
            self.warn_of_absent(&guarded.children.list, findings);
        }
    }
}

fn warn_of_blind_spots(template: &Template, role: &str, findings: &mut Findings<'_>) {
    let mut roles = IndexSet::new();
    let mut protects = false;
    for section in descendants(&template.sections) {
        let own = own_roles(&section.access);
        if own.is_none() && section.access.readonly != Some(true) {
            continue;
        }
        protects = true;
        roles.extend(own.into_iter().flatten());
        if section.title.is_none() && (section.sections.is_empty() || section.body.is_some()) {
            let name = quoted(&section.id);
            findings.warn(section.at, msg!("template.untitled_unguarded", name = name));
        }
    }
    if !protects {
        findings.warn(At::line(1), msg!("template.nothing_guarded"));
    } else if !roles.is_empty() && !roles.iter().any(|it| it.eq_ignore_ascii_case(role)) {
        let message = msg!(
            "template.unknown_role",
            value = quoted(role),
            roles = listed(&roles)
        );
        if let Some(problem) = findings.add(Severity::Warning, At::line(1), message) {
            problem.nearest = nearest(role, roles).map(str::to_owned);
        }
    }
}

/// The first line of `new` that differs.
fn first_change(old: &Part<'_>, new: &Part<'_>) -> Option<usize> {
    if old.heading != new.heading {
        return Some(new.line);
    }
    let same = old
        .text()
        .zip(new.text())
        .take_while(|(a, b)| a == b)
        .count();
    let differing = new.lines.get(same).map(|(number, _)| *number);
    differing.or((same < old.lines.len()).then_some(new.line))
}

type Pair<'a> = (usize, Option<&'a Part<'a>>, Option<&'a Part<'a>>);

/// Pairs the parts of two versions: those with the same heading, then the rest of each section in order.
fn pair<'a>(old: &'a [Part<'a>], new: &'a [Part<'a>]) -> Vec<Pair<'a>> {
    let mut unpaired: Vec<_> = old.iter().map(Some).collect();
    let mut pairs: Vec<Pair<'a>> = new.iter().map(|it| (it.index, None, Some(it))).collect();
    for by_heading in [true, false] {
        let key = |part: &'a Part<'a>| (part.index, by_heading.then_some(part.heading));
        let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
        for slot in &mut unpaired {
            if let Some(part) = *slot {
                waiting.entry(key(part)).or_default().push_back(slot);
            }
        }
        for (_, old, new) in pairs.iter_mut().filter(|(_, old, _)| old.is_none()) {
            let slot = new.and_then(|new| waiting.get_mut(&key(new))?.pop_front());
            *old = slot.and_then(Option::take);
        }
    }
    let removed = unpaired.into_iter().flatten();
    pairs.extend(removed.map(|old| (old.index, Some(old), None)));
    pairs
}
