//! The request to stop, which a program raises on Ctrl-C and every long job heeds.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

use tafl_records::{Error, Result};

static RAISED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// The flag itself, for a search to heed.
pub fn flag() -> Arc<AtomicBool> {
    RAISED.clone()
}

/// Asks every job in this process to stop.
pub fn raise() {
    RAISED.store(true, Relaxed);
}

/// Fails once a stop has been asked for.
#[inline]
pub fn check() -> Result<()> {
    if RAISED.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}
