//! A pack on the bench: as it runs, beside the tables that it was compiled from.

use std::sync::Arc;

use crate::base::error::{Error, Problems};
use crate::pack::compile::compile;
use crate::pack::compile::merge::{Draft, Written};
use crate::pack::format::table::RuleDraft;
use crate::pack::format::{COMMON, File};
use crate::pack::{Pack, RuleId};
use crate::rules::Rules;

pub(super) struct Bench<'r> {
    pub pack: Arc<Pack>,
    pub draft: Draft<'r>,
    /// The pack's own tables, lowest layer first. Those of `common` are only its own.
    pub files: Vec<&'r File>,
}

impl<'r> Bench<'r> {
    /// The pack of this name. `common` counts as a pack with no fields.
    pub fn of(rules: &'r Rules, name: &str) -> Result<Self, Error> {
        let mut files = rules.files();
        let pack = match name {
            COMMON => compiled(name, &files)?,
            _ => rules.pack(name)?.clone(),
        };
        // The rules loaded, so merging finds no fault.
        let draft = Draft::merge(name, &files, &mut Vec::new());
        files.retain(|file| file.pack == name);
        Ok(Self { pack, draft, files })
    }

    /// The pack that `only` names, or else all of them.
    pub fn each(rules: &'r Rules, only: Option<&str>) -> Result<Vec<Self>, Error> {
        let all = || std::iter::once(COMMON).chain(rules.packs()).collect();
        let names: Vec<&str> = only.map_or_else(all, |name| vec![name]);
        names.iter().map(|name| Self::of(rules, name)).collect()
    }

    /// Every rule in force, under the id that the pack knows it by.
    pub fn rules(&self) -> impl Iterator<Item = (RuleId, &Written<'r, RuleDraft>)> {
        (0..).zip(self.draft.rules.values())
    }

    pub fn owns(&self, file: &File) -> bool {
        file.pack == self.pack.name
    }
}

pub(super) fn compiled(name: &str, files: &[&File]) -> Result<Arc<Pack>, Error> {
    compile(name, files)
        .map(Arc::new)
        .map_err(|problems| Error::Rules(Problems(problems)))
}

impl Pack {
    pub(crate) fn rule_named(&self, id: &str) -> Option<RuleId> {
        let found = self.rules.binary_search_by(|rule| rule.id.as_str().cmp(id));
        found.ok().map(|index| index as RuleId)
    }
}
