//! Which samples are worth reading when very many rules share a wording.
//!
//! Reading such a sample meets every one of those rules, so reading it for each is quadratic.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::pack::{Pack, RuleId};

/// So many rules, alike in meaning and rank, stand for all that share a wording with them.
const CROWD: usize = 8;
/// The rules remembered for one wording.
const REMEMBERED: usize = 8 * CROWD;

/// The first rules that gave each sample, by its hash.
#[derive(Default)]
pub(super) struct Crowds(FxHashMap<u64, Vec<RuleId>>);

impl Crowds {
    /// Records the samples of a rule, and says of each whether to read it.
    ///
    /// A rule that joins a crowd is read only where it meets some other rule.
    pub fn admit(&mut self, rule: RuleId, samples: &[&str], pack: &Pack) -> Vec<bool> {
        let own = pack.rule(rule);
        let is_alike = |other: &&RuleId| {
            let other = pack.rule(**other);
            (own.layer, own.priority) == (other.layer, other.priority) && own.means_the_same(other)
        };
        let meet = |sample: &&str| {
            let earlier = self.0.entry(FxBuildHasher.hash_one(sample)).or_default();
            let is_shared = earlier.first().is_some_and(|first| *first != rule);
            let is_crowded = earlier.iter().filter(is_alike).count() >= CROWD;
            if !is_crowded && earlier.len() < REMEMBERED && earlier.last() != Some(&rule) {
                earlier.push(rule);
            }
            (is_shared, is_crowded)
        };
        let met: Vec<_> = samples.iter().map(meet).collect();
        let joins = met.iter().any(|&(_, is_crowded)| is_crowded);
        let is_read = |(is_shared, is_crowded): (bool, bool)| !joins || is_shared && !is_crowded;
        met.into_iter().map(is_read).collect()
    }
}
