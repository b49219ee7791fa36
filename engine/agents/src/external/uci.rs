//! TaflZero's protocol, which follows chess's UCI and has no way to state the rules.

use tafl_engine::{Error, Game, Rules};

use super::{Dialogue, External, Process};
use crate::Forfeit;

pub(super) fn warnings(rules: &Rules) -> Result<Vec<String>, Error> {
    let copenhagen = Rules::preset("copenhagen")?;
    let warning =
        format!("the protocol cannot tell it the rules; TaflZero plays copenhagen, and this is {}", rules.name());
    Ok(if *rules == copenhagen { Vec::new() } else { vec![warning] })
}

pub(super) struct Uci(pub External);

impl Dialogue for Uci {
    fn greet(&mut self, process: &mut Process) -> Result<(), Forfeit> {
        process.send("uci");
        Ok(())
    }

    fn start_game(&mut self, process: &mut Process) -> Result<(), Forfeit> {
        process.send("ucinewgame");
        process.send("isready");
        process.await_line("`readyok`", self.0.patience(), |_, line| (line == "readyok").then_some(()))
    }

    fn ask(&mut self, process: &mut Process, game: &Game) -> Result<String, Forfeit> {
        let moves: String =
            game.played().iter().map(|made| format!(" {}{}", made.mv().from(), made.mv().to())).collect();
        process.send(format_args!("position startpos{}{moves}", if moves.is_empty() { "" } else { " moves" }));
        process.send(format_args!("go movetime {}", self.0.think_time().as_millis()));
        process.await_line("move", self.0.patience(), |_, line| {
            Some(line.strip_prefix("bestmove ")?.split_whitespace().next()?.to_owned())
        })
    }

    fn farewell(&self) -> &'static str {
        "quit"
    }
}
