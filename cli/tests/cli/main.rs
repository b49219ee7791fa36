//! The program, driven as its users drive it.

mod analyze;
mod inspect;
mod matches;
#[cfg(unix)]
mod other_programs;
mod selfplay;
mod support;
