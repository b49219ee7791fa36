//! Iterative-deepening alpha-beta, the same over either evaluation.

mod alpha_beta;
mod berserk;
mod correction;
mod history;
#[cfg(test)]
mod minimax;
mod move_picker;
mod path;
mod quiescence;
mod root;
#[cfg(test)]
mod tests;
mod thrift;
mod transposition;
mod tuning;
mod worker;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tafl_engine::{Dice, Game, Move, Rules, Side};
use tafl_evaluation::{Accumulator, Evaluator, Heuristic, InstructionSet, Isa, WithIsa};
pub(crate) use transposition::TranspositionTable;
use worker::{Budget, ThreadData, Worker};

use crate::{Network, Score};

pub(crate) const MAX_DEPTH: u32 = 60;
/// In megabytes.
pub(crate) const USUAL_HASH: usize = 32;
pub(crate) const MAX_HASH: usize = 1 << 16;

/// How long to search. The first ply is always searched whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// To this many plies.
    Depth(u32),
    /// Until this many moves have been made.
    Nodes(u64),
    /// For this long.
    Time(Duration),
}

/// What to search for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// How long to search.
    pub limit: Limit,
    /// A time after which to stop, whatever the limit.
    pub time_cap: Option<Duration>,
    /// How many of the best moves to score.
    pub lines: usize,
    /// Whether moves that are mirror images of one another are searched, and listed, as one.
    pub folds_mirror_images: bool,
    /// With more than one thread, a search is not repeatable.
    pub threads: usize,
    /// The standard deviation, in expected score, by which each move of an even position is
    /// misjudged. It is applied to the log-odds, so that a side that is far behind still tells moves apart.
    pub noise: f64,
    /// How much the attackers mind losing men, beyond what the evaluation says: having lost a share
    /// `x` of them costs `thrift` times `x` squared, in log-odds. Unset, it is the network's own.
    /// It decides which line leads, and is left out of the lines' scores.
    ///
    /// A network with views needs none, since each side plays for its own chance of winning outright.
    /// Setting this, even to 0, makes such a network play for the expected score instead.
    pub thrift: Option<f64>,
    /// The most that the transposition table may take, in megabytes. A short search uses less.
    pub hash: usize,
    /// Raise this from another thread to have the answer at once.
    pub stop: Arc<AtomicBool>,
}

impl Request {
    /// A request for the best move, on one thread.
    pub fn new(limit: Limit) -> Request {
        Request {
            limit,
            time_cap: None,
            lines: 1,
            folds_mirror_images: false,
            threads: 1,
            noise: 0.0,
            thrift: None,
            hash: USUAL_HASH,
            stop: Arc::default(),
        }
    }

    /// About a slot for each node, as far as `hash` allows. A table that fits the search stays in the cache.
    fn table_slots(&self) -> usize {
        let nodes = match self.limit {
            Limit::Depth(depth) => 256 << depth.min(40),
            Limit::Nodes(nodes) => nodes,
            Limit::Time(time) => (time.as_secs_f64() * 2e6 * self.threads as f64) as u64,
        };
        nodes.clamp(1 << 12, TranspositionTable::slots_within(self.hash.clamp(1, MAX_HASH))) as usize
    }
}

/// A move, the play expected after it, and its score.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variation {
    /// Never empty.
    pub moves: Vec<Move>,
    /// For the side that plays the first move.
    pub score: Score,
    /// The score by which that side chose it, with its thrift or in its own view.
    pub own_score: Score,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// Best first; none if the game is over.
    pub variations: Vec<Variation>,
    /// The deepest iteration that finished.
    pub depth: u32,
    /// Moves made, on all threads.
    pub nodes: u64,
}

/// A search with its evaluation, and what it remembers between the moves of a game.
///
/// ```
/// use tafl_agents::{Limit, Request, Searcher};
/// use tafl_engine::{Dice, Game, Rules};
///
/// let rules = Rules::preset("tablut")?;
/// let request = Request::new(Limit::Depth(3));
/// let analysis = Searcher::heuristic(&rules).search(&Game::new(&rules), &request, &mut Dice::new(0));
/// assert_eq!(analysis.depth, 3);
/// # Ok::<(), tafl_engine::Error>(())
/// ```
pub struct Searcher {
    threads: Box<dyn Threads>,
    table: TranspositionTable,
    table_slots: usize,
    network: Option<Arc<Network>>,
    /// Tests turn this off.
    prunes: bool,
}

impl Searcher {
    /// A search over the hand-written evaluation.
    pub fn heuristic(rules: &Rules) -> Searcher {
        Heuristic::new(rules).into()
    }

    /// A search over a network. [`Network::check_rules`] says whether it suits a game; searching a
    /// board of another size panics.
    pub fn neural(network: Arc<Network>) -> Searcher {
        Searcher {
            network: Some(network.clone()),
            ..Searcher::over(Accumulator::new(network.0.clone()), InstructionSet::best())
        }
    }

    pub(crate) fn over<E: Evaluator>(evaluator: E, instructions: InstructionSet) -> Searcher {
        struct Build<E>(E);
        impl<E: Evaluator> WithIsa for Build<E> {
            type Output = Box<dyn Threads>;

            fn run<I: Isa>(self, isa: I) -> Box<dyn Threads> {
                Box::new(LazySmp { isa, threads: vec![ThreadData::new(self.0)] })
            }
        }
        Searcher {
            threads: instructions.dispatch(Build(evaluator)),
            table: TranspositionTable::new(1),
            table_slots: 0,
            network: None,
            prunes: true,
        }
    }

    /// Forgets earlier searches, so that the next does not depend on them.
    pub fn forget(&mut self) {
        // The size of the table decides which entries collide, so it is forgotten too.
        self.table = TranspositionTable::new(1);
        self.table_slots = 0;
        self.threads.forget();
    }

    /// Searches the present position of a game. The dice break ties and make the noise.
    pub fn search(&mut self, game: &Game, request: &Request, dice: &mut Dice) -> Analysis {
        self.run(game, request, dice, None)
    }

    /// As [`Searcher::search`]. `watch` sees each iteration but the last, with the nodes of one thread.
    pub fn search_watched(
        &mut self,
        game: &Game,
        request: &Request,
        dice: &mut Dice,
        watch: &(dyn Fn(&Analysis) + Sync),
    ) -> Analysis {
        self.run(game, request, dice, Some(watch))
    }

    fn run(&mut self, game: &Game, request: &Request, dice: &mut Dice, watch: Option<Watch>) -> Analysis {
        let (started, network) = (Instant::now(), self.network.as_ref());
        assert!(
            network.is_none_or(|network| network.rules().size() == game.rules().size()),
            "the network is for another board"
        );
        let thrift = request.thrift.or(network.map(|network| network.thrift_under(game.rules()))).unwrap_or(0.0);
        // A quiet limit makes a stall a true draw, which a side may rightly want.
        let takes_a_side = request.thrift.is_none() && game.rules().quiet_limit().is_none();
        if request.table_slots() > self.table_slots {
            self.table_slots = request.table_slots();
            self.table = TranspositionTable::new(self.table_slots);
        }
        self.table.start_search();
        let done = AtomicBool::new(false);
        let (mut depth, mut nodes, mut time) = (MAX_DEPTH, u64::MAX, None);
        match request.limit {
            Limit::Depth(limit) => depth = limit.clamp(1, MAX_DEPTH),
            Limit::Nodes(limit) => nodes = limit / request.threads.max(1) as u64,
            Limit::Time(limit) => time = Some(limit),
        }
        let deadline = time.into_iter().chain(request.time_cap).min().and_then(|time| started.checked_add(time));
        let budget = Budget { nodes, deadline, done: &done, stop: &request.stop };
        self.threads.search(&Task {
            game,
            request,
            table: &self.table,
            budget,
            thrift,
            view: takes_a_side.then(|| game.position().side_to_move()),
            prunes: self.prunes,
            depth: depth as i32,
            seed: dice.bits(),
            watch,
        })
    }
}

impl From<Heuristic> for Searcher {
    fn from(heuristic: Heuristic) -> Searcher {
        Searcher::over(heuristic, InstructionSet::best())
    }
}

type Watch<'a> = &'a (dyn Fn(&Analysis) + Sync);

struct Task<'a> {
    game: &'a Game,
    request: &'a Request,
    table: &'a TranspositionTable,
    budget: Budget<'a>,
    thrift: f64,
    /// The side whose view to take, if the evaluation has views.
    view: Option<Side>,
    prunes: bool,
    depth: i32,
    seed: u64,
    watch: Option<Watch<'a>>,
}

/// Hides which evaluation and instruction set a search was compiled for.
trait Threads: Send {
    fn forget(&mut self);
    fn search(&mut self, task: &Task) -> Analysis;
}

struct LazySmp<E, I> {
    isa: I,
    threads: Vec<ThreadData<E>>,
}

impl<E: Evaluator, I: Isa> Threads for LazySmp<E, I> {
    fn forget(&mut self) {
        self.threads.iter_mut().for_each(ThreadData::forget);
    }

    /// Helpers search the same position in another order, and help only by filling the table.
    fn search(&mut self, task: &Task) -> Analysis {
        let (isa, threads) = (self.isa, task.request.threads.max(1));
        while self.threads.len() < threads {
            self.threads.push(ThreadData::new(self.threads[0].evaluator.clone()));
        }
        let run = move |data: &mut ThreadData<E>, index: u64| {
            let mut worker = Worker::new(isa, task, data);
            worker.iterative_deepening(task, Dice::stream(task.seed, index), task.watch.filter(|_| index == 0))
        };
        let (main, helpers) = self.threads[..threads].split_at_mut(1);
        std::thread::scope(|scope| {
            let helpers: Vec<_> =
                (1..).zip(helpers).map(|(index, data)| scope.spawn(move || run(data, index).nodes)).collect();
            let mut analysis = run(&mut main[0], 0);
            task.budget.done.store(true, Relaxed);
            analysis.nodes +=
                helpers.into_iter().map(|helper| helper.join().expect("a search does not panic")).sum::<u64>();
            analysis
        })
    }
}
