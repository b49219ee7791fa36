//! Berserk as the federation plays it, where OpenTafl's games cannot show that; and how special rules are written.

use tafl_engine::{Game, Kind, Position, Reason, Rules, RulesBuilder, Side};

const OPENTAFLS: &str =
    "dim:11 surf:n kj:r ber:c start:/3ttttt3/5c5/11/t4T4t/t3NTT3t/tc1TTKTT1ct/t3TTT3t/t4T4t/11/5c5/3ttttt3/";

/// A game of Berserk from the lowest ranks of a board, with a spare attacker far off.
fn game(ranks: &str, side: Side, changes: &[(&str, &str)]) -> Game {
    let mut builder = RulesBuilder::preset("berserk").unwrap();
    changes.iter().for_each(|(key, value)| builder.set(key, value).unwrap());
    let record = format!("/{ranks}/{}9t1/", "11/".repeat(10 - ranks.split('/').count()));
    Game::from_position(Position::parse(&builder.build().unwrap(), &record, side).unwrap())
}

fn moves(game: &Game) -> Vec<String> {
    let mut moves: Vec<String> = game.legal_moves().iter().map(|mv| mv.to_string()).collect();
    moves.sort();
    moves
}

fn reason(mut game: Game, moves: &str) -> Option<Reason> {
    game.play_written(moves).unwrap();
    game.ending().map(|ending| ending.reason)
}

const KNIGHT: &str = "11/1Nt1t6/11/5K5";

#[test]
fn each_kind_of_berserk_move_allows_what_it_says() {
    let after_one_capture = |ranks, berserk| {
        let mut game = game(ranks, Side::Defenders, &[("berserk", berserk)]);
        game.play_written("b2-d2xc2").unwrap();
        game.position().berserker().map(|_| moves(&game))
    };
    assert_eq!(after_one_capture(KNIGHT, "no"), None);
    assert_eq!(after_one_capture(KNIGHT, "may-capture").unwrap(), ["d2-d2", "d2-f2"]);
    assert_eq!(after_one_capture(KNIGHT, "must-capture").unwrap(), ["d2-f2"]);
    assert_eq!(after_one_capture(KNIGHT, "must-move-if-it-can-capture").unwrap().len(), 14);
    let nothing_more = "11/1Nt8/11/5K5";
    assert_eq!(after_one_capture(nothing_more, "must-move-if-it-can-capture"), None);
    assert_eq!(after_one_capture(nothing_more, "must-move").unwrap().len(), 20);
}

#[test]
fn a_berserkers_stop_may_be_written_or_left_out_and_no_other_piece_may_move() {
    let played = |text| {
        let mut game = game(KNIGHT, Side::Defenders, &[]);
        game.play_written(text).map(|()| game.position().clone()).map_err(|error| error.to_string())
    };
    assert_eq!(played("b2-d2 d2-d2 j11-j10").unwrap(), played("Nb2^d2xc2 j11-j10").unwrap());
    assert!(played("b2-d2 f4-f5").unwrap_err().contains("captures again, or stops with d2-d2"));
    assert!(played("b2-b2").unwrap_err().contains("goes nowhere"));
    assert!(played("b2-d2").unwrap().record().starts_with("/11/3N!t6/"));
}

#[test]
fn the_king_may_end_his_run_in_a_corner() {
    assert_eq!(reason(game("4tT5/11/3K7", Side::Defenders, &[]), "d3-d1xe1 d1-a1"), Some(Reason::Escape));
}

#[test]
fn the_king_jumps_only_from_or_onto_a_special_square() {
    assert_eq!(reason(game("1tK8", Side::Defenders, &[]), "c1-a1"), Some(Reason::Escape));
    assert!(!moves(&game("1cK8", Side::Defenders, &[])).contains(&"c1-a1".to_owned()));
    assert!(!moves(&game("2tK7", Side::Defenders, &[])).contains(&"d1-b1".to_owned()));
}

#[test]
fn an_illegal_jump_is_refused_for_its_own_reason() {
    for (ranks, side, mv, cause) in [
        ("11/1cN8/5K5", Side::Attackers, "b2-d2", "nobody jumps over a knight"),
        ("11/1tT8/5K5", Side::Attackers, "b2-d2", "a man does not jump"),
        ("1Tc8/11/5K5", Side::Attackers, "c1-a1", "may not land on a1"),
        ("2tK7", Side::Defenders, "d1-b1", "only from or onto a special square"),
    ] {
        let refusal = game(ranks, side, &[]).play_written(mv).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_key_for_the_wrong_group_of_men_names_the_right_one() {
    let refusal = |key, value| RulesBuilder::preset("berserk").unwrap().set(key, value).unwrap_err().to_string();
    assert!(refusal("knights.range", "1").contains("`defenders.knights.range`"));
    assert!(refusal("attackers.knights.jump", "no").contains("mean `knights.jump`"));
    assert!(refusal("throne.stopped_on_by", "commanders").contains("such as attackers.guards"));
}

#[test]
fn the_king_falls_to_two_commanders_to_one_against_a_corner_and_still_to_four_men() {
    let taken = |ranks, mv, changes| reason(game(ranks, Side::Attackers, changes), mv) == Some(Reason::KingCaptured);
    assert!(taken("4c6/11/2cK7", "e1-e3", &[]));
    assert!(!taken("4c6/11/2tK7", "e1-e3", &[]) && !taken("4t6/11/2cK7", "e1-e3", &[]));
    assert!(taken("1K9/11/2c8", "c3-c1", &[]) && !taken("1K9/11/2t8", "c3-c1", &[]));
    assert!(!taken("11/11/11/4c6/11/5Kc4", "e4-e6", &[]));
    let four = "4t6/3t7/2tK7/3t7";
    assert!(taken(four, "e1-e3", &[]) && !taken(four, "e1-e3", &[("king.taken_by_commanders", "only")]));
}

#[test]
fn the_preset_differs_from_opentafls_berserk_in_two_keys() {
    let (ours, theirs) =
        (Rules::preset("berserk").unwrap(), RulesBuilder::opentafl(OPENTAFLS).unwrap().build().unwrap());
    let refusal = ours.to_opentafl().unwrap_err().to_string();
    assert!(refusal.ends_with("berserk, king.taken_by_commanders"), "{refusal}");
    assert!(RulesBuilder::opentafl(&ours.nearest_opentafl()).unwrap().build().unwrap().same_board_game(&theirs));
    assert_eq!(ours.special_men(), [(Side::Attackers, Kind::Commander), (Side::Defenders, Kind::Knight)]);
}

#[test]
fn only_special_rules_need_format_2() {
    let format = |rules: Rules| rules.to_toml().lines().next().unwrap().to_owned();
    assert_eq!(format(Rules::preset("berserk").unwrap()), "format = 2");
    let idle = "dim:7 nj:n cj:c mj:j gj:j swf:n cenp:tTK spd:-1,1,1,1,1,1,-1,1,1,-1,1,1 start:/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/";
    let rules = RulesBuilder::opentafl(idle).unwrap().build().unwrap();
    assert!(!rules.has_special_play());
    assert_eq!(format(rules), "format = 1");
}

#[test]
fn a_position_with_a_piece_or_a_mark_that_the_rules_lack_is_refused() {
    let refusal = |variant, record| {
        Position::parse(&Rules::preset(variant).unwrap(), record, Side::Attackers).unwrap_err().to_string()
    };
    assert!(refusal("brandubh", "/3c3/7/7/3K3/7/7/7/").contains("has no attacking commanders"));
    assert!(refusal("brandubh", "/3t!3/7/7/3K3/7/7/7/").contains("no berserk moves"));
    assert!(refusal("berserk", "/3t!7/11/11/11/11/5K5/11/11/11/11/11/").contains("no move to go on with"));
}
