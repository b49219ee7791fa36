//! The host's side of the `uci` protocol.

use tafl_engine::{Game, Rules};
use tafl_protocols::uci::{RULES_OPTION, write_game};

use super::{Dialogue, External, Process};
use crate::Forfeit;

/// What a program plays unless it is told otherwise.
pub(super) const USUAL_RULES: &str = "copenhagen";

/// What became of the rules that a program was to be told.
pub(super) enum Told {
    Accepted,
    Refused(String),
    /// It has no option for them.
    Nothing,
}

pub(super) struct Uci {
    pub external: External,
    pub rules: Rules,
}

impl Uci {
    /// Waits until the program has obeyed all that it was sent. `hear` sees each line before that.
    fn synchronise(&self, process: &mut Process, mut hear: impl FnMut(&str)) -> Result<(), Forfeit> {
        process.send("isready");
        process.await_line("`readyok`", self.external.patience(), |_, line| {
            hear(line);
            (line == "readyok").then_some(())
        })
    }

    pub fn tell_rules(&self, process: &mut Process) -> Result<Told, Forfeit> {
        // Some programs list their options after `uciok`, so that does not end the list.
        let mut takes_rules = false;
        process.send("uci");
        self.synchronise(process, |line| {
            takes_rules |= line.split_whitespace().take(3).eq(["option", "name", RULES_OPTION]);
        })?;
        if !takes_rules {
            return Ok(Told::Nothing);
        }
        let mut told = Told::Accepted;
        process.send(format_args!("setoption name {RULES_OPTION} value {}", serde_json::json!(self.rules)));
        self.synchronise(process, |line| {
            if let Some(cause) = line.strip_prefix("error ") {
                told = Told::Refused(format!("{cause:.200}").replace(char::is_control, " "));
            }
        })?;
        Ok(told)
    }
}

impl Dialogue for Uci {
    fn greet(&mut self, process: &mut Process) -> Result<(), Forfeit> {
        match self.tell_rules(process)? {
            Told::Refused(cause) => Err(Forfeit(format!("refused the rules: {cause}"))),
            Told::Accepted | Told::Nothing => Ok(()),
        }
    }

    fn start_game(&mut self, process: &mut Process) -> Result<(), Forfeit> {
        process.send("ucinewgame");
        self.synchronise(process, |_| {})
    }

    fn ask(&mut self, process: &mut Process, game: &Game) -> Result<String, Forfeit> {
        process.send(format_args!("position {}", write_game(game)));
        process.send(format_args!("go movetime {}", self.external.think_time().as_millis()));
        process.await_line("move", self.external.patience(), |_, line| {
            Some(line.strip_prefix("bestmove ")?.split_whitespace().next()?.to_owned())
        })
    }

    fn farewell(&self) -> &'static str {
        "quit"
    }
}
