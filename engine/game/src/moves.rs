//! A move, and a list of them.

use crate::{Line, Places, Square};

/// A slide or a jump along a rank or a file.
///
/// ```
/// let mv: tafl_engine::Move = "d1-d4".parse()?;
/// assert_eq!(mv.to().to_string(), "d4");
/// # Ok::<(), tafl_engine::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u16);

impl Move {
    /// A placeholder that is legal in no position.
    pub const NONE: Move = Move(0);

    /// The move between two squares, if they are two squares of one line.
    #[inline]
    pub fn new(from: Square, to: Square) -> Option<Move> {
        match (from.rank() == to.rank(), from.file() == to.file()) {
            (true, false) => Some(Move::along(Line::rank(from.rank()), from.file(), to.file())),
            (false, true) => Some(Move::along(Line::file(from.file()), from.rank(), to.rank())),
            _ => None,
        }
    }

    /// The move by which a berserker on this square ends his run. It is written like `e5-e5`.
    #[inline]
    pub const fn stop(square: Square) -> Move {
        Move::along(Line::rank(square.rank()), square.file(), square.file())
    }

    /// Whether it is a [`Move::stop`].
    #[inline]
    pub const fn is_stop(self) -> bool {
        let (_, from, to) = self.path();
        from == to && from != 0
    }

    /// The move between two places on a line.
    #[inline]
    pub(crate) const fn along(line: Line, from: u8, to: u8) -> Move {
        Move((line.cell(from) as u16) << 5 | to as u16 & 31)
    }

    /// The line that it runs on, and the places on it where it starts and stops.
    #[inline]
    pub const fn path(self) -> (Line, u8, u8) {
        (Line::from_index(self.0 as usize >> 10), (self.0 >> 5 & 31) as u8, (self.0 & 31) as u8)
    }

    /// Where it starts.
    #[inline]
    pub const fn from(self) -> Square {
        let (line, from, _) = self.path();
        line.square(from)
    }

    /// Where it stops.
    #[inline]
    pub const fn to(self) -> Square {
        let (line, _, to) = self.path();
        line.square(to)
    }

    /// The places on its line that it crosses or stops on.
    #[inline]
    pub(crate) fn places_entered(self) -> Places {
        let (_, from, to) = self.path();
        Places::range(from.min(to), from.max(to) + 1) & !Places::at(from)
    }

    /// The move as a number, for tables.
    #[inline]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The inverse of [`Move::to_bits`].
    #[inline]
    pub const fn from_bits(bits: u16) -> Move {
        Move(bits)
    }
}

/// A run of moves is written in whole vector stores, and then cut to length.
const RUN: usize = 8;

/// Room for the moves of any position, which callers reuse so that a search allocates nothing.
#[derive(Clone)]
pub struct MoveList {
    moves: [Move; MoveList::CAPACITY],
    len: usize,
}

impl MoveList {
    /// More than any position has: a square is reached from four directions at most.
    pub const CAPACITY: usize = 1536;

    /// An empty list.
    pub fn new() -> MoveList {
        MoveList { moves: [Move::NONE; MoveList::CAPACITY], len: 0 }
    }

    /// Empties it.
    #[inline]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds a move.
    #[inline]
    pub fn push(&mut self, mv: Move) {
        self.moves[self.len] = mv;
        self.len += 1;
    }

    /// Empties it and fills it by `fill`, with its length in a register meanwhile.
    #[inline(always)]
    pub(crate) fn refill(&mut self, fill: impl FnOnce(&mut Filling)) {
        let mut filling = Filling { moves: &mut self.moves, len: 0 };
        fill(&mut filling);
        self.len = filling.len;
    }
}

/// A list that is being filled.
pub(crate) struct Filling<'a> {
    moves: &'a mut [Move; MoveList::CAPACITY],
    len: usize,
}

impl Filling<'_> {
    #[inline(always)]
    pub fn push(&mut self, mv: Move) {
        self.moves[self.len] = mv;
        self.len += 1;
    }

    /// Adds the moves that stop on the `count` places after the one where `base` stops.
    #[inline(always)]
    pub fn push_run(&mut self, base: Move, count: usize) {
        let mut write = |first: usize| {
            let run: [Move; RUN] = std::array::from_fn(|index| Move(base.0.wrapping_add((first + index + 1) as u16)));
            self.moves[self.len + first..self.len + first + RUN].copy_from_slice(&run);
        };
        write(0);
        if count > RUN {
            write(RUN);
            write(2 * RUN);
        }
        self.len += count;
    }
}

impl Default for MoveList {
    fn default() -> MoveList {
        MoveList::new()
    }
}

impl std::ops::Deref for MoveList {
    type Target = [Move];

    #[inline]
    fn deref(&self) -> &[Move] {
        &self.moves[..self.len]
    }
}

impl std::ops::DerefMut for MoveList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.moves[..self.len]
    }
}
