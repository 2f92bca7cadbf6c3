//! The limits on rule tables. `base::limits` has those on all other input.

/// Characters in one pattern.
pub(crate) const PATTERN_CHARS: usize = 2_000;
/// Kinds of evidence that one pack declares.
pub(crate) const EVIDENCE_KINDS: usize = 128;
/// Intents in one pack.
pub(crate) const INTENTS: usize = 1_000;
/// The size of a fitted weight.
pub(crate) const FITTED_WEIGHT: f64 = 300.0;
/// Levels of brackets in one pattern.
pub(crate) const PATTERN_DEPTH: usize = 16;
/// Steps that indexing a pack may take for each word of its patterns, beyond a first million.
pub(crate) const INDEX_STEPS_PER_WORD: usize = 50;
/// Words that the layers of one pack forget.
pub(crate) const FORGOTTEN_WORDS: usize = 1_000;
/// Steps that taking one word out of one pattern may take.
pub(crate) const FORGETTING_STEPS: usize = 1_000_000;
/// Whole numbers that one range may stand for.
pub(crate) const RANGE_ITEMS: i64 = 10_000;
