//! The rules of a base to compare with: an overlay, another checkout, or a git revision.

use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};

use crate::base::error::Error;
use crate::pack::text::problem::{Problem, msg};
use crate::rules::layers::{PROJECT_FOLDER, is_table, visible_entries};
use crate::rules::{Layers, Rules};

/// Where this side of the comparison keeps its overlays. A checkout has its own in the same places.
pub(crate) struct Places<'a> {
    /// Whether the nearest `.yitu/rules/` counts.
    pub project: bool,
    pub folders: &'a [PathBuf],
}

/// The built-in rules under the overlays of each base.
pub(crate) fn load(bases: &[PathBuf], places: &Places<'_>) -> Result<Rules, Error> {
    let (mut folders, mut checkouts) = (Vec::new(), Vec::new());
    let mut layers = Layers::new();
    for base in bases {
        if base.is_dir() {
            folders.extend(places.in_folder(base)?);
        } else {
            let checkout = check_out(base, places)?;
            folders.extend(places.in_checkout(checkout.path()));
            layers = layers.naming(checkout.path(), base.display().to_string());
            checkouts.push(checkout);
        }
    }
    Rules::load(&folders.into_iter().fold(layers, Layers::folder))
}

impl Places<'_> {
    fn in_folder(&self, folder: &Path) -> Result<Vec<PathBuf>, Problem> {
        let entries = |folder: &Path| visible_entries(folder, &mut Vec::new());
        let packs = entries(folder);
        let has_tables = packs
            .iter()
            .any(|pack| is_table(pack) || entries(pack).iter().any(|path| is_table(path)));
        let found = self.in_checkout(folder);
        match () {
            () if folder.join(PROJECT_FOLDER).exists() => Ok(found),
            () if has_tables => Ok(vec![folder.into()]),
            () if folder.ends_with(".yitu") => Ok(vec![folder.join("rules")]),
            () if packs.is_empty() || !found.is_empty() || folder.join(".git").exists() => {
                Ok(found)
            }
            // Taken for an overlay with nothing in it, it would hide what the base had.
            () => Err(Problem::error(msg!("diff.base_has_no_rules"))
                .in_file(folder.display().to_string())),
        }
    }

    fn in_checkout(&self, root: &Path) -> Vec<PathBuf> {
        let here = in_repository(Path::new(".")).unwrap_or_default();
        let mut projects = here
            .ancestors()
            .map(|folder| root.join(folder).join(PROJECT_FOLDER));
        let project = projects.find(|overlay| overlay.symlink_metadata().is_ok());
        let named = self
            .folders
            .iter()
            .filter_map(|folder| Some(root.join(in_repository(folder)?)));
        let project = project.filter(|_| self.project).into_iter();
        project
            .chain(named.filter(|folder| folder.exists()))
            .collect()
    }
}

/// A path from the root of the repository, or of the working folder where there is none.
fn in_repository(path: &Path) -> Option<PathBuf> {
    let here = Path::new(".").canonicalize().ok()?;
    let root = here.ancestors().find(|folder| folder.join(".git").exists());
    let real = path.canonicalize().or_else(|_| path::absolute(path)).ok()?;
    Some(real.strip_prefix(root.unwrap_or(&here)).ok()?.into())
}

/// The tables of a revision, through an index of its own: the repository is left as it is.
fn check_out(revision: &Path, places: &Places<'_>) -> Result<tempfile::TempDir, Problem> {
    let refusal = |cause: String| {
        Problem::error(msg!(
            "diff.no_base",
            value = revision.display(),
            cause = cause.trim().trim_end_matches('.')
        ))
    };
    let folder = tempfile::Builder::new().prefix("yitu-base-").tempdir();
    let folder = folder.map_err(|cause| refusal(cause.to_string()))?;
    let depth = in_repository(Path::new(".")).map_or(0, |here| here.components().count());
    let git = |arguments: &[&str], input: &[u8]| {
        let mut command = Command::new("git");
        command.current_dir(format!("./{}", "../".repeat(depth)));
        command.args([
            "-c",
            "core.sparseCheckout=false",
            "-c",
            "core.splitIndex=false",
        ]);
        run(
            command
                .args(arguments)
                .env("GIT_INDEX_FILE", folder.path().join(".index")),
            input,
        )
        .map_err(refusal)
    };
    git(
        &["read-tree", "--end-of-options", &revision.to_string_lossy()],
        b"",
    )?;
    let named = places
        .folders
        .iter()
        .filter_map(|folder| in_repository(folder));
    let named = Vec::from_iter(named.map(|folder| format!(":(literal)./{}", folder.display())));
    let wanted = [
        "ls-files",
        "-z",
        "--",
        ":(icase)*.ron",
        "*.yitu",
        "*.yitu/*",
    ]
    .into_iter();
    let files = git(
        &Vec::from_iter(wanted.chain(named.iter().map(String::as_str))),
        b"",
    )?;
    let prefix = format!("--prefix={}/", folder.path().display());
    git(&["checkout-index", "-z", "--stdin", &prefix], &files)?;
    Ok(folder)
}

/// A command's output, or what it said was wrong.
fn run(command: &mut Command, input: &[u8]) -> Result<Vec<u8>, String> {
    let output = (|| {
        let mut stdin = tempfile::tempfile()?;
        stdin.write_all(input)?;
        std::io::Seek::rewind(&mut stdin)?;
        command.stdin(Stdio::from(stdin)).output()
    })();
    match output {
        Ok(output) if output.status.success() => Ok(output.stdout),
        Ok(output) => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
        Err(cause) => Err(format!("git: {cause}")),
    }
}
