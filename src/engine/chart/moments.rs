//! Dates and times that bear on one another, once the phrases that hold them are chosen.

use smallvec::SmallVec;

use super::path::Content;
use super::{Chart, Path};
use crate::engine::calendar::{Parts, Reckoned};
use crate::pack::automaton::Moment;
use crate::pack::part::TimePart;

/// A duration, a date or a time, with what it was made of.
#[derive(Debug, Clone)]
pub(super) struct Made {
    pub moment: Moment,
    pub parts: Parts,
    pub value: Reckoned,
}

impl Chart {
    fn moments_of(&self, path: Path) -> impl Iterator<Item = usize> {
        self.captures
            .of(path)
            .filter_map(|(_, content)| match content {
                Content::Moment(index) => Some(index as usize),
                _ => None,
            })
    }

    /// "Tonight" gives the time beside it its half of the day, and midnight may move the date on.
    pub fn join_dates_and_times(&mut self, matches: impl Iterator<Item = usize>) {
        let said: SmallVec<[usize; 4]> = matches
            .flat_map(|found| self.moments_of(self.matches[found].path))
            .collect();
        for &[one, other] in said.array_windows() {
            let (date, time) = match (self.moments[one].moment, self.moments[other].moment) {
                (Moment::Date, Moment::Time) => (one, other),
                (Moment::Time, Moment::Date) => (other, one),
                _ => continue,
            };
            let half = self.moments[date].parts.get(TimePart::From);
            let Made { parts, value, .. } = &mut self.moments[time];
            if let Some(within) = half.and_then(|half| parts.time_within(half)) {
                *value = within;
            }
            if parts.passes_midnight(half) {
                self.moments[date].value.open_to_the_next_day();
            }
        }
    }

    /// Whether a date lacks a week or a month that the one which it corrects had: "Jan 5, no, the 6th".
    pub fn leans_on(&self, later: Path, earlier: Path) -> bool {
        let is_placed = |index: usize| {
            let wider = [
                TimePart::Week,
                TimePart::Coming,
                TimePart::Month,
                TimePart::Months,
            ];
            let parts = &self.moments[index].parts;
            wider.into_iter().any(|part| parts.get(part).is_some())
        };
        let recurs = |index: usize| matches!(self.moments[index].value, Reckoned::Recurring(..));
        self.moments_of(earlier).any(is_placed)
            && self
                .moments_of(later)
                .any(|index| recurs(index) && !is_placed(index))
    }
}
