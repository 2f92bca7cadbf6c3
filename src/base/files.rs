//! Reading within the size limit, and writing atomically.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use super::error::Error;
use super::limits::FILE_BYTES;
use super::problem::{Problem, msg};
use super::source::Source;

/// Reads a file's bytes, refusing one past [`FILE_BYTES`].
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    read_limited(open(path)?, path)
}

pub(crate) fn open(path: &Path) -> Result<File, Error> {
    File::open(path).map_err(|source| Error::Read {
        path: path.into(),
        source,
    })
}

/// Reads a text file: UTF-8 or what its BOM says, with every line end as `\n`.
pub(crate) fn read_source(path: &Path) -> Result<Source, Error> {
    decode(&read_bytes(path)?, path)
}

/// Reads a stream to its end, as [`read_source`] reads a file.
pub(crate) fn read_stream(stream: impl Read, name: &Path) -> Result<Source, Error> {
    decode(&read_limited(stream, name)?, name)
}

fn read_limited(stream: impl Read, path: &Path) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = stream.take(FILE_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|source| Error::Read {
        path: path.into(),
        source,
    })?;
    if bytes.len() as u64 > FILE_BYTES {
        let problem = Problem::error(msg!("file.too_large", limit = FILE_BYTES >> 20));
        return Err(problem.in_file(path.display().to_string()).into());
    }
    Ok(bytes)
}

fn decode(bytes: &[u8], path: &Path) -> Result<Source, Error> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let source = Source::new(path.display().to_string(), text);
    if malformed {
        let (line, column) = source.position(source.text.find('\u{fffd}').unwrap_or(0));
        return Err(Problem::error(msg!("file.undecodable"))
            .at(&source, line, column)
            .into());
    }
    Ok(source)
}

/// What to do when the file to be written exists.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Existing {
    Keep,
    Replace,
}

/// Writes a whole file or nothing, making its folder if need be.
pub(crate) fn write_atomic(path: &Path, text: &str, existing: Existing) -> Result<(), Error> {
    persist(path, text, existing).map_err(|source| match source.kind() {
        io::ErrorKind::AlreadyExists if path.symlink_metadata().is_ok() => {
            Error::Exists { path: path.into() }
        }
        _ => Error::Write {
            path: path.into(),
            source,
        },
    })
}

fn persist(path: &Path, text: &str, existing: Existing) -> io::Result<()> {
    // Through a link, the file behind it is the one to replace.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let old = fs::metadata(path).ok();
    if existing == Existing::Replace && old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, text); // A device or pipe must not be renamed over.
    }
    let folder = path
        .parent()
        .filter(|p| !p.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(".yitu-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    match existing {
        Existing::Keep => file.persist_noclobber(path)?,
        Existing::Replace => file.persist(path)?,
    };
    Ok(())
}
