//! The arithmetic of durations, dates and times. Their words and their order are classes in a table.

use jiff::Span;
use jiff::civil::{Date, Time};
use smallvec::SmallVec;

use crate::pack::automaton::Moment;
use crate::pack::item::Scalar;
use crate::pack::part::TimePart as Part;

/// A value that was put together, with what else it may be.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Reckoned {
    Sure(Scalar),
    /// The likelier reading, and the other.
    Open(Scalar, Scalar),
    /// The next such day, and the last.
    Recurring(Scalar, Scalar),
    /// Either of two days of the year: the next of each, and the last of each.
    OpenRecurring([Scalar; 2], [Scalar; 2]),
    /// It has the form of one, and there is no such thing: February 30.
    Impossible,
}

impl Reckoned {
    /// A date that may as well be the day after, which is then the likelier.
    pub(super) fn open_to_the_next_day(&mut self) {
        if let Self::Sure(day) | Self::Recurring(day, _) = self
            && let Ok(next) = day.to_string().parse().and_then(Date::tomorrow)
        {
            *self = Self::Open(text(next), day.clone());
        }
    }
}

/// The hour from which a half of the day runs into the small hours, and the hour at which those end.
const NIGHT: i64 = 13;
const DAWN: i64 = 5;
/// The half of the day that is not "am", in that its twelve is open.
const MORNING: i64 = 1;

/// Parts in the order said.
#[derive(Debug, Clone)]
pub(super) struct Parts {
    pub list: SmallVec<[(Part, f64); 4]>,
    /// Only a year in words comes in two halves: after a date, 22:00 is a time.
    pub ends_in_digits: bool,
    /// Whether the words begin with a zero, as a time on the 24-hour clock may.
    pub opens_with_zero: bool,
}

impl Parts {
    /// `None` where the parts make no such value, and the words must be something else.
    pub fn reckon(&self, moment: Moment, today: impl FnOnce() -> Date) -> Option<Reckoned> {
        let is_signed = |part| {
            matches!(
                part,
                Part::Sign | Part::Days | Part::Months | Part::Week | Part::Coming
            )
        };
        if self
            .list
            .iter()
            .any(|&(part, value)| value < 0.0 && !is_signed(part))
        {
            return None;
        }
        match moment {
            Moment::Duration => {
                // "10 minutes, 20 minutes" is two durations.
                let units = self.list.iter().filter(|(part, _)| *part == Part::Seconds);
                let is_one = units.is_sorted_by(|larger, smaller| larger.1 > smaller.1);
                is_one.then(|| Reckoned::Sure(Scalar::number(self.length(Part::Seconds))))
            }
            Moment::Date => self.date(today()),
            Moment::Time => self.time(self.get(Part::From)),
        }
    }

    pub fn get(&self, wanted: Part) -> Option<i64> {
        self.each(wanted).next()
    }

    fn each(&self, wanted: Part) -> impl Iterator<Item = i64> {
        let found = self.list.iter().filter(move |(part, _)| *part == wanted);
        found.map(|&(_, value)| value as i64)
    }

    /// The sum of the counts of one unit.
    fn length(&self, unit: Part) -> f64 {
        let (mut total, mut count, mut last_unit) = (0.0, None, 0.0);
        for &(part, value) in &self.list {
            match (part, &mut count) {
                (Part::Count, _) => count = Some(value),
                (Part::Plus, Some(count)) => *count += value,
                (Part::Plus, None) => total += value * last_unit,
                (Part::Sign, _) => total *= value,
                (Part::Seconds | Part::Days | Part::Months, _) => {
                    last_unit = if part == unit { value } else { 0.0 };
                    total += count.take().unwrap_or(1.0) * last_unit;
                }
                _ => {}
            }
        }
        total
    }

    /// The time in a half of the day that other words give, if it has none of its own and fits there.
    pub fn time_within(&self, half: i64) -> Option<Reckoned> {
        let time = self
            .time(Some(half))
            .filter(|_| self.get(Part::From).is_none());
        time.filter(|time| *time != Reckoned::Impossible)
    }

    /// Whether the time lies past the end of the day that it is said of, which may be in this `half`.
    pub fn passes_midnight(&self, half: Option<i64>) -> bool {
        let Some(hour) = self.get(Part::Hour).or(self.get(Part::BareHour)) else {
            return false;
        };
        let own = self.get(Part::From);
        let within = own.or(half).map_or(hour, |from| in_half_day(hour, from));
        hour == 24 || within >= 24 || half >= Some(NIGHT) && within < DAWN
    }

    fn time(&self, from: Option<i64>) -> Option<Reckoned> {
        let clock = self
            .get(Part::Clock)
            .map(|clock| (clock / 100, clock % 100));
        let bare = self
            .get(Part::BareHour)
            .filter(|hour| (1..=12).contains(hour));
        let hour = self.get(Part::Hour).or(bare).or(clock
            .map(|(hour, _)| hour)
            .filter(|hour| (1..=12).contains(hour)))?;
        let minute = self
            .get(Part::Minute)
            .or(clock.map(|(_, minute)| minute))
            .unwrap_or(0);
        let (second, before) = (
            self.get(Part::Second).unwrap_or(0),
            self.get(Part::Before).unwrap_or(0),
        );
        if hour > 99 || minute > 99 || second > 99 || before > 59 {
            return None;
        }
        let at = |hour: i64| {
            let time = Time::new((hour % 24) as i8, minute as i8, second as i8, 0).ok()?;
            Some(Scalar::text(
                &time
                    .wrapping_sub(Span::new().try_minutes(before).ok()?)
                    .to_string(),
            ))
        };
        let reckoned = match from {
            _ if hour > 24 || hour == 24 && minute > 0 => None,
            // Twelve in the morning is noon to some and midnight to others.
            Some(MORNING) if hour == 12 => at(12)
                .zip(at(0))
                .map(|(noon, night)| Reckoned::Open(noon, night)),
            Some(MORNING) if hour == 0 => at(0).map(Reckoned::Sure),
            Some(from) => {
                let within = in_half_day(hour, from);
                at(within)
                    .filter(|_| hour <= 12 || within == hour)
                    .map(Reckoned::Sure)
            }
            None if (1..12).contains(&hour) && !self.opens_with_zero => at(hour)
                .zip(at(hour + 12))
                .map(|(am, pm)| Reckoned::Open(am, pm)),
            None => at(hour).map(Reckoned::Sure),
        };
        Some(reckoned.unwrap_or(Reckoned::Impossible))
    }

    fn date(&self, today: Date) -> Option<Reckoned> {
        let (months, days) = (self.length(Part::Months), self.length(Part::Days));
        (months.fract() == 0.0 && days.fract() == 0.0).then_some(())?;
        let shift = Span::new()
            .try_months(months as i64)
            .and_then(|span| span.try_days(days as i64));
        let Ok(base) = shift.and_then(|shift| today.checked_add(shift)) else {
            return Some(Reckoned::Impossible);
        };
        let is_shifted = self.get(Part::Months).is_some();
        let digits = self
            .each(Part::Digit)
            .try_fold(None, |year: Option<i64>, digit| {
                (digit < 10).then(|| Some(year.unwrap_or(0) * 10 + digit))
            })?;
        let year = match (self.get(Part::Century), self.get(Part::Year)) {
            (Some(century @ 10..30), Some(year @ 0..100)) if !self.ends_in_digits => {
                Some(century * 100 + year)
            }
            (Some(_), _) => return None,
            (None, year) => year.or(digits),
        };
        year.is_none_or(|year| (1000..3000).contains(&year))
            .then_some(())?;
        // Beside a year, a month 13 or a day 45 is a mistake, and no other kind of number.
        let mistaken = |month: i64, day: i64| {
            (year.is_some() && month.max(day) < 100).then_some(Reckoned::Impossible)
        };
        let year = year.or(is_shifted.then(|| base.year().into()));
        let either: Vec<i64> = self.each(Part::Either).collect();
        if let [first, second] = either[..] {
            let [one, other] = [(first, second), (second, first)]
                .map(|(month, day)| self.day_of_year(today, year, month, day));
            return match (one, other) {
                (
                    Some(Reckoned::Recurring(one, one_last)),
                    Some(Reckoned::Recurring(other, other_last)),
                ) if one != other => Some(Reckoned::OpenRecurring(
                    [one, other],
                    [one_last, other_last],
                )),
                (
                    Some(Reckoned::Sure(one) | Reckoned::Recurring(one, _)),
                    Some(Reckoned::Sure(other) | Reckoned::Recurring(other, _)),
                ) if one != other => Some(Reckoned::Open(one, other)),
                (one, other) => one.or(other).or(mistaken(first, second)),
            };
        }
        let month = self.get(Part::Month);
        match (self.get(Part::Day), self.get(Part::Weekday)) {
            (Some(day), _)
                if let Some(month) = month.or(is_shifted.then(|| base.month().into())) =>
            {
                self.day_of_year(today, year, month, day)
                    .or(mistaken(month, day))
            }
            (Some(day), weekday) => day_of_month(today, day, weekday),
            (None, Some(weekday)) => self.weekday(base, weekday),
            (None, None) => Some(Reckoned::Sure(text(base))),
        }
    }

    fn day_of_year(
        &self,
        today: Date,
        year: Option<i64>,
        month: i64,
        day: i64,
    ) -> Option<Reckoned> {
        ((1..=12).contains(&month) && (1..=31).contains(&day)).then_some(())?;
        let in_year = |year: i64| Date::new(year.try_into().ok()?, month as i8, day as i8).ok();
        let weekday = self.get(Part::Weekday);
        let reckoned = match year {
            Some(year) => in_year(year).map(|date| match falls_on(date, weekday) {
                true => Reckoned::Sure(text(date)),
                // The weekday or the day is mistaken.
                false => Reckoned::Open(
                    text(date),
                    text(in_week(date, 0, weekday.unwrap_or(1)).unwrap_or(date)),
                ),
            }),
            // Leap days may be eight years apart.
            None => recurring(
                today,
                (-8..=8).filter_map(|years| in_year(i64::from(today.year()) + years)),
                weekday,
            ),
        };
        Some(reckoned.unwrap_or(Reckoned::Impossible))
    }

    fn weekday(&self, base: Date, weekday: i64) -> Option<Reckoned> {
        if let Some(nth) = self.get(Part::Nth) {
            let month = self.get(Part::Month).map_or(Some(base), |month| {
                base.with()
                    .day(1)
                    .month(month.try_into().ok()?)
                    .build()
                    .ok()
            })?;
            let day =
                jiff::civil::Weekday::from_monday_one_offset(weekday.try_into().ok()?).ok()?;
            let nth = nth.try_into().ok()?;
            let date = month.nth_weekday_of_month(nth, day);
            if let Ok(last) = date
                && last < base
                && self.get(Part::Months).is_none()
            {
                let months = self.get(Part::Month).map_or(1, |_| 12);
                let later = month
                    .first_of_month()
                    .checked_add(Span::new().months(months));
                let next = later.ok()?.nth_weekday_of_month(nth, day).ok()?;
                return Some(match months {
                    1 => Reckoned::Open(text(last), text(next)),
                    _ => Reckoned::Recurring(text(next), text(last)),
                });
            }
            return Some(date.map_or(Reckoned::Impossible, |date| Reckoned::Sure(text(date))));
        }
        let [last, this, next] = [-1, 0, 1].map(|weeks| in_week(base, weeks, weekday));
        Some(
            match (self.get(Part::Week), self.get(Part::Coming), this?) {
                (Some(weeks), ..) => Reckoned::Sure(text(in_week(base, weeks, weekday)?)),
                (_, Some(1..), this) if this > base => Reckoned::Open(text(next?), text(this)),
                (_, Some(..=-1), this) if this < base => Reckoned::Open(text(last?), text(this)),
                (_, Some(weeks), _) => Reckoned::Sure(text(in_week(base, weeks, weekday)?)),
                (.., this) if this == base => Reckoned::Open(text(this), text(next?)),
                _ => recurring(base, [last, this, next].into_iter().flatten(), None)?,
            },
        )
    }
}

/// An hour among the twelve that begin at `from`. Past midnight it is 24 or more.
fn in_half_day(hour: i64, from: i64) -> i64 {
    from + (hour - from).rem_euclid(12)
}

fn day_of_month(today: Date, day: i64, weekday: Option<i64>) -> Option<Reckoned> {
    let in_month = |months: i64| {
        today
            .first_of_month()
            .checked_add(Span::new().months(months))
            .ok()?
            .with()
            .day(day.try_into().ok()?)
            .build()
            .ok()
    };
    recurring(today, (-2..=2).filter_map(in_month), weekday)
}

/// The nearest of some days in order, on either side of today. A weekday that was said may confirm the nearer.
fn recurring(
    today: Date,
    days: impl DoubleEndedIterator<Item = Date> + Clone,
    weekday: Option<i64>,
) -> Option<Reckoned> {
    let (next, last) = (
        days.clone().find(|day| *day >= today)?,
        days.rev().find(|day| *day <= today)?,
    );
    let [near, far] = match today.duration_until(next) <= last.duration_until(today) {
        true => [next, last],
        false => [last, next],
    };
    Some(match weekday {
        None => Reckoned::Recurring(text(next), text(last)),
        _ if falls_on(near, weekday) => Reckoned::Sure(text(near)),
        // The weekday is as likely a slip as a sign of the farther day.
        _ => Reckoned::Open(text(near), text(far)),
    })
}

fn falls_on(date: Date, weekday: Option<i64>) -> bool {
    weekday.is_none_or(|weekday| weekday == i64::from(date.weekday().to_monday_one_offset()))
}

/// A weekday so many weeks from a date's own week, which starts on Monday.
fn in_week(date: Date, weeks: i64, weekday: i64) -> Option<Date> {
    let days = weeks
        .checked_mul(7)?
        .checked_add(weekday - i64::from(date.weekday().to_monday_one_offset()))?;
    date.checked_add(Span::new().try_days(days).ok()?).ok()
}

fn text(date: Date) -> Scalar {
    Scalar::text(&date.to_string())
}
