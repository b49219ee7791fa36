//! The network's inputs, defined once for the search and the trainer.

use serde::{Deserialize, Serialize};
use tafl_engine::{Line, Piece, Places, Position, Rules, Side, Square, Symmetry, Undo};

use super::carry::{Family, Resizing};
use super::king_sights::KingSights;
use super::special_men::SpecialMen;
use crate::line_ends::{LineEnds, sights};

/// Which inputs a network has, besides each piece on its square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct InputSet {
    /// Each man's offset from the king, for men at most this many files and ranks away; 0 for none.
    pub king_radius: u8,
    /// For each rank and file, the first piece seen from each end, and how far in it stands.
    pub line_ends: bool,
    /// In each direction from the king, the first thing seen and how far off it is; and his four
    /// neighbours as one pattern.
    pub king_sights: bool,
}

impl Default for InputSet {
    fn default() -> InputSet {
        InputSet { king_radius: 3, line_ends: true, king_sights: true }
    }
}

/// An input set numbered for one board size and its kinds of special men. Every input is 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inputs {
    set: InputSet,
    size: u8,
    radius: usize,
    first_offset: usize,
    /// By line.
    first_ends: [u16; Line::COUNT],
    pub(super) king_sights: Option<KingSights>,
    special_men: SpecialMen,
    count: usize,
}

/// The inputs that one move switches on and off.
pub(super) trait Switch {
    fn on(&mut self, input: usize);
    fn off(&mut self, input: usize);
    /// Switches `old` off and `new` on, unless they are one input.
    fn swap(&mut self, old: usize, new: usize);
}

/// A line's image, and whether its places then run the other way.
pub(super) fn turn_line(line: Line, symmetry: Symmetry, size: u8) -> (Line, bool) {
    let [first, second] = [1, 2].map(|place| symmetry.square(line.square(place), size));
    let image = if first.rank() == second.rank() { Line::rank(first.rank()) } else { Line::file(first.file()) };
    (image, first > second)
}

impl Inputs {
    /// Numbers the inputs for these rules.
    pub fn new(set: InputSet, rules: &Rules) -> Inputs {
        let size = rules.size();
        let side = usize::from(size);
        let radius = usize::from(set.king_radius.min(size - 1));
        let first_offset = 3 * side * side;
        let first_end = first_offset + if radius > 0 { 2 * (2 * radius + 1).pow(2) } else { 0 };
        let first_sight = first_end + if set.line_ends { 4 * side * (3 * side + 1) } else { 0 };
        let king_sights = set.king_sights.then_some(KingSights { first: first_sight, size });
        let first_special = first_sight + king_sights.map_or(0, KingSights::count);
        let special_men = SpecialMen::new(rules, first_special);
        let count = first_special + special_men.count();
        let mut first_ends = [0; Line::COUNT];
        for (index, line) in Line::all(size).enumerate() {
            first_ends[line.index()] = (first_end + 2 * index * (3 * side + 1)) as u16;
        }
        Inputs { set, size, radius, first_offset, first_ends, king_sights, special_men, count }
    }

    /// Which inputs these are.
    pub fn set(&self) -> InputSet {
        self.set
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Calls `on` with each input that is 1.
    #[inline(always)]
    pub fn for_each_active(&self, position: &Position, mut on: impl FnMut(usize)) {
        position.pieces().for_each(|(square, piece)| on(self.on_square(piece, square)));
        if let Some(king) = position.king() {
            self.for_each_offset(position, king, &mut on);
            self.king_sights.iter().flat_map(|sights| sights.active(position, king)).for_each(|input| on(input.into()));
            self.special_men.for_each_active(position, king, &mut on);
        }
        if self.set.line_ends {
            for line in Line::all(self.size) {
                (0..)
                    .zip(sights(position, line, self.size))
                    .for_each(|(end, sight)| on(self.end(line, end) + usize::from(sight)));
            }
        }
    }

    /// For each input, the one that takes its place when the board is turned or mirrored.
    pub fn permutation(&self, symmetry: Symmetry) -> Vec<usize> {
        let mut images: Vec<usize> = (0..self.count).collect();
        let image = |square| symmetry.square(square, self.size);
        for square in Square::all(self.size) {
            for &piece in Piece::ALL {
                images[self.on_square(piece, square)] = self.on_square(piece, image(square));
            }
            for (&side, king) in Side::ALL.iter().flat_map(|side| Square::all(self.size).map(move |king| (side, king)))
            {
                if let (Some(input), Some(turned)) =
                    (self.offset(side, square, king), self.offset(side, image(square), image(king)))
                {
                    images[input] = turned;
                }
            }
        }
        for line in Line::all(self.size).filter(|_| self.set.line_ends) {
            let (turned, is_reversed) = turn_line(line, symmetry, self.size);
            for (end, state) in (0..2).flat_map(|end| (0..self.states_of_end()).map(move |state| (end, state))) {
                images[self.end(line, end) + state] = self.end(turned, end ^ usize::from(is_reversed)) + state;
            }
        }
        self.king_sights.iter().for_each(|sights| sights.permute(symmetry, &mut images));
        self.special_men.permute(symmetry, &mut images);
        images
    }

    /// Calls `each` with every input that has a counterpart among the same set on another board.
    pub(super) fn for_each_counterpart(&self, other: &Inputs, mut each: impl FnMut(usize, usize, Family)) {
        let resizing = Resizing { from: self.size, to: other.size };
        for square in Square::all(self.size) {
            let image = Square::new(resizing.place(square.file()), resizing.place(square.rank()));
            for &piece in Piece::ALL {
                let family = if piece == Piece::King { Family::King } else { Family::Men(piece.side()) };
                each(self.on_square(piece, square), other.on_square(piece, image), family);
            }
        }
        // With the king in each corner of the smaller board, its squares give every offset that both have.
        let size = self.size.min(other.size);
        for king in [(1, 1), (1, size), (size, 1), (size, size)].map(|(file, rank)| Square::new(file, rank)) {
            for (man, &side) in Square::all(size).flat_map(|man| Side::ALL.iter().map(move |side| (man, side))) {
                if let Some((ours, theirs)) = self.offset(side, man, king).zip(other.offset(side, man, king)) {
                    each(ours, theirs, Family::King);
                }
            }
        }
        for line in Line::all(self.size).filter(|_| self.set.line_ends) {
            let number = resizing.place(line.number());
            let image = if line.is_file() { Line::file(number) } else { Line::rank(number) };
            for (end, state) in (0..2).flat_map(|end| (0..self.states_of_end()).map(move |state| (end, state))) {
                let gap = (state / 3) as u8;
                let their_gap = if gap == self.size { other.size } else { resizing.place(gap + 1) - 1 };
                let their_state = 3 * usize::from(their_gap) + state % 3;
                each(self.end(line, end) + state, other.end(image, end) + their_state, Family::LineEnds);
            }
        }
        if let Some((ours, theirs)) = self.king_sights.zip(other.king_sights) {
            ours.for_each_counterpart(theirs, |ours, theirs| each(ours, theirs, Family::King));
        }
        self.special_men.for_each_counterpart(&other.special_men, |ours, theirs| each(ours, theirs, Family::King));
    }

    /// Reports how the move just made in `position` changed the inputs, but for the king's sights. It was no
    /// [unusual capture](Undo::is_unusual_capture).
    #[inline(always)]
    pub(super) fn changes(&self, position: &Position, made: &Undo, ends: &mut LineEnds, switch: &mut impl Switch) {
        let piece = made.piece();
        let from = made.mv().from();
        let to = made.mv().to();
        let Some(king) = position.king() else { return };
        let old_king = if piece == Piece::King { from } else { king };
        switch.swap(self.on_square(piece, from), self.on_square(piece, to));
        if piece == Piece::King {
            self.for_each_offset(position, old_king, |input| switch.off(input));
            self.for_each_offset(position, king, |input| switch.on(input));
        } else {
            self.offset(piece.side(), from, king).into_iter().for_each(|input| switch.off(input));
            self.offset(piece.side(), to, king).into_iter().for_each(|input| switch.on(input));
        }
        if !self.special_men.is_empty() {
            self.special_men.changes(position, made, king, switch);
        }
        if made.is_capture() {
            made.for_each_captured(
                #[inline(always)]
                |square, piece| {
                    switch.off(self.on_square(piece, square));
                    self.offset(piece.side(), square, old_king).into_iter().for_each(|input| switch.off(input));
                },
            );
        }
        if self.set.line_ends {
            ends.push(
                position,
                made,
                #[inline(always)]
                |line, old, new| {
                    for end in 0..2 {
                        switch.swap(
                            self.end(line, end) + usize::from(old[end]),
                            self.end(line, end) + usize::from(new[end]),
                        );
                    }
                },
            );
        }
    }

    #[inline(always)]
    fn on_square(&self, piece: Piece, square: Square) -> usize {
        let side = usize::from(self.size);
        (piece as usize * side + usize::from(square.rank()) - 1) * side + usize::from(square.file()) - 1
    }

    #[inline(always)]
    fn offset(&self, side: Side, man: Square, king: Square) -> Option<usize> {
        let span = 2 * self.radius + 1;
        let shifted = |man: u8, king: u8| (usize::from(man) + self.radius).wrapping_sub(king.into());
        let file = shifted(man.file(), king.file());
        let rank = shifted(man.rank(), king.rank());
        (self.radius > 0 && file < span && rank < span)
            .then(|| self.first_offset + (side as usize * span + rank) * span + file)
    }

    #[inline(always)]
    fn for_each_offset(&self, position: &Position, king: Square, mut each: impl FnMut(usize)) {
        let (radius, span) = (self.radius as u8, 2 * self.radius + 1);
        let files = Places::range(king.file().saturating_sub(radius), (king.file() + radius).min(self.size) + 1);
        for rank in (king.rank().saturating_sub(radius).max(1)..(king.rank() + radius).min(self.size) + 1)
            .filter(|_| radius > 0)
        {
            let line = Line::rank(rank);
            for side in [Side::Attackers, Side::Defenders] {
                let row = self.first_offset + (side as usize * span + usize::from(rank + radius - king.rank())) * span;
                for file in (position.on_line(side, line) & !position.king_on_line(line) & files).iter() {
                    each(row + usize::from(file + radius - king.file()));
                }
            }
        }
    }

    /// Three kinds of piece at each distance, or an empty line.
    #[inline(always)]
    fn states_of_end(&self) -> usize {
        3 * usize::from(self.size) + 1
    }

    #[inline(always)]
    fn end(&self, line: Line, end: usize) -> usize {
        usize::from(self.first_ends[line.index()]) + end * self.states_of_end()
    }
}
