//! The forms of `tafl solve` that keep a proof on disk, check it, estimate its size, or learn a guide to it.

use std::ffi::OsString;
use std::path::Path;
use std::time::Instant;

use serde_json::json;
use tafl_console::Answer;
use tafl_jobs::Job;
use tafl_lab::{Slurm, Stage};
use tafl_proofs::{Checked, Claim, PROOF, StoredProof};
use tafl_records::Result;
use tafl_solving::{Effort, ProofGuide, Solving, Standing};

use super::Solve;
use crate::output::strings;
use crate::slurm_flags::without_slurm_and;

/// How long the first job on Slurm has, to find positions to share out.
const SPLITTING_SECONDS: f64 = 120.0;
const USUAL_LEARNING_SECONDS: f64 = 300.0;
const USUAL_SLURM_SECONDS: f64 = 3600.0;

fn describe(standing: &Standing, claim: &Claim, solving: &Solving, out: &Path) -> Result<String> {
    let Standing { parts, positions, open_positions, .. } = standing;
    let out = out.display();
    let size = format!("Parts proved: {parts}. Positions in them: {positions}.");
    let other_side = format!("--winner {} tries the other side, in another folder.", !claim.winner);
    Ok(match (standing.plies, standing.hardest_score) {
        (Some(plies), _) => {
            let out = crate::output::shell_word(out.to_string());
            format!("Proved: {claim}, within {plies} plies.\n{size}\n`tafl solve --check {out}` verifies it.")
        }
        _ if solving.shard.is_some() => {
            format!("This shard has stopped. {size}\nThe command without --shard gathers them.")
        }
        _ if standing.is_stuck => format!(
            "Not proved that {claim}, and nothing is left to try within {} plies. That disproves nothing.\n\
             A larger --max-plies may help, up to any quiet limit, or more --nodes in another folder. {other_side}",
            solving.max_plies.min(claim.max_plies()?)
        ),
        _ if standing.expected_nodes.is_some() => format!(
            "Not yet proved that {claim}.\n{size} Open positions: {open_positions}.\n\
             It has searched about {} nodes, and the guide foresees {} more. The same command carries on.",
            roughly(standing.nodes as f64),
            roughly(standing.expected_nodes.unwrap_or_default())
        ),
        (_, None) => {
            format!("Not yet proved that {claim}: time ran out in the first position. Give it more --seconds.")
        }
        (_, Some(score)) => format!(
            "Not yet proved that {claim}.\n{size} Open positions: {open_positions}.\n\
             In the hardest line left, the engine gives that side a score of {:.1}%. The same command carries on. {}",
            100.0 * score,
            if score < 0.5 { &other_side } else { "" }
        ),
    })
}

/// A count to its first digit, such as `30 thousand`.
fn roughly(count: f64) -> String {
    let unit = 10_f64.powf(count.max(1.0).log10().floor());
    let count = (count / unit).round() * unit;
    if count >= 1e15 {
        return format!("{count:.0e}");
    }
    let names = [(1e12, " trillion"), (1e9, " billion"), (1e6, " million"), (1e3, " thousand")];
    let (size, name) = names.into_iter().find(|&(size, _)| count >= size).unwrap_or((1.0, ""));
    format!("{:.0}{name}", count / size)
}

impl Solve {
    fn solving(&self) -> Result<Solving> {
        let game = self.position.game()?;
        let guide = self.guide.as_ref().map(|path| ProofGuide::load(path, game.rules(), self.winner)).transpose()?;
        Ok(Solving {
            winner: guide.as_ref().map(|guide| guide.winner).or(self.winner),
            effort: Effort {
                network: self.network(game.rules())?,
                guide,
                nodes: self.nodes,
                megabytes: self.megabytes as usize,
            },
            game,
            max_plies: self.max_plies.map_or(tafl_agents::Solver::MAX_PLIES, usize::from),
            seconds: self.seconds,
            threads: self.work.threads(),
            shard: self.shard,
        })
    }

    pub(super) fn prove(&self, out: &Path, arguments: &[OsString], job: &Job) -> Result<Answer> {
        let (solving, started) = (self.solving()?, Instant::now());
        if let Some(slurm) = self.slurm.read(self.work.threads_given())?.filter(|_| !out.join(PROOF).exists()) {
            return self.submit(&slurm, &solving, out, arguments);
        }
        let standing = solving.run(out, job)?;
        // The line needs the index, and the proof does not.
        let line = standing.plies.and_then(|_| StoredProof::open(out).and_then(|proof| proof.line()).ok());
        let mut json = json!(standing);
        json["winner"] = json!(standing.plies.map(|_| standing.claimed_winner));
        json["line"] = json!(line.map(strings));
        json["is_shortest"] = json!(standing.plies.map(|_| false));
        json["plies_ruled_out"] = json!(0);
        json["seconds"] = json!(started.elapsed().as_secs_f64());
        json["out"] = json!(out.display().to_string());
        self.output.answer(json, describe(&standing, &Claim::read(out)?, &solving, out)?)
    }

    /// One job splits the proof, an array works on the pieces, and a last job gathers them.
    fn submit(&self, slurm: &Slurm, solving: &Solving, out: &Path, arguments: &[OsString]) -> Result<Answer> {
        let seconds = self.seconds.unwrap_or(USUAL_SLURM_SECONDS);
        let stage = |name, seconds, tasks| Stage { name, seconds, tasks };
        let short = seconds.min(SPLITTING_SECONDS);
        let stages = [
            stage("split", short, None),
            stage("shards", seconds, Some(self.jobs.into())),
            stage("gather", short, None),
        ];
        let words = without_slurm_and(arguments, &["--seconds", "--jobs"])?;
        let (json, text) =
            slurm.submit_stages(&words, &stages, out, || solving.claim(&solving.folder(out)?).map(drop))?;
        self.output.answer(json, text)
    }

    pub(super) fn check(&self, folder: &Path, job: &Job) -> Result<Answer> {
        let claim = Claim::read(folder)?;
        let Checked { winner, plies, positions, parts } = tafl_proofs::check(folder, self.work.threads(), job)?;
        self.output.answer(
            json!({ "winner": winner, "plies": plies, "positions": positions, "parts": parts }),
            format_args!(
                "The proof holds: {claim}, within {plies} plies. Every reply was tried in {positions} positions."
            ),
        )
    }

    pub(super) fn learn(&self, path: &Path, job: &Job) -> Result<Answer> {
        let seconds = self.seconds.unwrap_or(USUAL_LEARNING_SECONDS);
        let learned = tafl_solving::learn(&self.solving()?, path, seconds, self.work.seed, job)?;
        let winner = learned.claimed_winner;
        let next = match learned.is_hopeful {
            true => {
                format!("Add --guide {} to --out or --estimate.", crate::output::shell_word(path.display().to_string()))
            }
            false => {
                format!("It sees no way to such a win. --winner {} tries the other side, in another file.", !winner)
            }
        };
        let positions = roughly(learned.positions as f64);
        let text =
            format!("The guide to a win for the {winner} has just learned from about {positions} positions.\n{next}");
        self.output.answer(json!(learned), text)
    }

    pub(super) fn estimate(&self, samples: u32, job: &Job) -> Result<Answer> {
        let solving = self.solving()?;
        let estimate = tafl_solving::estimate(&solving, samples.into(), self.work.seed, job)?;
        let winner = estimate.claimed_winner;
        let samples = estimate.samples;
        let unproved = estimate.unproved_samples;
        let doubt = if unproved > 0 {
            format!("\nBut {unproved} of them reached no proof, so there may be no such win.")
        } else {
            String::new()
        };
        let text = match (estimate.positions, estimate.median_positions, estimate.largest_share) {
            (Some(mean), Some(median), share) => format!(
                "A proof of the {winner}' win would have about {} positions. That is a mean over random lines, of which it followed {samples}.\n\
                 Their median is {}. One line gave {:.0}% of their sum; a large share makes the mean unsure. {doubt}",
                roughly(mean),
                roughly(median),
                100.0 * share.unwrap_or(0.0)
            ),
            _ if samples == 0 => "Time ran out in the first line. Give it more --seconds.".to_owned(),
            _ => format!("None of {samples} random lines reached a proof of the {winner}' win."),
        };
        self.output.answer(json!(estimate), text)
    }
}

#[test]
fn a_count_is_rounded_before_it_is_named() {
    assert_eq!([7.0, 34_000.0, 960_000.0, 4.4e9].map(roughly), ["7", "30 thousand", "1 million", "4 billion"]);
}
