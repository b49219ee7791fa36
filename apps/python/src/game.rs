//! `tafl.Game`.

use numpy::PyArrayDyn;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};
use tafl_engine::{Error, Kind, Move, Position, Side, Square, WrittenMove};

use crate::arrays::{self, Form};
use crate::encoding;
use crate::errors::OrRaise;
use crate::rules::{self, Rules};

/// A game: a position, and the moves that led to it. In a notebook it draws itself.
///
/// It begins at the start, or at an OpenTafl `position` record with `side` to move, and then plays `moves`.
///
/// >>> game = Game("brandubh")
/// >>> game.play("d2-c2")
/// >>> game.side_to_move, game.legal_moves()[:2], game.winner
/// ('defenders', ['d3-d2', 'd3-a3'], None)
/// >>> Game("brandubh", position="/2tK3/7/7/t6/7/7/7/", side="defenders", moves="d1-g1").winner
/// 'defenders'
#[pyclass(module = "tafl")]
pub struct Game(pub tafl_engine::Game);

/// A move's text or its action. The outer error is for anything else, the inner for one that names no move.
pub fn read_move(value: &Bound<PyAny>, rules: &tafl_engine::Rules) -> PyResult<Result<Move, Error>> {
    if let Ok(text) = value.cast::<PyString>() {
        return Ok(text.to_string_lossy().parse());
    }
    match value.extract::<i128>() {
        Ok(action) if !value.is_instance_of::<PyBool>() => Ok(encoding::mv(action, rules)),
        _ => {
            let kind = value.get_type().name()?;
            Err(PyTypeError::new_err(format!("a move is text such as \"d1-d4\" or an action's number, not {kind}")))
        }
    }
}

type Parts = (Rules, String, &'static str, Vec<String>);

impl Game {
    fn square(&self, name: &str) -> PyResult<Square> {
        let (square, size): (Square, u8) = (name.parse().or_raise()?, self.0.rules().size());
        match square.fits(size) {
            true => Ok(square),
            false => Err(PyValueError::new_err(format!("{square} is off the {size}x{size} board"))),
        }
    }
}

#[pymethods]
impl Game {
    #[new]
    #[pyo3(signature = (variant=None, *, position=None, side=None, moves=None))]
    fn new(
        variant: Option<&Bound<PyAny>>,
        position: Option<&str>,
        side: Option<&str>,
        moves: Option<&Bound<PyAny>>,
    ) -> PyResult<Game> {
        let rules = rules::of(variant)?;
        let side = side.map_or(Ok(rules.first()), str::parse::<Side>).map_err(|error| error.at("side")).or_raise()?;
        let record = position.map_or_else(|| Position::start(&rules).record(), str::to_owned);
        let mut game = tafl_engine::Game::from_position(Position::parse(&rules, &record, side).or_raise()?);
        if let Some(moves) = moves {
            let text = moves.extract().or_else(|_| moves.extract::<Vec<String>>().map(|moves| moves.join(" ")));
            let text: String = text.map_err(|_| PyTypeError::new_err("moves is text, or a list of moves as text"))?;
            game.play_written(&text).or_raise()?;
        }
        Ok(Game(game))
    }

    /// Plays a move, given as text or as an action. An illegal one raises ValueError, and changes nothing.
    #[pyo3(signature = (r#move, /))]
    fn play(&mut self, r#move: &Bound<PyAny>) -> PyResult<()> {
        read_move(r#move, self.0.rules())?.and_then(|mv| self.0.play(mv)).or_raise()
    }

    /// Takes back the last move, and gives it.
    fn undo(&mut self) -> PyResult<String> {
        Ok(self.0.take_back().ok_or_else(|| PyValueError::new_err("there is no move to take back"))?.to_string())
    }

    /// The legal moves, in the order of their squares. There are none once the game is over.
    fn legal_moves(&self) -> Vec<String> {
        let mut moves = self.0.legal_moves();
        moves.sort_by_key(|mv| (mv.from(), mv.to()));
        moves.iter().map(Move::to_string).collect()
    }

    /// A move's number in the action mask.
    ///
    /// >>> game = Game("brandubh")
    /// >>> game.to_action("d2-c2"), game.to_move(142)
    /// (142, 'd2-c2')
    #[pyo3(signature = (r#move, /))]
    fn to_action(&self, r#move: &str) -> PyResult<usize> {
        let (mv, size): (Move, u8) = (r#move.parse().or_raise()?, self.0.rules().size());
        match mv.from().fits(size) && mv.to().fits(size) {
            true => Ok(encoding::action(mv, size)),
            false => Err(PyValueError::new_err(format!("{mv} is off the {size}x{size} board"))),
        }
    }

    /// The move that an action stands for, legal or not.
    #[pyo3(signature = (action, /))]
    fn to_move(&self, action: i128) -> PyResult<String> {
        Ok(encoding::mv(action, self.0.rules()).or_raise()?.to_string())
    }

    /// "attacker", "defender", "king", or None.
    ///
    /// >>> Game("brandubh").piece_on("d4")
    /// 'king'
    fn piece_on(&self, square: &str) -> PyResult<Option<&'static str>> {
        Ok(self.0.position().piece_on(self.square(square)?).map(|piece| piece.name().trim_end_matches('s')))
    }

    /// "man", "commander", "knight", "mercenary", "guard", "king", or None.
    ///
    /// >>> Game("berserk").kind_on("f2")
    /// 'commander'
    fn kind_on(&self, square: &str) -> PyResult<Option<&'static str>> {
        Ok(self.0.position().kind_on(self.square(square)?).map(Kind::name))
    }

    /// The position as an array of 0 and 1, by plane, rank and file. See `tafl.planes`.
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        arrays::of_one(py, &self.0, arrays::Planes::new(self.0.rules()))
    }

    /// The inputs of tafl's own networks. See `tafl.inputs`.
    fn inputs<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<u8>>> {
        arrays::of_one(py, &self.0, arrays::NetworkInputs::new(self.0.rules()))
    }

    /// For each action, whether it is legal. See `tafl.action_masks`.
    fn action_mask<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArrayDyn<bool>>> {
        arrays::of_one(py, &self.0, arrays::Mask::new(self.0.rules()))
    }

    /// A game that can be played on apart from this one.
    fn copy(&self) -> Game {
        Game(self.0.clone())
    }

    /// The rules in force.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(self.0.rules().clone())
    }

    /// "attackers" or "defenders".
    #[getter]
    fn side_to_move(&self) -> &'static str {
        self.0.position().side_to_move().name()
    }

    /// The square of the piece that has just captured and is to move again, or None.
    #[getter]
    fn berserker(&self) -> Option<String> {
        self.0.position().berserker().map(|square| square.to_string())
    }

    /// "attackers", "defenders", "draw", or None while the game goes on.
    #[getter]
    fn winner(&self) -> Option<&'static str> {
        self.0.ending().map(|ending| ending.winner.name())
    }

    /// How it ended, such as "escape" or "repetition".
    #[getter]
    fn reason(&self) -> Option<&'static str> {
        self.0.ending().map(|ending| ending.reason.name())
    }

    /// The board, as an OpenTafl position record.
    #[getter]
    fn position(&self) -> String {
        self.0.position().record()
    }

    /// The moves so far.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.0.played().iter().map(|made| made.mv().to_string()).collect()
    }

    /// How many moves there have been.
    #[getter]
    fn plies(&self) -> usize {
        self.0.played().len()
    }

    /// The squares that the last move emptied.
    #[getter]
    fn captured(&self) -> Vec<String> {
        let last = self.0.played().last().map(WrittenMove::from);
        last.iter().flat_map(|last| &last.captured).map(Square::to_string).collect()
    }

    /// The rules, the first position with its side to move, and the moves.
    fn _parts(&self) -> Parts {
        let start = self.0.start();
        (self.rules(), start.record(), start.side_to_move().name(), self.moves())
    }

    /// The same, from the last ending that the game went on past.
    fn _live_parts(&self) -> Parts {
        let mut live = tafl_engine::Game::from_position(self.0.start());
        for made in self.0.played() {
            live.go_on();
            live.play_unchecked(made.mv());
        }
        Game(live)._parts()
    }

    /// The inverse of `_parts`. Unlike `Game`, it plays on past a repetition, as people's games do.
    #[staticmethod]
    fn _from_parts(rules: &Rules, position: &str, side: &str, moves: Vec<String>) -> PyResult<Game> {
        let start = side.parse().and_then(|side| Position::parse(&rules.0, position, side));
        let mut game = tafl_engine::Game::from_position(start.or_raise()?);
        for mv in moves {
            let mv = mv.parse().and_then(|mv| game.position().check(mv).map(|()| mv));
            game.play_unchecked(mv.or_raise()?);
        }
        Ok(Game(game))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Parts)> {
        Ok((py.get_type::<Game>().getattr("_from_parts")?, self._parts()))
    }

    fn __str__(&self) -> String {
        self.0.position().to_string()
    }

    fn __repr__(&self) -> String {
        let state = match self.0.ending() {
            Some(ending) => format!("{}, {}", ending.winner, ending.reason),
            None => format!("{} to move", self.side_to_move()),
        };
        format!("<Game of {} at ply {}: {state}>", self.0.rules().name(), self.plies())
    }

    fn _repr_svg_(&self) -> String {
        let last = self.0.played().last().map(|made| made.mv());
        tafl_reports::board_picture(self.0.position(), last.as_slice())
    }
}
