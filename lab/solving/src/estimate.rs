//! The size of a proof, by Knuth's method: follow random lines of it down to where the prover takes over, and
//! weigh each by how unlikely it was.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use tafl_engine::{Dice, Position, Side};
use tafl_jobs::{Extent, Job, in_order};
use tafl_proofs::Claim;
use tafl_records::Result;

use crate::Solving;
use crate::draw::draw;
use crate::examiner::{Examiner, Finding};
use crate::tree::HOPELESS;

/// Hard replies hold most of a proof, so a reply is drawn this much more often for each unit of log-odds.
const BIAS: f64 = 1.0;
/// A guide knows better which they are.
const GUIDED_BIAS: f64 = 2.5;
/// No reply is taken to be easier than the hardest by more log-odds than this.
const SPREAD: f64 = 4.0;

/// What the samples say of a proof.
#[derive(Serialize)]
pub struct Estimate {
    pub claimed_winner: Side,
    pub samples: usize,
    /// Those that did not reach a proved position. The sizes leave them out.
    pub unproved_samples: usize,
    /// The mean of the samples' sizes, which is the estimate. It counts a transposition each time it is met.
    pub positions: Option<f64>,
    pub median_positions: Option<f64>,
    /// The share of the mean that comes from one sample. Near 1, the true size may be far larger.
    pub largest_share: Option<f64>,
}

enum Sample {
    Size(f64),
    Unproved,
    OutOfTime,
}

/// What has been found of each position at each ply, less its proof.
type Findings = Mutex<HashMap<(u64, usize), Arc<Finding>>>;

fn sample(
    solving: &Solving,
    winner: Side,
    max_plies: usize,
    examiner: &mut Examiner,
    findings: &Findings,
    mut dice: Dice,
) -> Sample {
    let mut position = solving.game.position().clone();
    let (bias, least_odds) = if solving.effort.guide.is_some() { (GUIDED_BIAS, HOPELESS) } else { (BIAS, 0.0) };
    let mut weight = 1.0;
    let mut size = 0.0;
    let mut path = Vec::new();
    let lock = || findings.lock().unwrap_or_else(PoisonError::into_inner);
    while path.len() < max_plies && position.ending().is_none() && !path.contains(&position.hash()) {
        let key = (position.hash(), path.len());
        let known = lock().get(&key).cloned();
        let without_proof = |finding| match finding {
            Finding::Proved { plies, positions, .. } => {
                Arc::new(Finding::Proved { plies, positions, part: Vec::new() })
            }
            split => Arc::new(split),
        };
        let found = known.or_else(|| {
            examiner.forget();
            examiner.examine(&position, max_plies - path.len(), 0).map(without_proof)
        });
        let Some(finding) = found else { return Sample::OutOfTime };
        lock().insert(key, finding.clone());
        path.push(position.hash());
        let mv = match &*finding {
            Finding::Proved { positions, .. } => return Sample::Size(size + weight * *positions as f64),
            Finding::Split { moves, .. } if position.side_to_move() == winner => {
                let is_new = |&&(mv, _): &&(_, f32)| !path.contains(&after(&position, mv).hash());
                match moves.iter().find(is_new) {
                    Some(&(mv, odds)) if odds > least_odds => mv,
                    _ => break,
                }
            }
            Finding::Split { moves, .. } => {
                let hardest = moves.iter().map(|&(_, odds)| odds).fold(f32::INFINITY, f32::min);
                let shares: Vec<f64> =
                    moves.iter().map(|&(_, odds)| (-bias * f64::from(odds - hardest).min(SPREAD)).exp()).collect();
                size += weight;
                let Some(index) = draw(&shares, &mut dice) else { return Sample::Size(size) };
                weight *= shares.iter().sum::<f64>() / shares[index];
                moves[index].0
            }
        };
        position.make(mv);
    }
    Sample::Unproved
}

fn after(position: &Position, mv: tafl_engine::Move) -> Position {
    let mut next = position.clone();
    next.make(mv);
    next
}

/// Takes so many samples, or as many as there is time for.
pub fn estimate(solving: &Solving, samples: u64, seed: u64, job: &Job) -> Result<Estimate> {
    let Solving { game, effort, .. } = solving;
    Claim::new(game, Side::Attackers).game()?;
    let winner = solving.winner.unwrap_or_else(|| effort.favourite(game));
    let max_plies = solving.max_plies.min(Claim::new(game, winner).max_plies()?);
    let deadline = solving.seconds.map(|seconds| Instant::now() + Duration::from_secs_f64(seconds));
    let progress = job.begin("sampling", 0, Extent::Count(samples, "lines"));
    let findings = Findings::default();
    let mut sizes = Vec::new();
    let mut unproved = 0;
    in_order(
        0..samples,
        solving.threads,
        || Examiner::new(game.rules(), winner, effort, deadline, job),
        |examiner, index| Ok(sample(solving, winner, max_plies, examiner, &findings, Dice::stream(seed, index))),
        |sample| {
            match sample {
                Sample::Size(size) => sizes.push(size),
                Sample::Unproved => unproved += 1,
                Sample::OutOfTime => return Ok(ControlFlow::Break(())),
            }
            progress.advance();
            Ok(ControlFlow::Continue(()))
        },
    )?;
    sizes.sort_by(f64::total_cmp);
    let total: f64 = sizes.iter().sum();
    Ok(Estimate {
        claimed_winner: winner,
        samples: sizes.len() + unproved,
        unproved_samples: unproved,
        positions: (!sizes.is_empty()).then(|| (total / sizes.len() as f64).round()),
        median_positions: (sizes.get(sizes.len() / 2))
            .map(|upper| upper.midpoint(sizes[(sizes.len() - 1) / 2]).round()),
        largest_share: sizes.last().filter(|_| total > 0.0).map(|largest| (1e3 * largest / total).round() / 1e3),
    })
}
