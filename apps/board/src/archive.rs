//! The games of a run, or of a file that the page has opened.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};
use tafl_agents::Book;
use tafl_books::GameCounter;
use tafl_engine::{Game, Move, Reason, Rules, Winner};
use tafl_jobs::{Extent, Job};
use tafl_records::{Error, GameRecord, Result, Run};
use tafl_reviews::outcome;

use crate::variants::Variant;
use crate::view::{Query, ending_words};

/// The id of the run that the server was started with.
pub(crate) const RUN: &str = "run";
const PAGE_LENGTH: usize = 50;
/// Two bytes each.
const MAX_MOVES: usize = 500_000_000;
/// The opening explorer counts so many plies of so many games.
const EXPLORED: (usize, usize) = (20, 20_000);

struct Stored {
    /// Without its moves and scores, which would take too much room.
    record: GameRecord,
    moves: Box<[Move]>,
}

pub(crate) struct Archive {
    pub id: String,
    name: String,
    pub variant: String,
    rules: Rules,
    is_imported: bool,
    games: Vec<Stored>,
    pub openings: Book,
}

#[derive(Deserialize)]
pub(crate) struct Filter {
    winner: Option<Winner>,
    reason: Option<Reason>,
    #[serde(default)]
    page: usize,
}

impl Archive {
    pub fn of_run(run: &Run, variant: &Variant, job: &Job) -> Result<Archive> {
        let progress = job.begin("reading", 0, Extent::Count(run.manifest().games_in_shard(), "games"));
        let games = run.games()?.map(|game| job.check().and(game).inspect(|_| progress.advance()));
        let name = run.folder().file_name().unwrap_or_default().to_string_lossy();
        Archive::new(RUN.to_owned(), &name, variant, run.manifest().imported.is_some(), games)
    }

    pub fn new(
        id: String,
        name: &str,
        variant: &Variant,
        is_imported: bool,
        records: impl Iterator<Item = Result<GameRecord>>,
    ) -> Result<Archive> {
        let mut games = Vec::new();
        let mut total = 0;
        let mut counter = GameCounter::new(&variant.rules, EXPLORED.0);
        for game in records {
            let mut game = game?;
            total += game.played.len();
            if total > MAX_MOVES {
                let cause = format_args!("the board holds a run of up to {MAX_MOVES} plies; give it one shard");
                return Err(Error::input(name, cause));
            }
            if games.len() < EXPLORED.1 {
                counter.add(&game);
            }
            let moves = std::mem::take(&mut game.played).iter().map(|made| made.mv()).collect();
            game.scores = Vec::new();
            games.push(Stored { record: game, moves });
        }
        Ok(Archive {
            id,
            name: name.to_owned(),
            variant: variant.id.clone(),
            rules: variant.rules.clone(),
            is_imported,
            games,
            openings: counter.into_book(),
        })
    }

    pub fn describe(&self) -> Value {
        let winners: BTreeSet<Winner> = self.games.iter().map(|game| game.record.winner).collect();
        let reasons: BTreeSet<Reason> = self.games.iter().filter_map(|game| game.record.reason).collect();
        json!({ "id": self.id, "name": self.name, "variant": self.variant, "winners": winners, "reasons": reasons })
    }

    /// Whose games the explorer counts, in words.
    pub fn source(&self) -> String {
        let which = if self.games.len() > EXPLORED.1 {
            format!("the first {} games", EXPLORED.1)
        } else {
            "the games".to_owned()
        };
        format!("{which} of {}{}", self.name, if self.is_imported { "" } else { ", played by programs" })
    }

    pub fn page(&self, filter: &Filter) -> Value {
        let is_wanted = |(_, game): &(usize, &Stored)| {
            filter.winner.is_none_or(|winner| winner == game.record.winner)
                && filter.reason.is_none_or(|reason| Some(reason) == game.record.reason)
        };
        let wanted = || self.games.iter().enumerate().filter(is_wanted);
        let row = |(index, Stored { record, moves }): (usize, &Stored)| {
            let is_nameless = [&record.attackers, &record.defenders] == ["imported"; 2];
            let players = (!is_nameless).then(|| format!("{} against {}", record.attackers, record.defenders));
            json!({ "index": index, "number": record.number, "players": players, "outcome": outcome(record), "plies": moves.len() })
        };
        let first = filter.page.saturating_mul(PAGE_LENGTH);
        let rows: Vec<Value> = wanted().skip(first).take(PAGE_LENGTH).map(row).collect();
        json!({ "games": rows, "first": first, "total": wanted().count() })
    }

    /// The players and result of the game that `query` names, unless it has left that game.
    pub fn record(&self, query: &Query) -> Option<&GameRecord> {
        let stored = self.games.get(query.run_game?)?;
        let is_same = stored.moves.iter().map(Move::to_string).eq(query.moves.iter().cloned());
        (is_same && query.variant == self.variant && query.start.is_none()).then_some(&stored.record)
    }

    /// A game's moves, and how it ended where its last position does not say.
    pub fn game(&self, index: usize) -> Option<Value> {
        let Stored { record, moves } = self.games.get(index)?;
        let mut game = Game::new(&self.rules);
        moves.iter().for_each(|&mv| game.play_unchecked(mv));
        let is_by_the_rules = game.ending().is_some_and(|ending| ending.winner == record.winner);
        let result = (!is_by_the_rules).then(|| ending_words(record.winner, record.reason, &self.rules));
        Some(
            json!({ "moves": moves.iter().map(Move::to_string).collect::<Vec<_>>(), "result": result, "opening_plies": record.opening_plies }),
        )
    }
}
