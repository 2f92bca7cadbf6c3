//! The rules in force: the built-in tables, the overlays laid over them, and reloading.

pub(crate) mod builtin;
mod cache;
pub(crate) mod layers;
mod lazy;
mod live;
mod misnamed;
mod retired;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

pub(crate) use cache::Cache;
pub use layers::Layers;
use lazy::LazyPack;
pub use live::LiveRules;

use crate::base::catalog::Catalog;
pub(crate) use crate::base::catalog::Messages;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::{Error, Problems};
use crate::base::lang::Lang;
use crate::pack::Pack;
use crate::pack::format::{COMMON, File};
use crate::pack::text::digest;
use crate::pack::text::problem::{Problem, Severity, msg};
use crate::pack::text::suggest::nearest;

/// One whole, immutable set of rules. Cloning it is cheap.
#[derive(Debug, Clone)]
pub struct Rules {
    set: Arc<RuleSet>,
    /// What every result under these rules must say of them.
    warnings: Arc<[Problem]>,
}

#[derive(Debug)]
struct RuleSet {
    catalog: Catalog,
    packs: BTreeMap<String, LazyPack>,
    overlays: Vec<File>,
    /// What compiling them warned of.
    warnings: Vec<Problem>,
    digest: Arc<str>,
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
        fn as_written(file: &File) -> (u16, &str, &str) {
            (file.layer, &file.source.name, &file.source.text)
        }
        let overlays = layers.read(&mut problems);
        let before = self.set.overlays.iter().map(as_written);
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
        if problems.iter().any(Problem::is_error) || overlays.iter().map(as_written).ne(before) {
            return Self::with_overlays(overlays, problems);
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
    pub(crate) fn with_overlays(
        overlays: Vec<File>,
        problems: Vec<Problem>,
    ) -> Result<Self, Error> {
        Self::assemble(overlays, problems, None)
    }

    fn assemble(
        overlays: Vec<File>,
        mut problems: Vec<Problem>,
        cache: Option<&Cache>,
    ) -> Result<Self, Error> {
        let (mut set, in_reading) = (RuleSet::builtin(), problems.len());
        // With a table missing, the others would only raise false alarms about its names.
        if !problems.iter().any(Problem::is_error) && !overlays.is_empty() {
            set.lay_over(overlays, cache, &mut problems);
        }
        if problems.iter().any(Problem::is_error) {
            return Err(Error::Rules(Problems(problems)));
        }
        set.warnings = problems[in_reading..].into();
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
        builtin::files().iter().chain(&self.set.overlays).collect()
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

impl RuleSet {
    fn builtin() -> Self {
        let packs = builtin::PACKS
            .iter()
            .map(|embedded| (embedded.name.to_owned(), LazyPack::embedded(embedded)));
        Self {
            catalog: Catalog::default(),
            packs: packs.collect(),
            overlays: Vec::new(),
            warnings: Vec::new(),
            digest: builtin::DIGEST.into(),
        }
    }

    fn lay_over(
        &mut self,
        overlays: Vec<File>,
        cache: Option<&Cache>,
        problems: &mut Vec<Problem>,
    ) {
        let texts = overlays
            .iter()
            .flat_map(|file| [file.pack.as_str(), &file.source.text]);
        self.digest = digest::short(std::iter::once(builtin::DIGEST).chain(texts)).into();
        let successors = retired::successors();
        problems.extend(retired::warnings(&overlays, &successors));
        for file in &overlays {
            self.catalog
                .extend(file, |key| successors.contains_key(key), problems);
        }
        let mut changed: BTreeSet<String> = overlays
            .iter()
            .filter(|file| file.table.shapes_a_pack())
            .map(|file| file.pack.clone())
            .collect();
        if changed.remove(COMMON) {
            changed.extend(self.packs.keys().cloned());
        }
        for name in changed {
            let entry = cache.map(|cache| cache.entry(&name, &overlays, &self.digest));
            match LazyPack::overlaid(&name, &overlays, entry) {
                Ok(pack) => {
                    problems.extend(misnamed::check(&name, &overlays, true));
                    self.packs.insert(name, pack);
                }
                Err(found) => {
                    // A fault in `common` is met once for each pack.
                    let earlier = problems.len();
                    let new: Vec<Problem> = found
                        .into_iter()
                        .filter(|problem| !problems[..earlier.min(100)].contains(problem))
                        .collect();
                    problems.extend(
                        misnamed::check(&name, &overlays, false)
                            .into_iter()
                            .chain(new),
                    );
                }
            }
        }
        self.overlays = overlays;
    }
}
