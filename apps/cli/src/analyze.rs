//! `tafl analyze`.

use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use serde_json::json;
use tafl_console::Answer;
use tafl_console::flags::OutputFlag;
use tafl_files::{Folder, as_text, to_csv};
use tafl_jobs::{Extent, Job};
use tafl_lab::StoredStudy;
use tafl_records::{Error, Result, Run};
use tafl_reports::{Options, Page, Pool, RatingBand, score_text};

/// Write a report, and the tables of win rates, game lengths, endings and openings
#[derive(Args)]
#[command(after_help = "Example:\n  tafl analyze out/shard-0 out/shard-1 --out out/tables")]
pub struct Analyze {
    /// Runs, the shards of one, or studies' folders
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
    /// The folder for the tables
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// List openings up to this many plies
    #[arg(long, default_value_t = Options::default().opening_depth as u8, value_parser = value_parser!(u8).range(1..=Options::MAX_OPENING_DEPTH as i64))]
    opening_depth: u8,
    /// Past the first move, list only openings seen at least this often
    #[arg(long, default_value_t = Options::default().min_games)]
    min_games: u64,
    /// Also split imported games at these ratings of the weaker player, as in 1600,1800
    #[arg(long, value_name = "RATINGS", value_delimiter = ',')]
    by_rating: Vec<u32>,
    #[command(flatten)]
    output: OutputFlag,
}

impl Analyze {
    pub fn run(self, command: &str, job: &Job) -> Result<Answer> {
        let sources = self.runs.iter().map(|path| open(path)).collect::<Result<Vec<_>>>()?;
        let runs = || sources.iter().flat_map(|(runs, _)| runs);
        if StoredStudy::is_at(&self.out) {
            return Err(Error::input(self.out.display(), "this folder holds a study's tables; choose another --out"));
        }
        if !self.by_rating.is_empty() && runs().all(|run| run.manifest().details.is_none()) {
            return Err(Error::input("--by-rating", "these runs have no ratings; import files that give them"));
        }
        let folder = Folder::claim(&self.out, Pool::MARKER)?;
        let mut options = Options::default();
        options.opening_depth = self.opening_depth.into();
        options.min_games = self.min_games;
        let mut pool = Pool::new(options);
        pool.split_by_rating(&self.by_rating);
        let progress =
            job.begin("reading", 0, Extent::Count(runs().map(|run| run.manifest().games_in_shard()).sum(), "games"));
        for (runs, study) in &sources {
            // Two studies call their networks by the same names.
            let rename =
                |agent: &str| study.as_ref().map_or_else(|| agent.to_owned(), |study| study.name_from_outside(agent));
            runs.iter()
                .try_for_each(|run| pool.add_run_renaming(run, rename, || job.check().map(|()| progress.advance())))?;
        }
        drop(progress);
        pool.write_tables(&folder)?;
        let provenance = pool.provenance(command);
        folder.write(Page::FILE, pool.report(&provenance))?;
        let bands = pool.rating_bands();
        write_bands(&folder, &bands)?;
        let by_rating: String = bands.iter().map(describe).collect();
        tafl_console::warn(pool.warnings());
        let mut json = json!(provenance);
        json["out"] = json!(self.out.to_string_lossy());
        json["win_rates"] = json!(pool.win_rates());
        json["by_rating"] = json!(bands);
        json["warnings"] = json!(pool.warnings());
        let text = format!("{pool}{by_rating}The tables and {} are in {}", Page::FILE, self.out.display());
        self.output.answer(json, text)
    }
}

/// The runs in a folder, and the study that they belong to if there is one.
fn open(path: &Path) -> Result<(Vec<Run>, Option<StoredStudy>)> {
    if StoredStudy::is_at(path) {
        let study = StoredStudy::open(path)?;
        return Ok((study.runs()?, Some(study)));
    }
    Ok((vec![Run::open(path)?], None))
}

/// An earlier table is emptied, so that it is not taken for one of these runs.
fn write_bands(folder: &Folder, bands: &[RatingBand]) -> Result<()> {
    const TABLE: &str = "by_rating.csv";
    let mut rows = bands.to_vec();
    rows.iter_mut().for_each(|row| row.variant = as_text(&row.variant).into_owned());
    if !rows.is_empty() || folder.file(TABLE).exists() {
        folder.write(TABLE, to_csv(rows)?)?;
    }
    Ok(())
}

fn describe(band: &RatingBand) -> String {
    let score = score_text([band.defender_score, band.ci_low, band.ci_high]);
    format!("{}, {}: {} games, defenders' score {score}\n", band.variant, band.ratings, band.games)
}
