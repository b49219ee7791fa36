//! The kinds of man that Berserk and its relatives add.

use strum::{Display, IntoStaticStr, VariantArray};

use crate::{Piece, Side};

/// What a piece is, in full. As a [`Piece`], every kind but the king is one of its side's men.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Kind {
    /// An ordinary man.
    Man,
    /// He usually jumps, and two of them take a king who needs four men.
    Commander,
    /// A commander who usually captures the man that he jumps.
    Knight,
    /// The king.
    King,
    /// When he is captured he changes sides, and stays where he is.
    Mercenary,
    /// He neither makes a sandwich nor falls to one.
    Guard,
}

impl Kind {
    /// Its letter in a position record.
    pub fn letter(self, side: Side) -> char {
        let letter = ['t', 'c', 'n', 'k', 'm', 'g'][self as usize];
        if side == Side::Defenders { letter.to_ascii_uppercase() } else { letter }
    }

    /// Whether it is neither an ordinary man nor the king.
    #[inline]
    pub fn is_special(self) -> bool {
        !matches!(self, Kind::Man | Kind::King)
    }

    /// A commander or a knight.
    #[inline]
    pub(crate) fn is_officer(self) -> bool {
        matches!(self, Kind::Commander | Kind::Knight)
    }

    /// What the keys of a rules file call it.
    pub(crate) fn plural(self) -> &'static str {
        ["men", "commanders", "knights", "king", "mercenaries", "guards"][self as usize]
    }
}

/// A kind of piece on one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Taflman {
    pub side: Side,
    pub kind: Kind,
}

impl Taflman {
    /// How many values [`Taflman::index`] can take.
    pub const COUNT: usize = 12;

    /// Every one that can be: the attackers have no king.
    pub fn all() -> impl Iterator<Item = Taflman> {
        let each = Side::ALL.iter().flat_map(|&side| Kind::ALL.iter().map(move |&kind| Taflman { side, kind }));
        each.filter(|man| man.side == Side::Defenders || man.kind != Kind::King)
    }

    /// Its place in OpenTafl's order, `tcnkmgTCNKMG`.
    #[inline]
    pub fn index(self) -> usize {
        self.side as usize * Taflman::COUNT / 2 + self.kind as usize
    }

    #[inline]
    pub fn piece(self) -> Piece {
        if self.kind == Kind::King { Piece::King } else { self.side.man() }
    }

    pub fn letter(self) -> char {
        self.kind.letter(self.side)
    }

    /// Such as `attacking commanders`.
    pub fn title(self) -> String {
        format!("{} {}", ["attacking", "defending"][self.side as usize], self.kind.plural())
    }

    /// What a rules file calls it, such as `attackers.commanders`.
    pub fn key(self) -> String {
        if self.kind == Kind::King { "king".to_owned() } else { format!("{}.{}", self.side, self.kind.plural()) }
    }
}

impl From<Piece> for Taflman {
    #[inline]
    fn from(piece: Piece) -> Taflman {
        Taflman { side: piece.side(), kind: if piece == Piece::King { Kind::King } else { Kind::Man } }
    }
}
