//! Moves as numbers, and positions as planes.

use tafl_engine::{Error, Game, Kind, Line, Move, Piece, Places, Rules, Side, Square};

const DEFENDERS_TO_MOVE: usize = 3;
const REPEATED: usize = 4;
const SPECIAL: usize = 5;
const GOALS: usize = 6;
/// Those that every variant has.
const PLANES: usize = 7;

fn cell(square: Square, size: u8) -> usize {
    usize::from(square.rank() - 1) * usize::from(size) + usize::from(square.file() - 1)
}

/// An action is a square, then whether its piece moves along the rank or the file, then where on that it stops.
/// A berserker stops by moving along his rank to his own file.
pub fn action_count(size: u8) -> usize {
    2 * usize::from(size).pow(3)
}

fn first_action(from: Square, line: Line, size: u8) -> usize {
    (2 * cell(from, size) + usize::from(line.is_file())) * usize::from(size)
}

pub fn action(mv: Move, size: u8) -> usize {
    let (line, _, to) = mv.path();
    first_action(mv.from(), line, size) + usize::from(to - 1)
}

#[inline]
pub fn mv(action: i128, rules: &Rules) -> Result<Move, Error> {
    let count = action_count(rules.size());
    let Some(number) = u32::try_from(action).ok().filter(|&number| (number as usize) < count) else {
        return Err(Error::new(format!("there is no action {action}: they run from 0 to {}", count - 1)));
    };
    let size = u32::from(rules.size());
    let cell = number / size / 2;
    let is_file = number / size % 2 == 1;
    let place = (number % size) as u8 + 1;
    let from = Square::new((cell % size) as u8 + 1, (cell / size) as u8 + 1);
    let to = if is_file { Square::new(from.file(), place) } else { Square::new(place, from.rank()) };
    let stop = || (rules.has_berserk_moves() && !is_file).then(|| Move::stop(from));
    Move::new(from, to).or_else(stop).ok_or_else(|| Error::new(format!("action {action} leaves {from} where it is")))
}

/// The bits of each byte, lowest first.
macro_rules! bits_of_bytes {
    ($zero:expr, $one:expr) => {{
        let (mut table, mut index) = ([[$zero; 8]; 256], 0);
        while index < 256 * 8 {
            if (index / 8) >> (index % 8) & 1 == 1 {
                table[index / 8][index % 8] = $one;
            }
            index += 1;
        }
        table
    }};
}
static AS_FLAGS: [[bool; 8]; 256] = bits_of_bytes!(false, true);
static AS_NUMBERS: [[u8; 8]; 256] = bits_of_bytes!(0, 1);

/// Writes a line's places at the start of `out`, with no branch for each place. It may write zeros
/// past the line's end, so an array's lines must be written in order.
#[inline]
fn write_line<T: Copy>(places: Places, table: &[[T; 8]; 256], out: &mut [T]) {
    let bytes = (places.bits() >> 1).to_le_bytes();
    match out.first_chunk_mut::<24>() {
        Some(out) => (0..3).for_each(|part| out[8 * part..][..8].copy_from_slice(&table[usize::from(bytes[part])])),
        None => places.iter().for_each(|place| out[usize::from(place - 1)] = table[1][0]),
    }
}

/// Marks the legal actions in a mask that is all false.
#[inline]
pub fn write_mask(game: &Game, mask: &mut [bool]) {
    let (position, size) = (game.position(), game.rules().size());
    if game.rules().has_special_play() {
        return game.legal_moves().into_iter().for_each(|mv| mask[action(mv, size)] = true);
    }
    let side = position.side_to_move();
    for rank in (1..size + 1).map(Line::rank).filter(|_| game.ending().is_none()) {
        for file in position.on_line(side, rank).iter() {
            let piece = if position.king_on_line(rank).contains(file) { Piece::King } else { side.man() };
            for (line, from) in [(rank, file), (Line::file(file), rank.number())] {
                let actions = &mut mask[first_action(rank.square(file), line, size)..];
                write_line(position.reach(piece, line, from), &AS_FLAGS, actions);
            }
        }
    }
}

pub struct Encoder {
    size: u8,
    /// The planes of an empty board.
    empty: Vec<u8>,
    /// Each has a plane of its own, and after those the berserker has one.
    special_men: Vec<(Side, Kind)>,
}

impl Encoder {
    pub fn new(rules: &Rules) -> Encoder {
        let size = rules.size();
        let area = usize::from(rules.size()).pow(2);
        let special_men = rules.special_men();
        let mut empty = vec![0; (PLANES + special_men.len() + usize::from(rules.has_berserk_moves())) * area];
        for square in Square::all(size) {
            empty[SPECIAL * area + cell(square, size)] = rules.is_special(square).into();
            empty[GOALS * area + cell(square, size)] = rules.is_goal(square).into();
        }
        Encoder { size, empty, special_men }
    }

    pub fn planes_shape(&self) -> [usize; 3] {
        [self.empty.len() / usize::from(self.size).pow(2), self.size.into(), self.size.into()]
    }

    #[inline]
    pub fn write_planes(&self, game: &Game, planes: &mut [u8]) {
        let position = game.position();
        let size = self.size;
        let area = usize::from(self.size).pow(2);
        for plane in 0..DEFENDERS_TO_MOVE {
            for rank in (1..size + 1).map(Line::rank) {
                let king = position.king_on_line(rank);
                let pieces =
                    [position.on_line(Side::Attackers, rank), position.on_line(Side::Defenders, rank) & !king, king];
                write_line(pieces[plane], &AS_NUMBERS, &mut planes[plane * area + cell(rank.square(1), size)..]);
            }
        }
        planes[SPECIAL * area..].copy_from_slice(&self.empty[SPECIAL * area..]);
        let is_repeated = game.since_last_capture().split_last().is_some_and(|(now, earlier)| earlier.contains(now));
        for (plane, is_set) in
            [(DEFENDERS_TO_MOVE, position.side_to_move() == Side::Defenders), (REPEATED, is_repeated)]
        {
            planes[plane * area..][..area].fill(is_set.into());
        }
        if planes.len() > PLANES * area {
            let plane = |man| self.special_men.iter().position(|&known| known == man);
            let men = position.special_men().filter_map(|(square, side, kind)| Some((plane((side, kind))?, square)));
            for (plane, square) in men.chain(position.berserker().map(|square| (self.special_men.len(), square))) {
                planes[(PLANES + plane) * area + cell(square, size)] = 1;
            }
        }
    }
}
