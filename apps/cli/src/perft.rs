//! `tafl perft`.

use std::time::Instant;

use clap::{Args, value_parser};
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, PositionFlags};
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

impl Perft {
    pub fn run(self) -> Result<Answer> {
        let (mut position, started) = (self.position.game()?.position().clone(), Instant::now());
        let nodes = position.perft(self.depth.into());
        self.output
            .print(json!({ "depth": self.depth, "nodes": nodes, "seconds": started.elapsed().as_secs_f64() }), nodes)
    }
}
