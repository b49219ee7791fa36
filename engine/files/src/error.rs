//! What went wrong with a file, sorted by whose fault it is.

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::Path;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The user named the wrong file, or it holds the wrong thing.
    #[error("{0}")]
    Input(String),
    /// The machine failed: a full disk, say.
    #[error("{0}")]
    System(String),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn input(place: impl Display, cause: impl Display) -> Error {
        Error::Input(format!("{place}: {cause}"))
    }

    /// For `map_err`: a failure to read or write `path`.
    pub fn io(path: &Path) -> impl Fn(std::io::Error) -> Error {
        use ErrorKind::*;
        move |error| match error.kind() {
            NotFound | PermissionDenied | AlreadyExists | NotADirectory | IsADirectory | ReadOnlyFilesystem
            | InvalidData | InvalidInput | InvalidFilename => Error::input(path.display(), error),
            _ => Error::System(format!("{}: {error}", path.display())),
        }
    }
}
