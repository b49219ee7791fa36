//! Counting the games of runs into a book.

use serde::{Deserialize, Serialize};
use tafl_agents::{AgentSpec, Book};
use tafl_analysis::{Counter, Tally};
use tafl_engine::{Orientation, Position, Rules, Side};
use tafl_jobs::{Extent, Job};
use tafl_records::{AgentEntry, Error, GameRecord, Manifest, Result, Run, Shard};
use xxhash_rust::xxh3::xxh3_64;

use crate::Build;
use crate::counts::Count;
use crate::tree::Tree;

/// Games that a book has counted, so that naming a run again adds only what is new in it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Counted {
    /// A hash of the settings that decide the run's games.
    run: u64,
    shard: Shard,
    /// The shard's games below this number.
    end: u64,
    /// If only one player's games were counted, the name in lower case; and the side, if only those on one side.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    player: Option<(String, Option<Side>)>,
}

impl Counted {
    fn wants(&self, game: &GameRecord) -> bool {
        self.player.as_ref().is_none_or(|(player, side)| {
            let seats = [(Side::Attackers, &game.attackers), (Side::Defenders, &game.defenders)];
            seats.iter().any(|(seat, name)| side.is_none_or(|side| side == *seat) && name.to_lowercase() == *player)
        })
    }
}

/// Under a limit in time, the same settings give other games, so the first game tells such runs apart.
fn identity(run: &Run) -> Result<u64> {
    let Manifest { schedule, imported, agents, seed, max_plies, openings, .. } = run.manifest();
    let is_timed = |agent: &AgentEntry| agent.name.parse::<AgentSpec>().is_ok_and(|spec| !spec.is_repeatable());
    let first_game = run.games()?.next().filter(|_| agents.iter().any(is_timed)).transpose()?;
    let first_game = first_game.map(|game| xxh3_64(game.to_row().as_ref()));
    let identity = serde_json::json!([schedule, imported, agents, seed, max_plies, openings, first_game]);
    Ok(xxh3_64(identity.to_string().as_bytes()))
}

/// Adds the first `max_plies` of each game that is not among the `counted`, and says how many it added.
pub(crate) fn add_runs(tree: &mut Tree, build: &Build, counted: &mut Vec<Counted>, job: &Job) -> Result<u64> {
    let (runs, max_plies) = (&build.runs, build.max_plies);
    let player = build.player.as_ref().map(|player| (player.trim().to_lowercase(), build.side));
    let mut has_played = false;
    let progress =
        job.begin("reading", 0, Extent::Count(runs.iter().map(|run| run.manifest().games_in_shard()).sum(), "games"));
    let start = Position::start(&tree.rules);
    let mut counter = Counter::default();
    let mut added = 0;
    for run in runs {
        let mut this = Counted { run: identity(run)?, shard: run.manifest().shard, end: 0, player: player.clone() };
        for game in run.games()? {
            let game = job.check().and(game)?;
            let holds = |old: &Counted| {
                old.run == this.run && old.shard.holds(game.number) && game.number < old.end && old.wants(&game)
            };
            let earlier_copies = counter.add(&game);
            has_played |= this.wants(&game);
            if this.wants(&game) && !counted.iter().any(holds) {
                add_game(tree, &start, &game, max_plies, earlier_copies);
                added += 1;
            }
            this.end = this.end.max(game.number + 1);
            if tree.move_count() > Book::MAX_MOVES {
                return Err(Error::Input(format!("a book holds at most {} moves; lower --max-plies", Book::MAX_MOVES)));
            }
            progress.advance();
        }
        match counted.iter_mut().find(|old| (old.run, old.shard, &old.player) == (this.run, this.shard, &this.player)) {
            Some(old) => old.end = old.end.max(this.end),
            None => counted.push(this),
        }
    }
    match &build.player {
        Some(player) if !has_played => {
            let side = build.side.map_or(String::new(), |side| format!(" with the {side}"));
            Err(Error::input("--player", format_args!("`{player}` played none of these games{side}")))
        }
        _ => Ok(added),
    }
}

/// Counts games into a book that is held in memory.
pub struct GameCounter {
    tree: Tree,
    copies: Counter,
    max_plies: usize,
}

impl GameCounter {
    /// It counts the first `max_plies` of each game.
    pub fn new(rules: &Rules, max_plies: usize) -> GameCounter {
        GameCounter { tree: Tree::new(rules), copies: Counter::default(), max_plies }
    }

    pub fn add(&mut self, game: &GameRecord) {
        let start = Position::start(&self.tree.rules);
        add_game(&mut self.tree, &start, game, self.max_plies, self.copies.add(game));
    }

    pub fn into_book(mut self) -> Book {
        self.tree.make_book(String::new())
    }
}

fn add_game(tree: &mut Tree, start: &Position, game: &GameRecord, max_plies: usize, earlier_copies: u32) {
    let mut position = start.clone();
    let mut seen = Vec::new();
    let mut tally = Tally::default();
    tally.add(game.winner, earlier_copies);
    for made in game.played.iter().take(max_plies) {
        let orientation = Orientation::of(&position);
        let key = orientation.key();
        let folded = orientation.fold(made.mv());
        // A game that comes round to the same move again is still one game.
        if !seen.contains(&(key, folded)) {
            seen.push((key, folded));
            tree.counts.add(Count::new(key, position.side_to_move(), folded, tally));
        }
        position.make(made.mv());
    }
}
