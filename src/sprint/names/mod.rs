//! Stories and epics named in words: by title or part of one, by a key in any script, or by a file.
//!
//! A request is first read by the rules alone. Where that shows it to hold names, it is read again
//! with those as run-time lists, and each name then stands for its story or epic.

mod lookup;
mod mention;

use std::ops::Range;

use indexmap::IndexMap;
pub(super) use lookup::Lookup;
use lookup::Subject;
use mention::{Finder, Mention};

use super::board::{Ambiguity, Board};
use super::ground::{CURRENT, NEXT};
use super::project::Loaded;
use super::spec::{self, ALL};
use super::turn::Turn;
use crate::engine::context::{Context, Name, Names};
use crate::engine::{Doubt, Fate, Reading};
use crate::pack::item::{Extent, Scalar};

pub(super) const UNSURE_NAME: &str = "unsure_name";
/// The lists, each of which is also the field that takes it.
const STORY_NAMES: &str = "story_names";
const EPIC_NAMES: &str = "epic_names";

/// The names in one request, each under its words. A name's value in its list is its place here.
pub(super) struct Mentions(IndexMap<String, Mention>);

impl Mentions {
    /// `None` where the request holds no name.
    pub fn find(turn: &Turn, project: &Loaded, board: &Board) -> Option<Self> {
        let reading = &turn.request.reading;
        let finder = Finder {
            reading,
            text: &turn.request.text,
            project,
            board,
            lookup: project.lookup(board),
        };
        let mut by_words: IndexMap<String, Mention> = IndexMap::new();
        for mention in finder.mentions() {
            // A list cannot tell one place in the text from another.
            let known = by_words
                .entry(words(reading, &mention.bytes))
                .or_insert(mention.clone());
            known.is_sure &= mention.is_sure
                && (mention.is_label, &mention.subjects) == (known.is_label, &known.subjects);
        }
        by_words.retain(|words, _| !words.is_empty());
        (!by_words.is_empty()).then_some(Self(by_words))
    }

    pub fn context(&self) -> Context {
        let list = |context: Context, list: &str| {
            let own = self
                .0
                .iter()
                .enumerate()
                .filter(|(_, (_, mention))| list_of(mention) == list);
            let names = own.map(|(place, (words, _))| Name::new(words).value(&place.to_string()));
            // Names that are too long for a list stay unread, and so are asked about.
            context.list(list, Names::new(names).unwrap_or_default())
        };
        [STORY_NAMES, EPIC_NAMES]
            .into_iter()
            .fold(Context::new(), list)
    }

    /// Turns each name that was read into its story or epic.
    pub fn resolve(&self, turn: &mut Turn, project: &Loaded, board: &Board) {
        let (fields, reading) = (project.fields, &mut turn.request.reading);
        let mut is_read = vec![false; self.0.len()];
        let mut unsure: Vec<Range<usize>> = Vec::new();
        reading.statements.retain_mut(|said| {
            let sides = [fields.include, fields.exclude];
            let Some(side) = sides
                .into_iter()
                .find(|side| side.names.contains(&said.field))
            else {
                return true;
            };
            let place = said.item.value.to_string().parse::<usize>().ok();
            let Some((place, (_, mention))) =
                place.and_then(|place| Some((place, self.0.get_index(place)?)))
            else {
                return true;
            };
            is_read[place] = true;
            // Its key has said all that there is to say.
            if mention.is_label {
                unsure.extend((!mention.is_sure).then(|| mention.bytes.clone()));
                return false;
            }
            let full_key = |subject: &Subject| match *subject {
                Subject::Story(place) => Some(board.stories()[place].entry_key.clone()),
                Subject::Epic(_) => None,
            };
            let candidates: Vec<String> = mention.subjects.iter().filter_map(full_key).collect();
            (said.field, said.item.value) = match mention.subjects[0] {
                Subject::Story(_) => (side.stories, Scalar::text(&candidates[0])),
                Subject::Epic(place) => match &board.epics()[place] {
                    epic if [ALL, NEXT, CURRENT].contains(&&*epic.id) => {
                        (side.epics, Scalar::text(&epic.spec()))
                    }
                    epic => (side.epics, spec::epic_id(&epic.id)),
                },
            };
            let is_range = std::mem::replace(&mut said.item.extent, Extent::One) != Extent::One;
            if said.fate != Fate::Stands {
                return true;
            }
            if candidates.len() > 1 {
                let key = candidates[0].clone();
                turn.close_titles
                    .push((mention.bytes.clone(), Ambiguity { key, candidates }));
            } else if !mention.is_sure || is_range || mention.subjects.len() > 1 {
                unsure.push(mention.bytes.clone());
            }
            true
        });
        let lost = self.0.values().zip(is_read).filter(|(_, is_read)| !is_read);
        unsure.extend(lost.map(|(mention, _)| mention.bytes.clone()));
        reading.doubts.extend(unsure.into_iter().map(|bytes| {
            Doubt::binding(
                project.pack.cause(UNSURE_NAME),
                bytes,
                Some(fields.include.stories),
            )
        }));
    }
}

fn list_of(mention: &Mention) -> &'static str {
    match mention.subjects[0] {
        Subject::Story(_) => STORY_NAMES,
        Subject::Epic(_) => EPIC_NAMES,
    }
}

/// The tokens within some bytes, without the markup among them.
fn words(reading: &Reading, bytes: &Range<usize>) -> String {
    let at = |byte: usize| {
        reading
            .tokens
            .list
            .partition_point(|token| (token.start as usize) < byte)
    };
    Vec::from_iter((at(bytes.start)..at(bytes.end)).map(|index| reading.tokens.text(index)))
        .join(" ")
}
