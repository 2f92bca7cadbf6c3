//! A route for people: whole, or in one paragraph.

use super::card::quoted;
use super::checks::Checks;
use super::{Card, Finding, Routed, Tally};
use crate::base::layout::{excerpt, one_line, table};
use crate::gate::id;
use crate::pack::intent::INTENT;
use crate::pack::text::problem::msg;
use crate::parse::explain;
use crate::rules::{Messages, Rules};

/// Tasks that the paragraph names.
const BRIEF_TASKS: usize = 8;
/// The intents whose rows an explanation lists.
const EXPLAINED_INTENTS: usize = 3;

impl Routed {
    /// The route and its card in one short paragraph, such as a prompt hook gives an agent.
    pub fn brief(&self, rules: &Rules) -> String {
        let messages = rules.messages(self.lang);
        let sentences = self.summary(messages).join(" ");
        // An agent has the conversation, and can settle a doubt about the intent better than a question would.
        let open = self.decision.as_ref().filter(|it| it.decision_id != INTENT);
        let question = open.map(|decision| {
            let options = decision.options.iter().map(|option| &option.option_id);
            let options = messages.join(options);
            messages.text(msg!(
                "route.brief.ask",
                question = decision.question,
                options = options
            ))
        });
        one_line(&question.into_iter().fold(sentences, |a, b| a + " " + &b))
    }

    /// The card in brief: a few sentences, each for a line of its own.
    pub(crate) fn summary(&self, messages: Messages<'_>) -> Vec<String> {
        let mut lines = self.heading(messages);
        if let Some(card) = &self.card {
            lines.push(messages.text(msg!(
                "route.brief.scope",
                domain = card.domain,
                artifacts = card.artifact_impact,
                risk = card.risk.as_str()
            )));
            lines.push(messages.text(msg!("route.brief.check", how = card.validation_route)));
        }
        lines.extend(self.checks.summary(messages));
        if let Some(advice) = &self.advice {
            let first = (1..).zip(&self.tasks).take(BRIEF_TASKS);
            let tasks = first.map(|(n, task)| format!("({n}) {}", task.intent));
            let tasks = messages.join(tasks);
            lines.push(messages.text(msg!("route.brief.tasks", advice = advice, tasks = tasks)));
        }
        lines
    }

    fn heading(&self, messages: Messages<'_>) -> Vec<String> {
        let mut lines = vec![messages.text(msg!(
            "route.heading",
            intent = self.intent,
            meaning = self.meaning,
            confidence = explain::score(self.confidence, messages)
        ))];
        lines.extend(
            self.runner_up
                .map(|intent| messages.text(msg!("route.runner_up", intent = intent))),
        );
        if self.first_reading != self.intent {
            lines.push(messages.text(msg!(
                "route.rerouted",
                first = self.first_reading,
                intent = self.intent,
                by = messages.join(&self.rerouted_by)
            )));
        }
        let tag = self
            .chat_tag
            .map(|tag| format!("route.tag.{}", tag.as_str()));
        lines.extend(tag.map(|key| messages.label(&key)));
        lines
    }

    /// Everything but the decision and the explanation.
    pub(crate) fn screen(&self, messages: Messages<'_>) -> String {
        let mut parts = vec![self.heading(messages).join("\n") + "\n"];
        if let Some(questions) = &self.questions {
            let rows = (questions.each()).map(|(name, found)| finding(name, found, messages));
            parts.push(section("route.section.questions", &rows, messages));
        }
        if let Some(advice) = &self.advice {
            let rows = (1..).zip(&self.tasks).map(|(number, task)| {
                let level = messages.label(&format!("level.{}", task.confidence.level.as_str()));
                let (intent, text) = (task.intent.to_string(), excerpt(&task.text, 60));
                vec![format!("{number}."), intent, level, text]
            });
            parts.push(format!("{advice}\n{}", table(&Vec::from_iter(rows), 2)));
        }
        if let Some(card) = &self.card {
            parts.push(section(
                "route.section.card",
                &card.rows(messages),
                messages,
            ));
        }
        parts.extend(self.checks.sections(messages));
        parts.join("\n")
    }

    /// The trace and the tally, if it has them.
    pub(crate) fn explanation(&self, message: &str, messages: Messages<'_>) -> Option<String> {
        let (trace, tally) = self.trace.as_ref().zip(self.tally.as_ref())?;
        Some(format!(
            "{}\n{}",
            explain::spans(message, trace, messages),
            section("route.section.points", &tally.rows(), messages)
        ))
    }
}

fn section(title: &str, rows: &[Vec<String>], messages: Messages<'_>) -> String {
    format!("{}\n{}", messages.label(title), table(rows, 2))
}

fn finding(name: &str, found: &Finding, messages: Messages<'_>) -> Vec<String> {
    let words = Some(messages.join(quoted(&found.evidence))).filter(|words| !words.is_empty());
    vec![
        messages.label(&format!("route.question.{name}")),
        messages.label(&format!("route.answer.{name}.{}", found.points_to.as_str())),
        words.unwrap_or_else(|| messages.label("route.no_evidence")),
    ]
}

impl Checks {
    fn summary(&self, messages: Messages<'_>) -> impl Iterator<Item = String> {
        let resume = self.resume.as_ref().map(|resume| {
            let why = [Some(&resume.message), resume.next_step.as_ref()];
            let why = Vec::from_iter(why.into_iter().flatten().cloned()).join(" ");
            match self.hold() {
                Some(_) => messages.text(msg!("route.brief.hold", why = why)),
                None => why,
            }
        });
        let task = self.belongs_to.as_ref().and(self.task());
        let docs = self.docs.as_ref().map(|docs| {
            let (audience, surface) = (id(&docs.docs_audience), id(&docs.docs_surface));
            msg!("route.brief.docs", audience = audience, surface = surface)
        });
        let ledgers = self
            .governance
            .as_ref()
            .map(|intake| messages.join(&intake.target_ledgers));
        let ledgers = ledgers.filter(|ledgers| !ledgers.is_empty());
        let mode = self
            .handoff
            .as_ref()
            .map(|handoff| id(&handoff.selected_portable_decision));
        let others = [
            task.map(|name| msg!("route.brief.task", name = name)),
            docs,
            ledgers.map(|ledgers| msg!("route.brief.records", ledgers = ledgers)),
            mode.map(|mode| msg!("route.brief.host", mode = mode)),
        ];
        let others = others
            .into_iter()
            .flatten()
            .map(move |line| messages.text(line));
        resume.into_iter().chain(others)
    }

    fn sections(&self, messages: Messages<'_>) -> impl Iterator<Item = String> {
        let governance = self.governance.as_ref().filter(|intake| intake.matters());
        let texts = [
            ("resume", self.resume.as_ref().map(|it| it.text(messages))),
            (
                "belongs_to",
                self.belongs_to.as_ref().map(|it| it.reason.clone() + "\n"),
            ),
            ("docs", self.docs.as_ref().map(|it| it.text(messages))),
            ("governance", governance.map(|it| it.text())),
            ("handoff", self.handoff.as_ref().map(|it| it.text(messages))),
        ];
        texts.into_iter().filter_map(move |(name, text)| {
            let rows = Vec::from_iter(text?.lines().map(|line| vec![line.to_owned()]));
            Some(section(&format!("route.section.{name}"), &rows, messages))
        })
    }
}

impl Card {
    fn rows(&self, messages: Messages<'_>) -> Vec<Vec<String>> {
        let confidence = messages.label(&format!("level.{}", self.confidence.as_str()));
        let fields = [
            ("semantic", self.semantic.as_str()),
            ("project", &self.project),
            ("continuity", &self.continuity),
            ("action", &self.action),
            ("domain", &self.domain),
            ("artifact_impact", &self.artifact_impact),
            ("risk", self.risk.as_str()),
            ("host_capability", &self.host_capability),
            ("validation_route", &self.validation_route),
            ("confidence", &confidence),
        ];
        let label = |name: &str| messages.label(&format!("route.field.{name}"));
        let mut rows = Vec::from(fields.map(|(name, text)| vec![label(name), text.into()]));
        let mut heading = label("alternatives");
        for rival in &self.alternatives {
            let text = format!("{}: {}", rival.intent, rival.reason);
            rows.push(vec![std::mem::take(&mut heading), text]);
        }
        rows
    }
}

impl Tally {
    fn rows(&self) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for (intent, points) in self.points.iter().take(EXPLAINED_INTENTS) {
            rows.push(vec![intent.into(), format!("{points:+.2}")]);
            let own = self.verdicts.iter();
            rows.extend(own.filter(|row| row.intent.as_str() == intent).map(|row| {
                let points = format!("{:+.2}", row.points);
                let cells = ["", "", &points, &row.verdict, &row.source];
                Vec::from(cells.map(str::to_owned))
            }));
        }
        rows
    }
}
