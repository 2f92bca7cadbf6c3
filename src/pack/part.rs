//! The parts that durations, dates and times are put together from, as `{@hour}` names them in a class.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum TimePart {
    /// How many of the unit that follows.
    Count,
    /// A fraction more of the count or the unit before it.
    Plus,
    /// Units, by their length. With no count, there is one.
    Seconds,
    Days,
    Months,
    /// Multiplies the lengths before it: -1 for "ago".
    Sign,
    Year,
    /// Hundreds of a year, and one digit of it.
    Century,
    Digit,
    Month,
    Day,
    /// A month or a day, where either may come first.
    Either,
    /// From 1 for Monday.
    Weekday,
    /// Which such weekday of its month.
    Nth,
    /// So many weeks from this one.
    Week,
    /// The same for "next Friday", which may also be the nearest one.
    Coming,
    Hour,
    /// An hour with nothing to show that it is one, which only 1 to 12 can be.
    BareHour,
    /// An hour and its minutes in one number: 340.
    Clock,
    Minute,
    Second,
    /// Minutes before the hour.
    Before,
    /// The hour at which the twelve of "am", "pm" or "at night" begin.
    From,
}

impl TimePart {
    pub const BY_NAME: [(&str, Self); 23] = [
        ("count", Self::Count),
        ("plus", Self::Plus),
        ("seconds", Self::Seconds),
        ("days", Self::Days),
        ("months", Self::Months),
        ("sign", Self::Sign),
        ("year", Self::Year),
        ("century", Self::Century),
        ("digit", Self::Digit),
        ("month", Self::Month),
        ("day", Self::Day),
        ("either", Self::Either),
        ("weekday", Self::Weekday),
        ("nth", Self::Nth),
        ("week", Self::Week),
        ("coming", Self::Coming),
        ("hour", Self::Hour),
        ("bare_hour", Self::BareHour),
        ("clock", Self::Clock),
        ("minute", Self::Minute),
        ("second", Self::Second),
        ("before", Self::Before),
        ("from", Self::From),
    ];
}
