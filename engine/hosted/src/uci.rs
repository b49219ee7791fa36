//! The engine's side of the `uci` protocol: its answer to each command.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tafl_agents::{Analysis, Limit, Request, Score};
use tafl_engine::{Dice, Error, Game, Move, Rules, Side};
use tafl_protocols::uci::{RULES_OPTION, read_game, word};

use crate::clock::share_of_main_time;
use crate::player::{Player, Settings, carry_on, printable};

const USUAL_RULES: &str = "copenhagen";
const MAX_LINES: usize = 1000;
const MAX_THREADS: usize = 1024;
/// Of an iteration that ends sooner than this, only the last is shown.
const QUIET_TIME: Duration = Duration::from_millis(20);

/// Sends a line to the host.
pub type Say<'a> = &'a (dyn Fn(&str) + Sync);

pub struct Session {
    settings: Settings,
    dice: Dice,
    lines: usize,
    /// Made when first needed, since the host may yet name other rules. An error stands until it does.
    player: Option<Player>,
    rules: Result<Rules, Error>,
    /// None at the start of a game. After a bad `position` there is nothing to search.
    game: Option<Result<Game, Error>>,
}

fn number(name: &str, text: Option<&str>, least: u64, most: u64) -> Result<u64, Error> {
    let number = text.and_then(|text| text.parse().ok()).filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| Error::new(format!("`{name}` takes a whole number from {least} to {most}")))
}

/// The arguments of `go`.
#[derive(Default)]
struct Go {
    limit: Option<Limit>,
    time: Option<Duration>,
    is_infinite: bool,
}

impl Go {
    fn parse(text: &str, side: Side) -> Result<Go, Error> {
        let mut go = Go::default();
        let mut words = text.split_whitespace();
        let mut clock = None;
        let mut increment = 0;
        while let Some(name) = words.next() {
            // A clock that has just run out is no reason to give no move.
            let is_overrun =
                |word: &str| ["atime", "dtime"].contains(&name) && word.parse().is_ok_and(|ms: i64| ms < 0);
            let mut value = |least| {
                number(name, words.next().map(|word| if is_overrun(word) { "0" } else { word }), least, u32::MAX.into())
            };
            let is_own = name.starts_with(&side.name()[..1]);
            match name {
                "infinite" => (go.limit, go.is_infinite) = (Some(Limit::Depth(u32::MAX)), true),
                "depth" => go.limit = Some(Limit::Depth(value(1)? as u32)),
                "nodes" => go.limit = Some(Limit::Nodes(value(1)?)),
                "movetime" => go.time = Some(Duration::from_millis(value(0)?)),
                "atime" | "dtime" => clock = Some(value(0)?).filter(|_| is_own).or(clock),
                "ainc" | "dinc" => increment += value(0)? * u64::from(is_own),
                _ => {
                    return Err(Error::new(format!(
                        "`{name:.40}` is not infinite, depth, nodes, movetime, atime, dtime, ainc or dinc"
                    )));
                }
            }
        }
        go.time = go.time.or(clock.map(|left| share_of_main_time(left, increment)));
        Ok(go)
    }

    fn request(&self, player: &Player) -> Request {
        let mut request = player.request_within(self.time);
        if let Some(limit) = self.limit {
            request.limit = limit;
            request.time_cap = self.time;
        }
        request
    }
}

fn score_words(score: Score) -> String {
    let expected = score.expected();
    let score = match score.plies_to_end() {
        Some(plies) => format!("mate {}{}", if expected > 0.5 { "" } else { "-" }, plies.div_ceil(2)),
        None => format!("cp {}", (100.0 * (expected / (1.0 - expected)).ln()).round() as i32),
    };
    format!("score {score} winrate {:.1}%", 100.0 * expected)
}

fn report(analysis: &Analysis, elapsed: Duration, say: Say) {
    let Analysis { depth, nodes, .. } = analysis;
    for (rank, variation) in (1..).zip(&analysis.variations) {
        let line: Vec<String> = variation.moves.iter().copied().map(word).collect();
        let score = score_words(variation.score);
        let ms = elapsed.as_millis();
        say(&format!("info depth {depth} multipv {rank} {score} nodes {nodes} time {ms} pv {}", line.join(" ")));
    }
}

impl Session {
    pub fn new(settings: Settings) -> Session {
        let dice = Dice::new(settings.seed);
        let rules = Rules::preset(USUAL_RULES);
        Session { settings, dice, lines: 1, player: None, rules, game: None }
    }

    /// `stop` ends a search. Every `go` is answered by one `bestmove`, whatever goes wrong.
    pub fn obey(&mut self, line: &str, stop: Arc<AtomicBool>, say: Say) {
        let (command, arguments) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let complain = |error: Error| say(&printable(&format!("error {command:.40}: {error}")));
        match command {
            "uci" => self.introduce(say),
            "isready" => say("readyok"),
            "setoption" => self.set_option(arguments).unwrap_or_else(complain),
            "ucinewgame" => {
                self.game = None;
                self.player.iter_mut().for_each(|player| player.searcher.forget());
            }
            "position" => {
                let game = self.game.insert(self.rules.clone().and_then(|rules| read_game(&rules, arguments)));
                game.as_ref().err().cloned().into_iter().for_each(complain);
            }
            "go" => {
                let best = self.go(arguments, stop, say).map_err(complain);
                say(&format!("bestmove {}", best.map_or("(none)".to_owned(), word)));
            }
            "" | "stop" => {}
            _ => complain(Error::new("there is no such command")),
        }
    }

    fn introduce(&self, say: Say) {
        say(&format!("id name tafl {}", env!("CARGO_PKG_VERSION")));
        say(&format!("option name {RULES_OPTION} type string default {USUAL_RULES}"));
        say(&format!("option name MultiPV type spin default 1 min 1 max {MAX_LINES}"));
        say(&format!("option name Threads type spin default {} min 1 max {MAX_THREADS}", self.settings.threads));
        say("uciok");
    }

    fn set_option(&mut self, arguments: &str) -> Result<(), Error> {
        let parts = arguments.trim().strip_prefix("name ").and_then(|rest| rest.split_once(" value "));
        let (name, value) = parts.ok_or_else(|| Error::new("it should be `name NAME value VALUE`"))?;
        let count = |most: usize| number(name, Some(value.trim()), 1, most as u64).map(|count| count as usize);
        match name.trim().to_lowercase().as_str() {
            "multipv" => self.lines = count(MAX_LINES)?,
            "threads" => self.settings.threads = count(MAX_THREADS)?,
            "rules" => {
                self.game = None;
                self.player = None;
                self.rules = tafl_records::load_rules(value, &[]).map_err(|error| Error::new(error.to_string()));
                self.player = Some(Player::new(&self.settings, &self.rules.clone()?)?);
            }
            _ => return Err(Error::new(format!("there is no option `{name:.40}`"))),
        }
        Ok(())
    }

    fn go(&mut self, arguments: &str, stop: Arc<AtomicBool>, say: Say) -> Result<Move, Error> {
        let (started, rules) = (Instant::now(), self.rules.clone()?);
        let mut game = self.game.clone().unwrap_or_else(|| Ok(Game::new(&rules)))?;
        let go = Go::parse(arguments, game.position().side_to_move())?;
        carry_on(&mut game)?;
        let player = self.player.take().map_or_else(|| Player::new(&self.settings, &rules), Ok)?;
        let player = self.player.insert(player);
        if let Some(mv) = player.book_move(&game, &mut self.dice)?.filter(|_| !go.is_infinite) {
            return Ok(mv);
        }
        let mut request = go.request(player);
        request.lines = self.lines;
        request.threads = self.settings.threads;
        request.stop = stop;
        let watch = |analysis: &Analysis| {
            if started.elapsed() >= QUIET_TIME {
                report(analysis, started.elapsed(), say);
            }
        };
        let analysis = player.searcher.search_watched(&game, &request, &mut self.dice, &watch);
        report(&analysis, started.elapsed(), say);
        while go.is_infinite && !request.stop.load(Relaxed) {
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok(analysis.variations[0].moves[0])
    }
}
