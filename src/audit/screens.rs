//! Logged requests, changes and gaps, for people.

use indexmap::{IndexMap, IndexSet};

use super::account::{Logged, plain};
use super::causes::{Cause, CauseKind};
use super::corrections::{Corrected, Correction};
use super::diff::{Change, ChangeKind, DefaultChange, Diff};
use super::gaps::{Gap, Gaps};
use super::reading::{Reading, Reply};
use super::steps::Step;
use crate::base::layout::{excerpt, table};
use crate::pack::text::problem::msg;
use crate::parse::explain;
use crate::parse::value::Value;
use crate::route;
use crate::rules::Messages;

const REQUEST_CHARS: usize = 100;
const CELL_CHARS: usize = 50;

impl Logged {
    /// Its heading, the request and each answer underlined, and where each value came from.
    pub(crate) fn screen(&self, messages: Messages<'_>) -> String {
        let (stamp, account) = (&self.stamp, &self.account);
        let level = account
            .level
            .map(|level| messages.label(&format!("level.{}", level.as_str())));
        let score = account
            .score
            .zip(level)
            .map(|(score, level)| format!("{score:.2} {level}"));
        let heading = [&stamp.time, &stamp.command, &account.status].into_iter();
        let heading = heading.chain(&score).chain(&stamp.actor).cloned();
        let mut screen = table(&[heading.collect()], 0);
        let turns =
            std::iter::once((None, &account.input)).chain((1..).map(Some).zip(&account.answers));
        for (number, text) in turns {
            let entries = account.trace.iter().map(|step| &step.entry);
            let own = Vec::from_iter(entries.filter(|entry| entry.answer == number).cloned());
            if let Some(number) = number {
                screen += &table(
                    &[vec![messages.text(msg!("audit.answer", number = number))]],
                    2,
                );
            }
            let text = own
                .iter()
                .find_map(|entry| entry.answer_text.as_ref())
                .unwrap_or(text);
            screen += &explain::spans(text, &own, messages)
                .replace("\n  \n", "\n")
                .replace("\n\n", "\n");
        }
        let doubts = account.doubts.iter().map(|doubt| {
            vec![
                format!("-{:.2}", doubt.cost),
                doubt.kind.clone(),
                excerpt(&doubt.text, CELL_CHARS),
            ]
        });
        let errors = account.errors.iter().map(|error| vec![error.clone()]);
        let place = msg!(
            "audit.place",
            place = self.place,
            session = stamp.session_id,
            rules = stamp.rules,
            version = stamp.yitu.as_deref().unwrap_or("-")
        );
        let tables = [
            self.values(messages),
            doubts.collect(),
            errors.collect(),
            vec![vec![messages.text(place)]],
        ];
        let tables = tables.iter().filter(|rows| !rows.is_empty());
        tables.fold(screen, |screen, rows| screen + "\n" + &table(rows, 2))
    }

    /// A row for each value and its origin, with the rule's phrase and reason under it.
    fn values(&self, messages: Messages<'_>) -> Vec<Vec<String>> {
        let account = &self.account;
        let traced = account
            .trace
            .iter()
            .filter_map(|step| step.entry.field.as_ref());
        let mut rows = Vec::new();
        for field in IndexSet::<_>::from_iter(traced.chain(account.values.keys())) {
            let steps: Vec<&Step> = account.origins(field).collect();
            let stated = || {
                Vec::from_iter(
                    steps
                        .iter()
                        .flat_map(|step| &step.entry.value)
                        .map(Value::to_string),
                )
                .join(",")
            };
            let value = account.values.get(field).map_or_else(stated, plain);
            // A later answer outranks the request.
            let last = steps.iter().max_by_key(|step| step.entry.answer);
            let mut cells = [field.clone(), excerpt(&value, CELL_CHARS)];
            let mut lines = last.map(|step| step.origin(messages)).unwrap_or_default();
            lines.resize(lines.len().max(1), String::new());
            rows.extend(
                lines
                    .into_iter()
                    .map(|line| [&std::mem::take(&mut cells)[..], &[line]].concat()),
            );
        }
        rows
    }
}

impl Step {
    fn origin(&self, messages: Messages<'_>) -> Vec<String> {
        let entry = &self.entry;
        let key = format!(
            "explain.from.{}",
            entry.detail.as_deref().unwrap_or_default()
        );
        // A route's detail is its evidence.
        let key = messages
            .find(&key)
            .map_or("explain.from.phrase", |_| &key)
            .to_owned();
        let [rule, source] =
            [&entry.rule, &entry.source].map(|part| part.as_deref().unwrap_or_default());
        let from = msg!(
            key,
            words = excerpt(&entry.text, CELL_CHARS),
            rule = rule,
            source = source
        );
        let phrase = self
            .phrase
            .iter()
            .map(|phrase| msg!("audit.phrase", phrase = phrase));
        let reason = entry
            .reason
            .iter()
            .map(|reason| msg!("audit.reason", reason = reason));
        std::iter::once(from)
            .chain(phrase)
            .chain(reason)
            .map(|line| messages.text(line))
            .collect()
    }
}

impl Diff {
    pub(crate) fn screen(&self, messages: Messages<'_>) -> String {
        let defaults = self.defaults.iter().map(|default| {
            table(
                &[vec![
                    default.sentence(messages),
                    default.source.clone().unwrap_or_default(),
                ]],
                0,
            )
        });
        let changes = self.rereadings().map(|change| change.screen(messages));
        let dropped = self
            .dropped
            .iter()
            .map(|input| vec![excerpt(input, REQUEST_CHARS)]);
        let unexercised = self.unexercised.iter().map(|edited| {
            vec![
                edited.rule.clone(),
                edited
                    .source
                    .clone()
                    .unwrap_or_else(|| messages.label("diff.removed")),
            ]
        });
        let lists = [
            ("diff.dropped", Vec::from_iter(dropped)),
            ("diff.unexercised", unexercised.collect()),
        ];
        let lists = lists.iter().filter(|(_, rows)| !rows.is_empty());
        let lists = lists.map(|(key, rows)| format!("{}\n{}", messages.label(key), table(rows, 2)));
        Vec::from_iter(
            defaults
                .chain(changes)
                .chain(lists)
                .chain([self.summary(messages)]),
        )
        .join("\n")
    }

    pub(crate) fn summary(&self, messages: Messages<'_>) -> String {
        let changed: usize = self.changes.iter().map(|change| change.count).sum();
        let summary = msg!("diff.summary", requests = self.requests, changed = changed);
        messages.text(summary) + &skipped(self.skipped, messages)
    }
}

impl DefaultChange {
    pub(crate) fn sentence(&self, messages: Messages<'_>) -> String {
        let [before, after] =
            [&self.before, &self.after].map(|value| cell(value.as_ref().map(Value::to_string)));
        messages.text(msg!(
            "diff.default",
            pack = self.pack,
            field = self.field,
            before = before,
            after = after,
            count = self.count
        ))
    }
}

fn cell(text: Option<String>) -> String {
    excerpt(text.as_deref().unwrap_or("-"), CELL_CHARS)
}

impl Change {
    pub(crate) fn kind(&self, messages: Messages<'_>) -> String {
        messages.label(match self.kind {
            ChangeKind::NewlyConfident => "diff.newly_confident",
            ChangeKind::ConfidentlyDifferent => "diff.confidently_different",
            ChangeKind::NoLongerConfident => "diff.no_longer_confident",
            ChangeKind::Changed => "diff.changed",
            ChangeKind::New => "diff.new",
        })
    }

    pub(crate) fn times(&self) -> String {
        let times = (self.count > 1).then(|| format!(" ×{}", self.count));
        times.unwrap_or_default()
    }

    fn screen(&self, messages: Messages<'_>) -> String {
        let kind = self.kind(messages);
        let arrowed = |[name, old, new]: [String; 3]| vec![name, old, "→".into(), new];
        let differences = Vec::from_iter(self.differences(messages).into_iter().map(arrowed));
        let input = excerpt(&self.key.input, REQUEST_CHARS);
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
            self.key.pack,
            self.times(),
            table(&differences, 2),
            table(&causes, 2)
        )
    }

    /// A row for each part of the reading that differs: its name, then old and new.
    pub(crate) fn differences(&self, messages: Messages<'_>) -> Vec<[String; 3]> {
        let row = |name: String, part: &dyn Fn(&Reading) -> Option<String>| {
            let (old, new) = (self.before.as_ref().and_then(part), part(&self.after));
            (old != new).then(|| [name, cell(old), cell(new)])
        };
        let readings = self.before.iter().chain([&self.after]);
        let fields: IndexSet<&String> =
            readings.flat_map(|reading| reading.values.keys()).collect();
        let values = fields.into_iter().map(|field| {
            row(field.clone(), &|reading| {
                let value = reading.values.get(field).map(ToString::to_string);
                value.or_else(|| {
                    self.before
                        .as_ref()
                        .map(|_| messages.label("diff.unstated"))
                })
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
        let answers = self.key.answers.iter().enumerate().map(|(index, answer)| {
            let name = format!("> {}", excerpt(answer, CELL_CHARS));
            row(name, &|reading| {
                reading.answers.get(index).map(Reply::summary)
            })
        });
        let defaults = self.defaults().into_iter().map(|(field, sides)| {
            let [old, new] = sides.map(|value| cell(value.map(Value::to_string)));
            [
                messages.text(msg!("diff.default_of", field = field)),
                old,
                new,
            ]
        });
        values
            .chain(others)
            .chain(answers)
            .flatten()
            .chain(defaults)
            .collect()
    }
}

impl Reply {
    fn summary(&self) -> String {
        let values = self
            .values
            .iter()
            .map(|(field, value)| format!(" {field}={value}"));
        self.status.clone() + &String::from_iter(values)
    }
}

impl Cause {
    /// Its rule, after a sign for how its part has changed.
    pub(crate) fn signed(&self) -> String {
        let sign = match self.kind {
            CauseKind::Gained => '+',
            CauseKind::Lost => '-',
            CauseKind::Altered => '~',
        };
        format!("{sign} {}", self.matched.rule)
    }

    fn row(&self, messages: Messages<'_>) -> Vec<String> {
        let key = match self.kind {
            CauseKind::Gained => "diff.gained",
            CauseKind::Lost => "diff.lost",
            CauseKind::Altered => "diff.altered",
        };
        let words = excerpt(&self.matched.text, CELL_CHARS);
        vec![
            self.signed(),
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
        if !self.corrections.is_empty() {
            blocks.push(corrections(&self.corrections, messages));
        }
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

fn corrections(ranked: &[Corrected], messages: Messages<'_>) -> String {
    let head = [
        "gaps.corrected",
        "gaps.rule",
        "gaps.phrase",
        "gaps.correction",
    ];
    let mut rows = vec![head.map(|key| messages.label(key)).to_vec()];
    rows.extend(ranked.iter().map(
        |Corrected {
             count, correction, ..
         }| {
            let Correction {
                field,
                from,
                to,
                rule,
                source,
                words,
            } = correction;
            vec![
                count.to_string(),
                rule.clone()
                    .unwrap_or_else(|| messages.label("gaps.no_rule")),
                excerpt(words, CELL_CHARS),
                format!(
                    "{field}: {} → {}",
                    cell(from.as_ref().map(Value::to_string)),
                    cell(Some(to.to_string()))
                ),
                source.clone().unwrap_or_default(),
            ]
        },
    ));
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
