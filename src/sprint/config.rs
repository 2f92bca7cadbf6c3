//! What a field is when the request does not say: `--set`, over `config.yaml`, over the pack.

use super::fields::Fields;
use crate::base::layout::excerpt;
use crate::base::yaml::{self, Node};
use crate::pack::Pack;
use crate::pack::field::{Field, FieldId, INVALID};
use crate::pack::item::{Item, Scalar};
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::pack::text::suggest::nearest;
use crate::precise::read_items;

const OVERRIDE: &str = "override";
const SEARCH_PATHS: &str = "status_file_search_paths";

#[derive(Debug, Clone)]
pub(super) struct Config {
    /// By field.
    pub defaults: Vec<Fallback>,
    pub search_paths: Vec<String>,
    pub warnings: Vec<Problem>,
}

#[derive(Debug, Clone)]
pub(super) struct Fallback {
    pub items: Vec<Item>,
    /// `default`, `config` or `override`, as the trace says it.
    pub origin: &'static str,
    pub source: String,
}

impl Fallback {
    pub fn is_override(&self) -> bool {
        self.origin == OVERRIDE
    }
}

impl Config {
    pub fn of_pack(pack: &Pack) -> Self {
        let fallback = |field: &Field| Fallback {
            items: field.default.clone(),
            origin: "default",
            source: field.source.clone(),
        };
        Self {
            defaults: pack.fields.iter().map(fallback).collect(),
            search_paths: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Takes the keys that fields name. The file has many more, which are not ours.
    pub fn read(&mut self, pack: &Pack, source: &Source) -> Result<(), Problem> {
        let root = yaml::parse_foreign(source)?;
        for (id, field) in pack.fields_by_id() {
            let Some(key) = &field.config else { continue };
            let Some(node) = self.find(&root, key, source)? else {
                continue;
            };
            let at_node = |problem: Problem| problem.at(source, node.line, node.column).field(key);
            let mut items = Vec::new();
            for member in node
                .list()
                .filter(|_| field.is_list)
                .unwrap_or(std::slice::from_ref(node))
            {
                let written = member
                    .text()
                    .ok_or_else(|| field.refusal("…"))
                    .map_err(at_node)?;
                items.extend(read_items(pack, id, written).map_err(at_node)?);
            }
            self.set(
                id,
                items,
                field.config_inverted,
                "config",
                format!("{}:{}", source.name, node.line),
            );
        }
        if let Some(paths) = self.find(&root, SEARCH_PATHS, source)? {
            let path = |node: &Node| {
                node.text()
                    .map(str::to_owned)
                    .ok_or_else(|| node.error(source, msg!("sprint.search_path")))
            };
            self.search_paths = paths
                .list()
                .unwrap_or(std::slice::from_ref(paths))
                .iter()
                .map(path)
                .collect::<Result<_, _>>()?;
        }
        Ok(())
    }

    /// The value under a dotted key, whether the file nests it or spells it out, in any letter case.
    fn find<'n>(
        &mut self,
        root: &'n Node,
        key: &str,
        source: &Source,
    ) -> Result<Option<&'n Node>, Problem> {
        let mut found = Vec::new();
        collect(root, key, source, &mut found)?;
        if found.is_empty()
            && let Some(slip) = misspelt(root, key, None)
        {
            let value = excerpt(slip.text().unwrap_or_default(), 60);
            let message = msg!("sprint.config_misspelt", value = value);
            self.warnings
                .push(slip.warning(source, message).nearest(Some(key)));
        }
        if let [.., earlier, last] = found[..] {
            self.warnings.push(last.warning(
                source,
                msg!("sprint.config_repeats", name = key, first = earlier.line),
            ));
        }
        Ok(found.pop())
    }

    /// `KEY=VALUE`, where the key is a field's name or its config key.
    pub fn override_with(&mut self, pack: &Pack, setting: &str) -> Result<(), Problem> {
        let malformed = || {
            Problem::error(msg!("sprint.malformed_set", value = excerpt(setting, 60))).kind(INVALID)
        };
        let (key, value) = setting
            .split_once('=')
            .map(|(key, value)| (key.trim(), value.trim()))
            .ok_or_else(malformed)?;
        if key == SEARCH_PATHS {
            self.search_paths = value.split(',').map(str::to_owned).collect();
            return Ok(());
        }
        let settings = || Fields::of(pack).settings(pack);
        let name = key
            .strip_prefix("defaults.")
            .or(key.strip_prefix("options."))
            .unwrap_or(key)
            .replace('-', "_");
        let by_config = settings()
            .find(|(_, field)| field.config.as_deref() == Some(key))
            .map(|(id, field)| (id, field.config_inverted));
        let Some((id, inverted)) = by_config.or_else(|| {
            settings()
                .find(|(_, field)| *field.name == name)
                .map(|(id, _)| (id, false))
        }) else {
            let names = || settings().map(|(_, field)| &*field.name);
            let message = msg!(
                "request.unknown_key",
                value = excerpt(key, 60),
                known = names().collect::<Vec<_>>().join(", ")
            );
            let config_keys = settings().filter_map(|(_, field)| field.config.as_deref());
            return Err(Problem::error(message)
                .kind(INVALID)
                .nearest(nearest(key, names().chain(config_keys))));
        };
        self.set(
            id,
            read_items(pack, id, value)?,
            inverted,
            OVERRIDE,
            setting.into(),
        );
        Ok(())
    }

    fn set(
        &mut self,
        field: FieldId,
        mut items: Vec<Item>,
        inverted: bool,
        origin: &'static str,
        source: String,
    ) {
        for item in &mut items {
            if let Scalar::Bool(value) = &mut item.value {
                *value ^= inverted;
            }
        }
        self.defaults[usize::from(field)] = Fallback {
            items,
            origin,
            source,
        };
    }
}

fn collect<'n>(
    node: &'n Node,
    key: &str,
    source: &Source,
    found: &mut Vec<&'n Node>,
) -> Result<(), Problem> {
    if node.is_null() {
        return Ok(());
    }
    for (name, value) in node
        .entries()
        .ok_or_else(|| node.error(source, msg!("request.not_a_map")))?
    {
        match step(name, key) {
            Some((0, None)) if !value.is_null() => found.push(value),
            Some((0, Some(rest))) => collect(value, rest, source, found)?,
            _ => {}
        }
    }
    Ok(())
}

/// The name with one slip in it, on what is otherwise the way to `key`.
fn misspelt<'n>(node: &'n Node, key: &str, slip: Option<&'n Node>) -> Option<&'n Node> {
    node.entries()?.iter().find_map(|(name, value)| {
        let (slips, rest) = step(name, key)?;
        let slip = slip.or((slips > 0).then_some(name));
        rest.map_or(slip, |rest| misspelt(value, rest, slip))
    })
}

/// If `name` is the start of a dotted `key`, or one slip from it: the slips, and the rest of the key.
fn step<'k>(name: &Node, key: &'k str) -> Option<(usize, Option<&'k str>)> {
    let plain = |text: &str| text.replace(['_', '-', ' '], "").to_lowercase();
    let name = name.text().filter(|name| name.len() <= 2 * key.len())?;
    let end = key.match_indices('.').nth(name.matches('.').count());
    let (own, rest) = end.map_or((key, None), |(at, _)| (&key[..at], Some(&key[at + 1..])));
    let slips = strsim::osa_distance(&plain(name), &plain(own));
    (slips <= 1).then_some((slips, rest))
}
