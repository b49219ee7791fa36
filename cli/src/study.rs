//! `tafl study`.

use std::path::{Path, PathBuf};
use std::process::Stdio;

use clap::{Args, ValueEnum};
use tafl_console::flags::{CapFlag, OutputFlag, VariantFlags, WorkFlags, minutes};
use tafl_console::training::DeviceName;
use tafl_records::Result;

use crate::{analyze, trainer};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Strongest {
    /// Learn the variant, and play the network too
    Neural,
    /// Skip the learning
    Heuristic,
}

/// Learn a variant, play it at several levels of skill, and write the tables
#[derive(Args)]
#[command(after_help = "Example:\n  tafl study --variant tablut --set king.armed=no --minutes 5 --out out/unarmed")]
pub struct Study {
    #[command(flatten)]
    variant: VariantFlags,
    /// The time for learning and playing together
    #[arg(long, default_value_t = 5.0, value_parser = minutes)]
    minutes: f64,
    /// The folder for the tables, the runs and the network
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The strongest kind of agent to play
    #[arg(long, value_enum, default_value_t = Strongest::Neural)]
    agent: Strongest,
    /// Where libtorch works
    #[arg(long, value_enum, default_value_t = DeviceName::Auto)]
    device: DeviceName,
    #[command(flatten)]
    cap: CapFlag,
    #[command(flatten)]
    work: WorkFlags,
    #[command(flatten)]
    output: OutputFlag,
}

impl Study {
    pub fn run(self) -> Result<()> {
        let mut study = tafl_selfplay::Study::new(&self.variant.rules()?, self.minutes);
        (study.seed, study.threads, study.max_plies) = (self.work.seed, self.work.threads(), self.cap.max_plies());
        let pool = match self.agent {
            Strongest::Heuristic => study.run(&self.out, None)?,
            Strongest::Neural => {
                let trainer = trainer::find()?;
                study.run(&self.out, Some(&|folder, minutes| self.learn(&trainer, folder, minutes)))?
            }
        };
        analyze::report(&pool, &self.out, self.output)
    }

    fn learn(&self, trainer: &Path, folder: &Path, minutes: f64) -> Result<PathBuf> {
        let device = self.device.to_possible_value().unwrap_or_default();
        let mut command = trainer::command(trainer);
        command.args(["learn", "--for-study", "--device", device.get_name()]).arg("--out").arg(folder);
        command
            .arg(format!("--variant={}", self.variant.variant))
            .args(self.variant.set.iter().map(|set| format!("--set={set}")));
        command.args([
            format!("--minutes={minutes}"),
            format!("--seed={}", self.work.seed),
            format!("--threads={}", self.work.threads()),
        ]);
        // The trainer stops when this pipe closes, so it does not outlive a study that is killed.
        let status = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().and_then(|mut child| {
            let _lifeline = child.stdin.take();
            child.wait()
        });
        trainer::exit_unless_successful(status)?;
        Ok(folder.join("best.net"))
    }
}
