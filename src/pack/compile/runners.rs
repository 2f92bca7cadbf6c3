//! Checking the runners of a pack against its fields.

use super::fields;
use super::merge::Draft;
use crate::pack::Runner;
use crate::pack::field::{Field, FieldId};
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::item::Item;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::suggest::nearest;

pub(super) fn compile(
    draft: &Draft<'_>,
    fields: &[Field],
    problems: &mut Vec<Problem>,
) -> Vec<Runner> {
    let names = || draft.runners.keys().copied();
    if let Some((file, name)) = draft.default_runner
        && !draft.runners.contains_key(name.as_str())
    {
        let message = msg!(
            "rules.unknown_runner",
            value = name,
            known = names().collect::<Vec<_>>().join(", ")
        );
        problems.push(file.error(name, message).nearest(nearest(name, names())));
    }
    let mut runners = Vec::new();
    for (name, layers) in &draft.runners {
        let written = layers.iter().flat_map(|layer| {
            layer
                .value
                .takes
                .iter()
                .map(|entry| taken(entry, layer.file, fields))
        });
        runners.push(Runner {
            name: (*name).into(),
            takes: written
                .filter_map(|taken| taken.map_err(|problem| problems.push(problem)).ok())
                .collect(),
            chooses: layers
                .iter()
                .rev()
                .find_map(|layer| layer.value.chooses)
                .unwrap_or(false),
        });
    }
    runners
}

fn taken(
    entry: &Located,
    file: &File,
    fields: &[Field],
) -> Result<(FieldId, Option<Item>), Problem> {
    let (name, value) = entry.split_once('=').unzip();
    let id = fields::find(fields, name.unwrap_or(entry).trim(), file, entry)?;
    let item = value
        .map(|value| fields[usize::from(id)].read_item(value))
        .transpose();
    Ok((
        id,
        item.map_err(|problem| fields::placed(problem, file, entry))?,
    ))
}
