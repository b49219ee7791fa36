//! Playing one game between two agents.

use tafl_agents::{Agent, Forfeit};
use tafl_engine::{Dice, Ending, Game, Reason, Winner};
use tafl_records::{GameRecord, Result};

/// Plays on from an opening, and fills in `record`. The attackers come first in `agents`.
pub(crate) fn play_game(
    mut game: Game,
    agents: [&mut dyn Agent; 2],
    max_plies: usize,
    dice: &mut Dice,
    record: &mut GameRecord,
    check_stop: impl Fn() -> Result<()>,
) -> Result<()> {
    let agents = agents.map(|agent| {
        agent.start_game();
        agent
    });
    record.opening_plies = game.played().len();
    record.scores = vec![None; record.opening_plies];
    let ending = loop {
        if let Some(ending) = game.ending() {
            break ending;
        }
        if game.played().len() >= max_plies {
            break Ending { winner: Winner::Unfinished, reason: Reason::MoveCap };
        }
        let side = game.position().side_to_move();
        let choice = agents[side as usize].choose(&game, dice);
        check_stop()?;
        let played = choice.and_then(|choice| {
            game.play(choice.mv).map(|()| choice).map_err(|error| Forfeit::new(format!("moved illegally: {error}")))
        });
        match played {
            Ok(choice) => {
                record.scores.push(choice.score.map(|score| (1000.0 * score.defender_score(side)).round() as u16));
            }
            Err(cause) => {
                record.note = format!("the {side}' agent {cause}");
                break Ending::win(!side, Reason::Forfeit);
            }
        }
    };
    for agent in agents {
        agent.see_last_position(&game);
        agent.end_game(ending.winner);
    }
    record.winner = ending.winner;
    record.reason = Some(ending.reason);
    record.played = game.played().to_vec();
    Ok(())
}
