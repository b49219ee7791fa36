//! Errors, sorted by whose fault they are.

use std::path::Path;

/// Why a job could not be done.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Something that the user gave is wrong.
    #[error("{0}")]
    Input(String),
    /// The machine failed: a full disk, say.
    #[error("{0}")]
    System(String),
    /// The user asked the job to stop.
    #[error("stopped; finished work is kept, and the same command carries on from it")]
    Interrupted,
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The user's fault, at this place.
    pub fn input(place: impl std::fmt::Display, cause: impl std::fmt::Display) -> Error {
        Error::Input(format!("{place}: {cause}"))
    }

    /// For `map_err`: a failure to read or write `path`.
    pub fn io(path: &Path) -> impl Fn(std::io::Error) -> Error {
        move |error| tafl_files::Error::io(path)(error).into()
    }
}

impl From<tafl_files::Error> for Error {
    fn from(error: tafl_files::Error) -> Error {
        match error {
            tafl_files::Error::Input(message) => Error::Input(message),
            tafl_files::Error::System(message) => Error::System(message),
        }
    }
}

impl From<tafl_engine::Error> for Error {
    fn from(error: tafl_engine::Error) -> Error {
        Error::Input(error.to_string())
    }
}
