//! `tafl solve`.

use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use serde_json::json;
use tafl_agents::Solver;
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, PositionFlags, positive};
use tafl_jobs::Job;
use tafl_records::Result;

use crate::output::strings;

/// Prove a forced win for either side
#[derive(Args)]
#[command(after_help = "Example:\n  tafl solve --variant brandubh --moves \"d1-c1 d3-e3\" --max-plies 9 --seconds 5")]
pub struct Solve {
    /// The longest win to look for
    #[arg(long, default_value_t = 25, value_parser = value_parser!(u8).range(1..=Solver::MAX_PLIES as i64))]
    max_plies: u8,
    /// When to give up
    #[arg(long, default_value_t = 10.0, value_parser = positive)]
    seconds: f64,
    /// The most memory for its table
    #[arg(long, default_value_t = 256, value_parser = value_parser!(u32).range(1..=65_536))]
    megabytes: u32,
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Solve {
    pub fn run(self, job: &Job) -> Result<Answer> {
        let (game, mut solver, started) = (self.position.game()?, Solver::new(self.max_plies.into()), Instant::now());
        (solver.time_cap, solver.megabytes) = (Some(Duration::from_secs_f64(self.seconds)), self.megabytes as usize);
        // Ctrl-C gives what is known so far.
        solver.stop = job.stop_flag();
        let solution = solver.solve(&game);
        let (proof, ruled_out) = (solution.proof.as_ref(), solution.plies_ruled_out);
        let json = json!({
            "winner": proof.map(|proof| proof.winner),
            "plies": proof.map(|proof| proof.plies),
            "line": proof.map(|proof| strings(&proof.line)),
            "is_shortest": proof.map(|proof| proof.is_shortest),
            "plies_ruled_out": ruled_out,
            "nodes": solution.nodes,
            "seconds": started.elapsed().as_secs_f64(),
        });
        let text = match proof {
            Some(proof) if proof.plies == 0 => format!("The {} have already won.", proof.winner),
            Some(proof) => {
                let claim = match proof.is_shortest {
                    true => format!("in {}, and no sooner", proof.plies),
                    false => format!("within {}; time ran out with wins of up to {ruled_out} ruled out", proof.plies),
                };
                format!("The {} win. Plies: {claim}.\n{}", proof.winner, strings(&proof.line).join(" "))
            }
            None if ruled_out >= self.max_plies.into() => {
                format!("Neither side can force a win within {ruled_out} plies.")
            }
            None => {
                format!("No win was found before time ran out. Neither side can force one within {ruled_out} plies.")
            }
        };
        self.output.answer(json, text)
    }
}
