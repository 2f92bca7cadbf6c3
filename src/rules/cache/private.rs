//! A folder that is the user's alone: whoever can write a cached pack decides what requests mean.

pub(super) use system::{is_private, largest_file, make};

#[cfg(unix)]
mod system {
    use std::fs::DirBuilder;
    use std::io;
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    use std::path::Path;

    use rustix::process::{Resource, geteuid, getrlimit};

    const ROOT: u32 = 0;

    pub fn is_private(folder: &Path) -> bool {
        let data = folder.symlink_metadata();
        data.is_ok_and(|it| it.is_dir() && it.uid() == geteuid().as_raw() && it.mode() & 0o077 == 0)
    }

    /// Makes the folder if need be, and fails unless it is private.
    pub fn make(folder: &Path) -> io::Result<()> {
        // Under `sudo`, the home may be another's, who could not use or delete what was made there.
        let nearest = folder.ancestors().find_map(|above| above.metadata().ok());
        if nearest.is_none_or(|it| [ROOT, geteuid().as_raw()].contains(&it.uid())) {
            let mut builder = DirBuilder::new();
            builder.recursive(true).mode(0o700).create(folder)?;
        }
        let refusal = io::ErrorKind::PermissionDenied.into();
        is_private(folder).then_some(()).ok_or(refusal)
    }

    /// The limit of `ulimit -f`. Writing past it would kill the process.
    pub fn largest_file() -> u64 {
        getrlimit(Resource::Fsize).current.unwrap_or(u64::MAX)
    }
}

/// On Windows a folder takes its rights from the one above, and a user's profile is private.
#[cfg(not(unix))]
mod system {
    use std::path::Path;
    use std::{fs, io};

    pub fn is_private(folder: &Path) -> bool {
        folder.is_dir()
    }

    pub fn make(folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)
    }

    pub fn largest_file() -> u64 {
        u64::MAX
    }
}
