//! Doubts about what was not read: stray words, asides, withdrawn text and quoted orders.

use std::ops::Range;

use super::markup::Markup;
use super::{Account, Doubt, Piece, Reading};
use crate::pack::format::table::Cue;
use crate::pack::{Cause, Role};

/// Raises one doubt for each aside, and for each stretch of stray words in an order.
pub(super) fn raise(reading: &mut Reading) {
    let Reading {
        pieces,
        tokens,
        doubts,
        markup,
        ..
    } = reading;
    // A rule that has named what is wrong with a clause has said more than this could.
    let mut named: Vec<usize> = doubts
        .iter()
        .filter(|doubt| doubt.field.is_none())
        .map(|doubt| doubt.bytes.start)
        .collect();
    named.sort_unstable();
    let span = |stretch: &[Piece], account: Account| -> Option<Range<usize>> {
        let mut unread = stretch.iter().filter(|piece| piece.account == account);
        let first = unread.next()?;
        Some(tokens.bytes(first.tokens.start..unread.next_back().unwrap_or(first).tokens.end))
    };
    let mut covered: Vec<(usize, Range<usize>)> = Vec::new();
    for clause in pieces.chunk_by(|a, b| a.clause == b.clause) {
        if let Some(bytes) = span(clause, Account::Aside) {
            let first_named = named.get(named.partition_point(|&start| start < bytes.start));
            match first_named.filter(|start| bytes.contains(start)) {
                Some(&start) => covered.push((start, bytes)),
                None => doubts.push(Doubt::new(Cause::ASIDE, bytes, None)),
            }
        }
        let stretches =
            clause.split(|piece| piece.role == Role::Value && piece.account == Account::Read);
        let strays = stretches.filter_map(|stretch| span(stretch, Account::Unread));
        doubts.extend(strays.map(|bytes| Doubt::new(Cause::UNKNOWN_WORDS, bytes, None)));
    }
    for doubt in doubts.iter_mut() {
        if let Ok(index) = covered.binary_search_by_key(&doubt.bytes.start, |(start, _)| *start) {
            doubt.bytes = covered[index].1.clone();
            doubt.is_binding = true;
        }
    }
    for (bytes, kind) in markup.iter() {
        match kind {
            Markup::Withdrawn => doubts.push(Doubt::new(Cause::WITHDRAWN, bytes.clone(), None)),
            Markup::Quoted => {
                let at = |byte| {
                    pieces.partition_point(|piece| {
                        (tokens.list[piece.tokens.start].start as usize) < byte
                    })
                };
                let (first, end) = (at(bytes.start), at(bytes.end));
                let mut around = pieces[..first].iter().rev().chain(&pieces[end..]);
                if pieces[first..end].iter().any(|piece| piece.is(Cue::Action))
                    && around.any(|piece| !piece.is(Cue::Break))
                {
                    doubts.push(Doubt::new(Cause::NO_ORDER, bytes.clone(), None));
                }
            }
            Markup::Notation => {}
        }
    }
}
