//! How many plies before the end the solver proves the wins of a run, at one second a position.
//!
//! `cargo run --release --example proof_reach -- RUN`

use std::collections::BTreeMap;
use std::time::Duration;

use tafl_agents::Solver;
use tafl_engine::{Game, Winner};
use tafl_records::{Error, Result, Run};

/// Steps back through the winner's turns, until a position is not proved.
fn reach(mut game: Game) -> Option<usize> {
    let winner = game.ending()?.winner;
    let length = game.played().len();
    let mut solver = Solver::new(41);
    solver.time_cap = Some(Duration::from_secs(1));
    let mut reach = 0;
    while game.take_back().is_some() {
        if winner == game.position().side_to_move().into() {
            if solver.solve(&game).proof.is_none_or(|proof| winner != proof.winner.into()) {
                break;
            }
            reach = length - game.played().len();
        }
    }
    Some(reach)
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).ok_or_else(|| Error::Input("name a run".to_owned()))?;
    let (run, mut counts) = (Run::open(path.as_ref())?, BTreeMap::<_, u32>::new());
    for record in run.games()? {
        let record = record?;
        let mut game = Game::new(&run.manifest().rules);
        let is_by_the_rules =
            record.winner != Winner::Draw && record.played.iter().all(|made| game.play(made.mv()).is_ok());
        if is_by_the_rules && game.ending().is_some_and(|ending| ending.winner == record.winner) {
            reach(game).into_iter().for_each(|plies| *counts.entry((record.winner, plies)).or_default() += 1);
        }
    }
    println!("winner,plies_before_the_end,games");
    counts.iter().for_each(|((winner, plies), games)| println!("{winner},{plies},{games}"));
    Ok(())
}
