//! Playing a file's game by the rules, and holding what the file says to what the board does.

use tafl_engine::{Ending, Game, Piece, Reason, Rules, Side, Undo, Winner, WrittenMove};
use tafl_records::{GameRecord, MAX_PLIES};

use super::written::{Fault, Ply, WrittenGame};

/// What a player is called where the file has no name.
const NAMELESS: &str = "imported";
const MAX_NAME_CHARS: usize = 200;

pub(super) fn is_on_the_board(reason: Reason) -> bool {
    use Reason::*;
    matches!(reason, Escape | ExitFort | KingCaptured | Encircled | NoMoves)
}

/// Some count the king among the captured, and some do not.
fn check_count(count: usize, made: &Undo) -> Result<(), tafl_engine::Error> {
    let men = made.captured().filter(|(_, piece)| *piece != Piece::King).count();
    if (men..=made.captured().count()).contains(&count) {
        return Ok(());
    }
    let (mv, truth) = (made.mv(), WrittenMove::from(made));
    Err(tafl_engine::Error::new(format!("`{mv}x{count}` has the wrong captures: by these rules it is {truth}")))
}

impl WrittenGame {
    /// Plays every move. Sites have their own tests for repetition, so play may go on past ours.
    pub fn replay(&self, rules: &Rules, number: u64) -> Result<GameRecord, Fault> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let (mut game, mut captures) = (Game::new(rules), [0; 2]);
        for (ply, Ply { written, count, line }) in (1..).zip(&self.plies) {
            let fault = |error: tafl_engine::Error| Fault { line: *line, ply: Some(ply), cause: error.to_string() };
            if let Some(stop) = game.position().stop_before(written.mv) {
                game.play_unchecked(stop);
            }
            game.position().check(written.mv).map_err(fault)?;
            game.play_unchecked(written.mv);
            let made = &game.played()[game.played().len() - 1];
            if self.capture_counts.is_some() || !written.captured.is_empty() {
                written.check_captures(made).map_err(fault)?;
            }
            count.map_or(Ok(()), |count| check_count(count, made)).map_err(fault)?;
            captures[usize::from(made.piece().side() != rules.first())] += written.captured.len();
        }
        let fault = |cause: String| Fault { line: self.line, ply: None, cause };
        let by_side = |[first, second]: [usize; 2]| match rules.first() {
            Side::Attackers => [first, second],
            Side::Defenders => [second, first],
        };
        if let Some(said) =
            self.capture_counts.filter(|said| ![captures, self.capture_marks].map(by_side).contains(said))
        {
            return Err(fault(format!("the capture counts are {said:?}, but the moves take {:?}", by_side(captures))));
        }
        if let Some(shown) = self.last_position.as_ref().filter(|shown| **shown != game.position().record()) {
            return Err(fault(format!(
                "its last board is {shown}, but the moves lead to {}",
                game.position().record()
            )));
        }
        if game.played().len() > MAX_PLIES {
            return Err(fault(format!("a game has at most {MAX_PLIES} plies")));
        }
        if self.players.iter().any(|name| name.chars().count() > MAX_NAME_CHARS) {
            return Err(fault(format!("a player's name has at most {MAX_NAME_CHARS} characters")));
        }
        let [attackers, defenders] =
            self.players.each_ref().map(|name| if name.trim().is_empty() { NAMELESS } else { name.trim() });
        let mut record = GameRecord::new(number, attackers, defenders);
        (record.winner, record.reason) = self.result(&game).map_err(fault)?;
        record.played = game.played().to_vec();
        record.scores = vec![None; record.played.len()];
        record.date = self.date.clone();
        record.ratings = self.ratings;
        Ok(record)
    }

    /// Who the file says has won.
    fn winner(&self, game: &Game) -> Result<Option<Winner>, String> {
        let said = self.outcome.winner;
        let Some(first_won) = self.outcome.first_won else { return Ok(said) };
        let score = if first_won { "1-0" } else { "0-1" };
        let by_score = self.first_side.map(|first| Winner::from(if first_won { first } else { !first }));
        match (by_score, said.or(game.position().ending().map(|ending| ending.winner))) {
            (Some(winner), _) if said.is_none_or(|said| said == winner) => Ok(Some(winner)),
            (None, Some(winner @ (Winner::Attackers | Winner::Defenders))) => Ok(Some(winner)),
            (_, Some(_)) => Err(format!("`{score}` is a second, different result")),
            (_, None) => Err(format!(
                "`{score}` is ambiguous, since white defends but seldom starts; say who has won at 1-0 with --one-zero attackers or --one-zero defenders"
            )),
        }
    }

    /// The board decides where it can, and must agree with the file. Otherwise the file's word stands.
    fn result(&self, game: &Game) -> Result<(Winner, Option<Reason>), String> {
        use Reason::*;
        let (said, reason) = (self.winner(game)?, self.outcome.reason);
        let is_allowed = |ending: &Ending| match said {
            None => reason.is_none_or(|reason| reason == ending.reason) || game.position().ending().is_some(),
            Some(Winner::Unfinished) => game.position().ending().is_some(),
            Some(winner) => winner == ending.winner,
        };
        if let Some(Ending { winner, reason }) = game.ending().filter(is_allowed) {
            return Ok((winner, Some(reason)));
        }
        let last_mover = Winner::from(game.played().last().map_or(!game.rules().first(), |made| made.piece().side()));
        match (game.position().ending(), said, reason) {
            (Some(Ending { winner, reason }), Some(said), _) if said != winner => {
                Err(format!("the result is given as {said}, but the moves end in {winner} ({reason})"))
            }
            (Some(Ending { winner, reason }), ..) => Ok((winner, Some(reason))),
            (_, None, Some(Resigned)) => Ok((last_mover, reason)),
            // A game that timed out before its first move was never played.
            (_, None, Some(Timeout)) if !self.plies.is_empty() => Ok((last_mover, reason)),
            (_, None, Some(Agreed)) => Ok((Winner::Draw, reason)),
            (_, None, Some(reason)) if ![Timeout, MoveCap].contains(&reason) => {
                Err(format!("the ending is given as {reason}, but neither the file nor the moves say who won"))
            }
            (_, None | Some(Winner::Unfinished), _) => {
                Ok((Winner::Unfinished, reason.filter(|&reason| reason == MoveCap)))
            }
            (_, Some(winner), Some(Timeout | Forfeit | Adjudicated | Repetition | QuietLimit | Agreed)) => {
                Ok((winner, reason))
            }
            (_, Some(winner), Some(reason)) if is_on_the_board(reason) => Ok((winner, Some(Adjudicated))),
            (_, Some(Winner::Draw), _) => Ok((Winner::Draw, Some(Agreed))),
            (_, Some(winner), _) => Ok((winner, Some(Resigned))),
        }
    }
}
