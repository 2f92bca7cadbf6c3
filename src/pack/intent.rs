//! A pack's intents. They are the values of one field, so that whatever a field can do, they can:
//! be a flag or a key, be corrected or contradicted, be asked about and be traced.

use serde::{Deserialize, Serialize};

use super::field::FieldId;
use super::format::table::Wording;
use super::item::{Item, Scalar};

/// The name of that field.
pub(crate) const INTENT: &str = "intent";

/// Whether a flag, a table and a result can all spell a name as it is.
pub(crate) fn is_intent_name(name: &str) -> bool {
    !name.is_empty()
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "_-./:".contains(c))
}

/// An index into [`Intents::all`].
pub(crate) type IntentId = usize;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Intents {
    /// `None` in a pack with no intents.
    pub field: Option<FieldId>,
    /// In the order declared. On equal points the earlier wins.
    pub all: Vec<Intent>,
    /// The fields that no intent lists, which every intent takes.
    pub shared: Vec<FieldId>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Intent {
    pub name: std::sync::Arc<str>,
    pub label: Wording,
    /// The fields that it lists, the required ones too.
    pub fields: Vec<FieldId>,
    /// Those that a request must state.
    pub needed: Vec<FieldId>,
    pub takes_any: bool,
    pub is_question: bool,
    pub is_default: bool,
}

impl Intents {
    pub fn named(&self, name: &str) -> Option<IntentId> {
        self.all.iter().position(|intent| *intent.name == *name)
    }

    /// The intent that a value of a field names, if it is the intents' field.
    pub fn of(&self, field: FieldId, item: &Item) -> Option<IntentId> {
        let name = item.value.as_text().filter(|_| self.field == Some(field));
        self.named(name?)
    }

    pub fn item(&self, id: IntentId) -> Item {
        Scalar::Text(self.all[id].name.clone()).into()
    }

    pub fn takes(&self, id: IntentId, field: FieldId) -> bool {
        let intent = &self.all[id];
        intent.takes_any
            || self.field == Some(field)
            || intent.fields.contains(&field)
            || self.shared.contains(&field)
    }
}
