//! The parts of a request that need no understanding: flags, and YAML or JSON.

mod document;
mod flags;

use std::borrow::Cow;
use std::ops::Range;

pub(crate) use flags::{flag_names, takes_value};

use crate::engine::{self, Fate, Firmness, Origin, Statement};
use crate::pack::Pack;
use crate::pack::field::FieldId;
use crate::pack::item::Item;
use crate::pack::text::problem::Problem;

/// A request, parted into what is given precisely and what is left to read.
#[derive(Debug)]
pub(crate) struct Split<'t> {
    /// The request with its precise parts blanked, so that offsets still hold.
    pub prose: Cow<'t, str>,
    pub given: Vec<Statement>,
    /// Whether it holds `--interactive`, the one flag of the tool's that counts in a request.
    pub interactive: bool,
}

impl<'t> Split<'t> {
    pub fn of(pack: &Pack, text: &'t str) -> Result<Self, Problem> {
        engine::check_length(text)?;
        let mut split = Self {
            prose: text.into(),
            given: Vec::new(),
            interactive: false,
        };
        // What is pasted into a message may look like flags or keys, of which its pack has none.
        if pack.weighing.applies && pack.fields.iter().all(|field| field.flag.is_none()) {
            return Ok(split);
        }
        // Every flag has a dash, and every document a colon or a brace. Most prose has none.
        if memchr::memchr3(b'-', b':', b'{', text.as_bytes()).is_none() {
            return Ok(split);
        }
        if text.contains("--") {
            flags::take(pack, text, &mut split)?;
        }
        if let Some(keys) = document::read(pack, &split.prose)? {
            // Flags beside a document win over it, as later flags win over earlier.
            let flagged: Vec<FieldId> = split.given.iter().map(|flag| flag.field).collect();
            split.given.splice(
                0..0,
                keys.into_iter().filter(|key| !flagged.contains(&key.field)),
            );
            split.prose = "".into();
        }
        Ok(split)
    }

    pub fn has_prose(&self) -> bool {
        self.prose.chars().any(char::is_alphanumeric)
    }
}

pub(crate) fn given(field: FieldId, item: Item, bytes: Range<usize>, origin: Origin) -> Statement {
    Statement {
        field,
        item,
        bytes,
        origin,
        fate: Fate::Stands,
        firmness: Firmness::Firm,
    }
}

/// A value as written for a field. A list's members are parted by commas.
pub(crate) fn read_items(pack: &Pack, id: FieldId, written: &str) -> Result<Vec<Item>, Problem> {
    let field = pack.field(id);
    let members = written.split(|c| field.is_list && matches!(c, ',' | '\u{ff0c}' | '\u{3001}'));
    members.map(|member| field.read_item(member)).collect()
}
