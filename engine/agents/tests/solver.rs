use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use tafl_agents::Solver;
use tafl_engine::{Dice, Game, Position, Rules, RulesBuilder, Side};
use tafl_evaluation::{Shape, Weights};
use tafl_prover::{Budget, Guide, Prover};

fn minimax_wins(game: &mut Game, side: Side, plies: usize) -> bool {
    if let Some(ending) = game.ending() {
        return ending.winner == side.into();
    }
    let is_ours = game.position().side_to_move() == side;
    let moves = game.legal_moves();
    let after = |mv| {
        game.play_unchecked(mv);
        let wins = minimax_wins(game, side, plies - 1);
        game.take_back();
        wins
    };
    plies > 0 && if is_ours { moves.into_iter().any(after) } else { moves.into_iter().all(after) }
}

fn minimax(game: &Game, max_plies: usize) -> Option<(Side, usize)> {
    let questions = (0..=max_plies).flat_map(|plies| Side::ALL.iter().map(move |&side| (side, plies)));
    questions.into_iter().find(|&(side, plies)| minimax_wins(&mut game.clone(), side, plies))
}

/// Slow pieces on five squares: few enough moves for plain minimax, and many repetitions.
fn small_rules() -> impl Strategy<Value = Rules> {
    let choices: [(&str, &[&str]); 11] = [
        ("board", &["/2t2/5/t1K1t/5/2t2/", "/1t3/t1T2/2K2/4t/3t1/", "/5/1t1t1/2K2/5/5/", "/1c3/2Nm1/1tK2/4c/5/"]),
        ("berserk", &["no", "no", "no", "may-capture", "must-move"]),
        ("king.jump", &["no", "no", "no", "restricted"]),
        ("attackers.range", &["1", "1", "2"]),
        ("king.range", &["1"]),
        ("defenders.range", &["1"]),
        ("king.taken_by", &["2", "4"]),
        ("self_capture", &["false", "true"]),
        ("repetition.result", &["ignore", "draw", "attackers-win", "mover-wins", "mover-loses"]),
        ("repetition.count", &["2", "3"]),
        ("quiet_limit", &["0", "0", "9"]),
    ];
    choices.map(|(_, values)| proptest::sample::select(values)).prop_map(move |values| {
        let mut builder = RulesBuilder::preset("brandubh").unwrap();
        choices.iter().zip(values).for_each(|((key, _), value)| builder.set(key, value).unwrap());
        builder.build().unwrap()
    })
}

fn random_game(rules: &Rules, plies: usize, seed: u64) -> Game {
    let (mut game, mut dice) = (Game::new(rules), Dice::new(seed));
    for _ in 0..plies {
        // Going back and forth brings repetitions near.
        let played = game.played();
        let back = played.len().checked_sub(2).map(|ply| played[ply].mv());
        let back = back.and_then(|mv| tafl_engine::Move::new(mv.to(), mv.from())).filter(|_| dice.chance(0.5));
        let Some(mv) = back.filter(|&mv| game.position().is_legal(mv)).or(game.random_move(&mut dice)) else { break };
        game.play_unchecked(mv);
        if game.ending().is_some() {
            game.take_back();
        }
    }
    game
}

fn ends_in_a_win(game: &Game, line: &[tafl_engine::Move], winner: Side) -> bool {
    let mut game = game.clone();
    line.iter().all(|&mv| game.play(mv).is_ok()) && game.ending().is_some_and(|ending| ending.winner == winner.into())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// A table of one slot makes every position collide.
    #[test]
    fn the_solver_agrees_with_plain_minimax(rules in small_rules(), plies in 0..14usize, seed: u64, megabytes in 0..2usize) {
        let (game, mut solver) = (random_game(&rules, plies, seed), Solver::new(7));
        solver.megabytes = megabytes;
        let proof = solver.solve(&game).proof;
        prop_assert_eq!(proof.as_ref().map(|proof| (proof.winner, proof.plies)), minimax(&game, 7));
        if let Some(proof) = proof {
            prop_assert!(proof.is_shortest && proof.line.len() == proof.plies && ends_in_a_win(&game, &proof.line, proof.winner));
        }
    }

    #[test]
    fn the_best_first_prover_claims_only_wins_that_minimax_confirms(rules in small_rules(), plies in 0..14usize, seed: u64) {
        let game = random_game(&rules, plies, seed);
        let truth = minimax(&game, 7);
        let trials = Side::ALL.iter().flat_map(|&side| [(side, false), (side, true)]);
        for (side, by_costs) in trials.filter(|_| game.ending().is_none()) {
            let guide = match by_costs {
                true => Guide::of_costs(Weights::untrained(&rules, Shape::default(), seed).unwrap().into()),
                false => Guide::new(&rules, None),
            };
            let mut prover = Prover::new(&game, side, 7, guide, 1);
            match prover.run(Budget { nodes: 2_000_000, deadline: None, stop: &Default::default() }) {
                Some(plies) => {
                    prop_assert!(truth.is_some_and(|(winner, shortest)| winner == side && shortest <= plies && plies <= 7));
                    let line = prover.line();
                    prop_assert!(line.len() <= plies && ends_in_a_win(&game, &line, side));
                }
                // It may miss a win only where the past has a say.
                None if rules.repetition_winner(side).is_none() && rules.quiet_limit().is_none() => {
                    prop_assert!(truth.is_none_or(|(winner, _)| winner != side));
                }
                None => {}
            }
        }
    }

    #[test]
    fn a_solver_that_runs_out_claims_only_what_is_so(rules in small_rules(), plies in 0..14usize, seed: u64, nodes in 1..60_000u64) {
        let (game, mut solver) = (random_game(&rules, plies, seed), Solver::new(7));
        (solver.nodes, solver.megabytes) = (nodes, 1);
        let solution = solver.solve(&game);
        prop_assert_eq!(minimax(&game, solution.plies_ruled_out), None);
        if let Some(proof) = solution.proof {
            prop_assert!(minimax_wins(&mut game.clone(), proof.winner, proof.plies));
            prop_assert!(ends_in_a_win(&game, &proof.line, proof.winner));
        }
    }
}

#[test]
fn such_games_hold_long_wins_for_both_sides() {
    let mut runner = TestRunner::deterministic();
    let proof = |seed| {
        let rules = small_rules().new_tree(&mut runner).unwrap().current();
        minimax(&random_game(&rules, 10, seed), 5).filter(|proof| proof.1 > 3)
    };
    let winners: Vec<Side> = (0..200).filter_map(proof).map(|proof| proof.0).collect();
    assert!(Side::ALL.iter().all(|side| winners.contains(side)), "{winners:?}");
}

#[test]
fn every_puzzle_is_solved_at_its_length() {
    let rows: Vec<[String; 5]> =
        csv::Reader::from_reader(&include_bytes!("puzzles.csv")[..]).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 23);
    for [variant, record, side, plies, winning_moves] in rows {
        let position = Position::parse(&Rules::preset(&variant).unwrap(), &record, side.parse().unwrap()).unwrap();
        let proof = Solver::new(9).solve(&Game::from_position(position)).proof.unwrap();
        assert_eq!((proof.winner.to_string(), proof.plies.to_string()), (side, plies), "{record}");
        assert!(winning_moves.split(' ').any(|mv| mv == proof.line[0].to_string()), "{record}");
    }
}

#[test]
fn a_ring_around_an_inner_goal_is_a_defence() {
    let text = "board = '/2t2/1t1t1/t1K1t/1t1t1/t4/'\nthrone.exists = false\ncorners.squares = ['c2']";
    let rules = Rules::from_toml(text).unwrap();
    let game = Game::new(&rules);
    assert_eq!(minimax(&game, 3), Some((Side::Attackers, 1)));
    let mut prover = Prover::new(&game, Side::Defenders, 7, Guide::new(&rules, None), 1);
    assert_eq!(prover.run(Budget { nodes: 100_000, deadline: None, stop: &Default::default() }), None);
}

#[test]
fn the_longest_time_is_no_limit() {
    let mut solver = Solver::new(3);
    solver.time_cap = Some(std::time::Duration::MAX);
    assert_eq!(solver.solve(&Game::new(&Rules::preset("brandubh").unwrap())).plies_ruled_out, 3);
}
