//! A game as a file tells it, and its replay.

use std::fmt::Display;

use tafl_engine::{Ending, Game, Reason, Rules, Side, Winner, WrittenMove};
use tafl_records::{GameRecord, MAX_PLIES};

/// What a player is called where the file has no name.
const NAMELESS: &str = "imported";
const MAX_NAME_CHARS: usize = 200;

/// What is wrong with a game, and where.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub line: u64,
    pub ply: Option<usize>,
    pub cause: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct WrittenGame {
    /// Where it starts.
    pub line: u64,
    /// By side.
    pub players: [String; 2],
    pub rules: Option<Rules>,
    /// Each with its line.
    pub moves: Vec<(WrittenMove, u64)>,
    pub winner: Option<Winner>,
    pub reason: Option<Reason>,
    /// By the side that took them. A file that counts its captures writes them all.
    pub capture_counts: Option<[usize; 2]>,
    /// The captures as written, where one may stand twice.
    pub capture_marks: [usize; 2],
    /// The first thing that could not be read.
    pub fault: Option<Fault>,
}

/// The result that a word gives. In tafl, white defends.
pub(super) fn result_word(word: &str) -> Option<Winner> {
    match word.trim().to_ascii_lowercase().as_str() {
        "attackers" | "attacker" | "black" => Some(Winner::Attackers),
        "defenders" | "defender" | "white" => Some(Winner::Defenders),
        "draw" | "1/2-1/2" | "½-½" => Some(Winner::Draw),
        "unfinished" | "ongoing" | "*" => Some(Winner::Unfinished),
        _ => None,
    }
}

/// The move number that starts a word, as in `12`, `12.`, `12)` or `12...d1-d4`, and the rest.
pub(super) fn split_number(word: &str) -> (Option<usize>, &str) {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after = rest.trim_start_matches(['.', '…', ')', ':']);
    if after.len() == rest.len() && !rest.is_empty() {
        return (None, word);
    }
    (word[..word.len() - rest.len()].parse().ok(), after)
}

impl WrittenGame {
    pub fn at(line: u64) -> WrittenGame {
        WrittenGame { line, ..WrittenGame::default() }
    }

    pub fn spoil(&mut self, line: u64, ply: Option<usize>, cause: impl Display) {
        self.fault.get_or_insert_with(|| Fault { line, ply, cause: cause.to_string() });
    }

    /// Takes a move, a move number, a result, or a mark of how the game ended.
    pub fn add_word(&mut self, word: &str, line: u64) {
        let (word, ply) = (split_number(word).1, Some(self.moves.len() + 1));
        let is = |names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
        match word.parse::<WrittenMove>() {
            Ok(_) if self.moves.len() == MAX_PLIES => {
                self.spoil(line, ply, format_args!("a game has at most {MAX_PLIES} plies"));
            }
            Ok(_) if self.winner.is_some() || self.reason.is_some() => {
                self.spoil(line, ply, format_args!("`{word}` comes after the end of the game"));
            }
            Ok(written) => {
                self.capture_marks[self.moves.len() % 2] += word.matches(['x', 'X', '/']).count();
                self.moves.push((written, line));
            }
            Err(_) if is(&["timeout"]) => self.reason = Some(Reason::Timeout),
            Err(_) if is(&["---", "resign", "resigns", "resigned"]) => self.reason = Some(Reason::Resigned),
            Err(_) if word.chars().all(|mark| "+-#!?".contains(mark)) => {}
            Err(_) if is(&["1-0", "0-1"]) || result_word(word).is_some() => self.add_result(word, line),
            Err(error) => self.spoil(line, ply, error),
        }
    }

    pub fn add_result(&mut self, word: &str, line: u64) {
        let cause = match (result_word(word), word.trim()) {
            (_, "") => return,
            (Some(winner), _) if *self.winner.get_or_insert(winner) == winner => return,
            (Some(_), _) => "is a second, different result",
            (None, "1-0" | "0-1") => {
                "is ambiguous, since white defends but seldom starts; write attackers or defenders"
            }
            (None, _) => "is not a result; write attackers (or black), defenders (or white), draw or unfinished",
        };
        self.spoil(line, None, format_args!("`{:.40}` {cause}", word.trim().escape_debug().to_string()));
    }

    /// Adds the next line of the same game.
    pub fn append(&mut self, next: WrittenGame) {
        if let Some(Fault { line, ply, cause }) = next.fault {
            self.spoil(line, ply.map(|ply| ply + self.moves.len()), cause);
        }
        if self.moves.len() + next.moves.len() > MAX_PLIES {
            self.spoil(next.line, None, format_args!("a game has at most {MAX_PLIES} plies"));
        } else {
            self.moves.extend(next.moves);
        }
        (self.winner, self.reason) = (next.winner.or(self.winner), next.reason.or(self.reason));
    }

    /// Plays every move. Sites have their own tests for repetition, so play may go on past ours.
    pub fn replay(&self, rules: &Rules, number: u64) -> Result<GameRecord, Fault> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let (mut game, mut captures) = (Game::new(rules), [0; 2]);
        for (ply, (written, line)) in (1..).zip(&self.moves) {
            let fault = |error: tafl_engine::Error| Fault { line: *line, ply: Some(ply), cause: error.to_string() };
            game.position().check(written.mv).map_err(fault)?;
            game.play_unchecked(written.mv);
            let made = &game.played()[ply - 1];
            if self.capture_counts.is_some() || !written.captured.is_empty() {
                written.check_captures(made).map_err(fault)?;
            }
            captures[(ply - 1) % 2] += written.captured.len();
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
        if self.players.iter().any(|name| name.chars().count() > MAX_NAME_CHARS) {
            return Err(fault(format!("a player's name has at most {MAX_NAME_CHARS} characters")));
        }
        let [attackers, defenders] =
            self.players.each_ref().map(|name| if name.trim().is_empty() { NAMELESS } else { name.trim() });
        let mut record = GameRecord::new(number, attackers, defenders);
        (record.winner, record.reason) = self.result(&game).map_err(fault)?;
        (record.played, record.scores) = (game.played().to_vec(), vec![None; self.moves.len()]);
        Ok(record)
    }

    /// The board decides where it can, and must agree with the file. Otherwise the file's word stands.
    fn result(&self, game: &Game) -> Result<(Winner, Option<Reason>), String> {
        let is_allowed = |ending: &Ending| match self.winner {
            None => self.reason.is_none() || game.position().ending().is_some(),
            Some(Winner::Unfinished) => game.position().ending().is_some(),
            Some(winner) => winner == ending.winner,
        };
        if let Some(Ending { winner, reason }) = game.ending().filter(is_allowed) {
            return Ok((winner, Some(reason)));
        }
        match (game.position().ending(), self.winner, self.reason) {
            (Some(Ending { winner, reason }), Some(said), _) if said != winner => {
                Err(format!("the result is given as {said}, but the moves end in {winner} ({reason})"))
            }
            (Some(Ending { winner, reason }), ..) => Ok((winner, Some(reason))),
            (_, None, Some(Reason::Resigned)) => Ok(((!game.position().side_to_move()).into(), self.reason)),
            (_, None | Some(Winner::Unfinished), reason) => {
                Ok((Winner::Unfinished, reason.filter(|&reason| reason == Reason::MoveCap)))
            }
            (_, Some(winner), Some(reason @ (Reason::Timeout | Reason::Forfeit | Reason::Adjudicated)))
            | (_, Some(winner), Some(reason @ (Reason::Repetition | Reason::QuietLimit))) => Ok((winner, Some(reason))),
            (_, Some(Winner::Draw), _) => Ok((Winner::Draw, Some(Reason::Agreed))),
            (_, Some(winner), _) => Ok((winner, Some(Reason::Resigned))),
        }
    }
}
