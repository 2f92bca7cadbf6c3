//! The edges that no table spells out: names, free text, scaled numbers, and durations, dates and times.

use super::Walk;
use crate::engine::calendar::{Parts, Reckoned};
use crate::engine::chart::moments::Made;
use crate::engine::chart::path::{Content, Path};
use crate::pack::automaton::{Filter, Moment, Move, Part};
use crate::pack::item::Scalar;
use crate::pack::lexicon::{Symbol, reserved};
use crate::pack::text::tokens::Shape;

pub(super) const TEXT: Filter = Filter::reserved(reserved::TEXT);

/// For each word of a name, so that "kitchen light" is a lamp of that name before it is a room and a noun.
const NAMED_WORD: i32 = 3;
/// For each word of bare text, so that whatever a rule can read is read.
const TEXT_WORD: i32 = -15;
/// For a quotation, which is text before it is anything else.
const QUOTATION: i32 = 100;

impl Walk<'_> {
    #[inline(always)]
    pub fn queue_names(&mut self) {
        let (chart, start) = (&mut *self.chart, self.start);
        for (list, (symbol, names)) in (0..).zip(&chart.lists) {
            let spans = (start + 1..=self.tokens.list.len())
                .map(|end| (end, self.tokens.folded_text(start..end)));
            for (end, words) in spans.take_while(|(_, words)| words.len() <= names.longest()) {
                for (place, _) in names.called(words) {
                    let words = Path::words(end, false).earning(NAMED_WORD * (end - start) as i32);
                    chart.queue.push((
                        *symbol,
                        chart.captures.value(words, Content::Name { list, place }),
                    ));
                    self.steps_left -= 1;
                }
            }
        }
    }

    /// Follows the patterns that begin with free text.
    #[inline(always)]
    pub fn open_text(&mut self) {
        let opening = self.automaton.opening(reserved::TEXT);
        if !opening.moves.is_empty() {
            self.take_text(
                &self.automaton.moves[opening.moves],
                Path::words(self.start, false),
            );
            self.open_queued();
        }
    }

    /// Goes over each stretch of free text that may follow a path.
    #[inline(never)]
    pub(super) fn take_text(&mut self, moves: &[Move], before: Path) {
        let (start, needs): (_, Filter) = (
            before.end as usize,
            moves.iter().map(|step| step.needs).collect(),
        );
        for end in self.chart.quotes.ends(start, self.tokens) {
            let reach = self.chart.columns[end].reach;
            self.steps_left -= 1;
            if needs.meets(reach) && self.steps_left >= 0 {
                let points = self
                    .chart
                    .quotes
                    .exactly(&(start..end))
                    .map_or(TEXT_WORD * (end - start) as i32, |_| QUOTATION);
                let content = Content::Text {
                    symbol: reserved::TEXT,
                    start: start as u32,
                    end: end as u32,
                };
                let mut text = self
                    .chart
                    .captures
                    .value(Path::words(end, false).earning(points), content);
                text.ends_in_text = true;
                self.take_any(moves, before, text, reach);
            }
        }
    }

    fn number(&self, content: Content) -> Option<f64> {
        match content {
            Content::Number(number) | Content::Grouped(number) => Some(number as f64),
            Content::Decimal(number) => Some(number),
            Content::Constant(index) | Content::Rival(index) => {
                self.automaton.constants[index as usize].value.as_number()
            }
            Content::Moment(index)
                if let Reckoned::Sure(value) = &self.chart.moments[index as usize].value =>
            {
                value.as_number()
            }
            _ => None,
        }
    }

    pub(super) fn find_scaled(&mut self, symbol: Symbol, index: u32, path: Path) {
        let scale = self.automaton.scales[index as usize];
        let is_on_scale = |number: &f64| {
            let is_a_step = |step| {
                Scalar::number((number - scale.min) / step)
                    .as_int()
                    .is_some()
            };
            (scale.min..=scale.max).contains(number) && scale.step.is_none_or(is_a_step)
        };
        let number = self
            .chart
            .captures
            .of(path)
            .next()
            .and_then(|(_, content)| self.number(content));
        if let Some(number) = number.filter(is_on_scale) {
            let path = self
                .chart
                .captures
                .value(path, Content::Decimal(number * scale.times));
            self.find(symbol, path);
        }
    }

    pub(super) fn find_moment(&mut self, symbol: Symbol, moment: Moment, path: Path) {
        let parts = self
            .chart
            .captures
            .of(path)
            .filter_map(|(slot, content)| match slot.part {
                Part::Of(part) => Some((part, self.number(content)?)),
                _ => None,
            });
        let parts = Parts {
            list: parts.collect(),
            opens_with_zero: self.tokens.list[self.start].first == '0',
            ends_in_digits: self.tokens.list[path.end as usize - 1].shape == Shape::Digits,
        };
        let now = self.chart.context.now;
        let today = || {
            now.unwrap_or_else(|| jiff::ZonedDateTime::now().datetime())
                .date()
        };
        if let Some(value) = parts.reckon(moment, today) {
            let content = Content::Moment(self.chart.moments.len() as u32);
            self.chart.moments.push(Made {
                moment,
                parts,
                value,
            });
            let path = self.chart.captures.value(path, content);
            self.find(symbol, path);
        }
    }

    pub(super) fn set_aside_unfit(&mut self) {
        let chart = &mut *self.chart;
        let first = self.column.matches.end as usize;
        let mut kept = first;
        for index in first..chart.matches.len() {
            let found = chart.matches[index];
            if chart.unmet(&found, self.pack).is_some() {
                chart.unfit.push(found);
            } else {
                chart.matches[kept] = found;
                kept += 1;
            }
        }
        chart.matches.truncate(kept);
    }
}
