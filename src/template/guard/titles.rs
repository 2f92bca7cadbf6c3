//! Finding which of many sibling titles a heading fits, without trying each.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use indexmap::IndexMap;

use crate::template::text::{Piece, Text, single_brace_choice, words};

/// How well a title with no variable fits its own heading.
pub(super) const EXACT: usize = usize::MAX;

/// The fixed parts of a title. Anything may stand between them.
type Pattern = Vec<String>;

pub(super) struct Titles {
    /// The siblings that have each pattern, in order, and whether each may repeat.
    patterns: IndexMap<Pattern, Vec<(usize, bool)>>,
    /// Each pattern is filed under its rarest part, which a heading that fits it must hold.
    by_part: IndexMap<String, Vec<usize>>,
    parts: Option<AhoCorasick>,
    /// The patterns that are all variables.
    open: Vec<usize>,
}

impl Titles {
    /// Takes each sibling's title, and whether it may repeat.
    pub fn new<'t>(siblings: impl Iterator<Item = (&'t Text, bool)>) -> Self {
        let mut patterns: IndexMap<Pattern, Vec<_>> = IndexMap::new();
        for (index, (title, repeats)) in siblings.enumerate() {
            patterns
                .entry(pattern(title))
                .or_default()
                .push((index, repeats));
        }
        let mut uses: HashMap<&str, usize> = HashMap::new();
        for part in patterns.keys().flatten() {
            *uses.entry(part).or_default() += 1;
        }
        let (mut by_part, mut open) = (IndexMap::<String, Vec<usize>>::new(), Vec::new());
        for (index, pattern) in patterns.keys().enumerate() {
            let parts = pattern.iter().filter(|part| !part.is_empty());
            match parts.min_by_key(|part| (uses[part.as_str()], Reverse(part.len()))) {
                Some(part) => by_part.entry(part.clone()).or_default().push(index),
                None => open.push(index),
            }
        }
        let mut builder = AhoCorasick::builder();
        builder.kind(Some(AhoCorasickKind::NoncontiguousNFA));
        // It fails only on far more text than a template may hold.
        let parts = (!by_part.is_empty()).then(|| builder.build(by_part.keys()).ok());
        Self {
            parts: parts.flatten(),
            patterns,
            by_part,
            open,
        }
    }

    /// The sibling that a heading starts, and how well it fits. Of titles that fit alike, the
    /// next after the `previous` sibling wins.
    pub fn find(&self, heading: &str, previous: Option<usize>) -> Option<(usize, usize)> {
        let letters = letters(heading);
        let found = self
            .parts
            .iter()
            .flat_map(|it| it.find_overlapping_iter(&letters));
        let parts: BTreeSet<usize> = found.map(|found| found.pattern().as_usize()).collect();
        let filed = parts.into_iter().flat_map(|part| &self.by_part[part]);
        let ranks = filed.chain(&self.open).filter_map(|&index| {
            let (pattern, siblings) = self.patterns.get_index(index)?;
            let is_behind =
                |&(index, repeats): &(usize, bool)| Some(index + usize::from(repeats)) <= previous;
            let ahead = siblings.get(siblings.partition_point(is_behind));
            let (index, _) = ahead.or(siblings.first())?;
            Some((fit(pattern, &letters)?, ahead.is_some(), Reverse(*index)))
        });
        ranks.max().map(|(fit, _, Reverse(index))| (index, fit))
    }
}

/// How well a heading's letters fit a pattern, if at all.
fn fit(pattern: &[String], heading: &str) -> Option<usize> {
    let (first, others) = pattern.split_first()?;
    let rest = heading.strip_prefix(first)?;
    let Some((last, middle)) = others.split_last() else {
        return rest.is_empty().then_some(EXACT);
    };
    let mut rest = rest.strip_suffix(last)?;
    for part in middle {
        rest = rest.split_once(part)?.1;
    }
    Some(pattern.iter().map(String::len).sum())
}

/// Letters and digits alone, so that case, spacing and emphasis do not hide a heading.
fn letters(text: &str) -> String {
    words(text).collect()
}

fn pattern(title: &Text) -> Pattern {
    let mut parts = Vec::new();
    for piece in &title.pieces {
        let Piece::Literal(literal) = piece else {
            continue;
        };
        match single_brace_choice(literal).and_then(|choice| literal.split_once(choice)) {
            Some((before, _)) => parts.extend([letters(before), String::new()]),
            None => parts.push(letters(literal)),
        }
    }
    parts
}
