//! A referee for the clients of Bologna's competition, each of which plays one game and leaves.

use std::io::{self, ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

use tafl_engine::{Dice, Error, Game, Move, Rules, Side, Winner};
use tafl_protocols::bologna::{self, Action, PRESET, State, read_frame, write_frame};

use super::process::{Output, Process};
use super::{External, Launcher};
use crate::{Agent, Choice, Forfeit};

const POLL: Duration = Duration::from_millis(2);
/// How long another program may hold a port. Another tafl holds one only while a client starts.
const PORT_PATIENCE: Duration = Duration::from_secs(10);
/// How long a client has to leave by itself after the game.
const LEAVING_TIME: Duration = Duration::from_millis(200);

/// The rules that every client plays by, if `rules` are near enough to them.
pub(super) fn check(external: &External, rules: &Rules) -> Result<Rules, Error> {
    let theirs = Rules::preset(PRESET)?;
    if !theirs.same_board_game(rules) {
        return Err(Error::new(format!("the protocol is for {PRESET} alone; give --variant {PRESET}")));
    }
    for &side in Side::ALL {
        listen(external, side).map_err(|cause| Error::new(format!("it {cause}")))?;
    }
    Ok(theirs)
}

fn listen(external: &External, side: Side) -> Result<TcpListener, Forfeit> {
    let takes_any_port = external.command.iter().any(|word| word.contains("{port}"));
    let port = if takes_any_port { 0 } else { bologna::port(side) };
    let started = Instant::now();
    loop {
        match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
            Err(error) if error.kind() == ErrorKind::AddrInUse && started.elapsed() < PORT_PATIENCE => {
                std::thread::sleep(POLL)
            }
            bound => return bound.map_err(|error| Forfeit(format!("could not be given port {port}: {error}"))),
        }
    }
}

/// A stream whose reads all end by one time, however slowly the bytes come.
struct Until<'a>(&'a TcpStream, Instant);

impl Read for Until<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.1.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.0.set_read_timeout(Some(left.ok_or(ErrorKind::TimedOut)?))?;
        self.0.read(buffer)
    }
}

struct Client {
    process: Process,
    stream: TcpStream,
    /// The last that it was sent.
    state: Option<State>,
}

impl Client {
    /// The port is held only until the client has come, so many games can be under way at once.
    fn start(launcher: &Launcher, side: Side) -> Result<Client, Forfeit> {
        let Launcher { external, program, turn_to_listen, .. } = launcher;
        let _turn = turn_to_listen.lock();
        let listener = listen(external, side)?;
        let failed = |error: io::Error| Forfeit(format!("could not be awaited: {error}"));
        let port = listener.set_nonblocking(true).and_then(|()| listener.local_addr()).map_err(failed)?.port();
        let fill = |word: &String| word.replace("{role}", bologna::role(side)).replace("{port}", &port.to_string());
        let arguments: Vec<String> = external.command[1..].iter().map(fill).collect();
        let mut process = Process::start(program, &arguments, external.folder.as_deref(), Output::Ignored)?;
        let started = Instant::now();
        let cause = loop {
            let has_failed = process.exit().is_some_and(|status| !status.success());
            match listener.accept() {
                Ok((stream, _)) => {
                    stream.set_nonblocking(false).and_then(|()| stream.set_nodelay(true)).map_err(failed)?;
                    stream.set_write_timeout(Some(external.patience())).map_err(failed)?;
                    return Ok(Client { process, stream, state: None });
                }
                Err(error) if error.kind() != ErrorKind::WouldBlock => break failed(error),
                Err(_) if has_failed => break Forfeit("died before it connected".to_owned()),
                Err(_) if started.elapsed() > external.patience() => {
                    let ms = external.patience().as_millis();
                    break Forfeit(format!("hung: it did not connect to 127.0.0.1:{port} within {ms} ms"));
                }
                Err(_) => std::thread::sleep(POLL),
            }
        };
        Err(process.with_last_words(cause))
    }

    fn receive(&self, what: &str, patience: Duration) -> Result<Vec<u8>, Forfeit> {
        read_frame(Until(&self.stream, Instant::now() + patience)).map_err(|error| {
            Forfeit(match error.kind() {
                ErrorKind::TimedOut | ErrorKind::WouldBlock => {
                    format!("hung: no {what} within {} ms", patience.as_millis())
                }
                ErrorKind::InvalidData => format!("sent no {what}: {error}"),
                _ => format!("died before its {what}"),
            })
        })
    }

    /// A client that has stopped reading is found out when its answer is awaited.
    fn send(&mut self, state: State) {
        let _ = write_frame(&self.stream, &state);
        self.state = Some(state);
    }

    fn ask(&mut self, game: &Game, patience: Duration) -> Result<Move, Forfeit> {
        let mut next = game.clone();
        if self.state.is_none() {
            // Not every client's name is JSON, and none is needed.
            self.receive("name", patience)?;
            // The second player expects to see the first one's turn before its own.
            let mut before = game.clone();
            if game.position().side_to_move() == Side::Attackers && before.take_back().is_some() {
                self.send(State::of(before.position()));
            }
        }
        self.send(State::of(game.position()));
        let mv = Action::read(&self.receive("move", patience)?).and_then(|mv| next.play(mv).map(|()| mv));
        let mv = mv.map_err(|error| Forfeit(format!("moved illegally: {error}")))?;
        if next.ending().is_none() {
            self.send(State::of(next.position()));
        }
        Ok(mv)
    }
}

pub(super) struct BolognaAgent {
    launcher: Launcher,
    client: Option<Client>,
    /// The game that its client has been told of, to its own last move.
    told: Vec<Move>,
}

impl BolognaAgent {
    pub fn new(launcher: Launcher) -> BolognaAgent {
        BolognaAgent { launcher, client: None, told: Vec::new() }
    }
}

impl Agent for BolognaAgent {
    fn start_game(&mut self) {
        self.client = None;
    }

    fn see_last_position(&mut self, game: &Game) {
        if let Some(client) = &mut self.client {
            client.state = Some(State::of(game.position()));
        }
    }

    fn end_game(&mut self, winner: Winner) {
        let Some(mut client) = self.client.take() else { return };
        if let Some(state) = client.state.take() {
            client.send(state.ended(winner));
        }
        let told = Instant::now();
        while client.process.exit().is_none() && told.elapsed() < LEAVING_TIME {
            std::thread::sleep(POLL);
        }
    }

    fn choose(&mut self, game: &Game, _: &mut Dice) -> Result<Choice, Forfeit> {
        let mut moves: Vec<Move> = game.played().iter().map(|made| made.mv()).collect();
        // When it only judges a game, the game goes other ways than its moves, which no client can follow.
        let has_followed = moves.split_last().is_some_and(|(_, earlier)| earlier == self.told);
        let start = || Client::start(&self.launcher, game.position().side_to_move());
        let mut client = self.client.take().filter(|_| has_followed).map_or_else(start, Ok)?;
        match client.ask(game, self.launcher.external.patience()) {
            Ok(mv) => {
                moves.push(mv);
                self.client = Some(client);
                self.told = moves;
                Ok(Choice { mv, score: None })
            }
            Err(cause) => Err(client.process.with_last_words(cause)),
        }
    }
}
