//! The program `tafl`: flags in, text out.

mod analyze;
mod bench;
mod book;
mod engine;
mod experiment;
mod export;
mod import;
mod inspect;
mod matches;
mod search;
mod selfplay;
mod serve;
mod solve;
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
    Experiment(experiment::Experiment),
    Selfplay(selfplay::Selfplay),
    Analyze(analyze::Analyze),
    Match(matches::Match),
    Train(training::Train),
    Learn(training::Learn),
    /// Make, read and export opening books
    #[command(subcommand, after_help = "Example:\n  tafl book show brandubh --tree")]
    Book(book::Command),
    Import(import::Import),
    Export(export::Export),
    Search(search::Search),
    Solve(solve::Solve),
    Show(inspect::Show),
    Perft(inspect::Perft),
    Variants(inspect::Variants),
    Serve(serve::Serve),
    Engine(engine::Engine),
    Bench(bench::Bench),
}

fn main() -> ExitCode {
    let command = Command::parse();
    tafl_console::run(|| match command {
        Command::Study(command) => command.run(),
        Command::Experiment(command) => command.run(),
        Command::Book(command) => command.run(),
        Command::Solve(command) => command.run(),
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
        Command::Serve(command) => command.run(),
        Command::Engine(command) => command.run(),
        Command::Bench(command) => command.run(),
    })
}
