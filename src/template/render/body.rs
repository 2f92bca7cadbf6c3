//! A section's body: what the values supply, or else the template's own text.

use super::{Outcome, Renderer, Run};
use crate::base::limits::TEMPLATE_FINDINGS;
use crate::pack::text::problem::msg;
use crate::template::Mode;
use crate::template::findings::listed;
use crate::template::markdown::{Fence, single_line};
use crate::template::model::{Kind, Section};
use crate::template::text::braced;
use crate::template::values::Entry;

impl<'a> Renderer<'a> {
    pub(super) fn body(
        &mut self,
        section: &'a Section,
        entry: &'a Entry,
        run: &mut Run,
    ) -> Outcome {
        let start = self.out.len();
        if entry.has_body() {
            self.supplied_body(section, entry, run)?;
        } else {
            let text = self.own_body(section, run)?;
            self.block(&text, run.is_continued);
        }
        self.picks(section)?;
        let is_empty = self.out.len() == start && !entry.has_body() && !run.is_continued;
        if is_empty && section.title.is_some() && section.sections.is_empty() {
            self.empty_body(section)?;
        }
        Ok(())
    }

    fn supplied_body(&mut self, section: &'a Section, entry: &'a Entry, run: &mut Run) -> Outcome {
        let introduces = entry.items.is_some() || entry.rows.is_some();
        if let Some(choice) = &entry.choice {
            let text = self.supplied(choice)?;
            self.block(&text, false);
        }
        if let Some(content) = &entry.content {
            let text = match &section.kind {
                Kind::Code { .. } | Kind::Diagram { .. } => self.code(&section.kind, content)?,
                Kind::List(_) if !introduces => self.supplied_list(section, content, run)?,
                _ => self.supplied(content)?,
            };
            self.block(&text, run.is_continued);
        }
        if let Some(items) = &entry.items {
            let text = self.items(section, items, run)?;
            self.block(&text, run.is_continued);
        }
        if let Some(rows) = &entry.rows {
            let text = self.table(section, Some(rows), run)?;
            self.block(&text, run.is_continued);
        }
        Ok(())
    }

    fn own_body(&mut self, section: &'a Section, run: &mut Run) -> Outcome<String> {
        if !section.options.is_empty() && section.placeholder.is_none() {
            let options = section.options.join("|");
            self.spend(options.len())?;
            let (path, names) = (&self.path, listed(&section.options));
            let message = msg!("template.missing_choice", section = path, options = names);
            self.report_missing(section.at, message, ["choice"]);
            return Ok(braced(&options));
        }
        let has_columns = section
            .table
            .as_ref()
            .is_some_and(|it| !it.columns.is_empty());
        let text = match (&section.kind, &section.body) {
            (Kind::Table, _) if has_columns => self.table(section, None, run)?,
            (Kind::List(_), _) => self.own_list(section, run)?,
            (Kind::Code { .. } | Kind::Diagram { .. }, Some(body))
                if Fence::opened_by(body.written.lines().next().unwrap_or_default()).is_none() =>
            {
                let code = self.plain(body)?;
                self.code(&section.kind, &code)?
            }
            (_, Some(body)) => self.markdown(body)?,
            (_, None) => String::new(),
        };
        match &section.placeholder {
            Some(default) if text.is_empty() => self.markdown(default),
            _ => Ok(text),
        }
    }

    /// Lists the decisions that no text shows, so that none is lost.
    fn picks(&mut self, section: &Section) -> Outcome {
        let mut lines = Vec::new();
        for (name, options) in &section.choices {
            self.spend(name.len() + 1)?;
            let pick = match self.scope.pick(name) {
                _ if section.variables.contains(name) => continue,
                Some(pick) => single_line(pick),
                None if self.mode == Mode::Draft => braced(&options.join("|")),
                None => continue,
            };
            self.spend(pick.len())?;
            lines.push(format!("- **{}:** {pick}", single_line(name)));
        }
        self.block(&lines.join("\n"), false);
        Ok(())
    }

    /// A heading with nothing under it is no error: someone else may write that section later.
    fn empty_body(&mut self, section: &Section) -> Outcome {
        if self.mode == Mode::Draft {
            self.spend(section.id.len())?;
            self.block(&braced(&single_line(&section.id)), false);
        } else if self.left_empty.len() < TEMPLATE_FINDINGS {
            self.left_empty.push(self.path.to_string());
        }
        Ok(())
    }
}
