//! The messages of the `uci` and `bologna` protocols, which tafl speaks both as a host and as an engine.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

pub mod bologna;
pub mod otep;
pub mod uci;
