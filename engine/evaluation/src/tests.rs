use std::sync::Arc;

use tafl_engine::{Dice, Game, MoveList, Position, Rules, Symmetry};

use crate::heuristic::{self, Heuristic};
use crate::network::Accumulator;
use crate::vector::{Isa, WithIsa};
use crate::{Evaluator, InputSet, Inputs, InstructionSet, Shape, Tensors, Weights};

fn random_network(rules: &Rules, king_radius: u8, width: usize) -> Arc<Weights> {
    let line_ends = king_radius != 1;
    let king_sights = king_radius != 0;
    let is_rich = king_radius >= 3;
    let inputs = InputSet { king_radius, line_ends, king_sights };
    let shape = Shape { inputs, width, policy: is_rich, views: is_rich };
    let spreads = Tensors::from_array([0.08, 0.5, 0.3, 0.5, 0.3, 0.5]);
    let mut dice = Dice::new(7);
    let normal = |(dimensions, spread): (Vec<usize>, f64)| {
        (0..dimensions.into_iter().product()).map(|_: usize| (spread * dice.normal()) as f32).collect()
    };
    Arc::new(Weights::quantise(rules, shape, &shape.dimensions(rules).zip(spreads).map(normal)).unwrap())
}

/// Follows games move by move, and checks every child against a fresh start.
struct Follow<'a, E>(E, &'a Rules);

impl<E: Evaluator> WithIsa for Follow<'_, E> {
    type Output = ();

    fn run<I: Isa>(self, isa: I) {
        let mut followed = self.0.clone();
        let mut fresh = self.0;
        let mut dice = Dice::new(2);
        for _ in 0..3 {
            let mut position = Position::start(self.1);
            followed.reset(&position);
            for _ in 0..90 {
                for mv in position.legal_moves() {
                    let made = position.make(mv);
                    if position.ending().is_none() && (made.is_capture() || dice.chance(0.1)) {
                        followed.push(&position, &made);
                        fresh.reset(&position);
                        assert_eq!(
                            followed.evaluate(isa, &position),
                            fresh.evaluate(isa, &position),
                            "{mv} {position:?}"
                        );
                        followed.pop();
                    }
                    position.unmake(&made);
                }
                let mut sandwiches = MoveList::new();
                position.push_sandwiches(&mut sandwiches);
                let mv =
                    dice.pick(&sandwiches).copied().filter(|_| dice.chance(0.2)).or(position.random_move(&mut dice));
                let made = position.make(mv.unwrap());
                if position.ending().is_some() {
                    break;
                }
                followed.push(&position, &made);
            }
        }
    }
}

#[test]
fn following_the_moves_gives_what_starting_afresh_does() {
    let every_kind = "dim:7 ks:w kj:j sw:s swf:n ber:m start:/1tMN1m1/c2g2n/T5G/Mt1K1tC/T5T/m2t2t/1t1TTt1/";
    let every_kind = tafl_engine::RulesBuilder::opentafl(every_kind).unwrap().build().unwrap();
    for (rules, king_radius) in Rules::presets().chain([every_kind]).zip([18, 3, 0, 1].into_iter().cycle()) {
        InstructionSet::best().dispatch(Follow(Heuristic::new(&rules), &rules));
        InstructionSet::best().dispatch(Follow(Accumulator::new(random_network(&rules, king_radius, 64)), &rules));
    }
}

#[test]
fn permuting_the_inputs_is_turning_the_board() {
    ["tablut", "berserk"].into_iter().for_each(|name| check_permutations(Rules::preset(name).unwrap()));
}

fn check_permutations(rules: Rules) {
    let mut position = Position::start(&rules);
    let mut dice = Dice::new(4);
    while let Some(mv) = position.random_move(&mut dice) {
        for (symmetry, king_radius) in Symmetry::all().zip([18, 2, 4].into_iter().cycle()) {
            let inputs = Inputs::new(InputSet { king_radius, ..InputSet::default() }, &rules);
            let permutation = inputs.permutation(symmetry);
            let mut permuted = Vec::new();
            let mut turned = Vec::new();
            inputs.for_each_active(&position, |input| permuted.push(permutation[input]));
            inputs.for_each_active(&position.transformed(symmetry), |input| turned.push(input));
            permuted.sort();
            turned.sort();
            assert_eq!(permuted, turned);
        }
        position.make(mv);
    }
}

#[test]
fn the_weights_file_lists_every_term_in_order() {
    let listed = include_str!("heuristic/weights.csv").lines().skip(1).map(|row| row.split(',').next().unwrap());
    assert_eq!(listed.collect::<Vec<_>>(), heuristic::terms::names());
    assert_eq!(heuristic::terms::names().len(), 2 * heuristic::terms::COUNT);
}

#[test]
fn a_network_survives_its_file_and_damage_to_it_is_seen() {
    let network = random_network(&Rules::preset("brandubh").unwrap(), 3, 64);
    let bytes = network.to_bytes();
    assert_eq!(Weights::from_bytes(&bytes).unwrap().parameters(), network.parameters());
    assert_eq!(Weights::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    assert!(Weights::from_bytes(&bytes[..bytes.len() - 2]).is_err());
    let board = bytes.windows(5).position(|window| window == b"T K T").unwrap();
    for at in [0, board, bytes.len() / 2, bytes.len() - 1] {
        let mut altered = bytes.clone();
        altered[at] ^= 0x20;
        assert!(Weights::from_bytes(&altered).is_err());
    }
}

fn ratings(network: &Arc<Weights>, position: &Position) -> Vec<i32> {
    let mut accumulator = Accumulator::new(network.clone());
    let moves = position.legal_moves();
    let mut ratings = vec![0; moves.len()];
    accumulator.reset(position);
    accumulator.rate_moves(position, &moves, &mut ratings);
    ratings
}

#[test]
fn new_heads_change_no_value_and_can_be_taken_off_again() {
    let rules = Rules::preset("brandubh").unwrap();
    let mut dice = Dice::new(1);
    let plain = random_network(&rules, 1, 64);
    let rich = Arc::new(plain.with_heads(true, true).unwrap());
    for plies in 0..100 {
        let game = Game::new(&rules).after_random_plies(plies, &mut dice);
        assert_eq!(rich.evaluate(game.position()), plain.evaluate(game.position()));
        assert!(ratings(&rich, game.position()).iter().all(|&rating| rating == 0));
    }
    assert_eq!(rich.with_heads(false, false).unwrap().to_bytes(), plain.to_bytes());
}

#[test]
fn an_onlooker_takes_the_mean_of_the_two_views_chances() {
    let rules = Rules::preset("brandubh").unwrap();
    let shape = Shape { views: true, ..Shape::default() };
    let mut parameters = Weights::untrained(&rules, shape, 0).unwrap().parameters();
    parameters.output_weights.fill(0.0);
    // With the attackers to move: their chances as they see them, and as the defenders do.
    for (own, other, expected) in [(0.03f32, 0.97f32, 0.5), (0.2, 0.4, 0.3), (0.6, 0.9, 0.75)] {
        parameters.output_bias = [own, 0.5, other, 0.5].map(|chance| (chance / (1.0 - chance)).ln()).into();
        let value = Arc::new(Weights::quantise(&rules, shape, &parameters).unwrap()).evaluate(&Position::start(&rules));
        let chance = 1.0 / (1.0 + (-f64::from(value) / f64::from(crate::PER_LOGIT)).exp());
        assert!((chance - expected).abs() < 0.002, "{chance}");
    }
}

#[test]
fn a_policy_is_carried_to_another_board_and_back_to_its_own() {
    let [small, large] = ["brandubh", "copenhagen"].map(|name| Rules::preset(name).unwrap());
    let network = random_network(&small, 3, 64);
    let returned = network.carried_to(&large).unwrap().carried_to(&small).unwrap().parameters();
    assert!(returned.policy_bias.iter().any(|&bias| bias != 0.0));
    assert_eq!(returned.policy_weights, network.parameters().policy_weights);
}
