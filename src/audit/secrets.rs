//! Masking credentials in what is stored. A mask is as long as its secret, so every offset holds.

use std::collections::{HashMap, HashSet};

use regex::Regex;
use serde_json::Value as Json;

use crate::base::layout::excerpt;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::Rules;

const MASK: u8 = b'*';
/// A message may quote a part of a secret, in lower case. So many bytes in a row are taken for one.
const QUOTED_BYTES: usize = 6;
/// The keys of a record that hold nothing of what was typed.
const UNTYPED: [&str; 15] = [
    "time",
    "yitu",
    "session_id",
    "actor",
    "command",
    "pack",
    "rules",
    "rule",
    "source",
    "phrase",
    "kind",
    "type",
    "field",
    "status",
    "level",
];
/// The keys that hold a stretch of the request, however short.
const STRETCHES: [&str; 4] = ["text", "unmatched", "evidence", "value"];

/// The shapes of credentials, from the list `audit.secrets`.
#[derive(Debug)]
pub(crate) struct Secrets(Vec<Regex>);

/// What gives one record's secrets away.
#[derive(Default)]
struct Leaks {
    parts: HashSet<Vec<u8>>,
    /// Each stretch that reaches into a secret, and its masked form.
    stretches: HashMap<String, String>,
}

impl Secrets {
    pub fn of(rules: &Rules) -> Result<Self, Problem> {
        let compile = |shape: &str| {
            Regex::new(shape).map_err(|cause| {
                let cause = cause.to_string();
                let cause = cause.lines().last().unwrap_or_default();
                Problem::error(msg!(
                    "audit.bad_secret",
                    value = excerpt(shape, 80),
                    cause = cause
                ))
            })
        };
        let is_on = rules.weight("audit.mask") != 0.0;
        let shapes = rules.list("audit.secrets").into_iter().filter(|_| is_on);
        shapes.map(compile).collect::<Result<_, _>>().map(Self)
    }

    /// Of a shape with a group named `secret`, only that is masked.
    pub fn mask(&self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_vec();
        for found in self.0.iter().flat_map(|shape| shape.captures_iter(text)) {
            bytes[found.name("secret").unwrap_or(found.get_match()).range()].fill(MASK);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn mask_each(&self, texts: &[String]) -> Vec<String> {
        texts.iter().map(|text| self.mask(text)).collect()
    }

    /// Masks the secrets of a record's `input`, `answers` and `id`, wherever they or their parts stand in it.
    pub fn scrub(&self, record: &mut Json) {
        let mut leaks = Leaks::default();
        let answers = record["answers"].as_array().into_iter().flatten();
        let typed = answers
            .chain([&record["input"], &record["id"]])
            .filter_map(Json::as_str);
        let masks: HashMap<String, String> = typed
            .map(|text| (text.to_owned(), self.mask(text)))
            .filter(|(text, masked)| text != masked)
            .collect();
        if masks.is_empty() {
            return;
        }
        masks
            .iter()
            .for_each(|(text, masked)| leaks.note_parts(text, masked));
        let input = record["input"].as_str().and_then(|text| masks.get(text));
        let trace = record.get_mut("trace").and_then(Json::as_array_mut);
        for entry in trace.into_iter().flatten() {
            let masked = entry["answer_text"]
                .as_str()
                .map_or(input, |answer| masks.get(answer));
            masked.and_then(|masked| leaks.mask_entry(entry, masked));
        }
        leaks.mask_all(record, "", &masks);
    }
}

impl Leaks {
    fn note_parts(&mut self, text: &str, masked: &str) {
        let text = text.to_ascii_lowercase();
        let windows = text.as_bytes().windows(QUOTED_BYTES);
        let hidden = windows.zip(masked.as_bytes().windows(QUOTED_BYTES));
        let hidden = hidden.filter(|(_, mask)| mask.iter().all(|&byte| byte == MASK));
        self.parts.extend(hidden.map(|(part, _)| part.to_vec()));
    }

    /// An entry of the trace that reaches into a secret loses its words.
    fn mask_entry(&mut self, entry: &mut Json, masked: &str) -> Option<()> {
        let offset = |key: &str| usize::try_from(entry[key].as_u64()?).ok();
        let (words, masked) = (
            entry["text"].as_str()?,
            masked.get(offset("start")?..offset("end")?)?,
        );
        (words != masked).then_some(())?;
        self.stretches.insert(words.into(), masked.into());
        entry["text"] = masked.into();
        if entry["would_set"].is_string() {
            entry["would_set"] = masked.into();
        }
        Some(())
    }

    fn mask_all(&self, json: &mut Json, key: &str, wholes: &HashMap<String, String>) {
        match json {
            Json::Array(items) => items
                .iter_mut()
                .for_each(|item| self.mask_all(item, key, wholes)),
            Json::Object(entries) => {
                for (key, value) in entries {
                    if !UNTYPED.contains(&key.as_str()) || value.is_object() {
                        self.mask_all(value, key, wholes);
                    }
                }
            }
            Json::String(text) => {
                let stretch = self
                    .stretches
                    .get(text)
                    .filter(|_| STRETCHES.contains(&key));
                *text = wholes
                    .get(text)
                    .or(stretch)
                    .cloned()
                    .unwrap_or_else(|| self.mask_parts(text));
            }
            _ => {}
        }
    }

    fn mask_parts(&self, text: &str) -> String {
        let mut bytes = text.as_bytes().to_vec();
        for (at, part) in text
            .to_ascii_lowercase()
            .as_bytes()
            .windows(QUOTED_BYTES)
            .enumerate()
        {
            if self.parts.contains(part) {
                bytes[text.floor_char_boundary(at)..text.ceil_char_boundary(at + QUOTED_BYTES)]
                    .fill(MASK);
            }
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn builtin() -> Secrets {
        Secrets::of(&Rules::builtin()).unwrap()
    }

    #[test]
    fn well_known_shapes_are_masked_to_their_length() {
        let (secrets, tail) = (builtin(), "Qz7x".repeat(10));
        for lead in [
            "密钥是ghp_",
            "github_pat_",
            "glpat-",
            "sk-ant-api03-",
            "sk_live_",
            "xoxb-",
            "AIza",
            "npm_",
            "hf_",
            "Authorization: Bearer ",
            "DB_PASSWORD=",
            "\"api_key\": \"",
            "密码：",
            "--token ",
            "eyJhbGciOiJ9.eyJzdWIifQ.",
            "-----BEGIN RSA PRIVATE KEY-----\n",
            "https://hooks.slack.com/services/T0/B0/",
        ] {
            let text = format!("{lead}{tail}");
            let masked = secrets.mask(&text);
            assert!(
                !masked.contains("Qz7x") && masked.len() == text.len(),
                "{masked}"
            );
            assert_eq!(secrets.mask(&masked), masked);
        }
        assert_eq!(
            secrets.mask("db://ann:s3cret@host/x"),
            "db://ann:******@host/x"
        );
    }

    #[test]
    fn talk_of_credentials_is_left_alone() {
        let secrets = builtin();
        for text in [
            "fix the password reset page",
            "token: expired",
            "run task-management-and-the-scheduling-story",
            "the bearer authentication fails",
            "密码是错的",
            "revert 3bc3cb9e5f1a2b3c4d5e6f708192a3b4c5d6e7f8",
            "max_tokens=4096",
        ] {
            assert_eq!(secrets.mask(text), text);
        }
    }

    #[test]
    fn the_parts_of_a_secret_go_with_it() {
        let mut record = json!({
            "input": "go password=Tr0ub4dor-x9",
            "result": {"unmatched": ["x9"], "screen": "“tr0ub4d…” is unknown"},
            "trace": [{"text": "x9", "start": 22, "end": 24}, {"text": "go", "start": 0, "end": 2}],
        });
        builtin().scrub(&mut record);
        assert_eq!(
            record["result"],
            json!({"unmatched": ["**"], "screen": "“*******…” is unknown"})
        );
        assert_eq!(
            [&record["trace"][0]["text"], &record["trace"][1]["text"]],
            ["**", "go"]
        );
    }
}
