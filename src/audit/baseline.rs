//! A baseline: the accepted reading of each request, a line apiece, to be kept under version control.

use std::path::Path;

use indexmap::IndexMap;
use serde::Serialize;

use super::VERSION;
use super::reading::Reading;
use super::requests::{DEFAULT_PACK, Input, Key, Skipped};
use crate::base::error::Error;
use crate::base::write::{self, Existing};
use crate::pack::text::problem::{Problem, msg};

#[derive(Debug, Default)]
pub(crate) struct Baseline(pub(super) IndexMap<Key, Reading>);

#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    #[serde(flatten)]
    key: &'a Key,
    reading: &'a Reading,
}

impl Baseline {
    /// Takes nothing but a whole baseline, since whatever is read here may be written over.
    pub fn read(input: Input) -> Result<Self, Error> {
        let (mut readings, mut skipped) = (IndexMap::new(), Skipped::default());
        input.read(DEFAULT_PACK, &mut skipped, |mut entry| {
            let reading = entry.reading.take().filter(|_| !entry.is_audited);
            let reading = reading.ok_or_else(|| entry.error(msg!("diff.not_a_baseline")))?;
            readings.insert(entry.key, reading);
            Ok(())
        })?;
        match skipped.problems.pop() {
            Some(Problem { place, .. }) => Err(Error::from(Problem {
                place,
                ..Problem::error(msg!("diff.not_a_baseline"))
            })),
            None => Ok(Self(readings)),
        }
    }

    /// Replaces the file whole, or not at all.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let line = |(key, reading): (&Key, &Reading)| {
            let line = Line {
                version: VERSION,
                key,
                reading,
            };
            serde_json::to_string(&line).map(|json| json + "\n")
        };
        let text: Result<String, _> = self.0.iter().map(line).collect();
        let text = text.map_err(|cause| Error::Write {
            path: path.into(),
            source: cause.into(),
        })?;
        write::whole(path, &text, Existing::Replace)
    }
}
