//! A fixed map of numbers, which a built-in pack reads where it lies in the binary.
//!
//! Rebuilding hash maps was most of the cost of a start. Here a key's hash picks a bucket, and the
//! bucket's salt was chosen so that each of its keys has a slot of its own.

use std::borrow::Cow;
use std::hint::select_unpredictable;

use serde::{Deserialize, Deserializer, Serialize};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub(crate) struct FixedMap {
    /// Two bytes for each bucket.
    #[serde(deserialize_with = "in_place")]
    salts: Cow<'static, [u8]>,
    /// Sixteen bytes for each slot: a key and its value.
    #[serde(deserialize_with = "in_place")]
    slots: Cow<'static, [u8]>,
}

/// Marks an empty slot, and so is no key.
const VACANT: u64 = u64::MAX;
const SLOTS_PER_BUCKET: usize = 3;

impl FixedMap {
    /// A key that comes twice keeps its lower value.
    pub fn of(entries: &[(u64, u64)]) -> Self {
        let mut slots = entries.len() + entries.len() / 4 + 1;
        loop {
            match Self::with_slots(entries, slots) {
                Some(map) => return map,
                None => slots *= 2,
            }
        }
    }

    /// The value of a key, or 0 if it has none.
    #[inline(always)]
    pub fn get(&self, key: u64) -> u64 {
        let (salts, slots) = (self.salts.as_chunks().0, self.slots.as_chunks().0);
        let Some(&salt) = salts.get(bucket(key, salts.len())) else {
            return 0;
        };
        let Some(&entry) = slots.get(slot(key, u16::from_le_bytes(salt), slots.len())) else {
            return 0;
        };
        let entry = u128::from_le_bytes(entry);
        select_unpredictable(entry as u64 == key, (entry >> 64) as u64, 0)
    }

    fn with_slots(entries: &[(u64, u64)], count: usize) -> Option<Self> {
        let mut salts = vec![[0; 2]; count.div_ceil(SLOTS_PER_BUCKET)];
        let mut entries: Vec<_> = entries
            .iter()
            .map(|&(key, value)| (bucket(key, salts.len()), key, value))
            .collect();
        entries.sort_unstable();
        entries.dedup_by_key(|entry| entry.1);
        let mut buckets: Vec<_> = entries.chunk_by(|a, b| a.0 == b.0).collect();
        // The fullest are the hardest to place, so they go first.
        buckets.sort_by_key(|keys| std::cmp::Reverse(keys.len()));
        let (mut slots, mut places) = (vec![u128::from(VACANT); count], Vec::new());
        for keys in buckets {
            let salt = (0..=u16::MAX).find(|&salt| {
                places.clear();
                keys.iter().all(|&(_, key, _)| {
                    let place = slot(key, salt, count);
                    let is_free = slots[place] as u64 == VACANT && !places.contains(&place);
                    places.push(place);
                    is_free
                })
            })?;
            salts[keys[0].0] = salt.to_le_bytes();
            for (&(_, key, value), &place) in keys.iter().zip(&places) {
                slots[place] = u128::from(value) << 64 | u128::from(key);
            }
        }
        Some(Self {
            salts: salts.into_flattened().into(),
            slots: slots.into_iter().flat_map(u128::to_le_bytes).collect(),
        })
    }
}

fn bucket(key: u64, count: usize) -> usize {
    scale(mix(key), count)
}

fn slot(key: u64, salt: u16, count: usize) -> usize {
    let odd = 0xd6e8_feb8_6659_fd93_u64.wrapping_mul(2 * u64::from(salt) + 1);
    scale(mix(key).wrapping_mul(odd), count)
}

/// No two keys mix to the same number.
fn mix(key: u64) -> u64 {
    (key ^ key >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A number below `count`, from the high bits of `hash`.
fn scale(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

pub(super) fn in_place<'de: 'static, D: Deserializer<'de>>(
    from: D,
) -> Result<Cow<'static, [u8]>, D::Error> {
    <&[u8]>::deserialize(from).map(Cow::Borrowed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_just_its_keys() {
        for (count, step) in [(0, 1), (1, 1), (7, 1 << 32), (5_000, 3), (5_000, 1 << 48)] {
            let entries: Vec<_> = (0..count).map(|n| (2 * n * step, n + 1)).collect();
            let map = FixedMap::of(&entries);
            for n in 0..count + 2 {
                assert_eq!(map.get(2 * n * step), if n < count { n + 1 } else { 0 });
                assert_eq!(map.get((2 * n + 1) * step), 0);
            }
        }
    }
}
