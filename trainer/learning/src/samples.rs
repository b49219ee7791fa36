//! Positions with their targets, and the batches made of them.

use tafl_engine::{Dice, Position, Rules, Side};
use tafl_evaluation::Inputs;

#[derive(Clone)]
pub struct Sample {
    inputs: Box<[u16]>,
    side: Side,
    /// The expected score of the side to move.
    target: f32,
}

impl Sample {
    /// A sample whose target is yet to be set.
    pub fn new(inputs: &Inputs, position: &Position) -> Sample {
        let mut active = Vec::with_capacity(128);
        inputs.for_each_active(position, |input| active.push(input as u16));
        Sample { inputs: active.as_slice().into(), side: position.side_to_move(), target: 0.5 }
    }

    pub fn with_target(self, defender_score: f64) -> Sample {
        Sample {
            target: (if self.side == Side::Defenders { defender_score } else { 1.0 - defender_score }) as f32,
            ..self
        }
    }
}

/// A sparse matrix of ones: row `r` has them in the columns `columns[starts[r]..starts[r + 1]]`.
#[derive(Default)]
pub struct Sparse {
    pub columns: Vec<i32>,
    pub starts: Vec<i32>,
}

impl Sparse {
    pub fn transposed(&self, width: usize) -> Sparse {
        let mut starts = vec![0; width + 2];
        self.columns.iter().for_each(|&column| starts[column as usize + 2] += 1);
        (2..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut columns = vec![0; self.columns.len()];
        for (row, span) in self.starts.windows(2).enumerate() {
            for &column in &self.columns[span[0] as usize..span[1] as usize] {
                let next = &mut starts[column as usize + 1];
                columns[*next as usize] = row as i32;
                *next += 1;
            }
        }
        starts.pop();
        Sparse { columns, starts }
    }
}

#[derive(Default)]
pub struct Batch {
    pub inputs: Sparse,
    pub sides: Vec<i64>,
    pub targets: Vec<f32>,
}

/// Makes batches in which each position is turned or mirrored at random, as far as the rules allow.
pub struct Batcher {
    permutations: Vec<Vec<i32>>,
}

impl Batcher {
    pub fn new(rules: &Rules, inputs: &Inputs) -> Batcher {
        let permutation = |&symmetry| inputs.permutation(symmetry).into_iter().map(|input| input as i32).collect();
        Batcher { permutations: rules.symmetries().iter().map(permutation).collect() }
    }

    pub fn batch<'a>(&self, samples: impl IntoIterator<Item = &'a Sample>, dice: &mut Dice) -> Batch {
        let mut batch = Batch::default();
        batch.inputs.starts.push(0);
        for sample in samples {
            let permutation = &self.permutations[dice.below(self.permutations.len())];
            batch.inputs.columns.extend(sample.inputs.iter().map(|&input| permutation[usize::from(input)]));
            batch.inputs.starts.push(batch.inputs.columns.len() as i32);
            batch.sides.push(sample.side as i64);
            batch.targets.push(sample.target);
        }
        batch
    }
}
