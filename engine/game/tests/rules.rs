//! Repetition, the quiet limit, and rules as users write them.

use tafl_engine::{Ending, Game, Position, Reason, Rules, RulesBuilder, Side, Winner, WrittenMove};

fn variant(base: &str, keys: &[(&str, &str)]) -> Result<Rules, tafl_engine::Error> {
    let mut builder = RulesBuilder::preset(base)?;
    keys.iter().try_for_each(|(key, value)| builder.set(key, value))?;
    builder.build()
}

fn played(keys: &[(&str, &str)], moves: &str) -> Game {
    let mut game = Game::new(&variant("brandubh", keys).unwrap());
    game.play_written(moves).unwrap();
    game
}

#[test]
fn a_fort_stands_only_if_no_attacker_could_ever_break_it() {
    let is_fort = |base, keys: &[(&str, &str)], record| {
        let rules = variant(base, &[&[("exit_fort", "true")], keys].concat()).unwrap();
        let ending = Position::parse(&rules, record, Side::Attackers).unwrap().ending();
        ending == Some(Ending::win(Side::Defenders, Reason::ExitFort))
    };
    let throne_inside = "/2TKT2/2T1T2/2T1T2/2T1T2/2TT3/t6/7/";
    assert!(!is_fort("brandubh", &[], throne_inside));
    assert!(is_fort("brandubh", &[("throne.hostile_to", "attackers")], throne_inside));
    let sealed_eye = "/3TKT5/3T1TT4/4T1T4/5TT4/11/t9t/11/11/5t5/11/3t7/";
    assert!(is_fort("copenhagen", &[], sealed_eye));
    assert!(!is_fort("copenhagen", &[], &sealed_eye.replace("5TT4", "6T4")));
}

const SHUFFLE: &str = "d2-c2 d5-e5 c2-d2 e5-d5 ";

#[test]
fn the_third_occurrence_ends_the_game_and_the_start_counts() {
    let results = [
        ("draw", Winner::Draw),
        ("attackers-win", Winner::Attackers),
        ("mover-wins", Winner::Defenders),
        ("mover-loses", Winner::Attackers),
    ];
    for (result, winner) in results {
        let mut game = played(&[("repetition.result", result)], &SHUFFLE.repeat(2));
        assert_eq!(game.ending(), Some(Ending { winner, reason: Reason::Repetition }));
        assert!(game.legal_moves().is_empty());
        game.take_back();
        assert_eq!(game.ending(), None);
    }
}

#[test]
fn repetition_can_be_ignored_or_counted_to_two() {
    assert_eq!(played(&[("repetition.result", "ignore")], &SHUFFLE.repeat(9)).ending(), None);
    assert_eq!(played(&[("repetition.count", "2")], SHUFFLE).ending().unwrap().reason, Reason::Repetition);
}

#[test]
fn the_same_board_with_the_other_side_to_move_is_no_repetition() {
    let game = played(&[("repetition.count", "2")], "d2-c2 d5-e5 c2-b2 e5-d5 b2-d2");
    assert_eq!(game.position().record(), Position::start(game.rules()).record());
    assert_eq!(game.ending(), None);
}

#[test]
fn quiet_plies_draw_and_a_capture_starts_the_count_again() {
    let limit = [("quiet_limit", "4")];
    assert_eq!(played(&limit, SHUFFLE).ending(), Some(Ending { winner: Winner::Draw, reason: Reason::QuietLimit }));
    let mut game = played(&limit, "d2-c2 c4-c3 b4-c4xc3 d5-e5 d6-c6 e5-f5");
    assert_eq!(game.ending(), None);
    game.play_written("c6-b6").unwrap();
    assert_eq!(game.ending().unwrap().reason, Reason::QuietLimit);
}

#[test]
fn an_escape_on_the_last_quiet_ply_is_a_win() {
    let rules = variant("brandubh", &[("quiet_limit", "1")]).unwrap();
    let mut game = Game::from_position(Position::parse(&rules, "/3K3/7/7/t6/7/7/7/", Side::Defenders).unwrap());
    game.play_written("d1-a1").unwrap();
    assert_eq!(game.ending().unwrap().reason, Reason::Escape);
}

#[test]
fn a_variant_has_only_the_symmetries_of_its_rules_and_set_up() {
    let count = |keys: &[(&str, &str)]| variant("brandubh", keys).unwrap().symmetries().len();
    assert_eq!(count(&[("board", "/3t3/3t3/3T3/ttTKTtt/3T3/7/3t3/")]), 2);
    assert_eq!(count(&[("board", "/2t4/7/3T3/2TKT2/3T3/7/4t2/")]), 2);
    assert_eq!(count(&[("corners.squares", "a1 g7")]), 4);
    assert_eq!(count(&[("zones.bog.squares", "b3"), ("zones.bog.crossed_by", "king")]), 1);
}

#[test]
fn a_wrong_key_is_named_with_its_line_and_the_nearest_right_one() {
    let error = RulesBuilder::from_toml("base = \"tablut\"\n\n[king]\ntaken = 2\n", "my-rules.toml").unwrap_err();
    assert_eq!(error.to_string(), "my-rules.toml:4: unknown key `king.taken`\n  did you mean `king.taken_by`?");
}

#[test]
fn rules_that_cannot_be_played_say_why() {
    for (key, value, cause) in [
        ("board", "/2t2/5/2T2/5/5/", "one king"),
        ("board", "/2t2/5/1K1K1/5/5/", "has 2"),
        ("board", "/K1t2/5/5/5/5/", "over before it starts"),
        ("board", "/5/5/2K2/5/5/", "no attackers"),
        ("board", "/2t1/4/1K2/4/", "odd number of ranks"),
        ("board", "/2t2/5/2K3/5/5/", "rank 3 has 6 squares"),
        ("king.taken_by", "3", "2 or 4"),
        ("throne.squares", "k9", "off the 7x7 board"),
        ("escape", "rim", "corner, edge"),
    ] {
        let error = variant("brandubh", &[(key, value)]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn moves_read_as_people_write_them() {
    for text in ["k3-k7xj7xk8", "K3K7XJ7/K8", "Kk3-k7xTj7/k8+", "k3–k7xj7xj7xk8--"] {
        assert_eq!(text.parse::<WrittenMove>().unwrap().to_string(), "k3-k7xj7xk8");
    }
    for text in ["", "d1", "d1d1", "d1-e2", "d0-d4", "d1-d20", "d1-d4x", "z1-z4"] {
        assert!(text.parse::<WrittenMove>().is_err(), "{text}");
    }
}

#[test]
fn a_rules_string_is_exact_or_says_what_differs() {
    let written = |name| Rules::preset(name).unwrap().to_opentafl();
    for name in ["fetlar", "old-hnefatafl"] {
        assert_eq!(written(name).unwrap().1.len(), 0);
    }
    for name in ["copenhagen", "tablut", "market", "sea-battle", "brandubh-walker"] {
        let (text, warnings) = written(name).unwrap();
        assert!(warnings[0].starts_with("repetition differs"));
        assert!(RulesBuilder::opentafl(&text).unwrap().build().unwrap().same_board_game(&Rules::preset(name).unwrap()));
    }
    assert!(written("copenhagen-lite").unwrap().1[1].contains("quiet limit"));
    for (name, key) in [
        ("fidchell", "self_capture"),
        ("ashton", "zones"),
        ("tablut-2026", "king.taken_beside_throne_by"),
        ("brandubh", "king.taken_beside_throne_by"),
    ] {
        assert!(written(name).unwrap_err().to_string().contains(key), "{name}");
    }
}

#[test]
fn how_to_play_follows_the_rules_in_force() {
    let text = |key: &str, value: &str| {
        let mut builder = tafl_engine::RulesBuilder::preset("copenhagen-lite").unwrap();
        builder.set(key, value).unwrap();
        builder.build().unwrap().how_to_play().into_iter().flat_map(|section| section.1).collect::<String>()
    };
    for (key, value, words) in [
        ("escape", "edge", "any square on the edge"),
        ("king.range", "1", "A move by the king is one square"),
        ("king.taken_on_edge", "true", "The edge counts as a side"),
        ("throne.crossed_by", "[]", "nobody may stop there"),
        ("repetition.result", "draw", "3 times, the game is drawn"),
    ] {
        assert!(text(key, value).contains(words) && !text("name", "plain").contains(words), "{key}");
    }
}

#[test]
fn how_to_play_says_that_a_corner_helps_against_the_king_only_where_it_can() {
    for (preset, helps) in [("copenhagen-lite", false), ("copenhagen", false), ("brandubh", true)] {
        let sections = tafl_engine::Rules::preset(preset).unwrap().how_to_play();
        let corners =
            sections.iter().flat_map(|section| &section.1).find(|text| text.starts_with("The corners")).unwrap();
        assert_eq!(corners.split_once("helps to capture").unwrap().1.contains("king"), helps, "{corners}");
    }
}

#[test]
fn a_zone_is_one_zone_however_its_name_is_capitalised() {
    let mut builder = RulesBuilder::from_toml("base = 'brandubh'\nzones.Camp.squares = ['b2']", "").unwrap();
    builder.set("zones.camp.stopped_on_by", "king").unwrap();
    let rules = builder.build().unwrap();
    assert_eq!(Rules::from_toml(&rules.to_toml()).unwrap(), rules);
}
