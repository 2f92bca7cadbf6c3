//! Reading a file of problems that need deciding.

use super::object::Draft;
use super::pick::by_name;
use super::reader::{FEWEST_OPTIONS, Field, Reader, quoted};
use crate::pack::text::problem::msg;

const KEYS: [&str; 11] = [
    "id",
    "title",
    "question",
    "options",
    "recommended_option_id",
    "reason",
    "priority",
    "depends_on",
    "exclusive_group",
    "context",
    "impact",
];

/// One problem as it is written.
pub(super) struct Entry<'a> {
    pub draft: Draft,
    /// Lowest first. Infinite where none is given.
    pub priority: f64,
    pub depends_on: Vec<(Field<'a>, &'a str)>,
    pub group: Option<&'a str>,
    /// Where its id stands.
    pub place: Field<'a>,
}

/// Every problem that could be read, in file order.
pub(super) fn read<'a>(reader: &mut Reader<'_>, root: &Field<'a>) -> Vec<Entry<'a>> {
    let items = reader
        .object(root, &["problems"])
        .and_then(|()| reader.required(root, "problems"))
        .and_then(|problems| reader.list(&problems));
    let items = items.iter().flatten();
    items.filter_map(|item| entry(reader, item)).collect()
}

fn entry<'a>(reader: &mut Reader<'_>, item: &Field<'a>) -> Option<Entry<'a>> {
    reader.object(item, &KEYS)?;
    let id = id(reader, item);
    let [title, question, reason] = ["title", "question", "reason"].map(|key| {
        reader
            .required_text(item, key)
            .map(|(_, text)| text.to_owned())
    });
    let [context, impact] =
        ["context", "impact"].map(|key| reader.optional_text(item, key).map(str::to_owned));
    let group = reader.optional_text(item, "exclusive_group");
    // One option is enough for a problem that will be merged with its rivals.
    let menu = reader.menu(item, if group.is_some() { 1 } else { FEWEST_OPTIONS });
    let (priority, depends_on) = (priority(reader, item), depends_on(reader, item));
    let ((place, id), (options, recommended)) = (id?, menu?);
    let draft = Draft {
        id: id.into(),
        title: title?,
        question: question?,
        options,
        recommended,
        reason: reason?,
        context,
        impact,
    };
    Some(Entry {
        draft,
        priority: priority.unwrap_or(f64::INFINITY),
        depends_on,
        group,
        place,
    })
}

fn id<'a>(reader: &mut Reader<'_>, item: &Field<'a>) -> Option<(Field<'a>, &'a str)> {
    let (field, id) = reader.required_text(item, "id")?;
    if by_name(id).is_some() {
        reader.error(&field, msg!("decision.equals_in_id", value = quoted(id)));
    }
    Some((field, id))
}

fn priority(reader: &mut Reader<'_>, item: &Field<'_>) -> Option<f64> {
    let field = item.get("priority")?;
    let number = field
        .node
        .text()
        .and_then(|text| text.trim().parse::<f64>().ok());
    let number = number.filter(|number| number.is_finite());
    if number.is_none() {
        reader.error(&field, msg!("decision.not_a_priority"));
    }
    number
}

fn depends_on<'a>(reader: &mut Reader<'_>, item: &Field<'a>) -> Vec<(Field<'a>, &'a str)> {
    let fields = item.get("depends_on").and_then(|field| reader.list(&field));
    let fields = fields.into_iter().flatten();
    fields
        .filter_map(|field| reader.text(&field).map(|id| (field, id)))
        .collect()
}
