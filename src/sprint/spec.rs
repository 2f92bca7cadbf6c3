//! Epics and stories named precisely (`grammar/spec.pest`).

use pest::Parser;
use pest::iterators::Pair;

use super::board::Board;
use super::fields::Side;
use crate::base::layout::excerpt;
use crate::engine::{Origin, Statement};
use crate::pack::field::INVALID;
use crate::pack::item::{Extent, Item, Scalar};
use crate::pack::text::problem::{Problem, msg};
use crate::precise::given;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/spec.pest"]
struct Grammar;

pub(super) const ALL: &str = "all";

/// A text that has the form of a spec.
#[derive(Debug, Default)]
pub(super) struct Spec {
    pub statements: Vec<Statement>,
    /// Its items that are neither epics nor stories.
    pub strangers: Vec<String>,
}

impl Spec {
    pub fn read(text: &str, side: Side, board: Option<&Board>) -> Option<Self> {
        let mut spec = Self::default();
        for pair in Grammar::parse(Rule::spec, text).ok()? {
            let (rule, span) = (pair.as_rule(), pair.as_span());
            let (field, item) = match rule {
                Rule::all => (side.epics, Scalar::text(ALL).into()),
                Rule::epic | Rule::epic_range => (side.epics, item(pair, epic_id)),
                Rule::story_range => (side.stories, item(pair, Scalar::text)),
                Rule::name if !board.is_some_and(|board| board.knows(span.as_str())) => {
                    spec.strangers.push(span.as_str().into());
                    continue;
                }
                Rule::story | Rule::name => (side.stories, Scalar::text(span.as_str()).into()),
                _ => continue,
            };
            spec.statements
                .push(given(field, item, span.start()..span.end(), Origin::Flag));
        }
        Some(spec)
    }

    pub fn is_precise(&self) -> bool {
        self.strangers.is_empty()
    }
}

fn item(pair: Pair<'_, Rule>, scalar: fn(&str) -> Scalar) -> Item {
    let mut ends = pair.into_inner().map(|end| scalar(end.as_str()));
    Item {
        value: ends.next().unwrap_or(Scalar::Int(0)),
        extent: ends.next().map_or(Extent::One, Extent::Through),
    }
}

pub(super) fn epic_id(id: &str) -> Scalar {
    if id.bytes().all(|byte| byte.is_ascii_digit()) {
        Scalar::Int(id.parse().unwrap_or(i64::MAX))
    } else {
        Scalar::text(id)
    }
}

pub(super) fn malformed_spec(value: &str) -> Problem {
    Problem::error(msg!("sprint.malformed_spec", value = excerpt(value, 60)))
        .kind(INVALID)
        .field("epic_spec")
}

pub(super) fn malformed_key(value: &str) -> Problem {
    Problem::error(msg!("sprint.malformed_key", value = excerpt(value, 60)))
        .kind(INVALID)
        .field("stories")
}

/// Whether a text is one story's key in form, whether or not there is such a story.
pub(super) fn is_story_key(text: &str) -> bool {
    Grammar::parse(Rule::story, text).is_ok_and(|parsed| parsed.as_str() == text)
}
