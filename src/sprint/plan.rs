//! A wish as a list of stories with its options.

use indexmap::IndexSet;

use super::board::{Board, Filter, Selection, Target};
use super::commands::Command;
use super::project::Loaded;
use super::stages::{Stage, Stages};
use super::wish::Wish;
use crate::base::by_name::ByName;
use crate::pack::text::digest;
use crate::pack::text::problem::{Problem, msg};
use crate::parse::value::Value;

const PARALLEL: &str = "parallel";

/// A wish, carried out against the status file.
pub(super) struct Plan<'p> {
    pub selection: Selection<'p>,
    pub epic_spec: String,
    pub filter: String,
    pub stages: Stages,
    pub options: ByName<Value>,
    pub notes: Vec<Problem>,
    pub commands: Vec<Command>,
    /// Whether the runner will do more than the queue and its stages.
    pub overruns: bool,
}

impl Wish {
    pub fn plan<'p>(&self, project: &Loaded, board: &'p Board) -> Result<Plan<'p>, Problem> {
        let fields = project.fields;
        let filter = self
            .value(fields.filter, project)
            .map(|filter| filter.to_string())
            .unwrap_or_default();
        // An overlay can give the field a value that selection does not know.
        let known = serde_json::from_value(filter.clone().into())
            .map_err(|_| project.pack.field(fields.filter).refusal(&filter))?;
        let stages = self.stages(project);
        // A retrospective looks back on what is done.
        let known = if stages.has(Stage::Retro) {
            Filter::All
        } else {
            known
        };
        let mut selection = board.select(&self.include, &self.exclude, known)?;
        if !stages.is_whole() {
            stages.narrow(&mut selection, &self.named(board));
        }
        if !self.trailing.is_empty()
            && let Ok(last) = board.select(&self.trailing, &[], Filter::All)
        {
            let last: IndexSet<&str> = last
                .stories
                .iter()
                .map(|story| story.key.as_str())
                .collect();
            selection
                .stories
                .sort_by_key(|story| last.get_index_of(story.key.as_str()));
        }
        let mut plan = Plan {
            options: ByName::default(),
            epic_spec: self.epic_spec(board),
            selection,
            filter,
            stages,
            notes: Vec::new(),
            commands: Vec::new(),
            overruns: false,
        };
        plan.keep_runnable(project, board);
        let most = plan.selection.stories.len().max(1) as i64;
        let mut notes = Vec::new();
        let options = fields
            .settings(&project.pack)
            .filter(|(id, _)| *id != fields.filter)
            .filter_map(|(id, field)| {
                let value = match self.value(id, project)? {
                    Value::Int(asked) if *field.name == *PARALLEL && asked > most => {
                        notes.push(
                            Problem::note(msg!(
                                "sprint.parallel_lowered",
                                asked = asked,
                                now = most
                            ))
                            .field(PARALLEL),
                        );
                        Value::Int(most)
                    }
                    value => value,
                };
                Some((field.name.clone(), value))
            });
        plan.options = options.collect();
        plan.notes = notes;
        self.hand_over(&mut plan, project, board);
        Ok(plan)
    }

    /// Whole epics as they were named, and the epics of named stories.
    fn epic_spec(&self, board: &Board) -> String {
        let mut specs = IndexSet::new();
        for run in self
            .include
            .chunk_by(|a, b| a.is_whole_epics() == b.is_whole_epics())
        {
            if run[0].is_whole_epics() {
                specs.extend(
                    run.iter()
                        .filter(|target| !self.exclude.contains(target))
                        .map(Target::to_string),
                );
            } else if let Ok(selection) = board.select(run, &[], Filter::All) {
                specs.extend(selection.epics.iter().map(|epic| epic.spec()));
            }
        }
        Vec::from_iter(specs).join(",")
    }
}

impl Plan<'_> {
    pub fn digest(&self) -> String {
        let stories = self.selection.stories.iter().map(|story| story.key.clone());
        let stages = self.stages.0.iter().map(|stage| stage.name().to_owned());
        digest::short(
            stories
                .chain(stages)
                .chain(self.commands.iter().map(|it| it.command.clone()))
                .chain(
                    self.options
                        .iter()
                        .map(|(name, value)| format!("{name}={value}")),
                ),
        )
    }
}
