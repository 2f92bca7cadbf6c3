//! Rendering: the walk over sections, conditions and repeats.

mod body;
mod code;
mod filename;
mod front_matter;
mod list;
mod missing;
mod scope;
mod substitute;
mod table;

use std::ops::Range;
use std::sync::LazyLock;

use indexmap::IndexMap;

pub(super) use filename::{filename, leaves_folder, path_part, portable};
use scope::Scope;

use super::emit::{Field, Yaml};
use super::findings::{At, Findings, listed, quoted};
use super::markdown::{self, after_list_marker, is_row};
use super::model::{DEEPEST_LEVEL, Data, Section};
use super::values::{Entry, Path, Step, Values};
use super::{Missing, Mode, Template};
use crate::base::layout::is_table_rule;
use crate::base::limits::TEMPLATE_OUTPUT_BYTES;
use crate::pack::text::problem::{Problem, msg};

/// The entry of a section that the values do not mention.
static NOTHING: LazyLock<Entry> = LazyLock::new(Entry::default);

/// What visiting a section or a variable costs against the output limit, even if it prints nothing.
const STEP_COST: usize = 16;

/// The document has passed [`TEMPLATE_OUTPUT_BYTES`].
struct TooLarge;

type Outcome<T = ()> = Result<T, TooLarge>;

/// A document, with everything that was wrong or lacking.
pub(super) struct Rendering {
    pub document: String,
    pub missing: Vec<Missing>,
    pub problems: Vec<Problem>,
}

struct Renderer<'a> {
    template: &'a Template,
    mode: Mode,
    /// Whether the values are plain text, and not Markdown.
    are_plain: bool,
    scope: Scope<'a>,
    path: Path<'a>,
    /// The level of the heading that the current text is under.
    level: usize,
    out: String,
    spent: usize,
    findings: Findings<'a>,
    /// Variables without a value, since they were last reported.
    lacking: IndexMap<&'a str, At>,
    missing: Vec<Missing>,
    left_empty: Vec<String>,
    /// The one entry whose text is wanted, and where it came out.
    watched: Option<(&'a Path<'a>, Range<usize>)>,
}

/// What repeats under one heading share, so that they make one list or one table.
#[derive(Default)]
struct Run {
    is_continued: bool,
    /// Items under another item take no prefix.
    is_nested: bool,
    items: usize,
}

pub(super) fn document(template: &Template, values: &Values, mode: Mode) -> Rendering {
    let mut renderer = Renderer::new(template, &values.root, mode);
    renderer.are_plain = values.are_plain;
    if renderer.document(&values.root).is_err() {
        let message = msg!(
            "template.output_too_large",
            limit = TEMPLATE_OUTPUT_BYTES >> 20
        );
        let problem = Problem::error(message).in_file(&template.source.name);
        return Rendering {
            document: String::new(),
            missing: Vec::new(),
            problems: vec![problem],
        };
    }
    let mut in_values = Findings::new(&values.source, &template.rules);
    for (at, message) in renderer.scope.leftovers() {
        in_values.warn(at, message);
    }
    let mut problems = [values.problems.clone(), in_values.finish()].concat();
    problems.extend(renderer.findings.finish());
    if !renderer.left_empty.is_empty() {
        let message = msg!(
            "template.left_empty",
            sections = listed(&renderer.left_empty)
        );
        problems.push(Problem::warning(message).in_file(&template.source.name));
    }
    Rendering {
        document: renderer.out,
        missing: renderer.missing,
        problems,
    }
}

/// The draft of one entry.
pub(super) fn preview(template: &Template, root: &Entry, path: &Path<'_>) -> Option<String> {
    let mut renderer = Renderer::new(template, root, Mode::Draft);
    renderer.watched = Some((path, 0..0));
    renderer.document(root).ok()?;
    let text = renderer.out.get(renderer.watched?.1)?;
    Some(text.trim().to_owned())
}

impl<'a> Renderer<'a> {
    fn new(template: &'a Template, root: &'a Entry, mode: Mode) -> Self {
        Self {
            template,
            mode,
            are_plain: false,
            scope: Scope::new(root),
            path: Path::default(),
            level: 1,
            out: String::new(),
            spent: 0,
            findings: Findings::new(&template.source, &template.rules),
            lacking: IndexMap::new(),
            missing: Vec::new(),
            left_empty: Vec::new(),
            watched: None,
        }
    }

    fn document(&mut self, root: &'a Entry) -> Outcome {
        let template = self.template;
        if let Some(data) = &template.data {
            self.out = self.data(data)?.document(&[]);
            self.report_lacking();
            return Ok(());
        }
        self.front_matter(&template.header.front_matter)?;
        let title = match &template.header.title {
            Some(title) => self.inline(title)?,
            None => template.header.name.clone(),
        };
        self.heading(&title)?;
        self.report_lacking();
        self.sections(&template.sections, root)?;
        self.out.push('\n');
        Ok(())
    }

    fn data(&mut self, data: &'a Data) -> Outcome<Yaml> {
        Ok(match data {
            Data::Bare(bare) => Yaml::Bare(bare.clone()),
            Data::Text(text) => Yaml::Text(self.plain(text)?),
            Data::List(members) => {
                let members = members.iter().map(|member| self.data(member));
                Yaml::List(members.collect::<Outcome<_>>()?)
            }
            Data::Map(entries) => {
                let fields = entries.iter();
                let fields = fields.map(|(key, data)| Ok(Field::new(key, self.data(data)?)));
                Yaml::Map(fields.collect::<Outcome<_>>()?)
            }
        })
    }

    fn sections(&mut self, sections: &'a [Section], parent: &'a Entry) -> Outcome {
        sections.iter().try_for_each(|section| {
            let entry = parent.sections.get(&section.id).unwrap_or(&NOTHING);
            self.within(Step::Section(&section.id), entry, |renderer| {
                renderer.section(section, entry)
            })
        })
    }

    /// Runs `work` one step further down, with `entry`'s values in scope.
    fn within(
        &mut self,
        step: Step<'a>,
        entry: &'a Entry,
        work: impl FnOnce(&mut Self) -> Outcome,
    ) -> Outcome {
        self.spend(STEP_COST)?;
        let (start, level) = (self.out.len(), self.level);
        self.path.0.push(step);
        self.scope.enter(entry);
        work(self)?;
        self.scope.leave();
        if let Some((_, range)) = self.watched.as_mut().filter(|it| *it.0 == self.path) {
            *range = start..self.out.len();
        }
        self.path.0.pop();
        self.level = level;
        Ok(())
    }

    fn section(&mut self, section: &'a Section, entry: &'a Entry) -> Outcome {
        self.spend(section.id.len() + section.condition.as_ref().map_or(0, String::len))?;
        if !self.is_included(section, entry) {
            return Ok(());
        }
        let mut run = Run::default();
        let Some(repeats) = &entry.each else {
            self.scope.count(&section.repeat_counters, 1);
            return self.instance(section, entry, entry.title.as_deref(), &mut run);
        };
        let repeats = repeats.iter().enumerate();
        let included = repeats.filter(|(_, repeat)| repeat.include != Some(false));
        for ((index, repeat), position) in included.zip(1..) {
            if section.has_varying_title() && entry.title.is_none() || repeat.title.is_some() {
                run = Run::default();
            }
            let title = repeat.title.as_deref().or(entry.title.as_deref());
            self.within(Step::Repeat(index), repeat, |renderer| {
                renderer.scope.count(&section.repeat_counters, position);
                renderer.instance(section, repeat, title, &mut run)
            })?;
            run.is_continued = true;
        }
        Ok(())
    }

    fn is_included(&mut self, section: &Section, entry: &Entry) -> bool {
        let (None, Some(condition)) = (entry.include, &section.condition) else {
            return entry.include.unwrap_or(true);
        };
        self.scope.condition(condition).unwrap_or_else(|| {
            let message = msg!("template.undecided_condition", value = quoted(condition));
            self.report_missing(section.at, message, [condition.as_str()]);
            self.mode == Mode::Draft
        })
    }

    /// A section, or one of its repeats. `title` is the values' own, if they give one.
    fn instance(
        &mut self,
        section: &'a Section,
        entry: &'a Entry,
        title: Option<&str>,
        run: &mut Run,
    ) -> Outcome {
        self.level += usize::from(title.is_some() || section.title.is_some());
        if !run.is_continued {
            match (title, &section.title) {
                (Some(title), _) => self.heading(title)?,
                (None, Some(title)) => self.inline(title).and_then(|it| self.heading(&it))?,
                (None, None) => {}
            }
            for lead in &section.lead {
                let lead = self.markdown(lead)?;
                self.block(&lead, false);
            }
        }
        self.body(section, entry, run)?;
        self.report_lacking();
        self.sections(&section.sections, entry)
    }

    fn heading(&mut self, title: &str) -> Outcome {
        self.spend(title.len())?;
        let marks = "#".repeat(self.level.min(DEEPEST_LEVEL));
        self.block(&format!("{marks} {}", markdown::single_line(title)), false);
        Ok(())
    }

    /// Adds a block. Rows join the table above them, and so do a repeat's items the list above.
    fn block(&mut self, text: &str, is_repeat: bool) {
        let text = markdown::trim_blank_lines(text);
        if text.is_empty() {
            return;
        }
        let last_line = self.out.rsplit('\n').next().unwrap_or_default();
        let has_header = text.lines().nth(1).is_some_and(is_table_rule);
        let joins_table = is_row(last_line) && is_row(text) && !has_header;
        let ends_list = after_list_marker(last_line).is_some() || last_line.starts_with("  ");
        let joins_list = is_repeat && ends_list && after_list_marker(text).is_some();
        if !self.out.is_empty() {
            self.out += if joins_table || joins_list {
                "\n"
            } else {
                "\n\n"
            };
        }
        self.out += text;
    }

    /// Counts work before it is done, so that a small file cannot ask for a huge one.
    fn spend(&mut self, bytes: usize) -> Outcome {
        self.spent = self.spent.saturating_add(bytes);
        if self.spent > TEMPLATE_OUTPUT_BYTES {
            return Err(TooLarge);
        }
        Ok(())
    }
}
