//! An agent of your own, in a match against `random`. With a folder, the games are kept as a run.
//!
//!     cargo run --release --example new_agent -- out/greedy

use std::path::PathBuf;

use tafl_agents::{Agent, Choice, Entrant, Forfeit};
use tafl_engine::{Dice, Game, Move, Rules};
use tafl_selfplay::{Plan, play_match};

/// Wins at once if it can, and otherwise takes as many men as it can.
struct Greedy;

impl Agent for Greedy {
    fn choose(&mut self, game: &Game, dice: &mut Dice) -> Result<Choice, Forfeit> {
        let mut position = game.position().clone();
        let side = game.position().side_to_move();
        let merit = |&mv: &Move| {
            let undo = position.make(mv);
            let is_won = position.ending().is_some_and(|ending| ending.winner == side.into());
            position.unmake(&undo);
            // The harness's dice break ties, so that its seed fixes the games.
            (is_won, undo.captured().count(), dice.bits())
        };
        let best = game.legal_moves().into_iter().max_by_key(merit);
        best.map(|mv| Choice::new(mv, None)).ok_or_else(|| Forfeit::new("has no move"))
    }
}

fn main() -> tafl_records::Result<()> {
    let rules = Rules::preset("tablut")?;
    let greedy = Entrant::new("greedy", || Box::new(Greedy));
    let random = Entrant::prepare(&"random".parse()?, &rules)?;

    let plan = Plan::round_robin(&rules, vec![greedy, random], 200).with_seed(1);
    let out = std::env::args_os().nth(1).map(PathBuf::from);
    let result = play_match(&plan, out.as_deref(), None)?;

    let score = result.between(0, 1).expect("two entrants meet");
    let elo = score.elo();
    println!("greedy scores {:.1}% in {} games", 100.0 * score.score(), score.games());
    println!("Elo {:+.0} ({:+.0} to {:+.0})", elo.value, elo.low, elo.high);
    Ok(())
}
