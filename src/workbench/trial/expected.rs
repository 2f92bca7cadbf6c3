//! Comparing what a text gave with what its author expected.

use crate::base::layout::excerpt;
use crate::engine::Origin;
use crate::pack::Pack;
use crate::pack::field::{Field, FieldId};
use crate::pack::format::table::Literal;
use crate::pack::item::{Extent, Item};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;
use crate::parse::request::Request;
use crate::parse::value::Value;

/// The `type`s of failures, whether of a rule or of a value.
pub(super) const MISS: &str = "test_miss";
pub(super) const FALSE_ALARM: &str = "test_false_alarm";
const WRONG_VALUE: &str = "test_wrong_value";

/// A field, and its value as results give it. `None` where the text must not state it.
pub(super) type Expected = (FieldId, Option<Value>);

/// Reads an expected value as its field would, so that `"3"`, `3` and `[3]` are alike.
pub(super) fn read(pack: &Pack, name: &str, written: Option<&Value>) -> Result<Expected, Problem> {
    let id = pack.field_id(name).ok_or_else(|| {
        let known = pack.fields.iter().map(|field| &*field.name);
        Problem::error(msg!("rules.unknown_field", name = name)).nearest(nearest(name, known))
    })?;
    let field = pack.field(id);
    let members = match written {
        Some(Value::List(members)) if field.is_list || members.is_empty() => members.as_slice(),
        Some(value) => std::slice::from_ref(value),
        None => &[],
    };
    let items = members
        .iter()
        .map(|member| item(field, &member.to_string()));
    let items = items.collect::<Result<Vec<_>, _>>()?;
    Ok((id, Value::of(field, items.iter())))
}

/// A member as results spell it, which for `first:2` and `last:2` no flag does.
fn item(field: &Field, written: &str) -> Result<Item, Problem> {
    let counted = written
        .split_once(':')
        .filter(|_| field.is_list)
        .and_then(|(_, count)| {
            let value = field.read(count).ok()?;
            let items = [Extent::First, Extent::Last].map(|extent| Item {
                value: value.clone(),
                extent,
            });
            items.into_iter().find(|item| item.to_string() == written)
        });
    counted.map_or_else(|| field.read_item(written), Ok)
}

/// A miss, a false alarm or a wrong value, unless the request gave what was expected.
pub(super) fn compare(request: &Request, (id, expected): &Expected) -> Option<Problem> {
    let field = request.pack.field(*id);
    let found = Value::of(field, request.items(*id));
    let (key, kind) = match (expected, &found) {
        (Some(_), None) => ("test.missed_value", MISS),
        (None, Some(_)) => ("test.false_value", FALSE_ALARM),
        _ if *expected != found => ("test.wrong_value", WRONG_VALUE),
        _ => return None,
    };
    let rules = request
        .reading
        .stated(*id)
        .filter_map(|said| match said.origin {
            Origin::Phrase(piece) => request.reading.pieces[piece].rule(&request.pack),
            _ => None,
        });
    let cause = rules
        .map(|rule| format!(" ({}, {})", rule.id, rule.source))
        .next_back();
    let shown = |value: &Option<Value>| value.as_ref().map(|value| excerpt(&value.to_string(), 80));
    let message = msg!(
        key,
        text = excerpt(&request.text, 80),
        field = field.name,
        expected = shown(expected).unwrap_or_default(),
        found = shown(&found).unwrap_or_default(),
        cause = cause.unwrap_or_default(),
        pack = request.pack.name
    );
    Some(Problem::error(message).kind(kind).field(&*field.name))
}

pub(super) fn value_of(literal: &Literal) -> Value {
    match literal {
        Literal::Bool(_) | Literal::Int(_) | Literal::Decimal(_) | Literal::Text(_) => literal
            .scalar()
            .map_or(Value::List(Vec::new()), |value| Value::from(&value.into())),
        Literal::List(members) => Value::List(members.iter().map(value_of).collect()),
    }
}
