//! An earlier result, which "same options" and "the same again" refer to.

use std::collections::HashSet;
use std::path::Path;

use super::board::{Board, Class};
use super::project::Loaded;
use super::turn::Turn;
use crate::base::error::Error;
use crate::base::files::read_source;
use crate::base::layout::excerpt;
use crate::base::yaml::{self, Node};
use crate::engine::{Doubt, Fate, Firmness, Statement};
use crate::pack::field::{FieldId, INVALID};
use crate::pack::item::{Item, Scalar};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::pack::{Cause, Pack};
use crate::precise::read_items;

use super::fields::Fields;

pub(super) const NO_PREVIOUS: &str = "no_previous";
/// The value of `same_as` that takes the stories and stages too.
const EVERYTHING: &str = "everything";

/// A result's file, or its text.
#[derive(Debug, Clone)]
pub(super) enum Given {
    File(std::path::PathBuf),
    Text(Source),
}

#[derive(Debug, Default)]
pub(super) struct Previous {
    options: Vec<(FieldId, Vec<Item>)>,
    stages: Vec<Item>,
    /// Each story's full key where the result has it, with its state then.
    stories: Vec<(String, String)>,
    was_confirmed: bool,
}

impl Previous {
    pub fn read(given: &Given, pack: &Pack) -> Result<Self, Error> {
        let source = match given {
            Given::File(path) => &read_source(Path::new(path))?,
            Given::Text(source) => source,
        };
        let root = yaml::parse_foreign(source)?;
        let result = root.get("return").unwrap_or(&root);
        let text = |node: &Node, key| node.get(key).and_then(Node::text).map(str::to_owned);
        let list = |key| result.get(key).and_then(Node::list).unwrap_or_default();
        let options = result
            .get("options")
            .and_then(Node::entries)
            .filter(|options| !options.is_empty());
        let not_a_result = || {
            root.error(source, msg!("sprint.not_a_result"))
                .kind(INVALID)
                .field("previous")
        };
        let items = |field: FieldId, node: &Node| -> Result<Vec<Item>, Problem> {
            let members = node.list().unwrap_or(std::slice::from_ref(node)).iter();
            let read = members
                .filter_map(Node::text)
                .map(|member| read_items(pack, field, member));
            let read: Result<Vec<_>, _> = read.collect();
            Ok(read
                .map_err(|problem| problem.at(source, node.line, node.column))?
                .concat())
        };
        let fields = Fields::of(pack);
        let mut previous = Self {
            stages: result
                .get("stages")
                .map_or(Ok(Vec::new()), |stages| items(fields.stages, stages))?,
            was_confirmed: text(result, "status").as_deref() == Some("confirmed"),
            ..Self::default()
        };
        for (name, value) in options.ok_or_else(not_a_result)? {
            let written = name.text().unwrap_or_default();
            let unknown = || {
                name.error(
                    source,
                    msg!(
                        "sprint.unknown_earlier_option",
                        value = excerpt(written, 60)
                    ),
                )
            };
            let mut settings = fields.settings(pack);
            let (id, _) = settings
                .find(|(_, field)| *field.name == *written)
                .ok_or_else(|| unknown().kind(INVALID))?;
            previous.options.push((id, items(id, value)?));
        }
        let detailed = list("story_details").iter().filter_map(|story| {
            let key = text(story, "full_key").or_else(|| text(story, "key"))?;
            Some((key, text(story, "current_state").unwrap_or_default()))
        });
        previous.stories = detailed.collect();
        if previous.stories.is_empty() {
            let keys = list("stories").iter().filter_map(Node::text);
            previous.stories = keys.map(|key| (key.into(), String::new())).collect();
        }
        Ok(previous)
    }
}

impl Turn {
    /// States what "the same" stands for, but for whatever the turn says itself.
    pub(super) fn recall(&mut self, project: &Loaded, board: &Board) -> Result<(), Problem> {
        let (fields, reading) = (project.fields, &mut self.request.reading);
        let Some(said) = reading.stated(fields.same_as).next().cloned() else {
            return Ok(());
        };
        let is_everything = reading
            .stated(fields.same_as)
            .any(|it| it.item.value.as_text() == Some(EVERYTHING));
        let is_firm = |it: &&Statement| it.firmness > Firmness::Weak;
        let names_target = reading
            .standing()
            .filter(is_firm)
            .any(|it| fields.include.has(it.field) || fields.narrows(it.field));
        let wants_stories = is_everything && !names_target;
        let doubt = |cause| Doubt::binding(cause, said.bytes.clone(), None);
        let Some(previous) = &project.previous else {
            if wants_stories && self.answer == 0 {
                let words = excerpt(self.request.words(&said.bytes), 60);
                return Err(Problem::error(msg!("sprint.no_previous", words = words))
                    .kind(super::wish::NOT_UNDERSTOOD));
            }
            reading.doubts.push(doubt(project.pack.cause(NO_PREVIOUS)));
            return Ok(());
        };
        let is_news = |field: FieldId, items: &Vec<Item>| {
            self.answer > 0 || *items != project.config.defaults[usize::from(field)].items
        };
        let mut recalled: Vec<_> = previous
            .options
            .iter()
            .filter(|(field, items)| is_news(*field, items))
            .cloned()
            .collect();
        recalled.extend(is_everything.then(|| (fields.stages, previous.stages.clone())));
        let stated: HashSet<FieldId> = reading.standing().map(|it| it.field).collect();
        recalled.retain(|(field, _)| !stated.contains(field));
        // To run a story again that has been finished since is dear, and may not be meant.
        let mut is_sure = previous.was_confirmed;
        if wants_stories {
            let vague = reading
                .statements
                .iter_mut()
                .filter(|it| fields.include.has(it.field));
            vague.for_each(|it| it.fate = Fate::Outweighed);
            let now = previous
                .stories
                .iter()
                .map(|(key, then)| (key, then, board.story(key)));
            let mut keys = Vec::new();
            for (key, then, story) in now {
                is_sure &= story.is_some_and(|story| {
                    story.state == *then || story.class != Class::Done && !story.class.is_dropped()
                });
                keys.push(Scalar::text(story.map_or(key, |story| &story.key)).into());
            }
            recalled.push((fields.include.stories, keys));
        }
        let statements = recalled
            .into_iter()
            .flat_map(|(field, items)| items.into_iter().map(move |item| (field, item)));
        reading
            .statements
            .extend(statements.map(|(field, item)| Statement {
                field,
                item,
                firmness: Firmness::Firm,
                ..said.clone()
            }));
        if !is_sure {
            reading.doubts.push(Doubt {
                field: Some(fields.same_as),
                ..doubt(Cause::INFERRED)
            });
        }
        Ok(())
    }
}
