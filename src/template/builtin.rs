//! The templates that ship with yitu, and a project's own versions of them.

use std::path::{Path, PathBuf};

use crate::base::error::Error;
use crate::base::files;
use crate::base::lang::Lang;
use crate::pack::text::source::Source;

/// Where a project keeps its own versions.
const PROJECT_FOLDER: &str = ".yitu/templates";

/// Each name, with its English and its Chinese text.
const BUILTIN: [(&str, &str, &str); 2] = [
    (
        "sprint-plan",
        include_str!("../../rules/template/sprint-plan.en.yaml"),
        include_str!("../../rules/template/sprint-plan.zh.yaml"),
    ),
    (
        "intent-card",
        include_str!("../../rules/template/intent-card.en.yaml"),
        include_str!("../../rules/template/intent-card.zh.yaml"),
    ),
];

/// Where in a project its own version of a built-in template would be, and the one that ships.
pub(crate) fn builtin(name: &Path, lang: Lang) -> Option<(PathBuf, Source)> {
    let (name, en, zh) = BUILTIN
        .into_iter()
        .find(|(known, ..)| name == Path::new(known))?;
    let own = Path::new(PROJECT_FOLDER).join(format!("{name}.yaml"));
    Some((
        own,
        Source::new(name, if lang == Lang::Zh { zh } else { en }),
    ))
}

/// The template that a built-in name stands for, unless a file has that name.
///
/// The nearest `.yitu/templates/NAME.yaml` at or above `folder` wins over the built-in one.
pub(crate) fn named(name: &Path, folder: &Path, lang: Lang) -> Option<Result<Source, Error>> {
    let (own, shipped) = builtin(name, lang).filter(|_| !folder.join(name).is_file())?;
    for folder in folder.ancestors() {
        if folder.join(&own).symlink_metadata().is_ok() {
            return Some(files::read_source(&folder.join(own)));
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    Some(Ok(shipped))
}
