//! What an experiment would cost, from a few quick games of each family of rules.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};
use tafl_agents::{AgentSpec, Limit, Request, Searcher};
use tafl_engine::{Dice, Game, Rules};
use tafl_jobs::Job;
use tafl_records::Result;

use super::Experiment;
use super::results::RULE_WARNINGS_SHOWN;
use super::standing::Standing;
use crate::play::Quota;
use crate::{Study, duration_text};

const PROBE_GAMES: u32 = 4;
const PROBE_NODES: u64 = 300;
const PROBE_PLIES: usize = 500;
/// What learning takes in all, over what its games do.
const LEARNING_FACTOR: f64 = 2.0;
/// What the trainer takes to start.
const TRAINER_SECONDS: f64 = 2.0;
/// What a cell takes to set up and to write.
const CELL_SECONDS: f64 = 0.2;
/// Another program's time for a move, unless it is told otherwise.
const EXTERNAL_SECONDS: f64 = 1.0;

#[derive(Clone, Copy)]
struct Pace {
    plies: f64,
    seconds_per_node: f64,
}

fn probe(rules: &Rules, max_plies: usize) -> Pace {
    let mut searcher = Searcher::heuristic(rules);
    let mut request = Request::new(Limit::Nodes(PROBE_NODES));
    let mut dice = Dice::new(0);
    request.noise = 0.02;
    let started = Instant::now();
    let mut plies = 0;
    let mut nodes = 1;
    for _ in 0..PROBE_GAMES {
        let mut game = Game::new(rules);
        while game.ending().is_none() && game.played().len() < max_plies.min(PROBE_PLIES) {
            let analysis = searcher.search(&game, &request, &mut dice);
            game.play_unchecked(analysis.variations[0].moves[0]);
            plies += 1;
            nodes += analysis.nodes;
        }
    }
    Pace {
        plies: f64::from(plies) / f64::from(PROBE_GAMES),
        seconds_per_node: started.elapsed().as_secs_f64() / nodes as f64,
    }
}

fn seconds_per_move(spec: &AgentSpec, pace: Pace) -> f64 {
    match spec.limit() {
        Some(Limit::Nodes(nodes)) => nodes as f64 * pace.seconds_per_node,
        Some(Limit::Depth(depth)) => 60.0 * 3f64.powi(depth as i32) * pace.seconds_per_node,
        Some(Limit::Time(time)) => time.as_secs_f64(),
        None if spec.text().starts_with("random") => pace.seconds_per_node,
        _ => EXTERNAL_SECONDS,
    }
}

/// A study's games, and the seconds that they take on one thread.
fn playing_cost(study: &Study, pace: Pace) -> Result<(u64, f64)> {
    let (mut games, mut seconds) = (0.0, 0.0);
    for level in study.ladder()? {
        let count = level.pairings.len() as f64
            * match study.quota(&level, 0.0) {
                Quota::Games(games) => games as f64,
                Quota::EffectiveGames(games) => games,
                Quota::Seconds(_) => 0.0,
            };
        let per_move = seconds_per_move(&level.pairings[0][0].spec, pace);
        games += count;
        seconds += count * pace.plies * per_move;
    }
    Ok((games as u64, seconds))
}

fn learning_seconds(study: &Study, pace: Pace, threads: usize) -> f64 {
    let Some(generations) = study.effort.generations else { return 60.0 * study.learning_minutes() };
    let recipe = study.own_recipe().unwrap_or_else(|| tafl_trainer::Recipe::usual(&study.rules));
    let nodes = study.networks_to_learn() as f64 * recipe.positions_in(generations) as f64 * recipe.nodes as f64;
    // Learning by generations cannot use more.
    LEARNING_FACTOR * nodes * pace.seconds_per_node / threads.min(4) as f64
}

#[derive(Clone, Copy, Default)]
pub(super) struct Cost {
    games: u64,
    /// By the clock.
    pub seconds: f64,
    /// Of one thread, for a game of the round robin.
    seconds_per_match_game: f64,
}

impl Experiment {
    /// Each cell's cost. The first rules of each size and goal stand for the rest.
    pub(super) fn costs(&self, job: &Job) -> Result<Vec<Cost>> {
        let (mut paces, threads) = (HashMap::new(), self.threads.max(1));
        let mut cost = |study: &Study| {
            job.check()?;
            let family = (study.rules.size(), study.rules.escapes_by_edge());
            let pace = *paces.entry(family).or_insert_with(|| probe(&study.rules, study.max_plies));
            let (games, seconds) = playing_cost(study, pace)?;
            let agent = self.strength.as_ref().map(|strength| strength.agent()).transpose()?;
            Ok(Cost {
                games,
                seconds: CELL_SECONDS
                    + TRAINER_SECONDS * study.networks_to_learn() as f64
                    + learning_seconds(study, pace, threads)
                    + seconds / threads as f64,
                seconds_per_match_game: agent.map_or(0.0, |agent| pace.plies * seconds_per_move(&agent, pace)),
            })
        };
        self.cells.iter().map(|cell| cell.study.as_ref().map_or(Ok(Cost::default()), &mut cost)).collect()
    }

    /// The cells and their cost, as JSON and as text. Nothing is written.
    pub fn dry_run(&self, out: &Path, job: &Job) -> Result<(Value, String)> {
        let standing = Standing::read(self, out);
        let costs = self.costs(job)?;
        let (due, threads) = (standing.due(), self.threads);
        let mut rows = Vec::new();
        let mut text = format!("{:<8} {:>7} {:>8}  cell\n", "status", "games", "time");
        let mut total = 0.0;
        for (index, cell) in self.cells.iter().enumerate() {
            let (status, Cost { games, seconds, .. }) = match &cell.study {
                Ok(_) if due.contains(&index) => ("pending", costs[index]),
                Ok(_) if standing.outcomes[index].finished().is_some() => ("done", Cost::default()),
                Ok(_) => ("same", Cost::default()),
                Err(_) => ("invalid", Cost::default()),
            };
            let label = &standing.labels[index];
            let error = cell.study.as_ref().err();
            let cause = error.map_or(String::new(), |cause| format!(" ({cause})"));
            text += &format!("{status:<8} {games:>7} {:>8}  {label}{cause}\n", duration_text(seconds));
            rows.push(json!({ "cell": cell.id, "label": label, "status": status, "games": games, "seconds": seconds.round(), "error": error }));
            total += seconds;
        }
        let mut idle = Vec::new();
        for (cell, label) in self.cells.iter().zip(&standing.labels) {
            let warnings = cell.study.iter().flat_map(|study| study.rules.warnings());
            idle.extend(warnings.map(|warning| format!("warning: {label}: {warning}")));
        }
        idle.iter().take(RULE_WARNINGS_SHOWN).for_each(|warning| job.note(warning));
        for (first, games) in self.strength.iter().flat_map(|strength| strength.sizes(&self.cells)) {
            let seconds = games as f64 * costs[first].seconds_per_match_game / threads as f64;
            text += &format!("{:<8} {games:>7} {:>8}  the round robin\n", "", duration_text(seconds));
            total += seconds;
        }
        text += &format!(
            "{} of {} cells to run: roughly {} with --threads {threads}",
            due.len(),
            rows.len(),
            duration_text(total)
        );
        Ok((json!({ "cells": rows, "seconds": total.round(), "threads": threads }), text))
    }
}
