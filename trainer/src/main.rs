//! The program `tafl-train`, to which `tafl` hands whatever needs libtorch.

mod device;
mod learn;
mod model;
mod recipe;
mod samples;
mod start;
mod targets;
mod train;

use std::process::ExitCode;

use clap::Parser;
use tafl_console::training::{Learn, Train};

/// Train tafl value networks with libtorch
#[derive(Parser)]
#[command(name = "tafl-train", version)]
enum Command {
    Train(Train),
    Learn(Learn),
}

fn main() -> ExitCode {
    let command = Command::parse();
    tafl_console::run(|| match command {
        Command::Train(flags) => train::run(&flags),
        Command::Learn(flags) => learn::run(&flags),
    })
}
