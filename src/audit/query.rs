//! Picking requests out of logs.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp, ZonedDateTime};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::account::{Logged, plain};
use super::requests::{self, Input, Skipped};
use super::secrets::Secrets;
use crate::base::diagnostic::Diagnostic;
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::tokens::folded;
use crate::parse::trace::TraceKind;
use crate::rules::Rules;

/// What a request must meet, all of it, to be picked.
#[derive(Debug, Default)]
pub(crate) struct Query {
    /// Fields, each with the value that it must have or hold.
    pub conditions: Vec<(String, String)>,
    /// Rules that must have applied.
    pub rules: Vec<String>,
    /// Words that the request must hold.
    pub texts: Vec<String>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

/// How a search went.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Searched {
    /// How many records were read.
    pub records: usize,
    /// How many of them were picked.
    pub matched: usize,
    /// How many lines held no record.
    pub skipped: usize,
    /// The first few of those lines, fields and rules that no record has, and whether the rules have changed.
    pub warnings: Vec<Diagnostic>,
}

impl Query {
    /// Hands `each` every record that meets the query, as it is read. Of `rules` it takes only messages and masks.
    pub fn search(
        &self,
        inputs: Vec<Input>,
        rules: &Rules,
        lang: Lang,
        mut each: impl FnMut(Logged) -> Result<(), Error>,
    ) -> Result<Searched, Error> {
        let (secrets, mut searched, mut skipped) =
            (Secrets::of(rules)?, Searched::default(), Skipped::default());
        let mut unseen: Vec<&str> = self
            .conditions
            .iter()
            .map(|(field, _)| field.as_str())
            .collect();
        let (mut unapplied, mut outdated) = (Vec::from_iter(&self.rules), 0);
        for input in inputs {
            let mut faults = Skipped::default();
            input.read(requests::DEFAULT_PACK, &mut skipped, |entry| {
                let logged = match Logged::of(&entry, &secrets) {
                    Ok(logged) => logged,
                    Err(problem) => {
                        faults.add(problem);
                        return Ok(());
                    }
                };
                searched.records += 1;
                unseen.retain(|field| logged.values_of(field).is_empty());
                unapplied.retain(|rule| !logged.applied(rule));
                if !self.picks(&logged) {
                    return Ok(());
                }
                searched.matched += 1;
                outdated += usize::from(logged.stamp.rules != rules.digest());
                each(logged)
            })?;
            skipped.join(faults);
        }
        if searched.records == 0 && skipped.count > 0 {
            skipped
                .problems
                .push(Problem::error(msg!("audit.no_records")));
            return Err(Error::invalid(skipped.problems));
        }
        let unknown = unseen
            .iter()
            .map(|field| Problem::warning(msg!("audit.unknown_field", value = field)));
        skipped.problems.extend(unknown);
        let unapplied = unapplied
            .iter()
            .map(|rule| Problem::warning(msg!("audit.unknown_rule", value = rule)));
        let outdated =
            (outdated > 0).then(|| Problem::note(msg!("audit.other_rules", count = outdated)));
        skipped.problems.extend(unapplied.chain(outdated));
        searched.skipped = skipped.count;
        searched.warnings = rules.messages(lang).diagnose_all(&skipped.problems);
        Ok(searched)
    }

    fn picks(&self, logged: &Logged) -> bool {
        let holds = |(field, wanted): &(String, String)| {
            logged.values_of(field).iter().any(|value| {
                let mut members = value.as_array().into_iter().flatten().chain([value]);
                members.any(|member| plain(member).eq_ignore_ascii_case(wanted))
            })
        };
        let says = |text: &String| folded(&logged.account.input).contains(&folded(text));
        let time = logged.instant;
        self.since.is_none_or(|since| since <= time)
            && self.until.is_none_or(|until| time <= until)
            && self.conditions.iter().all(holds)
            && self.rules.iter().all(|rule| logged.applied(rule))
            && self.texts.iter().all(says)
    }
}

impl Logged {
    fn applied(&self, rule: &String) -> bool {
        let mut entries = self.account.trace.iter().map(|step| &step.entry);
        entries.any(|entry| entry.kind != TraceKind::Lost && entry.rule.as_ref() == Some(rule))
    }

    /// A value that it came to, or else a key of its record, or else what its trace gave the field.
    fn values_of(&self, field: &str) -> Vec<Json> {
        let account = &self.account;
        let own = || match field {
            "pack" => Some(json!(account.pack)),
            "status" => Some(json!(account.status)),
            "level" => Some(json!(account.level)),
            _ => json!(self.stamp).get(field).cloned(),
        };
        match account.values.get(field).cloned().or_else(own) {
            Some(value) => vec![value],
            None => account
                .origins(field)
                .map(|step| json!(step.entry.value))
                .collect(),
        }
    }
}

/// The first and last instants of a time as people give it: an instant, a local time or day, or so long ago.
pub(crate) fn period(text: &str) -> Option<(Timestamp, Timestamp)> {
    let local = |time: DateTime| TimeZone::system().to_timestamp(time).ok();
    if let Ok(day) = Date::strptime("%Y-%m-%d", text) {
        return local(day.into()).zip(local(day.to_datetime(jiff::civil::Time::MAX)));
    }
    let ago = || {
        Some(
            ZonedDateTime::now()
                .checked_sub(text.parse::<Span>().ok()?.abs())
                .ok()?
                .timestamp(),
        )
    };
    let instant = text
        .parse()
        .ok()
        .or_else(|| local(text.parse().ok()?))
        .or_else(ago)?;
    Some((instant, instant))
}
