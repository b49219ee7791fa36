use std::sync::Arc;

use tafl_engine::{Dice, Game, Rules, Side};
use tafl_evaluation::{Accumulator, DRAW_IN_A_VIEW, InputSet, InstructionSet, Shape, Weights};

use crate::{Limit, Network, Request, Searcher};

/// Its values vary widely, as an untrained network's do not.
fn random_network(rules: &Rules, width: usize) -> Arc<Weights> {
    let inputs = InputSet { king_radius: 18, ..InputSet::default() };
    let shape = Shape { inputs, width, policy: true, views: true };
    let mut parameters = Weights::untrained(rules, shape, 7).unwrap().parameters();
    parameters.hidden_weights.iter_mut().for_each(|weight| *weight *= 8.0);
    parameters.output_weights.iter_mut().for_each(|weight| *weight *= 3.0);
    let mut dice = Dice::new(7);
    parameters.output_weights.iter_mut().for_each(|weight| *weight += 0.05 * dice.normal() as f32);
    parameters.policy_weights.iter_mut().for_each(|weight| *weight = 0.2 * dice.normal() as f32);
    Arc::new(Weights::quantise(rules, shape, &parameters).unwrap())
}

#[test]
fn every_instruction_set_searches_the_same_tree() {
    let rules = Rules::preset("copenhagen").unwrap();
    for width in [128, 192] {
        let search = |instructions| {
            let mut searcher = Searcher::over(Accumulator::new(random_network(&rules, width)), instructions);
            searcher.search(&Game::new(&rules), &Request::new(Limit::Depth(5)), &mut Dice::new(0))
        };
        let results: Vec<_> = InstructionSet::available().into_iter().map(search).collect();
        println!("compared {:?}", InstructionSet::available().iter().map(|set| set.name()).collect::<Vec<_>>());
        assert!(results[0].nodes > 1000 && results.iter().all(|result| *result == results[0]));
    }
}

#[test]
fn the_table_grows_with_the_search_as_far_as_hash_allows() {
    let megabytes = |options: &str| {
        let spec: crate::AgentSpec = format!("heuristic:{options}").parse().unwrap();
        let crate::spec::AgentKind::Heuristic(request) = spec.kind else { unreachable!() };
        request.table_slots().next_power_of_two() as f64 * 8.0 / f64::from(1 << 20)
    };
    assert_eq!(megabytes("nodes=1000000000"), 32.0);
    assert_eq!(megabytes("nodes=1000000000,hash=200"), 128.0);
    assert_eq!(megabytes("ms=60000,hash=1"), 1.0);
    assert_eq!(megabytes("nodes=60000,hash=128"), 0.5);
    assert!("heuristic:hash=0".parse::<crate::AgentSpec>().unwrap_err().to_string().contains("from 1 to 65536"));
}

/// Each side thinks that it has this chance of winning outright, wherever the pieces stand.
fn with_own_chance(rules: &Rules, chance: f32) -> Searcher {
    let shape = Shape { views: true, ..Shape::default() };
    let mut parameters = Weights::untrained(rules, shape, 0).unwrap().parameters();
    let logit = (chance / (1.0 - chance)).ln();
    parameters.output_weights.fill(0.0);
    parameters.output_bias = vec![logit, -logit, -logit, logit];
    Searcher::neural(Arc::new(Weights::quantise(rules, shape, &parameters).unwrap().into()))
}

#[test]
fn a_side_takes_a_draw_only_if_its_own_chance_is_poor_and_reports_an_onlookers_score() {
    let rules = Rules::preset("fetlar").unwrap();
    let mut game = Game::new(&rules);
    game.play_written("d1-d2 f4-f3 d2-d1 f3-f4 d1-d2 f4-f3 d2-d1").unwrap();
    for (chance, own_score) in [(0.2, DRAW_IN_A_VIEW), (0.45, 0.45)] {
        let analysis = with_own_chance(&rules, chance).search(&game, &Request::new(Limit::Depth(1)), &mut Dice::new(0));
        let best = &analysis.variations[0];
        assert_eq!(best.moves[0].to_string() == "f3-f4", chance < 0.3);
        assert!((best.own_score.expected() - own_score).abs() < 0.002, "{best:?}");
        assert!((best.score.expected() - 0.5).abs() < 0.002, "{best:?}");
    }
}

#[test]
fn nobody_takes_a_view_under_a_quiet_limit_or_when_given_a_thrift() {
    for (preset, thrift, expected) in
        [("fetlar", None, 0.2), ("fetlar", Some(0.0), 0.5), ("copenhagen-lite", None, 0.5)]
    {
        let rules = Rules::preset(preset).unwrap();
        let request = Request { thrift, ..Request::new(Limit::Depth(2)) };
        let analysis = with_own_chance(&rules, 0.2).search(&Game::new(&rules), &request, &mut Dice::new(0));
        assert!((analysis.variations[0].own_score.expected() - expected).abs() < 0.002, "{preset}");
    }
}

#[test]
fn the_score_of_a_line_that_a_view_chose_is_the_onlookers_at_its_end() {
    let rules = Rules::preset("copenhagen").unwrap();
    let network = Arc::new(Network(random_network(&rules, 64)));
    let mut bent = 0;
    for plies in 0..20 {
        let game = Game::new(&rules).after_random_plies(plies, &mut Dice::new(plies as u64));
        let request = Request::new(Limit::Depth(3));
        let line = Searcher::neural(network.clone()).search(&game, &request, &mut Dice::new(0)).variations.remove(0);
        let mut end = game.position().clone();
        line.moves.iter().for_each(|&mv| _ = end.make(mv));
        let for_attackers = |score: crate::Score, side| if side == Side::Attackers { score } else { -score };
        assert_eq!(
            for_attackers(line.score, game.position().side_to_move()),
            for_attackers(network.evaluate(&end), end.side_to_move())
        );
        bent += usize::from(line.score != line.own_score);
    }
    assert!(bent > 10);
}

#[test]
fn a_policy_that_knows_nothing_hides_no_win_and_claims_no_false_loss() {
    let rules = Rules::preset("tablut").unwrap();
    let mut searcher = Searcher::neural(Arc::new(Network(random_network(&rules, 64))));
    let mut decided = 0;
    for seed in 0..300 {
        let game = Game::new(&rules).after_random_plies(10 + seed as usize % 30, &mut Dice::new(seed));
        if game.ending().is_some() {
            continue;
        }
        let mut end_of = |prunes| {
            searcher.prunes = prunes;
            searcher.forget();
            searcher.search(&game, &Request::new(Limit::Depth(2)), &mut Dice::new(0)).variations[0].score
        };
        let (pruned, whole) = (end_of(true), end_of(false));
        if [pruned, whole].iter().any(|score| score.plies_to_end().is_some_and(|plies| plies <= 3)) {
            assert_eq!(pruned, whole, "{seed}");
            decided += 1;
        }
    }
    assert!(decided > 20);
}
