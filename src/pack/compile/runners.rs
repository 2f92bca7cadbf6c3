//! Checking the runners of a pack against its fields.

use super::fields;
use super::merge::Draft;
use crate::pack::Runner;
use crate::pack::field::{Field, FieldId};
use crate::pack::format::File;
use crate::pack::format::located::Located;
use crate::pack::format::table::{RunnerDraft, SpellingDraft};
use crate::pack::item::Item;
use crate::pack::runner::{Spelling, read_version};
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
        let latest = || layers.iter().rev().map(|layer| layer.value);
        let mut values = |list: fn(&RunnerDraft) -> &[Located]| {
            let written = layers.iter().flat_map(|layer| {
                let entries = list(layer.value).iter();
                entries.map(|entry| taken(entry, layer.file, fields))
            });
            written
                .filter_map(|taken| taken.map_err(|problem| problems.push(problem)).ok())
                .collect()
        };
        let (takes, refuses) = (values(|it| &it.takes), values(|it| &it.refuses));
        let spellings = layers.iter().rev().flat_map(|layer| {
            let drafts = layer.value.spellings.iter();
            drafts.map(|draft| spelling(draft, layer.file))
        });
        runners.push(Runner {
            name: (*name).into(),
            takes,
            refuses,
            passes: latest().flat_map(|it| it.passes.clone()).collect(),
            status_flag: latest().find_map(|it| it.status_flag.clone()),
            chooses: latest().find_map(|it| it.chooses).unwrap_or(false),
            runs_on: latest().find_map(|it| it.runs_on).unwrap_or(false),
            spellings: spellings
                .filter_map(|spelling| spelling.map_err(|problem| problems.push(problem)).ok())
                .collect(),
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

fn spelling(draft: &SpellingDraft, file: &File) -> Result<Spelling, Problem> {
    let check = |at: &Located, name: &str, known: &[&'static str]| {
        let message = msg!(
            "rules.unknown_in_command",
            value = name,
            known = known.join(", ")
        );
        match known.contains(&name) {
            true => Ok(()),
            false => Err(file
                .error(at, message)
                .nearest(nearest(name, known.iter().copied()))),
        }
    };
    let mut commands = Vec::new();
    for (name, line) in draft.commands.iter() {
        check(
            name,
            name.trim_start_matches(Spelling::OF_SPEC),
            &Spelling::NAMES,
        )?;
        for placeholder in Spelling::parts(line).filter_map(|(_, name)| name) {
            check(line, placeholder, &Spelling::PLACEHOLDERS)?;
        }
        commands.push((name.to_string(), line.to_string()));
    }
    let version = |since: &Located| {
        read_version(since)
            .ok_or_else(|| file.error(since, msg!("rules.not_a_version", value = since)))
    };
    Ok(Spelling {
        since: draft.since.as_ref().map(version).transpose()?,
        marks: draft.marks.clone(),
        assumed: draft.assumed,
        commands,
    })
}
