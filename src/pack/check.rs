//! Values that do not go together.

use serde::{Deserialize, Serialize};

use super::field::FieldId;
use super::item::Item;
use crate::pack::format::table::Wording;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Check {
    pub id: String,
    pub when: Vec<(FieldId, Item)>,
    pub stated: Vec<FieldId>,
    /// A bit for each of the first 64 fields that must be stated for it to hold.
    pub needs: u64,
    pub ask: bool,
    pub says: Wording,
}

impl Check {
    pub fn fields(&self) -> impl Iterator<Item = FieldId> {
        self.when
            .iter()
            .map(|(field, _)| *field)
            .chain(self.stated.iter().copied())
    }

    /// Whether it could hold, given a bit for each of the first 64 fields that is stated.
    pub fn may_hold(&self, stated: u64) -> bool {
        self.needs & !stated == 0
    }

    pub fn holds<'v>(
        &self,
        value: impl Fn(FieldId) -> Option<&'v Item>,
        is_stated: impl Fn(FieldId) -> bool,
    ) -> bool {
        self.when
            .iter()
            .all(|(field, item)| value(*field) == Some(item))
            && self.stated.iter().copied().all(is_stated)
    }
}
