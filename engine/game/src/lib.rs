//! The game of tafl: rules as data, positions, moves, endings, symmetry and notation.
//!
//! ```
//! use tafl_engine::{Dice, Game, Rules};
//!
//! let mut game = Game::new(&Rules::preset("brandubh")?);
//! game.play("d2-c2".parse()?)?;
//! let mut dice = Dice::new(1);
//! while let Some(mv) = game.random_move(&mut dice) {
//!     game.play_unchecked(mv);
//! }
//! assert!(game.ending().is_some());
//! # Ok::<(), tafl_engine::Error>(())
//! ```
#![warn(missing_docs)]

mod dice;
mod ending;
mod error;
mod game;
mod kind;
mod layout;
mod line;
mod moves;
mod named;
mod notation;
mod orientation;
mod piece;
mod places;
mod position;
mod rules;
mod square;
mod square_set;
mod symmetry;

pub use dice::Dice;
pub use ending::{Ending, Reason, Winner};
pub use error::Error;
pub use game::Game;
pub use kind::Kind;
pub use line::Line;
pub use moves::{Move, MoveList};
pub use notation::WrittenMove;
pub use orientation::Orientation;
pub use piece::{Piece, Side};
pub use places::Places;
pub use position::{Exits, Position, Undo};
pub use rules::{Rules, RulesBuilder};
pub use square::Square;
pub use symmetry::Symmetry;
