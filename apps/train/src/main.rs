//! The program `tafl-train`, to which `tafl` hands whatever needs libtorch.

mod commands;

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

/// Another release in the same place, as `pip install --upgrade` leaves, may load and then misbehave.
fn replaced_libtorch() -> Option<&'static str> {
    let (file, then) = option_env!("LIBTORCH_VERSION_FILE").zip(option_env!("LIBTORCH_VERSION_TEXT"))?;
    (std::fs::read_to_string(file).ok()?.replace(['\r', '\n'], "").trim() != then.trim()).then_some(file)
}

fn main() -> ExitCode {
    if let Some(file) = replaced_libtorch() {
        tafl_console::note(format_args!("{file} shows that libtorch has changed since the trainer was built"));
        return ExitCode::FAILURE;
    }
    let command = Command::parse();
    ExitCode::from(tafl_console::run(|job| match command {
        Command::Train(flags) => commands::train(flags, job),
        Command::Learn(flags) => commands::learn(flags, job),
    }))
}
