//! A client for the referee of Bologna's competition.

use std::net::TcpStream;

use tafl_engine::{Dice, Game, Position, Rules, Side, Winner};
use tafl_jobs::Job;
use tafl_protocols::bologna::{Action, PRESET, State, read_frame, role, write_frame};
use tafl_records::{Error, Result};

use crate::player::{Player, Settings, carry_on};

/// The referee keeps ten letters and digits of a name.
const NAME: &str = "tafl";

/// Reads `--side`, in our words or the competition's.
pub fn side(text: &str) -> Result<Side, &'static str> {
    let is_named = |side: &Side| [side.name(), role(*side)].iter().any(|name| name.eq_ignore_ascii_case(text));
    Side::ALL.iter().copied().find(is_named).ok_or("give defenders or WHITE, or else attackers or BLACK")
}

/// The referee sends boards and no moves. The game's past is kept while one move leads to each.
fn follow(game: &mut Game, position: Position) {
    let leads_there = |mv: &_| {
        let mut next = game.position().clone();
        next.make(*mv);
        next.hash() == position.hash()
    };
    match game.position().legal_moves().into_iter().find(leads_there) {
        Some(mv) => game.play_unchecked(mv),
        None if game.position().hash() == position.hash() => {}
        None => *game = Game::from_position(position),
    }
}

/// Plays one game.
pub fn play(settings: &Settings, side: Side, host: &str, port: u16, job: &Job) -> Result<Winner> {
    let rules = Rules::preset(PRESET)?;
    let mut dice = Dice::new(settings.seed);
    let mut player = Player::new(settings, &rules)?;
    let mut game = Game::new(&rules);
    player.request.stop = job.stop_flag();
    let fault = |cause: &dyn std::fmt::Display| Error::System(format!("the referee at {host}:{port}: {cause}"));
    let broken = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::UnexpectedEof => fault(&"it hung up before the game was over"),
        _ => fault(&error),
    };
    let stream = TcpStream::connect((host, port))
        .map_err(|error| fault(&format_args!("{error}\n  start it first, or name it with --host and --port")))?;
    stream.set_nodelay(true).and_then(|()| write_frame(&stream, &NAME)).map_err(broken)?;
    loop {
        let state = State::read(&read_frame(&stream).map_err(broken)?).map_err(|error| fault(&error))?;
        if let Some(winner) = state.winner() {
            return Ok(winner);
        }
        follow(&mut game, state.position(&rules).map_err(|error| fault(&error))?);
        if game.position().side_to_move() == side {
            carry_on(&mut game).map_err(|error| fault(&format_args!("it wants a move, but {error}")))?;
            let mv = player.book_move(&game, &mut dice)?;
            let mv =
                mv.unwrap_or_else(|| player.searcher.search(&game, &player.request, &mut dice).variations[0].moves[0]);
            job.check()?;
            write_frame(&stream, &Action::new(mv, side)).map_err(broken)?;
        }
    }
}
