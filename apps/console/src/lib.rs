//! What the programs `tafl` and `tafl-train` share: flags, output, Ctrl-C and exit codes.
//!
//! This crate serves those two programs and the Python package, and may change in any release.

pub mod flags;
mod progress;
pub mod training;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};
use tafl_jobs::Job;
use tafl_records::{Error, Result};

/// How long a job has to stop by itself. Every write survives being cut short, so leaving is safe.
const STOPPING_TIME: Duration = Duration::from_secs(2);

/// A hangup is left alone, since a handler for it would undo `nohup`.
fn stop_on_signals(job: &Job) {
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal simply kills the program, which loses no finished work either.
        let _ = signal_hook::flag::register(signal, job.stop_flag());
    }
    let job = job.clone();
    std::thread::spawn(move || {
        while job.check().is_ok() {
            std::thread::sleep(Duration::from_millis(100));
        }
        std::thread::sleep(STOPPING_TIME);
        note(Error::Interrupted);
        std::process::exit(1);
    });
}

/// What a command has to say once its work is done.
#[derive(Default)]
pub struct Answer {
    pub json: serde_json::Value,
    /// For standard output.
    pub text: Option<String>,
    /// Why part of the work failed, though the rest has its answer.
    pub failure: Option<Error>,
}

impl Answer {
    pub fn print(self) -> Result<()> {
        self.text.into_iter().try_for_each(print)?;
        self.failure.map_or(Ok(()), Err)
    }
}

/// A job that reports to standard error.
pub fn job() -> Job {
    Job::new(progress::Terminal::default())
}

/// Runs a program's job, prints its answer or its error, and gives the exit code.
pub fn run(work: impl FnOnce(&Job) -> Result<Answer>) -> u8 {
    let job = job();
    stop_on_signals(&job);
    match work(&job).and_then(Answer::print) {
        Ok(()) => 0,
        Err(error) => {
            note(format_args!("{}{error}", if matches!(error, Error::Interrupted) { "" } else { "error: " }));
            if matches!(error, Error::Input(_)) { 2 } else { 1 }
        }
    }
}

/// Prints a result to standard output. A reader that has gone away is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match writeln!(out, "{}", text.to_string().trim_end()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::System(format!("standard output: {error}"))),
        _ => Ok(()),
    }
}

/// Prints a line to standard error.
pub fn note(text: impl Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

/// Prints warnings to standard error.
pub fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    warnings.into_iter().for_each(|warning| note(format_args!("warning: {warning}")));
}
