//! Keeping a second process from writing where one already is.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Locks `file` on behalf of the output `out`. Gives the cause if the file system has no such locks.
pub(crate) fn take(file: &File, out: &Path) -> Result<Option<io::Error>> {
    match file.try_lock() {
        Ok(()) => Ok(None),
        Err(TryLockError::Error(cause)) => Ok(Some(cause)),
        Err(TryLockError::WouldBlock) => {
            Err(Error::input(out.display(), "another process is writing here; wait for it, or choose another --out"))
        }
    }
}

/// Whether the last holder has removed the file since it was opened.
#[cfg(unix)]
fn is_removed(file: &File, path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;

    let held = file.metadata()?.ino();
    Ok(!fs::metadata(path).is_ok_and(|named| named.ino() == held))
}

#[cfg(not(unix))]
fn is_removed(_: &File, _: &Path) -> io::Result<bool> {
    Ok(false)
}

/// Keeps other processes from writing one output, for as long as this lives.
#[derive(Debug)]
pub struct FileLock {
    path: PathBuf,
    file: File,
}

impl FileLock {
    /// Locks a file beside `out`, since `out` itself is replaced at each write.
    pub fn claim(out: &Path) -> Result<FileLock> {
        let mut beside = out.as_os_str().to_owned();
        beside.push(".lock");
        out.parent().iter().try_for_each(fs::create_dir_all).map_err(Error::io(out))?;
        FileLock::at(beside.into(), out)
    }

    pub(crate) fn at(path: PathBuf, out: &Path) -> Result<FileLock> {
        loop {
            // Windows and NFS lock only a plain file that is open for writing.
            let file = File::options().create(true).write(true).truncate(false).open(&path).map_err(Error::io(out))?;
            if let Some(cause) = take(&file, out)? {
                // Working unguarded beats not working.
                let _ = writeln!(
                    io::stderr(),
                    "warning: {} cannot be locked ({cause}), so start no second job there",
                    out.display()
                );
            } else if is_removed(&file, &path).map_err(Error::io(out))? {
                continue;
            }
            return Ok(FileLock { path, file });
        }
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // One that is left behind holds no lock, and does no harm. Only on Unix can the next
        // holder tell that it has been removed. Ours are empty; any other is the user's own.
        if cfg!(unix) && self.file.metadata().is_ok_and(|file| file.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
