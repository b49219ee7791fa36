//! Positions as NumPy arrays.

use numpy::{Element, PyArrayDyn, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tafl_engine::{Game, Rules};
use tafl_evaluation::{InputSet, Inputs};

use crate::encoding::{self, Encoder};

/// One way to write a position as numbers.
pub trait Form: Sync {
    type Number: Element + Send;

    fn new(rules: &Rules) -> Self;
    fn shape(&self) -> Vec<usize>;
    /// The numbers are all zero before.
    fn write(&self, game: &Game, numbers: &mut [Self::Number]);
}

pub struct Planes(Encoder);

impl Form for Planes {
    type Number = u8;

    fn new(rules: &Rules) -> Planes {
        Planes(Encoder::new(rules))
    }

    fn shape(&self) -> Vec<usize> {
        self.0.planes_shape().into()
    }

    fn write(&self, game: &Game, numbers: &mut [u8]) {
        self.0.write_planes(game, numbers);
    }
}

pub struct NetworkInputs(Inputs);

impl Form for NetworkInputs {
    type Number = u8;

    fn new(rules: &Rules) -> NetworkInputs {
        NetworkInputs(Inputs::new(InputSet::default(), rules))
    }

    fn shape(&self) -> Vec<usize> {
        vec![self.0.count()]
    }

    fn write(&self, game: &Game, numbers: &mut [u8]) {
        self.0.for_each_active(game.position(), |input| numbers[input] = 1);
    }
}

pub struct Mask(u8);

impl Form for Mask {
    type Number = bool;

    fn new(rules: &Rules) -> Mask {
        Mask(rules.size())
    }

    fn shape(&self) -> Vec<usize> {
        vec![encoding::action_count(self.0)]
    }

    fn write(&self, game: &Game, numbers: &mut [bool]) {
        encoding::write_mask(game, numbers);
    }
}

/// An array of zeros, as `fill` leaves it. NumPy makes it, so that one too large is a `MemoryError`.
pub fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: Vec<usize>,
    fill: impl FnOnce(&mut [T]) -> PyResult<()>,
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let array = py.import("numpy")?.call_method1("zeros", (shape, numpy::dtype::<T>(py)))?;
    let array = array.cast_into::<PyArrayDyn<T>>()?;
    fill(array.readwrite().as_slice_mut()?)?;
    Ok(array)
}

pub fn of_one<'py, F: Form>(py: Python<'py>, game: &Game, form: F) -> PyResult<Bound<'py, PyArrayDyn<F::Number>>> {
    filled(py, form.shape(), |numbers| {
        form.write(game, numbers);
        Ok(())
    })
}

type Listed<'py> = Vec<PyRef<'py, crate::game::Game>>;

fn of_many<'py, F: Form>(py: Python<'py>, games: Listed) -> PyResult<Bound<'py, PyArrayDyn<F::Number>>> {
    let games: Vec<&Game> = games.iter().map(|game| &game.0).collect();
    let rules = games.first().ok_or_else(|| PyValueError::new_err("give at least one game"))?.rules();
    if let Some(other) = games.iter().map(|game| game.rules()).find(|other| *other != rules) {
        return Err(PyValueError::new_err(format!("the games mix {} and {}", rules.name(), other.name())));
    }
    let form = F::new(rules);
    let shape = [vec![games.len()], form.shape()].concat();
    let length = form.shape().iter().product();
    filled(py, shape, |numbers| {
        py.detach(|| games.iter().zip(numbers.chunks_mut(length)).for_each(|(game, row)| form.write(game, row)));
        Ok(())
    })
}

/// Positions as an array of 0 and 1, by game, plane, rank and file. `[..., 0, 0]` is the square a1.
///
/// The planes are: the attackers; the defenders; the king; all ones if the defenders are to move; all ones
/// if the position has occurred before; the throne, corners and other special squares; the king's goals.
/// A variant with special men has one more for each side's kinds, and one with berserk moves a last for the berserker.
///
/// >>> planes([Game("brandubh")]).sum(axis=(2, 3)).tolist()
/// [[8, 4, 1, 0, 0, 5, 4]]
#[pyfunction]
pub fn planes<'py>(py: Python<'py>, games: Listed) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
    of_many::<Planes>(py, games)
}

/// Positions as tafl's own networks see them, as 0 and 1 by game and input. They leave out who is to move.
///
/// >>> inputs([Game("brandubh")]).shape
/// (1, 1201)
#[pyfunction]
pub fn inputs<'py>(py: Python<'py>, games: Listed) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
    of_many::<NetworkInputs>(py, games)
}

/// Which actions are legal, by game and action.
///
/// Reshaped to (games, size, size, 2, size), the axes are the piece's rank and file, whether it moves along
/// its rank (0) or its file (1), and the file or rank that it stops on.
///
/// >>> int(action_masks([Game("brandubh")]).sum())
/// 40
#[pyfunction]
pub fn action_masks<'py>(py: Python<'py>, games: Listed) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
    of_many::<Mask>(py, games)
}
