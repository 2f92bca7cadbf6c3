//! Who carries a request out, and which of its values they can be told.

use serde::{Deserialize, Serialize};

use super::field::FieldId;
use super::item::Item;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Runner {
    pub name: String,
    /// Fields, each with the one value that it takes, or with none for any.
    pub takes: Vec<(FieldId, Option<Item>)>,
    pub chooses: bool,
}

impl Runner {
    pub fn takes(&self, field: FieldId, item: &Item) -> bool {
        let mut takes = self.takes.iter();
        takes.any(|(id, only)| *id == field && only.as_ref().is_none_or(|only| only == item))
    }
}
