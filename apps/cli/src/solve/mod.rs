//! `tafl solve`.

mod stored;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::{ArgGroup, Args, value_parser};
use serde_json::json;
use tafl_agents::{Network, Solver};
use tafl_console::Answer;
use tafl_console::flags::{OutputFlag, PositionFlags, WorkFlags, positive};
use tafl_engine::{Rules, Side};
use tafl_jobs::Job;
use tafl_records::{Error, Result, Shard};

use crate::output::strings;
use crate::slurm_flags::SlurmFlags;

/// Prove a forced win for either side
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tafl solve --variant brandubh --moves \"d1-c1 d3-e3\" --max-plies 9 --seconds 5\n  tafl solve --variant brandubh --moves d2-a2 --seconds 600 --out out/proof\n  tafl solve --check out/proof"
)]
#[command(group(ArgGroup::new("long").args(["out", "estimate", "learn"])), group(ArgGroup::new("guided").args(["out", "estimate"])))]
#[command(mut_arg("slurm", |flag| flag.requires("out").conflicts_with_all(["estimate", "learn"])))]
#[command(mut_arg("threads", |flag| flag.help("How many threads work with --out, --check, --estimate or --learn [default: all cores]")))]
pub struct Solve {
    /// The longest win to look for [default: 25; 200 with --out, --estimate or --learn]
    #[arg(long, value_parser = value_parser!(u8).range(1..=Solver::MAX_PLIES as i64))]
    max_plies: Option<u8>,
    /// When to give up [default: 10; 300 with --learn; never with --out or --estimate]
    #[arg(long, value_parser = positive)]
    seconds: Option<f64>,
    /// The most memory for each thread's tables
    #[arg(long, default_value_t = 256, value_parser = value_parser!(u32).range(1..=65_536))]
    megabytes: u32,
    /// The network that leads the search [default: the built-in one, or else the heuristic]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Keep a long proof in this folder, or carry one on
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Verify the finished proof in this folder, by the rules alone
    #[arg(long, value_name = "DIR", conflicts_with_all = ["long", "variant", "set", "position", "side", "moves", "net", "guide", "seconds", "max_plies"])]
    check: Option<PathBuf>,
    /// Estimate the size of a long proof, from this many random lines of it
    #[arg(long, value_name = "LINES", value_parser = value_parser!(u32).range(1..=1_000_000))]
    estimate: Option<u32>,
    /// Learn a guide to a long proof, and keep it in this file; or teach the one there further
    #[arg(long, value_name = "FILE", conflicts_with_all = ["guide", "nodes", "megabytes"])]
    learn: Option<PathBuf>,
    /// Lead --out or --estimate by a guide that --learn made, which is many times faster
    #[arg(long, value_name = "FILE", requires = "guided")]
    guide: Option<PathBuf>,
    /// Whose win a long proof is to show [default: the side that the engine favours]
    #[arg(long, value_name = "SIDE", requires = "long")]
    winner: Option<Side>,
    /// What a long proof spends on a position before it splits it
    #[arg(long, default_value_t = 2_000_000, requires = "long", value_parser = value_parser!(u64).range(100..=1_000_000_000))]
    nodes: u64,
    /// Work on one share of a long proof's open positions, beside other processes; I counts from 0
    #[arg(long, value_name = "I/N", requires = "out", conflicts_with_all = ["slurm", "estimate", "learn"])]
    shard: Option<Shard>,
    /// How many Slurm jobs share the open positions
    #[arg(long, default_value_t = 16, requires = "slurm", value_parser = value_parser!(u16).range(1..=1000))]
    jobs: u16,
    #[command(flatten)]
    slurm: SlurmFlags,
    #[command(flatten)]
    position: PositionFlags,
    #[command(flatten)]
    work: WorkFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Solve {
    pub fn run(self, arguments: &[OsString], job: &Job) -> Result<Answer> {
        match (&self.check, &self.out, self.estimate, &self.learn) {
            (Some(folder), ..) => self.check(folder, job),
            (_, Some(out), ..) => self.prove(out, arguments, job),
            (.., Some(samples), _) => self.estimate(samples, job),
            (.., Some(guide)) => self.learn(guide, job),
            _ => self.solve(job),
        }
    }

    fn network(&self, rules: &Rules) -> Result<Option<Arc<Network>>> {
        let Some(path) = &self.net else { return Ok(Network::built_in(rules).map(Arc::new)) };
        let network = Network::load(path)?;
        network.check_rules(rules).map_err(|error| Error::input("--net", error))?;
        Ok(Some(Arc::new(network)))
    }

    fn solve(&self, job: &Job) -> Result<Answer> {
        let game = self.position.game()?;
        let max_plies = self.max_plies.map_or(25, usize::from);
        let mut solver = Solver::new(max_plies);
        solver.time_cap = Some(Duration::from_secs_f64(self.seconds.unwrap_or(10.0)));
        solver.megabytes = self.megabytes as usize;
        solver.network = self.network(game.rules())?;
        let started = Instant::now();
        // Ctrl-C gives what is known so far.
        solver.stop = job.stop_flag();
        let solution = solver.solve(&game);
        let proof = solution.proof.as_ref();
        let ruled_out = solution.plies_ruled_out;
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
                let length = format!("{} {}", proof.plies, if proof.plies == 1 { "ply" } else { "plies" });
                let claim = match proof.is_shortest {
                    true => format!("in {length}, and no sooner"),
                    false => format!("within {length}; time ran out with wins of up to {ruled_out} ruled out"),
                };
                format!("The {} win {claim}.\n{}", proof.winner, strings(&proof.line).join(" "))
            }
            None if ruled_out >= max_plies => {
                format!("Neither side can force a win within {ruled_out} plies.")
            }
            None => {
                format!("No win was found before time ran out. Neither side can force one within {ruled_out} plies.")
            }
        };
        self.output.answer(json, text)
    }
}
