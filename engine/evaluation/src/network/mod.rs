//! The value network: sparse inputs, one hidden layer of squared clipped units, and a head for each
//! side to move that gives its log-odds of winning.

mod accumulator;
mod carry;
mod file;
mod inputs;
mod king_sights;

use std::sync::Arc;

pub use accumulator::Accumulator;
pub use inputs::{InputSet, Inputs};
use tafl_engine::{Dice, Error, Position, Rules};

use crate::evaluator::Evaluator;
use crate::vector::{Block, InstructionSet, Isa, LANES, UNIT_BITS, WithIsa};

/// Output weights are fixed-point numbers with this many bits of fraction.
const OUTPUT_BITS: i32 = 10;

/// A network's parameters as a trainer has them.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameters {
    /// A row of `width` for each input.
    pub hidden_weights: Vec<f32>,
    /// One for each hidden unit.
    pub hidden_bias: Vec<f32>,
    /// A row of `width` for attackers to move, then one for defenders.
    pub output_weights: Vec<f32>,
    /// One for each head.
    pub output_bias: Vec<f32>,
}

impl Parameters {
    /// A trainer keeps every parameter within this of zero, so that 16-bit sums have room.
    pub const LIMIT: f32 = 3.9;
}

/// A quantised network, and the rules that it was trained for.
#[derive(Clone)]
pub struct Weights {
    rules: Rules,
    origin: String,
    thrift: f64,
    inputs: Inputs,
    hidden_weights: Vec<Block>,
    hidden_bias: Vec<Block>,
    output_weights: Vec<Block>,
    output_bias: [i16; 2],
}

impl Weights {
    /// The width that learning uses unless told otherwise.
    pub const USUAL_WIDTH: usize = 128;
    /// The widest hidden layer. Its output cannot overflow 32 bits.
    const MAX_WIDTH: usize = 1024;

    /// Says what is wrong with a hidden layer's width, if anything is.
    pub fn check_width(width: usize) -> Result<(), Error> {
        if width > 0 && width.is_multiple_of(LANES) && width <= Weights::MAX_WIDTH {
            return Ok(());
        }
        Err(Error::new(format!("a network's width is a multiple of {LANES} up to {}, not {width}", Weights::MAX_WIDTH)))
    }

    /// Rounds a trainer's parameters to fixed point.
    pub fn quantise(rules: &Rules, inputs: InputSet, parameters: &Parameters) -> Result<Weights, Error> {
        let fixed = |values: &[f32], bits: i32| -> Vec<i16> {
            let scale = f32::from(1i16 << bits);
            let round = |value: f32| (value + 0.5f32.copysign(value)) as i16;
            values.iter().map(|value| round(value.clamp(-Parameters::LIMIT, Parameters::LIMIT) * scale)).collect()
        };
        let Parameters { hidden_weights, hidden_bias, output_weights, output_bias } = parameters;
        let tensors = [
            fixed(hidden_weights, UNIT_BITS),
            fixed(hidden_bias, UNIT_BITS),
            fixed(output_weights, OUTPUT_BITS),
            fixed(output_bias, OUTPUT_BITS),
        ];
        Weights::from_tensors(rules.clone(), inputs, tensors)
    }

    /// A network that knows nothing. Its units start on the slope of their curve, and its output near 0.
    pub fn untrained(rules: &Rules, inputs: InputSet, width: usize, seed: u64) -> Result<Weights, Error> {
        Weights::check_width(width)?;
        let mut dice = Dice::new(seed);
        let mut normal = |count: usize, spread: f64| (0..count).map(|_| (spread * dice.normal()) as f32).collect();
        let parameters = Parameters {
            hidden_weights: normal(Inputs::new(inputs, rules.size()).count() * width, 0.01),
            hidden_bias: vec![0.3; width],
            output_weights: normal(2 * width, 0.1),
            output_bias: vec![0.0; 2],
        };
        Weights::quantise(rules, inputs, &parameters)
    }

    fn from_tensors(rules: Rules, inputs: InputSet, tensors: [Vec<i16>; 4]) -> Result<Weights, Error> {
        let inputs = Inputs::new(inputs, rules.size());
        let width = tensors[1].len();
        Weights::check_width(width)?;
        if tensors.each_ref().map(Vec::len) != [inputs.count() * width, width, 2 * width, 2] {
            return Err(Error::new("its tensors do not fit its inputs and width"));
        }
        let blocks = |values: &[i16]| values.as_chunks().0.iter().copied().map(Block).collect();
        Ok(Weights {
            rules,
            origin: String::new(),
            thrift: 0.0,
            inputs,
            hidden_weights: blocks(&tensors[0]),
            hidden_bias: blocks(&tensors[1]),
            output_weights: blocks(&tensors[2]),
            output_bias: [tensors[3][0], tensors[3][1]],
        })
    }

    fn tensors(&self) -> [Vec<i16>; 4] {
        let flat = |blocks: &[Block]| blocks.iter().flat_map(|block| block.0).collect();
        [flat(&self.hidden_weights), flat(&self.hidden_bias), flat(&self.output_weights), self.output_bias.to_vec()]
    }

    /// The parameters, for a trainer to carry on from.
    pub fn parameters(&self) -> Parameters {
        let real = |values: Vec<i16>, bits: i32| {
            values.into_iter().map(|value| f32::from(value) / f32::from(1i16 << bits)).collect()
        };
        let [hidden_weights, hidden_bias, output_weights, output_bias] = self.tensors();
        Parameters {
            hidden_weights: real(hidden_weights, UNIT_BITS),
            hidden_bias: real(hidden_bias, UNIT_BITS),
            output_weights: real(output_weights, OUTPUT_BITS),
            output_bias: real(output_bias, OUTPUT_BITS),
        }
    }

    /// The rules that it was trained for.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// What its maker noted about how it was made.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// The same network, with a note of how it was made.
    pub fn with_origin(self, origin: String) -> Weights {
        Weights { origin, ..self }
    }

    /// The thrift that it plays with. A quiet limit makes a dead ending a
    /// true draw, which the attackers may rightly want, so under one it has none.
    pub fn thrift_under(&self, rules: &Rules) -> f64 {
        if rules.quiet_limit().is_none() { self.thrift } else { 0.0 }
    }

    /// The same network, to be played with this thrift.
    pub fn with_thrift(self, thrift: f64) -> Weights {
        Weights { thrift, ..self }
    }

    /// Its inputs.
    pub fn inputs(&self) -> Inputs {
        self.inputs
    }

    /// How many hidden units it has.
    pub fn width(&self) -> usize {
        self.hidden_bias.len() * LANES
    }

    /// Whether it was trained for these rules. If not, the error says which it was trained for.
    pub fn check_rules(&self, rules: &Rules) -> Result<(), Error> {
        if self.rules.same_board_game(rules) {
            return Ok(());
        }
        let keys = self.rules.differing_keys(rules).join(", ");
        Err(Error::new(format!(
            "it was trained for {}, which differs from {} in {keys}",
            self.rules.name(),
            rules.name()
        )))
    }

    /// Its score for the side to move, on a board of its size.
    pub fn evaluate(self: &Arc<Self>, position: &Position) -> i32 {
        struct Evaluate<'a>(Accumulator, &'a Position);
        impl WithIsa for Evaluate<'_> {
            type Output = i32;

            fn run<I: Isa>(mut self, isa: I) -> i32 {
                self.0.reset(self.1);
                self.0.evaluate(isa, self.1)
            }
        }
        InstructionSet::best().dispatch(Evaluate(Accumulator::new(self.clone()), position))
    }
}
