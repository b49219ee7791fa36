//! Our errors as Python's.

use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use tafl_records::Error;

pub trait OrRaise<T> {
    /// Bad input is a `ValueError`, and a fault of the machine a `RuntimeError`.
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.into() {
            Error::Input(message) => PyValueError::new_err(message),
            Error::Interrupted => PyKeyboardInterrupt::new_err(()),
            error => PyRuntimeError::new_err(error.to_string()),
        })
    }
}

/// Checks that the argument `name` is within its limits.
pub fn within(name: &str, value: i128, least: u64, most: u64) -> PyResult<u64> {
    let fits = u64::try_from(value).ok().filter(|value| (least..=most).contains(value));
    fits.ok_or_else(|| PyValueError::new_err(format!("{name}={value}: give a whole number from {least} to {most}")))
}
