//! Progress bars, which appear on standard error only if it is a terminal.

use indicatif::{ProgressBar, ProgressState, ProgressStyle};

/// A bar with a rate and the time left. It clears itself when dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// A bar for `total` of something called `unit`, of which `done` were done before.
    pub fn new(label: &str, unit: &'static str, done: u64, total: u64) -> Progress {
        let rate = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
            let _ = write!(out, "{:.1} {unit}/s", state.per_sec());
        };
        let bar = Progress::styled(
            label,
            "{prefix} {wide_bar} {human_pos}/{human_len}  {rate}  {eta} left {msg}",
            done,
            total,
        );
        bar.0.set_style(bar.0.style().with_key("rate", rate));
        bar
    }

    /// A bar for a job that ends after `total` seconds.
    pub fn timed(label: &str, done: u64, total: u64) -> Progress {
        Progress::styled(label, "{prefix} {wide_bar} {pos}/{len} s {msg}", done, total)
    }

    /// A count with no known end.
    pub fn counter(label: &str) -> Progress {
        Progress::styled(label, "{prefix} {human_pos}", 0, 0)
    }

    /// A bar that is never shown.
    pub fn hidden() -> Progress {
        Progress(ProgressBar::hidden())
    }

    fn styled(label: &str, template: &str, done: u64, total: u64) -> Progress {
        let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(total).with_style(style).with_prefix(label.to_owned()).with_position(done);
        bar.reset_eta();
        Progress(bar)
    }

    /// Counts one more.
    pub fn advance(&self) {
        self.0.inc(1);
    }

    /// Sets the count, and the words after it.
    pub fn update(&self, done: u64, message: String) {
        self.0.set_position(done);
        self.0.set_message(message);
    }

    /// Prints a line to standard error, above the bar.
    pub fn note(&self, line: &str) {
        use std::io::Write;
        self.0.suspend(|| drop(writeln!(std::io::stderr(), "{line}")));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
