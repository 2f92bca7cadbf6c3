//! Which intent a request has. A phrase names one as it states any value; what no phrase settles
//! comes from the verdicts or the fitted weights, or from the fields that are stated.

use std::ops::Range;

use super::confidence::{Level, Score};
use super::weigh::{APPLIES, Ranking};
use super::{Account, Doubt, Fate, Firmness, Origin, Piece, Polarity, Reading, Statement, opinion};
use crate::pack::field::FieldId;
use crate::pack::fitted::Fitted;
use crate::pack::format::table::Cue;
use crate::pack::intent::IntentId;
use crate::pack::item::{Item, Scalar};
use crate::pack::weighing::SAID_POINTS;
use crate::pack::{Cause, Pack, Role};

/// How many pieces may part a negation from the intent that it is about.
const REACH: usize = 8;

/// An order not to do a thing is never an order to do it, whichever value the negation has found.
pub(super) fn negate(reading: &mut Reading, pack: &Pack) {
    if !reading
        .roles
        .has_any([Cue::Not, Cue::NotBefore, Cue::NotAfter])
    {
        return;
    }
    for index in 0..reading.pieces.len() {
        let piece = &reading.pieces[index];
        if !piece.is(Cue::Action) || piece.intent(pack).is_none() {
            continue;
        }
        let Some((negator, cause)) = negator_of(&reading.pieces, index) else {
            continue;
        };
        if cause == Cause::LOOSE_NEGATION {
            reading.pieces[index].polarity = Polarity::Negated;
        }
        let start = reading.bytes(negator).start;
        let bytes = reading.bytes(negator.min(index)).start..reading.bytes(negator.max(index)).end;
        let is_same = |doubt: &&mut Doubt| {
            let is_negation =
                [Cause::LOOSE_NEGATION, Cause::UNCLEAR_NEGATION].contains(&doubt.cause);
            is_negation && doubt.bytes.contains(&start)
        };
        match reading.doubts.iter_mut().rev().take(REACH).find(is_same) {
            Some(raised) if !reading.is_message => {
                if cause == Cause::LOOSE_NEGATION {
                    raised.cause = cause;
                }
                raised.is_binding = true;
            }
            _ => reading
                .doubts
                .push(Doubt::binding(cause, bytes, pack.intents.field)),
        }
    }
}

/// The negator that is, or may be, about a verb.
fn negator_of(pieces: &[Piece], verb: usize) -> Option<(usize, Cause)> {
    let is_near = |&index: &usize| pieces[index].clause == pieces[verb].clause;
    let is_value = |index: usize| pieces[index].role == Role::Value;
    let is_either = |index: usize, cue| pieces[index].is(Cue::Not) || pieces[index].is(cue);
    let before = (0..verb).rev().take(REACH).take_while(is_near);
    let mut before = before.take_while(|&index| !pieces[index].is(Cue::And));
    if let Some(negator) = before.find(|&index| is_either(index, Cue::NotBefore)) {
        // "Don't force deploy" may forbid only the force.
        let is_unclear = (negator..verb).any(is_value);
        let cause = [Cause::LOOSE_NEGATION, Cause::UNCLEAR_NEGATION][usize::from(is_unclear)];
        return Some((negator, cause));
    }
    let after = (verb + 1..pieces.len()).take(REACH).take_while(is_near);
    let mut after = after.filter(|&index| !pieces[index].role.is_filler());
    let negator = after
        .next()
        .filter(|&next| is_either(next, Cue::NotAfter))?;
    (!after.any(is_value)).then_some((negator, Cause::LOOSE_NEGATION))
}

/// Says which of the phrases that name an intent count, before they compete.
pub(super) fn sift(reading: &mut Reading, pack: &Pack) {
    let Reading {
        statements,
        pieces,
        weighed,
        ..
    } = reading;
    statements.retain_mut(|said| {
        let named = said.piece().map(|piece| &pieces[piece]);
        let Some(piece) = named.filter(|_| Some(said.field) == pack.intents.field) else {
            return true;
        };
        let kind = piece.intent(pack).and_then(|id| pack.weighing.said.get(id));
        said.fate = match (kind, said.fate) {
            // A scope has voided it, or it is part of pasted material.
            (Some(&kind), _) if !weighed.totals.shows(kind) => Fate::Aside,
            // As with a subject, one that is only mentioned is the best guess.
            (_, Fate::Aside) if piece.account == Account::Aside => Fate::Stands,
            (_, fate) => fate,
        };
        // "No canary" says nothing against the intent that a canary hints at.
        piece.polarity != Polarity::Negated
    });
}

/// Ranks the intents, states what follows from that, and mends the doubts to suit.
pub(super) fn decide(reading: &mut Reading, pack: &Pack, whole: Range<usize>) {
    if let Some(field) = pack.intents.field {
        let is_written = || {
            reading.stated(field).next().is_some()
                || reading
                    .pieces
                    .iter()
                    .any(|piece| piece.intent(pack).is_some())
        };
        if let Some(fitted) = pack.choosing_weights().filter(|_| !is_written()) {
            by_weights(reading, pack, fitted, field, whole.clone());
        } else if pack.weighing.verdicts.is_empty() {
            by_phrases(reading, pack, field, whole.clone());
        } else {
            by_verdicts(reading, pack, field, whole.clone());
        }
        for doubt in &mut reading.doubts {
            doubt.is_binding |= doubt.field == Some(field) && doubt.cause == Cause::CONTRADICTION;
        }
        lift_questions(reading, pack);
    }
    if !pack.weighing.verdicts.is_empty() {
        fill_by_verdicts(reading, pack, whole);
    }
    reading.doubt_other_fields(pack);
}

fn by_phrases(reading: &mut Reading, pack: &Pack, field: FieldId, whole: Range<usize>) {
    let intents = &pack.intents;
    let mut order: Vec<(IntentId, f64)> = Vec::new();
    for said in reading.statements.iter().rev() {
        let points = match said.fate {
            Fate::Stands | Fate::Contradicted => SAID_POINTS,
            Fate::Outweighed => SAID_POINTS / 2.0,
            _ => continue,
        };
        order.extend(intents.of(said.field, &said.item).map(|id| (id, points)));
    }
    let ties = reading.doubts.iter();
    let ties: Vec<_> = ties
        .filter(|it| it.cause == Cause::AMBIGUOUS_PHRASE)
        .collect();
    let is_named = !order.is_empty();
    for tie in ties.iter().take(REACH).filter(|_| is_named) {
        let matches = reading.chart.matches.iter();
        let rivals = matches.filter(|found| reading.tokens.bytes(found.tokens()) == tie.bytes);
        order.extend(rivals.filter_map(|found| Some((pack.rule(found.rule).intent?, SAID_POINTS))));
    }
    // With no verb, values that were read cleanly still say which intents could be meant.
    let is_bare = order.is_empty()
        && reading.standing().next().is_some()
        && !reading.doubts.iter().any(|doubt| doubt.is_binding);
    if is_bare {
        let fits = |&id: &IntentId| reading.standing().all(|said| intents.takes(id, said.field));
        order.extend((0..intents.all.len()).filter(fits).map(|id| (id, 0.0)));
        match order.iter().find(|(id, _)| intents.all[*id].is_default) {
            Some(&(id, _)) => {
                reading.imply(field, intents.item(id));
                order = vec![(id, 0.0)];
            }
            None if order.is_empty() => {}
            None => reading.doubt_intent(whole, field),
        }
    }
    reading.intents = Ranking::new(order, pack);
}

fn by_weights(
    reading: &mut Reading,
    pack: &Pack,
    fitted: &Fitted,
    field: FieldId,
    whole: Range<usize>,
) {
    let (ranking, winner) = opinion::rank(reading, fitted, pack);
    if let Some(winner) = winner {
        reading.imply(field, pack.intents.item(winner));
        let strays = opinion::stray_cues(reading, fitted, winner, pack);
        reading.doubts.extend(strays);
        if ranking.confidence.level == Level::Low {
            reading.doubt_intent(whole, field);
        }
    }
    reading.intents = ranking;
}

fn by_verdicts(reading: &mut Reading, pack: &Pack, field: FieldId, whole: Range<usize>) {
    let totals = &reading.weighed.totals;
    let ranking = totals.ranking(pack, None);
    // Rows that hold of every text say only how common each intent is.
    let has_evidence = pack.intents.all.iter().any(|intent| {
        let mut rows = totals.rows(pack, &intent.name);
        rows.any(|(verdict, points)| verdict.when != 0 && points > 0.0)
    });
    let is_given = reading.stated(field).any(|said| said.piece().is_none());
    let Some(winner) = ranking.winner().filter(|_| has_evidence && !is_given) else {
        return;
    };
    let winner = pack.intents.item(winner);
    for said in &mut reading.statements {
        if said.field == field && said.fate == Fate::Stands && said.item != winner {
            said.fate = Fate::Outweighed;
        }
    }
    if reading.stated(field).next().is_none() {
        reading.imply(field, winner);
    }
    let is_asked =
        |doubt: &Doubt| (doubt.cause, doubt.field) == (Cause::CONTRADICTION, Some(field));
    if ranking.confidence.level == Level::Low && !reading.doubts.iter().any(is_asked) {
        reading.doubt_intent(whole, field);
    }
    reading.intents = ranking;
}

/// An `Enum` that no words state takes the values that the verdicts give points to.
fn fill_by_verdicts(reading: &mut Reading, pack: &Pack, whole: Range<usize>) {
    let listed = reading.intent(pack).map(|id| &pack.intents.all[id].fields);
    for (id, field) in pack.fields_by_id() {
        let is_open = pack.intents.field.is_none() || listed.is_some_and(|it| it.contains(&id));
        if !is_open || reading.stated(id).next().is_some() {
            continue;
        }
        let points = |name: &String| reading.weighed.totals.points(pack, name);
        let ranking = Ranking::new(
            field.choices().iter().map(points).enumerate().collect(),
            pack,
        );
        let applying = ranking
            .order
            .iter()
            .filter(|(_, points)| *points >= APPLIES);
        for &(choice, _) in applying.take(if field.is_list { usize::MAX } else { 1 }) {
            reading.imply(id, Scalar::text(&field.choices()[choice]).into());
            if !field.is_list && ranking.confidence.level != Level::High {
                reading.doubt(Cause::INFERRED, whole.clone(), Some(id));
            }
        }
    }
}

/// A question is no fault where the intent is asked as one, or its own phrase holds the question word.
fn lift_questions(reading: &mut Reading, pack: &Pack) {
    let is_liftable = |doubt: &Doubt| doubt.cause == Cause::QUESTION && !doubt.is_binding;
    let Some(id) = reading
        .intent(pack)
        .filter(|_| reading.doubts.iter().any(is_liftable))
    else {
        return;
    };
    let asks = |piece: &Piece| {
        let starts = piece.tokens.clone();
        let mut inside = starts.flat_map(|at| &reading.chart.matches[reading.chart.matches_at(at)]);
        piece.intent(pack) == Some(id)
            && inside.any(|found| pack.rule(found.rule).doubt == Some(Cause::QUESTION))
    };
    let is_question = pack.intents.all[id].is_question;
    let clauses = reading.pieces.chunk_by(|a, b| a.clause == b.clause);
    let asking = clauses.filter(|clause| is_question || clause.iter().any(asks));
    let span = |clause: &[Piece]| {
        let tokens = clause.first()?.tokens.start..clause.last()?.tokens.end;
        Some(reading.tokens.bytes(tokens))
    };
    let spans: Vec<Range<usize>> = asking.filter_map(span).collect();
    reading.doubts.retain(|doubt| {
        let around = spans.get(spans.partition_point(|span| span.end <= doubt.bytes.start));
        !is_liftable(doubt) || around.is_none_or(|span| span.start > doubt.bytes.start)
    });
}

impl Reading {
    /// The intent that stands.
    pub fn intent(&self, pack: &Pack) -> Option<IntentId> {
        let said = self.stated(pack.intents.field?).next_back()?;
        pack.intents.of(said.field, &said.item)
    }

    /// Whether a flag, a key or an answer has settled the intent.
    pub fn is_intent_given(&self, pack: &Pack) -> bool {
        let mut stated = pack
            .intents
            .field
            .into_iter()
            .flat_map(|id| self.stated(id));
        stated.any(|said| !matches!(said.origin, Origin::Phrase(_) | Origin::Implied))
    }

    /// How sure the intent is, doubts aside.
    pub fn intent_score(&self, pack: &Pack) -> Score {
        let is_weighed = (!pack.weighing.verdicts.is_empty() || self.intents.best_share.is_some())
            && !self.is_intent_given(pack);
        match pack.intents.field.map(|field| self.stated(field).next()) {
            Some(None) => Score::NONE,
            Some(Some(_)) if is_weighed => self.intents.confidence,
            _ => Score::CERTAIN,
        }
    }

    /// Doubts each field that the intent does not take. An answer may change either, so it can be done anew.
    pub fn doubt_other_fields(&mut self, pack: &Pack) {
        let Some(intent) = self.intent(pack) else {
            return;
        };
        self.doubts
            .retain(|doubt| doubt.cause != Cause::OTHER_FIELD);
        if self.open_doubts().any(|it| it.field == pack.intents.field) {
            return;
        }
        let standing = self.standing();
        let mut strays: Vec<_> = standing
            .filter(|said| !pack.intents.takes(intent, said.field))
            .map(|said| Doubt::binding(Cause::OTHER_FIELD, said.bytes.clone(), Some(said.field)))
            .collect();
        strays.sort_by_key(|doubt| doubt.field);
        strays.dedup_by_key(|doubt| doubt.field);
        self.doubts.append(&mut strays);
    }

    fn doubt_intent(&mut self, bytes: Range<usize>, field: FieldId) {
        let doubt = Doubt::binding(Cause::CLOSE_INTENTS, bytes, Some(field));
        self.doubts.push(doubt);
    }

    fn imply(&mut self, field: FieldId, item: Item) {
        self.statements.push(Statement {
            field,
            item,
            bytes: 0..0,
            origin: Origin::Implied,
            fate: Fate::Stands,
            firmness: Firmness::Firm,
        });
    }
}
