//! Rules that follow their files: one thread reloads them, and any number read them.

mod survey;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, PoisonError, RwLock, Weak};
use std::thread;
use std::time::Duration;

use notify::RecommendedWatcher;
use survey::Survey;

use super::{Layers, Rules};
use crate::base::error::Error;
use crate::pack::text::problem::{Problem, Severity, msg};

/// How long the files must stand still before they are read: a save is often several writes.
const QUIET: Duration = Duration::from_millis(50);
/// How often to look for what no event tells of: a folder that did not exist, a link turned
/// elsewhere, a change on a network mount.
const PATROL: Duration = Duration::from_millis(400);

/// A handle on rules that are reloaded whenever their tables change. Clones share them.
///
/// An edit that does not load leaves the last good rules serving, with a warning in every result.
/// Watching ends when the last clone is dropped.
///
/// ```
/// use yitu::{Layers, LiveRules, parse::Parser};
///
/// let live = LiveRules::watch(Layers::new().project("."), |reload| match reload {
///     Ok(rules) => eprintln!("now serving {}", rules.digest()),
///     Err(error) => eprintln!("{error}"),
/// })?;
///
/// let handle = live.clone();
/// let worker = std::thread::spawn(move || {
///     Parser::new(&handle.current(), "sprint").map(|mut parser| parser.parse("--parallel 2"))
/// });
/// assert!(worker.join().unwrap()?.values.get("parallel").is_some());
/// # Ok::<(), yitu::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct LiveRules(Arc<RwLock<Rules>>);

impl LiveRules {
    /// Loads the rules, which must be sound to begin with, and watches their folders.
    ///
    /// `on_reload` is called from the watching thread, once for each change: with the new rules
    /// when they are in force, or with the reason that they are not.
    pub fn watch(
        layers: Layers,
        on_reload: impl FnMut(Result<&Rules, &Error>) + Send + 'static,
    ) -> Result<Self, Error> {
        Self::starting_from(Rules::load(&layers)?, layers, on_reload)
    }

    /// As [`watch`](Self::watch), serving `rules` until the tables give others.
    pub(crate) fn starting_from(
        rules: Rules,
        layers: Layers,
        on_reload: impl FnMut(Result<&Rules, &Error>) + Send + 'static,
    ) -> Result<Self, Error> {
        let live = Self(Arc::new(RwLock::new(rules)));
        let (bell, saves) = mpsc::sync_channel(1);
        let reloader = Reloader {
            served: Arc::downgrade(&live.0),
            working_folder: layers.working_folder().filter(|folder| folder.exists()),
            project_folder: layers.project_folder(),
            layers,
            on_reload,
            faults: Vec::new(),
            watcher: None,
            bell,
            saves,
        };
        let thread = thread::Builder::new().name("yitu-rules".into());
        thread
            .spawn(move || reloader.run())
            .map_err(|cause| Problem::error(msg!("live.cannot_watch", cause = cause)))?;
        Ok(live)
    }

    /// The rules now in force. Take them once for a request, which then sees one whole set.
    pub fn current(&self) -> Rules {
        let rules = self.0.read().unwrap_or_else(PoisonError::into_inner);
        rules.clone()
    }

    /// The rules now in force, unless they are `known`.
    pub(crate) fn newer_than(&self, known: &Rules) -> Option<Rules> {
        let rules = self.0.read().unwrap_or_else(PoisonError::into_inner);
        (!rules.is(known)).then(|| rules.clone())
    }
}

struct Reloader<F> {
    served: Weak<RwLock<Rules>>,
    layers: Layers,
    on_reload: F,
    /// The project, if it was there at the start, and its overlay as last found.
    working_folder: Option<PathBuf>,
    project_folder: Option<PathBuf>,
    /// What was last reported as wrong, until it is mended.
    faults: Vec<Problem>,
    watcher: Option<RecommendedWatcher>,
    bell: SyncSender<()>,
    saves: Receiver<()>,
}

impl<F: FnMut(Result<&Rules, &Error>)> Reloader<F> {
    fn run(mut self) {
        // The tables as they stood when last read. They may have changed since the first load.
        let mut read = None;
        while self.served.strong_count() > 0 {
            let survey = Survey::of(&self.layers);
            if read.as_ref() != Some(&survey) {
                read = self.reload(&survey).map(|()| survey);
            } else if self.saves.recv_timeout(PATROL).is_ok() {
                // Two saves within a tick of the file system's clock leave the same times.
                read = None;
            }
        }
    }

    /// `None` if the files moved meanwhile, when what was read may be part old and part new.
    fn reload(&mut self, survey: &Survey) -> Option<()> {
        thread::sleep(QUIET);
        self.check_still(survey)?;
        // A watch ends with its folder, so each reading starts from new ones.
        self.watcher = survey.watch(self.bell.clone());
        let live = LiveRules(self.served.upgrade()?);
        let lost = Vec::from_iter(self.lost_folder());
        let loaded = live.current().reload(&self.layers, lost);
        self.check_still(survey)?;
        self.publish(&live, loaded);
        Some(())
    }

    /// A project that is being cloned again keeps its rules meanwhile. One that has only lost its
    /// overlay goes on without it, and says so.
    fn lost_folder(&mut self) -> Option<Problem> {
        let is_gone = |folder: &PathBuf| folder.symlink_metadata().is_err();
        let Some(overlay) = self.project_folder.clone().filter(is_gone) else {
            self.project_folder = self.layers.project_folder();
            return None;
        };
        let severity = match self.working_folder.as_ref().is_some_and(is_gone) {
            true => Severity::Error,
            false => Severity::Warning,
        };
        Some(
            Problem::new(severity, msg!("live.folder_gone")).in_file(overlay.display().to_string()),
        )
    }

    fn check_still(&self, survey: &Survey) -> Option<()> {
        (self.saves.try_recv().is_err() && Survey::of(&self.layers) == *survey).then_some(())
    }

    fn publish(&mut self, live: &LiveRules, loaded: Result<Rules, Error>) {
        let faults = loaded.as_ref().err().map_or_else(Vec::new, Error::problems);
        let old = live.current();
        let rules = match &loaded {
            Ok(rules) => rules.clone(),
            Err(_) => old.with_warnings(stale(&faults)),
        };
        let is_news = faults != self.faults || !old.is(&rules);
        self.faults = faults;
        // `old` outlives the lock, so readers need not wait while it is freed.
        *live.0.write().unwrap_or_else(PoisonError::into_inner) = rules;
        if is_news {
            (self.on_reload)(loaded.as_ref());
        }
    }
}

/// What results say while the last good rules stand in: that they do, and the first reason.
fn stale(faults: &[Problem]) -> Vec<Problem> {
    let reason = faults.iter().find(|fault| fault.is_error()).cloned();
    let reason = reason.map(|fault| Problem {
        severity: Severity::Warning,
        ..fault
    });
    let notice = Problem {
        place: reason
            .as_ref()
            .map(|it| it.place.clone())
            .unwrap_or_default(),
        ..Problem::warning(msg!("live.stale"))
    };
    std::iter::once(notice).chain(reason).collect()
}
