//! The position: one concrete type for every size and rule set.

mod captures;
mod enclosures;
mod fort;
mod hash;
mod king;
mod lanes;
mod make;
mod movegen;
mod random;
mod special;
mod tactics;
mod undo;

use std::fmt;

pub use king::Exits;
pub(crate) use random::Probes;
use special::Special;
pub use undo::Undo;

use crate::Line;
use crate::Places;
use crate::error::fail;
use crate::kind::Taflman;
use crate::layout::Layout;
use crate::square_set::SquareSet;
use crate::{Ending, Error, Kind, Piece, Reason, Rules, Side, Square, Symmetry};

/// Pieces on a board, and the side to move. It has no past: repetition and the quiet limit belong
/// to [`crate::Game`].
///
/// ```
/// use tafl_engine::{Position, Rules};
///
/// let mut position = Position::start(&Rules::preset("copenhagen")?);
/// assert_eq!(position.legal_moves().len(), 116);
/// let undo = position.play("d1-d3".parse()?)?;
/// position.unmake(&undo);
/// assert_eq!(position.perft(2), 6788);
/// # Ok::<(), tafl_engine::Error>(())
/// ```
#[derive(Clone)]
pub struct Position {
    /// By side; the defenders' includes the king.
    pieces: [SquareSet; 2],
    king_set: SquareSet,
    rules: Rules,
    hash: u64,
    king: Square,
    men: [u16; 2],
    side: Side,
    ending: Option<Ending>,
    /// By side, a line where it lately had a move, and so probably has one still.
    free_line: [Line; 2],
    /// A ring may stand that no attackers' move closed, so the local test for one is not enough.
    ring_may_stand: bool,
    special: Option<Box<Special>>,
}

impl Position {
    /// The start of a game.
    pub fn start(rules: &Rules) -> Position {
        Position::from_pieces(rules, rules.start().pieces(), rules.first())
    }

    /// Reads an OpenTafl position record, or a diagram with the top rank first. A `!` after a piece makes it the
    /// [berserker](Position::berserker).
    pub fn parse(rules: &Rules, record: &str, side_to_move: Side) -> Result<Position, Error> {
        let layout: Layout = record.parse()?;
        let (size, expected) = (layout.size(), rules.size());
        if size != expected {
            fail!("the position is {size}x{size}, but {} is played on {expected}x{expected}", rules.name());
        }
        if layout.count(Piece::King) > 1 {
            fail!("the position has {} kings", layout.count(Piece::King));
        }
        for (square, piece) in layout.pieces() {
            let Some(may_stand) = rules.tables().may_stand_of(piece) else {
                fail!(
                    "the position has `{}` on {square}, but {} has no {}",
                    piece.letter(),
                    rules.name(),
                    piece.title()
                );
            };
            // A mercenary changes sides where he stands.
            let has_turned = piece.kind == Kind::Mercenary;
            if rules.start().piece_on(square) != Some(piece) && !may_stand.contains(square) && !has_turned {
                fail!("the position has `{}` on {square}, where it may not stand", piece.letter());
            }
        }
        Position::from_pieces(rules, layout.pieces(), side_to_move).with_berserker(layout.berserker)
    }

    fn with_berserker(mut self, berserker: Option<Square>) -> Result<Position, Error> {
        if let Some(square) = berserker {
            self.set_berserker(square)?;
            // Only the defenders' own move makes a fort, and the attackers have made the last.
            self.ending = self.ending.filter(|ending| ending.reason != Reason::ExitFort);
        }
        Ok(self)
    }

    fn from_pieces(rules: &Rules, pieces: impl Iterator<Item = (Square, Taflman)>, side: Side) -> Position {
        let mut position = Position {
            pieces: [SquareSet::EMPTY; 2],
            king_set: SquareSet::EMPTY,
            rules: rules.clone(),
            hash: hash::side(side),
            king: Square::NONE,
            men: [0; 2],
            side,
            ending: None,
            free_line: [Line::rank(1); 2],
            ring_may_stand: true,
            special: rules.has_special_play().then(Special::new),
        };
        pieces.for_each(|(square, man)| {
            position.put(square, man.piece());
            if man.kind.is_special() {
                position.toggle_kind(square, man.kind);
            }
        });
        position.ending = position.standing_ending();
        position.ring_may_stand = rules.tables().self_capture || position.is_encircled();
        position
    }

    fn put(&mut self, square: Square, piece: Piece) {
        self.toggle(square, piece);
        match piece {
            Piece::King => self.king = square,
            _ => self.men[piece.side() as usize] += 1,
        }
    }

    fn remove(&mut self, square: Square, piece: Piece) {
        self.toggle(square, piece);
        match piece {
            Piece::King => self.king = Square::NONE,
            _ => self.men[piece.side() as usize] -= 1,
        }
    }

    fn toggle(&mut self, square: Square, piece: Piece) {
        self.pieces[piece.side() as usize].toggle(square);
        self.hash ^= hash::piece(piece, Line::rank(square.rank()), square.file());
        if piece == Piece::King {
            self.king_set.toggle(square);
        }
    }

    /// The rules in force.
    #[inline]
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whose move it is.
    #[inline]
    pub fn side_to_move(&self) -> Side {
        self.side
    }

    /// How the position ends the game, if it does.
    #[inline]
    pub fn ending(&self) -> Option<Ending> {
        self.ending
    }

    /// A Zobrist hash of the pieces and the side to move. It is the same in every release.
    #[inline]
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// Where the king is, unless he has been taken.
    #[inline]
    pub fn king(&self) -> Option<Square> {
        (self.king != Square::NONE).then_some(self.king)
    }

    /// How many men a side has; the king is not one.
    #[inline]
    pub fn men(&self, side: Side) -> usize {
        self.men[side as usize].into()
    }

    /// The places on a line that hold a side's pieces, the king included.
    #[inline]
    pub fn on_line(&self, side: Side, line: Line) -> Places {
        self.pieces[side as usize][line]
    }

    /// The place on a line that holds the king, as a set.
    #[inline]
    pub fn king_on_line(&self, line: Line) -> Places {
        self.king_set[line]
    }

    /// The places on a line that hold any piece.
    #[inline]
    pub fn occupied(&self, line: Line) -> Places {
        self.pieces[0][line] | self.pieces[1][line]
    }

    /// The piece on a square.
    #[inline]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        let side = Side::ALL.iter().find(|&&side| self.pieces[side as usize].contains(square))?;
        Some(if square == self.king { Piece::King } else { side.man() })
    }

    /// The squares of a side's men, in order.
    #[inline]
    pub(crate) fn men_of(&self, side: Side) -> impl Iterator<Item = Square> {
        let ranks = (1..self.rules.size() + 1).map(Line::rank);
        ranks.flat_map(move |rank| {
            (self.on_line(side, rank) & !self.king_set[rank]).iter().map(move |file| rank.square(file))
        })
    }

    /// Every piece with its square.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        let men = Side::ALL.iter().flat_map(|&side| self.men_of(side).map(move |square| (square, side.man())));
        men.chain(self.king().map(|king| (king, Piece::King)))
    }

    fn taflman_on(&self, square: Square) -> Option<Taflman> {
        Some(Taflman { side: self.piece_on(square)?.side(), kind: self.kind_on(square)? })
    }

    /// The position turned or mirrored.
    pub fn transformed(&self, symmetry: Symmetry) -> Position {
        let image = |square| symmetry.square(square, self.rules.size());
        let pieces = self.pieces().filter_map(|(square, _)| Some((image(square), self.taflman_on(square)?)));
        let mut position = Position::from_pieces(&self.rules, pieces, self.side);
        // By a symmetry that the rules lack, a berserker may have no move to go on with.
        if let Some(Ok(running)) = self.berserker().map(|square| position.clone().with_berserker(Some(image(square)))) {
            position = running;
        }
        position
    }

    /// The OpenTafl position record. OpenTafl's own have no `!`, which follows a [berserker](Position::berserker).
    pub fn record(&self) -> String {
        Layout::from_fn(self.rules.size(), |square| self.taflman_on(square), self.berserker()).to_string()
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        let state = |p: &Position| (p.pieces, p.king_set, p.hash, p.king, p.men, p.side, p.ending);
        state(self) == state(other) && self.special == other.special && self.rules == other.rules
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.record(), self.side)
    }
}

/// The board with its coordinates; `+` marks an empty special square.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.rules.size();
        for rank in (1..=size).rev() {
            write!(f, "{rank:>2} ")?;
            for square in (1..=size).map(|file| Square::new(file, rank)) {
                let empty = if self.rules.is_special(square) { '+' } else { '.' };
                write!(f, " {}", self.taflman_on(square).map_or(empty, Taflman::letter))?;
            }
            writeln!(f)?;
        }
        write!(f, "   ")?;
        ('a'..).take(size.into()).try_for_each(|file| write!(f, " {file}"))
    }
}
