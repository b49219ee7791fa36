//! `tafl study`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use tafl_agents::AgentSpec;
use tafl_console::Answer;
use tafl_console::flags::{CapFlag, OpeningFlags, OutputFlag, VariantFlags, WorkFlags, positive};
use tafl_console::training::DeviceFlag;
use tafl_files::read_text;
use tafl_jobs::Job;
use tafl_lab::{Effort, Resources};
use tafl_records::{Error, Result, Span};
use tafl_reports::Page;
use tafl_trainer::Recipe;

use crate::start_flags::StartFlags;
use crate::trainer;

/// Say whether a variant is fair: learn it, play it at rising skill, and write a report
#[derive(Args)]
#[command(after_help = "Example:\n  tafl study --variant tablut --set king.armed=no --minutes 5 --out out/unarmed")]
pub struct Study {
    #[command(flatten)]
    variant: VariantFlags,
    /// The time for learning (60% of it) and playing together
    #[arg(long, default_value_t = Effort::default().minutes, value_parser = positive)]
    minutes: f64,
    /// The folder for the report, the tables, the runs and the networks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// `neural` for the whole ladder, `heuristic` to skip the learning, or any one agent with its options
    #[arg(long, default_value = "neural")]
    agent: AgentSpec,
    /// Play until each rung's interval reaches at most this far to either side, however long that takes
    #[arg(long, value_name = "SHARE")]
    precision: Option<f64>,
    /// Play this many games at each rung, however long that takes
    #[arg(long)]
    games: Option<u64>,
    /// The search of the deep rungs
    #[arg(long, default_value_t = Effort::default().nodes)]
    nodes: u64,
    /// How many networks to learn, from different seeds; with 0, the built-in one plays as it is
    #[arg(long, default_value_t = Effort::default().networks)]
    networks: u32,
    /// Learn each network for this many generations, however long they take
    #[arg(long)]
    generations: Option<u32>,
    #[command(flatten)]
    start: StartFlags,
    /// Learn by this recipe; without --from, from nothing
    #[arg(long, value_name = "FILE")]
    recipe: Option<PathBuf>,
    #[command(flatten)]
    openings: OpeningFlags,
    #[command(flatten)]
    device: DeviceFlag,
    #[command(flatten)]
    cap: CapFlag,
    #[command(flatten)]
    work: WorkFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Study {
    pub fn run(self, command: &str, job: &Job) -> Result<Answer> {
        let rules = self.variant.rules()?;
        let Study { minutes, games, precision, nodes, networks, .. } = &self;
        Recipe::load(self.recipe.as_deref())?;
        let study = tafl_lab::Study {
            agent: self.agent.text().to_owned(),
            seed: self.work.seed,
            max_plies: self.cap.max_plies(),
            from_nothing: self.start.from_nothing,
            from: self.start.checked()?,
            probes_depth: true,
            peers: None,
            recipe: self.recipe.as_deref().map(read_text).transpose()?,
            effort: Effort {
                minutes: *minutes,
                games: *games,
                precision: *precision,
                nodes: *nodes,
                networks: *networks,
                generations: self.generations,
            },
            openings: self.openings.read(&rules, Span::new(0, 0))?,
            rules,
        };
        study.effort.check().map_err(|(name, cause)| Error::input(format_args!("--{name}"), cause))?;
        match study.networks_to_learn() {
            0 if self.recipe.is_some() || study.from_nothing || study.from.is_some() => {
                let flag = match () {
                    () if study.from_nothing => "--from-nothing",
                    () if study.from.is_some() => "--from",
                    () => "--recipe",
                };
                return Err(Error::input(
                    flag,
                    "with this --agent or --networks, the study learns nothing; leave it out",
                ));
            }
            0 => drop(crate::agents::prepare(&self.agent, &study.rules)?),
            _ => drop(trainer::find(job)?),
        }
        let usual = Effort::default();
        let idle = [
            ("--nodes", *nodes != usual.nodes && !study.has_ladder()),
            ("--generations", self.generations.is_some() && study.networks_to_learn() == 0),
            ("--networks", *networks != usual.networks && !self.agent.needs_network()),
        ];
        tafl_console::warn(
            idle.iter().filter(|flag| flag.1).map(|(flag, _)| format!("{flag} does nothing with this --agent")),
        );
        let resources = Resources {
            threads: self.work.threads(),
            job,
            command,
            learn: &|training| trainer::learn(training, self.device, job),
        };
        let (summary, pool) = study.run(&self.out, &resources)?;
        tafl_console::warn(&summary.key_warnings);
        let mut json = json!(summary);
        (json["win_rates"], json["out"]) = (json!(pool.win_rates()), json!(self.out.to_string_lossy()));
        let more = match summary.other_warnings().len() {
            0 => String::new(),
            count => format!(", with {count} more to bear in mind,"),
        };
        self.output.answer(json, format_args!("{summary}The report{more} is {}", self.out.join(Page::FILE).display()))
    }
}
