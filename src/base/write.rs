//! Every write to a user's file: whole or not at all, and never over what was not offered.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tempfile::TempPath;

use super::error::Error;
use crate::pack::text::problem::{Problem, msg};

/// The name of standard input among a command's inputs.
pub(crate) const STDIN: &str = "-";
/// Links followed from one path, as on Linux.
const MOST_LINKS: usize = 40;

/// What to do when the file to be written exists.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Existing {
    Keep,
    Replace,
}

impl Existing {
    pub fn of(force: bool) -> Self {
        if force { Self::Replace } else { Self::Keep }
    }
}

/// Writes a whole file or nothing, making its folder if need be. A stream is only added to.
pub(crate) fn whole(path: &Path, bytes: impl AsRef<[u8]>, existing: Existing) -> Result<(), Error> {
    let written = if is_stream(path) {
        appending(path, false).and_then(|mut stream| stream.write_all(bytes.as_ref()))
    } else {
        // Through a link, the file behind it is the one to write.
        let real = links(path).last().unwrap_or_default();
        persist(&real, bytes.as_ref(), existing)
    };
    match written {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists && path.exists() => {
            Err(Error::Exists { path: path.into() })
        }
        written => written.map_err(Error::writing(path)),
    }
}

/// Opens a log to add to. A new one is its owner's alone.
pub(crate) fn log(path: &Path) -> io::Result<File> {
    fs::create_dir_all(folder_of(path))?;
    appending(path, true)
}

/// Refuses a destination that is one of the command's own `inputs`, under any name.
pub(crate) fn spare<P: AsRef<Path>>(
    inputs: impl IntoIterator<Item = P>,
    destination: &Path,
) -> Result<(), Problem> {
    // Opening a pipe would wait for its writer.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let Some(written) = handle(destination) else {
        return Ok(());
    };
    let mut read = inputs.into_iter().filter_map(|input| match input.as_ref() {
        path if path == Path::new(STDIN) => Handle::stdin().ok(),
        path => handle(path),
    });
    if read.any(|read| read == written) {
        let problem = Problem::error(msg!("file.is_input"));
        return Err(problem.in_file(destination.display().to_string()));
    }
    Ok(())
}

/// Whether a path names a device, a pipe or an open descriptor, which hold nothing to replace.
pub(crate) fn is_stream(path: &Path) -> bool {
    descriptor(path).is_some() || fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir())
}

/// Whether Windows takes a file of this name for a device, whatever its extension.
pub(crate) fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    let stem = stem.to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    port.is_some_and(|port| port.chars().count() == 1 && "0123456789¹²³".contains(port))
        || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
}

/// A path, and then where each link leads.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS)
}

/// The descriptor that a path such as `/dev/stdout` or `/dev/fd/3` stands for.
fn descriptor(path: &Path) -> Option<u32> {
    links(path).find_map(|step| {
        let number = step.file_name()?.to_str()?.parse().ok()?;
        let table = Path::new("/dev/fd").canonicalize().ok()?;
        (folder_of(&step).canonicalize().ok()? == table).then_some(number)
    })
}

fn folder_of(path: &Path) -> &Path {
    let parent = path.parent().filter(|it| !it.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

fn appending(path: &Path, is_log: bool) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    {
        use std::os::{fd::AsFd, unix::fs::OpenOptionsExt};
        // Opened again by name, these would not share the shell's place in the file.
        match descriptor(path) {
            Some(1) => return Ok(io::stdout().as_fd().try_clone_to_owned()?.into()),
            Some(2) => return Ok(io::stderr().as_fd().try_clone_to_owned()?.into()),
            _ => options.mode(0o600),
        };
    }
    options.append(true).read(is_log).create(is_log).open(path)
}

fn persist(path: &Path, bytes: &[u8], existing: Existing) -> io::Result<()> {
    let folder = folder_of(path);
    fs::create_dir_all(folder)?;
    let old = fs::metadata(path).ok();
    let fill = |file: &mut File| {
        if let Some(old) = &old {
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()
    };
    let staged = stage(folder, fill)?;
    Ok(match existing {
        Existing::Keep => staged.persist_noclobber(path),
        Existing::Replace => staged.persist(path),
    }?)
}

/// A filled temporary file in `folder`.
fn stage(folder: &Path, fill: impl Fn(&mut File) -> io::Result<()>) -> io::Result<TempPath> {
    let mut names = tempfile::Builder::new();
    names.prefix(".yitu-");
    // A file that has no name until it is whole leaves nothing behind if the process is killed.
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
        use std::os::fd::AsRawFd;
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        if let Ok(mut file) = open(folder, flags, Mode::from(0o666)).map(File::from) {
            fill(&mut file)?;
            let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
            let name = |path: &Path| Ok(linkat(CWD, &unnamed, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
            if let Ok(named) = names.make_in(folder, name) {
                return Ok(named.into_temp_path());
            }
        }
    }
    let mut file = names.make_in(folder, |path| File::create_new(path))?;
    fill(file.as_file_mut())?;
    Ok(file.into_temp_path())
}
