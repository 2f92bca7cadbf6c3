//! Checking a governance decision: every intent has its ledger and its entry, and "nothing" has its grounds.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::governance::{Assessment, Reach, RecordIntent, RuleState, WriteRequirement};
use super::input::Object;
use super::ledgers::{self, Ledger};
use super::signs::quotes;
use super::{Status, Verdict};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::pack::text::problem::{Message, Problem, msg};
use crate::pack::text::source::Source;
use crate::rules::Rules;

/// The last two are what `yitu route` adds, so that its decision can be checked as it is.
const KEYS: [&str; 13] = [
    "candidateAnchor",
    "assessmentVerdict",
    "generalizationScope",
    "existingRuleState",
    "recordIntents",
    "confidence",
    "basis",
    "targetLedgers",
    "writeRequirement",
    "writeEvidence",
    "skipEvidence",
    "records",
    "decision",
];
const LEAST_ID_DIGITS: usize = 3;

/// How far a governance decision has come.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Closure {
    /// It is complete.
    Acknowledged,
    /// It is sound, but its entries are not shown to be written.
    Routed,
    /// It is ambiguous, and stays open.
    Assessed,
    /// It contradicts itself, or lacks its grounds.
    Invalid,
}

impl Status for Closure {
    fn passes(self) -> bool {
        self == Self::Acknowledged
    }
}

struct Claim {
    verdict: Assessment,
    scope: Reach,
    rule_state: RuleState,
    intents: Vec<RecordIntent>,
    basis: String,
    ledgers: Vec<String>,
    write: WriteRequirement,
    write_evidence: Vec<String>,
    skip_evidence: String,
}

/// Checks a `GovernanceIntakeDecision`, given as JSON or YAML. It opens no ledger.
pub(crate) fn check(source: &Source, rules: &Rules, lang: Lang) -> Result<Verdict<Closure>, Error> {
    let claim = Claim::read(source)?;
    let (status, reason) = claim.judge(rules)?;
    let ids = quotes(claim.ids().map(|(_, id)| id));
    Ok(Verdict::new(status, reason, ids, rules.messages(lang)))
}

impl Claim {
    fn read(source: &Source) -> Result<Self, Error> {
        let mut object = Object::parse(source, &KEYS)?;
        let claim = Self {
            verdict: object.variant("assessmentVerdict"),
            scope: object.variant("generalizationScope"),
            rule_state: object.variant("existingRuleState"),
            intents: object.variants("recordIntents"),
            basis: object.text("basis"),
            ledgers: object.texts("targetLedgers"),
            write: object.variant("writeRequirement"),
            write_evidence: object.texts("writeEvidence"),
            skip_evidence: object.text("skipEvidence"),
        };
        object.finish(claim)
    }

    fn judge(&self, rules: &Rules) -> Result<(Closure, Message), Problem> {
        let ledgers = self
            .intents
            .iter()
            .map(|intent| ledgers::of(*intent, rules));
        let ledgers: Option<BTreeSet<_>> = ledgers.collect::<Result<_, _>>()?;
        let (fault, outcome) = match (&self.intents[..], ledgers) {
            ([RecordIntent::Ambiguous], _) => (None, (Closure::Assessed, msg!("gate.record.open"))),
            ([RecordIntent::None], _) => (
                self.fault_of_none(rules),
                (Closure::Acknowledged, msg!("gate.record.nothing")),
            ),
            ([_, ..], Some(ledgers)) => {
                (self.fault_of_write(&ledgers, rules), self.proof(&ledgers))
            }
            _ => (None, (Closure::Invalid, msg!("gate.record.mixed"))),
        };
        Ok(fault.map_or(outcome, |fault| (Closure::Invalid, fault)))
    }

    /// The challenge to `record.none`.
    fn fault_of_none(&self, rules: &Rules) -> Option<Message> {
        let is_covered = self.rule_state == RuleState::ExistsComplete;
        let is_local = matches!(self.scope, Reach::ProjectLocal | Reach::None);
        let claims_nothing = self.ledgers.is_empty() && self.write_evidence.is_empty();
        [
            must(
                self.verdict == Assessment::NoGovernanceImpact,
                "assessmentVerdict",
                "no-governance-impact",
            ),
            must(
                is_covered || self.rule_state == RuleState::NotApplicable,
                "existingRuleState",
                "exists-complete | not-applicable",
            ),
            must(
                is_covered || is_local,
                "generalizationScope",
                "project-local | none",
            ),
            must(
                self.write == WriteRequirement::None,
                "writeRequirement",
                "none",
            ),
            must(claims_nothing, "targetLedgers, writeEvidence", "[]"),
            too_short(
                &self.basis,
                "basis",
                rules.weight("gate.record.none_basis_chars"),
            ),
            too_short(
                &self.skip_evidence,
                "skipEvidence",
                rules.weight("gate.record.skip_chars"),
            ),
            (self.skip_evidence == self.basis).then(|| msg!("gate.record.repeated_basis")),
        ]
        .into_iter()
        .find_map(|fault| fault)
    }

    fn fault_of_write(&self, ledgers: &BTreeSet<Ledger<'_>>, rules: &Rules) -> Option<Message> {
        let file = |path: &str| path.rsplit(['/', '\\']).next().map(str::to_owned);
        let wanted: BTreeSet<_> = ledgers.iter().map(|ledger| file(ledger.path)).collect();
        let given: BTreeSet<_> = self.ledgers.iter().map(|path| file(path)).collect();
        let paths: Vec<_> = ledgers.iter().map(|ledger| ledger.path).collect();
        let foreign = self
            .ids()
            .find(|(prefix, _)| ledgers.iter().all(|ledger| ledger.id_prefix != *prefix));
        [
            must(
                self.verdict == Assessment::Accepted,
                "assessmentVerdict",
                "accepted",
            ),
            too_short(
                &self.basis,
                "basis",
                rules.weight("gate.record.basis_chars"),
            ),
            must(given == wanted, "targetLedgers", &paths.join(", ")),
            must(
                self.write != WriteRequirement::None,
                "writeRequirement",
                "required | already-recorded",
            ),
            foreign.map(|(_, id)| msg!("gate.record.foreign_id", id = id)),
        ]
        .into_iter()
        .find_map(|fault| fault)
    }

    fn proof(&self, ledgers: &BTreeSet<Ledger<'_>>) -> (Closure, Message) {
        let unproven = ledgers
            .iter()
            .find(|ledger| self.ids().all(|(prefix, _)| prefix != ledger.id_prefix));
        match unproven {
            Some(Ledger { path, id_prefix }) => (
                Closure::Routed,
                msg!("gate.record.unproven", ledger = path, prefix = id_prefix),
            ),
            None => (Closure::Acknowledged, msg!("gate.record.proven")),
        }
    }

    /// Each id in the write evidence, such as `VL-012`, after its prefix.
    fn ids(&self) -> impl Iterator<Item = (&str, &str)> {
        let is_gap = |c: char| !c.is_ascii_alphanumeric() && c != '-';
        let words = self
            .write_evidence
            .iter()
            .flat_map(move |text| text.split(is_gap));
        words.filter_map(|word| {
            let (prefix, number) = word.split_at(word.find('-')? + 1);
            let is_number =
                number.len() >= LEAST_ID_DIGITS && number.bytes().all(|b| b.is_ascii_digit());
            let is_name = prefix.starts_with(|c: char| c.is_ascii_uppercase());
            (is_name && is_number).then_some((prefix, word))
        })
    }
}

fn must(holds: bool, name: &str, wanted: &str) -> Option<Message> {
    (!holds).then(|| msg!("gate.record.wrong_value", name = name, wanted = wanted))
}

fn too_short(text: &str, name: &str, least: f64) -> Option<Message> {
    ((text.chars().count() as f64) < least)
        .then(|| msg!("gate.record.too_short", name = name, least = least))
}
