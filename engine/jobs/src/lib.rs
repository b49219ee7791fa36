//! How long work is stopped, watched and spread over threads. Nothing here is global, so one process
//! can run many jobs.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

mod job;
mod parallel;

pub use job::{Extent, Job, Observer, Progress};
pub use parallel::in_order;
