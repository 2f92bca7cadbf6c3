//! The folders that BMAD's config names. It keeps them twice, in YAML and in layers of TOML, and
//! its own commands differ on which they read.

use std::path::{Component, Path, PathBuf};

use indexmap::{IndexMap, IndexSet};

use super::Fence;
use crate::base::yaml;
use crate::pack::text::problem::{Problem, msg};
use crate::pack::text::source::Source;
use crate::rules::Rules;

const IGNORED: &str = "board.bmad_config_ignored";
const PROJECT_ROOT: &str = "project-root";
const OUTPUT_FOLDER: &str = "output_folder";
const DEFAULT_OUTPUT_FOLDER: &str = "_bmad-output";
/// How many settings may stand between a place and its path.
const MOST_NESTED: usize = 4;

type Settings = IndexMap<String, String>;

#[derive(Debug, Default)]
pub(super) struct Configs {
    toml: Settings,
    yaml: Settings,
}

impl Configs {
    pub fn read(root: &Path, fence: &mut Fence, rules: &Rules) -> Self {
        let (mut configs, tables) = (Self::default(), rules.list("board.toml_tables"));
        for name in rules.list("board.toml_configs") {
            let layer = fence.parse(&root.join(name), IGNORED, |source| of_toml(source, &tables));
            configs.toml.extend(layer.into_iter().flatten());
        }
        for name in rules.list("board.bmad_configs").into_iter().rev() {
            let layer = fence.parse(&root.join(name), IGNORED, of_yaml);
            configs.yaml.extend(layer.into_iter().flatten());
        }
        configs
    }

    pub fn has(&self, key: &str) -> bool {
        self.toml.contains_key(key) || self.yaml.contains_key(key)
    }

    /// The paths that a place stands for, absolute or from the project's root: as the TOML has it, then as the YAML does.
    pub fn fill(&self, place: &str) -> IndexSet<PathBuf> {
        let path = |settings| {
            let path = fill(place, settings, MOST_NESTED)?.replace('\\', "/");
            let parts = Path::new(&path).components();
            Some(parts.filter(|part| *part != Component::CurDir).collect())
        };
        let views = [[&self.toml, &self.yaml], [&self.yaml, &self.toml]];
        views.into_iter().filter_map(path).collect()
    }
}

/// `None` where a placeholder has no setting.
fn fill(place: &str, settings: [&Settings; 2], depth: usize) -> Option<String> {
    const LONGEST_PATH: usize = 1024;
    let (mut path, mut rest) = (String::new(), place.trim());
    // More placeholders than this could only be a way to make the filling run away.
    for _ in 0..MOST_NESTED {
        let Some((before, after)) = rest.split_once('{') else {
            return Some(path + rest).filter(|path| path.len() <= LONGEST_PATH);
        };
        let (name, after) = after.split_once('}')?;
        let value = match settings.iter().find_map(|settings| settings.get(name)) {
            _ if name == PROJECT_ROOT => ".",
            Some(value) => value,
            None if name == OUTPUT_FOLDER => DEFAULT_OUTPUT_FOLDER,
            None => return None,
        };
        let value = fill(
            value.get(..value.len().min(LONGEST_PATH))?,
            settings,
            depth.checked_sub(1)?,
        )?;
        // An absolute setting does not start from the root that stands before it.
        match Path::new(&value).is_absolute() {
            true => path = value,
            false => path.extend([before, &value]),
        }
        rest = after;
    }
    None
}

fn of_yaml(source: &Source) -> Result<Settings, Problem> {
    let config = yaml::parse_foreign(source)?;
    let entries = config.entries().into_iter().flatten();
    let texts = entries.filter_map(|(key, value)| Some((key.text()?.into(), value.text()?.into())));
    Ok(texts.collect())
}

fn of_toml(source: &Source, tables: &[&str]) -> Result<Settings, Problem> {
    let config: toml::Table = source.text.parse().map_err(|error: toml::de::Error| {
        let (line, column) = source.position(error.span().map_or(0, |span| span.start));
        Problem::error(msg!(IGNORED)).at(source, line, column)
    })?;
    let table = |name: &&str| {
        name.split('.')
            .try_fold(&config, |table, part| table.get(part)?.as_table())
    };
    let entries = tables.iter().filter_map(table).flatten();
    let texts = entries.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.into())));
    Ok(texts.collect())
}
