//! Growing a book by search.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tafl_agents::{Book, Entrant, Limit, Request, Searcher, Solver, Variation};
use tafl_engine::{Dice, Game, Orientation, Position, Side};
use tafl_jobs::{Extent, Job, in_order};
use tafl_records::{Error, Result};

use crate::frontier;
use crate::sparring::Sparring;
use crate::tree::{Node, Tree};

/// How many moves a position's first search scores. Each later one doubles that.
const FIRST_LINES: usize = 4;
/// A round searches this share of the book's size, and at least so many positions.
const ROUND: (usize, usize) = (16, 16);
/// A round has this many quarters as many sparring games as positions. The cheapest lines fill the rest.
const SPARRING_QUARTERS: usize = 3;
const SAVE_EVERY: Duration = Duration::from_secs(10);
const SOLVER_NODES: u64 = 1_000_000;

/// How far to grow a book, and with whose search.
pub struct Growth {
    pub judge: Entrant,
    /// Until the book holds this many minutes of search.
    pub minutes: Option<f64>,
    /// Until it has this many searched positions, which gives the same book on any number of threads.
    pub positions: Option<usize>,
    /// It grows from the end of this game. The book gains those moves too.
    pub line: Game,
    /// No line grows longer than this.
    pub max_plies: usize,
    pub seed: u64,
    pub threads: usize,
}

/// One position's search.
struct Findings {
    position: Position,
    depth: u32,
    variations: Vec<(Option<(Side, u8)>, Variation)>,
}

/// The search prunes, so a win that it sees counts as proved only once the solver agrees.
fn prove(position: &Position, variation: &Variation) -> Option<(Side, u8)> {
    let mut solver = Solver::new(variation.score.plies_to_end()?);
    solver.nodes = SOLVER_NODES;
    solver.megabytes = 1;
    let mut game = Game::from_position(position.clone());
    game.play_unchecked(variation.moves[0]);
    solver.solve(&game).proof.map(|proof| (proof.winner, proof.plies as u8 + 1))
}

impl Growth {
    /// The limits are the book's totals, which is easy to forget.
    pub(crate) fn why_idle(&self, tree: &Tree, seconds: f64) -> Option<String> {
        let (minutes, size) = (seconds / 60.0, tree.nodes.len());
        let is_full =
            self.minutes.is_some_and(|most| minutes >= most) || self.positions.is_some_and(|most| size >= most);
        is_full.then(|| format!("The book has {size} searched positions and {minutes:.2} minutes of search by --minutes already, so it grows no more. Ask for more than that."))
    }

    /// Grows the tree from `seconds` of search on, and calls `save` with the new total now and then.
    pub(crate) fn run(
        &self,
        tree: &mut Tree,
        side: Option<Side>,
        seconds: f64,
        job: &Job,
        mut save: impl FnMut(&mut Tree, f64) -> Result<()>,
    ) -> Result<()> {
        let no_search = || Error::input("--agent", "a book grows by the search of `heuristic` or `neural`");
        let (_, mut request) = self.judge.searcher().ok_or_else(no_search)?;
        // A book serves both sides, so it takes neither's style.
        request.noise = 0.0;
        request.thrift = Some(0.0);
        request.folds_mirror_images = true;
        request.stop = job.stop_flag();
        let (started, mut saved) = (Instant::now(), Instant::now());
        let spent = || seconds + started.elapsed().as_secs_f64();
        let is_late = || self.minutes.is_some_and(|minutes| spent() >= 60.0 * minutes);
        let progress = match self.minutes {
            Some(minutes) => job.begin("growing", seconds as u64, Extent::Seconds(60.0 * minutes)),
            None => job.begin("growing", 0, Extent::Count(self.positions.unwrap_or(0) as u64, "positions")),
        };
        self.add_line(tree, &request, job)?;
        let mut has_grown = false;
        let outcome = loop {
            let size = tree.nodes.values().filter(|node| node.searched() > 0).count();
            progress
                .update(if self.minutes.is_some() { spent() as u64 } else { size as u64 }, format!("{size} positions"));
            let room = self.positions.unwrap_or(usize::MAX).saturating_sub(size);
            let count = (size / ROUND.0).max(ROUND.1).min(room);
            let games = match self.next_round(tree, side, count, request.limit, job, is_late) {
                Ok(games) => games,
                Err(error) => break Err(error),
            };
            if games.is_empty() || (is_late() && size > 0) || tree.move_count() >= Book::MAX_MOVES {
                break Ok(());
            }
            let outcome = self.search_round(tree, &games, &request, job, is_late);
            games.iter().for_each(|game| tree.link(game));
            tree.back_up();
            if outcome.is_err() {
                break outcome;
            }
            has_grown = true;
            if saved.elapsed() >= SAVE_EVERY {
                save(tree, spent())?;
                saved = Instant::now();
            }
        };
        save(tree, if has_grown { spent() } else { seconds }).and(outcome)
    }

    /// Searches the positions on the line, and gives each of its moves a value.
    fn add_line(&self, tree: &mut Tree, request: &Request, job: &Job) -> Result<()> {
        let mut game = Game::new(&tree.rules);
        let mut games = vec![game.clone()];
        for made in self.line.played() {
            game.play_unchecked(made.mv());
            games.push(game.clone());
        }
        let key = |game: &Game| game.position().canonical_hash();
        let mut new: Vec<Game> = games.iter().filter(|game| !tree.nodes.contains_key(&key(game))).cloned().collect();
        new.retain(|_| games.len() > 1);
        self.search_round(tree, &new, request, job, || false)?;
        tree.link(&self.line);
        tree.back_up();
        Ok(())
    }

    /// Games that end at up to `count` different positions that are worth a search.
    fn next_round(
        &self,
        tree: &Tree,
        side: Option<Side>,
        count: usize,
        limit: Limit,
        job: &Job,
        is_late: impl Fn() -> bool + Sync,
    ) -> Result<Vec<Game>> {
        let sparring = Sparring { tree, line: &self.line, max_plies: self.max_plies, limit };
        let spar = |partner: &mut Option<(Searcher, Request)>, index: u64| -> Result<Option<Game>> {
            job.check()?;
            let (partner, _) = partner.as_mut().expect("the judge was seen to search");
            let mut dice = Dice::stream(self.seed, (tree.nodes.len() as u64) << 32 | index);
            Ok(sparring.game(side.unwrap_or(Side::ALL[index as usize % 2]), partner, &mut dice))
        };
        let mut games = Vec::new();
        let keep = |game: Option<Game>| {
            games.extend(game);
            Ok(if is_late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        in_order(0..(count * SPARRING_QUARTERS / 4) as u64, self.threads, || self.judge.searcher(), spar, keep)?;
        games.extend(frontier::cheapest(tree, &self.line, side, self.max_plies, count));
        let mut seen = HashSet::new();
        games.retain(|game| seen.insert(game.position().canonical_hash()));
        games.truncate(count);
        Ok(games)
    }

    fn search_round(
        &self,
        tree: &mut Tree,
        games: &[Game],
        request: &Request,
        job: &Job,
        is_late: impl Fn() -> bool + Sync,
    ) -> Result<()> {
        let lines = |game: &Game| match tree.nodes.get(&game.position().canonical_hash()).map_or(0, Node::searched) {
            // Every first move gets a value.
            _ if game.played().is_empty() => usize::MAX,
            searched => (2 * searched).max(FIRST_LINES),
        };
        let lines: Vec<usize> = games.iter().map(lines).collect();
        let search = |searcher: &mut Option<(Searcher, Request)>, index: u64| {
            let position = games[index as usize].position().clone();
            let mut request = request.clone();
            let orientation = Orientation::of(&position);
            request.lines = lines[index as usize];
            let (searcher, _) = searcher.as_mut().expect("the judge was seen to search");
            searcher.forget();
            // A position is worth the same however it was reached, so its past is left out.
            let game = Game::from_position(position.clone());
            let analysis = searcher.search(&game, &request, &mut Dice::stream(self.seed, orientation.key()));
            job.check()?;
            let with_proof = |variation| (prove(&position, &variation), variation);
            let variations = analysis.variations.into_iter().map(with_proof).collect();
            Ok(Findings { position, depth: analysis.depth, variations })
        };
        in_order(
            0..games.len() as u64,
            self.threads,
            || self.judge.searcher(),
            search,
            |findings| {
                record(tree, findings);
                Ok(if is_late() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
            },
        )
    }
}

fn record(tree: &mut Tree, Findings { position, depth, variations }: Findings) {
    let orientation = Orientation::of(&position);
    for (proof, variation) in variations {
        let entry = tree.entry(&position, &orientation, variation.moves[0]);
        // A search for more moves is shallower, so it leaves the earlier ones alone.
        if entry.searched.is_none() {
            let score =
                proof.map_or(variation.score.expected(), |(winner, _)| f64::from(winner == position.side_to_move()));
            entry.searched = Some(score);
            entry.value = Some(score);
            entry.depth = depth as u8;
            entry.proof = proof;
        }
    }
}
