//! The program, driven as its users drive it.

mod analyze;
mod berserk;
mod board;
#[cfg(unix)]
mod bologna;
mod books;
mod experiment;
mod export;
#[cfg(target_os = "linux")]
mod faults;
mod import;
mod inputs;
mod inspect;
#[cfg(unix)]
mod install;
#[cfg(target_os = "linux")]
mod limits;
mod matches;
#[cfg(target_os = "linux")]
mod ordeal;
#[cfg(unix)]
mod other_programs;
mod proofs;
#[cfg(unix)]
mod queue;
mod review;
mod samples;
mod selfplay;
mod studies;
mod study;
mod support;
#[cfg(unix)]
mod uci;
