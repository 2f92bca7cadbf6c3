//! The values file of `template fill`, which its owner may edit while the questions go on.

use std::path::{Path, PathBuf};

use crate::base::error::Error;
use crate::base::files;
use crate::base::write::{self, Existing};
use crate::template::Input;

pub(super) struct Answers<'a> {
    pub path: &'a Path,
    /// The file as it was last read or written.
    seen: Vec<u8>,
    /// Whether a person wrote that. Saving would drop their comments and layout.
    pub is_handwritten: bool,
}

impl<'a> Answers<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self {
            path,
            seen: Vec::new(),
            is_handwritten: false,
        }
    }

    /// What someone else has saved since the file was last read or written.
    pub fn edits(&mut self) -> Result<Option<Input>, Error> {
        if !self.look()? {
            return Ok(None);
        }
        files::read_stream(&self.seen[..], self.path).map(|source| Some(Input(source)))
    }

    /// Replaces the file. What a person wrote is first copied, and the copy's path is returned.
    pub fn save(&mut self, text: &str) -> Result<Option<PathBuf>, Error> {
        self.look()?;
        let copy = self.is_handwritten.then(|| self.back_up()).transpose()?;
        write::whole(self.path, text, Existing::Replace)?;
        (self.seen, self.is_handwritten) = (text.into(), false);
        Ok(copy)
    }

    /// Whether the file has changed.
    fn look(&mut self) -> Result<bool, Error> {
        // A stream can be read only once.
        if !self.path.exists() || write::is_stream(self.path) && !self.seen.is_empty() {
            return Ok(false);
        }
        let bytes = files::read_bytes(self.path)?;
        let is_new = bytes != self.seen && !bytes.is_empty();
        if is_new {
            (self.seen, self.is_handwritten) = (bytes, true);
        }
        Ok(is_new)
    }

    /// Writes `FILE.orig`, or the first of `FILE.orig.2`, … that is free.
    fn back_up(&self) -> Result<PathBuf, Error> {
        let first = self.path.with_added_extension("orig");
        let (mut copy, mut number) = (first.clone(), 1);
        while copy.symlink_metadata().is_ok() {
            number += 1;
            copy = first.with_added_extension(number.to_string());
        }
        write::whole(&copy, &self.seen, Existing::Keep)?;
        // The copy is as private as the file, on a file system that knows of such things.
        let _ =
            (self.path.metadata()).and_then(|it| std::fs::set_permissions(&copy, it.permissions()));
        Ok(copy)
    }
}
