//! Progress bars, which appear on standard error only if it is a terminal.

use indicatif::{MultiProgress, ProgressBar, ProgressState, ProgressStyle};
use tafl_jobs::{Extent, Observer, Progress};

#[derive(Default)]
pub(crate) struct Terminal(MultiProgress);

fn style(extent: Extent) -> ProgressStyle {
    let from = |template| ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    match extent {
        Extent::Count(_, unit) => {
            let rate = move |state: &ProgressState, out: &mut dyn std::fmt::Write| {
                let _ = write!(out, "{:.1} {unit}/s", state.per_sec());
            };
            from("{prefix} {wide_bar} {human_pos}/{human_len}  {rate}  {eta} left {msg}").with_key("rate", rate)
        }
        Extent::Seconds(_) => from("{prefix} {wide_bar} {pos}/{len} s {msg}"),
        Extent::Unknown => from("{prefix} {human_pos}"),
    }
}

impl Observer for Terminal {
    fn begin(&self, label: &str, done: u64, extent: Extent) -> Box<dyn Progress> {
        let total = match extent {
            Extent::Count(total, _) => total,
            Extent::Seconds(seconds) => seconds.ceil() as u64,
            Extent::Unknown => 0,
        };
        let bar = self.0.add(ProgressBar::new(total).with_style(style(extent)).with_prefix(label.to_owned()));
        bar.set_position(done);
        bar.reset_eta();
        Box::new(Bar(bar))
    }

    fn note(&self, line: &str) {
        self.0.suspend(|| crate::note(line));
    }
}

struct Bar(ProgressBar);

impl Progress for Bar {
    fn advance(&self) {
        self.0.inc(1);
    }

    fn update(&self, done: u64, message: String) {
        self.0.set_position(done);
        self.0.set_message(message);
    }
}

impl Drop for Bar {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
