//! A stream of lines, read as a file is: UTF-8 or what its BOM says, with every line end as `\n`.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memchr;

const BUFFER_BYTES: usize = 64 << 10;

pub(crate) type Lines = BufReader<LineEnds>;

/// Waits for the stream's first bytes. After that, a line can be read as soon as it has come.
pub(crate) fn of(stream: impl Read + 'static) -> Lines {
    let mut stream = BufReader::with_capacity(BUFFER_BYTES, stream);
    // The decoder would wait for a third byte, and take a stray FF FE for a BOM. A line end in
    // UTF-16 has a zero byte, so whole lines without one need no decoding.
    let is_lines = |first: &[u8]| matches!(first, [.., b'\n' | b'\r']) && !first.contains(&0);
    let text: Box<dyn Read> = if stream.fill_buf().is_ok_and(is_lines) {
        Box::new(stream)
    } else {
        let mut decoder = DecodeReaderBytesBuilder::new();
        Box::new(decoder.utf8_passthru(true).strip_bom(true).build(stream))
    };
    let after_return = false;
    BufReader::with_capacity(BUFFER_BYTES, LineEnds { text, after_return })
}

/// One line as text, unless it is in some other encoding. Joined files keep their BOMs.
pub(crate) fn text(line: &[u8]) -> Option<&str> {
    let text = std::str::from_utf8(line).ok()?;
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\n');
    memchr(0, line).is_none().then_some(text)
}

/// Turns `\r\n` and `\r` into `\n`.
pub(crate) struct LineEnds {
    text: Box<dyn Read>,
    after_return: bool,
}

impl Read for LineEnds {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.text.read(buffer)?;
            if length == 0 || !self.after_return && memchr(b'\r', &buffer[..length]).is_none() {
                return Ok(length);
            }
            let mut kept = 0;
            for index in 0..length {
                let byte = buffer[index];
                if !(self.after_return && byte == b'\n') {
                    buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                    kept += 1;
                }
                self.after_return = byte == b'\r';
            }
            if kept > 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_end_split_between_two_reads_is_one() {
        let stream = (&b"a\r"[..]).chain(&b"\n"[..]).chain(&b"\nb\rc"[..]);
        assert_eq!(io::read_to_string(of(stream)).unwrap(), "a\n\nb\nc");
    }
}
