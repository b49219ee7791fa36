//! How much work a learning job is to do, and how much it has done.

use std::time::Instant;

use tafl_jobs::{Extent, Job, Progress};

use super::checkpoint::State;
use super::learner::GenerationStats;

/// Generations grow to their full size over this many, since the early ones change the most.
const GROWING_GENERATIONS: u64 = 8;
/// The credit for a stall is gone after this share of a run, or this many generations if that is sooner.
const CREDIT_SHARE: f64 = 0.4;
const CREDIT_GENERATIONS: f64 = 10.0;

/// How much work the folder is to hold.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    Minutes(f64),
    Generations(u32),
}

pub struct Budget {
    length: Length,
    started: Instant,
    seconds_before: f64,
    pub generations_done: u32,
    positions_per_generation: u64,
    bar: Box<dyn Progress>,
}

impl Budget {
    /// Generations are `scale` times as large as the recipe says.
    pub fn new(length: Length, started: Instant, state: &State, scale: usize, label: &str, job: &Job) -> Budget {
        let last = state.last();
        let bar = match length {
            Length::Generations(total) => {
                job.begin(label, last.generation.into(), Extent::Count(total.into(), "generations"))
            }
            Length::Minutes(minutes) => job.begin(label, last.seconds as u64, Extent::Seconds(60.0 * minutes)),
        };
        Budget {
            length,
            started,
            seconds_before: last.seconds,
            generations_done: last.generation,
            positions_per_generation: state.recipe.positions_per_generation * scale as u64,
            bar,
        }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds_before + self.started.elapsed().as_secs_f64()
    }

    fn generation_size(&self) -> u64 {
        generation_size(self.positions_per_generation, self.generations_done)
    }

    pub fn is_spent(&self) -> bool {
        self.progress(&GenerationStats::default()) >= 1.0
    }

    /// How far the job has got, from 0 to 1.
    pub fn progress(&self, stats: &GenerationStats) -> f64 {
        match self.length {
            Length::Generations(total) => {
                let of_this = (stats.positions as f64 / self.generation_size() as f64).min(1.0);
                (f64::from(self.generations_done) + of_this) / f64::from(total)
            }
            Length::Minutes(minutes) => self.seconds() / (60.0 * minutes),
        }
    }

    pub fn is_generation_over(&self, stats: &GenerationStats) -> bool {
        let done = match self.length {
            Length::Generations(_) => self.generations_done.into(),
            Length::Minutes(_) => self.seconds() as u64,
        };
        self.bar.update(done, format!("generation {}: {} games", self.generations_done + 1, stats.games));
        // Rules in which games yield no position to learn from must not play for ever.
        stats.positions.max(stats.games) >= self.generation_size() || self.is_spent()
    }
}

/// What a stall is worth to each side in its own view, in a generation. Attackers who know nothing seldom win
/// outright, so they learn to hold the king first.
pub fn stall_credit(state: &State, length: Length, generation: u32) -> f64 {
    let done = generation.saturating_sub(1);
    let progress = match length {
        Length::Generations(total) => f64::from(done) / f64::from(total),
        Length::Minutes(minutes) => {
            let before = state.generations.iter().find(|before| before.generation == done);
            before.map_or(0.0, |before| before.seconds) / (60.0 * minutes)
        }
    };
    let weaned = (progress / CREDIT_SHARE).max(f64::from(done) / CREDIT_GENERATIONS);
    if state.from.is_some() { 0.0 } else { 0.5 * (1.0 - weaned).max(0.0) }
}

impl crate::Recipe {
    /// How many positions a run of so many generations learns from.
    pub fn positions_in(&self, generations: u32) -> u64 {
        (0..generations).map(|done| generation_size(self.positions_per_generation, done)).sum()
    }
}

fn generation_size(full_size: u64, generations_done: u32) -> u64 {
    full_size * (u64::from(generations_done) + 1).min(GROWING_GENERATIONS) / GROWING_GENERATIONS
}

#[cfg(test)]
mod tests {
    use super::super::progress::Generation;
    use super::*;

    #[test]
    fn only_a_network_from_nothing_gets_credit_for_a_stall_and_only_early_on() {
        let rules = tafl_engine::Rules::preset("copenhagen").unwrap();
        let mut state = State::new(&rules, crate::Recipe::default(), 0, None);
        let credits = |state: &State, length| [1, 2, 3, 11].map(|generation| stall_credit(state, length, generation));
        assert_eq!(credits(&state, Length::Generations(5)), [0.5, 0.25, 0.0, 0.0]);
        assert_eq!(credits(&state, Length::Generations(1000)), [0.5, 0.45, 0.4, 0.0]);
        let ended_at = |generation, seconds| Generation { generation, seconds, ..Generation::default() };
        state.generations = vec![ended_at(1, 12.0), ended_at(2, 30.0)];
        assert_eq!(credits(&state, Length::Minutes(1.0)), [0.5, 0.25, 0.0, 0.0]);
        state.from = Some("a relative".to_owned());
        assert_eq!(credits(&state, Length::Generations(5)), [0.0; 4]);
    }
}
