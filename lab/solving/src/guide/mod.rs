//! A network that has learned what one side's wins cost to prove, from the prover's own searches.

mod apprentice;
mod fit;
mod line;
mod tutor;

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use apprentice::Apprentice;
use serde::Serialize;
use tafl_agents::Network;
use tafl_engine::{Dice, Rules, Side};
use tafl_evaluation::{Shape, Weights, presets_by_likeness};
use tafl_files::write_atomically;
use tafl_jobs::{Extent, Job, in_order};
use tafl_proofs::Claim;
use tafl_prover::{CostScale, Guide};
use tafl_records::{Error, Result};
use tutor::Tutor;

use crate::Solving;
use crate::tree::HOPELESS;

/// The rate of learning at the start and at the end.
const RATES: [f64; 2] = [0.001, 0.0001];
const SAVE_EVERY: Duration = Duration::from_secs(10);

/// It is stored as a network, whose origin says what it is.
#[derive(Clone)]
pub struct ProofGuide {
    pub winner: Side,
    pub(crate) weights: Arc<Weights>,
}

fn origin(winner: Side) -> String {
    format!("{} that the {winner} win", Guide::ORIGIN)
}

impl ProofGuide {
    /// It must be for these rules, and for the `winner` if one is asked for.
    pub fn load(path: &Path, rules: &Rules, winner: Option<Side>) -> Result<ProofGuide> {
        let weights = Weights::load(path)?;
        let fault = |cause: &dyn std::fmt::Display| Error::input(path.display(), cause);
        let own = Side::ALL.iter().copied().find(|&side| weights.origin() == origin(side));
        let own = own.ok_or_else(|| {
            fault(&"this network plays games; a guide is made by `tafl solve --learn`, in a new file")
        })?;
        weights.check_rules(rules).map_err(|error| fault(&error))?;
        if winner.is_some_and(|winner| winner != own) {
            return Err(fault(&format_args!("this is {}, not the {}", origin(own), !own)));
        }
        Ok(ProofGuide { winner: own, weights: Arc::new(weights) })
    }

    fn save(&self, path: &Path) -> Result<()> {
        Ok(write_atomically(path, &Weights::clone(&self.weights).with_origin(origin(self.winner)).to_bytes())?)
    }
}

/// What a spell of learning did.
#[derive(Serialize)]
pub struct Learned {
    pub claimed_winner: Side,
    pub lines: u64,
    /// The positions that it learned from.
    pub positions: u64,
    /// Whether it now sees any way to that win.
    pub is_hopeful: bool,
}

/// The network that leads the search, or else the nearest preset's.
fn first_weights(solving: &Solving, seed: u64) -> Result<Weights> {
    let rules = solving.game.rules();
    let nearest = || presets_by_likeness(rules).iter().find_map(Network::built_in);
    Ok(match solving.effort.network.as_deref().cloned().or_else(nearest) {
        Some(network) => network.as_ref().carried_to(rules)?.with_heads(false, false)?,
        None => Weights::untrained(rules, Shape::default(), seed)?,
    })
}

/// Learns a guide to this proof for `seconds`, or teaches the one in `path` further.
pub fn learn(solving: &Solving, path: &Path, seconds: f64, seed: u64, job: &Job) -> Result<Learned> {
    let game = &solving.game;
    let max_plies = solving.max_plies.min(Claim::new(game, Side::Attackers).max_plies()?);
    let first = match path.exists() {
        true => ProofGuide::load(path, game.rules(), solving.winner)?,
        false => ProofGuide {
            winner: solving.winner.unwrap_or_else(|| solving.effort.favourite(game)),
            weights: Arc::new(first_weights(solving, seed)?),
        },
    };
    first.save(path)?;
    let tutor = Tutor::new(&first, Dice::new(seed));
    let progress = job.begin("learning", 0, Extent::Seconds(seconds));
    let (started, mut saved) = (Instant::now(), Instant::now());
    let share_done = || (started.elapsed().as_secs_f64() / seconds).min(1.0);
    let mut learned = Learned { claimed_winner: first.winner, lines: 0, positions: 0, is_hopeful: true };
    let study = |(): &mut (), index: u64| {
        let rate = RATES[0] + (RATES[1] - RATES[0]) * share_done();
        let line = tutor.study(game.position(), max_plies, rate, Dice::stream(seed, index))?;
        Ok((line.lessons.len() as u64, line.first_cost))
    };
    let count = |(positions, nodes): (u64, f32)| {
        learned.lines += 1;
        learned.positions += positions;
        learned.is_hopeful = CostScale::odds(nodes) > HOPELESS;
        if saved.elapsed() > SAVE_EVERY {
            saved = tutor.guide().save(path).map(|()| Instant::now())?;
        }
        progress.update(started.elapsed().as_secs(), format!("{} lines", learned.lines));
        Ok(if share_done() < 1.0 && job.check().is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    in_order(0..u64::MAX, solving.threads, || (), study, count)?;
    tutor.guide().save(path)?;
    job.check().map(|()| learned)
}
