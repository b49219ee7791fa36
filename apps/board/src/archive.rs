//! The games of the run that the server was started with.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};
use tafl_engine::{Move, Reason, Winner};
use tafl_jobs::{Extent, Job};
use tafl_records::{Error, GameRecord, Result, Run};

use crate::view::Query;

const PAGE_LENGTH: usize = 50;
/// Two bytes each.
const MAX_MOVES: usize = 500_000_000;

struct Stored {
    /// Without its moves and scores, which would take too much room.
    record: GameRecord,
    moves: Box<[Move]>,
}

pub(crate) struct Archive {
    name: String,
    variant: String,
    games: Vec<Stored>,
}

#[derive(Deserialize)]
pub(crate) struct Filter {
    winner: Option<Winner>,
    reason: Option<Reason>,
    #[serde(default)]
    page: usize,
}

impl Archive {
    pub fn read(run: &Run, variant: String, job: &Job) -> Result<Archive> {
        let progress = job.begin("reading", 0, Extent::Count(run.manifest().games_in_shard(), "games"));
        let (mut games, mut total) = (Vec::new(), 0);
        for game in run.games()? {
            let mut game = job.check().and(game)?;
            total += game.played.len();
            if total > MAX_MOVES {
                return Err(Error::input(
                    run.folder().display(),
                    format_args!("the board holds a run of up to {MAX_MOVES} plies; give it one shard"),
                ));
            }
            let moves = std::mem::take(&mut game.played).iter().map(|made| made.mv()).collect();
            game.scores = Vec::new();
            games.push(Stored { record: game, moves });
            progress.advance();
        }
        Ok(Archive {
            name: run.folder().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            variant,
            games,
        })
    }

    pub fn describe(&self) -> Value {
        let winners: BTreeSet<Winner> = self.games.iter().map(|game| game.record.winner).collect();
        let reasons: BTreeSet<Reason> = self.games.iter().filter_map(|game| game.record.reason).collect();
        json!({ "name": self.name, "variant": self.variant, "winners": winners, "reasons": reasons })
    }

    pub fn page(&self, filter: &Filter) -> Value {
        let is_wanted = |(_, game): &(usize, &Stored)| {
            filter.winner.is_none_or(|winner| winner == game.record.winner)
                && filter.reason.is_none_or(|reason| Some(reason) == game.record.reason)
        };
        let wanted = || self.games.iter().enumerate().filter(is_wanted);
        let row = |(index, game): (usize, &Stored)| json!({ "index": index, "number": game.record.number, "players": format!("{} against {}", game.record.attackers, game.record.defenders), "winner": game.record.winner, "reason": game.record.reason, "plies": game.moves.len() });
        let (rows, total) =
            (wanted().skip(filter.page.saturating_mul(PAGE_LENGTH)).take(PAGE_LENGTH).map(row), wanted().count());
        json!({ "games": rows.collect::<Vec<_>>(), "total": total, "pages": total.div_ceil(PAGE_LENGTH) })
    }

    /// The players and result of the run's game that `query` names, unless it has left that game.
    pub fn record(&self, query: &Query) -> Option<&GameRecord> {
        let stored = self.games.get(query.run_game?)?;
        let is_same = stored.moves.iter().map(Move::to_string).eq(query.moves.iter().cloned());
        (is_same && query.variant == self.variant && query.start.is_none()).then_some(&stored.record)
    }

    pub fn moves(&self, index: usize) -> Option<Value> {
        Some(self.games.get(index)?.moves.iter().map(Move::to_string).collect())
    }
}
