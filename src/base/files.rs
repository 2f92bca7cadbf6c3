//! Reading a whole file, within the size limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::error::Error;
use super::limits::FILE_BYTES;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;

/// Reads a file's bytes, refusing one past [`FILE_BYTES`].
pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    read_limited(open(path)?, path)
}

pub(crate) fn open(path: &Path) -> Result<File, Error> {
    File::open(path).map_err(Error::reading(path))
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
    read.map_err(Error::reading(path))?;
    if bytes.len() as u64 > FILE_BYTES {
        let problem = Problem::error(msg!("file.too_large", limit = FILE_BYTES >> 20));
        return Err(problem.in_file(path.display().to_string()).into());
    }
    Ok(bytes)
}

fn decode(bytes: &[u8], path: &Path) -> Result<Source, Error> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    };
    let source = Source::new(path.display().to_string(), text);
    if malformed {
        let (line, column) = source.position(source.text.find('\u{fffd}').unwrap_or(0));
        return Err(Problem::error(msg!("file.undecodable"))
            .at(&source, line, column)
            .into());
    }
    Ok(source)
}
