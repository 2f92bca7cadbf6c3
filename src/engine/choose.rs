//! Choosing matches that do not overlap, by the order called *fullest reading*.
//!
//! Of matches over the same words, only those of the highest layer compete. The reading with the
//! most points then wins, and on equal points the one whose first match is longer. File order
//! never decides: a tie between two meanings is reported.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::chart::{Chart, Match};
use super::{Account, Doubt, Piece, Polarity, Reading, at_least};
use crate::base::limits::TOKEN_BITS;
use crate::pack::format::table::Cue;
use crate::pack::text::tokens::{Shape, Tokens};
use crate::pack::{Cause, Pack, Role, Roles};

/// Explaining a word outweighs everything else.
const WORD: i32 = 1000;
const MARK: i32 = 100;
/// So one long phrase beats the short ones inside it.
const MATCH: i32 = -10;
/// So a list does not swallow a number that the next phrase can use.
const FURTHER_VALUE: i32 = -25;
/// A slip loses to the same words spelt right, but not to their pieces.
const SLIP: i32 = -12;
/// Readings that are closer than one match are as good as tied.
const NEAR_TIE: i64 = -MATCH as i64;

/// The buffers of the choosing.
#[derive(Debug, Clone, Default)]
pub(super) struct Ranking {
    /// For each token, the points for explaining all those before it.
    worth: Vec<i32>,
    /// The best reading that the chart's first so many matches allow. Those start last, so this
    /// is also the best reading of the text from some token on.
    best: Vec<Best>,
}

#[derive(Debug, Clone, Copy, Default)]
struct Best {
    points: i64,
    /// The index of its first match.
    first: u32,
    /// Whether another match ranked as high.
    is_tied: bool,
}

pub(super) fn pieces(reading: &mut Reading, pack: &Pack) {
    reading.ranking.fill(&reading.tokens, &reading.chart, pack);
    walk(reading, pack);
}

impl Ranking {
    #[inline(never)]
    fn fill(&mut self, tokens: &Tokens, chart: &Chart, pack: &Pack) {
        let mut sum = 0;
        let worth = at_least(&mut self.worth, tokens.list.len() + 1);
        for (worth, token) in worth[1..].iter_mut().zip(&tokens.list) {
            sum += if token.shape == Shape::Mark {
                MARK
            } else {
                WORD
            };
            *worth = sum;
        }
        let best = at_least(&mut self.best, chart.matches.len() + 1);
        // A rank is the points, and below them the end of the first match: one number, to compare at once.
        let (mut top, mut first, mut tied, mut last_start) = (0, u32::MAX, -1, 0);
        best[0].first = first;
        let layer = |found: &Match| pack.rule(found.rule).layer;
        let top_layer = pack
            .is_overlaid
            .then(|| chart.matches.iter().map(layer).max())
            .flatten();
        for (index, found) in chart.matches.iter().enumerate() {
            let Range { start, end } = found.tokens();
            // On equal points, a match beats one that starts later.
            top = select_unpredictable(start == last_start, top, top >> TOKEN_BITS << TOKEN_BITS);
            last_start = start;
            if !(splits_a_key(tokens, start)
                || top_layer.is_some_and(|top| layer(found) < top)
                    && is_shadowed(found, chart, pack))
            {
                let rest = best[chart.matches_at(end).end].points;
                let points = i64::from(worth[end] - worth[start] + own_points(found, pack)) + rest;
                let own = points << TOKEN_BITS | end as i64;
                tied = select_unpredictable(own == top, own, tied);
                (top, first) = select_unpredictable(own > top, (own, index as u32), (top, first));
            }
            best[index + 1] = Best {
                points: top >> TOKEN_BITS,
                first,
                is_tied: tied == top,
            };
        }
    }

    /// The match that the best reading from a token on begins with, unless it passes over that token.
    pub fn first_at<'c>(&self, token: usize, chart: &'c Chart) -> Option<&'c Match> {
        let first = self.best[chart.matches_at(token).end].first;
        chart
            .matches
            .get(first as usize)
            .filter(|found| found.start as usize == token)
    }

    /// Whether going on with this match is almost as good as the best reading from its start.
    pub fn is_near(&self, found: &Match, tokens: &Tokens, chart: &Chart, pack: &Pack) -> bool {
        let Range { start, end } = found.tokens();
        let best = |token| self.best[chart.matches_at(token).end].points;
        let own = self.worth[end] - self.worth[start] + own_points(found, pack);
        let loss = best(start) - best(end) - i64::from(own);
        loss < NEAR_TIE
            && !splits_a_key(tokens, start)
            && !(pack.is_overlaid && is_shadowed(found, chart, pack))
    }
}

/// No phrase begins at the 6 of 8-6, though a range may run through it.
fn splits_a_key(tokens: &Tokens, start: usize) -> bool {
    let is_digits = |index: usize| {
        tokens
            .list
            .get(index)
            .is_some_and(|token| token.shape == Shape::Digits)
    };
    tokens
        .list
        .get(start.wrapping_sub(1))
        .is_some_and(|mark| mark.first == '-' && !mark.spaced)
        && is_digits(start.wrapping_sub(2))
        && is_digits(start)
        && !tokens.list[start].spaced
}

/// A match's points, apart from those for the words that it explains.
pub(crate) fn own_points(found: &Match, pack: &Pack) -> i32 {
    let path = found.path;
    MATCH
        + FURTHER_VALUE * path.further_values()
        + path.points
        + SLIP * i32::from(path.has_slip())
        + i32::from(pack.rule(found.rule).priority)
}

#[inline(never)]
fn is_shadowed(found: &Match, chart: &Chart, pack: &Pack) -> bool {
    let at_start = &chart.matches[chart.matches_at(found.start as usize)];
    at_start.iter().any(|other| {
        other.path.end == found.path.end
            && pack.rule(other.rule).layer > pack.rule(found.rule).layer
    })
}

/// Of the matches with as good a claim to the same words, the index of the one whose rule's id
/// comes first, and whether another rule means something else by them.
#[cold]
fn break_tie(index: usize, chart: &Chart, pack: &Pack) -> (usize, bool) {
    let claim = |index: usize| {
        let found = &chart.matches[index];
        (
            found.path.end,
            pack.rule(found.rule).layer,
            own_points(found, pack),
        )
    };
    let at_start = chart.matches_at(chart.matches[index].start as usize);
    let tied = at_start.filter(|&other| claim(other) == claim(index));
    let first = tied
        .clone()
        .min_by_key(|&other| chart.matches[other].rule)
        .unwrap_or(index);
    let found = &chart.matches[first];
    let mut others = tied.map(|other| &chart.matches[other]);
    (
        first,
        others.any(|other| {
            other.rule != found.rule && differ(found, other, chart, pack)
                || chart.name_others(found.path, other.path)
        }),
    )
}

/// Whether two matches of the same words mean different things by them.
pub(crate) fn differ(one: &Match, other: &Match, chart: &Chart, pack: &Pack) -> bool {
    !pack.rule(one.rule).means_the_same(pack.rule(other.rule))
        || chart.slots(one.path).ne(chart.slots(other.path))
}

fn walk(reading: &mut Reading, pack: &Pack) {
    let Reading {
        tokens,
        chart,
        pieces,
        doubts,
        ranking,
        ..
    } = reading;
    let (mut start, mut clause, mut roles) = (0, 0, Roles::default());
    while let Some(token) = tokens.list.get(start) {
        clause += u32::from(tokens.parts_chinese(start));
        let best = ranking.best[chart.matches_at(start).end];
        let (role, matched, end) = match chart.matches.get(best.first as usize) {
            Some(found) if found.start as usize == start => {
                let first = best.first as usize;
                let (index, has_rival) = if best.is_tied {
                    break_tie(first, chart, pack)
                } else {
                    (first, false)
                };
                let found = &chart.matches[index];
                if has_rival {
                    doubts.push(Doubt::new(
                        Cause::AMBIGUOUS_PHRASE,
                        tokens.bytes(found.tokens()),
                        None,
                    ));
                }
                let rule = pack.rule(found.rule);
                roles.add_all(rule.roles);
                if found.path.has_slip() {
                    roles.add(Role::Doubt);
                }
                (rule.role, Some((found.rule, index)), found.tokens().end)
            }
            _ => {
                let role = if token.shape == Shape::Mark {
                    Role::Cue(Cue::Filler)
                } else {
                    Role::Unknown
                };
                roles.add(role);
                (role, None, start + 1)
            }
        };
        clause += u32::from(role == Role::Cue(Cue::Because));
        if matched.is_none()
            && let Some(last) = pieces.last_mut()
            && (last.matched, last.role, last.clause) == (None, role, clause)
        {
            last.tokens.end = end;
        } else {
            pieces.push(Piece {
                tokens: start..end,
                role,
                matched,
                clause,
                polarity: Polarity::Plain,
                account: Account::Read,
            });
        }
        clause += u32::from(pieces.last().is_some_and(Piece::ends_a_clause));
        start = end;
    }
    reading.roles = roles;
}
