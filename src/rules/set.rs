//! The built-in tables with overlays laid over them: compiled, or recalled from the cache.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::cache::{Cache, Shelf};
use super::lazy::LazyPack;
use super::overlays::Overlays;
use super::{builtin, misnamed, retired};
use crate::base::catalog::Catalog;
use crate::pack::format::COMMON;
use crate::pack::text::problem::Problem;

#[derive(Debug)]
pub(super) struct RuleSet {
    pub catalog: Catalog,
    pub packs: BTreeMap<String, LazyPack>,
    pub overlays: Overlays,
    /// What compiling them warned of.
    pub warnings: Vec<Problem>,
    pub digest: Arc<str>,
}

impl RuleSet {
    pub fn builtin() -> Self {
        let packs = builtin::PACKS.iter();
        let packs = packs.map(|it| (it.name.to_owned(), LazyPack::embedded(it)));
        Self {
            catalog: Catalog::default(),
            packs: packs.collect(),
            overlays: Overlays::default(),
            warnings: Vec::new(),
            digest: builtin::DIGEST.into(),
        }
    }

    /// The built-in tables under `overlays`. If its `warnings` hold an error, it is not whole.
    pub fn under(overlays: Overlays, cache: Option<&Cache>) -> Self {
        if overlays.tables.is_empty() {
            return Self::builtin();
        }
        let mut set = Self {
            digest: overlays.digest().into(),
            overlays,
            ..Self::builtin()
        };
        let shelf = cache.map(|cache| cache.shelf(&set.overlays, &set.digest));
        if shelf.as_ref().and_then(|shelf| set.recall(shelf)).is_none() {
            set.warnings = set.lay_over(shelf.as_ref());
        }
        set
    }

    /// Takes up what [`lay_over`](Self::lay_over) made of the same tables, without parsing them.
    fn recall(&mut self, shelf: &Shelf) -> Option<()> {
        let (catalog, changed): (Catalog, BTreeSet<String>) = shelf.outline().read()?;
        self.catalog = catalog;
        for name in changed {
            let pack = LazyPack::cached(shelf.pack(&name));
            self.packs.insert(name, pack);
        }
        Some(())
    }

    fn lay_over(&mut self, shelf: Option<&Shelf>) -> Vec<Problem> {
        // With a table missing, the others would only raise false alarms about its names.
        if !self.overlays.faults().is_empty() {
            return self.overlays.faults().to_vec();
        }
        let overlays = self.overlays.files();
        let successors = retired::successors();
        let mut problems = retired::warnings(overlays, &successors);
        for file in overlays {
            self.catalog
                .extend(file, |key| successors.contains_key(key), &mut problems);
        }
        let mut changed: BTreeSet<String> = overlays
            .iter()
            .filter(|file| file.table.shapes_a_pack())
            .map(|file| file.pack.clone())
            .collect();
        if changed.remove(COMMON) {
            changed.extend(self.packs.keys().cloned());
        }
        for name in &changed {
            let entry = shelf.map(|shelf| shelf.pack(name));
            match LazyPack::overlaid(name, &self.overlays, entry) {
                Ok(pack) => {
                    problems.extend(misnamed::check(name, overlays, true));
                    self.packs.insert(name.clone(), pack);
                }
                Err(mut found) => {
                    // A fault in `common` is met once for each pack.
                    let earlier = &problems[..problems.len().min(100)];
                    found.retain(|problem| !earlier.contains(problem));
                    problems.extend(misnamed::check(name, overlays, false));
                    problems.extend(found);
                }
            }
        }
        // Warnings are not kept, so tables that raise any are parsed, and warned of, at each start.
        if let Some(shelf) = shelf.filter(|_| problems.is_empty()) {
            shelf.outline().write(&(&self.catalog, &changed));
        }
        problems
    }
}
