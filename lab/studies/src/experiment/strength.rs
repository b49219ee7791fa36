//! Which recipe makes the stronger network: a round robin between those that the cells have learned.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tafl_agents::{AgentSpec, Entrant, Network};
use tafl_analysis::{Elo, ratings_with_intervals};
use tafl_engine::Rules;
use tafl_jobs::Extent;
use tafl_records::{Error, Openings, Result, Span};
use tafl_reports::rounded;
use tafl_selfplay::{Plan, watch_match};
use xxhash_rust::xxh3::xxh3_64;

use super::standing::Standing;
use super::{CELLS, Cell};
use crate::difference::{Difference, Measure};
use crate::{Resources, learning, mean};

const FOLDER: &str = "strength";
const MAX_NETWORKS: usize = 64;
const OPENING_PLIES: usize = 4;

/// The table `[strength]` of an experiment's file.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Strength {
    /// Between every two networks.
    games: u64,
    agent: String,
    even_openings: bool,
}

impl Default for Strength {
    fn default() -> Strength {
        Strength { games: 100, agent: "neural:nodes=2000".to_owned(), even_openings: false }
    }
}

/// A row of `ratings.csv`: the networks of the cells that differ only in their seed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Rating {
    pub variant: String,
    pub recipe: Option<String>,
    pub label: String,
    pub networks: usize,
    pub elo: f64,
    pub ci_low: f64,
    pub ci_high: f64,
    /// Over the first row under the same rules.
    pub gain: Option<f64>,
    pub gain_ci_low: Option<f64>,
    pub gain_ci_high: Option<f64>,
}

/// A row of `networks.csv`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct RatedNetwork {
    pub cell: String,
    pub label: String,
    pub network: String,
    pub elo: f64,
    pub ci_low: f64,
    pub ci_high: f64,
}

#[derive(Default)]
pub(super) struct Strengths {
    pub ratings: Vec<Rating>,
    pub networks: Vec<RatedNetwork>,
    pub warnings: Vec<String>,
}

/// A network, by its cell's index and its own.
type Seat = (usize, usize);

/// The networks that these cells learn, for each set of rules that has two or more.
fn leagues(cells: &[Cell], is_entered: impl Fn(usize) -> bool) -> Vec<(&Rules, Vec<Seat>)> {
    let mut leagues = Vec::<(&Rules, Vec<Seat>)>::new();
    let mut seen = HashSet::new();
    for (index, cell) in cells.iter().enumerate().filter(|&(index, cell)| is_entered(index) && seen.insert(&cell.id)) {
        let Ok(study) = &cell.study else { continue };
        let seats = (0..study.networks_to_learn()).map(|network| (index, network));
        match leagues.iter_mut().find(|(rules, _)| **rules == study.rules) {
            Some((_, league)) => league.extend(seats),
            None => leagues.push((&study.rules, seats.collect())),
        }
    }
    leagues.retain(|(_, seats)| seats.len() > 1);
    leagues
}

/// The mean rating of some of a round robin's `entrants`.
fn group(label: &str, elos: &[Elo], entrants: usize) -> Measure {
    // Ratings average 0, so their errors offset each other, and a difference varies more than theirs would suggest.
    let scale = (entrants as f64 / (entrants - 1) as f64).sqrt() / elos.len() as f64;
    let margin = |reach: &dyn Fn(&Elo) -> f64| scale * elos.iter().map(|elo| reach(elo).powi(2)).sum::<f64>().sqrt();
    // No mean makes a missing bound into one.
    let open = |bound: f64| if bound.abs() < Elo::UNBOUNDED { bound } else { bound * f64::from(u16::MAX) };
    let by_network: Vec<f64> = elos.iter().map(|elo| elo.value).collect();
    Measure {
        source: label.to_owned(),
        value: mean(by_network.iter().copied()),
        chance: [margin(&|elo| elo.value - open(elo.low)), margin(&|elo| open(elo.high) - elo.value)],
        by_network,
    }
}

fn bounded(Difference { value, low, high }: Difference) -> [f64; 3] {
    [value, low, high].map(|elo| elo.clamp(-Elo::UNBOUNDED, Elo::UNBOUNDED))
}

impl Strength {
    pub fn agent(&self) -> Result<AgentSpec> {
        let fault = |cause: &dyn std::fmt::Display| Error::input("`strength.agent`", cause);
        let spec: AgentSpec = self.agent.parse().map_err(|error| fault(&error))?;
        if spec.needs_network() {
            Ok(spec)
        } else {
            Err(fault(&"give `neural` with no `net=`, such as \"neural:ms=2\""))
        }
    }

    pub fn check(&self, cells: &[Cell]) -> Result<()> {
        self.agent()?;
        let most = leagues(cells, |_| true).iter().map(|(_, seats)| seats.len()).max();
        let cause = match most {
            _ if !(1..=1_000_000).contains(&self.games) => "`games` is a number from 1 to 1000000".to_owned(),
            None => "no two networks are learned under the same rules; give `recipe` or `seed` more values".to_owned(),
            Some(most) if most > MAX_NETWORKS => {
                format!("{most} networks would meet, and a round robin may have {MAX_NETWORKS}")
            }
            Some(_) => return Ok(()),
        };
        Err(Error::input("`strength`", cause))
    }

    /// For each round robin, one of its cells and its games.
    pub fn sizes(&self, cells: &[Cell]) -> Vec<(usize, u64)> {
        let size = |seats: Vec<Seat>| {
            (seats[0].0, self.games.next_multiple_of(2) * (seats.len() * (seats.len() - 1) / 2) as u64)
        };
        leagues(cells, |_| true).into_iter().map(|(_, seats)| size(seats)).collect()
    }

    pub fn method(&self) -> String {
        format!(
            "Every two networks of the same rules played {} games as {}, in pairs from {OPENING_PLIES} random plies{} with the sides swapped. Ratings are Bradley-Terry's. A group's is the mean of its networks', and its 95% interval is the wider of that of the games and Student's over the networks.",
            self.games,
            self.agent,
            if self.even_openings { " that were then evened," } else { "" }
        )
    }

    /// Plays whatever the round robin lacks, and adds each network's rating.
    fn play(
        &self,
        rules: &Rules,
        seats: &[Seat],
        standing: &Standing,
        resources: &Resources,
        found: &mut Strengths,
    ) -> Result<Vec<Elo>> {
        let cells = &standing.experiment.cells;
        let file =
            |&(cell, network): &Seat| format!("{CELLS}/{}/{}/best.net", cells[cell].id, learning::folder_name(network));
        let entrant = |seat: &Seat| {
            let network = Arc::new(Network::load(&standing.out.join(file(seat)))?);
            let name = format!("{}{}net={}", self.agent, if self.agent.contains(':') { ',' } else { ':' }, file(seat));
            Ok(Entrant::prepare_with(&self.agent()?, rules, Some(network))?.renamed(&name))
        };
        let max_plies = cells[seats[0].0].study.as_ref().map_or(0, |study| study.max_plies);
        let mut plan = Plan::round_robin(rules, seats.iter().map(entrant).collect::<Result<_>>()?, self.games)
            .with_max_plies(max_plies)
            .with_openings(Openings::new(Span::new(OPENING_PLIES, OPENING_PLIES), self.even_openings));
        plan.threads = resources.threads;
        plan.stop = resources.job.stop_flag();
        let identity = serde_json::json!([plan.manifest().agents, self.even_openings, self.games]).to_string();
        let run = standing.out.join(FOLDER).join(format!("{:08x}", xxh3_64(identity.as_bytes()) as u32));
        resources.job.note(&format!("a round robin of {} networks, in {} games", seats.len(), plan.manifest().games));
        let progress = resources.job.begin("round robin", 0, Extent::Count(plan.manifest().games, "games"));
        let matches = watch_match(&plan, Some(&run), None, |_| progress.advance())?.matches;
        if 2 * matches.iter().filter(|(_, score)| score.dominant_side().is_some()).count() > matches.len() {
            let cure = if self.even_openings { "play more games" } else { "set even_openings = true under [strength]" };
            found.warnings.push(format!(
                "{}: in most pairs of games one side won both, which hides differences in strength; {cure}",
                rules.name()
            ));
        }
        let elos = ratings_with_intervals(seats.len(), &matches);
        found.networks.extend(seats.iter().zip(&elos).map(|(seat, elo)| RatedNetwork {
            cell: cells[seat.0].id.clone(),
            label: standing.labels[seat.0].clone(),
            network: file(seat),
            elo: rounded(elo.value),
            ci_low: rounded(elo.low),
            ci_high: rounded(elo.high),
        }));
        Ok(elos)
    }

    pub fn measure(&self, standing: &Standing, resources: &Resources) -> Result<Strengths> {
        let experiment = standing.experiment;
        let mut found = Strengths::default();
        let labels = experiment.labels(Some("seed"));
        let recipe = experiment.factors.iter().position(|name| name == "recipe");
        for (rules, seats) in leagues(&experiment.cells, |index| standing.outcomes[index].finished().is_some()) {
            let elos = self.play(rules, &seats, standing, resources, &mut found)?;
            let (mut first, mut seen): (Option<Measure>, _) = (None, HashSet::new());
            for &(cell, _) in seats.iter().filter(|(cell, _)| seen.insert(&labels[*cell])) {
                let members = seats.iter().zip(&elos).filter(|((other, _), _)| labels[*other] == labels[cell]);
                let own = group(&labels[cell], &members.map(|(_, elo)| *elo).collect::<Vec<_>>(), seats.len());
                let [elo, ci_low, ci_high] = bounded(own.bounds());
                let gain = first.as_ref().map(|first| bounded(Difference::of(&[(first, &own)], 0.0)));
                let [gain, gain_ci_low, gain_ci_high] = gain.map_or([None; 3], |gain| gain.map(Some));
                found.ratings.push(Rating {
                    variant: rules.name().to_owned(),
                    recipe: recipe.map(|factor| experiment.cells[cell].levels[factor].clone()),
                    label: labels[cell].clone(),
                    networks: own.by_network.len(),
                    elo,
                    ci_low,
                    ci_high,
                    gain,
                    gain_ci_low,
                    gain_ci_high,
                });
                first.get_or_insert(own);
            }
        }
        if found.ratings.iter().any(|rating| rating.networks < 2) {
            found.warnings.push(
                "a rating from one network cannot allow for the luck of learning; give `seed` three values or more"
                    .to_owned(),
            );
        }
        Ok(found)
    }
}
