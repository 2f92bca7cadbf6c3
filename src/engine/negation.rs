//! Finding what each negation negates: before it or after it, over a list, and never past the clause.

use smallvec::SmallVec;

use super::{Account, Piece, Polarity, Reading};
use crate::pack::format::table::Cue;
use crate::pack::{Cause, Pack, Role};

/// How many pieces may stand between a negation and its value.
const REACH: usize = 8;

pub(super) fn scope(reading: &mut Reading, pack: &Pack) {
    if !reading
        .roles
        .has_any([Cue::Not, Cue::NotBefore, Cue::NotAfter, Cue::Keep])
    {
        return;
    }
    for cue in 0..reading.pieces.len() {
        let Role::Cue(kind @ (Cue::Not | Cue::NotBefore | Cue::NotAfter | Cue::Keep)) =
            reading.pieces[cue].role
        else {
            continue;
        };
        let scope = Scope { reading, pack, cue };
        let is_read = reading.pieces[cue].account == Account::Read;
        let Some(Target {
            value,
            forward,
            clear,
        }) = scope
            .target(kind)
            .filter(|target| !scope.forbids_the_job(target.value))
            // An aside may leave something out, which is the safe way to be wrong.
            .filter(|target| is_read || scope.is_list(target.value) && kind != Cue::Keep)
        else {
            if is_read {
                let bytes = scope.with_its_verb();
                reading.doubt(Cause::LOOSE_NEGATION, bytes, None);
            }
            continue;
        };
        let list: SmallVec<[usize; 4]> =
            std::iter::successors(Some(value), |&member| scope.next_in_list(member, forward))
                .collect();
        let is_stacked = list
            .iter()
            .any(|&member| reading.pieces[member].polarity != Polarity::Plain);
        // "With research and e2e disabled" may or may not be with research.
        let is_affirmed = !forward && list[1..].iter().any(|&member| scope.is_affirmed(member));
        // "Without logs and compress it": the option after the list may be a new order.
        let changes_kind =
            scope.is_list(value) && list.iter().any(|&member| !scope.is_list(member));
        let may_go_on = (list.last()).is_some_and(|&last| scope.has_loose_peer(last, forward));
        if !clear || is_stacked || is_affirmed || changes_kind || may_go_on {
            let bytes = reading.bytes(cue.min(value)).start..reading.bytes(cue.max(value)).end;
            reading.doubt(Cause::UNCLEAR_NEGATION, bytes, None);
        }
        for member in list {
            let piece = &mut reading.pieces[member];
            let undoes = kind == Cue::Keep || piece.polarity == Polarity::Negated;
            piece.polarity = if undoes {
                Polarity::Kept
            } else {
                Polarity::Negated
            };
            piece.account = Account::Read;
        }
    }
}

struct Target {
    value: usize,
    forward: bool,
    /// Whether no other reading is likely.
    clear: bool,
}

struct Scope<'a> {
    reading: &'a Reading,
    pack: &'a Pack,
    cue: usize,
}

impl Scope<'_> {
    fn target(&self, kind: Cue) -> Option<Target> {
        match (kind, self.behind(), self.ahead()) {
            (Cue::NotAfter, behind, _) => behind,
            (Cue::Not | Cue::Keep, Some(behind), Some(ahead))
                if self.is_free_topic(behind.value) =>
            {
                Some(self.between(behind, ahead))
            }
            // "3-2 不用跑 e2e 开一下": what follows has a switch of its own.
            (Cue::Not, Some(behind), Some(ahead))
                if self.is_list(behind.value)
                    && self.has_trailing_switch(ahead.value)
                    && (self.neighbour(ahead.value, true))
                        .is_some_and(|on| self.piece(on).is(Cue::Affirm)) =>
            {
                Some(Target {
                    clear: false,
                    ..behind
                })
            }
            (_, _, Some(ahead)) => Some(ahead),
            (_, behind, None) => {
                // "E2e: no" is about e2e, but "epic 9 without that one" is not about epic 9.
                let behind =
                    behind.filter(|behind| kind != Cue::NotBefore || self.is_topic(behind.value));
                // "3-3 is blocked, run epic 3 without it": a mention beats the subject of the order.
                let mention = self.just_discussed().filter(|mention| {
                    mention.clear
                        && behind
                            .as_ref()
                            .is_none_or(|behind| self.is_list(behind.value))
                });
                mention
                    .or(behind)
                    .or_else(|| self.taken_back())
                    .filter(|_| self.closes_its_phrase())
            }
        }
    }

    /// "Don't deploy the api" is an order not to, and not a call for some other service.
    fn forbids_the_job(&self, value: usize) -> bool {
        let is_sole_subject =
            |field| self.pack.field(field).subject && !self.pack.field(field).is_list;
        let rest = self.reading.pieces[self.cue..].iter().take(REACH);
        let mut clause = rest.take_while(|piece| piece.clause == self.piece(self.cue).clause);
        self.fields(value).any(is_sole_subject) && clause.any(|piece| piece.is(Cue::Action))
    }

    /// A negation with a candidate on each side: "e2e 不要 research".
    fn between(&self, behind: Target, ahead: Target) -> Target {
        let is_spaced =
            |piece: usize| self.reading.tokens.list[self.piece(piece).tokens.start].spaced;
        match (is_spaced(self.cue), is_spaced(self.cue + 1)) {
            _ if self.has_trailing_switch(ahead.value) => behind,
            // "把 e2e 关掉再跑 epic8": the verb begins a new order, unless the cue is on it.
            _ if self.is_list(ahead.value)
                && (self.cue..ahead.value).any(|index| self.piece(index).is(Cue::Action)) =>
            {
                Target {
                    clear: !self.piece(self.cue + 1).is(Cue::Action),
                    ..behind
                }
            }
            (false, true) => behind,
            (true, false) => ahead,
            _ if !self.is_topic(ahead.value) && !self.is_list(ahead.value) => behind,
            _ => Target {
                clear: self.is_list(ahead.value),
                ..ahead
            },
        }
    }

    fn ahead(&self) -> Option<Target> {
        let mut crossed_action = false;
        for index in (self.cue + 1..self.reading.pieces.len()).take(REACH) {
            match self.piece(index).role {
                Role::Value => {
                    return Some(Target {
                        value: index,
                        forward: true,
                        clear: !crossed_action || self.can_be_run(index),
                    });
                }
                Role::Cue(Cue::Action) => crossed_action = true,
                Role::Unknown if self.piece(self.cue).account == Account::Read => {}
                role if role.is_filler() => {}
                Role::Cue(Cue::Affirm | Cue::Request | Cue::NotBefore) => {}
                _ => return None,
            }
        }
        None
    }

    fn behind(&self) -> Option<Target> {
        let is_passed = |piece: &Piece| {
            piece.role.is_filler()
                || matches!(
                    piece.role,
                    Role::Cue(Cue::Affirm | Cue::Action | Cue::Request)
                )
        };
        let mut before = (0..self.cue)
            .rev()
            .take(REACH)
            .filter(|&index| !is_passed(self.piece(index)));
        let nearest = before.clone().next()?;
        // "3-4 is Ana's, skip": to leave a thing out is the safe way to be wrong about unread words.
        let is_unread = |&index: &usize| {
            matches!(
                self.piece(index).role,
                Role::Unknown | Role::Cue(Cue::Chatter)
            )
        };
        let beyond = before.find(|index| !is_unread(index));
        let value = beyond
            .filter(|&value| {
                self.is_list(value)
                    && self.piece(value).clause == self.piece(self.cue).clause
                    && self.closes_its_phrase()
                    && !self.is_ordered(value)
            })
            .unwrap_or(nearest);
        let negates_action = self
            .neighbour(self.cue, true)
            .is_some_and(|next| self.piece(next).is(Cue::Action));
        let clear = !self.is_affirmed(value) && (!negates_action || self.can_be_run(value));
        // An option may be negated from both sides: "don't turn e2e off".
        (self.is_free(value) || self.is_topic(value)).then_some(Target {
            value,
            forward: false,
            clear,
        })
    }

    /// "With e2e... actually, skip it": the option that a correction takes back.
    fn taken_back(&self) -> Option<Target> {
        let value = (0..self.cue)
            .rev()
            .take(2 * REACH)
            .find(|&index| self.piece(index).role == Role::Value)?;
        let is_corrected = self.is_topic(value)
            && (value..self.cue).any(|index| self.piece(index).is(Cue::Correct));
        is_corrected.then_some(Target {
            value,
            forward: false,
            clear: false,
        })
    }

    /// "3-4 is blocked, so skip it": the value that the clause before was about.
    fn just_discussed(&self) -> Option<Target> {
        let is_discussed = |&value: &usize| {
            self.is_free(value)
                && self.is_list(value)
                && self.piece(value).account == Account::Aside
        };
        let mut discussed = (0..self.cue).rev().take(3 * REACH).filter(is_discussed);
        let value = discussed
            .next()
            .filter(|_| self.piece(self.cue).account == Account::Read)?;
        Some(Target {
            value,
            forward: false,
            clear: discussed.next().is_none(),
        })
    }

    fn is_ordered(&self, value: usize) -> bool {
        self.neighbour(value, false)
            .is_some_and(|verb| self.piece(verb).is(Cue::Action))
    }

    fn is_free(&self, value: usize) -> bool {
        self.piece(value).role == Role::Value && self.piece(value).polarity == Polarity::Plain
    }

    /// A negation that leads into words of its own ("no frontend") is not about what came before.
    fn closes_its_phrase(&self) -> bool {
        let next = self
            .neighbour(self.cue, true)
            .map(|next| self.piece(next))
            .filter(|next| next.clause == self.piece(self.cue).clause);
        next.is_none_or(|next| {
            !matches!(
                next.role,
                Role::Unknown | Role::Doubt | Role::Cue(Cue::Number)
            )
        })
    }

    /// The next member of a negated list: "no e2e or research", "3-1、3-2 除外".
    fn next_in_list(&self, member: usize, forward: bool) -> Option<usize> {
        let mut joiner = self.neighbour(member, forward)?;
        if self.piece(joiner).role == Role::Value {
            return (self.is_list(member)
                && self.is_list(joiner)
                && self.shares_fields(member, joiner))
            .then_some(joiner);
        }
        if self.piece(joiner).is(Cue::Break) && forward {
            joiner = self
                .neighbour(joiner, true)
                .filter(|&next| {
                    self.piece(next).is(Cue::Or)
                        || (self.piece(next).is(Cue::And) && self.is_list(member))
                })
                .unwrap_or(joiner);
        }
        let next = self
            .neighbour(joiner, forward)
            .filter(|&next| self.piece(next).role == Role::Value)?;
        let alike = (self.is_list(member) && self.is_list(next))
            || (self.is_topic(member) && self.is_topic(next));
        let continues = match self.piece(joiner).role {
            Role::Cue(Cue::Or) => true,
            Role::Cue(Cue::And) if forward => {
                (alike || (self.is_list(member) && self.is_topic(next)))
                    && !self.has_trailing_switch(next)
            }
            Role::Cue(Cue::And) => alike && self.is_free(next),
            // A comma carries it on along a list of things that have no verb or cue of their own.
            Role::Cue(Cue::Break) if self.is_list(member) => {
                let ends_there = |after: usize| {
                    matches!(
                        self.piece(after).role,
                        Role::Cue(Cue::Break | Cue::And | Cue::Or)
                    )
                };
                let goes_first = self.reading.pieces.get(next + 1);
                forward
                    && !goes_first.is_some_and(|after| after.is(Cue::First))
                    && self.shares_fields(member, next)
                    && self.neighbour(next, true).is_none_or(ends_there)
            }
            // Among options it carries only in a list that "or" closes: "no a, b, or c".
            Role::Cue(Cue::Break) => {
                let after = self.neighbour(next, true).and_then(|after| {
                    if self.piece(after).is(Cue::Break) {
                        self.neighbour(after, true)
                    } else {
                        Some(after)
                    }
                });
                forward && alike && after.is_some_and(|after| self.piece(after).is(Cue::Or))
            }
            _ => false,
        };
        continues.then_some(next)
    }

    /// "Research e2e not needed": an option that is neither joined to the list nor switched by itself.
    fn has_loose_peer(&self, member: usize, forward: bool) -> bool {
        let is_loose = |&peer: &usize| {
            self.is_free_topic(peer) && !(forward && self.has_trailing_switch(peer))
        };
        let next = |from: usize| self.neighbour(from, forward);
        // Past a slash or a plus, or a comma in a list that "and" closes: "no a/b", "no a, b and c".
        let past_a_mark = |mark: usize| {
            let token = &self.reading.tokens.list[self.piece(mark).tokens.start];
            let peer = next(mark).filter(is_loose)?;
            let is_closed = next(peer).is_some_and(|and| {
                self.piece(and).is(Cue::And) && next(and).filter(is_loose).is_some()
            });
            let is_slash = token.first == '+' || token.first == '/' && !token.spaced;
            (self.piece(mark).is(Cue::Break) && (is_slash || forward && is_closed)).then_some(peer)
        };
        self.is_topic(member)
            && next(member).is_some_and(|next| is_loose(&next) || past_a_mark(next).is_some())
    }

    fn piece(&self, index: usize) -> &Piece {
        &self.reading.pieces[index]
    }

    /// The nearest piece that is no filler.
    fn neighbour(&self, from: usize, forward: bool) -> Option<usize> {
        let counts = |&index: &usize| !self.piece(index).role.is_filler();
        if forward {
            (from + 1..self.reading.pieces.len())
                .take(REACH)
                .find(counts)
        } else {
            (0..from).rev().take(REACH).find(counts)
        }
    }

    fn is_switch(&self, index: usize) -> bool {
        matches!(
            self.piece(index).role,
            Role::Cue(Cue::Not | Cue::NotAfter | Cue::Keep | Cue::Affirm)
        )
    }

    /// Whether a value has a cue of its own after it: "no e2e and research on".
    fn has_trailing_switch(&self, value: usize) -> bool {
        let cue = self
            .neighbour(value, true)
            .filter(|&cue| self.is_switch(cue));
        cue.is_some_and(|cue| {
            self.neighbour(cue, true)
                .is_none_or(|next| self.piece(next).role != Role::Value)
        })
    }

    fn is_affirmed(&self, value: usize) -> bool {
        // "With e2e skipped" is one phrase, whose last word has the say.
        let is_participle = self.piece(self.cue).is(Cue::NotAfter)
            && self.neighbour(self.cue, false) == Some(value);
        !self.is_list(value)
            && !is_participle
            && self
                .neighbour(value, false)
                .is_some_and(|before| self.piece(before).is(Cue::Affirm))
    }

    fn is_topic(&self, value: usize) -> bool {
        self.piece(value).role == Role::Value
            && self
                .piece(value)
                .rule(self.pack)
                .is_some_and(|rule| rule.topic)
    }

    fn is_free_topic(&self, value: usize) -> bool {
        self.is_free(value) && self.is_topic(value) && !self.is_affirmed(value)
    }

    /// "Don't run e2e" is about e2e. "Don't run, strict" is not about strictness.
    fn can_be_run(&self, value: usize) -> bool {
        self.is_topic(value) || self.is_list(value)
    }

    fn fields(&self, value: usize) -> impl Iterator<Item = u16> {
        let path = self
            .piece(value)
            .matched
            .map(|(_, index)| self.reading.chart.matches[index].path);
        path.into_iter()
            .flat_map(|path| self.reading.chart.slots(path))
            .filter_map(|slot| slot.field)
    }

    fn is_list(&self, value: usize) -> bool {
        self.fields(value)
            .any(|field| self.pack.field(field).is_list)
    }

    fn shares_fields(&self, one: usize, other: usize) -> bool {
        self.fields(one).next() == self.fields(other).next()
    }

    /// The cue's bytes, with the verb that it negates.
    fn with_its_verb(&self) -> std::ops::Range<usize> {
        let verb = self.neighbour(self.cue, true).filter(|&next| {
            matches!(
                self.piece(next).role,
                Role::Cue(Cue::Action) | Role::Unknown
            )
        });
        self.reading.bytes(self.cue).start..self.reading.bytes(verb.unwrap_or(self.cue)).end
    }
}
