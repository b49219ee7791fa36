//! One generation: games on every core, and fitting as they come in.
//!
//! Games are handed out in rounds. While one round is fitted the next is being played, so no core
//! waits, and each round's network is fixed in advance, so threads do not change the result.

use std::sync::{Arc, mpsc};

use tafl_agents::Network;
use tafl_engine::{Dice, Position, Side};
use tafl_records::{Error, Result};
use tafl_selfplay::internal::{Recipe, interrupt};

use super::games::{Fixture, Harvest, play};
use crate::model::{Loss, Model};
use crate::samples::{Batcher, Sample, Window};

const RESTART_POSITIONS: usize = 4000;
const ROUNDS_IN_PLAY: usize = 2;

/// What happened in a generation.
#[derive(Default)]
pub struct Activity {
    pub games: u64,
    pub positions: u64,
    pub loss: Loss,
    /// Of the plain games alone.
    pub plain_games: u64,
    pub plain_plies: u64,
    pub unfinished: u64,
    pub defender_points: f64,
}

/// Where a generation stands in the whole job.
pub trait Schedule {
    /// How far the job has got, from 0 to 1.
    fn progress(&self, activity: &Activity) -> f64;
    fn is_generation_over(&self, activity: &Activity) -> bool;
}

pub struct Learner {
    recipe: Arc<Recipe>,
    model: Model,
    network: Arc<Network>,
    batcher: Batcher,
    window: Window<Sample>,
    positions_seen: usize,
    /// Positions that are yet to be fitted, counting each reuse.
    owed: f64,
    restarts: Window<Position>,
    /// A running mean over the plain games.
    defender_score: f64,
    pool: rayon::ThreadPool,
}

impl Learner {
    /// `fitting_threads` of the `threads` go to libtorch. Batches and rounds grow by the same factor,
    /// so that fitting keeps up with the games and no core waits.
    pub fn new(
        network: Arc<Network>,
        recipe: &Recipe,
        device: tch::Device,
        threads: usize,
        fitting_threads: usize,
    ) -> Result<Learner> {
        let (batch, games_per_update) = (recipe.batch * fitting_threads, recipe.games_per_update * fitting_threads);
        let recipe = &Recipe { batch, games_per_update, ..recipe.clone() };
        tch::set_num_threads(fitting_threads as i32);
        // One more than is left, since fitting pauses between rounds.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads + 1 - fitting_threads).build();
        let weights = Network::as_ref(&network);
        Ok(Learner {
            recipe: Arc::new(recipe.clone()),
            model: Model::new(weights, recipe, device)?,
            batcher: Batcher::new(network.rules(), &weights.inputs()),
            network,
            window: Window::new(recipe.window),
            positions_seen: 0,
            owed: 0.0,
            restarts: Window::new(RESTART_POSITIONS),
            defender_score: 0.5,
            pool: pool.map_err(|error| Error::System(format!("could not start {threads} threads: {error}")))?,
        })
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    pub fn generation(
        &mut self,
        earlier: &[Arc<Network>],
        schedule: &impl Schedule,
        dice: &mut Dice,
    ) -> Result<Activity> {
        let mut activity = Activity::default();
        let mut rounds: std::collections::VecDeque<_> =
            (0..ROUNDS_IN_PLAY).map(|_| self.start_round(earlier, dice)).collect();
        while let Some(round) = rounds.pop_front() {
            let mut harvests: Vec<(usize, Harvest)> = round.iter().collect();
            interrupt::check()?;
            harvests.sort_by_key(|harvest| harvest.0);
            harvests.into_iter().for_each(|(_, harvest)| self.gather(harvest, &mut activity));
            self.fit(self.recipe.rate_at(schedule.progress(&activity)), &mut activity.loss, dice)?;
            if !schedule.is_generation_over(&activity) {
                rounds.push_back(self.start_round(earlier, dice));
            }
        }
        Ok(activity)
    }

    fn start_round(&self, earlier: &[Arc<Network>], dice: &mut Dice) -> mpsc::Receiver<(usize, Harvest)> {
        let (sender, receiver) = mpsc::channel();
        for index in 0..self.recipe.games_per_update {
            let side = Side::ALL[dice.below(2)];
            let opponent = dice
                .pick(earlier)
                .filter(|_| dice.chance(self.recipe.earlier_opponents))
                .map(|network| (network.clone(), side));
            let restart = self
                .restarts
                .pick_recent(RESTART_POSITIONS, dice)
                .filter(|_| dice.chance(self.recipe.restarts))
                .cloned();
            let fixture = Fixture { network: self.network.clone(), opponent, restart, dice: Dice::new(dice.bits()) };
            let (sender, recipe) = (sender.clone(), self.recipe.clone());
            self.pool.spawn_fifo(move || drop(sender.send((index, play(fixture, &recipe)))));
        }
        receiver
    }

    fn gather(&mut self, harvest: Harvest, activity: &mut Activity) {
        activity.games += 1;
        activity.positions += harvest.samples.len() as u64;
        if harvest.is_plain {
            activity.plain_games += 1;
            activity.plain_plies += harvest.plies as u64;
            activity.unfinished += u64::from(harvest.defender_score.is_none());
            activity.defender_points += harvest.defender_score.unwrap_or(0.0);
            self.defender_score += 0.01 * (harvest.defender_score.unwrap_or(0.5) - self.defender_score);
        }
        self.positions_seen += harvest.samples.len();
        self.owed += self.recipe.reuse * harvest.samples.len() as f64;
        harvest.samples.into_iter().for_each(|sample| self.window.push(sample));
        // The side that loses from the start learns to win from positions where it has a chance.
        for (position, defender_score) in harvest.offers {
            let underdog_score = if self.defender_score > 0.5 { 1.0 - defender_score } else { defender_score };
            if (0.35..0.97).contains(&underdog_score) {
                self.restarts.push(position);
            }
        }
    }

    fn fit(&mut self, rate: f64, loss: &mut Loss, dice: &mut Dice) -> Result<()> {
        // Early positions come from play that is soon outgrown, so the window starts small.
        let recent = (self.positions_seen / 3).max(20_000);
        while self.owed >= self.recipe.batch as f64 && self.window.len() > 0 {
            self.owed -= self.recipe.batch as f64;
            let samples: Vec<&Sample> =
                (0..self.recipe.batch).filter_map(|_| self.window.pick_recent(recent, dice)).collect();
            let batch = self.batcher.batch(samples, dice);
            loss.add(&batch, &self.model.step(&batch, rate));
        }
        self.network = Arc::new(self.model.quantised()?.into());
        Ok(())
    }
}
