//! What a caller hands to long work: a way to stop it, and somewhere to report.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tafl_records::{Error, Result};

/// How much there is of a stage of work.
#[derive(Clone, Copy, Debug)]
pub enum Extent {
    /// So many of a unit, such as "games".
    Count(u64, &'static str),
    Seconds(f64),
    Unknown,
}

/// Whoever shows a job to the user.
pub trait Observer: Send + Sync {
    /// A stage begins, with `done` of it done before. It ends when the result is dropped.
    fn begin(&self, label: &str, done: u64, extent: Extent) -> Box<dyn Progress>;

    /// A line that is worth keeping.
    fn note(&self, line: &str);
}

/// How far one stage has got.
pub trait Progress: Send + Sync {
    /// Counts one more.
    fn advance(&self);

    /// Sets the count, and the words after it.
    fn update(&self, done: u64, message: String);
}

struct Unobserved;

impl Observer for Unobserved {
    fn begin(&self, _: &str, _: u64, _: Extent) -> Box<dyn Progress> {
        Box::new(Unobserved)
    }

    fn note(&self, _: &str) {}
}

impl Progress for Unobserved {
    fn advance(&self) {}

    fn update(&self, _: u64, _: String) {}
}

/// Clones stop together. The default one reports to nobody.
#[derive(Clone)]
pub struct Job {
    stop: Arc<AtomicBool>,
    observer: Arc<dyn Observer>,
}

impl Default for Job {
    fn default() -> Job {
        Job::new(Unobserved)
    }
}

impl Job {
    pub fn new(observer: impl Observer + 'static) -> Job {
        Job { stop: Arc::default(), observer: Arc::new(observer) }
    }

    /// Asks the work to stop.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// The flag that [`Job::stop`] raises, for a search or a plan to heed.
    pub fn stop_flag(&self) -> Arc<AtomicBool> {
        self.stop.clone()
    }

    /// Fails once a stop has been asked for.
    #[inline]
    pub fn check(&self) -> Result<()> {
        if self.stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// See [`Observer::begin`].
    pub fn begin(&self, label: &str, done: u64, extent: Extent) -> Box<dyn Progress> {
        self.observer.begin(label, done, extent)
    }

    /// See [`Observer::note`].
    pub fn note(&self, line: &str) {
        self.observer.note(line);
    }
}
