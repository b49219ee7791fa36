//! A run that is yet to be played.

use std::ops::ControlFlow;
use std::path::Path;

use tafl_agents::{Agent, Entrant};
use tafl_engine::{Dice, Rules};
use tafl_records::{AgentEntry, Error, GameRecord, MAX_PLIES, Manifest, Openings, Result, RunWriter, Schedule, Shard};

use crate::cores::{Cores, Queued};
use crate::openings::OpeningMaker;
use crate::referee::play_game;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use tafl_jobs::in_order;

/// Keeps the dice of openings apart from the dice of games.
const OPENING_STREAMS: u64 = 1 << 63;

/// Who plays, and how. A game depends only on the plan and on its own number, which is why threads,
/// shards and interruptions change nothing.
///
/// ```
/// use std::ops::ControlFlow;
/// use tafl_agents::Entrant;
///
/// let rules = tafl_engine::Rules::preset("brandubh")?;
/// let random = Entrant::prepare(&"random".parse()?, &rules)?;
/// let mut games = 0;
/// tafl_selfplay::Plan::selfplay(&rules, random.clone(), random, 10).play(None, |_| {
///     games += 1;
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(games, 10);
/// # Ok::<(), tafl_records::Error>(())
/// ```
#[derive(Clone)]
pub struct Plan {
    /// How many games to play at once.
    pub threads: usize,
    /// Raise this from another thread, and [`Plan::play`] ends with [`Error::Interrupted`].
    pub stop: Arc<AtomicBool>,
    pub(crate) manifest: Manifest,
    entrants: Vec<Entrant>,
}

/// How files record an entrant.
#[doc(hidden)]
pub fn agent_entry(entrant: &Entrant) -> AgentEntry {
    AgentEntry::new(entrant.name(), entrant.network().map(|network| network.fingerprint()), entrant.book_fingerprint())
}

impl Plan {
    /// Games in which the sides never swap.
    pub fn selfplay(rules: &Rules, attackers: Entrant, defenders: Entrant, games: u64) -> Plan {
        Plan::new(rules, Schedule::Selfplay, vec![attackers, defenders], games)
    }

    /// A match of `games`, rounded up to whole pairs, between every two of the entrants.
    pub fn round_robin(rules: &Rules, entrants: Vec<Entrant>, games: u64) -> Plan {
        let mut plan = Plan::new(rules, Schedule::Match, entrants, 0);
        plan.manifest.games = games.next_multiple_of(2) * plan.pairings().len() as u64;
        plan
    }

    /// The same with this seed, in place of 0.
    pub fn with_seed(mut self, seed: u64) -> Plan {
        self.manifest.seed = seed;
        self
    }

    /// The same with these openings, in place of four random plies.
    pub fn with_openings(mut self, openings: Openings) -> Plan {
        self.manifest.openings = openings;
        self
    }

    /// The same with games cut off at this length, up to 100,000, in place of 500.
    pub fn with_max_plies(mut self, max_plies: usize) -> Plan {
        self.manifest.max_plies = max_plies.min(MAX_PLIES);
        self
    }

    /// Only this shard of its games.
    pub fn with_shard(mut self, shard: Shard) -> Plan {
        self.manifest.shard = shard;
        self
    }

    /// The settings, as `run.toml` will hold them.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    fn new(rules: &Rules, schedule: Schedule, entrants: Vec<Entrant>, games: u64) -> Plan {
        let manifest = Manifest::new(rules, schedule, entrants.iter().map(agent_entry).collect(), games);
        Plan {
            manifest,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            stop: Arc::default(),
            entrants,
        }
    }

    /// Every two entrants, by index.
    pub(crate) fn pairings(&self) -> Vec<[usize; 2]> {
        let count = self.entrants.len();
        (0..count).flat_map(|first| (first + 1..count).map(move |second| [first, second])).collect()
    }

    /// The attackers and defenders of a game, and the number of its opening.
    fn fixture(&self, game: u64, pairings: &[[usize; 2]]) -> ([usize; 2], u64) {
        if self.manifest.schedule != Schedule::Match {
            return ([0, 1], game);
        }
        let (pair, count) = (game / 2, pairings.len() as u64);
        let [first, second] = pairings[(pair % count) as usize];
        (if game.is_multiple_of(2) { [first, second] } else { [second, first] }, pair / count)
    }

    /// Plays the games that `out` does not hold yet, and adds them to it. `watch` sees every game of
    /// the run in order, earlier ones too, and can end the run.
    pub fn play(&self, out: Option<&Path>, mut watch: impl FnMut(&GameRecord) -> ControlFlow<()> + Send) -> Result<()> {
        let Manifest { seed, shard, max_plies, .. } = &self.manifest;
        if self.entrants.len() < 2 {
            return Err(Error::Input("a round robin needs two entrants or more".to_owned()));
        }
        let starts = crate::openings::starts(&self.manifest)?;
        let mut flow = ControlFlow::Continue(());
        let mut writer = out.map(|out| RunWriter::open(out, &self.manifest, |game| flow = watch(game))).transpose()?;
        let done = writer.as_ref().map_or(0, RunWriter::rows);
        let total = if flow.is_break() { done } else { self.manifest.games_in_shard() };
        let check_stop = || if self.stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) };
        let pairings = self.pairings();
        let bias = OpeningMaker::calibrate(&self.manifest, &starts, check_stop)?;
        let games_at_once = self.entrants.iter().filter_map(Entrant::batch_size).fold(self.threads, usize::max);
        let cores = Cores::new(self.threads);
        let create = |entrant: &Entrant| -> Box<dyn Agent> {
            let agent = entrant.clone().stopped_by(self.stop.clone()).create();
            let must_queue = games_at_once > self.threads && entrant.batch_size().is_none();
            if must_queue { Box::new(Queued(agent, cores.clone())) } else { agent }
        };
        in_order(
            done..total,
            games_at_once,
            || (self.entrants.iter().map(create).collect::<Vec<_>>(), OpeningMaker::new(&self.manifest, &starts, bias)),
            |(agents, opening_maker), row| {
                let number = shard.game(row);
                let ([attackers, defenders], opening) = self.fixture(number, &pairings);
                let game = opening_maker.make(opening, &mut Dice::stream(*seed, OPENING_STREAMS | opening));
                let mut record =
                    GameRecord::new(number, self.entrants[attackers].name(), self.entrants[defenders].name());
                let [attackers, defenders] =
                    agents.get_disjoint_mut([attackers, defenders]).expect("a fixture has two entrants");
                play_game(
                    game,
                    [attackers.as_mut(), defenders.as_mut()],
                    *max_plies,
                    &mut Dice::stream(*seed, number),
                    &mut record,
                    check_stop,
                )?;
                Ok((out.map(|_| record.to_row()), record))
            },
            |(row, record)| {
                writer.as_mut().zip(row).map(|(writer, row)| writer.append(&row)).transpose()?;
                Ok(watch(&record))
            },
        )?;
        writer.map_or(Ok(()), RunWriter::finish)
    }
}
