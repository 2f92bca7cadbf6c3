//! Where in the values the interview stands, and saving what it learns there.

use super::{Asked, Interview, Stop};
use crate::pack::text::problem::Problem;
use crate::template::values::{Entry, Step};

impl Interview<'_> {
    /// The current entry, made if it is new.
    pub(super) fn entry(&mut self) -> &mut Entry {
        let steps = self.path.0.iter();
        steps.fold(&mut *self.root, |entry, step| match *step {
            Step::Section(id) => entry.sections.entry(id.to_owned()).or_default(),
            Step::Repeat(index) => {
                let repeats = entry.each.get_or_insert_default();
                repeats.resize_with(repeats.len().max(index + 1), Entry::default);
                &mut repeats[index]
            }
        })
    }

    /// What `find` gives for the innermost entry, from the document to the current one, that has it.
    pub(super) fn innermost<T>(&self, find: impl Fn(&Entry) -> Option<T>) -> Option<T> {
        let mut steps = self.path.0.iter();
        let entries = std::iter::successors(Some(&*self.root), |entry| match *steps.next()? {
            Step::Section(id) => entry.sections.get(id),
            Step::Repeat(index) => entry.each.as_ref()?.get(index),
        });
        entries.filter_map(find).last()
    }

    /// Changes the current entry, and saves the file.
    pub(super) fn record(&mut self, change: impl FnOnce(&mut Entry)) -> Asked {
        self.take_edits();
        change(self.entry());
        self.desk
            .save(&self.root.to_file(self.is_json))
            .map_err(Stop::Failed)
    }

    /// Takes up what was saved to the file while a question waited. Whether there was any.
    pub(super) fn take_edits(&mut self) -> bool {
        let read = |input| self.template.values(Some(&input));
        let problems = match self.desk.edits().transpose().map(|input| read(input?)) {
            None => return false,
            Some(Ok(edited)) if !edited.problems.iter().any(Problem::is_error) => {
                self.root.take_up(edited.root);
                return true;
            }
            Some(Ok(edited)) => edited.problems,
            Some(Err(error)) => error.problems(),
        };
        for problem in self.messages.diagnose_all(&problems) {
            self.desk.tell(&problem.to_string());
        }
        self.desk
            .tell(&self.messages.label("template.fill.edit_unused"));
        false
    }
}
