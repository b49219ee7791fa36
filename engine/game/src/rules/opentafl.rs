//! OpenTafl's rules strings. Where its program and its specification differ, this follows the
//! program, which wrote the files that people have.

use std::collections::BTreeMap;

use super::Rules;
use super::spec::{Armed, Escape, Pieces, RepetitionResult, Spec, Zone, board_corners, centre};
use crate::error::{excerpt, fail};
use crate::layout::Layout;
use crate::{Error, Piece, Side, Square};

const EVERYONE: &str = "tTK";
const ARMED: [(&str, Armed); 4] = [("y", Armed::Yes), ("n", Armed::No), ("h", Armed::Hammer), ("a", Armed::Anvil)];
const ESCAPE: [(&str, Escape); 2] = [("c", Escape::Corner), ("e", Escape::Edge)];
const FIRST: [(&str, Side); 2] = [("y", Side::Attackers), ("n", Side::Defenders)];
const NO_YES: [(&str, bool); 2] = [("n", false), ("y", true)];
const YES_NO: [(&str, bool); 2] = [("y", true), ("n", false)];
const REPETITION: [(&str, RepetitionResult); 4] = [
    ("d", RepetitionResult::Draw),
    ("i", RepetitionResult::Ignore),
    ("w", RepetitionResult::MoverLoses),
    ("l", RepetitionResult::MoverWins),
];
/// Whether there are shieldwalls, and whether a corner ends one.
const SHIELDWALL: [(&str, (bool, bool)); 3] = [("n", (false, true)), ("w", (true, false)), ("s", (true, true))];
/// The attackers needed in the open and near the throne, and whether the edge counts as one.
const STRENGTH: [(&str, (u16, u16, bool)); 6] = [
    ("s", (4, 4, false)),
    ("c", (2, 4, false)),
    ("m", (4, 4, true)),
    ("w", (2, 2, false)),
    ("y", (4, 4, false)),
    ("n", (2, 2, false)),
];

/// The entries of a rules string that have not been read yet.
struct Entries<'a>(BTreeMap<&'a str, &'a str>);

impl Entries<'_> {
    /// The first of `choices` is the default.
    fn choice<T: Copy>(&mut self, key: &str, choices: &[(&str, T)]) -> Result<T, Error> {
        let code = self.0.remove(key).unwrap_or(choices[0].0);
        match choices.iter().find(|(known, _)| *known == code) {
            Some(&(_, value)) => Ok(value),
            None => fail!(
                "`{key}:{}` should be one of {}",
                excerpt(code),
                choices.iter().map(|choice| choice.0).collect::<Vec<_>>().join(", ")
            ),
        }
    }

    fn pieces(&mut self, key: &str, default: &str) -> Result<Pieces, Error> {
        let letters = self.0.remove(key).unwrap_or(default);
        if !letters.chars().all(|letter| "tcnkmgTCNKMG".contains(letter)) {
            fail!("`{key}:{}` should list pieces, such as tTK", excerpt(letters));
        }
        Ok(Pieces(['t', 'T', 'K'].map(|letter| letters.contains(letter))))
    }

    /// The king is threatened by whatever threatens his men.
    fn victims(&mut self, key: &str, default: &str) -> Result<Pieces, Error> {
        let Pieces([attackers, defenders, _]) = self.pieces(key, default)?;
        Ok(Pieces([attackers, defenders, defenders]))
    }

    fn zone(&mut self, key: &str, [pass, stop, hostile]: [&str; 3]) -> Result<Zone, Error> {
        let read_squares = |list: &str| {
            list.split(',').filter(|text| !text.is_empty()).map(str::parse).collect::<Result<Vec<Square>, _>>()
        };
        let squares = self.0.remove(key).filter(|&list| list != "default").map(read_squares).transpose();
        let hostile = self.victims(&format!("{key}h"), hostile)?;
        Ok(Zone {
            squares: squares.map_err(|error| error.at(format_args!("`{key}`")))?,
            crossed_by: self.pieces(&format!("{key}p"), pass)?,
            stopped_on_by: self.pieces(&format!("{key}s"), stop)?,
            reentered_by: self.pieces(&format!("{key}re"), EVERYONE)?,
            hostile_to: hostile,
            hostile_when_occupied_to: hostile,
        })
    }

    fn board(&mut self) -> Result<Layout, Error> {
        let board: Layout = match (self.0.remove("starti"), self.0.remove("start")) {
            (Some(inverted), _) => inverted.parse().map(Layout::upside_down)?,
            (_, Some(record)) => record.parse()?,
            _ => fail!("there is no `start:` entry"),
        };
        if self.0.remove("dim") != Some(&board.size().to_string()) {
            fail!("the start position needs `dim:{}`", board.size());
        }
        Ok(board)
    }

    fn ranges(&mut self) -> Result<[u16; 3], Error> {
        let list = self.0.remove("spd").unwrap_or("-1");
        let speed = |text: &str| match text.parse::<i32>() {
            Ok(-1 | 19..) => Some(0),
            Ok(speed @ 1..) => Some(speed as u16),
            _ => None,
        };
        let speeds: Option<Vec<u16>> = list.split(',').filter(|text| !text.is_empty()).map(speed).collect();
        match speeds.unwrap_or_default().as_slice() {
            &[all] => Ok([all; 3]),
            &[attackers, defenders] => Ok([attackers, defenders, defenders]),
            each if [8, 10, 12].contains(&each.len()) => Ok([each[0], each[each.len() / 2], each[each.len() / 2 + 3]]),
            _ => fail!("`spd:{}` should be 1, 2, 8, 10 or 12 speeds, each -1 or above 0", excerpt(list)),
        }
    }

    fn refuse_unless(&mut self, key: &str, plain: &str, what: &str) -> Result<(), Error> {
        match self.0.remove(key) {
            Some(value) if value != plain => {
                fail!("`{key}:{}` asks for {what}, which tafl does not play", excerpt(value))
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn read(text: &str) -> Result<Spec, Error> {
    // OpenTafl prints a rules string as the command that sends it.
    let text = text.trim_start().strip_prefix("rules").map_or(text, |rest| rest.trim_start_matches(':'));
    let mut entries =
        Entries(text.split_whitespace().map(|entry| entry.split_once(':').unwrap_or((entry, ""))).collect());
    entries.refuse_unless("ber", "n", "Berserk moves")?;
    entries.refuse_unless("kj", "n", "a jumping king (Berserk)")?;
    entries.refuse_unless("swf", "y", "shieldwalls closed from the front")?;
    // These govern special pieces, and a board that has one is refused.
    entries.0.retain(|key, _| !["nj", "cj", "mj", "gj"].contains(key));

    let board = entries.board()?;
    let mut throne = entries.zone("cen", [EVERYONE, "K", "t"])?;
    throne.hostile_to = entries.victims("cenhe", EVERYONE)?;
    let mut corners = entries.zone("cor", ["K", "K", EVERYONE])?;
    corners.squares.get_or_insert_with(|| board_corners(board.size()));
    let mut zones = BTreeMap::from([
        ("attacker_forts".to_owned(), entries.zone("afor", [EVERYONE, EVERYONE, "TK"])?),
        ("defender_forts".to_owned(), entries.zone("dfor", [EVERYONE, "TK", "t"])?),
    ]);
    zones.retain(|_, zone| zone.squares.as_ref().is_some_and(|squares| !squares.is_empty()));

    let (taken_by, near_throne, taken_on_edge) = entries.choice("ks", &STRENGTH)?;
    let (shieldwall, shieldwall_against_corner) = entries.choice("sw", &SHIELDWALL)?;
    let mut spec = Spec {
        board: Some(board),
        first: entries.choice("atkf", &FIRST)?,
        escape: entries.choice("esc", &ESCAPE)?,
        armed: entries.choice("ka", &ARMED)?,
        taken_by,
        taken_beside_throne_by: if near_throne == 4 && throne.hostile_to.has(Piece::King) { 3 } else { near_throne },
        taken_on_throne_by: near_throne,
        taken_on_edge,
        range: entries.ranges()?,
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
    spec.set("name", &entries.0.remove("name").filter(|name| !name.is_empty()).unwrap_or("opentafl").into())?;
    match entries.0.keys().next() {
        Some(key) => fail!("unknown entry `{}`", excerpt(key)),
        None => Ok(spec),
    }
}

/// Writes the nearest rules string, then reads it back to see what was lost.
pub(super) fn write(rules: &Rules) -> Result<(String, Vec<String>), Error> {
    let text = nearest(rules);
    let written = read(&text).and_then(Rules::compile)?;
    let spec = &rules.0.spec;
    if !rules.same_board_game(&written) {
        // Only keys that matter: taking the string's value for them changes the game.
        let matters = |key: &String| {
            let Some((_, value)) = written.0.spec.entries().into_iter().find(|entry| entry.0 == *key) else {
                return true;
            };
            let mut changed = rules.to_builder();
            !(changed.set(key, &value).is_ok() && changed.build().is_ok_and(|changed| changed.same_board_game(rules)))
        };
        let keys: Vec<String> = rules.differing_keys(&written).into_iter().filter(matters).collect();
        fail!("OpenTafl has no rules string for {}: the nearest differs in {}", rules.name(), keys.join(", "));
    }
    let mut warnings = Vec::new();
    let theirs = written.0.spec.repetition_result;
    if theirs != spec.repetition_result || (spec.repetition_count != 3 && theirs != RepetitionResult::Ignore) {
        warnings.push(format!(
            "repetition differs: {} at occurrence {} here, {theirs} at occurrence 3 in OpenTafl",
            spec.repetition_result, spec.repetition_count
        ));
    } else if theirs == RepetitionResult::Ignore {
        warnings.push("repetition differs: it is ignored here, but OpenTafl 0.4.8 loads `tfr:i` as a draw".to_owned());
    }
    if spec.quiet_limit > 0 {
        warnings.push(format!("OpenTafl has no quiet limit; here it is {} plies", spec.quiet_limit));
    }
    Ok((text, warnings))
}

/// An entry, unless it would give the default or the value has no code.
fn entry<T: PartialEq>(key: &str, choices: &[(&str, T)], value: T) -> Option<String> {
    let index = choices.iter().position(|choice| choice.1 == value)?;
    (index > 0).then(|| format!("{key}:{}", choices[index].0))
}

fn letters(pieces: Pieces) -> String {
    Piece::ALL.iter().filter(|&&piece| pieces.has(piece)).map(|piece| piece.letter()).collect()
}

fn zone_entries(
    key: &str,
    zone: &Zone,
    squares: &[Square],
    usual: &[Square],
    [pass, stop, hostile]: [&str; 3],
) -> Vec<String> {
    let mut entries = Vec::new();
    if squares != usual {
        entries.push(format!("{key}:{}", squares.iter().map(|square| format!("{square},")).collect::<String>()));
    }
    let victims = if key == "cen" { zone.hostile_when_occupied_to } else { zone.hostile_to };
    for (suffix, pieces, default) in [
        ("p", zone.crossed_by, pass),
        ("s", zone.stopped_on_by, stop),
        ("h", victims, hostile),
        ("re", zone.reentered_by, EVERYONE),
    ] {
        if !squares.is_empty() && letters(pieces) != default {
            entries.push(format!("{key}{suffix}:{}", letters(pieces)));
        }
    }
    entries
}

pub(super) fn nearest(rules: &Rules) -> String {
    let (spec, size) = (&rules.0.spec, rules.size());
    let name: String = spec.name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' }).collect();
    let throne = spec.throne_squares(size);
    let near_throne = if throne.is_empty() || spec.taken_by == 4 { spec.taken_by } else { spec.taken_on_throne_by };
    let repetition = match spec.repetition_result {
        RepetitionResult::AttackersWin => RepetitionResult::MoverLoses,
        result => result,
    };
    let mut entries = vec![format!("dim:{size}"), format!("name:{name}")];
    entries.extend(
        [
            entry("esc", &ESCAPE, spec.escape),
            entry("surf", &YES_NO, spec.encirclement),
            entry("atkf", &FIRST, spec.first),
            entry("tfr", &REPETITION, repetition),
            entry("ka", &ARMED, spec.armed),
            entry("ks", &STRENGTH, (spec.taken_by, near_throne, spec.taken_on_edge && spec.taken_by == 4)),
            entry("sw", &SHIELDWALL, (spec.shieldwall, spec.shieldwall_against_corner)),
            entry("efe", &NO_YES, spec.exit_fort),
            entry("linc", &NO_YES, spec.linnaean_capture),
        ]
        .into_iter()
        .flatten(),
    );
    if spec.range != [0; 3] {
        let [attackers, defenders, king] = spec.range.map(|range| if range == 0 { -1 } else { i32::from(range) });
        entries.push(format!("spd:{attackers},-1,-1,-1,-1,-1,{defenders},-1,-1,{king},-1,-1,"));
    }
    entries.extend(zone_entries(
        "cor",
        &spec.corners,
        &spec.corner_squares(size),
        &board_corners(size),
        ["K", "K", EVERYONE],
    ));
    entries.extend(zone_entries("cen", &spec.throne, &throne, &[centre(size)], [EVERYONE, "K", "t"]));
    if !throne.is_empty() && letters(spec.throne.hostile_to).replace('K', "") != "tT" {
        entries.push(format!("cenhe:{}", letters(spec.throne.hostile_to)));
    }
    for ((key, defaults), zone) in
        [("afor", [EVERYONE, EVERYONE, "TK"]), ("dfor", [EVERYONE, "TK", "t"])].into_iter().zip(spec.zones.values())
    {
        entries.extend(zone_entries(key, zone, zone.squares.as_deref().unwrap_or_default(), &[], defaults));
    }
    // OpenTafl reads the other `re` lists only if there is a `cenre`, and then needs them all.
    if entries.iter().any(|entry| entry.split(':').next().is_some_and(|key| key.ends_with("re"))) {
        for key in ["cenre:", "corre:", "aforre:", "dforre:"] {
            if entries.iter().all(|entry| !entry.starts_with(key)) {
                entries.push(format!("{key}{EVERYONE}"));
            }
        }
    }
    entries.push(format!("start:{}", rules.start()));
    entries.join(" ")
}
