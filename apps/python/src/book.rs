//! The book behind `tafl.Book`.

use std::path::PathBuf;

use pyo3::prelude::*;
use tafl_books::Listed;

use crate::errors::OrRaise;
use crate::game::Game;
use crate::rules::Rules;

#[pyclass(module = "tafl._native", frozen)]
pub struct Book(tafl_agents::Book);

#[pymethods]
impl Book {
    #[new]
    fn new(py: Python, name: PathBuf) -> PyResult<Book> {
        py.detach(|| tafl_agents::Book::named(&name)).or_raise().map(Book)
    }

    #[getter]
    fn rules(&self) -> Rules {
        Rules(self.0.rules().clone())
    }

    /// A position's moves, as JSON.
    fn moves(&self, game: &Game) -> PyResult<String> {
        self.0.check_rules(game.0.rules()).or_raise()?;
        Ok(serde_json::json!(Listed::all(&self.0, game.0.position())).to_string())
    }
}
