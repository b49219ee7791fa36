//! Output folders that one process owns, and files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use serde::Serialize;

use crate::{Error, FileLock, Result, lock};

const LOCK: &str = ".tafl.lock";

/// Writes a file so that a crash or a full disk leaves its old contents, never half of the new.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    write_atomically_by(path, |file| file.write_all(contents))
}

/// The same for contents that are too large to hold.
pub fn write_atomically_by(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let write = || {
        let mut file = BufWriter::new(AtomicWriteFile::open(path)?);
        fill(&mut file)?;
        file.into_inner()?.commit()
    };
    write().map_err(Error::io(path))
}

/// What Finder leaves, and what a kill leaves of a write of `marker`, in this version or in 0.1.0.
fn is_litter(name: &str, marker: &str) -> bool {
    [".DS_Store", LOCK].contains(&name)
        || name.starts_with(&format!(".{marker}."))
        || name == format!("{marker}.partial")
}

/// An output folder, locked against other processes for as long as this lives.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    _lock: FileLock,
    _own_lock: Option<File>,
}

impl Folder {
    /// Creates the folder, or takes one that is empty or holds `marker`, the first file that this
    /// kind of job writes. Any other folder is refused untouched.
    pub fn claim(path: &Path, marker: &str) -> Result<Folder> {
        if path.is_file() {
            return Err(Error::input(path.display(), "this is a file, and --out needs a folder"));
        }
        fs::create_dir_all(path).map_err(Error::io(path))?;
        // The first release locks the folder itself, which neither Windows nor NFS can do.
        let own_lock = File::open(path).ok();
        own_lock.iter().try_for_each(|folder| lock::take(folder, path).map(drop))?;
        let mut entries = fs::read_dir(path).map_err(Error::io(path))?.flatten().map(|entry| entry.file_name());
        let stranger = entries.find(|name| !is_litter(&name.to_string_lossy(), marker));
        match stranger {
            Some(name) if !path.join(marker).exists() => Err(Error::input(
                path.display(),
                format_args!("this folder holds other work ({}); choose a new or empty one for --out", name.display()),
            )),
            _ => Ok(Folder { path: path.to_owned(), _lock: FileLock::at(path.join(LOCK), path)?, _own_lock: own_lock }),
        }
    }

    /// Whether some process has claimed the folder now.
    pub fn is_claimed(path: &Path) -> bool {
        File::open(path.join(LOCK))
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(fs::TryLockError::WouldBlock)))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The path of a file in it.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Writes a file in it, atomically.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        write_atomically(&self.file(name), contents.as_ref())
    }

    /// Writes a TOML file in it, atomically.
    pub fn write_toml(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(name, toml::to_string(value).map_err(|error| Error::input(self.file(name).display(), error))?)
    }

    /// Refuses to carry on with the earlier work here unless each named setting is the same.
    pub fn check_settings<'a>(&self, is_same: impl IntoIterator<Item = (&'a str, bool)>) -> Result<()> {
        let Some((setting, _)) = is_same.into_iter().find(|(_, same)| !same) else { return Ok(()) };
        let cause = format!(
            "the earlier work here has different {setting}; repeat its settings to carry on, or choose another --out"
        );
        Err(Error::input(self.path.display(), cause))
    }
}
