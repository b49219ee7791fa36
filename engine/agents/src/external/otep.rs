//! The host's side of the OpenTafl Engine Protocol.

use std::time::Duration;

use tafl_engine::{Game, Position, Winner};
use tafl_protocols::otep::record;

use super::{Dialogue, External, Process};
use crate::Forfeit;

/// OpenTafl prints its move before it is ready for the next, and this once it is.
const OPENTAFL_IS_READY: &str = "status Transposition table stats";

pub(super) struct Otep {
    external: External,
    rules_string: String,
    /// How many plies of this game the program knows of.
    plies_told: usize,
    /// The hash of the position after them, once it has moved.
    last_told: Option<u64>,
    is_in_game: bool,
    /// Until it shows otherwise.
    may_be_opentafl: bool,
}

/// The position before the last moves of a game.
fn rewound(game: &Game, last: &[tafl_engine::Undo]) -> Position {
    let mut position = game.position().clone();
    last.iter().rev().for_each(|made| position.unmake(made));
    position
}

impl Otep {
    pub fn new(external: &External, rules_string: &str) -> Otep {
        Otep {
            external: external.clone(),
            rules_string: rules_string.to_owned(),
            plies_told: 0,
            last_told: None,
            is_in_game: false,
            may_be_opentafl: true,
        }
    }

    /// A fixed time for each move is a clock that is always in its last overtime period. The period
    /// is a second longer, since OpenTafl and `tafl engine` both keep that much in reserve.
    fn clock(&self) -> Option<String> {
        let ms = self.external.think?.as_millis() + 1000;
        Some(format!("clock {ms}* {ms}* {} 1 1", ms.div_ceil(1000)))
    }

    fn tell_moves(&self, process: &Process, game: &Game) {
        let untold = &game.played()[self.plies_told..];
        let mut position = rewound(game, untold);
        if self.plies_told == 0 && position != Position::start(game.rules()) {
            process.send(format_args!("position {}", record(&position)));
            process.send(format_args!("side {}", position.side_to_move()));
        }
        for run in untold.chunk_by(|made, _| made.keeps_turn()) {
            let moves: Vec<String> = run.iter().map(|made| position.make(made.mv()).mv().to_string()).collect();
            process.send(format_args!("opponent-move {} {}", moves.join("|"), record(&position)));
        }
    }

    /// Whether the game has gone another way than the program's move, as when it only judges a game.
    fn has_strayed(&self, game: &Game) -> bool {
        let Some(untold) = game.played().get(self.plies_told..) else { return true };
        self.last_told.is_some_and(|hash| hash != rewound(game, untold).hash())
    }

    /// What the program asks for, if `line` is a question.
    fn reply(&self, line: &str, position: &Position) -> Option<String> {
        match line {
            "rules" => Some(format!("rules {}", self.rules_string)),
            "position" => Some(format!("position {}", record(position))),
            "side" => Some(format!("side {}", position.side_to_move())),
            "clock" => self.clock(),
            _ => None,
        }
    }
}

impl Dialogue for Otep {
    fn greet(&mut self, process: &mut Process) -> Result<(), Forfeit> {
        self.is_in_game = false;
        process.await_line("`hello`", self.external.patience(), |_, line| (line == "hello").then_some(()))
    }

    fn start_game(&mut self, process: &mut Process) -> Result<(), Forfeit> {
        if std::mem::replace(&mut self.is_in_game, true) {
            process.send("finish 0");
        }
        self.plies_told = 0;
        self.last_told = None;
        process.send(format_args!("rules {}", self.rules_string));
        Ok(())
    }

    fn ask(&mut self, process: &mut Process, game: &Game) -> Result<String, Forfeit> {
        if self.has_strayed(game) {
            self.start_game(process)?;
        }
        self.tell_moves(process, game);
        if let Some(clock) = self.clock() {
            process.send(clock);
        }
        process.send(format_args!("play {}", game.position().side_to_move()));
        let mut reported_status = false;
        let text = process.await_line("move", self.external.patience(), |process, line| {
            reported_status |= line.starts_with("status Using ");
            if let Some(reply) = self.reply(line, game.position()) {
                process.send(reply);
            }
            let gave_up =
                line.strip_prefix("error -1").map(|why| Err(Forfeit(format!("gave up with an error:{why:.200}"))));
            gave_up.or_else(|| Some(Ok(line.strip_prefix("move ")?.to_owned())))
        })??;
        if reported_status && self.may_be_opentafl {
            let is_ready = |_: &Process, line: &str| line.starts_with(OPENTAFL_IS_READY).then_some(());
            self.may_be_opentafl = process.await_line("statistics", Duration::from_secs(3), is_ready).is_ok();
        }
        let mut after = game.position().clone();
        if text.parse().and_then(|mv| after.play(mv)).is_ok() {
            process.send(format_args!("move {}", record(&after)));
        }
        self.plies_told = game.played().len() + 1;
        self.last_told = Some(after.hash());
        Ok(text)
    }

    fn end_game(&mut self, process: &Process, winner: Winner) {
        let code = match winner {
            Winner::Unfinished => 0,
            Winner::Draw => 1,
            Winner::Attackers => 2,
            Winner::Defenders => 3,
        };
        if std::mem::take(&mut self.is_in_game) {
            process.send(format_args!("finish {code}"));
        }
    }

    fn farewell(&self) -> &'static str {
        "goodbye"
    }
}
