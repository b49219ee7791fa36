//! Stored proofs: their format, their checker, and playing from them.
//! `docs/development/formats.md` gives the format.
//!
//! Nothing here searches, or uses the prover's code. It asks the engine only for the legal moves, what
//! they do, and whether the game is over.
//!
//! This crate serves the toolkit's other crates, and may change in any release.

mod check;
mod claim;
mod part;
mod player;
mod walk;

pub use check::{Checked, check, check_undamaged};
pub use claim::Claim;
pub use part::{IndexRow, PartWriter, Sequel};
pub use player::StoredProof;

/// The file of a finished proof.
pub const PROOF: &str = "proof.txt.gz";
/// Where each of its parts starts.
pub const INDEX: &str = "index.csv";
