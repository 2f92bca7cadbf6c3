//! Where the command keeps compiled packs.

use std::env;
use std::path::PathBuf;

use etcetera::BaseStrategy;

use crate::rules::Cache;

/// The cache in `YITU_CACHE_DIR`, else in the user's cache folder. `YITU_NO_CACHE` turns it off.
pub(super) fn users() -> Option<Cache> {
    let setting = |name| env::var_os(name).filter(|value| !value.is_empty());
    if setting("YITU_NO_CACHE").is_some() {
        return None;
    }
    let usual = || {
        let folder = etcetera::choose_base_strategy().ok()?.cache_dir();
        // With a relative home, it would land in each project.
        folder.is_absolute().then(|| folder.join("yitu"))
    };
    let folder = setting("YITU_CACHE_DIR")
        .map(PathBuf::from)
        .or_else(usual)?;
    Some(Cache::within(&folder))
}
