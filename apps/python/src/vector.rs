//! The games behind `tafl.VectorEnv`.

use numpy::{PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use tafl_engine::{Dice, Game, Move, Rules};
use tafl_records::MAX_PLIES;

use crate::arrays::{Form, Mask, Planes, overwrite};
use crate::errors::{OrRaise, within};
use crate::{encoding, rules};

const MAX_GAMES: u64 = 1 << 17;
const MAX_OPENING_PLIES: u64 = 1000;

type Column<'py, T> = Bound<'py, PyArray1<T>>;

/// Many games, each of which starts again when it ends.
#[pyclass(module = "tafl._native")]
pub struct Games {
    rules: Rules,
    games: Vec<Game>,
    max_plies: usize,
    opening_plies: usize,
    dice: Dice,
}

#[pymethods]
impl Games {
    #[new]
    fn new(variant: &Bound<PyAny>, games: i128, max_plies: i128, opening_plies: i128) -> PyResult<Games> {
        let rules = rules::of(Some(variant))?;
        let max_plies = within("max_plies", max_plies, 1, MAX_PLIES as u64)?;
        Ok(Games {
            games: vec![Game::new(&rules); within("games", games, 1, MAX_GAMES)? as usize],
            max_plies: max_plies as usize,
            opening_plies: within("opening_plies", opening_plies, 0, MAX_OPENING_PLIES.min(max_plies - 1))? as usize,
            dice: Dice::new(0),
            rules,
        })
    }

    fn reset(&mut self, py: Python, seed: Option<i128>) -> PyResult<()> {
        if let Some(seed) = seed {
            self.dice = Dice::new(within("seed", seed, 0, u64::MAX)?);
        }
        for games in self.games.chunks_mut(1024) {
            let (rules, plies, dice) = (&self.rules, self.opening_plies, &mut self.dice);
            py.detach(|| games.fill_with(|| Game::new(rules).after_random_plies(plies, dice)));
            py.check_signals()?;
        }
        Ok(())
    }

    /// Gives each mover's reward, whether the rules ended the game, and whether it was cut off.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<(Column<'py, f32>, Column<'py, bool>, Column<'py, bool>)> {
        let (actions, count) = (actions.as_array().to_vec(), self.games.len());
        if actions.len() != count {
            return Err(PyValueError::new_err(format!("there are {count} games, and {} actions", actions.len())));
        }
        let (mut rewards, mut terminated, mut truncated) = (vec![0.0; count], vec![false; count], vec![false; count]);
        let Games { rules, games, max_plies, opening_plies, dice } = self;
        py.detach(|| {
            let checked = |(index, (game, &action)): (usize, (&Game, &i64))| {
                let mv =
                    encoding::mv(action.into(), rules.size()).and_then(|mv| game.position().check(mv).map(|()| mv));
                mv.map_err(|error| error.at(format_args!("game {index}")))
            };
            let moves: Vec<Move> = games.iter().zip(&actions).enumerate().map(checked).collect::<Result<_, _>>()?;
            for (index, (game, mv)) in games.iter_mut().zip(moves).enumerate() {
                let mover = game.position().side_to_move();
                game.play_unchecked(mv);
                if let Some(score) = game.ending().and_then(|ending| ending.winner.score(mover)) {
                    (rewards[index], terminated[index]) = (2.0 * score as f32 - 1.0, true);
                }
                truncated[index] = !terminated[index] && game.played().len() >= *max_plies;
                if terminated[index] || truncated[index] {
                    *game = Game::new(rules).after_random_plies(*opening_plies, dice);
                }
            }
            Ok::<(), tafl_engine::Error>(())
        })
        .or_raise()?;
        Ok((PyArray1::from_vec(py, rewards), PyArray1::from_vec(py, terminated), PyArray1::from_vec(py, truncated)))
    }

    /// Writes the planes and the action masks, and gives who is to move.
    fn observe<'py>(
        &self,
        py: Python<'py>,
        planes: PyReadwriteArray1<u8>,
        masks: PyReadwriteArray1<bool>,
    ) -> PyResult<Column<'py, i8>> {
        overwrite(&self.games, &Planes::new(&self.rules), planes)?;
        overwrite(&self.games, &Mask::new(&self.rules), masks)?;
        Ok(PyArray1::from_iter(py, self.games.iter().map(|game| game.position().side_to_move() as i8)))
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> Column<'py, i64> {
        let Games { rules, games, dice, .. } = self;
        let action = |game: &Game| game.random_move(dice).map_or(0, |mv| encoding::action(mv, rules.size()) as i64);
        PyArray1::from_iter(py, games.iter().map(action))
    }

    fn game(&self, index: i128) -> PyResult<crate::game::Game> {
        let game = usize::try_from(index).ok().and_then(|index| self.games.get(index));
        let missing = || PyIndexError::new_err(format!("the games run from 0 to {}", self.games.len() - 1));
        Ok(crate::game::Game(game.ok_or_else(missing)?.clone()))
    }
}
