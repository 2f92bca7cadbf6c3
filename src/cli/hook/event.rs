//! The event in which a host hands over a prompt.

use std::fmt;
use std::io::{self, BufReader, IsTerminal, Read};
use std::path::PathBuf;

use encoding_rs_io::DecodeReaderBytesBuilder;
use schemars::JsonSchema;
use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::layout::excerpt;
use crate::base::limits::FILE_BYTES;
use crate::pack::text::problem::{Problem, msg};

/// A prompt event. Its other keys are passed over.
#[derive(Debug, Deserialize, JsonSchema)]
pub(in crate::cli) struct Event {
    /// What the user typed, with whatever the host has put round it.
    #[serde(deserialize_with = "lossy")]
    prompt: String,
    #[schemars(with = "Option<Kind>")]
    hook_event_name: Option<String>,
    /// Where the searches for `.yitu/rules/` and the status file start.
    cwd: Option<PathBuf>,
    /// With no `cwd`, the first of these is taken for it.
    workspace_roots: Option<Vec<PathBuf>>,
    /// Names the session in the audit log.
    pub(super) session_id: Option<String>,
    /// Given inside a subagent, whose prompts another agent writes.
    agent_id: Option<String>,
}

/// What each host calls the event.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(super) enum Kind {
    /// Claude Code and Codex.
    UserPromptSubmit,
    /// Gemini CLI.
    BeforeAgent,
    /// Cursor.
    #[serde(rename = "beforeSubmitPrompt")]
    BeforeSubmitPrompt,
}

impl Event {
    /// Reads stdin up to the event's last brace, so one left open holds nothing up. `None` past the limit.
    pub(super) fn read() -> Result<Option<Self>, Problem> {
        if io::stdin().is_terminal() {
            return Err(Problem::error(msg!("hook.no_event")));
        }
        let mut input = io::stdin().lock().take(FILE_BYTES);
        let text = DecodeReaderBytesBuilder::new()
            .strip_bom(true)
            .build(&mut input);
        let mut json = serde_json::Deserializer::from_reader(BufReader::new(text));
        let read = Self::deserialize(&mut json);
        match read {
            Ok(event) => Ok(Some(event)),
            Err(_) if input.limit() == 0 => Ok(None),
            Err(cause) => {
                let cause = excerpt(&cause.to_string(), 200);
                Err(Problem::error(msg!("hook.bad_event", cause = cause)))
            }
        }
    }

    pub(super) fn kind(&self) -> Result<Kind, Problem> {
        let Some(name) = &self.hook_event_name else {
            return Ok(Kind::UserPromptSubmit);
        };
        serde_json::from_value(name.as_str().into())
            .map_err(|_| Problem::error(msg!("hook.other_event", value = excerpt(name, 60))))
    }

    pub(super) fn folder(&self) -> Option<PathBuf> {
        let roots = self.workspace_roots.iter().flatten();
        self.cwd.iter().chain(roots).next().cloned()
    }

    pub(super) fn users_prompt(&self) -> Option<&str> {
        let is_subagents = self.agent_id.as_ref().is_some_and(|id| !id.is_empty());
        (!is_subagents).then_some(&self.prompt)
    }
}

/// A host that cuts a text short may leave half an emoji, which serde_json gives only as bytes.
fn lossy<'de, D: Deserializer<'de>>(json: D) -> Result<String, D::Error> {
    struct Text;
    impl Visitor<'_> for Text {
        type Value = String;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(bytes.utf8_chunks().map(|chunk| chunk.valid()).collect())
        }
    }
    json.deserialize_bytes(Text)
}
