//! A sprint for people: the confirmation screen, the prompt under it, and the explanation.

use std::collections::BTreeMap;

use unicode_segmentation::UnicodeSegmentation;

use super::board::{Skip, Target};
use super::plan::Plan;
use super::result::{ParseSource, Status, skip_name};
use super::session::{Phase, Session};
use crate::base::diagnostic::Diagnostic;
use crate::base::layout::{excerpt, one_line, table, width};
use crate::engine::confidence::{Level, Score};
use crate::pack::field::FieldId;
use crate::pack::text::problem::{Severity, msg};
use crate::parse::conversation::Prompt;
use crate::parse::explain;
use crate::parse::request::Request;
use crate::parse::value::Value;

/// Longer lists of skipped stories and of doubts are cut short on the screen; JSON has them whole.
const MOST_LISTED: usize = 30;

/// Characters of a request or a change that the screen repeats.
const LONGEST_QUOTED: usize = 200;

/// What to draw under a request to point at its unread words.
fn unread_marks(request: &Request) -> Option<String> {
    let unread = request
        .reading
        .open_doubts()
        .filter(|doubt| doubt.cause.is_unread());
    let unread: Vec<_> = unread.take(MOST_LISTED).map(|doubt| &doubt.bytes).collect();
    let lead = request.text.len() - request.text.trim_start().len();
    let shown = request
        .text
        .trim()
        .grapheme_indices(true)
        .take(LONGEST_QUOTED);
    let marks = shown.map(|(at, shown)| {
        let is_unread = unread.iter().any(|bytes| bytes.contains(&(lead + at)));
        if is_unread { "^" } else { " " }.repeat(width(&one_line(shown)))
    });
    Some(marks.collect::<String>()).filter(|marks| marks.contains('^'))
}

impl Session {
    pub(super) fn screen(&self, plan: &Plan<'_>) -> String {
        let messages = self.messages();
        let source = match self.source {
            ParseSource::Nl => "sprint.source.nl",
            ParseSource::Precise => "sprint.source.precise",
            ParseSource::Interactive => "sprint.source.interactive",
        };
        let row = |label: &str, value: String| vec![messages.label(label), value];
        let mut rows = Vec::new();
        let request = [("sprint.screen.request", self.request.trim())]
            .into_iter()
            .filter(|(_, text)| !text.is_empty());
        let changes = self
            .modifications
            .iter()
            .map(|change| ("sprint.screen.change", change.trim()));
        for (label, text) in request.chain(changes) {
            rows.push(row(label, excerpt(text, LONGEST_QUOTED)));
            let mut turns = self.wish.turns.iter().map(|turn| &turn.request);
            let marks = turns
                .rfind(|request| request.text.trim() == text)
                .and_then(unread_marks);
            rows.extend(marks.map(|marks| row("sprint.screen.unread", marks)));
        }
        rows.push(row("sprint.screen.source", messages.label(source)));
        rows.extend(
            self.board()
                .map(|board| row("sprint.screen.status_file", board.file().into())),
        );
        rows.push(Vec::new());
        rows.extend(self.target_rows(plan));
        rows.extend(self.option_rows(plan));
        let sections = [
            format!(
                "{}\n{}",
                messages.label("sprint.screen.title"),
                table(&rows, 2)
            ),
            self.queue(plan),
            self.commands(plan)
                .filter(|_| self.status() == Status::Pending)
                .unwrap_or_default(),
            self.remarks(plan),
        ];
        sections
            .into_iter()
            .filter(|section| !section.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn marked(&self, value: String, score: Score) -> String {
        match score.level {
            Level::High => value,
            Level::Medium => format!("{value} {}", self.messages().label("sprint.mark.inferred")),
            Level::Low => format!("{value} {}", self.messages().label("sprint.mark.uncertain")),
        }
    }

    fn target_rows(&self, plan: &Plan<'_>) -> Vec<Vec<String>> {
        let (messages, project) = (self.messages(), self.loaded());
        let (epics, filter) = (
            project.pack.field(project.fields.epic_spec),
            project.pack.field(project.fields.filter),
        );
        let mut rows = vec![vec![
            messages.wording(&epics.label).into(),
            self.marked(excerpt(&plan.epic_spec, 200), self.target_score()),
        ]];
        if !self.wish.exclude.is_empty() {
            rows.push(vec![
                messages.label("sprint.screen.except"),
                excerpt(
                    &messages.join(self.wish.exclude.iter().map(Target::to_string)),
                    200,
                ),
            ]);
        }
        let shown = match self.wish.include.iter().any(Target::is_whole_epics) {
            true => messages.value(filter, &Value::Text(plan.filter.clone())),
            false => messages.label("sprint.screen.no_filter"),
        };
        rows.push(vec![
            messages.wording(&filter.label).into(),
            self.marked(
                shown,
                Score::of_field(project.fields.filter, self.doubts(), &project.pack),
            ),
        ]);
        if !plan.stages.is_whole() {
            let field = project.pack.field(project.fields.stages);
            let stages = plan
                .stages
                .0
                .iter()
                .map(|stage| messages.value(field, &Value::Text(stage.name().into())));
            let score = Score::of_field(project.fields.stages, self.doubts(), &project.pack);
            rows.push(vec![
                messages.wording(&field.label).into(),
                self.marked(messages.join(stages), score),
            ]);
        }
        rows.extend(
            project
                .runner
                .iter()
                .map(|runner| vec![messages.label("sprint.screen.runner"), runner.name.clone()]),
        );
        rows
    }

    pub(super) fn option_rows(&self, plan: &Plan<'_>) -> Vec<Vec<String>> {
        let (messages, pack) = (self.messages(), &self.loaded().pack);
        // What the runner cannot be told does not apply, and is shown only where it was asked for.
        let applies = |id: FieldId| {
            let is_asked = self.wish.stated(id).next().is_some()
                || self.loaded().config.defaults[usize::from(id)].is_override();
            let runner = self.loaded().runner.as_ref();
            is_asked
                || runner.is_none_or(|runner| runner.takes.iter().any(|(taken, _)| *taken == id))
        };
        let options = pack
            .fields_by_id()
            .filter(|(id, _)| applies(*id))
            .filter_map(|(id, field)| Some((id, field, plan.options.get(&field.name)?)));
        let row = |(id, field, value)| {
            let shown = self.marked(
                messages.value(field, value),
                Score::of_field(id, self.doubts(), pack),
            );
            vec![messages.wording(&field.label).to_owned(), shown]
        };
        options.map(row).collect()
    }

    fn queue(&self, plan: &Plan<'_>) -> String {
        let (messages, selection) = (self.messages(), &plan.selection);
        let mut text =
            messages.text(msg!("sprint.screen.queue", count = selection.stories.len())) + "\n";
        if selection.stories.is_empty() {
            text += &format!("  {}\n", self.why_empty(plan));
        } else {
            let heading = [
                "sprint.screen.number",
                "sprint.screen.key",
                "sprint.screen.name",
                "sprint.screen.state",
            ]
            .map(|label| messages.label(label))
            .to_vec();
            let rows = (1..).zip(&selection.stories).map(|(number, story)| {
                vec![
                    format!("{number}"),
                    excerpt(&story.key, 60),
                    excerpt(story.label(), 60),
                    excerpt(&story.state, 40),
                ]
            });
            text += &table(&std::iter::once(heading).chain(rows).collect::<Vec<_>>(), 2);
        }
        let mut skipped: BTreeMap<Skip, Vec<&str>> = BTreeMap::new();
        selection
            .skipped
            .iter()
            .for_each(|(story, skip)| skipped.entry(*skip).or_default().push(&story.key));
        for (skip, keys) in skipped {
            let mut list = one_line(&messages.join(keys.iter().take(MOST_LISTED)));
            if keys.len() > MOST_LISTED {
                list = messages.text(msg!(
                    "sprint.screen.and_more",
                    list = list,
                    count = keys.len() - MOST_LISTED
                ));
            }
            text += &format!(
                "  {}\n",
                messages.text(msg!(
                    format!("sprint.skipped.{}", skip_name(skip)),
                    list = list
                ))
            );
        }
        text
    }

    fn commands(&self, plan: &Plan<'_>) -> Option<String> {
        let rows: Vec<_> = plan
            .commands
            .iter()
            .map(|it| vec![it.command.clone()])
            .collect();
        let title = self.messages().label("sprint.screen.commands");
        (!rows.is_empty()).then(|| format!("{title}\n{}", table(&rows, 2)))
    }

    pub(super) fn why_empty(&self, plan: &Plan<'_>) -> String {
        let has = |wanted: Skip| {
            plan.selection
                .skipped
                .iter()
                .any(|(_, skip)| *skip == wanted)
        };
        let key = match [
            Skip::NotRunnable,
            Skip::NotReady,
            Skip::NotBacklog,
            Skip::Excluded,
            Skip::Dropped,
            Skip::Done,
        ]
        .into_iter()
        .find(|&skip| has(skip))
        {
            Some(skip) => format!("sprint.empty.{}", skip_name(skip)),
            None => "sprint.empty.none".into(),
        };
        self.messages()
            .text(msg!(key, epics = excerpt(&plan.epic_spec, 80)))
    }

    fn remarks(&self, plan: &Plan<'_>) -> String {
        let messages = self.messages();
        let doubts = self.wish.turns.iter().flat_map(|turn| {
            turn.request.reading.open_doubts().map(move |doubt| {
                format!(
                    "? {}\n",
                    messages.text(turn.request.describe(doubt, messages))
                )
            })
        });
        let problems = self.plan_problems(plan);
        let problems = problems
            .iter()
            .map(|problem| format!("! {}\n", one_line(&messages.diagnose(problem).to_string())));
        doubts.take(MOST_LISTED).chain(problems).collect()
    }

    /// `None` once the session has ended.
    pub(crate) fn prompt(&self) -> Option<Prompt> {
        let messages = self.messages();
        if let Phase::Guide(step) = self.phase {
            let (question, line) = self.guide_screen(step);
            return Some(Prompt {
                line,
                ..Prompt::new(question, Vec::new())
            });
        }
        let plan = self.plan().filter(|_| self.status() == Status::Pending)?;
        let question = match self.question() {
            Some(question) => question.prompt,
            None if self.open_questions().next().is_some() => self.decision(&plan).screen(messages),
            None => messages.label("sprint.confirm.menu"),
        };
        Some(Prompt {
            screen: self.screen(&plan),
            ..Prompt::new(question, Vec::new())
        })
    }

    /// The end of it, for people. The screen is left out where they have just seen it.
    pub(crate) fn outcome(&self, with_screen: bool) -> String {
        let (messages, plan) = (self.messages(), self.plan());
        let last = match (self.status(), &plan, self.prompt()) {
            // The menu offers Enter, which only a terminal has.
            (_, _, Some(prompt)) if prompt.question == messages.label("sprint.confirm.menu") => {
                messages.label("sprint.outcome.unconfirmed")
            }
            (_, _, Some(prompt)) => format!(
                "{}\n{}",
                prompt.question.trim_end(),
                messages.label("sprint.outcome.pending")
            ),
            (Status::Confirmed, Some(plan), _) => {
                let keys =
                    one_line(&messages.join(plan.selection.stories.iter().map(|story| &story.key)));
                let confirmed = messages.text(msg!(
                    if keys.is_empty() {
                        "sprint.outcome.confirmed_empty"
                    } else {
                        "sprint.outcome.confirmed"
                    },
                    list = keys
                ));
                Vec::from_iter([confirmed].into_iter().chain(self.commands(plan))).join("\n\n")
            }
            (Status::Rejected, ..) => messages.label("sprint.outcome.rejected"),
            (Status::Redirected, ..) => messages.label("sprint.outcome.redirected"),
            _ => String::new(),
        };
        let parts = [
            self.explanation().filter(|_| with_screen),
            plan.filter(|_| with_screen).map(|plan| self.screen(&plan)),
            Some(last),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }

    /// With `explain`: each turn underlined, then each field's value, score and origin.
    pub(crate) fn explanation(&self) -> Option<String> {
        let (messages, project) = (self.messages(), self.loaded());
        let trace = self.explain.then(|| self.trace())?;
        let turns = self
            .wish
            .turns
            .iter()
            .filter(|turn| !turn.request.text.trim().is_empty());
        let spans: String = turns
            .clone()
            .map(|turn| explain::spans(&turn.request.text, &turn.request.trace(), messages) + "\n")
            .collect();
        let plan = self.plan();
        let rows = project
            .pack
            .fields_by_id()
            .filter(|_| plan.is_some())
            .filter_map(|(id, field)| {
                let planned = plan
                    .as_ref()
                    .and_then(|plan| plan.options.get(&field.name).cloned());
                let value = planned.or_else(|| self.wish.value(id, project))?;
                let penalties: String = turns
                    .clone()
                    .map(|turn| turn.request.penalties_of(id))
                    .collect();
                let score =
                    explain::score(Score::of_field(id, self.doubts(), &project.pack), messages);
                Some(vec![
                    field.name.to_string(),
                    excerpt(&value.to_string(), 40),
                    score,
                    penalties,
                    explain::origin(&field.name, &trace, messages),
                ])
            });
        let fields = table(&rows.collect::<Vec<_>>(), 2);
        let penalties: Vec<_> = turns
            .flat_map(|turn| turn.request.penalty_rows(messages))
            .collect();
        let verdict = plan.map(|_| {
            format!(
                "{fields}\n{}",
                explain::verdict(self.score(), &penalties, messages)
            )
        });
        Some(format!(
            "{}\n{spans}{}",
            messages.label("sprint.explain.title"),
            verdict.unwrap_or_default()
        ))
    }

    /// The warnings about answers, which the screen does not show.
    pub(crate) fn notices(&self) -> Vec<Diagnostic> {
        let mut notices = self.messages().diagnose_all(&self.problems);
        notices.retain(|notice| notice.severity != Severity::Error);
        notices
    }
}
