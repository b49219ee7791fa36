//! Keys that do nothing, or that seldom do what was meant.

use super::Rules;
use super::spec::{Escape, Pieces, RepetitionResult, Spec};
use crate::kind::Taflman;
use crate::{Piece, Side};

impl Spec {
    /// Why a key makes no difference to the game, if it makes none.
    pub(super) fn why_idle(&self, key: &str, size: u8) -> Option<&'static str> {
        let has_throne = !self.throne_squares(size).is_empty();
        let is_edge = self.escape == Escape::Edge;
        let reaches_across = |piece: Piece| self.range[piece as usize] >= u16::from(size) - 1;
        match key {
            "throne.exists" => None,
            "throne.squares" => (!self.throne_exists).then_some("there is no throne"),
            "king.taken_beside_throne_by" | "king.taken_on_throne_by" if !has_throne => Some("there is no throne"),
            "throne_triangle" if self.throne_triangle && !has_throne => Some("there is no throne"),
            "linnaean_capture" if self.linnaean_capture && !has_throne => Some("there is no throne"),
            "exit_fort" if self.exit_fort && is_edge => Some("a king on the rim has escaped already"),
            "king.taken_on_edge" if self.taken_on_edge && is_edge => Some("a king on the rim has escaped already"),
            "king.taken_on_edge" if self.taken_on_edge && self.taken_by == 2 => {
                Some("it is for a king who needs four attackers")
            }
            "shieldwall_against_corner" if !self.shieldwall => Some("`shieldwall` is false"),
            "shieldwall_against_corner" if self.corner_squares(size).is_empty() => Some("the corners are ordinary"),
            "repetition.count" if self.repetition_result == RepetitionResult::Ignore => Some("repetition is ignored"),
            "king.range" if reaches_across(Piece::King) => Some("no move is longer"),
            "attackers.range" if reaches_across(Piece::Attacker) => Some("no move is longer"),
            "defenders.range" if reaches_across(Piece::Defender) => Some("no move is longer"),
            "shieldwall_from_front" if self.shieldwall_from_front && !self.shieldwall => Some("`shieldwall` is false"),
            _ => self.why_idle_for_special_men(key).or_else(|| self.why_idle_in_zone(key, size)),
        }
    }

    fn why_idle_for_special_men(&self, key: &str) -> Option<&'static str> {
        let is_about = |man: &Taflman| match key {
            "king.taken_by_commanders" => man.side == Side::Attackers && man.kind.is_officer(),
            _ => key == format!("{}.jump", man.kind.plural()) || key == format!("{}.range", man.key()),
        };
        let is_idle = Taflman::all().any(|man| is_about(&man)) && !self.taflmen().iter().any(is_about);
        is_idle.then_some("the board has no such piece")
    }

    fn why_idle_in_zone(&self, key: &str, size: u8) -> Option<&'static str> {
        let (name, field) = key.rsplit_once('.').filter(|(_, field)| *field != "squares")?;
        let (_, zone, squares) = self.placed_zones(size).into_iter().find(|zone| zone.0.eq_ignore_ascii_case(name))?;
        match (name, field) {
            ("throne", _) if squares.is_empty() => Some("there is no throne"),
            ("corners", _) if squares.is_empty() => {
                Some("with edge escape the corners are ordinary, unless `corners.squares` lists them")
            }
            _ if squares.is_empty() => Some("the zone has no `squares`"),
            (_, "stopped_on_by" | "reentered_by") if zone.crossed_by == Pieces::NONE => {
                Some("`crossed_by` lets no piece in")
            }
            _ => None,
        }
    }

    fn unlikely(&self, size: u8) -> Vec<String> {
        let mut warnings = Vec::new();
        let open = self.taken_by;
        let beside = self.taken_beside_throne_by;
        let on = self.taken_on_throne_by;
        if !self.throne_squares(size).is_empty() {
            if beside == 2 && open == 4 {
                warnings.push("the king is weaker beside the throne than in the open; set `king.taken_beside_throne_by` to 3 or 4");
            }
            if on == 2 && (open == 4 || beside > 2) {
                warnings.push("the king is weaker on the throne than off it; set `king.taken_on_throne_by` to 4");
            }
            if beside == 4 && self.throne.hostile_to.has(Piece::King) {
                warnings.push("`throne.hostile_to` has the king, but `king.taken_beside_throne_by` = 4 overrules that; set it to 3");
            }
        }
        let king_may = [self.corners.crossed_by, self.corners.stopped_on_by, self.corners.reentered_by];
        if self.escape == Escape::Corner && !king_may.iter().all(|pieces| pieces.has(Piece::King)) {
            warnings.push("the king can never escape, since the keys of `corners` keep him out");
        }
        if (1..10).contains(&self.quiet_limit) {
            warnings.push("a `quiet_limit` under 10 plies draws nearly every game; 0 is no limit");
        }
        warnings.into_iter().map(str::to_owned).collect()
    }

    /// Whether an idle key only restates what holds anyway, as a board with no throne may.
    fn restates(&self, key: &str) -> bool {
        match key {
            "king.taken_beside_throne_by" => self.taken_beside_throne_by == self.taken_by,
            "king.taken_on_throne_by" => self.taken_on_throne_by == self.taken_by,
            _ => false,
        }
    }
}

impl Rules {
    /// A warning for each key that was given and has no effect, and for each unlikely mix of keys.
    pub fn warnings(&self) -> Vec<String> {
        let (spec, size) = (&self.0.spec, self.size());
        let given = spec.given.iter().filter(|key| !spec.restates(key));
        let idle = given.filter_map(|key| Some(format!("`{key}` has no effect: {}", spec.why_idle(key, size)?)));
        idle.chain(spec.unlikely(size)).collect()
    }

    /// As [`Rules::to_toml`], without the keys that are at their defaults and have no effect.
    pub fn to_toml_for_editing(&self) -> String {
        let spec = &self.0.spec;
        let is_idle = |(key, _): &(String, String)| spec.why_idle(key, self.size()).is_some();
        let idle = Spec::default().entries().into_iter().filter(is_idle);
        idle.fold(self.to_toml(), |text, (key, value)| text.replace(&format!("\n{key} = {value}\n"), "\n"))
    }
}
