//! The module `tafl._native`, on which the Python package stands.
#![cfg(feature = "python")]

mod agent;
mod arrays;
mod book;
mod encoding;
mod errors;
mod game;
mod guests;
mod jobs;
mod rules;
mod run;
mod vector;

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;

/// Runs a command, and gives its JSON.
#[pyfunction]
fn call(py: Python, arguments: Vec<OsString>, guests: Vec<Option<guests::Guest>>) -> PyResult<String> {
    let job = tafl_console::job();
    let host = guests::Host::new(guests);
    let (entrants, working) = (host.entrants(), job.clone());
    let json = host.run(py, &job, move || tafl_cli::call(&arguments, entrants, &working))?;
    Ok(json.to_string())
}

/// The program `tafl`. It gives the exit code.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| tafl_cli::main(&arguments))
}

/// Says where the script `tafl` is, beside which the trainer is installed.
#[pyfunction]
fn set_own_path(path: PathBuf) {
    tafl_cli::set_own_path(path);
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        agent::Agent,
        arrays::{action_masks, inputs, planes},
        book::Book,
        call,
        game::Game,
        main,
        rules::{Rules, presets},
        run::Records,
        set_own_path,
        vector::Games,
    };

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("DEFAULT_VARIANT", tafl_console::flags::DEFAULT_VARIANT)?;
        module.add("LADDER", pyo3::types::PyTuple::new(module.py(), tafl_lab::ladder_agents())?)
    }
}
