//! What the search must see, whatever its evaluation.

use std::time::Duration;

use tafl_agents::{AgentSpec, Analysis, Limit, Request, Searcher};
use tafl_engine::{Dice, Game, Position, Rules, RulesBuilder, Side};

fn search(game: &Game, request: &Request) -> Analysis {
    Searcher::heuristic(game.rules()).search(game, request, &mut Dice::new(0))
}

fn set_up(variant: &str, keys: &[(&str, &str)], record: &str, side: Side) -> Game {
    let mut builder = RulesBuilder::preset(variant).unwrap();
    keys.iter().for_each(|(key, value)| builder.set(key, value).unwrap());
    Game::from_position(Position::parse(&builder.build().unwrap(), record, side).unwrap())
}

#[test]
fn the_search_finds_the_first_move_of_every_puzzle() {
    let mut puzzles = csv::Reader::from_path(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/puzzles.csv")).unwrap();
    let rows: Vec<_> = puzzles.records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 23);
    for row in rows {
        let game = set_up(&row[0], &[], &row[1], row[2].parse().unwrap());
        let best = search(&game, &Request::new(Limit::Nodes(1_000_000))).variations.remove(0);
        assert_eq!(best.score.expected(), 1.0, "{row:?}");
        let plies = best.score.plies_to_end().unwrap();
        assert!(plies >= row[3].parse().unwrap(), "a win quicker than is possible: {row:?}");
        assert!(
            plies > row[3].parse().unwrap() || row[4].split(' ').any(|mv| mv.parse() == Ok(best.moves[0])),
            "{row:?}"
        );
    }
}

#[test]
fn two_open_corners_are_no_loss_if_the_king_can_be_taken() {
    let lost = set_up("brandubh", &[], "/3K3/7/7/t6/7/6t/7/", Side::Attackers);
    assert_eq!(search(&lost, &Request::new(Limit::Depth(1))).variations[0].score.plies_to_end(), Some(2));
    let mut game = set_up("market", &[], "/9/9/1t7/9/2K6/9/3t5/9/9/", Side::Defenders);
    game.play_written("c5-c3").unwrap();
    let best = search(&game, &Request::new(Limit::Depth(1))).variations.remove(0);
    assert_eq!((best.moves[0].to_string(), best.score.plies_to_end()), ("d7-d3".to_owned(), Some(1)));
}

#[test]
fn the_search_knows_the_repetitions_of_the_whole_game() {
    for (result, repeats) in [("mover-wins", true), ("attackers-win", false)] {
        let mut game =
            set_up("brandubh", &[("repetition.result", result)], "/3t3/3t3/3T3/ttTKTtt/3T3/3t3/3t3/", Side::Attackers);
        game.play_written("d2-c2 d5-e5 c2-d2 e5-d5 d2-c2 d5-e5 c2-d2").unwrap();
        let mut request = Request::new(Limit::Depth(2));
        request.lines = 1000;
        let lines = search(&game, &request).variations;
        assert_eq!(lines.len(), game.legal_moves().len());
        let third_time = lines.iter().find(|line| line.moves[0].to_string() == "e5-d5").unwrap();
        assert_eq!((third_time.score.plies_to_end(), third_time.score.expected()), (Some(1), f64::from(repeats)));
    }
}

#[test]
fn the_quiet_limit_saves_a_lost_position() {
    let game = set_up("brandubh", &[("quiet_limit", "1")], "/3K3/7/7/t6/7/6t/7/", Side::Attackers);
    assert_eq!(search(&game, &Request::new(Limit::Depth(3))).variations[0].score.expected(), 0.5);
}

#[test]
fn every_line_can_be_played_on_every_preset_and_any_number_of_threads() {
    for (rules, threads) in Rules::presets().zip([1, 3].into_iter().cycle()) {
        let game = Game::new(&rules);
        let mut request = Request::new(Limit::Depth(5));
        (request.lines, request.threads) = (4, threads);
        let lines = search(&game, &request).variations;
        assert_eq!(lines.len(), 4);
        assert!(lines.is_sorted_by(|a, b| a.score >= b.score && a.moves[0] != b.moves[0]));
        for line in lines {
            let mut game = game.clone();
            line.moves.iter().for_each(|&mv| game.play(mv).unwrap());
        }
    }
}

#[test]
fn a_search_with_no_time_or_nodes_still_gives_a_move() {
    let game = Game::new(&Rules::preset("copenhagen").unwrap());
    for limit in [Limit::Nodes(1), Limit::Time(Duration::ZERO)] {
        assert_eq!(search(&game, &Request::new(limit)).depth, 1);
    }
    assert!((5000..5100).contains(&search(&game, &Request::new(Limit::Nodes(5000))).nodes));
}

#[test]
fn noise_costs_what_misjudging_every_move_by_that_much_would() {
    let game = Game::new(&Rules::preset("brandubh").unwrap());
    let mut request = Request::new(Limit::Depth(1));
    request.lines = 1000;
    let truth: Vec<f64> = search(&game, &request).variations.iter().map(|line| line.score.expected()).collect();
    let (mut dice, mut searcher) = (Dice::new(1), Searcher::heuristic(game.rules()));
    (request.lines, request.noise) = (1, 0.1);
    let (mut played, mut expected) = (0.0, 0.0);
    for _ in 0..2000 {
        played += searcher.search(&game, &request, &mut dice).variations[0].score.expected() / 2000.0;
        let seen = truth.iter().map(|&score| ((score / (1.0 - score)).ln() + 0.4 * dice.normal(), score));
        expected += seen.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1 / 2000.0;
    }
    assert!(expected < truth[0] - 0.01 && (played - expected).abs() < 0.006, "{played} {expected} {}", truth[0]);
}

#[test]
fn a_wrong_agent_is_named_with_the_way_out() {
    for (text, cause) in [
        ("heuristik", "did you mean `heuristic`"),
        ("heuristic:node=5", "did you mean `nodes`"),
        ("heuristic:depth=0", "from 1 to 60"),
        ("heuristic:depth=2,ms=5", "only one of"),
        ("heuristic:noise=NaN", "from 0 to 1"),
        ("random:depth=2", "it takes book"),
        ("uci", "needs cmd="),
    ] {
        let error = text.parse::<AgentSpec>().unwrap_err().to_string();
        assert!(error.contains(text) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_search_cut_short_claims_no_loss_while_moves_are_untried() {
    let mut game = Game::new(&Rules::preset("brandubh").unwrap());
    game.play_written("d6-a6 d3-a3 d2-b2 e4-e5 a6-a5 e5-e2").unwrap();
    for nodes in (100..4000).step_by(20) {
        assert_eq!(
            search(&game, &Request::new(Limit::Nodes(nodes))).variations[0].score.plies_to_end(),
            None,
            "{nodes}"
        );
    }
}

/// The built-in network in the form of those that need thrift: with one value, and no policy.
fn thrifty_network(rules: &Rules) -> std::sync::Arc<tafl_agents::Network> {
    let plain = tafl_agents::Network::built_in(rules).unwrap().as_ref().with_heads(false, false).unwrap();
    std::sync::Arc::new(plain.with_thrift(40.0).into())
}

#[test]
fn thrifty_attackers_keep_more_men_and_the_defenders_search_is_untouched() {
    let rules = Rules::preset("copenhagen").unwrap();
    let network = thrifty_network(&rules);
    let search = |game: &Game, thrift| {
        let mut request = Request::new(Limit::Nodes(1000));
        request.thrift = Some(thrift);
        Searcher::neural(network.clone()).search(game, &request, &mut Dice::new(game.played().len() as u64))
    };
    let men_left = |thrift, seed| {
        let mut game = Game::new(&rules);
        game.play_unchecked(game.random_move(&mut Dice::new(seed)).unwrap());
        assert_eq!(search(&game, thrift), search(&game, 0.0));
        while game.ending().is_none() && game.played().len() < 120 {
            game.play_unchecked(search(&game, thrift).variations[0].moves[0]);
        }
        game.position().men(tafl_engine::Side::Attackers)
    };
    let [careless, thrifty] = [0.0, 100.0].map(|thrift| (0..12).map(|seed| men_left(thrift, seed)).sum::<usize>());
    assert!(thrifty > careless + 6, "{thrifty} {careless}");
}

#[test]
fn a_search_has_its_networks_thrift_unless_it_is_given_another() {
    let rules = Rules::preset("copenhagen").unwrap();
    let network = thrifty_network(&rules);
    let search = |thrift| {
        let mut request = Request::new(Limit::Depth(8));
        request.thrift = thrift;
        Searcher::neural(network.clone()).search(&Game::new(&rules), &request, &mut Dice::new(0))
    };
    assert_eq!(search(None), search(Some(network.thrift_under(&rules))));
    assert_ne!(search(None), search(Some(0.0)));
}

#[test]
fn every_preset_has_a_network() {
    let opentafls_berserk = tafl_engine::RulesBuilder::opentafl(&Rules::preset("berserk").unwrap().nearest_opentafl());
    for rules in Rules::presets().chain([opentafls_berserk.unwrap().build().unwrap()]) {
        tafl_agents::Network::built_in(&rules).unwrap().check_rules(&rules).unwrap();
    }
}

#[test]
fn a_searcher_that_forgets_is_as_good_as_new() {
    let game = Game::new(&Rules::preset("tablut").unwrap());
    let (mut searcher, small) = (Searcher::heuristic(game.rules()), Request::new(Limit::Nodes(4000)));
    for seed in 0..10 {
        searcher.search(&game, &Request::new(Limit::Nodes(20_000)), &mut Dice::new(seed));
        searcher.forget();
        let fresh = Searcher::heuristic(game.rules()).search(&game, &small, &mut Dice::new(seed));
        assert_eq!(searcher.search(&game, &small, &mut Dice::new(seed)), fresh);
    }
}

#[test]
fn a_thrifty_lines_score_is_the_networks_own_at_its_end() {
    let rules = Rules::preset("copenhagen").unwrap();
    let network = thrifty_network(&rules);
    let (mut request, mut lines_that_lose_men) = (Request::new(Limit::Depth(3)), 0);
    request.lines = 20;
    for seed in 0..10 {
        let game = Game::new(&rules).after_random_plies(16, &mut Dice::new(seed));
        let lines = Searcher::neural(network.clone()).search(&game, &request, &mut Dice::new(0)).variations;
        for line in lines.iter().filter(|line| line.score.plies_to_end().is_none()) {
            let mut end = game.position().clone();
            line.moves.iter().for_each(|&mv| _ = end.make(mv));
            let value = network.evaluate(&end);
            assert_eq!(line.score, if end.side_to_move() == Side::Attackers { value } else { -value }, "{line:?}");
            lines_that_lose_men += usize::from(end.men(Side::Attackers) < game.position().men(Side::Attackers));
        }
    }
    assert!(lines_that_lose_men > 5);
}

#[test]
fn where_repetition_is_ignored_an_earlier_position_is_worth_what_it_was() {
    let mut game = Game::new(&Rules::preset("copenhagen-lite").unwrap());
    game.play_written("d1-d3 f4-f3 d3-d1").unwrap();
    let mut request = Request::new(Limit::Depth(2));
    request.lines = 1000;
    let going_back = |game: &Game| {
        let lines = search(game, &request).variations;
        lines.iter().find(|line| line.moves[0].to_string() == "f3-f4").unwrap().score.expected()
    };
    assert_ne!(going_back(&game), 0.5);
    assert_eq!(going_back(&game), going_back(&Game::from_position(game.position().clone())));
}

#[test]
fn a_score_that_rests_on_a_games_past_does_not_reach_another_game() {
    let mut builder = RulesBuilder::preset("copenhagen").unwrap();
    builder.set("quiet_limit", "8").unwrap();
    let mut stale = Game::new(&builder.build().unwrap());
    stale.play_written("d1-d2 f4-f3 d2-d1 f3-f4 d1-c1 f4-g4").unwrap();
    let (mut searcher, request) = (Searcher::heuristic(stale.rules()), Request::new(Limit::Depth(4)));
    let fresh = Game::from_position(stale.position().clone());
    let truth = search(&fresh, &request).variations[0].score.expected();
    assert_eq!(searcher.search(&stale, &request, &mut Dice::new(0)).variations[0].score.expected(), 0.5);
    let after_stale = searcher.search(&fresh, &request, &mut Dice::new(0)).variations[0].score.expected();
    assert!((truth - 0.5).abs() > 0.1 && (after_stale - truth).abs() < 0.05, "{after_stale} {truth}");
}

#[test]
fn a_side_that_is_far_behind_still_plays_its_best_moves_under_slight_noise() {
    let game = set_up("copenhagen", &[], "/3t7/5t5/11/t4T5/4TTT4/3TTKTT3/4TTT4/5T4t/11/11/5t1t3/", Side::Attackers);
    let mut request = Request::new(Limit::Depth(1));
    let best = search(&game, &request).variations[0].score.expected();
    assert!(best < 0.05, "{best}");
    request.noise = 0.02;
    for seed in 0..50 {
        let played = Searcher::heuristic(game.rules()).search(&game, &request, &mut Dice::new(seed));
        assert!(played.variations[0].score.expected() > 0.75 * best);
    }
}

#[test]
fn the_search_sees_a_win_by_zugzwang() {
    for (record, plies) in [("/1tKt1t1/1T1t3/1tt4/2t4/7/7/7/", 3), ("/1t1Kt2/1tt1tt1/2tT3/7/7/7/7/", 5)] {
        let game = set_up("brandubh", &[("king.taken_by", "4")], record, Side::Attackers);
        let best = search(&game, &Request::new(Limit::Depth(7))).variations.remove(0);
        assert_eq!((best.score.plies_to_end(), best.score.expected()), (Some(plies), 1.0), "{record}");
    }
}
