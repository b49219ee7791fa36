//! The request to stop, which a program raises on Ctrl-C and every long job heeds.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tafl_records::{Error, Result};

static RAISED: AtomicBool = AtomicBool::new(false);

/// Asks every job in this process to stop.
pub fn raise() {
    RAISED.store(true, Relaxed);
}

/// Fails once a stop has been asked for.
#[inline]
pub fn check() -> Result<()> {
    if RAISED.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}
