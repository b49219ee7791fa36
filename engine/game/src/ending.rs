//! How a game ends.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

use crate::Side;

/// Who won.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Winner {
    /// The attackers.
    Attackers,
    /// The defenders.
    Defenders,
    /// Neither, by the rules or by agreement.
    Draw,
    /// Nobody knows: the game goes on, or was cut off.
    Unfinished,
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

/// Why a game stopped.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// The king reached a goal.
    Escape,
    /// The king sits on the rim in a fort that cannot be broken.
    ExitFort,
    /// The king was taken.
    KingCaptured,
    /// An unbroken ring holds every defender.
    Encircled,
    /// The side to move could not.
    NoMoves,
    /// A position came up too often.
    Repetition,
    /// Too many plies passed without a capture.
    QuietLimit,
    /// The loser gave up.
    Resigned,
    /// The loser's clock ran out.
    Timeout,
    /// The loser's program hung, died or broke the rules.
    Forfeit,
    /// The players agreed on the result.
    Agreed,
    /// A referee set the result.
    Adjudicated,
    /// The game was cut off, unfinished.
    MoveCap,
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
