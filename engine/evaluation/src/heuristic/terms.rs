//! What the heuristic counts. Every term is in words that fit any board: distances from the rim
//! and from the king, who holds the ends of each line, and the king's routes.

use tafl_engine::{Line, Piece, Position, Rules, Side, Square, Undo};

use crate::line_ends::{LineEnds, Sight, sights};

/// Distances from the rim past this are all alike.
const DEEP: usize = 3;
/// So are gaps past this between the end of a line and its first piece.
const FAR: usize = 4;
const ZONES: usize = (DEEP + 1) * (DEEP + 2) / 2;
const NEAR_KING: [&str; 5] = ["beside", "diagonal", "two_away", "knights_move", "far_diagonal"];

const TO_MOVE: usize = 0;
const MEN: usize = TO_MOVE + 2;
const PLACE: usize = MEN + 2;
const LINE_END: usize = PLACE + 3 * ZONES;
const EMPTY_LINE: usize = LINE_END + (DEEP + 1) * 3 * (FAR + 1);
const AROUND_KING: usize = EMPTY_LINE + 1;
const KING_HEMMED: usize = AROUND_KING + 2 * NEAR_KING.len();
const KING_MOVES: usize = KING_HEMMED + 5;
const KING_SECOND_MOVES: usize = KING_MOVES + 8;
const KING_ROUTES: usize = KING_SECOND_MOVES + 1;
const MEN_SQUARED: usize = KING_ROUTES + 2 * 4;
const RING_RADIUS: usize = MEN_SQUARED + 2;
/// How many terms there are.
pub const COUNT: usize = RING_RADIUS + 1;

/// The attackers' ring is whole when the defenders hold no end of any line, and counts for nothing
/// once they hold this many. Closing a ring and shrinking it are different games, so each term has
/// a second weight that counts as far as the ring is whole.
pub const WHOLE_RING: i32 = 6;

/// Whether a term is the end of a line that the defenders hold.
pub fn is_gap_in_ring(term: usize) -> bool {
    (LINE_END..EMPTY_LINE).contains(&term) && !((term - LINE_END) / (FAR + 1)).is_multiple_of(3)
}

/// The name of each weight: one for each term, in order, and then each term's second.
pub fn names() -> Vec<String> {
    let mut names = Vec::new();
    names.extend(Side::ALL.iter().map(|side| format!("{side}.to_move")));
    names.extend(Side::ALL.iter().map(|side| format!("{side}.men_lost")));
    for piece in Piece::ALL {
        names.extend((0..=DEEP).flat_map(|far| (0..=far).map(move |near| format!("{piece}.from_rims_{near}_{far}"))));
    }
    for depth in 0..=DEEP {
        names.extend(
            Piece::ALL
                .iter()
                .flat_map(|piece| (0..=FAR).map(move |gap| format!("{piece}.ends_line_{depth}_after_{gap}"))),
        );
    }
    names.push("line.empty".to_owned());
    names.extend(Side::ALL.iter().flat_map(|side| NEAR_KING.map(|place| format!("{side}.near_king_{place}"))));
    names.extend((0..5).map(|count| format!("king.hemmed_by_{count}")));
    names.extend((0..8).map(|step| format!("king.moves_up_to_{}", 2 * step)));
    names.push("king.second_moves".to_owned());
    names.extend(
        Side::ALL.iter().flat_map(|side| (0..4).map(move |count| format!("king.routes_{count}_{side}_to_move"))),
    );
    names.extend(Side::ALL.iter().map(|side| format!("{side}.men_lost_squared")));
    names.push("attackers.ring_radius".to_owned());
    names.extend(names.clone().iter().map(|name| format!("{name}.in_ring")));
    names
}

/// Whatever adds terms up: to a score, or to a row of a regression.
pub trait Tally {
    /// Counts a term `amount` times.
    fn add(&mut self, term: usize, amount: i32);

    /// How whole the ring is by the terms so far, from 0 to [`WHOLE_RING`].
    fn ring(&self) -> i32;
}

/// The terms, laid out for one board.
#[derive(Clone)]
pub struct Terms {
    size: u8,
    starting_men: [i32; 2],
    /// The term of each square for an attacker.
    places: [u8; Square::COUNT],
    /// The term of each sight on each line.
    ends: [[u8; 64]; Line::COUNT],
}

impl Terms {
    /// The terms for a variant.
    pub fn new(rules: &Rules) -> Terms {
        let (size, start) = (rules.size(), Position::start(rules));
        let depth = |number: u8| usize::from((number - 1).min(size - number)).min(DEEP);
        let mut places = [0; Square::COUNT];
        for square in Square::all(size) {
            let (file, rank) = (depth(square.file()), depth(square.rank()));
            let (near, far) = (file.min(rank), file.max(rank));
            places[square.index()] = (PLACE + far * (far + 1) / 2 + near) as u8;
        }
        let mut ends = [[EMPTY_LINE as u8; 64]; Line::COUNT];
        for (line, sight) in Line::all(size).flat_map(|line| (0..3 * usize::from(size)).map(move |sight| (line, sight)))
        {
            ends[line.index()][sight] =
                (LINE_END + (depth(line.number()) * 3 + sight % 3) * (FAR + 1) + (sight / 3).min(FAR)) as u8;
        }
        Terms {
            size,
            starting_men: [Side::Attackers, Side::Defenders].map(|side| start.men(side) as i32),
            places,
            ends,
        }
    }

    /// Every term of a position whose game goes on.
    pub fn all(&self, position: &Position, tally: &mut impl Tally) {
        self.board(position, tally);
        self.king(position, tally);
    }

    /// The terms that a move changes only along its own path.
    pub(super) fn board(&self, position: &Position, tally: &mut impl Tally) {
        Side::ALL.iter().for_each(|&side| self.army(side, position.men(side), 1, tally));
        position.pieces().for_each(|(square, piece)| self.place(piece, square, 1, tally));
        Line::all(self.size).for_each(|line| self.line(line, sights(position, line, self.size), 1, tally));
    }

    /// How the last move changed the terms of [`Terms::board`].
    #[inline(always)]
    pub(super) fn board_change(&self, position: &Position, made: &Undo, ends: &mut LineEnds, tally: &mut impl Tally) {
        self.place(made.piece(), made.mv().from(), -1, tally);
        self.place(made.piece(), made.mv().to(), 1, tally);
        if made.is_capture() {
            let (mut side, mut lost) = (Side::Attackers, 0);
            made.for_each_captured(
                #[inline(always)]
                |square, piece| {
                    self.place(piece, square, -1, tally);
                    side = piece.side();
                    lost += 1;
                },
            );
            self.army(side, position.men(side) + lost, -1, tally);
            self.army(side, position.men(side), 1, tally);
        }
        ends.push(
            position,
            made,
            #[inline(always)]
            |line, old, new| {
                self.line(line, old, -1, tally);
                self.line(line, new, 1, tally);
            },
        );
    }

    /// Losses count as parts of the army, so that one weight serves armies of every size.
    #[inline(always)]
    fn army(&self, side: Side, men: usize, sign: i32, tally: &mut impl Tally) {
        let start = self.starting_men[side as usize];
        let lost = (start - men as i32) * 48 / (start + 8);
        tally.add(MEN + side as usize, sign * lost);
        tally.add(MEN_SQUARED + side as usize, sign * (lost * lost.abs() / 16));
    }

    #[inline(always)]
    fn place(&self, piece: Piece, square: Square, sign: i32, tally: &mut impl Tally) {
        tally.add(usize::from(self.places[square.index()]) + piece as usize * ZONES, sign);
    }

    #[inline(always)]
    fn line(&self, line: Line, sights: [Sight; 2], sign: i32, tally: &mut impl Tally) {
        for sight in sights {
            tally.add(self.ends[line.index()][usize::from(sight) % 64].into(), sign);
        }
    }

    /// The terms that any move may change, which are counted afresh each time.
    #[inline(always)]
    pub(super) fn king(&self, position: &Position, tally: &mut impl Tally) {
        let Some(king) = position.king() else { return };
        let mover = position.side_to_move() as usize;
        tally.add(TO_MOVE + mover, 1);
        for side in [Side::Attackers, Side::Defenders] {
            let row = |steps: i8| position.on_line(side, Line::rank(king.rank()).beside(steps)).window(king.file(), 2);
            let patch = row(-2) | row(-1) << 5 | row(0) << 10 | row(1) << 15 | row(2) << 20;
            for (place, mask) in NEAR_KING_MASKS.into_iter().enumerate() {
                tally.add(AROUND_KING + side as usize * NEAR_KING.len() + place, (patch & mask).count_ones() as i32);
            }
        }
        tally.add(KING_HEMMED + position.attackers_beside(king) as usize, 1);

        let mut moves = 0;
        let mut second_moves = 0;
        let mut routes = 0;
        for (line, from) in king.lines() {
            let stops = position.reach(Piece::King, line, from);
            moves += stops.count() as usize;
            for across in stops.iter().map(|to| line.crossing(to)) {
                let next = position.reach(Piece::King, across, line.number());
                second_moves += next.count();
                routes += usize::from(next.meets(position.rules().goals(across)));
            }
        }
        tally.add(KING_MOVES + moves.div_ceil(2).min(7), 1);
        tally.add(KING_SECOND_MOVES, second_moves as i32);
        tally.add(KING_ROUTES + mover * 4 + routes.min(3), 1);
        if tally.ring() > 0 {
            tally.add(RING_RADIUS, self.ring_radius(position, king) * tally.ring() / WHOLE_RING);
        }
    }

    /// The attackers' mean distance from the king, in 32nds of the board's side, less what is usual.
    #[inline(always)]
    fn ring_radius(&self, position: &Position, king: Square) -> i32 {
        let mut total = 0;
        for (line, _) in king.lines() {
            let first = line.index() & 32;
            for number in 0..if self.size < 16 { 16 } else { 24 } {
                let men = position.on_line(Side::Attackers, Line::from_index(first + number)).count();
                total += men * (number as u32).abs_diff(line.number().into());
            }
        }
        (32 * total / (position.men(Side::Attackers) as u32 * u32::from(self.size)).max(1)) as i32 - 14
    }
}

/// The squares of [`NEAR_KING`] in a 5x5 patch around the king.
const NEAR_KING_MASKS: [u32; 5] = [
    0b00000_00100_01010_00100_00000,
    0b00000_01010_00000_01010_00000,
    0b00100_00000_10001_00000_00100,
    0b01010_10001_00000_10001_01010,
    0b10001_00000_00000_00000_10001,
];
