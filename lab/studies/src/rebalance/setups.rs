//! Set-ups that move, add or remove one symmetric group of men.

use tafl_engine::{Kind, Position, Rules, Side, Square};

use super::change::{BOARD, Candidate, Change, Kept, MEN};

/// A group is moved to this many of the nearest free places.
const PLACES: usize = 6;

/// The squares that the variant's symmetries take one square to, the lowest first.
type Group = Vec<Square>;

fn groups(rules: &Rules) -> Vec<Group> {
    let images = |square: Square| {
        let mut group: Group =
            rules.symmetries().iter().map(|symmetry| symmetry.square(square, rules.size())).collect();
        group.sort();
        group.dedup();
        (group[0] == square).then_some(group)
    };
    Square::all(rules.size()).filter_map(images).collect()
}

fn distance(from: &Group, to: &Group) -> u8 {
    let steps = |to: &Square| from[0].file().abs_diff(to.file()) + from[0].rank().abs_diff(to.rank());
    to.iter().map(steps).min().unwrap_or(0)
}

fn letter_on(start: &Position, square: Square) -> Option<char> {
    Some(start.kind_on(square)?.letter(start.piece_on(square)?.side()))
}

/// Such as `4 attackers`, or `1 defending knight`.
fn counted(count: usize, side: Side, kind: Kind) -> String {
    let (noun, adjective) = [("attacker", "attacking"), ("defender", "defending")][side as usize];
    match (kind, count) {
        (Kind::Man, 1) => format!("1 {noun}"),
        (Kind::Man, _) => format!("{count} {noun}s"),
        (_, 1) => format!("1 {adjective} {kind}"),
        (Kind::Mercenary, _) => format!("{count} {adjective} mercenaries"),
        _ => format!("{count} {adjective} {kind}s"),
    }
}

/// The start with each of these groups filled with a letter, or emptied.
fn setup(start: &Position, edits: &[(&Group, Option<char>)], words: String) -> Option<Candidate> {
    let size = start.rules().size();
    let letter = |square: Square| {
        let edit = edits.iter().find(|(group, _)| group.contains(&square));
        edit.map_or(letter_on(start, square), |edit| edit.1).unwrap_or('.')
    };
    let rank = |rank| (1..=size).map(|file| letter(Square::new(file, rank))).chain(['/']).collect::<String>();
    let written = format!("/{}", (1..=size).map(rank).collect::<String>());
    let value = Position::parse(start.rules(), &written, start.side_to_move()).ok()?.record();
    let candidate = Candidate::of(&[&Change { key: BOARD.to_owned(), value, words: Some(words) }]);
    candidate.sound_rules(start.rules()).map(|_| candidate)
}

pub(super) fn candidates(original: &Rules, kept: &Kept) -> Vec<Candidate> {
    if kept.has(BOARD) {
        return Vec::new();
    }
    let start = Position::start(original);
    let groups = groups(original);
    let is_free = |group: &&Group| start.piece_on(group[0]).is_none() && !original.is_special(group[0]);
    let mut candidates = Vec::new();
    for (side, kind) in
        [(Side::Attackers, Kind::Man), (Side::Defenders, Kind::Man)].into_iter().chain(original.special_men())
    {
        let man = kind.letter(side);
        let men = |group: &Group| counted(group.len(), side, kind);
        for from in groups.iter().filter(|group| letter_on(&start, group[0]) == Some(man)) {
            let mut places: Vec<&Group> = groups.iter().filter(is_free).filter(|to| to.len() == from.len()).collect();
            places.sort_by_key(|to| distance(from, to));
            for to in places.into_iter().take(PLACES) {
                let words = format!("{} moved from {} to {}", men(from), from[0], to[0]);
                candidates.extend(setup(&start, &[(from, None), (to, Some(man))], words));
            }
            if !kept.has(MEN) {
                candidates.extend(setup(&start, &[(from, None)], format!("{} removed from {}", men(from), from[0])));
            }
        }
        for to in groups.iter().filter(is_free).filter(|_| !kept.has(MEN) && kind == Kind::Man) {
            candidates.extend(setup(&start, &[(to, Some(man))], format!("{} added on {}", men(to), to[0])));
        }
    }
    candidates
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tried(rules: &Rules, keep: &[String]) -> Vec<Candidate> {
        candidates(rules, &Kept::new(keep, rules).unwrap())
    }

    #[test]
    fn a_group_is_moved_added_or_removed_whole() {
        let tried = tried(&Rules::preset("brandubh").unwrap(), &[]);
        let board = |words: &str| &tried.iter().find(|found| found.words() == words).unwrap().changes[0].value;
        assert_eq!(board("4 attackers moved from d2 to b2"), "/3t3/1t3t1/3T3/t1TKT1t/3T3/1t3t1/3t3/");
        assert_eq!(board("8 attackers added on c1"), "/2ttt2/3t3/t2T2t/ttTKTtt/t2T2t/3t3/2ttt2/");
        assert_eq!(board("4 attackers removed from d1"), "/7/3t3/3T3/1tTKTt1/3T3/3t3/7/");
    }

    #[test]
    fn special_men_are_moved_as_what_they_are_and_stay_so_when_others_move() {
        let tried = tried(&Rules::preset("berserk").unwrap(), &["men".to_owned()]);
        assert!(tried.iter().any(|found| found.words().starts_with("2 attacking commanders moved from")));
        let count = |found: &Candidate, letter| found.changes[0].value.matches(letter).count();
        assert!(tried.iter().all(|found| (count(found, 'c'), count(found, 'N')) == (4, 1)));
    }

    #[test]
    fn kept_men_are_only_moved_and_a_kept_board_is_left_alone() {
        for rules in Rules::presets() {
            let men = |rules: &Rules| [Side::Attackers, Side::Defenders].map(|side| Position::start(rules).men(side));
            let moved = tried(&rules, &["men".to_owned()]);
            assert!(!moved.is_empty() && moved.iter().all(|moved| men(&moved.rules(&rules).unwrap()) == men(&rules)));
            assert!(tried(&rules, &["board".to_owned()]).is_empty());
        }
    }
}
