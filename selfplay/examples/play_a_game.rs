//! One game of a changed preset, in which the search attacks a defender who moves at random.
//!
//!     cargo run --release --example play_a_game

use tafl_agents::{Limit, Request, Searcher};
use tafl_engine::{Dice, Error, Game, RulesBuilder, Side, WrittenMove};

fn main() -> Result<(), Error> {
    let mut builder = RulesBuilder::preset("brandubh")?;
    builder.set("king.armed", "no")?;
    let rules = builder.build()?;

    let mut game = Game::new(&rules);
    game.play("d2-c2".parse()?)?;

    let mut searcher = Searcher::heuristic(&rules);
    let request = Request::new(Limit::Nodes(10_000));
    let mut dice = Dice::new(1);
    // A game that is over has no move.
    while let Some(random) = game.random_move(&mut dice) {
        let mv = match game.position().side_to_move() {
            Side::Attackers => searcher.search(&game, &request, &mut dice).variations[0].moves[0],
            Side::Defenders => random,
        };
        game.play(mv)?;
    }

    for made in game.played() {
        print!("{} ", WrittenMove::from(made));
    }
    println!("\n\n{}\n", game.position());
    if let Some(ending) = game.ending() {
        println!("winner: {} ({})", ending.winner, ending.reason);
    }
    Ok(())
}
