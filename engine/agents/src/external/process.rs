//! A child process that cannot hang, flood or outlive this one.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::time::{Duration, Instant};

use crate::Forfeit;

const MAX_LINE: u64 = 1 << 20;
/// The most that a program may print while one answer is awaited.
const MAX_CHATTER: usize = 16 << 20;
/// How much of its standard error is kept, and how many lines of that are shown.
const LAST_BYTES: usize = 600;
const LAST_LINES: usize = 5;

/// What becomes of a program's standard output.
#[derive(PartialEq)]
pub(super) enum Output {
    Read,
    Ignored,
}

pub(super) struct Process {
    child: Child,
    guard: Option<Child>,
    input: Sender<String>,
    output: Receiver<Result<String, Forfeit>>,
    /// The end of its standard error, once that has closed.
    last_words: Receiver<Vec<u8>>,
}

/// Starts a shell that kills its process group when its input closes, and has `command` join that
/// group. The input closes however this program ends, `kill -9` included.
#[cfg(unix)]
fn guard(command: &mut Command) -> std::io::Result<Option<Child>> {
    use std::os::unix::process::CommandExt;

    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "read line; kill -s KILL 0"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    let guard = shell.process_group(0).spawn()?;
    command.process_group(guard.id() as i32);
    Ok(Some(guard))
}

#[cfg(not(unix))]
fn guard(_: &mut Command) -> std::io::Result<Option<Child>> {
    Ok(None)
}

fn release(guard: &mut Option<Child>) {
    // Waiting closes its input first. There is nothing to be done if that fails.
    let _ = guard.as_mut().map(Child::wait);
}

fn forward_lines(output: ChildStdout, lines: SyncSender<Result<String, Forfeit>>) {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        let message = match output.by_ref().take(MAX_LINE).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => return,
            Ok(length) if length as u64 == MAX_LINE => Err(flooded()),
            Ok(_) => Ok(String::from_utf8_lossy(&line).trim().to_owned()),
        };
        if lines.send(message).is_err() {
            return;
        }
    }
}

fn last_bytes(mut errors: ChildStderr) -> Vec<u8> {
    let (mut tail, mut chunk) = (Vec::new(), [0; 8192]);
    while let Ok(length @ 1..) = errors.read(&mut chunk) {
        tail.extend_from_slice(&chunk[..length]);
        tail.drain(..tail.len().saturating_sub(LAST_BYTES));
    }
    tail
}

fn flooded() -> Forfeit {
    Forfeit("flooded its output".to_owned())
}

impl Process {
    pub fn start(
        program: &Path,
        arguments: &[String],
        folder: Option<&Path>,
        output: Output,
    ) -> Result<Process, Forfeit> {
        let failed = |error: std::io::Error| Forfeit(format!("could not be started: {error}"));
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stderr(Stdio::piped());
        command.stdout(if output == Output::Read { Stdio::piped() } else { Stdio::null() });
        command.current_dir(folder.unwrap_or(Path::new(".")));
        let mut guard = guard(&mut command).map_err(failed)?;
        let mut child = command.spawn().inspect_err(|_| release(&mut guard)).map_err(failed)?;

        let (input, commands) = mpsc::channel::<String>();
        let (lines, output) = mpsc::sync_channel(64);
        let mut stdin = child.stdin.take().expect("piped");
        std::thread::spawn(move || commands.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        if let Some(stdout) = child.stdout.take() {
            std::thread::spawn(move || forward_lines(stdout, lines));
        }
        let (tail, last_words) = mpsc::channel();
        let errors = child.stderr.take().expect("piped");
        std::thread::spawn(move || tail.send(last_bytes(errors)));
        Ok(Process { child, guard, input, output, last_words })
    }

    /// Kills the program, and adds the last lines of its standard error to the cause.
    pub fn with_last_words(mut self, cause: Forfeit) -> Forfeit {
        release(&mut self.guard);
        let _ = self.child.kill();
        let tail = self.last_words.recv_timeout(Duration::from_secs(1)).unwrap_or_default();
        let tail = String::from_utf8_lossy(&tail);
        let lines: Vec<&str> = tail.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let words = lines[lines.len().saturating_sub(LAST_LINES)..].join(" | ").replace(char::is_control, " ");
        if words.is_empty() { cause } else { Forfeit(format!("{cause}; its standard error ended: {words}")) }
    }

    /// How it has ended, if it has.
    pub fn exit(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    /// Never blocks. A program that has stopped reading is found out when its answer is awaited.
    pub fn send(&self, line: impl std::fmt::Display) {
        let _ = self.input.send(format!("{line}\n"));
    }

    /// Reads lines until `answer` finds what it wants in one.
    pub fn await_line<T>(
        &mut self,
        what: &str,
        patience: Duration,
        mut answer: impl FnMut(&Process, &str) -> Option<T>,
    ) -> Result<T, Forfeit> {
        let (started, mut chatter) = (Instant::now(), 0);
        loop {
            let left = patience.checked_sub(started.elapsed()).ok_or(RecvTimeoutError::Timeout);
            let line = match left.and_then(|left| self.output.recv_timeout(left)) {
                Ok(line) => line?,
                Err(RecvTimeoutError::Timeout) => {
                    return Err(Forfeit(format!("hung: no {what} within {} ms", patience.as_millis())));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Forfeit(format!("died before its {what}")));
                }
            };
            if let Some(found) = answer(self, &line) {
                return Ok(found);
            }
            // Short lines cost more than their bytes.
            chatter += line.len() + 64;
            if chatter > MAX_CHATTER {
                return Err(flooded());
            }
        }
    }

    /// Asks the program to leave, and gives it a moment to.
    pub fn dismiss(mut self, farewell: &str) {
        self.send(farewell);
        let _ = self.await_line("exit", Duration::from_millis(200), |_, _| None::<()>);
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        release(&mut self.guard);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
