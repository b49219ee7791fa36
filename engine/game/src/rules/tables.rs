//! Rules compiled to look-up tables. Two specs that play alike compile to equal tables.

use super::spec::{Armed, Escape, Spec, Zone};
use super::special::SpecialTables;
use crate::kind::Taflman;
use crate::line::CELLS;
use crate::square_set::SquareSet;
use crate::{Kind, Line, Piece, Places, Side, Square, Symmetry};

/// What limits one piece that starts on one place of a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slide {
    /// Places that it may not enter: the walls, closed zones, and whatever is out of range.
    pub barred: Places,
    /// Places that it may cross but not stop on.
    pub no_stop: Places,
}

impl Slide {
    pub const NOWHERE: Slide = Slide { barred: Places::ALL, no_stop: Places::NONE };
}

/// What it means for the king to stand on a square.
pub(crate) mod king_on {
    pub const GOAL: u8 = 1;
    pub const NO_SQUARE: u8 = 2;
    pub const FORT_SITE: u8 = 4;
    pub const TRIANGLE_SITE: u8 = 8;
    /// Under special rules, any square but a goal.
    pub const SPECIAL: u8 = 16;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tables {
    pub size: u8,
    pub slides: [[Slide; CELLS]; 3],
    pub king_on: [u8; Square::COUNT],
    pub goals: SquareSet,
    pub throne: SquareSet,
    /// Squares that every piece may always stop on.
    pub ordinary: SquareSet,
    /// By piece: squares that it may be found on.
    pub may_stand: [SquareSet; 3],
    /// Squares that the king may step onto from outside.
    pub king_may_enter: SquareSet,
    /// By victim.
    pub hostile_empty: [SquareSet; 3],
    pub hostile_occupied: [SquareSet; 3],
    /// By victim's side: a move captures nothing unless an enemy lies between it and one of these
    /// or a friend. This one test keeps every special capture off the fast path.
    pub may_close: [SquareSet; 2],
    pub king_needs_four: SquareSet,
    pub shieldwall_ends: SquareSet,
    pub king_is_hammer: bool,
    pub king_is_anvil: bool,
    pub taken_on_edge: bool,
    pub shieldwall: bool,
    pub encirclement: bool,
    pub self_capture: bool,
    pub linnaean_capture: bool,
    pub special: Option<Box<SpecialTables>>,
}

pub(super) struct Zones<'a>(Vec<(&'a Zone, SquareSet)>);

impl Zones<'_> {
    pub fn any(&self, square: Square, test: impl Fn(&Zone) -> bool) -> bool {
        self.0.iter().any(|(zone, squares)| squares.contains(square) && test(zone))
    }

    pub fn may_stand(&self, piece: impl Into<Taflman> + Copy, square: Square) -> bool {
        !self.any(square, |zone| !zone.crossed_by.has(piece) || !zone.stopped_on_by.has(piece))
    }

    /// Whether a jump may end on a square. Nothing is asked of the square that it passes over.
    pub fn may_land(&self, piece: Taflman, from: Square, to: Square) -> bool {
        let bars = |(zone, squares): &(&Zone, SquareSet)| {
            squares.contains(to) && !squares.contains(from) && !zone.reentered_by.has(piece)
        };
        self.may_stand(piece, to) && !self.0.iter().any(bars)
    }

    pub fn slide(&self, piece: Taflman, line: Line, from: u8, range: u16, size: u8) -> Slide {
        let range = if range == 0 { size } else { range as u8 };
        let in_range = Places::range(from.saturating_sub(range).max(1), (from + range).min(size) + 1);
        let mut slide = Slide { barred: !in_range, no_stop: Places::NONE };
        for (zone, squares) in &self.0 {
            let is_inside = squares[line].contains(from);
            if !zone.crossed_by.has(piece) || !(is_inside || zone.reentered_by.has(piece)) {
                slide.barred |= squares[line];
            } else if !zone.stopped_on_by.has(piece) {
                slide.no_stop |= squares[line];
            }
        }
        let others = !Places::at(from);
        Slide { barred: slide.barred & others, no_stop: slide.no_stop & others & !slide.barred }
    }
}

impl Tables {
    pub fn compile(spec: &Spec, size: u8) -> Tables {
        let placed = spec.placed_zones(size).into_iter();
        let zones = Zones(placed.map(|(_, zone, squares)| (zone, squares.into_iter().collect())).collect());
        let squares =
            |test: &dyn Fn(Square) -> bool| Square::all(size).filter(|&square| test(square)).collect::<SquareSet>();
        let by_piece = |test: &dyn Fn(Piece, Square) -> bool| {
            std::array::from_fn(|index| squares(&|square| test(Piece::ALL[index], square)))
        };

        let taflmen = spec.taflmen();
        let special = SpecialTables::compile(spec, &zones, size);
        let (throne, corners) = (zones.0[0].1, zones.0[1].1);
        let beside_throne =
            |square: Square| !throne.contains(square) && square.neighbours().iter().any(|&next| throne.contains(next));
        let goals = if spec.escape == Escape::Edge { squares(&|square| square.is_on_rim(size)) } else { corners };
        let king_is_anvil = matches!(spec.armed, Armed::Yes | Armed::Anvil);

        let hostile_empty = by_piece(&|victim, square| match spec.taken_beside_throne_by {
            by @ (3 | 4) if victim == Piece::King && throne.contains(square) => by == 3,
            _ => zones.any(square, |zone| zone.hostile_to.has(victim)),
        });
        let hostile_occupied = by_piece(&|victim, square| {
            let kings_alone = taflmen.iter().all(|&man| man.kind == Kind::King || !zones.may_stand(man, square));
            let makes_no_difference =
                goals.contains(square) || victim == Piece::King || (victim == Piece::Attacker && king_is_anvil);
            !(kings_alone && makes_no_difference) && zones.any(square, |zone| zone.hostile_when_occupied_to.has(victim))
        });

        let mut king_on = [0; Square::COUNT];
        king_on[Square::NONE.index()] = king_on::NO_SQUARE;
        for square in Square::all(size) {
            king_on[square.index()] = if goals.contains(square) {
                king_on::GOAL
            } else {
                (u8::from(spec.exit_fort && square.is_on_rim(size)) * king_on::FORT_SITE)
                    | (u8::from(spec.throne_triangle && beside_throne(square)) * king_on::TRIANGLE_SITE)
                    | (u8::from(special.is_some()) * king_on::SPECIAL)
            };
        }

        let mut slides = [[Slide::NOWHERE; CELLS]; 3];
        for &piece in Piece::ALL {
            for (line, from) in Square::all(size).flat_map(Square::lines) {
                slides[piece as usize][line.cell(from)] =
                    zones.slide(piece.into(), line, from, spec.range[piece as usize], size);
            }
        }

        let may_enter = |piece: Taflman, square| {
            zones.may_stand(piece, square) && !zones.any(square, |zone| !zone.reentered_by.has(piece))
        };
        let mut tables = Tables {
            size,
            slides,
            king_on,
            goals,
            throne,
            ordinary: squares(&|square| taflmen.iter().all(|&man| may_enter(man, square))),
            may_stand: by_piece(&|piece, square| zones.may_stand(piece, square)),
            king_may_enter: squares(&|square| may_enter(Piece::King.into(), square)),
            hostile_empty,
            hostile_occupied,
            may_close: [SquareSet::EMPTY; 2],
            king_needs_four: squares(&|square| match (throne.contains(square), beside_throne(square)) {
                (true, _) => spec.taken_on_throne_by > 2,
                (_, true) => spec.taken_beside_throne_by > 2,
                _ => spec.taken_by > 2,
            }),
            shieldwall_ends: if spec.shieldwall && spec.shieldwall_against_corner { corners } else { SquareSet::EMPTY },
            king_is_hammer: matches!(spec.armed, Armed::Yes | Armed::Hammer),
            king_is_anvil,
            taken_on_edge: spec.taken_on_edge && spec.taken_by > 2,
            shieldwall: spec.shieldwall,
            encirclement: spec.encirclement,
            self_capture: spec.self_capture,
            linnaean_capture: spec.linnaean_capture,
            special,
        };
        tables.may_close = [Side::Attackers, Side::Defenders]
            .map(|victims| SquareSet(std::array::from_fn(|index| tables.closers(victims, Line::from_index(index)))));
        tables
    }

    fn closers(&self, victims: Side, line: Line) -> Places {
        if self.self_capture || (self.shieldwall && self.is_rim(line)) {
            return Places::ALL;
        }
        let hostile =
            |piece: Piece| self.hostile_empty[piece as usize][line] | self.hostile_occupied[piece as usize][line];
        let is_fronted = self.special.as_ref().is_some_and(|special| special.shieldwall_from_front);
        let past_rim = if is_fronted { !self.on_board() } else { Places::NONE };
        match victims {
            Side::Attackers => hostile(Piece::Attacker) | past_rim,
            Side::Defenders => {
                let throne = if self.linnaean_capture { self.throne[line] } else { Places::NONE };
                hostile(Piece::Defender) | hostile(Piece::King) | self.walls_against_king() | throne | past_rim
            }
        }
    }

    /// The squares that a piece may be found on; none if the game has no such piece.
    pub fn may_stand_of(&self, man: Taflman) -> Option<&SquareSet> {
        if !man.kind.is_special() {
            return Some(&self.may_stand[man.piece() as usize]);
        }
        let special = self.special.as_ref().filter(|special| special.men.contains(&man))?;
        Some(&special.movers[man.index()].may_stand)
    }

    /// The places of a line that are squares.
    #[inline]
    pub fn on_board(&self) -> Places {
        Places::range(1, self.size + 1)
    }

    /// The places off the board, where they count as a side of the king.
    #[inline]
    pub fn walls_against_king(&self) -> Places {
        if self.taken_on_edge { !self.on_board() } else { Places::NONE }
    }

    #[inline]
    pub fn is_rim(&self, line: Line) -> bool {
        line.number() == 1 || line.number() == self.size
    }

    /// Whether the rules treat every square and its image alike.
    pub fn has_symmetry(&self, symmetry: Symmetry) -> bool {
        let image = |square| symmetry.square(square, self.size);
        let sets = [&self.goals, &self.throne, &self.king_needs_four, &self.shieldwall_ends];
        let mut sets = sets.into_iter().chain(&self.hostile_empty).chain(&self.hostile_occupied);
        let limits = |slides: &[Slide; CELLS], mv: crate::Move| {
            let (line, from, to) = mv.path();
            let slide = slides[line.cell(from)];
            (slide.barred.contains(to), slide.no_stop.contains(to))
        };
        let moves = || {
            Square::all(self.size).flat_map(Square::lines).flat_map(|(line, from)| {
                (1..=self.size).filter(move |&to| to != from).map(move |to| crate::Move::along(line, from, to))
            })
        };
        sets.all(|set| Square::all(self.size).all(|square| set.contains(square) == set.contains(image(square))))
            && self.special.iter().all(|special| special.has_symmetry(symmetry, self.size, moves()))
            && moves().all(|mv| {
                self.slides.iter().all(|slides| limits(slides, mv) == limits(slides, symmetry.mv(mv, self.size)))
            })
    }
}
