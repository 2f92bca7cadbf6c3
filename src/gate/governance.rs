//! What a message gives a project's governance ledgers to record. It proposes, and writes nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::signs::{Sign, Signs, quotes};
use super::{headline, id, ledgers};
use crate::base::error::Error;
use crate::base::lang::Lang;
use crate::base::layout::table;
use crate::decision::{Choice, Decision};
use crate::engine::check_length;
use crate::engine::confidence::Level;
use crate::pack::text::digest;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::{Messages, Rules};

/// What is to be recorded.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) enum RecordIntent {
    /// A rule existed and was not followed.
    #[serde(rename = "record.violation")]
    Violation,
    /// A rule is absent, conflicting or outdated.
    #[serde(rename = "record.spec-defect")]
    SpecDefect,
    /// A better method that generalises.
    #[serde(rename = "record.process-improvement")]
    ProcessImprovement,
    /// A real problem that blocks nothing.
    #[serde(rename = "record.pending-issue")]
    PendingIssue,
    /// The checks had a blind spot.
    #[serde(rename = "record.audit-gap")]
    AuditGap,
    /// Nothing.
    #[serde(rename = "record.none")]
    None,
    /// Something, but a person must say what.
    #[serde(rename = "record.ambiguous")]
    Ambiguous,
}

/// Whether the message bears on governance.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Assessment {
    Accepted,
    Rejected,
    #[default]
    Uncertain,
    NoGovernanceImpact,
}

/// How widely the lesson applies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reach {
    ProjectLocal,
    CrossProject,
    DevcodexControlPlane,
    #[default]
    None,
}

/// How the rules stand on the matter, as the message tells it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum RuleState {
    ExistsComplete,
    ExistsViolated,
    Missing,
    Partial,
    Conflicting,
    #[default]
    NotApplicable,
}

/// Whether a ledger must be written.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum WriteRequirement {
    Required,
    AlreadyRecorded,
    #[default]
    None,
}

/// A `GovernanceIntakeDecision`, for the calling agent to confirm and carry out.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Intake {
    /// A digest that stands for the message.
    pub candidate_anchor: String,
    pub assessment_verdict: Assessment,
    pub generalization_scope: Reach,
    pub existing_rule_state: RuleState,
    pub record_intents: Vec<RecordIntent>,
    pub confidence: Level,
    pub basis: String,
    /// One for each intent that has a ledger, from the project's `.devcodex`.
    pub target_ledgers: Vec<String>,
    pub write_requirement: WriteRequirement,
    /// Always empty: the ids of the entries are for whoever writes them to add.
    pub write_evidence: Vec<String>,
    /// With `record.none`, why nothing is recorded.
    pub skip_evidence: Option<String>,
    /// The entries to write.
    pub records: Vec<Record>,
    /// With `record.ambiguous`, the question to ask.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
}

/// One entry for one ledger.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Record {
    pub intent: RecordIntent,
    pub ledger: String,
    /// What the entry's id starts with, before three digits or more.
    pub id_prefix: String,
    /// The words that call for it.
    pub evidence: Vec<String>,
}

impl Record {
    /// Nothing for an intent that has no ledger.
    fn new(
        intent: RecordIntent,
        evidence: Vec<String>,
        rules: &Rules,
    ) -> Result<Option<Self>, Problem> {
        Ok(ledgers::of(intent, rules)?.map(|ledger| Self {
            intent,
            ledger: ledger.path.into(),
            id_prefix: ledger.id_prefix.into(),
            evidence,
        }))
    }
}

/// Assesses any message. It may give several record intents at once, each with its ledger.
pub(crate) fn assess(message: &str, rules: &Rules, lang: Lang) -> Result<Intake, Error> {
    check_length(message)?;
    let messages = rules.messages(lang);
    let signs = Signs::read(message, "record", rules)?.affirmed();
    let (records, rule_state) = records(&signs, rules)?;
    let mut intake = Intake {
        candidate_anchor: format!("message:{}", digest::short([message])),
        assessment_verdict: Assessment::NoGovernanceImpact,
        generalization_scope: Reach::None,
        existing_rule_state: rule_state,
        record_intents: vec![RecordIntent::None],
        confidence: Level::Medium,
        basis: messages.label("record.basis.none"),
        target_ledgers: records.iter().map(|record| record.ledger.clone()).collect(),
        write_requirement: WriteRequirement::None,
        write_evidence: Vec::new(),
        skip_evidence: None,
        records,
        decision: None,
    };
    if !intake.records.is_empty() {
        intake.accept(&signs, messages);
    } else if signs.has("note") {
        intake.leave_open(messages);
    } else {
        intake.skip_evidence = Some(messages.label("record.skip"));
    }
    Ok(intake)
}

fn records(signs: &Signs<'_>, rules: &Rules) -> Result<(Vec<Record>, RuleState), Problem> {
    let (mut records, mut state) = (Vec::<Record>::new(), RuleState::NotApplicable);
    for ground in ledgers::grounds(rules)? {
        let Some(words) = pair(signs, ground.subject, ground.claim, ground.apart) else {
            continue;
        };
        if state == RuleState::NotApplicable {
            state = ground.rule_state;
        }
        if records.iter().all(|record| record.intent != ground.intent) {
            records.extend(Record::new(ground.intent, quotes(words), rules)?);
        }
    }
    Ok((records, state))
}

/// The words of the first subject and claim that stand near enough to each other.
fn pair<'a>(signs: &Signs<'a>, subject: &str, claim: &str, apart: usize) -> Option<[&'a str; 2]> {
    let both = signs
        .iter()
        .filter(|sign| sign.name == subject || sign.name == claim);
    let both: Vec<&Sign<'a>> = both.collect();
    let [a, b] = both
        .array_windows()
        .find(|[a, b]| a.name != b.name && b.clause - a.clause <= apart)?;
    Some([a.text, b.text])
}

fn question(messages: Messages<'_>) -> Decision {
    let option = |intent: RecordIntent| {
        let name = id(&intent);
        Choice::new(&name, messages.label(&format!("{name}.option")))
    };
    let offered = [
        RecordIntent::PendingIssue,
        RecordIntent::Violation,
        RecordIntent::SpecDefect,
        RecordIntent::ProcessImprovement,
    ];
    let options = offered.map(option).into();
    Decision::worded(
        "record_intent",
        ["record.ask", "reason"],
        options,
        0,
        messages,
    )
}

impl Intake {
    fn accept(&mut self, signs: &Signs<'_>, messages: Messages<'_>) {
        let words = self.records.iter().flat_map(|record| &record.evidence);
        self.basis = messages.text(msg!("record.basis.found", words = messages.join(words)));
        self.assessment_verdict = Assessment::Accepted;
        self.record_intents = self.records.iter().map(|record| record.intent).collect();
        self.write_requirement = WriteRequirement::Required;
        self.generalization_scope = if signs.has("control_plane") {
            Reach::DevcodexControlPlane
        } else if signs.has("cross_project") {
            Reach::CrossProject
        } else {
            Reach::ProjectLocal
        };
        if signs.has("note") {
            self.confidence = Level::High;
        }
    }

    fn leave_open(&mut self, messages: Messages<'_>) {
        self.assessment_verdict = Assessment::Uncertain;
        self.record_intents = vec![RecordIntent::Ambiguous];
        self.confidence = Level::Low;
        self.basis = messages.label("record.basis.ambiguous");
        self.decision = Some(question(messages));
    }

    /// Takes the option that its decision was answered with.
    pub fn settle(&mut self, option: &str, rules: &Rules, lang: Lang) -> Result<(), Problem> {
        let Some(intent) = ledgers::named(option) else {
            return Ok(());
        };
        self.records = Vec::from_iter(Record::new(intent, Vec::new(), rules)?);
        self.target_ledgers = self
            .records
            .iter()
            .map(|record| record.ledger.clone())
            .collect();
        self.record_intents = vec![intent];
        self.assessment_verdict = Assessment::Accepted;
        self.generalization_scope = Reach::ProjectLocal;
        self.write_requirement = WriteRequirement::Required;
        self.confidence = Level::High;
        self.basis = rules
            .messages(lang)
            .text(msg!("route.answered", option = option));
        Ok(())
    }

    /// Whether there is anything to write or to ask.
    pub fn matters(&self) -> bool {
        self.record_intents != [RecordIntent::None]
    }

    /// The assessment as people read it.
    pub fn text(&self) -> String {
        let row = |record: &Record| {
            vec![
                id(&record.intent),
                record.ledger.clone(),
                format!("{}NNN", record.id_prefix),
            ]
        };
        let rows: Vec<_> = self.records.iter().map(row).collect();
        headline(&self.assessment_verdict, &self.basis) + &table(&rows, 2)
    }
}
