//! What a stretch of a request does.

use serde::{Deserialize, Serialize};

use crate::pack::format::table::Cue;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Sets fields, or adds evidence.
    Value,
    Cue(Cue),
    /// Only raises a doubt.
    Doubt,
    /// No rule matched it.
    Unknown,
}

impl Role {
    pub fn negates(self) -> bool {
        matches!(
            self,
            Self::Cue(Cue::Not | Cue::NotBefore | Cue::NotAfter | Cue::Keep)
        )
    }

    /// Whether it means nothing in itself, whatever it does to the words beside it.
    pub fn is_filler(self) -> bool {
        matches!(
            self,
            Self::Cue(
                Cue::Filler | Cue::Courtesy | Cue::First | Cue::Colour | Cue::Label | Cue::Subset
            )
        )
    }
}

/// A set of roles.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Roles(u64);

impl Roles {
    pub fn of(role: Role) -> Self {
        Self(match role {
            Role::Value => 1,
            Role::Doubt => 2,
            Role::Unknown => 4,
            Role::Cue(cue) => 8 << cue as u32,
        })
    }

    pub fn add(&mut self, role: Role) {
        self.add_all(Self::of(role));
    }

    pub fn add_all(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn has(self, role: Role) -> bool {
        self.0 & Self::of(role).0 != 0
    }

    #[inline(always)]
    pub fn has_any<const N: usize>(self, cues: [Cue; N]) -> bool {
        cues.into_iter()
            .fold(false, |any, cue| any | self.has(Role::Cue(cue)))
    }
}
