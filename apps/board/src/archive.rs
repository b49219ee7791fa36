//! The games of the run that the server was started with.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};
use tafl_engine::{Move, Reason, Winner};
use tafl_jobs::{Extent, Job};
use tafl_records::{Error, Result, Run};

const PAGE_LENGTH: usize = 50;
/// Two bytes each.
const MAX_MOVES: usize = 500_000_000;

struct Stored {
    number: u64,
    players: String,
    winner: Winner,
    reason: Option<Reason>,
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
            let game = job.check().and(game)?;
            total += game.played.len();
            if total > MAX_MOVES {
                return Err(Error::input(
                    run.folder().display(),
                    format_args!("the board holds a run of up to {MAX_MOVES} plies; give it one shard"),
                ));
            }
            let (players, moves) = (
                format!("{} against {}", game.attackers, game.defenders),
                game.played.iter().map(|made| made.mv()).collect(),
            );
            games.push(Stored { number: game.number, players, winner: game.winner, reason: game.reason, moves });
            progress.advance();
        }
        Ok(Archive {
            name: run.folder().file_name().unwrap_or_default().to_string_lossy().into_owned(),
            variant,
            games,
        })
    }

    pub fn describe(&self) -> Value {
        let winners: BTreeSet<Winner> = self.games.iter().map(|game| game.winner).collect();
        let reasons: BTreeSet<Reason> = self.games.iter().filter_map(|game| game.reason).collect();
        json!({ "name": self.name, "variant": self.variant, "winners": winners, "reasons": reasons })
    }

    pub fn page(&self, filter: &Filter) -> Value {
        let is_wanted = |(_, game): &(usize, &Stored)| {
            filter.winner.is_none_or(|winner| winner == game.winner)
                && filter.reason.is_none_or(|reason| Some(reason) == game.reason)
        };
        let wanted = || self.games.iter().enumerate().filter(is_wanted);
        let row = |(index, game): (usize, &Stored)| json!({ "index": index, "number": game.number, "players": game.players, "winner": game.winner, "reason": game.reason, "plies": game.moves.len() });
        let (rows, total) =
            (wanted().skip(filter.page.saturating_mul(PAGE_LENGTH)).take(PAGE_LENGTH).map(row), wanted().count());
        json!({ "games": rows.collect::<Vec<_>>(), "total": total, "pages": total.div_ceil(PAGE_LENGTH) })
    }

    pub fn moves(&self, index: usize) -> Option<Value> {
        Some(self.games.get(index)?.moves.iter().map(Move::to_string).collect())
    }
}
