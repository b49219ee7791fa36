//! The rows of `positions.csv`.

use std::fmt::Write;

use tafl_agents::Agent;
use tafl_engine::{Dice, Game, Rules, Side};
use tafl_jobs::Job;
use tafl_records::{Error, GameRecord, Result};

pub(super) const HEADER: &str = "game,ply,position,side_to_move,attackers_left,defenders_left,king,open_corners,\
                                 value,best_move,move,is_opening,winner,plies\n";

/// A row for the position before each move. No cell can hold a comma or a user's text.
pub(super) fn rows(record: &GameRecord, rules: &Rules, judge: &mut dyn Agent, job: &Job) -> Result<String> {
    let mut game = Game::new(rules);
    let mut dice = Dice::new(record.number);
    let mut rows = String::new();
    judge.start_game();
    for (ply, made) in record.played.iter().enumerate() {
        job.check()?;
        let position = game.position();
        let side = game.position().side_to_move();
        // A game that went on past a repetition is judged as if it had no past.
        let afresh = game.ending().map(|_| Game::from_position(position.clone()));
        let judged = afresh.as_ref().unwrap_or(&game);
        // The first release let a few games go on past a fort, where there is nothing to choose.
        let choice = judged.ending().is_none().then(|| judge.choose(judged, &mut dice)).transpose();
        job.check()?;
        let choice =
            choice.map_err(|cause| Error::System(format!("game {}, ply {ply}: --agent {cause}", record.number)))?;
        let value = choice.and_then(|choice| choice.score).map(|score| score.defender_score(side));
        // Writing to a string cannot fail.
        let _ = writeln!(
            rows,
            "{},{ply},{},{side},{},{},{},{},{},{},{},{},{},{}",
            record.number,
            position.record(),
            position.men(Side::Attackers),
            position.men(Side::Defenders),
            position.king().map_or(String::new(), |king| king.to_string()),
            position.exits().count(),
            value.map_or(String::new(), |value| format!("{value:.4}")),
            choice.map_or(String::new(), |choice| choice.mv.to_string()),
            made.mv(),
            u8::from(ply < record.opening_plies),
            record.winner,
            record.played.len(),
        );
        game.play_unchecked(made.mv());
    }
    Ok(rows)
}
