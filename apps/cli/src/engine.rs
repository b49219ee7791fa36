//! `tafl engine`: playing under another program's referee.

use std::io::{BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc;

use clap::{Args, ValueEnum};
use tafl_agents::AgentSpec;
use tafl_engine::Side;
use tafl_hosted::{Commands, Settings, bologna, otep, uci};
use tafl_jobs::Job;
use tafl_records::{Error, Result};

use crate::agents::SearchFlags;

/// Room for the longest game that a run may hold.
const MAX_LINE: u64 = 1 << 20;
const QUEUED_LINES: usize = 1024;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Protocol {
    /// OpenTafl's, on standard input and output
    Otep,
    /// Chess's UCI adapted to tafl, on standard input and output
    Uci,
    /// That of the University of Bologna's Tablut competition, as a client of its server
    Bologna,
}

/// Play or analyse for another program
#[derive(Args)]
#[command(
    after_help = "Examples:\n  tafl engine --agent heuristic:ms=500\n  tafl engine --protocol bologna --side WHITE --agent neural:ms=50000"
)]
pub struct Engine {
    /// What the other program speaks
    #[arg(long, value_enum, default_value = "otep")]
    protocol: Protocol,
    /// Who plays, `heuristic` or `neural`; a clock can only shorten its time [default: the nearest built-in network, for as long as the clock allows, or 2 s]
    #[arg(long)]
    agent: Option<AgentSpec>,
    /// For bologna: defenders or WHITE, attackers or BLACK
    #[arg(long, value_parser = bologna::side, required_if_eq("protocol", "bologna"))]
    side: Option<Side>,
    /// For bologna: the server's name or address [default: 127.0.0.1]
    #[arg(long)]
    host: Option<String>,
    /// For bologna: its port [default: 5800 for the defenders, 5801 for the attackers]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    work: SearchFlags,
}

impl Engine {
    pub fn run(self, job: &Job) -> Result<()> {
        if self.agent.as_ref().is_some_and(|agent| agent.limit().is_none()) {
            return Err(Error::input("--agent", "it must be heuristic or neural"));
        }
        self.agent.iter().try_for_each(AgentSpec::check_files)?;
        let settings = Settings { agent: self.agent, threads: self.work.threads.into(), seed: self.work.seed };
        match (self.protocol, self.side, self.host, self.port) {
            (Protocol::Otep, None, None, None) => speak_otep(settings),
            (Protocol::Uci, None, None, None) => speak_uci(settings),
            (Protocol::Bologna, Some(side), host, port) => {
                let port = port.unwrap_or(tafl_protocols::bologna::port(side));
                let winner = bologna::play(&settings, side, host.as_deref().unwrap_or("127.0.0.1"), port, job)?;
                tafl_console::print(match winner.score(side) {
                    Some(1.0) => format!("tafl won as the {side}."),
                    Some(0.0) => format!("tafl lost as the {side}."),
                    _ => "The game is drawn.".to_owned(),
                })
            }
            _ => Err(Error::Input("--side, --host and --port are for --protocol bologna".to_owned())),
        }
    }
}

/// The host's lines, each cut to [`MAX_LINE`].
fn input_lines() -> impl Iterator<Item = String> {
    let mut input = std::io::stdin().lock();
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let length = input.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes).ok().filter(|&length| length > 0)?;
        if length as u64 == MAX_LINE && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n').ok()?;
        }
        Some(String::from_utf8_lossy(&bytes).trim().to_owned())
    })
}

/// Lines are read on a thread of their own, so that the end of a game is heard during a search.
/// Each comes with a flag that is raised then.
fn speak_otep(settings: Settings) -> Result<()> {
    let (sender, receiver) = mpsc::sync_channel(QUEUED_LINES);
    std::thread::spawn(move || {
        let mut stop = Arc::<AtomicBool>::default();
        input_lines().try_for_each(|line| {
            if line.starts_with("finish") || line == "goodbye" {
                std::mem::take(&mut stop).store(true, Relaxed);
            }
            sender.send((line, stop.clone()))
        })
    });
    let mut session = otep::Session::new(settings);
    tafl_console::print("hello")?;
    for (line, stop) in Commands::new(receiver).take_while(|(line, _)| line != "goodbye") {
        session.obey(&line, stop).iter().try_for_each(tafl_console::print)?;
    }
    Ok(())
}

/// The same, for `stop`. The reading thread also answers `isready` while a search is under way.
fn speak_uci(settings: Settings) -> Result<()> {
    let (sender, receiver) = mpsc::sync_channel(QUEUED_LINES);
    let searches = Arc::new(AtomicUsize::new(0));
    let unanswered = searches.clone();
    std::thread::spawn(move || {
        let mut stop = Arc::<AtomicBool>::default();
        let mut is_endless = false;
        for line in input_lines() {
            match line.split_whitespace().next() {
                Some("stop" | "quit") => {
                    std::mem::take(&mut stop).store(true, Relaxed);
                    is_endless = false;
                }
                Some("go") => {
                    searches.fetch_add(1, SeqCst);
                    is_endless |= line.contains("infinite");
                }
                Some("isready") if searches.load(SeqCst) > 0 => {
                    let _ = tafl_console::print("readyok");
                    continue;
                }
                _ => {}
            }
            if sender.send((line, stop.clone())).is_err() {
                return;
            }
        }
        // Nobody is left to say `stop`.
        stop.store(is_endless, Relaxed);
    });
    // A host that has stopped reading closes our input too.
    let say = |line: &str| {
        unanswered.fetch_sub(usize::from(line.starts_with("bestmove ")), SeqCst);
        let _ = tafl_console::print(line);
    };
    let mut session = uci::Session::new(settings);
    receiver.iter().take_while(|(line, _)| line != "quit").for_each(|(line, stop)| session.obey(&line, stop, &say));
    Ok(())
}
