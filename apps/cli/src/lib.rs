//! The commands of `tafl`: flags in, an answer out.
//!
//! This library serves that program and the Python package, and may change in any release.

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
mod rebalance;
mod review;
mod search;
mod selfplay;
mod serve;
mod show;
mod slurm_flags;
mod solve;
mod start_flags;
mod study;
mod trainer;
mod variants;

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser};
use tafl_agents::Entrant;
use tafl_console::{Answer, training};
use tafl_jobs::Job;
use tafl_records::{Error, Result};
pub use trainer::set_own_path;

/// Study tafl (hnefatafl) variants by self-play
#[derive(Parser)]
#[command(name = "tafl", version, after_help = "Example:\n  tafl study --variant tablut --out out/tablut")]
enum Command {
    Study(study::Study),
    Compare(compare::Compare),
    Rebalance(rebalance::Rebalance),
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
    Review(review::Review),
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

impl Command {
    fn run(self, arguments: &[OsString], job: &Job) -> Result<Answer> {
        let silent = |()| Answer::default();
        let typed = &as_typed(arguments);
        match self {
            Command::Study(command) => command.run(typed, job),
            Command::Compare(command) => command.run(arguments, job),
            Command::Rebalance(command) => command.run(arguments, job),
            Command::Experiment(command) => command.run(typed, job),
            Command::Book(command) => command.run(job),
            Command::Solve(command) => command.run(arguments, job),
            Command::Selfplay(command) => command.run(job),
            Command::Analyze(command) => command.run(typed, job),
            Command::Match(command) => command.run(job),
            Command::Import(command) => command.run(job),
            Command::Export(command) => command.run(job),
            Command::Review(command) => command.run(typed, job),
            Command::Search(command) => command.run(job),
            Command::Bench(command) => command.run(job),
            Command::InstallTrainer(command) => command.run(job),
            Command::Show(command) => command.run(),
            Command::Perft(command) => command.run(job),
            Command::Variants(command) => command.run(),
            Command::Train(_) | Command::Learn(_) => trainer::hand_over(arguments, job).map(silent),
            Command::Serve(command) => command.run(job).map(silent),
            Command::Engine(command) => command.run(job).map(silent),
            Command::Completions(command) => command.run(Command::command()).map(silent),
        }
    }
}

/// The command as a shell would take it.
fn as_typed(arguments: &[OsString]) -> String {
    with_own_name(arguments).map(output::shell_word).collect::<Vec<_>>().join(" ")
}

fn with_own_name(arguments: &[OsString]) -> impl Iterator<Item = OsString> {
    ["tafl".into()].into_iter().chain(arguments.iter().cloned())
}

fn parse(arguments: &[OsString]) -> Result<Command, clap::Error> {
    Command::try_parse_from(with_own_name(arguments)).map_err(|mut error| {
        let word = error.get(ContextKind::InvalidArg).map(ToString::to_string);
        let is_stray = error.kind() == ErrorKind::UnknownArgument && word.is_some_and(|word| !word.starts_with('-'));
        let has_variant =
            |command: &clap::Command| command.get_arguments().any(|flag| flag.get_long() == Some("variant"));
        if is_stray && Command::command().find_subcommand(&arguments[0]).is_some_and(has_variant) {
            let tip = "if it is a preset or a rules file, it goes after --variant";
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error
    })
}

/// The whole program, which takes over the process's signals. It gives the exit code.
pub fn main(arguments: &[OsString]) -> u8 {
    let command = parse(arguments).unwrap_or_else(|error| error.exit());
    tafl_console::run(|job| command.run(arguments, job))
}

/// Runs a command inside another program, and gives its JSON. Each of the `guests` that is there takes the place of
/// that agent of `match` or `selfplay`.
pub fn call(arguments: &[OsString], guests: Vec<Option<Entrant>>, job: &Job) -> Result<serde_json::Value> {
    let mut command = parse(arguments).map_err(|error| {
        let text = error.to_string();
        let cause = text.split("\nUsage:").next().and_then(|cause| cause.split("\nFor more").next());
        Error::Input(cause.unwrap_or_default().trim_start_matches("error: ").trim_end().to_owned())
    })?;
    match &mut command {
        Command::Match(command) => command.play.guests = guests,
        Command::Selfplay(command) => command.play.guests = guests,
        Command::Train(_) | Command::Learn(_) | Command::Serve(_) | Command::Engine(_) | Command::Completions(_) => {
            return Err(Error::Input("this command needs a process of its own; give it in a terminal".to_owned()));
        }
        _ => {}
    }
    let answer = command.run(arguments, job)?;
    answer.failure.map_or(Ok(answer.json), Err)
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
    fn rules_given_without_their_flag_get_a_tip() {
        let has_tip = |words: [&str; 2]| {
            parse(&words.map(OsString::from)).err().unwrap().to_string().contains("goes after --variant")
        };
        assert!(has_tip(["study", "mine.toml"]));
        assert!(!has_tip(["study", "--minuets"]) && !has_tip(["install-trainer", "mine.toml"]));
    }

    #[test]
    fn every_command_has_an_example_that_parses() {
        check_examples(&Command::command());
    }
}
