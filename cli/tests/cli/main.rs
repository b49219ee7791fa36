//! The program, driven as its users drive it.

mod analyze;
mod inspect;
mod matches;
#[cfg(unix)]
mod other_programs;
mod samples;
mod selfplay;
mod support;
