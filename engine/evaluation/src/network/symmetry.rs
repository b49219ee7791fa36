//! Symmetric networks, which judge a position and its mirror images alike.
//!
//! Each hidden unit is given a square of a small board, and turns with it. That sorts the parameters into orbits,
//! and a symmetric network has one value for each. So it learns from every image of a position at once.

use tafl_engine::{Error, Rules, Square, Symmetry};

use super::{Inputs, Parameters, PolicyOutputs, Shape, Tensors, Weights};
use crate::vector::{LANES, UNIT_BITS};

const SIZE: u8 = 5;
/// The squares of a block's units, each with its images: six sets of eight, two of four that face a side, one of
/// four that face a corner, and four units that never turn.
const FAMILIES: [((u8, u8), usize); 4] = [((2, 1), 6), ((3, 1), 2), ((1, 1), 1), ((3, 3), 4)];
/// Rounding may part equal parameters by one step.
const TOLERANCE: f32 = 1.5 / (1 << UNIT_BITS) as f32;

/// How a symmetry permutes each axis of a tensor.
type Axes = Vec<Vec<usize>>;

fn image(mut parameter: usize, axes: &Axes) -> usize {
    let (mut image, mut stride) = (0, 1);
    for axis in axes.iter().rev() {
        image += stride * axis[parameter % axis.len()];
        parameter /= axis.len();
        stride *= axis.len();
    }
    image
}

/// How one tensor's parameters turn into one another.
pub struct Orbits {
    /// Each parameter's orbit.
    pub of_parameter: Vec<usize>,
    /// For each symmetry, its image of each orbit's first parameter.
    pub members: Vec<Vec<usize>>,
}

impl Orbits {
    fn new(permutations: &[&Axes]) -> Orbits {
        let mut of_parameter = vec![usize::MAX; permutations[0].iter().map(Vec::len).product()];
        let mut members = vec![Vec::new(); permutations.len()];
        for first in 0..of_parameter.len() {
            if of_parameter[first] == usize::MAX {
                for (members, axes) in members.iter_mut().zip(permutations) {
                    let member = image(first, axes);
                    of_parameter[member] = members.len();
                    members.push(member);
                }
            }
        }
        Orbits { of_parameter, members }
    }

    pub fn count(&self) -> usize {
        self.members[0].len()
    }

    /// The value of one member of each orbit.
    pub(super) fn fold<T: Copy>(&self, values: &[T]) -> Vec<T> {
        self.members[0].iter().map(|&member| values[member]).collect()
    }

    pub(super) fn unfold<T: Copy>(&self, folded: &[T]) -> Vec<T> {
        self.of_parameter.iter().map(|&orbit| folded[orbit]).collect()
    }

    fn levelled(&self, values: &[f32]) -> Vec<f32> {
        self.unfold(&self.fold(values))
    }

    /// Whether the members of each orbit have one value.
    pub fn are_level_in(&self, values: &[f32]) -> bool {
        self.levelled(values).iter().zip(values).all(|(level, value)| (level - value).abs() < TOLERANCE)
    }
}

fn unit_permutation(width: usize, symmetry: Symmetry) -> Vec<usize> {
    let mut images = Vec::new();
    for ((file, rank), count) in FAMILIES.repeat(width / LANES) {
        let mut family: Vec<Square> = Symmetry::all().map(|turn| turn.square(Square::new(file, rank), SIZE)).collect();
        family.sort();
        family.dedup();
        let place = |unit: &Square| family.partition_point(|other| *other < symmetry.square(*unit, SIZE));
        for _ in 0..count {
            let first = images.len();
            images.extend(family.iter().map(|unit| first + place(unit)));
        }
    }
    images
}

impl Shape {
    fn permutation(&self, rules: &Rules, symmetry: Symmetry) -> Tensors<Axes> {
        let inputs = Inputs::new(self.inputs, rules).permutation(symmetry);
        let units = unit_permutation(self.width, symmetry);
        let outputs = if self.policy { PolicyOutputs::new(rules.size()).permutation(symmetry) } else { Vec::new() };
        let values = Vec::from_iter(0..self.dimensions(rules).output_bias[0]);
        let sides = vec![0, 1];
        let axes = Tensors {
            hidden_weights: vec![&inputs, &units],
            hidden_bias: vec![&units],
            output_weights: vec![&values, &units],
            output_bias: vec![&values],
            policy_weights: vec![&sides, &units, &outputs],
            policy_bias: vec![&sides, &outputs],
        };
        axes.map(|axes| axes.into_iter().cloned().collect())
    }

    /// The orbits of each tensor, under the symmetries of the rules.
    pub fn orbits(&self, rules: &Rules) -> Tensors<Orbits> {
        let images: Vec<_> =
            rules.symmetries().iter().map(|&symmetry| self.permutation(rules, symmetry).into_array()).collect();
        Tensors::from_array(std::array::from_fn(|tensor| {
            Orbits::new(&Vec::from_iter(images.iter().map(|images| &images[tensor])))
        }))
    }
}

impl Tensors<Orbits> {
    /// Whether these parameters are those of a symmetric network.
    pub fn are_level_in(&self, parameters: &Parameters) -> bool {
        self.each_ref()
            .zip(parameters.each_ref())
            .into_array()
            .iter()
            .all(|(orbits, values)| orbits.are_level_in(values))
    }
}

impl Weights {
    pub fn is_symmetric(&self) -> bool {
        self.shape.orbits(&self.rules).are_level_in(&self.parameters())
    }

    /// With one member's value for all of each orbit. That spoils whatever it has learned, unless it was symmetric.
    pub fn made_symmetric(&self) -> Result<Weights, Error> {
        let levelled =
            self.shape.orbits(&self.rules).zip(self.parameters()).map(|(orbits, values)| orbits.levelled(&values));
        Weights::quantise(&self.rules, self.shape, &levelled)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use tafl_engine::{Dice, Game, Move};

    use super::*;
    use crate::{Accumulator, Evaluator};

    fn noisy(preset: &str) -> Weights {
        let (rules, mut dice) = (Rules::preset(preset).unwrap(), Dice::new(0));
        let shape = Shape { policy: true, views: true, ..Shape::default() };
        let noise = |lengths: Vec<usize>| (0..lengths.iter().product()).map(|_| 0.1 * dice.normal() as f32).collect();
        Weights::quantise(&rules, shape, &shape.dimensions(&rules).map(noise)).unwrap()
    }

    /// The value of a game's image, and the rating of each move there.
    fn judgement(network: &Arc<Weights>, game: &Game, symmetry: Symmetry) -> (i32, Vec<i32>) {
        let turned = |&mv: &Move| symmetry.mv(mv, network.rules.size());
        let (played, replies) = (game.played(), game.legal_moves());
        let mut game = Game::new(&network.rules);
        played.iter().for_each(|made| game.play_unchecked(turned(&made.mv())));
        let (mut accumulator, mut ratings) = (Accumulator::new(network.clone()), vec![0; replies.len()]);
        accumulator.reset(game.position());
        accumulator.rate_moves(game.position(), &Vec::from_iter(replies.iter().map(turned)), &mut ratings);
        (network.evaluate(game.position()), ratings)
    }

    fn judges_images_alike(network: Weights) -> bool {
        let (network, mut dice) = (Arc::new(network), Dice::new(1));
        (0..40).all(|plies| {
            let game = Game::new(&network.rules).after_random_plies(plies, &mut dice);
            let judge = |&symmetry: &Symmetry| judgement(&network, &game, symmetry);
            let judgements: Vec<_> = network.rules.symmetries().iter().map(judge).collect();
            judgements.len() > 1 && judgements.iter().all(|judgement| *judgement == judgements[0])
        })
    }

    #[test]
    fn a_symmetric_network_gives_mirror_images_the_same_value_and_ratings() {
        for preset in ["brandubh", "ashton", "berserk"] {
            assert!(!judges_images_alike(noisy(preset)) && !noisy(preset).is_symmetric(), "{preset}");
            assert!(judges_images_alike(noisy(preset).made_symmetric().unwrap()), "{preset}");
        }
    }

    #[test]
    fn a_folded_file_holds_the_same_network_and_is_smaller_only_if_that_is_symmetric() {
        let network = noisy("tablut");
        assert!(network.to_folded_bytes() == network.to_bytes());
        let symmetric = network.made_symmetric().unwrap();
        let folded = symmetric.to_folded_bytes();
        assert!(6 * folded.len() < symmetric.to_bytes().len());
        assert!(Weights::from_bytes(&folded).unwrap().to_bytes() == symmetric.to_bytes());
    }

    #[test]
    fn it_stays_symmetric_on_another_board_and_with_other_heads() {
        let network = noisy("tablut").made_symmetric().unwrap();
        assert!(network.with_heads(false, false).unwrap().is_symmetric());
        for rules in Rules::presets() {
            assert!(network.carried_to(&rules).unwrap().is_symmetric(), "{}", rules.name());
        }
    }
}
