//! Moves and positions as the `uci` protocol writes them.

use tafl_engine::{Error, Game, Move, Position, Rules, Side};

/// The option by which an engine is told the rules.
pub const RULES_OPTION: &str = "Rules";

/// Each piece's letter in a position record, and in a FEN. Special men have the same in both.
const LETTERS: [[char; 2]; 3] = [['t', 'a'], ['T', 'd'], ['K', 'k']];

/// A move such as `d1d4`. A berserker's stop keeps its dash: `e5-e5`.
pub fn word(mv: Move) -> String {
    if mv.is_stop() { mv.to_string() } else { format!("{}{}", mv.from(), mv.to()) }
}

/// A position record's ranks as a FEN's, or the reverse: the two list them in opposite orders.
fn translated(ranks: &str, from: usize) -> String {
    let letter = |c| LETTERS.iter().find(|pair| pair[from] == c).map_or(c, |pair| pair[1 - from]);
    ranks.trim_matches('/').rsplit('/').collect::<Vec<_>>().join("/").chars().map(letter).collect()
}

/// The arguments of `position` for this game.
pub fn write_game(game: &Game) -> String {
    let start = game.start();
    let mut text = match start == Position::start(game.rules()) {
        true => "startpos".to_owned(),
        false => format!("fen {} {:.1}", translated(&start.record(), 0), start.side_to_move().name()),
    };
    if !game.played().is_empty() {
        text += " moves";
        text.extend(game.played().iter().map(|made| format!(" {}", word(made.mv()))));
    }
    text
}

/// Reads the arguments of `position`.
pub fn read_game(rules: &Rules, text: &str) -> Result<Game, Error> {
    let (start, moves) = text.split_once("moves").unwrap_or((text, ""));
    let start = match start.split_whitespace().collect::<Vec<_>>()[..] {
        ["startpos"] => Position::start(rules),
        ["fen", ranks, side @ ("a" | "d")] => {
            let side = if side == "a" { Side::Attackers } else { Side::Defenders };
            Position::parse(rules, &format!("/{}/", translated(ranks, 1)), side)?
        }
        _ => return Err(Error::new("it should begin `startpos`, or `fen RANKS a`, or `fen RANKS d`")),
    };
    let mut game = Game::from_position(start);
    for word in moves.split_whitespace() {
        // The host may count repetitions its own way, and let the game go on.
        let mv = word.parse()?;
        game.position().check(mv)?;
        game.play_unchecked(mv);
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_from_another_position_is_sent_as_a_fen_with_the_top_rank_first() {
        let rules = Rules::preset("brandubh").unwrap();
        let mut game = Game::from_position(Position::parse(&rules, "/1t5/2K4/7/7/7/7/4T2/", Side::Defenders).unwrap());
        game.play_written("c2-c3").unwrap();
        assert_eq!(write_game(&game), "fen 4d2/7/7/7/7/2k4/1a5 d moves c2c3");
        let read = read_game(&rules, &write_game(&game)).unwrap();
        assert_eq!((read.position(), read.played().len()), (game.position(), 1));
        assert_eq!(write_game(&Game::new(&rules)), "startpos");
    }
}
