//! Long proofs. The engine leads the way down a tree of hard positions, and the prover settles its leaves.
//!
//! This crate serves the program `tafl`, and may change in any release.

mod draw;
mod estimate;
mod examiner;
mod finish;
mod guide;
mod journal;
mod solving;
mod tree;

pub use estimate::{Estimate, estimate};
pub use examiner::Effort;
pub use guide::{Learned, ProofGuide, learn};
pub use solving::{Solving, Standing};
