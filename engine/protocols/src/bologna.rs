//! The protocol of the University of Bologna's Tablut competition.
//!
//! Each frame is a big-endian length of four bytes, and then JSON. A client sends its name, and is then
//! sent the state at the start and after each move. It answers with an action when the turn is its own.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
use tafl_engine::{Error, Move, Piece, Position, Rules, Side, Square, Winner};

/// The preset that has the competition's rules.
pub const PRESET: &str = "ashton";
/// A state takes under a kilobyte.
const MAX_FRAME: usize = 1 << 16;
const SIZE: usize = 9;

/// The port on which the referee awaits a side.
pub fn port(side: Side) -> u16 {
    if side == Side::Defenders { 5800 } else { 5801 }
}

/// The competition's name for a side.
pub fn role(side: Side) -> &'static str {
    if side == Side::Defenders { "WHITE" } else { "BLACK" }
}

pub fn read_frame(mut from: impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let length = u32::from_be_bytes(length) as usize;
    if length > MAX_FRAME {
        let cause = format!("a frame claims {length} bytes, and may have {MAX_FRAME}");
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    let mut frame = vec![0; length];
    from.read_exact(&mut frame).map(|()| frame)
}

/// In one write, since some clients take whatever one read gives for a whole frame.
pub fn write_frame(mut to: impl Write, message: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_vec(message)?;
    to.write_all(&[&(json.len() as u32).to_be_bytes()[..], &json].concat())
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Pawn {
    Empty,
    White,
    Black,
    /// The throne, while it is empty.
    Throne,
    King,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Turn {
    White,
    Black,
    WhiteWin,
    BlackWin,
    Draw,
}

/// The board, and whose turn it is or who has won.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// By rank from the first, and then by file.
    board: [[Pawn; SIZE]; SIZE],
    turn: Turn,
}

impl State {
    pub fn of(position: &Position) -> State {
        let pawn = |square: Square| match position.piece_on(square) {
            Some(Piece::Attacker) => Pawn::Black,
            Some(Piece::Defender) => Pawn::White,
            Some(Piece::King) => Pawn::King,
            None if position.rules().is_throne(square) => Pawn::Throne,
            None => Pawn::Empty,
        };
        let rank = |rank: usize| std::array::from_fn(|file| pawn(Square::new(file as u8 + 1, rank as u8 + 1)));
        let turn = if position.side_to_move() == Side::Defenders { Turn::White } else { Turn::Black };
        State { board: std::array::from_fn(rank), turn }
    }

    /// The same board at the end of a game. The protocol has no word for a game that is cut off but a draw.
    pub fn ended(self, winner: Winner) -> State {
        let turn = match winner {
            Winner::Defenders => Turn::WhiteWin,
            Winner::Attackers => Turn::BlackWin,
            Winner::Draw | Winner::Unfinished => Turn::Draw,
        };
        State { turn, ..self }
    }

    pub fn read(frame: &[u8]) -> Result<State, Error> {
        serde_json::from_slice(frame)
            .map_err(|error| Error::new(format!("it is not a state of the 9x9 board: {error}")))
    }

    /// None while the game goes on.
    pub fn winner(&self) -> Option<Winner> {
        match self.turn {
            Turn::White | Turn::Black => None,
            Turn::WhiteWin => Some(Winner::Defenders),
            Turn::BlackWin => Some(Winner::Attackers),
            Turn::Draw => Some(Winner::Draw),
        }
    }

    pub fn position(&self, rules: &Rules) -> Result<Position, Error> {
        let letter = |pawn: &Pawn| match pawn {
            Pawn::Black => Piece::Attacker.letter(),
            Pawn::White => Piece::Defender.letter(),
            Pawn::King => Piece::King.letter(),
            Pawn::Empty | Pawn::Throne => '.',
        };
        let diagram: Vec<String> = self.board.iter().rev().map(|rank| rank.iter().map(letter).collect()).collect();
        let side = if self.turn == Turn::White { Side::Defenders } else { Side::Attackers };
        Position::parse(rules, &diagram.join("\n"), side)
    }
}

/// A client's move.
#[derive(Serialize, Deserialize)]
pub struct Action {
    from: String,
    to: String,
    /// The referee ignores it.
    #[serde(skip_deserializing)]
    turn: &'static str,
}

impl Action {
    pub fn new(mv: Move, side: Side) -> Action {
        Action { from: mv.from().to_string(), to: mv.to().to_string(), turn: role(side) }
    }

    pub fn read(frame: &[u8]) -> Result<Move, Error> {
        let Action { from, to, .. } = serde_json::from_slice(frame)
            .map_err(|error| Error::new(format!("it is not JSON with `from` and `to`: {error}")))?;
        format!("{from}-{to}").parse()
    }
}
