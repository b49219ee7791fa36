//! A variant's rules, checked and compiled.

mod builder;
mod keys;
mod opentafl;
mod prose;
pub(crate) mod spec;
pub(crate) mod special;
pub(crate) mod tables;
mod warnings;

use std::fmt;
use std::sync::Arc;

pub use builder::RulesBuilder;
use spec::{Escape, RepetitionResult, Spec};
use tables::Tables;

use crate::error::fail;
use crate::layout::Layout;
use crate::position::Probes;
use crate::{Error, Kind, Piece, Position, Side, Square, Symmetry, Winner};
use crate::{Line, Places};

/// Rules that can be played. Clones are cheap and share one copy.
///
/// Two sets of rules are equal when they play alike, whatever their names.
#[derive(Clone)]
pub struct Rules(Arc<Compiled>);

struct Compiled {
    tables: Tables,
    probes: Probes,
    spec: Spec,
    start: Layout,
    symmetries: Vec<Symmetry>,
}

impl Rules {
    /// A preset, by name.
    pub fn preset(name: &str) -> Result<Rules, Error> {
        RulesBuilder::preset(name)?.build()
    }

    /// Every preset, the default first.
    pub fn presets() -> impl Iterator<Item = Rules> {
        tafl_presets::PRESETS.iter().map(|preset| Rules::preset(preset.name).expect("the tests play every preset"))
    }

    /// The rules that [`Rules::to_toml`] wrote.
    pub fn from_toml(text: &str) -> Result<Rules, Error> {
        RulesBuilder::from_toml(text, "rules")?.build()
    }

    fn compile(spec: Spec) -> Result<Rules, Error> {
        let Some(start) = spec.board.clone() else { fail!("there is no `board`, and no `base` to take one from") };
        let size = start.size();
        if start.count(Piece::King) != 1 {
            fail!("the board needs one king (K), and has {}", start.count(Piece::King));
        }
        if start.count(Piece::Attacker) == 0 {
            fail!("the board has no attackers (t)");
        }
        if start.berserker.is_some() {
            fail!("a game cannot start in the middle of a berserker's run; take the `!` out of the board");
        }
        for (key, _, squares) in spec.placed_zones(size) {
            if let Some(square) = squares.iter().find(|square| !square.fits(size)) {
                fail!("`{key}.squares` has {square}, which is off the {size}x{size} board");
            }
        }
        if spec.escape == Escape::Corner && spec.corner_squares(size).is_empty() {
            fail!("the king escapes by a corner, but `corners.squares` is empty");
        }
        let tables = Tables::compile(&spec, size);
        let keeps_start = |symmetry: Symmetry| {
            start.pieces().all(|(square, piece)| start.piece_on(symmetry.square(square, size)) == Some(piece))
        };
        let symmetries =
            Symmetry::all().filter(|&symmetry| keeps_start(symmetry) && tables.has_symmetry(symmetry)).collect();
        let rules = Rules(Arc::new(Compiled { tables, probes: Probes::new(size), spec, start, symmetries }));
        match Position::start(&rules).ending() {
            Some(ending) => fail!("the game is over before it starts: the {} win ({})", ending.winner, ending.reason),
            None => Ok(rules),
        }
    }

    /// A builder that starts from these rules.
    pub fn to_builder(&self) -> RulesBuilder {
        RulesBuilder(Spec { given: Default::default(), ..self.0.spec.clone() })
    }

    /// A rules file that needs no `base`. It is in the oldest format that can hold these rules.
    pub fn to_toml(&self) -> String {
        let lines: String = self.0.spec.entries().iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        format!("format = {}\n{lines}", if self.0.spec.fits_format_1() { 1 } else { builder::FORMAT })
    }

    /// The OpenTafl rules string for these rules, with a warning for each way in which its
    /// repetition or quiet limit differs. Any other difference is an error.
    pub fn to_opentafl(&self) -> Result<(String, Vec<String>), Error> {
        opentafl::write(self)
    }

    /// The OpenTafl rules string that comes nearest to these rules, whatever differs.
    pub fn nearest_opentafl(&self) -> String {
        opentafl::nearest(self)
    }

    /// What tables call the variant.
    pub fn name(&self) -> &str {
        &self.0.spec.name
    }

    /// The number of ranks, and of files.
    #[inline]
    pub fn size(&self) -> u8 {
        self.0.tables.size
    }

    /// Who starts.
    pub fn first(&self) -> Side {
        self.0.spec.first
    }

    /// The symmetries that both the rules and the set-up have, the identity first.
    pub fn symmetries(&self) -> &[Symmetry] {
        &self.0.symmetries
    }

    /// The places on a line where the king wins.
    #[inline]
    pub fn goals(&self, line: Line) -> Places {
        self.0.tables.goals[line]
    }

    /// Whether the king wins on this square.
    pub fn is_goal(&self, square: Square) -> bool {
        self.0.tables.goals.contains(square)
    }

    /// Whether the king wins anywhere on the rim.
    pub fn escapes_by_edge(&self) -> bool {
        self.0.spec.escape == Escape::Edge
    }

    /// Whether it has special men, jumps, berserk moves, or shieldwalls closed from the front.
    #[inline]
    pub fn has_special_play(&self) -> bool {
        self.0.tables.special.is_some()
    }

    /// Whether a piece that captures can move again, so that a side may move twice running.
    pub fn has_berserk_moves(&self) -> bool {
        self.0.spec.berserk != spec::Berserk::No
    }

    /// The commanders, knights, mercenaries and guards that its games can have.
    pub fn special_men(&self) -> Vec<(Side, Kind)> {
        self.0.tables.special.iter().flat_map(|special| &special.men).map(|man| (man.side, man.kind)).collect()
    }

    /// Whether this square is the throne.
    pub fn is_throne(&self, square: Square) -> bool {
        self.0.tables.throne.contains(square)
    }

    /// Whether the square bars or threatens any piece.
    pub fn is_special(&self, square: Square) -> bool {
        let tables = &self.0.tables;
        !tables.ordinary.contains(square) || tables.hostile_empty.iter().any(|set| set.contains(square))
    }

    /// Whether two attackers are enough to take the king on this square.
    #[inline]
    pub fn king_falls_to_two(&self, square: Square) -> bool {
        !self.0.tables.king_needs_four.contains(square)
    }

    /// Who wins when `mover` completes a repetition; none if repetition is ignored.
    #[inline]
    pub fn repetition_winner(&self, mover: Side) -> Option<Winner> {
        match self.0.spec.repetition_result {
            RepetitionResult::Ignore => None,
            RepetitionResult::Draw => Some(Winner::Draw),
            RepetitionResult::AttackersWin => Some(Winner::Attackers),
            RepetitionResult::MoverWins => Some(mover.into()),
            RepetitionResult::MoverLoses => Some((!mover).into()),
        }
    }

    /// How often a position must come up to be a repetition.
    #[inline]
    pub fn repetition_count(&self) -> usize {
        self.0.spec.repetition_count.into()
    }

    /// How many plies without a capture draw the game.
    #[inline]
    pub fn quiet_limit(&self) -> Option<usize> {
        (self.0.spec.quiet_limit > 0).then_some(self.0.spec.quiet_limit.into())
    }

    /// Whether the two differ at most in name, first move, repetition and quiet limit, so that a
    /// position is worth about the same in both.
    pub fn same_board_game(&self, other: &Rules) -> bool {
        self.0.start == other.0.start && self.0.tables == other.0.tables
    }

    /// The keys, other than the name, that the two set differently.
    pub fn differing_keys(&self, other: &Rules) -> Vec<String> {
        let ours = self.0.spec.entries();
        let theirs = other.0.spec.entries();
        let mut keys: Vec<String> = Vec::new();
        for entry in ours.iter().chain(&theirs).filter(|entry| !(ours.contains(entry) && theirs.contains(entry))) {
            let key = if entry.0.starts_with("zones.") { "zones" } else { &entry.0 };
            if key != "name" && keys.iter().all(|listed| listed != key) {
                keys.push(key.to_owned());
            }
        }
        keys
    }

    #[inline]
    pub(crate) fn tables(&self) -> &Tables {
        &self.0.tables
    }

    #[inline]
    pub(crate) fn probes(&self) -> &Probes {
        &self.0.probes
    }

    pub(crate) fn start(&self) -> &Layout {
        &self.0.start
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Rules) -> bool {
        let over_time = |spec: &Spec| {
            let count = if spec.repetition_result == RepetitionResult::Ignore { 0 } else { spec.repetition_count };
            (spec.first, spec.repetition_result, count, spec.quiet_limit)
        };
        Arc::ptr_eq(&self.0, &other.0)
            || (self.same_board_game(other) && over_time(&self.0.spec) == over_time(&other.0.spec))
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rules({})", self.name())
    }
}

impl serde::Serialize for Rules {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_toml().parse::<toml::Table>().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Rules {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Rules, D::Error> {
        Rules::from_toml(&toml::Table::deserialize(deserializer)?.to_string()).map_err(serde::de::Error::custom)
    }
}
