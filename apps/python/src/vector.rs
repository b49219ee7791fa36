//! The games behind `tafl.VectorEnv`.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadwriteArray1};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use tafl_engine::{Dice, Game, Line, Move, Rules};
use tafl_records::MAX_PLIES;

use crate::encoding::Encoder;
use crate::errors::{OrRaise, within};
use crate::{encoding, rules};

const MAX_GAMES: u64 = 1 << 17;
const PREFETCHED: usize = 16;
const MAX_OPENING_PLIES: u64 = 1000;

type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// Who is to move, each mover's reward, whether the rules ended the game, and whether it was cut off.
type Outcome<'py> = (Column<'py, i8>, Column<'py, f32>, Column<'py, bool>, Column<'py, bool>);
/// One game's planes and action mask.
type Row<'a> = (&'a mut [u8], &'a mut [bool]);

/// Rows of `count`, each cleared just before it is given. Clearing many at once need not read their memory first.
fn cleared<T: Copy + Default>(array: &mut [T], count: usize) -> impl Iterator<Item = &mut [T]> {
    let length = array.len() / count;
    array.chunks_mut(PREFETCHED * length).flat_map(move |rows| {
        rows.fill(T::default());
        rows.chunks_exact_mut(length)
    })
}

fn rows<'a>(planes: &'a mut [u8], masks: &'a mut [bool], count: usize) -> impl Iterator<Item = Row<'a>> {
    cleared(planes, count).zip(cleared(masks, count))
}

/// Fills a row, and gives who is to move.
fn write(encoder: &Encoder, game: &Game, (planes, mask): Row) -> i8 {
    encoder.write_planes(game, planes);
    encoding::write_mask(game, mask);
    game.position().side_to_move() as i8
}

/// Fetches a few games' positions into the cache. These reads do not wait for one another, as those of a move would.
fn prefetch(games: &[Game]) {
    let read = |game: &Game| {
        let (position, size) = (game.position(), game.rules().size());
        let lines = [Line::rank(1), Line::rank(size), Line::file(1), Line::file(size)];
        let pieces = lines.map(|line| (position.occupied(line) | position.king_on_line(line)).bits());
        (pieces, position.side_to_move(), game.ending())
    };
    games.iter().for_each(|game| _ = std::hint::black_box(read(game)));
}

/// The same for the end of their pasts, which lie elsewhere.
fn prefetch_pasts(games: &[Game]) {
    let read = |game: &Game| {
        let hashes = game.since_last_capture().iter().rev().step_by(8).take(3).fold(0, |all, hash| all ^ hash);
        (hashes, game.played().last().map(|made| made.mv()))
    };
    games.iter().for_each(|game| _ = std::hint::black_box(read(game)));
}

fn prefetched(games: &[Game]) -> impl Iterator<Item = &Game> {
    games.chunks(PREFETCHED).inspect(|games| prefetch(games)).flatten()
}

/// Many games, each of which starts again when it ends.
#[pyclass(module = "tafl._native")]
pub struct Games {
    rules: Rules,
    encoder: Encoder,
    games: Vec<Game>,
    max_plies: usize,
    opening_plies: usize,
    dice: Dice,
}

impl Games {
    fn checked_moves(&self, actions: &[i64]) -> Result<Vec<Move>, tafl_engine::Error> {
        let checked = |(index, (game, &action)): (usize, (&Game, &i64))| {
            let mv = encoding::mv(action.into(), &self.rules);
            let mv = mv.and_then(|mv| game.position().check(mv).map(|()| mv));
            mv.map_err(|error| error.at(format_args!("game {index}")))
        };
        prefetched(&self.games).zip(actions).enumerate().map(checked).collect()
    }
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
            encoder: Encoder::new(&rules),
            rules,
        })
    }

    fn reset(&mut self, py: Python, seed: Option<i128>) -> PyResult<()> {
        if let Some(seed) = seed {
            self.dice = Dice::new(within("seed", seed, 0, u64::MAX)?);
        }
        for games in self.games.chunks_mut(1024) {
            let rules = &self.rules;
            let plies = self.opening_plies;
            let dice = &mut self.dice;
            py.detach(|| games.fill_with(|| Game::new(rules).after_random_plies(plies, dice)));
            py.check_signals()?;
        }
        Ok(())
    }

    /// Plays an action in each game, and writes the planes and the action masks that follow.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
        mut planes: PyReadwriteArray1<u8>,
        mut masks: PyReadwriteArray1<bool>,
    ) -> PyResult<Outcome<'py>> {
        let actions = actions.as_array().to_vec();
        let count = self.games.len();
        if actions.len() != count {
            return Err(PyValueError::new_err(format!("there are {count} games, and {} actions", actions.len())));
        }
        let moves = py.detach(|| self.checked_moves(&actions)).or_raise()?;
        let (mut sides, mut rewards) = (vec![0; count], vec![0.0; count]);
        let mut terminated = vec![false; count];
        let mut truncated = vec![false; count];
        let rows = rows(planes.as_slice_mut()?, masks.as_slice_mut()?, count);
        let Games { rules, encoder, games, max_plies, opening_plies, dice } = self;
        py.detach(|| {
            // Thousands of games do not fit the cache, so each is visited once.
            let games = games.chunks_mut(PREFETCHED).inspect(|games| prefetch(games));
            let games = games.inspect(|games| prefetch_pasts(games)).flatten();
            for (index, ((game, mv), row)) in games.zip(moves).zip(rows).enumerate() {
                let mover = game.position().side_to_move();
                game.play_unchecked(mv);
                if let Some(score) = game.ending().and_then(|ending| ending.winner.score(mover)) {
                    rewards[index] = 2.0 * score as f32 - 1.0;
                    terminated[index] = true;
                }
                truncated[index] = !terminated[index] && game.played().len() >= *max_plies;
                if terminated[index] || truncated[index] {
                    *game = Game::new(rules).after_random_plies(*opening_plies, dice);
                }
                sides[index] = write(encoder, game, row);
            }
        });
        Ok((sides.into_pyarray(py), rewards.into_pyarray(py), terminated.into_pyarray(py), truncated.into_pyarray(py)))
    }

    /// Writes the planes and the action masks, and gives who is to move.
    fn observe<'py>(
        &self,
        py: Python<'py>,
        mut planes: PyReadwriteArray1<u8>,
        mut masks: PyReadwriteArray1<bool>,
    ) -> PyResult<Column<'py, i8>> {
        let rows = rows(planes.as_slice_mut()?, masks.as_slice_mut()?, self.games.len());
        let sides = self.games.iter().zip(rows).map(|(game, row)| write(&self.encoder, game, row));
        Ok(py.detach(|| sides.collect::<Vec<_>>()).into_pyarray(py))
    }

    fn sample<'py>(&mut self, py: Python<'py>) -> Column<'py, i64> {
        let Games { rules, games, dice, .. } = self;
        let action = |game: &Game| game.random_move(dice).map_or(0, |mv| encoding::action(mv, rules.size()) as i64);
        PyArray1::from_iter(py, prefetched(games).map(action))
    }

    fn game(&self, index: i128) -> PyResult<crate::game::Game> {
        let game = usize::try_from(index).ok().and_then(|index| self.games.get(index));
        let missing = || PyIndexError::new_err(format!("the games run from 0 to {}", self.games.len() - 1));
        Ok(crate::game::Game(game.ok_or_else(missing)?.clone()))
    }
}
