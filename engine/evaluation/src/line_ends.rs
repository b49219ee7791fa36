//! The first piece seen from each end of each rank and file, which both evaluations count.

use tafl_engine::{Line, Places, Position, Side, Undo};

use crate::evaluator::MAX_PLY;

/// What is seen from one end of a line: three times the empty squares before the first piece, plus
/// that [`tafl_engine::Piece`] as a number. An empty line reads as an attacker just off the board.
pub(crate) type Sight = u8;

/// The sights from the low end and the high end.
#[inline(always)]
pub(crate) fn sights(position: &Position, line: Line, size: u8) -> [Sight; 2] {
    let occupied = position.occupied(line);
    let defenders = position.on_line(Side::Defenders, line);
    let king = position.king_on_line(line);
    let low = (occupied | Places::at(size + 1)).lowest();
    let high = occupied.highest();
    let piece = |place: u8| u8::from(defenders.contains(place)) + u8::from(king.contains(place));
    [3 * (low - 1) + piece(low), 3 * (size - high) + piece(high)]
}

/// Every line's sights, at each ply of a search.
#[derive(Clone)]
pub(crate) struct LineEnds {
    stack: Box<[[[Sight; 2]; Line::COUNT]; LineEnds::PLIES]>,
    top: usize,
    size: u8,
}

impl LineEnds {
    const PLIES: usize = (MAX_PLY + 2).next_power_of_two();

    pub fn new(size: u8) -> LineEnds {
        LineEnds { stack: Box::new([[[0; 2]; Line::COUNT]; LineEnds::PLIES]), top: 0, size }
    }

    pub fn reset(&mut self, position: &Position) {
        self.top = 0;
        self.fill(position);
    }

    /// Follows a move that [`LineEnds::push`] cannot.
    pub fn push_afresh(&mut self, position: &Position) {
        self.top += 1;
        self.fill(position);
    }

    fn fill(&mut self, position: &Position) {
        let ends = &mut self.stack[self.top % LineEnds::PLIES];
        Line::all(self.size).for_each(|line| ends[line.index()] = sights(position, line, self.size));
    }

    /// Calls `changed` with the old and new sights of each line that the last move touched. It was no
    /// [unusual capture](Undo::is_unusual_capture).
    #[inline(always)]
    pub fn push(&mut self, position: &Position, made: &Undo, mut changed: impl FnMut(Line, [Sight; 2], [Sight; 2])) {
        self.stack[(self.top + 1) % LineEnds::PLIES] = self.stack[self.top % LineEnds::PLIES];
        self.top += 1;
        let ends = &mut self.stack[self.top % LineEnds::PLIES];
        let size = self.size;
        let (line, from, to) = made.mv().path();
        let touched = [line, line.crossing(from), line.crossing(to)];
        for line in touched {
            let new = sights(position, line, size);
            changed(line, std::mem::replace(&mut ends[line.index()], new), new);
        }
        if made.is_capture() {
            made.for_each_captured(
                #[inline(always)]
                |square, _| {
                    // He stood on one of the lines through the move's end, and on one other.
                    let [(rank, _), (file, _)] = square.lines();
                    let line = if rank == touched[0] || rank == touched[2] { file } else { rank };
                    let new = sights(position, line, size);
                    changed(line, std::mem::replace(&mut ends[line.index()], new), new);
                },
            );
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }
}
