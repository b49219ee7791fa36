//! The board in a browser, and its server. The page knows no rules: it asks about every position.
//!
//! This crate serves the program `tafl`, and may change in any release.

mod archive;
mod explorer;
mod guard;
mod routes;
mod server;
mod shelf;
mod thinking;
mod variants;
mod view;

pub use server::{Server, Settings};
