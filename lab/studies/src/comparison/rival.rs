//! One variant of a comparison, and the games that are played under it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use tafl_agents::{Entrant, Network};
use tafl_engine::{Dice, Rules};
use tafl_files::Folder;
use tafl_records::{Openings, Result, Run};
use tafl_reports::{Options, Pool, Rung};
use tafl_selfplay::Plan;

use super::{Comparison, State};
use crate::difference::{Measure, margins};
use crate::play::{self, CARELESS, FALLIBLE, Quota, deep_options};
use crate::proof::ProvedStart;
use crate::{Resources, human, learning, mean};

/// Who plays, on both sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Players {
    Careless,
    Fallible,
    Deep,
    Heuristic,
    /// In deep play, the networks of the rival with this index.
    Visitors(usize),
}

impl Players {
    pub const SKILLS: [Players; 4] = [Players::Careless, Players::Fallible, Players::Deep, Players::Heuristic];

    /// As a study calls the rung.
    pub fn name(self) -> &'static str {
        match self {
            Players::Careless => "careless neural",
            Players::Fallible => "fallible neural",
            Players::Deep => "deep neural",
            Players::Heuristic => "deep heuristic",
            Players::Visitors(_) => "visiting networks",
        }
    }

    /// Before the shares are scaled to add up to one.
    fn time_share(self) -> f64 {
        match self {
            Players::Careless => 0.01,
            Players::Fallible => 0.07,
            Players::Deep => 0.66,
            Players::Heuristic => 0.08,
            Players::Visitors(_) => 0.18,
        }
    }

    fn agent(self, nodes: u64) -> String {
        match self {
            Players::Careless => format!("neural:{CARELESS}"),
            Players::Fallible => format!("neural:{FALLIBLE}"),
            Players::Deep | Players::Visitors(_) => format!("neural:{}", deep_options(nodes)),
            Players::Heuristic => format!("heuristic:{}", deep_options(nodes)),
        }
    }
}

/// The games of some players under one variant.
pub(crate) struct Games {
    pub all: Rung,
    pub by_network: Vec<Rung>,
    pub runs: Vec<PathBuf>,
    /// The luck of the openings, where the networks are too few to show it.
    pub lines: [f64; 2],
    source: String,
}

impl Games {
    /// Those of these pairings, one for each network.
    pub fn new(pool: &Pool, name: &str, variant: &str, pairings: &[[&str; 2]], source: String) -> Games {
        let rung = |pairings: &[[&str; 2]]| pool.rung(name, variant, pairings);
        let by_network = pairings.chunks(1).map(rung).collect();
        Games { all: rung(pairings), by_network, runs: Vec::new(), lines: [0.0; 2], source }
    }

    /// The mean over the networks.
    pub fn measure(&self, value: impl Fn(&Rung) -> Option<f64>, chance: [f64; 2]) -> Option<Measure> {
        let by_network: Vec<f64> = self.by_network.iter().filter_map(value).collect();
        let value = (!by_network.is_empty()).then(|| mean(by_network.iter().copied()))?;
        Some(Measure { source: self.source.clone(), value, chance, by_network })
    }

    /// The defenders' score, if any game was finished.
    pub fn score(&self) -> Option<Measure> {
        self.measure(|rung| rung.defender_score, margins(&self.all, self.lines)?)
    }
}

pub(crate) struct Rival {
    pub rules: Rules,
    /// Its name, told apart from any earlier rival's.
    pub label: String,
    pub folder: Folder,
    pub seed: u64,
    pub networks: Vec<Arc<Network>>,
    pub pool: Pool,
    pub games: BTreeMap<Players, Games>,
}

pub(super) fn folder_name(index: usize) -> String {
    if index == 0 { "base".to_owned() } else { format!("other-{index}") }
}

impl Rival {
    pub fn open(comparison: &Comparison, index: usize, parent: &Folder) -> Result<Rival> {
        let rules = &comparison.variants[index];
        let earlier = &comparison.variants[..index];
        let folder = Folder::claim(&parent.file(&folder_name(index)), "rules.toml")?;
        folder.write("rules.toml", rules.to_toml())?;
        let is_namesake = earlier.iter().any(|other| other.name() == rules.name());
        // By the same seeds, the same rules would only repeat the same games.
        let is_twin = earlier.contains(rules);
        Ok(Rival {
            rules: rules.clone(),
            label: if is_namesake {
                format!("{} ({})", rules.name(), folder_name(index))
            } else {
                rules.name().to_owned()
            },
            folder,
            seed: if is_twin { Dice::stream(!comparison.seed, index as u64).bits() } else { comparison.seed },
            networks: Vec::new(),
            pool: Pool::new(Options::default()),
            games: BTreeMap::new(),
        })
    }

    /// The estimate for people, or why there is none.
    pub fn human_score(&self, proof: Option<&ProvedStart>) -> Result<f64, String> {
        let rungs: Vec<&Rung> = self.games.values().map(|games| &games.all).collect();
        // Both ends of a difference are read off one line, so no record is left out.
        human::estimate(None, &self.deep().all, 0.0, &rungs, proof).map(|estimate| estimate.defender_score)
    }

    pub fn is_mostly_drawn(&self) -> bool {
        self.deep().all.is_mostly_drawn()
    }

    pub fn deep(&self) -> &Games {
        &self.games[&Players::Deep]
    }
}

/// An entrant for each network of these players under the rules of `rivals[index]`.
fn entrants(comparison: &Comparison, rivals: &[Rival], index: usize, players: Players) -> Result<Vec<Entrant>> {
    let agent = players.agent(comparison.nodes);
    let rules = &rivals[index].rules;
    let owner = match players {
        Players::Heuristic => return Ok(vec![Entrant::prepare(&agent.parse()?, rules)?]),
        Players::Visitors(owner) => owner,
        _ => index,
    };
    let entrant = |(number, network): (usize, &Arc<Network>)| {
        let network = Arc::new(Network::from(Network::as_ref(network).carried_to(rules)?));
        let name = format!("{agent},net={}/{}/best.net", folder_name(owner), learning::folder_name(number));
        Ok(Entrant::prepare_with(&agent.parse()?, rules, Some(network))?.renamed(&name))
    };
    rivals[owner].networks.iter().enumerate().map(entrant).collect()
}

/// Plays every rival at every level for its share of `seconds`. Each other's networks also play the
/// base's rules, and the base's play theirs.
pub(super) fn play(
    comparison: &Comparison,
    rivals: &mut [Rival],
    seconds: f64,
    state: &mut State,
    folder: &Folder,
    resources: &Resources,
) -> Result<()> {
    let own = Players::SKILLS.into_iter().flat_map(|players| (0..rivals.len()).map(move |index| (index, players)));
    let visits = (1..rivals.len()).flat_map(|other| [(0, Players::Visitors(other)), (other, Players::Visitors(0))]);
    let schedule: Vec<(usize, Players)> = own.chain(visits).collect();
    let total_share: f64 = schedule.iter().map(|(_, players)| players.time_share()).sum();
    for (index, players) in schedule {
        let entrants = entrants(comparison, rivals, index, players)?;
        let mut quota = Quota::Seconds(seconds * players.time_share() / total_share / entrants.len() as f64);
        let (rival, mut runs) = (&mut rivals[index], Vec::new());
        for (network, entrant) in entrants.iter().enumerate() {
            let mut plan = Plan::selfplay(&rival.rules, entrant.clone(), entrant.clone(), quota.most_games())
                .with_seed(learning::seed_of(rival.seed, network))
                .with_max_plies(comparison.max_plies)
                .with_openings(Openings::none());
            plan.threads = resources.threads;
            plan.stop = resources.job.stop_flag();
            let run = play::play(&plan, quota, &rival.folder, &mut state.seconds_played[index], resources.job);
            state.save(folder)?;
            let run = run?;
            rival.pool.add_run(&Run::open(&run)?.renamed(&rival.rules), || resources.job.check())?;
            runs.push(run);
            // The first network goes by the clock and the rest play as many games, so that all count alike.
            quota = Quota::Games(rival.pool.rung("", rival.rules.name(), &[[entrants[0].name(); 2]]).games.max(1));
        }
        let pairings: Vec<[&str; 2]> = entrants.iter().map(|entrant| [entrant.name(); 2]).collect();
        let games =
            Games::new(&rival.pool, players.name(), rival.rules.name(), &pairings, format!("{index} {players:?}"));
        rival.games.insert(players, Games { runs, ..games });
    }
    rivals.iter().try_for_each(|rival| rival.pool.write_tables(&rival.folder))
}
