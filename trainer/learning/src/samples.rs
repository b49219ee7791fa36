//! Positions with their targets, and the batches made of them.

use tafl_engine::{Dice, Move, MoveList, Position, Rules, Side, Square, Symmetry};
use tafl_evaluation::{Inputs, PolicyOutputs, Shape};

/// The policy learns to pick the best move from this many: it, and others drawn at random. That has
/// the same optimum as picking it from all, and needs no ragged tensor.
pub const CANDIDATES: usize = 32;

#[derive(Clone)]
pub struct Sample {
    inputs: Box<[u16]>,
    side: Side,
    /// The expected score of the side to move, in each view.
    targets: [f32; 2],
    king: Square,
    /// For a policy, the legal moves, with the best first.
    moves: Box<[Move]>,
}

/// A sparse matrix of ones: row `r` has them in the columns `columns[starts[r]..starts[r + 1]]`.
#[derive(Default)]
pub struct Sparse {
    pub columns: Vec<i32>,
    pub starts: Vec<i32>,
}

impl Sparse {
    fn transposed(&self, width: usize) -> Sparse {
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
    /// A row for each position.
    pub inputs: Sparse,
    /// The same, with a row for each input.
    pub transposed: Sparse,
    /// How many of the positions have the attackers to move. They come first.
    pub attackers: usize,
    /// By position, and then by view if there are two.
    pub targets: Vec<f32>,
    /// For a policy: by position, by each of a move's four outputs, and by candidate, the best first.
    pub candidates: Vec<[[i64; CANDIDATES]; 4]>,
}

impl Batch {
    pub fn positions(&self) -> usize {
        self.inputs.starts.len() - 1
    }
}

/// Turns positions into the numbers that a network of one shape is fitted to.
pub struct Encoder {
    views: usize,
    size: u8,
    inputs: Inputs,
    policy: Option<PolicyOutputs>,
    /// The rules' symmetries, each with what it does to the inputs.
    symmetries: Vec<(Symmetry, Vec<i32>)>,
}

impl Encoder {
    pub fn new(rules: &Rules, shape: Shape) -> Encoder {
        let inputs = Inputs::new(shape.inputs, rules);
        let permutation = |symmetry| inputs.permutation(symmetry).into_iter().map(|input| input as i32).collect();
        Encoder {
            views: 1 + usize::from(shape.views),
            size: rules.size(),
            policy: shape.policy.then(|| PolicyOutputs::new(rules.size())),
            symmetries: rules.symmetries().iter().map(|&symmetry| (symmetry, permutation(symmetry))).collect(),
            inputs,
        }
    }

    pub fn has_views(&self) -> bool {
        self.views > 1
    }

    /// None if the king is gone, or a policy is given a `best` that is not legal.
    pub fn sample(
        &self,
        position: &Position,
        defender_scores: [f64; 2],
        best: Move,
        scratch: &mut MoveList,
    ) -> Option<Sample> {
        let mut active = Vec::with_capacity(256);
        self.inputs.for_each_active(position, |input| active.push(input as u16));
        scratch.clear();
        if self.policy.is_some() {
            position.generate(scratch);
            let index = scratch.iter().position(|&mv| mv == best)?;
            scratch.swap(0, index);
        }
        let side = position.side_to_move();
        Some(Sample {
            inputs: active.as_slice().into(),
            side,
            targets: defender_scores.map(|score| (if side == Side::Defenders { score } else { 1.0 - score }) as f32),
            king: position.king()?,
            moves: scratch[..].into(),
        })
    }

    /// Each position is turned or mirrored at random, as far as the rules allow.
    pub fn batch(&self, samples: &[&Sample], dice: &mut Dice) -> Batch {
        let of = |side: Side| samples.iter().filter(move |sample| sample.side == side);
        let mut batch = Batch { attackers: of(Side::Attackers).count(), ..Batch::default() };
        batch.inputs.starts.push(0);
        for sample in of(Side::Attackers).chain(of(Side::Defenders)) {
            let (symmetry, permutation) = &self.symmetries[dice.below(self.symmetries.len())];
            batch.inputs.columns.extend(sample.inputs.iter().map(|&input| permutation[usize::from(input)]));
            batch.inputs.starts.push(batch.inputs.columns.len() as i32);
            batch.targets.extend(&sample.targets[..self.views]);
            batch.candidates.extend(self.candidates(sample, *symmetry, dice));
        }
        batch.transposed = batch.inputs.transposed(self.inputs.count());
        batch
    }

    /// The others are evenly spaced round the list of moves, so that none comes twice before all have come.
    fn candidates(&self, sample: &Sample, symmetry: Symmetry, dice: &mut Dice) -> Option<[[i64; CANDIDATES]; 4]> {
        let outputs_of = self.policy.as_ref()?.around(symmetry.square(sample.king, self.size));
        let others = if sample.moves.len() > 1 { &sample.moves[1..] } else { &sample.moves[..] };
        let shift = dice.below(others.len());
        let drawn = (0..CANDIDATES - 1).map(|index| others[(index * others.len() + shift) / (CANDIDATES - 1)]);
        let mut candidates = [[0; CANDIDATES]; 4];
        for (index, mv) in [sample.moves[0]].into_iter().chain(drawn).enumerate() {
            let outputs = outputs_of(symmetry.mv(mv, self.size));
            candidates.iter_mut().zip(outputs).for_each(|(row, output)| row[index] = output as i64);
        }
        Some(candidates)
    }
}
