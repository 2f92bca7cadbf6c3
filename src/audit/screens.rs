//! Changes and gaps, for people.

use indexmap::{IndexMap, IndexSet};

use super::causes::{Cause, CauseKind};
use super::diff::{Change, ChangeKind, Diff};
use super::gaps::{Gap, Gaps};
use super::reading::Reading;
use crate::base::layout::{excerpt, table};
use crate::pack::text::problem::msg;
use crate::route;
use crate::rules::Messages;

const REQUEST_CHARS: usize = 100;
const CELL_CHARS: usize = 50;

impl Diff {
    pub(crate) fn screen(&self, messages: Messages<'_>) -> String {
        let mut blocks: Vec<String> = self
            .changes
            .iter()
            .map(|change| change.screen(messages))
            .collect();
        if !self.dropped.is_empty() {
            let row = |input: &String| vec![excerpt(input, REQUEST_CHARS)];
            let rows: Vec<_> = self.dropped.iter().map(row).collect();
            blocks.push(format!(
                "{}\n{}",
                messages.label("diff.dropped"),
                table(&rows, 2)
            ));
        }
        let changed: usize = self.changes.iter().map(|change| change.count).sum();
        let summary = msg!("diff.summary", requests = self.requests, changed = changed);
        blocks.push(messages.text(summary) + &skipped(self.skipped, messages));
        blocks.join("\n")
    }
}

impl Change {
    fn screen(&self, messages: Messages<'_>) -> String {
        let kind = messages.label(match self.kind {
            ChangeKind::NewlyConfident => "diff.newly_confident",
            ChangeKind::ConfidentlyDifferent => "diff.confidently_different",
            ChangeKind::NoLongerConfident => "diff.no_longer_confident",
            ChangeKind::Changed => "diff.changed",
            ChangeKind::New => "diff.new",
        });
        let times = (self.count > 1).then(|| format!(" ×{}", self.count));
        let input = excerpt(&self.input, REQUEST_CHARS);
        let mut causes: Vec<_> = self
            .causes
            .iter()
            .map(|cause| cause.row(messages))
            .collect();
        if causes.is_empty() && self.before.is_some() {
            causes.push(vec![messages.label("diff.same_rules")]);
        }
        format!(
            "{kind} [{}]{}: {input}\n{}{}",
            self.pack,
            times.unwrap_or_default(),
            table(&self.differences(messages), 2),
            table(&causes, 2)
        )
    }

    /// A row for each part of the reading that differs: its name, then old and new.
    fn differences(&self, messages: Messages<'_>) -> Vec<Vec<String>> {
        let row = |name: String, part: &dyn Fn(&Reading) -> Option<String>| {
            let (old, new) = (self.before.as_ref().and_then(part), part(&self.after));
            let cell = |text: &Option<String>| excerpt(text.as_deref().unwrap_or("-"), CELL_CHARS);
            (old != new).then(|| vec![name, cell(&old), "→".into(), cell(&new)])
        };
        let readings = self.before.iter().chain([&self.after]);
        let fields: IndexSet<&String> =
            readings.flat_map(|reading| reading.values.keys()).collect();
        let values = fields.into_iter().map(|field| {
            row(field.clone(), &|reading| {
                reading.values.get(field).map(ToString::to_string)
            })
        });
        let level =
            |reading: &Reading| Some(messages.label(&format!("level.{}", reading.level.as_str())));
        let others = [
            row(messages.label("diff.error"), &|reading| {
                reading.error.clone()
            }),
            row(messages.label("diff.level"), &level),
        ];
        values.chain(others).flatten().collect()
    }
}

impl Cause {
    fn row(&self, messages: Messages<'_>) -> Vec<String> {
        let (sign, key) = match self.kind {
            CauseKind::Gained => ('+', "diff.gained"),
            CauseKind::Lost => ('-', "diff.lost"),
            CauseKind::Altered => ('~', "diff.altered"),
        };
        let words = excerpt(&self.matched.text, CELL_CHARS);
        vec![
            format!("{sign} {}", self.matched.rule),
            messages.text(msg!(key, words = words, effect = self.matched.effect)),
            self.source.clone().unwrap_or_default(),
        ]
    }
}

impl Gaps {
    pub(crate) fn screen(&self, messages: Messages<'_>) -> String {
        let mut by_pack: IndexMap<&str, Vec<&Gap>> = IndexMap::new();
        for gap in &self.gaps {
            by_pack.entry(&gap.pack).or_default().push(gap);
        }
        let mut blocks: Vec<String> = by_pack
            .iter()
            .flat_map(|(pack, gaps)| [ranking(gaps, messages), stubs(pack, gaps, messages)])
            .collect();
        let summary = msg!(
            "gaps.summary",
            requests = self.requests,
            phrases = self.phrases,
            shown = self.gaps.len()
        );
        blocks.push(messages.text(summary) + &skipped(self.skipped, messages));
        blocks.join("\n")
    }
}

fn ranking(gaps: &[&Gap], messages: Messages<'_>) -> String {
    let head = ["gaps.unsure", "gaps.count", "gaps.phrase", "gaps.example"];
    let mut rows = vec![head.map(|key| messages.label(key)).to_vec()];
    rows.extend(gaps.iter().map(|gap| {
        let counts = [gap.unsure, gap.count].map(|count| count.to_string());
        let words = [&gap.phrase, &gap.example].map(|text| excerpt(text, CELL_CHARS));
        [counts, words].concat()
    }));
    table(&rows, 0)
}

/// A whole table, which can be saved as it is.
fn stubs(pack: &str, gaps: &[&Gap], messages: Messages<'_>) -> String {
    let advice = messages.text(match pack {
        route::PACK => msg!("gaps.evidence_stubs", pack = pack),
        _ => msg!("gaps.stubs", pack = pack),
    });
    let comments: String = advice.lines().map(|line| format!("// {line}\n")).collect();
    let rules: String = gaps
        .iter()
        .map(|gap| format!("    {}\n", gap.stub))
        .collect();
    format!("{comments}(rules: [\n{rules}])\n")
}

fn skipped(count: usize, messages: Messages<'_>) -> String {
    let note = (count > 0).then(|| messages.text(msg!("audit.skipped", count = count)));
    note.map(|note| format!("\n{note}")).unwrap_or_default()
}
