//! The lines that hand a queue to its runner, spelt for the version that the project has.

use std::borrow::Cow;
use std::path::Path;

use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

use super::board::{Board, Class, Story};
use super::project::Loaded;
use super::stages::{Stage, Stages};
use crate::base::layout::{is_unsafe, shell_word};
use crate::pack::Runner;
use crate::pack::item::Scalar;
use crate::pack::runner::Spelling;

const ONE_STORY: &str = "story";
const WHOLE_QUEUE: &str = "stories";

/// One line for a runner.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Command {
    /// The story's key, or several joined by commas. A retrospective has none.
    pub story: Option<String>,
    /// The stage that it runs. None is the rest of the story's pipeline.
    pub stage: Option<String>,
    /// What to type, at a shell or at an agent's prompt.
    pub command: String,
}

/// A runner as one project has it installed.
pub(super) struct Speller<'p> {
    project: &'p Loaded,
    board: &'p Board,
    pub runner: &'p Runner,
    spelling: &'p Spelling,
    /// Whether nothing showed which spelling is installed, though the runner has several versions.
    pub is_assumed: bool,
    /// Each already quoted.
    flags: Vec<String>,
}

impl<'p> Speller<'p> {
    /// `None` with no runner, or one that has no commands.
    pub fn new(project: &'p Loaded, board: &'p Board) -> Option<Self> {
        let (runner, install) = (project.runner.as_ref()?, &project.install);
        let fits = |spelling: &&Spelling| match (&spelling.since, &install.version) {
            (Some(since), Some(version)) => since <= version,
            (None, _) if spelling.marks.is_empty() => true,
            _ => spelling.marks.iter().any(|mark| install.has(mark)),
        };
        let spellings = || runner.spellings.iter();
        let fitting = spellings().find(fits);
        let assumed = spellings().find(|spelling| spelling.assumed);
        let spelling = fitting.or(assumed).or(spellings().next())?;
        Some(Self {
            project,
            board,
            runner,
            spelling,
            is_assumed: fitting.is_none() && spelling.since.is_some(),
            flags: Vec::new(),
        })
    }

    /// Gives each command these words as its `{flags}`.
    pub fn with_flags(mut self, words: impl IntoIterator<Item = String>) -> Self {
        let named = self
            .runner
            .status_flag
            .clone()
            .filter(|_| self.project.names_status_file);
        let status_file = named.map(|flag| [flag, self.path(Path::new(self.board.file()))]);
        let words = words.into_iter().chain(status_file.into_iter().flatten());
        self.flags = words.map(|word| quoted(&word).into_owned()).collect();
        self
    }

    /// Whether the runner takes a story in this state, and has every command that it needs.
    pub fn can_run(&self, story: &Story, stages: &Stages) -> bool {
        let state = Scalar::text(story.class.name()).into();
        !self.runner.refuses(self.project.fields.states, &state)
            && self.of_story(story, stages).is_some()
    }

    /// In running order.
    pub fn commands(&self, queue: &[&Story], stages: &Stages) -> Vec<Command> {
        let works = stages.0 != [Stage::Retro];
        let mut commands: Vec<Command> = match self.line(WHOLE_QUEUE).filter(|_| stages.is_whole())
        {
            _ if !works || queue.is_empty() => Vec::new(),
            Some(line) => Vec::from_iter(self.command(line, queue, None)),
            None if self.runner.runs_on => {
                let line = self.line(ONE_STORY).unwrap_or_default();
                let start = |run: &[&Story]| {
                    let command = self.command(line, &run[..1], None)?;
                    Some(Command {
                        story: Some(keys(run)),
                        ..command
                    })
                };
                self.runs(queue).filter_map(start).collect()
            }
            None => {
                let each = queue
                    .iter()
                    .filter_map(|story| self.of_story(story, stages));
                each.flatten()
                    .filter(|command| command.story.is_some())
                    .collect()
            }
        };
        let mut epics = IndexSet::new();
        let firsts = queue
            .iter()
            .filter(|story| stages.has(Stage::Retro) && epics.insert(&story.epic));
        commands.extend(firsts.filter_map(|story| self.of_stage(story, Stage::Retro, stages)));
        commands
    }

    /// The first story outside the queue that the runner would go on to.
    pub fn runs_on_to(&self, queue: &[&Story]) -> Option<&'p Story> {
        let mut ends = self.runs(queue).filter_map(<[_]>::last);
        ends.find_map(|last| self.after(last))
            .filter(|_| self.runner.runs_on)
    }

    /// Whether drafting alone is asked for, of a runner whose one command also develops.
    pub fn builds_when_drafting(&self, stages: &Stages) -> bool {
        stages.has(Stage::Create)
            && !stages.has(Stage::Dev)
            && self
                .line_of(Stage::Create, stages)
                .is_some_and(|line| Some(line) == self.line(Stage::Dev.name()))
    }

    /// The command for a story's next stage, or for the rest of its pipeline.
    pub fn next(&self, story: &Story) -> Option<Command> {
        let whole = Stages::default();
        let commands = self
            .of_story(story, &whole)
            .filter(|_| self.can_run(story, &whole));
        commands?.into_iter().next()
    }

    pub fn of_stage(&self, story: &Story, stage: Stage, stages: &Stages) -> Option<Command> {
        self.command(self.line_of(stage, stages)?, &[story], Some(stage))
    }

    /// Stretches of the queue that follow one another among the board's unfinished stories.
    fn runs<'q, 's>(&self, queue: &'q [&'s Story]) -> impl Iterator<Item = &'q [&'s Story]> {
        queue.chunk_by(|one, next| self.after(one).is_some_and(|after| after.key == next.key))
    }

    fn after(&self, story: &Story) -> Option<&'p Story> {
        let mut later = self.board.stories()[self.board.place(&story.entry_key)? + 1..].iter();
        later.find(|later| later.class.is_incomplete())
    }

    fn of_story(&self, story: &Story, stages: &Stages) -> Option<Vec<Command>> {
        let whole = [ONE_STORY, WHOLE_QUEUE]
            .into_iter()
            .find_map(|name| self.line(name));
        if let Some(line) = whole.filter(|_| stages.is_whole()) {
            return Some(vec![self.command(line, &[story], None)?]);
        }
        let mut commands: Vec<Command> = Vec::new();
        for stage in stages.left_for(story) {
            let command = self.of_stage(story, stage, stages)?;
            // One command may do two stages, and then goes by the later.
            commands.pop_if(|last| last.command == command.command);
            commands.push(command);
        }
        Some(commands)
    }

    fn line(&self, name: &str) -> Option<&'p str> {
        match self.board.is_spec() {
            true => self
                .spelling
                .command(&format!("{}{name}", Spelling::OF_SPEC)),
            false => self.spelling.command(name),
        }
    }

    /// For drafting alone, an older command that is still installed is better than one that goes on to develop.
    fn line_of(&self, stage: Stage, stages: &Stages) -> Option<&'p str> {
        let (line, dev) = (self.line(stage.name())?, self.line(Stage::Dev.name()));
        if stage != Stage::Create
            || stages.is_whole()
            || stages.has(Stage::Dev)
            || Some(line) != dev
        {
            return Some(line);
        }
        let is_installed = |spelling: &&Spelling| {
            spelling
                .marks
                .iter()
                .any(|mark| self.project.install.has(mark))
        };
        let installed = self.runner.spellings.iter().filter(is_installed);
        let mut others = installed.filter_map(|spelling| spelling.command(stage.name()));
        others.find(|other| *other != line).or(Some(line))
    }

    /// `None` where a story has nothing safe to put in a placeholder.
    fn command(&self, line: &str, stories: &[&Story], stage: Option<Stage>) -> Option<Command> {
        let mut command = String::new();
        for (text, placeholder) in Spelling::parts(line) {
            command += text;
            match placeholder {
                Some("flags") if self.flags.is_empty() => {
                    command.truncate(command.trim_end().len())
                }
                Some("flags") => command += &self.flags.join(" "),
                Some(name) => {
                    let values = stories
                        .iter()
                        .map(|story| self.value(name, story).filter(|it| is_operand(it)));
                    let values: IndexSet<String> = values.collect::<Option<_>>()?;
                    command += &quoted(&Vec::from_iter(values).join(","));
                }
                None => {}
            }
        }
        Some(Command {
            story: (stage != Some(Stage::Retro)).then(|| keys(stories)),
            stage: stage.map(|stage| stage.name().into()),
            command,
        })
    }

    fn value(&self, placeholder: &str, story: &Story) -> Option<String> {
        Some(match placeholder {
            // A runner finds a story by the start of its key as written, which `e2-s4` and `story-2.4` do not have.
            "story" if starts_with_key(story) => story.key.clone(),
            "story" | "full_key" => story.entry_key.clone(),
            "epic" => story.epic.clone()?,
            "number" => story.number_in_epic()?.into(),
            "file" => self.path(story.file.as_ref()?),
            "folder" => self.path(Path::new(self.board.file()).parent()?),
            _ => return None,
        })
    }

    fn path(&self, path: &Path) -> String {
        self.project.install.within(path)
    }
}

fn starts_with_key(story: &Story) -> bool {
    let rest = story.entry_key.strip_prefix(&story.key);
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_alphanumeric()))
}

fn keys(stories: &[&Story]) -> String {
    Vec::from_iter(stories.iter().map(|story| story.key.as_str())).join(",")
}

/// No quoting keeps these from being read as a flag, as two stories or as two lines.
fn is_operand(value: &str) -> bool {
    let breaks = |c: char| is_unsafe(c) || matches!(c, ',' | '\n' | '\t' | '\u{2028}' | '\u{2029}');
    !value.starts_with('-') && !value.contains(breaks)
}

/// Bare where no shell or prompt could take it for more than a word, and else in a POSIX shell's quotes.
fn quoted(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ',' | '/' | '=');
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => shell_word(word),
    }
}

impl Story {
    /// The stage that it is waiting for. One that is done, dropped or blocked has none.
    pub(super) fn next_step(&self) -> Option<Stage> {
        match self.class {
            Class::Backlog => Some(Stage::Create),
            Class::Ready | Class::InProgress => Some(Stage::Dev),
            Class::InReview => Some(Stage::Review),
            _ => None,
        }
    }
}
