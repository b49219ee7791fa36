//! Reading an experiment's file.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use tafl_agents::AgentSpec;
use tafl_engine::{Rules, RulesBuilder};
use tafl_evaluation::is_won_otherwise;
use tafl_files::{read_text, read_toml};
use tafl_records::{Error, MAX_PLIES, Result, Span, load_rules};
use tafl_trainer::Recipe;
use toml::{Table, Value};

use super::grid::{Design, MAX_CELLS};
use super::strength::Strength;
use super::{Cell, Experiment, FORMAT, identity};
use crate::study::Peers;
use crate::{Effort, Study};

const FILE_FORMAT: u32 = 1;
const DEFAULT_GAMES: u64 = 400;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: Option<u32>,
    minutes: Option<f64>,
    games: Option<u64>,
    precision: Option<f64>,
    nodes: Option<u64>,
    networks: Option<u32>,
    generations: Option<u32>,
    max_plies: Option<usize>,
    opening_plies: Option<Span>,
    #[serde(default)]
    from_nothing: bool,
    #[serde(default)]
    design: Design,
    strength: Option<Strength>,
    grid: Table,
}

/// What one level of a factor does to a cell.
enum Setting {
    Variant(Rules),
    Key(String, String),
    Agent(String),
    Recipe(String),
    Seed(u64),
}

struct Factor {
    name: String,
    levels: Vec<(String, Setting)>,
}

fn label(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Files are named from the experiment's own folder.
fn setting(key: &str, value: &Value, folder: &Path) -> Result<Setting> {
    let text = || value.as_str().ok_or_else(|| Error::Input(format!("{value} should be in quotes")));
    Ok(match key {
        "variant" => {
            let file = Some(folder.join(text()?)).filter(|file| file.is_file());
            Setting::Variant(load_rules(&file.unwrap_or(PathBuf::from(text()?)).to_string_lossy(), &[])?)
        }
        "agent" => Setting::Agent(text()?.parse::<AgentSpec>()?.text().to_owned()),
        "recipe" if text()? == "default" => Setting::Recipe(String::new()),
        "recipe" => {
            Recipe::load(Some(&folder.join(text()?)))?;
            Setting::Recipe(read_text(&folder.join(text()?))?)
        }
        "seed" => Setting::Seed(
            value
                .as_integer()
                .and_then(|seed| seed.try_into().ok())
                .ok_or_else(|| Error::Input(format!("{value} is not a whole number from 0")))?,
        ),
        "minutes" | "games" | "precision" | "nodes" | "networks" | "generations" | "max_plies" | "opening_plies"
        | "from_nothing" | "design" => {
            return Err(Error::Input("this is the same for every cell; move it above `[grid]`".to_owned()));
        }
        _ => {
            RulesBuilder::default().set(key, &value.to_string())?;
            Setting::Key(key.to_owned(), value.to_string())
        }
    })
}

fn add_factors(prefix: &str, table: &Table, folder: &Path, factors: &mut Vec<Factor>) -> Result<()> {
    for (key, value) in table {
        let name = format!("{prefix}{key}");
        let (key, values): (&str, Vec<(String, &Value)>) = match value {
            Value::Table(setups) if name == "setup" => {
                ("board", setups.iter().map(|(name, board)| (name.clone(), board)).collect())
            }
            Value::Table(table) => {
                add_factors(&format!("{name}."), table, folder, factors)?;
                continue;
            }
            Value::Array(values) => (&name, values.iter().map(|value| (label(value), value)).collect()),
            value => (&name, vec![(label(value), value)]),
        };
        let fault = |cause: &dyn std::fmt::Display| Error::input(format_args!("`grid.{name}`"), cause);
        if values.is_empty() || values.len() > MAX_CELLS {
            return Err(fault(&format!("give from 1 to {MAX_CELLS} values")));
        }
        let mut levels: Vec<(String, Setting)> = Vec::new();
        for (label, value) in values {
            if levels.iter().any(|level| level.0 == label) {
                return Err(fault(&format!("{label} is given twice")));
            }
            levels.push((label, setting(key, value, folder).map_err(|error| fault(&error))?));
        }
        factors.push(Factor { name, levels });
    }
    Ok(())
}

impl File {
    fn template(&self, rules: &Rules) -> Result<Study> {
        let (mut study, usual) = (Study::new(rules), Effort::default());
        study.effort = Effort {
            minutes: self.minutes.unwrap_or(usual.minutes),
            games: self.games.or(self.precision.is_none().then_some(DEFAULT_GAMES)),
            precision: self.precision,
            nodes: self.nodes.unwrap_or(usual.nodes),
            networks: self.networks.unwrap_or(usual.networks),
            generations: self.generations,
        };
        study.effort.check().map_err(|(key, cause)| Error::input(format_args!("`{key}`"), cause))?;
        study.max_plies = self.max_plies.unwrap_or(study.max_plies);
        study.from_nothing = self.from_nothing;
        study.openings.plies = self.opening_plies.unwrap_or(study.openings.plies);
        if !(1..=MAX_PLIES).contains(&study.max_plies) {
            return Err(Error::input("`max_plies`", format_args!("give a number from 1 to {MAX_PLIES}")));
        }
        Ok(study)
    }
}

/// The study of these levels, and its folder's name.
fn study(template: &Study, levels: &[&(String, Setting)], names: &[String]) -> Result<(Study, String)> {
    let mut study = template.clone();
    let mut builder = RulesBuilder::default();
    for ((label, setting), factor) in levels.iter().zip(names) {
        match setting {
            Setting::Variant(rules) => builder = rules.to_builder(),
            Setting::Key(key, value) => {
                builder.set(key, value)?;
                builder.rename(&format!("{} {factor}={label}", builder.name()));
            }
            Setting::Agent(agent) => study.agent.clone_from(agent),
            Setting::Recipe(recipe) => study.recipe = Some(recipe.clone()),
            Setting::Seed(seed) => study.seed = *seed,
        }
    }
    study.rules = builder.build()?;
    if study.networks_to_learn() == 0 {
        study.recipe = None;
        study.from_nothing = false;
    }
    identity::new_id(&study).map(|id| (study, id))
}

/// Has the cells of one variant start from one network, and learn at one rate.
fn make_peers(cells: &mut [Cell]) {
    let mut studies: Vec<&mut Study> = cells.iter_mut().filter_map(|cell| cell.study.as_mut().ok()).collect();
    let Some(baseline) = studies.first().map(|study| study.rules.clone()) else { return };
    let are_other_games = studies.iter().any(|study| is_won_otherwise(&study.rules, &baseline));
    let peers = Peers { are_other_games, baseline };
    studies.iter_mut().for_each(|study| study.peers = Some(peers.clone()));
}

impl Experiment {
    /// Reads and checks a file. A value that is wrong in itself is an error; values that are wrong
    /// only together make a cell that fails. Cells find their earlier work in `out`.
    pub fn load(path: &Path, out: &Path) -> Result<Experiment> {
        let file: File = read_toml(path, FILE_FORMAT)?;
        let mut factors = Vec::new();
        let in_file = |error| Error::input(path.display(), error);
        add_factors("", &file.grid, path.parent().unwrap_or(Path::new("")), &mut factors).map_err(in_file)?;
        factors.sort_by_key(|factor| factor.name != "variant");
        let Some((_, Setting::Variant(rules))) = factors.first().map(|factor| &factor.levels[0]) else {
            return Err(Error::input(path.display(), "`grid` needs a `variant`, such as variant = [\"tablut\"]"));
        };
        let template = file.template(rules).map_err(in_file)?;
        let sizes: Vec<(&str, usize)> =
            factors.iter().map(|factor| (factor.name.as_str(), factor.levels.len())).collect();
        let rows = file.design.lay_out(&sizes).map_err(|cause| Error::input(path.display(), cause))?;
        let names: Vec<String> = factors.iter().map(|factor| factor.name.clone()).collect();
        let cell = |row: Vec<usize>| {
            let levels: Vec<_> = factors.iter().zip(row).map(|(factor, level)| &factor.levels[level]).collect();
            let study = study(&template, &levels, &names).map_err(|error| error.to_string());
            Cell {
                id: study.as_ref().map_or(String::new(), |(_, id)| id.clone()),
                levels: levels.iter().map(|level| level.0.clone()).collect(),
                study: study.map(|(study, _)| study),
            }
        };
        let mut cells: Vec<Cell> = rows.into_iter().map(cell).collect();
        // The variant is the first factor, so its cells stand together.
        cells.chunk_by_mut(|a, b| a.levels[0] == b.levels[0]).for_each(make_peers);
        identity::adopt_folders(&mut cells, out);
        file.strength.iter().try_for_each(|strength| strength.check(&cells)).map_err(in_file)?;
        Ok(Experiment {
            format: FORMAT,
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            command: String::new(),
            threads: 1,
            design: file.design,
            strength: file.strength,
            factors: names,
            cells,
        })
    }
}
