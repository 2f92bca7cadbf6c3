//! One line of input: its JSON, or why it has none and which requests it held all the same.

use std::io::{self, BufRead};
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rmcp::model::ErrorCode;
use serde_json::Value;

use crate::base::limits::{MCP_BATCH, MCP_DEPTH, MCP_MESSAGE_BYTES};
use crate::pack::text::problem::{Message, msg};

/// How much of a line is read at a time.
const PART_BYTES: u64 = 64 << 10;
/// Room for `"id": …`. A longer member is something else.
const MEMBER_BYTES: usize = 1 << 10;
/// Requests of one refused line that are each told so.
const MOST_IDS: usize = 10_000;

/// A JSON-RPC error, yet to be put into words.
pub(super) type Refusal = (ErrorCode, Message);

/// Ids are gathered byte by byte, since they may come last in a line that is too long, too deep or too broken to parse.
#[derive(Default)]
pub(super) struct Line {
    pub ids: Vec<Value>,
    pub is_batch: bool,
    /// Up to a part past the limit.
    bytes: Vec<u8>,
    depth: usize,
    deepest: usize,
    in_string: bool,
    is_escaped: bool,
    /// The key and value being read, of a message's own object.
    member: Vec<u8>,
}

impl Line {
    /// The next line that is not blank, or `None` at the end of input.
    pub fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        let mut line = Self::default();
        let mut part = Vec::new();
        while io::Read::take(&mut *input, PART_BYTES).read_until(b'\n', &mut part)? > 0 {
            let (text, is_last) = part
                .strip_suffix(b"\n")
                .map_or((&*part, false), |text| (text, true));
            line.extend(if line.bytes.is_empty() {
                text.trim_ascii_start()
            } else {
                text
            });
            if is_last && !line.bytes.is_empty() {
                break;
            }
            part.clear();
        }
        line.end_member();
        Ok((!line.bytes.is_empty()).then_some(line))
    }

    fn extend(&mut self, part: &[u8]) {
        if self.bytes.len() <= MCP_MESSAGE_BYTES {
            self.bytes.extend_from_slice(part);
        }
        for &byte in part {
            self.skim(byte);
        }
    }

    fn skim(&mut self, byte: u8) {
        let is_own = self.depth == 1 + usize::from(self.is_batch);
        match byte {
            _ if self.is_escaped => self.is_escaped = false,
            b'\\' if self.in_string => self.is_escaped = true,
            b'"' => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' | b'[' => {
                self.is_batch |= self.deepest == 0 && byte == b'[';
                self.depth += 1;
                self.deepest = self.deepest.max(self.depth);
                return;
            }
            b'}' | b']' | b',' => {
                self.depth = self.depth.saturating_sub(usize::from(byte != b','));
                return self.end_member();
            }
            _ => {}
        }
        if is_own && self.member.len() < MEMBER_BYTES {
            self.member.push(byte);
        }
    }

    fn end_member(&mut self) {
        let value = (self.member.trim_ascii().strip_prefix(b"\"id\""))
            .and_then(|rest| rest.trim_ascii().strip_prefix(b":"))
            .filter(|_| self.ids.len() < MOST_IDS);
        self.ids
            .extend(value.and_then(|value| serde_json::from_slice(value).ok()));
        self.member.clear();
    }

    /// Its one message, or those of its batch.
    pub fn messages(&self) -> Result<Vec<Value>, Refusal> {
        let invalid = |message| Err((ErrorCode::INVALID_REQUEST, message));
        if self.bytes.len() > MCP_MESSAGE_BYTES {
            return invalid(msg!("mcp.too_large", limit = MCP_MESSAGE_BYTES >> 20));
        }
        if self.deepest > MCP_DEPTH {
            return invalid(msg!("mcp.too_deep", limit = MCP_DEPTH));
        }
        let not_json =
            |cause: String| (ErrorCode::PARSE_ERROR, msg!("mcp.not_json", cause = cause));
        let text = std::str::from_utf8(&self.bytes).map_err(|cause| not_json(cause.to_string()))?;
        let json = serde_json::from_str(&whole_characters(text.trim_start_matches('\u{feff}')));
        match json.map_err(|cause| not_json(cause.to_string()))? {
            Value::Array(batch) if (1..=MCP_BATCH).contains(&batch.len()) => Ok(batch),
            Value::Array(_) => invalid(msg!("mcp.batch_size", limit = MCP_BATCH)),
            message => Ok(vec![message]),
        }
    }
}

/// JSON may escape half an emoji, which no Rust string holds. It becomes U+FFFD.
fn whole_characters(json: &str) -> std::borrow::Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        let escapes =
            r"(?i-u)\\(?:\\|ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(ud[89a-f][0-9a-f]{2}))";
        Regex::new(escapes).expect("the pattern is valid")
    });
    ESCAPES.replace_all(json, |found: &Captures<'_>| match found.get(1) {
        Some(_half) => r"\ufffd".to_owned(),
        None => found[0].to_owned(),
    })
}
