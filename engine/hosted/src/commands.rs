//! The host's commands, in the order in which to obey them.

use std::sync::mpsc::Receiver;
use std::time::Duration;

/// How long a `clock` may take to follow its `play`.
const CLOCK_DELAY: Duration = Duration::from_millis(100);

/// The specification has `clock` follow `play`, and OpenTafl itself sends it first. This always
/// gives it first. Each line comes with something of the caller's.
pub struct Commands<T> {
    lines: Receiver<(String, T)>,
    held: Option<(String, T)>,
    is_after_clock: bool,
    /// Until the host shows that it sends none in this game.
    expects_clock: bool,
}

impl<T> Commands<T> {
    pub fn new(lines: Receiver<(String, T)>) -> Commands<T> {
        Commands { lines, held: None, is_after_clock: false, expects_clock: true }
    }
}

impl<T> Iterator for Commands<T> {
    type Item = (String, T);

    fn next(&mut self) -> Option<(String, T)> {
        let mut command = self.held.take().or_else(|| self.lines.recv().ok())?;
        if command.0.starts_with("play") && !self.is_after_clock {
            self.held = self.lines.recv_timeout(if self.expects_clock { CLOCK_DELAY } else { Duration::ZERO }).ok();
            self.expects_clock = false;
            if let Some(clock) = self.held.as_mut().filter(|next| next.0.starts_with("clock")) {
                std::mem::swap(clock, &mut command);
            }
        }
        self.is_after_clock = command.0.starts_with("clock") && self.held.is_some();
        self.expects_clock |= command.0.starts_with("rules") || self.is_after_clock;
        Some(command)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_that_follows_play_is_heard_before_it() {
        let (sender, receiver) = std::sync::mpsc::channel();
        for line in ["rules", "play", "clock 1", "clock 2", "play", "move", "play", "clock 3"] {
            sender.send((line.to_owned(), ())).unwrap();
        }
        drop(sender);
        let order: Vec<String> = Commands::new(receiver).map(|command| command.0).collect();
        assert_eq!(order, ["rules", "clock 1", "play", "clock 2", "play", "move", "clock 3", "play"]);
    }
}
