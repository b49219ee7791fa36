//! Who plays for `tafl engine`, whatever the protocol.

use std::sync::Arc;
use std::time::Duration;

use tafl_agents::{AgentSpec, Entrant, Limit, Network, Request, Searcher};
use tafl_engine::{Dice, Error, Game, Move, Rules};
use tafl_evaluation::presets_by_likeness;

const TIME_WITHOUT_CLOCK: Duration = Duration::from_secs(2);

/// The choices of the command line.
#[derive(Clone)]
pub struct Settings {
    pub agent: Option<AgentSpec>,
    pub threads: usize,
    pub seed: u64,
}

pub struct Player {
    /// In words.
    pub name: String,
    pub searcher: Searcher,
    pub request: Request,
    entrant: Entrant,
    has_own_limit: bool,
}

/// The protocols are lines of ASCII.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii_graphic() { c } else { ' ' }).collect()
}

/// The built-in network of the most similar rules, carried over to these, and its preset's name.
fn nearest_network(rules: &Rules) -> Result<(String, Arc<Network>), Error> {
    let with_network = |preset: &Rules| Some((preset.name().to_owned(), Network::built_in(preset)?));
    let (preset, network) = presets_by_likeness(rules).iter().find_map(with_network).expect("a network is built in");
    Ok((preset, Arc::new(network.as_ref().carried_to(rules)?.into())))
}

/// Starts a game afresh if only its past has ended it: a host may count repetitions its own way.
pub fn carry_on(game: &mut Game) -> Result<(), Error> {
    game.go_on();
    game.ending().map_or(Ok(()), |end| Err(Error::new(format!("the game is over ({}, {})", end.winner, end.reason))))
}

impl Player {
    pub fn new(settings: &Settings, rules: &Rules) -> Result<Player, Error> {
        let (preset, network) = nearest_network(rules)?;
        let usual = || format!("neural:ms={}", TIME_WITHOUT_CLOCK.as_millis()).parse();
        let spec = settings.agent.clone().map_or_else(usual, Ok)?;
        let entrant = Entrant::prepare_with(&spec, rules, Some(network))?;
        let (searcher, mut request) =
            entrant.searcher().ok_or_else(|| Error::new("--agent must be heuristic or neural"))?;
        request.threads = settings.threads;
        let name = if spec.needs_network() { format!("{preset}'s network") } else { printable(spec.text()) };
        Ok(Player { name, searcher, request, entrant, has_own_limit: settings.agent.is_some() })
    }

    /// Its request for a move that may take `time`. An agent with a limit of its own keeps to both.
    pub fn request_within(&self, time: Option<Duration>) -> Request {
        let mut request = self.request.clone();
        match time {
            Some(time) if self.has_own_limit => request.time_cap = Some(time),
            Some(time) => request.limit = Limit::Time(time),
            None => {}
        }
        request
    }

    pub fn book_move(&self, game: &Game, dice: &mut Dice) -> Result<Option<Move>, Error> {
        let choice = self.entrant.book_choice(game, dice).map_err(|cause| Error::new(format!("--agent {cause}")))?;
        Ok(choice.map(|choice| choice.mv))
    }
}
