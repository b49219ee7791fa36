//! The program `tafl`: flags in, text out.

mod agents;
mod analyze;
mod bench;
mod book;
mod compare;
mod completions;
mod engine;
mod experiment;
mod export;
mod import;
mod matches;
mod output;
mod perft;
mod play_flags;
mod search;
mod selfplay;
mod serve;
mod show;
mod solve;
mod start_flags;
mod study;
mod trainer;
mod variants;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use tafl_console::training;

/// Study tafl (hnefatafl) variants by self-play
#[derive(Parser)]
#[command(name = "tafl", version, after_help = "Example:\n  tafl study --variant tablut --out out/tablut")]
enum Command {
    Study(study::Study),
    Compare(compare::Compare),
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
    Show(show::Show),
    Perft(perft::Perft),
    Variants(variants::Variants),
    Serve(serve::Serve),
    Engine(engine::Engine),
    Bench(bench::Bench),
    InstallTrainer(trainer::InstallTrainer),
    Completions(completions::Completions),
}

fn main() -> ExitCode {
    let command = Command::parse();
    tafl_console::run(|job| match command {
        Command::Study(command) => command.run(job),
        Command::Compare(command) => command.run(job),
        Command::Experiment(command) => command.run(job),
        Command::Book(command) => command.run(job),
        Command::Solve(command) => command.run(job),
        Command::Selfplay(command) => command.run(job),
        Command::Analyze(command) => command.run(job),
        Command::Match(command) => command.run(job),
        Command::Train(_) | Command::Learn(_) => trainer::hand_over(job),
        Command::Import(command) => command.run(job),
        Command::Export(command) => command.run(job),
        Command::Search(command) => command.run(job),
        Command::Show(command) => command.run(),
        Command::Perft(command) => command.run(),
        Command::Variants(command) => command.run(),
        Command::Serve(command) => command.run(job),
        Command::Engine(command) => command.run(job),
        Command::Bench(command) => command.run(job),
        Command::InstallTrainer(command) => command.run(job),
        Command::Completions(command) => command.run(Command::command()),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_examples(command: &clap::Command) {
        let help = command.get_after_help().unwrap_or_else(|| panic!("{} has no example", command.get_name()));
        for line in help.to_string().lines().skip(1) {
            let line = line[line.find("tafl ").unwrap()..].split([')', '>']).next().unwrap();
            assert!(line.contains(command.get_name()), "{line}");
            assert!(Command::try_parse_from(shlex::split(line).unwrap()).is_ok(), "{line}");
        }
        command.get_subcommands().for_each(check_examples);
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        check_examples(&Command::command());
    }
}
