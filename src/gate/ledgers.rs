//! The governance table: what calls for each kind of record, and where it is written. Its rows are in `rules/gate/records.ron`.

use std::array;

use serde::de::DeserializeOwned;
use serde::de::value::{Error as ValueError, StrDeserializer};

use super::governance::{RecordIntent, RuleState};
use crate::pack::text::problem::{Problem, msg};
use crate::rules::Rules;

/// A subject and a claim about it, which together call for a record.
pub(super) struct Ground<'r> {
    pub intent: RecordIntent,
    pub subject: &'r str,
    pub claim: &'r str,
    /// The most clauses between the two.
    pub apart: usize,
    pub rule_state: RuleState,
}

/// Where one kind of record is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ledger<'r> {
    pub path: &'r str,
    pub id_prefix: &'r str,
}

pub(super) fn grounds(rules: &Rules) -> Result<Vec<Ground<'_>>, Problem> {
    rows(
        rules,
        "record.grounds",
        |[intent, subject, claim, apart, rule_state]| {
            Some(Ground {
                intent: named(intent)?,
                subject,
                claim,
                apart: apart.parse().ok()?,
                rule_state: named(rule_state)?,
            })
        },
    )
}

/// The ledger of an intent, if it has one. An overlay's row comes later, and wins.
pub(super) fn of(intent: RecordIntent, rules: &Rules) -> Result<Option<Ledger<'_>>, Problem> {
    let ledgers = rows(rules, "record.ledgers", |[intent, path, id_prefix]| {
        Some((named::<RecordIntent>(intent)?, Ledger { path, id_prefix }))
    })?;
    Ok(ledgers.iter().rfind(|row| row.0 == intent).map(|row| row.1))
}

/// The variant that programs know by `name`.
pub(super) fn named<T: DeserializeOwned>(name: &str) -> Option<T> {
    T::deserialize(StrDeserializer::<ValueError>::new(name)).ok()
}

fn rows<'r, T, const CELLS: usize>(
    rules: &'r Rules,
    list: &str,
    read: impl Fn([&'r str; CELLS]) -> Option<T>,
) -> Result<Vec<T>, Problem> {
    let row = |row: &'r str| {
        let mut cells = row.split_whitespace();
        let first: [&str; CELLS] = array::from_fn(|_| cells.next().unwrap_or_default());
        let is_whole = !first.contains(&"") && cells.next().is_none();
        let faulty = || Problem::error(msg!(format!("{list}.bad_row"), value = row));
        read(first).filter(|_| is_whole).ok_or_else(faulty)
    };
    rules.list(list).into_iter().map(row).collect()
}
