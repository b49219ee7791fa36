//! The engine's side of the OpenTafl Engine Protocol: what it knows of the game, and its answer to each command.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use tafl_agents::{Analysis, Limit, Request};
use tafl_engine::{Dice, Error, Game, Move, Position, RulesBuilder, Side};
use tafl_protocols::otep;

use crate::clock::Clock;
use crate::player::{Player, Settings, carry_on, printable};

pub struct Session {
    settings: Settings,
    dice: Dice,
    /// Or why there is no game.
    hosted: Result<HostedGame, Error>,
}

/// One game with the host.
struct HostedGame {
    game: Game,
    player: Player,
    clock: Option<Clock>,
    /// Our last move, until the host accepts or refuses it.
    is_move_pending: bool,
    /// Moves that the host has refused in this position.
    refused: Vec<Move>,
}

impl Session {
    pub fn new(settings: Settings) -> Session {
        Session { dice: Dice::new(settings.seed), settings, hosted: Err(Error::new("no rules have been given")) }
    }

    /// The lines to send back. Only failing to play is critical: OpenTafl crashes if it is told of
    /// a critical error before its game has begun.
    pub fn obey(&mut self, line: &str, stop: Arc<AtomicBool>) -> Vec<String> {
        let (command, arguments) = line.split_once(' ').unwrap_or((line, ""));
        self.answer(command, arguments.trim(), stop).unwrap_or_else(|error| {
            let code = if command == "play" { -1 } else { 0 };
            vec![format!("error {code} {command}: {}", printable(&error.to_string()))]
        })
    }

    fn answer(&mut self, command: &str, arguments: &str, stop: Arc<AtomicBool>) -> Result<Vec<String>, Error> {
        if command == "rules" {
            self.hosted = self.set_up(arguments);
        }
        if !["rules", "position", "side", "clock", "move", "opponent-move", "error", "play", "analyze"]
            .contains(&command)
        {
            return Ok(Vec::new());
        }
        let hosted = self.hosted.as_mut().map_err(|error| error.clone())?;
        hosted.player.request.stop = stop;
        match command {
            "position" | "move" => hosted.see(arguments, hosted.game.position().side_to_move())?,
            "side" => hosted.see(&otep::record(hosted.game.position()), arguments.parse()?)?,
            "clock" => {
                hosted.clock = Some(Clock::parse(arguments).ok_or_else(|| Error::new("it should be five numbers"))?)
            }
            "opponent-move" => hosted.follow(arguments)?,
            "error" if std::mem::take(&mut hosted.is_move_pending) => hosted.refused.extend(hosted.game.take_back()),
            "play" => return hosted.play(arguments.parse()?, &mut self.dice),
            "analyze" => return hosted.analyze(arguments, &mut self.dice),
            _ => {}
        }
        if matches!(command, "move" | "position") {
            hosted.is_move_pending = false;
            hosted.refused = Vec::new();
        }
        Ok(Vec::new())
    }

    fn set_up(&self, rules_string: &str) -> Result<HostedGame, Error> {
        let rules = RulesBuilder::opentafl(rules_string)?.build()?;
        Ok(HostedGame {
            game: Game::new(&rules),
            player: Player::new(&self.settings, &rules)?,
            clock: None,
            is_move_pending: false,
            refused: Vec::new(),
        })
    }
}

impl HostedGame {
    /// The host's board is the true one. The game's past is kept only while ours agrees with it.
    fn see(&mut self, record: &str, side: Side) -> Result<(), Error> {
        let position = Position::parse(self.game.rules(), record, side)?;
        if (position.record(), side) != (otep::record(self.game.position()), self.game.position().side_to_move()) {
            self.game = Game::from_position(position);
        }
        Ok(())
    }

    /// The host sometimes repeats old moves before the new one, and after refusing a move it repeats
    /// the last. So this plays the shortest tail of the list that leads to the host's board.
    fn follow(&mut self, arguments: &str) -> Result<(), Error> {
        let (moves, record) = arguments.split_once(' ').unwrap_or((arguments, ""));
        let moves = moves.split('|').map(str::parse).collect::<Result<Vec<Move>, _>>()?;
        if record.is_empty() {
            return moves.into_iter().try_for_each(|mv| self.game.play(mv));
        }
        let leads_there = |tail: &&[Move]| {
            let mut position = self.game.position().clone();
            tail.iter().all(|&mv| position.play(mv).is_ok()) && otep::record(&position) == record.trim()
        };
        let tail = (0..moves.len()).rev().map(|first| &moves[first..]).find(leads_there).unwrap_or_default();
        tail.iter().for_each(|&mv| self.game.play_unchecked(mv));
        self.see(record, self.game.position().side_to_move())
    }

    fn search(&mut self, request: &Request, dice: &mut Dice) -> Result<Analysis, Error> {
        carry_on(&mut self.game)?;
        Ok(self.player.searcher.search(&self.game, request, dice))
    }

    fn play(&mut self, side: Side, dice: &mut Dice) -> Result<Vec<String>, Error> {
        self.see(&otep::record(self.game.position()), side)?;
        if let Some(mv) = self.player.book_move(&self.game, dice)?.filter(|_| self.refused.is_empty()) {
            return Ok(self.offer(mv, "from the book"));
        }
        let mut request = self.player.request_within(self.clock.map(|clock| clock.think_time(side)));
        request.lines = self.refused.len() + 1;
        let Analysis { variations, depth, nodes, .. } = self.search(&request, dice)?;
        let best = variations.iter().find(|variation| !self.refused.contains(&variation.moves[0]));
        let best = best.ok_or_else(|| Error::new("every move has been refused"))?;
        let percent = 100.0 * best.score.expected();
        Ok(self.offer(best.moves[0], &format!("depth {depth}, {nodes} nodes, expected score {percent:.0}%")))
    }

    fn offer(&mut self, mv: Move, status: &str) -> Vec<String> {
        self.game.play_unchecked(mv);
        self.is_move_pending = true;
        vec![format!("status {status}, by {}", self.player.name), format!("move {mv}")]
    }

    /// Evaluations favour the attackers when positive, as OpenTafl's own do, and run from -100 to 100.
    fn analyze(&mut self, arguments: &str, dice: &mut Dice) -> Result<Vec<String>, Error> {
        let numbers: Vec<u32> = arguments.split_whitespace().map_while(|word| word.parse().ok()).collect();
        let [lines, seconds] = numbers[..] else {
            return Err(Error::new("it should be a number of moves and of seconds"));
        };
        let mut request = self.player.request.clone();
        request.lines = lines.max(1) as usize;
        request.noise = 0.0;
        request.limit = Limit::Time(Duration::from_secs(seconds.into()).mul_f64(0.9));
        let variations = self.search(&request, dice)?.variations;
        let sign = if self.game.position().side_to_move() == Side::Attackers { 1.0 } else { -1.0 };
        let describe = |line: &tafl_agents::Variation| {
            let moves: Vec<String> = line.moves.iter().map(Move::to_string).collect();
            format!(" {} {:.1}", moves.join("|"), sign * (200.0 * line.score.expected() - 100.0))
        };
        Ok(vec![format!("analysis {}{}", variations.len(), variations.iter().map(describe).collect::<String>())])
    }
}
