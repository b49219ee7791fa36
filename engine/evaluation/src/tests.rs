use std::sync::Arc;

use tafl_engine::{Dice, MoveList, Position, Rules, Symmetry};

use crate::heuristic::{self, Heuristic};
use crate::network::Accumulator;
use crate::vector::{Isa, WithIsa};
use crate::{Evaluator, InputSet, Inputs, InstructionSet, Parameters, Weights};

fn random_network(rules: &Rules, king_radius: u8, width: usize) -> Arc<Weights> {
    let (line_ends, king_sights) = (king_radius != 1, king_radius != 0);
    let (set, mut dice) = (InputSet { king_radius, line_ends, king_sights }, Dice::new(7));
    let mut normal = |count: usize, spread: f64| (0..count).map(|_| (spread * dice.normal()) as f32).collect();
    let parameters = Parameters {
        hidden_weights: normal(Inputs::new(set, rules.size()).count() * width, 0.08),
        hidden_bias: normal(width, 0.5),
        output_weights: normal(2 * width, 0.3),
        output_bias: normal(2, 0.5),
    };
    Arc::new(Weights::quantise(rules, set, &parameters).unwrap())
}

/// Follows games move by move, and checks every child against a fresh start.
struct Follow<'a, E>(E, &'a Rules);

impl<E: Evaluator> WithIsa for Follow<'_, E> {
    type Output = ();

    fn run<I: Isa>(self, isa: I) {
        let (mut followed, mut fresh, mut dice) = (self.0.clone(), self.0, Dice::new(2));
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
    for (rules, king_radius) in Rules::presets().zip([18, 3, 0, 1].into_iter().cycle()) {
        InstructionSet::best().dispatch(Follow(Heuristic::new(&rules), &rules));
        InstructionSet::best().dispatch(Follow(Accumulator::new(random_network(&rules, king_radius, 64)), &rules));
    }
}

#[test]
fn permuting_the_inputs_is_turning_the_board() {
    let rules = Rules::preset("tablut").unwrap();
    let (mut position, mut dice) = (Position::start(&rules), Dice::new(4));
    while let Some(mv) = position.random_move(&mut dice) {
        for (symmetry, king_radius) in Symmetry::all().zip([18, 2, 4].into_iter().cycle()) {
            let inputs = Inputs::new(InputSet { king_radius, ..InputSet::default() }, rules.size());
            let (permutation, mut permuted, mut turned) = (inputs.permutation(symmetry), Vec::new(), Vec::new());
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
