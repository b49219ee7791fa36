//! Reading a rules string.

use std::collections::BTreeMap;

use super::*;
use crate::error::{excerpt, fail};
use crate::kind::Taflman;
use crate::layout::Layout;
use crate::rules::spec::{ByCommanders, Pieces, Spec, Zone, board_corners};
use crate::{Error, Piece, Square};

/// The entries of a rules string that have not been read yet, and the kinds of piece that its board has.
struct Entries<'a> {
    unread: BTreeMap<&'a str, &'a str>,
    taflmen: Vec<Taflman>,
}

impl Entries<'_> {
    /// The first of `choices` is the default.
    fn choice<T: Copy>(&mut self, key: &str, choices: &[(&str, T)]) -> Result<T, Error> {
        let code = self.unread.remove(key).unwrap_or(choices[0].0);
        match choices.iter().find(|(known, _)| *known == code) {
            Some(&(_, value)) => Ok(value),
            None => fail!(
                "`{key}:{}` should be one of {}",
                excerpt(code),
                choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    fn letters(&mut self, key: &str, default: &str) -> Result<String, Error> {
        let letters = self.unread.remove(key).unwrap_or(default);
        if !letters.chars().all(|letter| "tcnkmgTCNKMG".contains(letter)) {
            fail!("`{key}:{}` should list pieces, such as tTK", excerpt(letters));
        }
        Ok(letters.to_owned())
    }

    /// A kind that the board lacks goes with the ordinary men, so that ordinary rules stay ordinary.
    fn pieces(&mut self, key: &str, default: &str) -> Result<Pieces, Error> {
        let letters = self.letters(key, default)?;
        let letter = |man: Taflman| if self.taflmen.contains(&man) { man.letter() } else { man.piece().letter() };
        Ok(Pieces::from_fn(|man| letters.contains(letter(man))))
    }

    /// Every piece is threatened by whatever threatens its side's ordinary men.
    fn victims(&mut self, key: &str, default: &str) -> Result<Pieces, Error> {
        let letters = self.letters(key, default)?;
        Ok(Pieces::from_fn(|man| letters.contains(man.side.man().letter())))
    }

    fn zone(&mut self, key: &str, [pass, stop, hostile]: [&str; 3]) -> Result<Zone, Error> {
        let read_squares = |list: &str| {
            list.split(',').filter(|text| !text.is_empty()).map(str::parse).collect::<Result<Vec<Square>, _>>()
        };
        let squares = self.unread.remove(key).filter(|&list| list != "default").map(read_squares).transpose();
        let hostile = self.victims(&format!("{key}h"), hostile)?;
        Ok(Zone {
            squares: squares.map_err(|error| error.at(format_args!("`{key}`")))?,
            crossed_by: self.pieces(&format!("{key}p"), pass)?,
            stopped_on_by: self.pieces(&format!("{key}s"), stop)?,
            reentered_by: self.pieces(&format!("{key}re"), ALL_BUT_GUARDS)?,
            hostile_to: hostile,
            hostile_when_occupied_to: hostile,
        })
    }

    fn board(&mut self) -> Result<Layout, Error> {
        let board: Layout = match (self.unread.remove("starti"), self.unread.remove("start")) {
            (Some(inverted), _) => inverted.parse().map(Layout::upside_down)?,
            (_, Some(record)) => record.parse()?,
            _ => fail!("there is no `start:` entry"),
        };
        if self.unread.remove("dim") != Some(&board.size().to_string()) {
            fail!("the start position needs `dim:{}`", board.size());
        }
        Ok(board)
    }

    /// By [`Taflman::index`].
    fn ranges(&mut self) -> Result<[u16; Taflman::COUNT], Error> {
        let list = self.unread.remove("spd").unwrap_or("-1");
        let speed = |text: &str| match text.parse::<i32>() {
            Ok(-1 | 19..) => Some(0),
            Ok(speed @ 1..) => Some(speed as u16),
            _ => None,
        };
        let speeds: Option<Vec<u16>> = list.split(',').filter(|text| !text.is_empty()).map(speed).collect();
        match speeds.unwrap_or_default().as_slice() {
            &[all] => Ok([all; Taflman::COUNT]),
            // Older strings stop each side's list before the guards, or before the mercenaries.
            each if [2, 8, 10, 12].contains(&each.len()) => Ok(std::array::from_fn(|index| {
                let side = index / Kind::ALL.len();
                let kind = index % Kind::ALL.len();
                let speeds = &each[side * each.len() / 2..][..each.len() / 2];
                *speeds.get(kind).unwrap_or(&speeds[0])
            })),
            _ => fail!("`spd:{}` should be 1, 2, 8, 10 or 12 speeds, each -1 or above 0", excerpt(list)),
        }
    }

    fn special_play(&mut self, spec: &mut Spec, ranges: [u16; Taflman::COUNT]) -> Result<(), Error> {
        spec.berserk = self.choice("ber", &BERSERK)?;
        spec.shieldwall_from_front = !self.choice("swf", &YES_NO)? && spec.shieldwall;
        self.choice("gj", &jumps(Jump::No))?;
        for (key, kind) in JUMPERS {
            let jump = self.choice(key, &jumps(spec.jump[kind as usize]))?;
            if self.taflmen.iter().any(|man| man.kind == kind) {
                spec.jump[kind as usize] = jump;
            }
        }
        for man in spec.special_men() {
            spec.special_range[man.index()] = Some(ranges[man.index()]).filter(|&range| range != spec.range_of(man));
            if man.side == Side::Attackers && man.kind.is_officer() {
                let is_strong = spec.taken_on_throne_by == 4 && !spec.taken_on_edge;
                spec.taken_by_commanders = if is_strong { ByCommanders::Only } else { ByCommanders::No };
            }
        }
        Ok(())
    }
}

pub fn read(text: &str) -> Result<Spec, Error> {
    // OpenTafl prints a rules string as the command that sends it.
    let text = text.trim_start().strip_prefix("rules").map_or(text, |rest| rest.trim_start_matches(':'));
    let entries = text.split_whitespace().map(|entry| entry.split_once(':').unwrap_or((entry, "")));
    let mut entries = Entries { unread: entries.collect(), taflmen: Vec::new() };
    let board = entries.board()?;
    entries.taflmen = Spec { board: Some(board.clone()), ..Spec::default() }.taflmen();

    let mut throne = entries.zone("cen", THRONE)?;
    throne.hostile_to = entries.victims("cenhe", "tT")?;
    let mut corners = entries.zone("cor", CORNERS)?;
    corners.squares.get_or_insert_with(|| board_corners(board.size()));
    let mut zones = BTreeMap::from([
        ("attacker_forts".to_owned(), entries.zone("afor", ATTACKER_FORTS)?),
        ("defender_forts".to_owned(), entries.zone("dfor", DEFENDER_FORTS)?),
    ]);
    zones.retain(|_, zone| zone.squares.as_ref().is_some_and(|squares| !squares.is_empty()));

    let (taken_by, near_throne, taken_on_edge) = entries.choice("ks", &STRENGTH)?;
    let (shieldwall, shieldwall_against_corner) = entries.choice("sw", &SHIELDWALL)?;
    let ranges = entries.ranges()?;
    let mut spec = Spec {
        board: Some(board),
        first: entries.choice("atkf", &FIRST)?,
        escape: entries.choice("esc", &ESCAPE)?,
        armed: entries.choice("ka", &ARMED)?,
        taken_by,
        taken_beside_throne_by: if near_throne == 4 && throne.hostile_to.has(Piece::King) { 3 } else { near_throne },
        taken_on_throne_by: near_throne,
        taken_on_edge,
        range: std::array::from_fn(|piece| ranges[Taflman::from(Piece::ALL[piece]).index()]),
        throne_exists: throne.squares.as_ref().is_none_or(|squares| !squares.is_empty()),
        throne,
        corners,
        zones,
        shieldwall,
        shieldwall_against_corner,
        exit_fort: entries.choice("efe", &NO_YES)?,
        encirclement: entries.choice("surf", &YES_NO)?,
        linnaean_capture: entries.choice("linc", &NO_YES)?,
        repetition_result: entries.choice("tfr", &REPETITION)?,
        ..Spec::default()
    };
    entries.special_play(&mut spec, ranges)?;
    spec.set("name", &entries.unread.remove("name").filter(|name| !name.is_empty()).unwrap_or("opentafl").into())?;
    match entries.unread.keys().next() {
        Some(key) => fail!("unknown entry `{}`", excerpt(key)),
        None => Ok(spec),
    }
}
