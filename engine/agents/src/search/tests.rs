use std::sync::Arc;

use tafl_engine::{Dice, Game, Rules};
use tafl_evaluation::{Accumulator, InputSet, InstructionSet, Weights};

use crate::{Limit, Request, Searcher};

/// Its values vary widely, as an untrained network's do not.
fn random_network(rules: &Rules, width: usize) -> Arc<Weights> {
    let inputs = InputSet { king_radius: 18, ..InputSet::default() };
    let mut parameters = Weights::untrained(rules, inputs, width, 7).unwrap().parameters();
    parameters.hidden_weights.iter_mut().for_each(|weight| *weight *= 8.0);
    parameters.output_weights.iter_mut().for_each(|weight| *weight *= 3.0);
    Arc::new(Weights::quantise(rules, inputs, &parameters).unwrap())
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
        let crate::spec::Kind::Heuristic(request) = spec.kind else { unreachable!() };
        request.table_slots().next_power_of_two() as f64 * 8.0 / f64::from(1 << 20)
    };
    assert_eq!(megabytes("nodes=1000000000"), 32.0);
    assert_eq!(megabytes("nodes=1000000000,hash=200"), 128.0);
    assert_eq!(megabytes("ms=60000,hash=1"), 1.0);
    assert_eq!(megabytes("nodes=60000,hash=128"), 0.5);
    assert!("heuristic:hash=0".parse::<crate::AgentSpec>().unwrap_err().to_string().contains("from 1 to 65536"));
}
