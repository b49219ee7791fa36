//! Reviewing many games into a folder.

mod journal;
mod page;
mod players;
mod tables;

use std::ops::ControlFlow;
use std::path::Path;

use journal::Journal;
pub use page::outcome;
pub use players::PlayerRow;
use tafl_agents::{Entrant, Request};
use tafl_engine::{Game, Move, Position, Rules, Side};
use tafl_files::{Folder, to_csv};
use tafl_formats::{Annotation, OtgWriter};
use tafl_jobs::{Extent, Job, in_order};
use tafl_records::{Error, GameRecord, Result, Run};
use tafl_reports::{Page, Provenance};

use crate::{Critic, Judgement, MoveReview};

/// A review is held in memory, at about 500 bytes a ply.
const MAX_PLIES: usize = 2_000_000;
const GAMES_AT_ONCE: usize = 256;
const NAMES_LISTED: usize = 12;
const ROUGH: &str = "The heuristic judged these games, and its scores are rough. For better, train a network, and name it with --agent neural:net=FILE";

/// Which games to review, and how.
pub struct Review {
    /// Its search is the first look at each position.
    pub judge: Entrant,
    /// Only this player's games.
    pub player: Option<String>,
    /// Only the games with these numbers, if there are any.
    pub numbers: Vec<u64>,
    pub threads: usize,
    /// As it was typed, for the report.
    pub command: String,
}

/// What a review found.
pub struct ReviewReport {
    pub games: usize,
    pub moves: usize,
    /// By [`Judgement`].
    pub blamed: [usize; 3],
    pub puzzles: usize,
    pub players: Vec<PlayerRow>,
    pub warnings: Vec<String>,
}

struct Reviewed {
    record: GameRecord,
    reviews: Vec<MoveReview>,
}

fn moves(record: &GameRecord) -> Vec<Move> {
    record.played.iter().map(|made| made.mv()).collect()
}

impl Reviewed {
    fn player(&self, side: Side) -> &str {
        if side == Side::Attackers { &self.record.attackers } else { &self.record.defenders }
    }

    /// The position before each move.
    fn positions(&self, rules: &Rules) -> impl Iterator<Item = Position> {
        self.record.played.iter().scan(Position::start(rules), |position, made| {
            let before = position.clone();
            position.make(made.mv());
            Some(before)
        })
    }

    fn annotations(&self, rules: &Rules) -> Result<Vec<Annotation>> {
        let annotation = |(review, position): (&MoveReview, Position)| {
            let Some(comment) = review.comment() else { return Ok(Annotation::default()) };
            let mut better = Game::from_position(position);
            better.play_written(&review.best_line.join(" "))?;
            Ok(Annotation { comment, better: better.played().to_vec() })
        };
        self.reviews.iter().zip(self.positions(rules)).map(annotation).collect()
    }
}

/// Whether a game's result is the one that the rules give to its last position.
fn ends_by_the_rules(record: &GameRecord, rules: &Rules) -> bool {
    let mut game = Game::new(rules);
    record.played.iter().for_each(|made| game.play_unchecked(made.mv()));
    game.ending().is_some_and(|ending| ending.winner == record.winner)
}

impl Review {
    /// Does whatever `out` still lacks, and writes its tables and its page.
    pub fn run(&self, run: &Run, out: &Path, job: &Job) -> Result<ReviewReport> {
        let no_search = || Error::input("--agent", "a review needs the search of `heuristic` or `neural`");
        let (_, mut request) = self.judge.searcher().ok_or_else(no_search)?;
        request.stop = job.stop_flag();
        let rules = &run.manifest().rules;
        let records = self.choose(run, job)?;
        let mut games: Vec<_> = records.into_iter().map(|record| Reviewed { record, reviews: Vec::new() }).collect();
        let folder = Folder::claim(out, journal::SETTINGS)?;
        let (mut journal, done) = Journal::open(&folder, rules, &self.judge, &mut games)?;
        let plies = |games: &[Reviewed]| games.iter().map(|game| game.record.played.len() as u64).sum::<u64>();
        let progress = job.begin("reviewing", plies(&games[..done]), Extent::Count(plies(&games), "moves"));
        for batch in games[done..].chunks_mut(GAMES_AT_ONCE) {
            self.review(batch, rules, &request, &mut journal, job, || progress.advance())?;
        }
        drop(progress);
        // Nobody chose the opening plies that a program was given.
        for Reviewed { record, reviews } in &mut games {
            reviews.iter_mut().take(record.opening_plies).for_each(|review| review.judgement = None);
        }
        self.write(&folder, rules, &games, job)
    }

    fn choose(&self, run: &Run, job: &Job) -> Result<Vec<GameRecord>> {
        let mut chosen = Vec::new();
        let mut names = Vec::<String>::new();
        let mut plies = 0;
        let is_named =
            |name: &str| self.player.as_ref().is_none_or(|own| own.trim().to_lowercase() == name.to_lowercase());
        for game in run.games()? {
            let game = job.check().and(game)?;
            if !self.numbers.is_empty() && !self.numbers.contains(&game.number) {
                continue;
            }
            if is_named(&game.attackers) || is_named(&game.defenders) {
                plies += game.played.len();
                chosen.push(game);
            } else {
                for name in [game.attackers, game.defenders] {
                    names.extend((names.len() < 10_000 && !names.contains(&name)).then_some(name));
                }
            }
            if plies > MAX_PLIES {
                return Err(Error::Input(format!(
                    "a review has at most {MAX_PLIES} plies; choose with --player or --game"
                )));
            }
        }
        if let Some(player) = self.player.as_ref().filter(|_| chosen.is_empty() && !names.is_empty()) {
            let listed = names[..names.len().min(NAMES_LISTED)].join(", ");
            let error =
                tafl_engine::Error::new(format!("none of these games is `{player}`'s; their players include {listed}"));
            return Err(Error::input("--player", error.suggesting(player, names.iter().map(String::as_str))));
        }
        match self.numbers.iter().find(|&&number| chosen.iter().all(|game| game.number != number)) {
            Some(number) => {
                Err(Error::input("--game", format!("there is no game {number} to review; they count from 0")))
            }
            None if plies == 0 => Err(Error::Input("these games have no move to review".to_owned())),
            None => Ok(chosen),
        }
    }

    /// Threads take a move each, so that even one game keeps them all busy.
    fn review(
        &self,
        games: &mut [Reviewed],
        rules: &Rules,
        request: &Request,
        journal: &mut Journal,
        job: &Job,
        on_move: impl Fn() + Sync,
    ) -> Result<()> {
        let critic = |Reviewed { record, .. }: &Reviewed| {
            Critic::new(Position::start(rules), moves(record), ends_by_the_rules(record, rules), request.clone())
        };
        let critics: Vec<Critic> = games.iter().map(critic).collect();
        let of_game = |(index, game): (usize, &Reviewed)| (0..game.record.played.len()).map(move |ply| (index, ply));
        let places: Vec<(usize, usize)> = games.iter().enumerate().flat_map(of_game).collect();
        let mut saved = 0;
        let mut save_finished = |games: &[Reviewed]| -> Result<()> {
            while let Some(game) = games.get(saved).filter(|game| game.reviews.len() == game.record.played.len()) {
                journal.append(game)?;
                saved += 1;
            }
            Ok(())
        };
        save_finished(games)?;
        in_order(
            0..places.len() as u64,
            self.threads,
            || self.judge.searcher().expect("the judge was seen to search").0,
            |searcher, place| {
                let (index, ply) = places[place as usize];
                let review = critics[index].review(ply, searcher);
                job.check().map(|()| (index, review))
            },
            |(index, review)| {
                games[index].reviews.push(review);
                on_move();
                save_finished(games).map(ControlFlow::Continue)
            },
        )
    }

    fn write(&self, folder: &Folder, rules: &Rules, games: &[Reviewed], job: &Job) -> Result<ReviewReport> {
        let otg = OtgWriter::nearest(rules)?;
        let puzzles = tables::puzzles(games, rules);
        let reviews = || games.iter().flat_map(|game| game.reviews.iter().skip(game.record.opening_plies));
        let count = |judgement| reviews().filter(|review| review.judgement == Some(judgement)).count();
        let is_rough = self.judge.network().is_none().then(|| ROUGH.to_owned());
        let report = ReviewReport {
            games: games.len(),
            moves: reviews().count(),
            blamed: Judgement::ALL.map(|(judgement, _)| count(judgement)),
            puzzles: puzzles.len(),
            players: players::rows(games),
            warnings: is_rough
                .into_iter()
                .chain(otg.warnings().iter().map(|warning| format!("the .otg files: {warning}")))
                .collect(),
        };
        folder.write("moves.csv", to_csv(tables::moves(games, rules))?)?;
        folder.write("puzzles.csv", to_csv(puzzles)?)?;
        folder.write("players.csv", to_csv(report.players.iter().map(PlayerRow::for_a_spreadsheet))?)?;
        for game in games {
            job.check()?;
            let text = otg.write_annotated(&game.record, &game.annotations(rules)?);
            folder.write(&format!("game-{:06}.otg", game.record.number), text)?;
        }
        let provenance = Provenance::new(&self.command, &page::method(self.judge.name()));
        folder.write(Page::FILE, page::page(rules, games, &report)?.finish(&provenance))?;
        Ok(report)
    }
}
