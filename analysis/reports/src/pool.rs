//! Games from any number of runs, counted by variant and pairing as they stream past.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use tafl_engine::{Position, Reason, Winner};
use tafl_records::{Error, GameRecord, Manifest, Result, Run, Shard};

use crate::openings::{MAX_DEPTH, OpeningTree};
use tafl_analysis::Counter;

/// Scores, in thousandths, at which both sides still have a chance.
const UNDECIDED: std::ops::RangeInclusive<u16> = 30..=970;

/// How much of the openings to list.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Up to this many plies.
    pub opening_depth: usize,
    /// Past the first move, only openings seen at least this often.
    pub min_games: u64,
}

impl Options {
    /// The deepest that openings can be listed.
    pub const MAX_OPENING_DEPTH: usize = MAX_DEPTH;
}

impl Default for Options {
    fn default() -> Options {
        Options { opening_depth: 4, min_games: 2 }
    }
}

#[derive(Default)]
pub(crate) struct Pairing {
    pub counter: Counter,
    /// Games that the opening they were given had as good as decided.
    pub decided_by_opening: u64,
    /// How its games began, in words.
    pub beginnings: BTreeSet<String>,
    pub lengths: BTreeMap<(Winner, usize), u64>,
    /// Games and their total plies.
    pub endings: BTreeMap<(Winner, Option<Reason>), (u64, u64)>,
    pub openings: OpeningTree,
}

/// The names of a variant, its attackers and its defenders.
pub(crate) type Names = [String; 3];

/// The counts behind the tables.
pub struct Pool {
    pub(crate) options: Options,
    pub(crate) pairings: BTreeMap<Names, Pairing>,
    /// Each different run so far, with the shards of it that have been read.
    pub(crate) runs: Vec<(Manifest, Vec<Shard>)>,
    /// A hash of each game with its run and number. Under a limit in time, those alone do not fix it.
    counted: HashSet<u64>,
    warnings: Vec<String>,
    /// Those that played the games, with their versions.
    programs: BTreeSet<String>,
    pub(crate) rating_bounds: Vec<u32>,
    /// By variant, and by how many of the bounds the weaker player reaches.
    pub(crate) bands: BTreeMap<(String, Option<usize>), Counter>,
}

impl Pool {
    /// An empty pool.
    pub fn new(options: Options) -> Pool {
        let options = Options { opening_depth: options.opening_depth.clamp(1, MAX_DEPTH), ..options };
        Pool {
            options,
            pairings: BTreeMap::new(),
            runs: Vec::new(),
            counted: HashSet::new(),
            warnings: Vec::new(),
            programs: BTreeSet::new(),
            rating_bounds: Vec::new(),
            bands: BTreeMap::new(),
        }
    }

    /// Counts a run's games, but for those that an earlier copy or shard of it gave. `on_game` can
    /// stop the reading with an error.
    pub fn add_run(&mut self, run: &Run, on_game: impl FnMut() -> Result<()>) -> Result<()> {
        self.add_run_renaming(run, str::to_owned, on_game)
    }

    /// The same, with its agents under other names.
    pub fn add_run_renaming(
        &mut self,
        run: &Run,
        rename: impl Fn(&str) -> String,
        mut on_game: impl FnMut() -> Result<()>,
    ) -> Result<()> {
        let mut manifest = run.manifest().clone();
        let folder = run.folder().display();
        manifest.agents.iter_mut().for_each(|agent| agent.name = rename(&agent.name));
        let manifest = &manifest;
        self.check_names(manifest).map_err(|cause| Error::input(&folder, cause))?;
        let known = self
            .runs
            .iter()
            .position(|(known, _)| known.same_games(manifest) && known.rules.name() == manifest.rules.name());
        let index = known.unwrap_or_else(|| {
            self.runs.push((manifest.clone(), Vec::new()));
            self.runs.len() - 1
        });
        self.runs[index].1.push(manifest.shard);
        self.programs.extend(manifest.programs_that_think().map(str::to_owned));
        let beginning =
            if manifest.imported.is_some() { "as played".to_owned() } else { manifest.openings.to_string() };
        let start = Position::start(&manifest.rules);
        let (mut rows, mut repeats) = (0, 0);
        for game in run.games()? {
            let mut game = game?;
            game.attackers = rename(&game.attackers);
            game.defenders = rename(&game.defenders);
            if self.counted.insert(game.fingerprint() ^ (index as u64) << 40 ^ game.number) {
                self.add_game(&start, &game, &beginning);
            } else {
                repeats += 1;
            }
            rows += 1;
            on_game()?;
        }
        if repeats > 0 {
            self.warnings.push(format!(
                "{folder}: {repeats} games were counted already, with the same settings and seed, and are left out"
            ));
        }
        if rows < manifest.games_in_shard() {
            self.warnings.push(format!("{folder} holds only {rows} of its {} games", manifest.games_in_shard()));
        }
        Ok(())
    }

    /// What is amiss with the runs themselves.
    pub fn run_warnings(&self) -> Vec<String> {
        let mut warnings = self.warnings.clone();
        warnings.extend(mixed_programs(self.programs.iter().map(String::as_str)));
        for (manifest, shards) in &self.runs {
            let run = format!("a run of {}", manifest.rules.name());
            if manifest.openings.even || !manifest.openings.suite.is_empty() {
                warnings.push(format!(
                    "{run} has even or chosen openings, so its scores say nothing about the variant's balance"
                ));
            }
            if let Some(game) =
                (0..manifest.games.min(1 << 20)).find(|&game| !shards.iter().any(|shard| shard.holds(game)))
            {
                warnings.push(format!("{run} lacks the shard with game {game}"));
            }
        }
        warnings
    }

    /// Rows are known by names, so one name must not stand for two things.
    fn check_names(&mut self, new: &Manifest) -> Result<(), String> {
        let name = new.rules.name();
        for (old, _) in self.runs.iter().filter(|(old, _)| old.rules.name() == name) {
            if old.rules != new.rules {
                let keys = old.rules.differing_keys(&new.rules).join(", ");
                return Err(format!("its `{name}` differs from an earlier run's in {keys}; analyze them apart"));
            }
            let is_namesake = |agent: &&tafl_records::AgentEntry| {
                old.agents.iter().any(|known| known.name == agent.name && known != *agent)
            };
            if let Some(agent) = new.agents.iter().find(is_namesake) {
                return Err(format!(
                    "its `{}` has another network or book than in an earlier run; analyze them apart",
                    agent.name
                ));
            }
            let warning = format!("runs of {name} with different openings or move caps share a row");
            let shares_row =
                old.agents == new.agents && (old.openings != new.openings || old.max_plies != new.max_plies);
            if shares_row && !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        Ok(())
    }

    fn add_game(&mut self, start: &Position, game: &GameRecord, beginning: &str) {
        self.add_to_band(start.rules().name(), game);
        let names = [start.rules().name(), &game.attackers, &game.defenders].map(str::to_owned);
        let pairing = self.pairings.entry(names).or_default();
        if !pairing.beginnings.contains(beginning) {
            pairing.beginnings.insert(beginning.to_owned());
        }
        let earlier_copies = pairing.counter.add(game);
        if game.opening_plies > 0 {
            let first_score = game.scores.iter().skip(game.opening_plies).take(2).flatten().next();
            pairing.decided_by_opening += u64::from(first_score.is_some_and(|score| !UNDECIDED.contains(score)));
        }
        *pairing.lengths.entry((game.winner, game.played.len())).or_default() += 1;
        let (games, plies) = pairing.endings.entry((game.winner, game.reason)).or_default();
        *games += 1;
        *plies += game.played.len() as u64;
        pairing.openings.add(start, game, earlier_copies, self.options.opening_depth);
    }
}

/// A warning, if games that count together were played by several versions of tafl.
pub fn mixed_programs<'a>(programs: impl Iterator<Item = &'a str>) -> Option<String> {
    let programs: Vec<&str> = programs.collect();
    (programs.len() > 1)
        .then(|| format!("these games were played by {}, whose players of one name may differ", programs.join(" and ")))
}
