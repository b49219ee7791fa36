//! The trainer's backend. It is a crate of its own because features are shared within a build, and
//! only `tafl-train` may link libtorch.
//!
//! This crate serves that program, and may change in any release.
#![cfg(feature = "libtorch")]

mod adam;
mod device;
mod model;
mod tied;

pub use device::Libtorch;
