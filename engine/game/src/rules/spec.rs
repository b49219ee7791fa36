//! A variant as plain data, before it is checked and compiled.

use std::collections::{BTreeMap, BTreeSet};

use strum::{Display, IntoStaticStr, VariantArray};

use crate::kind::Taflman;
use crate::layout::Layout;
use crate::{Kind, Piece, Side, Square};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Escape {
    Corner,
    Edge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Armed {
    Yes,
    No,
    Hammer,
    Anvil,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum RepetitionResult {
    Ignore,
    Draw,
    AttackersWin,
    MoverWins,
    MoverLoses,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Jump {
    No,
    /// Only from or onto a special square.
    Restricted,
    Yes,
    Capture,
}

/// What a piece does after it has captured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Berserk {
    No,
    MayCapture,
    MustCapture,
    MustMoveIfItCanCapture,
    MustMove,
}

/// Whether two commanders take the king, and whether anything else then does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum ByCommanders {
    No,
    Yes,
    Only,
}

/// Some kinds of piece: a bit for each [`Taflman::index`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pieces(u16);

impl Pieces {
    pub const NONE: Pieces = Pieces(0);
    pub const ALL: Pieces = Pieces(Pieces::MEN.0 | Pieces::KING.0);
    pub const MEN: Pieces = Pieces(0b110111_110111);
    pub const KING: Pieces = Pieces(0b001000_000000);

    pub fn from_fn(is_in: impl Fn(Taflman) -> bool) -> Pieces {
        Pieces(Taflman::all().filter(|&man| is_in(man)).map(|man| 1 << man.index()).sum())
    }

    pub fn has(self, man: impl Into<Taflman>) -> bool {
        self.0 >> man.into().index() & 1 != 0
    }

    /// Whether it treats every kind of this piece as it does the ordinary one.
    pub fn is_whole(self, piece: Piece) -> bool {
        Taflman::all().filter(|man| man.piece() == piece).all(|man| self.has(man) == self.has(piece))
    }
}

/// Special squares: the throne, the corners, a camp.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Zone {
    /// Unset, the throne and the corners take their usual places.
    pub squares: Option<Vec<Square>>,
    pub crossed_by: Pieces,
    pub stopped_on_by: Pieces,
    pub reentered_by: Pieces,
    pub hostile_to: Pieces,
    pub hostile_when_occupied_to: Pieces,
}

impl Default for Zone {
    fn default() -> Zone {
        Zone {
            squares: None,
            crossed_by: Pieces::ALL,
            stopped_on_by: Pieces::ALL,
            reentered_by: Pieces::ALL,
            hostile_to: Pieces::NONE,
            hostile_when_occupied_to: Pieces::NONE,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Spec {
    pub name: String,
    pub board: Option<Layout>,
    pub first: Side,
    pub escape: Escape,
    pub armed: Armed,
    pub taken_by: u16,
    pub taken_beside_throne_by: u16,
    pub taken_on_throne_by: u16,
    pub taken_on_edge: bool,
    /// By piece; 0 is no limit.
    pub range: [u16; 3],
    /// By [`Taflman::index`], for special men. Unset, it is that of the side's other men.
    pub special_range: [Option<u16>; Taflman::COUNT],
    /// By kind.
    pub jump: [Jump; 6],
    pub berserk: Berserk,
    pub taken_by_commanders: ByCommanders,
    pub shieldwall_from_front: bool,
    pub throne_exists: bool,
    pub throne: Zone,
    pub corners: Zone,
    pub zones: BTreeMap<String, Zone>,
    pub shieldwall: bool,
    pub shieldwall_against_corner: bool,
    pub exit_fort: bool,
    pub encirclement: bool,
    pub self_capture: bool,
    pub throne_triangle: bool,
    pub linnaean_capture: bool,
    pub repetition_result: RepetitionResult,
    pub repetition_count: u16,
    pub quiet_limit: u16,
    /// The keys that the user chose, in lower case.
    pub given: BTreeSet<String>,
}

impl Default for Spec {
    fn default() -> Spec {
        Spec {
            name: String::new(),
            board: None,
            first: Side::Attackers,
            escape: Escape::Corner,
            armed: Armed::Yes,
            taken_by: 4,
            taken_beside_throne_by: 3,
            taken_on_throne_by: 4,
            taken_on_edge: false,
            range: [0; 3],
            special_range: [None; Taflman::COUNT],
            jump: [Jump::No, Jump::Yes, Jump::Capture, Jump::No, Jump::No, Jump::No],
            berserk: Berserk::No,
            taken_by_commanders: ByCommanders::Yes,
            shieldwall_from_front: false,
            throne_exists: true,
            throne: Zone { stopped_on_by: Pieces::KING, hostile_to: Pieces::MEN, ..Zone::default() },
            corners: Zone {
                crossed_by: Pieces::KING,
                stopped_on_by: Pieces::KING,
                hostile_to: Pieces::ALL,
                ..Zone::default()
            },
            zones: BTreeMap::new(),
            shieldwall: false,
            shieldwall_against_corner: true,
            exit_fort: false,
            encirclement: true,
            self_capture: false,
            throne_triangle: false,
            linnaean_capture: false,
            repetition_result: RepetitionResult::AttackersWin,
            repetition_count: 3,
            quiet_limit: 0,
            given: BTreeSet::new(),
        }
    }
}

pub(crate) fn centre(size: u8) -> Square {
    Square::new(size / 2 + 1, size / 2 + 1)
}

pub(crate) fn board_corners(size: u8) -> Vec<Square> {
    vec![Square::new(1, 1), Square::new(size, 1), Square::new(1, size), Square::new(size, size)]
}

impl Spec {
    /// Every kind of piece that a game can have. A mercenary can be on either side.
    pub fn taflmen(&self) -> Vec<Taflman> {
        let set_up: Vec<Taflman> = self.board.iter().flat_map(Layout::pieces).map(|(_, man)| man).collect();
        let is_like = |man: Taflman, other: &Taflman| man == *other || [man.kind, other.kind] == [Kind::Mercenary; 2];
        Taflman::all().filter(|&man| !man.kind.is_special() || set_up.iter().any(|other| is_like(man, other))).collect()
    }

    pub fn special_men(&self) -> Vec<Taflman> {
        self.taflmen().into_iter().filter(|man| man.kind.is_special()).collect()
    }

    pub fn range_of(&self, man: Taflman) -> u16 {
        self.special_range[man.index()].unwrap_or(self.range[man.piece() as usize])
    }

    pub fn throne_squares(&self, size: u8) -> Vec<Square> {
        if !self.throne_exists {
            return Vec::new();
        }
        self.throne.squares.clone().unwrap_or_else(|| vec![centre(size)])
    }

    pub fn corner_squares(&self, size: u8) -> Vec<Square> {
        let usual = || if self.escape == Escape::Corner { board_corners(size) } else { Vec::new() };
        self.corners.squares.clone().unwrap_or_else(usual)
    }

    /// Every zone with its key and its squares.
    pub fn placed_zones(&self, size: u8) -> Vec<(String, &Zone, Vec<Square>)> {
        let mut placed = vec![
            ("throne".to_owned(), &self.throne, self.throne_squares(size)),
            ("corners".to_owned(), &self.corners, self.corner_squares(size)),
        ];
        for (name, zone) in &self.zones {
            placed.push((format!("zones.{name}"), zone, zone.squares.clone().unwrap_or_default()));
        }
        placed
    }
}
