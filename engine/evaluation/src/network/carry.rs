//! Carrying a network over to other rules, on a board of any size.

use tafl_engine::{Dice, Error, Game, Position, Rules, Side};

use super::{Inputs, Parameters, PolicyOutputs, Weights};

/// How many positions the hidden units are centred on.
const SAMPLE_POSITIONS: usize = 200;

/// From the places of one board to those of another.
#[derive(Clone, Copy)]
pub(super) struct Resizing {
    pub from: u8,
    pub to: u8,
}

impl Resizing {
    /// The rim stays the rim and the centre the centre, and nothing else becomes either.
    pub fn place(self, place: u8) -> u8 {
        let (half, new_half) = (self.from / 2, self.to / 2);
        let inward = (place - 1).min(self.from - place);
        let new_inward = match inward {
            0 => 0,
            _ if inward == half => new_half,
            _ => ((2 * inward * new_half + half) / (2 * half)).clamp(1, new_half - 1),
        };
        if place <= half { 1 + new_inward } else { self.to - new_inward }
    }

    /// A run of empty squares. A short one is tactics, and keeps its length.
    pub fn gap(self, gap: u8) -> u8 {
        if gap <= 2 { gap } else { (self.place(gap + 1) - 1).max(3) }
    }
}

/// What an input counts, which decides how many like it are on at once.
#[derive(Clone, Copy)]
pub(super) enum Family {
    Men(Side),
    LineEnds,
    /// As many on any board.
    King,
}

/// The mean of each hidden unit's sum over early positions and their images, so that a symmetric network stays so.
fn mean_sums(rules: &Rules, inputs: &Inputs, parameters: &Parameters) -> Vec<f32> {
    let mut sums = parameters.hidden_bias.clone();
    let mut dice = Dice::new(0);
    let width = sums.len();
    let images: Vec<_> = rules.symmetries().iter().map(|&symmetry| inputs.permutation(symmetry)).collect();
    let mut counts = vec![0u32; inputs.count()];
    for index in 0..SAMPLE_POSITIONS {
        let plies = index * 4 * usize::from(rules.size()) / SAMPLE_POSITIONS;
        inputs.for_each_active(Game::new(rules).after_random_plies(plies, &mut dice).position(), |input| {
            images.iter().for_each(|images| counts[images[input]] += 1);
        });
    }
    for (row, count) in parameters.hidden_weights.chunks(width).zip(counts) {
        let share = count as f32 / (SAMPLE_POSITIONS * images.len()) as f32;
        sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += share * weight);
    }
    sums
}

impl Weights {
    /// The same knowledge, marked as being for `rules`. On a board of another size, each input takes
    /// the weights of its counterpart, scaled so that the hidden units work over the same range. A
    /// kind of special man that is new to it starts as an ordinary man.
    pub fn carried_to(&self, rules: &Rules) -> Result<Weights, Error> {
        if rules.size() == self.rules.size() && rules.special_men() == self.rules.special_men() {
            return Ok(Weights { rules: rules.clone(), origin: String::new(), ..self.clone() });
        }
        let (old, width) = (self.parameters(), self.shape.width);
        let inputs = Inputs::new(self.shape.inputs, rules);
        let men = |rules: &Rules, side| Position::start(rules).men(side).max(1) as f32;
        let scale_of = |family| match family {
            Family::Men(side) => men(&self.rules, side) / men(rules, side),
            Family::LineEnds => f32::from(self.rules.size()) / f32::from(rules.size()),
            Family::King => 1.0,
        };
        let mut new = Parameters { hidden_weights: vec![0.0; inputs.count() * width], ..old.clone() };
        inputs.for_each_counterpart(&self.inputs, |input, counterpart, family| {
            let scale = scale_of(family);
            let row = new.hidden_weights[input * width..][..width].iter_mut();
            row.zip(&old.hidden_weights[counterpart * width..]).for_each(|(weight, old)| *weight = scale * old);
        });
        let old_means = mean_sums(&self.rules, &self.inputs, &old);
        let new_means = mean_sums(rules, &inputs, &new);
        for (bias, (old_mean, new_mean)) in new.hidden_bias.iter_mut().zip(old_means.iter().zip(new_means)) {
            *bias += old_mean - new_mean;
        }
        let counterparts = PolicyOutputs::new(rules.size()).counterparts(&PolicyOutputs::new(self.rules.size()));
        for policy in [&mut new.policy_weights, &mut new.policy_bias] {
            let rows = policy.chunks(PolicyOutputs::count(self.rules.size()));
            *policy = rows.flat_map(|row| counterparts.iter().map(|&output| row[output])).collect();
        }
        Ok(Weights::quantise(rules, self.shape, &new)?.with_thrift(self.thrift))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resizing_keeps_the_rim_the_centre_and_the_mirror() {
        let places = |from, to| (1..=from).map(|place| Resizing { from, to }.place(place)).collect::<Vec<u8>>();
        assert_eq!(places(13, 11), [1, 2, 3, 4, 4, 5, 6, 7, 8, 8, 9, 10, 11]);
        assert_eq!(places(7, 5), [1, 2, 2, 3, 4, 4, 5]);
        assert_eq!(places(5, 19), [1, 6, 10, 14, 19]);
        assert_eq!(places(9, 9), [1, 2, 3, 4, 5, 6, 7, 8, 9]);
    }
}
