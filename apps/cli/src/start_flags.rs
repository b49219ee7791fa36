//! The flags by which `study`, `compare` and `rebalance` choose where learning starts.

use std::path::PathBuf;

use clap::Args;
use tafl_records::Result;

#[derive(Args)]
pub struct StartFlags {
    /// Start learning from this preset's network, or this network file [default: the nearest built-in one]
    #[arg(long, value_name = "PRESET|FILE", conflicts_with = "from_nothing")]
    from: Option<PathBuf>,
    /// Start from networks that know nothing
    #[arg(long)]
    pub from_nothing: bool,
}

impl StartFlags {
    /// `--from`, once it is seen to name a network.
    pub fn checked(&self) -> Result<Option<PathBuf>> {
        self.from.as_deref().map(tafl_trainer::start::named).transpose()?;
        Ok(self.from.clone())
    }
}
