//! What an experiment would cost, from a few quick games of each variant.

use std::collections::HashMap;
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tafl_agents::{Limit, Request, Searcher};
use tafl_engine::{Dice, Game, Rules};
use tafl_jobs::Job;
use tafl_records::Result;

use super::Experiment;
use crate::Study;
use crate::play::Quota;

const PROBE_GAMES: u32 = 4;
const PROBE_NODES: u64 = 300;
/// Another program's time for a move, unless it is told otherwise.
const EXTERNAL_SECONDS: f64 = 1.0;

#[derive(Clone, Copy)]
struct Pace {
    plies: f64,
    seconds_per_node: f64,
}

fn probe(rules: &Rules, max_plies: usize) -> Pace {
    let (mut searcher, mut request, mut dice) =
        (Searcher::heuristic(rules), Request::new(Limit::Nodes(PROBE_NODES)), Dice::new(0));
    request.noise = 0.02;
    let (started, mut plies, mut nodes) = (Instant::now(), 0, 1);
    for _ in 0..PROBE_GAMES {
        let mut game = Game::new(rules);
        while game.ending().is_none() && game.played().len() < max_plies {
            let analysis = searcher.search(&game, &request, &mut dice);
            game.play_unchecked(analysis.variations[0].moves[0]);
            (plies, nodes) = (plies + 1, nodes + analysis.nodes);
        }
    }
    Pace {
        plies: f64::from(plies) / f64::from(PROBE_GAMES),
        seconds_per_node: started.elapsed().as_secs_f64() / nodes as f64,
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
        let spec = &level.pairings[0][0].spec;
        let per_move = match spec.limit() {
            Some(Limit::Nodes(nodes)) => nodes as f64 * pace.seconds_per_node,
            Some(Limit::Depth(depth)) => 60.0 * 3f64.powi(depth as i32) * pace.seconds_per_node,
            Some(Limit::Time(time)) => time.as_secs_f64(),
            None if spec.text().starts_with("random") => pace.seconds_per_node,
            _ => EXTERNAL_SECONDS,
        };
        (games, seconds) = (games + count, seconds + count * pace.plies * per_move);
    }
    Ok((games as u64, seconds))
}

fn duration_text(seconds: f64) -> String {
    match Duration::from_secs_f64(seconds.min(1e12)).as_secs() {
        ..90 => format!("{seconds:.0} s"),
        90..5400 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

impl Experiment {
    /// The cells and their cost on so many threads, as JSON and as text. Nothing is written.
    pub fn dry_run(&self, out: &Path, threads: usize, job: &Job) -> Result<(Value, String)> {
        let (pending, mut paces) = (self.pending(out), HashMap::new());
        let (mut rows, mut text, mut total) =
            (Vec::new(), format!("{:<8} {:>7} {:>8}  cell\n", "status", "games", "time"), 0.0);
        for cell in &self.cells {
            job.check()?;
            let (status, games, seconds) = match &cell.study {
                Ok(study) if pending.iter().any(|due| std::ptr::eq(*due, cell)) => {
                    let pace =
                        *paces.entry(study.rules.to_toml()).or_insert_with(|| probe(&study.rules, study.max_plies));
                    let (games, seconds) = playing_cost(study, pace)?;
                    ("pending", games, 60.0 * study.learning_minutes() + seconds / threads as f64)
                }
                Ok(_) if cell.outcome(out).is_ok() => ("done", 0, 0.0),
                Ok(_) => ("same", 0, 0.0),
                Err(_) => ("invalid", 0, 0.0),
            };
            let (label, error) = (self.label(cell), cell.study.as_ref().err());
            let cause = error.map_or(String::new(), |cause| format!(" ({cause})"));
            text += &format!("{status:<8} {games:>7} {:>8}  {label}{cause}\n", duration_text(seconds));
            rows.push(json!({ "cell": cell.id, "label": label, "status": status, "games": games, "seconds": seconds.round(), "error": error }));
            total += seconds;
        }
        text += &format!(
            "{} of {} cells to run: roughly {} with --threads {threads}",
            pending.len(),
            rows.len(),
            duration_text(total)
        );
        Ok((json!({ "cells": rows, "seconds": total.round(), "threads": threads }), text))
    }
}
