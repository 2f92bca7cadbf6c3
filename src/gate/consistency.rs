//! The consistency guard: whether a confirmation or a change of phase agrees with the recorded state.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;

use super::input::Object;
use super::signs::{Signs, has_words};
use super::{headline, id, next_step_line, worded};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::layout::{excerpt, table};
use crate::base::yaml::Kind;
use crate::engine::check_length;
use crate::pack::text::problem::{Message, msg};
use crate::pack::text::source::Source;
use crate::pack::text::tokens::Tokens;
use crate::rules::{Messages, Rules};

const KEYS: [&str; 11] = [
    "schemaVersion",
    "userText",
    "semanticAction",
    "confidence",
    "phase",
    "expectedPhase",
    "proposalRef",
    "requirementRef",
    "expectedRequirementRef",
    "routeHints",
    "historyRefs",
];
/// The actions that must be bound to a proposal and a requirement.
const BOUND_ACTIONS: [&str; 2] = ["confirm", "continue"];
const LEVELS: [&str; 3] = ["high", "medium", "low"];

/// `IntentConsistencyInputV1`. An empty text is an absent one, but for an expectation.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Input {
    pub user_text: String,
    pub semantic_action: String,
    /// A number from 0 to 1, `high`, `medium` or `low`. Anything else counts as 0.
    pub confidence: String,
    pub phase: String,
    pub expected_phase: Option<String>,
    /// Every proposal that is open. A transition needs exactly one.
    pub proposal_refs: Vec<String>,
    /// Likewise.
    pub requirement_refs: Vec<String>,
    pub expected_requirement_ref: Option<String>,
    pub route_hints: Vec<String>,
    pub history_refs: Vec<String>,
}

/// `IntentConsistencyDecisionV1`.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Consistency {
    /// Always `IntentConsistencyDecisionV1`.
    pub schema_version: &'static str,
    /// Whether the transition may go ahead.
    pub ok: bool,
    pub status: Agreement,
    /// The transition, when it may go ahead.
    pub selected: Option<Transition>,
    /// Hints and history, which never decide.
    pub ignored: Vec<Evidence>,
    pub reason: String,
    /// Strongest first.
    pub evidence: Vec<Evidence>,
    pub error_code: Option<&'static str>,
    pub next_step: Option<String>,
}

/// Whether the message and the state agree.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Agreement {
    Matched,
    Clarify,
    Blocked,
}

/// What the user has asked for, and what it is bound to.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Transition {
    pub semantic_action: String,
    pub proposal_ref: Option<String>,
    pub requirement_ref: Option<String>,
    pub phase: String,
    /// `short-confirmation` or `explicit-intent`.
    pub binding: &'static str,
}

/// One thing that the guard was told.
#[derive(Debug, Clone, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Evidence {
    /// `user-current`, `confirmed-requirement-or-proposal`, `phase`, `route-hint` or `history`.
    pub source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proposal_ref: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirement_ref: Option<String>,
}

/// Checks a transition against the state that it claims. The first failure decides.
pub(crate) fn check(input: &Input, rules: &Rules, lang: Lang) -> Result<Consistency, Error> {
    check_length(&input.user_text)?;
    let is_short = is_short_confirmation(&input.user_text, rules)?;
    let missing = input.missing(is_short);
    let failure = (missing.map(|reason| (Agreement::Clarify, "INTENT_STATE_MISSING", reason)))
        .or_else(|| input.mismatch())
        .or_else(|| input.doubt(rules));
    let (status, error_code, reason) = match failure {
        Some((status, code, reason)) => (status, Some(code), reason),
        None => (Agreement::Matched, None, msg!("gate.consistency.matched")),
    };
    let (reason, next_step) = worded(reason, rules.messages(lang));
    let ignored = [
        rows("route-hint", &input.route_hints),
        rows("history", &input.history_refs),
    ];
    let ignored = ignored.concat();
    Ok(Consistency {
        schema_version: "IntentConsistencyDecisionV1",
        ok: error_code.is_none(),
        status,
        selected: error_code.is_none().then(|| input.transition(is_short)),
        evidence: [input.deciding_evidence(), ignored.clone()].concat(),
        ignored,
        reason,
        error_code,
        next_step,
    })
}

fn is_short_confirmation(text: &str, rules: &Rules) -> Result<bool, Error> {
    let signs = Signs::read(text, "consistency", rules)?;
    let assent = signs.first("assent");
    Ok(assent.is_some_and(|sign| sign.opens(text) && !has_words(&text[sign.bytes.end..])))
}

type Failure = (Agreement, &'static str, Message);

impl Input {
    /// Reads the input object, as JSON or YAML.
    pub fn read(source: &Source) -> Result<Self, Error> {
        let mut object = Object::parse(source, &KEYS)?;
        let is_quoted_number = object.node("confidence").is_some_and(
            |node| matches!(&node.kind, Kind::Text(text) if text.parse::<f64>().is_ok()),
        );
        let confidence = object.text("confidence");
        let input = Self {
            user_text: object.text("userText"),
            semantic_action: object.text("semanticAction"),
            // It keeps its quotes, so that the reason shows why it counts for nothing.
            confidence: match is_quoted_number {
                true => format!("\"{confidence}\""),
                false => confidence,
            },
            phase: object.text("phase"),
            expected_phase: object.given("expectedPhase"),
            proposal_refs: object.texts("proposalRef"),
            requirement_refs: object.texts("requirementRef"),
            expected_requirement_ref: object.given("expectedRequirementRef"),
            route_hints: object.texts("routeHints"),
            history_refs: object.texts("historyRefs"),
        };
        object.finish(input)
    }

    fn missing(&self, is_short: bool) -> Option<Message> {
        let action = self.semantic_action.trim();
        let is_bound = is_short
            || Tokens::of(action)
                .literals()
                .any(|word| BOUND_ACTIONS.contains(&word));
        let expects_requirement = self.expected_requirement_ref.is_some();
        let proposals = distinct(&self.proposal_refs).len();
        let requirements = distinct(&self.requirement_refs).len();
        let absent = [
            ("semanticAction", action.is_empty()),
            ("phase", self.phase.trim().is_empty()),
            ("proposalRef", is_bound && proposals == 0),
            (
                "requirementRef",
                (is_bound || expects_requirement) && requirements == 0,
            ),
        ];
        let absent: Vec<_> = absent.iter().filter(|key| key.1).map(|key| key.0).collect();
        if !absent.is_empty() {
            return Some(msg!("gate.consistency.missing", names = absent.join(", ")));
        }
        let expectations = [
            ("expectedPhase", &self.expected_phase),
            ("expectedRequirementRef", &self.expected_requirement_ref),
        ];
        let is_empty = |text: &Option<String>| text.as_ref().is_some_and(|it| it.trim().is_empty());
        if let Some((name, _)) = expectations.iter().find(|(_, text)| is_empty(text)) {
            return Some(msg!("gate.consistency.empty_expectation", name = name));
        }
        let counts = [("proposalRef", proposals), ("requirementRef", requirements)];
        let (name, count) = counts.into_iter().find(|(_, count)| *count > 1)?;
        Some(msg!(
            "gate.consistency.not_unique",
            name = name,
            count = count
        ))
    }

    fn mismatch(&self) -> Option<Failure> {
        let differs = |code, key: &'static str, found: &str, expected: &Option<String>| {
            let (found, expected) = (found.trim(), expected.as_ref()?.trim());
            let reason = msg!(key, found = found, expected = expected);
            (found != expected).then_some((Agreement::Blocked, code, reason))
        };
        let requirement = differs(
            "INTENT_REQUIREMENT_MISMATCH",
            "gate.consistency.requirement",
            &joined(&self.requirement_refs).unwrap_or_default(),
            &self.expected_requirement_ref,
        );
        requirement.or_else(|| {
            let key = "gate.consistency.phase";
            differs(
                "INTENT_PHASE_MISMATCH",
                key,
                &self.phase,
                &self.expected_phase,
            )
        })
    }

    fn doubt(&self, rules: &Rules) -> Option<Failure> {
        let given = self.confidence.trim().to_lowercase();
        let score = if LEVELS.contains(&given.as_str()) {
            Some(rules.weight(&format!("gate.confidence.{given}")))
        } else {
            given.parse().ok().filter(|score: &f64| score.is_finite())
        };
        let least = rules.weight("gate.confidence.least");
        let reason = match score {
            Some(score) if !(0.0..=1.0).contains(&score) => {
                msg!("gate.consistency.out_of_range", value = given)
            }
            Some(score) if score >= least => return None,
            Some(score) => msg!("gate.consistency.unsure", score = score, least = least),
            None if given.is_empty() => msg!("gate.consistency.no_confidence"),
            None => msg!("gate.consistency.odd_confidence", value = given),
        };
        Some((Agreement::Clarify, "INTENT_LOW_CONFIDENCE", reason))
    }

    fn transition(&self, is_short: bool) -> Transition {
        Transition {
            semantic_action: self.semantic_action.trim().to_owned(),
            proposal_ref: joined(&self.proposal_refs),
            requirement_ref: joined(&self.requirement_refs),
            phase: self.phase.trim().to_owned(),
            binding: if is_short {
                "short-confirmation"
            } else {
                "explicit-intent"
            },
        }
    }

    fn deciding_evidence(&self) -> Vec<Evidence> {
        let refs = Evidence {
            source: "confirmed-requirement-or-proposal",
            value: None,
            proposal_ref: joined(&self.proposal_refs),
            requirement_ref: joined(&self.requirement_refs),
        };
        let mut evidence = rows("user-current", [&self.user_text]);
        evidence.extend(
            (refs.proposal_ref.is_some() || refs.requirement_ref.is_some()).then_some(refs),
        );
        evidence.extend(rows("phase", [&self.phase]));
        evidence
    }
}

fn distinct(refs: &[String]) -> BTreeSet<&str> {
    let refs = refs.iter().map(|name| name.trim());
    refs.filter(|name| !name.is_empty()).collect()
}

fn joined(refs: &[String]) -> Option<String> {
    Some(Vec::from_iter(distinct(refs)).join(", ")).filter(|refs| !refs.is_empty())
}

fn rows<'v>(source: &'static str, values: impl IntoIterator<Item = &'v String>) -> Vec<Evidence> {
    let row = |value: &str| Evidence {
        source,
        value: Some(value.to_owned()),
        ..Evidence::default()
    };
    let values = values.into_iter().map(|value| value.trim());
    values.filter(|value| !value.is_empty()).map(row).collect()
}

impl Consistency {
    /// The decision as people read it.
    pub fn text(&self, messages: Messages<'_>) -> String {
        let first_ignored = self.evidence.len() - self.ignored.len();
        let row = |(index, row): (usize, &Evidence)| {
            let values = [&row.value, &row.proposal_ref, &row.requirement_ref];
            let values = excerpt(&messages.join(values.into_iter().flatten()), 60);
            let note = (index >= first_ignored).then(|| messages.label("gate.consistency.ignored"));
            vec![row.source.to_owned(), values, note.unwrap_or_default()]
        };
        let rows: Vec<_> = self.evidence.iter().enumerate().map(row).collect();
        let status = match self.error_code {
            Some(code) => format!("{} ({code})", id(&self.status)),
            None => id(&self.status),
        };
        headline(&status, &self.reason)
            + &table(&rows, 2)
            + &next_step_line(self.next_step.as_deref(), messages)
    }
}
