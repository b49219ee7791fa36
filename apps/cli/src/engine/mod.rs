//! `tafl engine`: the engine's side of the OpenTafl Engine Protocol.

mod clock;
mod commands;
mod session;

use std::io::{BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver};

use clap::Args;
use commands::Commands;
use session::Session;
use tafl_agents::AgentSpec;
use tafl_records::Result;

use crate::agents::SearchFlags;

const MAX_LINE: u64 = 1 << 16;

/// Speak OpenTafl's engine protocol on standard input and output
#[derive(Args)]
#[command(after_help = "Example:\n  tafl engine --agent heuristic:ms=500")]
pub struct Engine {
    /// Who plays; a clock can only shorten its time [default: the nearest built-in network, for as long as the clock allows, or 2 s]
    #[arg(long)]
    agent: Option<AgentSpec>,
    #[command(flatten)]
    work: SearchFlags,
}

impl Engine {
    pub fn run(self) -> Result<()> {
        self.agent.iter().try_for_each(AgentSpec::check_files)?;
        let mut session = Session::new(self.agent, self.work.threads.into(), self.work.seed);
        tafl_console::print("hello")?;
        let mut commands = Commands::new(read_commands());
        while let Some((line, stop)) = commands.next().filter(|(line, _)| line != "goodbye") {
            session.obey(&line, stop).iter().try_for_each(tafl_console::print)?;
        }
        Ok(())
    }
}

/// The host's lines, each with a flag that is raised when the host ends that game. They are read on
/// a thread of their own, so that the end is heard during a search.
fn read_commands() -> Receiver<(String, Arc<AtomicBool>)> {
    let (sender, receiver) = mpsc::sync_channel(1024);
    std::thread::spawn(move || {
        let (mut input, mut stop) = (std::io::stdin().lock(), Arc::<AtomicBool>::default());
        loop {
            let mut bytes = Vec::new();
            match input.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes) {
                Ok(0) | Err(_) => return,
                Ok(length) if length as u64 == MAX_LINE && !bytes.ends_with(b"\n") => drop(input.skip_until(b'\n')),
                Ok(_) => {}
            }
            let line = String::from_utf8_lossy(&bytes).trim().to_owned();
            if line.starts_with("finish") || line == "goodbye" {
                std::mem::take(&mut stop).store(true, Relaxed);
            }
            if sender.send((line, stop.clone())).is_err() {
                return;
            }
        }
    });
    receiver
}
