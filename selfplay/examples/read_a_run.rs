//! A question that the tables do not answer: what is the first capture worth?
//!
//!     cargo run --release --example read_a_run -- out/greedy

use std::collections::BTreeMap;
use std::path::PathBuf;

use tafl_analysis::Counter;
use tafl_records::{Error, Result, Run};

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).ok_or_else(|| Error::Input("name a run's folder".to_owned()))?;
    let run = Run::open(&PathBuf::from(path))?;
    println!("{}, by who captured first", run.manifest().rules.name());

    // Games come one at a time, each replayed and checked, so a run can be of any size.
    let mut counters: BTreeMap<&str, Counter> = BTreeMap::new();
    for game in run.games()? {
        let game = game?;
        let first_loss = game.played.iter().find_map(|made| made.captured().next());
        let taker = first_loss.map_or("nobody", |(_, piece)| (!piece.side()).name());
        counters.entry(taker).or_default().add(&game);
    }

    // A counter's interval allows for games that came up more than once.
    for (taker, counter) in &counters {
        let tally = counter.tally();
        print!("{taker:>10}: {} games", tally.games());
        if let Some((score, bounds)) = tally.defender_score().zip(tally.interval()) {
            print!(", defenders' score {score:.2} ({:.2} to {:.2})", bounds.low, bounds.high);
        }
        println!();
    }
    Ok(())
}
