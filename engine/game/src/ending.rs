//! How a game ends.

use crate::Side;
use crate::named::named_enum;

named_enum! {
    /// Who won.
    pub enum Winner {
        /// The attackers.
        Attackers = "attackers",
        /// The defenders.
        Defenders = "defenders",
        /// Neither, by the rules or by agreement.
        Draw = "draw",
        /// Nobody knows: the game goes on, or was cut off.
        Unfinished = "unfinished",
    }
}

impl Winner {
    /// The points that `side` earned; none in an unfinished game.
    pub fn score(self, side: Side) -> Option<f64> {
        match self {
            Winner::Unfinished => None,
            Winner::Draw => Some(0.5),
            _ => Some(if self == side.into() { 1.0 } else { 0.0 }),
        }
    }
}

impl From<Side> for Winner {
    #[inline]
    fn from(side: Side) -> Winner {
        match side {
            Side::Attackers => Winner::Attackers,
            Side::Defenders => Winner::Defenders,
        }
    }
}

named_enum! {
    /// Why a game stopped.
    #[non_exhaustive]
    pub enum Reason {
        /// The king reached a goal.
        Escape = "escape",
        /// The king sits on the rim in a fort that cannot be broken.
        ExitFort = "exit-fort",
        /// The king was taken.
        KingCaptured = "king-captured",
        /// An unbroken ring holds every defender.
        Encircled = "encircled",
        /// The side to move could not.
        NoMoves = "no-moves",
        /// A position came up too often.
        Repetition = "repetition",
        /// Too many plies passed without a capture.
        QuietLimit = "quiet-limit",
        /// The loser gave up.
        Resigned = "resigned",
        /// The loser's clock ran out.
        Timeout = "timeout",
        /// The loser's program hung, died or broke the rules.
        Forfeit = "forfeit",
        /// The players agreed on the result.
        Agreed = "agreed",
        /// A referee set the result.
        Adjudicated = "adjudicated",
        /// The game was cut off, unfinished.
        MoveCap = "move-cap",
    }
}

/// The result of a game and its cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ending {
    /// Who won.
    pub winner: Winner,
    /// Why.
    pub reason: Reason,
}

impl Ending {
    /// A win for `side`.
    #[inline]
    pub fn win(side: Side, reason: Reason) -> Ending {
        Ending { winner: side.into(), reason }
    }
}
