//! A plan as its runner is given it: the stories that it can take, its flags, and how far it will go.

use super::board::{Board, Skip};
use super::commands::Speller;
use super::plan::Plan;
use super::project::Loaded;
use super::wish::Wish;
use crate::base::layout::{excerpt, is_unsafe};
use crate::pack::field::INVALID;
use crate::pack::item::Scalar;
use crate::pack::text::problem::{Problem, msg};
use crate::parse::value::Value;
use crate::precise::flag_names;

impl Wish {
    /// Leaves out what the runner cannot be given, and spells the commands for the rest.
    pub(super) fn hand_over<'p>(&self, plan: &mut Plan<'p>, project: &Loaded, board: &'p Board) {
        let Some(speller) = Speller::new(project, board) else {
            return;
        };
        let passed = self.turns.iter().map(|turn| &turn.passed);
        let mut own_flags: Vec<&Vec<String>> = Vec::new();
        for flag in passed.flatten() {
            own_flags.retain(|earlier| earlier[0] != flag[0]);
            own_flags.push(flag);
        }
        let own_flags = own_flags.into_iter().flatten().cloned();
        let speller = speller.with_flags(self.flags(plan, project).into_iter().chain(own_flags));
        let queue = &plan.selection.stories;
        plan.commands = speller.commands(queue, &plan.stages);
        if queue.is_empty() {
            return;
        }
        let runner = &speller.runner.name;
        let next = speller.runs_on_to(queue);
        let overrun = next.map(|story| {
            msg!(
                "sprint.runs_on",
                runner = runner,
                story = excerpt(&story.key, 60)
            )
        });
        let builds = speller.builds_when_drafting(&plan.stages);
        let overrun =
            overrun.or(builds.then(|| msg!("sprint.builds_when_drafting", runner = runner)));
        plan.overruns = overrun.is_some();
        plan.notes.extend(overrun.map(Problem::warning));
        plan.notes.extend(
            speller
                .is_assumed
                .then(|| Problem::note(msg!("sprint.version_assumed"))),
        );
    }

    /// The options that the runner takes, where they are stated or are not the pack's own default.
    fn flags(&self, plan: &Plan<'_>, project: &Loaded) -> Vec<String> {
        let mut words = Vec::new();
        for (id, field) in project.fields.settings(&project.pack) {
            let (Some(value), Some(flag)) = (plan.options.get(&field.name), &field.flag) else {
                continue;
            };
            let fallback = &project.config.defaults[usize::from(id)];
            let is_told = self.stated(id).next().is_some()
                || fallback.is_override()
                || fallback.items != field.default;
            let item = self.stated(id).next().or(fallback.items.first());
            let is_taken = project
                .runner
                .as_ref()
                .zip(item)
                .is_some_and(|(runner, item)| runner.takes(id, item));
            match value {
                _ if !is_told || !is_taken => {}
                Value::Bool(true) => words.push(format!("--{flag}")),
                Value::Bool(false) if field.default.contains(&Scalar::Bool(true).into()) => {
                    let opposite =
                        flag_names(&project.pack).find(|(_, of, opposite)| *of == id && *opposite);
                    words.extend(opposite.map(|(flag, ..)| format!("--{flag}")));
                }
                Value::Bool(false) => {}
                Value::List(values) => {
                    words.extend([
                        format!("--{flag}"),
                        Vec::from_iter(values.iter().map(Value::to_string)).join(","),
                    ]);
                }
                value => words.extend([
                    format!("--{flag}"),
                    value.to_string().replace(char::is_control, " "),
                ]),
            }
        }
        words
    }
}

impl Plan<'_> {
    pub(super) fn keep_runnable(&mut self, project: &Loaded, board: &Board) {
        if let Some(speller) = Speller::new(project, board) {
            let stories = &mut self.selection.stories;
            let left = stories.extract_if(.., |story| !speller.can_run(story, &self.stages));
            self.selection
                .skipped
                .extend(left.map(|story| (story, Skip::NotRunnable)));
        }
    }
}

/// Takes the runner's own flags out of a request, each with any value. Spaces stand in for them, so that offsets hold.
pub(super) fn take_own_flags(
    text: &mut String,
    project: &Loaded,
) -> Result<Vec<Vec<String>>, Problem> {
    let passes = project
        .runner
        .as_ref()
        .map_or(&[][..], |runner| &runner.passes);
    if passes.is_empty() || !text.contains("--") {
        return Ok(Vec::new());
    }
    let (mut end, mut taken, mut rest) = (0, Vec::new(), text.clone());
    let mut words = text
        .split_inclusive(char::is_whitespace)
        .filter_map(|word| {
            end += word.len();
            let start = end - word.len();
            Some((start, word.trim_end())).filter(|(_, word)| !word.is_empty())
        });
    while let Some((start, word)) = words.next() {
        let (flag, attached) = word
            .split_once('=')
            .map_or((word, None), |(flag, value)| (flag, Some(value)));
        let Some(known) = passes
            .iter()
            .find(|known| known.trim_end_matches('=') == flag)
        else {
            continue;
        };
        // A team's own field of that name is an option like any other.
        if flag_names(&project.pack).any(|(name, ..)| flag.strip_prefix("--") == Some(&name)) {
            continue;
        }
        let (value, end) = match (known.ends_with('='), attached) {
            (false, None) => (None, start + word.len()),
            (false, Some(_)) => continue,
            (true, Some(value)) => (Some(value), start + word.len()),
            (true, None) => words.next().map_or((Some(""), start), |(at, value)| {
                (Some(value), at + value.len())
            }),
        };
        if value.is_some_and(|value| {
            value.is_empty() || value.starts_with('-') || value.contains(is_unsafe)
        }) {
            let message = msg!(
                "request.flag_without_value",
                flag = flag.trim_start_matches('-')
            );
            return Err(Problem::error(message).kind(INVALID));
        }
        taken.push([flag].into_iter().chain(value).map(str::to_owned).collect());
        rest.replace_range(start..end, &" ".repeat(end - start));
    }
    *text = rest;
    Ok(taken)
}
