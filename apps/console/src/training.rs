//! The flags of `train` and `learn`, which `tafl` checks and `tafl-train` acts on.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use crate::flags::{OutputFlag, VariantFlags, WorkFlags, positive};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum DeviceName {
    /// A GPU if there is one, else the CPU
    Auto,
    Cpu,
    Cuda,
    Mps,
}

#[derive(Args, Clone, Copy, Debug)]
pub struct DeviceFlag {
    /// Where libtorch works
    #[arg(long = "device", id = "device", value_enum, default_value_t = DeviceName::Auto)]
    pub name: DeviceName,
}

/// The flag as it is typed.
impl std::fmt::Display for DeviceFlag {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "--device={}", self.name.to_possible_value().unwrap_or_default().get_name())
    }
}

#[derive(Args, Debug)]
pub struct FittingFlags {
    /// A TOML file that changes the default recipe
    #[arg(long, value_name = "FILE")]
    pub recipe: Option<PathBuf>,
    /// Start from this network, or from the built-in one of this preset
    #[arg(long, value_name = "NET")]
    pub from: Option<PathBuf>,
    #[command(flatten)]
    pub device: DeviceFlag,
    #[command(flatten)]
    pub work: WorkFlags,
    #[command(flatten)]
    pub output: OutputFlag,
}

/// Fit a network to recorded games
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  tafl train out/run --out my.net")]
pub struct Train {
    /// Runs of one variant, or folders of `learn`
    #[arg(required = true, value_name = "RUN")]
    pub runs: Vec<PathBuf>,
    /// The network file to write
    #[arg(long, value_name = "NET")]
    pub out: PathBuf,
    /// How often to go through the games
    #[arg(long, default_value_t = 8, value_parser = value_parser!(u32).range(1..=10_000))]
    pub epochs: u32,
    #[command(flatten)]
    pub fitting: FittingFlags,
}

/// Learn a variant by self-play and training in a loop
#[derive(Args, Debug)]
#[command(after_help = "Example:\n  tafl learn --variant tablut --minutes 5 --out out/tablut")]
pub struct Learn {
    #[command(flatten)]
    pub variant: VariantFlags,
    /// Learn until the folder holds this many minutes of work
    #[arg(long, default_value_t = 5.0, value_parser = positive)]
    pub minutes: f64,
    /// Learn until the folder holds this many generations, however long they take
    #[arg(long, conflicts_with = "minutes", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub generations: Option<u32>,
    /// The folder for best.net, progress.csv and the checkpoint
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Keep every game with its scores and best moves, for `tafl train`: about 20 MB a million positions
    #[arg(long)]
    pub keep_positions: bool,
    /// Learn gently, which suits a --from network that knows a like game; a --recipe overrules it
    #[arg(long, requires = "from")]
    pub polish: bool,
    /// Play no matches, and keep the last generation
    #[arg(long)]
    pub no_matches: bool,
    /// Stop when standard input closes, and leave warnings to the caller
    #[arg(long, hide = true)]
    pub for_study: bool,
    #[command(flatten)]
    pub fitting: FittingFlags,
}
