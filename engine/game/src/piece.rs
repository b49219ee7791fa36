//! The two sides and their pieces.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// One of the two players.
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
pub enum Side {
    /// They start at the rim and hunt the king.
    Attackers,
    /// They start in the middle with their king.
    Defenders,
}

impl Side {
    /// This side's ordinary piece.
    #[inline]
    pub fn man(self) -> Piece {
        match self {
            Side::Attackers => Piece::Attacker,
            Side::Defenders => Piece::Defender,
        }
    }
}

impl std::ops::Not for Side {
    type Output = Side;

    #[inline]
    fn not(self) -> Side {
        match self {
            Side::Attackers => Side::Defenders,
            Side::Defenders => Side::Attackers,
        }
    }
}

/// A man of either side, or the king. [`Kind`](crate::Kind) tells special men apart.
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
pub enum Piece {
    /// An attacking man.
    #[serde(rename = "attackers")]
    #[strum(serialize = "attackers")]
    Attacker,
    /// A defending man.
    #[serde(rename = "defenders")]
    #[strum(serialize = "defenders")]
    Defender,
    /// The king.
    King,
}

impl Piece {
    /// The side that it plays for.
    #[inline]
    pub fn side(self) -> Side {
        if self == Piece::Attacker { Side::Attackers } else { Side::Defenders }
    }

    /// Its letter in a position record.
    pub fn letter(self) -> char {
        ['t', 'T', 'K'][self as usize]
    }
}
