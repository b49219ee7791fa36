//! Writing a rules string.

use super::*;
use crate::error::fail;
use crate::kind::Taflman;
use crate::rules::spec::{Pieces, Spec, Zone, board_corners, centre};
use crate::{Error, Rules, Square};

/// Writes the nearest rules string, then reads it back to see what was lost.
pub fn write(rules: &Rules) -> Result<(String, Vec<String>), Error> {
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

/// The letters of those among `taflmen` who are in a list.
fn letters(taflmen: &[Taflman], pieces: Pieces) -> String {
    taflmen.iter().filter(|&&man| pieces.has(man)).map(|man| man.letter()).collect()
}

fn victims_entry(taflmen: &[Taflman], key: &str, victims: Pieces, default: &str) -> Option<String> {
    let is_default = taflmen.iter().all(|&man| victims.has(man) == default.contains(man.side.man().letter()));
    (!is_default).then(|| format!("{key}:{}", letters(taflmen, victims)))
}

fn zone_entries(
    taflmen: &[Taflman],
    key: &str,
    zone: &Zone,
    [squares, usual]: [&[Square]; 2],
    [pass, stop, hostile]: [&str; 3],
) -> Vec<String> {
    let listed = || format!("{key}:{}", squares.iter().map(|square| format!("{square},")).collect::<String>());
    let list = |suffix: &str, pieces: Pieces, default: &str| {
        let is_default = taflmen.iter().all(|&man| pieces.has(man) == default.contains(man.letter()));
        (!is_default).then(|| format!("{key}{suffix}:{}", letters(taflmen, pieces)))
    };
    let victims = if key == "cen" { zone.hostile_when_occupied_to } else { zone.hostile_to };
    let lists = [
        list("p", zone.crossed_by, pass),
        list("s", zone.stopped_on_by, stop),
        victims_entry(taflmen, &format!("{key}h"), victims, hostile),
        list("re", zone.reentered_by, ALL_BUT_GUARDS),
    ];
    let lists = lists.into_iter().flatten().filter(|_| !squares.is_empty());
    (squares != usual).then(listed).into_iter().chain(lists).collect()
}

fn special_entries(spec: &Spec, taflmen: &[Taflman]) -> Vec<String> {
    let berserk = match spec.berserk {
        Berserk::MayCapture | Berserk::MustCapture => Berserk::MustMoveIfItCanCapture,
        berserk => berserk,
    };
    let jumpers = JUMPERS.into_iter().filter(|&(_, kind)| taflmen.iter().any(|man| man.kind == kind));
    let usual = Spec::default().jump;
    let jumps = jumpers.map(|(key, kind)| entry(key, &jumps(usual[kind as usize]), spec.jump[kind as usize]));
    let is_flanked = !(spec.shieldwall && spec.shieldwall_from_front);
    jumps.chain([entry("swf", &YES_NO, is_flanked), entry("ber", &BERSERK, berserk)]).flatten().collect()
}

fn speeds_entry(spec: &Spec, taflmen: &[Taflman]) -> Option<String> {
    let mut speeds = [-1; Taflman::COUNT];
    for &man in taflmen.iter().filter(|&&man| spec.range_of(man) > 0) {
        speeds[man.index()] = i32::from(spec.range_of(man));
    }
    (speeds != [-1; Taflman::COUNT]).then(|| format!("spd:{}", speeds.map(|speed| format!("{speed},")).concat()))
}

pub fn nearest(rules: &Rules) -> String {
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
    let taflmen = spec.taflmen();
    entries.extend(special_entries(spec, &taflmen));
    entries.extend(speeds_entry(spec, &taflmen));
    entries.extend(zone_entries(
        &taflmen,
        "cor",
        &spec.corners,
        [&spec.corner_squares(size), &board_corners(size)],
        CORNERS,
    ));
    entries.extend(zone_entries(&taflmen, "cen", &spec.throne, [&throne, &[centre(size)]], THRONE));
    // The king's own letter counts for nothing here, and `king.taken_beside_throne_by` decides for him.
    if !throne.is_empty() && !Side::ALL.iter().all(|side| spec.throne.hostile_to.has(side.man())) {
        entries.push(format!("cenhe:{}", letters(&taflmen, spec.throne.hostile_to)));
    }
    for ((key, defaults), zone) in
        [("afor", ATTACKER_FORTS), ("dfor", DEFENDER_FORTS)].into_iter().zip(spec.zones.values())
    {
        entries.extend(zone_entries(&taflmen, key, zone, [zone.squares.as_deref().unwrap_or_default(), &[]], defaults));
    }
    // OpenTafl reads the other `re` lists only if there is a `cenre`, and then needs them all.
    if entries.iter().any(|entry| entry.split(':').next().is_some_and(|key| key.ends_with("re"))) {
        for key in ["cenre:", "corre:", "aforre:", "dforre:"] {
            if entries.iter().all(|entry| !entry.starts_with(key)) {
                entries.push(format!("{key}{}", letters(&taflmen, Pieces::from_fn(|man| man.kind != Kind::Guard))));
            }
        }
    }
    entries.push(format!("start:{}", rules.start()));
    entries.join(" ")
}
