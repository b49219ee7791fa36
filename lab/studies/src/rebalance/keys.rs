//! The changes to keys of the rules that are worth a try.

use tafl_engine::Rules;

use super::change::{Candidate, Change, Kept, keys_of};

const YES_OR_NO: &[&str] = &["true", "false"];
const MEN: &str = "attackers,defenders";
const ALL: &str = "attackers,defenders,king";

/// The values that a key has in games that people play, or could.
fn values(key: &str) -> &'static [&'static str] {
    match key {
        "first" => &["attackers", "defenders"],
        "escape" => &["corner", "edge"],
        "king.armed" => &["yes", "no", "hammer", "anvil"],
        "king.taken_by" | "king.taken_on_throne_by" => &["2", "4"],
        "king.taken_beside_throne_by" => &["2", "3", "4"],
        "king.range" => &["0", "1", "2", "3", "4"],
        "attackers.range" | "defenders.range" => &["0", "2", "3"],
        "king.taken_on_edge" | "shieldwall" | "shieldwall_against_corner" | "exit_fort" | "encirclement" => YES_OR_NO,
        "self_capture" | "throne_triangle" | "linnaean_capture" | "throne.exists" => YES_OR_NO,
        "repetition.result" => &["attackers-win", "mover-loses", "draw"],
        "throne.crossed_by" => &[ALL, "king", "none"],
        "throne.stopped_on_by" => &[ALL, "king"],
        "throne.reentered_by" => &[ALL, "none"],
        "throne.hostile_when_occupied_to" => &["none", "attackers", MEN],
        "berserk" => &["no", "may-capture", "must-capture"],
        "king.taken_by_commanders" => &["yes", "no"],
        _ if key.ends_with(".jump") => &["no", "restricted", "yes", "capture"],
        _ if key.ends_with(".hostile_to") => &["none", "attackers", "defenders", MEN, ALL],
        _ => &[],
    }
}

/// Each sound change alone. One that is unsound alone, such as a king who is stronger in the open
/// than beside the throne, comes with a change to another of the king's strengths that mends it.
pub(super) fn candidates(original: &Rules, kept: &Kept, max_changes: usize) -> Vec<Candidate> {
    let of_key = |key: String| {
        values(&key).iter().map(move |&value| Change { key: key.clone(), value: value.to_owned(), words: None })
    };
    let changes: Vec<Change> = keys_of(original).into_iter().filter(|key| !kept.has(key)).flat_map(of_key).collect();
    let mut candidates: Vec<Candidate> = changes.iter().map(|change| Candidate::of(&[change])).collect();
    let strengths =
        || changes.iter().filter(|change| change.key.starts_with("king.taken_") && change.key.ends_with("_by"));
    let is_unsound = |change: &&Change| {
        let alone = Candidate::of(&[change]);
        alone.sound_rules(original).is_none() && alone.rules(original).is_ok_and(|rules| rules != *original)
    };
    for change in strengths().filter(is_unsound).filter(|_| max_changes > 1) {
        let others = strengths().filter(|other| other.key != change.key);
        candidates.extend(others.map(|other| Candidate::of(&[change, other])));
    }
    let mut seen: Vec<Rules> = Vec::new();
    candidates.retain(|candidate| {
        candidate.sound_rules(original).filter(|rules| !seen.contains(rules)).map(|rules| seen.push(rules)).is_some()
    });
    candidates
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tried(variant: &str, keep: &[&str], max_changes: usize) -> Vec<String> {
        let rules = Rules::preset(variant).unwrap();
        let kept = Kept::new(&keep.iter().map(|name| name.to_string()).collect::<Vec<_>>(), &rules).unwrap();
        candidates(&rules, &kept, max_changes).iter().map(Candidate::words).collect()
    }

    #[test]
    fn a_stronger_king_is_made_stronger_beside_the_throne_too() {
        let is_tried = |words: &str, max_changes| tried("brandubh", &[], max_changes).contains(&words.to_owned());
        let both = "king.taken_by=4 and king.taken_beside_throne_by=3";
        assert!(is_tried(both, 2) && !is_tried(both, 1) && !is_tried("king.taken_by=4", 2));
    }

    #[test]
    fn no_change_is_idle_lopsided_or_kept() {
        let has = |tried: Vec<String>, start: &str| tried.iter().any(|words| words.contains(start));
        assert!(has(tried("market", &[], 2), "king.range=1") && !has(tried("market", &[], 2), "throne.hostile_to"));
        assert!(has(tried("ashton", &[], 2), "camp_walls") && !has(tried("ashton", &[], 2), "north_camp"));
        assert!(!has(tried("brandubh", &["king"], 2), "king.") && has(tried("brandubh", &["king.range"], 2), "king."));
        assert!(has(tried("brandubh", &["throne"], 2), "throne_triangle"));
        assert!(has(tried("berserk", &[], 1), "commanders.jump=no") && !has(tried("berserk", &[], 1), "mercenaries"));
        assert!(!has(tried("copenhagen", &[], 1), "berserk") && !has(tried("copenhagen", &[], 1), "jump"));
    }
}
