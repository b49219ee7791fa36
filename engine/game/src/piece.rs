//! The two sides and the three kinds of piece.

use crate::named::named_enum;

named_enum! {
    /// One of the two players.
    pub enum Side {
        /// They start at the rim and hunt the king.
        Attackers = "attackers",
        /// They start in the middle with their king.
        Defenders = "defenders",
    }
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

named_enum! {
    /// A kind of piece.
    pub enum Piece {
        /// An attacking man.
        Attacker = "attackers",
        /// A defending man.
        Defender = "defenders",
        /// The king.
        King = "king",
    }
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
