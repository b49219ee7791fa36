//! `tafl.Rules`.

use std::path::PathBuf;

use pyo3::exceptions::{PyTypeError, PyUserWarning};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyType};
use tafl_console::flags::DEFAULT_VARIANT;
use tafl_records::{load_rules, with_overrides};

use crate::encoding::Encoder;
use crate::errors::OrRaise;

/// A variant: a preset's name, a rules file or an OpenTafl rules string, with any changes to its keys.
///
/// >>> rules = Rules("tablut", {"king.armed": "no"})
/// >>> rules.name, rules.size, rules.first
/// ('tablut king.armed=no', 9, 'defenders')
#[pyclass(module = "tafl", frozen, eq)]
#[derive(PartialEq)]
pub struct Rules(pub tafl_engine::Rules);

fn with_changes(variant: Option<&Bound<PyAny>>, changes: &[String]) -> PyResult<tafl_engine::Rules> {
    let Some(variant) = variant else { return load_rules(DEFAULT_VARIANT, changes).or_raise() };
    let rules = match variant.cast::<Rules>() {
        Ok(rules) if changes.is_empty() => return Ok(rules.get().0.clone()),
        Ok(rules) => with_overrides(&rules.get().0, changes),
        Err(_) => {
            let expected = |_| PyTypeError::new_err("a variant is a Rules, a preset's name or a rules file's path");
            load_rules(&variant.extract::<PathBuf>().map_err(expected)?.to_string_lossy(), changes)
        }
    };
    let (py, rules) = (variant.py(), rules.or_raise()?);
    for warning in rules.warnings() {
        py.import("warnings")?.call_method1("warn", (warning, py.get_type::<PyUserWarning>()))?;
    }
    Ok(rules)
}

/// The rules of whatever the package takes as a variant.
pub fn of(variant: Option<&Bound<PyAny>>) -> PyResult<tafl_engine::Rules> {
    with_changes(variant, &[])
}

/// The names of the built-in variants.
///
/// >>> "brandubh" in presets()
/// True
#[pyfunction]
pub fn presets() -> Vec<String> {
    tafl_engine::Rules::presets().map(|rules| rules.name().to_owned()).collect()
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (variant=None, changes=None))]
    fn new(py: Python, variant: Option<&Bound<PyAny>>, changes: Option<&Bound<PyDict>>) -> PyResult<Rules> {
        let change = |(key, value): (Bound<PyAny>, Bound<PyAny>)| match value.is_instance_of::<PyString>() {
            true => Ok(format!("{key}={value}")),
            false => Ok(format!("{key}={}", py.import("json")?.call_method1("dumps", (value,))?)),
        };
        let changes: Vec<String> = changes.into_iter().flatten().map(change).collect::<PyResult<_>>()?;
        with_changes(variant, &changes).map(Rules)
    }

    /// What tables call it.
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The squares along a side of the board.
    #[getter]
    fn size(&self) -> u8 {
        self.0.size()
    }

    /// The side that moves first.
    #[getter]
    fn first(&self) -> &'static str {
        self.0.first().name()
    }

    /// The length of an action mask.
    #[getter]
    fn action_count(&self) -> usize {
        crate::encoding::action_count(self.0.size())
    }

    /// The shape of a position's planes.
    #[getter]
    fn planes_shape(&self) -> (usize, usize, usize) {
        Encoder::new(&self.0).planes_shape().into()
    }

    /// The text of a rules file.
    fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    /// The same keys as one line of JSON, which `Rules` and `--variant` read.
    fn to_json(&self) -> String {
        serde_json::json!(self.0).to_string()
    }

    /// The rules in words, as Markdown.
    fn how_to_play(&self) -> String {
        let section = |(title, sentences): (String, Vec<String>)| format!("**{title}.** {}", sentences.join(" "));
        self.0.how_to_play().into_iter().map(section).collect::<Vec<_>>().join("\n\n")
    }

    /// Rules are equal if they are the same game, however they were written.
    fn __hash__(&self) -> u64 {
        tafl_engine::Position::start(&self.0).hash()
    }

    fn __repr__(&self) -> String {
        format!("<Rules {}>", self.0.name())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (String,)) {
        (py.get_type::<Rules>(), (self.to_json(),))
    }
}
