//! The rules in force: the built-in tables, the overlays laid over them, and reloading.

pub(crate) mod builtin;
mod cache;
pub(crate) mod layers;
mod lazy;
mod live;
mod misnamed;
mod overlays;
mod retired;
mod set;

use std::sync::{Arc, LazyLock};

pub(crate) use cache::Cache;
pub use layers::Layers;
pub use live::LiveRules;
use overlays::{Overlays, Unparsed};
use set::RuleSet;

pub(crate) use crate::base::catalog::Messages;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Problems};
use crate::base::lang::Lang;
use crate::pack::Pack;
use crate::pack::format::File;
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::pack::text::suggest::nearest;

/// One whole, immutable set of rules. Cloning it is cheap.
#[derive(Debug, Clone)]
pub struct Rules {
    set: Arc<RuleSet>,
    /// What every result under these rules must say of them.
    warnings: Arc<[Problem]>,
}

impl Rules {
    /// The rules embedded in the library.
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Rules> = LazyLock::new(|| Rules {
            set: Arc::new(RuleSet::builtin()),
            warnings: Arc::default(),
        });
        BUILTIN.clone()
    }

    /// The built-in rules under the overlays in `layers`. Any error in any table fails the whole.
    pub fn load(layers: &Layers) -> Result<Self, Error> {
        Self::load_through(layers, None)
    }

    /// The same, by way of `cache`. It is for a process's start: what it reads is never freed.
    pub(crate) fn load_through(layers: &Layers, cache: Option<&Cache>) -> Result<Self, Error> {
        let mut problems = Vec::new();
        let overlays = layers.read(&mut problems);
        Self::assemble(overlays, problems, cache)
    }

    /// As [`load`](Self::load), given `problems` found already, but these very rules if nothing has changed.
    fn reload(&self, layers: &Layers, mut problems: Vec<Problem>) -> Result<Self, Error> {
        fn as_written(table: &Unparsed) -> (u16, &str, &str) {
            (table.layer, &table.source.name, &table.source.text)
        }
        let overlays = layers.read(&mut problems);
        let before = self.set.overlays.tables.iter().map(as_written);
        for empty in problems
            .iter_mut()
            .filter(|it| it.message.key == layers::EMPTY_TABLE)
        {
            // A table that had rules a moment ago is most likely in the middle of a save.
            let is_it = |(_, name, _)| empty.place.file.as_ref().is_some_and(|file| file == name);
            if before.clone().any(is_it) {
                empty.severity = Severity::Error;
            }
        }
        if problems.iter().any(Problem::is_error)
            || overlays.tables.iter().map(as_written).ne(before)
        {
            return Self::assemble(overlays, problems, None);
        }
        Ok(self.with_warnings([&problems[..], &self.set.warnings].concat()))
    }

    /// The same tables under other warnings.
    fn with_warnings(&self, warnings: Vec<Problem>) -> Self {
        let mut rules = self.clone();
        if *rules.warnings != warnings {
            rules.warnings = warnings.into();
        }
        rules
    }

    /// Whether `other` is this very set, and not a later loading.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.set, &other.set) && Arc::ptr_eq(&self.warnings, &other.warnings)
    }

    /// The built-in rules under parsed overlays, given the problems met in reading them.
    #[cfg(test)]
    pub(crate) fn with_overlays(
        overlays: Vec<File>,
        problems: Vec<Problem>,
    ) -> Result<Self, Error> {
        Self::assemble(Overlays::of_files(overlays), problems, None)
    }

    fn assemble(
        overlays: Overlays,
        mut problems: Vec<Problem>,
        cache: Option<&Cache>,
    ) -> Result<Self, Error> {
        let refuse = |problems| Err(Error::Rules(Problems(problems)));
        // With a table unread, the others would only raise false alarms about its names.
        if problems.iter().any(Problem::is_error) {
            return refuse([&problems[..], overlays.faults()].concat());
        }
        let set = RuleSet::under(overlays, cache);
        problems.extend_from_slice(&set.warnings);
        if problems.iter().any(Problem::is_error) {
            return refuse(problems);
        }
        Ok(Self {
            set: Arc::new(set),
            warnings: problems.into(),
        })
    }

    /// A digest of every table in force. Results carry it as `rules`.
    pub fn digest(&self) -> &str {
        &self.set.digest
    }

    /// The names of the packs.
    pub fn packs(&self) -> impl Iterator<Item = &str> {
        self.set.packs.keys().map(String::as_str)
    }

    /// What loading passed over, such as a table one folder too deep, or why these are not the
    /// rules as last saved. Results carry these too.
    pub fn warnings(&self, lang: Lang) -> Vec<Diagnostic> {
        self.messages(lang).diagnose_all(&self.warnings)
    }

    /// Whether a table was empty, as one is in the middle of a save. Its rules may be missing.
    pub(crate) fn has_an_empty_table(&self) -> bool {
        let mut warnings = self.passed_over().iter();
        warnings.any(|warning| warning.message.key == layers::EMPTY_TABLE)
    }

    /// The same, before they are worded.
    pub(crate) fn passed_over(&self) -> &[Problem] {
        &self.warnings
    }

    pub(crate) fn shared_digest(&self) -> Arc<str> {
        self.set.digest.clone()
    }

    pub(crate) fn pack(&self, name: &str) -> Result<&Arc<Pack>, Problem> {
        let lazy = self.set.packs.get(name);
        let pack = lazy.and_then(|lazy| lazy.get(name, &self.set.overlays));
        pack.ok_or_else(|| {
            let known = self.packs().collect::<Vec<_>>().join(", ");
            Problem::error(msg!("rules.unknown_pack", name = name, known = known))
                .nearest(nearest(name, self.packs()))
        })
    }

    /// Every table as written, lowest layer first.
    pub(crate) fn files(&self) -> Vec<&File> {
        builtin::files()
            .iter()
            .chain(self.set.overlays.files())
            .collect()
    }

    pub(crate) fn messages(&self, lang: Lang) -> Messages<'_> {
        Messages {
            catalog: &self.set.catalog,
            lang,
        }
    }

    /// A `lists` entry: the built-in words, then those that overlays add.
    pub(crate) fn list(&self, key: &str) -> Vec<&str> {
        self.set.catalog.list(key)
    }

    /// A `weights` entry.
    pub(crate) fn weight(&self, key: &str) -> f64 {
        self.set.catalog.weight(key)
    }
}

impl Error {
    /// Each finding with its place and its mend, worded by `rules` in `lang`.
    pub fn diagnostics(&self, rules: &Rules, lang: Lang) -> Vec<Diagnostic> {
        rules.messages(lang).diagnose_all(&self.problems())
    }
}
