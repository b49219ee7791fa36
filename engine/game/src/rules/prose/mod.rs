//! The rules in force, in words for a player.

mod special;

use super::Rules;
use super::spec::{Armed, ByCommanders, Escape, Pieces, RepetitionResult, Spec, Zone};
use super::tables::Tables;
use crate::kind::Taflman;
use crate::square_set::SquareSet;
use crate::{Kind, Piece, Square};

fn list(items: Vec<String>) -> String {
    match items.split_last() {
        None => "nobody".to_owned(),
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
    }
}

struct Prose<'a> {
    spec: &'a Spec,
    tables: &'a Tables,
    king: &'static str,
}

impl Prose<'_> {
    fn name(&self, piece: Piece) -> String {
        if piece == Piece::King { format!("the {}", self.king) } else { format!("the {piece}") }
    }

    fn names(&self, pieces: Pieces) -> String {
        let mut listed: Vec<Taflman> = self.spec.taflmen().into_iter().filter(|&man| pieces.has(man)).collect();
        listed.sort_by_key(|man| man.piece());
        let is_whole = |piece| self.spec.taflmen().iter().all(|man| man.piece() != piece || listed.contains(man));
        let name =
            |man: &Taflman| if is_whole(man.piece()) { self.name(man.piece()) } else { format!("the {}", man.title()) };
        let mut names: Vec<String> = listed.iter().map(name).collect();
        names.dedup();
        list(names)
    }

    fn aim(&self) -> Vec<Option<String>> {
        let (spec, king) = (self.spec, self.king);
        let goal = if spec.escape == Escape::Edge { "any square on the edge" } else { "a corner" };
        vec![
            Some(format!("The defenders win when the {king} reaches {goal}. The attackers win by capturing the {king}.")),
            spec.exit_fort.then(|| format!("The defenders also win with a fort: the {king} on the edge, able to move, inside a wall that cannot be broken.")),
            spec.encirclement.then(|| "The attackers also win with an unbroken ring around every defending piece.".to_owned()),
            Some("A side that cannot move loses.".to_owned()),
        ]
    }

    fn moving(&self) -> Vec<Option<String>> {
        let range = |&piece: &Piece| match self.spec.range[piece as usize] {
            0 => None,
            1 => Some(format!("A move by {} is one square.", self.name(piece))),
            range => Some(format!("A move by {} is {range} squares at most.", self.name(piece))),
        };
        let general = format!(
            "The {} start. A piece slides along a row or a column over empty squares, like a rook.",
            self.spec.first
        );
        std::iter::once(Some(general)).chain(Piece::ALL.iter().map(range)).collect()
    }

    fn capturing(&self) -> Vec<Option<String>> {
        let (spec, king) = (self.spec, self.king);
        vec![
            Some("Move so that an enemy man is between two of your pieces, in a row or a column, and he is captured.".to_owned()),
            Some(match spec.self_capture {
                true => format!("A piece that stops between two enemies, the {king} too, is lost at once and captures nothing. Passing between them is safe."),
                false => "Moving in between two enemies is safe.".to_owned(),
            }),
            Some(match spec.armed {
                Armed::Yes => format!("The {king} captures as the men do."),
                Armed::No => format!("The {king} takes no part in captures."),
                Armed::Hammer => format!("The {king} captures by moving, but cannot be the piece that stands behind."),
                Armed::Anvil => format!("The {king} can be the piece that stands behind, but captures nothing by moving."),
            }),
            spec.shieldwall.then(|| format!("Two or more men in a row on the edge, each faced by an enemy, all fall when both ends of the row are closed{}.", if spec.shieldwall_against_corner { ", by a piece or a corner" } else { "" })),
            (spec.shieldwall && spec.shieldwall_from_front).then(|| "The last piece of such a trap may be one that faces the row.".to_owned()),
            spec.linnaean_capture.then(|| format!("With three attackers around the {king} on the throne, a defender on the fourth side can be captured against the {king}.")),
        ]
    }

    fn taking_the_king(&self) -> Vec<Option<String>> {
        let spec = self.spec;
        let king = self.king;
        let has_throne = self.spec.throne_exists;
        let by =
            |count| if count == 2 { "two attackers, on opposite sides" } else { "four attackers, one on each side" };
        let beside = match spec.taken_beside_throne_by {
            2 => "Beside the throne, two are enough.".to_owned(),
            3 => "Beside the throne it takes three, with the throne as the fourth side.".to_owned(),
            _ => "Beside the throne, the empty throne does not count as a side.".to_owned(),
        };
        let edge = if spec.taken_on_edge {
            "The edge counts as a side.".to_owned()
        } else if self.tables.special.as_ref().is_some_and(|special| special.by_commanders == ByCommanders::Yes) {
            format!("On the edge, ordinary men cannot capture the {king}.")
        } else {
            format!("On the edge, the {king} cannot be captured.")
        };
        let by_commanders = self.tables.special.as_ref().map_or(ByCommanders::No, |special| special.by_commanders);
        let commanders = "two commanders or knights on opposite sides, or one against a corner; not on the throne, and not against it";
        let triangle = spec.throne_triangle.then(|| format!("Beside the throne, the {king} is also lost when one attacker stands behind and two flank the throne, whoever moved last."));
        if by_commanders == ByCommanders::Only {
            return vec![
                Some(format!("It takes {commanders}. Other men cannot capture the {king} between them.")),
                triangle,
            ];
        }
        vec![
            Some(format!("In the open, it takes {}.", by(spec.taken_by))),
            (has_throne && spec.taken_beside_throne_by != spec.taken_by).then_some(beside),
            (has_throne && spec.taken_on_throne_by != spec.taken_by)
                .then(|| format!("On the throne it takes {}.", by(spec.taken_on_throne_by))),
            (spec.taken_by == 4).then_some(edge),
            (by_commanders == ByCommanders::Yes).then(|| format!("The {king} also falls to {commanders}.")),
            triangle,
        ]
    }

    /// Whether a hostile square can ever help against the king, who may be safe on every side of it.
    fn can_take_king_beside(&self, square: Square) -> bool {
        let tables = self.tables;
        square.neighbours().into_iter().any(|king| {
            let is_safe = tables.king_needs_four.contains(king) && king.is_on_rim(tables.size) && !tables.taken_on_edge;
            let falls_to_commander = tables
                .special
                .iter()
                .any(|special| special.by_commanders != ByCommanders::No && special.corners.contains(square));
            tables.may_stand[Piece::King as usize].contains(king)
                && !tables.goals.contains(king)
                && (!is_safe || falls_to_commander)
        })
    }

    /// Whom these squares help to capture, by a table of hostile squares.
    fn victims(&self, hostile: &[SquareSet; 3], squares: &[Square]) -> Pieces {
        Pieces::from_fn(|man| {
            let helps = |&square: &Square| {
                hostile[man.piece() as usize].contains(square)
                    && (man.kind != Kind::King || self.can_take_king_beside(square))
            };
            squares.iter().any(helps)
        })
    }

    fn zone(&self, key: &str, zone: &Zone, squares: &[Square]) -> Option<String> {
        let name = match key {
            "throne" => "The throne".to_owned(),
            "corners" => "The corners".to_owned(),
            _ => format!("The marked squares {}", list(squares.iter().map(Square::to_string).collect())),
        };
        let may_stop = Pieces::from_fn(|man| zone.stopped_on_by.has(man) && zone.crossed_by.has(man));
        let limit = |pieces: Pieces, action: &str| match pieces {
            Pieces::ALL => None,
            Pieces::NONE => Some(format!("nobody may {action}")),
            _ => Some(format!("only {} may {action}", self.names(pieces))),
        };
        let threat = |pieces: Pieces, state: &str| {
            (pieces != Pieces::NONE)
                .then(|| format!("when {state}, such a square helps to capture {}", self.names(pieces)))
        };
        let facts = [
            limit(may_stop, "stop there"),
            limit(zone.crossed_by, "pass over").filter(|_| zone.crossed_by != may_stop),
            limit(zone.reentered_by, "come in from outside"),
            threat(self.victims(&self.tables.hostile_empty, squares), "empty"),
            threat(self.victims(&self.tables.hostile_occupied, squares), "occupied"),
        ];
        let facts: Vec<String> = facts.into_iter().flatten().collect();
        (!squares.is_empty() && !facts.is_empty()).then(|| format!("{name}: {}.", facts.join("; ")))
    }

    fn long_games(&self) -> Vec<Option<String>> {
        let result = match self.spec.repetition_result {
            RepetitionResult::Ignore => None,
            RepetitionResult::Draw => Some("the game is drawn"),
            RepetitionResult::AttackersWin => Some("the attackers win"),
            RepetitionResult::MoverWins => Some("the side that brought it about wins"),
            RepetitionResult::MoverLoses => Some("the side that brought it about loses"),
        };
        let Spec { repetition_count, quiet_limit, .. } = self.spec;
        vec![
            result.map(|result| format!("When a position has come up {repetition_count} times, {result}.")),
            (*quiet_limit > 0).then(|| format!("After {quiet_limit} moves in all with no capture, the game is drawn.")),
        ]
    }
}

impl Rules {
    /// What players call the king: in `fidchell` and its offshoots, the Queen.
    #[doc(hidden)]
    pub fn king_title(&self) -> &'static str {
        if self.name().to_lowercase().starts_with("fidchell") { "Queen" } else { "king" }
    }

    /// How to play, as headings with their sentences. The wording may change in any release.
    pub fn how_to_play(&self) -> Vec<(String, Vec<String>)> {
        let prose = Prose { spec: &self.0.spec, tables: self.tables(), king: self.king_title() };
        let zones = prose
            .spec
            .placed_zones(self.size())
            .into_iter()
            .map(|(key, zone, squares)| prose.zone(&key, zone, &squares));
        let sections = [
            ("The aim".to_owned(), prose.aim()),
            ("Moving".to_owned(), prose.moving()),
            ("Capturing".to_owned(), prose.capturing()),
            (format!("Capturing the {}", prose.king), prose.taking_the_king()),
            ("Special pieces".to_owned(), prose.special_pieces()),
            ("Going berserk".to_owned(), prose.berserk()),
            ("Special squares".to_owned(), zones.collect()),
            ("Long games".to_owned(), prose.long_games()),
        ];
        let sections = sections
            .into_iter()
            .map(|(heading, sentences)| (heading, sentences.into_iter().flatten().collect::<Vec<_>>()));
        sections.filter(|(_, sentences)| !sentences.is_empty()).collect()
    }
}
