//! From text to values, confidence and a trace, for any pack. It knows no domain and no language.
//!
//! `markup` sets notation aside, and `chart` finds the words, `numbers` and `shapes`, and matches
//! patterns over them. `choose` picks one reading, `clauses` accounts for each of its clauses,
//! `negation` scopes it, and `statements` and `settle` give its values. `ties`, `doubts`, `subjects`
//! and `unread` find whatever is left unsure. In a pack of evidence, `pasted` and `clues` find what
//! `weigh` counts. `opinion` asks any fitted weights.
//! `intents` then ranks. A [`Reading`] keeps all of that: it is its own trace.

mod amounts;
pub(crate) mod calendar;
pub(crate) mod chart;
pub(crate) mod choose;
mod clauses;
mod clues;
pub(crate) mod confidence;
pub(crate) mod context;
mod doubts;
mod free_text;
mod intents;
pub(crate) mod markup;
mod names;
mod negation;
mod numbers;
mod opinion;
pub(crate) mod pasted;
mod places;
mod settle;
mod shapes;
mod statements;
mod subjects;
mod ties;
mod unread;
pub(crate) mod weigh;

use std::ops::Range;

use chart::Chart;

use crate::base::limits::REQUEST_BYTES;
use crate::pack::field::FieldId;
use crate::pack::format::table::Cue;
use crate::pack::intent::IntentId;
use crate::pack::item::Item;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::tokens::Tokens;
use crate::pack::{Cause, Pack, Role, Roles, Rule, RuleId};

/// One text as a pack reads it. Reading another into it reuses the buffers.
#[derive(Debug, Clone, Default)]
pub(crate) struct Reading {
    pub markup: markup::Spans,
    pub tokens: Tokens,
    /// Every match, the losers too.
    pub chart: Chart,
    /// The chosen matches and the gaps between them, which cover every token once.
    pub pieces: Vec<Piece>,
    /// In the order said.
    pub statements: Vec<Statement>,
    pub doubts: Vec<Doubt>,
    /// The tokens of each aside that the weights of remarks have found harmless.
    pub excused: Vec<Range<usize>>,
    /// The intents that it may have.
    pub intents: weigh::Ranking,
    /// It is weighed as a whole, so its clauses need no accounting for.
    pub is_message: bool,
    pub pasted: Vec<pasted::Pasted>,
    /// The evidence before any scope has scaled it, from which a part can be weighed alone.
    pub clues: Vec<weigh::Clue>,
    pub weighed: weigh::Weighed,
    /// Every role that a piece has had, where a slip counts as a doubt. A step that needs some
    /// role is spared where there is none.
    roles: Roles,
    ranking: choose::Ranking,
}

#[derive(Debug, Clone)]
pub(crate) struct Piece {
    pub tokens: Range<usize>,
    pub role: Role,
    /// Its rule, and its index among the chart's matches.
    pub matched: Option<(RuleId, usize)>,
    /// Counts up at each break.
    pub clause: u32,
    pub polarity: Polarity,
    pub account: Account,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Polarity {
    Plain,
    Negated,
    /// Under a double negation.
    Kept,
}

/// How far a piece is accounted for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Account {
    Read,
    /// Stray words in an order or an option.
    Unread,
    /// Part of a clause that only tells something, or that is not complete.
    Aside,
}

/// One value given to one field.
#[derive(Debug, Clone)]
pub(crate) struct Statement {
    pub field: FieldId,
    pub item: Item,
    pub bytes: Range<usize>,
    pub origin: Origin,
    pub fate: Fate,
    pub firmness: Firmness,
}

/// Of the statements about a field, only the firmest count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Firmness {
    /// Its rule is `weak`.
    #[default]
    Weak,
    /// It is a subject that an aside names.
    Mentioned,
    Firm,
}

impl Statement {
    /// The index of the piece that made it, if it is from prose.
    pub fn piece(&self) -> Option<usize> {
        match self.origin {
            Origin::Phrase(piece) => Some(piece),
            _ => None,
        }
    }

    pub fn is_weak(&self) -> bool {
        self.firmness < Firmness::Firm
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// The piece at this index.
    Phrase(usize),
    Flag,
    /// A key of a YAML or JSON request.
    Key,
    /// The answer to a question.
    Answer,
    /// No words state it: the verdicts give it, or it is the default intent.
    Implied,
}

/// Whether a statement counts, or why not.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Fate {
    Stands,
    /// Negated, in a field that has no opposite for it.
    Negated,
    Corrected,
    /// Weak, and something firmer was said.
    Outweighed,
    /// A later statement says otherwise.
    Contradicted,
    /// The less likely reading of words that have two.
    Open,
    /// A flag or an answer decides the field.
    Overridden,
    /// Part of an aside, or of withdrawn text.
    Aside,
    /// Outside the field's bounds.
    Invalid,
}

/// A reason to be less sure, and the words that caused it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Doubt {
    pub cause: Cause,
    pub bytes: Range<usize>,
    pub field: Option<FieldId>,
    /// With [`Cause::CONFLICT`], the index of the pack's check.
    pub check: Option<usize>,
    /// It rules out high confidence, whatever it costs and whatever the thresholds.
    pub is_binding: bool,
    /// A person has answered it.
    pub settled: bool,
}

impl Reading {
    /// Reads prose, together with what flags or keys have `given`, which wins over it.
    pub fn read(&mut self, pack: &Pack, prose: &str, given: Vec<Statement>) -> Result<(), Problem> {
        check_length(prose)?;
        self.markup.clear();
        self.pasted.clear();
        let plain = if pack.weighing.reads_pasted() {
            self.pasted = pasted::find(prose, &pack.weighing);
            prose.into()
        } else {
            markup::read(prose, pack, &mut self.markup)
        };
        self.cut(pack, &plain)?;
        let is_fitted = pack.choosing_weights().is_some();
        self.is_message = is_fitted || pack.weighing.applies && !self.states_a_value(pack);
        if is_fitted || !self.is_message {
            ties::raise(self, pack, prose);
            free_text::widen(self, pack);
            names::recognise(self, pack);
        }
        if !self.is_message {
            clauses::account(self, pack);
        }
        negation::scope(self, pack);
        intents::negate(self, pack);
        if pack.weighing.applies {
            self.clues = clues::find(self, pack);
            self.weighed = weigh::Weighed::of(&self.clues, pack);
            self.weighed.totals.backing = opinion::backing(self, pack);
        }
        if pack.slots.has_moments {
            let chosen = self.pieces.iter().filter_map(|piece| piece.matched);
            self.chart
                .join_dates_and_times(chosen.map(|(_, found)| found));
        }
        statements::collect(self, pack, prose);
        statements::add_given(self, given);
        intents::sift(self, pack);
        settle::settle(self, pack);
        doubts::raise(self, pack);
        let start = prose.len() - prose.trim_start().len();
        intents::decide(self, pack, start..start + prose.trim().len());
        opinion::excuse(self, pack);
        Ok(())
    }

    /// Whether any phrase gives a value to a field, the intent aside.
    fn states_a_value(&self, pack: &Pack) -> bool {
        let mut matched = self.pieces.iter().filter_map(|piece| piece.matched);
        matched.any(|(rule, found)| {
            let slots = self.chart.slots(self.chart.matches[found].path);
            let fixed = pack.rule(rule).sets.iter().map(|(field, _)| *field);
            let mut fields = slots.filter_map(|slot| slot.field).chain(fixed);
            fields.any(|field| Some(field) != pack.intents.field)
        })
    }

    /// Only matches the patterns and chooses among them, for callers that take no values.
    pub fn cut(&mut self, pack: &Pack, text: &str) -> Result<(), Problem> {
        check_length(text)?;
        self.intents.order.clear();
        self.pieces.clear();
        self.statements.clear();
        self.doubts.clear();
        self.excused.clear();
        self.tokens.cut(text);
        self.chart.build(pack, &self.tokens, text, &self.markup)?;
        choose::pieces(self, pack);
        Ok(())
    }

    /// Leaves nothing of the last text, and keeps the context.
    pub fn forget(&mut self) {
        let context = std::mem::take(&mut self.chart.context);
        *self = Self::default();
        self.chart.context = context;
    }

    /// Whether it holds any words or values. A request that was refused leaves none.
    pub fn is_read(&self) -> bool {
        !self.pieces.is_empty() || !self.statements.is_empty()
    }

    pub fn standing(&self) -> impl DoubleEndedIterator<Item = &Statement> + Clone {
        self.statements
            .iter()
            .filter(|statement| statement.fate == Fate::Stands)
    }

    /// What stands for one field: at most one value, unless it is a list.
    pub fn stated(&self, field: FieldId) -> impl DoubleEndedIterator<Item = &Statement> + Clone {
        self.standing()
            .filter(move |statement| statement.field == field)
    }

    /// A bit for each stated field, among the 64 that make up this block.
    pub fn stated_among(&self, block: FieldId) -> u64 {
        self.statements.iter().fold(0, |set, statement| {
            let counts = (statement.fate == Fate::Stands) & (statement.field / 64 == block);
            set | u64::from(counts) << (statement.field % 64)
        })
    }

    pub fn open_doubts(&self) -> impl Iterator<Item = &Doubt> + Clone {
        self.doubts.iter().filter(|doubt| !doubt.settled)
    }

    pub fn bytes(&self, piece: usize) -> Range<usize> {
        self.tokens.bytes(self.pieces[piece].tokens.clone())
    }

    /// Raises a doubt, unless it has just been raised.
    pub fn doubt(&mut self, cause: Cause, bytes: Range<usize>, field: Option<FieldId>) {
        let doubt = Doubt::new(cause, bytes, field);
        if self.doubts.last() != Some(&doubt) {
            self.doubts.push(doubt);
        }
    }
}

impl Doubt {
    pub fn new(cause: Cause, bytes: Range<usize>, field: Option<FieldId>) -> Self {
        Self {
            cause,
            bytes,
            field,
            check: None,
            is_binding: cause.is_unread(),
            settled: false,
        }
    }

    pub fn binding(cause: Cause, bytes: Range<usize>, field: Option<FieldId>) -> Self {
        Self {
            is_binding: true,
            ..Self::new(cause, bytes, field)
        }
    }
}

impl Piece {
    pub fn rule<'p>(&self, pack: &'p Pack) -> Option<&'p Rule> {
        self.matched.map(|(rule, _)| pack.rule(rule))
    }

    fn intent(&self, pack: &Pack) -> Option<IntentId> {
        self.rule(pack)?.intent
    }

    pub fn is(&self, cue: Cue) -> bool {
        self.role == Role::Cue(cue)
    }

    fn ends_a_clause(&self) -> bool {
        matches!(self.role, Role::Cue(Cue::Break | Cue::So | Cue::Correct))
    }

    /// Whether it says what the request is about, in more than a common word.
    fn names_a_subject(&self, chart: &Chart, pack: &Pack) -> bool {
        self.matched.is_some_and(|(rule, found)| {
            let rule = pack.rule(rule);
            let fixed = rule
                .sets
                .iter()
                .filter(|_| !rule.weak)
                .map(|(field, _)| *field);
            let slots = chart.slots(chart.matches[found].path);
            let mut fields = slots.filter_map(|slot| slot.field).chain(fixed);
            fields.any(|field| pack.field(field).subject)
        })
    }
}

/// The start of a buffer that only ever grows. What it held before is still there.
fn at_least<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) -> &mut [T] {
    if buffer.len() < length {
        buffer.resize(length, T::default());
    }
    &mut buffer[..length]
}

pub(crate) fn check_length(text: &str) -> Result<(), Problem> {
    if text.len() > REQUEST_BYTES {
        return Err(Problem::error(msg!(
            "request.too_long",
            limit = REQUEST_BYTES >> 10
        )));
    }
    Ok(())
}
