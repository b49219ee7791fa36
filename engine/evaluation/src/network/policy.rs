//! The policy head, which rates moves so that the search can try the best first.
//!
//! A move's logit is the sum of four outputs: one for each of its two squares, and one for where each
//! lies from the king.

use tafl_engine::{Line, Move, Side, Square, Symmetry};

use super::carry::Resizing;
use crate::vector::{Block, UNIT_BITS, activation};

/// An offset from the king that is longer than this counts as this.
const REACH: u8 = 3;
const SPAN: usize = 2 * REACH as usize + 1;
const OFFSETS: usize = SPAN * SPAN;
/// The king's own moves have these in place of the offsets that they stop on.
const KING_STEPS: usize = 4 * REACH as usize;
/// Outputs that are summed together, in registers.
const GROUP: usize = 96;
/// A unit that is no more active than this, a 64th, adds too little to be worth its row.
const FAINT: i16 = 1 << 9;
/// Ratings for one unit of log-odds.
pub const RATING_PER_LOGIT: i32 = 1 << UNIT_BITS;

/// The policy's outputs, numbered for one board size.
#[derive(Clone)]
pub struct PolicyOutputs {
    size: u8,
    squares: usize,
    /// A square's number, by a line through it and its place on that.
    numbers: Box<[[u16; 32]; Line::COUNT]>,
    /// By the king's number, and then a square's.
    offsets: Box<[u8]>,
}

impl PolicyOutputs {
    pub fn count(size: u8) -> usize {
        2 * usize::from(size).pow(2) + 2 * OFFSETS + KING_STEPS
    }

    pub fn new(size: u8) -> PolicyOutputs {
        let mut numbers = Box::new([[0; 32]; Line::COUNT]);
        for (number, square) in (0..).zip(Square::all(size)) {
            square.lines().into_iter().for_each(|(line, place)| numbers[line.index()][usize::from(place)] = number);
        }
        let shifted = |at: u8, king: u8| (at + REACH).saturating_sub(king).min(2 * REACH);
        let offset = move |square: Square, king: Square| {
            shifted(square.rank(), king.rank()) * SPAN as u8 + shifted(square.file(), king.file())
        };
        let offsets = Square::all(size).flat_map(|king| Square::all(size).map(move |square| offset(square, king)));
        PolicyOutputs { size, squares: usize::from(size).pow(2), numbers, offsets: offsets.collect() }
    }

    #[inline(always)]
    fn number(&self, line: Line, place: u8) -> usize {
        self.numbers[line.index()][usize::from(place) % 32].into()
    }

    /// The four outputs of each move, with the king on this square.
    #[inline(always)]
    pub fn around(&self, king: Square) -> impl Fn(Move) -> [usize; 4] {
        let squares = self.squares;
        let king = self.number(Line::rank(king.rank()), king.file());
        let offsets = &self.offsets[king * squares..][..squares];
        #[inline(always)]
        move |mv| {
            let (line, from_place, to_place) = mv.path();
            let from = self.number(line, from_place);
            let to = self.number(line, to_place);
            let arrival = if from == king {
                let direction = 2 * usize::from(line.is_file()) + usize::from(to_place > from_place);
                OFFSETS + 4 * usize::from(to_place.abs_diff(from_place).clamp(1, REACH) - 1) + direction
            } else {
                offsets[to].into()
            };
            [from, squares + to, 2 * squares + usize::from(offsets[from]), 2 * squares + OFFSETS + arrival]
        }
    }

    /// Each output's image under a symmetry. With the king in each corner, the moves use every output.
    pub(super) fn permutation(&self, symmetry: Symmetry) -> Vec<usize> {
        let size = self.size;
        let mut images = Vec::from_iter(0..PolicyOutputs::count(size));
        for king in [(1, 1), (1, size), (size, 1), (size, size)].map(|(file, rank)| Square::new(file, rank)) {
            let (plain, turned) = (self.around(king), self.around(symmetry.square(king, size)));
            for mv in Square::all(size).flat_map(|from| Square::all(size).filter_map(move |to| Move::new(from, to))) {
                let pairs = plain(mv).into_iter().zip(turned(symmetry.mv(mv, size)));
                pairs.for_each(|(output, image)| images[output] = image);
            }
        }
        images
    }

    /// For each output, its counterpart on another board.
    pub(super) fn counterparts(&self, other: &PolicyOutputs) -> Vec<usize> {
        let resizing = Resizing { from: self.size, to: other.size };
        let image =
            |square: Square| other.number(Line::rank(resizing.place(square.rank())), resizing.place(square.file()));
        let plane = |first: usize| Square::all(self.size).map(move |square| first + image(square));
        plane(0).chain(plane(other.squares)).chain(2 * other.squares..PolicyOutputs::count(other.size)).collect()
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Group([i16; GROUP]);

/// A policy's weights, laid out for the search.
#[derive(Clone)]
pub(super) struct Policy {
    outputs: PolicyOutputs,
    /// For each side and each group of outputs: the bias, and then a row for each hidden unit.
    rows: Vec<Group>,
}

/// Room for a policy to work in.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    units: Vec<i16>,
    active: Vec<u16>,
    logits: Vec<[i16; GROUP]>,
}

impl Policy {
    pub fn new(size: u8, weights: &[i16], bias: &[i16]) -> Policy {
        let (count, mut rows) = (PolicyOutputs::count(size), Vec::new());
        for (weights, bias) in weights.chunks(weights.len() / 2).zip(bias.chunks(count)) {
            for first in (0..count).step_by(GROUP) {
                let group =
                    |row: &[i16]| Group(std::array::from_fn(|lane| row.get(first + lane).copied().unwrap_or(0)));
                rows.extend([bias].into_iter().chain(weights.chunks(count)).map(group));
            }
        }
        Policy { outputs: PolicyOutputs::new(size), rows }
    }

    /// Its weights and its bias, as [`Policy::new`] takes them.
    pub fn tensors(&self, width: usize) -> (Vec<i16>, Vec<i16>) {
        let row = |side: &[Group], row: usize| -> Vec<i16> {
            let groups = side[row..].iter().step_by(width + 1);
            groups.flat_map(|group| group.0).take(PolicyOutputs::count(self.outputs.size)).collect()
        };
        let sides = || self.rows.chunks(self.rows.len() / 2);
        let weights = sides().flat_map(|side| (1..=width).flat_map(|unit| row(side, unit))).collect();
        (weights, sides().flat_map(|side| row(side, 0)).collect())
    }

    /// Works out every output. Most units are faint, and their rows are never read.
    #[inline(always)]
    fn find_logits(&self, sums: &[Block], side: Side, scratch: &mut Scratch) {
        let Scratch { units, active, logits } = scratch;
        units.clear();
        sums.iter().for_each(|block| units.extend_from_slice(&block.0.map(activation)));
        active.resize(units.len(), 0);
        let mut count = 0;
        for (unit, &value) in (0..).zip(units.iter()) {
            active[count] = unit;
            count += usize::from(value > FAINT);
        }
        logits.clear();
        let each_side = self.rows.len() / 2;
        for rows in self.rows[side as usize * each_side..][..each_side].chunks_exact(units.len() + 1) {
            let mut group = rows[0].0;
            for &unit in &active[..count] {
                let value = i32::from(units[usize::from(unit)]);
                let row = &rows[1 + usize::from(unit)].0;
                for lane in 0..GROUP {
                    group[lane] = group[lane].wrapping_add(((value * i32::from(row[lane])) >> 16) as i16);
                }
            }
            logits.push(group);
        }
    }

    /// Writes each move's logit, given the hidden layer's sums.
    #[inline(always)]
    pub fn rate(
        &self,
        sums: &[Block],
        side: Side,
        king: Square,
        moves: &[Move],
        ratings: &mut [i32],
        scratch: &mut Scratch,
    ) {
        self.find_logits(sums, side, scratch);
        let logits = scratch.logits.as_flattened();
        let outputs = self.outputs.around(king);
        for (rating, &mv) in ratings.iter_mut().zip(moves) {
            *rating = outputs(mv).into_iter().map(|output| i32::from(logits[output])).sum();
        }
    }
}
