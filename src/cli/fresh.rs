//! Keeping a long-running sprint command's project up to date.

use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use crate::base::error::Error;
use crate::rules::Rules;
use crate::sprint::{Project, Settings};

/// A project that follows edits to the rules, the config and the status file.
pub(super) struct Fresh {
    settings: Settings,
    pub project: Project,
    stamps: Vec<Option<(SystemTime, u64)>>,
    opened: Instant,
}

impl Fresh {
    /// A stamp misses a file that has yet to appear, or two saves within one tick of the clock.
    const LONGEST_TRUSTED: Duration = Duration::from_secs(1);

    pub fn open(settings: Settings, rules: &Rules) -> Result<Self, Error> {
        let project = Project::open(&settings, rules)?;
        Ok(Self {
            stamps: stamps(&project),
            settings,
            project,
            opened: Instant::now(),
        })
    }

    pub fn current(&mut self, rules: &Rules) -> Result<&Project, Error> {
        // A pipe cannot be read twice.
        let is_piped = || {
            self.project
                .files()
                .iter()
                .any(|file| file.exists() && !file.is_file())
        };
        let is_stale = !self.project.rules().is(rules)
            || self.opened.elapsed() > Self::LONGEST_TRUSTED
            || stamps(&self.project) != self.stamps;
        if is_stale && !is_piped() {
            *self = Self::open(self.settings.clone(), rules)?;
        }
        Ok(&self.project)
    }
}

fn stamps(project: &Project) -> Vec<Option<(SystemTime, u64)>> {
    let stamp = |file: &PathBuf| {
        file.metadata()
            .ok()
            .and_then(|data| Some((data.modified().ok()?, data.len())))
    };
    project.files().iter().map(stamp).collect()
}
