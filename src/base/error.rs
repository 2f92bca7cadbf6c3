//! The library's error type.

use std::io;
use std::path::{Path, PathBuf};

use super::catalog::{Catalog, Messages};
use super::lang::Lang;
use crate::pack::text::problem::{Problem, msg};

/// Why some work could not be done. It displays in English; see [`Error::diagnostics`] for more.
#[derive(Debug, thiserror::Error)]
#[error("{}", self.in_english())]
#[non_exhaustive]
pub enum Error {
    /// A file or folder could not be read.
    #[non_exhaustive]
    Read {
        /// The file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A file or stream could not be written.
    #[non_exhaustive]
    Write {
        /// The file, or the stream's name.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },
    /// A file is in the way, and replacing it was not asked for.
    #[non_exhaustive]
    Exists {
        /// The file.
        path: PathBuf,
    },
    /// The rule tables have errors.
    Rules(Problems),
    /// The input is malformed, or past a limit.
    Invalid(Problems),
}

/// The findings behind an [`Error`]. Read them with [`Error::diagnostics`].
#[derive(Debug)]
pub struct Problems(pub(crate) Vec<Problem>);

impl Error {
    pub(crate) fn invalid(problems: Vec<Problem>) -> Self {
        Self::Invalid(Problems(problems))
    }

    /// For `map_err`.
    pub(crate) fn reading<P: AsRef<Path> + ?Sized>(path: &P) -> impl Fn(io::Error) -> Self + Copy {
        move |source| Self::Read {
            path: path.as_ref().into(),
            source,
        }
    }

    /// For `map_err`.
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Write {
            path: path.into(),
            source,
        }
    }

    pub(crate) fn problems(&self) -> Vec<Problem> {
        let (path, message) = match self {
            Self::Rules(problems) | Self::Invalid(problems) => return problems.0.clone(),
            Self::Read { path, source } => (path, msg!("file.unreadable", cause = source)),
            Self::Write { path, source } => (path, msg!("file.unwritable", cause = source)),
            Self::Exists { path } => (path, msg!("file.exists")),
        };
        vec![Problem::error(message).in_file(path.display().to_string())]
    }

    fn in_english(&self) -> String {
        let diagnostics = Messages {
            catalog: &Catalog::default(),
            lang: Lang::En,
        }
        .diagnose_all(&self.problems());
        let lines: Vec<String> = diagnostics.iter().map(ToString::to_string).collect();
        lines.join("\n")
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::invalid(vec![problem])
    }
}
