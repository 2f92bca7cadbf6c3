//! The inputs that are read node by node, so that a fault has its line, and not into a type.
//!
//! These types only give their schemas. The readers forgive more, such as one text for a list.

use schemars::JsonSchema;
use serde::Serialize;

use crate::decision::Choice;
use crate::gate::governance::{Assessment, Reach, RecordIntent, RuleState, WriteRequirement};

#[derive(Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Problems {
    problems: Vec<OpenProblem>,
}

/// One thing that a person must decide.
#[derive(Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub(in crate::cli) struct OpenProblem {
    /// Unique, and without `=`.
    id: String,
    /// At most ten Chinese characters or words.
    title: String,
    /// How things stand, and what there is to decide.
    question: String,
    /// Two to four. One is enough in an exclusive group.
    #[schemars(length(min = 1, max = 4))]
    options: Vec<Choice>,
    /// The id of one of the options.
    recommended_option_id: String,
    /// Why that option is recommended.
    reason: String,
    /// The lowest is asked first.
    priority: Option<f64>,
    /// The ids of the problems to be answered before it.
    depends_on: Option<Vec<String>>,
    /// Problems of one group rule each other out, and are asked as one decision.
    exclusive_group: Option<String>,
    /// Background.
    context: Option<String>,
    /// What depends on the answer.
    impact: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Profile {
    /// The project's name.
    name: Option<String>,
    /// Its modules.
    modules: Option<Texts>,
    /// Other services that work may cross into.
    services: Option<Texts>,
    /// How a change is checked.
    validation: Option<Texts>,
    /// Where the agent's own rules are kept.
    spec_paths: Option<Texts>,
    /// Where the product's code is kept.
    source_paths: Option<Texts>,
    /// Faults that are known.
    open_bugs: Option<Texts>,
    /// Features that are not built yet.
    planned: Option<Texts>,
}

#[derive(Serialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(super) struct Transition {
    /// `IntentConsistencyInputV1`.
    schema_version: Option<String>,
    /// What the user said.
    user_text: Option<String>,
    /// What it was taken to mean, such as `confirm` or `continue`.
    semantic_action: Option<String>,
    /// From 0 to 1, or `high`, `medium` or `low`.
    #[schemars(extend("type" = ["number", "string", "null"]))]
    confidence: Option<String>,
    /// The phase that the work is in.
    phase: Option<String>,
    /// The phase that it should be in.
    expected_phase: Option<String>,
    /// The open proposal. Of several, none can be confirmed.
    proposal_ref: Option<Texts>,
    /// The requirement in hand, likewise.
    requirement_ref: Option<Texts>,
    /// The requirement that should be in hand.
    expected_requirement_ref: Option<String>,
    /// Hints, which are reported and never decide.
    route_hints: Option<Texts>,
    /// Earlier things, likewise.
    history_refs: Option<Texts>,
}

/// It is open to other keys, so that the decision in a route can be checked as it is.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Governance {
    assessment_verdict: Assessment,
    generalization_scope: Reach,
    existing_rule_state: RuleState,
    record_intents: Vec<RecordIntent>,
    /// The grounds for the decision.
    basis: Option<String>,
    /// The ledgers to be written.
    target_ledgers: Option<Texts>,
    write_requirement: WriteRequirement,
    /// The ids of the entries that were written.
    write_evidence: Option<Texts>,
    /// Why nothing needs writing.
    skip_evidence: Option<String>,
}

/// One text, or a list of them.
#[derive(Serialize, JsonSchema)]
#[schemars(inline, extend("type" = ["string", "array"]))]
struct Texts(Vec<String>);
