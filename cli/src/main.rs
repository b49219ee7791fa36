//! The program `tafl`: flags in, text out.

mod analyze;
mod bench;
mod engine;
mod export;
mod import;
mod inspect;
mod matches;
mod search;
mod selfplay;
mod study;
mod trainer;

use std::process::ExitCode;

use clap::Parser;
use tafl_console::training;

/// Study tafl (hnefatafl) variants by self-play
#[derive(Parser)]
#[command(name = "tafl", version)]
enum Command {
    Study(study::Study),
    Selfplay(selfplay::Selfplay),
    Analyze(analyze::Analyze),
    Match(matches::Match),
    Train(training::Train),
    Learn(training::Learn),
    Import(import::Import),
    Export(export::Export),
    Search(search::Search),
    Show(inspect::Show),
    Perft(inspect::Perft),
    Variants(inspect::Variants),
    Engine(engine::Engine),
    Bench(bench::Bench),
}

fn main() -> ExitCode {
    let command = Command::parse();
    tafl_console::run(|| match command {
        Command::Study(command) => command.run(),
        Command::Selfplay(command) => command.run(),
        Command::Analyze(command) => command.run(),
        Command::Match(command) => command.run(),
        Command::Train(_) | Command::Learn(_) => trainer::hand_over(),
        Command::Import(command) => command.run(),
        Command::Export(command) => command.run(),
        Command::Search(command) => command.run(),
        Command::Show(command) => command.run(),
        Command::Perft(command) => command.run(),
        Command::Variants(command) => command.run(),
        Command::Engine(command) => command.run(),
        Command::Bench(command) => command.run(),
    })
}
