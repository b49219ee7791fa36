//! Playing under another program's referee: its protocol, its clock, and our player.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

pub mod bologna;
mod clock;
mod commands;
pub mod otep;
mod player;
pub mod uci;

pub use commands::Commands;
pub use player::Settings;
