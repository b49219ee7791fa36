//! Laws that hold for every variant, tried on seeded random rules and games.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tafl_engine::{
    Dice, Move, MoveList, Orientation, Piece, Position, Rules, RulesBuilder, Side, Square, Symmetry, WrittenMove,
};

const TWEAKS: &[(&str, &str)] = &[
    ("king.armed", "hammer"),
    ("king.armed", "anvil"),
    ("king.armed", "no"),
    ("king.taken_by", "2"),
    ("king.taken_beside_throne_by", "4"),
    ("king.taken_on_edge", "true"),
    ("king.range", "1"),
    ("attackers.range", "3"),
    ("throne.crossed_by", "king"),
    ("shieldwall", "true"),
    ("exit_fort", "true"),
    ("encirclement", "true"),
    ("self_capture", "true"),
    ("throne_triangle", "true"),
    ("linnaean_capture", "true"),
];

const SPECIAL_TWEAKS: &[(&str, &str)] = &[
    ("board", "/1tMN1m1/c2g2n/T5G/Mt1K1tC/T5T/m2t2c/1t1TTt1/"),
    ("berserk", "may-capture"),
    ("berserk", "must-capture"),
    ("berserk", "must-move-if-it-can-capture"),
    ("berserk", "must-move"),
    ("king.jump", "restricted"),
    ("king.jump", "capture"),
    ("mercenaries.jump", "yes"),
    ("attackers.commanders.range", "1"),
    ("king.taken_by_commanders", "only"),
    ("shieldwall_from_front", "true"),
];

/// A cross on a board of any size.
fn cross(size: usize) -> String {
    let middle = size / 2;
    let piece = |file: usize, rank: usize| match (file.abs_diff(middle), rank.abs_diff(middle)) {
        (0, 0) => 'K',
        (0, 1) | (1, 0) => 'T',
        (near, far) | (far, near) if far == middle && near < middle - 1 => 't',
        _ => '.',
    };
    (0..size).map(|rank| (0..size).map(|file| piece(file, rank)).collect::<String>() + "/").collect()
}

fn any_rules() -> impl Strategy<Value = Rules> {
    let preset = proptest::sample::select(tafl_presets::PRESETS);
    let special = prop_oneof![Just(Vec::new()), proptest::sample::subsequence(SPECIAL_TWEAKS, 1..7)];
    let choices = (preset, proptest::sample::subsequence(TWEAKS, 0..4), proptest::option::of(2..10usize), special);
    choices.prop_filter_map("the zones do not fit the board", |(preset, tweaks, half, special)| {
        let mut builder = RulesBuilder::preset(preset.name).unwrap();
        if let Some(half) = half.filter(|_| preset.name != "ashton" && preset.name != "alea-evangelii") {
            builder.set("board", &cross(2 * half + 1)).unwrap();
        }
        tweaks.iter().chain(&special).for_each(|(key, value)| builder.set(key, value).unwrap());
        builder.build().ok()
    })
}

/// The positions of a game that favours captures, so that it meets every kind of ending.
fn walk(rules: &Rules, seed: u64) -> Vec<Position> {
    let (mut position, mut dice, mut seen) = (Position::start(rules), Dice::new(seed), Vec::new());
    while let Some(mv) = position.random_move(&mut dice).filter(|_| seen.len() < 120) {
        seen.push(position.clone());
        let mut sandwiches = MoveList::new();
        position.push_sandwiches(&mut sandwiches);
        position.make(dice.pick(&sandwiches).copied().filter(|_| dice.chance(0.5)).unwrap_or(mv));
    }
    seen
}

fn after(position: &Position, mv: Move) -> Position {
    let mut next = position.clone();
    next.make(mv);
    next
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn unmake_undoes_make(rules in any_rules(), seed: u64) {
        for before in walk(&rules, seed) {
            let mut position = before.clone();
            for mv in before.legal_moves() {
                let undo = position.make(mv);
                position.unmake(&undo);
                prop_assert_eq!(&position, &before);
            }
        }
    }

    #[test]
    fn hashes_and_endings_match_those_of_the_position_read_afresh(rules in any_rules(), seed: u64) {
        for position in walk(&rules, seed).iter().step_by(5) {
            for next in position.legal_moves().into_iter().map(|mv| after(position, mv)) {
                prop_assert_eq!(Position::parse(&rules, &next.record(), next.side_to_move()).unwrap(), next);
            }
        }
    }

    #[test]
    fn a_mirrored_move_makes_the_mirrored_position(rules in any_rules(), seed: u64) {
        prop_assert!(rules.symmetries().len() == 8 || !rules.special_men().is_empty());
        let mut dice = Dice::new(seed);
        for position in walk(&rules, seed) {
            let (symmetry, mv) = (*dice.pick(rules.symmetries()).unwrap(), position.random_move(&mut dice).unwrap());
            let image = position.transformed(symmetry);
            prop_assert_eq!(&image.transformed(symmetry.inverse()), &position);
            prop_assert_eq!(image.legal_moves().len(), position.legal_moves().len());
            prop_assert_eq!(after(&image, symmetry.mv(mv, rules.size())), after(&position, mv).transformed(symmetry));
            let least_hash = rules.symmetries().iter().map(|&symmetry| image.transformed(symmetry).hash()).min();
            prop_assert_eq!(least_hash, Some(position.canonical_hash()));
            let folded = Orientation::of(&image).fold(symmetry.mv(mv, rules.size()));
            prop_assert!(Orientation::of(&position).unfold(folded).contains(&mv));
        }
    }

    #[test]
    fn moves_and_rules_read_back_as_written(rules in any_rules(), seed: u64) {
        prop_assert_eq!(&Rules::from_toml(&rules.to_toml()).unwrap(), &rules);
        for mut position in walk(&rules, seed) {
            let written = WrittenMove::from(&position.make(position.random_move(&mut Dice::new(seed)).unwrap()));
            prop_assert_eq!(written.to_string().parse::<WrittenMove>().unwrap(), written);
        }
    }

    #[test]
    fn the_tactical_shortcuts_agree_with_trying_every_move(rules in any_rules(), seed: u64) {
        let only_sandwiches = ["shieldwall", "linnaean_capture"].iter().all(|key| rules.to_toml().contains(&format!("\n{key} = false")));
        for mut position in walk(&rules, seed) {
            let moves = position.legal_moves();
            let mut listed = MoveList::new();
            position.push_sandwiches(&mut listed);
            prop_assert!(listed.iter().all(|mv| moves.contains(mv)));
            for &mv in &moves {
                let foes = !position.side_to_move();
                prop_assert!(!only_sandwiches || after(&position, mv).men(foes) >= position.men(foes) || listed.contains(&mv));
            }
            if position.side_to_move() == Side::Attackers {
                let can_take_king = moves.iter().any(|&mv| after(&position, mv).king().is_none());
                prop_assert_eq!(position.king_capture(&mut listed).is_some(), can_take_king, "{:?}", position);
                if let Some(escape) = position.exits().moves().next().filter(|_| !can_take_king) {
                    listed.clear();
                    position.push_blocks(escape, &mut listed);
                    prop_assert!(listed.iter().all(|mv| moves.contains(mv)));
                    for next in moves.iter().filter(|mv| !listed.contains(mv)).map(|&mv| after(&position, mv)) {
                        prop_assert!(next.side_to_move() == Side::Defenders && next.exits().any(), "{:?} {:?}", position, next);
                    }
                }
            } else {
                let can_escape = moves.iter().any(|&mv| position.piece_on(mv.from()) == Some(Piece::King) && rules.is_goal(mv.to()));
                prop_assert_eq!(position.exits().any(), can_escape);
                prop_assert_eq!(position.exits().moves().count(), position.exits().count() as usize);
            }
        }
    }
}

#[test]
fn exactly_the_generated_moves_pass_as_legal() {
    let positions = ["ashton", "berserk"].map(|name| walk(&Rules::preset(name).unwrap(), 3)).concat();
    assert!(positions.iter().any(|position| position.berserker().is_some()));
    for (_, position) in
        positions.iter().enumerate().filter(|(ply, position)| ply % 4 == 0 || position.berserker().is_some())
    {
        let mut generated: Vec<u16> = position.legal_moves().iter().map(|mv| mv.to_bits()).collect();
        generated.sort();
        assert_eq!(
            (0..=u16::MAX).filter(|&bits| position.is_legal(Move::from_bits(bits))).collect::<Vec<_>>(),
            generated
        );
    }
}

#[test]
fn random_moves_are_uniform() {
    let mut dice = Dice::new(5);
    for position in
        ["copenhagen", "berserk"].map(|name| walk(&Rules::preset(name).unwrap(), 5)).concat().iter().step_by(23)
    {
        let moves = position.legal_moves();
        let mut counts = vec![0.0; moves.len()];
        for _ in 0..500 * moves.len() {
            let drawn = position.random_move(&mut dice).unwrap();
            counts[moves.iter().position(|&mv| mv == drawn).unwrap()] += 1.0;
        }
        let chi_square: f64 = counts.iter().map(|count| (count - 500.0) * (count - 500.0) / 500.0).sum();
        let freedom = moves.len() as f64 - 1.0;
        assert!(chi_square < freedom + 4.5 * (2.0 * freedom).sqrt() + 1.0, "{position:?}");
    }
}

#[test]
fn the_eight_symmetries_are_all_different() {
    let images: std::collections::HashSet<Square> =
        Symmetry::all().map(|symmetry| symmetry.square(Square::new(1, 2), 7)).collect();
    assert_eq!(images.len(), 8);
}
