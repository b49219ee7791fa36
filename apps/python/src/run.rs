//! The games behind `tafl.Run`.

use std::path::PathBuf;

use numpy::PyArrayDyn;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use tafl_engine::{Game, Reason, WrittenMove};
use tafl_jobs::Job;
use tafl_records::{GameRecord, Run};

use crate::arrays::{Form, NetworkInputs, Planes, filled};
use crate::rules::Rules;
use crate::{encoding, jobs};

/// Every game of a run, replayed and checked.
#[pyclass(module = "tafl._native", frozen)]
pub struct Records {
    rules: tafl_engine::Rules,
    records: Vec<GameRecord>,
}

/// A table's columns, each with its value in a row.
macro_rules! columns {
    ($py:expr, $row:pat in $rows:expr, { $($name:literal: $value:expr,)* }) => {{
        let columns = PyDict::new($py);
        $(
            #[allow(unused_variables)]
            columns.set_item($name, $rows.map(|$row| $value).collect::<Vec<_>>())?;
            $py.check_signals()?;
        )*
        Ok(columns)
    }};
}

impl Records {
    fn plies(&self) -> impl Iterator<Item = (&GameRecord, usize)> {
        self.records.iter().flat_map(|record| (0..record.played.len()).map(move |ply| (record, ply)))
    }

    /// The position before each move.
    fn stacked<'py, F: Form>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<F::Number>>> {
        let form = F::new(&self.rules);
        filled(py, [vec![self.plies().count()], form.shape()].concat(), |numbers| {
            let mut rows = numbers.chunks_mut(form.shape().iter().product());
            for records in self.records.chunks(256) {
                py.detach(|| {
                    for record in records {
                        let mut game = Game::new(&self.rules);
                        for (made, row) in record.played.iter().zip(&mut rows) {
                            form.write(&game, row);
                            game.play_unchecked(made.mv());
                        }
                    }
                });
                py.check_signals()?;
            }
            Ok(())
        })
    }
}

#[pymethods]
impl Records {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Records> {
        let job = Job::default();
        jobs::run(py, &job.clone(), move || {
            let run = Run::open(&path)?;
            let records = run.games()?.map(|game| job.check().and(game)).collect::<Result<_, _>>()?;
            Ok(Records { rules: run.manifest().rules.clone(), records })
        })
    }

    #[getter]
    fn rules(&self) -> Rules {
        Rules(self.rules.clone())
    }

    fn games<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let written =
            |game: &GameRecord| Vec::from_iter(game.played.iter().map(|made| WrittenMove::from(made).to_string()));
        columns!(py, game in self.records.iter(), {
            "game": game.number,
            "attackers": &game.attackers,
            "defenders": &game.defenders,
            "winner": game.winner.name(),
            "reason": game.reason.map(Reason::name),
            "plies": game.played.len(),
            "moves": written(game).join(" "),
            "opening_plies": game.opening_plies,
            "note": &game.note,
            "date": game.date.as_ref(),
            "attackers_rating": game.ratings[0].unwrap_or(f64::NAN),
            "defenders_rating": game.ratings[1].unwrap_or(f64::NAN),
        })
    }

    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let score = |thousandths: u16| f64::from(thousandths) / 1000.0;
        columns!(py, (game, ply) in self.plies(), {
            "game": game.number,
            "ply": ply,
            "side_to_move": game.played[ply].piece().side().name(),
            "move": game.played[ply].mv().to_string(),
            "action": encoding::action(game.played[ply].mv(), self.rules.size()),
            "defender_score": game.scores.get(ply).copied().flatten().map_or(f64::NAN, score),
            "winner": game.winner.name(),
        })
    }

    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        self.stacked::<Planes>(py)
    }

    fn inputs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        self.stacked::<NetworkInputs>(py)
    }

    fn game(&self, number: i128, plies: Option<i128>) -> PyResult<crate::game::Game> {
        let record = self.records.iter().find(|record| i128::from(record.number) == number);
        let played = &record.ok_or_else(|| PyIndexError::new_err(format!("the run has no game {number}")))?.played;
        let plies = plies.map(|plies| crate::errors::within("plies", plies, 0, played.len() as u64)).transpose()?;
        let mut game = Game::new(&self.rules);
        played
            .iter()
            .take(plies.map_or(usize::MAX, |plies| plies as usize))
            .for_each(|made| game.play_unchecked(made.mv()));
        Ok(crate::game::Game(game))
    }
}
