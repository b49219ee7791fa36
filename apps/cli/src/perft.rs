//! `tafl perft`.

use std::time::Instant;

use clap::{Args, value_parser};
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, PositionFlags};
use tafl_engine::Position;
use tafl_jobs::Job;
use tafl_records::Result;

/// Count the sequences of moves of a length, leaving out rules that depend on history
#[derive(Args)]
#[command(after_help = "Example:\n  tafl perft --variant copenhagen --depth 4")]
pub struct Perft {
    /// The length in plies
    #[arg(long, value_parser = value_parser!(u8).range(..=32))]
    depth: u8,
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    output: OutputFlag,
}

/// In steps that are short enough to be stopped between.
fn perft(position: &mut Position, depth: usize, job: &Job) -> Result<u64> {
    if depth <= 3 {
        return job.check().map(|()| position.perft(depth));
    }
    position.legal_moves().into_iter().try_fold(0, |nodes, mv| {
        let made = position.make(mv);
        let below = perft(position, depth - 1, job)?;
        position.unmake(&made);
        Ok(nodes + below)
    })
}

impl Perft {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let mut position = self.position.game()?.position().clone();
        let started = Instant::now();
        let nodes = perft(&mut position, self.depth.into(), job)?;
        self.output
            .answer(json!({ "depth": self.depth, "nodes": nodes, "seconds": started.elapsed().as_secs_f64() }), nodes)
    }
}
