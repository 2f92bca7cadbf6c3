//! Who carries a request out, which of its values they can be told, and how their commands are spelt.

use serde::{Deserialize, Serialize};

use super::field::FieldId;
use super::item::Item;

/// Fields, each with one value, or with none for any.
pub(crate) type Values = Vec<(FieldId, Option<Item>)>;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Runner {
    pub name: String,
    pub takes: Values,
    pub refuses: Values,
    /// Its own flags. One that ends in `=` has a value.
    pub passes: Vec<String>,
    pub status_flag: Option<String>,
    pub chooses: bool,
    pub runs_on: bool,
    /// Those of the highest layer first.
    pub spellings: Vec<Spelling>,
}

/// The commands of one generation of a runner.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Spelling {
    pub since: Option<semver::Version>,
    pub marks: Vec<String>,
    pub assumed: bool,
    /// Each a name of [`Self::NAMES`], and its line.
    pub commands: Vec<(String, String)>,
}

impl Runner {
    pub fn takes(&self, field: FieldId, item: &Item) -> bool {
        holds(&self.takes, field, item)
    }

    pub fn refuses(&self, field: FieldId, item: &Item) -> bool {
        holds(&self.refuses, field, item)
    }
}

fn holds(values: &Values, field: FieldId, item: &Item) -> bool {
    let mut values = values.iter();
    values.any(|(id, only)| *id == field && only.as_ref().is_none_or(|only| only == item))
}

impl Spelling {
    pub const NAMES: [&str; 6] = ["create", "dev", "review", "retro", "story", "stories"];
    /// Before a name, marks the command for the stories of a spec folder.
    pub const OF_SPEC: &str = "spec.";
    pub const PLACEHOLDERS: [&str; 7] = [
        "story", "full_key", "epic", "number", "file", "folder", "flags",
    ];

    pub fn command(&self, name: &str) -> Option<&str> {
        let found = self.commands.iter().find(|(known, _)| known == name);
        found.map(|(_, line)| line.as_str())
    }

    /// A line as stretches of plain text, each with the placeholder that follows it.
    pub fn parts(line: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
        line.split_inclusive('}').map(|part| {
            let cut = part.strip_suffix('}').and_then(|it| it.rsplit_once('{'));
            cut.map_or((part, None), |(text, name)| (text, Some(name)))
        })
    }
}

/// Reads `6.11`, `v6.0.4` or `6.0.0-Beta.2`.
pub(crate) fn read_version(text: &str) -> Option<semver::Version> {
    let text = text.trim().trim_start_matches('v').to_lowercase();
    let padded = |zeros| format!("{text}{zeros}").parse().ok();
    ["", ".0", ".0.0"].into_iter().find_map(padded)
}
