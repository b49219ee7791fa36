//! One generation: games on every core, and fitting as they come in.
//!
//! Games are handed out in rounds. While one round is fitted the next is being played, so no core
//! waits, and each round's network is fixed in advance, so threads do not change the result.

use std::sync::{Arc, mpsc};

use tafl_agents::Network;
use tafl_engine::{Dice, Position, Side};
use tafl_jobs::Job;
use tafl_records::Result;

use super::budget::Budget;
use super::episode::{EVEN, Episode, EpisodeStart, play};
use super::snapshot::{Memory, Snapshot};
use crate::fitter::{Fitter, thread_pool};
use crate::loss::Loss;
use crate::replay_buffer::ReplayBuffer;
use crate::samples::{Encoder, Sample};
use crate::targets::ScoredGame;
use crate::{Backend, Recipe};

const RESTART_POSITIONS: usize = 4000;
const POSITIONS_FROM_PLAY: usize = 1000;
const EVEN_OPENINGS: usize = 100;
const ROUNDS_IN_PLAY: usize = 2;

/// What happened in a generation.
#[derive(Default)]
pub struct GenerationStats {
    pub games: u64,
    pub positions: u64,
    pub loss: Loss,
    /// The games, as lines of a table.
    pub rows: String,
    /// Of the plain games alone.
    pub plain_games: u64,
    pub plain_plies: u64,
    pub unfinished: u64,
    pub defender_points: f64,
}

pub struct Learner {
    recipe: Arc<Recipe>,
    fitter: Fitter,
    network: Arc<Network>,
    encoder: Arc<Encoder>,
    replay_buffer: ReplayBuffer<Sample>,
    positions_seen: usize,
    /// Positions that are yet to be fitted, counting each reuse.
    owed: f64,
    restarts: ReplayBuffer<Position>,
    /// What drills are made from.
    from_play: ReplayBuffer<Position>,
    even_openings: ReplayBuffer<String>,
    /// A running mean over the plain games.
    defender_score: f64,
    pool: rayon::ThreadPool,
    job: Job,
}

impl Learner {
    /// `fitting_threads` of the `threads` go to the backend. Batches and rounds grow by the same factor,
    /// so that fitting keeps up with the games and no core waits.
    pub fn new(
        network: Arc<Network>,
        snapshot: Snapshot,
        recipe: &Recipe,
        backend: &dyn Backend,
        threads: usize,
        fitting_threads: usize,
        job: &Job,
    ) -> Result<Learner> {
        let batch = recipe.batch * fitting_threads;
        let games_per_update = recipe.games_per_update * fitting_threads;
        let recipe = &Recipe { batch, games_per_update, ..recipe.clone() };
        let weights = Network::as_ref(&network);
        let memory = snapshot.memory;
        Ok(Learner {
            recipe: Arc::new(recipe.clone()),
            fitter: Fitter::new(weights, &snapshot.model, recipe, backend, fitting_threads)?,
            encoder: Arc::new(Encoder::new(network.rules(), weights.shape())),
            network,
            replay_buffer: ReplayBuffer::new(recipe.window),
            positions_seen: memory.positions_seen,
            owed: memory.owed,
            restarts: ReplayBuffer::holding(memory.restarts, RESTART_POSITIONS),
            from_play: ReplayBuffer::holding(memory.from_play, POSITIONS_FROM_PLAY),
            even_openings: ReplayBuffer::holding(memory.even_openings, EVEN_OPENINGS),
            defender_score: memory.defender_score,
            job: job.clone(),
            // One more than is left, since fitting pauses between rounds.
            pool: thread_pool(threads + 1 - fitting_threads)?,
        })
    }

    /// Puts a game of an earlier generation back in the replay buffer.
    pub fn recall(&mut self, game: &ScoredGame, stall_credit: f64) {
        game.samples(&self.encoder, &self.recipe, stall_credit)
            .into_iter()
            .for_each(|sample| self.replay_buffer.push(sample));
    }

    /// All of its state but the replay buffer.
    pub fn snapshot(&self) -> Snapshot {
        let memory = Memory {
            positions_seen: self.positions_seen,
            owed: self.owed,
            restarts: self.restarts.oldest_first().cloned().collect(),
            from_play: self.from_play.oldest_first().cloned().collect(),
            even_openings: self.even_openings.oldest_first().cloned().collect(),
            defender_score: self.defender_score,
        };
        Snapshot { model: self.fitter.state(), memory }
    }

    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// Openings for a match, where one side nearly always wins from the start and a match from there
    /// would say nothing of strength. Otherwise none.
    pub fn match_openings(&self) -> Vec<String> {
        self.even_openings.oldest_first().filter(|_| !EVEN.contains(&self.defender_score)).cloned().collect()
    }

    pub fn generation(
        &mut self,
        earlier: &[Arc<Network>],
        budget: &Budget,
        stall_credit: f64,
        dice: &mut Dice,
    ) -> Result<GenerationStats> {
        let mut stats = GenerationStats::default();
        let mut rounds: std::collections::VecDeque<_> =
            (0..ROUNDS_IN_PLAY).map(|_| self.start_round(earlier, stall_credit, dice)).collect();
        while let Some(round) = rounds.pop_front() {
            let mut episodes: Vec<(usize, Episode)> = round.iter().collect();
            self.job.check()?;
            episodes.sort_by_key(|episode| episode.0);
            episodes.into_iter().for_each(|(_, episode)| self.gather(episode, &mut stats));
            self.fit(self.recipe.rate_at(budget.progress(&stats)), &mut stats.loss, dice)?;
            if !budget.is_generation_over(&stats) {
                rounds.push_back(self.start_round(earlier, stall_credit, dice));
            }
        }
        Ok(stats)
    }

    fn start_round(
        &self,
        earlier: &[Arc<Network>],
        stall_credit: f64,
        dice: &mut Dice,
    ) -> mpsc::Receiver<(usize, Episode)> {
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
            let drill = self
                .from_play
                .pick_recent(POSITIONS_FROM_PLAY, dice)
                .filter(|_| dice.chance(self.recipe.drills))
                .cloned();
            let start = EpisodeStart {
                network: self.network.clone(),
                opponent,
                drill,
                favourite: if self.defender_score > 0.5 { Side::Defenders } else { Side::Attackers },
                restart,
                stall_credit,
                dice: Dice::new(dice.bits()),
            };
            let sender = sender.clone();
            let encoder = self.encoder.clone();
            let recipe = self.recipe.clone();
            let job = self.job.clone();
            self.pool.spawn_fifo(move || drop(sender.send((index, play(start, &encoder, &recipe, &job)))));
        }
        receiver
    }

    fn gather(&mut self, episode: Episode, stats: &mut GenerationStats) {
        stats.games += 1;
        stats.rows += &episode.row;
        stats.positions += episode.samples.len() as u64;
        if episode.is_plain {
            stats.plain_games += 1;
            stats.plain_plies += episode.plies as u64;
            stats.unfinished += u64::from(episode.defender_score.is_none());
            stats.defender_points += episode.defender_score.unwrap_or(0.0);
            self.defender_score += 0.01 * (episode.defender_score.unwrap_or(0.5) - self.defender_score);
        }
        self.positions_seen += episode.samples.len();
        self.owed += self.recipe.reuse * episode.samples.len() as f64;
        episode.samples.into_iter().for_each(|sample| self.replay_buffer.push(sample));
        episode.even_opening.into_iter().for_each(|opening| self.even_openings.push(opening));
        // The side that loses from the start learns to win from positions where it has a chance.
        for (position, defender_score) in episode.offers {
            if episode.is_plain {
                self.from_play.push(position.clone());
            }
            let underdog_score = if self.defender_score > 0.5 { 1.0 - defender_score } else { defender_score };
            if (0.35..0.97).contains(&underdog_score) {
                self.restarts.push(position);
            }
        }
    }

    fn fit(&mut self, rate: f64, loss: &mut Loss, dice: &mut Dice) -> Result<()> {
        // Early positions come from play that is soon outgrown, so the buffer starts small.
        let recent = ((self.positions_seen as f64 * self.recipe.window_share) as usize).max(20_000);
        let mut batches: Vec<Vec<&Sample>> = Vec::new();
        while self.owed >= self.recipe.batch as f64 && self.replay_buffer.len() > 0 {
            self.owed -= self.recipe.batch as f64;
            batches.push((0..self.recipe.batch).filter_map(|_| self.replay_buffer.pick_recent(recent, dice)).collect());
        }
        self.fitter.fit(&batches, rate, loss, dice);
        self.network = Arc::new(self.fitter.network()?.into());
        Ok(())
    }
}
