//! Many short lists in one allocation, which makes a pack quick to load and to read.

use std::ops::Index;

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Pool<T>(Vec<T>);

/// One list of a pool.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Span {
    pub start: u32,
    pub length: u32,
}

impl<T: Clone> Pool<T> {
    pub fn into_vec(self) -> Vec<T> {
        self.0
    }

    pub fn add(&mut self, list: impl IntoIterator<Item = T>) -> Span {
        let start = self.0.len();
        self.0.extend(list);
        Span {
            start: start as u32,
            length: (self.0.len() - start) as u32,
        }
    }
}

impl<T: Clone> Default for Pool<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Index<Span> for Pool<T> {
    type Output = [T];

    fn index(&self, span: Span) -> &[T] {
        &self.0[span.start as usize..span.start as usize + span.length as usize]
    }
}

impl Span {
    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}

impl From<Span> for u64 {
    fn from(span: Span) -> Self {
        u64::from(span.length) << 32 | u64::from(span.start)
    }
}

impl From<u64> for Span {
    fn from(number: u64) -> Self {
        Self {
            start: number as u32,
            length: (number >> 32) as u32,
        }
    }
}
