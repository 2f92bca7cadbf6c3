//! BMad document templates: check them, render them, guard what they protect, and migrate old ones.
//!
//! Every entry point takes an [`Input`], which is a file or plain text, and none writes anything.
//!
//! ```
//! use yitu::template::{Input, Mode, Template};
//! use yitu::{Lang, Rules};
//!
//! let template = Input::text("note.yaml", "
//! template: {id: note, name: Note, version: 1, output: {title: 'About {{topic}}'}}
//! sections:
//!   - {id: needs, title: Needs, type: numbered-list, prefix: FR, instruction: One a line.}
//! ")?;
//! let values = Input::text("values.yaml", "{vars: {topic: tea}, sections: {needs: [Hot water]}}")?;
//!
//! let template = Template::parse(&template, &Rules::builtin())?;
//! let rendered = template.render(Some(&values), Mode::Final, Lang::En)?;
//! assert_eq!(rendered.document, "# About tea\n\n## Needs\n\n- FR1: Hot water\n");
//! # Ok::<(), yitu::Error>(())
//! ```

mod builtin;
mod emit;
mod fields;
mod fill;
mod findings;
mod guard;
mod markdown;
mod migrate;
mod model;
mod read;
mod render;
mod results;
#[cfg(test)]
mod tests;
mod text;
mod values;

use std::path::Path;

pub(crate) use builtin::{builtin, named};
pub(crate) use fill::{Desk, Ending, interview};
pub use results::{Migrated, Missing, Rendered};
pub(crate) use values::Values;

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::files;
use crate::base::lang::Lang;
use crate::base::layout::one_line;
use crate::base::report::Report;
use crate::pack::text::problem::{Message, Problem};
use crate::pack::text::source::Source;
use crate::rules::Rules;
use model::{Data, Header, Section};
use text::Text;

/// A template, a values file or a document, with the name that messages give it.
#[derive(Debug, Clone)]
pub struct Input(pub(crate) Source);

impl Input {
    /// Reads a file.
    ///
    /// # Errors
    ///
    /// If it cannot be read, is not text, or is past the size limit.
    pub fn file(path: impl AsRef<Path>) -> Result<Self, Error> {
        files::read_source(path.as_ref()).map(Self)
    }

    /// Takes text as if it were the file `name`.
    ///
    /// # Errors
    ///
    /// If it is past the size limit.
    pub fn text(name: &str, text: &str) -> Result<Self, Error> {
        files::read_stream(text.as_bytes(), Path::new(name)).map(Self)
    }
}

/// How closely a template must follow the BMad specification.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strictness {
    /// Accept what real templates do, and warn of likely mistakes.
    #[default]
    Lenient,
    /// Hold to the specification's letter.
    Strict,
}

impl Strictness {
    pub(crate) fn of(strict: bool) -> Self {
        if strict { Self::Strict } else { Self::Lenient }
    }
}

/// What to do about a value that was not given.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Fail, listing every one.
    #[default]
    Final,
    /// Leave a placeholder.
    Draft,
}

/// A template that has been read and has no errors.
#[derive(Debug, Clone)]
pub struct Template {
    source: Source,
    rules: Rules,
    header: Header,
    sections: Vec<Section>,
    /// The body, where the output is YAML.
    data: Option<Data>,
    warnings: Vec<Problem>,
}

impl Template {
    /// Reads a template. [`check`] gives its warnings too.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`], with everything that is wrong with it.
    pub fn parse(template: &Input, rules: &Rules) -> Result<Self, Error> {
        read::template(&template.0, rules, Strictness::Lenient).map_err(errors_of)
    }

    /// A blank values file, with the template's instructions and choices as comments.
    pub fn skeleton(&self, lang: Lang) -> String {
        values::skeleton(self, lang)
    }

    /// Fills the template from a values file, in YAML or JSON.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`], with every fault of the values and, in [`Mode::Final`], all that they lack.
    pub fn render(
        &self,
        values: Option<&Input>,
        mode: Mode,
        lang: Lang,
    ) -> Result<Rendered, Error> {
        self.render_values(&self.values(values)?, mode, lang)
    }

    /// Reports the edits from `old` to `new` that `owner`, `editors` and `readonly` forbid to `role`.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a document is past a limit.
    pub fn guard(&self, role: &str, old: &Input, new: &Input, lang: Lang) -> Result<Report, Error> {
        let problems = guard::guard(self, role, &old.0, &new.0)?;
        Ok(Report::of(self.diagnose(&problems, lang)))
    }

    /// Where `fill` keeps its answers unless told otherwise.
    pub(crate) fn values_filename(&self) -> String {
        render::portable(&(render::path_part(&self.header.id) + ".values.yaml"))
    }

    /// Whether the template asks to be filled without pauses.
    pub(crate) fn is_yolo(&self) -> bool {
        self.header.yolo
    }

    pub(crate) fn values(&self, values: Option<&Input>) -> Result<Values, Error> {
        match values {
            Some(values) => Ok(values::read(&values.0, self)?),
            None => Ok(Values::default()),
        }
    }

    pub(crate) fn render_values(
        &self,
        values: &Values,
        mode: Mode,
        lang: Lang,
    ) -> Result<Rendered, Error> {
        let rendering = render::document(self, values, mode);
        if rendering.problems.iter().any(Problem::is_error) {
            // A warning of an unused name often explains a missing one.
            return Err(Error::invalid(rendering.problems));
        }
        Ok(Rendered {
            document: rendering.document,
            filename: self.filename(values).ok(),
            missing: rendering.missing,
            warnings: self.diagnose(&rendering.problems, lang),
        })
    }

    /// The template's own name for the document: a relative path that stays in its folder.
    pub(crate) fn filename(&self, values: &Values) -> Result<String, Error> {
        render::filename(self, values).map_err(Error::invalid)
    }

    /// The texts that belong to no section.
    fn own_texts(&self) -> Vec<&Text> {
        let title = self.header.title.iter().filter(|_| self.data.is_none());
        let body = self.data.iter().flat_map(Data::texts);
        let matter = self
            .header
            .front_matter
            .iter()
            .filter(|_| self.data.is_none());
        title
            .chain(matter)
            .chain(body)
            .chain(&self.header.filename)
            .collect()
    }

    fn diagnose(&self, problems: &[Problem], lang: Lang) -> Vec<Diagnostic> {
        self.rules.messages(lang).diagnose_all(problems)
    }
}

fn errors_of(mut problems: Vec<Problem>) -> Error {
    problems.retain(Problem::is_error);
    Error::invalid(problems)
}

/// Validates a template and, given `values`, that they fill it.
pub fn check(
    template: &Input,
    values: Option<&Input>,
    strictness: Strictness,
    rules: &Rules,
    lang: Lang,
) -> Report {
    let with_values = |template: Template| {
        let filling = values.map(|values| match template.values(Some(values)) {
            Ok(values) => render::document(&template, &values, Mode::Final).problems,
            Err(error) => error.problems(),
        });
        [template.warnings, filling.unwrap_or_default()].concat()
    };
    let read = read::template(&template.0, rules, strictness);
    let problems = read.map_or_else(|problems| problems, with_values);
    Report::of(rules.messages(lang).diagnose_all(&problems))
}

/// Converts a Markdown template to YAML. The input's name gives the template its id.
///
/// # Errors
///
/// [`Error::Invalid`] if the input is empty, is a YAML template already, or is past a limit.
pub fn migrate(legacy: &Input, rules: &Rules, lang: Lang) -> Result<Migrated, Error> {
    let (template, warnings) = migrate::migrate(&legacy.0, rules).map_err(errors_of)?;
    Ok(Migrated {
        template,
        warnings: rules.messages(lang).diagnose_all(&warnings),
    })
}

/// Renders a command's JSON result through a template. Data that it does not use is no error.
///
/// A `caveat` heads the document: as a quotation in Markdown, and as a comment in YAML.
pub(crate) fn render_result(
    template: &Template,
    result: &serde_json::Value,
    caveat: Option<Message>,
    lang: Lang,
) -> Result<Rendered, Error> {
    let values = values::from_data(template, result);
    let mut rendered = template.render_values(&values, Mode::Final, lang)?;
    if let Some(caveat) = caveat {
        let mark = if template.data.is_some() { '#' } else { '>' };
        let caveat = one_line(&template.rules.messages(lang).text(caveat));
        // Front matter counts only at the very top.
        let matter = markdown::front_matter(&rendered.document);
        let start = matter
            .map_or(0, |(_, length)| length + 1)
            .min(rendered.document.len());
        rendered
            .document
            .insert_str(start, &format!("{mark} {caveat}\n\n"));
    }
    Ok(rendered)
}
